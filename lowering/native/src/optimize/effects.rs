//! Which kinds of memory a step reads and writes.

use std::ops::BitOr;

use julia_program::ElementType;

use super::graph::Graph;
use crate::code::{Class, Function, Instruction, MachineOp, Op, Service, Step};

/// A set of kinds: the elements of each class, the cells of each class, and the headers of vectors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Memory(u64);

/// What each function of the program may write.
pub struct Effects {
    writes: Vec<Memory>,
    /// Whether an array may be given another's storage.
    pub shares_storage: bool,
    /// Whether anything can see the writes that came before a throw.
    pub catches: bool,
}

const CLASSES: usize = ElementType::ALL.len() + 1;

fn number(class: Class) -> usize {
    if let Class::Scalar(element) = class { element as usize } else { CLASSES - 1 }
}

impl Memory {
    pub const KINDS: usize = 2 * CLASSES + 1;
    pub const NONE: Self = Self(0);
    pub const HEADERS: Self = Self(1 << (2 * CLASSES));
    const ALL: Self = Self((1 << Self::KINDS) - 1);

    pub fn elements(class: Class) -> Self {
        Self(1 << number(class))
    }

    pub fn cells(class: Class) -> Self {
        Self(1 << (CLASSES + number(class)))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn kinds(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let kind = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(kind)
        })
    }
}

impl BitOr for Memory {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Effects {
    pub fn new(functions: &[Function]) -> Self {
        let writes = vec![Memory::NONE; functions.len()];
        let mut effects = Self { writes, shares_storage: false, catches: false };
        let mut calls = Vec::new();
        for (index, function) in functions.iter().enumerate() {
            for instruction in &function.instructions {
                let Instruction::Step(step) = instruction else { continue };
                effects.writes[index] =
                    effects.writes[index] | effects.writes(&function.registers, step);
                effects.shares_storage |= matches!(step.op, Op::Service(Service::Share));
                effects.catches |= step.handler.is_some();
                calls.extend(if let Op::Call(callee) = step.op {
                    Some((index, callee))
                } else {
                    None
                });
            }
        }
        let mut before = Vec::new();
        while before != effects.writes {
            before.clone_from(&effects.writes);
            for &(caller, callee) in calls.iter().rev() {
                effects.writes[caller] = effects.writes[caller] | effects.writes[callee];
            }
        }
        effects
    }

    pub fn writes(&self, registers: &[Class], step: &Step) -> Memory {
        match step.op {
            Op::Write { .. } | Op::Machine(MachineOp::Store { .. }) => {
                Memory::elements(step.inputs[2].class(registers))
            }
            Op::Store => Memory::cells(step.inputs[1].class(registers)),
            Op::Call(callee) => self.writes[callee],
            Op::Service(Service::Move(element, _)) => Memory::elements(element),
            Op::Service(Service::Sort(_)) => Memory::elements(Class::INT),
            Op::Service(Service::Product(element)) => Memory::elements(Class::Scalar(element)),
            Op::Service(Service::Resize { .. }) => Memory::HEADERS,
            Op::Service(
                Service::Share
                | Service::Region { .. }
                | Service::Threads { .. }
                | Service::Fetch(_),
            ) => Memory::ALL,
            _ => Memory::NONE,
        }
    }

    pub fn of_blocks(&self, graph: &Graph) -> Vec<Memory> {
        let written = |all, step| all | self.writes(&graph.registers, step);
        graph.blocks.iter().map(|block| block.steps.iter().fold(Memory::NONE, written)).collect()
    }

    /// What its result depends on besides its inputs. `None` if it does more than give a result.
    pub fn reads(&self, graph: &Graph, step: &Step) -> Option<Memory> {
        let class = graph.registers[step.results.first()?.0];
        let header = |is_fixed| if is_fixed { Memory::NONE } else { Memory::HEADERS };
        Some(match step.op {
            Op::Elementwise(_)
            | Op::HighProduct
            | Op::WideQuotient
            | Op::Size(_)
            | Op::Address
            | Op::Global(_)
            | Op::GlobalCell(_)
            | Op::Within(_) => Memory::NONE,
            Op::Length { is_fixed } => header(is_fixed),
            Op::Storage => Memory::HEADERS,
            Op::Machine(MachineOp::Data { is_fixed }) => header(is_fixed && !self.shares_storage),
            Op::Read { is_fixed, .. } => Memory::elements(class) | header(is_fixed),
            Op::Field(_) if graph.class_of(step.inputs[0]) == Class::Reference => {
                Memory::cells(class)
            }
            Op::Field(_) => Memory::NONE,
            _ => return None,
        })
    }

    /// A form of the step that is harmless where its checks have not been made.
    pub fn unguarded(&self, graph: &Graph, step: &Step) -> Option<Step> {
        self.reads(graph, step)?;
        match step.op {
            // It may be no box, or one of another layout.
            Op::Field(_) if graph.class_of(step.inputs[0]) != Class::Reference => None,
            Op::Read { is_fixed, .. } => {
                Some(Step { op: Op::Read { is_fixed, is_within: false }, ..step.clone() })
            }
            _ => Some(step.clone()),
        }
    }
}
