//! Removes the steps whose results nothing uses.

use crate::code::{Function, Input, Instruction};

pub fn remove_unused_steps(mut function: Function) -> Function {
    let mut is_used = vec![false; function.registers.len()];
    function.instructions.reverse();
    function.instructions.retain(|instruction| {
        if let Instruction::Step(step) = instruction
            && step.is_optional()
            && step.results.iter().all(|result| !is_used[result.0])
        {
            return false;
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
