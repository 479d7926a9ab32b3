//! Intrinsics for strings and errors.

use julia_program::{ElementType, Format, Operand, Primitive, Scalar, Style, formatted_constants};

use super::Intrinsic::{self, Concrete};
use crate::budget;
use crate::infer::Frame;
use crate::infer::assumptions::Finding;
use crate::name::Name;
use crate::polynomial::Polynomial;
use crate::problem::Problem;
use crate::types::{Category, builtins};
use crate::value::{Abstract, Kind, TextPart, Value, first_dead, format};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "string" => string,
        "bytes" => {
            |frame, a| matches!(a.first()?.kind(), Kind::Text(_)).then(|| frame.bytes_of(&a[0]))
        }
        "made" => |frame, a| Some(frame.made(a.first()?)),
        "call_generally" => |frame, a| {
            let arguments: Vec<_> = a.iter().skip(1).map(|it| frame.generalised(it)).collect();
            Some(frame.call(a.first()?, &arguments))
        },
        "from_bytes" => from_bytes,
        "character" => character,
        "is_growing_text" => {
            |frame, _| Some(Value::bool(frame.cx.assumptions.holds(|| Finding::GrowingText)))
        }
        "is_printable" => |_, a| {
            let text = a.first()?.kind();
            Some(Value::bool(matches!(text, Kind::Text(parts) if format::of_text(parts).is_ok())))
        },
        "symbol_of" => |_, a| Some(Value::of(Kind::Symbol(Name::new(&a.first()?.known.show())))),
        "made_symbol" => |_, a| Some(Value::structure(&builtins().symbol, a)),
        "symbol_start" => symbol_start,
        "function_name" => |_, a| {
            let definition = a.first()?.julia_type().definition();
            let named = definition.filter(|it| it.category == Category::Function);
            Some(named.map_or_else(Value::nothing, |it| Value::text(&it.name.text())))
        },
        "has_user_type" => {
            |frame, a| Some(Value::bool(frame.cx.is_user_type(a.first()?.julia_type())))
        }
        "user_prints" => |frame, _| Some(Value::bool(frame.cx.world.has_printing_methods)),
        "program_file" => {
            |frame, _| Some(Value::text(&frame.cx.world.program_file.to_string_lossy()))
        }
        "place_in_source" => |frame, _| {
            let (sources, span) = (&frame.cx.world.sources, frame.span);
            Some(Value::text(&format!("{}:{}", sources.get(span.file).name, sources.line(span))))
        },
        "throw" => throw,
        "call_or_throw" => call_or_throw,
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
            _ if argument.is_made_symbol() => {
                parts.push(TextPart::Bytes { is_escaped: false });
                leaves.push(argument.leaves[0]);
                continue;
            }
            Kind::Size(_) | Kind::Scalar(_) => parts.push(TextPart::Number(argument.known.clone())),
            Kind::Constant(_) | Kind::Type(_) | Kind::Symbol(_) => {
                parts.push(TextPart::Literal(argument.known.show().into()));
            }
            Kind::Struct(..) if format::is_wide(&argument.known) => {
                let halves = argument.widen_to(&argument.known.widen());
                match formatted_constants(&[Format::Wide(Style::Printed)], &halves.leaves) {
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

/// `symbol_start(symbol)`: as `start_of_name` in the prelude gives it.
fn symbol_start(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let Some(name) = arguments.first()?.as_symbol() else { return arguments[0].field(1) };
    let text = name.text();
    let start =
        text.bytes().take(7).fold(text.len().min(8) as i64, |all, it| all << 8 | i64::from(it));
    Some(Value::int(start))
}

/// `from_bytes(vector)`: a string, which takes the vector over.
fn from_bytes(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    // Only the host can print it, and this says so.
    let formats = vec![Format::Bytes { is_escaped: false }];
    let bytes = frame.primitive(Primitive::Text(formats), vec![arguments.first()?.operand()], 1);
    Some(made_text(bytes))
}

pub(super) fn made_text(bytes: Vec<Operand>) -> Value {
    Value::new(Abstract::new(Kind::Text(vec![TextPart::Bytes { is_escaped: false }])), bytes)
}

/// `character(constant code)`: a string of it, or `nothing` if it is no constant or no character.
fn character(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let character =
        arguments.first()?.as_constant().and_then(|code| char::from_u32(code.bits as u32));
    Some(character.map_or_else(Value::nothing, |it| Value::text(&it.to_string())))
}

impl Frame<'_> {
    /// Like `as_made_text`, by a step that only the host can take.
    fn made(&mut self, text: &Value) -> Value {
        match text.kind() {
            Kind::Text(parts) if parts[..] == [TextPart::Bytes { is_escaped: false }] => {
                text.clone()
            }
            Kind::Text(parts) => match format::of_text(parts) {
                Ok(formats) => {
                    made_text(self.primitive(Primitive::Text(formats), text.leaves.to_vec(), 1))
                }
                Err(unprintable) => self.cannot_print(&unprintable),
            },
            _ => self.cannot_print(&text.known.show()),
        }
    }

    /// Without its constants, so that a function is not inferred again for each string that it gets.
    fn generalised(&mut self, value: &Value) -> Value {
        let julia_type = value.julia_type();
        let is_own = julia_type.definition().is_some_and(|it| self.cx.library_of(it).is_some());
        match value.kind() {
            Kind::Text(_) => self.made(value),
            Kind::Struct(..) if is_own || julia_type.is_tuple() || julia_type.is_named_tuple() => {
                let parts: Vec<_> = value.parts().iter().map(|it| self.generalised(it)).collect();
                first_dead(&parts).unwrap_or_else(|| Value::structure(julia_type, &parts))
            }
            Kind::Struct(..) => value.clone(),
            _ => value.widen_to(&value.known.widen()),
        }
    }

    pub(super) fn cannot_print(&mut self, unprintable: &str) -> Value {
        let instead = "print its fields, or its elements with `collect`";
        self.unsupported(format!("printing `{unprintable}`"), instead)
    }

    /// The bytes of a string, which nothing may write to.
    pub(super) fn bytes_of(&mut self, text: &Value) -> Value {
        let Kind::Text(parts) = text.kind() else { return Value::failed() };
        let byte = Abstract::scalar(ElementType::U8);
        let (length, leaves) = match (format::of_text(parts), &parts[..]) {
            (Err(unprintable), _) => return self.cannot_print(&unprintable),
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
    // A message has only plain numbers, unless the host makes it.
    let is_converted = |part: &TextPart| matches!(part, TextPart::Converted(..));
    let message = match message.kind() {
        Kind::Text(parts) if parts.iter().any(is_converted) => frame.as_made_text(message),
        _ => message.clone(),
    };
    Some(frame.throw(&name, &message))
}

/// `call_or_throw(f, T)`: `f()`. If that is certain to throw a `T`, it does so when it runs, and is
/// no compile error.
fn call_or_throw(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function, expected] = arguments else { return None };
    let (expected, start) = (expected.known.show(), frame.checkpoint());
    let result = frame.call(function, &[]);
    let is_expected = |problem: &&Problem| {
        let name = problem.exception();
        name == expected || expected == "Exception" && name.starts_with(char::is_uppercase)
    };
    let Some(problem) = frame.problems_since(&start).first().filter(is_expected).cloned() else {
        return Some(result);
    };
    frame.rewind(&start);
    let (name, message) = problem.message.split_once(": ")?;
    Some(frame.throw(name, &Value::text(message)))
}

/// `refuse(message, help)`: a compile error.
fn refuse(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let problem = Problem::new(frame.span, arguments.first()?.known.show());
    Some(frame.fail(Problem { help: arguments.get(1).map(|help| help.known.show()), ..problem }))
}
