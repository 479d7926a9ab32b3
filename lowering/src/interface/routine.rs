//! Describes the work that a module on the CPU hands to the `julia-kernels` crate.
//!
//! A routine is a custom call of [`ROUTINE_TARGET`]. Its operands are the encoded description and
//! one to four arrays, perhaps followed by more words, and its result is one array. All are row-major.

pub const ROUTINE_TARGET: &str = "julia_xla_routine";

/// A custom call of LAPACK takes the routine's name in bytes, and then the operands of
/// [`Primitive::Lapack`](julia_program::Primitive::Lapack).
pub const LAPACK_TARGET: &str = "julia_xla_lapack";

/// A custom call that adds a vector over all processes. It takes a word that orders such calls, the
/// vector, and a word that has to be the same in all. It gives the first word, and the sums.
pub const PROCESS_SUM_TARGET: &str = "julia_xla_process_sum";

/// Where Winograd's method evaluates polynomials: here, at the negatives, at zero and at infinity.
/// These round several times less than the usual 1 and 2, and their powers are exact in binary.
pub const WINOGRAD_POINTS: [f64; 2] = [0.625, 1.5];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    Product(Product),
    /// Of `Float32`s of [rows, depth], narrow weights, and their scales if they have any.
    NarrowProduct(NarrowProduct),
    /// Of images and a kernel of [panels, rows, columns, channels, `panel` outputs].
    ///
    /// An *epilogue* may follow: `[before, scale, after, floor]` for each output, and perhaps an
    /// addend for each element. A sum `x` then becomes `(x + before) * scale + after + addend`, or
    /// `floor` if it is below that.
    Convolution {
        images: Images,
        taps: Taps,
        panel: usize,
    },
    /// Of images, a 3×3 kernel, and perhaps an epilogue.
    Winograd(Images, KernelOrder),
    /// The cotangent of a kernel of [outputs, channels, 3, 3], from the images and the result's.
    KernelGradient {
        images: Images,
        is_flipped: bool,
    },
    /// The positions that sort each row of `Int64`s, stably.
    Sort {
        length: usize,
    },
    Softmax(Softmax),
    /// Of each `Float64`, as the C library gives it.
    Sine {
        is_cosine: bool,
    },
}

/// Its result is [batch, rows, columns].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Product {
    pub batch: usize,
    pub rows: usize,
    pub columns: usize,
    pub depth: usize,
    /// How many elements apart each factor's matrices, rows and columns are. One of the last two
    /// must be 1.
    pub steps: [[usize; 3]; 2],
    /// How many matrices, rows, columns and terms count, if not all. The rest of the result is zero.
    /// A module gives these as one more operand, which goes on from the description.
    pub needed: Option<[usize; 4]>,
    /// Whether a third operand has the right factor as [panels, depth, columns of a panel]. A module
    /// gives this too as an operand. It does not change the result.
    pub is_packed: bool,
}

/// Of each row of `Float32`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Softmax {
    pub length: usize,
    /// Whether a row's infinities get equal shares, as in NNlib. Otherwise such a row is NaN.
    pub shares_infinities: bool,
    /// As for a [`Product`], how much of each row counts.
    pub needed: Option<usize>,
}

/// Its result is [rows, columns].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NarrowProduct {
    pub rows: usize,
    pub columns: usize,
    pub depth: usize,
    pub format: WeightFormat,
    /// The weights are [columns, depth], and not [depth, columns].
    pub is_transposed: bool,
    pub scales: Option<Scales>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WeightFormat {
    BFloat16,
    Float16,
    Int8,
    /// Four bits of each byte, with a sign.
    LowHalf,
    HighHalf,
}

/// A `Float32` factor for each block of one column's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scales {
    /// All the terms, or a multiple of [`Scales::GRAIN`] that divides them.
    pub block: usize,
    /// How many elements apart the blocks and the columns are. Unless the weights are transposed,
    /// the second is 1.
    pub steps: [usize; 2],
}

impl WeightFormat {
    pub const ALL: [Self; 5] =
        [Self::BFloat16, Self::Float16, Self::Int8, Self::LowHalf, Self::HighHalf];
}

impl Scales {
    /// No vector has more lanes.
    pub const GRAIN: usize = 16;
}

/// The sizes of a convolution from [batch, input..., channels] to [batch, output..., outputs].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Images {
    pub batch: usize,
    pub input: [usize; 2],
    pub channels: usize,
    pub output: [usize; 2],
    pub outputs: usize,
    /// What goes before the rows and the columns.
    pub padding: [isize; 2],
}

/// How a kernel's window moves along the rows and the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Taps {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
}

/// How a kernel differs from [outputs, channels, 3, 3].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelOrder {
    /// The channels come first.
    pub is_transposed: bool,
    /// The nine taps go backwards.
    pub is_flipped: bool,
}

impl Routine {
    /// Its kind, and then its fields.
    pub fn encode(self) -> Vec<i64> {
        let (kind, images, rest) = match self {
            Self::Product(Product { batch, rows, columns, depth, steps, needed, is_packed }) => {
                let (steps, needed) = (steps.as_flattened(), needed.as_slice().as_flattened());
                let packed = if is_packed { &[1][..] } else { &[] };
                (0, None, [&[batch, rows, columns, depth], steps, needed, packed].concat())
            }
            Self::Convolution { images, taps: Taps { size, stride, dilation }, panel } => {
                (1, Some(images), [&[panel][..], &size, &stride, &dilation].concat())
            }
            Self::Winograd(images, KernelOrder { is_transposed, is_flipped }) => {
                (2, Some(images), vec![is_transposed.into(), is_flipped.into()])
            }
            Self::KernelGradient { images, is_flipped } => {
                (3, Some(images), vec![is_flipped.into()])
            }
            Self::NarrowProduct(NarrowProduct {
                rows,
                columns,
                depth,
                format,
                is_transposed,
                scales,
            }) => {
                let mut words = vec![rows, columns, depth, format as usize, is_transposed.into()];
                words.extend(scales.iter().flat_map(|it| [it.block, it.steps[0], it.steps[1]]));
                (6, None, words)
            }
            Self::Softmax(Softmax { length, shares_infinities, needed }) => {
                (7, None, [&[length, shares_infinities.into()], needed.as_slice()].concat())
            }
            Self::Sort { length } => (4, None, vec![length]),
            Self::Sine { is_cosine } => (5, None, vec![is_cosine.into()]),
        };
        let words =
            [kind].into_iter().chain(images.into_iter().flat_map(Images::encode)).chain(rest);
        words.map(|word| word as i64).collect()
    }

    pub fn decode(words: &[i64]) -> Option<Self> {
        let words: Vec<_> = words.iter().map(|&word| word as usize).collect();
        match words[..] {
            [0, batch, rows, columns, depth, ref rest @ ..] => {
                let (steps, rest) = rest.split_at_checked(6)?;
                let (steps, (needed, packed)) =
                    (steps.as_chunks().0.try_into().ok()?, rest.as_chunks());
                let (needed, is_packed) = (needed.first().copied(), packed == [1]);
                return Some(Self::Product(Product {
                    batch,
                    rows,
                    columns,
                    depth,
                    steps,
                    needed,
                    is_packed,
                }));
            }
            [6, rows, columns, depth, format, transposed, ref scales @ ..] => {
                let (format, is_transposed) = (*WeightFormat::ALL.get(format)?, transposed == 1);
                let scales = scales
                    .first_chunk()
                    .map(|&[block, down, across]| Scales { block, steps: [down, across] });
                let product = NarrowProduct { rows, columns, depth, format, is_transposed, scales };
                return Some(Self::NarrowProduct(product));
            }
            [7, length, shares, ref needed @ ..] => {
                let (shares_infinities, needed) = (shares == 1, needed.first().copied());
                return Some(Self::Softmax(Softmax { length, shares_infinities, needed }));
            }
            [4, length] => return Some(Self::Sort { length }),
            [5, cosine] => return Some(Self::Sine { is_cosine: cosine == 1 }),
            _ => {}
        }
        let (images, rest) = words.get(1..)?.split_first_chunk()?;
        let images = Images::decode(*images);
        match (words[0], rest) {
            (1, &[panel, ref taps @ ..]) => {
                let [size, stride, dilation] = taps.as_chunks().0.try_into().ok()?;
                Some(Self::Convolution { images, taps: Taps { size, stride, dilation }, panel })
            }
            (2, &[transposed, flipped]) => {
                let order =
                    KernelOrder { is_transposed: transposed == 1, is_flipped: flipped == 1 };
                Some(Self::Winograd(images, order))
            }
            (3, &[flipped]) => Some(Self::KernelGradient { images, is_flipped: flipped == 1 }),
            _ => None,
        }
    }
}

impl Images {
    fn encode(self) -> [usize; 9] {
        let Self { batch, input: [height, width], channels, output: [rows, columns], .. } = self;
        let [top, left] = self.padding.map(isize::cast_unsigned);
        [batch, height, width, channels, rows, columns, self.outputs, top, left]
    }

    fn decode(words: [usize; 9]) -> Self {
        let [batch, height, width, channels, rows, columns, outputs, top, left] = words;
        let padding = [top, left].map(usize::cast_signed);
        Self { batch, input: [height, width], channels, output: [rows, columns], outputs, padding }
    }
}
