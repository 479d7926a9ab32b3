//! `===`, which compares numbers by their bits and what is mutable by its storage.

use crate::infer::Frame;
use crate::types::Category;
use crate::value::{Kind, Value};
use julia_program::{BinaryOp, ElementType, Elementwise, Operand, Primitive};

pub(super) fn identical(frame: &mut Frame, left: &Value, right: &Value) -> Value {
    if let (Some(left), Some(right)) = (left.as_type(), right.as_type()) {
        return Value::bool(left.is_equivalent(right));
    }
    if left.known.is_boxed() || right.known.is_boxed() {
        // Through a function, since what they hold may hold such boxes again.
        let (left, right) = (frame.unbox(left), frame.unbox(right));
        return frame.call_base("are_identical", &[left, right]);
    }
    if left.known.members().len() > 1 || right.known.members().len() > 1 {
        return frame.call_base("===", &[left.clone(), right.clone()]);
    }
    let sides = [left.clone(), right.clone()];
    if sides.iter().any(|it| frame.is_library_value(it.julia_type(), "LongTuple")) {
        return frame.call_base("are_identical_tuples", &sides);
    }
    // The type of a tuple of run-time length tells nothing, and neither does that of what holds one.
    let may_be_alike = sides.iter().any(|it| frame.has_long_tuple(it.julia_type()))
        && sides.iter().all(|it| matches!(it.kind(), Kind::Struct(..)))
        && left.julia_type().definition() == right.julia_type().definition()
        && left.julia_type().field_names() == right.julia_type().field_names()
        && left.field_count() == right.field_count();
    if left.julia_type() != right.julia_type() && !may_be_alike {
        return Value::bool(false);
    }
    if sides.iter().any(Value::is_made_symbol) {
        return frame.call_base("have_one_name", &sides);
    }
    let same_storage = |frame: &mut Frame, left: &Value, right: &Value| {
        let inputs = vec![left.operand(), right.operand()];
        Value::scalar(ElementType::Bool, frame.primitive(Primitive::Identical, inputs, 1)[0])
    };
    let both =
        |frame: &mut Frame, a, b| frame.elementwise(Elementwise::Binary(BinaryOp::And), &[a, b]);
    let is_mutable =
        left.julia_type().definition().is_some_and(|d| d.category == Category::MutableStruct);
    let is_static_array =
        left.julia_type().is_named("SArray") && !frame.cx.is_user_type(left.julia_type());
    match (left.kind(), left.known.element_type()) {
        (_, Some(element)) if let Some(bits) = element.integer_of_bits() => {
            let cast = Elementwise::Bitcast(bits);
            let [left, right] =
                [left, right].map(|side| frame.elementwise(cast, std::slice::from_ref(side)));
            frame.equals(left, right)
        }
        (_, Some(_)) => frame.equals(left.clone(), right.clone()),
        (Kind::Array { .. }, _) => {
            let shared = same_storage(frame, left, right);
            let sizes =
                [left, right].map(|side| frame.call_base("size", std::slice::from_ref(side)));
            let alike = identical(frame, &sizes[0], &sizes[1]);
            both(frame, shared, alike)
        }
        // A static array is immutable in Julia, whatever holds its elements here.
        (Kind::Struct(..), _) if is_static_array => {
            frame.call_base("has_identical_elements", &[left.clone(), right.clone()])
        }
        (Kind::Struct(..), _) if is_mutable => {
            let is_cell =
                |it: &Value| matches!(it.kind(), Kind::Cell { .. }) && !it.leaves.is_empty();
            let mut fields = left.parts().into_iter().zip(right.parts());
            match fields.find(|(ours, theirs)| is_cell(ours) && is_cell(theirs)) {
                Some((ours, theirs)) => same_storage(frame, &ours, &theirs),
                None if frame.give_identity(left) => {
                    Value::scalar(ElementType::Bool, Operand::Undefined)
                }
                None => frame.unsupported(
                    "`===` on a mutable struct with no fields",
                    "make it a `struct`, or give it a field",
                ),
            }
        }
        (Kind::Struct(..), _) => {
            left.parts().iter().zip(right.parts()).fold(Value::bool(true), |all, (a, b)| {
                let same = identical(frame, a, &b);
                if same.is_dead() || all.is_dead() {
                    Value::failed()
                } else {
                    both(frame, all, same)
                }
            })
        }
        (Kind::Text(_), _) if left.leaves.is_empty() && right.leaves.is_empty() => {
            Value::bool(left.known.show() == right.known.show())
        }
        (Kind::Text(_), _) => frame.call_base("have_equal_bytes", &[left.clone(), right.clone()]),
        (Kind::Cell { .. }, _) => same_storage(frame, left, right),
        _ => Value::bool(left.known == right.known),
    }
}
