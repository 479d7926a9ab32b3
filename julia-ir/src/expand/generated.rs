//! `@generated` functions. Inference asks for a body when it knows the types of a call.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evaluate::{Outcome, Target, Value};
use super::globals::lost_change;
use super::{Expander, Task};
use crate::infer::Inference;
use crate::name::Name;
use crate::problem::Problem;
use crate::syntax;
use crate::syntax::tree::{ExprKind, Function};
use crate::types::Type;
use crate::world::ModuleId;

/// By the generator, and the types of the callee, the arguments and the keywords.
pub(super) type Bodies = FxHashMap<(*const Function, Vec<Type>), Rc<Function>>;

impl Inference {
    /// The method that the generator `function` gives. The last of `types` is that of the keywords.
    pub fn generated(
        &mut self,
        function: &Rc<Function>,
        module: ModuleId,
        bindings: &[Option<Type>],
        collects: bool,
        types: Vec<Type>,
    ) -> Result<Rc<Function>, Vec<Problem>> {
        let key = (Rc::as_ptr(function), types);
        if let Some(known) = self.expansion.session.generated.get(&key) {
            return Ok(known.clone());
        }
        let path = self.world.path_of(module).into();
        let mut expander = Expander::new(self, path, function.span);
        let target =
            Target { function: function.clone(), module, bindings: bindings.into(), collects };
        let outcome = expander.running(Task::Quiet, function.span, |it| it.method(&target, &key.1));
        let made = outcome.map_err(|stop| expander.report(stop));
        let Expander { mut problems, errors, .. } = expander;
        problems.extend(errors.into_iter().map(Problem::from));
        let is_in_program = |name| self.world.variables.iter().any(|it| it.name == name);
        let changed = self.expansion.session.changed.drain(..).filter(|it| is_in_program(it.0));
        problems.extend(changed.map(|(name, span)| lost_change(name, span)));
        let (Ok(made), []) = (made, &problems[..]) else { return Err(problems) };
        self.expansion.session.generated.insert(key, made.clone());
        Ok(made)
    }
}

impl Expander<'_> {
    fn method(&mut self, target: &Target, types: &[Type]) -> Outcome<Rc<Function>> {
        let (ExprKind::Generated(signature, _), [callee, arguments @ .., keywords]) =
            (&target.function.body.kind, types)
        else {
            return Ok(target.function.clone());
        };
        let arguments: Vec<_> = arguments.iter().cloned().map(Value::Type).collect();
        let values = keywords.field_types().into_iter().map(Value::Type);
        let keywords: Vec<(Name, _)> = keywords.field_names().into_iter().zip(values).collect();
        let code = self.enter(target, &Value::Type(callee.clone()), &arguments, &keywords)?;
        let mut body = self.code(&code)?;
        self.expand_fully(&mut body);
        Ok(syntax::method(signature, &body).map_err(Problem::from)?)
    }
}
