//! NumPy's `.npy` files, in versions 1 to 3.

use std::borrow::Cow;
use std::path::Path;

use julia_program::ElementType::{self, *};
use ndarray::{Array, ArrayD, Dimension, ShapeBuilder};

use super::{elements, open, unreadable};
use crate::element::to_elements;
use crate::pjrt::mapping;
use crate::{Element, Error, ErrorKind, memory};

/// Reads a `.npy` file, in C or Fortran order, as an array with the same shape and indices.
///
/// Floats are converted to `T`. Booleans, integers and complex numbers must be of that type.
///
/// # Errors
///
/// Fails if the file cannot be read or is truncated, has another rank or kind of element, or does
/// not fit in memory.
pub fn read_npy<T: Element, D: Dimension>(path: impl AsRef<Path>) -> Result<Array<T, D>, Error> {
    let path = path.as_ref();
    let (file, length) = open(path)?;
    let contents = mapping::map(&file, 0..length).map_err(|cause| unreadable(path, cause))?;
    let (header, data) = split(&contents).map_err(|cause| unreadable(path, cause))?;
    let Header { element, is_big_endian, is_fortran, shape } = header;
    if !elements::converts(element, T::TYPE) {
        let (found, wanted) = (element.julia_name(), T::TYPE.julia_name());
        let message = format!("{} holds {found}, not {wanted}", path.display());
        return Err(Error::new(ErrorKind::TypeError, message));
    }
    if let Some(rank) = D::NDIM.filter(|&rank| rank != shape.len()) {
        let message =
            format!("{} has the shape {shape:?}, which is not of rank {rank}", path.display());
        return Err(Error::new(ErrorKind::DimensionMismatch, message));
    }
    let mut data = Cow::Borrowed(data);
    if is_big_endian {
        data = Cow::Owned(memory::try_copy(&data)?);
        data.to_mut().chunks_exact_mut(element.real().bytes()).for_each(<[u8]>::reverse);
    }
    let elements = to_elements(&elements::decode(&data, element, T::TYPE)?)?;
    ArrayD::from_shape_vec(shape.set_f(is_fortran), elements)
        .and_then(ArrayD::into_dimensionality)
        .map_err(|cause| unreadable(path, cause))
}

struct Header {
    element: ElementType,
    is_big_endian: bool,
    is_fortran: bool,
    shape: Vec<usize>,
}

/// The header, and the bytes of the elements.
fn split(contents: &[u8]) -> Result<(Header, &[u8]), String> {
    let (length, rest) = match contents.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[2 | 3, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        Some(&[version @ (0 | 4..), ..]) => {
            return Err(format!("its version, {version}, is unknown"));
        }
        Some(_) => return Err("it is truncated within its header".into()),
        None => return Err("it is not a .npy file".into()),
    };
    let (text, data) =
        rest.split_at_checked(length as usize).ok_or("it is truncated within its header")?;
    let header = parse(&String::from_utf8_lossy(text))?;
    let bytes = header.shape.iter().try_fold(header.element.bytes(), |n, &len| n.checked_mul(len));
    let data = bytes.and_then(|bytes| data.get(..bytes)).ok_or_else(|| {
        format!("it is truncated: {} bytes do not fill the shape {:?}", data.len(), header.shape)
    })?;
    Ok((header, data))
}

/// Parses the likes of `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
fn parse(text: &str) -> Result<Header, String> {
    let invalid = || format!("its header is invalid: {:.200}", text.trim_end());
    let compact = text.replace('"', "'").replace(char::is_whitespace, "");
    let field = |key: &str| Some(compact.split_once(&format!("'{key}':"))?.1);
    let between = |key, open, close| Some(field(key)?.strip_prefix(open)?.split_once(close)?.0);

    if field("descr").is_some_and(|value| value.starts_with('[')) {
        return Err("it holds records, not numbers".into());
    }
    let descr = between("descr", '\'', '\'').ok_or_else(invalid)?;
    let element = element(descr.trim_start_matches(['<', '>', '|', '=']))
        .ok_or_else(|| format!("its type `{descr}` is not one that arrays can hold"))?;
    let is_fortran = match field("fortran_order") {
        Some(value) if value.starts_with("True") => true,
        Some(value) if value.starts_with("False") => false,
        _ => return Err(invalid()),
    };
    // Python 2 wrote long integers as `3L`.
    let lengths = between("shape", '(', ')').ok_or_else(invalid)?.split_terminator(',');
    let shape = lengths.map(|len| len.trim_end_matches('L').parse().map_err(|_| invalid()));
    let shape = shape.collect::<Result<_, _>>()?;
    Ok(Header { element, is_big_endian: descr.starts_with('>'), is_fortran, shape })
}

fn element(code: &str) -> Option<ElementType> {
    let (kind, bytes) = code.split_at_checked(1)?;
    let candidates: &[ElementType] = match kind {
        "b" => &[Bool],
        "i" => &[I8, I16, I32, I64],
        "u" => &[U8, U16, U32, U64],
        "f" => &[F16, F32, F64],
        "c" => &[C64, C128],
        _ => return None,
    };
    candidates.iter().copied().find(|element| bytes.parse() == Ok(element.bytes()))
}
