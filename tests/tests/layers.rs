//! Flux's layers and optimisers, against their definitions.

use julia_xla::ndarray::{Ix3, array};
use julia_xla::{DeviceArray, Error, ErrorKind};

mod julia {
    julia_xla::include_julia!("julia/layers.jl");
}

type Pair = (DeviceArray<f32, Ix3>, DeviceArray<f32, Ix3>);

#[track_caller]
fn assert_agree(pair: Result<Pair, Error>) {
    let (found, expected) = pair.unwrap();
    let (found, expected) = (found.to_ndarray().unwrap(), expected.to_ndarray().unwrap());
    assert_eq!(found.dim(), expected.dim());
    assert!(expected.iter().any(|x| x.abs() > 1e-3), "nothing to compare: {expected}");
    assert!((&found - &expected).iter().all(|gap| gap.abs() < 1e-5), "{found}\n{expected}");
}

#[test]
fn a_transposed_convolution_spreads_each_input() {
    assert_agree(julia::transposed(1, 0));
    assert_agree(julia::transposed(2, 1));
}

#[test]
fn same_padding_puts_the_extra_cell_first() {
    assert_agree(julia::same_padding());
}

#[test]
fn normalisation_layers() {
    assert_agree(julia::layer_norm());
    assert_agree(julia::batch_norm());
    assert_agree(julia::group_norm());
}

#[test]
fn attention_joins_its_heads() {
    assert_agree(julia::attention());
}

#[test]
fn a_recurrent_layer_steps_its_cell() {
    assert_agree(julia::lstm());
}

#[test]
fn adaptive_pooling() {
    assert_agree(julia::pooling());
}

#[test]
fn adamw_decays_and_steps() {
    assert_agree(julia::optimiser_steps());
}

#[test]
fn only_trainable_fields_are_updated() {
    assert_agree(julia::frozen_field());
}

#[test]
fn a_tie_that_cannot_be_trained_is_refused() {
    let error = julia::tied_weights(&array![1f32, 2.]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ArgumentError);
    assert!(error.message().contains("tied to a transpose"), "{error}");
}

#[test]
fn testmode_asks_each_layer_and_leaves_other_fields_alone() {
    assert_eq!(julia::modes().unwrap(), (true, true, false));
}

#[test]
fn fmap_gives_a_tuple_the_types_of_its_new_elements() {
    assert!(julia::mapped_tuple(1.0).unwrap());
}
