//! The form of a program that both engines run: functions of scalar steps, in static single
//! assignment form. Positions in arrays are linear, and count from 0.

use julia_program::analysis::{Occasion, Touch};
use julia_program::{
    ElementType, Elementwise, Format, HostCall, Nestings, ReturnedHandle, Scalar, Site, SiteId,
    ValueType,
};

/// What a register, an element or a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Scalar(ElementType),
    /// An array or a cell.
    Reference,
}

impl Class {
    pub const BOOL: Self = Self::Scalar(ElementType::Bool);
    pub const INT: Self = Self::Scalar(ElementType::I64);
    /// A box, or a number that looks like one.
    pub const WORD: Self = Self::Scalar(ElementType::U64);

    pub fn bytes(self) -> usize {
        self.element().bytes()
    }

    /// A reference is an address.
    pub fn element(self) -> ElementType {
        match self {
            Self::Scalar(element) => element,
            Self::Reference => ElementType::U64,
        }
    }

    pub fn may_point(self) -> bool {
        self.element() == ElementType::U64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub usize);

/// An index into [`Code::traces`].
pub type Trace = Option<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Register(Register),
    Constant(Scalar),
    /// Zero, or a reference to nothing that is safe to read.
    Undefined(Class),
}

impl Input {
    pub fn register(self) -> Option<Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    /// Given that of each register.
    pub fn class(self, registers: &[Class]) -> Class {
        match self {
            Self::Register(register) => registers[register.0],
            Self::Constant(scalar) => Class::Scalar(scalar.element),
            Self::Undefined(class) => class,
        }
    }
}

pub fn int(value: usize) -> Input {
    Input::Constant(Scalar::int(value as i64))
}

pub fn known(input: Input) -> Option<Scalar> {
    if let Input::Constant(scalar) = input { Some(scalar) } else { None }
}

pub struct Code {
    /// The first takes the entry's arguments and gives its results. Compiling uses them up.
    pub functions: Vec<Function>,
    /// The last of the values for [`Op::Global`], which the program's globals give.
    pub computed_globals: std::ops::Range<usize>,
    /// The functions for [`Service::Threads`], which Rust calls as it does the first.
    pub threaded: Vec<usize>,
    pub sites: Vec<Site>,
    /// A line, and the calls that led to it within one of [`Self::functions`].
    pub traces: Vec<(SiteId, Trace)>,
    pub mutated_parameters: Vec<usize>,
    pub results: Vec<ValueType>,
    pub handles: Vec<ReturnedHandle>,
    pub nestings: Nestings,
    /// Whether the tape has to outlast the functions that own theirs.
    pub has_open_tape: bool,
    /// Whether it fetches arrays from the accelerator before it looks into them.
    pub leaves_arrays: bool,
    /// Whether a later run may find its heap.
    pub has_state: bool,
    /// Whether the tape has a rule for everything in it.
    pub is_complete: bool,
}

#[derive(Default)]
pub struct Function {
    /// The arguments arrive in the registers below this number.
    pub parameter_count: usize,
    pub registers: Vec<Class>,
    pub results: Vec<Class>,
    /// The registers that a jump to each label fills.
    pub labels: Vec<Vec<Register>>,
    /// A value is defined above its uses.
    pub instructions: Vec<Instruction>,
    /// What it records is of no use once it has returned.
    pub owns_tape: bool,
}

pub enum Instruction {
    Step(Step),
    Label(Label),
    Jump(Label, Vec<Input>),
    /// To the first label if the `Bool` holds. Neither takes values.
    Branch(Input, [Label; 2]),
    Return(Vec<Input>),
    Unreachable,
}

#[derive(Clone)]
pub struct Step {
    pub op: Op,
    pub inputs: Vec<Input>,
    pub results: Vec<Register>,
    pub trace: Trace,
    /// Where to go on if it fails. Without one, the function fails too.
    pub handler: Option<Label>,
}

/// The globals that are cells of one `UInt64`.
pub const RANDOM_STATE: usize = 0;
pub const ENTROPY: usize = 1;
pub const THROWN: usize = 2;
pub const RESERVED_GLOBALS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Elementwise(Elementwise),
    /// `(total, term)`: their sum, where the order of the terms is free.
    Accumulate,
    /// These two are the primitives of the same names.
    HighProduct,
    WideQuotient,
    /// `(array)`. A *fixed* array is never resized.
    Length {
        is_fixed: bool,
    },
    /// `(array)`, of rank 2 or more.
    Size(usize),
    /// `(array)`: a `UInt64` that only arrays with the same storage have.
    Storage,
    /// `(array or cell)`: a `UInt64` that no other has.
    Address,
    /// `(array, position)`. Unless it is known to be within bounds, it may give anything.
    Read {
        is_fixed: bool,
        is_within: bool,
    },
    /// `(array, position, element)`. Out of bounds it does nothing.
    Write {
        is_fixed: bool,
        is_within: bool,
    },
    /// `(fields...)`: a cell or a box.
    NewRecord,
    /// `(fields...)`: a box, of which the field at `cell` has `room` words before it for one.
    BoxBeside {
        cell: usize,
        room: usize,
    },
    /// `(record)`: its field at this position, as a cell.
    Within(usize),
    /// A box of these bits, outside the heap. The interpreter's code has none.
    ConstantBox(Vec<u64>),
    /// `(record)`.
    Field(usize),
    /// `(cell, value)`.
    Store,
    Global(usize),
    /// `(value)`, before anything reads it.
    SetGlobal(usize),
    /// A reserved global as a cell.
    GlobalCell(usize),
    Call(usize),
    /// Counts a trip of a loop.
    Tick,
    Service(Service),
    Tape(TapeOp),
    Machine(MachineOp),
}

/// What only the passes write.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MachineOp {
    /// `(value)`: the same under another name.
    Same,
    /// `(array)`: the address of its first element, as an `Int64`.
    Data { is_fixed: bool },
    /// `(address, index)`, and then a length if the index has to be checked against one.
    Load { offset: i32 },
    /// `(address, index, element)`, likewise. The offset is in bytes.
    Store { offset: i32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Part,
    /// Both arrays have the same sizes.
    Whole,
    /// And the destination has been made for this.
    Copy,
}

/// What both engines leave to the run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Service {
    /// `(sizes...)`: zeros, unless each element is about to be written.
    Allocate {
        element: Class,
        is_filled_later: bool,
    },
    /// A vector of these bits.
    Literal(Class, Vec<u64>),
    /// `(array, sizes...)`.
    Reshape,
    /// `(vector, length)`.
    Resize {
        at_front: bool,
    },
    /// `(destination, position, source, position, count)`.
    Move(Class, Extent),
    /// `(array, other)`: makes the first use the storage of the second.
    Share,
    /// `(integer keys, destination, elements between neighbours, length of a lane)`.
    Sort(ElementType),
    /// `(product, left, right, batch, rows, inner size, columns)`, of `Float32`s or `Float64`s.
    Product(ElementType),
    HasLapack,
    /// `(arrays...)`, of these element types. It gives copies of the first `written`.
    Lapack {
        routine: String,
        written: usize,
        elements: Vec<ElementType>,
    },
    /// With the element type of each operand, for printing.
    Host(HostCall, Vec<ElementType>),
    /// Likewise. It gives a vector of bytes.
    Text(Vec<Format>, Vec<ElementType>),
    /// The operation on big numbers at this position, and the class of each input.
    Big(usize, Vec<Class>),
    /// The environment's service of this name, with the types of its operands.
    Named(String, Vec<ValueType>),
    Throw {
        exception: String,
        formats: Vec<Format>,
        elements: Vec<ElementType>,
    },
    /// `(arguments..., the cells that some of those come from...)`.
    Region {
        index: usize,
        is_offered: bool,
        /// The positions of those arguments.
        cells: Vec<usize>,
        parameters: Vec<ValueType>,
        results: Vec<ValueType>,
    },
    /// `(arrays...)`: brings them from the accelerator for code that touches them in this way. If
    /// that is indirect, it does so for all arrays.
    Fetch(Touch),
    /// `(arrays...)`: whether a region that takes them is to run on the accelerator.
    Offer(Occasion),
    /// `(arguments..., first trip, last trip, whether the trips are independent)`.
    Threads {
        function: usize,
        draws_numbers: bool,
    },
    Catch(Vec<String>),
    Rethrow,
}

/// What only the interpreter does. A value is a scalar, or arrays nested `depth` deep.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TapeOp {
    /// `(value)`.
    Watch(Shape),
    Detach(Shape),
    /// `(array, cell or box)`.
    Ignore,
    /// `(outputs..., their cotangents..., watched values...)`, with the shape of each.
    Backward {
        outputs: usize,
        shapes: Vec<Shape>,
    },
    /// `(value, captured values...)`. The pullback takes the result, its cotangent and the captured
    /// values, and gives arguments and then their cotangents, which have these shapes.
    Rule {
        shape: Shape,
        pullback: usize,
        shapes: Vec<Shape>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub depth: usize,
    pub element: ElementType,
}

impl Instruction {
    pub fn inputs(&self) -> &[Input] {
        match self {
            Self::Step(Step { inputs, .. }) | Self::Jump(_, inputs) | Self::Return(inputs) => {
                inputs
            }
            Self::Branch(condition, _) => std::slice::from_ref(condition),
            Self::Label(_) | Self::Unreachable => &[],
        }
    }
}

impl Step {
    /// For an operation that cannot fail.
    pub fn new(op: Op, inputs: Vec<Input>, result: Register) -> Self {
        Self { op, inputs, results: vec![result], trace: None, handler: None }
    }

    /// Whether it only gives a value. One that may lead to a handler is the handler's way in.
    pub fn is_optional(&self) -> bool {
        use Op::*;
        match &self.op {
            Elementwise(_) | Accumulate | HighProduct | WideQuotient => true,
            Length { .. } | Size(_) | Storage | Address => true,
            Read { .. } | Field(_) | Global(_) | GlobalCell(_) | ConstantBox(_) | Within(_) => true,
            Machine(op) => !matches!(op, MachineOp::Store { .. }),
            NewRecord
            | BoxBeside { .. }
            | Service(self::Service::Reshape | self::Service::Allocate { .. }) => {
                self.handler.is_none()
            }
            _ => false,
        }
    }
}

impl Op {
    pub fn may_resize(&self) -> bool {
        matches!(
            self,
            Self::Call(_)
                | Self::Tape(_)
                | Self::Service(
                    Service::Resize { .. } | Service::Region { .. } | Service::Threads { .. }
                )
        )
    }

    pub fn can_fail(&self) -> bool {
        matches!(
            self,
            Self::NewRecord
                | Self::BoxBeside { .. }
                | Self::Call(_)
                | Self::Tick
                | Self::Service(_)
                | Self::Tape(_)
        )
    }
}

impl Function {
    pub fn class_of(&self, input: Input) -> Class {
        input.class(&self.registers)
    }
}

impl Code {
    /// Innermost first.
    pub fn sites_of(&self, trace: Trace) -> impl Iterator<Item = &Site> {
        let links = std::iter::successors(trace, |&link| self.traces[link].1);
        links.map(|link| &self.sites[self.traces[link].0.index()])
    }
}
