//! An array that is one buffer on each of several devices.

use std::ops::Range;
use std::sync::Arc;

use julia_lowering::{Placement, TensorType};

use super::PURPOSE;
use crate::backend::{Backend, Buffer, TensorTypeExt, View};
use crate::pjrt::room;
use crate::{Error, ErrorKind, pjrt};

pub(crate) struct Sharded {
    /// What Julia sees: the whole of a tiled array, or what one replica has.
    pub tensor_type: TensorType,
    pub placement: Arc<Placement>,
    pub(super) parts: Vec<pjrt::Buffer>,
}

impl Backend {
    /// Like `upload_in_order`, but each device gets only its tile.
    pub(crate) fn upload_tiles(
        &self,
        array: &View,
        placement: Placement,
    ) -> Result<Sharded, Error> {
        let (client, tensor_type) = (self.plugin(PURPOSE)?, array.tensor_type().clone());
        let (element, dims) = (tensor_type.element, &tensor_type.dims);
        let part_type = TensorType { element, dims: placement.part_dims(dims) };
        let devices = placement.device_count();
        let bytes = (part_type.byte_size()? as u64).saturating_mul(devices as u64);
        let _span = tracing::debug_span!("upload", bytes).entered();
        self.check_upload(element, bytes)?;
        let upload = |device| {
            let mut tile = array.clone();
            for (axis, range) in ranges_of(&placement, dims, device).into_iter().enumerate() {
                tile.narrow(axis, range);
            }
            if *tile.tensor_type() == part_type {
                return Ok(client.upload_to(device, tile)?);
            }
            let padded = tile.padded_to(&part_type)?;
            Ok(client.upload_to(device, View::row_major(part_type.clone(), &padded)?)?)
        };
        let parts = (0..devices).map(upload).collect::<Result<_, Error>>()?;
        Ok(Sharded { tensor_type, placement: Arc::new(placement), parts })
    }

    /// `buffer`, on the devices of the array that it replaces. All replicas get the same.
    pub(crate) fn in_place_of(&self, old: &Buffer, buffer: Buffer) -> Result<Buffer, Error> {
        let dims = &buffer.tensor_type().dims;
        let Some(to) = old.placement().filter(|_| !dims.contains(&0)) else { return Ok(buffer) };
        buffer.on_host(&|array| {
            Ok(Buffer::Sharded(match **to {
                Placement::Tiled { .. } => self.upload_tiles(&array, (**to).clone())?,
                Placement::PerReplica(count) => {
                    let everywhere = Placement::replicated(dims.len(), count);
                    self.upload_tiles(&array, everywhere)?.into_replicas()
                }
            }))
        })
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

    /// The type and the row-major bytes of what one device holds, without its padding.
    pub(crate) fn shard(&self, device: usize) -> Result<(TensorType, Vec<u8>), Error> {
        let part = &self.parts[device];
        let padded = part.to_bytes()?;
        let mut tile = View::row_major(part.tensor_type().clone(), &padded)?;
        let ranges = ranges_of(&self.placement, &self.tensor_type.dims, device);
        ranges.iter().enumerate().for_each(|(axis, range)| tile.narrow(axis, 0..range.len()));
        let own = tile.tensor_type().clone();
        let bytes = if own == *part.tensor_type() { padded } else { tile.padded_to(&own)? };
        Ok((own, bytes))
    }

    /// In row-major order. Replicas must agree on them.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let Placement::Tiled { tiles, .. } = &*self.placement else {
            return self.common(pjrt::Buffer::to_bytes, "array; `shards` gives each one's");
        };
        if self.placement.is_replicated() {
            return Ok(self.parts[0].to_bytes()?);
        }
        let mut whole = room::zeros(self.tensor_type.byte_size()?)?;
        for device in (0..tiles.len()).filter(|&at| !tiles[..at].contains(&tiles[at])) {
            let ranges = ranges_of(&self.placement, &self.tensor_type.dims, device);
            let corner: Vec<_> = ranges.iter().map(|range| range.start).collect();
            let (tile_type, bytes) = self.shard(device)?;
            View::row_major(tile_type, &bytes)?.copy_into(&mut whole, &self.tensor_type, &corner);
        }
        Ok(whole)
    }

    pub(crate) fn read_scalar(&self) -> Result<u128, Error> {
        if self.placement.is_replicated() {
            return Ok(self.parts[0].read_scalar()?);
        }
        let what = "number; return its `cross_replica_sum`, or an array that holds it";
        self.common(pjrt::Buffer::read_scalar, what)
    }

    /// What `read` gives on every replica.
    fn common<T: PartialEq>(
        &self,
        read: impl Fn(&pjrt::Buffer) -> Result<T, pjrt::Error>,
        what: &str,
    ) -> Result<T, Error> {
        let first = read(&self.parts[0])?;
        for (replica, part) in (1..).zip(&self.parts).skip(1) {
            if first != read(part)? {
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
