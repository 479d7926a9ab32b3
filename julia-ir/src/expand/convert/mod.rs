//! Between nodes and Julia's `Expr`s, whose heads and arguments are as Julia's parser gives them.

mod embed;
mod to_node;
mod to_statement;
mod to_value;

pub(super) use self::to_node::Context;
use super::Expander;
use super::evaluate::{Object, Value};
use crate::name::Name;
use crate::span::Span;
use crate::syntax::node::Access;
use crate::types::Type;

/// `@views` leaves its work in the arguments of the macros within it.
const ACCESSES: [(&str, Access); 4] = [
    ("ref", Access::Get),
    ("view_ref", Access::View),
    ("maybeview_ref", Access::MaybeView),
    ("dotview_ref", Access::DotView),
];

/// The parts of an `Expr`.
pub(super) struct Expression {
    pub head: Name,
    pub arguments: Vec<Value>,
    /// Where it was written. One that `Expr(…)` has built stands where the code around it does.
    pub span: Option<Span>,
}

impl Expander<'_> {
    pub(super) fn expression(&mut self, head: &str, arguments: Vec<Value>, span: Span) -> Value {
        let fields =
            vec![Value::Symbol(Name::new(head), span), Value::vector(Type::any(), arguments)];
        Value::object(self.base_type("Expr"), fields, span)
    }

    pub(super) fn line_at(&mut self, span: Span) -> Value {
        let sources = &self.cx.world.sources;
        let line = Value::int(sources.line(span) as i64);
        let file = Value::Symbol(Name::new(&sources.get(span.file).name), span);
        Value::object(self.base_type("LineNumberNode"), vec![line, file], span)
    }

    /// The value, if it is of the type that has this name in Base.
    pub(super) fn as_instance<'v>(&self, value: &'v Value, name: &str) -> Option<&'v Object> {
        let Value::Object(object) = value else { return None };
        let julia_type = &object.julia_type;
        (julia_type.is_named(name) && !self.cx.is_user_type(julia_type)).then_some(object)
    }

    pub(super) fn as_expression(&self, value: &Value) -> Option<Expression> {
        let object = self.as_instance(value, "Expr")?;
        let [Value::Symbol(head, _), Value::Array(arguments)] = &object.fields.borrow()[..] else {
            return None;
        };
        let span = Some(object.span).filter(|&span| span != Span::default());
        Some(Expression { head: *head, arguments: arguments.to_vec(), span })
    }

    /// What a `QuoteNode` holds, or any other value itself.
    pub(super) fn unquoted(&self, value: &Value) -> Value {
        self.as_instance(value, "QuoteNode").and_then(|it| it.field(0)).unwrap_or(value.clone())
    }
}
