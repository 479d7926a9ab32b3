//! Estimates how much of a graph's work is scalar loops, which native code on the host runs faster.

use julia_program::{Elementwise, UnaryOp};

use super::{Counter, Loop, STRIP, Vectorization};
use crate::Module;
use crate::graph::schedule::{Region, Schedule};
use crate::graph::{Binder, Graph, Node, Op};

/// A guess, for a loop whose sizes do not tell.
const USUAL_TRIPS: f64 = 256.;

/// What host code pays for each array that it makes.
const ALLOCATION: f64 = 16.;

/// What host code loses on an element of an array, against what XLA loses on a scalar operation.
const WIDE_LEAD: f64 = 1.;

/// XLA has vector forms of `exp`, `sin` and their like, where host code makes a call.
const LIBRARY_CALL: f64 = 10.;

/// Less than this takes microseconds on either side.
const LEAST_SCALAR_WORK: f64 = 500.;

/// A loop that calls LAPACK is no native function, so each of its operations is a task for XLA.
/// Host code is faster at one on up to this many elements.
const WORTH_A_TASK: usize = 1 << 10;

/// In operations on one element.
#[derive(Default)]
pub struct Workload {
    /// In loops, on scalars, on short batches of trips, or on lanes that wait for the slowest.
    scalar: f64,
    /// On whole arrays, where XLA fuses, and uses vector instructions and several threads.
    wide: f64,
}

struct Estimate<'a> {
    schedule: &'a Schedule,
    pass: &'a Vectorization,
    found: Workload,
}

impl Workload {
    pub(super) fn of(graph: &mut Graph, outputs: &[Node], pass: &Vectorization) -> Self {
        let schedule = &Schedule::new(graph, outputs);
        let mut estimate = Estimate { schedule, pass, found: Self::default() };
        estimate.add(graph, Region::ENTRY, 1., 1);
        estimate.found
    }

    pub fn suits_host(&self, module: &Module) -> bool {
        // Host code copies its arguments.
        let copied: usize =
            module.inputs.iter().map(|it| it.1.dims.iter().product::<usize>()).sum();
        self.scalar > LEAST_SCALAR_WORK.max(WIDE_LEAD * self.wide + copied as f64)
    }
}

impl Estimate<'_> {
    /// An operation on at most `batch` elements stands for as many scalar ones.
    fn add(&mut self, graph: &mut Graph, region: Region, times: f64, batch: usize) {
        for &node in self.schedule.nodes(region) {
            let (repeats, batch) = match *graph.op(node) {
                Op::If => (1., batch),
                Op::While(binder) if self.pass.finished.contains(&binder) => continue,
                Op::While(binder) if self.pass.strips.contains(&binder) => {
                    (USUAL_TRIPS / STRIP as f64, STRIP)
                }
                Op::While(_) if graph.has_masked_lanes(node) => (USUAL_TRIPS, usize::MAX),
                Op::While(binder) if self.calls_lapack(graph, node) => {
                    (trips(graph, node, binder), batch.max(WORTH_A_TASK))
                }
                Op::While(binder) => (trips(graph, node, binder), batch),
                _ => {
                    let elements = elements(graph, node);
                    if elements > batch as f64 {
                        self.found.wide += times * (elements * weight(graph.op(node)) + ALLOCATION);
                    } else if region != Region::ENTRY {
                        self.found.scalar += times * elements;
                    }
                    continue;
                }
            };
            for &inner in self.schedule.inner_regions(node) {
                self.add(graph, inner, times * repeats, batch);
            }
        }
    }

    fn calls_lapack(&self, graph: &Graph, node: Node) -> bool {
        match graph.op(node) {
            Op::If | Op::While(_) => {
                self.schedule.nodes_within(node).any(|it| self.calls_lapack(graph, it))
            }
            op => matches!(op, Op::Lapack { .. }),
        }
    }
}

fn trips(graph: &mut Graph, node: Node, binder: Binder) -> f64 {
    if graph.is_loop_of_one_trip(node) {
        return 1.;
    }
    let [initial, next] = graph.halves(node).map(<[Node]>::to_vec);
    let carried = graph.carried_like(binder, &initial);
    let source = Loop { binder, original: binder, initial, carried, next };
    let known = Counter::of(graph, &source).and_then(|counter| counter.trips(graph, &source));
    known.map_or(USUAL_TRIPS, |trips| trips as f64)
}

fn weight(op: &Op) -> f64 {
    use UnaryOp::*;
    match op {
        Op::Elementwise(Elementwise::Unary(
            Cbrt | Exp | Expm1 | Log | Log1p | Sin | Cos | Tan | Tanh | Erf,
        )) => LIBRARY_CALL,
        _ => 1.,
    }
}

fn elements(graph: &Graph, node: Node) -> f64 {
    let (operands, count) = (graph.operands(node), |node| graph.count(node) as f64);
    match graph.op(node) {
        Op::Carried(..) | Op::Result(_) | Op::Reshape | Op::Marked(_) => 0.,
        Op::DynamicUpdate => count(operands[1]),
        Op::Put(..) => count(operands[2]),
        Op::DynamicSlice | Op::Slice(_) | Op::Take(_) => count(node),
        Op::Dot(_) => (count(node) * count(operands[0]) * count(operands[1])).sqrt(),
        Op::Cholesky | Op::TriangularSolve { .. } => count(node) * count(operands[0]).sqrt(),
        _ => operands.iter().copied().map(count).fold(count(node), f64::max),
    }
}
