//! Extends the CPU's `exp` and `log` to subnormal numbers, which XLA's own code takes for zero.

use crate::BinaryOp::{Add, Divide, Multiply, Subtract};
use crate::Elementwise::{Binary, Unary};
use crate::UnaryOp::{Exp, Log};
use crate::graph::{Graph, Node, Op};
use crate::{Comparison, ElementType, Scalar};

/// Adding this to an exponent in the tail is exact, and gives one whose power is normal.
const SHIFT: f64 = 64.0;

/// This takes every subnormal number to a normal one.
const SCALE: f64 = (1u64 << 60) as f64;

pub(super) fn needs_tail(graph: &Graph, node: Node) -> bool {
    match (graph.op(node), graph.element(node)) {
        // The logarithm of a `Float64` is the C library's.
        (Op::Elementwise(Unary(Exp)), ElementType::F64)
        | (Op::Elementwise(Unary(Exp | Log)), ElementType::F32) => true,
        _ => false,
    }
}

pub(super) fn with_tail(graph: &mut Graph, op: &Op, x: Node) -> Node {
    let least_normal = match graph.element(x) {
        ElementType::F64 => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE.into(),
    };
    let (function, start, into_range, back) = match op {
        Op::Elementwise(Unary(Exp)) => {
            (Exp, least_normal.ln().ceil(), (Add, SHIFT), (Multiply, (-SHIFT).exp()))
        }
        _ => (Log, least_normal, (Multiply, SCALE), (Subtract, SCALE.ln())),
    };
    let start = graph.number(x, start);
    let is_in_tail = graph.compare(Comparison::Less, x, start);
    let in_tail = |graph: &mut Graph, value: Node, (op, constant)| {
        let constant = graph.number(value, constant);
        let changed = graph.binary(op, value, constant);
        graph.select(is_in_tail, changed, value)
    };
    let moved = in_tail(graph, x, into_range);
    let value = graph.elementwise(Unary(function), &[moved]);
    let value = in_tail(graph, value, back);
    // XLA would repeat the last, cheap steps in each user. It never repeats a division, and LLVM
    // drops this one.
    let like = graph.definition(value);
    let one = graph.filled(Scalar::from_f64(like.ty.element, 1.0), &like.ty.dims);
    graph.push(Op::Elementwise(Binary(Divide)), vec![value, one], like.ty.element, &like.ty.dims)
}
