//! `Core`: the functions that the prelude is built on.
//!
//! They trust the prelude to check sizes and bounds, and to call them as their comments show.

mod array;
mod effects;
mod elements;
mod gradient;
mod host;
mod identity;
mod kernel;
mod layer_lists;
mod methods;
mod printf;
mod reflection;
mod replicas;
mod sharing;
mod text;

use std::rc::Rc;

use julia_program::{BinaryOp, Comparison, Elementwise, UnaryOp};

pub use self::gradient::{CustomRule, Differentiation};
use super::{Frame, Inference};
use crate::name::Name;
use crate::types::{Category, Definition, builtins};
use crate::value::Value;

/// `None` if the arguments are not of the form that it takes.
type Handler = fn(&mut Frame, &[Value]) -> Option<Value>;

#[derive(Clone, Copy)]
pub enum Intrinsic {
    Elementwise(Elementwise),
    /// Sees no union among its arguments.
    Concrete(Handler),
    /// Takes unions as they are.
    Generic(Handler),
}

pub fn elementwise_named(name: &str) -> Option<Elementwise> {
    use Elementwise::{Binary, Compare, Select, Unary};
    Some(match name {
        "negate" => Unary(UnaryOp::Negate),
        "abs" => Unary(UnaryOp::Abs),
        "not" => Unary(UnaryOp::Not),
        "count_ones" => Unary(UnaryOp::CountOnes),
        "leading_zeros" => Unary(UnaryOp::LeadingZeros),
        "floor" => Unary(UnaryOp::Floor),
        "ceil" => Unary(UnaryOp::Ceil),
        "round" => Unary(UnaryOp::Round),
        "sqrt" => Unary(UnaryOp::Sqrt),
        "cbrt" => Unary(UnaryOp::Cbrt),
        "exp" => Unary(UnaryOp::Exp),
        "expm1" => Unary(UnaryOp::Expm1),
        "log" => Unary(UnaryOp::Log),
        "log1p" => Unary(UnaryOp::Log1p),
        "sin" => Unary(UnaryOp::Sin),
        "cos" => Unary(UnaryOp::Cos),
        "tan" => Unary(UnaryOp::Tan),
        "tanh" => Unary(UnaryOp::Tanh),
        "erf" => Unary(UnaryOp::Erf),
        "add" => Binary(BinaryOp::Add),
        "subtract" => Binary(BinaryOp::Subtract),
        "multiply" => Binary(BinaryOp::Multiply),
        "divide" => Binary(BinaryOp::Divide),
        "remainder" => Binary(BinaryOp::Remainder),
        "power" => Binary(BinaryOp::Power),
        "atan2" => Binary(BinaryOp::Atan2),
        "max" => Binary(BinaryOp::Max),
        "min" => Binary(BinaryOp::Min),
        "and" => Binary(BinaryOp::And),
        "or" => Binary(BinaryOp::Or),
        "xor" => Binary(BinaryOp::Xor),
        "shift_left" => Binary(BinaryOp::ShiftLeft),
        "shift_right_arithmetic" => Binary(BinaryOp::ShiftRightArithmetic),
        "shift_right_logical" => Binary(BinaryOp::ShiftRightLogical),
        "equal" => Compare(Comparison::Equal),
        "not_equal" => Compare(Comparison::NotEqual),
        "less" => Compare(Comparison::Less),
        "less_or_equal" => Compare(Comparison::LessOrEqual),
        "select" => Select,
        _ => return None,
    })
}

impl Inference {
    pub(super) fn define_intrinsic(&mut self, name: Name) -> Option<Rc<Definition>> {
        if let Some(known) = self.intrinsics.keys().find(|known| known.name == name) {
            return Some(known.clone());
        }
        let text = name.text();
        let tables = [
            reflection::named,
            methods::named,
            sharing::named,
            effects::named,
            text::named,
            printf::named,
            array::named,
            kernel::named,
            gradient::named,
            layer_lists::named,
            host::named,
            replicas::named,
        ];
        let intrinsic = elementwise_named(&text).map(Intrinsic::Elementwise);
        let intrinsic = intrinsic.or_else(|| tables.iter().find_map(|named| named(&text)))?;
        let definition = Definition::new(name, Category::Function, Vec::new());
        self.intrinsics.insert(definition.clone(), intrinsic);
        Some(definition.with_supertype(builtins().function.clone()))
    }

    pub(super) fn intrinsic_of(&self, callee: &Value) -> Option<Intrinsic> {
        self.intrinsics.get(callee.julia_type().definition()?).copied()
    }

    /// The operation that `Core.add`, say, stands for as an argument.
    pub(super) fn binary_op_of(&self, function: &Value) -> Option<BinaryOp> {
        match self.intrinsic_of(function)? {
            Intrinsic::Elementwise(Elementwise::Binary(op)) => Some(op),
            _ => None,
        }
    }
}

impl Frame<'_> {
    pub(super) fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        callee: &Value,
        arguments: &[Value],
    ) -> Value {
        let is_split = !matches!(intrinsic, Intrinsic::Generic(_));
        self.split_all(arguments, &|_, _| is_split, &mut |frame, arguments| {
            let result = match intrinsic {
                Intrinsic::Elementwise(op) => Some(frame.elementwise(op, arguments)),
                Intrinsic::Concrete(handler) | Intrinsic::Generic(handler) => {
                    handler(frame, arguments)
                }
            };
            result.unwrap_or_else(|| {
                let problem = frame.no_method(callee, arguments, &Vec::new());
                frame.fail(problem)
            })
        })
    }
}
