//! The attributes that tell XLA how a module lies on several devices.

use crate::{Distribution, Parallelism, Placement};

impl Placement {
    /// In the syntax of XLA's shardings, which lists the devices tile by tile.
    pub(super) fn sharding(&self) -> String {
        let (Self::Tiled { grid, tiles }, false) = (self, self.is_replicated()) else {
            return "{replicated}".into();
        };
        let list =
            |items: &[usize]| items.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let mut devices: Vec<_> = (0..tiles.len()).collect();
        devices.sort_by_key(|&device| tiles[device]);
        let (sizes, devices) = (list(grid), list(&devices));
        match tiles.len() / grid.iter().product::<usize>() {
            1 => format!("{{devices=[{sizes}]{devices}}}"),
            copies => format!("{{devices=[{sizes},{copies}]{devices} last_tile_dim_replicate}}"),
        }
    }
}

impl Distribution {
    /// The MLIR attribute that tells the partitioner of an input.
    pub(super) fn input_attribute(&self, input: usize) -> Option<String> {
        self.attribute(&self.inputs[input])
    }

    pub(super) fn output_attribute(&self, output: usize) -> Option<String> {
        self.attribute(self.outputs[output].as_ref()?)
    }

    fn attribute(&self, placement: &Placement) -> Option<String> {
        (self.partitions() > 1).then(|| format!("mhlo.sharding = \"{}\"", placement.sharding()))
    }

    pub(super) fn module_attribute(&self) -> String {
        match self.parallelism {
            Parallelism::Partitions(count) => format!("mhlo.num_partitions = {count} : i32"),
            Parallelism::Replicas(count) => format!("mhlo.num_replicas = {count} : i32"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_are_listed_tile_by_tile() {
        let sharding = |grid: &[usize], tiles: &[usize]| {
            Placement::Tiled { grid: grid.into(), tiles: tiles.into() }.sharding()
        };
        assert_eq!(sharding(&[1, 1], &[0, 0]), "{replicated}");
        assert_eq!(sharding(&[2, 2], &[0, 2, 1, 3]), "{devices=[2,2]0,2,1,3}");
        assert_eq!(
            sharding(&[1, 2], &[0, 1, 0, 1]),
            "{devices=[1,2,2]0,2,1,3 last_tile_dim_replicate}"
        );
    }
}
