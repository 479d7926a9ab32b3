//! Prints calls of [the host](crate::interface::host) and of [routines](crate::interface::routine).

use super::syntax::{shaped_type, tensor_type, vector_literal};
use super::{Printed, Printer, names, types};
use crate::graph::Node;
use crate::text::list;
use crate::{ElementType, HOST_TARGET, ROUTINE_TARGET, Routine, TensorType};

impl Printer<'_> {
    /// Gives the first result, and keeps the others for the nodes that stand for them.
    pub(super) fn host_call(
        &mut self,
        node: Node,
        operands: &[Printed],
        received: &[TensorType],
    ) -> Printed {
        let ranks = self.graph.operands(node).iter().map(|&it| self.graph.dims(it).len());
        let results = self.call_host(operands, ranks.collect(), received);
        self.results.extend(results.iter().enumerate().map(|(at, it)| ((node, at), it.clone())));
        results[0].clone()
    }

    pub(super) fn call_host(
        &mut self,
        operands: &[Printed],
        ranks: Vec<usize>,
        received: &[TensorType],
    ) -> Vec<Printed> {
        let first = TensorType { element: ElementType::I64, dims: Vec::new() };
        self.custom_call(HOST_TARGET, operands, ranks, &[&[first], received].concat())
    }

    pub(super) fn routine_call(
        &mut self,
        node: Node,
        routine: &Routine,
        arrays: &[Printed],
    ) -> Printed {
        let graph = self.graph;
        let words: Vec<_> = routine.encode().into_iter().map(i64::cast_unsigned).collect();
        let ty = shaped_type(ElementType::I64, &[words.len()]);
        let words = self.constant(&vector_literal(ElementType::I64, &words), &ty);
        let operands = [&[words], arrays].concat();
        let ranks = graph.operands(node).iter().map(|&array| graph.dims(array).len());
        let ranks = [1].into_iter().chain(ranks).collect();
        self.custom_call(ROUTINE_TARGET, &operands, ranks, &[graph.ty(node).clone()]).remove(0)
    }

    fn custom_call(
        &mut self,
        target: &str,
        operands: &[Printed],
        ranks: Vec<usize>,
        result_types: &[TensorType],
    ) -> Vec<Printed> {
        let results: Vec<_> = result_types.iter().map(|ty| self.fresh(tensor_type(ty))).collect();
        self.located_line(&format!(
            "{} = \"stablehlo.custom_call\"({}) {{call_target_name = \"{target}\", \
             api_version = 4 : i32, has_side_effect = {}, operand_layouts = [{}], \
             result_layouts = [{}]}} : ({}) -> ({})",
            names(&results),
            names(operands),
            target == HOST_TARGET,
            list(ranks.into_iter().map(row_major)),
            list(result_types.iter().map(|ty| row_major(ty.dims.len()))),
            types(operands),
            types(&results),
        ));
        results
    }
}

fn row_major(rank: usize) -> String {
    match rank {
        0 => "dense<> : tensor<0xindex>".into(),
        _ => format!("dense<[{}]> : tensor<{rank}xindex>", list((0..rank).rev())),
    }
}
