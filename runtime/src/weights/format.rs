//! The safetensors files that we write, and the headers of those that we read.
//!
//! In version 1 of the format, each array is a tensor with the same size and indices, and each
//! number has rank 0. A handle holds a complex array as two real ones, `NAME.1` and `NAME.2`.
//! Every later release must read these files. Those of the first release have no note under
//! `julia-xla.numbers`: they lack the numbers that were constants in the program that saved them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use julia_lowering::TensorType;
use julia_program::ElementType;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use super::{Numbers, unreadable};
use crate::backend::{Backend, Buffer, TensorTypeExt};
use crate::call::{Content, Value, random};
use crate::draft::Draft;
use crate::pjrt::mapping;
use crate::{Error, ErrorKind};

const VERSION_KEY: &str = "julia-xla.format";
const VERSION: &str = "1";
const NUMBERS_KEY: &str = "julia-xla.numbers";
const RANDOM_KEY: &str = "julia-xla.random";
/// The file starts with the header's length, and the header is padded to a multiple of this.
const PREFIX_BYTES: usize = size_of::<u64>();

pub(super) struct Header {
    pub tensors: BTreeMap<String, Stored>,
    pub is_from_first_release: bool,
    /// The state of the default generator, if the file is of a training.
    pub random_state: Option<u64>,
}

/// A tensor that lies within its file.
pub(super) struct Stored {
    /// The error is a type that arrays cannot hold.
    pub element: Result<ElementType, Dtype>,
    pub shape: Vec<usize>,
    pub bytes: Range<usize>,
}

fn dtype(element: ElementType) -> Option<Dtype> {
    Some(match element {
        ElementType::Bool => Dtype::BOOL,
        ElementType::I8 => Dtype::I8,
        ElementType::I16 => Dtype::I16,
        ElementType::I32 => Dtype::I32,
        ElementType::I64 => Dtype::I64,
        ElementType::U8 => Dtype::U8,
        ElementType::U16 => Dtype::U16,
        ElementType::U32 => Dtype::U32,
        ElementType::U64 => Dtype::U64,
        ElementType::F16 => Dtype::F16,
        ElementType::BF16 => Dtype::BF16,
        ElementType::F32 => Dtype::F32,
        ElementType::F64 => Dtype::F64,
        ElementType::C64 => Dtype::C64,
        ElementType::C128 => return None,
    })
}

/// `SafeTensors::read_metadata` would not say which tensor a truncated file cuts off.
pub(super) fn read_header(path: &Path, file: &File, length: usize) -> Result<Header, Error> {
    let fail = |cause: String| unreadable(path, cause);
    let contents = mapping::map(file, 0..length).map_err(|cause| unreadable(path, cause))?;
    let (prefix, rest) = contents
        .split_first_chunk::<PREFIX_BYTES>()
        .filter(|(_, rest)| rest.starts_with(b"{"))
        .ok_or_else(|| fail("it is not a safetensors file".into()))?;
    let text = usize::try_from(u64::from_le_bytes(*prefix)).ok().and_then(|end| rest.get(..end));
    let text = text.ok_or_else(|| fail("it is truncated within its header".into()))?;
    let header: Metadata = serde_json::from_slice(text)
        .map_err(|cause| fail(format!("its header is invalid: {cause}")))?;

    let note = |key| header.metadata().as_ref().and_then(|notes| notes.get(key));
    let version = note(VERSION_KEY);
    let is_from_first_release = version.is_some() && note(NUMBERS_KEY).is_none();
    if let Some(version) = version.filter(|&version| version != VERSION) {
        return Err(fail(format!(
            "it has format {version}, and this release of julia-xla reads format {VERSION}"
        )));
    }

    let random_state = note(RANDOM_KEY).map(|it| it.parse()).transpose();
    let random_state = random_state.map_err(|_| fail(format!("`{RANDOM_KEY}` is not a number")))?;

    let start = PREFIX_BYTES + text.len();
    let mut infos: Vec<_> = header.tensors().into_iter().collect();
    infos.sort_by_key(|(_, info)| info.data_offsets);
    let mut tensors = BTreeMap::new();
    for (name, info) in infos {
        let (first, end) = info.data_offsets;
        if end > length - start {
            return Err(fail(format!(
                "it is truncated in the tensor `{name}`, after {length} of {} bytes",
                start.saturating_add(header.data_len())
            )));
        }
        let shape = info.shape.clone();
        // The other axes of an empty tensor can have any length.
        TensorType { element: ElementType::U8, dims: shape.clone() }
            .byte_size()
            .map_err(|_| fail(format!("the tensor `{name}` is too large")))?;
        let element = ElementType::ALL.into_iter().find(|&it| dtype(it) == Some(info.dtype));
        let element = element.ok_or(info.dtype);
        tensors.insert(name, Stored { element, shape, bytes: start + first..start + end });
    }
    match length - start - header.data_len() {
        0 => Ok(Header { tensors, is_from_first_release, random_state }),
        extra => Err(fail(format!("it has {extra} bytes after its last tensor"))),
    }
}

/// Writes one array at a time to a new file, which takes the place of `path` once it is complete.
pub(crate) fn save(
    path: &Path,
    names: &[&str],
    leaves: &[Value],
    numbers: &Numbers,
) -> Result<(), Error> {
    let fixed: Vec<_> = numbers.fixed().collect();
    let mut tensors: Vec<_> = std::iter::zip(names, leaves)
        .zip(numbers.are_saved(leaves))
        .filter_map(|(tensor, is_saved)| is_saved.then_some(tensor))
        .chain(fixed.iter().map(|(name, value)| (name, value)))
        .filter_map(|(&name, leaf)| Some((name, leaf.element()?, leaf)))
        .collect();
    // With the widest elements first, every tensor is aligned.
    tensors.sort_by_key(|(_, element, _)| std::cmp::Reverse(element.bytes()));
    let header = header(&tensors, numbers.has_optimiser.then(|| random::STATE.get()))?;

    let written = Draft::write(path, |file| {
        file.write_all(&(header.len() as u64).to_le_bytes())?;
        file.write_all(&header)?;
        tensors.iter().try_for_each(|&(_, element, leaf)| match &leaf.0 {
            Content::Scalar(_, bits) => file.write_all(&bits.to_le_bytes()[..element.bytes()]),
            Content::Array(buffer) => write_array(file, buffer),
            Content::Undefined => Ok(()),
        })
    });
    written.and_then(Draft::commit).map_err(|cause| {
        cause.downcast().unwrap_or_else(|cause| {
            Error::new(ErrorKind::FileError, format!("cannot write {}: {cause}", path.display()))
        })
    })
}

fn header(
    tensors: &[(&str, ElementType, &Value)],
    random_state: Option<u64>,
) -> Result<Vec<u8>, Error> {
    let notes = [(VERSION_KEY, VERSION.to_owned()), (NUMBERS_KEY, "all".to_owned())];
    let notes = notes.into_iter().chain(random_state.map(|it| (RANDOM_KEY, it.to_string())));
    let (mut infos, mut offset) = (Vec::new(), 0);
    for &(name, element, leaf) in tensors {
        let shape = leaf.size().unwrap_or_default();
        let end = offset + shape.iter().product::<usize>() * element.bytes();
        let dtype =
            dtype(element).ok_or_else(|| Error::internal(format!("`{name}` is complex")))?;
        let info = TensorInfo { dtype, shape, data_offsets: (offset, end) };
        infos.push((name.to_owned(), info));
        offset = end;
    }
    let header =
        Metadata::new(Some(notes.map(|(key, note)| (key.to_owned(), note)).collect()), infos)
            .map_err(Error::internal)?;
    let mut text = serde_json::to_vec(&header).map_err(Error::internal)?;
    text.resize(text.len().next_multiple_of(PREFIX_BYTES), b' ');
    Ok(text)
}

fn write_array(file: &mut dyn Write, buffer: &Buffer) -> io::Result<()> {
    // The plugin transposes far faster than a loop here, above all in a debug build.
    let transposed = buffer.on_host(&|view| Backend::global()?.upload(view));
    file.write_all(&transposed.and_then(|it| it.to_bytes()).map_err(io::Error::other)?)
}
