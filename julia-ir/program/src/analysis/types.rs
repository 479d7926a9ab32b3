//! The type of every slot, by unification. Graph building has no need of it, but host code does.
//!
//! Two arrays or cells that may be one end up with one `TypeId`.

use rustc_hash::FxHashMap;

use crate::{
    Action, Block, ElementType, Elementwise, End, FunctionId, HostCall, Label, Nested, Operand,
    Primitive, Program, Slot, Statement, ValueType, budget,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotType {
    Scalar(ElementType),
    Array {
        rank: usize,
        element: TypeId,
        is_resized: bool,
    },
    Cell(TypeId),
    /// No path that runs gives it a value.
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Node {
    Unknown,
    Same(TypeId),
    Scalar(ElementType),
    Rank(usize),
    Array { rank: TypeId, element: TypeId, is_resized: bool },
    Cell(TypeId),
}

#[derive(Default)]
pub struct Types {
    nodes: Vec<Node>,
    /// The node of each function's first slot. Those of the others follow it.
    first_slots: Vec<u32>,
    results: Vec<Vec<TypeId>>,
    /// By layout and position.
    parts: FxHashMap<(usize, usize), TypeId>,
}

/// The first nodes are one for each element type, and one that stays unknown.
const UNDEFINED: TypeId = TypeId(ElementType::ALL.len() as u32);

fn scalar(element: ElementType) -> TypeId {
    TypeId(element as u32)
}

impl Types {
    /// The program must pass `verify`. The error names two types that one slot would have.
    pub fn infer(program: &Program) -> Result<Self, String> {
        let mut types = Self::default();
        types.nodes.extend(ElementType::ALL.map(Node::Scalar).into_iter().chain([Node::Unknown]));
        for function in &program.functions {
            types.first_slots.push(types.nodes.len() as u32);
            types.nodes.extend((0..function.slot_count).map(|_| Node::Unknown));
        }
        types.results.resize(program.functions.len(), Vec::new());
        let mut solver = Solver {
            program,
            types,
            function: program.entry,
            labels: FxHashMap::default(),
            tangents: Vec::new(),
            conflict: None,
        };
        solver.solve();
        solver.conflict.map_or(Ok(solver.types), Err)
    }

    pub fn of(&self, function: FunctionId, operand: Operand) -> TypeId {
        match operand {
            Operand::Slot(slot) => self.find(TypeId(self.first_slots[function.index()] + slot.0)),
            Operand::Constant(constant) => self.find(scalar(constant.element)),
            Operand::Size(_) => self.find(scalar(ElementType::I64)),
            Operand::Undefined => UNDEFINED,
        }
    }

    pub fn results(&self, function: FunctionId) -> impl Iterator<Item = TypeId> {
        self.results[function.index()].iter().map(|&it| self.find(it))
    }

    /// What the boxes of a layout hold at this position.
    pub fn part(&self, layout: usize, position: usize) -> TypeId {
        self.parts.get(&(layout, position)).map_or(UNDEFINED, |&it| self.find(it))
    }

    pub fn get(&self, id: TypeId) -> SlotType {
        match self.node(id) {
            Node::Scalar(element) => SlotType::Scalar(element),
            Node::Array { rank, element, is_resized } => {
                let rank = if let Node::Rank(rank) = self.node(rank) { rank } else { 0 };
                SlotType::Array { rank, element: self.find(element), is_resized }
            }
            Node::Cell(content) => SlotType::Cell(self.find(content)),
            Node::Unknown | Node::Same(_) | Node::Rank(_) => SlotType::Undefined,
        }
    }

    /// The type, what it holds, what that holds, and so on.
    pub fn levels(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |&it| self.inside(it))
    }

    /// What an array or a cell holds.
    pub fn inside(&self, id: TypeId) -> Option<TypeId> {
        match self.get(id) {
            SlotType::Array { element: inner, .. } | SlotType::Cell(inner) => Some(inner),
            SlotType::Scalar(_) | SlotType::Undefined => None,
        }
    }

    fn find(&self, mut id: TypeId) -> TypeId {
        while let Node::Same(other) = self.nodes[id.0 as usize] {
            id = other;
        }
        id
    }

    fn node(&self, id: TypeId) -> Node {
        self.nodes[self.find(id).0 as usize]
    }
}

struct Solver<'a> {
    program: &'a Program,
    types: Types,
    function: FunctionId,
    labels: FxHashMap<Label, Vec<TypeId>>,
    /// Each watched value with its cotangent, whose type has to wait for that of the value.
    tangents: Vec<(TypeId, TypeId)>,
    conflict: Option<String>,
}

impl Solver<'_> {
    fn solve(&mut self) {
        let program = self.program;
        let parameters = program.parameters.iter().map(|it| it.value_type);
        let parameters = self.flattened(parameters, &program.nestings.parameters);
        let results = self.flattened(program.results.iter().copied(), &program.nestings.results);
        self.call(program.entry, &parameters, &results);
        for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
            self.function = id;
            self.labels.clear();
            self.block(&function.body);
        }
        let mut waiting = usize::MAX;
        while self.tangents.len() < waiting {
            waiting = self.tangents.len();
            for (value, cotangent) in std::mem::take(&mut self.tangents) {
                self.tangent(value, cotangent);
            }
        }
    }

    fn tangent(&mut self, value: TypeId, cotangent: TypeId) {
        match self.types.node(value) {
            Node::Scalar(element) if element.is_float() => self.unify(value, cotangent),
            Node::Scalar(_) => self.unify(scalar(ElementType::F64), cotangent),
            Node::Array { rank, element, .. } => {
                let inner = self.add(Node::Unknown);
                let array = self.add(Node::Array { rank, element: inner, is_resized: false });
                self.unify(array, cotangent);
                self.tangent(element, inner);
            }
            _ => self.tangents.push((value, cotangent)),
        }
    }

    fn add(&mut self, node: Node) -> TypeId {
        self.types.nodes.push(node);
        TypeId(self.types.nodes.len() as u32 - 1)
    }

    fn array(&mut self, rank: Option<usize>, element: TypeId) -> TypeId {
        let rank = self.add(rank.map_or(Node::Unknown, Node::Rank));
        self.add(Node::Array { rank, element, is_resized: false })
    }

    fn flattened(
        &mut self,
        values: impl Iterator<Item = ValueType>,
        nested: &[Nested],
    ) -> Vec<TypeId> {
        let mut parts = Vec::new();
        for (position, ty) in values.enumerate() {
            for _ in 0..ty.element.part_count() {
                let levels = Nested::levels(nested, position, &ty).iter();
                let wrap = |element, &rank| self.array(Some(rank), element);
                parts.push(levels.rfold(scalar(ty.element.real()), wrap));
            }
        }
        parts
    }

    fn unify(&mut self, a: TypeId, b: TypeId) {
        budget::spend(budget::PART);
        let (a, b) = (self.types.find(a), self.types.find(b));
        // The older node leads, which keeps the chains short.
        let (a, b) = if a.0 <= b.0 { (a, b) } else { (b, a) };
        if a == b || a == UNDEFINED || b == UNDEFINED {
            return;
        }
        let (first, second) = (self.types.node(a), self.types.node(b));
        self.types.nodes[b.0 as usize] = Node::Same(a);
        match (first, second) {
            (Node::Unknown, _) => self.types.nodes[a.0 as usize] = second,
            (_, Node::Unknown) => {}
            (Node::Cell(x), Node::Cell(y)) => self.unify(x, y),
            (
                Node::Array { rank, element, is_resized },
                Node::Array { rank: other_rank, element: other, is_resized: other_is_resized },
            ) => {
                let is_resized = is_resized || other_is_resized;
                self.types.nodes[a.0 as usize] = Node::Array { rank, element, is_resized };
                self.unify(rank, other_rank);
                self.unify(element, other);
            }
            _ if first == second => {}
            _ => {
                let function = self.function;
                self.conflict.get_or_insert(format!("{function} mixes {first:?} and {second:?}"));
            }
        }
    }

    fn unify_pairs(&mut self, a: &[TypeId], b: &[TypeId]) {
        a.iter().zip(b).for_each(|(&a, &b)| self.unify(a, b));
    }

    fn unify_with(&mut self, one: TypeId, others: &[TypeId]) {
        others.iter().for_each(|&other| self.unify(one, other));
    }

    /// Makes `id` an array, and gives the type of its elements.
    fn element_of(&mut self, id: TypeId, rank: Option<usize>) -> TypeId {
        let element = self.add(Node::Unknown);
        let array = self.array(rank, element);
        self.unify(id, array);
        element
    }

    fn operands(&self, operands: &[Operand]) -> Vec<TypeId> {
        operands.iter().map(|&operand| self.types.of(self.function, operand)).collect()
    }

    fn slots(&self, slots: &[Slot]) -> Vec<TypeId> {
        slots.iter().map(|&slot| self.types.of(self.function, Operand::Slot(slot))).collect()
    }

    fn call(&mut self, callee: FunctionId, arguments: &[TypeId], results: &[TypeId]) {
        for (slot, &argument) in (0..).map(Slot).zip(arguments) {
            self.unify(self.types.of(callee, Operand::Slot(slot)), argument);
        }
        while self.types.results[callee.index()].len() < results.len() {
            let result = self.add(Node::Unknown);
            self.types.results[callee.index()].push(result);
        }
        self.unify_pairs(&self.types.results[callee.index()].clone(), results);
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
        match &block.end {
            End::Jump(Label::RETURN, values) => {
                self.call(self.function, &[], &self.operands(values))
            }
            End::Jump(label, values) => {
                self.unify_pairs(&self.labels[label].clone(), &self.operands(values));
            }
            End::Throw(_) | End::Unreachable => {}
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let results = self.slots(&statement.results);
        match &statement.action {
            Action::Primitive(primitive, operands) => {
                self.primitive(primitive, &self.operands(operands), &results);
            }
            Action::Call(callee, operands) => {
                self.call(*callee, &self.operands(operands), &results)
            }
            Action::Global(index) => {
                self.call(self.program.globals[*index as usize], &[], &results)
            }
            Action::If { label, .. } | Action::Scope { label, .. } | Action::Try { label, .. } => {
                self.labels.insert(*label, results);
            }
            Action::Loop(looped) => {
                self.unify_pairs(&results, &self.slots(&looped.carried));
                self.unify_pairs(&results, &self.operands(&looped.initial));
                self.labels.insert(looped.test, vec![scalar(ElementType::Bool)]);
                self.labels.extend([(looped.repeat, results.clone()), (looped.leave, results)]);
            }
            Action::Map(map) => {
                self.unify_with(scalar(ElementType::I64), &self.slots(&map.indices));
                let mut elements = Vec::new();
                for (&result, given) in results.iter().zip(&map.elements) {
                    let element = self.element_of(result, Some(map.sizes.len()));
                    // An array of rank 0 is stored as its element would be.
                    if given.rank.is_none() {
                        self.unify(element, scalar(given.element));
                    }
                    elements.push(element);
                }
                self.labels.insert(map.label, elements);
            }
        }
        statement.action.blocks().for_each(|block| self.block(block));
    }

    fn primitive(&mut self, primitive: &Primitive, operands: &[TypeId], results: &[TypeId]) {
        use ElementType::{Bool, I64, U64};
        use Primitive::*;
        let count = operands.len();
        let result = match *primitive {
            Elementwise(op) => return self.elementwise(op, operands, results[0]),
            Size(_) | ReplicaCount | ReplicaIndex => scalar(I64),
            Address => scalar(U64),
            SameStorage | Identical | IsNew | IsDebugging | IsHost => scalar(Bool),
            Allocate(element) => self.array(Some(count), scalar(element)),
            Copy | Reduce(_) | ReduceWindow(_) | Cholesky | Watch | Placeholder | Seed | Detach
            | Ignore | CustomRule | CrossReplicaSum | Attention => operands[0],
            Accumulate | Concatenate { .. } | MatrixProduct | TriangularSolve { .. } => {
                return self.unify_with(results[0], operands);
            }
            Convolution => return self.unify_with(results[0], &operands[..2]),
            Fourier => return self.unify_pairs(results, operands),
            HasLapack => scalar(Bool),
            HighProduct | WideQuotient => scalar(ElementType::U64),
            Lapack { written, .. } => return self.unify_pairs(results, &operands[..written]),
            ExpectsReal => return,
            Overwrite => return self.unify(operands[0], operands[1]),
            Reshape { .. } => {
                let element = self.element_of(operands[0], None);
                self.array(Some(count - 1), element)
            }
            Join { .. } => self.element_of(operands[0], Some(1)),
            Text(_) => self.array(Some(1), scalar(ElementType::U8)),
            Big(_) => self.array(Some(1), scalar(U64)),
            Ask { .. } => {
                let bytes = self.array(Some(1), scalar(ElementType::U8));
                return self.unify_pairs(results, &[scalar(Bool), scalar(I64), bytes]);
            }
            Pack => {
                let element = self.element_of(results[0], Some(1));
                return self.unify_with(element, operands);
            }
            Read { .. } => self.element_of(operands[0], Some(count - 1)),
            Write { .. } => {
                let element = self.element_of(operands[0], Some(count - 2));
                return self.unify(element, operands[1]);
            }
            Scatter { .. } => {
                let elements = [0, 1].map(|at| self.element_of(operands[at], None));
                return self.unify(elements[0], elements[1]);
            }
            Resize { .. } => {
                let (rank, element) = (self.add(Node::Rank(1)), self.add(Node::Unknown));
                let vector = self.add(Node::Array { rank, element, is_resized: true });
                return self.unify(operands[0], vector);
            }
            SortPermutation => {
                let (rank, key) = (self.add(Node::Unknown), self.add(Node::Unknown));
                let [keys, order] = [key, scalar(I64)]
                    .map(|element| self.add(Node::Array { rank, element, is_resized: false }));
                self.unify(operands[0], keys);
                order
            }
            NewCell if operands[0] == UNDEFINED => {
                let content = self.add(Node::Unknown);
                self.add(Node::Cell(content))
            }
            NewCell => self.add(Node::Cell(operands[0])),
            Load | Store => {
                let content = self.add(Node::Unknown);
                let cell = self.add(Node::Cell(content));
                self.unify(operands[0], cell);
                return self.unify_with(content, &[results, &operands[1..]].concat());
            }
            RandomState | Entropy | Thrown => self.add(Node::Cell(scalar(U64))),
            Box { layout } => {
                self.boxed(layout, operands);
                scalar(U64)
            }
            Unbox { layout, .. } => {
                self.unify(operands[0], scalar(U64));
                return self.boxed(layout, results);
            }
            Catch(_) => return self.unify_pairs(results, &[scalar(I64), scalar(U64)]),
            Backward { outputs } => {
                let watched = operands[2 * outputs..].iter().copied();
                return self.tangents.extend(watched.zip(results.iter().copied()));
            }
            Host(HostCall::Infeed(_)) => {
                return self.unify_pairs(results, &[&[scalar(Bool)], operands].concat());
            }
            Host(_) | Rethrow | LocalTape | CopyTies | Remember | Recall { .. } => return,
        };
        self.unify(results[0], result);
    }

    fn elementwise(&mut self, op: Elementwise, operands: &[TypeId], result: TypeId) {
        match op {
            Elementwise::Unary(_) | Elementwise::Binary(_) => self.unify_with(result, operands),
            Elementwise::Select => self.unify_with(result, &operands[1..]),
            Elementwise::Compare(_) => {
                self.unify(operands[0], operands[1]);
                self.unify(result, scalar(ElementType::Bool));
            }
            Elementwise::Convert(to) | Elementwise::Bitcast(to) => self.unify(result, scalar(to)),
        }
    }

    fn boxed(&mut self, layout: usize, parts: &[TypeId]) {
        for (position, &part) in parts.iter().enumerate() {
            let fresh = self.add(Node::Unknown);
            let known = *self.types.parts.entry((layout, position)).or_insert(fresh);
            self.unify(known, part);
        }
    }
}
