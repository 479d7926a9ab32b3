//! Intrinsics that build, read and write arrays of any element type.
//!
//! An array of structs is one array for each leaf of the struct, so these act leaf by leaf.

use julia_program::{Action, ElementType, Map, Operand, Primitive, Scalar};

use super::Intrinsic::{self, Concrete, Generic};
use super::elements::{
    box_elements, can_copy, can_hold, declared_element, inferred_element, keeps_declared_type,
    keeps_parts, kept_supertype, mixed_array_of,
};
use crate::infer::Frame;
use crate::infer::boxes::{is_bits, resizing};
use crate::infer::real_or_complex::are_real_or_complex;
use crate::polynomial::Polynomial;
use crate::problem::Problem;
use crate::types::{Type, builtins};
use crate::value::{Abstract, Extent, Kind, Place, Value};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "size" => Concrete(size),
        "allocate" => Concrete(allocate),
        "copy" => Concrete(copy),
        "reshape" => Concrete(reshape),
        "pack" => Generic(pack),
        "tabulate" => Generic(tabulate),
        "read" => Concrete(read),
        "is_assigned" => Concrete(is_assigned),
        "is_bits" => Concrete(|_, a| Some(Value::bool(is_bits(a.first()?.as_type()?)))),
        "write!" => Generic(write),
        "overwrite!" => Concrete(overwrite),
        "scatter!" => Concrete(scatter),
        "concatenate" => Concrete(concatenate),
        "join" => Concrete(join),
        "resize!" => Concrete(resize),
        "unassign!" => Concrete(unassign),
        "words" => Concrete(words),
        "add_word!" => Concrete(add_word),
        "is_boxed" => Concrete(|_, a| Some(Value::bool(Array::of(a.first()?)?.element.is_boxed()))),
        "is_resized" => Concrete(|frame, a| {
            Some(Value::bool(frame.is_resized(Array::of(a.first()?)?.element, 1)))
        }),
        "narrowed_from" => Concrete(|frame, a| {
            frame.note_narrowing(a.first()?.as_type()?, Array::of(a.get(1)?)?.element.julia_type());
            Some(a[1].clone())
        }),
        "keeps_type" => Concrete(|frame, a| {
            let declared = a.first()?.as_type()?;
            let is_plain_union =
                declared.members().len() > 1 && Abstract::of_type(declared).is_some();
            Some(Value::bool(is_plain_union || keeps_declared_type(frame, declared)))
        }),
        _ => return None,
    })
}

pub(super) struct Array<'v> {
    pub element: &'v Abstract,
    pub sizes: &'v [Extent],
    leaves: &'v [Operand],
}

impl<'v> Array<'v> {
    pub fn of(value: &'v Value) -> Option<Self> {
        let Kind::Array { element, sizes } = value.kind() else { return None };
        Some(Self { element, sizes, leaves: &value.leaves })
    }

    /// Each leaf, with how many of its dimensions belong to the elements.
    fn columns(&self) -> impl Iterator<Item = (usize, Operand, usize)> {
        let inner = self.element.stored_types().into_iter().map(|leaf| leaf.rank.unwrap_or(0));
        self.leaves
            .iter()
            .zip(inner)
            .enumerate()
            .map(|(index, (&leaf, inner))| (index, leaf, inner))
    }
}

pub(super) fn array_value(
    frame: &Frame,
    element: &Abstract,
    sizes: Vec<Extent>,
    leaves: Vec<Operand>,
) -> Value {
    Value::new(frame.array_of(element, sizes), leaves)
}

/// The operands of `Int64`s.
pub(super) fn integers(values: &[Value]) -> Option<Vec<Operand>> {
    let is_integer = |value: &Value| value.known.element_type() == Some(ElementType::I64);
    values.iter().map(|value| is_integer(value).then(|| value.operand())).collect()
}

/// A tuple of sizes, as extents and as operands.
fn sizes_of(tuple: &Value) -> Option<(Vec<Extent>, Vec<Operand>)> {
    let sizes = tuple.parts();
    Some((sizes.iter().map(|size| size.known.as_extent()).collect(), integers(&sizes)?))
}

fn stored_leaves(frame: &mut Frame, value: &Value, element: &Abstract) -> Vec<Operand> {
    match element.leaf_count() {
        0 => vec![Operand::Constant(Scalar::bool(false))],
        _ if element.is_boxed() => vec![frame.make_box(element, value).operand()],
        _ => value.widen_to(element).leaves.to_vec(),
    }
}

/// `size(array)`.
fn size(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let array = Array::of(arguments.first()?)?;
    let (_, leaf, inner) = array.columns().next()?;
    let size = |(dimension, extent): (usize, &Extent)| {
        let known = Abstract::from_extent(extent.clone());
        let count = known.leaf_count();
        let leaves = if count == 0 {
            Vec::new()
        } else {
            frame.primitive(Primitive::Size(inner + dimension), vec![leaf], 1)
        };
        Value::new(known, leaves)
    };
    Some(Value::tuple(&array.sizes.iter().enumerate().map(size).collect::<Vec<_>>()))
}

/// `allocate(T, sizes)`. With an array for `T`, it shares any boxes of that.
fn allocate(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [element, sizes] = arguments else { return None };
    let element = match Array::of(element) {
        Some(model) if model.element.is_boxed() => model.element.clone(),
        Some(model) => declared_element(frame, model.element.julia_type()),
        None => declared_element(frame, element.as_type()?),
    };
    let (extents, sizes) = sizes_of(sizes)?;
    let types = element.stored_types().into_iter();
    let leaves = types
        .map(|leaf| frame.primitive(Primitive::Allocate(leaf.element), sizes.clone(), 1)[0])
        .collect();
    Some(array_value(frame, &element, extents, leaves))
}

/// `copy(array)`.
fn copy(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let array = arguments.first()?;
    Some(Value::new(array.known.clone(), frame.each_leaf(Primitive::Copy, array)))
}

/// `reshape(array, sizes)`.
fn reshape(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let array = Array::of(arguments.first()?)?;
    let (extents, sizes) = sizes_of(arguments.get(1)?)?;
    let leaf = |(_, leaf, inner)| {
        frame.primitive(Primitive::Reshape { inner }, [&[leaf], &sizes[..]].concat(), 1)[0]
    };
    let leaves = array.columns().map(leaf).collect();
    Some(array_value(frame, array.element, extents, leaves))
}

/// `pack(T, tuple)`: a vector of the elements, converted to `T`. With `nothing`, they are promoted.
fn pack(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [target, elements] = arguments else { return None };
    if target.as_type().is_none() && are_real_or_complex(&elements.parts()) {
        return Some(frame.call_base("pack_real_or_complex", &arguments[1..]));
    }
    let goes_by_values = frame.cx.assumptions.stores_mixed_numbers;
    let is_mixed = |it: &Value| match it.julia_type().is_subtype(&builtins().number) {
        true => goes_by_values && it.known.has_open_type(),
        false => mixed_array_of(frame, &it.known) == Some(Type::any()),
    };
    if target.as_type().is_none() && elements.parts().iter().any(is_mixed) {
        return Some(frame.call_base("pack_mixed", &arguments[1..]));
    }
    let is_kept = target.as_type().is_some_and(|declared| keeps_declared_type(frame, declared));
    let promoted = |element: Value| match is_kept || keeps_parts(frame, &element) {
        true => element,
        false => frame.promote_union(&element),
    };
    let mut elements: Vec<_> = elements.parts().into_iter().map(promoted).collect();
    let mut types: Vec<Value> = Vec::new();
    for element in &elements {
        if types.iter().all(|known| known.as_type() != Some(element.julia_type())) {
            types.push(Value::of_type(element.julia_type().clone()));
        }
    }
    let target = if target.as_type().is_some() {
        target.clone()
    } else {
        frame.call_base("promote_type", &types)
    };
    let Some(target) = target.as_type() else { return Some(target) };
    let mut element = Abstract::of_type(target).unwrap_or(Abstract::new(Kind::Never));
    for value in &mut elements {
        *value = frame.convert(target.clone(), value);
        if value.is_dead() {
            return Some(value.clone());
        }
        element = element.join(&value.known.widen_scalars());
    }
    let numbers =
        element.members().iter().filter(|m| m.julia_type().is_subtype(&builtins().number));
    let has_numbers = numbers.count() > usize::from(element.members().len() > 1);
    let element = match !target.is_concrete() && has_numbers || keeps_declared_type(frame, target) {
        true => box_elements(frame, target),
        false => inferred_element(frame, element),
    };
    frame.note_narrowing(target, element.julia_type());
    let rows: Vec<_> = elements.iter().map(|value| stored_leaves(frame, value, &element)).collect();
    let column = |(index, leaf): (usize, julia_program::ValueType)| {
        // A union's inactive member still has to give the column its type.
        let filler = Operand::Constant(Scalar { element: leaf.element, bits: 0 });
        let pick = |row: &Vec<Operand>| {
            if row[index] == Operand::Undefined && leaf.rank.is_none() {
                filler
            } else {
                row[index]
            }
        };
        frame.primitive(Primitive::Pack, rows.iter().map(pick).collect(), 1)[0]
    };
    let leaves = element.stored_types().into_iter().enumerate().map(column).collect();
    Some(array_value(frame, &element, vec![Some(Polynomial::constant(rows.len() as i64))], leaves))
}

/// `tabulate(f, sizes)`: the array of `f(i, j, ...)`. A third argument declares its element type.
/// With an array there, it shares any boxes of that. With `nothing`, numbers are promoted even if they come from an array that mixes them.
fn tabulate(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function, sizes, declared @ ..] = arguments else { return None };
    let model = declared.first().and_then(Array::of).map(|it| it.element);
    let (keeps_mixtures, declared) =
        (declared.is_empty() || model.is_some(), declared.first().and_then(Value::as_type));
    let goes_by_values = keeps_mixtures && frame.cx.assumptions.stores_mixed_numbers;
    let (extents, sizes) = sizes_of(sizes)?;
    let (indices, label) = (frame.fresh_slots(sizes.len()), frame.fresh_label());
    let values: Vec<_> =
        indices.iter().map(|&i| Value::scalar(ElementType::I64, Operand::Slot(i))).collect();
    let (first_throw, start) = (frame.throws.len(), frame.checkpoint());
    let (mut is_real_or_complex, mut has_mixed_numbers, mut numbers) = (false, false, None);
    let (body, element) = frame.block(|frame| {
        let value = frame.call(function, &values);
        let mixture = keeps_mixtures.then(|| mixed_array_of(frame, &value.known)).flatten();
        let mixture = mixture.or_else(|| keeps_mixtures.then(|| kept_supertype(frame, &value))?);
        let shared = model.filter(|it| it.is_boxed() || it.has_open_type()).cloned();
        let declared =
            shared.or_else(|| declared.or(mixture.as_ref()).map(|it| declared_element(frame, it)));
        let are_numbers = value.known.members().iter().all(|it| it.element_type().is_some());
        numbers = are_numbers.then(|| Value::of_type(value.julia_type().clone()));
        has_mixed_numbers = declared.is_none()
            && value.known.has_open_type()
            && value.known.has_several_number_types();
        is_real_or_complex =
            keeps_mixtures && declared.is_none() && value.known.is_real_or_complex();
        if is_real_or_complex {
            return value.known;
        }
        let is_kept = declared.is_some() || keeps_mixtures && keeps_parts(frame, &value);
        let value = if is_kept { value } else { frame.promote_union(&value) };
        if value.is_dead() {
            return declared.filter(|_| value.is_never()).unwrap_or(value.known);
        }
        let element =
            declared.unwrap_or_else(|| inferred_element(frame, value.known.widen_scalars()));
        if element.is_boxed() || can_hold(frame, &element, &value.known.widen_scalars()) {
            let leaves = stored_leaves(frame, &value, &element);
            frame.jump_with(label, leaves);
        }
        element
    });
    if has_mixed_numbers && keeps_mixtures && frame.holds_union_of_arrays(&function.known) {
        frame.rewind(&start);
        return Some(frame.on_each_captured_array(function, &mut |frame, function| {
            tabulate(frame, &[&[function], &arguments[1..]].concat()).unwrap_or_else(Value::failed)
        }));
    }
    if let Some(numbers) = numbers.filter(|_| has_mixed_numbers && goes_by_values) {
        frame.rewind(&start);
        return Some(
            frame.call_base("tabulate_by_values", &[&arguments[..2], &[numbers]].concat()),
        );
    }
    if is_real_or_complex {
        return Some(frame.call_base("tabulate_real_or_complex", arguments));
    }
    let is_unread = |(_, thrown): &(usize, Problem)| thrown.exception() == "UndefRefError";
    let element = match element.kind() {
        // Of an empty `[]`.
        Kind::Never
            if extents
                .iter()
                .any(|it| it.as_ref().and_then(Polynomial::as_constant).unwrap_or(0) == 0)
                && frame.throws[first_throw..].last().is_some_and(is_unread) =>
        {
            frame.own_element()
        }
        // With no element to give it a type, the array can only be refused.
        Kind::Never => {
            let thrown = frame.throws.split_off(first_throw).pop().map(|(_, thrown)| thrown);
            let unknown =
                || Problem::new(frame.span, "ErrorException: this never returns for any element");
            return Some(frame.fail(thrown.unwrap_or_else(unknown)));
        }
        Kind::Failed => return Some(Value::failed()),
        _ => element,
    };
    let (result, slots) = frame.fresh_value(&frame.array_of(&element, extents));
    let map = Map { sizes, indices, body, label, elements: element.stored_types(), unroll: false };
    frame.push(slots, Action::Map(Box::new(map)));
    Some(result)
}

/// `read(array, indices...)`.
fn read(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let stored = stored_at(frame, arguments)?;
    Some(frame.unbox(&stored))
}

/// `is_assigned(array, indices...)`.
fn is_assigned(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let stored = stored_at(frame, arguments)?;
    let may_have_grown = frame.is_resized(&stored.known, arguments.len() - 1);
    Some(frame.is_assigned(&stored, Place::Element(stored.julia_type().clone()), may_have_grown))
}

/// `unassign!(vector, index)`: takes out any box.
fn unassign(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [vector, index] = arguments else { return None };
    let vector = Array::of(vector)?;
    if vector.element.is_boxed() {
        let none = Operand::Constant(Scalar::zero(ElementType::U64));
        let operands = vec![vector.leaves[0], none, index.operand()];
        frame.primitive(Primitive::Write { inner: 0 }, operands, 0);
    }
    Some(Value::nothing())
}

fn stored_at(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (array, indices) = (Array::of(arguments.first()?)?, integers(&arguments[1..])?);
    let columns = array.columns().take(array.element.leaf_count());
    let leaf = |(_, leaf, inner)| {
        frame.primitive(Primitive::Read { inner }, [&[leaf], &indices[..]].concat(), 1)[0]
    };
    let stored = Value::new(array.element.clone(), columns.map(leaf).collect::<Vec<_>>());
    (indices.len() == array.sizes.len()).then_some(stored)
}

/// `write!(array, element, indices...)`.
fn write(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [array, value, indices @ ..] = arguments else { return None };
    let (array, indices) = (Array::of(array)?, integers(indices)?);
    if !array.element.is_boxed() && !can_hold(frame, array.element, &value.known.widen_scalars()) {
        return Some(Value::nothing());
    }
    let stored = stored_leaves(frame, value, array.element);
    for (index, leaf, inner) in
        array.columns().filter(|&(index, ..)| stored[index] != Operand::Undefined)
    {
        frame.primitive(
            Primitive::Write { inner },
            [&[leaf, stored[index]], &indices[..]].concat(),
            0,
        );
    }
    Some(Value::nothing())
}

/// `resize!(vector, length, constant at_front)`.
fn resize(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [vector, length, at_front] = arguments else { return None };
    let (vector, at_front) = (Array::of(vector)?, at_front.as_bool()?);
    let is_known = frame.cx.assumptions.need(resizing(vector.element));
    if is_known && vector.sizes != [None] {
        return Some(frame.unsupported("resizing this vector", "resize a `copy` of it"));
    }
    for &leaf in vector.leaves {
        frame.primitive(Primitive::Resize { at_front }, vec![leaf, length.operand()], 0);
    }
    Some(Value::nothing())
}

/// `words()`: an empty vector of `UInt64`s that grows by `add_word!`. Unlike `push!`, that leaves the
/// lengths of the block's other vectors known.
fn words(frame: &mut Frame, _: &[Value]) -> Option<Value> {
    let zero = vec![Operand::Constant(Scalar::int(0))];
    let leaves = frame.primitive(Primitive::Allocate(ElementType::U64), zero, 1);
    Some(array_value(frame, &Abstract::scalar(ElementType::U64), vec![None], leaves))
}

/// `add_word!(words, word, new length)`.
fn add_word(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [words, word, length] = <&[_; 3]>::try_from(arguments).ok()?.each_ref().map(Value::operand);
    frame.primitive(Primitive::Resize { at_front: false }, vec![words, length], 0);
    frame.primitive(Primitive::Write { inner: 0 }, vec![words, word, length], 0);
    Some(Value::nothing())
}

/// `overwrite!(destination, source)`.
fn overwrite(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (destination, source) = (Array::of(arguments.first()?)?, Array::of(arguments.get(1)?)?);
    if !can_copy(frame, destination.element, source.element) {
        return Some(Value::nothing());
    }
    for (index, leaf, _) in destination.columns() {
        frame.primitive(Primitive::Overwrite, vec![leaf, source.leaves[index]], 0);
    }
    Some(Value::nothing())
}

/// `scatter!(Core.add or nothing, array, values, index arrays...)`.
fn scatter(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [combine, array, values, indices @ ..] = arguments else { return None };
    let (combine, array, values) =
        (frame.cx.binary_op_of(combine), Array::of(array)?, Array::of(values)?);
    if !can_copy(frame, array.element, values.element) {
        return Some(Value::nothing());
    }
    for (index, leaf, inner) in array.columns() {
        let inputs =
            [leaf, values.leaves[index]].into_iter().chain(indices.iter().map(Value::operand));
        frame.primitive(Primitive::Scatter { inner, combine }, inputs.collect(), 0);
    }
    Some(Value::nothing())
}

/// `concatenate(constant dimension, arrays...)`.
fn concatenate(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let dimension = usize::try_from(arguments.first()?.as_int()? - 1).ok()?;
    let arrays: Vec<_> = arguments[1..].iter().map(Array::of).collect::<Option<_>>()?;
    let first = arrays.first()?;
    let mut element = first.element.clone();
    for array in &arrays {
        if array.element.widen() != element.widen() {
            can_copy(frame, first.element, array.element);
            return Some(Value::failed());
        }
        element = element.join(array.element);
    }
    let size = |axis: usize| {
        let mut extents = arrays.iter().map(|array| array.sizes.get(axis).cloned().flatten());
        match axis == dimension {
            true => extents.try_fold(Polynomial::constant(0), |total, extent| total.add(&extent?)),
            false => extents.flatten().next(),
        }
    };
    let leaf = |(index, _, inner): (usize, Operand, usize)| {
        let inputs = arrays.iter().map(|array| array.leaves[index]).collect();
        frame.primitive(Primitive::Concatenate { inner, dimension }, inputs, 1)[0]
    };
    let leaves = first.columns().map(leaf).collect();
    Some(array_value(frame, &element, (0..first.sizes.len()).map(size).collect(), leaves))
}

/// `join(constant dimension, vector of tuples of one array)`: all those arrays, concatenated. The
/// tuples keep them from being boxed. It gives `nothing` unless they have one type.
fn join(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let dimension = usize::try_from(arguments.first()?.as_int()? - 1).ok()?;
    let blocks = Array::of(arguments.get(1)?)?;
    let Some(Kind::Array { element, sizes }) =
        blocks.element.kind().parts().first().map(Abstract::kind)
    else {
        return Some(Value::nothing());
    };
    let (rank, mut sizes) = (sizes.len(), sizes.clone());
    let factors = sizes.get(dimension)?.as_ref().zip(blocks.sizes[0].as_ref());
    sizes[dimension] = factors.and_then(|(size, count)| size.multiply(count));
    let leaves = frame.each_leaf(Primitive::Join { rank, dimension }, &arguments[1]);
    Some(array_value(frame, element, sizes, leaves))
}
