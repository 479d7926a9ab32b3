//! Lets `x .= f.(x, y)` write straight to `x`, when a test at run time shows that nothing would notice.

use julia_program::{BinaryOp, Comparison, Elementwise, Scalar};

use super::arrays::{Arrays, Private};
use super::effects::Effects;
use super::flow::Flow;
use super::graph::{Graph, Sources, map_all};
use super::prologue::Prologue;
use crate::algebra::{Definitions, Formula};
use crate::code::{Class, Extent, Input, Op, Service, Step, int};

pub fn write_in_place(graph: &mut Graph, effects: &Effects) {
    if effects.catches {
        return;
    }
    let (arrays, flow, mut sources) =
        (Arrays::new(graph, effects), Flow::new(graph), Sources::new(graph));
    for array in &arrays.private {
        let mut pass = Overwrite {
            effects,
            arrays: &arrays,
            flow: &flow,
            array,
            tests: Prologue::new(graph, &mut sources),
        };
        pass.redirect();
    }
}

struct Overwrite<'a> {
    effects: &'a Effects,
    arrays: &'a Arrays,
    flow: &'a Flow,
    /// The temporary array that is filled and then copied.
    array: &'a Private,
    tests: Prologue<'a>,
}

impl Overwrite<'_> {
    fn redirect(&mut self) -> Option<()> {
        let (array, graph) = (self.array, &*self.tests.graph);
        let (&[writer], [], &[mover]) =
            (&array.writes[..], &array.reads[..], &array.other_uses[..])
        else {
            return None;
        };
        let steps = &graph.blocks[mover].steps;
        let at = steps.iter().position(|step| step.inputs.get(2) == Some(&array.input()))?;
        let Op::Service(Service::Move(element, Extent::Whole)) = steps[at].op else { return None };
        let (target, passed) = (steps[at].inputs[0], self.flow.between(array.block, mover));
        let stays = |to: usize| to == mover || passed.contains(&to) || graph.blocks[to].is_doomed;
        let mut edges =
            passed.iter().chain([&array.block]).flat_map(|&it| graph.blocks[it].end.edges());
        if !array.is_filled_later()
            || mover == array.block
            || passed.contains(&mover)
            || !passed.contains(&writer)
            || !edges.all(|edge| stays(edge.to))
            || !self.is_ready(target)
        {
            return None;
        }
        let is_write = |step: &Step| step.inputs.first() == Some(&array.input());
        let position = graph.blocks[writer].steps.iter().find(|step| is_write(step))?.inputs[1];
        let mut readers = Vec::new();
        let meanwhile =
            passed.iter().flat_map(|&block| &graph.blocks[block].steps).chain(&steps[..at]);
        for step in meanwhile.filter(|step| !is_write(step) && step.op != Op::Tick) {
            self.effects.reads(graph, step)?;
            if matches!(step.op, Op::Read { .. })
                && graph.registers[step.results[0].0] == element
                && self.arrays.may_alias(step.inputs[0], target)
            {
                readers.push([step.inputs[0], step.inputs[1]]);
            }
        }
        for [source, read] in readers {
            match source == target {
                true => self.require_same(read, position)?,
                false => self.require_apart([source, target])?,
            }
        }
        self.choose(target, [writer, mover])
    }

    /// Whether it is known where the temporary array has been made.
    fn is_ready(&self, value: Input) -> bool {
        self.flow.dominates(self.tests.sources.home(value), self.array.block)
    }

    fn require_apart(&mut self, arrays: [Input; 2]) -> Option<()> {
        self.is_ready(arrays[0]).then_some(())?;
        let storages = arrays.map(|it| self.tests.value(Op::Storage, vec![it], Class::WORD));
        self.tests.require(Comparison::NotEqual, storages, Class::WORD);
        Some(())
    }

    /// Makes sure that two integers are equal at every trip.
    fn require_same(&mut self, read: Input, written: Input) -> Option<()> {
        let sources = &*self.tests.sources;
        if read == written {
            return Some(());
        }
        if self.is_ready(read) && self.is_ready(written) {
            self.tests.require(Comparison::Equal, [read, written], Class::INT);
            return Some(());
        }
        if let (chosen, -1) = sources.as_shifted(read)
            && let Some(Formula(Elementwise::Select, [is_single, _, usual])) =
                sources.formula(chosen)
        {
            (self.is_ready(is_single) && sources.as_shifted(usual) == (written, 1)).then_some(())?;
            self.tests.require_truth(is_single, false);
            return Some(());
        }
        let both = |op| sources.operands_of(op, read).zip(sources.operands_of(op, written));
        let (reads, writes) = both(BinaryOp::Add).or_else(|| both(BinaryOp::Multiply))?;
        self.require_same(reads[0], writes[0])?;
        self.require_same(reads[1], writes[1])
    }

    /// The copy is then one of an array onto itself, which costs nothing.
    fn choose(&mut self, target: Input, users: [usize; 2]) -> Option<()> {
        let (tests, temporary) = (&mut self.tests, self.array.input());
        let wanted = self
            .array
            .sizes()?
            .iter()
            .fold(int(1), |all, &it| tests.binary(BinaryOp::Multiply, all, it));
        let length = tests.value(Op::Length { is_fixed: false }, vec![target], Class::INT);
        tests.require(Comparison::Equal, [wanted, length], Class::INT);
        let always = Input::Constant(Scalar::bool(true));
        let conditions = std::mem::take(&mut tests.conditions).into_iter();
        let is_safe = conditions.fold(always, |all, it| tests.binary(BinaryOp::And, all, it));
        let chosen =
            tests.elementwise(Elementwise::Select, &[is_safe, target, temporary], Class::Reference);
        for block in users {
            for step in &mut tests.graph.blocks[block].steps {
                if let (Op::Write { is_fixed, .. }, true) =
                    (&mut step.op, step.inputs.first() == Some(&temporary))
                {
                    *is_fixed = false;
                }
                map_all(&mut step.inputs, &mut |input| {
                    if input == temporary { chosen } else { input }
                });
            }
        }
        tests.graph.blocks[self.array.block].steps.append(&mut tests.steps);
        Some(())
    }
}
