//! The one place where other frameworks' layouts become Flux's.

use std::ops::Range;

use julia_lowering::TensorType;
use julia_program::ElementType;

use crate::Error;
use crate::backend::View;

/// A tensor in a file, and how it becomes a Julia array.
///
/// Files are row-major and Julia is column-major, which loading takes care of. What is left to say
/// is which axis means what:
///
/// | PyTorch | in the file | Flux | in Julia | use |
/// | --- | --- | --- | --- | --- |
/// | `Linear` | (out, in) | `Dense` | (out, in) | [`new`](Self::new) |
/// | a bias, a norm's vectors | (n) | the same | (n) | [`new`](Self::new) |
/// | GPT-2's `Conv1D` | (in, out) | `Dense` | (out, in) | [`transposed`](Self::transposed) |
/// | `Embedding` | (tokens, n) | `Embedding` | (n, tokens) | [`transposed`](Self::transposed) |
/// | `Conv2d` | OIHW | `CrossCor` | WHIO | [`transposed`](Self::transposed) |
/// | `Conv2d` | OIHW | `Conv` | WHIO, flipped | [`kernel`](Self::kernel) |
/// | `ConvTranspose2d` | IOHW | `ConvTranspose` | WHOI, flipped | [`kernel`](Self::kernel) |
/// | `Conv2d` of a whole image | OIHW | `Dense` | (O, IHW) | [`flattened`](Self::flattened) |
///
/// Convolutions in one and three dimensions go the same way. Images are WHCN, the reverse of
/// PyTorch's NCHW, so `Flux.flatten` orders features as `torch.flatten` does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Source {
    pub(super) name: String,
    layout: Layout,
    rows: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    Same,
    Transposed,
    Kernel,
    Flattened,
}

impl Source {
    /// The tensor with the same size and indices: Julia's `A[i, j]` is its `[i - 1, j - 1]`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), layout: Layout::Same, rows: None }
    }

    /// The tensor with its axes in reverse order.
    pub fn transposed(name: impl Into<String>) -> Self {
        Self { layout: Layout::Transposed, ..Self::new(name) }
    }

    /// The tensor transposed, and flipped along each spatial axis, since PyTorch correlates where
    /// Flux convolves.
    pub fn kernel(name: impl Into<String>) -> Self {
        Self { layout: Layout::Kernel, ..Self::new(name) }
    }

    /// The tensor as a matrix, with all axes after the first merged.
    pub fn flattened(name: impl Into<String>) -> Self {
        Self { layout: Layout::Flattened, ..Self::new(name) }
    }

    /// Only these rows of the Julia array, counted from 0, such as the keys' third of a fused
    /// attention projection.
    pub fn rows(self, rows: Range<usize>) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// Julia's `size` for a tensor of this shape, or why there is none.
    pub(super) fn size(&self, shape: &[usize]) -> Result<Vec<usize>, String> {
        let mut size = match (self.layout, shape) {
            (Layout::Same, _) => shape.to_vec(),
            (Layout::Transposed, _) | (Layout::Kernel, [_, _, _, ..]) => {
                shape.iter().rev().copied().collect()
            }
            (Layout::Kernel, _) => return Err("a kernel has at least three axes".into()),
            (Layout::Flattened, [rows, rest @ ..]) => vec![*rows, rest.iter().product()],
            (Layout::Flattened, []) => return Err("a number has no axes to merge".into()),
        };
        if let Some(rows) = &self.rows {
            match size.first_mut() {
                Some(count) if rows.start <= rows.end && rows.end <= *count => *count = rows.len(),
                _ => return Err(format!("the rows {rows:?} are outside it")),
            }
        }
        Ok(size)
    }

    /// Views the row-major elements as the Julia array. `size` must have accepted the shape.
    pub(super) fn arrange<'a>(
        &self,
        element: ElementType,
        shape: &[usize],
        bytes: &'a [u8],
    ) -> Result<View<'a>, Error> {
        let dims = match self.layout {
            Layout::Flattened => vec![shape[0], shape[1..].iter().product()],
            _ => shape.to_vec(),
        };
        let mut view = View::row_major(TensorType { element, dims }, bytes)?;
        if matches!(self.layout, Layout::Transposed | Layout::Kernel) {
            view = view.with_axes_reversed();
        }
        if self.layout == Layout::Kernel {
            (0..shape.len() - 2).for_each(|axis| view.flip(axis));
        }
        if let Some(rows) = &self.rows {
            view.narrow(0, rows.clone());
        }
        Ok(view)
    }
}

impl From<&str> for Source {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Source {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}
