//! How arrays lie on several devices, and how a module runs across them.

use std::sync::Arc;

use super::module::count;
use crate::{Argument, Input, Module};

/// Where the parts of an array are. The devices are numbered from 0, and there are at least two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Placement {
    /// The array is cut into a grid of equal tiles, the last of which may be padded.
    Tiled {
        /// The number of tiles along each dimension, in XLA's order.
        grid: Vec<usize>,
        /// The tile of each device, numbered in row-major order.
        tiles: Vec<usize>,
    },
    /// Each of this many replicas has an array of its own.
    PerReplica(usize),
}

impl Placement {
    /// A whole copy on each device.
    pub fn replicated(rank: usize, devices: usize) -> Self {
        Self::Tiled { grid: vec![1; rank], tiles: vec![0; devices] }
    }

    pub fn device_count(&self) -> usize {
        match self {
            Self::Tiled { tiles, .. } => tiles.len(),
            Self::PerReplica(count) => *count,
        }
    }

    pub fn is_replicated(&self) -> bool {
        matches!(self, Self::Tiled { grid, .. } if grid.iter().all(|&count| count == 1))
    }

    /// The dimensions of each device's buffer, for an array of these.
    pub fn part_dims(&self, dims: &[usize]) -> Vec<usize> {
        match self {
            Self::Tiled { grid, .. } => {
                dims.iter().zip(grid).map(|(size, &count)| size.div_ceil(count)).collect()
            }
            Self::PerReplica(_) => dims.to_vec(),
        }
    }
}

/// How the devices of a call share its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parallelism {
    /// XLA divides one run of the program among this many devices.
    Partitions(usize),
    /// Each of this many devices runs the program on its own arguments.
    Replicas(usize),
}

impl Parallelism {
    /// `None` for a call on one device. The error says why the arguments do not go together.
    pub(crate) fn of(arguments: &[Argument]) -> Result<Option<Self>, String> {
        let placements = || arguments.iter().filter_map(Argument::placement);
        let Some(count) = placements().next().map(|it| it.device_count()) else { return Ok(None) };
        if let Some(other) = placements().find(|it| it.device_count() != count) {
            return Err(format!(
                "the arguments are on different meshes, of {count} and of {} devices; shard them \
                 over one mesh",
                other.device_count()
            ));
        }
        let is_per_replica = |it: &Arc<Placement>| matches!(**it, Placement::PerReplica(_));
        if !placements().any(is_per_replica) {
            return Ok(Some(Self::Partitions(count)));
        }
        if placements().any(|it| !is_per_replica(it) && !it.is_replicated()) {
            return Err("one argument is split among replicas and another is sharded; a replica \
                        takes only whole arrays, so replicate that one or split it too"
                .into());
        }
        Ok(Some(Self::Replicas(count)))
    }

    pub fn device_count(self) -> usize {
        let (Self::Partitions(count) | Self::Replicas(count)) = self;
        count
    }
}

/// What a module that runs on several devices expects of its buffers.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub parallelism: Parallelism,
    pub inputs: Vec<Arc<Placement>>,
    /// `None` where XLA chooses.
    pub outputs: Vec<Option<Arc<Placement>>>,
}

impl Distribution {
    /// A mutated argument stays as it was placed, so that the next call finds the same executable.
    pub(crate) fn new(parallelism: Parallelism, arguments: &[Argument], module: &Module) -> Self {
        let devices = parallelism.device_count();
        let replicated = |rank| Arc::new(Placement::replicated(rank, devices));
        let per_replica = matches!(parallelism, Parallelism::Replicas(_))
            .then(|| Arc::new(Placement::PerReplica(devices)));
        let inputs = module.inputs.iter().map(|(input, ty)| {
            let given = match *input {
                Input::Parameter(parameter) => arguments[parameter].placement(),
                _ => per_replica.as_ref(),
            };
            given.cloned().unwrap_or_else(|| replicated(ty.dims.len()))
        });
        let outputs = module.outputs.iter().enumerate().map(|(output, ty)| {
            let mutated = module.mutated.iter().find(|it| it.1 == output);
            let given = mutated.and_then(|&(parameter, _)| arguments[parameter].placement());
            let is_status = module.status.as_ref().is_some_and(|status| status.output == output);
            let is_whole = mutated.is_some() || is_status || count(&ty.dims) <= 1;
            let given = per_replica.as_ref().or(given).cloned();
            given.or_else(|| is_whole.then(|| replicated(ty.dims.len())))
        });
        Self { parallelism, inputs: inputs.collect(), outputs: outputs.collect() }
    }

    pub(crate) fn partitions(&self) -> usize {
        match self.parallelism {
            Parallelism::Partitions(count) => count,
            Parallelism::Replicas(_) => 1,
        }
    }
}
