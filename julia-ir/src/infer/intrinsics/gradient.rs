//! Intrinsics for differentiation. Graph building does the calculus; these settle the types.

use julia_program::{Action, Operand, Primitive};

use super::Intrinsic::{self, Concrete, Generic};
use crate::infer::Frame;
use crate::infer::dependence::{Dependence, Passage, Port};
use crate::infer::expr::Keywords;
use crate::infer::watch::{Watches, nested_columns};
use crate::types::Type;
use crate::value::{Kind, Value, leaves_of};

/// Whether the code that is being inferred is differentiated. It is part of a specialisation's key.
///
/// The *order* is how many times it may be: one for each gradient around it, less one for each rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Differentiation {
    Off,
    On {
        order: u8,
    },
    /// In a custom rule, inside a gradient. Even at order 0, a drift may be taken through it.
    Suspended {
        order: u8,
    },
    /// In `ignore_derivatives`, or in the value that a rule of the library is put on.
    Ignored,
}

impl Differentiation {
    fn order(self) -> u8 {
        match self {
            Self::Off | Self::Ignored => 0,
            Self::On { order } | Self::Suspended { order } => order,
        }
    }

    pub(in crate::infer) fn is_on(self) -> bool {
        matches!(self, Self::On { .. })
    }

    /// A rule takes the innermost derivative, and leaves the others to what it calls.
    fn in_rule(self) -> Self {
        Self::Suspended { order: self.order().saturating_sub(1) }
    }
}

/// A kind of rule, of which the user has defined methods.
#[derive(Clone)]
pub struct CustomRule {
    function: Value,
    /// A tuple of what it takes before the call's own function and arguments.
    before: Value,
    /// `apply(before, f, arguments...)` makes a call through its rule.
    apply: Value,
}

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "is_differentiating" => {
            Generic(|frame, _| Some(Value::bool(frame.cx.differentiation.is_on())))
        }
        "derivative_order" => {
            Generic(|frame, _| Some(Value::int(frame.cx.differentiation.order().into())))
        }
        "is_underived" => Generic(|frame, _| {
            let mode = frame.cx.differentiation;
            Some(Value::bool(matches!(mode, Differentiation::Off | Differentiation::Ignored)))
        }),
        "use_rules" => Generic(use_rules),
        "local_tape" => Generic(|frame, _| {
            frame.primitive(Primitive::LocalTape, Vec::new(), 0);
            Some(Value::nothing())
        }),
        "record" => Generic(record),
        "backward" => Concrete(backward),
        "detach" => Generic(|frame, a| Some(detach(frame, a.first()?, &Primitive::Detach))),
        "ignore" => Generic(|frame, a| Some(detach(frame, a.first()?, &Primitive::Ignore))),
        "suspended" => {
            Generic(|frame, a| Some(call_as(frame, Differentiation::Ignored, a.first()?, &a[1..])))
        }
        "ignored" => Generic(ignored),
        "custom_rule" => Generic(custom_rule),
        "library_rule" => Generic(library_rule),
        _ => return None,
    })
}

fn call_as(
    frame: &mut Frame,
    mode: Differentiation,
    function: &Value,
    arguments: &[Value],
) -> Value {
    let outer = std::mem::replace(&mut frame.cx.differentiation, mode);
    let result = frame.call_base("invoke_with", &[function.clone(), Value::tuple(arguments)]);
    frame.cx.differentiation = outer;
    result
}

fn dependence_since(frame: &Frame, start: usize) -> Dependence {
    let functions = &frame.cx.output.functions;
    Dependence::new(&frame.statements[start..], functions, &frame.cx.unfinished_functions())
}

/// `use_rules((function, before, apply)...)`. Of two rules for one call, the earlier kind wins.
fn use_rules(frame: &mut Frame, kinds: &[Value]) -> Option<Value> {
    let mut rules = Vec::new();
    for kind in kinds {
        let [function, before, apply] = kind.parts().try_into().ok()?;
        let methods = frame.cx.methods_of(function.julia_type());
        if methods.iter().any(|it| frame.cx.world.sources.is_user(it.span)) {
            rules.push(CustomRule { function, before, apply });
        }
    }
    frame.cx.custom_rules = rules;
    Some(Value::nothing())
}

/// `record(f, arguments)`: the value of the call, and a *tape* for `backward`. That has the type of
/// the gradient: `nothing` where the value cannot depend on an argument, and named tuples for
/// structs. A third value says of each argument whether the call may write to it.
fn record(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function, arguments] = arguments else { return None };
    let (start, mut watches) = (frame.statements.len(), Watches::default());
    let (copies, tape) = watches.watch(frame, arguments, true);
    if tape.is_dead() {
        return Some(tape);
    }
    let order = frame.cx.differentiation.order().saturating_add(1);
    let call = frame.statements.len();
    let result = call_as(frame, Differentiation::On { order }, function, &copies.parts());
    if result.is_dead() {
        return Some(result);
    }
    let dependence = dependence_since(frame, start);
    watches.write_back(frame, &dependence);
    let (mut active, has_hidden_paths) = (Vec::new(), dependence.has_hidden_paths());
    for &(watched, snapshot) in &watches.snapshots {
        let Operand::Slot(watched) = watched else { continue };
        let reached = dependence.reached_from(Port::Value(watched));
        let gets_out = |passage| {
            result.leaves.iter().any(|leaf| {
                matches!(*leaf, Operand::Slot(it) if reached.contains(&(Port::Value(it), passage)))
            })
        };
        if gets_out(Passage::Forged) {
            let what = "differentiating a float that is made from bits, as by `reinterpret`";
            let instead = "compute it arithmetically, or wrap it in `ignore_derivatives`";
            return Some(frame.unsupported(what, instead));
        }
        active.extend((has_hidden_paths || gets_out(Passage::Smooth)).then_some(snapshot));
    }
    watches.keep_ties(frame, &dependence, &active, call);
    let tapes: Vec<_> = tape.parts().iter().map(|part| pruned(part, &active)).collect();
    frame.cx.output.tangent_types.insert(Value::tuple(&tapes).julia_type().clone());
    let is_written = |copy: &Value| {
        Value::bool(copy.leaves.iter().any(|&leaf| dependence.is_written(Port::Mutation, leaf)))
    };
    let written: Vec<_> = copies.parts().iter().map(is_written).collect();
    Some(Value::tuple(&[result, Value::tuple(&tapes), Value::tuple(&written)]))
}

/// With `nothing` for each part that has no active leaf. An array or a complex number is one part.
fn pruned(tape: &Value, active: &[Operand]) -> Value {
    let julia_type = tape.julia_type();
    if !tape.leaves.iter().any(|leaf| active.contains(leaf)) {
        return Value::nothing();
    }
    if !julia_type.is_tuple() && !julia_type.is_named_tuple() {
        return tape.clone();
    }
    let parts: Vec<_> = tape.parts().iter().map(|part| pruned(part, active)).collect();
    Value::structure(julia_type, &parts)
}

/// `backward(outputs, their cotangents, tape)`, for tuples of real numbers and arrays of them.
fn backward(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [outputs, cotangents, tape] = arguments else { return None };
    let seeds = [outputs, cotangents].into_iter().flat_map(Value::parts).map(|it| it.operand());
    let operands = seeds.chain(leaves_of(&arguments[2..])).collect();
    let primitive = Primitive::Backward { outputs: outputs.field_count() };
    let leaves = frame.primitive(primitive, operands, tape.leaves.len());
    Some(frame.without_stale_lengths(&Value::new(tape.known.clone(), leaves)))
}

/// `detach(x)`: inside a gradient, a copy that has no derivative. `ignore(x)` is the same, except
/// that it shares its arrays and mutable fields with `x`.
fn detach(frame: &mut Frame, value: &Value, of_storage: &Primitive) -> Value {
    if frame.cx.differentiation == Differentiation::Off {
        return value.clone();
    }
    match value.kind() {
        Kind::Scalar(_) => {
            Value::new(value.known.clone(), frame.each_leaf(Primitive::Detach, value))
        }
        Kind::Array { .. } => {
            Value::new(value.known.clone(), frame.each_leaf(of_storage.clone(), value))
        }
        Kind::Struct(julia_type, _) => {
            let fields: Vec<_> =
                value.parts().iter().map(|field| detach(frame, field, of_storage)).collect();
            Value::structure(julia_type, &fields)
        }
        Kind::Union(_) => {
            frame.split(value, &mut |frame, member| detach(frame, &member, of_storage))
        }
        Kind::Boxed { .. } => {
            Value::new(value.known.clone(), frame.each_leaf(Primitive::Ignore, value))
        }
        Kind::Cell { .. } if *of_storage == Primitive::Ignore => {
            Value::new(value.known.clone(), frame.each_leaf(Primitive::Ignore, value))
        }
        Kind::Cell { .. } => {
            let content = frame.load(value);
            let detached = detach(frame, &content, of_storage);
            Value::new(value.known.clone(), frame.each_leaf(Primitive::NewCell, &detached))
        }
        _ => value.clone(),
    }
}

/// `ignored(f)`: `f()`, where neither its value nor what it writes has a derivative.
fn ignored(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [function] = arguments else { return None };
    if frame.cx.differentiation == Differentiation::Off {
        return Some(frame.call(function, &[]));
    }
    let start = frame.statements.len();
    let result = call_as(frame, Differentiation::Ignored, function, &[]);
    if result.is_dead() {
        return Some(result);
    }
    let (dependence, mut pending) = (dependence_since(frame, start), vec![function.clone()]);
    while let Some(captured) = pending.pop() {
        let is_written =
            |cause| captured.leaves.iter().any(|&leaf| dependence.is_written(cause, leaf));
        match captured.kind() {
            Kind::Struct(..) => pending.extend(captured.parts()),
            Kind::Array { .. } if is_written(Port::Mutation) => {
                let detached = frame.each_leaf(Primitive::Detach, &captured);
                for (&array, copy) in captured.leaves.iter().zip(detached) {
                    frame.primitive(Primitive::Overwrite, vec![array, copy], 0);
                }
            }
            Kind::Array { .. } => {
                for column in nested_columns(&captured) {
                    if dependence.is_written_within(column.operand()) {
                        let detached = detach(frame, &column, &Primitive::Detach);
                        frame.call_base("overwrite_within!", &[column, detached]);
                    }
                }
            }
            Kind::Cell { .. } if is_written(Port::Assignment) || is_written(Port::Mutation) => {
                let content = frame.load(&captured);
                let detached = detach(frame, &content, &Primitive::Ignore);
                frame.store(&captured, &detached);
            }
            _ => {}
        }
    }
    Some(detach(frame, &result, &Primitive::Ignore))
}

/// `custom_rule(value, back)`, for a real number or an array of them. `back(cotangent)` gives a
/// tuple of the arguments and one of their cotangents, as `backward` takes them.
fn custom_rule(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value, back] = arguments else { return None };
    let result = stand_in(frame, Primitive::Placeholder, value);
    let seed = stand_in(frame, Primitive::Seed, &result);
    // The rule may write to its cotangent.
    let given = match value.kind() {
        Kind::Array { .. } => {
            Value::new(seed.known.clone(), frame.each_leaf(Primitive::Copy, &seed))
        }
        _ => seed.clone(),
    };
    let start = frame.statements.len();
    let pairs = call_as(frame, frame.cx.differentiation.in_rule(), back, &[given]);
    // The pullback is staged now, long before its cotangent is known.
    let is_outside = |it: &Action| matches!(it, Action::Primitive(it, _) if it.reaches_outside());
    if !pairs.is_dead() && frame.reaches(&frame.statements[start..], is_outside) {
        let what = "printing or streaming in a custom pullback or a `hook`";
        return Some(frame.unsupported(what, "print the gradient once it is returned"));
    }
    Some(ruled(frame, [result, seed], &pairs, &[]))
}

/// `library_rule(value, back)` is like `custom_rule`, but calls `back(result, cotangent)`. The
/// result has this same rule, so that every derivative of the pullback is right too.
///
/// `library_rule(value, back, direction, true)` calls `back(result, cotangent, drift, leak)`. The
/// *drift* is how the cotangent changes as the result moves in that direction. It is complete for
/// those linear functions of the cotangent that are zero at the *leak*. With `false`, the direction
/// only shows in the leaks of other rules.
fn library_rule(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value, back, more @ ..] = arguments else { return None };
    let takes_drift = more.get(1).and_then(Value::as_constant).is_some_and(|it| it.bits != 0);
    let mut chain = vec![stand_in(frame, Primitive::Placeholder, value)];
    for link in 0..if takes_drift { 3 } else { 1 } {
        chain.push(stand_in(frame, Primitive::Placeholder, &chain[link]));
    }
    let pairs = call_as(frame, frame.cx.differentiation.in_rule(), back, &chain);
    let partners = if takes_drift { chain.split_off(2) } else { vec![chain[1].clone()] };
    let paired = partners.into_iter().filter_map(|it| Some([it, more.first()?.clone()]));
    Some(ruled(frame, chain.try_into().ok()?, &pairs, &Vec::from_iter(paired)))
}

fn stand_in(frame: &mut Frame, primitive: Primitive, value: &Value) -> Value {
    let copy = frame.primitive(primitive, vec![value.operand()], 1);
    Value::new(value.known.widen_scalars(), copy)
}

/// `pairs` is what a pullback gave, and `more` are further pairs.
fn ruled(
    frame: &mut Frame,
    [result, seed]: [Value; 2],
    pairs: &Value,
    more: &[[Value; 2]],
) -> Value {
    if pairs.is_dead() {
        return pairs.clone();
    }
    let mut operands = vec![result.operand(), seed.operand()];
    for (side, half) in pairs.parts().iter().enumerate() {
        operands.extend(half.parts().iter().map(Value::operand));
        operands.extend(more.iter().map(|pair| pair[side].operand()));
    }
    Value::new(result.known, frame.primitive(Primitive::CustomRule, operands, 1))
}

impl Frame<'_> {
    /// Makes a differentiated call through the user's rule, if there is one for it.
    pub(in crate::infer) fn call_by_rule(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Option<Value> {
        let outer = self.cx.differentiation;
        let mut rules = self.cx.custom_rules.clone().into_iter().filter(|_| outer.is_on());
        let call = || std::iter::once(callee).chain(arguments);
        let rule = rules.find(|rule| {
            let before = rule.before.parts();
            let all = [&rule.function].into_iter().chain(&before).chain(call());
            self.cx.has_method(Type::tuple(all.map(|it| it.julia_type().clone()).collect()))
        })?;
        let call: Vec<_> = [&rule.before].into_iter().chain(call()).cloned().collect();
        // The rule's pullback lowers the order. Its value may be computed by another rule.
        self.cx.differentiation = Differentiation::Suspended { order: outer.order() };
        let result = self.call_with(&rule.apply, &call, keywords);
        self.cx.differentiation = outer;
        Some(result)
    }
}
