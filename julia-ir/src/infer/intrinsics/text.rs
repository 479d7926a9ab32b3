//! Intrinsics for strings and errors.

use julia_program::{ElementType, Format, Operand, Primitive, Scalar, Style};

use super::Intrinsic::{self, Concrete};
use crate::budget;
use crate::infer::Frame;
use crate::infer::assumptions::Finding;
use crate::polynomial::Polynomial;
use crate::problem::Problem;
use crate::value::{Abstract, Kind, TextPart, Value, format};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "string" => string,
        "bytes" => |frame, a| Some(frame.bytes_of(a.first()?)),
        "from_bytes" => from_bytes,
        "character" => character,
        "is_growing_text" => {
            |frame, _| Some(Value::bool(frame.cx.assumptions.holds(|| Finding::GrowingText)))
        }
        "throw" => throw,
        "caught" => |frame, a| Some(frame.caught(a.first()?)),
        "rethrow" => |frame, a| Some(frame.rethrow(a.first()?)),
        "refuse" => refuse,
        _ => return None,
    }))
}

/// `string(parts...)`. What is not a number or text appears as its type.
fn string(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let mut parts = Vec::new();
    let mut leaves = Vec::new();
    for argument in arguments {
        budget::spend(argument.kind().length());
        match argument.kind() {
            Kind::Text(inner) => parts.extend_from_slice(inner),
            Kind::Size(_) | Kind::Scalar(_) => parts.push(TextPart::Number(argument.known.clone())),
            Kind::Constant(_) | Kind::Type(_) | Kind::Symbol(_) => {
                parts.push(TextPart::Literal(argument.known.show().into()));
            }
            Kind::Struct(..) if format::is_wide(&argument.known) => {
                let halves = argument.widen_to(&argument.known.widen());
                match format::of_constants(&[Format::Wide(Style::Printed)], &halves.leaves) {
                    Some(digits) => parts.push(TextPart::Literal(digits.into())),
                    None => {
                        leaves.extend_from_slice(&halves.leaves);
                        parts.push(TextPart::Number(halves.known));
                    }
                }
                continue;
            }
            _ => {
                parts.push(TextPart::Unprintable(argument.known.show().into()));
                continue;
            }
        }
        leaves.extend_from_slice(&argument.leaves);
    }
    Some(Value::new(Abstract::new(Kind::Text(parts)), leaves))
}

/// `from_bytes(vector)`: a string, which takes the vector over.
fn from_bytes(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    // Only the host can print it, and this says so.
    let formats = vec![Format::Bytes { is_escaped: false }];
    let bytes = frame.primitive(Primitive::Text(formats), vec![arguments.first()?.operand()], 1);
    Some(made_text(bytes))
}

fn made_text(bytes: Vec<Operand>) -> Value {
    Value::new(Abstract::new(Kind::Text(vec![TextPart::Bytes { is_escaped: false }])), bytes)
}

/// `character(constant code)`: a string of it, or `nothing` if it is no constant or no character.
fn character(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let character =
        arguments.first()?.as_constant().and_then(|code| char::from_u32(code.bits as u32));
    Some(character.map_or_else(Value::nothing, |it| Value::text(&it.to_string())))
}

impl Frame<'_> {
    /// The bytes of a string, which nothing may write to.
    fn bytes_of(&mut self, text: &Value) -> Value {
        let Kind::Text(parts) = text.kind() else { return Value::failed() };
        let byte = Abstract::scalar(ElementType::U8);
        let (length, leaves) = match (format::of_text(parts), &parts[..]) {
            (Err(unprintable), _) => {
                return self
                    .unsupported(format!("a string made of `{unprintable}`"), "use its fields");
            }
            (_, [TextPart::Bytes { is_escaped: false }]) => (None, text.leaves.to_vec()),
            (Ok(formats), _) if !text.leaves.is_empty() => {
                (None, self.primitive(Primitive::Text(formats), text.leaves.to_vec(), 1))
            }
            _ => {
                let constant = |byte: u8| {
                    Operand::Constant(Scalar { element: ElementType::U8, bits: byte.into() })
                };
                let bytes: Vec<_> = text.known.show().bytes().map(constant).collect();
                let length = Some(Polynomial::constant(bytes.len() as i64));
                let zero = vec![Operand::Constant(Scalar::int(0))];
                match bytes.is_empty() {
                    true => (length, self.primitive(Primitive::Allocate(ElementType::U8), zero, 1)),
                    false => (length, self.primitive(Primitive::Pack, bytes, 1)),
                }
            }
        };
        Value::new(self.array_of(&byte, vec![length]), leaves)
    }

    /// A string in the one layout that suits any. Anything else stays as it is.
    pub fn as_made_text(&mut self, value: &Value) -> Value {
        let is_printable =
            matches!(value.kind(), Kind::Text(parts) if format::of_text(parts).is_ok());
        if is_printable { made_text(self.bytes_of(value).leaves.to_vec()) } else { value.clone() }
    }
}

/// `throw(exception, message)`.
fn throw(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [exception, message] = arguments else { return None };
    let name =
        exception.julia_type().definition().map_or("ErrorException".into(), |d| d.name.text());
    frame.note_exception(exception);
    Some(frame.throw(&name, message))
}

/// `refuse(message, help)`: a compile error.
fn refuse(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let problem = Problem::new(frame.span, arguments.first()?.known.show());
    Some(frame.fail(Problem { help: arguments.get(1).map(|help| help.known.show()), ..problem }))
}
