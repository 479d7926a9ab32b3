//! Infers one method for one combination of abstract arguments.

use std::rc::Rc;

use julia_program::{Block, End, Function as DeviceFunction, FunctionId};

use super::assumptions::Fields;
use super::intrinsics::Differentiation;
use super::method_error::list_arguments;
use super::{Body, Frame, Inference, Method};
use crate::budget;
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::syntax::tree::Function;
use crate::types::{Type, split_vararg};
use crate::value::{Abstract, Kind, Origin, Value};
use crate::world::ModuleId;

/// A method's id, then the callee, the arguments, and the keywords as a named tuple or `nothing`.
pub type Key = (u32, Vec<Abstract>, Differentiation);

pub struct Specialisation {
    pub function: FunctionId,
    pub result: Abstract,
    pub problems: Vec<Problem>,
    /// Why it never returns, if that is a `throw`.
    pub thrown: Option<Problem>,
    pub wants_constants: bool,
    pub assigned_fields: Rc<Fields>,
    pub is_user: bool,
    /// False for the guess that a recursive call sees.
    pub is_finished: bool,
}

/// A specialisation in progress.
pub struct Activation {
    method: u32,
    function: FunctionId,
    inputs: Vec<Type>,
    has_branched: bool,
}

impl Inference {
    /// Whether a method keeps calling itself with new constants or sizes, and may never stop.
    pub(super) fn should_widen(&self, method: &Method, inputs: &[Value]) -> bool {
        budget::spend(self.stack.len() / 4);
        let is_alike = |active: &&Activation| {
            active.method == method.id
                && active.inputs.iter().eq(inputs.iter().map(Value::julia_type))
        };
        let (mut depth, mut branching) = (0, 0);
        for active in self.stack.iter().filter(is_alike) {
            depth += 1;
            branching += usize::from(active.has_branched);
        }
        depth >= limits::CONSTANT_RECURSION || branching >= limits::BRANCHING_RECURSION
    }

    pub(super) fn active_argument_types(&self) -> Vec<Type> {
        self.stack.last().map_or_else(Vec::new, |active| active.inputs.clone())
    }

    /// The functions whose bodies are still being written.
    pub(super) fn unfinished_functions(&self) -> Vec<FunctionId> {
        self.stack.iter().map(|active| active.function).collect()
    }

    pub(super) fn specialise(
        &mut self,
        method: &Method,
        bindings: &[Option<Type>],
        inputs: Vec<Abstract>,
    ) -> Rc<Specialisation> {
        let key = (method.id, inputs, self.differentiation);
        if let Some((ages, known)) = self.caches.specialisations.get(&key, self.age) {
            self.rely_on(&ages);
            if !known.is_finished {
                self.caches.guesses_used.insert(known.function);
            }
            return known;
        }
        budget::spend(budget::SPECIALISATION);
        let function = FunctionId(self.output.functions.len() as u32);
        let body = Block { statements: Vec::new(), end: End::Unreachable };
        self.output.functions.push(DeviceFunction { parameter_count: 0, slot_count: 0, body });
        let inputs = key.1.iter().map(|input| input.julia_type().clone()).collect();
        self.stack.push(Activation { method: method.id, function, inputs, has_branched: false });
        let infer = |cx: &mut Self| Rc::new(cx.reach_fixed_point(method, bindings, &key, function));
        let (finished, ages) = self.noting_ages(infer);
        self.stack.pop();
        self.caches.specialisations.remove(&key, |it| it.function == function);
        self.caches.specialisations.insert(key.clone(), ages, finished.clone());
        self.caches.history.push((key, function));
        finished
    }

    fn reach_fixed_point(
        &mut self,
        method: &Method,
        bindings: &[Option<Type>],
        key: &Key,
        function: FunctionId,
    ) -> Specialisation {
        let mut guess = Abstract::new(Kind::Never);
        let history = self.caches.history.len();
        let mut round = 0;
        loop {
            let placeholder = Specialisation {
                function,
                result: guess.clone(),
                problems: Vec::new(),
                thrown: None,
                wants_constants: false,
                assigned_fields: self.assumptions.assigned_fields.clone(),
                is_user: true,
                is_finished: false,
            };
            // What else it will rely on is not known yet.
            let ages = self.age..self.age.next();
            self.caches.specialisations.insert(key.clone(), ages, Rc::new(placeholder));
            self.widenings += usize::from(round > 1);
            let mut attempt = self.infer_method(method, bindings, &key.1, function, &guess);
            self.widenings -= usize::from(round > 1);
            let is_recursive = self.caches.guesses_used.remove(&function);
            if is_recursive
                && attempt.thrown.is_none()
                && attempt.problems.is_empty()
                && *attempt.result.kind() == Kind::Never
            {
                attempt.problems.push(Problem::new(
                    method.span,
                    "StackOverflowError: this method always calls itself again",
                ));
            }
            if !is_recursive || attempt.result == guess || self.assumptions.has_found_growth() {
                return attempt;
            }
            if round == limits::WIDENINGS {
                let message = "type-unstable recursion: the result takes a new type at every depth";
                attempt
                    .problems
                    .push(Problem::new(method.span, message).with_help("return one type"));
                return attempt;
            }
            guess = attempt.result.widen_scalars();
            // What was inferred from the old guess is wrong now.
            for (stale, id) in self.caches.history.split_off(history) {
                self.caches.specialisations.remove(&stale, |it| it.function == id);
            }
            round += 1;
        }
    }

    /// The method with its real body, which a generated one has for each signature.
    fn source_of(
        &mut self,
        method: &Method,
        bindings: &[Option<Type>],
        inputs: &[Abstract],
    ) -> Result<Option<Rc<Function>>, Vec<Problem>> {
        let Body::Source { function, module, .. } = &method.body else { return Ok(None) };
        let Some(signature) = method.is_generated().then(|| self.signature(method)).flatten()
        else {
            return Ok(Some(function.clone()));
        };
        let collects = split_vararg(signature.tuple.parameters()).1.is_some();
        let types = inputs.iter().map(|input| input.julia_type().clone()).collect();
        self.generated(function, *module, bindings, collects, types).map(Some)
    }

    /// The result covers `guess`, so that a recursive call and the function agree on its layout.
    fn infer_method(
        &mut self,
        method: &Method,
        bindings: &[Option<Type>],
        inputs: &[Abstract],
        id: FunctionId,
        guess: &Abstract,
    ) -> Specialisation {
        let (source, refusals) = match self.source_of(method, bindings, inputs) {
            Ok(source) => (source, Vec::new()),
            Err(problems) => (None, problems),
        };
        let (module, name, locals) = match (&method.body, &source) {
            (Body::Source { module, .. }, Some(source)) => {
                (*module, source.name, &source.locals[..])
            }
            _ => (ModuleId::BASE, Name::new("new"), &[][..]),
        };
        let signature = self.signature(method);
        let mut frame = Frame::new(self, module, name, method.span, locals);
        frame.problems = refusals;
        let input = |(position, known)| Value {
            origin: Origin::Argument(position),
            ..frame.fresh_value(known).0
        };
        let values: Vec<_> = inputs.iter().enumerate().map(input).collect();
        let parameter_count = frame.slot_count as usize;
        let last = match (&method.body, source.as_ref().zip(signature)) {
            (Body::Source { .. }, Some((function, signature))) => {
                let collects = split_vararg(signature.tuple.parameters()).1.is_some();
                frame.run(function, collects, bindings, &values)
            }
            (Body::Constructor(built, signature), _) => {
                // A field that cannot take its argument is the caller's mistake.
                frame.is_user = false;
                let known = signature.variables.iter().zip(bindings);
                let known: Vec<_> =
                    known.filter_map(|(v, b)| Some((v.clone(), b.clone()?))).collect();
                frame.construct(
                    &Value::of_type(built.substitute(&known)),
                    &values[1..values.len() - 1],
                )
            }
            (_, None) => Value::failed(),
        };
        let (function, result) = frame.finish(last, parameter_count, guess);
        if frame.has_size_guard {
            frame.note_replacement(&result);
        }
        if frame.cx.widenings > 0 && result != *guess && *guess.kind() != Kind::Never {
            frame.watch_text(&result);
        }
        let mut thrown = (*result.kind() == Kind::Never).then(|| frame.certain_throw()).flatten();
        let Frame { mut problems, wants_constants, assigned_fields, is_user, .. } = frame;
        if is_user {
            self.output
                .summaries
                .insert(id, format!("{} -> {}", describe_sized_call(inputs), result.describe()));
        }
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        if !is_user {
            // The library's later failures follow from its first, and would share its place.
            let mut own = 0;
            problems.retain(|problem| {
                own += usize::from(problem.calls.is_empty());
                own <= 1 || !problem.calls.is_empty()
            });
        }
        problems.truncate(limits::PROBLEMS);
        for problem in problems.iter_mut().chain(&mut thrown) {
            if is_user {
                problem.calls.push(describe_call(inputs), problem.reached);
            }
            problem.is_placed = !problem.calls.is_empty();
        }
        self.output.functions[id.index()] = function;
        Specialisation {
            function: id,
            result,
            problems,
            thrown,
            wants_constants,
            assigned_fields: Rc::new(assigned_fields),
            is_user,
            is_finished: true,
        }
    }
}

fn describe_with(inputs: &[Abstract], argument: impl Fn(&Abstract) -> String) -> String {
    let arguments = list_arguments(inputs[1..inputs.len() - 1].iter().map(argument));
    format!("{}({arguments})", inputs[0].callable_name())
}

fn describe_call(inputs: &[Abstract]) -> String {
    describe_with(inputs, |argument| format!("::{}", argument.julia_type()))
}

fn describe_sized_call(inputs: &[Abstract]) -> String {
    describe_with(inputs, Abstract::describe)
}

impl Frame<'_> {
    /// In a function that never returns, the throw that the other paths lead to.
    pub fn certain_throw(&self) -> Option<Problem> {
        self.throws.iter().rev().min_by_key(|(depth, _)| *depth).map(|(_, thrown)| thrown.clone())
    }

    pub(super) fn note_branching(&mut self) {
        if let Some(active) = self.cx.stack.last_mut() {
            active.has_branched = true;
        }
    }
}
