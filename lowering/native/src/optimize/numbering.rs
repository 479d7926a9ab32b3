//! Computes each value once, loads included, and settles the tests that earlier ones imply.

use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};
use rustc_hash::FxHashMap;

use super::effects::{Effects, Memory};
use super::flow::Flow;
use super::graph::{End, Graph, Sources, map_all, resolved};
use crate::algebra::{Definitions, Folded, Formula};
use crate::code::{Class, Input, MachineOp, Op, Register, Service, Step, int};

/// For each kind of memory, a number that changes whenever that may have.
type Generations = [u32; Memory::KINDS];

const READ: Op = Op::Read { is_fixed: false, is_within: false };
const LENGTH: Op = Op::Length { is_fixed: false };

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Formula(Formula),
    Load(Op, Vec<Input>, Class, u32),
}

struct Numbering<'a> {
    effects: &'a Effects,
    flow: Flow,
    sources: Sources,
    replacements: Vec<Option<Input>>,
    /// With the block that has each.
    values: FxHashMap<Key, (usize, Input)>,
    /// For each `Bool`, the blocks that only one of its values leads to.
    truths: Vec<Vec<(usize, bool)>>,
    lengths: Vec<bool>,
    block: usize,
    generations: Generations,
    latest_generation: u32,
}

pub fn number_values(graph: &mut Graph, effects: &Effects) {
    let (count, writes) = (graph.registers.len(), effects.of_blocks(graph));
    let mut numbering = Numbering {
        effects,
        flow: Flow::new(graph),
        sources: Sources::new(graph),
        replacements: vec![None; count],
        values: FxHashMap::default(),
        truths: vec![Vec::new(); count],
        lengths: vec![false; count],
        block: 0,
        generations: [1; Memory::KINDS],
        latest_generation: 1,
    };
    let mut at_ends = Vec::new();
    for at in 0..graph.blocks.len() {
        numbering.enter(graph, at, &at_ends, &writes);
        let mut steps = std::mem::take(&mut graph.blocks[at].steps);
        steps.retain_mut(|step| numbering.keeps(graph, step));
        graph.blocks[at].steps = steps;
        numbering.finish(&mut graph.blocks[at].end);
        at_ends.push(numbering.generations);
    }
}

impl Numbering<'_> {
    fn enter(&mut self, graph: &Graph, block: usize, at_ends: &[Generations], writes: &[Memory]) {
        let dominator = self.flow.dominators[block];
        (self.block, self.generations) =
            (block, *at_ends.get(dominator).unwrap_or(&self.generations));
        if self.flow.predecessors[block].len() > 1 {
            let passed = self.flow.between(dominator, block);
            self.forget(passed.into_iter().fold(Memory::NONE, |all, it| all | writes[it]));
        } else if let End::Branch(condition, edges) = &graph.blocks[dominator].end
            && block != 0
        {
            self.learn(*condition, edges[0].to == block);
        }
    }

    fn learn(&mut self, condition: Input, truth: bool) {
        let Input::Register(register) = condition else { return };
        self.truths[register.0].push((self.block, truth));
        let implying = if truth { BinaryOp::And } else { BinaryOp::Or };
        for part in self.sources.operands_of(implying, condition).into_iter().flatten() {
            self.learn(part, truth);
        }
    }

    fn forget(&mut self, memory: Memory) {
        self.latest_generation += 1;
        memory.kinds().for_each(|kind| self.generations[kind] = self.latest_generation);
    }

    fn value_of(&self, input: Input) -> Input {
        let input = resolved(&self.replacements, input);
        let Input::Register(register) = input else { return input };
        let mut truths = self.truths[register.0].iter();
        let truth = truths.find(|it| self.flow.dominates(it.0, self.block));
        truth.map_or(input, |it| Input::Constant(Scalar::bool(it.1)))
    }

    fn load(&self, op: Op, inputs: &[Input], class: Class, memory: Memory) -> Key {
        let generation = memory.kinds().map(|kind| self.generations[kind]).max();
        Key::Load(op, inputs.to_vec(), class, generation.unwrap_or(0))
    }

    fn length_key(&self, array: Input, is_fixed: bool) -> Key {
        self.load(
            LENGTH,
            &[array],
            Class::INT,
            if is_fixed { Memory::NONE } else { Memory::HEADERS },
        )
    }

    fn recall(&self, key: &Key) -> Option<Input> {
        let &(home, value) = self.values.get(key)?;
        self.flow.dominates(home, self.block).then(|| self.value_of(value))
    }

    fn note(&mut self, key: Key, value: Input) {
        self.values.insert(key, (self.block, value));
    }

    fn replace(&mut self, register: Register, value: Input) -> bool {
        self.replacements[register.0] = Some(value);
        false
    }

    /// Rewrites a step, and says whether it is still needed.
    fn keeps(&mut self, graph: &Graph, step: &mut Step) -> bool {
        map_all(&mut step.inputs, &mut |input| self.value_of(input));
        if let Op::Read { is_fixed, is_within } | Op::Write { is_fixed, is_within } = &mut step.op {
            *is_within = *is_within || self.is_within(step.inputs[0], step.inputs[1], *is_fixed);
        }
        if let Op::Machine(MachineOp::Same) = step.op {
            return self.replace(step.results[0], step.inputs[0]);
        }
        let Some(memory) = self.effects.reads(graph, step) else {
            self.forget(self.effects.writes(&graph.registers, step));
            self.note_stores(graph, step);
            return true;
        };
        let (result, class) = (step.results[0], graph.registers[step.results[0].0]);
        let key = match step.op {
            Op::Elementwise(op) => match self.sources.fold(op, &step.inputs, class) {
                Folded::Value(value) => return self.replace(result, value),
                Folded::Step(op, mut inputs) => {
                    // Cranelift looks for a constant on the right.
                    if op == Elementwise::Binary(BinaryOp::Multiply)
                        && inputs[0].register().is_none()
                    {
                        inputs.reverse();
                    }
                    self.sources.define(result, op, &inputs);
                    (step.op, step.inputs) = (Op::Elementwise(op), inputs);
                    Key::Formula(Formula::new(op, &step.inputs))
                }
            },
            Op::Length { is_fixed } => {
                self.lengths[result.0] = true;
                self.length_key(step.inputs[0], is_fixed)
            }
            Op::Read { .. } => self.load(READ, &step.inputs, class, memory),
            _ => self.load(step.op.clone(), &step.inputs, class, memory),
        };
        if let Some(value) = self.recall(&key) {
            return self.replace(result, value);
        }
        self.note(key, Input::Register(result));
        true
    }

    /// What a load would give right after this step.
    fn note_stores(&mut self, graph: &Graph, step: &Step) {
        let (inputs, made) = (&step.inputs, step.results.first().map(|&it| Input::Register(it)));
        match (&step.op, made) {
            _ if step.handler.is_some() => {}
            (Op::Write { .. }, _) => {
                let class = graph.class_of(inputs[2]);
                self.note(self.load(READ, &inputs[..2], class, Memory::elements(class)), inputs[2]);
            }
            (Op::Store, _) => self.note_cell(inputs[0], inputs[1]),
            (Op::NewRecord, Some(cell)) if graph.class_of(cell) == Class::Reference => {
                self.note_cell(cell, inputs[0])
            }
            (Op::Service(Service::Resize { .. }), _) => {
                self.note(self.length_key(inputs[0], false), inputs[1])
            }
            (Op::Service(Service::Allocate { .. }), Some(vector)) if inputs.len() == 1 => {
                for is_fixed in [true, false] {
                    self.note(self.length_key(vector, is_fixed), inputs[0]);
                }
            }
            (Op::Service(Service::Allocate { .. }), Some(array)) => {
                for (at, &size) in inputs.iter().enumerate() {
                    self.note(self.load(Op::Size(at), &[array], Class::INT, Memory::NONE), size);
                }
            }
            _ => {}
        }
    }

    fn note_cell(&mut self, cell: Input, value: Input) {
        let class = self.sources.class_of(value);
        self.note(self.load(Op::Field(0), &[cell], class, Memory::cells(class)), value);
    }

    /// The value of an operation, if the path so far has computed it.
    fn computed(&self, op: Elementwise, inputs: &[Input], result: ElementType) -> Option<Input> {
        match self.sources.fold(op, inputs, Class::Scalar(result)) {
            Folded::Value(value) => Some(value),
            Folded::Step(op, inputs) => self.recall(&Key::Formula(Formula::new(op, &inputs))),
        }
    }

    fn is_shown(&self, comparison: Comparison, inputs: [Input; 2], truth: bool) -> bool {
        self.computed(Elementwise::Compare(comparison), &inputs, ElementType::Bool)
            == Some(Input::Constant(Scalar::bool(truth)))
    }

    fn is_within(&self, array: Input, position: Input, is_fixed: bool) -> bool {
        let Some(length) = self.recall(&self.length_key(array, is_fixed)) else { return false };
        let unsigned =
            |it| self.computed(Elementwise::Convert(ElementType::U64), &[it], ElementType::U64);
        let pair = unsigned(position).zip(unsigned(length));
        let has_at_least = |count: usize| {
            self.is_shown(Comparison::LessOrEqual, [int(count), length], true)
                || count == 1 && self.is_shown(Comparison::Equal, [length, int(0)], false)
        };
        let ((base, offset), (end, excess)) =
            (self.sources.as_shifted(position), self.sources.as_shifted(length));
        let is_length = base.register().is_some_and(|it| self.lengths[it.0]);
        pair.is_some_and(|pair| self.is_shown(Comparison::Less, pair.into(), true))
            || base == int(0) && (0..1 << 32).contains(&offset) && has_at_least(offset as usize + 1)
            || base == end
                && offset.wrapping_add(1) == excess
                && (has_at_least(1) || is_length && offset == 0)
    }

    fn finish(&self, end: &mut End) {
        end.map_inputs(&mut |input| self.value_of(input));
        while let End::Branch(condition, edges) = end
            && let Some(Formula(Elementwise::Unary(UnaryOp::Not), [opposite, ..])) =
                self.sources.formula(*condition)
        {
            *condition = self.value_of(opposite);
            edges.swap(0, 1);
        }
    }
}
