//! The user's globals, for code that runs during the build.
//!
//! A statement at top level belongs to the program, and does not run now. But when a macro reads a
//! global, the earlier statements that gave it its value are run as well.

use super::evaluate::{Outcome, Value};
use super::uses::{Seen, assigned_globals, declared_globals, defined_function};
use super::{Expander, Path, Session, Task};
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::node::{Head, Node};
use crate::syntax::tree::{Item, ItemKind};
use crate::syntax::{self, SyntaxError};
use crate::world::{Binding, ModuleId};

pub(super) struct Logged {
    pub path: Path,
    pub node: Node,
    pub role: Role,
    /// The globals that it assigns.
    pub assigned: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A method, a macro or a type.
    Definition,
    Statement,
    /// It runs during the build, and is no part of the program.
    Build,
}

#[derive(Default)]
pub(super) struct Global {
    value: Option<Value>,
    /// Of the value, when it was last looked at.
    fingerprint: Option<u64>,
    /// Of the statements before this place in the log, those that change it have run.
    caught_up: usize,
    /// The place of the latest of those.
    changed_at: Option<usize>,
}

pub(super) fn lost_change(name: Name, span: Span) -> Problem {
    let subject = match name.text().contains('#') {
        true => "a value that is in generated code".into(),
        false => format!("`{name}`"),
    };
    let what = format!("changing {subject} during the build, and reading it later");
    Problem::unsupported(span, what, "put the change in the code that is generated")
}

impl Expander<'_> {
    /// Gives its place in the log.
    pub(super) fn log(&mut self, node: &Node, role: Role) -> usize {
        let expansion = &mut self.cx.expansion;
        let place = expansion.log.len();
        if let Some(name) = defined_function(node) {
            expansion.methods.entry(name).or_default().push(place);
        }
        if role == Role::Definition {
            expansion.shared.extend(declared_globals(node));
        }
        let assigned = if role == Role::Definition { Vec::new() } else { assigned_globals(node) };
        expansion.variables.extend(assigned.iter().map(|&name| (self.path.clone(), name)));
        expansion.log.push(Logged { path: self.path.clone(), node: node.clone(), role, assigned });
        place
    }

    fn items_at(&mut self, place: usize) -> (Vec<Item>, Vec<SyntaxError>) {
        let node = self.cx.expansion.log[place].node.clone();
        let file = node.span.file;
        syntax::items(node, syntax::Source::whole(file, &self.cx.world.sources.get(file).text))
    }

    /// Gives the world the definitions that it lacks.
    pub(super) fn catch_up(&mut self) {
        if self.cx.expansion.is_complete {
            return;
        }
        self.cx.expansion.session.is_used = true;
        let places = self.cx.expansion.session.installed..self.cx.expansion.log.len();
        self.cx.expansion.session.installed = places.end;
        for place in places {
            let logged = &self.cx.expansion.log[place];
            let module = self.cx.world.module_at(&logged.path);
            if logged.role != Role::Build {
                // Their errors are reported when the program is installed.
                let items = self.items_at(place).0;
                items.into_iter().for_each(|item| self.cx.world.install(module, item));
                self.cx.forget_meanings();
                self.cx.expansion.session.fixed.retain(|(it, _), _| *it != module);
            }
        }
    }

    pub(super) fn run_logged(&mut self, place: usize) -> Outcome<()> {
        let module = self.cx.world.module_at(&self.cx.expansion.log[place].path);
        let (items, errors) = self.items_at(place);
        if let Some(error) = errors.into_iter().next() {
            return Err(Problem::from(error).into());
        }
        self.cx.expansion.session.finished.insert(place);
        for item in items {
            if let ItemKind::Statement(statement) = item.kind {
                let outcome = self.run_body(&statement.function(&[]), module);
                if outcome.is_err() {
                    self.cx.expansion.session.finished.remove(&place);
                }
                outcome?;
            }
        }
        Ok(())
    }

    /// The value of expanded code, in the current module.
    pub(super) fn evaluate(&mut self, node: &Node) -> Outcome {
        let parameters = Node::leaf(Head::Tuple, node.span);
        let function = syntax::method(&parameters, node).map_err(Problem::from)?;
        let module = self.module();
        self.run_body(&function, module)
    }

    /// The global of the user's that `name` means in `module`.
    pub(super) fn variable_named(&self, module: ModuleId, name: Name) -> Option<(Path, Name)> {
        let world = &self.cx.world;
        let (module, name) = match world.known(module, name) {
            Some(Binding::Variable(index)) => {
                (world.variables[index].module, world.variables[index].name)
            }
            _ => (module, name),
        };
        let key = (Path::from(world.path_of(module)), name);
        let is_assigned = self.cx.expansion.variables.contains(&key)
            || self.cx.expansion.session.globals.contains_key(&key);
        (world.module(module).is_user && is_assigned).then_some(key)
    }

    fn state_of(&mut self, key: &(Path, Name)) -> &mut Global {
        self.cx.expansion.session.globals.entry(key.clone()).or_default()
    }

    /// `None` if it has no value yet.
    pub(super) fn read_variable(&mut self, key: &(Path, Name)) -> Outcome<Option<Value>> {
        let horizon = self.horizon;
        if self.state_of(key).changed_at.is_some_and(|place| place > horizon) {
            let what =
                format!("a value for a macro that depends on an earlier value of `{}`", key.1);
            return self.unsupported(what, "give each value a name of its own");
        }
        // The functions that have been found to leave it alone.
        let mut seen = Seen::default();
        while self.state_of(key).caught_up < horizon.min(self.cx.expansion.log.len()) {
            let state = self.state_of(key);
            let (place, is_mutable) =
                (state.caught_up, state.value.as_ref().map(Value::is_mutable));
            if !self.cx.expansion.changes(place, key, is_mutable == Some(true), &mut seen) {
                self.state_of(key).caught_up += 1;
                continue;
            }
            seen.clear();
            if self.cx.expansion.log[place].role == Role::Statement
                && !self.cx.expansion.session.finished.contains(&place)
            {
                let span = self.cx.expansion.log[place].node.span;
                self.note_changes(self.span);
                self.horizon = place;
                let outcome = self.running(Task::Quiet, span, |this| this.run_logged(place));
                self.horizon = horizon;
                outcome?;
            }
            let state = self.state_of(key);
            (state.caught_up, state.changed_at) = (place + 1, Some(place));
        }
        Ok(self.state_of(key).value.clone())
    }

    pub(super) fn assign_variable(
        &mut self,
        module: ModuleId,
        name: Name,
        mut value: Value,
    ) -> Outcome<()> {
        let key = (Path::from(self.cx.world.path_of(module)), name);
        // The earlier assignments must not come after this one.
        self.read_variable(&key)?;
        let declared = syntax::declared_type_of(name);
        if self.cx.world.is_variable(module, declared) {
            let declared = self.global(module, declared)?;
            value = self.call_base("convert_to", &[declared, value])?;
        }
        let horizon = self.horizon;
        let state = self.state_of(&key);
        state.value = Some(value);
        state.changed_at = Some(horizon).filter(|&it| it != usize::MAX).max(state.changed_at);
        Ok(())
    }

    /// The program will repeat what its own statements have changed, but nothing else.
    pub(super) fn note_changes(&mut self, span: Span) {
        let Session { globals, changed, .. } = &mut self.cx.expansion.session;
        for ((_, name), global) in globals {
            let fingerprint = global.value.as_ref().map(Value::fingerprint);
            if std::mem::replace(&mut global.fingerprint, fingerprint) != fingerprint
                && self.horizon == usize::MAX
                && changed.iter().all(|(other, _)| other != name)
            {
                changed.push((*name, span));
            }
        }
    }

    /// A constant of the program that is this very object.
    pub(super) fn constant_holding(&self, value: &Value) -> Option<(Path, Name)> {
        let expansion = &self.cx.expansion;
        let globals = expansion.session.globals.iter();
        let mut found = globals.filter(|(_, it)| it.value.as_ref().is_some_and(|it| it.is(value)));
        let is_fixed = |(path, name): &(Path, Name)| {
            let log = expansion.log.iter();
            let mut assignments = log.filter(|it| it.path == *path && it.assigned.contains(name));
            assignments.next().is_some_and(|it| it.role == Role::Statement)
                && assignments.next().is_none()
        };
        found.find(|(key, _)| is_fixed(key)).map(|(key, _)| key.clone())
    }

    /// Adds a constant to the program, whose value the build already has.
    pub(super) fn add_constant(&mut self, code: Node, value: &Value) -> Node {
        let (name, span) = (self.made_up_name("constant"), code.span);
        let binding = Node::new(Head::Assign, vec![Node::leaf(Head::Name(name), span), code], span);
        let node = Node::new(Head::Declare(syntax::node::Declaration::Const), vec![binding], span);
        let place = self.log(&node, Role::Statement);
        self.cx.expansion.session.finished.insert(place);
        let state = self.state_of(&(self.path.clone(), name));
        (state.value, state.fingerprint) = (Some(value.clone()), Some(value.fingerprint()));
        self.output.push(node);
        Node::leaf(Head::Global(name), span)
    }
}
