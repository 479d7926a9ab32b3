//! Turns exceptions into data.
//!
//! The status is a code and some payload words, which thread through branches and loops like any
//! other scalars. A throw sets it unless it is set, and ends its path. Since the device runs on
//! regardless, whatever follows a check is computed without a conditional.

use std::rc::Rc;

use super::{Flow, Stager, Value};
use crate::Report;
use crate::graph::{Node, count};
use crate::program::{Piece, Site, Throw};
use crate::{ElementType, Elementwise, Failure, FailureKind};

/// The code, the values of a message, then [`ORDER`]. Words that are not used cost nothing.
pub const STATUS_WORDS: usize = 8;

/// The word that orders the calls of the host.
pub const ORDER: usize = STATUS_WORDS - 1;

/// Far past any device's memory, and far from overflowing a size in bytes.
const MOST_ELEMENTS: usize = 1 << 40;

/// Why staging does not get past a statement.
pub enum Stop {
    /// It throws whenever it is reached.
    Throws(Failure),
    /// The status already says why, or the path never runs.
    Diverged,
    /// No module can be built.
    Fatal(Failure),
}

pub type Staged<T> = Result<T, Stop>;

/// XLA's dimensions, as Julia prints a size.
pub fn size_text(dims: &[usize]) -> String {
    let sizes: Vec<_> = dims.iter().rev().map(usize::to_string).collect();
    format!("({}{})", sizes.join(", "), if dims.len() == 1 { "," } else { "" })
}

impl Stager<'_> {
    /// An exception at the current line.
    pub(super) fn failure(&self, exception: &str, message: impl Into<String>) -> Failure {
        Failure::thrown(exception, message, self.trace())
    }

    /// The current line, and the calls that led to it.
    pub(super) fn trace(&self) -> Vec<Site> {
        self.graph.trace(self.graph.location, &self.program.sites)
    }

    pub(super) fn error(&self, exception: &str, message: impl Into<String>) -> Stop {
        Stop::Throws(self.failure(exception, message))
    }

    pub(super) fn limit(&self, exception: &str, message: impl Into<String>) -> Stop {
        Stop::Fatal(self.failure(exception, message))
    }

    /// For what host code can run in the module's place.
    pub(super) fn needs_host(&self, exception: &str, message: impl Into<String>) -> Stop {
        Stop::Fatal(self.failure(exception, message).of_kind(FailureKind::NeedsHost))
    }

    pub(super) fn require_even(&self, a: &[usize], b: &[usize]) -> Staged<()> {
        let what = "the arrays in an array have different sizes";
        let uneven = || Stop::Fatal(self.mismatch(what, a, b).of_kind(FailureKind::NeedsHost));
        if a == b { Ok(()) } else { Err(uneven()) }
    }

    /// For what expansion should never produce.
    pub(super) fn ill_formed(&self, what: &str) -> Stop {
        let Failure { exception, message, .. } = Failure::internal(what);
        self.limit(&exception, message)
    }

    pub(super) fn mismatch(&self, what: &str, first: &[usize], second: &[usize]) -> Failure {
        let message = format!("{what}: {} and {}", size_text(first), size_text(second));
        self.failure("DimensionMismatch", message)
    }

    /// What becomes of two values that one slot cannot hold in turn.
    pub(super) fn conflict(&self, construct: &str, values: [&Value; 2]) -> Rc<Failure> {
        match values {
            [Value::Conflict(failure), _] | [_, Value::Conflict(failure)] => failure.clone(),
            [Value::Reference(first), Value::Reference(second)] => {
                let what =
                    format!("an array's size must not depend on {construct}, but it has two");
                let failure = self.mismatch(&what, &first.dims, &second.dims);
                Rc::new(failure.of_kind(FailureKind::SizeConflict))
            }
            _ => Rc::new(Failure::internal(&format!("a value's type depends on {construct}"))),
        }
    }

    pub(super) fn require_equal(&self, what: &str, a: &[usize], b: &[usize]) -> Staged<()> {
        if a == b { Ok(()) } else { Err(Stop::Throws(self.mismatch(what, a, b))) }
    }

    pub(super) fn require_room(&self, dims: &[usize]) -> Staged<()> {
        // An empty array's other sizes still get multiplied together, here and in XLA.
        let nonzero: Vec<_> = dims.iter().map(|&size| size.max(1)).collect();
        if count(&nonzero) <= MOST_ELEMENTS {
            return Ok(());
        }
        Err(self
            .error("OutOfMemoryError", format!("no room for an array of size {}", size_text(dims))))
    }

    /// Records why a path stopped. Only a fatal stop gets past this.
    pub(super) fn settle(&mut self, staged: Staged<Flow>) -> Staged<Flow> {
        match staged {
            Err(Stop::Throws(failure)) => self.raise(Report { failure, gaps: Vec::new() }, &[]),
            Err(Stop::Diverged) => {}
            _ => return staged,
        }
        Ok(Flow::new())
    }

    pub(super) fn throw(&mut self, throw: &Throw) {
        let (mut message, mut gaps, mut words) = (String::new(), Vec::new(), Vec::new());
        for piece in &throw.message {
            let node = match piece {
                Piece::Text(text) => {
                    message += text;
                    continue;
                }
                Piece::Value(operand) => self.value(*operand).scalar().ok(),
            };
            match (node, node.and_then(|node| self.graph.known(node))) {
                (_, Some(known)) => message += &known.to_string(),
                (Some(node), _) if 1 + words.len() < ORDER => {
                    gaps.push((message.len(), self.graph.element(node)));
                    words.push(self.word(node));
                }
                _ => message.push('?'),
            }
        }
        self.raise(Report { failure: self.failure(&throw.exception, message), gaps }, &words);
    }

    /// An `Int64` whose low bits are the scalar's.
    fn word(&mut self, scalar: Node) -> Node {
        let bits = match self.graph.element(scalar).integer_of_bits() {
            Some(integer) => self.graph.elementwise(Elementwise::Bitcast(integer), &[scalar]),
            None => scalar,
        };
        self.graph.convert(bits, ElementType::I64)
    }

    fn raise(&mut self, report: Report, payload: &[Node]) {
        let unused = self.codes.len() + 1;
        let code = *self.codes.entry(report).or_insert(unused);
        let (code, is_first) = (self.graph.int(code as i64), self.has_not_failed());
        for (word, &new) in self.status.iter_mut().zip([code].iter().chain(payload)) {
            *word = self.graph.select(is_first, new, *word);
        }
    }

    pub(super) fn has_not_failed(&mut self) -> Node {
        self.graph.is_zero(self.status[0])
    }
}
