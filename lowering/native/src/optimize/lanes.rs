//! Finds the loops whose trips can run side by side, in the lanes of a vector.

use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, UnaryOp};

use super::graph::{Block, Edge, End, Graph};
use crate::code::{Class, Input, MachineOp, Op, Register, Step, int};

/// An address, and a distance from it in bytes.
pub type Place = (Input, i32);

pub struct Lanes<'g> {
    /// The bytes of every number in the loop. In wider lanes than one byte, a `Bool` is a mask.
    pub width: usize,
    pub trips: Input,
    /// Which of the loop's parameters counts them.
    pub counter: usize,
    pub descends: bool,
    /// Without those that count.
    pub steps: Vec<&'g Step>,
    /// Each other parameter, with the step that gives its next value and the operation of that.
    pub totals: Vec<(usize, Register, BinaryOp)>,
    /// The first of each comes later in a trip. It must not lie less than a vector ahead of the second,
    /// or else a later trip would get there first.
    pub neighbours: Vec<[Place; 2]>,
}

fn definition(block: &Block, input: Input) -> Option<&Step> {
    block
        .steps
        .iter()
        .find(|step| step.results.first().copied() == input.register() && !step.results.is_empty())
}

/// For the loop of one block that this edge enters.
pub fn find_lanes<'g>(graph: &'g Graph, entry: &Edge) -> Option<Lanes<'g>> {
    let block = &graph.blocks[entry.to];
    let End::Branch(goes_on, [repeat, _]) = &block.end else { return None };
    let test = definition(block, *goes_on).filter(|_| repeat.to == entry.to)?;
    let (Op::Elementwise(Elementwise::Compare(Comparison::NotEqual)), &[next, trips]) =
        (&test.op, &test.inputs[..])
    else {
        return None;
    };
    let counter = repeat.values.iter().position(|&value| value == next)?;
    let (trip, increment) = (Input::Register(block.parameters[counter]), definition(block, next)?);
    let is_inside = |input: Input| {
        definition(block, input).is_some()
            || input.register().is_some_and(|it| block.parameters.contains(&it))
    };
    let counts = increment.op == Op::Elementwise(Elementwise::Binary(BinaryOp::Add))
        && increment.inputs == [trip, int(1)];
    (counts && entry.values[counter] == int(0) && !is_inside(trips)).then_some(())?;
    let negation = Op::Elementwise(Elementwise::Unary(UnaryOp::Negate));
    let backwards = block.steps.iter().find(|step| step.op == negation && step.inputs == [trip]);
    let index = backwards.map_or(trip, |step| Input::Register(step.results[0]));
    let counting = [trip, next, *goes_on, index];
    let is_work =
        |step: &&Step| !step.results.iter().any(|&it| counting.contains(&Input::Register(it)));
    let steps: Vec<_> = block.steps.iter().filter(is_work).collect();

    let (mut width, mut places) = (None, Vec::<(Place, bool, Class)>::new());
    for step in &steps {
        let (offset, element, is_store) = match (&step.op, &step.inputs[..]) {
            (&Op::Machine(MachineOp::Load { offset }), [_, _]) => {
                (offset, Input::Register(step.results[0]), false)
            }
            (&Op::Machine(MachineOp::Store { offset }), &[_, _, element]) => {
                (offset, element, true)
            }
            _ => continue,
        };
        let class = graph.class_of(element);
        let fits =
            *width.get_or_insert(class.bytes()) == class.bytes() && class != Class::Reference;
        (fits
            && step.inputs[1] == index
            && !is_inside(step.inputs[0])
            && !counting.contains(&element))
        .then_some(())?;
        places.push(((step.inputs[0], offset), is_store, class));
    }
    let width = width?;
    for step in &steps {
        let op = match (&step.op, step.inputs.len()) {
            (Op::Machine(MachineOp::Load { .. }), 2)
            | (Op::Machine(MachineOp::Store { .. }), 3) => continue,
            (Op::Accumulate, _) => Elementwise::Binary(BinaryOp::Add),
            (&Op::Elementwise(op), _) => op,
            _ => return None,
        };
        let [from, to] = [step.inputs[step.inputs.len() - 1], Input::Register(step.results[0])]
            .map(|it| graph.class_of(it));
        (has_vector_form(op, [from, to], width)
            && !step.inputs.iter().any(|it| counting.contains(it)))
        .then_some(())?;
    }

    let uses = |value: Input| {
        steps.iter().flat_map(|step| &step.inputs).filter(|&&it| it == value).count()
    };
    let total = |at: usize| {
        use BinaryOp::{Add, And, Max, Min, Or, Xor};
        let (parameter, step) =
            (Input::Register(block.parameters[at]), definition(block, repeat.values[at])?);
        let class = graph.class_of(parameter);
        let op = match step.op {
            Op::Accumulate => Add,
            Op::Elementwise(Elementwise::Binary(op @ (Max | Min))) => op,
            Op::Elementwise(Elementwise::Binary(op @ (Add | And | Or | Xor)))
                if !class.element().is_float() =>
            {
                op
            }
            _ => return None,
        };
        let stands_alone = step.inputs.contains(&parameter)
            && uses(parameter) == 1
            && uses(repeat.values[at]) == 0;
        (stands_alone && class.bytes() == width).then_some((at, step.results[0], op))
    };
    let totals = (0..block.parameters.len())
        .filter(|&at| at != counter)
        .map(total)
        .collect::<Option<_>>()?;

    let mut neighbours = Vec::new();
    for (at, &(a, a_is_store, a_class)) in places.iter().enumerate() {
        for &(b, ..) in
            places[..at].iter().filter(|it| (a_is_store || it.1) && it.2 == a_class && it.0 != a)
        {
            let lead = if backwards.is_some() { b.1 - a.1 } else { a.1 - b.1 };
            (a.0 != b.0 || !(1..16).contains(&lead)).then_some(())?;
            neighbours.extend((a.0 != b.0 && !neighbours.contains(&[a, b])).then_some([a, b]));
        }
    }
    Some(Lanes { width, trips, counter, descends: backwards.is_some(), steps, totals, neighbours })
}

/// `from` is the class of the last input, and `to` of the result.
fn has_vector_form(op: Elementwise, [from, to]: [Class; 2], width: usize) -> bool {
    use BinaryOp::*;
    use UnaryOp::{Abs, Negate, Not, Sqrt};
    let is_float = matches!(from.element(), ElementType::F32 | ElementType::F64);
    let is_integer = from.element().is_integer() && from != Class::Reference;
    if from == Class::BOOL {
        let is_count = op == Elementwise::Convert(to.element())
            && to.element().is_integer()
            && to.bytes() == width;
        let is_logic = matches!(op, Elementwise::Binary(And | Or | Xor));
        return is_logic || width > 1 && (is_count || op == Elementwise::Unary(Not));
    }
    from.bytes() == width
        && (is_float || is_integer)
        && match op {
            Elementwise::Select | Elementwise::Compare(_) => width > 1,
            Elementwise::Unary(Negate | Sqrt | Not) | Elementwise::Bitcast(_) => {
                !(to.element().is_float() && width == 2)
            }
            Elementwise::Unary(Abs) | Elementwise::Binary(Divide) => is_float,
            Elementwise::Binary(Multiply) => is_float || width == 4,
            Elementwise::Binary(Add | Subtract | Max | Min | And | Or | Xor) => true,
            _ => false,
        }
}
