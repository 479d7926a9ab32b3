//! Statements at top level, and the global variables that they assign.
//!
//! Each statement is a function of the typed program that runs once, and gives the new values of its
//! variables. A read finds the latest of those above it, so a global keeps its constants and sizes,
//! and may have another type further down. Only one that changes under a function needs a cell.

use julia_program::{Action, Function, FunctionId, Primitive};

use super::assumptions::Finding;
use super::intrinsics::Differentiation;
use super::{Frame, Inference};
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::declared_type_of;
use crate::value::{Abstract, Kind, Origin, Place, Value, first_dead};
use crate::world::{Age, Binding, ModuleId, Step};

/// What would change if a statement ran again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repetition {
    Nothing,
    /// It reads a global and writes somewhere, which takes an analysis to tell apart.
    Unknown,
    RandomNumbers,
    /// It prints, or it is a script's, whose work is not to be done again.
    Anything,
}

/// The result of one of the program's globals.
#[derive(Clone)]
pub struct Computed {
    known: Abstract,
    /// `None` if it need not run.
    index: Option<u32>,
    /// The variable of each part.
    names: Vec<Name>,
    span: Span,
}

impl Inference {
    /// In order. The constants of other modules wait until they are used, except in a script.
    pub(super) fn infer_statements(&mut self) {
        for index in 0..self.world.steps.len() {
            let module = self.world.steps[index].module;
            if module == ModuleId::MAIN || self.world.is_script && self.world.module(module).is_user
            {
                self.step(index);
            }
        }
    }

    /// `None` while it is being inferred, or if it is never reached.
    fn step(&mut self, index: usize) -> Option<Computed> {
        if let Some(known) = self.caches.steps.get(&index) {
            return known.clone();
        }
        let step = self.world.steps[index].clone();
        let is_user = self.world.module(step.module).is_user;
        if is_user && self.caches.last_step.as_ref().is_some_and(|last| last.0 < index) {
            return None;
        }
        self.caches.steps.insert(index, None);
        let outer = std::mem::replace(&mut self.differentiation, Differentiation::Off);
        let age = if is_user { step.age } else { Age::END };
        let computed = self.at_age(age, |cx| cx.infer_step(index, &step));
        self.differentiation = outer;
        self.caches.steps.insert(index, Some(computed.clone()));
        Some(computed)
    }

    fn infer_step(&mut self, position: usize, Step { statement, module, .. }: &Step) -> Computed {
        let tracked = |&name: &Name| Some((name, self.tracked_variable(*module, name)?));
        let (names, variables): (Vec<_>, Vec<_>) =
            statement.variables.iter().filter_map(tracked).unzip();
        let (source, span) = (statement.function(&names), statement.span());
        let mut frame = Frame::new(self, *module, source.name, span, &source.locals);
        frame.is_definition = statement.is_plain;
        for (parameter, variable) in source.parameters.iter().zip(variables) {
            if !statement.is_plain {
                let old = frame.latest_value(variable);
                frame.set_variable(parameter.local, old);
            }
        }
        let mut last = frame.execute(&source.body);
        let values = source.parameters.iter().map(|it| frame.variable(it.local).clone());
        let values: Vec<_> = values.collect();
        if !last.is_never() {
            last = first_dead(&values).unwrap_or_else(|| Value::tuple(&values));
        }
        let is_script = frame.is_user && frame.cx.world.is_script;
        let gives_type =
            statement.is_plain && matches!(&values[..], [only] if only.as_type().is_some());
        let repetition = frame.repetition(is_script && !statement.is_const, gives_type);
        let has_work = !frame.statements.is_empty() || frame.end.is_some();
        let (function, mut known) = frame.finish(last, 0, &Abstract::new(Kind::Never));
        let thrown = frame.certain_throw();
        let Frame { mut problems, is_user, .. } = frame;
        if *known.kind() == Kind::Never {
            if is_script && problems.is_empty() {
                let never = || Problem::new(span, "ErrorException: this statement never ends");
                self.caches.last_step = Some((position, thrown.unwrap_or_else(never)));
            } else {
                problems.extend(thrown);
                known = Abstract::new(Kind::Failed);
            }
        }
        self.output.problems.extend(problems);
        let is_needed = match repetition {
            Repetition::Nothing => is_script && has_work && !gives_type,
            _ => is_user,
        };
        let index = (is_needed || known.leaf_count() > 0).then(|| self.add_global(function));
        self.output.statements.extend(index.filter(|_| is_user).map(|index| (index, repetition)));
        Computed { known, index, names, span }
    }

    fn add_global(&mut self, function: Function) -> u32 {
        self.output.globals.push(FunctionId(self.output.functions.len() as u32));
        self.output.functions.push(function);
        self.output.globals.len() as u32 - 1
    }

    /// The variable of this name, unless it has a cell.
    fn tracked_variable(&mut self, module: ModuleId, name: Name) -> Option<usize> {
        let Some(Binding::Variable(index)) = self.world.lookup(module, name) else { return None };
        (!self.has_cell(index)).then_some(index)
    }

    fn has_cell(&self, index: usize) -> bool {
        let variable = &self.world.variables[index];
        let is_plain = |&step: &usize| self.world.steps[step].statement.is_plain;
        let is_constant = matches!(&variable.assignments[..], [only] if is_plain(only));
        variable.is_shared
            || self.assumptions.holds(|| Finding::Shared(index))
            || !is_constant
                && self.world.is_variable(variable.module, declared_type_of(variable.name))
    }

    fn cell_of(&mut self, variable: usize) -> Computed {
        if let Some(known) = self.caches.variable_cells.get(&variable) {
            return known.clone();
        }
        let (name, span) = (self.world.variables[variable].name, Span::default());
        let mut frame = Frame::new(self, ModuleId::BASE, name, span, &[]);
        let cell = frame.new_cell(Place::Global(variable), &Value::of(Kind::Unset));
        let (function, known) = frame.finish(cell, 0, &Abstract::new(Kind::Never));
        let computed =
            Computed { known, index: Some(self.add_global(function)), names: Vec::new(), span };
        self.caches.variable_cells.insert(variable, computed.clone());
        computed
    }
}

impl Frame<'_> {
    fn repetition(&self, is_once: bool, gives_type: bool) -> Repetition {
        let reaches = |is_sought: fn(&Action) -> bool| self.reaches(&self.statements, is_sought);
        if !self.is_user {
            Repetition::Nothing
        } else if reaches(|it| matches!(it, Action::Primitive(it, _) if it.reaches_outside())) {
            Repetition::Anything
        } else if gives_type && !is_once || self.statements.is_empty() && self.end.is_none() {
            // `const Model = typeof(build_model())` builds nothing.
            Repetition::Nothing
        } else if is_once {
            Repetition::Anything
        } else if reaches(|it| {
            matches!(it, Action::Primitive(Primitive::RandomState | Primitive::Entropy, _))
        }) {
            Repetition::RandomNumbers
        } else if reaches(|it| matches!(it, Action::Global(_)))
            && reaches(|it| matches!(it, Action::Primitive(it, _) if it.writes()))
        {
            Repetition::Unknown
        } else {
            Repetition::Nothing
        }
    }

    fn result_of(&mut self, computed: &Computed) -> Value {
        let (value, slots) = self.fresh_value(&computed.known);
        if let Some(index) = computed.index.filter(|_| !slots.is_empty()) {
            self.push(slots, Action::Global(index));
        }
        value
    }

    /// What a statement has left in a variable that it assigns.
    fn value_after(&mut self, step: usize, name: Name) -> Value {
        let computed = self.cx.step(step).filter(|it| *it.known.kind() != Kind::Never);
        let Some(computed) = computed else {
            return self.fail(match self.cx.caches.last_step.clone() {
                Some((_, thrown)) => thrown.with_note(format!("so `{name}` never gets its value")),
                None => Problem::new(
                    self.span,
                    format!("UndefVarError: `{name}` is used in its own definition"),
                ),
            });
        };
        let position = computed.names.iter().position(|&it| it == name);
        let Some(known) = position.and_then(|at| computed.known.kind().parts().get(at)) else {
            return Value::failed();
        };
        let value = match known.leaf_count() {
            0 => Some(Value::new(known.clone(), [])),
            _ => position.and_then(|at| self.result_of(&computed).field(at)),
        };
        Value { origin: Origin::At(computed.span), ..value.unwrap_or_else(Value::failed) }
    }

    /// Of a variable with no cell, as the statements above this place have left it. It may be unset.
    fn latest_value(&mut self, index: usize) -> Value {
        let variable = &self.cx.world.variables[index];
        let (name, assignments) = (variable.name, variable.assignments.clone());
        let is_of_library = !self.cx.world.module(variable.module).is_user;
        for step in assignments.into_iter().rev() {
            if is_of_library || self.cx.has_reached(self.cx.world.steps[step].age.next()) {
                return self.value_after(step, name);
            }
        }
        Value::of(Kind::Unset)
    }

    /// It may be unset.
    fn current_value(&mut self, index: usize) -> Value {
        if self.cx.has_cell(index) {
            let cell = self.cx.cell_of(index);
            let cell = self.result_of(&cell);
            let Kind::Cell { key, .. } = cell.kind() else { return Value::failed() };
            // This pass is lost, but can still find what the next would.
            return match self.cx.assumptions.needed_content(key) {
                Some(needed) => self.fresh_value(&needed).0,
                None => self.load(&cell),
            };
        }
        for step in self.cx.world.variables[index].assignments.clone() {
            let Step { statement, age, .. } = self.cx.world.steps[step].clone();
            if !statement.is_plain && self.cx.has_reached(age) && !self.cx.has_reached(age.next()) {
                self.cx.assumptions.need(Finding::Shared(index));
            }
        }
        self.latest_value(index)
    }

    pub(super) fn read_variable(&mut self, index: usize) -> Value {
        let value = self.current_value(index);
        if matches!(value.kind(), Kind::Union(_)) && self.holds_union_of_arrays(&value.known) {
            self.cx.assumptions.need(Finding::GlobalOfSeveralArrays);
        }
        let is_unset = |value: &Value| *value.kind() == Kind::Unset;
        if !value.known.members().iter().any(|member| *member.kind() == Kind::Unset) {
            return value;
        }
        let variable = &self.cx.world.variables[index];
        let (module, name) = (variable.module, variable.name);
        if is_unset(&value) && !self.cx.has_cell(index) {
            if let (&[only], false) = (&variable.assignments[..], self.cx.world.is_script) {
                // Definitions may stand in any order.
                return self.value_after(only, name);
            }
            if let Some(binding) = self.cx.world.inherited(module, name) {
                return self.value_of(Some(binding), module, name);
            }
        }
        let message = Value::text(&format!("the global `{name}` has no value yet"));
        let outcome = self.split(&value, &mut |frame, member| match is_unset(&member) {
            true => frame.throw("UndefVarError", &message),
            false => Value::nothing(),
        });
        if outcome.is_never() { outcome } else { value.narrow(|member| !is_unset(member)) }
    }

    pub(super) fn assign_global(&mut self, name: Name, value: Value) -> Value {
        let Some(Binding::Variable(index)) = self.cx.world.lookup(self.module, name) else {
            return self.error(format!("ErrorException: `{name}` cannot be assigned"));
        };
        let (declared, mut stored) = (declared_type_of(name), value.clone());
        if self.cx.world.is_variable(self.module, declared) {
            let declared = self.global(self.module, declared);
            stored = self.call_base("convert_to", &[declared, stored]);
        }
        if stored.is_dead() {
            return stored;
        }
        let cell = self.cx.cell_of(index);
        let cell = self.result_of(&cell);
        if self.store(&cell, &stored).is_failed() { Value::failed() } else { value }
    }

    /// `@isdefined name`
    pub(super) fn is_global_defined(&mut self, name: Name) -> Value {
        let is_assigned =
            &mut |_: &mut Self, member: Value| Value::bool(*member.kind() != Kind::Unset);
        match self.cx.world.lookup(self.module, name) {
            Some(Binding::Variable(index)) => {
                let value = self.current_value(index);
                self.split(&value, is_assigned)
            }
            Some(Binding::Type(..) | Binding::Function(_))
                if self.cx.world.owns(self.module, name) && self.cx.age != Age::END =>
            {
                self.unsupported(
                    "`@isdefined` of your own function or type at top level",
                    "remove the test",
                )
            }
            Some(_) => Value::bool(true),
            None if self.cx.world.library_exporting(self.module, name).is_some() => {
                Value::bool(true)
            }
            None => Value::bool(false),
        }
    }
}
