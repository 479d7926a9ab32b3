//! Intrinsics for types, structs and tuples.

use std::rc::Rc;

use julia_program::{ElementType, Elementwise, Primitive};

use super::Intrinsic::{self, Concrete, Generic};
use super::identity::identical;
use crate::infer::Frame;
use crate::infer::assumptions::Finding;
use crate::limits;
use crate::name::Name;
use crate::types::{Category, Definition, Match, Type, builtins, match_signature, split_vararg};
use crate::value::{Abstract, Kind, Place, Value};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "typeof" => Concrete(type_of),
        "isa" => Concrete(isa),
        "identical" => Concrete(|frame, a| Some(identical(frame, a.first()?, a.get(1)?))),
        "is_subtype" => Concrete(|_, a| {
            Some(Value::bool(a.first()?.as_type()?.is_subtype(a.get(1)?.as_type()?)))
        }),
        "supertype" => Concrete(|_, a| Some(Value::of_type(a.first()?.as_type()?.supertype()))),
        "without_parameters" => Concrete(|_, a| {
            Some(Value::of_type(Type::generic(a.first()?.as_type()?.definition()?)))
        }),
        "shared_parameters" => Concrete(shared_parameters),
        "isconcretetype" => Concrete(|_, a| Some(Value::bool(a.first()?.as_type()?.is_concrete()))),
        "fieldnames" => Concrete(field_names),
        "fieldtypes" => Concrete(field_types),
        "getfield" => Generic(get_field),
        "setfield!" => Generic(|frame, a| {
            on_struct(frame, a, |f, object, a| Some(f.set_field(object, a.first()?, a.get(1)?)))
        }),
        "has_value" => Generic(|frame, a| {
            on_struct(frame, a, |f, object, a| Some(f.has_field_value(object, a.first()?)))
        }),
        "nfields" => Generic(field_count),
        "fields" => Generic(|frame, a| on_struct(frame, a, fields)),
        "field_at" => Generic(|frame, a| on_struct(frame, a, field_at)),
        "rebuild" => Generic(|frame, a| {
            let Kind::Struct(julia_type, _) = a.first()?.kind() else { return None };
            Some(frame.assemble(julia_type, &a.get(1)?.parts()))
        }),
        "assemble" => {
            Generic(|frame, a| Some(frame.assemble(a.first()?.as_type()?, &a.get(1)?.parts())))
        }
        "union_members" => Concrete(|_, a| {
            let members = a.first()?.as_type()?.members().iter().cloned().map(Value::of_type);
            Some(Value::tuple(&members.collect::<Vec<_>>()))
        }),
        "tuple" => Generic(|frame, a| Some(frame.tuple(a))),
        "ntuple" => Generic(ntuple),
        "map_fields" => Generic(map_fields),
        "named_tuple" => Generic(named_tuple),
        "is_constant" => Generic(|_, a| Some(Value::bool(a.first()?.known.leaf_count() == 0))),
        "is_mutable" => Concrete(|_, a| {
            let definition = a.first()?.julia_type().definition();
            Some(Value::bool(definition.is_some_and(|it| it.category == Category::MutableStruct)))
        }),
        "has_one_type" => Generic(|_, a| Some(Value::bool(!a.first()?.known.has_open_type()))),
        "has_many_cases" => Generic(|_, a| {
            let cases = a.iter().fold(1, |n, it| it.known.members().len().saturating_mul(n));
            Some(Value::bool(cases > limits::UNION_CASES))
        }),
        "call_on_each_type" => Concrete(|frame, a| Some(frame.call(a.first()?, &a[1..]))),
        "long_tuple_is_made" => Generic(|frame, _| {
            frame.cx.assumptions.adopt(Finding::LongTuples);
            // An unrolled loop may know the length.
            frame.wants_constants = true;
            Some(Value::nothing())
        }),
        "category" => Concrete(|_, a| {
            let name = match a.first()?.as_type()?.definition().map(|it| it.category) {
                Some(Category::Abstract) => "abstract",
                Some(Category::MutableStruct) => "mutable",
                Some(Category::Primitive(_)) => "primitive",
                _ => "other",
            };
            Some(Value::of(Kind::Symbol(Name::new(name))))
        }),
        "tuple_length" => Concrete(|_, a| {
            let declared = a.first()?.as_type()?;
            Some(match split_vararg(declared.parameters()) {
                (fixed, None) if declared.is_tuple() => Value::int(fixed.len() as i64),
                _ => Value::nothing(),
            })
        }),
        // The library's types lack some of Julia's parameters.
        "parameters" => Concrete(|frame, a| {
            let declared = a.first()?.as_type()?;
            let is_known = frame.cx.is_user_type(declared)
                || declared.is_tuple()
                || declared.definition() == Some(&builtins().array);
            if !is_known || !declared.is_concrete() {
                return Some(Value::nothing());
            }
            let values: Vec<_> =
                declared.parameters().iter().map(|it| frame.parameter_value(it)).collect();
            Some(Value::tuple(&values))
        }),
        "type_name" => {
            Concrete(|_, a| Some(Value::of(Kind::Symbol(a.first()?.as_type()?.definition()?.name))))
        }
        "is_size" => Generic(|_, a| Some(Value::bool(a.first()?.known.as_extent().is_some()))),
        "exact_quotient" => Concrete(exact_quotient),
        "convert" => Concrete(|frame, a| cast(frame, Elementwise::Convert, a)),
        "bitcast" => Concrete(|frame, a| cast(frame, Elementwise::Bitcast, a)),

        "random_state" => Generic(|frame, _| random_cell(frame, Primitive::RandomState)),
        "entropy" => Generic(|frame, _| random_cell(frame, Primitive::Entropy)),
        "load" => Generic(|frame, a| Some(frame.load(a.first()?))),
        "store!" => Generic(|frame, a| Some(frame.store(a.first()?, a.get(1)?))),
        _ => return None,
    })
}

fn type_of(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value] = arguments else { return None };
    if frame.is_definition && frame.is_user {
        frame.cx.output.prototypes.push(value.known.clone());
    }
    Some(Value::of_type(value.as_type().map_or_else(|| value.julia_type().clone(), Type::own_type)))
}

fn isa(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value, expected] = arguments else { return None };
    Some(match match_signature(value.julia_type(), expected.as_type()?, &[]) {
        Match::Undecided(left, right) => frame.unsupported(
            format!("a type test that depends on whether the sizes {left} and {right} are equal"),
            "compare the sizes themselves",
        ),
        outcome => Value::bool(matches!(outcome, Match::Yes(_))),
    })
}

/// `shared_parameters(T, S)`: the `Array` or the user's type of which both are instances, with the parameters in which
/// they differ left open, or else `nothing`. The library's types lack some of Julia's parameters.
fn shared_parameters(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (ours, theirs) = (arguments.first()?.as_type()?, arguments.get(1)?.as_type()?);
    let is_shared = |it: &&Rc<Definition>| theirs.definition() == Some(it);
    let Some(definition) = ours
        .definition()
        .filter(is_shared)
        .filter(|it| frame.cx.is_user_type(ours) || **it == builtins().array)
    else {
        return Some(Value::nothing());
    };
    let pairs = ours.parameters().iter().zip(theirs.parameters());
    let parameters = pairs.zip(&definition.parameters).map(|((a, b), variable)| {
        let is_alike = a == b && !a.is_open();
        if is_alike { a.clone() } else { Type::variable(variable) }
    });
    let parameters: Vec<_> = parameters.collect();
    let has_linked_bounds = definition.parameters.iter().any(|it| it.upper.is_open());
    let shared = Type::named(definition.clone(), parameters).for_all(&definition.parameters);
    Some(Value::of_type(if has_linked_bounds { Type::generic(definition) } else { shared }))
}

fn field_names(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let names = arguments.first()?.as_type()?.field_names();
    Some(Value::tuple(
        &names.into_iter().map(|name| Value::of(Kind::Symbol(name))).collect::<Vec<_>>(),
    ))
}

fn field_types(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let types = arguments.first()?.as_type()?.field_types();
    Some(Value::tuple(&types.iter().map(|field| frame.parameter_value(field)).collect::<Vec<_>>()))
}

/// Splits a union of structs, but not the unions in a struct's fields.
fn on_struct(
    frame: &mut Frame,
    arguments: &[Value],
    work: fn(&mut Frame, &Value, &[Value]) -> Option<Value>,
) -> Option<Value> {
    let (object, rest) = arguments.split_first()?;
    let mut fits = true;
    let result = frame.split_object(object, &mut |frame, object| {
        work(frame, &object, rest).unwrap_or_else(|| {
            fits = false;
            Value::failed()
        })
    });
    fits.then_some(result)
}

fn get_field(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    on_struct(frame, arguments, |frame, object, key| {
        Some(match (object.kind(), key.first()?.as_symbol()) {
            (Kind::Module(_), Some(name)) => frame.property(object.clone(), name),
            _ => frame.get_field(object, &key[0]),
        })
    })
}

fn field_count(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    on_struct(frame, arguments, |_, object, _| Some(Value::int(object.field_count() as i64)))
}

/// `fields(object)`: all of them, as a tuple.
fn fields(frame: &mut Frame, object: &Value, _: &[Value]) -> Option<Value> {
    let mut fields = Vec::new();
    for field in object.parts() {
        fields.push(frame.read_field(&field));
        if fields[fields.len() - 1].is_never() {
            return fields.pop();
        }
    }
    Some(Value::tuple(&fields))
}

/// `field_at(tuple, index)`, for an index in bounds that need not be constant.
fn field_at(frame: &mut Frame, object: &Value, arguments: &[Value]) -> Option<Value> {
    fn search(frame: &mut Frame, fields: &[Value], first: i64, index: &Value) -> Value {
        let (low, high) = match fields {
            [] => return Value::never(),
            [only] => return only.clone(),
            _ => fields.split_at(fields.len() / 2),
        };
        let middle = first + low.len() as i64;
        let is_low = frame.call_base("<", &[index.clone(), Value::int(middle)]);
        frame.branch(&is_low, &mut |frame, is_low| match is_low {
            true => search(frame, low, first, index),
            false => search(frame, high, middle, index),
        })
    }
    let index = arguments.first()?;
    if index.as_int().is_some() {
        return Some(frame.get_field(object, index));
    }
    let fields = object.parts();
    // Arrays in a tuple may differ in size, which a device loop cannot carry.
    let has_arrays = object.known.contains(&|part| matches!(part.kind(), Kind::Array { .. }));
    frame.wants_constants |=
        has_arrays || fields.iter().any(|field| field.julia_type() != fields[0].julia_type());
    Some(search(frame, &fields, 1, index))
}

/// `ntuple(f, constant count)`.
fn ntuple(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function, count] = arguments else { return None };
    tuple_of(frame, count, &|frame, index| Some(frame.call(function, &[index])))
}

/// `map_fields(f, tuple)`. A closure over `ntuple` would double the specialisations of a model.
fn map_fields(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function, tuple] = arguments else { return None };
    let count = field_count(frame, &arguments[1..])?;
    tuple_of(frame, &count, &|frame, index| {
        let field = get_field(frame, &[tuple.clone(), index])?;
        Some(frame.call(function, &[field]))
    })
}

fn tuple_of(
    frame: &mut Frame,
    count: &Value,
    field_at: &dyn Fn(&mut Frame, Value) -> Option<Value>,
) -> Option<Value> {
    let Some(count) = count.as_int().filter(|&count| count <= limits::VALUE_WEIGHT as i64) else {
        let instead = "the length of a tuple is part of its type: use a constant, or an array";
        return Some(frame.unsupported("a tuple whose length is known only at run time", instead));
    };
    let mut fields = Vec::new();
    for index in 1..=count {
        let field = field_at(frame, Value::int(index))?;
        if field.is_dead() {
            return Some(field);
        }
        fields.push(field);
    }
    Some(frame.tuple(&fields))
}

/// `named_tuple(names, values)`.
fn named_tuple(_: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [names, values] = arguments else { return None };
    let names: Vec<_> = names.parts().iter().map(Value::as_symbol).collect::<Option<_>>()?;
    (names.len() == values.field_count()).then(|| Value::named_tuple(&names, &values.parts()))
}

/// `exact_quotient(a, b)`: `a ÷ b` where the sizes show it to be exact, else `nothing`.
fn exact_quotient(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [dividend, divisor] = arguments else { return None };
    let sizes = dividend.known.as_extent().zip(divisor.known.as_extent());
    let quotient = sizes.and_then(|(dividend, divisor)| dividend.divide_exactly(&divisor));
    Some(quotient.map_or_else(Value::nothing, |quotient| frame.size_value(&quotient)))
}

/// `convert(T, x)` and `bitcast(T, x)`, unchecked.
fn cast(
    frame: &mut Frame,
    op: fn(ElementType) -> Elementwise,
    arguments: &[Value],
) -> Option<Value> {
    let (target, value) = arguments.split_first()?;
    Some(frame.elementwise(op(target.as_type()?.as_element()?), value))
}

fn random_cell(frame: &mut Frame, source: Primitive) -> Option<Value> {
    let content = Abstract::scalar(ElementType::U64);
    let key = crate::value::CellKey { place: Place::RandomState, first_content: content.clone() };
    let cell = frame.primitive(source, Vec::new(), 1);
    Some(Value::new(Abstract::new(Kind::Cell { key, content }), cell))
}
