//! The operations on floats. Each takes a precision and a rounding mode before its operands.

use std::cell::RefCell;
use std::cmp::Ordering;

use dashu_base::Approximation::{Exact, Inexact};
use dashu_float::round::mode::Zero;
use dashu_float::{ConstCache, FBig, FpError, FpResult};
use dashu_int::{IBig, Sign, UBig};

use super::rounding::{self, Mode};
use super::{Argument, Fault, Float, Operation, Outcome, from_float, from_integer, require_room};

type Context = dashu_float::Context<Zero>;
type Truncated = FpResult<FBig<Zero, 2>>;

/// With two more bits and one that says whether any were lost, a second rounding is exact.
const SPARE_BITS: usize = 2;

/// A larger power of ten is not worked out in full.
const LARGEST_EXACT_TEN_POWER: usize = 100_000;

thread_local! {
    static CONSTANTS: RefCell<ConstCache> = const { RefCell::new(ConstCache::new()) };
}

/// An operation from the library's method, and the hardware function that has its special values.
macro_rules! function {
    ($method:ident, $special:expr) => {
        |a| evaluate(a, |[x]| $special(x), |context, [x], cache| context.$method(x, Some(cache)))
    };
}

macro_rules! operator {
    ($method:ident, $special:expr) => {
        |a| evaluate(a, |[x, y]| $special(x, y), |context, [x, y], _| context.$method(x, y))
    };
}

/// Reducing an angle takes as many bits of π as the angle has before its point.
macro_rules! circular {
    ($method:ident, $special:expr) => {
        |a| {
            let angle = a[2].float().filter(Float::is_finite);
            require_room(angle.map_or(0, |x| rounding::ceiling_exponent(&x).max(0) as usize))?;
            (function!($method, $special) as Operation)(a)
        }
    };
}

pub const OPERATIONS: &[(&str, Operation)] = &[
    ("float", |a| finish(a, a[2].float())),
    ("float_add", operator!(add, |x, y| x + y)),
    ("float_subtract", operator!(sub, |x, y| x - y)),
    ("float_multiply", operator!(mul, |x, y| x * y)),
    ("float_divide", operator!(div, |x, y| x / y)),
    ("float_remainder", operator!(rem, |x, y| x % y)),
    ("hypot", operator!(hypot, f64::hypot)),
    ("float_power", |a| evaluate(a, |[x, y]| x.powf(y), power)),
    ("atan", |a| {
        evaluate(a, |[y, x]| y.atan2(x), |context, [y, x], cache| context.atan2(y, x, Some(cache)))
    }),
    ("fma", |a| {
        let special = |[x, y, z]: [f64; 3]| x * y + z;
        evaluate(a, special, |context, [x, y, z], _| context.fma(x, y, z, Sign::Positive))
    }),
    ("sqrt", |a| evaluate(a, |[x]| x.sqrt(), |context, [x], _| context.sqrt(x))),
    ("cbrt", |a| evaluate(a, |[x]| x.cbrt(), |context, [x], _| context.cbrt(x))),
    ("exp", function!(exp, f64::exp)),
    ("expm1", function!(exp_m1, f64::exp_m1)),
    ("log", function!(ln, f64::ln)),
    ("log1p", function!(ln_1p, f64::ln_1p)),
    ("log2", function!(log2, f64::log2)),
    ("log10", function!(log10, f64::log10)),
    ("sin", circular!(sin, f64::sin)),
    ("cos", circular!(cos, f64::cos)),
    ("tan", circular!(tan, f64::tan)),
    ("sinpi", circular!(sin_pi, f64::sin)),
    ("cospi", circular!(cos_pi, f64::cos)),
    ("tanpi", circular!(tan_pi, f64::tan)),
    ("asin", function!(asin, f64::asin)),
    ("acos", function!(acos, f64::acos)),
    ("sinh", function!(sinh, f64::sinh)),
    ("cosh", function!(cosh, f64::cosh)),
    ("tanh", function!(tanh, f64::tanh)),
    ("asinh", function!(asinh, f64::asinh)),
    ("acosh", function!(acosh, f64::acosh)),
    ("atanh", function!(atanh, f64::atanh)),
    ("pi", |a| evaluate(a, |[]| 0.0, |context, [], cache| Ok(context.pi(Some(cache))))),
    ("ldexp", ldexp),
    ("times_ten_power", |a| finish(a, times_ten_power(a, a[0].count())?)),
    ("round", |a| finish(a, a[2].float().map(|x| whole(x, a[3])))),
    // These give no float.
    ("to_integer", |a| to_integer(a[2].float(), a[1])),
    ("ten_power_digits", ten_power_digits),
    ("to_hardware", to_hardware),
    ("compare", compare),
];

fn mode(argument: Argument) -> Mode {
    Mode::numbered(argument.count())
}

fn finish(arguments: &[Argument], value: Option<Float>) -> Outcome {
    from_float(value.map(|x| rounding::to_precision(x, arguments[0].count(), mode(arguments[1]))))
}

/// A hardware float of the same kind and sign, on the same side of 1.
fn stand_in(x: &Option<Float>) -> f64 {
    let Some(x) = x else { return f64::NAN };
    let is_small = x.is_finite() && rounding::ceiling_exponent(x) <= 0;
    let mode = if is_small { Mode::ToZero } else { Mode::FromZero };
    let near = rounding::to_hardware(x.clone(), 53, -1074, mode);
    if x.significand().is_zero() { near } else { near.abs().clamp(1e-100, 1e100).copysign(near) }
}

fn evaluate<const N: usize>(
    arguments: &[Argument],
    special: fn([f64; N]) -> f64,
    precise: fn(Context, &[Float; N], &mut ConstCache) -> Truncated,
) -> Outcome {
    let operands: [_; N] = std::array::from_fn(|at| arguments[2 + at].float());
    if operands.iter().any(|x| x.as_ref().is_none_or(|x| x.significand().is_zero())) {
        let stand_ins = operands.each_ref().map(stand_in);
        let value = special(stand_ins);
        if !value.is_normal() || stand_ins.iter().any(|x| !x.is_finite()) {
            return finish(arguments, Argument::Float(value).float());
        }
    }
    let (operands, precision) =
        (operands.map(|x| x.unwrap_or(Float::zero())), arguments[0].count() + SPARE_BITS);
    require_room(precision)?;
    let result = CONSTANTS.with_borrow_mut(|it| precise(Context::new(precision), &operands, it));
    finish(arguments, unrounded(result, precision)?)
}

/// A number that rounds as the true result does.
fn unrounded(result: Truncated, precision: usize) -> Result<Option<Float>, Fault> {
    Ok(match result {
        Ok(Inexact(x, _)) if !x.repr().significand().is_zero() => {
            Some(rounding::just_beyond(x.into_repr(), precision))
        }
        Ok(Exact(x) | Inexact(x, _)) => Some(x.into_repr()),
        Err(FpError::Overflow(sign)) => Some(rounding::infinity(sign)),
        Err(FpError::Underflow(sign)) => Some(Float::zero_with_sign(sign)),
        Err(FpError::ZivRetryLimitExceeded) => return Err(Fault::Unsettled),
        Err(FpError::InfiniteInput | FpError::OutOfDomain | FpError::Indeterminate) => None,
    })
}

/// The library would refine an exact result, as that of `4^0.5`, for ever. It has one only where the
/// base has the roots that make the exponent whole.
fn power(context: Context, operands: &[Float; 2], cache: &mut ConstCache) -> Truncated {
    let [mut base, mut exponent] = operands.clone();
    while !exponent.significand().is_zero() && exponent.exponent() < 0 && !base.is_one() {
        let Ok(Exact(root)) = Context::new(base.digits() + 1).sqrt(&base) else { break };
        let (significand, scale) = exponent.into_parts();
        (base, exponent) = (root.into_repr(), Float::new(significand, scale + 1));
    }
    context.powf(&base, &exponent, Some(cache))
}

/// `(x, exponent)`.
fn ldexp(arguments: &[Argument]) -> Outcome {
    let scaled = |x: Float| match x.significand().is_zero() {
        true => x,
        false => {
            let (significand, exponent) = x.into_parts();
            let exponent = exponent.saturating_add(arguments[3].int());
            Float::new(significand, exponent.clamp(-3 << 61, 3 << 61))
        }
    };
    finish(arguments, arguments[2].float().map(scaled))
}

/// `(x, exponent)`, fit to be rounded to this precision.
fn times_ten_power(arguments: &[Argument], precision: usize) -> Result<Option<Float>, Fault> {
    let (x, exponent) = (arguments[2].float(), arguments[3].int());
    let Some(x) = x.clone().filter(|x| !x.significand().is_zero()) else { return Ok(x) };
    let (precision, count) = (precision + SPARE_BITS, exponent.unsigned_abs());
    let power = match count <= LARGEST_EXACT_TEN_POWER.max(precision) {
        true => Float::new(UBig::from(5_u8).pow(count).into(), count as isize),
        false => match Context::new(precision + 128).powi(&Float::new(5.into(), 1), count.into()) {
            Ok(power) => power.value().into_repr(),
            Err(_) if exponent < 0 => return Ok(Some(Float::zero_with_sign(x.sign()))),
            Err(_) => return Ok(Some(rounding::infinity(x.sign()))),
        },
    };
    let context = Context::new(precision);
    let result = if exponent < 0 { context.div(&x, &power) } else { context.mul(&x, &power) };
    unrounded(result, precision)
}

/// `(x, exponent)`: the integer that `x * 10^exponent` rounds to. The precision must hold it.
fn ten_power_digits(arguments: &[Argument]) -> Outcome {
    to_integer(times_ten_power(arguments, arguments[0].count())?, arguments[1])
}

fn whole(x: Float, mode_number: Argument) -> Float {
    rounding::to_multiple(x, 0, mode(mode_number))
}

fn to_integer(x: Option<Float>, mode_number: Argument) -> Outcome {
    let Some(x) = x.map(|x| whole(x, mode_number)).filter(|x| !x.significand().is_zero()) else {
        return from_integer(IBig::ZERO);
    };
    let (significand, exponent) = x.into_parts();
    require_room(exponent as usize)?;
    from_integer(significand << exponent as usize)
}

/// `(x, exponent of the least subnormal number)`: one word, with the bits of a `Float64`.
fn to_hardware(arguments: &[Argument]) -> Outcome {
    let (precision, lowest) = (arguments[0].count(), arguments[3].int());
    let narrow = |x| rounding::to_hardware(x, precision, lowest, mode(arguments[1]));
    Ok(vec![arguments[2].float().map_or(f64::NAN, narrow).to_bits()])
}

/// `(x, y)`, with nothing before them: one word, with the bits of -1.0, 0.0, 1.0 or NaN.
fn compare(arguments: &[Argument]) -> Outcome {
    let is_zero = |x: &Float| x.is_pos_zero() || x.is_neg_zero();
    let order = |(x, y)| if is_zero(&x) && is_zero(&y) { Ordering::Equal } else { x.cmp(&y) };
    let order = arguments[0].float().zip(arguments[1].float()).map(order);
    Ok(vec![order.map_or(f64::NAN, |order| f64::from(order as i8)).to_bits()])
}
