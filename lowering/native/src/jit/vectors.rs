//! Emits the trips of a loop that run side by side, in vectors of 16 bytes. Cranelift has no wider ones.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{Block, Endianness, InstBuilder, MemFlagsData, Type, Value, types};
use julia_program::{BinaryOp, ElementType, Elementwise, Scalar, UnaryOp};
use rustc_hash::FxHashMap;

use super::function::{Emitter, arguments};
use super::machine_type;
use crate::code::{Class, Input, MachineOp, Op, Step};
use crate::optimize::Lanes;

const VECTOR_BYTES: usize = 16;

/// Fewer trips run one by one, so a short sum rounds as Julia's does.
const FEWEST_TRIPS: usize = 16;

/// A loop of up to this many steps takes four vectors at a trip, and any other two.
const SHORT_LOOP: usize = 12;

type Vectors = FxHashMap<Input, Value>;

fn vector_type(class: Class, width: usize) -> Type {
    let lane =
        if class == Class::BOOL { Type::int(8 * width as u16) } else { Some(machine_type(class)) };
    lane.and_then(|lane| lane.by((VECTOR_BYTES / width) as u32)).unwrap_or(types::I8X16)
}

/// Whether a float never has its sign set, so that it wins a tie of `max` between two zeros.
fn is_unsigned(lanes: &Lanes, input: Input) -> bool {
    let is_magnitude = |step: &Step| step.op == Op::Elementwise(Elementwise::Unary(UnaryOp::Abs));
    match input {
        Input::Constant(scalar) => scalar.to_f64().is_sign_positive(),
        Input::Register(it) => {
            lanes.steps.iter().any(|step| step.results == [it] && is_magnitude(step))
        }
        Input::Undefined(_) => false,
    }
}

impl Emitter<'_> {
    /// Runs all but the last few trips of the loop at this block. Gives the values to enter it with.
    pub fn run_in_lanes(&mut self, lanes: &Lanes, block: usize, entering: &[Value]) -> Vec<Value> {
        let (parameters, width) = (&self.function.blocks[block].parameters, lanes.width);
        let copies = if lanes.steps.len() <= SHORT_LOOP { 4 } else { 2 };
        let group = (copies * VECTOR_BYTES / width) as i64;
        let rest = self.block_like(entering);
        let trips = self.input(lanes.trips);
        let last = self.builder.ins().iadd_imm_s(trips, -1);
        let is_long = self.builder.ins().icmp_imm_s(
            IntCC::UnsignedGreaterThanOrEqual,
            last,
            group.max(FEWEST_TRIPS as i64),
        );
        self.require(is_long, rest, entering);
        for pair in &lanes.neighbours {
            let keep_order = self.keep_order(pair, lanes.descends);
            self.require(keep_order, rest, entering);
        }

        let (end, invariants) =
            (self.builder.ins().band_imm_s(last, -group), self.splat_invariants(lanes, block));
        let mut initial = vec![self.word(0)];
        for &(at, _, op) in &lanes.totals {
            let element = self.function.registers[parameters[at].0].element();
            initial
                .extend([self.splat(Input::Constant(op.identity(element)), width)].repeat(copies));
        }
        let (head, done) = (self.block_like(&initial), self.builder.create_block());
        let mut carried = self.join(head, &initial);
        let bytes = self.builder.ins().ishl_imm_u(carried[0], i64::from(width.ilog2()));
        let bytes = if lanes.descends { self.builder.ins().ineg(bytes) } else { bytes };
        for copy in 0..copies {
            let (mut vectors, slot) =
                (invariants.clone(), |total: usize| 1 + total * copies + copy);
            let totals = || lanes.totals.iter().enumerate();
            vectors.extend(
                totals()
                    .map(|(total, it)| (Input::Register(parameters[it.0]), carried[slot(total)])),
            );
            let ahead = (copy * VECTOR_BYTES) as i32;
            let ahead =
                if lanes.descends { width as i32 - VECTOR_BYTES as i32 - ahead } else { ahead };
            for step in &lanes.steps {
                self.wide_step(step, lanes, &mut vectors, (bytes, ahead));
            }
            totals().for_each(|(total, it)| carried[slot(total)] = vectors[&Input::Register(it.1)]);
        }
        carried[0] = self.builder.ins().iadd_imm_s(carried[0], group);
        let goes_on = self.builder.ins().icmp(IntCC::NotEqual, carried[0], end);
        self.builder.ins().brif(goes_on, head, &arguments(&carried), done, &[]);

        self.builder.switch_to_block(done);
        let mut values = entering.to_vec();
        values[lanes.counter] = end;
        for (&(at, _, op), parts) in lanes.totals.iter().zip(carried[1..].chunks(copies)) {
            values[at] = self.total(
                op,
                self.function.registers[parameters[at].0].element(),
                values[at],
                parts,
            );
        }
        self.join(rest, &values)
    }

    fn block_like(&mut self, values: &[Value]) -> Block {
        let block = self.builder.create_block();
        for &value in values {
            self.builder.append_block_param(block, self.builder.func.dfg.value_type(value));
        }
        block
    }

    fn keep_order(&mut self, pair: &[(Input, i32); 2], descends: bool) -> Value {
        let [a, b] = pair.map(|(address, offset)| {
            let address = self.input(address);
            self.builder.ins().iadd_imm_s(address, i64::from(offset))
        });
        let [ahead, behind] = if descends { [b, a] } else { [a, b] };
        let lead = self.builder.ins().isub(ahead, behind);
        let short = self.builder.ins().iadd_imm_s(lead, -1);
        self.builder.ins().icmp_imm_s(
            IntCC::UnsignedGreaterThanOrEqual,
            short,
            VECTOR_BYTES as i64 - 1,
        )
    }

    fn splat(&mut self, input: Input, width: usize) -> Value {
        let (class, mut value) = (self.function.class_of(input), self.input(input));
        let ty = vector_type(class, width);
        if class == Class::BOOL && width > 1 {
            value = self.builder.ins().bmask(ty.lane_type(), value);
        }
        self.builder.ins().splat(ty, value)
    }

    /// For an `abs`, which Cranelift would make its mask for each time.
    fn magnitude_mask(&self, step: &Step) -> Option<Input> {
        let element = self.function.class_of(step.inputs[0]).element();
        let mask = || Input::Constant(Scalar { element, bits: u64::MAX >> (65 - element.bits()) });
        (step.op == Op::Elementwise(Elementwise::Unary(UnaryOp::Abs))).then(mask)
    }

    fn splat_invariants(&mut self, lanes: &Lanes, block: usize) -> Vectors {
        let own = lanes
            .steps
            .iter()
            .flat_map(|step| &step.results)
            .chain(&self.function.blocks[block].parameters);
        let own: Vec<_> = own.copied().map(Input::Register).collect();
        let mut vectors = Vectors::default();
        for step in &lanes.steps {
            let operands = &step.inputs[if matches!(step.op, Op::Machine(_)) { 2 } else { 0 }..];
            let mask = self.magnitude_mask(step);
            for &input in operands.iter().chain(&mask).filter(|input| !own.contains(input)) {
                vectors.entry(input).or_insert_with(|| self.splat(input, lanes.width));
            }
        }
        vectors
    }

    /// `(bytes, ahead)` is how far its elements are from those of the first trip.
    fn wide_step(
        &mut self,
        step: &Step,
        lanes: &Lanes,
        vectors: &mut Vectors,
        (bytes, ahead): (Value, i32),
    ) {
        let width = lanes.width;
        let class = step.results.first().map_or(Class::INT, |it| self.function.registers[it.0]);
        let flags = MemFlagsData::new().with_notrap();
        let value = match step.op {
            Op::Machine(MachineOp::Load { offset } | MachineOp::Store { offset }) => {
                let start = self.input(step.inputs[0]);
                let address = self.builder.ins().iadd(start, bytes);
                if let Some(element) = step.inputs.get(2) {
                    self.builder.ins().store(flags, vectors[element], address, offset + ahead);
                    return;
                }
                self.builder.ins().load(vector_type(class, width), flags, address, offset + ahead)
            }
            _ if let Some(mask) = self.magnitude_mask(step) => {
                self.builder.ins().band(vectors[&step.inputs[0]], vectors[&mask])
            }
            Op::Elementwise(Elementwise::Binary(BinaryOp::Max))
                if class.element().is_float()
                    && let Some(at) = step.inputs.iter().position(|&it| is_unsigned(lanes, it)) =>
            {
                let [kept, other] = [at, 1 - at].map(|it| vectors[&step.inputs[it]]);
                let largest = self.better(BinaryOp::Max, [kept, other]);
                self.nan_where_unordered(largest, [kept, other])
            }
            _ => {
                let op = if let Op::Elementwise(op) = step.op {
                    op
                } else {
                    Elementwise::Binary(BinaryOp::Add)
                };
                let inputs: Vec<_> = step.inputs.iter().map(|input| vectors[input]).collect();
                let element = self.function.class_of(step.inputs[inputs.len() - 1]).element();
                self.wide(op, &inputs, element, vector_type(class, width))
            }
        };
        vectors.insert(Input::Register(step.results[0]), value);
    }

    fn cast(&mut self, vector: Value, ty: Type) -> Value {
        if self.builder.func.dfg.value_type(vector) == ty {
            return vector;
        }
        self.builder.ins().bitcast(
            ty,
            MemFlagsData::new().with_endianness(Endianness::Little),
            vector,
        )
    }

    /// `element` is the type of the last input, and `ty` that of the result.
    fn wide(&mut self, op: Elementwise, inputs: &[Value], element: ElementType, ty: Type) -> Value {
        let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
        match op {
            Elementwise::Select => {
                let mask = self.cast(x, ty);
                self.builder.ins().bitselect(mask, inputs[1], y)
            }
            Elementwise::Bitcast(_) => self.cast(x, ty),
            // A mask is -1 where it holds.
            Elementwise::Convert(_) => self.builder.ins().ineg(x),
            Elementwise::Unary(UnaryOp::Not) => self.builder.ins().bnot(x),
            Elementwise::Binary(op @ (BinaryOp::Max | BinaryOp::Min)) if element.is_float() => {
                self.extreme(op, [x, y])
            }
            _ => self.elementwise(&op, inputs, [element; 2]),
        }
    }

    /// In about half the steps of Cranelift's, which also gives each NaN the same bits.
    fn extreme(&mut self, op: BinaryOp, [x, y]: [Value; 2]) -> Value {
        let [a, b] = [[x, y], [y, x]].map(|pair| self.better(op, pair));
        if op == BinaryOp::Min {
            return self.builder.ins().bor(a, b);
        }
        let largest = self.builder.ins().band(a, b);
        self.nan_where_unordered(largest, [x, y])
    }

    /// One instruction, which gives `kept` at a tie and at a NaN.
    fn better(&mut self, op: BinaryOp, [kept, other]: [Value; 2]) -> Value {
        let [low, high] = if op == BinaryOp::Max { [kept, other] } else { [other, kept] };
        let is_better = self.builder.ins().fcmp(FloatCC::LessThan, low, high);
        let mask = self.cast(is_better, self.builder.func.dfg.value_type(kept));
        self.builder.ins().bitselect(mask, other, kept)
    }

    fn nan_where_unordered(&mut self, result: Value, [x, y]: [Value; 2]) -> Value {
        let has_nan = self.builder.ins().fcmp(FloatCC::Unordered, x, y);
        let nan = self.cast(has_nan, self.builder.func.dfg.value_type(x));
        self.builder.ins().bor(result, nan)
    }

    /// Combines all the lanes of these vectors with a scalar.
    fn total(
        &mut self,
        op: BinaryOp,
        element: ElementType,
        start: Value,
        parts: &[Value],
    ) -> Value {
        let combine = |this: &mut Self, x, y| {
            this.elementwise(&Elementwise::Binary(op), &[x, y], [element; 2])
        };
        let vector = parts[1..].iter().fold(parts[0], |all, &part| combine(self, all, part));
        (0..(VECTOR_BYTES / element.bytes()) as u8).fold(start, |total, lane| {
            let part = self.builder.ins().extractlane(vector, lane);
            combine(self, total, part)
        })
    }
}
