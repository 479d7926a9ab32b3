//! A function as a graph of blocks, which the passes rewrite and Cranelift is given.

use julia_program::Elementwise;

use crate::algebra::{Definitions, Formula};
use crate::code::{Class, Function, Input, Instruction, Label, Op, Register, Step};

pub struct Graph {
    pub registers: Vec<Class>,
    pub results: Vec<Class>,
    /// The first takes the function's parameters. Between passes they are in reverse postorder.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parameters: Vec<Register>,
    /// A step that has a handler gives one more result: whether it has failed.
    pub steps: Vec<Step>,
    pub end: End,
    pub is_cold: bool,
    /// Whether it can only lead to a throw.
    pub is_doomed: bool,
    /// Whether the first edge of its branch is the one to place next.
    pub expects_truth: bool,
}

#[derive(Clone, Default)]
pub enum End {
    Jump(Edge),
    /// Along the first edge if the `Bool` holds.
    Branch(Input, [Edge; 2]),
    Return(Vec<Input>),
    #[default]
    Unreachable,
}

#[derive(Clone, PartialEq)]
pub struct Edge {
    pub to: usize,
    pub values: Vec<Input>,
}

/// Where each register is defined, and how if that is elementwise.
pub struct Sources {
    classes: Vec<Class>,
    pub homes: Vec<usize>,
    formulas: Vec<Option<Formula>>,
}

impl Edge {
    pub fn to(to: usize) -> Self {
        Self { to, values: Vec::new() }
    }
}

impl End {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    /// Those that no edge carries.
    pub fn own_inputs(&self) -> &[Input] {
        match self {
            Self::Branch(condition, _) => std::slice::from_ref(condition),
            Self::Return(inputs) => inputs,
            Self::Jump(_) | Self::Unreachable => &[],
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.own_inputs().iter().chain(self.edges().iter().flat_map(|edge| &edge.values))
    }

    pub fn map_inputs(&mut self, replace: &mut impl FnMut(Input) -> Input) {
        match self {
            Self::Branch(condition, _) => *condition = replace(*condition),
            Self::Return(inputs) => map_all(inputs, replace),
            Self::Jump(_) | Self::Unreachable => {}
        }
        for edge in self.edges_mut() {
            map_all(&mut edge.values, replace);
        }
    }

    /// Makes a branch always take one of its edges.
    pub fn decide(&mut self, side: usize) {
        *self = Self::Jump(self.edges()[side].clone());
    }

    pub fn redirect(&mut self, from: usize, to: usize) {
        self.edges_mut().iter_mut().filter(|edge| edge.to == from).for_each(|edge| edge.to = to);
    }
}

pub fn map_all(inputs: &mut [Input], replace: &mut impl FnMut(Input) -> Input) {
    for input in inputs {
        if let Input::Register(_) = input {
            *input = replace(*input);
        }
    }
}

/// Follows a table with what stands for each register.
pub fn resolved(table: &[Option<Input>], mut input: Input) -> Input {
    while let Input::Register(register) = input
        && let Some(&Some(next)) = table.get(register.0)
    {
        input = next;
    }
    input
}

impl Block {
    pub fn map_inputs(&mut self, replace: &mut impl FnMut(Input) -> Input) {
        for step in &mut self.steps {
            map_all(&mut step.inputs, replace);
        }
        self.end.map_inputs(replace);
    }
}

impl Graph {
    pub fn new(function: Function) -> Self {
        let Function { parameter_count, registers, results, labels, instructions, .. } = function;
        let parameters =
            std::iter::once((0..parameter_count).map(Register).collect()).chain(labels);
        let blocks =
            parameters.map(|parameters| Block { parameters, ..Block::default() }).collect();
        let (mut graph, mut current) = (Self { registers, results, blocks }, 0);
        let edge = |label: Label, values| Edge { to: label.0 + 1, values };
        for instruction in instructions {
            match instruction {
                Instruction::Step(mut step) => {
                    let Some(handler) = step.handler else {
                        graph.blocks[current].steps.push(step);
                        continue;
                    };
                    let has_failed = graph.register(Class::BOOL);
                    let next = graph.add(Block::default());
                    step.results.push(has_failed);
                    graph.blocks[current].steps.push(step);
                    let edges = [edge(handler, Vec::new()), Edge::to(next)];
                    graph.blocks[current].end = End::Branch(Input::Register(has_failed), edges);
                    current = next;
                }
                Instruction::Label(label) => current = label.0 + 1,
                Instruction::Jump(label, values) => {
                    graph.blocks[current].end = End::Jump(edge(label, values))
                }
                Instruction::Branch(condition, labels) => {
                    let edges = labels.map(|label| edge(label, Vec::new()));
                    graph.blocks[current].end = End::Branch(condition, edges);
                }
                Instruction::Return(values) => graph.blocks[current].end = End::Return(values),
                Instruction::Unreachable => {}
            }
        }
        graph
    }

    pub fn register(&mut self, class: Class) -> Register {
        self.registers.push(class);
        Register(self.registers.len() - 1)
    }

    pub fn add(&mut self, block: Block) -> usize {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    pub fn class_of(&self, input: Input) -> Class {
        input.class(&self.registers)
    }

    /// Copies blocks, with the edges among them. The copies define the same registers, until
    /// `restore_ssa`. Gives the copy of the first; the others follow it.
    pub fn duplicate(&mut self, blocks: &[usize]) -> usize {
        let first = self.blocks.len();
        for &original in blocks {
            let mut copy = self.blocks[original].clone();
            for edge in copy.end.edges_mut() {
                edge.to = blocks.binary_search(&edge.to).map_or(edge.to, |at| first + at);
            }
            self.add(copy);
        }
        first
    }

    pub fn substitute(&mut self, table: &[Option<Input>]) {
        for block in &mut self.blocks {
            block.map_inputs(&mut |input| resolved(table, input));
        }
    }

    /// One for each edge.
    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (at, block) in self.blocks.iter().enumerate() {
            for edge in block.end.edges() {
                predecessors[edge.to].push(at);
            }
        }
        predecessors
    }

    pub fn use_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.registers.len()];
        for block in &self.blocks {
            for input in block.steps.iter().flat_map(|it| &it.inputs).chain(block.end.inputs()) {
                if let Input::Register(register) = input {
                    counts[register.0] += 1;
                }
            }
        }
        counts
    }

    /// Puts the blocks in reverse postorder, without those that nothing reaches.
    pub fn sort(&mut self) {
        let mut places = vec![usize::MAX; self.blocks.len()];
        let (mut order, mut path) = (Vec::new(), vec![(0, 0)]);
        while let Some((block, visited)) = path.pop() {
            let edges = self.blocks[block].end.edges();
            places[block] = 0;
            if visited == edges.len() {
                order.push(block);
                continue;
            }
            path.push((block, visited + 1));
            let next = edges[edges.len() - 1 - visited].to;
            if places[next] == usize::MAX {
                path.push((next, 0));
            }
        }
        order.reverse();
        order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
        self.blocks = order.iter().map(|&it| std::mem::take(&mut self.blocks[it])).collect();
        for edge in self.blocks.iter_mut().flat_map(|block| block.end.edges_mut()) {
            edge.to = places[edge.to];
        }
    }
}

impl Sources {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.registers.len();
        let (mut homes, mut formulas) = (vec![0; count], vec![None; count]);
        for (at, block) in graph.blocks.iter().enumerate() {
            block.parameters.iter().for_each(|register| homes[register.0] = at);
            for step in &block.steps {
                step.results.iter().for_each(|register| homes[register.0] = at);
                if let Op::Elementwise(op) = step.op {
                    formulas[step.results[0].0] = Some(Formula::new(op, &step.inputs));
                }
            }
        }
        Self { classes: graph.registers.clone(), homes, formulas }
    }

    /// A constant's is the first block.
    pub fn home(&self, input: Input) -> usize {
        input.register().map_or(0, |register| self.homes[register.0])
    }

    pub fn define(&mut self, register: Register, op: Elementwise, inputs: &[Input]) {
        self.formulas[register.0] = Some(Formula::new(op, inputs));
    }

    /// Learns of the registers that the graph has gained, as values of this block.
    pub fn catch_up(&mut self, graph: &Graph, home: usize) {
        self.classes.extend_from_slice(&graph.registers[self.classes.len()..]);
        self.homes.resize(self.classes.len(), home);
        self.formulas.resize(self.classes.len(), None);
    }
}

impl Definitions for Sources {
    fn class_of(&self, input: Input) -> Class {
        input.class(&self.classes)
    }

    fn formula(&self, input: Input) -> Option<Formula> {
        *self.formulas.get(input.register()?.0)?
    }
}
