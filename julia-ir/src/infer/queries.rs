//! What the code that runs during the build asks of inference.

use std::rc::Rc;

use super::dispatch::Choice;
use super::{Frame, Inference, Method};
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::types::{Definition, Type};
use crate::value::Value;
use crate::world::ModuleId;

impl Inference {
    /// With the values of its static parameters.
    pub fn method_for(
        &mut self,
        call: Type,
        has_keywords: bool,
    ) -> Option<(Rc<Method>, Vec<Option<Type>>)> {
        match &*self.dispatch(call, has_keywords) {
            Choice::Found(method, bindings) => Some((method.clone(), bindings.clone())),
            _ => None,
        }
    }

    pub fn global_value(
        &mut self,
        module: ModuleId,
        name: Name,
        span: Span,
    ) -> Result<Value, Box<Problem>> {
        let mut frame = Frame::new(self, module, name, span, &[]);
        let value = frame.global(module, name);
        frame.problems.pop().map_or(Ok(value), |problem| Err(problem.into()))
    }

    pub fn is_intrinsic(&self, function: &Rc<Definition>) -> bool {
        self.intrinsics.contains_key(function)
    }

    /// `None` unless the call of `Core.name` succeeds, and does nothing at run time.
    pub fn intrinsic_value(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let name = Name::new(name);
        let mut frame = Frame::new(self, ModuleId::BASE, name, Span::default(), &[]);
        let callee = frame.global(ModuleId::CORE, name);
        let value = frame.call(&callee, arguments);
        (!value.is_dead() && frame.statements.is_empty()).then_some(value)
    }

    /// The world has new definitions.
    pub fn forget_meanings(&mut self) {
        self.caches.dispatches = Default::default();
        self.caches.globals.clear();
    }
}
