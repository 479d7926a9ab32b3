//! Closures: structs of what they capture, each with its own methods.

use std::rc::Rc;

use super::assumptions::Finding;
use super::{Body, Frame};
use crate::syntax::tree::{Call, Closure, ExprKind};
use crate::types::{Category, Definition, Field, Type, builtins};
use crate::value::{Kind, Value};

impl Frame<'_> {
    pub(super) fn make_closure(&mut self, closure: &Rc<Closure>) -> Value {
        let captures: Vec<_> = closure.captures.iter().map(|&it| self.capture_local(it)).collect();
        if captures.iter().any(Value::is_failed) {
            return Value::failed();
        }
        let captured_types = captures.iter().map(|capture| capture.as_type().cloned()).collect();
        let definition = self.closure_definition(closure, captured_types);
        let checked = self.tuple(&captures);
        if checked.is_dead() {
            checked
        } else {
            self.assemble(&Type::named(definition, Vec::new()), &captures)
        }
    }

    fn closure_definition(
        &mut self,
        closure: &Rc<Closure>,
        captured_types: Vec<Option<Type>>,
    ) -> Rc<Definition> {
        let key = (Rc::as_ptr(closure), captured_types);
        if let Some(known) = self.cx.closures.get(&key) {
            return known.clone();
        }
        let definition = Definition::new(closure.name, Category::Closure, Vec::new());
        let definition = definition.with_supertype(builtins().function.clone());
        let field = |&local| Field {
            name: self.local(local).name,
            declared_type: Type::any(),
            is_mutable: false,
        };
        definition.fields.get_or_init(|| closure.captures.iter().map(field).collect());
        let callee = Type::named(definition.clone(), Vec::new());
        for function in &closure.methods {
            let body = Body::Source {
                function: function.clone(),
                module: self.module,
                captured_types: key.1.clone(),
            };
            let method = self.cx.new_method(Some(callee.clone()), body, function.span);
            self.cx.add_method(&callee, method);
        }
        self.cx.user_closures.extend(self.is_user.then(|| definition.clone()));
        self.cx.closure_sources.insert(definition.clone(), key.0);
        self.cx.closures.insert(key, definition.clone());
        definition
    }

    /// A closure that copied a variable which is assigned later must share it, if it outlives its call.
    pub(super) fn check_borrowed(&mut self, call: &Call, arguments: &[Value], result: &Value) {
        let mut written: Vec<_> = call.arguments.iter().map(|argument| &argument.value).collect();
        while let Some(expr) = written.pop() {
            let closure = match &expr.kind {
                ExprKind::Call(inner) if is_lazy_iterator(inner) => {
                    written.extend(inner.arguments.iter().map(|argument| &argument.value));
                    continue;
                }
                ExprKind::Closure(closure) if !is_lazy_iterator(call) => closure,
                _ => continue,
            };
            if closure.borrowed.is_empty() {
                continue;
            }
            let is_ours = |definition: &Rc<Definition>| {
                self.cx.closure_sources.get(definition) == Some(&Rc::as_ptr(closure))
            };
            let holds = |known: &crate::value::Abstract| {
                known.contains(&|part| part.julia_type().definition().is_some_and(is_ours))
            };
            let is_stored = |argument: &Value| {
                argument.known.contains(&|part| {
                    matches!(part.kind(), Kind::Cell { .. } | Kind::Array { .. }) && holds(part)
                })
            };
            let is_boxed = self.cx.assumptions.boxes().iter().any(|(_, content)| holds(content));
            if holds(&result.known) || is_boxed || arguments.iter().any(is_stored) {
                for &local in &closure.borrowed {
                    let declared = self.local(local);
                    self.cx.assumptions.need(Finding::Kept(declared.name, declared.span));
                }
            }
        }
    }
}

/// Part of a generator or a broadcast, which the enclosing call consumes.
fn is_lazy_iterator(call: &Call) -> bool {
    matches!(&call.callee.kind, ExprKind::Base(name)
        if ["Generator", "Filter", "Flatten", "broadcasted"].contains(&&*name.text()))
}
