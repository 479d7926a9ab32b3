//! Sends a jump straight to where it ends up, so that `a && b` is two branches and no `Bool`.

use rustc_hash::FxHashMap;

use crate::code::{Function, Input, Instruction, Label};

/// All that happens at a label whose one value has no other use.
#[derive(Clone, Copy)]
enum Onward {
    Jump(Label),
    Branch([Label; 2]),
}

pub fn thread_jumps(mut function: Function) -> Function {
    let mut uses = vec![0_usize; function.registers.len()];
    for input in function.instructions.iter().flat_map(Instruction::inputs) {
        if let Input::Register(register) = input {
            uses[register.0] += 1;
        }
    }
    let onward = |pair: &[Instruction]| {
        let Instruction::Label(label) = pair[0] else { return None };
        let [value] = function.labels[label.0][..] else { return None };
        let only_passes = uses[value.0] == 1 && pair[1].inputs() == [Input::Register(value)];
        match pair[1] {
            // Jumps lead on to labels that were made earlier, so they end.
            Instruction::Jump(next, _) if only_passes && next.0 < label.0 => {
                Some((label, Onward::Jump(next)))
            }
            Instruction::Branch(_, arms) if only_passes => Some((label, Onward::Branch(arms))),
            _ => None,
        }
    };
    let shortcuts: FxHashMap<_, _> = function.instructions.windows(2).filter_map(onward).collect();
    for instruction in &mut function.instructions {
        while let Instruction::Jump(label, values) = instruction
            && let Some(&onward) = shortcuts.get(label)
        {
            match (onward, values[0]) {
                (Onward::Jump(next), _) => *label = next,
                (Onward::Branch([yes, no]), Input::Constant(truth)) => {
                    *instruction =
                        Instruction::Jump(if truth.bits == 0 { no } else { yes }, Vec::new());
                }
                (Onward::Branch(arms), condition) => {
                    *instruction = Instruction::Branch(condition, arms)
                }
            }
        }
    }
    function
}
