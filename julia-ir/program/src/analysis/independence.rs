//! Shows that the trips of a loop can run at the same time, with the answer that they give in order.
//!
//! A trip may do anything to what it has made. An array from outside that the loop writes to has to be
//! used only where one index is a number of that trip's own, the same at every use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::CallGraph;
use super::types::{SlotType, TypeId, Types};
use super::written::with_reshapes;
use super::{Plan, flow};
use crate::{
    Action, BinaryOp, Block, ElementType, Elementwise, End, FunctionId, Label, Operand, Primitive,
    Program, Statement,
};

/// The analysis gives up after this many statements.
const MOST_STEPS: usize = 200_000;

/// Where an array from outside the loop is found: in a value, or this many cells within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub source: Source,
    pub loads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Parameter(usize),
    /// Its index, and the position among its results.
    Global(u32, usize),
}

pub struct Independence {
    /// It holds only if the arrays of each pair have different storage.
    pub distinct: Vec<[Root; 2]>,
    pub draws_numbers: bool,
}

/// Equal numbers stand for equal expressions.
type Formula = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    Undefined,
    /// A number, or a box that is older than the loop.
    Varying,
    /// The same in every trip.
    Fixed(Formula),
    /// A number that no other trip has.
    Own(Formula),
    /// An array that the trip has filled with such a number.
    Filled(Formula),
    /// An array, a cell or a box that the trip has made.
    Made,
    /// The cell of the default random generator.
    Generator,
    /// With the sizes through which it is seen.
    Outer(Root, Formula),
    Unknown,
}

#[derive(PartialEq, Eq, Hash)]
enum Term {
    Operand(Operand),
    Root(Root),
    Applied(Primitive, Vec<Value>),
}

/// The sizes of an access, and each position whose index is the trip's own.
type Access = (Formula, Vec<(usize, Formula)>);

struct Analysis<'a> {
    program: &'a Program,
    types: &'a Types,
    plan: &'a Plan,
    formulas: FxHashMap<Term, Formula>,
    /// `None` while it is under way.
    calls: FxHashMap<(FunctionId, Vec<Value>), Option<Vec<Value>>>,
    active: Vec<FunctionId>,
    /// What all the uses of each array have in common.
    accesses: Vec<(Root, TypeId, Access)>,
    written: FxHashSet<Root>,
    /// The types of the arrays that are read without knowing where they are from.
    unknown: FxHashSet<TypeId>,
    /// Whether what a trip has made may hold what it has not.
    is_mixed: bool,
    draws_numbers: bool,
    steps: usize,
}

struct Frame {
    id: FunctionId,
    slots: Vec<Value>,
    arrivals: FxHashMap<Label, Vec<Value>>,
}

/// For a function from [`super::outline_threaded_loops`].
pub fn independence(
    program: &Program,
    types: &Types,
    plan: &Plan,
    id: FunctionId,
) -> Option<Independence> {
    let run = |is_mixed| {
        let (formulas, calls, active, accesses, written, unknown) = Default::default();
        let mut analysis = Analysis {
            program,
            types,
            plan,
            formulas,
            calls,
            active,
            accesses,
            written,
            unknown,
            is_mixed,
            draws_numbers: false,
            steps: 0,
        };
        analysis.trip(id).map(|()| analysis)
    };
    let mut analysis = run(false)?;
    if analysis.is_mixed {
        analysis = run(true)?;
    }
    let Analysis { accesses, written, unknown, draws_numbers, .. } = analysis;
    let unknown = with_reshapes(unknown, &flow::build(program, &CallGraph::new(program)), types);
    let mut distinct = Vec::new();
    for (root, own_type, (_, positions)) in accesses.iter().filter(|it| written.contains(&it.0)) {
        if positions.is_empty() || unknown.contains(own_type) {
            return None;
        }
        let is_alike = |other: TypeId| types.inside(other) == types.inside(*own_type);
        let others = accesses.iter().filter(|it| it.0 != *root && is_alike(it.1));
        distinct.extend(others.map(|other| [*root, other.0]));
    }
    Some(Independence { distinct, draws_numbers })
}

impl Value {
    fn join(self, other: Self) -> Self {
        let is_number = |it| matches!(it, Self::Varying | Self::Fixed(_) | Self::Own(_));
        match (self, other) {
            (Self::Undefined, only) | (only, Self::Undefined) => only,
            _ if self == other => self,
            _ if is_number(self) && is_number(other) => Self::Varying,
            _ => Self::Unknown,
        }
    }

    /// Forgets what a recursion could keep changing.
    fn widened(self) -> Self {
        if let Self::Own(_) | Self::Fixed(_) = self { Self::Varying } else { self }
    }
}

impl Analysis<'_> {
    fn formula(&mut self, term: Term) -> Formula {
        let count = self.formulas.len();
        *self.formulas.entry(term).or_insert(count)
    }

    /// Whether values of this type may lead to memory.
    fn may_point(&self, id: TypeId) -> bool {
        !matches!(self.types.get(id), SlotType::Scalar(element) if element != ElementType::U64)
    }

    fn holds_pointers(&self, id: TypeId) -> bool {
        self.types.inside(id).is_some_and(|it| self.may_point(it))
    }

    fn outer(&mut self, root: Root, id: TypeId) -> Value {
        let formula = self.formula(Term::Root(root));
        if self.types.inside(id).is_some() {
            Value::Outer(root, formula)
        } else {
            Value::Fixed(formula)
        }
    }

    fn trip(&mut self, id: FunctionId) -> Option<()> {
        let function = &self.program.functions[id.index()];
        let Action::Loop(looped) = &function.body.statements.first()?.action else { return None };
        let mut frame = self.frame(id);
        for position in 0..function.parameter_count as usize {
            let root = Root { source: Source::Parameter(position), loads: 0 };
            let own_type = self.types.of(id, Operand::Slot(crate::Slot(position as u32)));
            frame.slots[position] = self.outer(root, own_type);
        }
        let counter = looped.carried[0];
        frame.slots[counter.index()] =
            Value::Own(self.formula(Term::Operand(Operand::Slot(counter))));
        self.block(&mut frame, &looped.body)
    }

    fn frame(&self, id: FunctionId) -> Frame {
        let slots = vec![Value::Undefined; self.program.functions[id.index()].slot_count as usize];
        Frame { id, slots, arrivals: FxHashMap::default() }
    }

    fn values(&mut self, frame: &Frame, operands: &[Operand]) -> Vec<Value> {
        let value = |&operand| match operand {
            Operand::Slot(slot) => frame.slots[slot.index()],
            Operand::Undefined => Value::Undefined,
            Operand::Constant(_) | Operand::Size(_) => {
                Value::Fixed(self.formula(Term::Operand(operand)))
            }
        };
        operands.iter().map(value).collect()
    }

    fn block(&mut self, frame: &mut Frame, block: &Block) -> Option<()> {
        for statement in &block.statements {
            self.steps = Some(self.steps + 1).filter(|&steps| steps < MOST_STEPS)?;
            let values = self.action(frame, statement)?;
            for (slot, value) in statement.results.iter().zip(values) {
                frame.slots[slot.index()] = value;
            }
        }
        match &block.end {
            End::Jump(label, operands) => {
                let values = self.values(frame, operands);
                frame.arrive(*label, values);
            }
            // A message may hold the bytes of a string, which nothing writes to.
            End::Throw(_) | End::Unreachable => {}
        }
        Some(())
    }

    fn action(&mut self, frame: &mut Frame, statement: &Statement) -> Option<Vec<Value>> {
        let id = frame.id;
        let types: Vec<_> =
            statement.results.iter().map(|&it| self.types.of(id, Operand::Slot(it))).collect();
        match &statement.action {
            Action::Primitive(primitive, operands) => {
                self.primitive(frame, primitive, operands, &types)
            }
            Action::Call(callee, operands) => {
                let arguments = self.values(frame, operands);
                self.call(*callee, arguments, &types)
            }
            Action::Global(index) => {
                let root = |position| Root { source: Source::Global(*index, position), loads: 0 };
                Some(
                    types
                        .into_iter()
                        .enumerate()
                        .map(|(at, it)| self.outer(root(at), it))
                        .collect(),
                )
            }
            Action::If { label, .. } | Action::Scope { label, .. } | Action::Try { label, .. } => {
                statement.action.blocks().try_for_each(|block| self.block(frame, block))?;
                Some(frame.arrivals.remove(label).unwrap_or_default())
            }
            Action::Loop(looped) => {
                let mut carried = self.values(frame, &looped.initial);
                loop {
                    looped
                        .carried
                        .iter()
                        .zip(&carried)
                        .for_each(|(slot, &it)| frame.slots[slot.index()] = it);
                    statement.action.blocks().try_for_each(|block| self.block(frame, block))?;
                    frame.arrive(looped.repeat, carried.clone());
                    let next = frame.arrivals.remove(&looped.repeat)?;
                    if std::mem::replace(&mut carried, next) == carried {
                        frame.arrive(looped.leave, carried);
                        return frame.arrivals.remove(&looped.leave);
                    }
                }
            }
            Action::Map(map) => {
                map.indices.iter().for_each(|slot| frame.slots[slot.index()] = Value::Varying);
                self.block(frame, &map.body)?;
                let elements = frame.arrivals.remove(&map.label).unwrap_or_default();
                for (&element, &array) in elements.iter().zip(&types) {
                    self.hold(element, self.types.inside(array)?);
                }
                let array =
                    |it| if let Value::Own(own) = it { Value::Filled(own) } else { Value::Made };
                Some(elements.into_iter().map(array).collect())
            }
        }
    }

    fn call(
        &mut self,
        id: FunctionId,
        mut arguments: Vec<Value>,
        types: &[TypeId],
    ) -> Option<Vec<Value>> {
        if self.plan.regions.contains_key(&id) {
            return None;
        }
        if self.active.contains(&id) {
            arguments.iter_mut().for_each(|it| *it = it.widened());
        }
        let key = (id, arguments);
        if let Some(known) = self.calls.get(&key) {
            let anything =
                |&it: &TypeId| if self.may_point(it) { Value::Unknown } else { Value::Varying };
            return Some(known.clone().unwrap_or_else(|| types.iter().map(anything).collect()));
        }
        let mut frame = self.frame(id);
        frame.slots[..key.1.len()].copy_from_slice(&key.1);
        self.calls.insert(key.clone(), None);
        self.active.push(id);
        self.block(&mut frame, &self.program.functions[id.index()].body)?;
        self.active.pop();
        let results = frame.arrivals.remove(&Label::RETURN).unwrap_or_default();
        self.calls.insert(key, Some(results.clone()));
        Some(results)
    }

    /// Is told of what goes into something that the trip has made.
    fn hold(&mut self, value: Value, id: TypeId) {
        self.is_mixed |= self.may_point(id) && !matches!(value, Value::Made | Value::Undefined);
    }

    /// What comes out of a container, of which nothing more is known.
    fn content(&self, container: Value, id: TypeId) -> Value {
        match container {
            _ if !self.may_point(id) => Value::Varying,
            Value::Made | Value::Undefined if !self.is_mixed => Value::Made,
            _ => Value::Unknown,
        }
    }

    /// With no indices, of all its elements.
    fn access(&mut self, array: Value, id: TypeId, indices: &[Value]) {
        let own = |(position, index): (usize, &Value)| match *index {
            Value::Own(own) | Value::Filled(own) => Some((position, own)),
            _ => None,
        };
        match array {
            Value::Outer(root, sizes) => {
                let positions: Vec<_> = indices.iter().enumerate().filter_map(own).collect();
                match self.accesses.iter_mut().find(|known| known.0 == root) {
                    Some((.., (known, common))) => {
                        common.retain(|it| *known == sizes && positions.contains(it))
                    }
                    None => self.accesses.push((root, id, (sizes, positions))),
                }
            }
            Value::Unknown => _ = self.unknown.insert(id),
            _ => {}
        }
    }

    fn primitive(
        &mut self,
        frame: &Frame,
        primitive: &Primitive,
        operands: &[Operand],
        results: &[TypeId],
    ) -> Option<Vec<Value>> {
        use Primitive::*;
        let values = self.values(frame, operands);
        let types: Vec<_> = operands.iter().map(|&it| self.types.of(frame.id, it)).collect();
        let applied =
            |this: &mut Self| this.formula(Term::Applied(primitive.clone(), values.clone()));
        let are_fixed = |values: &[Value]| values.iter().all(|it| matches!(it, Value::Fixed(_)));
        let result = match (primitive, &values[..]) {
            (Elementwise(_) | IsHost, all) if are_fixed(all) => Value::Fixed(applied(self)),
            (Elementwise(crate::Elementwise::Select), &[_, yes, no]) => yes.join(no),
            (Elementwise(op), _) if keeps_apart(*op, &values, operands) => {
                Value::Own(applied(self))
            }
            (Size(_), [Value::Outer(..)]) => Value::Fixed(applied(self)),
            (Elementwise(_) | Accumulate | HighProduct | WideQuotient, _) => Value::Varying,
            (Size(_) | SameStorage | Identical | Address, _) => Value::Varying,
            (Reshape { .. }, &[Value::Outer(root, _), ref sizes @ ..]) if are_fixed(sizes) => {
                Value::Outer(root, applied(self))
            }
            (Reshape { .. }, &[Value::Outer(..), ..]) => Value::Unknown,
            (Reshape { .. }, &[array, ..]) => array,
            (Load, &[Value::Outer(root, _)]) => {
                self.outer(Root { loads: root.loads + 1, ..root }, results[0])
            }
            (Read { .. }, &[Value::Filled(own), ..]) => Value::Own(own),
            (Read { .. }, &[array, ref indices @ ..]) => {
                self.access(array, types[0], indices);
                self.content(array, results[0])
            }
            (Load, [Value::Generator]) => Value::Varying,
            (Load | Unbox { .. }, &[container]) => {
                return Some(results.iter().map(|&it| self.content(container, it)).collect());
            }
            (RandomState, _) => {
                self.draws_numbers = true;
                Value::Generator
            }
            (Store, [Value::Generator, _]) => return Some(Vec::new()),
            (
                Write { .. } | Scatter { .. },
                &[array @ Value::Outer(root, _), element, ref indices @ ..],
            ) => {
                // What a thread has made does not outlast it.
                let is_number = matches!(element, Value::Varying | Value::Fixed(_) | Value::Own(_));
                if self.holds_pointers(types[0]) && !is_number {
                    return None;
                }
                self.access(element, types[1], &[]);
                indices
                    .iter()
                    .zip(&types[2..])
                    .for_each(|(&index, &id)| self.access(index, id, &[]));
                self.access(array, types[0], indices);
                self.written.insert(root);
                return Some(Vec::new());
            }
            (
                Entropy
                | Thrown
                | LocalTape
                | CopyTies
                | Remember
                | Watch
                | Backward { .. }
                | CustomRule,
                _,
            ) => return None,
            _ if primitive.reaches_outside() => return None,
            _ if primitive.writes() && !matches!(values[0], Value::Made | Value::Undefined) => {
                return None;
            }
            _ => {
                let is_storing =
                    matches!(primitive, NewCell | Store | Pack | Box { .. } | Write { .. });
                for (&value, &id) in values.iter().zip(&types) {
                    if is_storing || self.holds_pointers(id) {
                        self.hold(value, id);
                    }
                    if !is_storing {
                        self.access(value, id, &[]);
                    }
                }
                let made =
                    |&it: &TypeId| if self.may_point(it) { Value::Made } else { Value::Varying };
                return Some(results.iter().map(made).collect());
            }
        };
        Some(vec![result])
    }
}

/// Whether the result differs between trips, given that an operand does.
fn keeps_apart(op: Elementwise, values: &[Value], operands: &[Operand]) -> bool {
    let other = match values {
        [Value::Own(_), Value::Fixed(_)] => operands[1],
        [Value::Fixed(_), Value::Own(_)] => operands[0],
        _ => return false,
    };
    match (op, other) {
        (Elementwise::Binary(BinaryOp::Add | BinaryOp::Subtract), _) => true,
        // With a larger factor, two products could wrap round to one index.
        (Elementwise::Binary(BinaryOp::Multiply), Operand::Constant(factor)) => {
            factor.as_int().is_some_and(|it| (1..1 << 8).contains(&it.unsigned_abs()))
        }
        _ => false,
    }
}

impl Frame {
    fn arrive(&mut self, label: Label, values: Vec<Value>) {
        let known = self.arrivals.entry(label).or_insert_with(|| values.clone());
        known.iter_mut().zip(values).for_each(|(known, value)| *known = known.join(value));
    }
}
