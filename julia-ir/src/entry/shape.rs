//! What a declared type is to Rust, one level at a time.

use julia_program::ElementType;

use super::boundary::Boundary;
use crate::budget;
use crate::infer::Inference;
use crate::interface::Form;
use crate::limits;
use crate::types::{Category, Type, builtins};
use crate::value::Abstract;

/// ndarray has dimension types up to this rank.
pub const MAX_RANK: usize = 6;

/// Why a type cannot cross the boundary.
pub type Unfit = String;

pub enum Shape {
    /// With its layout.
    Handle(Abstract),
    Number(ElementType),
    Nothing,
    Optional(Type),
    Text,
    Character,
    /// An integer of 128 bits.
    Wide(Form),
    /// Of numbers.
    Array {
        element_type: Type,
        element: ElementType,
        rank: usize,
    },
    /// A vector of this type, which is no number.
    List(Type),
    Tuple,
    Record,
}

pub fn is_character(cx: &Inference, julia_type: &Type) -> bool {
    julia_type.is_named("Char") && !cx.is_user_type(julia_type)
}

/// The form of an `Int128` or a `UInt128`.
pub fn wide_form(cx: &Inference, julia_type: &Type) -> Option<Form> {
    let is_signed = julia_type.is_named("Int128");
    let is_wide = (is_signed || julia_type.is_named("UInt128")) && !cx.is_user_type(julia_type);
    is_wide.then_some(Form::Wide { is_signed })
}

/// The shape of a type that lies `depth` deep in an argument or a result.
pub fn of(
    cx: &Inference,
    boundary: &Boundary,
    declared: &Type,
    depth: usize,
) -> Result<Shape, Unfit> {
    budget::spend(budget::SPECIALISATION);
    if let Some(form) = wide_form(cx, declared) {
        return Ok(Shape::Wide(form));
    }
    if let Some(layout) = boundary.layout(declared) {
        return Ok(Shape::Handle(layout.clone()));
    }
    if let Some(element) = declared.as_number() {
        return Ok(Shape::Number(element));
    }
    let (nothing, string) = (builtins().nothing.clone(), builtins().string.clone());
    match declared.members() {
        _ if depth > limits::BOUNDARY_DEPTH => Err(format!(
            "{declared} contains itself, or is nested over {} deep",
            limits::BOUNDARY_DEPTH
        )),
        [only] if *only == nothing => Ok(Shape::Nothing),
        [a, b] if *a == nothing || *b == nothing => {
            Ok(Shape::Optional(if *a == nothing { b } else { a }.clone()))
        }
        [only] if *only == string || *only == string.supertype() => Ok(Shape::Text),
        [only] if is_character(cx, only) => Ok(Shape::Character),
        [_] if declared.definition().is_some()
            && declared.is_array()
            && !cx.is_user_type(declared) =>
        {
            array(declared)
        }
        _ => structure(cx, declared),
    }
}

fn structure(cx: &Inference, declared: &Type) -> Result<Shape, Unfit> {
    let is_struct = declared
        .definition()
        .is_some_and(|d| matches!(d.category, Category::Struct | Category::MutableStruct));
    let is_record = declared.is_named_tuple() || (is_struct && cx.is_user_type(declared));
    if !(is_record || declared.is_tuple()) || !declared.bound_variables().is_empty() {
        return Err(no_counterpart(declared));
    }
    if declared.field_types().len() > limits::BOUNDARY_FIELDS {
        return Err(format!("{declared} has more than {} fields", limits::BOUNDARY_FIELDS));
    }
    Ok(if is_record { Shape::Record } else { Shape::Tuple })
}

fn array(declared: &Type) -> Result<Shape, Unfit> {
    let unfit =
        || format!("{declared} does not fix a number type and a rank of at most {MAX_RANK}");
    let instance = declared.body().as_instance_of(&builtins().abstract_array).ok_or_else(unfit)?;
    let [element_type, rank] = instance.parameters() else { return Err(unfit()) };
    let named = declared_sizes(declared);
    let rank = named.map(<[Type]>::len).or(rank.as_int().and_then(|rank| rank.try_into().ok()));
    let rank = rank.filter(|&rank| rank <= MAX_RANK).ok_or_else(unfit)?;
    let takes_array = Type::array(element_type.clone(), rank).is_subtype(declared);
    match element_type.as_number() {
        Some(element) if named.is_some() || takes_array => {
            Ok(Shape::Array { element_type: element_type.clone(), element, rank })
        }
        Some(_) => Err(no_counterpart(declared)),
        None if rank == 1 && takes_array && !element_type.is_open() => {
            Ok(Shape::List(element_type.clone()))
        }
        None => Err(unfit()),
    }
}

pub fn no_counterpart(declared: &Type) -> Unfit {
    format!("Rust has no counterpart for {declared}")
}

/// The sizes in a type like `SizedArray{Tuple{2,N},…}` or `XRTArray{T,(2,N),…}`.
pub fn declared_sizes(declared: &Type) -> Option<&[Type]> {
    let holder = match &*declared.definition()?.name.text() {
        "SArray" | "MArray" | "SizedArray" => {
            declared.parameters().first().filter(|sizes| sizes.is_tuple())
        }
        "XRTArray" => declared.parameters().get(1).filter(|sizes| sizes.is_value()),
        _ => None,
    };
    Some(holder?.parameters())
}
