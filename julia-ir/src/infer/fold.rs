//! Scalar operations whose result is known without running them.

use crate::polynomial::Polynomial;
use crate::value::{Kind, Value};
use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

/// What follows from the sizes, or from the identities of `Bool` and `Int64`.
pub(super) fn simplify(op: Elementwise, inputs: &[Value]) -> Option<Value> {
    use BinaryOp::{Add, And, Divide, Max, Min, Multiply, Or, Remainder, Subtract};
    let (left, right) = match (op, inputs) {
        (Elementwise::Select, [condition, if_true, if_false]) => {
            let is_one_size =
                matches!(if_true.kind(), Kind::Size(_)) && if_true.known == if_false.known;
            let is_either = is_one_size || if_true.is_same(if_false);
            let choice = condition.as_bool().or(is_either.then_some(true))?;
            return Some(if choice { if_true } else { if_false }.clone());
        }
        (Elementwise::Convert(target) | Elementwise::Bitcast(target), [input]) => {
            return (input.known.element_type() == Some(target)).then(|| input.clone());
        }
        (_, [left, right]) => (left, right),
        _ => return None,
    };
    let is = |value: &Value, scalar: Scalar| value.as_constant() == Some(scalar);
    let pick = |is_left: bool| Some(if is_left { left } else { right }.clone());
    let gap = || left.known.as_extent()?.subtract(&right.known.as_extent()?);
    // Whether `left - right` is at least `bound`.
    let at_least = |bound: i64| match gap()?.bounds() {
        (Some(low), _) if low >= bound => Some(true),
        (_, Some(high)) if high < bound => Some(false),
        _ => None,
    };
    let equal = || match gap()?.as_constant() {
        Some(gap) => Some(gap == 0),
        None => (at_least(1) == Some(true) || at_least(0) == Some(false)).then_some(false),
    };
    match op {
        Elementwise::Binary(op @ (And | Or))
            if left.known.element_type() == Some(ElementType::Bool) =>
        {
            let neutral = op == And;
            left.as_bool()
                .map(|l| l != neutral)
                .or(right.as_bool().map(|r| r == neutral))
                .and_then(pick)
        }
        Elementwise::Binary(Add | Subtract) if is(right, Scalar::int(0)) => pick(true),
        Elementwise::Binary(Multiply | Divide) if is(right, Scalar::int(1)) => pick(true),
        Elementwise::Binary(Remainder) if is(right, Scalar::int(1)) => Some(Value::int(0)),
        Elementwise::Binary(Add) if is(left, Scalar::int(0)) => pick(false),
        Elementwise::Binary(Multiply) if is(left, Scalar::int(1)) => pick(false),
        Elementwise::Binary(Max) => at_least(0).or(at_least(1)).and_then(pick),
        Elementwise::Binary(Min) => {
            at_least(0).or(at_least(1)).and_then(|is_above| pick(!is_above))
        }
        Elementwise::Compare(Comparison::Equal) => equal().map(Value::bool),
        Elementwise::Compare(Comparison::NotEqual) => equal().map(|equal| Value::bool(!equal)),
        Elementwise::Compare(Comparison::Less) => at_least(0).map(|holds| Value::bool(!holds)),
        Elementwise::Compare(Comparison::LessOrEqual) => {
            at_least(1).map(|holds| Value::bool(!holds))
        }
        _ => None,
    }
}

pub(super) fn size_arithmetic(op: Elementwise, inputs: &[Value]) -> Option<Polynomial> {
    let sizes: Vec<_> =
        inputs.iter().map(|input| input.known.as_extent()).collect::<Option<_>>()?;
    match (op, &sizes[..]) {
        (Elementwise::Unary(UnaryOp::Negate), [a]) => Polynomial::constant(0).subtract(a),
        (Elementwise::Binary(BinaryOp::Add), [a, b]) => a.add(b),
        (Elementwise::Binary(BinaryOp::Subtract), [a, b]) => a.subtract(b),
        (Elementwise::Binary(BinaryOp::Multiply), [a, b]) => a.multiply(b),
        _ => None,
    }
}
