//! What a call would do besides giving a value.

use julia_lowering::program::{Action, Primitive, Statement};
use rustc_hash::FxHashSet;

use super::Intrinsic::{self, Generic};
use crate::budget;
use crate::infer::Frame;
use crate::value::Value;

/// Each takes `(f, arguments...)`, does not make the call, and errs towards `true`.
pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Generic(match name {
        "may_read" => |frame, call| may_use(frame, call, is_read),
        "may_write" => |frame, call| may_use(frame, call, is_write),
        "has_effects" => |frame, call| may_use(frame, call, |it| is_write(it) || is_host(it)),
        _ => return None,
    }))
}

fn is_read(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Read { .. } | Primitive::Load)
}

fn is_write(primitive: &Primitive) -> bool {
    use Primitive::{Overwrite, Scatter, Store, Write};
    matches!(primitive, Write { .. } | Overwrite | Scatter { .. } | Store)
}

fn is_host(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Host(_))
}

fn may_use(frame: &mut Frame, call: &[Value], is_sought: fn(&Primitive) -> bool) -> Option<Value> {
    let (function, arguments) = call.split_first()?;
    Some(frame.probe(|frame| {
        let first = frame.statements.len();
        frame.call(function, arguments);
        Value::bool(frame.reaches(&frame.statements[first..], is_sought))
    }))
}

impl Frame<'_> {
    /// Whether these statements, or the functions that they call, print or stream.
    pub(in crate::infer) fn reaches_host(&self, statements: &[Statement]) -> bool {
        self.reaches(statements, is_host)
    }

    fn reaches(&self, statements: &[Statement], is_sought: fn(&Primitive) -> bool) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(statements), FxHashSet::default());
        while let Some(statement) = pending.pop() {
            budget::spend(budget::PART);
            match &statement.action {
                Action::Primitive(primitive, _) if is_sought(primitive) => return true,
                Action::Call(callee, _) if seen.insert(*callee) => {
                    pending.extend(&self.cx.output.functions[callee.index()].body.statements);
                }
                action => pending.extend(action.blocks().flat_map(|block| &block.statements)),
            }
        }
        false
    }
}
