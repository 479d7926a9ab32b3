//! Finds the products whose weights are converted, and perhaps scaled, only to be multiplied. A
//! routine does that as it reads them, so they are never stored wide.

use super::call;
use super::products::Axes;
use crate::graph::{Graph, Node, Op, count};
use crate::{BinaryOp, ElementType, Elementwise, NarrowProduct, Routine, Scales, WeightFormat};

pub(super) fn product(graph: &mut Graph, axes: &Axes, factors: [Node; 2]) -> Option<Node> {
    let element = graph.element(factors[0]);
    if axes.size(&axes.shared) != 1 || element == ElementType::F64 {
        return None;
    }
    let found = |side: usize| {
        let [_, own, summed] = axes.groups(side);
        Some((side, Weights::of(graph, Reading::new(graph, factors[side], [&summed, &own]))?))
    };
    let (side, weights) = (0..2).filter_map(found).max_by_key(|it| axes.size(&axes.own[it.0]))?;
    let [rows, columns] = [1 - side, side].map(|it| axes.size(&axes.own[it]));
    let Weights { stored, format, is_transposed, scales } = weights;
    let scales_layout = scales.map(|it| it.1);
    let routine = Routine::NarrowProduct(NarrowProduct {
        rows,
        columns,
        depth: axes.depth,
        format,
        is_transposed,
        scales: scales_layout,
    });
    let inputs = graph.arrange(factors[1 - side], &axes.groups(1 - side).concat());
    let inputs = graph.convert(inputs, ElementType::F32);
    let order = [&axes.shared[..], &axes.own[1 - side], &axes.own[side]].concat();
    let dims: Vec<_> = order.iter().map(|&axis| axes.dims[axis]).collect();
    let result = match scales {
        Some((scales, _)) => {
            let scales = graph.convert(scales, ElementType::F32);
            call(graph, routine, &[inputs, stored, scales], &dims)
        }
        None => call(graph, routine, &[inputs, stored], &dims),
    };
    let result = graph.convert(result, element);
    Some(graph.place(result, order, axes.dims))
}

struct Weights {
    stored: Node,
    format: WeightFormat,
    is_transposed: bool,
    scales: Option<(Node, Scales)>,
}

impl Weights {
    fn of(graph: &Graph, reading: Reading) -> Option<Self> {
        let reading = reading.past_layouts(graph);
        let is_single = graph.element(reading.node) == ElementType::F32;
        if !is_single
            || *graph.op(reading.node) != Op::Elementwise(Elementwise::Binary(BinaryOp::Multiply))
        {
            return Self::unscaled(graph, reading);
        }
        [[0, 1], [1, 0]].into_iter().find_map(|sides| {
            let [numbers, scales] = sides.map(|side| reading.of_operand(graph, side));
            let weights = Self::unscaled(graph, numbers)?;
            let scales = scales.past_conversion(graph);
            let layout =
                scales.as_scales().filter(|it| weights.is_transposed || it.steps[1] == 1)?;
            Some(Self { scales: Some((scales.node, layout)), ..weights })
        })
    }

    fn unscaled(graph: &Graph, reading: Reading) -> Option<Self> {
        let reading = reading.past_conversion(graph);
        let (format, reading) = match graph.element(reading.node) {
            ElementType::BF16 => (WeightFormat::BFloat16, reading),
            ElementType::F16 => (WeightFormat::Float16, reading),
            ElementType::I8 => match reading.past_shift(graph, BinaryOp::ShiftRightArithmetic) {
                Some(high) => match high.past_shift(graph, BinaryOp::ShiftLeft) {
                    Some(low) => (WeightFormat::LowHalf, low),
                    None => (WeightFormat::HighHalf, high),
                },
                None => (WeightFormat::Int8, reading),
            },
            _ => return None,
        };
        let one_digit = |digits: &[Digit]| match *digits {
            [] => Some(Digit { size: 1, step: 1 }),
            [only] => Some(only),
            _ => None,
        };
        let (terms, columns) = (one_digit(&reading.indices[0])?, one_digit(&reading.indices[1])?);
        let is_transposed = terms.step == 1 && (columns.size == 1 || columns.step == terms.size);
        let is_plain = columns.step == 1 && (terms.size == 1 || terms.step == columns.size);
        (is_transposed || is_plain).then_some(Self {
            stored: reading.node,
            format,
            is_transposed,
            scales: None,
        })
    }
}

/// A part of an index, and how far it moves among an array's elements in row-major order.
#[derive(Clone, Copy)]
struct Digit {
    size: usize,
    step: usize,
}

/// Where a matrix of [terms, columns] has its elements in a node. Each of the two indices is a
/// number with several digits, the highest first.
#[derive(Clone)]
struct Reading {
    node: Node,
    indices: [Vec<Digit>; 2],
}

impl Reading {
    fn new(graph: &Graph, node: Node, axes: [&[usize]; 2]) -> Self {
        let dims = graph.dims(node);
        let digit = |&axis: &usize| Digit { size: dims[axis], step: count(&dims[axis + 1..]) };
        Self { node, indices: axes.map(|axes| merged(axes.iter().map(digit))) }
    }

    fn of_operand(&self, graph: &Graph, position: usize) -> Self {
        Self { node: graph.operands(self.node)[position], ..self.clone() }.past_layouts(graph)
    }

    fn past_layouts(mut self, graph: &Graph) -> Self {
        loop {
            match graph.op(self.node) {
                Op::Reshape | Op::Marked(_) => {}
                Op::View(axes) => {
                    let through =
                        |digits: &Vec<Digit>| through_view(graph, self.node, axes, digits);
                    let [Some(terms), Some(columns)] = self.indices.each_ref().map(through) else {
                        return self;
                    };
                    self.indices = [terms, columns];
                }
                _ => return self,
            }
            self.node = graph.operands(self.node)[0];
        }
    }

    /// To `Float32`, from a narrower type.
    fn past_conversion(self, graph: &Graph) -> Self {
        let widens = *graph.op(self.node)
            == Op::Elementwise(Elementwise::Convert(ElementType::F32))
            && graph.element(graph.operands(self.node)[0]).bits() < 32;
        if widens { self.of_operand(graph, 0) } else { self }
    }

    /// By half a byte.
    fn past_shift(&self, graph: &Graph, shift: BinaryOp) -> Option<Self> {
        let is_shift = *graph.op(self.node) == Op::Elementwise(Elementwise::Binary(shift))
            && graph.known(graph.operands(self.node)[1]).is_some_and(|it| it.bits == 4);
        is_shift.then(|| self.of_operand(graph, 0))
    }

    fn as_scales(&self) -> Option<Scales> {
        let across = match self.indices[1][..] {
            [] => 1,
            [only] => only.step,
            _ => return None,
        };
        match self.indices[0][..] {
            [Digit { size, step: 0 }] => Some(Scales { block: size, steps: [0, across] }),
            [blocks, Digit { size, step: 0 }] if size.is_multiple_of(Scales::GRAIN) => {
                Some(Scales { block: size, steps: [blocks.step, across] })
            }
            _ => None,
        }
    }
}

/// The same digits in the operand of a view. `None` if one cannot be cut where the view's axes meet.
fn through_view(
    graph: &Graph,
    view: Node,
    axes: &[Option<usize>],
    digits: &[Digit],
) -> Option<Vec<Digit>> {
    let (dims, source) = (graph.dims(view), graph.dims(graph.operands(view)[0]));
    let mut lowest_first = Vec::new();
    for &Digit { mut size, mut step } in digits.iter().rev() {
        while step > 0 && size > 1 {
            let axis = (0..dims.len()).rev().find(|&axis| count(&dims[axis..]) > step)?;
            let (unit, end) = (count(&dims[axis + 1..]), count(&dims[axis..]));
            let within = size.min(end / step);
            if !step.is_multiple_of(unit)
                || !end.is_multiple_of(step * within)
                || !size.is_multiple_of(within)
            {
                return None;
            }
            let from = axes.iter().position(|&to| to == Some(axis)).filter(|&it| source[it] > 1);
            let source_unit = from.map_or(0, |from| count(&source[from + 1..]));
            lowest_first.push(Digit { size: within, step: step / unit * source_unit });
            (size, step) = (size / within, step * within);
        }
        lowest_first.push(Digit { size, step: 0 });
    }
    Some(merged(lowest_first.into_iter().rev()))
}

/// With as few digits as give the same places.
fn merged(digits: impl Iterator<Item = Digit>) -> Vec<Digit> {
    let mut kept: Vec<Digit> = Vec::new();
    for digit in digits.filter(|it| it.size > 1) {
        match kept.last_mut() {
            Some(higher) if higher.step == digit.step * digit.size => {
                *higher = Digit { size: higher.size * digit.size, ..digit };
            }
            _ => kept.push(digit),
        }
    }
    kept
}
