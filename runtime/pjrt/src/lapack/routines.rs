//! What each routine takes.
//!
//! The first array that a call reads is `Int32`s: the numbers `m`, `n`, `p` and `q`, and then some
//! letters. `k` is `min(m, n)`, and `r` is `q - p + 1`. A row lists Fortran's arguments in order:
//!
//! | word | is |
//! | --- | --- |
//! | `n`, `1` | that integer |
//! | `'N'`, `?` | that letter, or the call's next one, which must not bear on any size |
//! | `range` | `'A'` if `p:q` is `1:n`, and else `'I'` |
//! | `=t:m*n`, `<t:m*n` | the next array to write, or to read, with at least that many elements |
//! | `~t:m*n` | room of our own, whose first element is zero |
//! | `work:t` | as much room as the routine asks for, and its length |
//! | `one`, `1:n` | the number one, and the integers up to `n` |
//! | `info` | the last array to write, of one integer |
//!
//! `t` is the type of the precision, `r` its real type and `i` an integer. A word after `R` or `C` is
//! only for real or for complex types. `finite` first says that the routine iterates, and so is
//! not run on an infinity or a NaN: `info` is then the lowest integer.

use libloading::Library;

/// The names of routines that take the same. `_values` or `_full` tells the uses of one apart.
const TABLE: &[(&str, &str)] = &[
    ("trsv", "? ? ? n <t:n*n n =t:n 1"),
    ("trsm", "'L' ? ? ? m n one <t:m*m m =t:m*n m"),
    ("getrf", "m n =t:m*n m =i:k info"),
    ("gesv", "finite m n =t:m*m m ~i:m =t:m*n m info"),
    ("gebal", "finite 'S' n =t:n*n n ~i:1 ~i:1 =r:n info"),
    ("getri", "n =t:n*n n 1:n work:t info"),
    ("potrf", "? n =t:n*n n info"),
    ("pstrf", "? n =t:n*n n =i:n =i:1 <r:1 ~r:2*n info"),
    ("sytrf hetrf sytrf_rook hetrf_rook", "finite ? n =t:n*n n =i:n work:t info"),
    ("geqrt", "m n p =t:m*n m =t:p*k p ~t:p*n info"),
    ("geqp3", "finite m n =t:m*n m =i:n =t:k work:t C~r:2*n info"),
    ("ormqr unmqr", "'L' ? m n p =t:m*p m <t:p =t:m*n m work:t info"),
    ("gehrd", "n 1 n =t:n*n n =t:n work:t info"),
    (
        "syevr_values heevr_values",
        "finite 'N' range ? n =t:n*n n ~r:1 ~r:1 p q ~r:1 ~i:1 =r:n ~t:1 n ~i:2*n \
         work:t Cwork:r work:i info",
    ),
    (
        "syevr heevr",
        "finite 'V' range ? n =t:n*n n ~r:1 ~r:1 p q ~r:1 ~i:1 =r:n =t:n*r n ~i:2*n \
         work:t Cwork:r work:i info",
    ),
    ("syevd heevd", "finite 'V' ? n =t:n*n n =r:n work:t Cwork:r work:i info"),
    ("sterf", "finite n =r:n =r:n info"),
    (
        "stegr_values",
        "finite 'N' range n =r:n =r:n ~r:1 ~r:1 p q ~r:1 ~i:1 =r:n ~t:n n ~i:2*n work:r work:i info",
    ),
    (
        "stegr",
        "finite 'V' range n =r:n =r:n ~r:1 ~r:1 p q ~r:1 ~i:1 =r:n =t:n*r n ~i:2*n \
         work:r work:i info",
    ),
    ("gesdd_values", "finite 'N' m n =t:m*n m =r:k ~t:1 m ~t:1 1 work:t C~r:7*k ~i:8*k info"),
    (
        "gesdd",
        "finite 'S' m n =t:m*n m =r:k =t:m*k m =t:k*n k work:t C~r:5*k*k+5*k+2*m*n ~i:8*k info",
    ),
    (
        "gesdd_full",
        "finite 'A' m n =t:m*n m =r:k =t:m*m m =t:n*n n work:t C~r:5*k*k+5*k+2*m*n ~i:8*k info",
    ),
    (
        "geevx_values",
        "finite ? 'N' 'N' 'N' n =t:n*n n =t:n R=t:n ~t:1 1 ~t:1 1 ~i:1 ~i:1 ~r:n ~r:1 ~r:n ~r:n \
         work:t R~i:2*n C~r:2*n info",
    ),
    (
        "geevx",
        "finite ? 'N' 'V' 'N' n =t:n*n n =t:n R=t:n ~t:1 1 =t:n*n n ~i:1 ~i:1 ~r:n ~r:1 ~r:n ~r:n \
         work:t R~i:2*n C~r:2*n info",
    ),
    (
        "ggev3_values",
        "finite 'N' 'N' n =t:n*n n =t:n*n n =t:n R=t:n =t:n ~t:1 1 ~t:1 1 work:t C~r:8*n info",
    ),
    (
        "ggev3",
        "finite 'N' 'V' n =t:n*n n =t:n*n n =t:n R=t:n =t:n ~t:1 1 =t:n*n n work:t C~r:8*n info",
    ),
    ("gees", "finite 'V' 'N' ~i:1 n =t:n*n n ~i:1 =t:n R=t:n =t:n*n n work:t C~r:n ~i:n info"),
    (
        "gges3",
        "finite 'V' 'V' 'N' ~i:1 n =t:n*n n =t:n*n n ~i:1 =t:n R=t:n =t:n =t:n*n n =t:n*n n \
         work:t C~r:8*n ~i:n info",
    ),
    (
        "trsen",
        "finite 'N' 'V' <i:n n =t:n*n n =t:n*n n =t:n R=t:n ~i:1 ~r:1 ~r:1 work:t Rwork:i info",
    ),
    (
        "tgsen",
        "finite 0 1 1 <i:n n =t:n*n n =t:n*n n =t:n R=t:n =t:n =t:n*n n =t:n*n n \
         ~i:1 ~r:1 ~r:1 ~r:2 work:t work:i info",
    ),
    ("trsyl", "? ? 1 m n <t:m*m m <t:n*n n =t:m*n m =r:1 info"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Integer,
    Real,
    Number,
}

#[derive(Clone, Copy)]
pub enum Source {
    Written,
    Read,
    Own,
}

/// A sum of products of digits and of the letters for sizes.
pub type Size = &'static [u8];

pub enum Argument {
    Integer(Size),
    Letter(u8),
    NextLetter,
    Range,
    Array(Source, Element, Size),
    Work(Element),
    One,
    Count,
}

pub struct Routine {
    pub address: usize,
    pub arguments: Vec<Argument>,
    pub is_double: bool,
    pub is_complex: bool,
    /// That of the sum of magnitudes, if the routine needs finite numbers.
    pub asum: Option<usize>,
}

impl Routine {
    pub fn find(library: &Library, name: &str) -> Option<Self> {
        let address = |symbol: &str| {
            // SAFETY: only its address is taken.
            let found = unsafe { library.get::<*const ()>(format!("scipy_{symbol}_").as_bytes()) };
            Some(found.ok()?.expose_provenance())
        };
        let (precision, key) = name.split_at_checked(1)?;
        let (is_double, is_complex) = ("dz".contains(precision), "cz".contains(precision));
        let (_, row) = TABLE.iter().find(|row| row.0.split(' ').any(|it| it == key))?;
        let words = row.trim_start_matches("finite ");
        let asum = address(if is_double { "dasum" } else { "sasum" })?;
        Some(Self {
            address: address(name.trim_end_matches("_values").trim_end_matches("_full"))?,
            arguments: arguments(words, is_complex)?,
            is_double,
            is_complex,
            asum: (words != *row).then_some(asum),
        })
    }

    pub fn bytes(&self, element: Element) -> usize {
        let real = if self.is_double { 8 } else { 4 };
        match element {
            Element::Integer => 4,
            Element::Number if self.is_complex => 2 * real,
            Element::Real | Element::Number => real,
        }
    }
}

fn arguments(words: &'static str, is_complex: bool) -> Option<Vec<Argument>> {
    let [own, other] = if is_complex { ['C', 'R'] } else { ['R', 'C'] };
    let words = words.split(' ').filter(|word| !word.starts_with(other));
    words.map(|word| argument(word.trim_start_matches(own))).collect()
}

fn argument(word: &'static str) -> Option<Argument> {
    let element = |letter| match letter {
        b'i' => Some(Element::Integer),
        b'r' => Some(Element::Real),
        b't' => Some(Element::Number),
        _ => None,
    };
    Some(match word.as_bytes() {
        b"?" => Argument::NextLetter,
        b"range" => Argument::Range,
        b"one" => Argument::One,
        b"1:n" => Argument::Count,
        b"info" => Argument::Array(Source::Written, Element::Integer, b"1"),
        &[b'\'', letter, b'\''] => Argument::Letter(letter),
        &[b'w', b'o', b'r', b'k', b':', letter] => Argument::Work(element(letter)?),
        [b'=', letter, b':', size @ ..] => {
            Argument::Array(Source::Written, element(*letter)?, size)
        }
        [b'<', letter, b':', size @ ..] => Argument::Array(Source::Read, element(*letter)?, size),
        [b'~', letter, b':', size @ ..] => Argument::Array(Source::Own, element(*letter)?, size),
        size @ [_] => Argument::Integer(size),
        _ => return None,
    })
}
