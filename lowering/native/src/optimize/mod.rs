//! The passes between translation and machine code. The interpreter goes without them, as their oracle.

mod addressing;
mod arrays;
mod branches;
mod effects;
mod flow;
mod fusion;
mod graph;
mod hoisting;
mod induction;
mod lanes;
mod layout;
mod loops;
mod numbering;
mod odometers;
mod overwrites;
mod prologue;
mod sinking;
mod ssa;
mod temporaries;
mod unused;
mod versioning;

use effects::Effects;
pub use graph::{Edge, End, Graph};
pub use lanes::{Lanes, find_lanes};

use crate::code::Function;

/// Each round can undo one more level of temporary arrays or of short loops.
const MOST_ROUNDS: usize = 4;

pub fn optimize(functions: Vec<Function>) -> Vec<Graph> {
    let effects = Effects::new(&functions);
    functions.into_iter().map(|function| optimized(Graph::new(function), &effects)).collect()
}

fn optimized(mut function: Graph, effects: &Effects) -> Graph {
    let graph = &mut function;
    let clean_if = |has_changed: bool, graph: &mut Graph| {
        if has_changed {
            branches::simplify_branches(graph);
            numbering::number_values(graph, effects);
            branches::simplify_branches(graph);
        }
        has_changed
    };
    clean_if(true, graph);
    for _ in 0..MOST_ROUNDS {
        let changes = [
            clean_if(temporaries::recall_sizes(graph, effects), graph),
            clean_if(
                temporaries::remove_copies(graph, effects) | branches::convert_branches(graph),
                graph,
            ),
            clean_if(fusion::fuse_maps(graph, effects), graph),
            clean_if(loops::unroll_short_loops(graph), graph),
            clean_if(temporaries::dissolve(graph, effects), graph),
        ];
        if !changes.contains(&true) {
            break;
        }
    }
    let has_loops = !flow::Flow::new(graph).loops(graph).is_empty();
    if has_loops {
        hoisting::hoist_invariants(graph, effects);
        overwrites::write_in_place(graph, effects);
        odometers::count_for_divisions(graph);
        clean_if(true, graph);
        hoisting::hoist_invariants(graph, effects);
        loops::reshape_loops(graph, effects);
    }
    branches::simplify_branches(graph);
    addressing::expose_addresses(graph);
    if has_loops {
        hoisting::hoist_invariants(graph, effects);
    }
    clean_if(true, graph);
    sinking::sink_values(graph, effects);
    layout::lay_out(graph);
    function
}
