//! Arguments whose meaning depends on the function that they are written for.
//!
//! An array's values are never known before the program runs, and its length seldom at expansion.
//! Yet `permutedims(A, [2, 1])` needs the values, and `hcat(columns...)` seems to need the length.
//! The prelude says which functions can take such an argument in another form.

use std::rc::Rc;

use super::Frame;
use crate::syntax::tree::{Argument, Expr, ExprKind, Function};
use crate::types::split_vararg;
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

    /// The tuple of arguments that `items...` stands for, between these others.
    pub(super) fn splat_for(
        &mut self,
        callee: Option<&Value>,
        items: Value,
        earlier: &[Value],
        later: &[Argument],
    ) -> Value {
        match callee {
            _ if items.julia_type().is_tuple() => items,
            Some(callee) => {
                let is_last = later.iter().all(|argument| !argument.is_splat);
                let total = self.argument_count(callee, earlier).filter(|_| is_last);
                let count = total.and_then(|it| it.checked_sub(earlier.len() + later.len()));
                let count = count.map_or_else(Value::nothing, |it| Value::int(it as i64));
                let mut given = vec![callee.clone(), items, count];
                given.extend(earlier.first().cloned());
                self.call_base("splatted_for", &given)
            }
            None => self.call_base("splatted", &[items]),
        }
    }

    /// The named tuple that `; items...` stands for. Only the run knows the keys of a dictionary, so it
    /// gives each keyword that the callee has, as a value that may be absent.
    pub(super) fn splat_keywords(&mut self, callee: Option<&Value>, items: Value) -> Value {
        let names = callee.filter(|_| items.julia_type().is_named("Dict"));
        match names.and_then(|callee| self.keyword_names(callee)) {
            Some(names) => self.call_base("keywords_among", &[items, names]),
            None => self.call_base("as_keywords", &[items]),
        }
    }

    /// If all its methods that take keywords are the user's, and agree on them.
    fn keyword_names(&mut self, callee: &Value) -> Option<Value> {
        let methods = self.cx.methods_of(callee.julia_type());
        let functions: Vec<_> = methods.iter().filter_map(|method| method.function()).collect();
        let named = functions.iter().find(|function| !function.keywords.is_empty())?;
        // A method for a default argument has the same span, and passes its keywords on.
        let agrees = |function: &&Rc<Function>| match function.span == named.span {
            true => function.keywords.is_empty() || function.other_keywords.is_none(),
            false => function.keywords.is_empty() && function.other_keywords.is_none(),
        };
        let names: Vec<_> =
            named.keywords.iter().map(|it| Value::of(Kind::Symbol(it.name))).collect();
        (functions.iter().all(agrees) && self.cx.world.sources.is_user(named.span))
            .then(|| Value::tuple(&names))
    }

    pub(super) fn may_be_absent(keyword: &Value) -> bool {
        keyword.known.members().iter().any(|it| it.julia_type().is_named("NoKeyword"))
    }

    pub(super) fn keyword_or(
        &mut self,
        keyword: &Value,
        otherwise: &mut dyn FnMut(&mut Self) -> Value,
    ) -> Value {
        if !Self::may_be_absent(keyword) {
            return keyword.clone();
        }
        self.split(keyword, &mut |frame, it| {
            if Self::may_be_absent(&it) { otherwise(frame) } else { it }
        })
    }

    /// How many arguments a call has, if all methods agree on it or it indexes an array.
    fn argument_count(&mut self, callee: &Value, earlier: &[Value]) -> Option<usize> {
        if let Some(Kind::Array { sizes, .. }) = earlier.first().map(Value::kind) {
            for (name, leading) in [("getindex", 1), ("setindex!", 2)] {
                if callee.julia_type().is_named(name) {
                    return Some(leading + sizes.len());
                }
            }
        }
        let methods = self.cx.methods_of(callee.julia_type());
        let mut counts = methods.iter().map(|method| {
            let signature = self.cx.signature(method)?;
            let (fixed, repeated) = split_vararg(signature.tuple.parameters());
            repeated.is_none().then(|| fixed.len() - 1)
        });
        let first = counts.next()?;
        first.filter(|_| counts.all(|count| count == first))
    }
}
