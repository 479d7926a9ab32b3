//! From a pattern's tree to the steps of a matcher that backtracks.

use std::sync::Arc;

use super::classes::Class;
use super::parse::{Anchor, Group, Node, Once, Pattern};

/// Counted groups are written out, so the work can grow as a power of a pattern's length.
const MOST_NODES: usize = 200_000;

pub(super) struct Program {
    pub steps: Vec<Step>,
    pub names: Vec<String>,
    /// Each holds a place in the text. The first are the two ends of the match and of each group.
    pub registers: usize,
    pub has_references: bool,
}

pub(super) enum Step {
    /// As many characters as it can take, and fewer on backtracking.
    Run {
        class: Arc<Class>,
        least: usize,
        most: usize,
    },
    Anchor(Anchor),
    /// Goes to the first, and to the second on backtracking.
    Choose(usize, usize),
    Jump(usize),
    /// Puts the place in this register.
    Mark(usize),
    Capture {
        group: usize,
        mark: usize,
    },
    /// Skips the next step if nothing was taken since this mark.
    SkipIfEmpty(usize),
    /// The steps up to an `End`, and where to go on.
    Once(Once, usize),
    End,
    /// Over this many characters.
    Retreat(usize),
    Reference {
        group: usize,
        ignores_case: bool,
    },
    Accept,
}

pub(super) fn program(Pattern { tree, names }: Pattern) -> Result<Program, String> {
    let registers = 2 * (names.len() + 1);
    let program = Program { steps: Vec::new(), names, registers, has_references: false };
    let mut compiler = Compiler { program, nodes: 0 };
    compiler.add(&tree)?;
    compiler.push(Step::Accept);
    Ok(compiler.program)
}

struct Compiler {
    program: Program,
    nodes: usize,
}

type Outcome = Result<(), String>;

impl Compiler {
    fn here(&self) -> usize {
        self.program.steps.len()
    }

    fn push(&mut self, step: Step) {
        self.program.steps.push(step);
    }

    /// For a step whose target comes later.
    fn reserve(&mut self) -> usize {
        self.push(Step::End);
        self.here() - 1
    }

    fn mark(&mut self) -> usize {
        self.push(Step::Mark(self.program.registers));
        self.program.registers += 1;
        self.program.registers - 1
    }

    fn add(&mut self, node: &Node) -> Outcome {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return Err("it is too large".into());
        }
        match node {
            Node::Character(class) => {
                self.push(Step::Run { class: class.clone(), least: 1, most: 1 })
            }
            Node::Anchor(anchor) => self.push(Step::Anchor(*anchor)),
            Node::Sequence(items) => items.iter().try_for_each(|it| self.add(it))?,
            Node::Alternatives(all) => self.alternatives(all, Self::add)?,
            Node::Behind(all) => self.alternatives(all, |compiler, node| {
                let count = length(node).ok_or("not supported: a lookbehind of varying length")?;
                compiler.push(Step::Retreat(count));
                compiler.add(node)
            })?,
            Node::Capture(group, body) => {
                let mark = self.mark();
                self.add(body)?;
                self.push(Step::Capture { group: *group, mark });
            }
            &Node::Repetition { ref body, least, most, is_lazy } => match &**body {
                Node::Character(class) if !is_lazy => {
                    let most = most.unwrap_or(usize::MAX);
                    self.push(Step::Run { class: class.clone(), least, most });
                }
                // It never runs, but a mistake in it is still an error.
                _ if most == Some(0) => {
                    let start = self.here();
                    self.add(body)?;
                    self.program.steps.truncate(start);
                }
                _ => self.repeat(body, least, most, is_lazy)?,
            },
            Node::Once(kind, body) => {
                let start = self.reserve();
                self.add(body)?;
                self.push(Step::End);
                self.program.steps[start] = Step::Once(*kind, self.here());
            }
            Node::Reference { group, ignores_case } => {
                let group = self.number_of(group).ok_or("it refers to a group that it lacks")?;
                self.program.has_references = true;
                self.push(Step::Reference { group, ignores_case: *ignores_case });
            }
        }
        Ok(())
    }

    fn number_of(&self, group: &Group) -> Option<usize> {
        let names = &self.program.names;
        match group {
            Group::Number(number) => (1..=names.len()).contains(number).then_some(*number),
            Group::Name(name) if name.is_empty() => None,
            Group::Name(name) => Some(names.iter().position(|it| it == name)? + 1),
        }
    }

    fn alternatives(&mut self, all: &[Node], add: fn(&mut Self, &Node) -> Outcome) -> Outcome {
        let Some((last, others)) = all.split_last() else { return Ok(()) };
        let mut exits = Vec::new();
        for node in others {
            let choice = self.reserve();
            add(self, node)?;
            exits.push(self.reserve());
            self.program.steps[choice] = Step::Choose(choice + 1, self.here());
        }
        add(self, last)?;
        for exit in exits {
            self.program.steps[exit] = Step::Jump(self.here());
        }
        Ok(())
    }

    fn repeat(&mut self, body: &Node, least: usize, most: Option<usize>, is_lazy: bool) -> Outcome {
        let choice = |again, exit| match is_lazy {
            true => Step::Choose(exit, again),
            false => Step::Choose(again, exit),
        };
        let (copies, mut choices) = (most.unwrap_or(least.max(1)), Vec::new());
        for copy in 0..copies {
            if copy >= least {
                choices.push(self.reserve());
            }
            if most.is_some() || copy + 1 < copies {
                self.add(body)?;
                continue;
            }
            // A trip that takes nothing counts, and is the last.
            let (start, mark) = (self.here(), self.mark());
            self.add(body)?;
            self.push(Step::SkipIfEmpty(mark));
            self.push(choice(start, self.here() + 1));
        }
        for at in choices {
            self.program.steps[at] = choice(at + 1, self.here());
        }
        Ok(())
    }
}

/// In characters, if all its matches have the same.
fn length(node: &Node) -> Option<usize> {
    match node {
        Node::Character(_) => Some(1),
        Node::Anchor(_) | Node::Behind(_) | Node::Once(Once::Stay | Once::Fail, _) => Some(0),
        Node::Sequence(items) => items.iter().try_fold(0, |sum, it| length(it)?.checked_add(sum)),
        Node::Alternatives(all) => all.iter().map(length).reduce(|x, y| x.filter(|_| x == y))?,
        Node::Capture(_, body) | Node::Once(Once::Advance, body) => length(body),
        Node::Repetition { body, least, most, .. } => {
            length(body)?.checked_mul(most.filter(|it| it == least)?)
        }
        Node::Reference { .. } => None,
    }
}
