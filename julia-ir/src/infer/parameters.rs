//! Gives a method's parameters the values of a call.

use super::Frame;
use crate::syntax::tree::{Function, KeywordParameter};
use crate::types::{Type, TypeKind};
use crate::value::{Kind, Value};

impl Frame<'_> {
    /// Binds the parameters and evaluates the body. With `collects`, the last takes all the rest.
    pub(super) fn run(
        &mut self,
        function: &Function,
        collects: bool,
        bindings: &[Option<Type>],
        inputs: &[Value],
    ) -> Value {
        let [callee, arguments @ .., keywords] = inputs else { return Value::failed() };
        for (variable, binding) in function.type_variables.iter().zip(bindings) {
            if let Some(binding) = binding {
                let value = self.parameter_value(binding);
                self.assign_local(variable.local, value);
            }
        }
        for (&local, captured) in function.captured.iter().zip(callee.parts()) {
            self.set_variable(local, captured);
        }
        self.assign_local(function.callee.local, callee.clone());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let value = match collects && index + 1 == function.parameters.len() {
                true => self.tuple(&arguments[index..]),
                false => arguments[index].clone(),
            };
            self.assign_local(parameter.local, value);
        }
        let mut given: Vec<_> =
            keywords.julia_type().field_names().into_iter().zip(keywords.parts()).collect();
        for keyword in &function.keywords {
            let position = given.iter().position(|(name, _)| *name == keyword.name);
            let value = self.keyword_value(keyword, position.map(|index| given.remove(index).1));
            if value.is_never() {
                return value;
            }
            self.assign_local(keyword.parameter.local, value);
        }
        if let Some(local) = function.other_keywords {
            let rest = super::expr::named_tuple(&given);
            // The prelude only passes keywords on, so it skips Julia's wrapper.
            let rest = if self.is_user { self.call_base("pairs", &[rest]) } else { rest };
            self.assign_local(local, rest);
        }
        self.eval(&function.body)
    }

    fn keyword_value(&mut self, keyword: &KeywordParameter, given: Option<Value>) -> Value {
        let value = match (given, &keyword.default) {
            (Some(value), _) => value,
            (None, Some(default)) => self.eval(default),
            (None, None) => Value::failed(),
        };
        let Some(declared) = keyword.parameter.declared_type.as_ref().filter(|_| !value.is_dead())
        else {
            return value;
        };
        match self.eval_type(declared) {
            Some(expected) if !value.julia_type().is_subtype(&expected) => self.error(format!(
                "TypeError: the keyword `{}` must have the type {expected}, not {}",
                keyword.name,
                value.julia_type()
            )),
            _ => value,
        }
    }

    /// A type parameter as a value: a type, a number, a symbol, or a tuple of them.
    pub fn parameter_value(&mut self, parameter: &Type) -> Value {
        match parameter.kind() {
            TypeKind::Number(number) => Value::of(Kind::Constant(*number)),
            TypeKind::Size(size) => self.size_value(size),
            TypeKind::Symbol(name) => Value::of(Kind::Symbol(*name)),
            TypeKind::Values(parts) => Value::tuple(
                &parts.iter().map(|part| self.parameter_value(part)).collect::<Vec<_>>(),
            ),
            _ => Value::of_type(parameter.clone()),
        }
    }
}
