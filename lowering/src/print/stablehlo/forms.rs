//! The forms in which operations are written.

use super::syntax::{binary_name, literal, scalar_type};
use super::{Printed, Printer, names, types};
use crate::text::list;
use crate::{BinaryOp, ElementType, Scalar};

impl Printer<'_> {
    pub(super) fn constant(&mut self, literal: &str, ty: &str) -> Printed {
        self.define(&format!("stablehlo.constant dense<{literal}> : {ty}"), ty)
    }

    pub(super) fn scalar(&mut self, scalar: Scalar) -> Printed {
        self.constant(&literal(scalar), &scalar_type(scalar.element))
    }

    pub(super) fn filled(&mut self, value: Scalar, ty: &str) -> Printed {
        self.constant(&literal(value), ty)
    }

    /// `name %a, %b<attributes> : (types) -> type`.
    pub(super) fn apply(
        &mut self,
        name: &str,
        operands: &[Printed],
        attributes: &str,
        ty: &str,
    ) -> Printed {
        self.define(
            &format!("{name} {}{attributes} : ({}) -> {ty}", names(operands), types(operands)),
            ty,
        )
    }

    /// An operation whose operands and result have one type.
    pub(super) fn uniform(&mut self, name: &str, operands: &[Printed]) -> Printed {
        self.define(&format!("{name} {} : {}", names(operands), operands[0].ty), &operands[0].ty)
    }

    /// MLIR's generic form.
    pub(super) fn generic(
        &mut self,
        name: &str,
        operands: &[Printed],
        attributes: &str,
        ty: &str,
    ) -> Printed {
        let signature = format!("({}) -> {ty}", types(operands));
        self.define(&format!("\"{name}\"({}) {{{attributes}}} : {signature}", names(operands)), ty)
    }

    pub(super) fn barrier(&mut self, Printed { name, ty }: &Printed) -> Printed {
        self.define(&format!("stablehlo.optimization_barrier {name} : {ty}"), ty)
    }

    /// Starts the region of a reduction, scatter or sort, and gives its arguments.
    pub(super) fn open_block(&mut self, head: &str, elements: &[ElementType]) -> Vec<Printed> {
        let arguments: Vec<_> = elements.iter().map(|&it| self.fresh(scalar_type(it))).collect();
        self.line(&format!("{head} ({{"));
        self.line(&format!(
            "^bb0({}):",
            list(arguments.iter().map(|it| format!("{}: {}", it.name, it.ty)))
        ));
        self.depth += 1;
        arguments
    }

    pub(super) fn close_block(
        &mut self,
        result: Printed,
        attributes: &str,
        operands: &[Printed],
        ty: &str,
    ) {
        self.terminate("stablehlo.return", &[result]);
        self.depth -= 1;
        self.located_line(&format!("}}) {{{attributes}}} : ({}) -> ({ty})", types(operands)));
    }

    /// An operation whose region combines two elements, or keeps the second.
    pub(super) fn combining(
        &mut self,
        name: &str,
        operands: &[Printed],
        attributes: &str,
        (op, element): (Option<BinaryOp>, ElementType),
        ty: &str,
    ) -> Printed {
        let result = self.fresh(ty.into());
        let pair = self.open_block(
            &format!("{} = \"{name}\"({})", result.name, names(operands)),
            &[element; 2],
        );
        let combined = match op {
            Some(op) => self.uniform(binary_name(op), &pair),
            None => pair[1].clone(),
        };
        self.close_block(combined, attributes, operands, ty);
        result
    }
}
