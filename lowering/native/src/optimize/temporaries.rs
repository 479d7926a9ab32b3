//! Does without the private arrays and cells that need no memory.

use julia_program::{BinaryOp, Elementwise, Scalar};

use super::arrays::{Arrays, Private};
use super::effects::Effects;
use super::flow::Flow;
use super::graph::Graph;
use super::ssa::restore_ssa;
use crate::code::{Class, Extent, Input, MachineOp, Op, Register, Service, Step, int, known};

/// A longer array would not stay in the processor's registers.
const MOST_DISSOLVED: usize = 16;

fn assignment(register: Register, value: Input) -> Step {
    Step::new(Op::Machine(MachineOp::Same), vec![value], register)
}

/// Nothing resizes a private array, so its sizes are those that it was made with.
pub fn recall_sizes(graph: &mut Graph, effects: &Effects) -> bool {
    let mut has_changed = false;
    for array in &Arrays::new(graph, effects).private {
        let Some(sizes) = array.sizes() else { continue };
        for block in array.blocks_with_uses() {
            for mut step in std::mem::take(&mut graph.blocks[block].steps) {
                let size = match &mut step.op {
                    _ if step.inputs.first() != Some(&array.input()) => None,
                    Op::Size(dimension) => sizes.get(*dimension).copied(),
                    Op::Length { .. } => Some(sizes.iter().fold(int(1), |product, &size| {
                        let (op, result) =
                            (Elementwise::Binary(BinaryOp::Multiply), graph.register(Class::INT));
                        graph.blocks[block].steps.push(Step::new(
                            Op::Elementwise(op),
                            vec![product, size],
                            result,
                        ));
                        Input::Register(result)
                    })),
                    Op::Read { is_fixed, .. } | Op::Write { is_fixed, .. } => {
                        *is_fixed = true;
                        None
                    }
                    _ => None,
                };
                has_changed |= size.is_some();
                graph.blocks[block].steps.push(match size {
                    Some(size) => assignment(step.results[0], size),
                    None => step,
                });
            }
        }
    }
    has_changed
}

/// Lets an array stand for its own copy, if nothing else uses it any more. The library copies freely,
/// since a copy costs nothing in a module.
pub fn remove_copies(graph: &mut Graph, effects: &Effects) -> bool {
    let loops = Flow::new(graph).loops(graph);
    let mut originals = vec![None; graph.registers.len()];
    for array in &Arrays::new(graph, effects).private {
        let Some(&last) = array.blocks_with_uses().last() else { continue };
        let steps = &mut graph.blocks[last].steps;
        let Some(at) = steps.iter().rposition(|step| step.inputs.contains(&array.input())) else {
            continue;
        };
        if let (
            Op::Service(Service::Move(_, Extent::Copy)),
            &[Input::Register(copy), _, source, ..],
        ) = (&steps[at].op, &steps[at].inputs[..])
            && source == array.input()
            && let Some(made) = steps[..at].iter().rposition(|step| step.results == [copy])
            && loops.iter().all(|it| !it.contains(last) || it.contains(array.block))
        {
            originals[copy.0] = Some(source);
            steps.remove(at);
            steps.remove(made);
        }
    }
    graph.substitute(&originals);
    originals.iter().any(Option::is_some)
}

/// Keeps in registers a cell, or a short array whose positions are all constants.
pub fn dissolve(graph: &mut Graph, effects: &Effects) -> bool {
    let mut has_changed = false;
    for array in &Arrays::new(graph, effects).private {
        let Some(initial) = initial_values(graph, array) else { continue };
        let registers: Vec<_> =
            initial.iter().map(|&it| graph.register(graph.class_of(it))).collect();
        let register = |position| registers[known(position).map_or(0, |it| it.bits as usize)];
        for block in array.blocks_with_uses() {
            for step in &mut graph.blocks[block].steps {
                *step = match step.op {
                    _ if step.inputs.first() != Some(&array.input()) => continue,
                    Op::Store => assignment(registers[0], step.inputs[1]),
                    Op::Write { .. } => assignment(register(step.inputs[1]), step.inputs[2]),
                    Op::Field(_) => assignment(step.results[0], Input::Register(registers[0])),
                    _ => assignment(step.results[0], Input::Register(register(step.inputs[1]))),
                };
            }
        }
        let steps = &mut graph.blocks[array.block].steps;
        let at = steps.iter().position(|step| step.results == [array.register]).unwrap_or(0);
        steps.splice(
            at..=at,
            registers.iter().zip(initial).map(|(&it, value)| assignment(it, value)),
        );
        has_changed = true;
    }
    if has_changed {
        restore_ssa(graph);
    }
    has_changed
}

/// `None` if it has to stay in memory.
fn initial_values(graph: &Graph, array: &Private) -> Option<Vec<Input>> {
    let blocks = array.blocks_with_uses();
    let steps = blocks.iter().flat_map(|&block| &graph.blocks[block].steps);
    let mut uses = steps.filter(|step| step.inputs.first() == Some(&array.input()));
    let Op::Service(Service::Allocate { element, .. }) = array.maker.op else {
        return Some(array.maker.inputs.clone());
    };
    let small = |input| known(input).map(|it| it.bits as usize).filter(|&it| it <= MOST_DISSOLVED);
    let length =
        array.maker.inputs.iter().try_fold(1, |all, &size| small(int(all * small(size)?)))?;
    let is_simple = array.other_uses.is_empty()
        && uses.all(|step| small(step.inputs[1]).is_some_and(|position| position < length));
    let zero = match element {
        Class::Scalar(element) => Input::Constant(Scalar::zero(element)),
        Class::Reference => Input::Undefined(element),
    };
    is_simple.then(|| vec![zero; length])
}
