//! A function as a graph of steps, which the analyses can walk in either direction.
//!
//! Steps are numbered in the order of the source, so a construct is a range of them, and the only
//! edges that go backwards lead to the head of a loop. A `Map` is laid out as a loop too.
//!
//! The same pass notes which slots merely pass another operand on, as graph building sees it: a
//! merge of one value, a carried slot that no trip changes, a result that is the call's argument.
//! A slot is only ever forwarded to one that is not forwarded yet, so the chains have no cycles.

use super::call_graph::CallGraph;
use crate::{
    Action, Block, End, FunctionId, Label, Loop, Map, Operand, Primitive, Program, SiteId, Slot,
    Statement,
};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StepId(pub u32);

impl StepId {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub enum Kind<'p> {
    /// Defines the parameters.
    Entry,
    Primitive(&'p Primitive),
    Call(FunctionId),
    /// Reads what this initialiser returned.
    Global(FunctionId),
    /// Its operand is the condition. That of a `Map` or a `Try` has none.
    Branch,
    /// Passes its operands to the results of the next step.
    Jump,
    /// Where the jumps to a label meet. The construct begins at `start`.
    Join {
        start: StepId,
    },
    /// Where each trip begins. The loop stops short of `end`. A `Map` has no `condition`, and
    /// its results, the indices, are passed by no jump.
    Head {
        label: Label,
        condition: Option<Slot>,
        end: StepId,
    },
    /// Makes the arrays of a `Map`. Its operands are the sizes.
    MapStart,
    /// Its operands are the arrays that a `Map`'s body gives. The step before has all that it gives.
    MapElements {
        start: StepId,
    },
    /// A throw, or an end that is never reached.
    Stop,
}

pub struct Step<'p> {
    pub kind: Kind<'p>,
    pub operands: Cow<'p, [Operand]>,
    pub results: Cow<'p, [Slot]>,
    pub site: Option<SiteId>,
    /// How many loops enclose it. A head is inside its loop.
    pub depth: u32,
    pub next: Vec<StepId>,
    pub previous: Vec<StepId>,
}

#[derive(Default)]
pub struct Flow<'p> {
    /// The last one joins the returns. An unreachable function has none.
    pub steps: Vec<Step<'p>>,
    /// The step that defines each slot, and which of its results it is. There are extra slots for
    /// the function's results, the conditions of loops and the elements of maps.
    pub definitions: Vec<(StepId, usize)>,
    forwarded: Vec<Option<Operand>>,
}

impl<'p> Flow<'p> {
    pub fn step(&self, id: StepId) -> &Step<'p> {
        &self.steps[id.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (StepId, &Step<'p>)> {
        (0..).map(StepId).zip(&self.steps)
    }

    pub fn exit(&self) -> StepId {
        StepId(self.steps.len() as u32 - 1)
    }

    /// The earliest operand that is known to have the same value.
    pub fn resolve(&self, mut operand: Operand) -> Operand {
        while let Operand::Slot(slot) = operand
            && let Some(source) = self.forwarded[slot.index()]
        {
            operand = source;
        }
        operand
    }

    /// How many loops enclose the operand's definition.
    pub fn depth(&self, operand: Operand) -> u32 {
        match operand {
            Operand::Slot(slot) => self.step(self.definitions[slot.index()].0).depth,
            _ => 0,
        }
    }

    /// What `jump` passes as the result at `position`.
    pub fn passed(&self, jump: StepId, position: usize) -> Operand {
        self.step(jump).operands.get(position).map_or(Operand::Undefined, |&it| self.resolve(it))
    }

    /// Forwards the results of a join or a head that can only be one value, from within `depth`
    /// loops. A value from a deeper loop may differ with the trip that gave it.
    fn forward_merges(&mut self, id: StepId, depth: u32) {
        for position in 0..self.step(id).results.len() {
            let step = self.step(id);
            let slot = step.results[position];
            let mut values = (step.previous.iter().map(|&jump| self.passed(jump, position)))
                .filter(|&value| value != Operand::Undefined && value != Operand::Slot(slot));
            let first = values.next().unwrap_or(Operand::Undefined);
            if values.all(|value| value == first) && self.depth(first) <= depth {
                self.forwarded[slot.index()] = Some(first);
            }
        }
    }
}

/// One flow for each function of the program.
pub fn build<'p>(program: &'p Program, graph: &CallGraph) -> Vec<Flow<'p>> {
    let mut flows: Vec<_> = program.functions.iter().map(|_| Flow::default()).collect();
    for &id in &graph.order {
        let function = &program.functions[id.index()];
        let mut builder = Builder {
            program,
            finished: &flows,
            flow: Flow::default(),
            jumps: FxHashMap::default(),
            current: None,
            site: None,
            depth: 0,
        };
        builder.new_slots(function.slot_count as usize);
        builder.push(Kind::Entry, &[], (0..function.parameter_count).map(Slot).collect::<Vec<_>>());
        builder.block(&function.body);
        let first_return = builder.jumps.get(&Label::RETURN).and_then(|jumps| jumps.first());
        let count = first_return.map_or(0, |&jump| builder.flow.step(jump).operands.len());
        let results = builder.new_slots(count);
        builder.join(Label::RETURN, StepId::ENTRY, results);
        flows[id.index()] = builder.flow;
    }
    flows
}

struct Builder<'p, 'a> {
    program: &'p Program,
    finished: &'a [Flow<'p>],
    flow: Flow<'p>,
    /// The jumps to each label that is still open.
    jumps: FxHashMap<Label, Vec<StepId>>,
    /// The step that falls through to the next one pushed.
    current: Option<StepId>,
    site: Option<SiteId>,
    depth: u32,
}

impl<'p> Builder<'p, '_> {
    fn new_slots(&mut self, count: usize) -> Vec<Slot> {
        let first = self.flow.definitions.len();
        self.flow.definitions.resize(first + count, (StepId::ENTRY, 0));
        self.flow.forwarded.resize(first + count, None);
        (first as u32..(first + count) as u32).map(Slot).collect()
    }

    fn next_id(&self) -> StepId {
        StepId(self.flow.steps.len() as u32)
    }

    fn push(
        &mut self,
        kind: Kind<'p>,
        operands: impl Into<Cow<'p, [Operand]>>,
        results: impl Into<Cow<'p, [Slot]>>,
    ) -> StepId {
        let (id, operands, results) = (self.next_id(), operands.into(), results.into());
        for (position, slot) in results.iter().enumerate() {
            self.flow.definitions[slot.index()] = (id, position);
        }
        let (site, depth, next, previous) = (self.site, self.depth, Vec::new(), Vec::new());
        self.flow.steps.push(Step { kind, operands, results, site, depth, next, previous });
        if let Some(current) = self.current.replace(id) {
            self.link(current, id);
        }
        id
    }

    fn link(&mut self, from: StepId, to: StepId) {
        self.flow.steps[from.index()].next.push(to);
        self.flow.steps[to.index()].previous.push(from);
    }

    fn jump(&mut self, label: Label, operands: impl Into<Cow<'p, [Operand]>>) {
        let id = self.push(Kind::Jump, operands, &[]);
        self.jumps.entry(label).or_default().push(id);
        self.current = None;
    }

    fn close(&mut self, label: Label, target: StepId) {
        for jump in self.jumps.remove(&label).unwrap_or_default() {
            self.link(jump, target);
        }
    }

    fn join(&mut self, label: Label, start: StepId, results: impl Into<Cow<'p, [Slot]>>) {
        let id = self.push(Kind::Join { start }, &[], results);
        self.close(label, id);
        self.flow.forward_merges(id, self.depth);
    }

    fn block(&mut self, block: &'p Block) {
        let outer = self.site;
        for statement in &block.statements {
            self.site = statement.site.or(outer);
            self.statement(statement);
        }
        self.site = outer;
        if let End::Jump(label, operands) = &block.end {
            self.jump(*label, operands);
        } else {
            self.push(Kind::Stop, &[], &[]);
            self.current = None;
        }
    }

    fn statement(&mut self, statement: &'p Statement) {
        let (start, results) = (self.next_id(), &statement.results[..]);
        match &statement.action {
            Action::Primitive(primitive, operands) => {
                self.push(Kind::Primitive(primitive), operands, results);
            }
            Action::Call(callee, arguments) => {
                self.push(Kind::Call(*callee), arguments, results);
                self.forward_results(*callee, arguments, results);
            }
            Action::Global(index) => {
                let initialiser = self.program.globals[*index as usize];
                self.push(Kind::Global(initialiser), &[], results);
                self.forward_results(initialiser, &[], results);
            }
            Action::If { label, condition, then_block, else_block } => {
                self.push(Kind::Branch, std::slice::from_ref(condition), &[]);
                self.block(then_block);
                self.current = Some(start);
                self.block(else_block);
                self.join(*label, start, results);
            }
            Action::Scope { label, body } => {
                self.block(body);
                self.join(*label, start, results);
            }
            Action::Try { label, body, handler } => {
                self.push(Kind::Branch, &[], &[]);
                self.block(body);
                self.current = Some(start);
                self.block(handler);
                self.join(*label, start, results);
            }
            Action::Loop(looped) => self.while_loop(looped, results),
            Action::Map(map) => self.map(map, results),
        }
    }

    fn forward_results(&mut self, callee: FunctionId, arguments: &[Operand], results: &[Slot]) {
        // Within a cycle of calls, the callee may have no flow yet.
        let callee = &self.finished[callee.index()];
        let Some(exit) = callee.steps.last() else { return };
        for (result, &returned) in results.iter().zip(exit.results.iter()) {
            self.flow.forwarded[result.index()] = match callee.resolve(Operand::Slot(returned)) {
                Operand::Slot(slot) => arguments.get(slot.index()).map(|&it| self.flow.resolve(it)),
                known => Some(known),
            };
        }
    }

    fn while_loop(&mut self, looped: &'p Loop, results: &'p [Slot]) {
        let start = self.push(Kind::Jump, &looped.initial, &[]);
        self.depth += 1;
        let head = self.push(Kind::Stop, &[], &looped.carried);
        self.block(&looped.condition);
        let condition = self.new_slots(1)[0];
        self.join(looped.test, StepId(head.0 + 1), vec![condition]);
        let branch = self.push(Kind::Branch, vec![Operand::Slot(condition)], &[]);
        let carried: Vec<_> = looped.carried.iter().map(|&slot| Operand::Slot(slot)).collect();
        self.jump(looped.leave, carried);
        self.current = Some(branch);
        self.block(&looped.body);
        self.close(looped.repeat, head);
        self.end_loop(head, looped.repeat, Some(condition));
        self.flow.forward_merges(head, self.depth);
        self.join(looped.leave, start, results);
    }

    fn map(&mut self, map: &'p Map, results: &'p [Slot]) {
        let start = self.push(Kind::MapStart, &map.sizes, results);
        self.push(Kind::Jump, &[], &[]);
        self.depth += 1;
        let head = self.push(Kind::Stop, &[], &map.indices);
        let branch = self.push(Kind::Branch, &[], &[]);
        let leave = self.push(Kind::Jump, &[], &[]);
        self.current = Some(branch);
        self.block(&map.body);
        let given = self.new_slots(map.elements.len());
        let arrays = given.iter().zip(&map.elements).filter(|(_, element)| element.rank.is_some());
        let arrays: Vec<_> = arrays.map(|(&slot, _)| Operand::Slot(slot)).collect();
        self.join(map.label, StepId(leave.0 + 1), given);
        self.push(Kind::MapElements { start }, arrays, &[]);
        let repeat = self.push(Kind::Jump, &[], &[]);
        self.link(repeat, head);
        self.end_loop(head, map.label, None);
        self.current = Some(leave);
        self.push(Kind::Join { start }, &[], &[]);
    }

    /// A head is pushed as a placeholder, since its `end` is known only now.
    fn end_loop(&mut self, head: StepId, label: Label, condition: Option<Slot>) {
        self.flow.steps[head.index()].kind = Kind::Head { label, condition, end: self.next_id() };
        self.depth -= 1;
    }
}
