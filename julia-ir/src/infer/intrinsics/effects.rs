//! What a call would do besides giving a value.

use julia_program::{Action, Primitive, Statement};
use rustc_hash::FxHashSet;

use super::Intrinsic::{self, Generic};
use crate::budget;
use crate::infer::Frame;
use crate::value::Value;

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Generic(match name {
        "has_effects" => has_effects,
        "expect_real" => |frame, _| {
            frame.primitive(Primitive::ExpectsReal, Vec::new(), 0);
            Some(Value::nothing())
        },
        _ => return None,
    }))
}

/// `has_effects(f, arguments...)`: whether the call may write or print. It is not made.
fn has_effects(frame: &mut Frame, call: &[Value]) -> Option<Value> {
    let is_effect = |action: &Action| matches!(action, Action::Primitive(it, _) if it.writes() || it.reaches_outside());
    let (function, arguments) = call.split_first()?;
    Some(frame.probe(|frame| {
        let first = frame.statements.len();
        frame.call(function, arguments);
        Value::bool(frame.reaches(&frame.statements[first..], is_effect))
    }))
}

impl Frame<'_> {
    /// Whether these statements, or the functions that they call, take such an action.
    pub(in crate::infer) fn reaches(
        &self,
        statements: &[Statement],
        is_sought: fn(&Action) -> bool,
    ) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(statements), FxHashSet::default());
        while let Some(statement) = pending.pop() {
            budget::spend(budget::PART);
            match &statement.action {
                action if is_sought(action) => return true,
                Action::Call(callee, _) if seen.insert(*callee) => {
                    pending.extend(&self.cx.output.functions[callee.index()].body.statements);
                }
                action => pending.extend(action.blocks().flat_map(|block| &block.statements)),
            }
        }
        false
    }
}
