//! Finds the integers that change by the same amount at every trip of a loop, and counts its trips.

use julia_program::{BinaryOp, Comparison, Elementwise, UnaryOp};
use rustc_hash::FxHashMap;

use super::flow::Loop;
use super::graph::End;
use super::prologue::{Prologue, signed};
use crate::algebra::{Definitions, Formula};
use crate::code::{Class, Input, Register, Step, int, known};

/// `base + offset + trip * stride` with wrapping, where trips count from 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Affine {
    pub base: Input,
    pub offset: i64,
    pub stride: Input,
}

pub struct Induction<'a> {
    pub looped: &'a Loop,
    /// Each part of an `Affine` is computed here.
    pub prologue: Prologue<'a>,
    values: FxHashMap<Register, Affine>,
}

/// A comparison that holds, as `low < high` or `low <= high`.
pub struct Order {
    pub low: Input,
    pub high: Input,
    pub comparison: Comparison,
    pub class: Class,
}

impl Affine {
    pub fn is_invariant(self) -> bool {
        self.stride == int(0)
    }

    pub fn constant_stride(self) -> Option<i64> {
        known(self.stride).map(|it| it.bits as i64)
    }
}

impl<'a> Induction<'a> {
    /// Knows the loop's counters and what its head computes from them.
    pub fn new(looped: &'a Loop, prologue: Prologue<'a>) -> Option<Self> {
        let blocks = &prologue.graph.blocks;
        let [End::Jump(first), End::Jump(next)] =
            [looped.entry?, looped.latch?].map(|it| blocks[it].end.clone())
        else {
            return None;
        };
        let head = blocks[looped.head()].clone();
        let mut this = Self { looped, prologue, values: FxHashMap::default() };
        for ((&parameter, first), next) in head.parameters.iter().zip(first.values).zip(next.values)
        {
            if let Some(stride) = this.stride(Input::Register(parameter), next) {
                let (base, offset) = this.prologue.sources.as_shifted(first);
                this.values.insert(parameter, Affine { base, offset, stride });
            }
        }
        head.steps.iter().for_each(|step| this.follow(step));
        Some(this)
    }

    fn stride(&mut self, parameter: Input, next: Input) -> Option<Input> {
        let Formula(Elementwise::Binary(op), [x, y, _]) = self.prologue.sources.formula(next)?
        else {
            return None;
        };
        let change = if x == parameter { y } else { x };
        let fits = self.prologue.sources.class_of(next) == Class::INT && self.is_outside(change);
        match op {
            BinaryOp::Add if fits && [x, y].contains(&parameter) => Some(change),
            BinaryOp::Subtract if fits && x == parameter => {
                Some(self.prologue.binary(op, int(0), change))
            }
            _ => None,
        }
    }

    pub fn is_outside(&self, input: Input) -> bool {
        !self.looped.contains(self.prologue.sources.home(input))
    }

    /// A `UInt64` counts as the `Int64` of its bits.
    pub fn affine(&mut self, input: Input) -> Option<Affine> {
        if !self.is_outside(input) {
            return self.values.get(&input.register()?).copied();
        }
        let class = self.prologue.sources.class_of(input);
        let value = match self.prologue.sources.formula(input) {
            _ if class != Class::INT && class != Class::WORD
                || matches!(input, Input::Undefined(_)) =>
            {
                return None;
            }
            Some(Formula(Elementwise::Convert(_), [x, ..]))
                if self.prologue.sources.class_of(x) == Class::INT =>
            {
                x
            }
            _ => self.prologue.convert(input, Class::INT),
        };
        let (base, offset) = self.prologue.sources.as_shifted(value);
        Some(Affine { base, offset, stride: int(0) })
    }

    pub fn at(&mut self, value: Affine, trip: Input) -> Input {
        let moved = self.prologue.offset(value.base, trip, value.stride);
        self.prologue.binary(BinaryOp::Add, moved, signed(value.offset))
    }

    /// Takes in the next step of the loop.
    pub fn follow(&mut self, step: &Step) {
        if let Some(&result) = step.results.first()
            && let Some(formula) = self.prologue.sources.formula(Input::Register(result))
            && let Some(value) = self.combine(formula, self.prologue.graph.registers[result.0])
        {
            self.values.insert(result, value);
        }
    }

    pub fn equate(&mut self, register: Register, value: Affine) {
        self.values.insert(register, value);
    }

    fn combine(&mut self, Formula(op, [x, y, _]): Formula, class: Class) -> Option<Affine> {
        use BinaryOp::{Add, Multiply, Subtract};
        let (op, [x, y]) = match op {
            Elementwise::Convert(_) if class == Class::INT || class == Class::WORD => {
                return self.affine(x);
            }
            Elementwise::Unary(UnaryOp::Negate) if class == Class::INT => {
                (Subtract, [self.affine(int(0))?, self.affine(x)?])
            }
            Elementwise::Binary(op @ (Add | Subtract | Multiply)) if class == Class::INT => {
                (op, [self.affine(x)?, self.affine(y)?])
            }
            _ => return None,
        };
        if op != Multiply {
            let offset = if op == Add {
                x.offset.wrapping_add(y.offset)
            } else {
                x.offset.wrapping_sub(y.offset)
            };
            let [base, stride] = [(x.base, y.base), (x.stride, y.stride)]
                .map(|it| self.prologue.binary(op, it.0, it.1));
            return Some(Affine { base, offset, stride });
        }
        let (varying, factor) =
            if y.is_invariant() { (x, y) } else { x.is_invariant().then_some((y, x))? };
        let [start, factor] = [varying, factor].map(|it| self.at(it, int(0)));
        let [start, stride] =
            [start, varying.stride].map(|it| self.prologue.binary(Multiply, it, factor));
        let (base, offset) = self.prologue.sources.as_shifted(start);
        Some(Affine { base, offset, stride })
    }

    /// What a condition says of two 64-bit integers, if it has this value.
    pub fn order(&self, condition: Input, truth: bool) -> Option<Order> {
        use Comparison::{Less, LessOrEqual};
        let Formula(Elementwise::Compare(comparison @ (Less | LessOrEqual)), [x, y, _]) =
            self.prologue.sources.formula(condition)?
        else {
            return None;
        };
        let class = Some(self.prologue.sources.class_of(x))
            .filter(|&it| it == Class::INT || it == Class::WORD)?;
        let opposite = if comparison == Less { LessOrEqual } else { Less };
        let (low, high, comparison) = if truth { (x, y, comparison) } else { (y, x, opposite) };
        Some(Order { low, high, comparison, class })
    }

    /// The two sides of the test in the head, of which one stays and the other approaches it.
    pub fn test(&mut self) -> Option<(Affine, Affine, Comparison)> {
        let (graph, head) = (&*self.prologue.graph, self.looped.head());
        let stays_if = self.looped.staying_side(graph, head)? == 0;
        let order = self.order(graph.blocks[head].end.own_inputs()[0], stays_if)?;
        let (low, high) = (self.affine(order.low)?, self.affine(order.high)?);
        let may_rise = low.constant_stride().is_none_or(|it| it > 0);
        let falls = high.constant_stride().is_some_and(|it| it < 0);
        let closes = may_rise && high.is_invariant() || falls && low.is_invariant();
        (closes && order.class == Class::INT).then_some((low, high, order.comparison))
    }

    /// The number of the last trip that the head is sure to allow, once it has allowed the first.
    pub fn last_trip(&mut self) -> Option<Input> {
        let (low, high, comparison) = self.test()?;
        let (start, end) = (self.at(low, int(0)), self.at(high, int(0)));
        let prologue = &mut self.prologue;
        let gap = prologue.binary(BinaryOp::Subtract, end, start);
        let gap = prologue.binary(
            BinaryOp::Subtract,
            gap,
            int(usize::from(comparison == Comparison::Less)),
        );
        let speed = prologue.binary(BinaryOp::Subtract, low.stride, high.stride);
        if speed == int(1) {
            return Some(gap);
        }
        prologue.require(Comparison::Less, [int(0), speed], Class::INT);
        let [gap, speed] = [gap, speed].map(|it| prologue.convert(it, Class::WORD));
        let trips = prologue.binary(BinaryOp::Divide, gap, speed);
        Some(prologue.convert(trips, Class::INT))
    }
}
