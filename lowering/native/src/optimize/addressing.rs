//! Gives the load of an array's address and length steps of their own, so that they can leave a loop.

use super::graph::Graph;
use crate::code::{Class, Input, MachineOp, Op, Step};

pub fn expose_addresses(graph: &mut Graph) {
    for block in 0..graph.blocks.len() {
        for mut step in std::mem::take(&mut graph.blocks[block].steps) {
            if let Op::Read { is_fixed, is_within } | Op::Write { is_fixed, is_within } = step.op {
                let array = step.inputs[0];
                let mut load = |op| {
                    let result = graph.register(Class::INT);
                    graph.blocks[block].steps.push(Step::new(op, vec![array], result));
                    Input::Register(result)
                };
                step.inputs.extend((!is_within).then(|| load(Op::Length { is_fixed })));
                step.inputs[0] = load(Op::Machine(MachineOp::Data { is_fixed }));
                step.op = Op::Machine(match step.op {
                    Op::Read { .. } => MachineOp::Load { offset: 0 },
                    _ => MachineOp::Store { offset: 0 },
                });
            }
            graph.blocks[block].steps.push(step);
        }
    }
}
