//! Parts a node into what has to be the same at every size, and the numbers that need not be.

use crate::graph::{Graph, Mark, Node, Op, Window};
use crate::{ElementType, Scalar};

/// A longer one is data, and not a list of sizes.
const LONGEST_VARYING_LITERAL: usize = 16;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Form {
    /// With its numbers blanked. `None` for a loop or one of its values, whose binder has a number.
    op: Option<Op>,
    /// The binder's depth, and the position of a carried value.
    in_loop: Option<(u32, Option<usize>)>,
    element: ElementType,
    rank: usize,
    operands: usize,
}

/// The form, and the numbers that follow the node's dimensions.
pub(super) fn split(graph: &Graph, node: Node) -> (Form, Vec<u64>) {
    let (mut op, dims) = (graph.op(node).clone(), graph.dims(node));
    let (mut numbers, mut in_loop) = (Vec::new(), None);
    match &mut op {
        Op::Constant(scalar) => {
            numbers.push(scalar.bits);
            *scalar = Scalar::zero(scalar.element);
        }
        Op::Literal(elements) if elements.len() <= LONGEST_VARYING_LITERAL => {
            numbers = std::mem::replace(elements, vec![0; dims[0]]);
        }
        Op::Slice(steps) => {
            for ((start, stride), &size) in steps.iter_mut().zip(dims) {
                numbers.push(std::mem::take(start) as u64);
                *stride = if size == 1 { 1 } else { *stride };
            }
        }
        Op::Pad(padding) => {
            numbers.extend(padding.iter_mut().map(|sides| std::mem::take(sides).0 as u64));
        }
        Op::ReduceWindow(_, windows) => {
            let lengths = graph.dims(graph.operands(node)[0]);
            windows.iter_mut().zip(lengths).for_each(|(it, &length)| blank(it, length));
        }
        // The kernel's dimensions tell the sizes of the windows.
        Op::Convolution { windows, .. } => {
            windows.iter_mut().for_each(|it| (it.size, it.padding[1]) = (0, 0));
        }
        Op::Marked(mark) => *mark = Mark::Detached,
        Op::While(binder) => in_loop = Some((binder.depth, None)),
        Op::Carried(binder, position) => in_loop = Some((binder.depth, Some(*position))),
        _ => {}
    }
    let (element, operands) = (graph.element(node), graph.operands(node).len());
    let op = in_loop.is_none().then_some(op);
    (Form { op, in_loop, element, rank: dims.len(), operands }, numbers)
}

/// The padding at the end only decides how many windows there are, which the dimensions tell too.
/// The window of a running reduction is as long as its axis, and may be longer.
fn blank(window: &mut Window, length: usize) {
    let rest = length as i64 - 1;
    let running = |padding| Window { size: length, padding, ..Window::UNIT };
    *window = match [[rest, 0], [0, rest]].iter().position(|&it| *window == running(it)) {
        Some(direction) if length > 1 => Window { size: 0, stride: direction, ..Window::UNIT },
        _ => Window { padding: [window.padding[0], 0], ..*window },
    };
}
