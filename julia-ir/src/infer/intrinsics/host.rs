//! Intrinsics that reach the host: printing, logging, services, infeed and outfeed.

use julia_program::{
    ElementType, HostCall, LogLevel, LogRecord, Primitive, Sink, Style, ValueType,
    formatted_constants,
};

use super::Differentiation;
use super::Intrinsic::{self, Concrete};
use crate::infer::Frame;
use crate::syntax::spelled_symbol;
use crate::value::{Abstract, Kind, TextPart, Value, format};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "shown" => shown,
        "styled" => styled,
        "print" => |frame, a| print(frame, a.first()?, Sink::Output),
        "print_error" => |frame, a| print(frame, a.first()?, Sink::Errors),
        "is_debugging" => |frame, _| Some(flag(frame, Primitive::IsDebugging)),
        "is_host" => |frame, _| Some(flag(frame, Primitive::IsHost)),
        "ask" => |frame, a| service(frame, a, false),
        "perform" => |frame, a| service(frame, a, true),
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
            // What a conversion writes may need escapes too.
            Kind::Text(parts) if parts.iter().any(|it| matches!(it, TextPart::Converted(..))) => {
                let made = frame.as_made_text(value);
                text(format::quoted(&[TextPart::Bytes { is_escaped: false }]), &made.leaves)
            }
            Kind::Text(parts) => text(format::quoted(parts), &value.leaves),
            Kind::Symbol(name) => Some(Value::text(&spelled_symbol(&name.text()))),
            _ => text(vec![TextPart::Unprintable(value.known.show().into())], &[]),
        };
    };
    let widened = value.widen_to(&value.known.widen());
    match value.kind() {
        _ if value.leaves.is_empty() => {
            Some(Value::text(&formatted_constants(&formats, &widened.leaves)?))
        }
        Kind::Size(_) => text(vec![TextPart::Number(value.known.clone())], &value.leaves),
        // The string keeps the elements as they are now.
        Kind::Array { .. } => {
            text(vec![TextPart::Shown(widened.known)], &frame.each_leaf(Primitive::Copy, value))
        }
        _ => text(vec![TextPart::Shown(widened.known)], &widened.leaves),
    }
}

/// `styled(number, constant is_compact)`: its string in an array whose type has been named.
fn styled(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [number, is_compact] = arguments else { return None };
    let style = if is_compact.as_bool()? { Style::Compact } else { Style::Element };
    let number = number.widen_to(&Abstract::scalar(number.known.element_type()?));
    let parts = vec![TextPart::Styled(number.known, style)];
    Some(Value::new(Abstract::new(Kind::Text(parts)), number.leaves))
}

/// `ask(name, arguments...)`, or `perform` if it has effects. They are numbers, strings and vectors
/// of bytes. Gives whether the service succeeded, an `Int64`, and a string.
fn service(frame: &mut Frame, arguments: &[Value], has_effects: bool) -> Option<Value> {
    let (name, arguments) = arguments.split_first()?;
    let mut operands = Vec::new();
    for argument in arguments {
        let argument = match argument.kind() {
            Kind::Text(_) => frame.bytes_of(argument),
            _ => argument.clone(),
        };
        if argument.is_dead() {
            return Some(argument);
        }
        operands.push(argument.operand());
    }
    let results =
        frame.primitive(Primitive::Ask { name: name.known.show(), has_effects }, operands, 3);
    Some(Value::tuple(&[
        Value::scalar(ElementType::Bool, results[0]),
        Value::scalar(ElementType::I64, results[1]),
        super::text::made_text(vec![results[2]]),
    ]))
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
        "debug" => LogLevel::Debug,
        "info" => LogLevel::Info,
        "warn" => LogLevel::Warning,
        _ => LogLevel::Error,
    };
    // Nothing compares a record with Julia's, so a value that has no text appears as its type.
    let described = |part: &TextPart| match part {
        TextPart::Unprintable(name) => TextPart::Literal(name.clone()),
        _ => part.clone(),
    };
    let Kind::Text(parts) = text.kind() else { return None };
    let known = Abstract::new(Kind::Text(parts.iter().map(described).collect()));
    let record = LogRecord { level, origin: origin.known.show(), most: most.max(0) as u64 };
    print(frame, &Value { known, ..text.clone() }, Sink::Log(record))
}

/// `print(string)`.
fn print(frame: &mut Frame, text: &Value, sink: Sink) -> Option<Value> {
    let Kind::Text(parts) = text.kind() else { return None };
    Some(match format::of_text(parts) {
        Ok(formats) => {
            let call = Primitive::Host(HostCall::Print(formats, sink));
            frame.primitive(call, text.leaves.to_vec(), 0);
            Value::nothing()
        }
        Err(unprintable) => frame.cannot_print(&unprintable),
    })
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

fn flag(frame: &mut Frame, question: Primitive) -> Value {
    Value::scalar(ElementType::Bool, frame.primitive(question, Vec::new(), 1)[0])
}
