//! Which variables closures copy, and which they must share.
//!
//! A copy is as good as the variable unless the variable can change while the closure lives.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::function::Built;
use super::scope::Frame;
use crate::name::Name;
use crate::node::VariableId;
use crate::span::Span;
use crate::tree::{Closure, Expr, ExprKind, Local, LocalId};

/// How long a closure may live.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    /// To the end of the comprehension or broadcast that calls it.
    Consumed,
    /// To the end of the call that takes it, as inference must confirm.
    Borrowed,
    Kept,
}

pub(super) struct OpenClosure {
    number: usize,
    pub hold: Hold,
    captures: Vec<VariableId>,
    seen: FxHashSet<VariableId>,
}

pub(super) struct Capture {
    variable: VariableId,
    closure: usize,
    hold: Hold,
    made_at: usize,
    /// The start of the outermost loop that repeats the capture of this same variable, if any.
    repeats_from: Option<usize>,
}

/// What the first run over a definition found, for the second to record.
#[derive(Default)]
pub(super) struct Sharing {
    pub boxed: FxHashSet<VariableId>,
    borrowed: FxHashMap<usize, Vec<VariableId>>,
}

impl Lowering {
    /// The variable's place in the current function, which captures it if need be.
    pub(super) fn local(&mut self, variable: VariableId) -> LocalId {
        let owner = &self.variables[variable.0];
        for closure in &mut self.closures[owner.frame..] {
            if closure.seen.insert(variable) {
                closure.captures.push(variable);
                let outermost = self.loops.iter().find(|it| it.scope > owner.scope);
                self.captures.push(Capture {
                    variable,
                    closure: closure.number,
                    hold: closure.hold,
                    made_at: self.clock,
                    repeats_from: outermost.map(|it| it.started_at),
                });
            }
        }
        let last = self.frames.len() - 1;
        place(&mut self.frames[last], variable, || Local {
            name: owner.name,
            span: owner.span,
            is_boxed: self.sharing.boxed.contains(&variable),
        })
    }

    /// Every assignment goes through here.
    pub(super) fn set(&mut self, variable: VariableId, value: Expr, span: Span) -> Expr {
        let (local, frame) = (self.local(variable), self.frames.len() - 1);
        let owner = &mut self.variables[variable.0];
        if !owner.name.text().starts_with('#') {
            self.clock += 1;
            owner.assigned_at = self.clock;
        }
        owner.is_shared |= owner.frame != frame;
        owner.outlives_attempt |= self.attempts.last().is_some_and(|&first| first > owner.scope);
        for open in &mut self.loops {
            if open.frame == frame && open.scope > owner.scope {
                open.assigned.insert(local);
            }
        }
        Expr { kind: ExprKind::Assign(local, Box::new(value)), span }
    }

    /// Lowers a call's arguments. A closure among them outlives an assignment in a later one.
    pub(super) fn lending<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let (first, clock) = (self.captures.len(), self.clock);
        let result = build(self);
        if self.clock != clock {
            for capture in &self.captures[first..] {
                let variable = &mut self.variables[capture.variable.0];
                variable.is_shared |=
                    variable.frame < self.frames.len() && variable.assigned_at > capture.made_at;
            }
        }
        result
    }

    pub(super) fn closure(
        &mut self,
        name: Name,
        span: Span,
        hold: Hold,
        build: impl FnOnce(&mut Self) -> Vec<Built>,
    ) -> Expr {
        let number = self.closure_count;
        self.closure_count += 1;
        self.closures.push(OpenClosure {
            number,
            hold,
            captures: Vec::new(),
            seen: FxHashSet::default(),
        });
        let built = build(self);
        let variables = self.closures.pop().map_or_else(Vec::new, |open| open.captures);
        let captures: Vec<_> = variables.iter().map(|&variable| self.local(variable)).collect();
        let borrowed = self.sharing.borrowed.get(&number).cloned().unwrap_or_default();
        let borrowed = borrowed.into_iter().map(|it| self.local(it)).collect();
        let outer = &self.frame().locals;
        let methods = built.into_iter().map(|Built { mut function, ids }| {
            // Every method receives every capture, whether it reads it or not.
            let mut frame = Frame { locals: function.locals, ids, ..Frame::default() };
            for (&variable, capture) in variables.iter().zip(&captures) {
                let Local { name, span, is_boxed } = outer[capture.0 as usize];
                function.captured.push(place(&mut frame, variable, || Local {
                    name,
                    span,
                    is_boxed,
                }));
            }
            function.locals = frame.locals;
            Rc::new(function)
        });
        let closure = Closure { name, span, methods: methods.collect(), captures, borrowed };
        Expr { kind: ExprKind::Closure(Rc::new(closure)), span }
    }

    /// `None` if all closures can simply copy.
    pub(super) fn decide_sharing(&self) -> Option<Sharing> {
        let is_guarded = |variable: &VariableId| self.variables[variable.0].outlives_attempt;
        let guarded = (0..self.variables.len()).map(VariableId).filter(is_guarded);
        let mut sharing = Sharing { boxed: guarded.collect(), ..Sharing::default() };
        let goes_stale = |capture: &Capture| {
            self.variables[capture.variable.0].assigned_at
                > capture.repeats_from.unwrap_or(capture.made_at)
        };
        for capture in &self.captures {
            if self.variables[capture.variable.0].is_shared
                || capture.hold == Hold::Kept && goes_stale(capture)
            {
                sharing.boxed.insert(capture.variable);
            }
        }
        for capture in &self.captures {
            if capture.hold == Hold::Borrowed
                && goes_stale(capture)
                && !sharing.boxed.contains(&capture.variable)
            {
                sharing.borrowed.entry(capture.closure).or_default().push(capture.variable);
            }
        }
        (!sharing.boxed.is_empty() || !sharing.borrowed.is_empty()).then_some(sharing)
    }
}

fn place(frame: &mut Frame, variable: VariableId, describe: impl FnOnce() -> Local) -> LocalId {
    *frame.ids.entry(variable).or_insert_with(|| {
        frame.locals.push(describe());
        LocalId(frame.locals.len() as u32 - 1)
    })
}
