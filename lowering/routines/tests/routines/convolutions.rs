use julia_kernels::Instructions;
use julia_lowering::{Images, KernelOrder, Routine, Taps};

use crate::{Threads, check, check_laid_out, in_panels, integers, run};

fn images(
    [batch, rows, columns, channels]: [usize; 4],
    output: [usize; 3],
    padding: [isize; 2],
) -> Images {
    let (outputs, output) = (output[2], [output[0], output[1]]);
    Images { batch, input: [rows, columns], channels, output, outputs, padding }
}

fn lengths(it: &Images) -> [usize; 2] {
    [(it.input, it.channels), (it.output, it.outputs)].map(|([h, w], c)| it.batch * h * w * c)
}

/// Calls `term` with the positions in the input and the result, and the tap, channel and output.
fn for_each_term(it: &Images, taps: &Taps, mut term: impl FnMut(usize, usize, [usize; 3])) {
    for pixel in 0..it.batch * it.output[0] * it.output[1] {
        let (line, column) = (pixel / it.output[1], pixel % it.output[1]);
        let (image, place) = (line / it.output[0], [line % it.output[0], column]);
        for tap in 0..taps.size[0] * taps.size[1] {
            let offset = [tap / taps.size[1], tap % taps.size[1]];
            let source = [0, 1].map(|axis| {
                let at = place[axis] * taps.stride[axis] + offset[axis] * taps.dilation[axis];
                at.checked_add_signed(-it.padding[axis]).filter(|&at| at < it.input[axis])
            });
            let [Some(row), Some(column)] = source else { continue };
            let source = (image * it.input[0] + row) * it.input[1] + column;
            for channel in 0..it.channels {
                for output in 0..it.outputs {
                    let from = source * it.channels + channel;
                    term(from, pixel * it.outputs + output, [tap, channel, output]);
                }
            }
        }
    }
}

/// The operands of each kind of epilogue, and what it makes of these sums.
fn epilogues(sums: &[f64], outputs: usize) -> [(Vec<Vec<f64>>, Vec<f64>); 3] {
    let (mut factors, addend) = (integers(4 * outputs), integers(sums.len()));
    factors[3 * outputs] = f64::NEG_INFINITY;
    let finished = |has_addend: bool| {
        let finish = |(at, &x): (usize, &f64)| {
            let [before, scale, after, floor] =
                [0, 1, 2, 3].map(|it| factors[it * outputs + at % outputs]);
            let value = (x + before) * scale + after + if has_addend { addend[at] } else { 0.0 };
            if value < floor { floor } else { value }
        };
        sums.iter().enumerate().map(finish).collect()
    };
    let [plain, added] = [false, true].map(finished);
    [(vec![], sums.to_vec()), (vec![factors.clone()], plain), (vec![factors, addend], added)]
}

#[test]
fn an_epilogue_reaches_what_winograd_computes_directly() {
    let (sizes, order) = (images([2, 13, 14, 18], [13, 14, 21], [1, 1]), KernelOrder::default());
    let ([inputs, results], kernel) = (lengths(&sizes), integers(9 * 18 * 21));
    for x in [0.0, 1.0, 300.0, f64::NAN].into_iter().flat_map(|it| blemished(inputs, 18, it)) {
        let mut sums = vec![0.0; results];
        for_each_term(&sizes, &THREE_BY_THREE, |from, to, weight| {
            sums[to] += x[from] * kernel[place_in_kernel(&sizes, order, weight)];
        });
        for (epilogue, expected) in epilogues(&sums, sizes.outputs) {
            let operands = [&[x.clone(), kernel.clone()][..], &epilogue].concat();
            check_laid_out(&expected, [5e-6, 1e-14], |_| {
                (Routine::Winograd(sizes, order), operands.clone())
            });
        }
    }
}

#[test]
fn convolutions_take_any_window() {
    let taps = |size, stride, dilation| Taps { size, stride, dilation };
    for (sizes, taps) in [
        (images([2, 30, 31, 3], [15, 16, 70], [3, 3]), taps([7, 7], [2, 2], [1, 1])),
        (images([3, 9, 11, 100], [12, 7, 9], [4, -1]), taps([2, 3], [1, 2], [2, 1])),
        (images([1, 1, 500, 5], [1, 170, 16], [0, 20]), taps([1, 4], [1, 3], [1, 5])),
        (images([2, 19, 20, 400], [19, 20, 150], [0, 0]), taps([1, 1], [1, 1], [1, 1])),
        (images([1, 9, 9, 37], [5, 5, 64], [0, 0]), taps([1, 1], [2, 2], [1, 1])),
        (images([1, 9, 9, 37], [9, 9, 64], [1, 1]), taps([1, 1], [1, 1], [1, 1])),
        (images([3, 40, 41, 20], [3, 3, 8], [1, 1]), taps([40, 41], [1, 1], [1, 1])),
    ] {
        let (pairs, [inputs, results]) = (sizes.channels * sizes.outputs, lengths(&sizes));
        let (x, kernel) = (integers(inputs), integers(taps.size[0] * taps.size[1] * pairs));
        let mut expected = vec![0.0; results];
        for_each_term(&sizes, &taps, |from, to, [tap, channel, output]| {
            expected[to] += x[from] * kernel[tap * pairs + channel * sizes.outputs + output];
        });
        for (epilogue, expected) in epilogues(&expected, sizes.outputs) {
            check_laid_out(&expected, [0.0; 2], |panel| {
                let operands = [x.clone(), in_panels(&kernel, sizes.outputs, panel)];
                (
                    Routine::Convolution { images: sizes, taps, panel },
                    [&operands[..], &epilogue].concat(),
                )
            });
        }
    }
}

const THREE_BY_THREE: Taps = Taps { size: [3, 3], stride: [1, 1], dilation: [1, 1] };

fn winograd_sizes() -> [Images; 6] {
    [
        images([1, 1, 1, 1], [1, 1, 1], [1, 1]),
        images([2, 13, 10, 19], [11, 14, 70], [0, 3]),
        images([1, 9, 9, 150], [5, 9, 290], [-1, 1]),
        images([1, 6, 9, 530], [6, 9, 20], [1, 1]),
        images([3, 45, 50, 16], [45, 50, 9], [1, 1]),
        images([3, 28, 28, 190], [28, 28, 180], [1, 1]),
    ]
}

fn place_in_kernel(it: &Images, order: KernelOrder, [tap, channel, output]: [usize; 3]) -> usize {
    let pair = match order.is_transposed {
        true => channel * it.outputs + output,
        false => output * it.channels + channel,
    };
    9 * pair + if order.is_flipped { 8 - tap } else { tap }
}

#[test]
fn winograd_convolves_with_a_kernel_in_any_order() {
    for (at, sizes) in winograd_sizes().into_iter().enumerate() {
        for is_transposed in [false, true] {
            let order = KernelOrder { is_transposed, is_flipped: at % 2 == 1 };
            let [inputs, results] = lengths(&sizes);
            let (x, kernel) = (integers(inputs), integers(9 * sizes.channels * sizes.outputs));
            let mut expected = vec![0.0; results];
            for_each_term(&sizes, &THREE_BY_THREE, |from, to, weight| {
                expected[to] += x[from] * kernel[place_in_kernel(&sizes, order, weight)];
            });
            check(Routine::Winograd(sizes, order), [&x, &kernel], &expected, [5e-6, 1e-14]);
        }
    }
}

#[test]
fn winograd_gives_the_gradient_of_a_kernel() {
    for (at, sizes) in winograd_sizes().into_iter().enumerate() {
        let order = KernelOrder { is_transposed: false, is_flipped: at % 2 == 1 };
        let [x, seed] = lengths(&sizes).map(integers);
        let mut expected = vec![0.0; 9 * sizes.channels * sizes.outputs];
        for_each_term(&sizes, &THREE_BY_THREE, |from, to, weight| {
            expected[place_in_kernel(&sizes, order, weight)] += x[from] * seed[to];
        });
        let routine = Routine::KernelGradient { images: sizes, is_flipped: order.is_flipped };
        check(routine, [&x, &seed], &expected, [5e-6, 1e-14]);
    }
}

/// Each element is within `tolerances` of the sum of its own terms' magnitudes, or is the same
/// infinity or NaN.
fn check_each(routine: Routine, operands: [&[f64]; 2], sums: &[[f64; 2]], tolerances: [f64; 2]) {
    for instructions in Instructions::available() {
        let [alone, shared] = [1, 7]
            .map(|threads| run(instructions, &routine, operands, sums.len(), &Threads(threads)));
        for ((alone, shared), tolerance) in alone.iter().zip(&shared).zip(tolerances) {
            for (at, (&x, &[y, size])) in alone.iter().zip(sums).enumerate() {
                let is_close = y.is_finite() && (x - y).abs() <= tolerance * size;
                let equals = |y: f64| x == y || x.is_nan() && y.is_nan();
                assert!(is_close || equals(y), "{routine:?}: {x}, not {y}, at {at}");
                assert!(equals(shared[at]), "{routine:?} differs on 7 threads");
            }
        }
    }
}

const EXTREMES: [f64; 6] = [2e4, -1e9, 1e30, f64::INFINITY, f64::NAN, 0.0];

/// Images with half of their values zero, and with `value` in a corner, in the last pixel, in one
/// channel of another, and in a stretch of several rows.
fn blemished(count: usize, channels: usize, value: f64) -> [Vec<f64>; 4] {
    let middle = count / channels / 3 * channels;
    [0..channels, count - channels..count, middle + 5..middle + 6, middle..middle + 70 * channels]
        .map(|range| {
            let mut values: Vec<_> = integers(count).into_iter().map(|x| x.max(0.0)).collect();
            values[range].fill(value);
            values
        })
}

#[test]
fn an_extreme_value_spoils_only_the_sums_that_hold_it() {
    let sizes = images([2, 13, 14, 18], [13, 14, 21], [1, 1]);
    let ([inputs, results], weights) = (lengths(&sizes), 9 * sizes.channels * sizes.outputs);
    let add = |sum: &mut [f64; 2], term: f64| *sum = [sum[0] + term, sum[1] + term.abs()];
    let convolve = |x: &[f64], kernel: &[f64], order| {
        let mut sums = vec![[0.0; 2]; results];
        for_each_term(&sizes, &THREE_BY_THREE, |from, to, weight| {
            add(&mut sums[to], x[from] * kernel[place_in_kernel(&sizes, order, weight)]);
        });
        check_each(Routine::Winograd(sizes, order), [x, kernel], &sums, [2e-5, 1e-13]);
    };
    let differentiate = |x: &[f64], seed: &[f64], is_flipped| {
        let order = KernelOrder { is_transposed: false, is_flipped };
        let mut sums = vec![[0.0; 2]; weights];
        for_each_term(&sizes, &THREE_BY_THREE, |from, to, weight| {
            add(&mut sums[place_in_kernel(&sizes, order, weight)], x[from] * seed[to]);
        });
        let routine = Routine::KernelGradient { images: sizes, is_flipped };
        check_each(routine, [x, seed], &sums, [2e-5, 1e-13]);
    };
    for (at, value) in EXTREMES.into_iter().enumerate() {
        let order = KernelOrder { is_transposed: at % 2 == 1, is_flipped: at % 3 == 1 };
        let (image, seed) = (blemished(inputs, 18, 1.0), blemished(results, 21, 1.0));
        for x in blemished(inputs, sizes.channels, value) {
            convolve(&x, &integers(weights), order);
            differentiate(&x, &seed[2], order.is_flipped);
        }
        // The definition above leaves out the padding, whose zeros only a finite factor ignores.
        for seed in blemished(results, sizes.outputs, value).iter().filter(|_| value.is_finite()) {
            differentiate(&image[2], seed, order.is_flipped);
        }
        let mut kernel = integers(weights);
        kernel[9 * 40 + 4] = value;
        convolve(&image[2], &kernel, order);
    }
}
