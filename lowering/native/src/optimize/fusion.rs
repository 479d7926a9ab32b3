//! Computes the elements of a temporary array where they are read, if each is read about once.

use julia_program::{BinaryOp, Elementwise};
use rustc_hash::FxHashMap;

use super::arrays::{Arrays, Private, changes};
use super::effects::Effects;
use super::flow::{Flow, Loop};
use super::graph::{Graph, Sources, map_all};
use crate::algebra::{Definitions, Formula};
use crate::code::{Input, MachineOp, Op, Step};

struct Fusion<'a> {
    effects: &'a Effects,
    flow: Flow,
    loops: Vec<Loop>,
    sources: Sources,
    arrays: &'a Arrays,
}

pub fn fuse_maps(graph: &mut Graph, effects: &Effects) -> bool {
    let (arrays, flow) = (&Arrays::new(graph, effects), Flow::new(graph));
    let fusion =
        Fusion { effects, loops: flow.loops(graph), flow, sources: Sources::new(graph), arrays };
    arrays.private.iter().filter_map(|array| fusion.fuse(graph, array)).count() > 0
}

impl Fusion<'_> {
    fn fuse(&self, graph: &mut Graph, array: &Private) -> Option<()> {
        let (&[writer], &[reader], []) =
            (&array.writes[..], &array.reads[..], &array.other_uses[..])
        else {
            return None;
        };
        let sizes = array.sizes().filter(|sizes| !sizes.is_empty() && array.is_filled_later())?;
        let access = |block: usize| {
            let steps = &graph.blocks[block].steps;
            let at = steps.iter().position(|step| step.inputs.first() == Some(&array.input()))?;
            Some((at, &steps[at], self.indices(steps[at].inputs[1], sizes)?))
        };
        let ((_, write, counters), (place, read, indices)) = (access(writer)?, access(reader)?);
        let [making, reading] = [writer, reader].map(|block| self.nest(block, array.block));
        let steering: Vec<_> = indices.iter().map(|&index| self.counter_behind(index)).collect();
        let whole = *making.last().filter(|it| !it.contains(reader))?;
        if !self.are_counters(graph, &counters, &making)
            || !self.are_counters(graph, &steering, &reading)
        {
            return None;
        }
        let mut steps = self.recipe(graph, array, &making, write.inputs[2], &counters)?;
        let passed = [self.flow.between(whole.head(), reader), vec![reader]].concat();
        let changes = changes(graph, self.effects, &passed);
        for step in &steps {
            let memory = self.effects.reads(graph, step)?;
            if changes.iter().any(|&change| self.arrays.disturbs(change, step, memory)) {
                return None;
            }
        }

        let (element, result) = (write.inputs[2], read.results[0]);
        let mut names: FxHashMap<_, _> = counters.into_iter().zip(indices).collect();
        for step in &mut steps {
            map_all(&mut step.inputs, &mut |input| names.get(&input).copied().unwrap_or(input));
            let fresh = graph.register(graph.registers[step.results[0].0]);
            names.insert(Input::Register(step.results[0]), Input::Register(fresh));
            step.results[0] = fresh;
        }
        let element = names.get(&element).copied().unwrap_or(element);
        steps.push(Step::new(Op::Machine(MachineOp::Same), vec![element], result));
        let side = whole.staying_side(graph, whole.head())?;
        graph.blocks[reader].steps.splice(place..=place, steps);
        graph.blocks[whole.head()].end.decide(1 - side);
        graph.blocks[array.block].steps.retain(|step| step.results != [array.register]);
        Some(())
    }

    /// The indices that a position was computed from.
    fn indices(&self, position: Input, sizes: &[Input]) -> Option<Vec<Input>> {
        if sizes.len() == 1 {
            return Some(vec![position]);
        }
        let [start, index] = self.sources.operands_of(BinaryOp::Add, position)?;
        let [outer, size] = self.sources.operands_of(BinaryOp::Multiply, start)?;
        (size == sizes[0]).then_some([vec![index], self.indices(outer, &sizes[1..])?].concat())
    }

    /// The loops that hold `block` but not `outside`, from the innermost on.
    fn nest(&self, block: usize, outside: usize) -> Vec<&Loop> {
        self.loops.iter().filter(|it| it.contains(block) && !it.contains(outside)).collect()
    }

    /// Looks past a shift, and past a broadcast's choice of the first element.
    fn counter_behind(&self, index: Input) -> Input {
        let base = self.sources.as_shifted(index).0;
        match self.sources.formula(base) {
            Some(Formula(Elementwise::Select, [_, Input::Constant(_), usual])) => {
                self.counter_behind(usual)
            }
            _ => base,
        }
    }

    fn are_counters(&self, graph: &Graph, values: &[Input], nest: &[&Loop]) -> bool {
        let steers = |it: &&Loop| {
            graph.blocks[it.head()]
                .parameters
                .iter()
                .any(|&it| values.contains(&Input::Register(it)))
        };
        values.len() == nest.len() && nest.iter().all(steers)
    }

    /// The steps that lead to an element, if the loops do nothing else and it follows from the counters.
    fn recipe(
        &self,
        graph: &Graph,
        array: &Private,
        nest: &[&Loop],
        element: Input,
        counters: &[Input],
    ) -> Option<Vec<Step>> {
        let whole = nest.last()?;
        let (mut needed, mut steps) = (vec![element], Vec::new());
        for &at in whole.blocks.iter().rev() {
            let block = &graph.blocks[at];
            let is_counted = nest.iter().any(|it| it.head() == at);
            let leaves = block.end.edges().iter().any(|edge| !whole.contains(edge.to));
            let carries_more =
                self.flow.is_head(at) && !(is_counted && block.parameters.len() == 1);
            if at != whole.head() && leaves || carries_more {
                return None;
            }
            for step in
                block.steps.iter().rev().filter(|it| it.inputs.first() != Some(&array.input()))
            {
                let step = self.effects.unguarded(graph, step)?;
                if needed.contains(&Input::Register(step.results[0])) {
                    needed.extend(&step.inputs);
                    steps.push(step);
                }
            }
            let mut parameters = block.parameters.iter().map(|&it| Input::Register(it));
            if parameters.any(|it| needed.contains(&it) && !counters.contains(&it)) {
                return None;
            }
        }
        steps.reverse();
        Some(steps)
    }
}
