//! Gives a method's parameters the values of a call.

use super::Frame;
use crate::syntax::tree::{Expr, Function, KeywordParameter, LocalId};
use crate::types::{Match, Type, TypeKind, match_signature};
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
        for local in (0..function.locals.len() as u32).map(LocalId) {
            if self.is_shared(local) && !function.captured.contains(&local) {
                self.declare_local(local);
            }
        }
        for (variable, binding) in function.type_variables.iter().zip(bindings) {
            if let Some(binding) = binding {
                let value = self.parameter_value(binding);
                self.assign_local(variable.local, value);
            }
        }
        for (&local, captured) in function.captured.iter().zip(callee.parts()) {
            let captured = self.unbox(&captured);
            self.set_variable(local, captured);
        }
        self.assign_local(function.callee.local, callee.clone());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let value = match collects && index + 1 == function.parameters.len() {
                true => self.collected(&arguments[index..]),
                false => arguments[index].clone(),
            };
            self.assign_local(parameter.local, value);
        }
        let mut given: Vec<_> =
            keywords.julia_type().field_names().into_iter().zip(keywords.parts()).collect();
        let mut typed = Vec::new();
        for keyword in &function.keywords {
            let position = given.iter().position(|(name, _)| *name == keyword.name);
            let value = match (position, &keyword.default) {
                (Some(index), _) => self.given_keyword(keyword, &given.remove(index).1),
                (None, Some(default)) => self.eval(default),
                (None, None) => Value::failed(),
            };
            if value.is_never() {
                return value;
            }
            let declared = keyword.parameter.declared_type.as_ref().filter(|_| !value.is_dead());
            typed.extend(declared.map(|declared| (keyword, declared, value.julia_type().clone())));
            self.assign_local(keyword.parameter.local, value);
        }
        if !typed.is_empty() && self.check_keywords(function, bindings, &typed).is_none() {
            return Value::failed();
        }
        if let Some(local) = function.other_keywords {
            let rest = super::expr::named_tuple(&given);
            // The prelude only passes keywords on, so it skips Julia's wrapper.
            let rest = if self.is_user { self.call_base("pairs", &[rest]) } else { rest };
            self.assign_local(local, rest);
        }
        self.eval(&function.body)
    }

    fn given_keyword(&mut self, keyword: &KeywordParameter, given: &Value) -> Value {
        let value = self.keyword_or(given, &mut |frame| match &keyword.default {
            Some(default) => frame.eval(default),
            None => frame.throw(
                "UndefKeywordError",
                &Value::text(&format!("the keyword `{}` needs a value", keyword.name)),
            ),
        });
        match keyword.parameter.declared_type.as_ref().filter(|_| Self::may_be_absent(given)) {
            // The dictionary may hold other types for other keywords.
            Some(declared) => {
                let declared = self.eval(declared);
                self.call_base("typeassert", &[value, declared])
            }
            None => value,
        }
    }

    /// Checks each keyword's type against its declaration, which may bind the type variables that
    /// the positional arguments have left open. `None` after an error.
    fn check_keywords(
        &mut self,
        function: &Function,
        bindings: &[Option<Type>],
        typed: &[(&KeywordParameter, &Expr, Type)],
    ) -> Option<()> {
        let open = function.type_variables.iter().zip(bindings).filter(|it| it.1.is_none());
        let open: Vec<_> = open.map(|it| it.0).collect();
        let mut variables = Vec::new();
        for &variable in &open {
            variables.extend(self.bind_type_variables(std::slice::from_ref(variable))?);
        }
        let (mut found, mut expected, mut bound) = (Vec::new(), Vec::new(), Vec::new());
        for (keyword, declared, given) in typed {
            let declared = self.eval_type(declared)?;
            found.push(given.clone());
            expected.push(declared.clone());
            let tuple = |types: &[Type]| Type::tuple(types.to_vec());
            let outcome = match variables.is_empty() {
                true if given.is_subtype(&declared) => continue,
                true => Match::No,
                false => match_signature(&tuple(&found), &tuple(&expected), &variables),
            };
            let Match::Yes(types) = outcome else {
                let name = keyword.name;
                self.keep_declared_types(given);
                self.error(format!(
                    "TypeError: the keyword `{name}` must have the type {declared}, not {given}"
                ));
                return None;
            };
            bound = types;
        }
        for (variable, binding) in open.iter().zip(bound) {
            let value = binding.map_or(Value::of(Kind::Unset), |it| self.parameter_value(&it));
            self.set_variable(variable.local, value);
        }
        Some(())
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
