//! How values are laid out as text. The host fills in the numbers.

use julia_program::unicode::escaped;
use julia_program::{ElementType, Format, Style};

use super::{Abstract, Kind, TextPart};
use crate::budget;

/// Fails with the first part that cannot be printed.
pub fn of_text(parts: &[TextPart]) -> Result<Vec<Format>, String> {
    let mut formats = Vec::new();
    for part in parts {
        match (part, formats.last_mut()) {
            (TextPart::Literal(text), Some(Format::Text(earlier))) => *earlier += text,
            (TextPart::Literal(text), _) => formats.push(Format::Text(text.to_string())),
            (TextPart::Number(number), _) if is_wide(number) => {
                formats.push(Format::Wide(Style::Printed))
            }
            (TextPart::Number(_), _) => formats.push(Format::Number(Style::Printed)),
            (&TextPart::Bytes { is_escaped }, _) => formats.push(Format::Bytes { is_escaped }),
            (TextPart::Shown(value), _) => {
                formats.extend(of_value(value).ok_or_else(|| value.show())?);
            }
            (&TextPart::Styled(_, style), _) => formats.push(Format::Number(style)),
            (TextPart::Converted(conversion, values), _) => {
                let text = match values.kind().parts().last().map(Abstract::kind) {
                    Some(Kind::Text(parts)) => Some(of_text(parts)?),
                    _ => None,
                };
                formats.push(Format::Converted { conversion: conversion.to_string(), text });
            }
            (TextPart::Unprintable(text), _) => return Err(text.to_string()),
        }
    }
    Ok(formats)
}

/// What `show` makes of a number, or of an `Array` of numbers, tuples or arrays.
pub fn of_value(value: &Abstract) -> Option<Vec<Format>> {
    formats(&value.widen(), Style::Shown)
}

/// Whether it is an `Int128` or a `UInt128`.
pub fn is_wide(value: &Abstract) -> bool {
    matches!(value.kind(), Kind::Struct(julia_type, halves)
        if (julia_type.is_named("Int128") || julia_type.is_named("UInt128"))
            && matches!(&halves[..], [high, low] if high.element_type().and(low.element_type()).is_some()))
}

/// `style` is `Element` where an enclosing array has named the value's type.
fn formats(value: &Abstract, style: Style) -> Option<Vec<Format>> {
    budget::spend(budget::PART);
    let text = |text: &str| Format::Text(text.into());
    Some(match value.kind() {
        Kind::Scalar(_) => vec![Format::Number(style)],
        Kind::Struct(..) if is_wide(value) => vec![Format::Wide(style)],
        Kind::Struct(julia_type, parts) if julia_type.is_named("Complex") => {
            parts.iter().all(|part| part.element_type().is_some()).then(|| vec![Format::Complex])?
        }
        Kind::Struct(julia_type, fields) if julia_type.is_tuple() && !fields.is_empty() => {
            let each: Option<Vec<_>> = fields.iter().map(|field| formats(field, style)).collect();
            let close = text(if fields.len() == 1 { ",)" } else { ")" });
            [vec![text("(")], each?.join(&text(", ")), vec![close]].concat()
        }
        Kind::Array { element, sizes } => {
            let (rank, is_named) = (sizes.len(), style == Style::Element);
            let name = if is_named { String::new() } else { element.julia_type().to_string() };
            let is_plain = rank == 0 || !is_named && goes_without_saying(element);
            let empty =
                if rank == 1 { format!("{name}[]") } else { value.julia_type().to_string() };
            let element = formats(element, if is_plain { Style::Shown } else { Style::Element })?;
            let prefix = if is_plain { String::new() } else { name };
            vec![Format::Array { rank, element, prefix, empty }]
        }
        _ => return None,
    })
}

/// Whether a literal of such elements has their type with no prefix.
fn goes_without_saying(element: &Abstract) -> bool {
    match element.kind() {
        Kind::Scalar(element) => matches!(element, ElementType::I64 | ElementType::F64),
        Kind::Array { element, .. } => goes_without_saying(element),
        Kind::Struct(julia_type, fields) => {
            julia_type.is_tuple() && fields.iter().all(goes_without_saying)
        }
        _ => false,
    }
}

/// A string as a literal.
pub fn quoted(parts: &[TextPart]) -> Vec<TextPart> {
    let escape = |part: &TextPart| match part {
        TextPart::Literal(text) => TextPart::Literal(escaped(&**text).into()),
        TextPart::Bytes { .. } => TextPart::Bytes { is_escaped: true },
        _ => part.clone(),
    };
    let quote = || std::iter::once(TextPart::Literal("\"".into()));
    // An escape may depend on the character that follows it.
    let runs =
        parts.chunk_by(|a, b| matches!((a, b), (TextPart::Literal(_), TextPart::Literal(_))));
    let merged = runs.map(|run| match run {
        [only] => only.clone(),
        _ => TextPart::Literal(Abstract::new(Kind::Text(run.into())).show().into()),
    });
    quote().chain(merged.map(|part| escape(&part))).chain(quote()).collect()
}
