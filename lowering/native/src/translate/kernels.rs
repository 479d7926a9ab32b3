//! Expands scatters, concatenations, reductions, products and sorts into loops.

use julia_program::{BinaryOp, Comparison, ElementType, Scalar};

use super::arrays::Array;
use super::builder::Builder;
use super::primitives::fail;
use crate::code::{Class, Input, Op, Service, int, known};

/// Below this size along any side, packing the factors costs more than the library gains.
const SMALLEST_LIBRARY_PRODUCT: usize = 6;

/// `arrays` has the target, the values and the indices.
pub fn scatter(builder: &mut Builder, arrays: &[Array], combine: Option<BinaryOp>) {
    // The values and the indices may be the target.
    let (target, sources) = (arrays[0], &arrays[1..]);
    let sources: Vec<_> = sources.iter().map(|source| source.copy(builder)).collect();
    let sizes = sources[0].sizes(builder);
    builder.each_index(&sizes, |builder, place, _| {
        let read = |builder: &mut Builder, source: Array| {
            let position = source.position(builder, place);
            source.read(builder, position)
        };
        let indices: Vec<_> = sources[1..].iter().map(|&source| read(builder, source)).collect();
        let indices: Vec<_> =
            indices.iter().map(|&index| builder.subtract(index, int(1))).collect();
        let mut position = target.position(builder, &indices);
        for (dimension, &index) in indices.iter().enumerate().filter(|_| target.rank > 1) {
            let size = target.size(builder, dimension);
            let is_within = builder.is_within(index, size);
            position = builder.select(is_within, position, Input::Constant(Scalar::int(-1)));
        }
        let mut value = read(builder, sources[0]);
        if let Some(op) = combine {
            let old = target.read(builder, position);
            value = combined(builder, op, old, value);
        }
        target.write(builder, position, value);
    });
}

pub fn concatenate(builder: &mut Builder, parts: &[Array], dimension: usize) -> Array {
    let mut sizes = parts[0].sizes(builder);
    let extents: Vec<_> = parts.iter().map(|part| part.size(builder, dimension)).collect();
    sizes[dimension] = extents.iter().fold(int(0), |sum, &extent| builder.add(sum, extent));
    let result = Array::allocate(builder, parts[0].element, &sizes);
    let (inner, outer) =
        (builder.product(&sizes[..dimension]), builder.product(&sizes[dimension + 1..]));
    let counts: Vec<_> = extents.iter().map(|&extent| builder.multiply(inner, extent)).collect();
    builder.fold_range([int(0), outer], vec![int(0)], |builder, page, filled| {
        let mut filled = filled[0];
        for (&part, &count) in parts.iter().zip(&counts) {
            let start = builder.multiply(page, count);
            result.take(builder, part, [filled, start], count);
            filled = builder.add(filled, count);
        }
        vec![filled]
    });
    result
}

/// Each of `blocks` has the rank and the element type of `model`.
pub fn join(builder: &mut Builder, blocks: Array, model: Array, dimension: usize) -> Array {
    let block = |builder: &mut Builder, at| {
        let reference = blocks.read(builder, at);
        Array { reference, source: reference, is_fixed: false, ..model }
    };
    let (count, mut sizes) = (blocks.length(builder), block(builder, int(0)).sizes(builder));
    sizes[dimension] = builder.fold_range([int(0), count], vec![int(0)], |builder, at, total| {
        let own = block(builder, at).sizes(builder);
        for other in (0..own.len()).filter(|&other| other != dimension) {
            let differs = builder.compare(Comparison::NotEqual, own[other], sizes[other]);
            builder.when(differs, |it| {
                fail(it, "DimensionMismatch", "these arrays differ in a size that is not joined")
            });
        }
        vec![builder.add(total[0], own[dimension])]
    })[0];
    let result = Array::allocate(builder, model.element, &sizes);
    let (inner, outer) =
        (builder.product(&sizes[..dimension]), builder.product(&sizes[dimension + 1..]));
    builder.fold_range([int(0), outer], vec![int(0)], |builder, page, filled| {
        builder.fold_range([int(0), count], filled, |builder, at, filled| {
            let part = block(builder, at);
            let extent = part.size(builder, dimension);
            let length = builder.multiply(inner, extent);
            let start = builder.multiply(page, length);
            result.take(builder, part, [filled[0], start], length);
            vec![builder.add(filled[0], length)]
        })
    });
    result
}

/// At a tie, the gradient goes to the total, which holds the earlier element.
pub fn combined(builder: &mut Builder, op: BinaryOp, total: Input, x: Input) -> Input {
    match (op, builder.class_of(total)) {
        (BinaryOp::Max, _) => builder.binary(op, x, total),
        (BinaryOp::Add, class @ Class::Scalar(ElementType::F64)) => {
            builder.value(Op::Accumulate, vec![total, x], class)
        }
        _ => builder.binary(op, total, x),
    }
}

/// A long sum in order loses too much in a narrow type.
pub fn total_type(op: BinaryOp, element: ElementType) -> ElementType {
    if op == BinaryOp::Add && element.is_float() { ElementType::F64 } else { element }
}

pub fn reduce(builder: &mut Builder, op: BinaryOp, array: Array, marks: &[Input]) -> Array {
    let (sizes, count) = (array.sizes(builder), array.length(builder));
    let kept = sizes.iter().zip(marks).map(|(&size, &mark)| builder.select(mark, int(1), size));
    let (kept, element): (Vec<_>, _) = (kept.collect(), total_type(op, array.scalar_type()));
    let is_empty = builder.compare(Comparison::Equal, count, int(0));
    let [of_nothing, identity] =
        [op.of_nothing(element), op.identity(element)].map(Input::Constant);
    let start = builder.select(is_empty, of_nothing, identity);
    let add = |builder: &mut Builder, total, position| {
        let x = array.read_at(builder, (position, true));
        let x = builder.convert(x, element);
        combined(builder, op, total, x)
    };
    if array.rank > 0 && marks.iter().all(|&mark| known(mark).is_some_and(|it| it.bits != 0)) {
        let fold = |builder: &mut Builder, at, total: Vec<Input>| vec![add(builder, total[0], at)];
        let total = builder.fold_range([int(0), count], vec![start], fold)[0];
        let total = builder.convert(total, array.scalar_type());
        let result = Array::to_fill(builder, array.element, &kept);
        result.write(builder, int(0), total);
        return result;
    }
    let totals = Array::allocate(builder, Class::Scalar(element), &kept);
    let length = totals.length(builder);
    builder.repeat(length, |builder, position| totals.write(builder, position, start));
    // A run along a first dimension that is reduced keeps its total in a register.
    let has_runs = marks.first().is_some_and(|&mark| known(mark).is_some_and(|it| it.bits != 0));
    let (run, outer) = sizes.split_at(usize::from(has_runs));
    builder.each_index(outer, |builder, indices, position| {
        let indices = run.iter().chain(indices).zip(marks);
        let indices: Vec<_> =
            indices.map(|(&at, &mark)| builder.select(mark, int(0), at)).collect();
        let target = totals.position(builder, &indices);
        let total = totals.read_at(builder, (target, true));
        let total = match *run {
            [length] => {
                let first = builder.multiply(position, length);
                builder.fold_range([int(0), length], vec![total], |builder, at, total| {
                    let position = builder.add(first, at);
                    vec![add(builder, total[0], position)]
                })[0]
            }
            _ => add(builder, total, position),
        };
        totals.write_within(builder, target, total);
    });
    totals.converted(builder, array.scalar_type())
}

/// The type that products and solves work in.
pub fn working_type(element: ElementType) -> ElementType {
    if element.is_float() && element.bits() == 16 { ElementType::F32 } else { element }
}

pub fn product(builder: &mut Builder, factors: [Array; 2], is_compiled: bool) -> Array {
    let element = working_type(factors[0].scalar_type());
    let [left, right] = factors.map(|factor| factor.converted(builder, element));
    let mut sizes = left.sizes(builder);
    let (rows, inner, columns) = (sizes[0], sizes[1], right.size(builder, 1));
    sizes[1] = columns;
    let (result, batch) =
        (Array::allocate(builder, left.element, &sizes), builder.product(&sizes[2..]));
    let shortest =
        [inner, columns].into_iter().fold(rows, |x, y| builder.binary(BinaryOp::Min, x, y));
    // Unless Rust is optimised, the library is slower than these loops.
    let uses_library = match is_compiled && element.is_float() && !cfg!(debug_assertions) {
        true => builder.compare(Comparison::LessOrEqual, int(SMALLEST_LIBRARY_PRODUCT), shortest),
        false => Input::Constant(Scalar::bool(false)),
    };
    builder.either(uses_library, &[], |builder, uses_library| {
        if uses_library {
            let arrays = [result, left, right].map(|it| it.source);
            let inputs = [&arrays[..], &[batch, rows, inner, columns]].concat();
            return builder.step(Op::Service(Service::Product(element)), inputs, &[]);
        }
        let is_row = builder.compare(Comparison::Equal, rows, int(1));
        builder.either(is_row, &[], |builder, is_row| {
            let loops = if is_row { add_dot_products } else { add_columns };
            loops(builder, [result, left, right], [batch, rows, inner, columns]);
            Vec::new()
        })
    });
    result.converted(builder, factors[0].scalar_type())
}

fn add_columns(builder: &mut Builder, [result, left, right]: [Array; 3], sizes: [Input; 4]) {
    let [batch, rows, inner, columns] = sizes;
    builder.each_index(&[inner, columns, batch], |builder, at, position| {
        let factor = right.read(builder, position);
        let [source, target] = [(inner, at[0]), (columns, at[1])].map(|(size, index)| {
            let column = builder.offset(at[2], size, index);
            builder.multiply(column, rows)
        });
        builder.repeat(rows, |builder, row| {
            let (source, target) = (builder.add(source, row), builder.add(target, row));
            let (x, total) = (left.read(builder, source), result.read_at(builder, (target, true)));
            let total = builder.offset(x, factor, total);
            result.write_within(builder, target, total);
        });
    });
}

/// For a left factor of one row.
fn add_dot_products(builder: &mut Builder, [result, left, right]: [Array; 3], sizes: [Input; 4]) {
    let [batch, _, inner, columns] = sizes;
    builder.each_index(&[columns, batch], |builder, at, position| {
        let starts = [at[1], position].map(|it| builder.multiply(it, inner));
        let zero = Input::Constant(Scalar::zero(result.scalar_type()));
        let total = builder.fold_range([int(0), inner], vec![zero], |builder, k, total| {
            let [x, y] = [(left, starts[0]), (right, starts[1])].map(|(factor, start)| {
                let position = builder.add(start, k);
                factor.read(builder, position)
            });
            let term = builder.multiply(x, y);
            vec![match result.scalar_type().is_float() {
                true => builder.value(Op::Accumulate, vec![total[0], term], result.element),
                false => builder.add(total[0], term),
            }]
        });
        result.write_within(builder, position, total[0]);
    });
}

pub fn sort_permutation(builder: &mut Builder, keys: Array, dimension: Input) -> Array {
    let sizes = keys.sizes(builder);
    let (mut stride, mut length) = (int(1), int(1));
    for (at, &size) in sizes.iter().enumerate() {
        let [is_before, is_chosen] =
            [Comparison::Less, Comparison::Equal].map(|it| builder.compare(it, int(at), dimension));
        let factor = builder.select(is_before, size, int(1));
        (stride, length) =
            (builder.multiply(stride, factor), builder.select(is_chosen, size, length));
    }
    let order = Array::allocate(builder, Class::INT, &sizes);
    let inputs = vec![keys.reference, order.reference, stride, length];
    builder.step(Op::Service(Service::Sort(keys.scalar_type())), inputs, &[]);
    order
}
