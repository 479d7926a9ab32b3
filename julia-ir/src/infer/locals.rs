//! Reads and assigns local variables.
//!
//! One that closures share lives in a cell, which its first assignment makes. If a closure is made
//! before that, the next pass makes the cell where the scope begins, and keeps the value in a box.

use julia_program::{ElementType, Operand, Scalar};

use super::Frame;
use super::assumptions::Finding;
use crate::problem::Problem;
use crate::syntax::tree::LocalId;
use crate::types::Type;
use crate::value::{Abstract, Kind, Place, Value};

fn is_unset(value: &Value) -> bool {
    *value.kind() == Kind::Unset
}

fn may_be_unset(value: &Value) -> bool {
    value.known.members().iter().any(|member| *member.kind() == Kind::Unset)
}

impl Frame<'_> {
    pub(super) fn is_shared(&self, local: LocalId) -> bool {
        let declared = self.local(local);
        declared.is_boxed
            || self.cx.assumptions.holds(|| Finding::Kept(declared.name, declared.span))
    }

    /// Where the variable's scope begins.
    pub(super) fn declare_local(&mut self, local: LocalId) {
        let declared = self.local(local);
        let is_early = self.is_shared(local)
            && self.cx.assumptions.holds(|| Finding::CapturedEarly(declared.span));
        if !is_early {
            return self.set_variable(local, Value::of(Kind::Unset));
        }
        let place = Place::CapturedEarly(declared.span, self.cx.active_argument_types());
        let no_box = [Operand::Constant(Scalar::zero(ElementType::U64))];
        let empty = Value::new(Abstract::new(Kind::Boxed { place, declared: Type::any() }), no_box);
        let cell = self.new_cell(Place::Variable(declared.span), &empty);
        self.set_variable(local, cell);
    }

    /// What a closure holds of the variable.
    pub(super) fn capture_local(&mut self, local: LocalId) -> Value {
        let (declared, value) = (self.local(local), self.variable(local).clone());
        if !self.is_shared(local) || !may_be_unset(&value) {
            return value;
        }
        match self.cx.assumptions.need(Finding::CapturedEarly(declared.span)) {
            true => self.unsupported(
                format!("a closure over `{}`, which is first assigned after it", declared.name),
                format!("assign `{}` before the closure", declared.name),
            ),
            false => Value::failed(),
        }
    }

    pub(super) fn is_local_defined(&mut self, local: LocalId) -> Value {
        let value = self.variable(local).clone();
        self.split(&value, &mut |frame, member| match frame.load(&member) {
            content if content.known.is_boxed() => frame.has_box(&content),
            content => Value::bool(!is_unset(&content)),
        })
    }

    pub(super) fn read_local(&mut self, local: LocalId) -> Value {
        let value = self.read_binding(local);
        if !self.is_shared(local) {
            return value;
        }
        self.split(&value, &mut |frame, cell| {
            let content = frame.load(&cell);
            if !content.known.is_boxed() {
                return content;
            }
            let is_assigned = frame.has_box(&content);
            frame.branch(&is_assigned, &mut |frame, is_assigned| match is_assigned {
                true => frame.unbox(&content),
                false => frame.throw("UndefVarError", &Value::text(&frame.lack_of_value(local))),
            })
        })
    }

    fn lack_of_value(&self, local: LocalId) -> String {
        format!("the local `{}` has no value here", self.local(local).name)
    }

    /// The variable itself, which for a shared one is its cell, once it is known to be assigned.
    fn read_binding(&mut self, local: LocalId) -> Value {
        let value = self.variable(local).clone();
        if !may_be_unset(&value) {
            return value;
        }
        let message = self.lack_of_value(local);
        if is_unset(&value) {
            let problem = Problem::new(self.span, format!("UndefVarError: {message}"));
            let name = self.local(local).name;
            let help = match self.is_user && self.cx.world.is_variable(self.module, name) {
                true => format!("to assign the global of that name here, declare `global {name}`"),
                false => "assign it before this line".into(),
            };
            return self.fail(problem.with_help(help));
        }
        self.split(&value, &mut |frame, member| match is_unset(&member) {
            true => frame.throw("UndefVarError", &Value::text(&message)),
            false => Value::nothing(),
        });
        let assigned = value.narrow(|member| !is_unset(member));
        self.set_variable(local, assigned.clone());
        assigned
    }

    pub(super) fn assign_local(&mut self, local: LocalId, value: Value) {
        let declared = self.local(local);
        if !self.is_shared(local) {
            return self.set_variable(local, value);
        }
        let current = self.variable(local).clone();
        let cell = self.split(&current, &mut |frame, cell| match cell.kind() {
            Kind::Cell { content, .. } => {
                let boxed = content.is_boxed().then(|| frame.make_box(content, &value));
                frame.store(&cell, boxed.as_ref().unwrap_or(&value));
                cell
            }
            _ => frame.new_cell(Place::Variable(declared.span), &value),
        });
        self.set_variable(local, cell);
    }
}
