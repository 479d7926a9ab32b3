//! Expressions that build types: `Vector{T}`, and `where`.

use std::rc::Rc;

use super::Frame;
use crate::syntax::tree::{Argument, Expr, TypeVariable};
use crate::types::{Category, Type, TypeKind, Variable};
use crate::value::{Kind, Value};

impl Frame<'_> {
    /// `None` after an error.
    pub(super) fn eval_type(&mut self, expr: &Expr) -> Option<Type> {
        let value = self.eval(expr);
        self.span = expr.span;
        match value.kind() {
            Kind::Type(found) if is_marker(found, "Vararg") => {
                return Some(Type::vararg(Type::any(), None));
            }
            Kind::Type(found) => return Some(found.clone()),
            Kind::Failed => {}
            _ => drop(self.error(format!(
                "TypeError: a type is needed here, not a value of type {}",
                value.julia_type()
            ))),
        }
        None
    }

    /// Gives each variable's local its type variable.
    pub(super) fn bind_type_variables(
        &mut self,
        declared: &[TypeVariable],
    ) -> Option<Vec<Rc<Variable>>> {
        let bind = |declared: &TypeVariable| {
            let lower =
                declared.lower.as_ref().map_or(Some(Type::bottom()), |e| self.eval_type(e))?;
            let upper = declared.upper.as_ref().map_or(Some(Type::any()), |e| self.eval_type(e))?;
            let name = self.local(declared.local).name;
            let name =
                if name.text().starts_with('#') { crate::name::Name::new("S") } else { name };
            let key = (std::ptr::from_ref(declared), lower.clone(), upper.clone());
            let known = self.cx.type_variables.entry(key);
            let variable = known.or_insert_with(|| Variable::new(name, lower, upper)).clone();
            self.set_variable(declared.local, Value::of_type(Type::variable(&variable)));
            Some(variable)
        };
        declared.iter().map(bind).collect()
    }

    pub(super) fn eval_where(&mut self, declared: &[TypeVariable], body: &Expr) -> Value {
        let closed = self
            .bind_type_variables(declared)
            .and_then(|v| Some(self.eval_type(body)?.for_all(&v)));
        declared
            .iter()
            .for_each(|variable| self.set_variable(variable.local, Value::of(Kind::Unset)));
        closed.map_or_else(Value::failed, Value::of_type)
    }

    pub(super) fn eval_curly(&mut self, head: &Expr, parameters: &[Argument]) -> Value {
        let span = self.span;
        let head = self.eval(head);
        self.span = span;
        let values = match self.eval_arguments(parameters) {
            Ok(values) if !head.is_dead() => values,
            Ok(_) => return head,
            Err(dead) => return dead,
        };
        let Some(head) = head.as_type() else {
            return self.error(format!(
                "TypeError: only a type takes parameters in braces, not a value of type {}",
                head.julia_type()
            ));
        };
        self.split_all(&values, &|_, _| true, &mut |frame, values| {
            let Some(parameters) = values.iter().map(as_parameter).collect() else {
                return frame.unsupported(
                    "a type parameter that is known only at run time",
                    "use a constant, or a size named in the entry's signature",
                );
            };
            applied_type(head, parameters)
                .map_or_else(|message| frame.error(message), Value::of_type)
        })
    }
}

/// `Union` and `Vararg` are abstract types that stand for syntax.
fn is_marker(head: &Type, name: &str) -> bool {
    head.definition().is_some_and(|d| d.category == Category::Abstract && *d.name.text() == *name)
}

fn as_parameter(value: &Value) -> Option<Type> {
    Some(match value.kind() {
        Kind::Type(found) => found.clone(),
        Kind::Constant(number) => Type::new(TypeKind::Number(*number)),
        Kind::Size(size) => Type::size(size.clone()),
        Kind::Symbol(name) => Type::new(TypeKind::Symbol(*name)),
        Kind::Struct(julia_type, _) if julia_type.is_tuple() => Type::new(TypeKind::Values(
            value.parts().iter().map(as_parameter).collect::<Option<_>>()?,
        )),
        _ => return None,
    })
}

/// `head{parameters...}`
pub fn applied_type(head: &Type, mut parameters: Vec<Type>) -> Result<Type, String> {
    for bare in parameters.iter_mut().filter(|it| is_marker(it, "Vararg")) {
        *bare = Type::vararg(Type::any(), None);
    }
    if head.is_tuple() && !head.has_variables() {
        return Ok(Type::tuple(parameters));
    }
    if is_marker(head, "Union") {
        return Ok(Type::union(parameters));
    }
    if is_marker(head, "Vararg")
        && let [element, count @ ..] = &parameters[..]
    {
        return Ok(Type::vararg(element.clone(), count.first().cloned()));
    }
    parameters.into_iter().try_fold(head.clone(), |current, parameter| {
        let TypeKind::Where(variable, body) = current.kind() else {
            return Err(format!("TypeError: `{head}` takes fewer parameters"));
        };
        let is_checked = !parameter.is_open() && !variable.upper.is_open();
        if is_checked && !parameter.is_subtype(&variable.upper) {
            return Err(format!(
                "TypeError: {parameter} is outside the bound {variable} of {head}"
            ));
        }
        Ok(body.substitute(&[(variable.clone(), parameter)]))
    })
}
