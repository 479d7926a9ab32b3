//! Binding times: which scalars graph building has to know.
//!
//! Static operands, the sizes of maps and the guards of recursive calls are demanded, and demands
//! spread backwards through data and control. A *goal* is one question about one function: what it
//! needs in order to run at all, or to know one result, or one cell on return. A goal is answered
//! once, by the inputs that it reaches, and each call that asks it demands those of its own
//! arguments. So one caller's demand never reaches another's arguments.
//!
//! A *fact* says that a goal needs a node. There are finitely many, and the worklist takes each
//! once, which also settles recursion. Only what is demanded is ever visited.

mod contents;
mod explain;

use super::alias::{Aliases, Place, Places};
use super::call_graph::CallGraph;
use super::cells::{self, Cell};
use super::control::{Arrival, deciding_conditions};
use super::flow::{Flow, Kind, Step, StepId};
use super::refusal::Finding;
use crate::Reason;
use crate::budget;
use crate::{Elementwise, FunctionId, Label, Operand, Primitive, Slot, UnaryOp};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub struct BindingTimes {
    /// Slots of the entry.
    pub static_parameters: FxHashSet<u32>,
    /// Loops by their `repeat`, and maps by their label.
    pub unrolled: FxHashSet<(FunctionId, Label)>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Goal {
    function: FunctionId,
    question: Question,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Run,
    Result(usize),
    /// A cell of the function's summary, on return.
    Contents(Place),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Input {
    Value(u32),
    /// What is on entry in the cell that `depth` loads from the parameter give.
    Contents {
        parameter: u32,
        depth: u8,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// The result or the contents that the goal asks for.
    Answer,
    /// The static operands of a step.
    Sizes(StepId),
    /// The conditions that guard a recursive call.
    Guards(StepId),
    /// What a call passes for an input that its callee needs in order to run.
    Argument(StepId, Input),
    /// A scalar's value, or which cell a slot names.
    Slot(Slot),
    /// A cell's contents, as this step left them.
    Version(CellId, StepId),
    Input(Input),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fact {
    goal: Goal,
    node: Node,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CellId(usize);

#[derive(Default)]
struct Answer {
    inputs: Vec<Input>,
    /// The facts that wait on the goal, each with its call.
    askers: Vec<(Fact, StepId)>,
}

/// A fact that graph building cannot know.
#[derive(Clone, Copy)]
struct Culprit {
    fact: Fact,
    kind: Reason,
}

struct Solver<'a> {
    flows: &'a [Flow<'a>],
    aliases: &'a [Aliases],
    /// Every fact, with those that led to it.
    needed_by: FxHashMap<Fact, Vec<Fact>>,
    pending: Vec<Fact>,
    answers: FxHashMap<Goal, Answer>,
    /// The calls of each function, which all ask `Question::Run`.
    calls: Vec<Vec<(FunctionId, StepId)>>,
    cell_ids: FxHashMap<(FunctionId, Cell), CellId>,
    cells: Vec<(Cell, Vec<Option<StepId>>)>,
    unrolled: FxHashSet<(FunctionId, Label)>,
    culprits: Vec<Culprit>,
}

pub fn analyse(
    flows: &[Flow],
    aliases: &[Aliases],
    graph: &CallGraph,
    entry: FunctionId,
) -> BindingTimes {
    let mut solver = Solver {
        flows,
        aliases,
        needed_by: FxHashMap::default(),
        pending: Vec::new(),
        answers: FxHashMap::default(),
        calls: vec![Vec::new(); flows.len()],
        cell_ids: FxHashMap::default(),
        cells: Vec::new(),
        unrolled: FxHashSet::default(),
        culprits: Vec::new(),
    };
    for &function in &graph.order {
        solver.seed(function, graph);
    }
    while let Some(fact) = solver.pending.pop() {
        solver.follow(fact);
    }
    let inputs = solver.answers.get(&Goal::run(entry)).into_iter().flat_map(|it| &it.inputs);
    let static_parameters = inputs
        .filter_map(|input| match *input {
            Input::Value(parameter) => Some(parameter),
            Input::Contents { .. } => None,
        })
        .collect();
    let findings = explain::findings(&solver);
    BindingTimes { static_parameters, unrolled: solver.unrolled, findings }
}

impl Goal {
    fn run(function: FunctionId) -> Self {
        Self { function, question: Question::Run }
    }
}

fn static_operands<'a>(step: &'a Step) -> &'a [Operand] {
    match step.kind {
        Kind::MapStart | Kind::Primitive(Primitive::Allocate(_)) => &step.operands,
        Kind::Primitive(
            Primitive::Reshape { .. }
            | Primitive::Reduce(_)
            | Primitive::ReduceWindow(_)
            | Primitive::SortPermutation,
        ) => &step.operands[1..],
        Kind::Primitive(Primitive::Convolution) => &step.operands[2..],
        _ => &[],
    }
}

impl<'a> Solver<'a> {
    fn flow(&self, fact: Fact) -> &'a Flow<'a> {
        &self.flows[fact.goal.function.index()]
    }

    fn own_aliases(&self, fact: Fact) -> &'a Aliases {
        &self.aliases[fact.goal.function.index()]
    }

    fn add(&mut self, goal: Goal, node: Node) -> &mut Vec<Fact> {
        budget::spend(budget::STATEMENT);
        let fact = Fact { goal, node };
        self.needed_by.entry(fact).or_insert_with(|| {
            self.pending.push(fact);
            Vec::new()
        })
    }

    fn need(&mut self, by: Fact, node: Node) {
        self.add(by.goal, node).push(by);
    }

    fn need_all(&mut self, by: Fact, operands: &[Operand]) {
        for &operand in operands {
            if let Operand::Slot(slot) = self.flow(by).resolve(operand) {
                self.need(by, Node::Slot(slot));
            }
        }
    }

    fn refuse(&mut self, fact: Fact, kind: Reason) {
        self.culprits.push(Culprit { fact, kind });
    }

    fn seed(&mut self, function: FunctionId, graph: &CallGraph) {
        let (flow, goal) = (&self.flows[function.index()], Goal::run(function));
        let mut recursive = Vec::new();
        for (id, step) in flow.iter() {
            if let Kind::Call(callee) = step.kind {
                self.calls[callee.index()].push((function, id));
                if graph.is_recursive(function, callee) {
                    recursive.push(id);
                }
            } else if !static_operands(step).is_empty() {
                self.add(goal, Node::Sizes(id));
            }
        }
        // The guards are those that choose between recursing and returning.
        let Some(&first) = recursive.first() else { return };
        let returns = flow.step(flow.exit()).previous.iter().map(|&id| (id, Arrival::Value(false)));
        let arrivals = returns.chain(recursive.iter().map(|&id| (id, Arrival::Value(true))));
        let guards = deciding_conditions(flow, StepId::ENTRY..flow.exit(), arrivals);
        self.add(goal, Node::Guards(first));
        self.need_all(Fact { goal, node: Node::Guards(first) }, &guards);
    }

    fn follow(&mut self, fact: Fact) {
        let flow = self.flow(fact);
        match fact.node {
            Node::Answer => self.follow_question(fact),
            Node::Sizes(id) => self.need_all(fact, static_operands(flow.step(id))),
            Node::Guards(_) => {}
            Node::Argument(call, input) => self.need_argument(fact, call, input),
            Node::Slot(slot) => self.follow_slot(fact, slot),
            Node::Version(cell, id) => self.follow_version(fact, cell, id),
            Node::Input(input) => self.tell_callers(fact.goal, input),
        }
    }

    fn follow_question(&mut self, fact: Fact) {
        let flow = self.flow(fact);
        match fact.goal.question {
            Question::Run => {}
            Question::Result(position) => {
                if let Some(&slot) = flow.step(flow.exit()).results.get(position) {
                    self.need_all(fact, &[Operand::Slot(slot)]);
                }
            }
            Question::Contents(place) => {
                let cell = match place {
                    Place::Input { parameter, depth } => Cell {
                        places: Places::from([place]),
                        name: (depth == 0).then_some(Operand::Slot(Slot(parameter))),
                    },
                    Place::Made { .. } => {
                        let exported = self.own_aliases(fact).exported.iter();
                        let made = exported.filter(|&(_, &name)| name == place);
                        Cell { places: made.map(|(&local, _)| local).collect(), name: None }
                    }
                };
                let cell = self.cell_id(fact, cell);
                self.need_version(fact, cell, flow.exit());
            }
        }
    }

    fn ask(&mut self, by: Fact, call: StepId, function: FunctionId, question: Question) {
        let goal = Goal { function, question };
        self.add(goal, Node::Answer);
        let answer = self.answers.entry(goal).or_default();
        answer.askers.push((by, call));
        for input in answer.inputs.clone() {
            self.need_argument(by, call, input);
        }
    }

    fn tell_callers(&mut self, goal: Goal, input: Input) {
        let answer = self.answers.entry(goal).or_default();
        answer.inputs.push(input);
        for (asker, call) in answer.askers.clone() {
            self.need_argument(asker, call, input);
        }
        if goal.question == Question::Run {
            for (caller, call) in self.calls[goal.function.index()].clone() {
                self.add(Goal::run(caller), Node::Argument(call, input));
            }
        }
    }

    fn need_argument(&mut self, by: Fact, call: StepId, input: Input) {
        let (flow, own) = (self.flow(by), self.own_aliases(by));
        let step = flow.step(call);
        match input {
            Input::Value(parameter) => self.need_all(by, &[step.operands[parameter as usize]]),
            Input::Contents { parameter, depth } => {
                let argument = step.operands[parameter as usize];
                // The callee was analysed as if its input cells were all different.
                let places = own.places(argument, depth);
                let names = cells::assigned_by_call(flow, own, self.aliases, call, &places);
                let asked = Place::Input { parameter, depth };
                if names.iter().any(|&name| matches!(name, Place::Input { .. }) && name != asked) {
                    self.refuse(by, Reason::SizeFromMutableState);
                }
                self.need_contents(by, argument, depth, call);
            }
        }
    }

    fn follow_slot(&mut self, fact: Fact, slot: Slot) {
        let flow = self.flow(fact);
        let (id, position) = flow.definitions[slot.index()];
        let step = flow.step(id);
        match step.kind {
            Kind::Entry => self.need(fact, Node::Input(Input::Value(slot.0))),
            Kind::Primitive(
                Primitive::Read { .. }
                | Primitive::RandomState
                | Primitive::Entropy
                | Primitive::Host(_)
                | Primitive::Ask { .. }
                | Primitive::IsDebugging
                | Primitive::SameStorage
                | Primitive::Identical
                | Primitive::Address
                | Primitive::Backward { .. }
                | Primitive::CustomRule
                | Primitive::ReplicaIndex
                | Primitive::CrossReplicaSum
                | Primitive::Elementwise(Elementwise::Unary(UnaryOp::Erf)),
            ) => self.refuse(fact, Reason::SizeDependsOnValues),
            Kind::Primitive(
                Primitive::Elementwise(_)
                | Primitive::Accumulate
                | Primitive::HighProduct
                | Primitive::WideQuotient
                | Primitive::Watch
                | Primitive::Detach
                | Primitive::Placeholder
                | Primitive::Seed,
            ) => {
                self.need_all(fact, &step.operands);
            }
            Kind::Primitive(Primitive::Load) => {
                self.need_all(fact, &step.operands);
                self.need_contents(fact, step.operands[0], 0, id);
            }
            Kind::Call(callee) | Kind::Global(callee) => {
                self.ask(fact, id, callee, Question::Result(position));
            }
            Kind::Join { start } => self.need_merge(fact, id, position, start..id),
            Kind::Head { label, condition, end } => {
                self.unrolled.insert((fact.goal.function, label));
                if let Some(condition) = condition {
                    self.need_all(fact, &[Operand::Slot(condition)]);
                    self.need_merge(fact, id, position, StepId(id.0 + 1)..end);
                }
            }
            // Sizes are always known, and so is new storage.
            _ => {}
        }
    }

    /// Demands what the jumps to `target` pass, and the conditions in `range` that choose one.
    fn need_merge(&mut self, by: Fact, target: StepId, position: usize, range: Range<StepId>) {
        let flow = self.flow(by);
        let step = flow.step(target);
        let mut arrivals = Vec::new();
        for &jump in &step.previous {
            let value = flow.passed(jump, position);
            self.need_all(by, &[value]);
            if range.contains(&jump) {
                let arrival = match value {
                    Operand::Undefined => Arrival::Nothing,
                    _ if flow.depth(value) > step.depth => Arrival::Varying(value),
                    _ => Arrival::Value(value),
                };
                arrivals.push((jump, arrival));
            }
        }
        self.need_all(by, &deciding_conditions(flow, range, arrivals));
    }
}
