//! From the value that an entry returns to the scalars and arrays that Rust receives.

use julia_program::{Comparison, ElementType, Elementwise};

use super::arguments::MAX_RANK;
use super::boundary::{Boundary, camel_case};
use crate::budget;
use crate::infer::Frame;
use crate::interface::Form;
use crate::limits;
use crate::problem::Problem;
use crate::types::builtins;
use crate::value::{Abstract, Kind, Value, first_dead};

/// The result's form, and a tuple whose leaves are that form, flattened. `None` after an error.
pub fn flatten(
    frame: &mut Frame,
    boundary: &mut Boundary,
    entry: &str,
    value: &Value,
) -> Option<(Form, Value)> {
    let mut flattener = Flattener {
        boundary,
        type_name: camel_case(entry) + "Output",
        parts: Vec::new(),
        depth: 0,
    };
    // Taking a union apart and joining it again here does not make this its origin.
    let origins = std::mem::take(&mut frame.cx.output.union_origins);
    let value = frame.promote_union(value);
    let value = flattener.simplify(frame, &value);
    frame.cx.output.union_origins = origins;
    let form = flattener.flatten(frame, &value)?;
    Some((form, Value::tuple(&flattener.parts)))
}

struct Flattener<'a> {
    boundary: &'a mut Boundary,
    type_name: String,
    parts: Vec<Value>,
    /// How many tuples and structs enclose the part that is being flattened.
    depth: usize,
}

impl Flattener<'_> {
    /// Copies views and ranges into plain arrays, and reads every cell.
    fn simplify(&self, frame: &mut Frame, value: &Value) -> Value {
        let value = frame.load(value);
        frame.split(&value, &mut |frame, value| {
            let julia_type = value.julia_type();
            match value.kind() {
                Kind::Struct(..) if self.boundary.layout(julia_type).is_some() => {
                    frame.read_cells(&value)
                }
                Kind::Struct(..) if julia_type.is_array() => frame.call_base("dense", &[value]),
                Kind::Struct(..) if !is_plain(frame, &value) => {
                    frame.call_base("entry_result", &[value])
                }
                Kind::Struct(..) => {
                    let fields: Vec<_> =
                        value.parts().iter().map(|field| self.simplify(frame, field)).collect();
                    first_dead(&fields).unwrap_or_else(|| Value::structure(julia_type, &fields))
                }
                Kind::Array { element, .. } if element.is_boxed() || element.has_open_type() => {
                    frame.call_base("narrowed", &[value])
                }
                _ => value,
            }
        })
    }

    fn flatten(&mut self, frame: &mut Frame, value: &Value) -> Option<Form> {
        budget::spend(budget::SPECIALISATION);
        let julia_type = value.julia_type();
        let form = match value.kind() {
            Kind::Never | Kind::Failed => return None,
            Kind::Boxed { .. } => None,
            Kind::Union(members) => return self.optional(frame, value, members),
            Kind::Array { element, sizes } => {
                let element = element.julia_type().as_number().filter(|_| sizes.len() <= MAX_RANK);
                element.map(|element| Form::Array { element, rank: sizes.len() })
            }
            _ if *julia_type == builtins().nothing => Some(Form::Nothing),
            Kind::Struct(..) if julia_type.as_number().is_none() => {
                return self.structure(frame, value);
            }
            _ => julia_type.as_number().map(Form::Scalar),
        };
        if form.is_none() {
            let instead = "return numbers, arrays of numbers (`stack` joins arrays), and tuples or structs of those";
            frame.unsupported(format!("returning a {julia_type} to Rust"), instead);
        }
        self.parts.push(value.widen_to(&value.known.widen()));
        form
    }

    fn structure(&mut self, frame: &mut Frame, value: &Value) -> Option<Form> {
        let julia_type = value.julia_type();
        if self.boundary.layout(julia_type).is_some() || !is_plain(frame, value) {
            let value = frame.read_cells(value);
            let layout = self.boundary.cover(frame.cx, &value.known);
            let is_unfit = |part: &Abstract| {
                matches!(part.kind(), Kind::Union(_) | Kind::Text(_)) && part.leaf_count() > 0
            };
            if layout.contains(&Abstract::is_boxed) {
                let what = format!("returning a {julia_type}, which holds references, to Rust");
                frame.unsupported(what, "return its numbers as arrays");
                return None;
            }
            if layout.contains(&is_unfit) {
                frame.unsupported(
                    format!("returning a {julia_type} whose fields change type"),
                    "give its fields concrete types",
                );
                return None;
            }
            self.parts.push(value.widen_to(&layout));
            return Some(self.boundary.handle(frame.cx, &layout, &self.type_name));
        }
        if self.depth >= limits::BOUNDARY_DEPTH || value.field_count() > limits::BOUNDARY_FIELDS {
            let what = format!(
                "returning a value that is nested over {} deep or has over {} fields",
                limits::BOUNDARY_DEPTH,
                limits::BOUNDARY_FIELDS
            );
            frame.unsupported(what, "return an array");
            return None;
        }
        self.depth += 1;
        let fields =
            value.parts().iter().map(|field| self.flatten(frame, field)).collect::<Option<_>>()?;
        self.depth -= 1;
        Some(match julia_type.is_tuple() {
            true => Form::Tuple(fields),
            false => self.boundary.record(frame.cx, julia_type, fields, &self.type_name),
        })
    }

    fn optional(&mut self, frame: &mut Frame, value: &Value, members: &[Abstract]) -> Option<Form> {
        let nothing = Value::nothing().known;
        let payload = value.narrow(|member| member.known != nothing);
        if members.len() > 2 || !members.contains(&nothing) {
            let origin = frame.cx.output.union_origins.get(value.julia_type());
            let span = origin.copied().unwrap_or(frame.span);
            let message = format!(
                "type-unstable result: `{}` would return a {}",
                frame.name,
                value.julia_type()
            );
            let help =
                "return one type on every path; only `Union{Nothing,T}` has a Rust counterpart";
            let mut problem = Problem::new(span, message).with_help(help);
            if value.known.members().iter().all(|it| frame.cx.assumptions.mixes(it)) {
                let note = "containers with one element type, as each `[]` has, may hold what any \
                            of them holds; declare a type, as in `Float64[]`";
                problem = problem.with_note(note);
            }
            frame.fail(problem);
            return None;
        }
        let tags = [
            Value::scalar(ElementType::I64, value.leaves[0]),
            Value::of(Kind::Constant(nothing.tag())),
        ];
        self.parts.push(frame.elementwise(Elementwise::Compare(Comparison::NotEqual), &tags));
        Some(Form::Optional(Box::new(self.flatten(frame, &payload)?)))
    }
}

/// A tuple, or what Rust can see as a struct with public fields.
fn is_plain(frame: &Frame, value: &Value) -> bool {
    let julia_type = value.julia_type();
    julia_type.is_tuple() || julia_type.is_named_tuple() || frame.cx.is_user_type(julia_type)
}
