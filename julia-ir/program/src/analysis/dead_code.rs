//! Drops the statements that nothing observes, and the functions that nothing calls.
//!
//! Callees are swept first, so a call knows whether it can be dropped; a recursive one cannot,
//! since it may not end. Uses follow definitions and loops are kept whole, so one backward pass
//! over a function finds everything. Slots and labels keep their numbers.

use super::call_graph::CallGraph;

use crate::{Action, Block, End, FunctionId, Label, Operand, Piece, Primitive, Program, Statement};
use rustc_hash::FxHashMap;

/// The program must pass `verify`.
pub fn remove_dead_code(program: &mut Program) {
    let mut pure = vec![false; program.functions.len()];
    for id in CallGraph::new(program).order {
        let function = &mut program.functions[id.index()];
        let used = vec![false; function.slot_count as usize];
        let mut sweep = Sweep { pure: &pure, used, kept_results: FxHashMap::default() };
        sweep.block(&mut function.body);
        pure[id.index()] = sweep.is_pure_block(&function.body, &mut vec![Label::RETURN]);
    }
    remove_unreachable_functions(program);
}

fn remove_unreachable_functions(program: &mut Program) {
    let mut reachable = CallGraph::new(program).order;
    reachable.sort();
    let mut new_ids = vec![None; program.functions.len()];
    for (new, old) in (0..).zip(reachable) {
        new_ids[old.index()] = Some(FunctionId(new));
    }
    let mut kept = new_ids.iter().map(Option::is_some);
    program.functions.retain(|_| kept.next() == Some(true));
    let renumber = |id: &mut FunctionId| *id = new_ids[id.index()].unwrap_or(*id);
    renumber(&mut program.entry);
    program.globals.iter_mut().for_each(renumber);
    for function in &mut program.functions {
        function.body.walk_mut(&mut |statement| {
            if let Action::Call(callee, _) = &mut statement.action {
                renumber(callee);
            }
        });
    }
}

struct Sweep<'a> {
    /// The functions that cannot throw, mutate or loop.
    pure: &'a [bool],
    used: Vec<bool>,
    /// For the label of an `If` or a `Scope`, which of its results are used.
    kept_results: FxHashMap<Label, Vec<bool>>,
}

impl Sweep<'_> {
    fn mark(&mut self, operands: &[Operand]) {
        for operand in operands {
            if let Operand::Slot(slot) = operand {
                self.used[slot.index()] = true;
            }
        }
    }

    fn block(&mut self, block: &mut Block) {
        match &mut block.end {
            End::Jump(label, operands) => {
                if let Some(kept) = self.kept_results.get(label) {
                    let mut kept = kept.iter();
                    operands.retain(|_| kept.next() == Some(&true));
                }
                self.mark(operands);
            }
            End::Throw(throw) => {
                for piece in &throw.message {
                    if let Piece::Value(operand) = piece {
                        self.mark(&[*operand]);
                    }
                }
            }
            End::Unreachable => {}
        }
        block.statements.reverse();
        block.statements.retain_mut(|statement| self.statement(statement));
        block.statements.reverse();
    }

    /// Returns whether the statement stays.
    fn statement(&mut self, statement: &mut Statement) -> bool {
        let is_used = statement.results.iter().any(|slot| self.used[slot.index()]);
        if !is_used && self.is_pure(&statement.action, &mut Vec::new()) {
            return false;
        }
        if let Action::If { label, .. } | Action::Scope { label, .. } = statement.action {
            let kept = statement.results.iter().map(|slot| self.used[slot.index()]).collect();
            self.kept_results.insert(label, kept);
            statement.results.retain(|slot| self.used[slot.index()]);
        }
        match &statement.action {
            Action::Primitive(_, operands) | Action::Call(_, operands) => self.mark(operands),
            Action::If { condition, .. } => self.mark(&[*condition]),
            Action::Loop(looped) => self.mark(&looped.initial),
            Action::Map(map) => self.mark(&map.sizes),
            Action::Global(_) | Action::Scope { .. } | Action::Try { .. } => {}
        }
        statement.action.blocks_mut().for_each(|block| self.block(block));
        true
    }

    /// Whether the action only computes its results, or jumps to one of `labels`.
    fn is_pure(&self, action: &Action, labels: &mut Vec<Label>) -> bool {
        let label = match action {
            Action::Primitive(primitive, _) => return is_pure_primitive(primitive),
            Action::Call(callee, _) => return self.pure[callee.index()],
            Action::Global(_) => return true,
            Action::Loop(_) | Action::Try { .. } => return false,
            Action::If { label, .. } | Action::Scope { label, .. } => *label,
            Action::Map(map) => map.label,
        };
        labels.push(label);
        let pure = action.blocks().all(|block| self.is_pure_block(block, labels));
        labels.pop();
        pure
    }

    fn is_pure_block(&self, block: &Block, labels: &mut Vec<Label>) -> bool {
        let ends_inside = match &block.end {
            End::Jump(label, _) => labels.iter().rev().any(|inside| inside == label),
            End::Throw(_) => false,
            End::Unreachable => true,
        };
        ends_inside && block.statements.iter().all(|it| self.is_pure(&it.action, labels))
    }
}

fn is_pure_primitive(primitive: &Primitive) -> bool {
    match primitive {
        Primitive::Write { .. }
        | Primitive::Overwrite
        | Primitive::Scatter { .. }
        | Primitive::Store
        | Primitive::Resize { .. }
        | Primitive::Catch(_)
        | Primitive::Rethrow
        | Primitive::LocalTape
        | Primitive::CopyTies
        | Primitive::Remember
        | Primitive::Host(_) => false,
        Primitive::Ask { has_effects, .. } => !has_effects,
        // A pullback ends at the first, and has its effects at the second.
        Primitive::CustomRule | Primitive::Backward { .. } => false,
        _ => true,
    }
}
