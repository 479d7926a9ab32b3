//! An array that is one buffer on each of several devices.

use std::ops::Range;
use std::sync::Arc;

use julia_lowering::{Placement, TensorType};
use ndarray::{ArrayD, ArrayView, IxDyn, Slice};

use super::PURPOSE;
use crate::backend::{Backend, Buffer, TensorTypeExt};
use crate::element::with_rust_type;
use crate::{Element, Error, ErrorKind, memory, pjrt};

pub(crate) struct Sharded {
    /// What Julia sees: the whole of a tiled array, or what one replica has.
    pub tensor_type: TensorType,
    pub placement: Arc<Placement>,
    pub(super) parts: Vec<pjrt::Buffer>,
}

impl Backend {
    /// Like `upload`, but each device gets only its tile.
    pub(crate) fn upload_tiles<T: Element>(
        &self,
        array: ArrayView<T, IxDyn>,
        placement: Placement,
    ) -> Result<Sharded, Error> {
        let (client, array) = (self.plugin(PURPOSE)?, array.reversed_axes());
        let tensor_type = TensorType { element: T::TYPE, dims: array.shape().to_vec() };
        let part_type = TensorType { element: T::TYPE, dims: placement.part_dims(array.shape()) };
        let devices = placement.device_count();
        let bytes = (part_type.byte_size()? as u64).saturating_mul(devices as u64);
        let _span = tracing::debug_span!("upload", bytes).entered();
        self.check_upload(T::TYPE, bytes)?;
        let upload = |device| {
            let ranges = ranges_of(&placement, array.shape(), device);
            let tile = array.slice_each_axis(|it| Slice::from(ranges[it.axis.index()].clone()));
            if tile.shape() == part_type.dims {
                return Ok(client.upload_to(device, tile)?);
            }
            let mut padded = zeros(&part_type.dims)?;
            padded.slice_each_axis_mut(|it| Slice::from(..tile.len_of(it.axis))).assign(&tile);
            Ok(client.upload_to(device, padded.view())?)
        };
        let parts = (0..devices).map(upload).collect::<Result<_, Error>>()?;
        Ok(Sharded { tensor_type, placement: Arc::new(placement), parts })
    }

    /// `buffer`, on the devices of the array that it replaces. All replicas get the same.
    pub(crate) fn in_place_of(&self, old: &Buffer, buffer: Buffer) -> Result<Buffer, Error> {
        fn copy<T: Element>(
            backend: &Backend,
            new: &Buffer,
            to: &Placement,
        ) -> Result<Buffer, Error> {
            let array = backend.download::<T, IxDyn>(new)?;
            Ok(Buffer::Sharded(match *to {
                Placement::Tiled { .. } => backend.upload_tiles(array.view(), to.clone())?,
                Placement::PerReplica(count) => {
                    let everywhere = Placement::replicated(array.ndim(), count);
                    backend.upload_tiles(array.view(), everywhere)?.into_replicas()
                }
            }))
        }
        match old.placement() {
            Some(placement) if !buffer.tensor_type().dims.contains(&0) => {
                with_rust_type!(buffer.tensor_type().element, copy(self, &buffer, placement))
            }
            _ => Ok(buffer),
        }
    }
}

impl Sharded {
    /// Makes each device's tile, which has no padding, the whole array of a replica.
    pub(crate) fn into_replicas(self) -> Self {
        Self {
            tensor_type: self.parts[0].tensor_type().clone(),
            placement: Arc::new(Placement::PerReplica(self.parts.len())),
            parts: self.parts,
        }
    }

    /// What one device holds, without its padding, and with the axes in XLA's order.
    pub(crate) fn shard<T: Element>(&self, device: usize) -> Result<ArrayD<T>, Error> {
        let part = &self.parts[device];
        let padded = ArrayD::from_shape_vec(&*part.tensor_type().dims, part.to_vec()?)
            .map_err(Error::internal)?;
        let ranges = ranges_of(&self.placement, &self.tensor_type.dims, device);
        let tile = padded.slice_each_axis(|it| Slice::from(..ranges[it.axis.index()].len()));
        Ok(if tile.len() == padded.len() && !tile.is_empty() { padded } else { tile.to_owned() })
    }

    /// The elements, in row-major order. Replicas must agree on them.
    pub(crate) fn to_vec<T: Element>(&self) -> Result<Vec<T>, Error> {
        let dims = &self.tensor_type.dims;
        let Placement::Tiled { tiles, .. } = &*self.placement else {
            let same = |a: &Vec<T>, b: &Vec<T>| {
                a.iter().zip(b).all(|(a, b)| a.to_bit_pattern() == b.to_bit_pattern())
            };
            return self.common(pjrt::Buffer::to_vec, same, "array; `shards` gives each one's");
        };
        if self.placement.is_replicated() {
            return Ok(self.parts[0].to_vec()?);
        }
        let mut whole = zeros(dims)?;
        for device in (0..tiles.len()).filter(|&at| !tiles[..at].contains(&tiles[at])) {
            let ranges = ranges_of(&self.placement, dims, device);
            let mut tile = whole.slice_each_axis_mut(|it| ranges[it.axis.index()].clone().into());
            tile.assign(&self.shard(device)?);
        }
        Ok(whole.into_raw_vec_and_offset().0)
    }

    pub(crate) fn read_scalar(&self) -> Result<u128, Error> {
        if self.placement.is_replicated() {
            return Ok(self.parts[0].read_scalar()?);
        }
        let what = "number; return its `cross_replica_sum`, or an array that holds it";
        self.common(pjrt::Buffer::read_scalar, u128::eq, what)
    }

    /// What `read` gives on every replica.
    fn common<T>(
        &self,
        read: impl Fn(&pjrt::Buffer) -> Result<T, pjrt::Error>,
        same: impl Fn(&T, &T) -> bool,
        what: &str,
    ) -> Result<T, Error> {
        let first = read(&self.parts[0])?;
        for (replica, part) in (1..).zip(&self.parts).skip(1) {
            if !same(&first, &read(part)?) {
                let message = format!("replicas 1 and {replica} differ on this {what}");
                return Err(Error::new(ErrorKind::ArgumentError, message));
            }
        }
        Ok(first)
    }
}

/// The indices that a device holds along each dimension. The last tiles may be short, or empty.
fn ranges_of(placement: &Placement, dims: &[usize], device: usize) -> Vec<Range<usize>> {
    let Placement::Tiled { grid, tiles } = placement else {
        return dims.iter().map(|&size| 0..size).collect();
    };
    let range = |(axis, length): (usize, usize)| {
        let index = tiles[device] / grid[axis + 1..].iter().product::<usize>() % grid[axis];
        dims[axis].min(index * length)..dims[axis].min((index + 1) * length)
    };
    placement.part_dims(dims).into_iter().enumerate().map(range).collect()
}

fn zeros<T: Element>(dims: &[usize]) -> Result<ArrayD<T>, Error> {
    let count = dims.iter().product();
    let mut elements = memory::reserve(count)?;
    elements.resize(count, T::from_bit_pattern(0));
    ArrayD::from_shape_vec(dims, elements).map_err(Error::internal)
}
