//! Finds the globals that have to be computed once and kept, since computing them again at each call
//! would give other values.

use rustc_hash::FxHashSet;

use super::call_graph::CallGraph;
use super::mutation::{self, Mutation};
use super::types::{SlotType, TypeId, Types};
use super::written::with_reshapes;
use super::{alias, cut, flow};
use crate::{Action, ElementType, FunctionId, Primitive, Program};

/// What a program of host code may write to.
pub(super) struct Writes {
    pub mutation: Mutation,
    /// The types of what is written to after it was taken out of an array or a box.
    pub elements: FxHashSet<TypeId>,
    pub globals: FxHashSet<FunctionId>,
}

impl Writes {
    pub fn new(program: &Program, types: &Types) -> Self {
        let graph = CallGraph::new(program);
        let flows = flow::build(program, &graph);
        let aliases = alias::analyse(&flows, &graph);
        let mutation = mutation::analyse(&flows, &aliases, &graph, program.entry, true);
        // Nothing tracks which array is in which container, but two that may be one have one type.
        let targets = mutation.element_writes.iter().filter_map(|(function, path)| {
            (0..path.depth).try_fold(types.of(*function, path.operand), |it, _| types.inside(it))
        });
        let elements = with_reshapes(targets.collect(), &flows, types);
        let mut globals = mutation.written_globals.clone();
        for &global in program.globals.iter().filter(|_| !elements.is_empty()) {
            let is_stored = mutation.stored_globals.contains(&global);
            let own = types.results(global).filter(|_| is_stored);
            if own.chain(held(program, types, global)).any(|it| elements.contains(&it)) {
                globals.insert(global);
            }
        }
        Self { mutation, elements, globals }
    }
}

/// The types of all that a global may hold in an array of arrays, a cell or a box.
fn held(program: &Program, types: &Types, global: FunctionId) -> Vec<TypeId> {
    let within = |outer| types.levels(outer);
    let mut held: Vec<_> = types.results(global).flat_map(|it| within(it).skip(1)).collect();
    let is_box = |it: TypeId| types.get(it) == SlotType::Scalar(ElementType::U64);
    if types.results(global).flat_map(within).any(is_box) {
        for function in cut::reachable(&program.functions, &program.globals, global).0 {
            program.functions[function.index()].body.walk(&mut |statement| {
                if let Action::Primitive(Primitive::Box { .. }, parts) = &statement.action {
                    held.extend(parts.iter().flat_map(|&part| within(types.of(function, part))));
                }
            });
        }
    }
    held
}

/// For each function, whether it is or reaches a global that has to be kept: one of `kept`, or one
/// that is written to. The error is that of [`Types::infer`].
pub fn reaching_state(program: &Program, kept: &[FunctionId]) -> Result<Vec<bool>, String> {
    let Writes { mutation, mut globals, .. } = Writes::new(program, &Types::infer(program)?);
    // One function may put it into a global that another writes through.
    if !globals.is_empty() {
        globals.extend(mutation.stored_globals);
    }
    let (graph, mut reaches) = (CallGraph::new(program), vec![false; program.functions.len()]);
    let mut pending: Vec<_> = globals.into_iter().chain(kept.iter().copied()).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reaches[id.index()], true) {
            pending.extend(graph.callers[id.index()].iter().map(|edge| edge.function));
        }
    }
    Ok(reaches)
}
