//! Finds which of an entry's results it has written to, through any number of references.

use rustc_hash::FxHashSet;

use super::alias::{self, MAX_DEPTH, Origin, Place, Places};
use super::call_graph::CallGraph;
use super::flow::{self, Flow, Kind, Step};
use super::types::{SlotType, TypeId, Types};
use crate::{ElementType, FunctionId, Operand, Primitive, Program};

/// For each slot that the entry returns, whether it leads to something that may have been written
/// to, other than by the call that made it. The error is that of [`Types::infer`].
pub fn written_results(program: &Program) -> Result<Vec<bool>, String> {
    let (graph, types) = (CallGraph::new(program), Types::infer(program)?);
    let flows = flow::build(program, &graph);
    let mut written_types = FxHashSet::default();
    for (function, flow) in (0..).map(FunctionId).zip(&flows) {
        written_types.extend(flow.steps.iter().filter_map(target).map(|it| types.of(function, it)));
    }
    let written_types = with_reshapes(written_types, &flows, &types);
    // The parts of a box are not told apart, so a string in one must not count for its neighbours.
    let matters = |function, slot| {
        let outermost = types.of(function, Operand::Slot(slot));
        let is_box = |it| types.get(it) == SlotType::Scalar(ElementType::U64);
        std::iter::successors(Some(outermost), |&it| types.inside(it))
            .any(|it| is_box(it) || written_types.contains(&it))
    };
    let aliases = alias::analyse_elements(&flows, &graph, &matters);
    let mut written = vec![Places::new(); flows.len()];
    graph.settle(|id| {
        let (own, mut places) = (&aliases[id.index()], Places::new());
        for (step_id, step) in flows[id.index()].iter() {
            places.extend(target(step).into_iter().flat_map(|it| own.places(it, 0)));
            if let Kind::Call(callee) = step.kind {
                let inputs = written[callee.index()].iter();
                let inputs = inputs.filter(|it| matches!(it, Place::Input { .. }));
                places.extend(inputs.flat_map(|&input| own.import(step_id, step, input)));
            }
        }
        let before = std::mem::replace(&mut written[id.index()], places);
        before != written[id.index()]
    });
    // An exception may have carried anything.
    let is_caught = |it: &Place| matches!(it, Place::Made { origin: Origin::Element, .. });
    let writes_to_caught = written.iter().flatten().any(is_caught);
    let entry = program.entry.index();
    let is_written = |&slot| {
        let reached = |depth| aliases[entry].places(Operand::Slot(slot), depth);
        writes_to_caught || (0..=MAX_DEPTH).any(|it| !reached(it).is_disjoint(&written[entry]))
    };
    Ok(flows[entry].step(flows[entry].exit()).results.iter().map(is_written).collect())
}

/// Adds the types of the arrays that may share their storage with one of these through a reshape.
pub(super) fn with_reshapes(
    mut found: FxHashSet<TypeId>,
    flows: &[Flow],
    types: &Types,
) -> FxHashSet<TypeId> {
    let mut pairs = Vec::new();
    for (function, flow) in (0..).map(FunctionId).zip(flows) {
        for step in &flow.steps {
            if let Kind::Primitive(Primitive::Reshape { .. }) = step.kind {
                let ends = [step.operands[0], Operand::Slot(step.results[0])];
                pairs.push(ends.map(|it| types.of(function, it)));
            }
        }
    }
    while let Some(at) = pairs.iter().position(|pair| pair.iter().any(|it| found.contains(it))) {
        found.extend(pairs.swap_remove(at));
    }
    found
}

/// The array or the cell that a step writes to.
fn target(step: &Step) -> Option<Operand> {
    let Kind::Primitive(primitive) = step.kind else { return None };
    primitive.writes().then(|| step.operands[0])
}
