//! Intrinsics for `@printf`, whose format is a constant.

use julia_program::{FormatPiece, formatted_constants, parse_format};

use super::Intrinsic::{self, Concrete};
use crate::infer::Frame;
use crate::name::Name;
use crate::value::{Abstract, Kind, TextPart, Value, format};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "conversions" => conversions,
        "formatted" => formatted,
        _ => return None,
    }))
}

/// `conversions(format, count)`: a symbol for what it makes of each of that many values.
fn conversions(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (format, count) = (arguments.first()?.known.show(), arguments.get(1)?.as_int()?);
    let pieces = match parse_format(&format) {
        Ok(pieces) => pieces,
        Err(cause) => return Some(frame.error(format!("ArgumentError: {cause}"))),
    };
    let mut kinds = Vec::new();
    for piece in pieces {
        let FormatPiece::Conversion(conversion) = piece else { continue };
        kinds.extend(["count"].repeat(conversion.stars()));
        kinds.push(match conversion.letter.to_ascii_lowercase() {
            'd' | 'i' | 'u' => "decimal",
            'x' => "hexadecimal",
            'o' => "octal",
            'c' => "character",
            's' if conversion.has_flag('#') => "literal",
            's' => "text",
            _ => "float",
        });
    }
    if kinds.len() as i64 != count {
        let (taken, plural) = (kinds.len(), if kinds.len() == 1 { "" } else { "s" });
        return Some(frame.error(format!(
            "ArgumentError: the format {format:?} takes {taken} value{plural}, but is given {count}"
        )));
    }
    let symbols = kinds.iter().map(|kind| Value::of(Kind::Symbol(Name::new(kind))));
    Some(Value::tuple(&symbols.collect::<Vec<_>>()))
}

/// `formatted(format, values...)`, each a number or a string that suits its conversion.
fn formatted(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (format, mut values) = arguments.split_first()?;
    let (format, mut parts, mut leaves) = (format.known.show(), Vec::new(), Vec::new());
    for piece in parse_format(&format).ok()? {
        let conversion = match piece {
            FormatPiece::Literal(text) => {
                parts.extend((!text.is_empty()).then(|| TextPart::Literal(text.into())));
                continue;
            }
            FormatPiece::Conversion(conversion) => conversion,
        };
        let own = Value::tuple(values.split_off(..=conversion.stars())?);
        let widened = own.widen_to(&own.known.widen());
        let part = TextPart::Converted(conversion.text.into(), widened.known);
        let formats = match format::of_text(std::slice::from_ref(&part)) {
            Ok(formats) => formats,
            Err(unprintable) => return Some(frame.cannot_print(&unprintable)),
        };
        match formatted_constants(&formats, &widened.leaves) {
            Some(text) => parts.push(TextPart::Literal(text.into())),
            None => {
                parts.push(part);
                leaves.extend_from_slice(&widened.leaves);
            }
        }
    }
    Some(Value::new(Abstract::new(Kind::Text(parts)), leaves))
}
