//! Abstract values in words.

use super::{Abstract, Extent, Kind, TextPart};
use crate::budget;
use crate::size_names;

/// `3×N`, or `?` for a size that only the run will tell.
fn describe_sizes(sizes: &[Extent]) -> String {
    let describe = |extent: &Extent| match extent.as_ref().map(size_names::describe) {
        Some(sum) if sum.contains(" + ") || sum.contains(" - ") => format!("({sum})"),
        Some(size) => size,
        None => "?".into(),
    };
    match sizes {
        [] => "0-dimensional".into(),
        [length] => format!("{}-element", describe(length)),
        _ => sizes.iter().map(describe).collect::<Vec<_>>().join("×"),
    }
}

impl Abstract {
    /// The type, with the sizes of its arrays: `3×N Matrix{Float32}`.
    pub fn describe(&self) -> String {
        budget::spend(budget::EXPRESSION);
        match self.kind() {
            Kind::Array { sizes, .. } => format!("{} {}", describe_sizes(sizes), self.julia_type()),
            Kind::Struct(julia_type, fields)
                if julia_type.is_tuple() && (1..=8).contains(&fields.len()) =>
            {
                let fields: Vec<_> = fields.iter().map(Self::describe).collect();
                format!("Tuple{{{}}}", fields.join(", "))
            }
            _ => self.julia_type().to_string(),
        }
    }

    /// As `print` would show it, so far as that is known.
    pub fn show(&self) -> String {
        match self.kind() {
            Kind::Constant(scalar) => scalar.to_string(),
            Kind::Size(size) => size_names::describe(size),
            Kind::Scalar(_) => "?".into(),
            Kind::Type(value) => value.to_string(),
            Kind::Symbol(name) => name.to_string(),
            Kind::Text(parts) => {
                let show = |part: &TextPart| match part {
                    TextPart::Literal(text) | TextPart::Unprintable(text) => text.to_string(),
                    TextPart::Number(value) | TextPart::Shown(value) => value.show(),
                    TextPart::Bytes { .. } | TextPart::Styled(..) | TextPart::Converted(..) => {
                        "?".into()
                    }
                };
                parts.iter().map(show).collect()
            }
            _ => self.callable_name(),
        }
    }

    /// What a message calls this value when it is called: `sum`, `Float32`, `(::Dense{…})`.
    pub fn callable_name(&self) -> String {
        use crate::types::Category::{Closure, Function};
        match (self.kind(), self.julia_type().definition()) {
            (Kind::Type(value), _) => value.to_string(),
            (_, Some(definition)) if matches!(definition.category, Function | Closure) => {
                definition.name.to_string()
            }
            _ => format!("(::{})", self.julia_type()),
        }
    }
}

/// `(3, N)`, as `size` would give it.
pub fn describe_size_tuple(sizes: &[Extent]) -> String {
    let describe = |extent: &Extent| extent.as_ref().map_or("?".into(), size_names::describe);
    let sizes: Vec<_> = sizes.iter().map(describe).collect();
    format!("({}{})", sizes.join(", "), if sizes.len() == 1 { "," } else { "" })
}
