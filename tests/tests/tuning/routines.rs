//! The routines give what XLA's own code gives, however a program lays out their operands.

use julia_xla::__private::Value;
use julia_xla::Pass::{Hoisting, Routines};

use crate::{compare, entry, filled, fires, module, noise, numbers, options};

#[test]
fn products_may_be_transposed_thin_or_symmetric() {
    let sizes = [[270, 301, 1, 1], [301, 45, 1, 1]];
    compare(Routines, "products", &mut sizes.map(noise), 0.0);
    compare(Routines, "products64", &mut sizes.map(|size| filled("noise64", size)), 1e-13);
}

#[test]
fn narrow_weights_are_read_as_they_are_stored() {
    for (name, columns, count) in
        [("narrow_products", 7, 12), ("scaled_products", 1, 5), ("scaled_products", 7, 5)]
    {
        let mut arguments = [noise([601, 288, 1, 1]), noise([288, columns, 1, 1])];
        let text = module(name, &arguments, options(true)).stablehlo;
        let calls = text.lines().filter(|it| it.contains(julia_lowering::ROUTINE_TARGET));
        let is_narrow =
            |line: &&str| ["xbf16>", "xf16>", "xi8>"].iter().any(|it| line.contains(it));
        assert!(calls.clone().all(|line| is_narrow(&line)) && calls.count() == count, "{text}");
        compare(Routines, name, &mut arguments, 1e-5);
    }
}

#[test]
fn products_may_come_in_batches() {
    for name in ["batched", "product_gradients"] {
        compare(Routines, name, &mut [noise([33, 40, 7, 1]), noise([40, 21, 7, 1])], 1e-5);
    }
}

#[test]
fn products_may_be_in_a_loop() {
    compare(Routines, "recurrent", &mut [noise([40, 30, 1, 1]), noise([170, 40, 1, 1])], 1e-5);
}

#[test]
fn convolutions_may_have_any_window() {
    compare(Routines, "strided", &mut [noise([31, 32, 5, 2]), noise([3, 4, 5, 17])], 1e-5);
    compare(Routines, "dilated", &mut [noise([20, 33, 9, 3]), noise([3, 2, 9, 12])], 1e-5);
    compare(Routines, "along_time", &mut [noise([301, 1, 9, 2]), noise([5, 1, 9, 12])], 1e-5);
}

#[test]
fn winograd_reads_and_writes_kernels_as_they_are_stored() {
    let mut arguments = [noise([31, 30, 40, 2]), noise([3, 3, 40, 50])];
    let text = module("gradients", &arguments, options(true)).stablehlo;
    assert_eq!(text.matches(julia_lowering::ROUTINE_TARGET).count(), 3);
    assert!(!text.contains("stablehlo.reverse"));
    compare(Routines, "gradients", &mut arguments, 1e-5);
}

/// How many arrays each call of a routine takes.
fn operand_counts(name: &str, arguments: &[Value]) -> Vec<usize> {
    let text = module(name, arguments, options(true)).stablehlo;
    let calls = text.lines().filter(|it| it.contains(julia_lowering::ROUTINE_TARGET));
    calls.map(|call| call.split_once(')').unwrap().0.matches(", %").count()).collect()
}

#[test]
fn a_convolution_takes_on_the_work_that_follows_it() {
    let sizes = [[21, 18, 40, 2], [3, 3, 40, 40]];
    assert_eq!(operand_counts("finished", &sizes.map(noise)), [3, 3, 4, 2]);
    compare(Routines, "finished", &mut sizes.map(noise), 1e-5);
    compare(Routines, "finished64", &mut sizes.map(|size| filled("noise64", size)), 1e-13);

    assert_eq!(operand_counts("kept_apart", &sizes.map(noise)), [2, 2, 2]);
    compare(Routines, "kept_apart", &mut sizes.map(noise), 1e-5);
}

#[test]
fn only_a_softmax_of_columns_is_taken_for_one() {
    let mut arguments = [noise([37, 9, 9, 2])];
    assert_eq!(operand_counts("shares", &arguments), [1, 1, 1]);
    compare(Routines, "shares", &mut arguments, 1e-6);
    assert!(!fires(Routines, "other_quotients", &arguments));
}

#[test]
fn packed_weights_change_no_bit() {
    let matrix = |size| entry("as_matrix").call_dynamic(&mut [noise(size)]).unwrap().remove(0);
    let (layer, plain) = (entry("dense"), entry("dense").without(Hoisting));
    let mut arguments = [matrix([500, 23, 1, 1]), matrix([192, 500, 1, 1])];
    assert_eq!(operand_counts("dense", &arguments), [4]);
    for weights in [[192, 500, 1, 1], [192, 500, 2, 1]] {
        arguments[1] = matrix(weights);
        let expected = numbers(&plain.call_dynamic(&mut arguments).unwrap()[0]);
        // The second call packs them.
        for _ in 0..3 {
            assert_eq!(numbers(&layer.call_dynamic(&mut arguments).unwrap()[0]), expected);
        }
    }
}

#[test]
fn sorts_give_the_same_order() {
    compare(Routines, "sorts", &mut [noise([17, 40, 33, 1])], 0.0);
}

#[test]
fn sines_keep_every_bit() {
    for name in ["waves", "waves_in_a_loop", "waves_of_constants"] {
        compare(Routines, name, &mut [noise([170, 131, 1, 1])], 0.0);
    }
}

#[test]
fn sines_stay_fused_where_storing_them_would_take_much_memory() {
    assert!(fires(Routines, "pairwise_waves", &[noise([200, 1, 1, 1])]));
    assert!(!fires(Routines, "pairwise_waves", &[noise([3000, 1, 1, 1])]));
}

#[test]
fn small_products_and_huge_paddings_stay_with_xla() {
    assert!(!fires(Routines, "products", &[noise([9, 9, 1, 1]), noise([9, 9, 1, 1])]));
    assert!(!fires(Routines, "far_padding", &[noise([2, 1, 8, 2048]), noise([2, 1, 8, 8])]));
}
