//! What may depend on what, in statements that have just been emitted and in all that they call.
//!
//! It ignores the order of statements, so it only ever overestimates. Each slot is two ports: its
//! value, and the writes that are made through it. Values flow forwards, and writes flow backwards
//! to every slot that may name the same storage. A function is summarised as the edges between the
//! ports of its parameters and of its results.

use crate::budget;
use std::rc::Rc;

use julia_program::{
    Action, BinaryOp, Block, ElementType, Elementwise, End, Function, FunctionId, Label, Operand,
    Primitive, Slot, Statement, UnaryOp,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Port {
    Value(Slot),
    Writes(Slot),
    /// Leads to the writes to arrays.
    Mutation,
    /// Leads to those of them that change a length.
    Resizing,
    /// Leads to the writes to cells.
    Assignment,
    /// `Mutation` leads here if values may pass through references, which are not followed.
    Hidden,
    /// Leads from the writes to arrays that come out of containers, to all that go into any.
    Contained,
}

const CAUSES: [Port; 4] = [Port::Mutation, Port::Resizing, Port::Assignment, Port::Contained];

/// What a path does to a derivative. A path is as bad as its worst edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Passage {
    Smooth,
    /// For a write: to an array that is an element of this one.
    Within,
    /// Through an operation on bits, which has none.
    Flat,
    /// Into the bits of a float, which may well need one.
    Forged,
}

type Reached = FxHashSet<(Port, Passage)>;

#[derive(Default)]
pub struct Dependence {
    edges: FxHashMap<Port, Vec<(Port, Passage)>>,
}

struct Summary {
    /// The slots that stand for the results come after all others.
    first_result: u32,
    edges: Vec<(Port, Port, Passage)>,
}

struct Builder<'a> {
    functions: &'a [Function],
    /// `None` for a function that is still being inferred or summarised.
    summaries: FxHashMap<FunctionId, Option<Rc<Summary>>>,
}

type Targets = FxHashMap<Label, Vec<Slot>>;

impl Dependence {
    pub fn new(
        statements: &[Statement],
        functions: &[Function],
        unfinished: &[FunctionId],
    ) -> Self {
        let summaries = unfinished.iter().map(|&id| (id, None)).collect();
        let (mut builder, mut graph) = (Builder { functions, summaries }, Self::default());
        builder.statements(&mut graph, statements, &mut Targets::default());
        graph
    }

    pub fn reached_from(&self, start: Port) -> Reached {
        let follows_values = !CAUSES.contains(&start);
        let (mut reached, mut pending) = (Reached::default(), vec![(start, Passage::Smooth)]);
        while let Some((port, so_far)) = pending.pop() {
            budget::spend(budget::STATEMENT);
            let is_followed = follows_values || !matches!(port, Port::Value(_));
            if !is_followed || !reached.insert((port, so_far)) {
                continue;
            }
            if let Port::Writes(slot) = port {
                pending.push((Port::Value(slot), so_far));
            }
            let edges = self.edges.get(&port).into_iter().flatten();
            pending.extend(edges.map(|&(next, passage)| (next, so_far.max(passage))));
        }
        reached
    }

    pub fn has_hidden_paths(&self) -> bool {
        self.reached_from(Port::Mutation).iter().any(|found| found.0 == Port::Hidden)
    }

    /// Whether a write of this kind may reach the operand's storage.
    pub fn is_written(&self, cause: Port, operand: Operand) -> bool {
        self.reaches(cause, operand, Passage::Smooth)
    }

    /// The same for the arrays that it holds, if it holds any.
    pub fn is_written_within(&self, operand: Operand) -> bool {
        self.reaches(Port::Mutation, operand, Passage::Within)
    }

    fn reaches(&self, cause: Port, operand: Operand, passage: Passage) -> bool {
        let reached = self.reached_from(cause);
        slots(&[operand]).any(|slot| reached.contains(&(Port::Writes(slot), passage)))
    }

    /// These go into a container, or with `Within` their elements do.
    fn contain(&mut self, values: &[Operand], passage: Passage) {
        slots(values).for_each(|slot| self.link(Port::Contained, Port::Writes(slot), passage));
    }

    fn link(&mut self, from: Port, to: Port, passage: Passage) {
        budget::spend(budget::STATEMENT);
        self.edges.entry(from).or_default().push((to, passage));
    }

    fn flow(&mut self, sources: &[Operand], to: Port, passage: Passage) {
        slots(sources).for_each(|source| self.link(Port::Value(source), to, passage));
    }

    /// `slot` may be the very value, and so the storage, that `source` is.
    fn alias(&mut self, source: Operand, slot: Slot) {
        if let Operand::Slot(source) = source {
            self.link(Port::Value(source), Port::Value(slot), Passage::Smooth);
            self.link(Port::Writes(slot), Port::Writes(source), Passage::Smooth);
        }
    }

    fn write(&mut self, cause: Port, target: Operand, values: &[Operand]) {
        if let Operand::Slot(target) = target {
            self.link(cause, Port::Writes(target), Passage::Smooth);
            self.flow(values, Port::Writes(target), Passage::Smooth);
        }
    }

    fn primitive(&mut self, primitive: &Primitive, operands: &[Operand], results: &[Slot]) {
        use Primitive::*;
        match *primitive {
            Pack | Box { .. } => self.contain(operands, Passage::Smooth),
            Write { inner: 1.. } => self.contain(&operands[1..2], Passage::Smooth),
            Overwrite | Scatter { inner: 1.., .. } => {
                self.contain(&operands[1..2], Passage::Within)
            }
            Copy | Concatenate { .. } => self.contain(operands, Passage::Within),
            Read { inner: 1.. } | Unbox { .. } => {
                for &result in results {
                    self.link(Port::Writes(result), Port::Contained, Passage::Smooth);
                }
            }
            _ => {}
        }
        let (sources, passage) = match primitive {
            Elementwise(op) => match passage_of(*op) {
                Some(passage) => (operands, passage),
                None => return,
            },
            Size(_)
            | Allocate(_)
            | SortPermutation
            | SameStorage
            | Identical
            | Address
            | RandomState
            | Entropy
            | Detach
            | Host(_)
            | Ask { .. }
            | IsNew
            | Remember
            | CopyTies
            | Catch(_)
            | Thrown
            | Recall { .. } => return,
            Ignore => {
                if let Operand::Slot(source) = operands[0] {
                    self.link(Port::Writes(results[0]), Port::Writes(source), Passage::Smooth);
                }
                return;
            }
            Reshape { .. } | Load | NewCell => return self.alias(operands[0], results[0]),
            Write { .. } | Overwrite | Scatter { .. } => {
                return self.write(Port::Mutation, operands[0], &operands[1..2]);
            }
            Resize { .. } => {
                self.write(Port::Resizing, operands[0], &[]);
                return self.write(Port::Mutation, operands[0], &[]);
            }
            Box { .. } | Unbox { .. } => {
                return self.link(Port::Mutation, Port::Hidden, Passage::Smooth);
            }
            Read { inner: 1.. } => {
                self.link(Port::Writes(results[0]), Port::Hidden, Passage::Smooth);
                if let Operand::Slot(array) = operands[0] {
                    self.link(Port::Writes(results[0]), Port::Writes(array), Passage::Within);
                }
                (&operands[..1], Passage::Smooth)
            }
            Store => {
                // What is written through a later load of the cell is written to this value.
                if let [Operand::Slot(cell), Operand::Slot(value)] = *operands {
                    self.link(Port::Value(cell), Port::Writes(value), Passage::Smooth);
                    self.link(Port::Writes(cell), Port::Writes(value), Passage::Smooth);
                }
                return self.write(Port::Assignment, operands[0], &operands[1..]);
            }
            Read { .. } | Reduce(_) | ReduceWindow(_) | Attention => {
                (&operands[..1], Passage::Smooth)
            }
            Convolution => (&operands[..2], Passage::Smooth),
            CustomRule => (&operands[2..1 + operands.len() / 2], Passage::Smooth),
            _ => (operands, Passage::Smooth),
        };
        results.iter().for_each(|&result| self.flow(sources, Port::Value(result), passage));
    }
}

fn slots(operands: &[Operand]) -> impl Iterator<Item = Slot> {
    operands.iter().filter_map(|operand| match operand {
        Operand::Slot(slot) => Some(*slot),
        _ => None,
    })
}

fn passage_of(op: Elementwise) -> Option<Passage> {
    use BinaryOp::{And, Or, ShiftLeft, ShiftRightArithmetic, ShiftRightLogical, Xor};
    Some(match op {
        Elementwise::Compare(_) | Elementwise::Convert(ElementType::Bool) => return None,
        Elementwise::Bitcast(to) if to.is_float() => Passage::Forged,
        Elementwise::Bitcast(_)
        | Elementwise::Unary(UnaryOp::Not | UnaryOp::CountOnes | UnaryOp::LeadingZeros)
        | Elementwise::Binary(And | Or | Xor)
        | Elementwise::Binary(ShiftLeft | ShiftRightArithmetic | ShiftRightLogical) => {
            Passage::Flat
        }
        _ => Passage::Smooth,
    })
}

impl Builder<'_> {
    fn block(&mut self, graph: &mut Dependence, block: &Block, targets: &mut Targets) {
        self.statements(graph, &block.statements, targets);
        if let End::Jump(label, operands) = &block.end {
            for (&operand, &slot) in operands.iter().zip(targets.get(label).into_iter().flatten()) {
                graph.alias(operand, slot);
            }
        }
    }

    fn statements(&mut self, graph: &mut Dependence, all: &[Statement], targets: &mut Targets) {
        for Statement { results, action, .. } in all {
            match action {
                Action::Primitive(primitive, operands) => {
                    graph.primitive(primitive, operands, results);
                }
                Action::Call(callee, arguments) => self.call(graph, *callee, arguments, results),
                Action::Global(_) => {}
                Action::If { label, .. }
                | Action::Scope { label, .. }
                | Action::Try { label, .. } => {
                    targets.insert(*label, results.clone());
                }
                Action::Map(map) => {
                    targets.insert(map.label, results.clone());
                    let nested = results.iter().zip(&map.elements).filter(|it| it.1.rank.is_some());
                    let nested: Vec<_> = nested.map(|it| Operand::Slot(*it.0)).collect();
                    // Each is an alias of its elements.
                    graph.contain(&nested, Passage::Smooth);
                }
                Action::Loop(looped) => {
                    targets.insert(looped.repeat, looped.carried.clone());
                    targets.insert(looped.leave, results.clone());
                    for (at, &carried) in looped.carried.iter().enumerate() {
                        graph.alias(looped.initial[at], carried);
                        graph.alias(Operand::Slot(carried), results[at]);
                    }
                }
            }
            action.blocks().for_each(|block| self.block(graph, block, targets));
        }
    }

    fn call(
        &mut self,
        graph: &mut Dependence,
        id: FunctionId,
        inputs: &[Operand],
        results: &[Slot],
    ) {
        let Some(summary) = self.summary(id, results.len()) else {
            // A recursive call. What it writes shows in the body that is being summarised.
            for &input in inputs {
                results.iter().for_each(|&result| graph.alias(input, result));
                if let Operand::Slot(input) = input {
                    graph.flow(inputs, Port::Value(input), Passage::Smooth);
                }
            }
            return;
        };
        let outer_slot = |slot: Slot| match slot.0.checked_sub(summary.first_result) {
            Some(position) => results.get(position as usize).copied(),
            None => slots(&inputs[slot.index()..=slot.index()]).next(),
        };
        let outer = |port| match port {
            Port::Value(slot) => outer_slot(slot).map(Port::Value),
            Port::Writes(slot) => outer_slot(slot).map(Port::Writes),
            _ => Some(port),
        };
        for &(from, to, passage) in &summary.edges {
            if let (Some(from), Some(to)) = (outer(from), outer(to)) {
                graph.link(from, to, passage);
            }
        }
    }

    fn summary(&mut self, id: FunctionId, result_count: usize) -> Option<Rc<Summary>> {
        if let Some(known) = self.summaries.get(&id) {
            return known.clone();
        }
        self.summaries.insert(id, None);
        let function = &self.functions[id.index()];
        let (parameters, first_result) = (0..function.parameter_count, function.slot_count);
        let results: Vec<_> = (first_result..).take(result_count).map(Slot).collect();
        let mut targets = Targets::from_iter([(Label::RETURN, results.clone())]);
        let mut graph = Dependence::default();
        self.block(&mut graph, &function.body, &mut targets);

        let starts = parameters.clone().map(|slot| Port::Value(Slot(slot)));
        let starts = starts.chain(results.into_iter().map(Port::Writes));
        let mut edges = Vec::new();
        for start in starts.chain(CAUSES) {
            let leaves = |port| match port {
                Port::Value(slot) => slot.0 >= first_result,
                Port::Writes(slot) => parameters.contains(&slot.0),
                _ => port != start && matches!(port, Port::Hidden | Port::Contained),
            };
            let ends = graph.reached_from(start).into_iter().filter(|end| leaves(end.0));
            edges.extend(ends.map(|(end, passage)| (start, end, passage)));
        }
        let summary = Some(Rc::new(Summary { first_result, edges }));
        self.summaries.insert(id, summary.clone());
        summary
    }
}
