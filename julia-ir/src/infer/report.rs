//! Adds to an error what only the caller knows: the place to blame, and where sizes came from.

use super::Frame;
use crate::budget;
use crate::problem::{Note, Problem, excerpt};
use crate::syntax::tree::Call;

use crate::value::{Abstract, Kind, Origin, Value};

impl Frame<'_> {
    /// Takes over a problem of the function that was just called with `inputs`.
    pub(super) fn adopt(&self, problem: &Problem, inputs: &[Value]) -> Problem {
        budget::spend(budget::STATEMENT * (1 + problem.notes.len()));
        let mut problem = Problem { reached: self.span, ..problem.clone() };
        for note in &mut problem.notes {
            if let Origin::Argument(position) = note.origin {
                note.origin = inputs.get(position).map_or(Origin::Unknown, |input| input.origin);
            }
        }
        if self.is_user && !problem.is_placed {
            (problem.span, problem.is_placed) = (self.span, true);
        }
        problem
    }

    /// Says, for each size mismatch since `first`, how big the arguments of this call are.
    pub(super) fn explain_sizes(
        &mut self,
        first: usize,
        call: &Call,
        callee: &Value,
        arguments: &[Value],
    ) {
        let is_ours = |problem: &Problem, frame: &Self| {
            problem.exception() == "DimensionMismatch"
                && problem.span == frame.span
                && problem.notes.is_empty()
        };
        if !self.problems[first..].iter().any(|problem| is_ours(problem, self)) {
            return;
        }
        let written = call.arguments.iter().take_while(|argument| !argument.is_splat);
        let operands =
            std::iter::once((&call.callee, callee)).chain(written.map(|a| &a.value).zip(arguments));
        let span = self.span;
        let mut notes = Vec::new();
        for (expr, value) in operands {
            if let Some(sizes) = self.describe_arrays(value) {
                let text = format!("`{}` {sizes}", excerpt(&self.cx.world.sources, expr.span));
                let origin = if value.origin == Origin::At(expr.span) {
                    Origin::Unknown
                } else {
                    value.origin
                };
                notes.push(Note { text, origin });
            }
        }
        self.span = span;
        for index in first..self.problems.len() {
            if is_ours(&self.problems[index], self) {
                self.problems[index].notes = notes.clone();
            }
        }
    }

    fn describe_arrays(&mut self, value: &Value) -> Option<String> {
        if value.julia_type().is_array() || value.julia_type().is_named("Broadcasted") {
            let size = self.probe(|frame| frame.call_base("size", std::slice::from_ref(value)));
            let sizes: Vec<_> = size.parts().iter().map(|size| size.known.as_extent()).collect();
            return Some(format!("has size {}", crate::value::describe_size_tuple(&sizes)));
        }
        first_array(&value.known).map(|array| format!("holds a {}", array.describe()))
    }

    /// Stops inference at a limit that runaway recursion meets.
    pub(super) fn give_up(&mut self, what: String) -> Value {
        let help = "look for recursion that never ends or builds ever larger types, and write it as a loop";
        self.stop(Problem::unsupported(self.span, what, help))
    }

    /// Reports a limit, once, and stops inference.
    pub(super) fn stop(&mut self, problem: Problem) -> Value {
        if std::mem::replace(&mut self.cx.is_exhausted, true) {
            return Value::failed();
        }
        let span = if self.is_user { problem.span } else { self.cx.world.focus };
        self.cx.limit_passed = Some(Problem { span, ..problem.clone() });
        self.fail(problem)
    }
}

fn first_array(known: &Abstract) -> Option<&Abstract> {
    match known.kind() {
        Kind::Array { .. } => Some(known),
        Kind::Struct(_, fields) => fields.iter().find_map(first_array),
        _ => None,
    }
}
