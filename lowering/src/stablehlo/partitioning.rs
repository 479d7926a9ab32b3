//! Keeps XLA's partitioner to what its collectives do exactly.
//!
//! It fetches elements from other shards by adding zeros to them, which turns `-0.0` into `0.0`,
//! and its maximum across devices drops NaN. So floats go through those operations as integers.
//! It gathers an axis in that way too if at most half of the devices have any of it. So no float
//! stays sharded along such a short axis.

use super::syntax::shaped_type;
use super::{Printed, Printer};
use crate::BinaryOp::{And, Max, Min, Or, Xor};
use crate::graph::{Node, Op};
use crate::text::list;
use crate::{BinaryOp, ElementType, Placement, Scalar};

impl Printer<'_> {
    pub(super) fn partitioned_operation(&mut self, node: Node, operands: &[Printed]) -> Printed {
        let (element, mut operands) = (self.graph.element(node), operands.to_vec());
        let extreme = match *self.graph.op(node) {
            Op::Reduce(op @ (Max | Min), _) | Op::Put(_, Some(op @ (Max | Min))) => Some(op),
            Op::Slice(_) | Op::DynamicSlice | Op::Concatenate(_) | Op::Take(_) => None,
            Op::Put(_, None) => None,
            Op::Input(index) => {
                let input = self.operation_as(node, &[], element);
                return self.gathered_along_short_axes(
                    input,
                    node,
                    self.distribution.map(|it| &*it.inputs[index]),
                );
            }
            Op::ReduceWindow(Max | Min, ref windows) => {
                let is_pooled = |axis: &usize| windows[*axis].size > 1;
                let axes = self.short_axes(node).filter(is_pooled).collect();
                operands[0] = self.whole_along(axes, &operands[0], windows.len());
                return self.operation_as(node, &operands, element);
            }
            // No collective combines bits in these ways.
            Op::Reduce(op @ (And | Or | Xor), _) if op == Xor || element.is_integer() => {
                operands[0] = self.replicated(&operands[0]);
                return self.operation_as(node, &operands, element);
            }
            _ => return self.operation_as(node, &operands, element),
        };
        let Some(bits) = element.integer_of_bits() else {
            return self.operation_as(node, &operands, element);
        };
        for (operand, &source) in operands.iter_mut().zip(self.graph.operands(node)) {
            if self.graph.element(source) == element {
                *operand = self.as_integers(operand, bits, self.graph.dims(source), extreme);
            }
        }
        let (mut result, dims) = (self.operation_as(node, &operands, bits), self.graph.dims(node));
        if extreme.is_some() {
            result = self.with_negatives_flipped(result, bits, dims);
        }
        // Left on a few of the devices, it would be fetched from there as floats.
        if self.graph.count(node) < self.partitions {
            result = self.replicated(&result);
        } else if matches!(self.graph.op(node), Op::Slice(_) | Op::DynamicSlice | Op::Take(_)) {
            result = self.whole_along(self.short_axes(node).collect(), &result, dims.len());
        }
        self.apply("stablehlo.bitcast_convert", &[result], "", &shaped_type(element, dims))
    }

    /// An input or an output, apart from a `placement` that XLA would otherwise spread to others.
    pub(super) fn gathered_along_short_axes(
        &mut self,
        floats: Printed,
        node: Node,
        placement: Option<&Placement>,
    ) -> Printed {
        let (Some(placement @ Placement::Tiled { grid, .. }), Some(bits)) =
            (placement, self.graph.element(node).integer_of_bits())
        else {
            return floats;
        };
        let dims = self.graph.dims(node);
        let axes: Vec<_> = (0..dims.len()).filter(|&axis| dims[axis] <= grid[axis] / 2).collect();
        if axes.is_empty() || dims.contains(&0) {
            return floats;
        }
        let mut integers = self.as_integers(&floats, bits, dims, None);
        if matches!(self.graph.op(node), Op::Input(_)) {
            integers = self.constrained(&integers, &placement.sharding(), "");
        }
        let whole = self.whole_along(axes, &integers, dims.len());
        self.apply("stablehlo.bitcast_convert", &[whole], "", &floats.ty)
    }

    fn short_axes(&self, node: Node) -> impl Iterator<Item = usize> {
        let dims = self.graph.dims(node);
        (0..dims.len()).filter(|&axis| dims[axis] <= self.partitions / 2)
    }

    /// The bits of floats. For an `extreme` they are in the floats' order, and any NaN wins.
    fn as_integers(
        &mut self,
        floats: &Printed,
        bits: ElementType,
        dims: &[usize],
        extreme: Option<BinaryOp>,
    ) -> Printed {
        let (ty, pair) = (&shaped_type(bits, dims), [floats.clone(), floats.clone()]);
        let integers = self.apply("stablehlo.bitcast_convert", &pair[..1], "", ty);
        let Some(op) = extreme else { return integers };
        let keys = self.with_negatives_flipped(integers, bits, dims);
        let flags = shaped_type(ElementType::Bool, dims);
        let is_nan = self.apply("stablehlo.compare NE,", &pair, "", &flags);
        // Both ends of the integers' range stand for a NaN.
        let winner = self.filled(if op == Max { Min } else { Max }.identity(bits), ty);
        self.apply("stablehlo.select", &[is_nan, winner, keys], "", ty)
    }

    /// Turns a sign and a magnitude into an integer of the same order, and back.
    fn with_negatives_flipped(&mut self, x: Printed, bits: ElementType, dims: &[usize]) -> Printed {
        let [zero, magnitude] =
            [Scalar::zero(bits), Min.identity(bits)].map(|it| self.filled(it, &x.ty));
        let flags = shaped_type(ElementType::Bool, dims);
        let is_negative = self.apply("stablehlo.compare LT,", &[x.clone(), zero], "", &flags);
        let flipped = self.uniform("stablehlo.xor", &[x.clone(), magnitude]);
        self.apply("stablehlo.select", &[is_negative, flipped, x.clone()], "", &x.ty)
    }

    /// The indices of a scatter. The partitioner pads uneven shards of them with an `Int32`, and
    /// aborts if they have another type.
    pub(super) fn scatter_indices(&mut self, scatter: Node, indices: &Printed) -> Printed {
        if self.partitions == 1 {
            return indices.clone();
        }
        let [sizes, dims] = [0, 1].map(|at| self.graph.dims(self.graph.operands(scatter)[at]));
        let highest = i64::from(i32::MAX);
        if sizes.iter().any(|&size| size as i64 > highest) {
            return self.replicated(indices);
        }
        // What is out of bounds stays so.
        let [low, high] = [-1, highest].map(|bound| self.scalar(Scalar::int(bound)));
        let clamped = self.apply("stablehlo.clamp", &[low, indices.clone(), high], "", &indices.ty);
        self.apply("stablehlo.convert", &[clamped], "", &shaped_type(ElementType::I32, dims))
    }

    fn replicated(&mut self, value: &Printed) -> Printed {
        self.constrained(value, "{replicated}", "")
    }

    /// XLA chooses how the other axes are sharded.
    fn whole_along(&mut self, axes: Vec<usize>, value: &Printed, rank: usize) -> Printed {
        let free: Vec<_> = (0..rank).filter(|axis| !axes.contains(axis)).collect();
        match free.len() {
            0 => self.replicated(value),
            count if count == rank => value.clone(),
            _ => {
                let free = list(free).replace(' ', "");
                self.constrained(
                    value,
                    "{replicated}",
                    &format!("backend_config = \"unspecified_dims=[{free}]\", "),
                )
            }
        }
    }

    fn constrained(
        &mut self,
        Printed { name, ty, .. }: &Printed,
        sharding: &str,
        more: &str,
    ) -> Printed {
        let attributes = format!("{{{more}mhlo.sharding = \"{sharding}\"}}");
        self.define(
            &format!("stablehlo.custom_call @Sharding({name}) {attributes} : ({ty}) -> {ty}"),
            ty,
        )
    }
}
