//! Prints the operations of replicas.

use super::syntax::scalar_type;
use super::{Printed, Printer};
use crate::{BinaryOp, ElementType};

impl Printer<'_> {
    pub(super) fn replica_index(&mut self, ty: &str) -> Printed {
        let narrow = scalar_type(ElementType::U32);
        let index = self.define(&format!("stablehlo.replica_id : {narrow}"), &narrow);
        self.apply("stablehlo.convert", &[index], "", ty)
    }

    pub(super) fn all_reduce(
        &mut self,
        op: BinaryOp,
        element: ElementType,
        x: &Printed,
    ) -> Printed {
        // No groups means one group of all replicas.
        let groups = "replica_groups = dense<> : tensor<0x0xi64>";
        let operands = std::slice::from_ref(x);
        self.combining("stablehlo.all_reduce", operands, groups, (Some(op), element), &x.ty)
    }
}
