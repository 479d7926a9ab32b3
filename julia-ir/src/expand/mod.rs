//! The user's macros, `eval` and generated functions.
//!
//! `statements` goes through the source in order, and `macros` expands each statement. Julia's
//! `Expr`s are made from nodes, and nodes from them, in `convert`; `hygiene` then settles what each
//! name means. `evaluate` runs the code that builds them. It interprets the same core language and
//! the same prelude as inference does, but on whole values.
//!
//! The evaluator finds types and methods in the `World`, which gets the definitions so far when it
//! first runs. That world is then thrown away, so that inference never sees half a program.

mod convert;
mod evaluate;
mod generated;
mod globals;
mod hygiene;
mod macros;
mod startup;
mod statements;
#[cfg(test)]
mod tests;
mod uses;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::evaluate::{Chosen, Outcome, Stop, Substitutes, Value};
use self::globals::Logged;
use crate::infer::Inference;
use crate::name::Name;
use crate::problem::Problem;
use crate::span::{FileId, Span};
use crate::syntax::node::Node;
use crate::syntax::tree::Inline;
use crate::syntax::{self, SyntaxError};
use crate::types::Type;
use crate::world::{ModuleId, World};

/// The names of the modules from `Main` down to one of the user's. Unlike an id, it outlasts a world.
type Path = Rc<[Name]>;

/// What expansion knows of a program.
#[derive(Default)]
pub struct Expansion {
    /// Every statement at top level so far.
    log: Vec<Logged>,
    /// The places in the log of the methods of each name.
    methods: FxHashMap<Name, Vec<usize>>,
    /// The globals that a statement assigns.
    variables: FxHashSet<(Path, Name)>,
    /// Some function calls `eval`.
    has_evaluating_function: bool,
    /// The globals that some function declares, and so may assign.
    shared: FxHashSet<Name>,
    /// Expressions in progress, and calls.
    depth: usize,
    call_depth: usize,
    marks: Vec<hygiene::Mark>,
    /// Of the names that have been made up.
    name_count: usize,
    /// The source has been read to its end, and the world is the one that inference uses.
    is_complete: bool,
    session: Session,
}

/// What holds for one world alone.
#[derive(Default)]
struct Session {
    is_used: bool,
    /// How much of the log the world has.
    installed: usize,
    globals: FxHashMap<(Path, Name), globals::Global>,
    /// The places in the log of the statements that have run.
    finished: FxHashSet<usize>,
    /// The globals that the build has changed on its own account, and where.
    changed: Vec<(Name, Span)>,
    /// The meanings of other names.
    fixed: FxHashMap<(ModuleId, Name), Value>,
    /// By the types of a call, and whether it has keywords.
    library_methods: FxHashMap<(Type, bool), Chosen>,
    substitutes: Substitutes,
    generated: generated::Bodies,
}

struct Expander<'a> {
    cx: &'a mut Inference,
    /// The module whose code is being expanded.
    path: Path,
    /// Its finished statements.
    output: Vec<Node>,
    errors: Vec<SyntaxError>,
    problems: Vec<Problem>,
    /// The last of the user's code that ran.
    span: Span,
    /// The module of the user's code that made the latest call.
    caller: ModuleId,
    /// What the running code is for.
    task: Task,
    /// The running code sees the statements before this place in the log.
    horizon: usize,
    /// The `include`s in progress.
    including: Vec<Span>,
    /// The statement has a `@label`.
    has_labels: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    /// A statement that calls `eval`.
    Statement,
    Macro,
    /// A generator, or an earlier statement that gives a global its value. It prints nothing.
    Quiet,
}

impl Inference {
    /// Installs the definitions of a file, or of a block, which may end in an expression.
    pub fn install_main(&mut self, file: FileId, is_block: bool) -> Option<Inline> {
        let text = self.world.start_reading(file)?;
        let mut helpers = FxHashSet::default();
        let mut problems = Vec::new();
        let mut expand = |statements, errors: &mut Vec<SyntaxError>| {
            let mut expander = Expander::new(self, Path::default(), Span::start_of(file));
            expander.errors = std::mem::take(errors);
            expander.statements(startup::with_main_call(statements));
            helpers = expander.leave_out_helpers();
            (*errors, problems) = (expander.errors, expander.problems);
            expander.output
        };
        let (items, inline, errors) = syntax::parse_main(file, &text, is_block, &mut expand);
        if self.expansion.session.is_used {
            let expansion = std::mem::take(&mut self.expansion);
            *self = Self::new(World::renewed(std::mem::take(&mut self.world)));
            self.expansion = Expansion { session: Session::default(), ..expansion };
        }
        self.expansion.is_complete = true;
        let world = &mut self.world;
        if !errors.iter().any(SyntaxError::is_parse_error) {
            world.problems.extend(problems);
        }
        world.problems.extend(errors.into_iter().map(Problem::from));
        world.problems.sort_by_key(|problem| problem.span);
        items.into_iter().for_each(|item| world.install(ModuleId::MAIN, item));
        // Rust cannot spell the name of a macro, or one that a macro has made up.
        let is_spelled = |name: Name| !name.text().contains(['@', '#']);
        world.exported.retain(|&(name, _)| is_spelled(name));
        world.top_level.retain(|item| is_spelled(item.name) && !helpers.contains(&item.name));
        inline
    }
}

impl<'a> Expander<'a> {
    fn new(cx: &'a mut Inference, path: Path, span: Span) -> Self {
        Self {
            cx,
            path,
            output: Vec::new(),
            errors: Vec::new(),
            problems: Vec::new(),
            span,
            caller: ModuleId::MAIN,
            task: Task::Statement,
            horizon: usize::MAX,
            including: Vec::new(),
            has_labels: false,
        }
    }

    /// A name that no other has. It does not start with `#`, as those of temporaries do.
    fn made_up_name(&mut self, stem: &str) -> Name {
        self.cx.expansion.name_count += 1;
        Name::new(&format!("{stem}#g{}", self.cx.expansion.name_count))
    }

    fn error<T>(&self, message: impl Into<String>) -> Outcome<T> {
        Err(Problem::new(self.span, message).into())
    }

    fn unsupported<T>(&self, what: impl AsRef<str>, instead: &str) -> Outcome<T> {
        Err(Problem::unsupported(self.span, what, instead).into())
    }

    /// Runs code of the user's for the sake of what stands at `span`.
    fn running<T>(
        &mut self,
        task: Task,
        span: Span,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.catch_up();
        let outer = (self.task, self.span, self.caller);
        (self.task, self.span, self.caller) = (task, span, self.module());
        let outcome = work(self).map_err(|stop| self.explained(stop));
        self.note_changes(span);
        (self.task, self.span, self.caller) = outer;
        outcome
    }

    fn module(&mut self) -> ModuleId {
        self.cx.world.module_at(&self.path)
    }

    fn report(&mut self, stop: Stop) {
        let problem = self.problem_of(stop);
        self.problems.push(problem);
    }
}
