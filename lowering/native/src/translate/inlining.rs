//! Decides which functions are copied into their callers.

use julia_program::analysis::{CallGraph, Plan};
use julia_program::{Action, FunctionId, Primitive, Program};

/// In statements, with those of the callees that are inlined.
const ALWAYS_INLINED: usize = 120;
const INLINED_IN_ITS_ONE_CALLER: usize = 1500;
const INLINED_IN_ITSELF: usize = 200;

/// A function that is this short without its long callees is inlined without them, if it may return
/// before it calls any.
const SHORT_WAY: usize = 48;

/// The passes take more than linear time, so a function of this size keeps its calls outside loops,
/// unless those are of one that is `TINY`.
const HUGE: usize = 4000;
const TINY: usize = 12;

/// About what the loops of an operation on whole arrays come to.
const ARRAY_OPERATION: usize = 12;

pub struct Inlining {
    is_inlined: Vec<bool>,
    /// Whether it calls the functions that are longer than `SHORT_WAY`.
    is_short_way: Vec<bool>,
    is_recursive: Vec<bool>,
    /// In statements, times the calls of itself.
    sizes: Vec<usize>,
}

impl Inlining {
    pub fn new(program: &Program, plan: &Plan) -> Self {
        let (graph, count) = (CallGraph::new(program), program.functions.len());
        let mut decided = Self {
            is_inlined: vec![false; count],
            is_short_way: vec![false; count],
            is_recursive: vec![false; count],
            sizes: vec![0; count],
        };
        for &id in &graph.order {
            let (mut size, mut owns_tape) = (0, false);
            let (mut own_calls, mut in_long_callees) = (0, 0);
            let (mut has_branched, mut has_short_way) = (false, true);
            program.functions[id.index()].body.walk(&mut |statement| {
                has_branched |= matches!(statement.action, Action::If { .. });
                has_short_way &= !matches!(statement.action, Action::Loop(_) | Action::Map(_));
                size += match &statement.action {
                    Action::Call(callee, _) if decided.is_inlined[callee.index()] => {
                        let size = decided.sizes[callee.index()];
                        if size > SHORT_WAY {
                            in_long_callees += size;
                            has_short_way &= has_branched;
                        }
                        size
                    }
                    Action::Call(callee, _) => {
                        own_calls += usize::from(*callee == id);
                        1
                    }
                    Action::Primitive(primitive, _) => {
                        owns_tape |= *primitive == Primitive::LocalTape;
                        size_of(primitive)
                    }
                    Action::Map(_) => ARRAY_OPERATION,
                    _ => 1,
                };
            });
            let mut callees = graph.callees[id.index()].iter();
            let is_recursive = callees.any(|edge| graph.is_recursive(id, edge.function));
            let has_one_caller = graph.callers[id.index()].len() == 1;
            let most = if has_one_caller { INLINED_IN_ITS_ONE_CALLER } else { ALWAYS_INLINED };
            let stands_apart = is_recursive || owns_tape || plan.regions.contains_key(&id);
            if size > most && size - in_long_callees <= SHORT_WAY && has_short_way && !stands_apart
            {
                decided.is_short_way[id.index()] = true;
                size -= in_long_callees;
            }
            decided.is_inlined[id.index()] = size <= most && !stands_apart;
            decided.is_recursive[id.index()] = is_recursive;
            decided.sizes[id.index()] = size * own_calls.max(1);
        }
        decided
    }

    pub fn is_inlined(&self, id: FunctionId, caller: FunctionId, is_repeated: bool) -> bool {
        let size = self.sizes[id.index()];
        let is_left_out = self.is_short_way[caller.index()] && size > SHORT_WAY
            || !is_repeated && self.sizes[caller.index()] > HUGE && size > TINY;
        self.is_inlined[id.index()] && !is_left_out
    }

    /// Whether one level of its recursion is written out, which halves the calls or better.
    pub fn unrolls(&self, id: FunctionId) -> bool {
        self.sizes[id.index()] <= INLINED_IN_ITSELF
    }

    pub fn is_recursive(&self, id: FunctionId) -> bool {
        self.is_recursive[id.index()]
    }
}

fn size_of(primitive: &Primitive) -> usize {
    use Primitive::*;
    match primitive {
        Scatter { .. } | Concatenate { .. } | Join { .. } | Reduce(_) => ARRAY_OPERATION,
        MatrixProduct
        | Convolution
        | ReduceWindow(_)
        | Cholesky
        | TriangularSolve { .. }
        | Fourier => 4 * ARRAY_OPERATION,
        _ => 1,
    }
}
