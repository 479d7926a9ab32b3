//! Intrinsics that ask whether the arrays inside values share storage.
//!
//! Graph building nearly always knows the answer, so a branch on it costs nothing at run time.

use julia_program::{BinaryOp, ElementType, Elementwise, Operand, Primitive, Scalar};

use super::Intrinsic::{self, Generic};
use crate::infer::Frame;
use crate::types::Category;
use crate::value::{Abstract, Kind, Value};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Generic(match name {
        "shares" => shares,
        "any_shared" => any_shared,
        "holds_references" => |_, a| Some(Value::bool(holds_references(&a.first()?.known))),
        "once" => once,
        "is_new" => is_new,
        "address" => address,
        "map_field" => map_field,
        "may_hold_mutable" => |_, a| {
            let known = &a.first()?.known;
            Some(Value::bool(known.has_cells() || known.contains(&Abstract::is_boxed)))
        },
        "may_reach_itself" => |_, a| {
            let is_boxed = a.first()?.known.contains(&Abstract::is_boxed);
            Some(Value::bool(is_boxed && has_identity(&a[0].known)))
        },
        "is_assigned_field" => |frame, a| {
            let position = usize::try_from(a.get(1)?.as_int()? - 1).ok()?;
            let field = (a[0].julia_type().clone(), position);
            Some(Value::bool(frame.cx.assumptions.assigned_fields.contains(&field)))
        },
        _ => return None,
    }))
}

/// One leaf of each array that `value` certainly holds. A union's members may be absent.
fn arrays_in(frame: &mut Frame, value: &Value) -> Vec<Operand> {
    match value.kind() {
        Kind::Array { .. } => vec![value.operand()],
        Kind::Cell { .. } => {
            let content = frame.load(value);
            arrays_in(frame, &content)
        }
        Kind::Struct(..) => value.parts().iter().flat_map(|part| arrays_in(frame, part)).collect(),
        _ => Vec::new(),
    }
}

fn any_same(frame: &mut Frame, pairs: impl Iterator<Item = [Operand; 2]>) -> Value {
    pairs.fold(Value::bool(false), |found, pair| {
        let same = frame.primitive(Primitive::SameStorage, pair.to_vec(), 1)[0];
        let same = Value::scalar(ElementType::Bool, same);
        frame.elementwise(Elementwise::Binary(BinaryOp::Or), &[found, same])
    })
}

/// `shares(a, b)`: whether an array in `a` is also in `b`.
fn shares(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [ours, theirs] = arguments else { return None };
    let (ours, theirs) = (arrays_in(frame, ours), arrays_in(frame, theirs));
    Some(any_same(frame, ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a, b]))))
}

/// `any_shared(value)`: whether it holds one array twice.
fn any_shared(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let arrays = arrays_in(frame, arguments.first()?);
    Some(any_two_same(frame, arrays))
}

fn any_two_same(frame: &mut Frame, references: Vec<Operand>) -> Value {
    if references.len() < 2 {
        return Value::bool(false);
    }
    Value::scalar(ElementType::Bool, frame.primitive(Primitive::SameStorage, references, 1)[0])
}

/// `holds_references(array)`: whether its elements have anything that can be written to.
fn holds_references(array: &Abstract) -> bool {
    let is_reference =
        |part: &Abstract| matches!(part.kind(), Kind::Array { .. } | Kind::Boxed { .. });
    array.kind().parts().iter().any(|element| element.contains(&is_reference))
}

type WithIdentity<'f> = &'f mut dyn FnMut(&mut Frame, Option<Operand>) -> Value;

fn has_storage(cell: &Abstract) -> bool {
    matches!(cell.kind(), Kind::Cell { .. }) && cell.leaf_count() > 0
}

fn has_identity(known: &Abstract) -> bool {
    matches!(known.kind(), Kind::Array { .. })
        || known.kind().parts().iter().flat_map(Abstract::members).any(has_storage)
}

/// Gives `work` what tells an array, or a struct with assigned fields, from any other.
fn with_identity(frame: &mut Frame, value: &Value, work: WithIdentity) -> Value {
    // A struct has the same first cell wherever it is seen, even where that is one of a union.
    fn first_cell(frame: &mut Frame, fields: &[Value], work: WithIdentity) -> Value {
        let Some(at) = fields.iter().position(|it| it.known.members().iter().any(has_storage))
        else {
            return work(frame, None);
        };
        frame.split(&fields[at], &mut |frame, cell| match has_storage(&cell.known) {
            true => work(frame, Some(cell.leaves[0])),
            false => first_cell(frame, &fields[at + 1..], work),
        })
    }
    match value.kind() {
        Kind::Array { .. } => work(frame, value.leaves.first().copied()),
        Kind::Struct(owner, _) => first_cell(frame, &value.parts(), &mut |frame, storage| {
            // Some of its instances have storage, and a copy of any might get some.
            let is_mutable =
                owner.definition().is_some_and(|it| it.category == Category::MutableStruct);
            if storage.is_none() && is_mutable && has_identity(&value.known) {
                frame.box_first_field(owner);
            }
            work(frame, storage)
        }),
        _ => work(frame, None),
    }
}

/// `address(array or mutable struct)`. Structs with no fields all have zero.
fn address(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let object = arguments.first()?;
    Some(with_identity(frame, object, &mut |frame, storage| match storage {
        Some(storage) => {
            let address = frame.primitive(Primitive::Address, vec![storage], 1)[0];
            Value::scalar(ElementType::U64, address)
        }
        None => {
            frame.give_identity(object);
            Value::of(Kind::Constant(Scalar::zero(ElementType::U64)))
        }
    }))
}

fn is_unmet(frame: &mut Frame, key: [Operand; 2]) -> Value {
    Value::scalar(ElementType::Bool, frame.primitive(Primitive::IsNew, key.to_vec(), 1)[0])
}

/// `is_new(walk, array)`: whether `once` would call its function.
fn is_new(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let walk = *arguments.first()?.leaves.first()?;
    Some(with_identity(frame, arguments.get(1)?, &mut |frame, storage| {
        storage.map_or(Value::bool(true), |storage| is_unmet(frame, [walk, storage]))
    }))
}

/// `once(f, walk, array)`: `f(array)`, unless this walk has met that array or mutable struct, and then what it gave
/// that time. A walk comes from `new_walk()`.
fn once(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function, walk, array] = arguments else { return None };
    let walk = *walk.leaves.first()?;
    Some(with_identity(frame, array, &mut |frame, storage| match storage {
        Some(storage) => call_once(frame, function, array, [walk, storage]),
        None => frame.call(function, &arguments[2..]),
    }))
}

fn call_once(frame: &mut Frame, function: &Value, array: &Value, key: [Operand; 2]) -> Value {
    let (is_new, mut known) = (is_unmet(frame, key), Abstract::new(Kind::Never));
    let result = frame.branch(&is_new, &mut |frame, is_new| {
        if is_new {
            let result = frame.call(function, std::slice::from_ref(array));
            known = result.known.clone();
            return result;
        }
        if known.leaf_count() == 0 {
            return Value::new(known.clone(), Vec::new());
        }
        // The earlier call may have known other constants.
        let known = known.widen_scalars();
        let parts = known.leaf_count();
        Value::new(known, frame.primitive(Primitive::Recall { parts }, key.to_vec(), parts))
    });
    if !result.is_dead() {
        let noted = result.widen_to(&result.known.widen_scalars());
        frame.primitive(Primitive::Remember, [&key[..], &noted.leaves[..]].concat(), 0);
    }
    result
}

/// `map_field(struct, constant index, f, walk)`: `f` of a field, for the same field of a new struct.
/// One that has no value stays so, and a closure gets the walk's copy of a variable that it shares.
fn map_field(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [object, index, function, walk] = arguments else { return None };
    let field = object.field(usize::try_from(index.as_int()? - 1).ok()?)?;
    let is_closure =
        object.julia_type().definition().is_some_and(|it| it.category == Category::Closure);
    let walk = *walk.leaves.first()?;
    if !is_closure || !field.known.members().iter().any(has_storage) {
        let stored = frame.load(&field);
        return Some(map_stored(frame, &stored, function));
    }
    Some(frame.split(&field, &mut |frame, cell| {
        let Some(&storage) = cell.leaves.first() else { return cell };
        let (key, parts) = (vec![walk, storage], cell.leaves.len());
        let is_new = is_unmet(frame, [walk, storage]);
        frame.branch(&is_new, &mut |frame, is_new| {
            if !is_new {
                let leaves = frame.primitive(Primitive::Recall { parts }, key.clone(), parts);
                return Value::new(cell.known.clone(), leaves);
            }
            // The content may lead back to the variable, so the walk learns of the copy first.
            let stored = frame.load(&cell);
            let copy = Value::new(cell.known.clone(), frame.each_leaf(Primitive::NewCell, &stored));
            frame.primitive(Primitive::Remember, [&key[..], &copy.leaves[..]].concat(), 0);
            let mapped = map_stored(frame, &stored, function);
            if mapped.is_dead() {
                return mapped;
            }
            frame.store(&copy, &mapped);
            copy
        })
    }))
}

fn map_stored(frame: &mut Frame, stored: &Value, function: &Value) -> Value {
    if !stored.known.is_boxed() {
        return frame.call(function, std::slice::from_ref(stored));
    }
    let is_assigned = frame.has_box(stored);
    frame.branch(&is_assigned, &mut |frame, is_assigned| {
        if !is_assigned {
            return stored.clone();
        }
        let content = frame.unbox(stored);
        let mapped = frame.call(function, &[content]);
        frame.make_box(&stored.known, &mapped)
    })
}
