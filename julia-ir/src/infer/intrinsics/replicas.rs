//! Intrinsics for functions that run as replicas.

use julia_program::{ElementType, Primitive};

use super::Intrinsic::{self, Concrete};
use crate::infer::Frame;
use crate::value::{Abstract, Value};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(Concrete(match name {
        "replica_count" => |frame, _| integer(frame, Primitive::ReplicaCount),
        "replica_index" => |frame, _| integer(frame, Primitive::ReplicaIndex),
        "cross_replica_sum" => cross_replica_sum,
        _ => return None,
    }))
}

fn integer(frame: &mut Frame, primitive: Primitive) -> Option<Value> {
    Some(Value::new(Abstract::scalar(ElementType::I64), frame.primitive(primitive, Vec::new(), 1)))
}

/// `cross_replica_sum(x)`, for a real number or an array of them.
fn cross_replica_sum(frame: &mut Frame, arguments: &[Value]) -> Option<Value> {
    let [value] = arguments else { return None };
    let sum = frame.primitive(Primitive::CrossReplicaSum, vec![value.operand()], 1);
    Some(Value::new(value.known.widen_scalars(), sum))
}
