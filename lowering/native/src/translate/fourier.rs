//! Expands the Fourier transform into loops, for the tape and for sizes that keep changing.
//!
//! Bluestein's method serves any length: with the chirp `c(j) = exp(-iπj²/n)`, the transform of `x`
//! is `c` times the convolution of `x * c` with `conj(c)`. That takes transforms of a power of two.

use std::f64::consts::PI;

use julia_program::{BinaryOp, Comparison, ElementType, Scalar, UnaryOp};

use super::arrays::Array;
use super::builder::Builder;
use crate::code::{Class, Input, int};

type Complex = [Input; 2];

/// The real parts, and the imaginary ones.
#[derive(Clone, Copy)]
struct Signal([Array; 2]);

impl Signal {
    fn zeros(builder: &mut Builder, sizes: &[Input]) -> Self {
        Self([(); 2].map(|()| Array::allocate(builder, Class::Scalar(ElementType::F64), sizes)))
    }

    /// `exp(-iπ * turns(j) / half_period)` for each `j` below `count`.
    fn rotations(
        builder: &mut Builder,
        [count, half_period]: [Input; 2],
        turns: impl FnOnce(&mut Builder, Input) -> Input,
    ) -> Self {
        let signal = Self::zeros(builder, &[count]);
        let step = divided(builder, float(-PI), half_period);
        builder.repeat(count, |builder, j| {
            let turns = turns(builder, j);
            let turns = builder.convert(turns, ElementType::F64);
            let angle = builder.multiply(turns, step);
            let value = [UnaryOp::Cos, UnaryOp::Sin].map(|op| builder.unary(op, angle));
            signal.write(builder, j, value);
        });
        signal
    }

    fn read(self, builder: &mut Builder, position: Input) -> Complex {
        self.0.map(|part| part.read(builder, position))
    }

    fn write(self, builder: &mut Builder, position: Input, [re, im]: Complex) {
        self.0[0].write(builder, position, re);
        self.0[1].write(builder, position, im);
    }
}

fn float(value: f64) -> Input {
    Input::Constant(Scalar::from_f64(ElementType::F64, value))
}

fn divided(builder: &mut Builder, x: Input, count: Input) -> Input {
    let count = builder.convert(count, ElementType::F64);
    builder.binary(BinaryOp::Divide, x, count)
}

fn conjugate(builder: &mut Builder, [re, im]: Complex) -> Complex {
    [re, builder.unary(UnaryOp::Negate, im)]
}

fn times(builder: &mut Builder, [a, b]: Complex, [c, d]: Complex) -> Complex {
    let (ac, bd, bc) = (builder.multiply(a, c), builder.multiply(b, d), builder.multiply(b, c));
    [builder.subtract(ac, bd), builder.offset(a, d, bc)]
}

/// Along the first dimension.
pub fn transform(builder: &mut Builder, given: [Array; 2]) -> [Input; 2] {
    let signal = Signal(given.map(|part| part.converted(builder, ElementType::F64)));
    let sizes = given[0].sizes(builder);
    let (n, lanes) = (sizes[0], builder.product(&sizes[1..]));
    let period = builder.add(n, n);
    let (stages, padded) = power_of_two_from(builder, period);
    let half = builder.binary(BinaryOp::Divide, padded, int(2));
    let plan = Plan { stages, half, twiddles: Signal::rotations(builder, [half; 2], |_, j| j) };
    let chirp = Signal::rotations(builder, [n; 2], |builder, j| {
        let square = builder.multiply(j, j);
        builder.binary(BinaryOp::Remainder, square, period)
    });
    let (filter, scale) = (Signal::zeros(builder, &[padded]), divided(builder, float(1.), padded));
    builder.repeat(n, |builder, j| {
        let value = chirp.read(builder, j);
        let value = conjugate(builder, value).map(|part| builder.multiply(part, scale));
        let mirrored = builder.subtract(padded, j);
        let mirrored = builder.binary(BinaryOp::Remainder, mirrored, padded);
        filter.write(builder, j, value);
        filter.write(builder, mirrored, value);
    });
    plan.run(builder, filter, false);
    let spectrum = Signal::zeros(builder, &sizes);
    builder.repeat(lanes, |builder, lane| {
        let (work, start) = (Signal::zeros(builder, &[padded]), builder.multiply(lane, n));
        multiply(builder, n, (signal, start), chirp, (work, int(0)));
        plan.run(builder, work, false);
        multiply(builder, padded, (work, int(0)), filter, (work, int(0)));
        plan.run(builder, work, true);
        multiply(builder, n, (work, int(0)), chirp, (spectrum, start));
    });
    spectrum.0.map(|part| part.converted(builder, given[0].scalar_type()).reference)
}

/// The exponent, and the power.
fn power_of_two_from(builder: &mut Builder, least: Input) -> (Input, Input) {
    let found =
        builder.fold_range([int(0), int(62)], vec![int(0), int(1)], |builder, _, so_far| {
            let is_short = builder.compare(Comparison::Less, so_far[1], least);
            let next = [builder.add(so_far[0], int(1)), builder.add(so_far[1], so_far[1])];
            next.iter()
                .zip(so_far)
                .map(|(&next, kept)| builder.select(is_short, next, kept))
                .collect()
        });
    (found[0], found[1])
}

/// The source and the target each come with the position of their first element.
fn multiply(
    builder: &mut Builder,
    count: Input,
    source: (Signal, Input),
    factors: Signal,
    target: (Signal, Input),
) {
    builder.repeat(count, |builder, j| {
        let (from, to) = (builder.add(source.1, j), builder.add(target.1, j));
        let (x, factor) = (source.0.read(builder, from), factors.read(builder, j));
        let product = times(builder, x, factor);
        target.0.write(builder, to, product);
    });
}

/// For a length of two to the power of `stages`.
struct Plan {
    stages: Input,
    half: Input,
    twiddles: Signal,
}

impl Plan {
    /// In place and unscaled. A spectrum has its indices' bits reversed, which a product ignores.
    fn run(&self, builder: &mut Builder, signal: Signal, is_inverse: bool) {
        let first_gap = if is_inverse { int(1) } else { self.half };
        builder.fold_range([int(0), self.stages], vec![first_gap], |builder, _, gap| {
            let (gap, width) = (gap[0], builder.add(gap[0], gap[0]));
            let blocks = builder.binary(BinaryOp::Divide, self.half, gap);
            builder.each_index(&[gap, blocks], |builder, at, _| {
                let (low, turn) =
                    (builder.offset(at[1], width, at[0]), builder.multiply(at[0], blocks));
                let high = builder.add(low, gap);
                let (x, mut y) = (signal.read(builder, low), signal.read(builder, high));
                let twiddle = self.twiddles.read(builder, turn);
                if is_inverse {
                    let back = conjugate(builder, twiddle);
                    y = times(builder, y, back);
                }
                let sum = [0, 1].map(|part| builder.add(x[part], y[part]));
                let difference = [0, 1].map(|part| builder.subtract(x[part], y[part]));
                let turned =
                    if is_inverse { difference } else { times(builder, difference, twiddle) };
                signal.write(builder, low, sum);
                signal.write(builder, high, turned);
            });
            vec![if is_inverse { width } else { builder.binary(BinaryOp::Divide, gap, int(2)) }]
        });
    }
}
