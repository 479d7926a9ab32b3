//! Prints views as transposes, reshapes and broadcasts.

use super::syntax::shaped_type;
use super::{Printed, Printer};
use crate::graph::Node;
use crate::text::list;

impl Printer<'_> {
    pub(super) fn view(
        &mut self,
        node: Node,
        axes: &[Option<usize>],
        operand: &Printed,
        ty: &str,
    ) -> Printed {
        let graph = self.graph;
        if let Some(order) = graph.transposition(node) {
            return self.transpose(operand.clone(), &order, ty);
        }
        let mut axes: Vec<_> = axes.iter().flatten().copied().collect();
        let type_along = |axes: &[usize]| {
            let dims: Vec<_> = axes.iter().map(|&axis| graph.dims(node)[axis]).collect();
            shaped_type(graph.element(node), &dims)
        };
        let mut value = operand.clone();
        if !axes.is_sorted() {
            value = self.reshape(value, &type_along(&axes));
            let order = axes.clone();
            axes.sort_unstable();
            value = self.transpose(value, &order, &type_along(&axes));
        }
        if !graph.repeats(node) {
            return self.reshape(value, ty);
        }
        let value = self.reshape(value, &type_along(&axes));
        self.apply(
            "stablehlo.broadcast_in_dim",
            &[value],
            &format!(", dims = [{}]", list(axes)),
            ty,
        )
    }

    /// A kernel as [spatial..., channels, outputs]. Inside a loop, XLA's CPU compiler gives any
    /// other order naive code.
    pub(super) fn taps_first(&mut self, kernel: Node) -> Printed {
        let (graph, rank) = (self.graph, self.graph.dims(kernel).len());
        let (base, axes) = match graph.transposition(kernel) {
            Some(axes) => (graph.operands(kernel)[0], axes),
            None => (kernel, (0..rank).collect()),
        };
        let place = |&axis: &usize| if axis < 2 { rank - 1 - axis } else { axis - 2 };
        let (value, order) = (self.value(base), axes.iter().map(place).collect::<Vec<_>>());
        if order.is_sorted() {
            return value;
        }
        let dims: Vec<_> = (2..rank).chain([1, 0]).map(|axis| graph.dims(kernel)[axis]).collect();
        self.transpose(value, &order, &shaped_type(graph.element(kernel), &dims))
    }

    fn reshape(&mut self, value: Printed, ty: &str) -> Printed {
        if value.ty == ty { value } else { self.apply("stablehlo.reshape", &[value], "", ty) }
    }

    /// Sorts the dimensions by their entries in `order`.
    fn transpose(&mut self, value: Printed, order: &[usize], ty: &str) -> Printed {
        let mut sources: Vec<_> = (0..order.len()).collect();
        sources.sort_unstable_by_key(|&source| order[source]);
        self.apply("stablehlo.transpose", &[value], &format!(", dims = [{}]", list(sources)), ty)
    }
}
