//! Intrinsics that reach the host: printing, logging, infeed and outfeed.

use julia_program::{ElementType, HostCall, LogLevel, LogRecord, Primitive, ValueType};

use super::Differentiation;
use super::Intrinsic::{self, Concrete};
use crate::infer::Frame;
use crate::value::{Abstract, Kind, TextPart, Value, format};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "shown" => shown,
        "print" => |frame, a| print(frame, a.first()?, None),
        "log_record" => log_record,
        "infeed" => infeed,
        "outfeed" => outfeed,
        _ => return None,
    }))
}

/// `shown(x)`: the string that `show` makes of a number, an `Array`, a string or a symbol.
fn shown(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value] = arguments else { return None };
    let text = |parts, leaves: &[_]| Some(Value::new(Abstract::new(Kind::Text(parts)), leaves));
    let Some(formats) = format::of_value(&value.known) else {
        return match value.kind() {
            Kind::Text(parts) => text(format::quoted(parts), &value.leaves),
            Kind::Symbol(name) => Some(Value::text(&format::symbol(&name.text()))),
            _ => text(vec![TextPart::Unprintable(value.known.show().into())], &[]),
        };
    };
    let widened = value.widen_to(&value.known.widen());
    match value.kind() {
        _ if value.leaves.is_empty() => {
            Some(Value::text(&format::of_constants(&formats, &widened.leaves)?))
        }
        Kind::Size(_) => text(vec![TextPart::Number(value.known.clone())], &value.leaves),
        // The string keeps the elements as they are now.
        Kind::Array { .. } => {
            text(vec![TextPart::Shown(widened.known)], &frame.each_leaf(Primitive::Copy, value))
        }
        _ => text(vec![TextPart::Shown(widened.known)], &widened.leaves),
    }
}

/// `log_record(level, origin, most, string)`, all but the last constants.
fn log_record(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [level, origin, most, text] = arguments else { return None };
    let Some(most) = most.as_int() else {
        return Some(
            frame.unsupported("a `maxlog` that is no constant", "give it an `Int` literal"),
        );
    };
    let level = match level.known.show().as_str() {
        "info" => LogLevel::Info,
        "warn" => LogLevel::Warning,
        _ => LogLevel::Error,
    };
    print(
        frame,
        text,
        Some(LogRecord { level, origin: origin.known.show(), most: most.max(0) as u64 }),
    )
}

/// `print(string)`.
fn print(frame: &mut Frame, text: &Value, record: Option<LogRecord>) -> Option<Value> {
    let Kind::Text(parts) = text.kind() else { return None };
    match format::of_text(parts) {
        Ok(formats) => {
            frame.primitive(
                Primitive::Host(HostCall::Print(formats, record)),
                text.leaves.to_vec(),
                0,
            );
            Some(Value::nothing())
        }
        Err(unprintable) => Some(frame.unsupported(
            format!("printing `{unprintable}`"),
            "print its fields, or its elements with `collect`",
        )),
    }
}

/// `infeed(example)`: whether there is another batch, and that batch, laid out like the example.
fn infeed(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [example] = arguments else { return None };
    if frame.cx.differentiation != Differentiation::Off {
        let instead = "take the batch before the gradient, which may run its loops again";
        return Some(frame.unsupported("`infeed` inside a gradient", instead));
    }
    let example = example.widen_to(&example.known.widen_scalars());
    let Some(types) = streamed_types(frame, &example.known) else { return Some(Value::failed()) };
    let (call, count) = (Primitive::Host(HostCall::Infeed(types)), 1 + example.leaves.len());
    let results = frame.primitive(call, example.leaves.to_vec(), count);
    let found = Value::scalar(ElementType::Bool, results[0]);
    Some(Value::tuple(&[found, Value::new(example.known, &results[1..])]))
}

/// `outfeed(value)`.
fn outfeed(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value] = arguments else { return None };
    let value = value.widen_to(&value.known.widen_scalars());
    let Some(types) = streamed_types(frame, &value.known) else { return Some(Value::failed()) };
    frame.primitive(Primitive::Host(HostCall::Outfeed(types)), value.leaves.to_vec(), 0);
    Some(Value::nothing())
}

/// The numbers and arrays that Rust sees of a value. `None` after reporting any other part.
fn streamed_types(frame: &mut Frame, known: &Abstract) -> Option<Vec<ValueType>> {
    let (element, rank) = match known.kind() {
        Kind::Array { element, sizes } => (element, Some(sizes.len())),
        _ => (known, None),
    };
    match (element.julia_type().as_number(), known.kind()) {
        (Some(element), _) => Some(vec![ValueType { element, rank }]),
        (None, Kind::Struct(julia_type, fields))
            if julia_type.is_tuple() || julia_type.is_named_tuple() || julia_type.is_array() =>
        {
            let each = fields.iter().map(|field| streamed_types(frame, field));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => {
            let what = format!("streaming a {}, which Rust has no type for", known.julia_type());
            frame.unsupported(what, "stream numbers, arrays of numbers, and tuples of those");
            None
        }
    }
}
