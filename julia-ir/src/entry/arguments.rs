//! From an entry's declared argument types to the values that its body is inferred with.

use std::rc::Rc;

use julia_program::{ArgumentSize, ElementType, Operand};

use super::Candidate;
use super::boundary::{Boundary, camel_case};
use super::lists::Items;
use super::optional;
use super::shape::{self, Shape, Unfit};
use crate::infer::{Frame, Inference};
use crate::interface::Form;
use crate::polynomial::Polynomial;
use crate::problem::Problem;
use crate::span::Span;
use crate::types::{Type, TypeKind, Variable};
use crate::value::{Abstract, CellKey, Kind, Origin, Place, Value, first_dead};

enum Plan {
    /// Arrives in the layout that it keeps: a scalar, a plain array or a handle.
    Direct(Abstract),
    /// An array whose type names its sizes.
    Sized {
        actual: Abstract,
        expected: Vec<Polynomial>,
        declared: Type,
        path: String,
    },
    /// Text, a character or a list, which a function of the prelude makes from what arrives.
    Decoded {
        encoded: Abstract,
        decoder: &'static str,
        julia_type: Option<Type>,
    },
    Struct(Type, Vec<Plan>),
    Optional(Box<Plan>),
}

impl Plan {
    fn of_handle(layout: &Abstract) -> Self {
        match (optional::element(layout), layout.kind()) {
            (Some(element), _) => Self::Optional(Box::new(Self::Direct(Abstract::scalar(element)))),
            (_, Kind::Struct(julia_type, fields)) if optional::are_in(layout) => {
                Self::Struct(julia_type.clone(), fields.iter().map(Self::of_handle).collect())
            }
            _ => Self::Direct(layout.clone()),
        }
    }
}

struct Argument {
    name: String,
    span: Span,
    form: Form,
    plan: Plan,
}

#[derive(Default)]
pub struct Arguments {
    arguments: Vec<Argument>,
    pub sizes: Vec<ArgumentSize>,
    pub size_names: Vec<String>,
    /// The size that each `where` variable stands for.
    named_sizes: Vec<(Rc<Variable>, Type)>,
    parameter_count: usize,
    slot_count: usize,
    inside_optional: bool,
    /// Whether any holds text, a character or a list.
    pub is_decoded: bool,
    /// The positions of those that hold a list.
    pub with_lists: Vec<usize>,
}

struct Planner<'a> {
    cx: &'a mut Inference,
    boundary: &'a mut Boundary,
    plan: Arguments,
}

impl Arguments {
    /// The error is `None` if the signature's own has been reported.
    pub fn plan(
        cx: &mut Inference,
        boundary: &mut Boundary,
        entry: &Candidate,
    ) -> Result<Self, Option<Box<Problem>>> {
        let found = cx.signature(&entry.method).zip(entry.method.function());
        let missing = || cx.output.missing_packages.get(&entry.method.id).cloned().map(Box::new);
        let (signature, function) = found.ok_or_else(missing)?;
        let mut planner = Planner { cx, boundary, plan: Self::default() };
        for (parameter, declared) in
            function.parameters.iter().zip(&signature.tuple.parameters()[1..])
        {
            let local = &function.locals[parameter.local.0 as usize];
            let name = local.name.to_string();
            let span =
                parameter.declared_type.as_ref().map_or(local.span, |declared| declared.span);
            let type_name = camel_case(&entry.name) + &camel_case(&name);
            let (form, plan) = planner.plan(declared, &name, &type_name, 0).map_err(|reason| {
                let what = format!("`{name}` as an argument from Rust, since {reason}");
                let instead = format!("give it a concrete type, as in `{name}::Matrix{{Float32}}`, or do not export `{}`", entry.name);
                Box::new(Problem::unsupported(span, what, instead))
            })?;
            planner.plan.arguments.push(Argument { name, span, form, plan });
        }
        planner.plan.with_lists.dedup();
        Ok(planner.plan)
    }

    pub fn forms(&self) -> Vec<(String, Form)> {
        self.arguments
            .iter()
            .map(|argument| (argument.name.clone(), argument.form.clone()))
            .collect()
    }

    /// The arguments, with their named sizes checked, and how many slots they arrive in.
    pub fn bind(&self, frame: &mut Frame) -> (Vec<Value>, usize) {
        let mut slots = frame.fresh_slots(self.slot_count).into_iter().map(Operand::Slot);
        let span = frame.span;
        let bind = |argument: &Argument| {
            frame.span = argument.span;
            let value = self.build(frame, &argument.plan, &mut slots);
            Value { origin: Origin::At(argument.span), ..frame.without_stale_lengths(&value) }
        };
        let values = self.arguments.iter().map(bind).collect();
        frame.span = span;
        (values, self.slot_count)
    }

    /// The arguments that have a list changed, or hold a field which the entry, inferred in `frame`,
    /// may assign.
    pub fn replaced(frame: &Frame, values: &[Value], changed: &[usize]) -> Vec<usize> {
        let is_assigned = |part: &Abstract| match part.kind() {
            Kind::Cell { key: CellKey { place: Place::Field(owner, index), .. }, .. } => {
                frame.assigned_fields.contains(&(owner.clone(), *index))
            }
            _ => false,
        };
        let is_replaced =
            |index: &usize| changed.contains(index) || values[*index].known.contains(&is_assigned);
        (0..values.len()).filter(is_replaced).collect()
    }

    /// The leaves of those arguments as they are now, for Rust to store. `None` after an error.
    pub fn write_back(
        &self,
        frame: &mut Frame,
        boundary: &mut Boundary,
        values: &[Value],
        replaced: &[usize],
    ) -> Option<Value> {
        let leaves = |&index: &usize| {
            let Argument { name, span, form, .. } = &self.arguments[index];
            frame.span = *span;
            if matches!(form, Form::Handle(_)) {
                frame.note_assignments_in(&values[index]);
            }
            let (found, leaves) = super::results::flatten(frame, boundary, name, &values[index])?;
            if found != *form || !matches!(form, Form::Record(_) | Form::Handle(_) | Form::List(_))
            {
                let (change, changed) = match self.with_lists.contains(&index) {
                    true => ("changing a vector or a mutable struct", "it"),
                    false => ("assigning the fields of a mutable struct", "the struct"),
                };
                frame.unsupported(
                    format!("{change} inside `{name}`"),
                    format!("pass {changed} as an argument of its own, or return a new one"),
                );
                return None;
            }
            Some(leaves)
        };
        Some(Value::tuple(&replaced.iter().map(leaves).collect::<Option<Vec<_>>>()?))
    }

    fn build(
        &self,
        frame: &mut Frame,
        plan: &Plan,
        slots: &mut dyn Iterator<Item = Operand>,
    ) -> Value {
        let mut take = |known: &Abstract| {
            Value::new(known.clone(), slots.take(known.leaf_count()).collect::<Vec<_>>())
        };
        match plan {
            Plan::Direct(known) => frame.restore_cells(&take(known)),
            Plan::Sized { actual, expected, declared, path } => {
                let expected: Vec<_> = expected.iter().map(|size| frame.size_value(size)).collect();
                let declared = declared.substitute(&self.named_sizes);
                let arguments = [
                    Value::of_type(declared),
                    take(actual),
                    Value::tuple(&expected),
                    Value::text(path),
                ];
                frame.call_base("sized_argument", &arguments)
            }
            Plan::Decoded { encoded, decoder, julia_type } => {
                let julia_type = julia_type.clone().map(Value::of_type);
                frame.call_base(
                    decoder,
                    &Vec::from_iter(julia_type.into_iter().chain([take(encoded)])),
                )
            }
            Plan::Struct(julia_type, fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|field| self.build(frame, field, slots)).collect();
                first_dead(&fields).unwrap_or_else(|| {
                    frame.assemble(&julia_type.substitute(&self.named_sizes), &fields)
                })
            }
            Plan::Optional(payload) => {
                let is_present = take(&Abstract::scalar(ElementType::Bool));
                frame.branch(&is_present, &mut |frame, is_present| match is_present {
                    true => self.build(frame, payload, slots),
                    false => Value::nothing(),
                })
            }
        }
    }
}

impl Planner<'_> {
    fn direct(&mut self, form: Form, known: Abstract) -> (Form, Plan) {
        self.plan.parameter_count += self.boundary.value_types(&form).len();
        self.plan.slot_count += known.leaf_count();
        (form, Plan::Direct(known))
    }

    fn plan(
        &mut self,
        declared: &Type,
        path: &str,
        type_name: &str,
        depth: usize,
    ) -> Result<(Form, Plan), Unfit> {
        if *declared == Type::any() {
            return Err(format!("the type of `{path}` is not declared"));
        }
        let vector = |element| {
            Abstract::new(Kind::Array { element: Abstract::scalar(element), sizes: vec![None] })
        };
        Ok(match shape::of(self.cx, self.boundary, declared, depth)? {
            Shape::Handle(layout) => {
                let form = self.boundary.handle(self.cx, &layout, type_name);
                (self.direct(form, layout.clone()).0, Plan::of_handle(&layout))
            }
            Shape::Number(element) => self.direct(Form::Scalar(element), number(declared)?),
            Shape::Nothing => self.direct(Form::Nothing, Value::nothing().known),
            Shape::Optional(payload) => {
                self.direct(Form::Scalar(ElementType::Bool), Abstract::scalar(ElementType::Bool));
                let outer = std::mem::replace(&mut self.plan.inside_optional, true);
                let (form, plan) = self.plan(&payload, path, type_name, depth + 1)?;
                self.plan.inside_optional = outer;
                (Form::Optional(Box::new(form)), Plan::Optional(Box::new(plan)))
            }
            Shape::Text => self.decoded(Form::Text, vector(ElementType::U8), "text_argument", None),
            Shape::Character => {
                let code = Abstract::scalar(ElementType::U32);
                self.decoded(Form::Character, code, "character_argument", None)
            }
            Shape::Wide(form) => {
                let mut half = |half| self.plan(half, path, type_name, depth).map(|it| it.1);
                let halves = declared.field_types();
                (form, Plan::Struct(declared.clone(), vec![half(&halves[0])?, half(&halves[1])?]))
            }
            Shape::List(item) => {
                let (cx, boundary) = (&*self.cx, &mut *self.boundary);
                let form =
                    Items { cx, boundary, type_name, is_result: false }.list(&item, depth)?;
                let list = Some(Type::array(item, 1));
                self.plan.with_lists.push(self.plan.arguments.len());
                self.decoded(form, vector(ElementType::U64), "list_argument", list)
            }
            Shape::Array { element_type, element, rank } => {
                self.array(declared, path, (number(&element_type)?, element, rank))?
            }
            Shape::Tuple | Shape::Record => self.structure(declared, path, type_name, depth)?,
        })
    }

    fn decoded(
        &mut self,
        form: Form,
        encoded: Abstract,
        decoder: &'static str,
        julia_type: Option<Type>,
    ) -> (Form, Plan) {
        self.plan.is_decoded = true;
        (self.direct(form, encoded.clone()).0, Plan::Decoded { encoded, decoder, julia_type })
    }

    fn structure(
        &mut self,
        declared: &Type,
        path: &str,
        type_name: &str,
        depth: usize,
    ) -> Result<(Form, Plan), Unfit> {
        let names = declared.field_names();
        let (mut forms, mut plans) = (Vec::new(), Vec::new());
        for (index, field) in declared.field_types().iter().enumerate() {
            let path = names
                .get(index)
                .map_or(format!("{path}[{}]", index + 1), |name| format!("{path}.{name}"));
            let (form, plan) = self.plan(field, &path, type_name, depth + 1)?;
            forms.push(form);
            plans.push(plan);
        }
        let form = match declared.is_tuple() {
            true => Form::Tuple(forms),
            false => self.boundary.record(self.cx, declared, forms, type_name),
        };
        Ok((form, Plan::Struct(declared.clone(), plans)))
    }

    fn array(
        &mut self,
        declared: &Type,
        path: &str,
        (known, element, rank): (Abstract, ElementType, usize),
    ) -> Result<(Form, Plan), Unfit> {
        let actual: Vec<_> =
            (0..rank).map(|dimension| self.new_size(path, dimension, rank)).collect();
        let sizes = actual.iter().cloned().map(Some).collect();
        let array = Abstract::new(Kind::Array { element: known, sizes });
        let (form, plan) = self.direct(Form::Array { element, rank }, array.clone());
        let Some(named) = shape::declared_sizes(declared) else { return Ok((form, plan)) };
        let expected =
            named.iter().zip(actual).map(|(size, actual)| self.named_size(declared, size, actual));
        let expected = expected
            .collect::<Option<_>>()
            .ok_or_else(|| format!("a size in {declared} is left open"))?;
        Ok((
            form,
            Plan::Sized { actual: array, expected, declared: declared.clone(), path: path.into() },
        ))
    }

    fn new_size(&mut self, path: &str, dimension: usize, rank: usize) -> Polynomial {
        let plan = &mut self.plan;
        plan.sizes.push(ArgumentSize { parameter: plan.parameter_count, dimension });
        plan.size_names.push(if rank == 1 {
            format!("length({path})")
        } else {
            format!("size({path}, {})", dimension + 1)
        });
        Polynomial::variable(plan.sizes.len() as u32 - 1)
    }

    /// The first array to use a name decides its value.
    fn named_size(
        &mut self,
        declared: &Type,
        size: &Type,
        actual: Polynomial,
    ) -> Option<Polynomial> {
        let TypeKind::Variable(variable) = size.kind() else { return size.as_size() };
        if let Some((_, known)) = self.plan.named_sizes.iter().find(|(named, _)| named == variable)
        {
            return known.as_size();
        }
        if self.plan.inside_optional {
            return None;
        }
        if !declared.bound_variables().contains(variable) {
            let (factors, _) = actual.terms().next()?;
            self.plan.size_names[factors[0] as usize] = variable.name.to_string();
            self.plan.named_sizes.push((variable.clone(), Type::size(actual.clone())));
        }
        Some(actual)
    }
}

fn number(julia_type: &Type) -> Result<Abstract, Unfit> {
    Abstract::of_type(julia_type).ok_or_else(|| shape::no_counterpart(julia_type))
}
