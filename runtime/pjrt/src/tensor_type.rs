//! The limit on the size of buffers.

use std::fmt;

use julia_lowering::TensorType;
use julia_program::ElementType;

use crate::Error;

/// No machine holds a petabyte. XLA aborts when a size, or a sum of sizes, overflows an `i64`.
const MAX_BYTES: u64 = 1 << 50;

pub trait TensorTypeExt {
    fn byte_size(&self) -> Result<usize, Error>;

    /// For messages, as in `Float32[2, 3]`.
    fn describe(&self) -> String;

    fn check_element(&self, wanted: ElementType) -> Result<(), Error>;
}

impl TensorTypeExt for TensorType {
    fn byte_size(&self) -> Result<usize, Error> {
        byte_size(self.element.bytes(), self.dims.iter().map(|&dim| dim as u64))
            .ok_or_else(|| too_large(self.describe()))
    }

    fn describe(&self) -> String {
        format!("{}{:?}", self.element.julia_name(), self.dims)
    }

    fn check_element(&self, wanted: ElementType) -> Result<(), Error> {
        if wanted == self.element {
            return Ok(());
        }
        Err(Error::Xla(format!("cannot read {} as {}", self.describe(), wanted.julia_name())))
    }
}

fn byte_size(element_bytes: usize, dims: impl Iterator<Item = u64> + Clone) -> Option<usize> {
    // XLA also multiplies the other dimensions of an empty array.
    let bytes =
        dims.clone().try_fold(element_bytes as u64, |bytes, dim| bytes.checked_mul(dim.max(1)))?;
    let bytes = usize::try_from(bytes).ok().filter(|_| bytes <= MAX_BYTES)?;
    Some(if dims.into_iter().any(|dim| dim == 0) { 0 } else { bytes })
}

fn too_large(array: impl fmt::Display) -> Error {
    Error::OutOfMemory(format!("an array of {array} is too large for any device"))
}

/// Checks every `tensor<2x3xf32>` in a module, temporaries included.
pub fn check_sizes_in(stablehlo: &str) -> Result<(), Error> {
    // MLIR writes a quote inside a string as `\"` or `\22`.
    let mut in_string = false;
    for piece in stablehlo.split('"') {
        if in_string {
            in_string = (piece.len() - piece.trim_end_matches('\\').len()) % 2 == 1;
            continue;
        }
        for text in piece.split("tensor<").skip(1) {
            let text = text.split_once('>').map_or(text, |(inside, _)| inside);
            let is_number =
                |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
            let dims =
                text.split('x').take_while(is_number).map(|dim| dim.parse().unwrap_or(u64::MAX));
            // The limit is so far below the overflow that the element's size does not matter.
            byte_size(1, dims).ok_or_else(|| too_large(text))?;
        }
        in_string = true;
    }
    Ok(())
}
