//! Prepares the loops for Cranelift, which orders blocks and assigns registers by simple rules.

use super::flow::{Flow, Loop};
use super::graph::{Block, Edge, End, Graph, Sources};
use super::ssa::restore_ssa;
use crate::code::{Input, MachineOp, Op, Step};

/// With more, a loop has to keep some of its values in memory anyway.
const MOST_COPIES: usize = 12;

pub fn lay_out(graph: &mut Graph) {
    copy_totals(graph);
    let (loops, sources) = (Flow::new(graph).loops(graph), Sources::new(graph));
    let mut depths = vec![0; graph.blocks.len()];
    for looped in &loops {
        looped.blocks.iter().for_each(|&block| depths[block] += 1);
        if looped.is_innermost && !graph.blocks[looped.head()].is_cold {
            copy_invariants(graph, &sources, looped);
        }
    }
    for at in 0..graph.blocks.len() {
        let End::Branch(_, edges) = &graph.blocks[at].end else { continue };
        let [yes, no] = [&edges[0], &edges[1]].map(|edge| {
            let target = &graph.blocks[edge.to];
            (edge.to > at, !target.is_doomed, !target.is_cold, depths[edge.to])
        });
        graph.blocks[at].expects_truth = yes >= no;
    }
}

/// A value that lives long is the first to lose its register, even if an inner loop needs it.
fn copy_invariants(graph: &mut Graph, sources: &Sources, looped: &Loop) -> Option<()> {
    let (entry, mut invariants) = (looped.entry?, Vec::new());
    for block in looped.blocks.iter().map(|&block| &graph.blocks[block]) {
        block.steps.iter().all(|step| !matches!(step.op, Op::Call(_))).then_some(())?;
        for &input in block.steps.iter().flat_map(|step| &step.inputs) {
            let home = sources.home(input);
            let is_word =
                graph.class_of(input).bytes() == 8 && !graph.class_of(input).element().is_float();
            if input.register().is_some()
                && is_word
                && !looped.contains(home)
                && !invariants.contains(&input)
            {
                invariants.push(input);
            }
        }
    }
    (invariants.len() <= MOST_COPIES).then_some(())?;
    for invariant in invariants {
        let copy = graph.register(graph.class_of(invariant));
        graph.blocks[entry].steps.push(Step::new(
            Op::Machine(MachineOp::Same),
            vec![invariant],
            copy,
        ));
        for &block in &looped.blocks {
            let inputs = graph.blocks[block].steps.iter_mut().flat_map(|step| &mut step.inputs);
            inputs
                .filter(|input| **input == invariant)
                .for_each(|input| *input = Input::Register(copy));
        }
    }
    Some(())
}

/// No float keeps its register across a call. One that an inner loop hands on to a call would be
/// stored and loaded at every trip.
fn copy_totals(graph: &mut Graph) {
    let count = graph.blocks.len();
    for looped in Flow::new(graph).loops(graph).iter().filter(|it| it.is_innermost) {
        let Some(latch) = looped.latch else { continue };
        let edges = graph.blocks[latch].end.edges();
        let [Some(back), Some(side)] =
            [true, false].map(|stays| edges.iter().position(|it| looped.contains(it.to) == stays))
        else {
            continue;
        };
        let floats =
            edges[back].values.iter().filter(|&&it| graph.class_of(it).element().is_float());
        let copy = |it| Step::new(Op::Machine(MachineOp::Same), vec![Input::Register(it)], it);
        let steps: Vec<_> = floats.filter_map(|it| it.register()).map(copy).collect();
        if !steps.is_empty() {
            let end = End::Jump(edges[side].clone());
            let copies = graph.add(Block { steps, end, ..Block::default() });
            graph.blocks[latch].end.edges_mut()[side] = Edge::to(copies);
        }
    }
    if graph.blocks.len() > count {
        restore_ssa(graph);
    }
}
