//! Runs the user's code during the build.
//!
//! A function of Base is tried in three places: `natives`, which are quick or need the compiler;
//! `substitutes`, which are Julia for the methods that only inference could run; and the prelude itself,
//! on top of `intrinsics`.

mod call;
mod interpret;
mod intrinsics;
mod names;
mod natives;
mod substitutes;
mod text;
mod value;

use std::rc::Rc;

pub(super) use self::call::{Chosen, Target};
pub(super) use self::substitutes::Substitutes;
pub(super) use self::value::{Object, Value};
use super::Expander;
use crate::problem::Problem;
use crate::{budget, limits};

pub(super) type Outcome<T = Value> = Result<T, Stop>;

/// Why an evaluation gives no value.
pub(super) enum Stop {
    Break,
    Continue,
    Return(Value),
    /// The exception, and the error that it is if nothing catches it.
    Thrown(Rc<(Value, Problem)>),
    /// The function that was just called has no method for its arguments.
    NoMethod,
    /// The library needs what only a running program has. The user's call will be named.
    Unable,
    Failed(Box<Problem>),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Failed(Box::new(problem))
    }
}

const LEAVE_TO_PROGRAM: &str = "the build runs macros, the statements that can reach an `eval`, and \
    those that they depend on; put this in the generated code, which runs with the program";

impl Expander<'_> {
    pub(super) fn spend(&mut self, steps: usize) -> Outcome<()> {
        budget::spend(steps);
        if budget::is_spent() {
            let help =
                "look for a loop or a recursion that never ends in the code that builds code";
            let problem = Problem::too_long(self.span).with_help(help);
            self.cx.limit_passed.get_or_insert_with(|| problem.clone());
            return Err(problem.into());
        }
        Ok(())
    }

    pub(super) fn deeper_call<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.cx.expansion.call_depth >= limits::CALL_DEPTH {
            let what = format!("calls and macros nested more than {} deep", limits::CALL_DEPTH);
            return self.unsupported(what, "look for a recursion that never ends");
        }
        self.cx.expansion.call_depth += 1;
        let outcome = work(self);
        self.cx.expansion.call_depth -= 1;
        outcome
    }

    pub(super) fn refuse_unknown<T>(&self, what: &str) -> Outcome<T> {
        self.unsupported(format!("using {what} during the build"), LEAVE_TO_PROGRAM)
    }

    /// Gives its message, and this place, to a stop that has none yet.
    pub(super) fn explained(&self, stop: Stop) -> Stop {
        match stop {
            Stop::NoMethod | Stop::Unable => self.problem_of(stop).into(),
            _ => stop,
        }
    }

    pub(super) fn problem_of(&self, stop: Stop) -> Problem {
        match stop {
            Stop::Failed(problem) => *problem,
            Stop::Thrown(thrown) => thrown.1.clone(),
            _ => {
                Problem::unsupported(self.span, "computing this during the build", LEAVE_TO_PROGRAM)
            }
        }
    }

    /// What is raised where Julia would throw an exception of this type.
    fn throw<T>(&mut self, name: &str, message: &str) -> Outcome<T> {
        let fields = vec![Value::Text(message.into())];
        let exception = Value::object(self.base_type(name), fields, self.span);
        let problem = Problem::new(self.span, format!("{name}: {message}"));
        Err(Stop::Thrown(Rc::new((exception, problem))))
    }
}
