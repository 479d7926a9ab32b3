//! Removes the steps and parameters that nothing needs, and parameters that have one value.

use super::graph::{Block, Graph, resolved};
use crate::code::{Input, Register};

#[derive(Clone, Copy)]
enum Definition {
    Step(usize, usize),
    Parameter(usize, usize),
}

pub fn remove_unused(graph: &mut Graph) {
    let predecessors = graph.predecessors();
    replace_constant_parameters(graph, &predecessors);
    let is_used = used_registers(graph, &predecessors);
    let kept = |block: &Block| -> Vec<bool> {
        block.parameters.iter().map(|register| is_used[register.0]).collect()
    };
    let kept: Vec<_> = graph.blocks.iter().map(kept).collect();
    for (at, block) in graph.blocks.iter_mut().enumerate() {
        block.parameters.retain(|register| at == 0 || is_used[register.0]);
        block.steps.retain(|it| !it.is_optional() || it.results.iter().any(|it| is_used[it.0]));
        for edge in block.end.edges_mut() {
            let mut kept = kept[edge.to].iter();
            edge.values.retain(|_| kept.next() == Some(&true));
        }
    }
}

/// What each edge into a block gives to one of its parameters.
fn arrivals<'g>(
    graph: &'g Graph,
    sources: &'g [usize],
    (block, position): (usize, usize),
) -> impl Iterator<Item = Input> + 'g {
    let edges = sources.iter().flat_map(|&source| graph.blocks[source].end.edges());
    edges.filter(move |edge| edge.to == block).map(move |edge| edge.values[position])
}

fn replace_constant_parameters(graph: &mut Graph, predecessors: &[Vec<usize>]) {
    let mut table = vec![None; graph.registers.len()];
    let mut open = Vec::new();
    for (at, block) in graph.blocks.iter().enumerate().skip(1) {
        open.extend(
            block.parameters.iter().enumerate().map(|(position, &it)| (it, (at, position))),
        );
    }
    let (all, mut before) = (open.len(), usize::MAX);
    while open.len() < before {
        before = open.len();
        open.retain(|&(parameter, place)| {
            let values = arrivals(graph, &predecessors[place.0], place);
            let values = values.map(|value| resolved(&table, value));
            let mut others = values.filter(|&value| value != Input::Register(parameter));
            let only = others.next().filter(|&first| others.all(|other| other == first));
            table[parameter.0] = only;
            only.is_none()
        });
    }
    if open.len() < all {
        graph.substitute(&table);
    }
}

fn used_registers(graph: &Graph, predecessors: &[Vec<usize>]) -> Vec<bool> {
    let (mut definitions, mut pending) = (vec![None; graph.registers.len()], Vec::new());
    for (at, block) in graph.blocks.iter().enumerate() {
        for (position, register) in block.parameters.iter().enumerate() {
            definitions[register.0] = Some(Definition::Parameter(at, position));
        }
        for (position, step) in block.steps.iter().enumerate() {
            if step.is_optional() {
                definitions[step.results[0].0] = Some(Definition::Step(at, position));
            } else {
                pending.extend_from_slice(&step.inputs);
            }
        }
        pending.extend_from_slice(block.end.own_inputs());
    }
    let mut is_used = vec![false; graph.registers.len()];
    while let Some(input) = pending.pop() {
        let Input::Register(Register(register)) = input else { continue };
        match definitions[register] {
            _ if std::mem::replace(&mut is_used[register], true) => {}
            Some(Definition::Step(block, at)) => {
                pending.extend_from_slice(&graph.blocks[block].steps[at].inputs)
            }
            Some(Definition::Parameter(block, at)) => {
                pending.extend(arrivals(graph, &predecessors[block], (block, at)))
            }
            None => {}
        }
    }
    is_used
}
