//! Removes the steps whose results nothing uses. Cranelift cannot, where a step allocates.

use crate::code::{Function, Input, Instruction, Op, Service};

fn only_computes(op: &Op) -> bool {
    use Op::*;
    matches!(
        op,
        Elementwise(_)
            | Length { .. }
            | Size(_)
            | Storage
            | Address
            | Read { .. }
            | Field(_)
            | Global(_)
    )
}

/// A step that may lead to a handler stays, since the handler needs a way in.
pub fn remove_unused_steps(mut function: Function) -> Function {
    let mut is_used = vec![false; function.registers.len()];
    function.instructions.reverse();
    function.instructions.retain(|instruction| {
        if let Instruction::Step(step) = instruction {
            let allocates = matches!(step.op, Op::NewRecord | Op::Service(Service::Reshape));
            let is_optional = only_computes(&step.op) || allocates && step.handler.is_none();
            if is_optional && step.results.iter().all(|result| !is_used[result.0]) {
                return false;
            }
        }
        for input in instruction.inputs() {
            if let Input::Register(register) = input {
                is_used[register.0] = true;
            }
        }
        true
    });
    function.instructions.reverse();
    function
}
