//! Carries a part of an array by itself, where a loop touches no other part.
//!
//! That turns `C[i, j] += A[i, k] * B[k, j]`, in a loop over `k`, into a sum and one write.

use super::Loop;
use super::plain::body_nodes;
use crate::graph::{Copies, Graph, Node, Op, WANTED};

/// The results of an equal loop, if any array allows that.
pub(super) fn promote(graph: &mut Graph, source: &Loop) -> Option<Vec<Node>> {
    let is_candidate = |&at: &usize| {
        let next = source.next[at];
        graph.is_small_update_of(next, source.carried[at])
            && graph.operands(next)[2..].iter().all(|&it| !graph.is_within(it, source.binder))
    };
    let mut positions: Vec<_> = (WANTED + 1..source.next.len()).filter(is_candidate).collect();
    if positions.is_empty() {
        return None;
    }
    let nodes = body_nodes(graph, source.binder, source.next.clone());
    positions.retain(|&at| touches_one_window(graph, source, &nodes, at));
    if positions.is_empty() {
        return None;
    }

    let (mut initial, mut next) = (source.initial.clone(), source.next.clone());
    for &at in &positions {
        let write = graph.definition(next[at]);
        let dims = graph.dims(write.operands[1]).to_vec();
        // A single element is carried as a scalar, which can be an accumulator.
        let shape = if dims.iter().all(|&size| size == 1) { &[][..] } else { &dims };
        let window = graph.dynamic_slice(initial[at], &write.operands[2..], &dims);
        (initial[at], next[at]) =
            (graph.reshape(window, shape), graph.reshape(write.operands[1], shape));
    }
    let binder = graph.new_binder(source.binder.depth);
    let (carried, mut copies) = (graph.carried_like(binder, &initial), Copies::default());
    for (at, (&old, &new)) in source.carried.iter().zip(&carried).enumerate() {
        if positions.contains(&at) {
            for &read in nodes
                .iter()
                .filter(|&&it| graph.operands(it).first() == Some(&old))
                .collect::<Vec<_>>()
            {
                if read != source.next[at] {
                    copies.insert(read, graph.reshape(new, &graph.definition(read).ty.dims));
                }
            }
        } else {
            graph.assume(new, graph.interval(old));
            copies.insert(old, new);
        }
    }
    let close = graph.reopen(binder);
    let next = graph.copy(&next, &mut copies, &|graph, node| graph.is_within(node, binder));
    close(graph);
    let mut results = graph.repeat(binder, &initial, &next?);
    for at in positions {
        let write = graph.definition(source.next[at]);
        let window = graph.reshape(results[at], &graph.definition(write.operands[1]).ty.dims);
        results[at] = graph.dynamic_update(source.initial[at], window, &write.operands[2..]);
    }
    Some(results)
}

/// Whether the array's one write is its only use, apart from reads of the same window before that.
fn touches_one_window(graph: &Graph, source: &Loop, nodes: &[Node], position: usize) -> bool {
    let (array, write) = (source.carried[position], source.next[position]);
    let [_, window, starts @ ..] = graph.operands(write) else { return false };
    let is_same_window = |node: Node| {
        graph.dims(node) == graph.dims(*window)
            && match graph.op(node) {
                Op::DynamicSlice => graph.operands(node)[1..] == *starts,
                Op::Slice(steps) => steps.iter().zip(starts).all(|(&(first, stride), &start)| {
                    stride == 1 && graph.known_int(start) == Some(first as i64)
                }),
                _ => false,
            }
    };
    let is_harmless = |&node: &Node| {
        let operands = graph.operands(node);
        !operands.contains(&write)
            && (!operands.contains(&array) || node == write || is_same_window(node))
    };
    nodes.iter().all(is_harmless)
        && source.next.iter().filter(|&&next| next == write || next == array).count() == 1
}
