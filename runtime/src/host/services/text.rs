//! Unicode's tables, and numbers to and from text.

use julia_program::unicode::{category, is_printable, text_width};
use julia_program::{Conversion, Converted, ElementType};

use super::{Answer, Arguments, bytes, number};

pub(super) fn answer(name: &str, arguments: Arguments) -> Option<Answer> {
    // Only a surrogate or a code beyond Unicode is none, and neither has any property.
    let character = || char::from_u32(arguments.int(0) as u32).unwrap_or(char::MAX);
    let changed = |to: Option<char>| {
        number(to.filter(|&it| it != char::MAX).map_or(arguments.int(0), |it| it as i64))
    };
    Some(Ok(match name {
        "width" => number(text_width(&arguments.text(0)) as i64),
        "category" => bytes(category(character())),
        "is_printable" => number(is_printable(character())),
        "is_uppercase" => number(character().is_uppercase()),
        "is_lowercase" => number(character().is_lowercase()),
        "uppercase" => changed(uppercase(character())),
        "lowercase" => changed(character().to_lowercase().next()),
        "parse_float" => {
            let bits = parse_float(arguments.text(0).trim(), arguments.scalar(1).element);
            return Some(bits.map(|it| number(it as i64)).ok_or_else(String::new));
        }
        "convert" => return Some(convert(arguments)),
        _ => return None,
    }))
}

/// Julia maps one character to one.
fn uppercase(character: char) -> Option<char> {
    match character {
        'ß' => Some('ẞ'),
        _ => Some(character.to_uppercase()).filter(|all| all.len() == 1)?.next(),
    }
}

/// The bits of a `Float64`. A number too large or too small for the type is none.
fn parse_float(text: &str, element: ElementType) -> Option<u64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let hexadecimal = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X"));
    let value = match hexadecimal {
        Some(digits) if text.starts_with('-') => -parse_hexadecimal(digits)?,
        Some(digits) => parse_hexadecimal(digits)?,
        None if element == ElementType::F64 => text.parse().ok()?,
        None => text.parse::<f32>().ok()?.into(),
    };
    let is_lost = match value {
        0.0 => unsigned.split(['e', 'E', 'p', 'P']).next()?.contains(|it| matches!(it, '1'..='9')),
        _ => value.is_infinite() && !unsigned.starts_with(['i', 'I']),
    };
    (!is_lost).then(|| value.to_bits())
}

fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (digits, power) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let power = power.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    Some(mantissa as f64 * 2f64.powi(power / 2) * 2f64.powi(power - power / 2))
}

/// `(rest of a format, text, number if there is one)`. Also gives the length of the conversion.
fn convert(arguments: Arguments) -> Answer {
    let (format, text) = (arguments.text(0), arguments.text(1));
    let conversion = Conversion::parse(&format)?;
    let value = match conversion.letter {
        _ if conversion.stars() > 0 => return Err("`*` needs a format that is a constant".into()),
        's' | 'S' | 'c' | 'C' => Converted::Text(&text),
        _ if arguments.0.len() > 2 => Converted::Number(arguments.scalar(2)),
        _ => return Err(format!("`{}` cannot write {text}", conversion.text)),
    };
    let mut reply = bytes(conversion.write(&[], value));
    reply.number = conversion.text.len() as i64;
    Ok(reply)
}
