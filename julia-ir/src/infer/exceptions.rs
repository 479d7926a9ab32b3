//! `try`, `catch` and `finally`.
//!
//! An exception travels as its name and its message. Once any handler looks at one, those whose
//! fields a program may want are also put in a box when they are thrown.

use julia_program::{Action, ElementType, End, Label, Operand, Primitive, Scalar};

use super::Frame;
use super::assumptions::Finding;
use super::frame::Arrival;
use crate::name::Name;
use crate::syntax::tree::{Expr, LocalId};
use crate::types::Type;
use crate::value::{Abstract, Kind, Place, Value};

/// A `finally` whose body is being inferred.
pub(super) struct Cleanup {
    label: Label,
    /// How many loops enclose it.
    loops: usize,
    pub arrivals: Vec<Arrival>,
}

/// The ways out of the body of a `finally`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    End,
    Return,
    Break,
    Continue,
    Throw,
}

const EXITS: [(Exit, &str); 5] = [
    (Exit::End, "end"),
    (Exit::Return, "return"),
    (Exit::Break, "break"),
    (Exit::Continue, "continue"),
    (Exit::Throw, "throw"),
];

const NO_BOX: Operand = Operand::Constant(Scalar { element: ElementType::U64, bits: 0 });

/// Named tuples with different names stay apart in a union.
fn outcome(exit: Exit, value: &Value) -> Value {
    Value::named_tuple(&[Name::new(EXITS[exit as usize].1)], std::slice::from_ref(value))
}

fn boxed_exception() -> Abstract {
    Abstract::new(Kind::Boxed { place: Place::Exception, declared: Type::any() })
}

/// An arm's value, and its earlier jumps to the label.
type Ending = (Value, Vec<Arrival>);

impl Frame<'_> {
    /// Runs `arm(label, false)`, and if that throws `arm(label, true)`.
    fn attempt(&mut self, arm: &mut dyn FnMut(&mut Self, Label, bool) -> Ending) -> Value {
        self.note_branching();
        let (label, first_new_slot, span) = (self.fresh_label(), self.slot_count, self.span);
        let (before, mut arrivals) = (self.variables.clone(), Vec::new());
        self.branch_depth += 1;
        let [body, handler] = [false, true].map(|has_thrown| {
            self.variables.clone_from(&before);
            let (block, ()) = self.block(|frame| {
                let (value, earlier) = arm(frame, label, has_thrown);
                frame.span = span;
                arrivals.extend(earlier);
                arrivals.extend((!value.is_never()).then(|| frame.jump(label, value)));
            });
            block
        });
        self.branch_depth -= 1;
        let (value, results) = self.merge(before, &arrivals, first_new_slot);
        self.push(results, Action::Try { label, body, handler });
        value
    }

    /// The types that a handler tells apart by their names alone.
    fn plain_exceptions(&mut self) -> Vec<Type> {
        if !self.cx.assumptions.holds(|| Finding::ExceptionsAreRead) {
            return Vec::new();
        }
        let listed = self.probe(|frame| frame.call_base("plain_exceptions", &[])).parts();
        let mut types: Vec<_> = listed.iter().filter_map(|it| it.as_type().cloned()).collect();
        types.extend(
            self.cx.assumptions.thrown_types().filter(|it| !types.contains(it)).collect::<Vec<_>>(),
        );
        types
    }

    /// The position of the exception's name, the exception itself, and its box.
    fn take_exception(&mut self) -> Value {
        let types = self.plain_exceptions();
        let names = types.iter().filter_map(|it| Some(it.definition()?.name.to_string())).collect();
        let caught = self.primitive(Primitive::Catch(names), Vec::new(), 2);
        let cell = self.primitive(Primitive::Thrown, Vec::new(), 1)[0];
        let fields = self.primitive(Primitive::Load, vec![cell], 1)[0];
        self.primitive(Primitive::Store, vec![cell, NO_BOX], 0);
        let words = [
            (ElementType::I64, caught[0]),
            (ElementType::U64, caught[1]),
            (ElementType::U64, fields),
        ];
        Value::tuple(&words.map(|(element, operand)| Value::scalar(element, operand)))
    }

    pub(super) fn eval_catch(
        &mut self,
        body: &Expr,
        token: LocalId,
        handler: &Expr,
        is_used: bool,
    ) -> Value {
        let value = self.attempt(&mut |frame, _, has_thrown| {
            if has_thrown {
                let exception = frame.take_exception();
                frame.set_variable(token, exception);
            }
            let value = frame.eval_or_execute(if has_thrown { handler } else { body }, is_used);
            frame.set_variable(token, Value::of(Kind::Unset));
            (value, Vec::new())
        });
        self.set_variable(token, Value::of(Kind::Unset));
        value
    }

    pub(super) fn eval_finally(&mut self, body: &Expr, cleanup: &Expr, is_used: bool) -> Value {
        let left = self.attempt(&mut |frame, label, has_thrown| {
            if has_thrown {
                return (outcome(Exit::Throw, &frame.take_exception()), Vec::new());
            }
            frame.cleanups.push(Cleanup { label, loops: frame.loops.len(), arrivals: Vec::new() });
            let value = frame.eval_or_execute(body, is_used);
            let earlier = frame.cleanups.pop().map(|cleanup| cleanup.arrivals).unwrap_or_default();
            (if value.is_dead() { value } else { outcome(Exit::End, &value) }, earlier)
        });
        if self.execute(cleanup).is_never() {
            return Value::never();
        }
        self.split(&left, &mut |frame, left| {
            let (names, Some(value)) = (left.julia_type().field_names(), left.field(0)) else {
                return left;
            };
            match EXITS.iter().find(|exit| *names[0].text() == *exit.1).map(|exit| exit.0) {
                Some(Exit::Return) => frame.return_value(value),
                Some(Exit::Throw) => frame.rethrow(&value),
                Some(exit @ (Exit::Break | Exit::Continue)) => {
                    frame.leave_trip(exit == Exit::Break)
                }
                Some(Exit::End) | None => value,
            }
        })
    }

    /// Sends a jump to the `finally` that it has to pass, if there is one.
    pub(super) fn pass_through_cleanup(&mut self, exit: Exit, value: &Value) -> bool {
        let is_passed =
            |cleanup: &&Cleanup| exit == Exit::Return || cleanup.loops == self.loops.len();
        let Some(label) = self.cleanups.last().filter(is_passed).map(|cleanup| cleanup.label)
        else {
            return false;
        };
        let arrival = self.jump(label, outcome(exit, value));
        self.cleanups.last_mut().map(|cleanup| cleanup.arrivals.push(arrival)).is_some()
    }

    /// Comes just before an exception is thrown.
    pub(super) fn note_exception(&mut self, exception: &Value) {
        if !self.cx.assumptions.holds(|| Finding::ExceptionsAreRead) {
            return;
        }
        let julia_type = exception.julia_type();
        let is_library_exception = julia_type.definition().is_some_and(|definition| {
            self.cx.library_of(definition).is_some()
                && definition.ancestry().any(|it| &*it.name.text() == "Exception")
        });
        if is_library_exception && !julia_type.is_named("ErrorException") {
            self.cx.assumptions.need(Finding::Thrown(julia_type.clone()));
        } else {
            let fields = self.make_box(&boxed_exception(), exception).operand();
            self.store_exception(fields);
        }
    }

    fn store_exception(&mut self, fields: Operand) {
        let cell = self.primitive(Primitive::Thrown, Vec::new(), 1)[0];
        self.primitive(Primitive::Store, vec![cell, fields], 0);
    }

    /// The exception that a handler's token stands for. A library's has only its message.
    pub(super) fn caught(&mut self, token: &Value) -> Value {
        self.cx.assumptions.need(Finding::ExceptionsAreRead);
        let (parts, types) = (token.parts(), self.plain_exceptions());
        let is_plain = match self.cx.assumptions.box_of(&Place::Exception) {
            Some(_) => self.equals(parts[2].clone(), Value::scalar(ElementType::U64, NO_BOX)),
            None => Value::bool(true),
        };
        self.branch(&is_plain, &mut |frame, is_plain| match is_plain {
            true => {
                let message = frame.call_base("caught_message", &[]);
                frame.named_exception(&parts[0], &message, &types, 0)
            }
            false => frame.unbox(&Value::new(boxed_exception(), [parts[2].operand()])),
        })
    }

    fn named_exception(
        &mut self,
        position: &Value,
        message: &Value,
        types: &[Type],
        next: usize,
    ) -> Value {
        let Some(candidate) = types.get(next) else { return self.call_base("OtherException", &[]) };
        let is_next = self.equals(position.clone(), Value::int(next as i64));
        self.branch(&is_next, &mut |frame, is_next| match is_next {
            true if candidate.field_names() == [Name::new("msg")] => {
                Value::structure(candidate, std::slice::from_ref(message))
            }
            // One part more than it has fields tells it from one that has them.
            true => {
                let mut parts = vec![Value::nothing(); candidate.field_names().len()];
                parts.push(message.clone());
                Value::structure(candidate, &parts)
            }
            false => frame.named_exception(position, message, types, next + 1),
        })
    }

    pub(super) fn rethrow(&mut self, token: &Value) -> Value {
        self.store_exception(token.leaves[2]);
        self.primitive(Primitive::Rethrow, vec![token.leaves[1]], 0);
        self.end = Some(End::Unreachable);
        Value::never()
    }
}
