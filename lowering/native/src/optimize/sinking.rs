//! Moves each computation down to the branch that needs it.

use super::effects::{Effects, Memory};
use super::flow::Flow;
use super::graph::{Block, Edge, End, Graph};
use crate::code::Input;

pub fn sink_values(graph: &mut Graph, effects: &Effects) {
    split_exits(graph);
    let flow = Flow::new(graph);
    let mut innermost = vec![None; graph.blocks.len()];
    for looped in flow.loops(graph).iter().rev() {
        looped.blocks.iter().for_each(|&block| innermost[block] = Some(looped.head()));
    }
    // For each register, the last block that all its uses come after.
    let mut needs = vec![None; graph.registers.len()];
    let note = |needs: &mut [Option<usize>], input: &Input, block: usize| {
        if let Input::Register(register) = input {
            needs[register.0] =
                Some(flow.shared_dominator(needs[register.0].unwrap_or(block), block));
        }
    };
    for at in (0..graph.blocks.len()).rev() {
        graph.blocks[at].end.inputs().for_each(|input| note(&mut needs, input, at));
        for step in std::mem::take(&mut graph.blocks[at].steps).into_iter().rev() {
            let may_move = effects.reads(graph, &step) == Some(Memory::NONE);
            let mut home =
                step.results.first().filter(|_| may_move).and_then(|it| needs[it.0]).unwrap_or(at);
            while home != at && innermost[home] != innermost[at] && !graph.blocks[home].is_doomed {
                home = flow.dominators[home];
            }
            step.inputs.iter().for_each(|input| note(&mut needs, input, home));
            graph.blocks[home].steps.push(step);
        }
    }
    graph.blocks.iter_mut().for_each(|block| block.steps.reverse());
}

/// Gives each forward edge of a branch that carries values a block, to compute them in.
fn split_exits(graph: &mut Graph) {
    for at in 0..graph.blocks.len() {
        for side in 0..2 {
            let End::Branch(_, edges) = &graph.blocks[at].end else { continue };
            if edges[side].to > at && !edges[side].values.is_empty() {
                let Block { is_cold, is_doomed, .. } = graph.blocks[edges[side].to];
                let end = End::Jump(edges[side].clone());
                let hop = graph.add(Block { end, is_cold, is_doomed, ..Block::default() });
                graph.blocks[at].end.edges_mut()[side] = Edge::to(hop);
            }
        }
    }
    graph.sort();
}
