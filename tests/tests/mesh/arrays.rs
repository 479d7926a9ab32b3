//! Laying arrays over a mesh, and getting them back.

use julia_xla::ErrorKind::{ArgumentError, DimensionMismatch};
use julia_xla::ndarray::{Axis, arr0, array, s};
use julia_xla::{Complex, DeviceArray, Mesh, julia};

use crate::{assert_fails, mesh, numbered, on, shard_shapes};

#[test]
fn each_device_holds_its_tile() {
    let (mesh, a) = (mesh((2, 2)), numbered((4, 6)));
    let tiles = on(&mesh.along_each([Some(Axis(1)), Some(Axis(0))]), &a);
    let expected = [s![..2, ..3], s![2.., ..3], s![..2, 3..], s![2.., 3..]].map(|it| a.slice(it));
    assert_eq!(tiles.shards().unwrap(), expected);
    assert_eq!((tiles.shape(), tiles.device_count()), (a.shape(), 4));

    let columns = tiles.shard(&mesh.along(Axis(1))).unwrap();
    assert_eq!(shard_shapes(&columns), [(4, 2), (4, 2), (4, 2), (4, 0)]);
    assert_eq!(columns.shard(&mesh.replicated()).unwrap().shards().unwrap(), [&a; 4]);
}

#[test]
fn every_sharding_of_every_shape_comes_back() {
    let (mesh, axes) = (mesh((2, 2)), [None, Some(Axis(0)), Some(Axis(1)), Some(Axis(2))]);
    for shape in [(4, 8, 4), (5, 1, 7), (2, 0, 3)] {
        let a = numbered(shape);
        let reversed = a.slice(s![..;-1, .., ..]);
        for cuts in axes.iter().flat_map(|&first| axes.map(|second| [first, second])) {
            assert_eq!(on(&mesh.along_each(cuts), &reversed).to_ndarray().unwrap(), reversed);
        }
    }
    let (flags, complex) = (array![true, false, true], array![Complex::new(1f64, 2.)]);
    assert_eq!(on(&mesh.along(Axis(0)), &flags).to_ndarray().unwrap(), flags);
    assert_eq!(on(&mesh.along(Axis(0)), &complex).to_ndarray().unwrap(), complex);
    assert_eq!(on(&mesh.replicated(), &arr0(7)).to_ndarray().unwrap(), arr0(7));
}

#[test]
fn a_mesh_of_one_device_gives_ordinary_arrays() {
    let (mesh, a) = (mesh(1), numbered((2, 3)));
    for sharding in [mesh.along(Axis(0)), mesh.among_replicas(Axis(1))] {
        assert_eq!(on(&sharding, &a).shards().unwrap(), [&a]);
    }
}

#[test]
fn what_cannot_be_laid_out_is_an_error() {
    let (mesh, a) = (mesh(4), numbered((4, 6)));
    assert_eq!(Mesh::all().unwrap(), mesh);
    assert_fails(Mesh::new((2, 3)), ArgumentError, "more devices than the 4 of this process");
    assert_fails(Mesh::new((usize::MAX, 2)), ArgumentError, "JULIA_XLA_CPU_DEVICES");
    assert_fails(Mesh::new(0), ArgumentError, "has no devices");

    let upload = |sharding| DeviceArray::from_ndarray_sharded(&a, &sharding);
    assert_fails(upload(mesh.along(Axis(2))), ArgumentError, "[4, 6] has no Axis(2)");
    assert_fails(upload(mesh.along_each([None, None])), ArgumentError, "one entry for each");
    assert_fails(upload(mesh.among_replicas(Axis(1))), DimensionMismatch, "equal slices");
}

#[test]
fn host_code_takes_no_sharded_array() {
    julia! { distinct(v::Vector{Float32}) = length(unique(v)) }

    let v = numbered(4);
    let outcome = distinct(&on(&mesh(2).along(Axis(0)), &v));
    assert_fails(outcome, ArgumentError, "`distinct` is not one XLA module");
    assert_eq!(distinct(&v).unwrap(), 4);
}
