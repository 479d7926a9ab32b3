//! The operations on integers.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Argument, Operation, Outcome, from_integer, require_room};

pub const OPERATIONS: &[(&str, Operation)] = &[
    ("integer", |a| from_integer(a[0].integer())),
    ("add", |a| from_integer(a[0].integer() + a[1].integer())),
    ("subtract", |a| from_integer(a[0].integer() - a[1].integer())),
    ("multiply", multiply),
    ("divide", |a| from_integer(a[0].integer() / a[1].integer())),
    ("remainder", |a| from_integer(a[0].integer() % a[1].integer())),
    ("and", |a| from_integer(a[0].integer() & a[1].integer())),
    ("or", |a| from_integer(a[0].integer() | a[1].integer())),
    ("xor", |a| from_integer(a[0].integer() ^ a[1].integer())),
    ("shift", shift),
    ("power", power),
    ("gcd", gcd),
    ("isqrt", |a| from_integer(magnitude(a[0]).sqrt().into())),
    ("powermod", power_modulo),
    ("rising_product", rising_product),
    ("numeral", numeral),
    ("from_numeral", from_numeral),
];

fn magnitude(argument: Argument) -> UBig {
    argument.integer().unsigned_abs()
}

fn multiply(arguments: &[Argument]) -> Outcome {
    let product = arguments[0].integer() * arguments[1].integer();
    require_room(product.bit_len())?;
    from_integer(product)
}

/// `(x, count)`: to the left, or for a negative count to the right.
fn shift(arguments: &[Argument]) -> Outcome {
    let (value, count) = (arguments[0].integer(), arguments[1].int());
    if count < 0 || value.is_zero() {
        return from_integer(value >> count.unsigned_abs());
    }
    require_room(count as usize)?;
    from_integer(value << count as usize)
}

fn power(arguments: &[Argument]) -> Outcome {
    let exponent = arguments[1].count();
    require_room(magnitude(arguments[0]).bit_len().saturating_sub(1).saturating_mul(exponent))?;
    from_integer(arguments[0].integer().pow(exponent))
}

fn gcd(arguments: &[Argument]) -> Outcome {
    let (x, y) = (magnitude(arguments[0]), magnitude(arguments[1]));
    from_integer(if x.is_zero() { y } else { x.gcd(y) }.into())
}

/// `(x, exponent, modulus)`, of which none is negative.
fn power_modulo(arguments: &[Argument]) -> Outcome {
    let ring = ConstDivisor::new(magnitude(arguments[2]));
    let power = ring.reduce(magnitude(arguments[0])).pow(&magnitude(arguments[1]));
    from_integer(power.residue().into())
}

/// `(first, count)`: the product of that many successive integers.
fn rising_product(arguments: &[Argument]) -> Outcome {
    // Factors of equal length multiply fastest.
    fn product(first: IBig, count: usize) -> IBig {
        match count {
            0 => IBig::ONE,
            1 => first,
            _ => product(&first + count / 2, count - count / 2) * product(first, count / 2),
        }
    }
    let (first, count) = (arguments[0].integer(), arguments[1].count());
    require_room((&first + count).bit_len().saturating_mul(count))?;
    from_integer(product(first, count))
}

/// `(x, base)`: the characters of the magnitude, one to a word.
fn numeral(arguments: &[Argument]) -> Outcome {
    let text = magnitude(arguments[0]).in_radix(arguments[1].count() as u8).to_string();
    Ok(text.bytes().map(u64::from).collect())
}

/// The inverse of `numeral`.
fn from_numeral(arguments: &[Argument]) -> Outcome {
    let Argument::Words(characters) = arguments[0] else { return from_integer(IBig::ZERO) };
    let text: String = characters.iter().map(|&code| char::from(code as u8)).collect();
    from_integer(IBig::from_str_radix(&text, arguments[1].count() as u32).unwrap_or_default())
}
