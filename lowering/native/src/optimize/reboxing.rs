//! Keeps the box that a cell has, where `node.left = insert(node.left, x)` would make an equal one.

use julia_program::{Comparison, Elementwise, Scalar};

use super::graph::{Block, Edge, End, Graph};
use crate::code::{Class, Input, Op, Step};

/// Comparing more would cost as much as the box.
const MOST_FIELDS: usize = 12;

pub fn keep_equal_boxes(graph: &mut Graph) -> bool {
    let (uses, count) = (graph.use_counts(), graph.blocks.len());
    let steps = graph.blocks.iter().flat_map(|block| &block.steps);
    // Only these hold boxes of several layouts.
    let globals: Vec<_> =
        steps.filter(|it| matches!(it.op, Op::GlobalCell(_))).map(|it| it.results[0]).collect();
    for block in 0..count {
        for at in (1..graph.blocks[block].steps.len()).rev() {
            let [made, store] = [at - 1, at].map(|at| &graph.blocks[block].steps[at]);
            if let (Op::NewRecord, &[new], Op::Store) = (&made.op, &made.results[..], &store.op)
                && store.inputs[1] == Input::Register(new)
                && (graph.registers[new.0], uses[new.0]) == (Class::WORD, 1)
                && store.inputs[0].register().is_some_and(|cell| !globals.contains(&cell))
                && made.inputs.len() <= MOST_FIELDS
                && !made.inputs.iter().any(|it| matches!(it, Input::Undefined(_)))
                && made
                    .inputs
                    .iter()
                    .any(|&it| it.register().is_some() && graph.class_of(it) == Class::Reference)
            {
                store_unless_equal(graph, block, at - 1);
            }
        }
    }
    graph.blocks.len() > count
}

/// The step at this place makes the box, and the next stores it.
fn store_unless_equal(graph: &mut Graph, mut block: usize, at: usize) {
    let mut steps = graph.blocks[block].steps.split_off(at);
    let (rest, end) = (steps.split_off(2), std::mem::take(&mut graph.blocks[block].end));
    let (cell, mut fields) =
        (steps[1].inputs[0], Vec::from_iter(steps[0].inputs.clone().into_iter().enumerate()));
    let done = graph.add(Block { steps: rest, end, ..Block::default() });
    let stores = graph.add(Block { steps, end: End::Jump(Edge::to(done)), ..Block::default() });
    let compute = |graph: &mut Graph, block: usize, op, inputs, class| {
        let result = graph.register(class);
        graph.blocks[block].steps.push(Step::new(op, inputs, result));
        Input::Register(result)
    };
    let require = |graph: &mut Graph, block: usize, comparison, pair| {
        let holds = compute(
            graph,
            block,
            Op::Elementwise(Elementwise::Compare(comparison)),
            pair,
            Class::BOOL,
        );
        let next = graph.add(Block::default());
        graph.blocks[block].end = End::Branch(holds, [next, stores].map(Edge::to));
        next
    };
    let old = compute(graph, block, Op::Field(0), vec![cell], Class::WORD);
    block = require(
        graph,
        block,
        Comparison::NotEqual,
        vec![old, Input::Constant(Scalar::zero(Class::WORD.element()))],
    );
    // A reference is the likeliest to differ.
    fields.sort_by_key(|field| graph.class_of(field.1) != Class::Reference);
    for (position, value) in fields {
        let class = graph.class_of(value);
        let mut pair = vec![compute(graph, block, Op::Field(position), vec![old], class), value];
        if let Some(integer) =
            class.element().integer_of_bits().filter(|_| class.element().is_float())
        {
            let bits = |it| {
                compute(
                    graph,
                    block,
                    Op::Elementwise(Elementwise::Bitcast(integer)),
                    vec![it],
                    Class::Scalar(integer),
                )
            };
            pair = pair.into_iter().map(bits).collect();
        }
        block = require(graph, block, Comparison::Equal, pair);
    }
    graph.blocks[block].end = End::Jump(Edge::to(done));
}
