//! The state of one function while it is being inferred.

use julia_program::{BinaryOp, Block, End, Label, Operand, Scalar, Slot, Statement};
use rustc_hash::FxHashMap;

use super::Inference;
use super::assumptions::Fields;
use super::exceptions::Cleanup;
use super::variables::Variables;
use crate::budget;
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::tree::{Local, LocalId};

use crate::value::{Abstract, Value};
use crate::world::ModuleId;

pub struct Frame<'a> {
    pub cx: &'a mut Inference,
    pub module: ModuleId,
    pub name: Name,
    pub is_user: bool,
    /// The expression that is being compiled.
    pub span: Span,
    pub problems: Vec<Problem>,
    /// This frame evaluates a signature or a constant, not a call.
    pub(super) is_definition: bool,
    pub(super) locals: &'a [Local],
    pub(super) variables: Variables,
    /// The block that is being written.
    pub(super) statements: Vec<Statement>,
    /// Set once that block has ended.
    pub(super) end: Option<End>,
    pub(super) slot_count: u32,
    label_count: u32,
    /// The operands of each jump, which are settled only when all jumps to its label are known.
    pub(super) jumps: Vec<Vec<Operand>>,
    pub(super) returns: Vec<Arrival>,
    pub(super) loops: Vec<LoopTargets>,
    pub(super) cleanups: Vec<Cleanup>,
    /// The throws that have been emitted, with how many run-time branches enclose each.
    pub(super) throws: Vec<(usize, Problem)>,
    pub(super) branch_depth: usize,
    /// How many blocks enclose the one that is being written.
    pub(super) block_depth: usize,
    /// A run-time index met a tuple of mixed types, which a constant index would have avoided.
    pub(super) wants_constants: bool,
    /// A test of a size may set a number apart from arrays.
    pub(super) has_size_guard: bool,
    /// The fields that this function, or one that it calls, may assign.
    pub assigned_fields: Fields,
    /// How `Int64` slots were computed, so that the ends of a range can cancel.
    pub(super) arithmetic: FxHashMap<Slot, (BinaryOp, Operand, Operand)>,
}

/// One path's jump to a place where paths meet.
pub(super) struct Arrival {
    pub jump: usize,
    pub variables: Variables,
    pub value: Value,
    pub span: Span,
}

pub(super) struct LoopTargets {
    pub next: Label,
    pub leave: Label,
    pub continues: Vec<Arrival>,
    pub breaks: Vec<Arrival>,
}

/// Where to go back to after an attempt that is not kept.
pub(super) struct Checkpoint {
    variables: Variables,
    statements: usize,
    problems: usize,
    returns: usize,
    /// The exits through the innermost cleanup, and from the innermost loop.
    exits: usize,
    jumps_in_loop: [usize; 2],
    throws: usize,
}

impl<'a> Frame<'a> {
    pub fn new(
        cx: &'a mut Inference,
        module: ModuleId,
        name: Name,
        span: Span,
        locals: &'a [Local],
    ) -> Self {
        Self {
            is_user: cx.world.sources.is_user(span),
            cx,
            module,
            name,
            span,
            problems: Vec::new(),
            is_definition: false,
            locals,
            variables: Variables::unset(locals.len()),
            statements: Vec::new(),
            end: None,
            slot_count: 0,
            label_count: 1,
            jumps: Vec::new(),
            returns: Vec::new(),
            loops: Vec::new(),
            cleanups: Vec::new(),
            throws: Vec::new(),
            branch_depth: 0,
            block_depth: 0,
            wants_constants: false,
            has_size_guard: false,
            assigned_fields: Fields::default(),
            arithmetic: FxHashMap::default(),
        }
    }

    pub(super) fn local(&self, local: LocalId) -> &'a Local {
        &self.locals[local.0 as usize]
    }

    pub(super) fn variable(&self, local: LocalId) -> &Value {
        &self.variables[local]
    }

    pub(super) fn set_variable(&mut self, local: LocalId, value: Value) {
        self.variables.set(local, value);
    }

    pub(super) fn fresh_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn fresh_slots(&mut self, count: usize) -> Vec<Slot> {
        budget::spend(count);
        let first = self.slot_count;
        self.slot_count += count as u32;
        (first..self.slot_count).map(Slot).collect()
    }

    /// A value in new slots, and those slots.
    pub fn fresh_value(&mut self, known: &Abstract) -> (Value, Vec<Slot>) {
        let slots = self.fresh_slots(known.leaf_count());
        (Value::new(known.clone(), operands(&slots)), slots)
    }

    /// Writes a nested block. `fill` has to end it.
    pub(super) fn block<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.statements);
        self.block_depth += 1;
        let result = fill(self);
        self.block_depth -= 1;
        let statements = std::mem::replace(&mut self.statements, outer);
        (Block { statements, end: self.end.take().unwrap_or(End::Unreachable) }, result)
    }

    /// Ends the block with a jump whose operands are filled in later.
    pub(super) fn jump(&mut self, label: Label, value: Value) -> Arrival {
        let jump = self.jumps.len();
        self.jumps.push(Vec::new());
        self.end = Some(End::Jump(label, vec![Operand::Constant(Scalar::int(jump as i64))]));
        let variables =
            if label == Label::RETURN { Variables::default() } else { self.variables.clone() };
        Arrival { jump, variables, value, span: self.span }
    }

    /// Ends the block with a jump whose operands are known.
    pub(super) fn jump_with(&mut self, label: Label, operands: Vec<Operand>) {
        let jump = self.jump(label, Value::nothing()).jump;
        self.jumps[jump] = operands;
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            variables: self.variables.clone(),
            statements: self.statements.len(),
            problems: self.problems.len(),
            returns: self.returns.len(),
            exits: self.cleanups.last().map_or(0, |cleanup| cleanup.arrivals.len()),
            jumps_in_loop: self
                .loops
                .last()
                .map_or([0; 2], |it| [it.continues.len(), it.breaks.len()]),
            throws: self.throws.len(),
        }
    }

    pub(super) fn rewind_variables(&mut self, checkpoint: &Checkpoint) {
        self.variables.clone_from(&checkpoint.variables);
    }

    pub(super) fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.rewind_variables(checkpoint);
        self.statements.truncate(checkpoint.statements);
        self.problems.truncate(checkpoint.problems);
        self.returns.truncate(checkpoint.returns);
        if let Some(cleanup) = self.cleanups.last_mut() {
            cleanup.arrivals.truncate(checkpoint.exits);
        }
        if let Some(targets) = self.loops.last_mut() {
            targets.continues.truncate(checkpoint.jumps_in_loop[0]);
            targets.breaks.truncate(checkpoint.jumps_in_loop[1]);
        }
        self.throws.truncate(checkpoint.throws);
        self.end = None;
    }

    pub(super) fn has_failed_since(&self, checkpoint: &Checkpoint) -> bool {
        self.problems.len() > checkpoint.problems
    }

    pub(super) fn problems_since(&self, checkpoint: &Checkpoint) -> &[Problem] {
        &self.problems[checkpoint.problems..]
    }

    /// What `evaluate` would give, with nothing emitted or reported.
    pub(super) fn probe(&mut self, evaluate: impl FnOnce(&mut Self) -> Value) -> Value {
        let checkpoint = self.checkpoint();
        let value = evaluate(self);
        self.rewind(&checkpoint);
        value
    }

    pub fn fail(&mut self, problem: Problem) -> Value {
        self.problems.push(problem);
        Value::failed()
    }

    pub fn error(&mut self, message: impl Into<String>) -> Value {
        self.fail(Problem::new(self.span, message))
    }

    pub fn unsupported(&mut self, what: impl AsRef<str>, instead: impl Into<String>) -> Value {
        self.fail(Problem::unsupported(self.span, what, instead))
    }
}

pub(super) fn operands(slots: &[Slot]) -> Vec<Operand> {
    slots.iter().copied().map(Operand::Slot).collect()
}
