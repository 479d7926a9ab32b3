//! Expands the operations that slide a window over an array into loops.

use julia_program::{BinaryOp, Comparison, Scalar};

use super::arrays::Array;
use super::builder::Builder;
use super::kernels::{combined, total_type, working_type};
use crate::code::{Class, Input, int};

/// How many times a window fits along an axis.
fn positions(builder: &mut Builder, length: Input, window: Input, settings: &[Input]) -> Input {
    let (stride, padding) = (settings[0], builder.add(settings[1], settings[2]));
    let padded = builder.add(length, padding);
    let room = builder.subtract(padded, window);
    let steps = builder.binary(BinaryOp::Divide, room, stride);
    let (count, is_short) =
        (builder.add(steps, int(1)), builder.compare(Comparison::Less, room, int(0)));
    builder.select(is_short, int(0), count)
}

/// One dimension at a time. `settings` has the window, the stride and both paddings for each.
pub fn reduce(builder: &mut Builder, op: BinaryOp, given: Array, settings: &[Input]) -> Array {
    let is_unit = |settings: &[Input]| settings == [1, 1, 0, 0].map(int);
    let moving = settings.chunks(4).enumerate().filter(|(_, settings)| !is_unit(settings));
    let reduced = moving.fold(None, |array, (dimension, settings)| {
        Some(reduce_along(builder, op, array.unwrap_or(given), dimension, settings))
    });
    reduced.unwrap_or_else(|| given.copy(builder))
}

/// Windows that start at the same element extend one total, so a running sum takes linear time.
fn reduce_along(
    builder: &mut Builder,
    op: BinaryOp,
    array: Array,
    dimension: usize,
    settings: &[Input],
) -> Array {
    let (mut sizes, element) = (array.sizes(builder), total_type(op, array.scalar_type()));
    let (length, window) = (sizes[dimension], settings[0]);
    let count = positions(builder, length, window, &settings[1..]);
    sizes[dimension] = count;
    let result = Array::allocate(builder, array.element, &sizes);
    let lanes = [builder.product(&sizes[..dimension]), builder.product(&sizes[dimension + 1..])];
    let identity = Input::Constant(op.identity(element));
    builder.each_index(&lanes, |builder, lane, _| {
        let position = |builder: &mut Builder, size, index| {
            let along = builder.offset(lane[1], size, index);
            builder.offset(along, lanes[0], lane[0])
        };
        builder.fold_range(
            [int(0), count],
            vec![int(0), int(0), identity],
            |builder, at, previous| {
                let start = builder.multiply(at, settings[1]);
                let start = builder.subtract(start, settings[2]);
                let end = builder.add(start, window);
                let (start, end) = (
                    builder.binary(BinaryOp::Max, start, int(0)),
                    builder.binary(BinaryOp::Min, end, length),
                );
                let extends = builder.compare(Comparison::Equal, start, previous[0]);
                let first = builder.select(extends, previous[1], start);
                let total = builder.select(extends, previous[2], identity);
                let total =
                    builder.fold_range([first, end], vec![total], |builder, index, total| {
                        let source = position(builder, length, index);
                        let x = array.read(builder, source);
                        let x = builder.convert(x, element);
                        vec![combined(builder, op, total[0], x)]
                    })[0];
                let (target, x) =
                    (position(builder, count, at), builder.convert(total, array.scalar_type()));
                result.write(builder, target, x);
                vec![start, builder.binary(BinaryOp::Max, end, first), total]
            },
        );
    });
    result
}

/// By the definition. It is for the tape, and for sizes that keep changing.
pub fn convolution(builder: &mut Builder, given: [Array; 2], settings: &[Input]) -> Array {
    let element = working_type(given[0].scalar_type());
    let [input, kernel] = given.map(|it| it.converted(builder, element));
    let (groups, axes): (_, Vec<_>) = (settings[0], settings[1..].chunks(5).collect());
    let (lengths, taps, rank) = (input.sizes(builder), kernel.sizes(builder), axes.len());
    let spread = |builder: &mut Builder, size, gap| {
        let gaps = builder.subtract(size, int(1));
        let spread = builder.offset(gaps, gap, int(1));
        builder.binary(BinaryOp::Max, spread, int(0))
    };
    let mut sizes = Vec::new();
    for (at, axis) in axes.iter().enumerate() {
        let (length, window) =
            (spread(builder, lengths[at], axis[3]), spread(builder, taps[at], axis[4]));
        sizes.push(positions(builder, length, window, axis));
    }
    sizes.extend([taps[rank + 1], lengths[rank + 1]]);
    let result = Array::allocate(builder, Class::Scalar(element), &sizes);
    let outputs_per_group = builder.binary(BinaryOp::Divide, taps[rank + 1], groups);
    let weights_per_output = builder.product(&taps[..=rank]);
    builder.each_index(&sizes, |builder, output, target| {
        let group = builder.binary(BinaryOp::Divide, output[rank], outputs_per_group);
        builder.each_index(&taps[..=rank], |builder, tap, weight| {
            let (mut source, mut is_present) = (Vec::new(), Input::Constant(Scalar::bool(true)));
            for (at, axis) in axes.iter().enumerate() {
                let reach = builder.multiply(tap[at], axis[4]);
                let place = builder.offset(output[at], axis[0], reach);
                let place = builder.subtract(place, axis[1]);
                source.push(builder.binary(BinaryOp::Divide, place, axis[3]));
                let exact = builder.multiply(source[at], axis[3]);
                let is_exact = builder.compare(Comparison::Equal, exact, place);
                let is_within = builder.is_within(source[at], lengths[at]);
                let both = builder.binary(BinaryOp::And, is_exact, is_within);
                is_present = builder.binary(BinaryOp::And, is_present, both);
            }
            builder.when(is_present, |builder| {
                source.extend([builder.offset(group, taps[rank], tap[rank]), output[rank + 1]]);
                let (source, weight) = (
                    input.position(builder, &source),
                    builder.offset(output[rank], weights_per_output, weight),
                );
                let (x, w) = (input.read(builder, source), kernel.read(builder, weight));
                let total = result.read(builder, target);
                let total = builder.offset(x, w, total);
                result.write(builder, target, total);
            });
        });
    });
    result.converted(builder, given[0].scalar_type())
}
