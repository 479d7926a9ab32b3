//! Meshes of devices, and the ways to lay an array over one.

use julia_lowering::Placement;
use ndarray::{Axis, Dimension, IntoDimension};

use crate::backend::{Backend, Buffer, View};
use crate::config::CPU_DEVICES_VARIABLE;
use crate::{Error, ErrorKind};

/// The first devices of the process, arranged in a grid.
///
/// A call with an argument on a mesh runs across that mesh. The Julia does not change, though
/// sums are added in another order.
///
/// ```
/// use julia_xla::ndarray::{Array2, Axis};
/// use julia_xla::{Config, DeviceArray, Mesh, julia};
///
/// julia! {
///     gram(X::Matrix{Float32}) = X * transpose(X)
/// }
///
/// Config::new().cpu_devices(4).apply()?;
/// let columns = Mesh::new(4)?.along(Axis(1));
/// let x = DeviceArray::from_ndarray_sharded(&Array2::ones((3, 100)), &columns)?;
/// assert_eq!(gram(&x)?.to_ndarray()?, Array2::from_elem((3, 3), 100.));
/// assert!(gram::hlo(&x)?.after_optimization().contains("all-reduce"));
/// # Ok::<(), julia_xla::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mesh {
    shape: Vec<usize>,
}

/// A way to lay an array over a [`Mesh`], whose methods make one.
///
/// Axes count from 0, as in ndarray: `Axis(1)` is Julia's second dimension. Whether the array has
/// them is checked when it is laid out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sharding {
    mesh: Mesh,
    /// For each axis of the mesh, the axis of the array that it cuts.
    cuts: Vec<Option<Axis>>,
    is_for_replicas: bool,
}

impl Mesh {
    /// A mesh of a shape such as `4` or `(2, 4)`. Devices fill it in row-major order.
    ///
    /// # Errors
    ///
    /// Fails if the mesh is empty, or the process has too few devices.
    pub fn new(shape: impl IntoDimension) -> Result<Self, Error> {
        let shape = shape.into_dimension();
        let (count, available) = (shape.size_checked(), Backend::global()?.device_count()?);
        let shape = shape.slice().to_vec();
        match count {
            Some(0) => Err(invalid(format!("a mesh of shape {shape:?} has no devices"))),
            Some(count) if count <= available => Ok(Self { shape }),
            _ => Err(invalid(format!(
                "a mesh of shape {shape:?} needs more devices than the {available} of this process; \
                 on the CPU, set {CPU_DEVICES_VARIABLE} or `Config::cpu_devices`"
            ))),
        }
    }

    /// All the devices of the process, along one axis.
    ///
    /// # Errors
    ///
    /// Fails if the device cannot start.
    pub fn all() -> Result<Self, Error> {
        Self::new(Backend::global()?.device_count()?)
    }

    /// The number of devices along each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of devices.
    pub fn device_count(&self) -> usize {
        self.shape.iter().product()
    }

    /// A whole copy on each device.
    pub fn replicated(&self) -> Sharding {
        self.along_each(vec![None; self.shape.len()])
    }

    /// One slice of this axis on each device. The axis may have any length.
    pub fn along(&self, axis: Axis) -> Sharding {
        self.along_each(vec![Some(axis); self.shape.len()])
    }

    /// Each axis of the mesh cuts an axis of the array, or repeats the array where it is `None`.
    ///
    /// ```
    /// use julia_xla::ndarray::{Axis, array};
    /// use julia_xla::{Config, DeviceArray, Mesh};
    ///
    /// Config::new().cpu_devices(4).apply()?;
    /// let halves = Mesh::new((2, 2))?.along_each([None, Some(Axis(0))]);
    /// let v = DeviceArray::from_ndarray_sharded(&array![1, 2, 3, 4], &halves)?;
    /// assert_eq!(v.shards()?, [array![1, 2], array![3, 4], array![1, 2], array![3, 4]]);
    /// # Ok::<(), julia_xla::Error>(())
    /// ```
    pub fn along_each(&self, axes: impl IntoIterator<Item = Option<Axis>>) -> Sharding {
        Sharding { mesh: self.clone(), cuts: axes.into_iter().collect(), is_for_replicas: false }
    }

    /// Deals equal slices of this axis out to replicas, one on each device.
    ///
    /// The result has the shape of one slice. A call that takes it runs once on each replica, and
    /// so do calls that take that call's arrays. Replicas meet in `XLA.cross_replica_sum`.
    ///
    /// ```
    /// use julia_xla::ndarray::{Axis, array};
    /// use julia_xla::{Config, DeviceArray, Mesh, julia};
    ///
    /// julia! {
    ///     using XLA
    ///     shares(v::Vector{Float32}) = v ./ cross_replica_sum(sum(v))
    /// }
    ///
    /// Config::new().cpu_devices(2).apply()?;
    /// let dealt = Mesh::new(2)?.among_replicas(Axis(0));
    /// let v = DeviceArray::from_ndarray_sharded(&array![1., 1., 2., 4.], &dealt)?;
    /// assert_eq!(shares(&v)?.shards()?, [array![0.125, 0.125], array![0.25, 0.5]]);
    /// # Ok::<(), julia_xla::Error>(())
    /// ```
    pub fn among_replicas(&self, axis: Axis) -> Sharding {
        Sharding { is_for_replicas: true, ..self.along(axis) }
    }
}

impl Sharding {
    /// Copies an array to the devices. Its dimensions are in XLA's order.
    pub(crate) fn upload(&self, array: View) -> Result<Buffer, Error> {
        let shape: Vec<_> = array.tensor_type().dims.iter().rev().copied().collect();
        let (backend, placement) = (Backend::global()?, self.tiling(&shape)?);
        if placement.device_count() == 1 {
            return backend.upload_in_order(array);
        }
        let tiles = backend.upload_tiles(&array, placement)?;
        Ok(Buffer::Sharded(if self.is_for_replicas { tiles.into_replicas() } else { tiles }))
    }

    /// Copies an array that is on the devices already, by way of the host.
    pub(crate) fn apply(&self, buffer: &Buffer) -> Result<Buffer, Error> {
        buffer.on_host(&|array| self.upload(array))
    }

    /// The tiles of an array of this shape.
    fn tiling(&self, shape: &[usize]) -> Result<Placement, Error> {
        self.check(shape)?;
        let (mesh, devices) = (&self.mesh.shape, self.mesh.device_count());
        if shape.contains(&0) && !self.is_for_replicas {
            return Ok(Placement::replicated(shape.len(), devices));
        }
        let (mut grid, mut tiles) = (Vec::new(), vec![0; devices]);
        for axis in (0..shape.len()).rev().map(Axis) {
            let cutting = (0..mesh.len()).filter(|&at| self.cuts[at] == Some(axis));
            grid.push(cutting.clone().map(|at| mesh[at]).product());
            for at in cutting {
                let stride: usize = mesh[at + 1..].iter().product();
                for (device, tile) in tiles.iter_mut().enumerate() {
                    *tile = *tile * mesh[at] + device / stride % mesh[at];
                }
            }
        }
        Ok(Placement::Tiled { grid, tiles })
    }

    fn check(&self, shape: &[usize]) -> Result<(), Error> {
        let (mesh, devices) = (&self.mesh.shape, self.mesh.device_count());
        if self.cuts.len() != mesh.len() {
            return Err(invalid(format!(
                "a mesh of shape {mesh:?} takes one entry for each of its axes, not {:?}",
                self.cuts
            )));
        }
        for &axis in self.cuts.iter().flatten() {
            let Some(length) = shape.get(axis.index()) else {
                return Err(invalid(format!(
                    "an array of shape {shape:?} has no {axis:?} to shard; axes count from 0"
                )));
            };
            if self.is_for_replicas && !length.is_multiple_of(devices) {
                let message = format!(
                    "{devices} replicas cannot have equal slices of {axis:?} of an array of shape \
                     {shape:?}"
                );
                return Err(Error::new(ErrorKind::DimensionMismatch, message));
            }
        }
        Ok(())
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::ArgumentError, message)
}
