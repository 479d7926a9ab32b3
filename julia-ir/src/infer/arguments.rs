//! Arguments whose meaning depends on the function that they are written for.
//!
//! An array's values are never known before the program runs, and its length seldom at expansion.
//! Yet `permutedims(A, [2, 1])` needs the values, and `hcat(columns...)` seems to need the length.
//! The prelude says which functions can take such an argument in another form.

use super::Frame;
use crate::syntax::tree::{Expr, ExprKind};
use crate::value::{Kind, Value};

/// Later arguments are not asked about, which spares each row of `[[1, 2], [3, 4], …]` a question.
const LAST_PLACE_OF_TUPLE: usize = 8;

impl Frame<'_> {
    /// Evaluates the argument at `place`, a position or a keyword's name, after the `earlier` ones.
    /// A vector literal becomes a tuple if the callee treats the two alike.
    pub(super) fn eval_argument(
        &mut self,
        argument: &Expr,
        callee: Option<&Value>,
        place: impl FnOnce() -> Value,
        earlier: &[Value],
    ) -> Value {
        if let (ExprKind::Call(literal), Some(callee)) = (&argument.kind, callee)
            && matches!(literal.callee.kind, ExprKind::Base(name) if &*name.text() == "vect")
            && literal.arguments.iter().all(|element| !element.is_splat)
            && earlier.len() < LAST_PLACE_OF_TUPLE
            && !earlier.iter().any(Value::is_dead)
        {
            // Joining one item gives a tuple's item as it is, but makes a matrix of a vector's.
            let is_lone_item =
                literal.arguments.len() == 1 && callee.julia_type().is_named("reduce");
            let place = place();
            if is_lone_item && place.as_int().is_some() {
                return self.eval(argument);
            }
            let question = [&[callee.clone(), place], earlier].concat();
            if self.call_base("accepts_literal", &question).as_bool() == Some(true) {
                let elements = self.eval_arguments(&literal.arguments);
                return elements.map_or_else(|dead| dead, |elements| self.tuple(&elements));
            }
        }
        self.eval(argument)
    }

    /// A size or a string as the user's code is to see it: the library keeps sizes in `Int`s, and
    /// strings in pieces.
    pub(super) fn result_for_user(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        result: Value,
    ) -> Value {
        let measures =
            ["length", "size", "lastindex"].iter().any(|name| callee.julia_type().is_named(name));
        match arguments.first() {
            _ if callee.julia_type().is_named("string") => self.call_base("settled", &[result]),
            Some(subject) if measures && matches!(subject.kind(), Kind::Struct(..)) => {
                self.call_base("result_for_user", &[callee.clone(), result, subject.clone()])
            }
            _ => result,
        }
    }

    /// The tuple of arguments that `items...` stands for, at this position.
    pub(super) fn splat_for(
        &mut self,
        callee: Option<&Value>,
        items: Value,
        place: usize,
    ) -> Value {
        match callee {
            _ if items.julia_type().is_tuple() => items,
            Some(callee) => {
                self.call_base("splatted_for", &[callee.clone(), items, Value::int(place as i64)])
            }
            None => self.call_base("splatted", &[items]),
        }
    }
}
