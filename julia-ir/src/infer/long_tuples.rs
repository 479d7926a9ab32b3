//! Tuples whose length only the run knows. Their type is no tuple type, so the calls that could tell
//! either branch on the length or are refused.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::assumptions::Finding;
use super::expr::Keywords;
use super::{Frame, Signature};
use crate::types::{Type, split_vararg};
use crate::value::{Kind, Value};

fn names_tuple(declared: &Type) -> bool {
    declared.has_part(&Type::is_tuple)
}

impl Frame<'_> {
    pub(super) fn has_long_tuple(&self, julia_type: &Type) -> bool {
        self.cx.assumptions.holds(|| Finding::LongTuples)
            && julia_type.has_part(&|it| self.is_library_value(it, "LongTuple"))
    }

    fn refuse_long_tuple(&mut self) -> Value {
        self.unsupported(
            "asking for the type of a tuple whose length is known only at run time",
            "give the length, as in `NTuple{3}(items)`, or use a vector",
        )
    }

    /// The types that the user's methods declare for an argument, as far as they have to do with tuples.
    fn declared_tuples(&mut self, callee: &Value, count: usize, index: usize) -> Vec<Type> {
        let mut methods = self.cx.callable_methods(callee.julia_type());
        methods.retain(|it| self.is_user_method(it) && it.may_take(count));
        let signatures: Vec<_> = methods.iter().filter_map(|it| self.cx.signature(it)).collect();
        // Whether it has the type of another argument depends on its length.
        let is_tied = |it: &Rc<Signature>| {
            let uses =
                |variable| it.tuple.parameters().iter().filter(|at| at.mentions(variable)).count();
            let own = it.declared_at(index + 1);
            it.variables.iter().any(|it| own.is_some_and(|own| own.mentions(it)) && uses(it) > 1)
        };
        if signatures.len() > 1 && signatures.iter().any(is_tied) {
            return vec![Type::tuple(vec![Type::vararg(Type::any(), None)])];
        }
        let declared: Vec<_> =
            signatures.iter().filter_map(|it| it.declared_at(index + 1).cloned()).collect();
        declared.iter().flat_map(Type::members).filter(|it| names_tuple(it)).cloned().collect()
    }

    /// Makes a call, with a real tuple for each argument from `first` on that has a length which a
    /// method names.
    pub(super) fn call_by_lengths(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
        first: usize,
    ) -> Value {
        for (index, argument) in arguments.iter().enumerate().skip(first) {
            if !self.has_long_tuple(argument.julia_type()) {
                continue;
            }
            let declared = self.declared_tuples(callee, arguments.len(), index);
            let is_whole = argument.julia_type().is_named("LongTuple");
            let length = |declared: &Type| {
                let (fixed, repeated) = split_vararg(declared.parameters());
                let is_plain =
                    !argument.julia_type().parameters().iter().any(|it| self.has_long_tuple(it));
                (is_whole && is_plain && declared.is_tuple() && repeated.is_none())
                    .then_some(fixed.len())
            };
            let Some(lengths) = declared.iter().map(length).collect::<Option<BTreeSet<_>>>() else {
                return self.refuse_long_tuple();
            };
            if lengths.is_empty() {
                continue;
            }
            let lengths = lengths.into_iter().map(|it| Value::int(it as i64));
            let given: Vec<_> = std::iter::once(argument.clone()).chain(lengths).collect();
            let cases = self.call_base("with_known_length", &given);
            return self.split_object(&cases, &mut |frame, case| {
                let mut arguments = arguments.to_vec();
                arguments[index] = case;
                match arguments[index].known.has_open_type() || arguments[index].is_dead() {
                    true => frame.call_with(callee, &arguments, keywords),
                    false => frame.call_by_lengths(callee, &arguments, keywords, index + 1),
                }
            });
        }
        self.call_method(callee, arguments, keywords)
    }

    /// The result of a call in the user's code, unless that has asked for the type of such a tuple.
    pub(super) fn unless_type_is_asked(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        result: Value,
    ) -> Value {
        let is_named = |name| callee.julia_type().is_named(name);
        let passes_on_isa = |it: &Value| it.julia_type().has_part(&|part| part.is_named("isa"));
        let asks = match (arguments, result.kind()) {
            (_, Kind::Type(shown)) => self.has_long_tuple(shown),
            _ if is_named("applicable") || arguments.iter().any(passes_on_isa) => {
                arguments.iter().any(|it| self.has_long_tuple(it.julia_type()))
            }
            ([subject, rest @ ..], _) if self.has_long_tuple(subject.julia_type()) => {
                let is_whole = subject.julia_type().is_named("LongTuple");
                let is_tested = is_named("isa") || is_named("typeassert") && !is_whole;
                is_tested && rest.first().and_then(Value::as_type).is_some_and(names_tuple)
                    || is_whole && (is_named("nfields") || is_named("getfield"))
            }
            _ => false,
        };
        if asks { self.refuse_long_tuple() } else { result }
    }
}
