//! Simplifies control flow. A loop keeps the block that enters it and the one that leads back.

use julia_program::{BinaryOp, Elementwise, UnaryOp};

use super::flow::is_head;
use super::graph::{Block, Edge, End, Graph};
use super::ssa::restore_ssa;
use super::unused::remove_unused;
use crate::code::{Input, Op, Register, Service, Step, known};

/// Each round undoes one level of nesting.
const MOST_ROUNDS: usize = 8;

/// The steps that a jump may copy to skip a test, or that may run in vain to save a branch.
const MOST_SPARE_STEPS: usize = 4;
const MOST_SELECTS: usize = 3;

pub fn simplify_branches(graph: &mut Graph) {
    for round in 0.. {
        graph.blocks.iter_mut().for_each(|block| decide(&mut block.end));
        graph.sort();
        remove_unused(graph);
        merge_blocks(graph);
        if round == MOST_ROUNDS || !(skip_empty_blocks(graph) || thread_jumps(graph)) {
            return mark_throws(graph);
        }
    }
}

fn mark_throws(graph: &mut Graph) {
    for at in (0..graph.blocks.len()).rev() {
        let block = &graph.blocks[at];
        let throws = |step: &Step| matches!(step.op, Op::Service(Service::Throw { .. }));
        let is_doomed = |edge: &Edge| edge.to > at && graph.blocks[edge.to].is_doomed;
        graph.blocks[at].is_doomed = block.steps.last().is_some_and(throws)
            || !matches!(block.end, End::Return(_)) && block.end.edges().iter().all(is_doomed);
    }
}

fn decide(end: &mut End) {
    match *end {
        End::Branch(Input::Register(_), ref edges) if edges[0] != edges[1] => {}
        End::Branch(condition, _) => {
            end.decide(usize::from(known(condition).is_none_or(|it| it.bits == 0)))
        }
        _ => {}
    }
}

/// A block with one way in has no parameters by now.
fn merge_blocks(graph: &mut Graph) {
    let (predecessors, mut has_merged) = (graph.predecessors(), false);
    for at in 0..graph.blocks.len() {
        while let End::Jump(Edge { to, .. }) = graph.blocks[at].end
            && predecessors[to].len() == 1
        {
            let next = std::mem::take(&mut graph.blocks[to]);
            graph.blocks[at].steps.extend(next.steps);
            (graph.blocks[at].end, has_merged) = (next.end, true);
        }
    }
    if has_merged {
        graph.sort();
    }
}

fn passed(parameters: &[Register], edge: &Edge, input: Input) -> Input {
    let position = parameters.iter().position(|&it| Input::Register(it) == input);
    position.map_or(input, |at| edge.values[at])
}

fn skip_empty_blocks(graph: &mut Graph) -> bool {
    let (predecessors, uses, mut has_changed) = (graph.predecessors(), graph.use_counts(), false);
    for at in (1..graph.blocks.len()).rev() {
        let Block { parameters, steps, end: End::Jump(onward), .. } = &graph.blocks[at] else {
            continue;
        };
        let own_uses =
            |it| onward.values.iter().filter(|&&value| value == Input::Register(it)).count();
        let is_hop = steps.is_empty() && parameters.iter().all(|&it| uses[it.0] == own_uses(it));
        if !is_hop || is_head(&predecessors, at) || is_head(&predecessors, onward.to) {
            continue;
        }
        let (parameters, onward) = (parameters.clone(), onward.clone());
        for &source in &predecessors[at] {
            for edge in graph.blocks[source].end.edges_mut().iter_mut().filter(|it| it.to == at) {
                let values = onward.values.iter().map(|&it| passed(&parameters, edge, it));
                (*edge, has_changed) = (Edge { to: onward.to, values: values.collect() }, true);
            }
        }
    }
    has_changed
}

/// The condition of the block's branch, for one that comes along this edge.
fn foreseen(block: &Block, edge: &Edge) -> Option<Input> {
    let End::Branch(condition, _) = block.end else { return None };
    let (mut registers, mut edge) = (block.parameters.clone(), edge.clone());
    for step in &block.steps {
        let Op::Elementwise(op) = step.op else { return None };
        let constants = step.inputs.iter().map(|&it| known(passed(&registers, &edge, it)));
        if let Some(value) = constants.collect::<Option<Vec<_>>>().and_then(|it| op.evaluate(&it)) {
            registers.push(step.results[0]);
            edge.values.push(Input::Constant(value));
        }
    }
    Some(passed(&registers, &edge, condition)).filter(|&it| it != condition)
}

/// Sends a jump past a test that it settles, so that `a && b` is two branches and no `Bool`.
fn thread_jumps(graph: &mut Graph) -> bool {
    let (predecessors, count) = (graph.predecessors(), graph.blocks.len());
    for at in 1..count {
        let block = &graph.blocks[at];
        if block.parameters.is_empty()
            || block.steps.len() > MOST_SPARE_STEPS
            || is_head(&predecessors, at)
        {
            continue;
        }
        for &source in &predecessors[at] {
            for side in 0..graph.blocks[source].end.edges().len() {
                let (block, edge) = (&graph.blocks[at], &graph.blocks[source].end.edges()[side]);
                let Some(condition) = (edge.to == at).then(|| foreseen(block, edge)).flatten()
                else {
                    continue;
                };
                let mut copy = block.clone();
                if let Input::Constant(truth) = condition {
                    copy.end.decide(usize::from(truth.bits == 0));
                }
                graph.blocks[source].end.edges_mut()[side].to = graph.add(copy);
            }
        }
    }
    let has_changed = graph.blocks.len() > count;
    if has_changed {
        restore_ssa(graph);
    }
    has_changed
}

/// Whether it takes a cycle or a few.
pub fn is_cheap(graph: &Graph, step: &Step) -> bool {
    use BinaryOp::{Atan2, Divide, Power, Remainder};
    let Op::Elementwise(op) = step.op else { return false };
    let classes = [graph.class_of(step.inputs[0]), graph.registers[step.results[0].0]];
    let is_half = classes.iter().any(|it| it.element().is_float() && it.bytes() == 2);
    match op {
        Elementwise::Unary(op) => {
            matches!(op, UnaryOp::Negate | UnaryOp::Abs | UnaryOp::Not) && !is_half
        }
        Elementwise::Binary(Divide | Remainder) if classes[0].element().is_integer() => {
            known(step.inputs[1]).is_some_and(|it| it.bits.is_power_of_two())
        }
        Elementwise::Binary(Divide | Remainder | Power | Atan2) => false,
        _ => !is_half,
    }
}

/// Replaces each branch between a few cheap steps with selects, which no processor can mispredict.
pub fn convert_branches(graph: &mut Graph) -> bool {
    let (predecessors, mut has_changed) = (graph.predecessors(), false);
    for at in (0..graph.blocks.len()).rev() {
        let End::Branch(condition, edges) = &graph.blocks[at].end else { continue };
        let arm = |side: usize| match &graph.blocks[edges[side].to] {
            Block { steps, end: End::Jump(onward), .. }
                if predecessors[edges[side].to].len() == 1 =>
            {
                (&steps[..], onward)
            }
            _ => (&[][..], &edges[side]),
        };
        let (condition, (yes_steps, yes), (no_steps, no)) = (*condition, arm(0), arm(1));
        if yes.to != no.to || yes_steps.len() + no_steps.len() > MOST_SPARE_STEPS {
            continue;
        }
        let differing = || yes.values.iter().zip(&no.values).filter(|pair| pair.0 != pair.1);
        // Cranelift chooses between floats by a branch of its own.
        let cost = |pair: (&Input, _)| {
            if graph.class_of(*pair.0).element().is_float() { MOST_SELECTS } else { 1 }
        };
        if differing().map(cost).sum::<usize>() > MOST_SELECTS
            || !yes_steps.iter().chain(no_steps).all(|step| is_cheap(graph, step))
        {
            continue;
        }
        let (mut steps, mut edge, others) =
            ([yes_steps, no_steps].concat(), yes.clone(), no.values.clone());
        for (value, other) in edge.values.iter_mut().zip(others).filter(|pair| *pair.0 != pair.1) {
            let result = graph.register(graph.class_of(other));
            steps.push(Step::new(
                Op::Elementwise(Elementwise::Select),
                vec![condition, *value, other],
                result,
            ));
            *value = Input::Register(result);
        }
        graph.blocks[at].steps.extend(steps);
        (graph.blocks[at].end, has_changed) = (End::Jump(edge), true);
    }
    has_changed
}
