//! From a safetensors file to the device.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use julia_program::{ElementType, Scalar};
use ndarray::Dimension;

use super::format::{self, Stored};
use super::{Source, elements, index, open, unreadable};
use crate::backend::{Backend, Buffer};
use crate::element::bit_pattern;
use crate::pjrt::mapping;
use crate::{DeviceArray, Element, Error, ErrorKind};

/// An open safetensors file, or the shards of one checkpoint.
///
/// Each tensor is memory-mapped while it is copied to the device, so no other program may write
/// to the file during a load. Replacing the file, as `save` does, is fine.
pub struct Weights {
    shards: Vec<Shard>,
    /// Each with the index of its shard.
    tensors: BTreeMap<String, (usize, Stored)>,
}

struct Shard {
    path: PathBuf,
    file: File,
    is_from_first_release: bool,
    random_state: Option<u64>,
}

/// A tensor that has been found, and whose type converts to `element`.
pub(super) struct Transfer<'a> {
    pub source: Source,
    shard: &'a Shard,
    tensor: &'a Stored,
    stored: ElementType,
    element: ElementType,
    pub size: Vec<usize>,
}

impl Weights {
    /// Reads the list of tensors. A path that ends in `.index.json` is the index of a checkpoint
    /// in shards, which lie beside it.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read, is in another format, or is truncated.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if !path.to_string_lossy().ends_with(".index.json") {
            return Self::open_shards([path]);
        }
        let places = index::read(path)?;
        let weights = Self::open_shards(BTreeSet::from_iter(places.values()))?;
        match places.iter().find(|place| !weights.tensors.contains_key(place.0)) {
            Some((tensor, shard)) => {
                Err(unreadable(shard, format!("it lacks `{tensor}`, which its index lists")))
            }
            None => Ok(weights),
        }
    }

    /// Reads the lists of several files as one, so that a load takes from them all.
    ///
    /// # Errors
    ///
    /// Fails as [`open`](Self::open) does, if there is no file, or if two have a tensor of one name.
    pub fn open_shards(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut weights = Self { shards: Vec::new(), tensors: BTreeMap::new() };
        for path in paths {
            weights.add_shard(path.as_ref())?;
        }
        if weights.shards.is_empty() {
            return Err(Error::new(ErrorKind::ArgumentError, "the list of shards is empty"));
        }
        Ok(weights)
    }

    fn add_shard(&mut self, path: &Path) -> Result<(), Error> {
        let (file, length) = open(path)?;
        let format::Header { tensors, is_from_first_release, random_state } =
            format::read_header(path, &file, length)?;
        for (name, tensor) in tensors {
            if self.tensors.contains_key(&name) {
                let problem = format!("is also in {}", path.display());
                return Err(self.error(ErrorKind::ArgumentError, &name, &problem));
            }
            self.tensors.insert(name, (self.shards.len(), tensor));
        }
        self.shards.push(Shard {
            path: path.to_owned(),
            file,
            is_from_first_release,
            random_state,
        });
        Ok(())
    }

    /// The names of the tensors, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors.keys().map(String::as_str)
    }

    /// A tensor's shape in the file, if there is one of that name.
    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        Some(&self.tensors.get(name)?.1.shape)
    }

    /// Copies a tensor to the device, given its name or a [`Source`]. Floats are converted to `T`.
    ///
    /// # Errors
    ///
    /// Fails if there is no such tensor, or it has another rank or kind of element.
    pub fn array<T: Element, D: Dimension>(
        &self,
        source: impl Into<Source>,
    ) -> Result<DeviceArray<T, D>, Error> {
        let transfer = self.plan(source.into(), T::TYPE, "")?;
        if let Some(rank) = D::NDIM.filter(|&rank| rank != transfer.size.len()) {
            let problem = format!("has the size {:?}, which is not of rank {rank}", transfer.size);
            return Err(self.error(ErrorKind::DimensionMismatch, &transfer.source.name, &problem));
        }
        DeviceArray::from_buffer(transfer.upload()?)
    }

    pub(super) fn plan(
        &self,
        source: Source,
        element: ElementType,
        purpose: &str,
    ) -> Result<Transfer<'_>, Error> {
        let name = &source.name;
        let Some((shard, tensor)) = self.tensors.get(name) else {
            return Err(Error::new(ErrorKind::ArgumentError, self.lacks(name, purpose)));
        };
        let stored = tensor.element.ok().filter(|&stored| elements::converts(stored, element));
        let stored = stored.ok_or_else(|| {
            let found =
                tensor.element.map_or_else(|it| it.to_string(), |it| it.julia_name().into());
            let problem = format!("holds {found}, not {}{purpose}", element.julia_name());
            self.error(ErrorKind::TypeError, name, &problem)
        })?;
        let size = source.size(&tensor.shape).map_err(|cause| {
            let problem = format!("has the shape {:?}, and {cause}", tensor.shape);
            self.error(ErrorKind::DimensionMismatch, name, &problem)
        })?;
        let transfer =
            Transfer { source, shard: &self.shards[*shard], tensor, stored, element, size };
        // The file may have been cut short since it was opened.
        transfer.map()?;
        Ok(transfer)
    }

    pub(super) fn is_from_first_release(&self) -> bool {
        self.shards.iter().all(|shard| shard.is_from_first_release)
    }

    pub(super) fn random_state(&self) -> Option<u64> {
        self.shards.iter().find_map(|shard| shard.random_state)
    }

    pub(super) fn paths(&self) -> String {
        let paths: Vec<_> = self.shards.iter().map(|it| it.path.display().to_string()).collect();
        paths.join(" + ")
    }

    /// Says that there is no tensor of this name.
    pub(super) fn lacks(&self, name: &str, purpose: &str) -> String {
        let hint = self.nearest(name).map(|other| format!("; the nearest name is `{other}`"));
        format!("{} has no tensor `{name}`{purpose}{}", self.paths(), hint.unwrap_or_default())
    }

    /// The name that shares the longest start and end with `name`.
    fn nearest(&self, name: &str) -> Option<&str> {
        let same = |(a, b): &(u8, u8)| a == b;
        self.names().max_by_key(|other| {
            let start = name.bytes().zip(other.bytes()).take_while(same).count();
            start + name.bytes().rev().zip(other.bytes().rev()).take_while(same).count()
        })
    }

    pub(super) fn error(&self, kind: ErrorKind, name: &str, problem: &str) -> Error {
        let path = self.tensors.get(name).map(|(shard, _)| self.shards[*shard].path.display());
        let path = path.map_or_else(|| self.paths(), |path| path.to_string());
        Error::new(kind, format!("the tensor `{name}` in {path} {problem}"))
    }
}

impl Transfer<'_> {
    pub(super) fn upload(&self) -> Result<Buffer, Error> {
        let mapped = self.map()?;
        let bytes = elements::decode(&mapped, self.stored, self.element)?;
        Backend::global()?.upload(self.source.arrange(self.element, &self.tensor.shape, &bytes)?)
    }

    /// The only element of a real tensor of rank 0.
    pub(super) fn number(&self) -> Result<Scalar, Error> {
        let bits = bit_pattern(&elements::decode(&self.map()?, self.stored, self.element)?);
        Ok(Scalar { element: self.element, bits: bits as u64 })
    }

    fn map(&self) -> Result<mapping::Mmap, Error> {
        mapping::map(&self.shard.file, self.tensor.bytes.clone()).map_err(|cause| {
            unreadable(&self.shard.path, format!("{cause}, at the tensor `{}`", self.source.name))
        })
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shapes = self.tensors.iter().map(|(name, (_, tensor))| (name, &tensor.shape));
        f.debug_map().entries(shapes).finish()
    }
}
