//! Where the arrays of a function come from, and so which of them may share storage.

use rustc_hash::FxHashMap;

use super::effects::{Effects, Memory};
use super::graph::Graph;
use crate::code::{Class, Input, Op, Register, Service, Step};

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Unknown,
    Parameter,
    /// The function makes it.
    Fresh,
    /// And gives it no other name.
    Private,
}

/// An array or a cell that the function makes, and only reads and writes.
pub struct Private {
    pub register: Register,
    pub block: usize,
    pub maker: Step,
    /// The block of each step that uses it so.
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
    pub other_uses: Vec<usize>,
}

pub struct Arrays {
    origins: Vec<Origin>,
    /// In the order in which they are made.
    pub private: Vec<Private>,
}

impl Arrays {
    pub fn new(graph: &Graph, effects: &Effects) -> Self {
        let mut origins = vec![Origin::Unknown; graph.registers.len()];
        graph.blocks[0].parameters.iter().for_each(|it| origins[it.0] = Origin::Parameter);
        let (mut private, mut places) = (Vec::<Private>::new(), FxHashMap::default());
        let escaped = if effects.shares_storage { Origin::Unknown } else { Origin::Fresh };
        for (at, block) in graph.blocks.iter().enumerate() {
            for step in &block.steps {
                for (position, input) in step.inputs.iter().enumerate() {
                    let Some(register) =
                        input.register().filter(|it| origins[it.0] == Origin::Private)
                    else {
                        continue;
                    };
                    let array: &mut Private = &mut private[places[&register]];
                    match step.op {
                        Op::Read { .. } | Op::Field(_) => array.reads.push(at),
                        Op::Write { .. } | Op::Store if position == 0 => array.writes.push(at),
                        Op::Length { .. } | Op::Size(_) => array.other_uses.push(at),
                        Op::Service(Service::Move(..) | Service::Product(_) | Service::Sort(_)) => {
                            array.other_uses.push(at)
                        }
                        _ => origins[register.0] = escaped,
                    }
                }
                if let (Op::NewRecord | Op::Service(Service::Allocate { .. }), &[register]) =
                    (&step.op, &step.results[..])
                    && graph.registers[register.0] == Class::Reference
                {
                    origins[register.0] = Origin::Private;
                    places.insert(register, private.len());
                    let (reads, writes, other_uses) = Default::default();
                    private.push(Private {
                        register,
                        block: at,
                        maker: step.clone(),
                        reads,
                        writes,
                        other_uses,
                    });
                }
            }
            for register in block.end.inputs().filter_map(|input| input.register()) {
                if origins[register.0] == Origin::Private {
                    origins[register.0] = escaped;
                }
            }
        }
        private.retain(|it| origins[it.register.0] == Origin::Private);
        Self { origins, private }
    }

    fn origin(&self, array: Input) -> Origin {
        array.register().and_then(|it| self.origins.get(it.0).copied()).unwrap_or(Origin::Unknown)
    }

    fn is_private(&self, array: Input) -> bool {
        self.origin(array) == Origin::Private
    }

    pub fn may_alias(&self, a: Input, b: Input) -> bool {
        use Origin::{Fresh, Parameter, Private};
        let origins = (self.origin(a), self.origin(b));
        a == b
            || !matches!(
                origins,
                (Private, _) | (_, Private) | (Fresh, Fresh | Parameter) | (Parameter, Fresh)
            )
    }

    /// Whether a change can reach a step that reads this memory.
    pub fn disturbs(&self, change: Change, reader: &Step, memory: Memory) -> bool {
        change.memory.meets(memory)
            && match change.target {
                Some(target) => self.may_alias(target, reader.inputs[0]),
                None => !self.is_private(reader.inputs[0]),
            }
    }
}

/// What a step writes to.
#[derive(Clone, Copy, PartialEq)]
pub struct Change {
    memory: Memory,
    /// If it is one array or cell.
    target: Option<Input>,
}

/// Each once.
pub fn changes(graph: &Graph, effects: &Effects, blocks: &[usize]) -> Vec<Change> {
    let mut changes = Vec::new();
    for step in blocks.iter().flat_map(|&block| &graph.blocks[block].steps) {
        let target = match step.op {
            Op::Write { .. } | Op::Store => Some(step.inputs[0]),
            Op::Service(Service::Move(..) | Service::Product(_) | Service::Resize { .. }) => {
                Some(step.inputs[0])
            }
            Op::Service(Service::Sort(_)) => Some(step.inputs[1]),
            _ => None,
        };
        let change = Change { memory: effects.writes(&graph.registers, step), target };
        if change.memory != Memory::NONE && !changes.contains(&change) {
            changes.push(change);
        }
    }
    changes
}

impl Private {
    pub fn input(&self) -> Input {
        Input::Register(self.register)
    }

    /// `None` for a cell.
    pub fn sizes(&self) -> Option<&[Input]> {
        (self.maker.op != Op::NewRecord).then_some(&self.maker.inputs)
    }

    pub fn is_filled_later(&self) -> bool {
        matches!(self.maker.op, Op::Service(Service::Allocate { is_filled_later: true, .. }))
    }

    pub fn blocks_with_uses(&self) -> Vec<usize> {
        let mut blocks = [&self.reads[..], &self.writes, &self.other_uses].concat();
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }
}
