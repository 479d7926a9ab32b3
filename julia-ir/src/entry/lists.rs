//! Lists: vectors of anything but numbers, which Rust sees as `Vec`s.

use julia_program::{FunctionId, analysis};

use super::arguments::Arguments;
use super::boundary::Boundary;
use super::extract;
use super::shape::{self, Shape, Unfit};
use crate::infer::{Frame, Inference};
use crate::interface::Form;
use crate::types::{Type, builtins};
use crate::value::{Abstract, Kind, Value, leaves_of};
use crate::world::ModuleId;

/// Finds the forms of what lists hold, from their types alone, since a list may be empty.
pub struct Items<'a> {
    pub cx: &'a Inference,
    pub boundary: &'a mut Boundary,
    /// What named tuples are called after.
    pub type_name: &'a str,
    pub is_result: bool,
}

impl Items<'_> {
    pub fn list(&mut self, item: &Type, depth: usize) -> Result<Form, Unfit> {
        Ok(Form::List(Box::new(self.form(item, false, depth + 1)?)))
    }

    /// A struct is one Rust type wherever it is, so the arrays in its fields stay `DeviceArray`s.
    fn form(&mut self, declared: &Type, is_field: bool, depth: usize) -> Result<Form, Unfit> {
        if self.is_result && *declared == builtins().symbol {
            return Ok(Form::Text);
        }
        let shape = shape::of(self.cx, self.boundary, declared, depth)?;
        let has_fixed_sizes = shape::declared_sizes(declared).is_none_or(|sizes| {
            !declared.is_named("XRTArray") && sizes.iter().all(|size| size.as_int().is_some())
        });
        let is_own_array = matches!(shape, Shape::Record) && declared.is_array();
        if matches!(shape, Shape::Handle(_)) || !has_fixed_sizes || is_own_array {
            return Err(format!("a `Vec` cannot hold a {declared}"));
        }
        Ok(match shape {
            Shape::Number(element) => Form::Scalar(element),
            Shape::Nothing => Form::Nothing,
            Shape::Optional(payload) => {
                Form::Optional(Box::new(self.form(&payload, is_field, depth + 1)?))
            }
            Shape::Text => Form::Text,
            Shape::Character => Form::Character,
            Shape::Wide(form) => form,
            Shape::Array { element, rank, .. } if is_field => Form::Array { element, rank },
            Shape::Array { element, rank: 1, .. } => Form::List(Box::new(Form::Scalar(element))),
            Shape::Array { element, rank, .. } => Form::HostArray { element, rank },
            Shape::List(item) => self.list(&item, depth)?,
            Shape::Tuple => Form::Tuple(self.fields(declared, is_field, depth)?),
            Shape::Record | Shape::Handle(_) => {
                let fields = self.fields(declared, true, depth)?;
                self.boundary.record(self.cx, declared, fields, &format!("{}Item", self.type_name))
            }
        })
    }

    fn fields(&mut self, owner: &Type, is_field: bool, depth: usize) -> Result<Vec<Form>, Unfit> {
        let form = |field: &Type| match *field == Type::any() {
            true => Err(format!("a field of {owner} has no declared type")),
            false => self.form(field, is_field, depth + 1),
        };
        owner.field_types().iter().map(form).collect()
    }
}

/// The arguments in which a call of `callee` may change a list, or anything inside one.
///
/// It asks the analysis about a program that makes the call, and returns the lists.
pub fn changed(outer: &mut Frame, plan: &Arguments, callee: &Value) -> Result<Vec<usize>, String> {
    let mut frame = Frame::new(outer.cx, ModuleId::MAIN, outer.name, outer.span, &[]);
    let (arguments, parameter_count) = plan.bind(&mut frame);
    let (mut lists, mut owners) = (Vec::new(), Vec::new());
    for &index in &plan.with_lists {
        find_lists(&mut frame, &arguments[index], &mut lists);
        owners.resize(leaves_of(&lists).len(), index);
    }
    if frame.call(callee, &arguments).is_dead() {
        return Ok(Vec::new());
    }
    let (function, _) =
        frame.finish(Value::tuple(&lists), parameter_count, &Abstract::new(Kind::Never));
    let functions = &mut outer.cx.output.functions;
    functions.push(function);
    let id = FunctionId(functions.len() as u32 - 1);
    let written = analysis::written_results(&extract::cut_out(outer.cx, id).0)?;
    let mut changed: Vec<_> =
        owners.into_iter().zip(written).filter(|it| it.1).map(|(owner, _)| owner).collect();
    changed.dedup();
    Ok(changed)
}

fn find_lists(frame: &mut Frame, value: &Value, found: &mut Vec<Value>) {
    match value.kind() {
        Kind::Array { element, .. } if element.julia_type().as_number().is_some() => {}
        Kind::Array { .. } | Kind::Boxed { .. } => found.push(value.clone()),
        Kind::Cell { .. } => {
            let content = frame.load(value);
            find_lists(frame, &content, found);
        }
        _ => value.parts().iter().for_each(|part| find_lists(frame, part, found)),
    }
}
