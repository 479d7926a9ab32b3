//! Prints what [keeps updates in place](crate::passes::plan::in_place).

use super::syntax::{scalar_type, shaped_type};
use super::{Printed, Printer};
use crate::graph::{Node, Op};
use crate::passes::plan::in_place::{Hold, Read};
use crate::text::list;
use crate::{BinaryOp, ElementType, Scalar};

impl Printer<'_> {
    /// Prints any node but an `If` or a `While`.
    pub(super) fn ordered_operation(&mut self, node: Node) -> Printed {
        if matches!(self.graph.op(node), Op::DynamicUpdate | Op::Put(..)) {
            return self.write(node);
        }
        let printed = self.operation(node);
        match self.plan.ordering.held_reads.get(&node) {
            Some(Hold::Pinned) => self.pinned(printed, node),
            Some(Hold::Unshared) => self.unshared(printed, self.graph.element(node)),
            None => printed,
        }
    }

    /// The same element, through an operation that XLA fuses only into its one user.
    fn unshared(&mut self, value: Printed, element: ElementType) -> Printed {
        let ty = value.ty.clone();
        let vector = self.apply("stablehlo.reshape", &[value], "", &shaped_type(element, &[1]));
        let same = self.through(
            ("stablehlo.reduce", "dimensions = array<i64: 0>"),
            vector,
            element,
            [&[1], &[]],
        );
        self.apply("stablehlo.reshape", &[same], "", &ty)
    }

    /// The same value, through an operation that XLA does not fuse. A barrier is gone by then.
    fn pinned(&mut self, value: Printed, like: Node) -> Printed {
        let (element, dims) = (self.graph.element(like), self.graph.dims(like));
        if !dims.is_empty() {
            return self.pinned_array(value, element, dims);
        }
        // A window needs a dimension to move along.
        let vector = self.apply("stablehlo.reshape", &[value], "", &shaped_type(element, &[1]));
        let same = self.pinned_array(vector, element, &[1]);
        self.apply("stablehlo.reshape", &[same], "", &scalar_type(element))
    }

    fn pinned_array(&mut self, value: Printed, element: ElementType, dims: &[usize]) -> Printed {
        let window = format!("window_dimensions = array<i64: {}>", list(vec![1; dims.len()]));
        self.through(("stablehlo.reduce_window", &window), value, element, [dims; 2])
    }

    /// Applies a reduction that changes no bit, given the dimensions before and after it.
    fn through(
        &mut self,
        (name, attributes): (&str, &str),
        value: Printed,
        element: ElementType,
        [before, after]: [&[usize]; 2],
    ) -> Printed {
        // Even an integer changes its type. XLA would fuse an earlier write into a bare read, which
        // then reads the old contents after all.
        let is_as_wide =
            |&it: &ElementType| it != element && it.is_integer() && it.bits() == element.bits();
        let (bits, cast) = match ElementType::ALL.into_iter().find(is_as_wide) {
            _ if element.is_complex() => return value,
            Some(integer) if element != ElementType::Bool => (integer, "stablehlo.bitcast_convert"),
            _ => (ElementType::U8, "stablehlo.convert"),
        };
        let value = self.apply(cast, &[value], "", &shaped_type(bits, before));
        let operands = [value, self.scalar(Scalar::zero(bits))];
        let (combine, ty) = ((Some(BinaryOp::Or), bits), shaped_type(bits, after));
        let same = self.combining(name, &operands, attributes, combine, &ty);
        self.apply(cast, &[same], "", &shaped_type(element, after))
    }

    fn write(&mut self, node: Node) -> Printed {
        let nodes = self.graph.operands(node);
        let mut operands = self.all_values(nodes);
        for (position, (operand, &source)) in operands.iter_mut().zip(nodes).enumerate() {
            if self.plan.ordering.pinned_operands.contains(&(node, position)) {
                *operand = self.pinned(operand.clone(), source);
            }
        }
        if let Some(never) = self.after_reads(node) {
            let index = if *self.graph.op(node) == Op::DynamicUpdate { 2 } else { 1 };
            let dims = self.graph.dims(nodes[index]);
            let zero =
                self.apply("stablehlo.convert", &[never], "", &scalar_type(ElementType::I64));
            let ty = shaped_type(ElementType::I64, dims);
            let zeros = self.apply("stablehlo.broadcast_in_dim", &[zero], ", dims = []", &ty);
            operands[index] = self.uniform("stablehlo.add", &[operands[index].clone(), zeros]);
        }
        self.operation_on(node, &operands)
    }

    /// The same `Bool`, for a branch or a loop that may write, and so has to wait for the reads.
    pub(super) fn ordered_flag(&mut self, node: Node, flag: Printed) -> Printed {
        match self.after_reads(node) {
            Some(never) => self.uniform("stablehlo.or", &[flag, never]),
            None => flag,
        }
    }

    /// A false `Bool` that depends on all the reads that the node waits for, if there are any.
    fn after_reads(&mut self, node: Node) -> Option<Printed> {
        let wait = self.plan.ordering.waits.get(&node)?;
        let mut earlier = wait.earlier.map(|waiter| self.waited[&waiter].clone());
        for &read in &wait.reads {
            let (value, like) = match read {
                Read::Value(read) => (self.values[&read].clone(), read),
                Read::Result(owner, at) => {
                    (self.results[&(owner, at)].clone(), self.graph.halves(owner)[0][at])
                }
            };
            let element = self.first_element(value, like);
            let operands = [self.barrier(&element), self.barrier(&element)];
            let flag = scalar_type(ElementType::Bool);
            let never = self.apply("stablehlo.compare LT,", &operands, "", &flag);
            earlier = Some(match earlier {
                Some(earlier) => self.uniform("stablehlo.or", &[earlier, never]),
                None => never,
            });
        }
        self.waited.extend(earlier.clone().map(|never| (node, never)));
        earlier
    }

    fn first_element(&mut self, mut value: Printed, like: Node) -> Printed {
        let (element, rank) = (self.graph.element(like), self.graph.dims(like).len());
        if self.graph.count(like) > 1 {
            let (ranges, ty) = (list(vec!["0:1"; rank]), shaped_type(element, &vec![1; rank]));
            value = self.apply("stablehlo.slice", &[value], &format!(" [{ranges}]"), &ty);
        }
        self.apply("stablehlo.reshape", &[value], "", &scalar_type(element))
    }
}
