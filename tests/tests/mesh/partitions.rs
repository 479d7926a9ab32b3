//! Unchanged Julia on sharded arguments.

use julia_xla::ErrorKind::{ArgumentError, BoundsError};
use julia_xla::ndarray::{Array1, Axis, array};
use julia_xla::{DeviceArray, julia};

use crate::{assert_fails, mesh, numbered, on, shard_shapes};

mod julia {
    julia_xla::include_julia!("../julia/mesh/partitions.jl");
}

#[test]
fn a_product_with_sharded_weights() {
    let (mesh, w, x) = (mesh(4), numbered((8, 12)), numbered((12, 6)));
    let expected = w.dot(&x);
    assert_eq!(julia::product(&w, &x).unwrap().to_ndarray().unwrap(), expected);

    // Each device has some rows of the result, and needs nothing from the others.
    let rows = on(&mesh.along(Axis(0)), &w);
    let y = julia::product(&rows, &x).unwrap();
    assert_eq!((y.to_ndarray().unwrap(), shard_shapes(&y)), (expected.clone(), vec![(2, 6); 4]));
    assert!(!julia::product::hlo(&rows, &x).unwrap().after_optimization().contains(" all-"));
    assert_eq!(julia::doubled(&y).unwrap().to_ndarray().unwrap(), 2. * &expected);

    // Each has a term of the whole result.
    let (columns, x) = (on(&mesh.along(Axis(1)), &w), on(&mesh.along(Axis(0)), &x));
    assert_eq!(julia::product(&columns, &x).unwrap().shards().unwrap(), [&expected; 4]);
    let hlo = julia::product::hlo(&columns, &x).unwrap();
    assert!(!hlo.before_optimization().contains("all-reduce("));
    assert!(hlo.after_optimization().contains("all-reduce("));
}

#[test]
fn a_product_over_two_axes_of_a_mesh() {
    let (mesh, w, x) = (mesh((2, 2)), numbered((8, 12)), numbered((12, 6)));
    let rows = on(&mesh.along_each([None, Some(Axis(0))]), &w);
    let columns = on(&mesh.along_each([Some(Axis(1)), None]), &x);
    let y = julia::product(&rows, &columns).unwrap();
    assert_eq!((y.to_ndarray().unwrap(), shard_shapes(&y)), (w.dot(&x), vec![(4, 3); 4]));
    assert_eq!(julia::doubled(&rows).unwrap().to_ndarray().unwrap(), 2. * &w);
}

#[test]
fn padding_never_shows() {
    let (mesh, a) = (mesh(4), -numbered((3, 5)));
    for axis in [Axis(0), Axis(1)] {
        let mut sharded = on(&mesh.along(axis), &a);
        assert_eq!(julia::extremes(&sharded).unwrap(), (-120., -1., 1., 15));
        let shapes = shard_shapes(&sharded);
        julia::add_mut(&mut sharded, &a).unwrap();
        assert_eq!((sharded.to_ndarray().unwrap(), shard_shapes(&sharded)), (2. * &a, shapes));
    }
}

#[test]
fn nan_and_the_sign_of_zero_cross_between_shards() {
    let along = mesh(4).along(Axis(0));
    let text =
        |found: Result<DeviceArray<_, _>, _>| format!("{}", found.unwrap().to_ndarray().unwrap());
    for (v, expected) in [
        (array![1., -2., 5., 3., -7., 0.5], "[5, -7, 5]"),
        (array![1., 2., 5., f32::NAN, 7., 3.], "[NaN, NaN, NaN]"),
        (array![-f32::NAN, 2., 5., 1., 7., 3.], "[NaN, NaN, NaN]"),
        (array![-0., -0., 0., 0., -0., -0.], "[0, -0, 0]"),
        (Array1::from_elem(6, f32::NEG_INFINITY), "[-inf, -inf, -inf]"),
    ] {
        assert_eq!(text(julia::limits(&on(&along, &v))), expected);
    }
    let v = array![1., -0., 0., -0., 2., -0., -0., -3.];
    assert_eq!(text(julia::moved(&on(&along, &v), 4)), text(julia::moved(&v, 4)));
}

#[test]
fn the_sign_of_zero_survives_along_an_axis_that_is_shorter_than_the_mesh() {
    let bits = |found: Result<DeviceArray<f32, _>, _>| {
        found.unwrap().to_ndarray().unwrap().mapv(f32::to_bits)
    };
    for (shape, axis) in [((2, 5), 0), ((3, 1), 1), ((4, 2), 1), ((8, 5), 0)] {
        let (a, along) = (numbered(shape).mapv(|k| (k % 3. - 1.5) * 0.), mesh(4).along(Axis(axis)));
        assert_eq!(
            bits(julia::rearranged(&on(&along, &a))),
            bits(julia::rearranged(&a)),
            "{shape:?}"
        );
        let found = julia::negate_mut(&mut on(&along, &a), &a);
        assert_eq!(
            bits(found),
            a.iter().map(|x| (-x).to_bits()).collect::<Array1<_>>(),
            "{shape:?}"
        );
    }
}

#[test]
fn bits_are_combined_across_shards() {
    let v = on(&mesh(4).along(Axis(0)), &array![3, 7, 11, 19, 35]);
    assert_eq!(julia::combined(&v).unwrap(), (63, 3, 63, true));
}

#[test]
fn a_scatter_takes_uneven_shards_of_indices() {
    let along = mesh(4).along(Axis(0));
    let indices = on(&along, &array![4, 1, 4, 3, 1]);
    assert_eq!(julia::marked(&indices, 5).unwrap().to_ndarray().unwrap(), array![5, 0, 4, 3, 0]);
    let far = julia::marked::hlo(&indices, 1 << 32).unwrap();
    assert!(far.after_optimization().contains("s8[4294967296]"));
    assert_fails(julia::marked(&on(&along, &array![1, 2, 1 << 32 | 1]), 5), BoundsError, "");
}

#[test]
fn shardings_join_the_key() {
    julia! { total(A::Matrix{Float32}, B::Matrix{Float32}) = sum(A) + sum(B) }
    let (line, square, a) = (mesh(4), mesh((2, 2)), numbered((4, 4)));
    let compilations = |first: &DeviceArray<_, _>, second: &DeviceArray<_, _>| {
        assert_eq!(total(first, second).unwrap(), 272.);
        total::compilations()
    };
    let (plain, everywhere) = (DeviceArray::from_ndarray(&a).unwrap(), on(&line.replicated(), &a));
    assert_eq!(compilations(&plain, &plain), 1);
    assert_eq!(compilations(&on(&line.along(Axis(0)), &a), &plain), 2);
    assert_eq!(compilations(&on(&square.along(Axis(0)), &a), &everywhere), 2);
    assert_eq!(compilations(&on(&line.along(Axis(1)), &a), &plain), 3);
    assert_eq!(compilations(&on(&mesh(2).along(Axis(1)), &a), &plain), 4);
    assert_eq!(compilations(&everywhere, &plain), 5);
}

#[test]
fn a_mutated_argument_keeps_its_sharding() {
    let (mesh, a) = (mesh(4), numbered((4, 8)));
    let rows = on(&mesh.along(Axis(0)), &a);
    let (mut columns, mut host) = (on(&mesh.along(Axis(1)), &a), a.clone());
    let mut plain = DeviceArray::from_ndarray(&a).unwrap();
    let clones = [columns.clone(), plain.clone()];
    for _ in 0..3 {
        julia::add_mut(&mut columns, &rows).unwrap();
        julia::add_mut(&mut plain, &rows).unwrap();
        julia::add_mut(&mut host, &rows).unwrap();
    }
    assert_eq!(host, 4. * &a);
    assert_eq!(plain.shards().unwrap(), [&host; 4]);
    assert_eq!((columns.to_ndarray().unwrap(), shard_shapes(&columns)), (host, vec![(4, 2); 4]));
    assert_eq!(clones.map(|clone| clone.to_ndarray().unwrap()), [&a; 2]);
    let hlo = julia::add_mut::hlo(&columns, &rows).unwrap();
    assert!(hlo.after_optimization().contains("input_output_alias"));
}

#[test]
fn random_numbers_do_not_depend_on_the_sharding() {
    let (mesh, a) = (mesh(4), numbered((3, 8)));
    let sharded = julia::noisy(&on(&mesh.along(Axis(1)), &a)).unwrap();
    assert_eq!(sharded.to_ndarray().unwrap(), julia::noisy(&a).unwrap().to_ndarray().unwrap());
}

#[test]
fn an_error_on_one_shard_is_the_error_of_the_call() {
    let along = mesh(4).along(Axis(0));
    let (mut out, table) = (on(&along, &Array1::zeros(4)), on(&along, &array![1, 2, 3, 4]));
    let outcome = julia::gather_mut(&mut out, &table, &on(&along, &array![1, 2, 9, 7]));
    assert_fails(outcome, BoundsError, "at index [9]");
    assert_eq!(out.to_ndarray().unwrap(), array![0, 0, 0, 0]);
    julia::gather_mut(&mut out, &table, &on(&along, &array![4, 3, 2, 1])).unwrap();
    assert_eq!(out.to_ndarray().unwrap(), array![14, 13, 12, 11]);
}

#[test]
fn meshes_of_different_sizes_do_not_mix() {
    let a = numbered((4, 4));
    let (four, two) = (on(&mesh(4).along(Axis(0)), &a), on(&mesh(2).replicated(), &a));
    assert_fails(julia::product(&four, &two), ArgumentError, "of 4 and of 2 devices");
    let dealt = on(&mesh(4).among_replicas(Axis(1)), &a);
    assert_fails(julia::product(&four, &dealt), ArgumentError, "another is sharded");
}

#[test]
fn threads_share_the_devices() {
    let a = numbered((8, 8));
    std::thread::scope(|scope| {
        for devices in [4, 1, 2, 4, 3, 4] {
            let sharded = on(&mesh(devices).along(Axis(1)), &a);
            scope.spawn(move || {
                (0..50).for_each(|_| assert_eq!(julia::halvings(&sharded).unwrap(), 6));
            });
        }
    });
}
