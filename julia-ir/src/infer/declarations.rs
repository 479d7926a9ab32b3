//! Works out whose method each definition is, which can take evaluation.

use super::Body;
use super::{Frame, Inference};
use crate::name::Name;
use crate::syntax::tree::{Function, Owner};
use crate::types::Type;
use crate::value::{Kind, Value};
use crate::world::{Age, Declaration, ModuleId};

impl Inference {
    /// Works out whose methods the declarations are. Doing so may load more of them.
    pub fn file_declarations(&mut self) {
        while !self.world.declarations.is_empty() {
            let declarations = std::mem::take(&mut self.world.declarations).into_iter();
            let (named, callable): (Vec<_>, Vec<_>) =
                declarations.partition(|d| matches!(d.owner, Owner::Path(_)));
            named.into_iter().chain(callable).for_each(|declaration| {
                self.at_age(Age::END, |cx| cx.file(declaration));
            });
        }
    }

    /// A library's function that is not implemented can still have methods of the user's, unless
    /// they take a type that is not.
    fn provide_owner(&mut self, path: &[Name], function: &Function, module: ModuleId) {
        let Some((home, name)) = self.world.missing_function(module, path) else { return };
        let mut frame = Frame::new(self, module, function.name, function.span, &function.locals);
        frame.is_definition = true;
        if frame.eval_signature(function, Some(Type::any())).is_some() {
            self.world.declare_function(home, name);
        }
    }

    fn file(&mut self, Declaration { owner, function, module, age }: Declaration) {
        if let Owner::Path(path) = &owner
            && self.world.module(module).is_user
        {
            self.provide_owner(path, &function, module);
        }
        let mut frame = Frame::new(self, module, function.name, function.span, &function.locals);
        let callee = match &owner {
            Owner::Path(path) => {
                let found = path.iter().fold(Value::of(Kind::Module(module)), |outer, &name| {
                    frame.property(outer, name)
                });
                (!found.is_dead()).then(|| found.julia_type().clone())
            }
            Owner::Callee => frame
                .bind_type_variables(&function.type_variables)
                .and_then(|_| frame.eval_type(function.callee.declared_type.as_ref()?)),
        };
        let problems = frame.problems;
        // The other methods of such functions can never be called.
        self.world.problems.extend(problems.into_iter().filter(|p| !p.is_unsupported()));
        let Some(callee) = callee else { return };
        let span = function.span;
        let body = Body::Source { function, module, captured_types: Vec::new() };
        let named = matches!(owner, Owner::Path(_)).then(|| callee.clone());
        let method = self.new_method_at(age, named, body, span);
        self.add_method(&callee, method);
    }
}
