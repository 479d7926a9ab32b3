//! Type expressions and type definitions.

use super::Lowering;
use super::scope::Frame;
use crate::SyntaxError;
use crate::budget;
use crate::name::Name;
use crate::node::{Declaration, Head, Node};
use crate::span::Span;
use crate::tree::{Expr, ExprKind, Field, TypeDefinition, TypeKind, TypeVariable};

/// The lower bound, the variable and the upper bound of `T`, `T <: A`, `T >: B` or `B <: T <: A`.
pub fn bounds(node: &Node) -> (Option<&Node>, &Node, Option<&Node>) {
    match node.view() {
        (Head::Call, [sign, name, upper]) if sign.is_named("<:") => (None, name, Some(upper)),
        (Head::Call, [sign, name, lower]) if sign.is_named(">:") => (Some(lower), name, None),
        (Head::Comparison, [lower, a, name, b, upper]) if a.is_named("<:") && b.is_named("<:") => {
            (Some(lower), name, Some(upper))
        }
        (Head::Comparison, [upper, a, name, b, lower]) if a.is_named(">:") && b.is_named(">:") => {
            (Some(lower), name, Some(upper))
        }
        _ => (None, node, None),
    }
}

/// Gives what is inside the `where` clauses, and adds their variables, outermost first.
pub(super) fn peel_where<'a>(mut node: &'a Node, variables: &mut Vec<&'a Node>) -> &'a Node {
    while let (Head::Where, [body, own @ ..]) = node.view() {
        variables.extend(own);
        node = body;
    }
    node
}

impl Lowering {
    pub(super) fn type_variables<'a>(
        &mut self,
        nodes: impl IntoIterator<Item = &'a Node>,
    ) -> Vec<TypeVariable> {
        nodes.into_iter().filter_map(|node| self.type_variable(node)).collect()
    }

    fn type_variable(&mut self, node: &Node) -> Option<TypeVariable> {
        let (lower, variable, upper) = bounds(node);
        let (lower, upper) = (lower.map(|it| self.expr(it)), upper.map(|it| self.expr(it)));
        let Some(name) = variable.name() else {
            self.invalid(node.span, "invalid type variable");
            return None;
        };
        let variable = self.declare(name, variable.span);
        self.variables[variable.0].is_type_variable = true;
        Some(TypeVariable { local: self.local(variable), lower, upper })
    }

    /// `Vector{T} where T <: Real`
    pub(super) fn where_type(&mut self, node: &Node) -> ExprKind {
        let mut variables = Vec::new();
        let body = peel_where(node, &mut variables);
        self.within(|this| ExprKind::Where(this.type_variables(variables), this.boxed(body))).0
    }

    /// `Array{T, 2}`, `Vector{<:Real}`
    pub(super) fn curly(&mut self, head: &Node, parameters: &[Node], span: Span) -> Expr {
        let head = self.boxed(head);
        let (mut variables, mut arguments) = (Vec::new(), Vec::new());
        for parameter in parameters {
            match parameter.view() {
                (Head::Call, [sign, bound]) if sign.is_named("<:") || sign.is_named(">:") => {
                    let bound = Some(self.expr(bound));
                    let (lower, upper) =
                        if sign.is_named("<:") { (None, bound) } else { (bound, None) };
                    let (variable, _) = self.within(|this| this.temporary(parameter.span));
                    let local = self.local(variable);
                    variables.push(TypeVariable { local, lower, upper });
                    arguments.push(super::plain(Expr {
                        kind: ExprKind::Local(local),
                        span: parameter.span,
                    }));
                }
                _ => arguments.extend(self.arguments(std::slice::from_ref(parameter))),
            }
        }
        let applied = Expr { kind: ExprKind::Curly(head, arguments), span };
        if variables.is_empty() {
            return applied;
        }
        Expr { kind: ExprKind::Where(variables, Box::new(applied)), span }
    }

    /// `struct Point{T} <: Shape; x::T end`, without its constructors.
    pub fn type_definition(
        &mut self,
        kind: TypeKind,
        signature: &Node,
        fields: &[Node],
        span: Span,
    ) -> Option<TypeDefinition> {
        let (lower, head, supertype) = bounds(signature);
        let (name, parameters) = match head.view() {
            (Head::Curly, [name, parameters @ ..]) => (name, parameters),
            _ => (head, &[][..]),
        };
        let (Some(name), None) = (name.name(), lower) else {
            self.invalid(signature.span, "this cannot name a type");
            return None;
        };
        self.frames.push(Frame::default());
        let ((parameters, supertype, fields), _) = self.within(|this| {
            (
                this.type_variables(parameters),
                supertype.map(|it| this.expr(it)),
                this.fields(fields, kind),
            )
        });
        let locals = self.frames.pop()?.locals;
        Some(TypeDefinition {
            name,
            kind,
            locals,
            parameters,
            supertype,
            fields,
            has_inner_constructors: false,
            span,
        })
    }

    fn fields(&mut self, nodes: &[Node], kind: TypeKind) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for node in nodes {
            if let Head::Unsupported(reason) = &node.head {
                self.errors.push(SyntaxError::unsupported(node.span, &reason.0, &reason.1));
                continue;
            }
            budget::spend(fields.len());
            let problem = match self.field(node) {
                None if matches!(node.head, Head::Assign) => "a field's default needs `@kwdef`",
                None => "invalid field",
                Some(field) if field.is_const && kind != TypeKind::MutableStruct => {
                    "only a `mutable struct` has `const` fields"
                }
                Some(field) if fields.iter().any(|it| it.name == field.name) => {
                    "two fields have this name"
                }
                Some(field) => {
                    fields.push(field);
                    continue;
                }
            };
            self.invalid(node.span, problem);
        }
        fields
    }

    /// `x`, `x::T`, `const x::T`
    fn field(&mut self, node: &Node) -> Option<Field> {
        let field = |name: Name, declared_type| Field { name, declared_type, is_const: false };
        match node.view() {
            (&Head::Name(name), _) => Some(field(name, None)),
            (Head::Annotation, [name, declared]) => {
                Some(field(name.name()?, Some(self.expr(declared))))
            }
            (Head::Declare(Declaration::Const), [inner]) => {
                Some(Field { is_const: true, ..self.field(inner)? })
            }
            _ => None,
        }
    }
}
