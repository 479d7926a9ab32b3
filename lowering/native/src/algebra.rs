//! Exact simplifications of one elementwise operation.

use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

use crate::code::{Class, Input, int, known};

/// Enough for a sum of four squares.
const MOST_SIGN_STEPS: usize = 5;

/// An elementwise operation with its inputs. The last of them fills the spare places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula(pub Elementwise, pub [Input; 3]);

pub enum Folded {
    Value(Input),
    Step(Elementwise, Vec<Input>),
}

impl Formula {
    pub fn new(op: Elementwise, inputs: &[Input]) -> Self {
        let last = inputs[inputs.len() - 1];
        Self(op, [inputs[0], *inputs.get(1).unwrap_or(&last), last])
    }
}

pub trait Definitions {
    fn class_of(&self, input: Input) -> Class;
    fn formula(&self, input: Input) -> Option<Formula>;

    fn operands_of(&self, op: BinaryOp, input: Input) -> Option<[Input; 2]> {
        let Formula(found, [x, y, _]) = self.formula(input)?;
        (found == Elementwise::Binary(op)).then_some([x, y])
    }

    /// An `Int64` as a value that is no sum with a constant, and an offset.
    fn as_shifted(&self, input: Input) -> (Input, i64) {
        match (input, self.operands_of(BinaryOp::Add, input)) {
            (Input::Constant(offset), _) => (int(0), offset.bits as i64),
            (_, Some([base, Input::Constant(offset)])) => (base, offset.bits as i64),
            _ => (input, 0),
        }
    }

    /// Of a float, which may still be NaN. It looks this many steps back.
    fn is_never_negative(&self, input: Input, depth: usize) -> bool {
        use Elementwise::{Binary, Unary};
        let holds = |it| self.is_never_negative(it, depth - 1);
        match self.formula(input).filter(|_| depth > 0) {
            Some(Formula(Unary(UnaryOp::Abs | UnaryOp::Sqrt | UnaryOp::Exp), _)) => true,
            Some(Formula(Binary(BinaryOp::Multiply), [x, y, _])) => x == y || holds(x) && holds(y),
            Some(Formula(Binary(BinaryOp::Add), [x, y, _])) => holds(x) && holds(y),
            _ => known(input).is_some_and(|it| it.to_f64() >= 0.0),
        }
    }

    fn fold(&self, op: Elementwise, inputs: &[Input], result: Class) -> Folded {
        use BinaryOp::{Add, And, Divide, Multiply, Or, Subtract};
        use Elementwise::{Binary, Compare, Convert, Select};
        let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
        let constants = || inputs.iter().map(|&input| known(input)).collect::<Option<Vec<_>>>();
        if let (Input::Constant(_), Input::Constant(_)) = (x, y)
            && let Some(folded) = constants().and_then(|constants| op.evaluate(&constants))
        {
            return Folded::Value(Input::Constant(folded));
        }
        let truth = |input| known(input).and_then(Scalar::as_bool);
        let is_undefined = |input| matches!(input, Input::Undefined(_));
        Folded::Value(match op {
            Select if truth(x) == Some(true) || is_undefined(y) || inputs[1] == y => inputs[1],
            Select if truth(x) == Some(false) || is_undefined(inputs[1]) => y,
            Select if truth(inputs[1]) == Some(true) => {
                return self.fold(Binary(Or), &[x, y], result);
            }
            Select if truth(y) == Some(false) => {
                return self.fold(Binary(And), &inputs[..2], result);
            }
            // An undefined box is none.
            Compare(Comparison::Equal) if x == Input::Undefined(Class::WORD) => {
                Input::Constant(Scalar::bool(true))
            }
            _ if is_undefined(x) || is_undefined(y) => Input::Undefined(result),
            Convert(_) if self.class_of(x) == result => x,
            Binary(op @ (Add | Subtract)) if result == Class::INT => {
                let ((left, first), (right, second)) = (self.as_shifted(x), self.as_shifted(y));
                let offset =
                    if op == Add { first.wrapping_add(second) } else { first.wrapping_sub(second) };
                let offset = Input::Constant(Scalar::int(offset));
                let base = match op {
                    Subtract if left == right => return Folded::Value(offset),
                    _ if right == int(0) => left,
                    Add if left == int(0) => right,
                    _ => return Folded::Step(Binary(op), inputs.to_vec()),
                };
                if offset != int(0) {
                    return Folded::Step(Binary(Add), vec![base, offset]);
                }
                base
            }
            Binary(Divide) if let Some(inverse) = known(y).and_then(exact_inverse) => {
                return Folded::Step(Binary(Multiply), vec![x, Input::Constant(inverse)]);
            }
            Binary(Multiply) if known(y) == Some(Scalar::int(-1)) => {
                return Folded::Step(Elementwise::Unary(UnaryOp::Negate), vec![x]);
            }
            Binary(Multiply) if y == int(1) || x == int(0) => x,
            Binary(Multiply) if x == int(1) || y == int(0) => y,
            Binary(op @ (And | Or)) if truth(x).is_some() => {
                if truth(x) == Some(op == And) {
                    y
                } else {
                    x
                }
            }
            Binary(op @ (And | Or)) if truth(y).is_some() => {
                if truth(y) == Some(op == And) {
                    x
                } else {
                    y
                }
            }
            Compare(comparison) if x == y && !self.class_of(x).element().is_float() => {
                let holds = matches!(comparison, Comparison::Equal | Comparison::LessOrEqual);
                Input::Constant(Scalar::bool(holds))
            }
            Compare(Comparison::LessOrEqual)
                if known(x) == Some(Scalar::zero(ElementType::U64)) =>
            {
                Input::Constant(Scalar::bool(true))
            }
            // Without this check of a domain, a loop over `sqrt` can run in vectors.
            Compare(Comparison::Less)
                if known(y).is_some_and(|it| it.element.is_float() && it.bits == 0)
                    && self.is_never_negative(x, MOST_SIGN_STEPS) =>
            {
                Input::Constant(Scalar::bool(false))
            }
            _ => return Folded::Step(op, inputs.to_vec()),
        })
    }
}

/// That of a float that is a power of two, if its type can hold that.
fn exact_inverse(x: Scalar) -> Option<Scalar> {
    let (value, inverse) = (x.to_f64(), Scalar::from_f64(x.element, 1. / x.to_f64()));
    let is_power_of_two = x.element.is_float() && value.to_bits() << 12 == 0;
    (is_power_of_two && inverse.to_f64() * value == 1.).then_some(inverse)
}
