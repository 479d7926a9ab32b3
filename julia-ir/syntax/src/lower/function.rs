//! Methods, closures and local functions.

use rustc_hash::FxHashMap;

use super::capture::Hold;
use super::scope::Frame;
use super::signature::{Formal, Signature};
use super::{Lowering, sequence, unsupported};
use crate::name::Name;
use crate::node::{Head, Node, VariableId, is_discard};
use crate::span::Span;
use crate::tree::{Expr, ExprKind, Function, KeywordParameter, LocalId, Parameter};

/// A function that does not yet know all that its closure captures.
pub struct Built {
    pub function: Function,
    pub(super) ids: FxHashMap<VariableId, LocalId>,
}

enum Body<'a> {
    Written(&'a Node),
    /// Calls the function again with these further arguments.
    Defaults {
        values: Vec<&'a Node>,
        takes_keywords: bool,
    },
}

/// The variables that receive a call.
struct Received {
    callee: VariableId,
    parameters: Vec<VariableId>,
    other_keywords: Option<VariableId>,
}

impl Lowering {
    /// The method as written, then one for each default argument.
    pub fn methods(&mut self, signature: &Signature, body: &Node) -> Vec<Built> {
        self.methods_of(signature, body, None)
    }

    /// `own_name` is the name by which a local function calls itself.
    fn methods_of(
        &mut self,
        signature: &Signature,
        body: &Node,
        own_name: Option<Name>,
    ) -> Vec<Built> {
        let mut methods = vec![self.method(signature, &Body::Written(body), own_name)];
        for (count, parameter) in signature.parameters.iter().enumerate() {
            if parameter.default.is_some() {
                let body = Body::Defaults {
                    values: signature.defaults_after(count),
                    takes_keywords: signature.takes_keywords(),
                };
                methods.push(self.method(&signature.shortened(count), &body, own_name));
            }
        }
        methods
    }

    fn method(&mut self, signature: &Signature, body: &Body, own_name: Option<Name>) -> Built {
        let is_generator = &*signature.name.text() == "#generator";
        self.frames.push(Frame { is_generator, ..Frame::default() });
        let (mut function, _) = self.within(|this| {
            let callee = this.fresh(Name::new("#self"), signature.span);
            if let Some(name) = own_name {
                this.bind(name, callee);
            }
            this.within(|this| this.function(signature, body, callee)).0
        });
        let Frame { locals, ids, .. } = self.frames.pop().unwrap_or_default();
        function.locals = locals;
        Built { function, ids }
    }

    fn function(&mut self, signature: &Signature, body: &Body, callee: VariableId) -> Function {
        let span = signature.span;
        let type_variables = self.type_variables(signature.variables.iter().copied());
        // The types of parameters see the type variables, and not the other parameters.
        let callee_type = self.declared_type(&signature.callee);
        let types: Vec<_> = signature.parameters.iter().map(|it| self.declared_type(it)).collect();
        let callee = match signature.callee.target {
            Some(target) => self.parameter(Some(target), span),
            None => callee,
        };
        let parameters =
            signature.parameters.iter().map(|it| self.parameter(it.target, span)).collect();
        let keywords =
            signature.keywords.iter().map(|it| self.keyword_parameter(it, span)).collect();
        let forwards = matches!(body, Body::Defaults { takes_keywords: true, .. });
        let other_keywords = (forwards || signature.other_keywords.is_some())
            .then(|| self.parameter(signature.other_keywords, span));
        let received = Received { callee, parameters, other_keywords };
        let body = match body {
            Body::Written(body) => self.written_body(signature, &received, body),
            Body::Defaults { values, .. } => self.forwarding_body(&received, values, span),
        };
        let parameters = received.parameters.iter().zip(types);
        Function {
            name: signature.name,
            span,
            locals: Vec::new(),
            callee: Parameter { local: self.local(callee), declared_type: callee_type },
            parameters: parameters
                .map(|(&it, declared_type)| Parameter { local: self.local(it), declared_type })
                .collect(),
            is_variadic: signature.is_variadic,
            keywords,
            other_keywords: other_keywords.map(|it| self.local(it)),
            type_variables,
            captured: Vec::new(),
            body: body.into(),
        }
    }

    fn declared_type(&mut self, formal: &Formal) -> Option<Expr> {
        formal.declared_type.as_ref().map(|declared| self.expr(declared))
    }

    fn parameter(&mut self, target: Option<&Node>, otherwise: Span) -> VariableId {
        let span = target.map_or(otherwise, |target| target.span);
        let Some(name) = target.and_then(Node::name).filter(|&name| !is_discard(name)) else {
            return self.temporary(span);
        };
        if self.is_declared_here(name) {
            self.invalid(span, &format!("two parameters are named `{name}`"));
        }
        self.declare(name, span)
    }

    /// `; scale::Real = 2n`
    fn keyword_parameter(&mut self, formal: &Formal, span: Span) -> KeywordParameter {
        let declared_type = self.declared_type(formal);
        let default =
            formal.default.map(|default| self.within(|this| this.default_value(default)).0);
        let variable = self.parameter(formal.target, span);
        let name = formal.target.and_then(Node::name).unwrap_or(self.variables[variable.0].name);
        KeywordParameter {
            name,
            parameter: Parameter { local: self.local(variable), declared_type },
            default,
        }
    }

    fn default_value(&mut self, default: &Node) -> Expr {
        self.declare_all([default]);
        self.expr(default)
    }

    fn written_body(&mut self, signature: &Signature, received: &Received, body: &Node) -> Expr {
        let mut before = Vec::new();
        for (formal, &variable) in signature.parameters.iter().zip(&received.parameters) {
            if let Some(target) = formal.target.filter(|target| target.name().is_none()) {
                self.declare_target(target);
                let value = self.expr(&Node::leaf(Head::Temporary(variable), target.span));
                before.push(self.store(target, value, target.span));
            }
        }
        let return_type =
            signature.return_type.map(|declared| self.snapshot(declared, &mut before));
        self.frame().return_type = return_type;
        self.declare_all([body]);
        let value = self.expr(body);
        sequence(before, self.returned(value), body.span)
    }

    /// The `f(a, 1)` of `f(a, b = 1)`.
    fn forwarding_body(&mut self, received: &Received, values: &[&Node], span: Span) -> Expr {
        let read = |&variable: &VariableId| Node::leaf(Head::Temporary(variable), span);
        let mut parts: Vec<_> =
            [&received.callee].into_iter().chain(&received.parameters).map(read).collect();
        parts.extend(values.iter().copied().cloned());
        parts.extend(received.other_keywords.iter().map(|rest| {
            Node::new(Head::Parameters, vec![Node::new(Head::Splat, vec![read(rest)], span)], span)
        }));
        self.default_value(&Node::new(Head::Call, parts, span))
    }

    /// `x -> 2x`, or a closure of a generator.
    pub(super) fn anonymous_function(&mut self, node: &Node, hold: Hold) -> Expr {
        let name =
            Name::new(if matches!(node.head, Head::Stage) { "#generator" } else { "#anonymous" });
        self.closure(name, node.span, hold, |this| this.closure_methods(node, name, None))
    }

    /// `f = n -> f(n - 1)`, where `f` gets no other value.
    pub(super) fn recursive_function(&mut self, node: &Node, own_name: Name) -> Expr {
        let name = Name::new("#anonymous");
        self.closure(name, node.span, Hold::Kept, |this| {
            this.closure_methods(node, name, Some(own_name))
        })
    }

    fn closure_methods(&mut self, node: &Node, name: Name, own_name: Option<Name>) -> Vec<Built> {
        let [signature, body] = &node.parts[..] else { return Vec::new() };
        match Signature::new(signature) {
            Ok(mut signature) => {
                signature.name = name;
                self.methods_of(&signature, body, own_name)
            }
            Err(error) => {
                self.errors.push(error);
                Vec::new()
            }
        }
    }

    /// `f(x) = 2x` inside a function. The first definition makes all the methods.
    pub(super) fn local_function(&mut self, node: &Node) -> Expr {
        let span = node.span;
        let Some((name, variable)) =
            node.method_name().and_then(|name| Some((name, self.lookup(name)?)))
        else {
            return unsupported(
                "a global method defined inside a function",
                "define it at top level",
                span,
            );
        };
        let owner = &mut self.variables[variable.0];
        let methods = owner.methods.as_mut().map(std::mem::take).unwrap_or_default();
        if methods.is_empty() {
            return Expr { kind: ExprKind::Local(self.local(variable)), span };
        }
        // If the name is ever given another value, the function's calls must see that.
        let own_name = (!owner.is_rebound).then_some(name);
        let closure = self.closure(name, span, Hold::Kept, |this| {
            methods.iter().flat_map(|method| this.closure_methods(method, name, own_name)).collect()
        });
        self.store_variable(name, closure, span)
    }
}
