//! Arguments whose meaning depends on the function that they are written for.
//!
//! An array's values are never known before the program runs, and its length seldom at expansion.
//! Yet `permutedims(A, [2, 1])` needs the values, and `hcat(columns...)` seems to need the length.
//! The prelude says which functions can take such an argument in another form.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::branch::Case;
use super::{Frame, Method, Signature};
use crate::name::Name;
use crate::syntax::tree::{Argument, Expr, ExprKind, Function};
use crate::types::{Match, Type, match_signature, split_vararg};
use crate::value::{Abstract, Kind, Value};

/// Later arguments are not asked about, which spares each row of `[[1, 2], [3, 4], …]` a question.
const LAST_PLACE_OF_TUPLE: usize = 8;

pub(super) struct Arguments {
    pub values: Vec<Value>,
    /// The positions of those that stand for the items of a tuple whose length depends on a branch.
    pub open: Vec<usize>,
}

/// How many arguments the methods of a function take.
#[derive(Default)]
struct Arities {
    fixed: BTreeSet<usize>,
    /// Any other number from this one on goes to a method that collects them.
    least: Option<usize>,
}

impl<'a> Frame<'a> {
    /// Runs `case` for each length that the open tuples may have.
    pub(super) fn spread(&mut self, values: &[Value], open: &[usize], case: Case<'_, 'a>) -> Value {
        let Some((&last, others)) = open.split_last() else {
            // Two tuples of one length may have joined, where a part of one stands for many.
            let stands_for_many = |it: &Abstract| {
                ["MoreArguments", "Splat"]
                    .iter()
                    .any(|name| self.is_library_value(it.julia_type(), name))
            };
            let is_mixed = |it: &Value| matches!(it.kind(), Kind::Union(members) if members.iter().any(stands_for_many));
            let Some(index) = values.iter().position(is_mixed) else { return case(self, values) };
            return self.split_object(&values[index], &mut |frame, member| {
                frame.spread(
                    &[&values[..index], &[member], &values[index + 1..]].concat(),
                    &[],
                    case,
                )
            });
        };
        self.split_object(&values[last], &mut |frame, tuple| {
            let values = [&values[..last], &tuple.parts(), &values[last + 1..]].concat();
            frame.spread(&values, others, case)
        })
    }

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
        let is_splat = |it: &Value| self.is_library_value(it.julia_type(), "Splat");
        match arguments.first() {
            _ if callee.julia_type().is_named("string") => self.call_base("settled", &[result]),
            _ if callee.julia_type().is_named("tuple") && arguments.iter().any(is_splat) => {
                self.call_base("joined_tuple", &[result])
            }
            Some(subject) if measures && matches!(subject.kind(), Kind::Struct(..)) => {
                self.call_base("result_for_user", &[callee.clone(), result, subject.clone()])
            }
            _ => result,
        }
    }

    /// The tuple of arguments that `items...` stands for, between these others, if they are known.
    /// Only in the user's calls may it have several lengths.
    pub(super) fn splat_for(
        &mut self,
        callee: Option<&Value>,
        items: Value,
        earlier: Option<&[Value]>,
        later: &[Argument],
    ) -> Value {
        let tuple = match callee.zip(earlier) {
            _ if items.julia_type().is_tuple() => items,
            Some((callee, earlier)) => {
                let is_last = later.iter().all(|argument| !argument.is_splat);
                let arities = self.arities(callee, earlier).filter(|_| is_last).unwrap_or_default();
                let others = earlier.len() + later.len();
                let is_open = arities.least.is_some() && !later.is_empty();
                let counts = arities.fixed.iter().filter(|_| !is_open);
                let counts = counts.filter_map(|it| it.checked_sub(others));
                let counts: Vec<_> = counts.map(|it| Value::int(it as i64)).collect();
                let least = arities.least.filter(|_| later.is_empty());
                let least = least.map(|it| Value::int(it.saturating_sub(earlier.len()) as i64));
                let form = [
                    ("counts", Value::tuple(&counts)),
                    ("least", least.unwrap_or_else(Value::nothing)),
                    ("is_alone", Value::bool(others == 0)),
                ];
                let form = Value::named_tuple(
                    &form.each_ref().map(|it| Name::new(it.0)),
                    &form.map(|it| it.1),
                );
                let mut given = vec![callee.clone(), items, form];
                given.extend(earlier.first().cloned());
                self.call_base("splatted_for", &given)
            }
            None => self.call_base("splatted", &[items]),
        };
        match tuple.kind() {
            Kind::Union(_) if callee.is_none() => self.unsupported(
                "splatting a value whose length depends on a run-time branch",
                "give the tuple one length on every path",
            ),
            _ => tuple,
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

    pub(super) fn is_library_value(&self, julia_type: &Type, name: &str) -> bool {
        julia_type.is_named(name) && !self.cx.is_user_type(julia_type)
    }

    /// The types of a call, with more for a last `MoreArguments{T}` than any method has parameters.
    pub(super) fn with_more_arguments(&mut self, mut types: Vec<Type>) -> Vec<Type> {
        if let Some(more) = types.pop_if(|last| self.is_library_value(last, "MoreArguments")) {
            let methods = self.cx.callable_methods(&types[0]);
            let signatures = methods.iter().filter_map(|method| self.cx.signature(method));
            let most = signatures.map(|it| it.tuple.parameters().len()).max().unwrap_or(0);
            types.extend(std::iter::repeat_n(more.parameters()[0].clone(), most));
        }
        types
    }

    /// Whether its last parameter can be a tuple whose length only the run knows.
    pub(super) fn can_collect(&mut self, method: &Method) -> bool {
        let is_uncounted =
            |it: Rc<Signature>| matches!(split_vararg(it.tuple.parameters()).1, Some((_, None)));
        let may_have_rule = self.cx.differentiation.is_on() && !self.cx.custom_rules.is_empty();
        self.is_user_method(method)
            && !method.is_generated()
            && !may_have_rule
            && self.cx.signature(method).is_some_and(is_uncounted)
    }

    pub(super) fn has_more_arguments(&self, arguments: &[Value]) -> bool {
        arguments.last().is_some_and(|it| self.is_library_value(it.julia_type(), "MoreArguments"))
    }

    /// What a last parameter `rest...` receives.
    pub(super) fn collected(&mut self, arguments: &[Value]) -> Value {
        let tuple = self.tuple(arguments);
        if self.has_more_arguments(arguments) {
            return self.call_base("collected_arguments", &[tuple]);
        }
        tuple
    }

    fn rank_of(&mut self, array: &Value) -> Option<usize> {
        let rank = (!array.is_dead() && array.julia_type().is_array())
            .then(|| self.probe(|frame| frame.call_base("ndims", std::slice::from_ref(array))))?;
        usize::try_from(rank.as_int()?).ok()
    }

    /// `None` if the call may reach a method for any number of arguments that has to know how many.
    fn arities(&mut self, callee: &Value, earlier: &[Value]) -> Option<Arities> {
        if let Some(rank) = earlier.first().and_then(|it| self.rank_of(it)) {
            for (name, leading) in [("getindex", 1), ("setindex!", 2)] {
                if callee.julia_type().is_named(name) {
                    return Some(Arities { fixed: [leading + rank].into(), least: None });
                }
            }
        }
        let (mut arities, mut variadic) = (Arities::default(), Vec::new());
        for method in self.cx.methods_of(callee.julia_type()) {
            let signature = self.cx.signature(&method)?;
            let (fixed, repeated) = split_vararg(signature.tuple.parameters());
            let mut given = std::iter::once(callee).chain(earlier).zip(fixed);
            let is_ruled_out = given.any(|(value, declared)| {
                let fits = |it: &Abstract| {
                    match_signature(it.julia_type(), declared, &signature.variables)
                };
                !value.is_dead()
                    && value.known.members().iter().all(|it| matches!(fits(it), Match::No))
            });
            match repeated {
                _ if is_ruled_out => {}
                None => drop(arities.fixed.insert(fixed.len() - 1)),
                Some(_) => variadic.push((fixed.len() - 1, self.can_collect(&method))),
            }
        }
        if let Some((fewest, most)) = variadic.iter().min().zip(variadic.iter().max()) {
            variadic.iter().find(|(_, can_collect)| *can_collect)?;
            // From this count on, the same methods compete.
            arities.least = Some(most.0);
            arities.fixed.extend(fewest.0..most.0 + usize::from(variadic.len() > 1));
        }
        Some(arities)
    }
}
