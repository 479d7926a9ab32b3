//! Calls: from a callee and arguments to a statement and a result.

use std::rc::Rc;

use super::assumptions::Finding;
use super::dispatch::Choice;
use super::expr::{Keywords, named_tuple};
use super::{Frame, Method};
use crate::budget;
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::types::{Type, TypeKind, builtins};
use crate::value::{Abstract, Kind, Value, knowns_of, leaves_of};
use crate::world::ModuleId;

/// A recursion whose argument is a string of more parts than this is taken to be building it.
const LONGEST_TEXT: usize = 3;

impl Frame<'_> {
    pub fn call(&mut self, callee: &Value, arguments: &[Value]) -> Value {
        self.call_with(callee, arguments, &Keywords::new())
    }

    /// A call that no Julia line makes, so that traces do not list one.
    pub fn call_from_rust(&mut self, callee: &Value, arguments: &[Value]) -> Value {
        let first = self.statements.len();
        let result = self.call(callee, arguments);
        self.statements[first..].iter_mut().for_each(|statement| statement.site = None);
        result
    }

    pub fn call_base(&mut self, name: &str, arguments: &[Value]) -> Value {
        let callee = self.global(ModuleId::BASE, Name::new(name));
        self.call(&callee, arguments)
    }

    pub(super) fn call_with(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Value {
        if let Some(dead) = std::iter::once(callee).chain(arguments).find(|value| value.is_dead()) {
            return dead.clone();
        }
        if self.cx.is_exhausted {
            return Value::failed();
        }
        if callee.known.members().len() > 1 {
            return self.split_object(callee, &mut |frame, callee| {
                frame.call_with(&callee, arguments, keywords)
            });
        }
        if let Some(intrinsic) = self.cx.intrinsic_of(callee).filter(|_| keywords.is_empty()) {
            return self.call_intrinsic(intrinsic, callee, arguments);
        }
        if !arguments.iter().any(|argument| argument.known.has_open_type()) {
            return self.call_by_lengths(callee, arguments, keywords, 0);
        }
        let matters = |(index, argument): (usize, &Value)| {
            argument.known.has_open_type()
                && self.cx.tells_apart(
                    callee.julia_type(),
                    arguments.len(),
                    index + 1,
                    argument.julia_type(),
                )
        };
        let matters: Vec<_> = arguments.iter().enumerate().map(matters).collect();
        let mut case = |frame: &mut Self, arguments: &[Value]| {
            frame.call_by_lengths(callee, arguments, keywords, 0)
        };
        if let Some(result) = self.call_on_each_container(arguments, &matters, &mut case) {
            return result;
        }
        let is_whole =
            |(argument, &matters): (&Value, &bool)| argument.known.members().len() > 1 && !matters;
        let attempt = (self.is_user && arguments.iter().zip(&matters).any(is_whole))
            .then(|| self.checkpoint());
        let result = self.split_all(arguments, &|index, _| matters[index], &mut case);
        // A method may need to know which type it has, although its signature does not say so.
        match attempt.filter(|attempt| self.has_failed_since(attempt) && !self.cx.is_exhausted) {
            Some(attempt) if self.problems_since(&attempt).iter().all(|it| it.calls.is_empty()) => {
                self.rewind(&attempt);
                self.split_all(arguments, &|_, _| true, &mut case)
            }
            _ => result,
        }
    }

    pub(super) fn call_method(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Value {
        if let Some(result) = self.call_by_rule(callee, arguments, keywords) {
            return result;
        }
        if let Some(window) = self.window_range(callee, arguments) {
            return window;
        }
        let types =
            std::iter::once(callee).chain(arguments).map(|value| value.julia_type().clone());
        let call = Type::new(TypeKind::Tuple(self.with_more_arguments(types.collect())));
        self.check_dispatch(&call, !keywords.is_empty());
        let problem = match &*self.cx.dispatch(call.clone(), !keywords.is_empty()) {
            Choice::Found(method, _)
                if self.has_more_arguments(arguments) && !self.can_collect(method) =>
            {
                let what =
                    "splatting items whose number is known only at run time into this method";
                Problem::unsupported(self.span, what, "give the length: `NTuple{3}(items)`")
            }
            Choice::Found(method, bindings) => {
                match self.keyword_problem(method, callee, arguments, keywords) {
                    None => return self.invoke(method, bindings, callee, arguments, keywords),
                    Some(problem) => problem,
                }
            }
            // Base has this method for all numbers. In the prelude it would rival the other constructors.
            Choice::NoMethod
                if let ([number], Some(built)) = (arguments, callee.as_type())
                    && built.is_subtype(&builtins().number)
                    && number.julia_type().is_subtype(built) =>
            {
                return number.clone();
            }
            Choice::NoMethod if self.cx.gains_method_later(call) => self
                .no_method(callee, arguments, keywords)
                .with_help("a constant is computed where it stands: move it below that method"),
            Choice::NoMethod => self.no_method(callee, arguments, keywords),
            Choice::Ambiguous(methods) => self.ambiguity(methods, callee, arguments),
            Choice::Undecided(left, right) => self.undecided(left, right, callee, arguments),
        };
        self.fail(problem)
    }

    pub fn invoke(
        &mut self,
        method: &Rc<Method>,
        bindings: &[Option<Type>],
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Value {
        if self.cx.stack.len() >= limits::CALL_DEPTH {
            return self.give_up(format!("calls nested more than {} deep", limits::CALL_DEPTH));
        }
        budget::spend(budget::ARGUMENT * arguments.len());
        let mut inputs = Vec::with_capacity(arguments.len() + 2);
        inputs.push(callee.clone());
        inputs.extend_from_slice(arguments);
        inputs.push(if keywords.is_empty() { Value::nothing() } else { named_tuple(keywords) });
        let is_widened = self.cx.should_widen(method, &inputs);
        if is_widened {
            let parts =
                |it: &Abstract| if let Kind::Text(parts) = it.kind() { parts.len() } else { 0 };
            let is_long =
                |it: &Abstract| it.members().iter().map(parts).sum::<usize>() > LONGEST_TEXT;
            if self.is_user && inputs.iter().any(|input| is_long(&input.known)) {
                self.cx.assumptions.need(Finding::GrowingText);
            }
            // Its arguments may be growing for want of something that the next pass will have.
            if self.cx.assumptions.has_found_growth() {
                return Value::failed();
            }
            inputs = inputs.iter().map(|input| input.widen_to(&input.known.widen())).collect();
        }
        self.cx.widenings += usize::from(is_widened);
        let specialisation = self.cx.specialise(method, bindings, knowns_of(&inputs));
        self.cx.widenings -= usize::from(is_widened);
        self.wants_constants |= specialisation.wants_constants;
        budget::spend(budget::PART * specialisation.assigned_fields.len());
        self.assigned_fields.extend(specialisation.assigned_fields.iter().cloned());
        for problem in &specialisation.problems {
            let mut adopted = self.adopt(problem, &inputs);
            if self.is_user && !problem.is_placed {
                adopted = self.restate(adopted, callee, arguments, keywords);
            }
            self.problems.push(adopted);
        }
        if let Some(thrown) =
            specialisation.thrown.as_ref().filter(|_| specialisation.problems.is_empty())
        {
            let thrown = self.adopt(thrown, &inputs);
            if self.is_user
                && !specialisation.is_user
                && is_provable_mistake(&thrown, callee, arguments)
            {
                return self.fail(thrown);
            }
            self.throws.push((self.branch_depth, thrown));
        }
        let result = specialisation.result.clone();
        let may_inline = specialisation.is_finished && !specialisation.is_user;
        let count = result.leaf_count();
        Value::new(
            result,
            self.emit_call(specialisation.function, leaves_of(&inputs), count, may_inline),
        )
    }
}

/// A library call that can only throw is refused for a mistake of type or size. Any other error
/// is left for the run, which may never reach it.
fn is_provable_mistake(thrown: &Problem, callee: &Value, arguments: &[Value]) -> bool {
    // In the user's own `throw(DimensionMismatch(...))`, throwing is the intent.
    let raised = arguments.first().and_then(|first| first.julia_type().definition());
    match thrown.exception() {
        _ if !thrown.calls.is_empty() => false,
        // A function with a declared result often has an end that no call reaches.
        _ if callee.julia_type().is_named("converted_result") => false,
        name if raised.is_some_and(|definition| *definition.name.text() == *name) => false,
        "DimensionMismatch" | "MethodError" | "TypeError" => true,
        "BoundsError" => arguments.first().is_some_and(|indexed| indexed.julia_type().is_tuple()),
        _ => false,
    }
}
