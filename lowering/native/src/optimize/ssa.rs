//! Gives each register one definition again, after a pass has copied blocks or assigned to one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::graph::{Graph, map_all};
use crate::code::{Input, Register};

struct Renaming<'g> {
    graph: &'g mut Graph,
    predecessors: Vec<Vec<usize>>,
    /// What a register of several definitions holds at the end of a block, or at the start of a join.
    at_end: FxHashMap<(usize, Register), Input>,
    at_start: FxHashMap<(usize, Register), Input>,
    /// The new parameters that edges have yet to fill.
    unfilled: VecDeque<(usize, Register)>,
}

pub fn restore_ssa(graph: &mut Graph) {
    graph.sort();
    let mut definitions = vec![0_usize; graph.registers.len()];
    for block in &graph.blocks {
        for register in block.parameters.iter().chain(block.steps.iter().flat_map(|it| &it.results))
        {
            definitions[register.0] += 1;
        }
    }
    let is_shared = |register: &Register| definitions.get(register.0).is_some_and(|&it| it > 1);
    let predecessors = graph.predecessors();
    let (at_end, at_start, unfilled) = Default::default();
    let mut renaming = Renaming { graph, predecessors, at_end, at_start, unfilled };
    let count = renaming.graph.blocks.len();
    (0..count).for_each(|block| renaming.rename_within(block, &is_shared));
    for at in 0..count {
        let (mut steps, mut end) = {
            let block = &mut renaming.graph.blocks[at];
            (std::mem::take(&mut block.steps), std::mem::take(&mut block.end))
        };
        let mut arriving = |input: Input| match input.register().filter(is_shared) {
            Some(register) => renaming.arriving(at, register),
            None => input,
        };
        steps.iter_mut().for_each(|step| map_all(&mut step.inputs, &mut arriving));
        end.map_inputs(&mut arriving);
        (renaming.graph.blocks[at].steps, renaming.graph.blocks[at].end) = (steps, end);
    }
    renaming.fill_parameters();
}

impl Renaming<'_> {
    /// Leaves the uses that come before any definition in the block.
    fn rename_within(&mut self, at: usize, is_shared: &impl Fn(&Register) -> bool) {
        let mut block = std::mem::take(&mut self.graph.blocks[at]);
        let define = |this: &mut Self, registers: &mut [Register]| {
            for register in registers.iter_mut().filter(|it| is_shared(it)) {
                let fresh = this.graph.register(this.graph.registers[register.0]);
                this.at_end.insert((at, *register), Input::Register(fresh));
                *register = fresh;
            }
        };
        let latest = |this: &Self, input: Input| {
            let register = input.register().filter(is_shared);
            register.and_then(|it| this.at_end.get(&(at, it)).copied()).unwrap_or(input)
        };
        define(self, &mut block.parameters);
        for step in &mut block.steps {
            map_all(&mut step.inputs, &mut |input| latest(self, input));
            define(self, &mut step.results);
        }
        block.end.map_inputs(&mut |input| latest(self, input));
        self.graph.blocks[at] = block;
    }

    fn arriving(&mut self, mut block: usize, register: Register) -> Input {
        let class = self.graph.registers[register.0];
        while let [only] = self.predecessors[block][..] {
            if let Some(&value) = self.at_end.get(&(only, register)) {
                return value;
            }
            block = only;
        }
        if block == 0 {
            return Input::Undefined(class);
        }
        *self.at_start.entry((block, register)).or_insert_with(|| {
            let parameter = self.graph.register(class);
            self.graph.blocks[block].parameters.push(parameter);
            self.unfilled.push_back((block, register));
            Input::Register(parameter)
        })
    }

    fn fill_parameters(&mut self) {
        while let Some((block, register)) = self.unfilled.pop_front() {
            let mut sources = self.predecessors[block].clone();
            sources.dedup();
            for source in sources {
                let known = self.at_end.get(&(source, register)).copied();
                let value = known.unwrap_or_else(|| self.arriving(source, register));
                let edges = self.graph.blocks[source].end.edges_mut().iter_mut();
                edges.filter(|edge| edge.to == block).for_each(|edge| edge.values.push(value));
            }
        }
    }
}
