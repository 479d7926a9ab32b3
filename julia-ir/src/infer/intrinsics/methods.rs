//! Intrinsics that ask about methods, or choose one.

use super::Intrinsic::{self, Concrete, Generic};
use crate::infer::Frame;
use crate::infer::dispatch::Choice;
use crate::types::{Match, Type, match_signature};
use crate::value::Value;

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "calls_user_method" => Concrete(calls_user_method),
        "applicable" => Concrete(applicable),
        "has_method" => Concrete(|frame, a| {
            let call = declared_call(a.first()?, a.get(1)?)?;
            Some(Value::bool(frame.cx.has_method(call)))
        }),
        "invoke" => Concrete(invoke),
        "result_type" => Generic(result_type),
        _ => return None,
    })
}

/// `calls_user_method(f, arguments...)`: whether the user wrote the method for that call.
fn calls_user_method(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let call = Type::tuple(arguments.iter().map(|value| value.julia_type().clone()).collect());
    Some(Value::bool(match &*frame.cx.dispatch(call, false) {
        Choice::Found(method, _) => frame.is_user_method(method),
        _ => false,
    }))
}

fn applicable(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let is_intrinsic = frame.cx.intrinsic_of(arguments.first()?).is_some();
    let call = Type::tuple(arguments.iter().map(|value| value.julia_type().clone()).collect());
    Some(Value::bool(is_intrinsic || frame.cx.has_method(call)))
}

fn declared_call(callee: &Value, types: &Value) -> Option<Type> {
    let types = types.as_type().filter(|it| it.is_tuple() && !it.is_open())?;
    let call = [std::slice::from_ref(callee.julia_type()), types.parameters()].concat();
    Some(Type::tuple(call).for_all(&types.bound_variables()))
}

/// `invoke(f, Tuple{...}, keywords, arguments...)`: calls the user's method for those types.
fn invoke(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [callee, types, keywords, arguments @ ..] = arguments else { return None };
    let keywords: Vec<_> =
        keywords.julia_type().field_names().into_iter().zip(keywords.parts()).collect();
    let choice = frame.cx.dispatch(declared_call(callee, types)?, !keywords.is_empty());
    let Choice::Found(method, _) = &*choice else { return None };
    if !frame.is_user_method(method) {
        return Some(frame.unsupported("`invoke` of a library's method", "convert the arguments"));
    }
    let signature = frame.cx.signature(method)?;
    let given = std::iter::once(callee).chain(arguments).map(|it| it.julia_type().clone());
    let given = Type::tuple(given.collect());
    let Match::Yes(bindings) = match_signature(&given, &signature.tuple, &signature.variables)
    else {
        return None;
    };
    Some(match frame.keyword_problem(method, callee, arguments, &keywords) {
        Some(problem) => frame.fail(problem),
        None => frame.invoke(method, &bindings, callee, arguments, &keywords),
    })
}

/// `result_type(f, arguments...)`: the type that the call would give. It is not made.
fn result_type(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let (function, arguments) = arguments.split_first()?;
    let result = frame.probe(|frame| frame.call(function, arguments));
    if result.is_failed() {
        return Some(frame.call(function, arguments));
    }
    Some(Value::of_type(result.julia_type().clone()))
}
