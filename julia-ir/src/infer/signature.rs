//! The types that a method declares, evaluated when dispatch first needs them.

use super::{Body, Method};
use super::{Frame, Inference};
use crate::problem::Problem;
use crate::syntax::tree::{Function, Parameter};
use crate::types::split_vararg;
use crate::types::{Type, TypeKind, Variable};
use crate::value::Value;
use std::rc::Rc;

pub struct Signature {
    pub variables: Vec<Rc<Variable>>,
    /// A tuple type: the callee, then the arguments.
    pub tuple: Type,
}

impl Signature {
    pub fn closed(&self) -> Type {
        self.tuple.clone().for_all(&self.variables)
    }

    /// The declared type at a position of the call, where the callee is at 0.
    pub(super) fn declared_at(&self, position: usize) -> Option<&Type> {
        let (fixed, repeated) = split_vararg(self.tuple.parameters());
        fixed.get(position).or(repeated.map(|(element, _)| element))
    }
}

impl Inference {
    /// `None` if it has an error, which has been reported.
    pub fn signature(&mut self, method: &Method) -> Option<Rc<Signature>> {
        let (function, module, captured_types) = match &method.body {
            Body::Constructor(_, signature) => return Some(signature.clone()),
            Body::Source { function, module, captured_types } => {
                (function, *module, captured_types)
            }
        };
        if let Some(known) = self.caches.signatures.get(&method.id) {
            return known.clone();
        }
        // `f(m::typeof(f()))` asks for this signature while it is being worked out.
        self.caches.signatures.insert(method.id, None);
        let mut frame = Frame::new(self, module, function.name, function.span, &function.locals);
        frame.is_definition = true;
        for (&local, captured) in function.captured.iter().zip(captured_types) {
            captured
                .iter()
                .for_each(|value| frame.set_variable(local, Value::of_type(value.clone())));
        }
        let signature = frame.eval_signature(function, method.callee.clone()).map(Rc::new);
        let (packages, problems): (Vec<_>, _) =
            frame.problems.into_iter().partition(|it| it.needs_package);
        self.output.problems.extend::<Vec<_>>(problems);
        self.output.missing_packages.extend(packages.into_iter().map(|it| (method.id, it)));
        self.caches.signatures.insert(method.id, signature.clone());
        signature
    }
}

impl Frame<'_> {
    pub(super) fn eval_signature(
        &mut self,
        function: &Function,
        callee: Option<Type>,
    ) -> Option<Signature> {
        let variables = self.bind_type_variables(&function.type_variables)?;
        let mut declared = |parameter: &Parameter| match &parameter.declared_type {
            Some(expr) => self.eval_type(expr),
            None => Some(Type::any()),
        };
        let callee = callee.or_else(|| declared(&function.callee));
        let parameters: Vec<_> = function.parameters.iter().map(declared).collect();
        let mut parts: Vec<_> = std::iter::once(callee).chain(parameters).collect::<Option<_>>()?;
        if function.is_variadic
            && let Some(last) = parts.last_mut()
        {
            *last = Type::vararg(last.clone(), None);
        }
        if parts.iter().rev().skip(1).any(|part| matches!(part.kind(), TypeKind::Vararg { .. })) {
            self.fail(Problem::new(
                function.span,
                "ArgumentError: only the last parameter can be a Vararg",
            ));
            return None;
        }
        // `Type::tuple` would expand `Vararg{T,2}`, and hide that the last parameter collects.
        Some(Signature { variables, tuple: Type::new(TypeKind::Tuple(parts)) })
    }
}
