//! From the value that an entry returns to the scalars and arrays that Rust receives.

use julia_program::{Comparison, ElementType, Elementwise};

use super::boundary::{Boundary, camel_case};
use super::lists::Items;
use super::optional;
use super::shape::{self, MAX_RANK, Shape, Unfit};
use crate::budget;
use crate::infer::Frame;
use crate::interface::Form;
use crate::limits;
use crate::problem::Problem;
use crate::types::{Type, builtins};
use crate::value::{Abstract, Kind, TextPart, Value, first_dead};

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
    let value = frame.as_real_or_as_complex(value);
    let value = frame.promote_union(&value);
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
    /// Copies views and ranges into plain arrays, packs lists, and reads every cell.
    fn simplify(&mut self, frame: &mut Frame, value: &Value) -> Value {
        let value = frame.load(value);
        let value = frame.without_placeholders(&value);
        let simple = frame.split(&value, &mut |frame, value| {
            let julia_type = value.julia_type();
            match value.kind() {
                kind if matches!(kind, Kind::Text(_) | Kind::Symbol(_))
                    || value.is_made_symbol() =>
                {
                    let text = frame.call_base("text_result", &[value]);
                    frame.as_made_text(&text)
                }
                Kind::Struct(..) if self.boundary.layout(julia_type).is_some() => {
                    frame.check_structs_differ(&value);
                    frame.read_cells(&value)
                }
                Kind::Struct(..) if julia_type.is_array() => {
                    let array = frame.call_base("dense", &[value]);
                    self.simplify_array(frame, array)
                }
                Kind::Struct(..) if shape::is_character(frame.cx, julia_type) => {
                    frame.call_base("character_result", &[value])
                }
                Kind::Struct(..) if !is_plain(frame, &value) => {
                    let result = frame.call_base("entry_result", std::slice::from_ref(&value));
                    if result.julia_type().is_tuple() {
                        self.simplify(frame, &result)
                    } else {
                        result
                    }
                }
                Kind::Struct(..) => value.map_fields(|field| self.simplify(frame, field)),
                Kind::Array { .. } => self.simplify_array(frame, value),
                _ => value,
            }
        });
        frame.promote_arrays(&simple)
    }

    /// A list becomes a struct of its own type, whose one field is its words.
    fn simplify_array(&mut self, frame: &mut Frame, mut array: Value) -> Value {
        for simpler in [Some("narrowed"), Some("item_results"), None] {
            let Kind::Array { element, sizes } = array.kind() else { break };
            if self.list(frame, array.julia_type()).is_ok() {
                let words = frame.call_base("list_result", std::slice::from_ref(&array));
                let words = [words];
                return first_dead(&words)
                    .unwrap_or_else(|| Value::structure(array.julia_type(), &words));
            }
            let may_help = match simpler {
                Some("narrowed") => element.is_boxed() || element.has_open_type(),
                _ => sizes.len() == 1 && element.julia_type().as_number().is_none(),
            };
            if let Some(function) = simpler.filter(|_| may_help) {
                array = frame.call_base(function, &[array]);
            }
        }
        array
    }

    fn list(&mut self, frame: &Frame, vector: &Type) -> Result<Form, Unfit> {
        let (cx, boundary, type_name) = (&*frame.cx, &mut *self.boundary, &*self.type_name);
        match shape::of(cx, boundary, vector, 0)? {
            Shape::List(item) => Items { cx, boundary, type_name, is_result: true }.list(&item, 0),
            _ => Err(shape::no_counterpart(vector)),
        }
    }

    fn flatten(&mut self, frame: &mut Frame, value: &Value) -> Option<Form> {
        budget::spend(budget::SPECIALISATION);
        let julia_type = value.julia_type();
        let form = match value.kind() {
            Kind::Never | Kind::Failed => return None,
            Kind::Boxed { .. } => None,
            Kind::Union(members) => return self.optional(frame, value, members),
            Kind::Text(parts) => {
                matches!(parts[..], [TextPart::Bytes { .. }]).then_some(Form::Text)
            }
            Kind::Struct(..) if julia_type.definition() == Some(&builtins().array) => {
                self.list(frame, julia_type).ok()
            }
            Kind::Struct(..) if shape::is_character(frame.cx, julia_type) => Some(Form::Character),
            Kind::Struct(..) if let Some(form) = shape::wide_form(frame.cx, julia_type) => {
                Some(form)
            }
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
            let is_vector = matches!(value.kind(), Kind::Array { sizes, .. } if sizes.len() == 1);
            let reason = self.list(frame, julia_type).err().filter(|_| is_vector);
            let reason = reason.map(|it| format!(", since {it}")).unwrap_or_default();
            let instead = "return numbers, strings, arrays of numbers, and vectors, tuples or structs of those";
            frame.unsupported(format!("returning a {julia_type} to Rust{reason}"), instead);
        }
        self.parts.push(value.widen_to(&value.known.widen()));
        form
    }

    fn structure(&mut self, frame: &mut Frame, value: &Value) -> Option<Form> {
        let julia_type = value.julia_type();
        let is_handle = self.boundary.layout(julia_type).is_some();
        let is_table = julia_type.is_named("Dict") || julia_type.is_named("Set");
        if is_table && !is_handle && !is_plain(frame, value) {
            frame.unsupported(format!("returning a {julia_type} to Rust"), "`collect` it first");
            return None;
        }
        if is_handle || !is_plain(frame, value) {
            let value = frame.read_cells(value);
            let layout = self.boundary.cover(frame.cx, &value.known);
            if layout.contains(&Abstract::is_boxed) {
                let what = format!("returning a {julia_type}, which holds references, to Rust");
                let instead = "keep layers whose fields are assigned in a tuple, as `Chain(layers...)` \
                               does, or return its numbers as arrays";
                frame.unsupported(what, instead);
                return None;
            }
            if optional::is_unfit(&layout) {
                frame.unsupported(
                    format!("returning a {julia_type} whose fields change type"),
                    "give its fields concrete types; only a number may also be `nothing`",
                );
                return None;
            }
            self.parts.push(optional::leaves(frame, &value.widen_to(&layout)));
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
