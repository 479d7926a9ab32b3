//! Intrinsics for XLA's whole-array operations, on arrays of real numbers.

use julia_program::{BinaryOp, ElementType, Elementwise, Primitive};

use super::Intrinsic::{self, Concrete};
use super::array::{Array, array_value, integers};
use crate::infer::Frame;
use crate::polynomial::Polynomial;
use crate::value::{Abstract, Extent, Value};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "reduce" => reduce,
        "matrix_product" => matrix_product,
        "convolution" => convolution,
        "reduce_window" => reduce_window,
        "sort_permutation" => sort_permutation,
        "cholesky" => cholesky,
        "triangular_solve" => triangular_solve,
        "attention" => attention,
        "fourier" => fourier,
        "big" => big,
        "accumulate" => accumulate,
        "high_product" => |frame, a| on_words(frame, Primitive::HighProduct, a),
        "wide_quotient" => |frame, a| on_words(frame, Primitive::WideQuotient, a),
        "has_lapack" => has_lapack,
        "lapack" => lapack,
        _ => return None,
    }))
}

fn real_array(value: &Value) -> Option<Array<'_>> {
    Array::of(value).filter(|array| array.element.element_type().is_some())
}

fn emit(
    frame: &mut Frame,
    primitive: Primitive,
    inputs: &[Value],
    element: &Abstract,
    sizes: Vec<Extent>,
) -> Value {
    let leaves = frame.primitive(primitive, inputs.iter().map(Value::operand).collect(), 1);
    array_value(frame, element, sizes, leaves)
}

/// `reduce(Core.add, array, a Bool for each dimension...)`.
fn reduce(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [op, input, flags @ ..] = arguments else { return None };
    let (op, array) = (frame.cx.binary_op_of(op)?, real_array(input)?);
    let size = |(flag, extent): (&Value, &Extent)| match flag.as_bool()? {
        true => Some(Polynomial::constant(1)),
        false => extent.clone(),
    };
    let sizes = flags.iter().zip(array.sizes).map(size).collect();
    Some(emit(frame, Primitive::Reduce(op), &arguments[1..], array.element, sizes))
}

/// `matrix_product(left, right)`.
fn matrix_product(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (left, right) = (real_array(arguments.first()?)?, real_array(arguments.get(1)?)?);
    let mut sizes = left.sizes.to_vec();
    *sizes.get_mut(1)? = right.sizes.get(1)?.clone();
    Some(emit(frame, Primitive::MatrixProduct, arguments, left.element, sizes))
}

/// `convolution(input, kernel, groups, five numbers for each spatial dimension...)`.
fn convolution(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let input = real_array(arguments.first()?)?;
    integers(arguments.get(2..)?)?;
    Some(emit(
        frame,
        Primitive::Convolution,
        arguments,
        input.element,
        vec![None; input.sizes.len()],
    ))
}

/// `reduce_window(Core.max, array, four numbers for each dimension...)`.
fn reduce_window(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (op, input) = (frame.cx.binary_op_of(arguments.first()?)?, real_array(arguments.get(1)?)?);
    integers(&arguments[2..])?;
    let sizes = vec![None; input.sizes.len()];
    Some(emit(frame, Primitive::ReduceWindow(op), &arguments[1..], input.element, sizes))
}

/// `sort_permutation(integer keys, dimension from 0)`.
fn sort_permutation(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let sizes = real_array(arguments.first()?)?.sizes.to_vec();
    Some(emit(
        frame,
        Primitive::SortPermutation,
        arguments,
        &Abstract::scalar(ElementType::I64),
        sizes,
    ))
}

/// `cholesky(matrix)`.
fn cholesky(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let matrix = real_array(arguments.first()?)?;
    Some(emit(frame, Primitive::Cholesky, arguments, matrix.element, matrix.sizes.to_vec()))
}

/// `triangular_solve(matrix, sides, constant is_lower, constant has_unit_diagonal)`.
fn triangular_solve(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [_, sides, lower, unit] = arguments else { return None };
    let sides = real_array(sides)?;
    let primitive =
        Primitive::TriangularSolve { lower: lower.as_bool()?, unit_diagonal: unit.as_bool()? };
    Some(emit(frame, primitive, &arguments[..2], sides.element, sides.sizes.to_vec()))
}

/// `attention(result, queries, keys, values, applies, mask if any)`.
fn attention(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let result = real_array(arguments.first()?)?;
    Some(emit(frame, Primitive::Attention, arguments, result.element, result.sizes.to_vec()))
}

fn on_words(frame: &mut Frame, primitive: Primitive, words: &[Value]) -> Option<Value> {
    let result = frame.primitive(primitive, words.iter().map(Value::operand).collect(), 1);
    Some(Value::scalar(ElementType::U64, result[0]))
}

/// `accumulate(total, term)`.
fn accumulate(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [total, term] = arguments else { return None };
    if total.as_constant().and(term.as_constant()).is_some() {
        return Some(frame.elementwise(Elementwise::Binary(BinaryOp::Add), arguments));
    }
    let sum = frame.primitive(Primitive::Accumulate, vec![total.operand(), term.operand()], 1);
    Some(Value::scalar(total.known.element_type()?, sum[0]))
}

/// `has_lapack(is_worth_a_loop)`.
fn has_lapack(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let answer = frame.primitive(Primitive::HasLapack, vec![arguments.first()?.operand()], 1);
    Some(Value::scalar(ElementType::Bool, answer[0]))
}

/// `lapack(precision, name, arrays to write, arrays to read)`, with two symbols and two tuples.
fn lapack(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [precision, name, written, read] = arguments else { return None };
    let routine = format!("{}{}", precision.as_symbol()?.text(), name.as_symbol()?.text());
    let (operands, written) = ([written.parts(), read.parts()].concat(), written.field_count());
    let arrays: Vec<_> = operands.iter().map(real_array).collect::<Option<_>>()?;
    let inputs = operands.iter().map(Value::operand).collect();
    let leaves = frame.primitive(Primitive::Lapack { routine, written }, inputs, written);
    let result = |(array, leaf): (&Array, _)| {
        array_value(frame, array.element, array.sizes.to_vec(), vec![leaf])
    };
    Some(Value::tuple(&arrays.iter().zip(leaves).map(result).collect::<Vec<_>>()))
}

/// `fourier(complex array)`, along its first dimension.
fn fourier(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let input = arguments.first().filter(|input| input.leaves.len() == 2)?;
    Some(Value::new(
        input.known.clone(),
        frame.primitive(Primitive::Fourier, input.leaves.to_vec(), 2),
    ))
}

/// `big(constant name of an operation, vectors of words and 64-bit scalars...)`: a vector of words.
fn big(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (name, operands) = arguments.split_first()?;
    let primitive = Primitive::Big(name.as_symbol()?.to_string());
    let operands = operands.iter().map(|it| it.widen_to(&it.known.widen())).collect::<Vec<_>>();
    Some(emit(frame, primitive, &operands, &Abstract::scalar(ElementType::U64), vec![None]))
}
