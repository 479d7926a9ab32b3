//! The index of a checkpoint in shards, such as `model.safetensors.index.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::unreadable;
use crate::Error;

/// The file of each tensor.
pub(super) fn read(path: &Path) -> Result<BTreeMap<String, PathBuf>, Error> {
    let text = std::fs::read_to_string(path).map_err(|cause| unreadable(path, cause))?;
    let index: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|cause| unreadable(path, format!("it is not JSON: {cause}")))?;
    let places = index["weight_map"].as_object().filter(|places| !places.is_empty());
    let places = places.ok_or_else(|| unreadable(path, "it lists no tensors in `weight_map`"))?;
    let place = |(tensor, shard): (&String, &Json)| {
        // An index from elsewhere must not reach the user's other files.
        match shard.as_str().filter(|&name| Path::new(name).file_name() == Some(name.as_ref())) {
            Some(name) => Ok((tensor.clone(), path.with_file_name(name))),
            None => Err(unreadable(path, format!("the shard {shard} is not a file beside it"))),
        }
    };
    places.iter().map(place).collect()
}
