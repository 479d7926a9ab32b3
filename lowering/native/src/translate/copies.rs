//! Lets a new array stand for its own copy, if nothing else can see it any more.
//!
//! The library copies freely, since a copy costs nothing in a module.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Function, Input, Instruction, Op, Register, Service, Step};

/// An array that the function allocates, and only reads and writes.
struct Private {
    made_at: usize,
    last_used_at: usize,
    is_vector: bool,
}

/// `copies` has the arrays that are allocated only to be filled by the `Move` after that.
pub fn remove_copies(function: &mut Function, copies: &FxHashSet<Input>) {
    let (private, loops) = (private_arrays(function), loops(function));
    let (mut originals, mut removed) = (FxHashMap::default(), FxHashSet::default());
    for (at, instruction) in function.instructions.iter().enumerate() {
        if let Instruction::Step(Step { op: Op::Service(Service::Move), inputs, .. }) = instruction
            && let [copy @ Input::Register(made), _, source @ Input::Register(register), ..] =
                inputs[..]
            && copies.contains(&copy)
            && matches!(&function.instructions[at - 1], Instruction::Step(it) if it.results == [made] && it.handler.is_none())
            && let Some(array) = private.get(&register).filter(|it| it.last_used_at == at)
            && loops.iter().all(|it| !it.contains(&at) || it.contains(&array.made_at))
        {
            originals.insert(copy, originals.get(&source).copied().unwrap_or(source));
            removed.extend([at - 1, at]);
        }
    }
    let mut positions = 0..;
    function.instructions.retain(|_| positions.next().is_some_and(|at| !removed.contains(&at)));
    for input in function.instructions.iter_mut().flat_map(Instruction::inputs_mut) {
        *input = originals.get(input).copied().unwrap_or(*input);
    }
}

fn private_arrays(function: &Function) -> FxHashMap<Register, Private> {
    let mut arrays = FxHashMap::<Register, Private>::default();
    for (at, instruction) in function.instructions.iter().enumerate() {
        let op = if let Instruction::Step(step) = instruction { Some(&step.op) } else { None };
        for (position, input) in instruction.inputs().iter().enumerate() {
            let Input::Register(register) = input else { continue };
            let Some(array) = arrays.get_mut(register) else { continue };
            array.last_used_at = at;
            let stays_private = match op {
                // That load may move past a resize of the copy.
                Some(Op::Length { is_fixed }) => !(*is_fixed && array.is_vector),
                Some(Op::Size(_) | Op::Read { .. } | Op::Write { .. }) => position == 0,
                Some(Op::Service(Service::Move | Service::Product(_) | Service::Sort(_))) => true,
                _ => false,
            };
            if !stays_private {
                arrays.remove(register);
            }
        }
        if let Instruction::Step(step) = instruction
            && matches!(step.op, Op::Service(Service::Allocate { .. }))
        {
            let is_vector = step.inputs.len() == 1;
            arrays.insert(step.results[0], Private { made_at: at, last_used_at: at, is_vector });
        }
    }
    arrays
}

/// From each label to each jump back to it.
fn loops(function: &Function) -> Vec<Range<usize>> {
    let (mut heads, mut loops) = (FxHashMap::default(), Vec::new());
    for (at, instruction) in function.instructions.iter().enumerate() {
        match instruction {
            Instruction::Label(label) => drop(heads.insert(label, at)),
            Instruction::Jump(label, _) => loops.extend(heads.get(label).map(|&head| head..at)),
            _ => {}
        }
    }
    loops
}
