//! Loops, `let` and jumps.

use std::collections::BTreeSet;

use super::scope::{bound_target, bound_value};
use super::{Lowering, base_call, boolean, branch, sequence};
use crate::budget;
use crate::node::{Head, Node, VariableId};
use crate::span::Span;
use crate::tree::{Expr, ExprKind, LocalId, Loop, LoopHead};

pub(super) struct OpenLoop {
    pub frame: usize,
    /// The index of the first scope inside the loop.
    pub scope: usize,
    pub started_at: usize,
    pub assigned: BTreeSet<LocalId>,
    /// What `break` sets, to leave the outer levels of `for a in x, b in y`.
    flag: Option<VariableId>,
}

/// All the levels of one `for`.
struct Nest<'a> {
    bindings: &'a [Node],
    body: &'a Node,
    flag: Option<VariableId>,
    span: Span,
}

impl Lowering {
    fn repeat(
        &mut self,
        flag: Option<VariableId>,
        span: Span,
        build: impl FnOnce(&mut Self) -> (LoopHead, Expr),
    ) -> Expr {
        budget::spend(budget::PART * self.loops.len());
        let (frame, scope) = (self.frames.len() - 1, self.scopes.len());
        self.loops.push(OpenLoop {
            frame,
            scope,
            started_at: self.clock,
            assigned: BTreeSet::new(),
            flag,
        });
        let ((head, body), _) = self.within(build);
        let assigned = self.loops.pop().into_iter().flat_map(|open| open.assigned).collect();
        Expr { kind: ExprKind::Loop(Box::new(Loop { head, body, assigned })), span }
    }

    fn scoped_body(&mut self, body: &Node) -> Expr {
        self.scoped(|this| {
            this.declare_all([body]);
            this.expr(body)
        })
    }

    /// `while i < n; i += 1 end`
    pub(super) fn while_loop(&mut self, test: &Node, body: &Node, span: Span) -> Expr {
        self.repeat(None, span, |this| {
            let clock = this.clock;
            let condition = without_empty_scope(this.scoped(|this| this.expr(test)));
            if this.clock == clock {
                return (LoopHead::While(condition), this.scoped_body(body));
            }
            let body = this.scoped(|this| {
                this.declare_all([body]);
                sequence(vec![leave_unless(condition)], this.expr(body), body.span)
            });
            (LoopHead::While(boolean(true, test.span)), body)
        })
    }

    /// The variables that `body` assigns belong to the scope around it.
    pub(super) fn endless_loop(&mut self, body: &Node, span: Span) -> Expr {
        self.repeat(None, span, |this| {
            (LoopHead::While(boolean(true, span)), this.scoped(|this| this.expr(body)))
        })
    }

    /// `for a in x, b in y; body end`
    pub(super) fn for_loop(&mut self, bindings: &[Node], body: &Node, span: Span) -> Expr {
        let flag = (bindings.len() > 1 && breaks(body)).then(|| self.temporary(span));
        let start = flag.map(|flag| self.set(flag, boolean(false, span), span));
        let nest = self.level(&Nest { bindings, body, flag, span }, 0);
        sequence(start.into_iter().collect(), nest, span)
    }

    fn level(&mut self, nest: &Nest, depth: usize) -> Expr {
        let span = nest.span;
        let Some([target, iterable]) = nest.bindings.get(depth).map(|it| &it.parts[..]) else {
            return self.invalid(span, "invalid iteration");
        };
        let iterable = self.expr(iterable);
        self.repeat(nest.flag, span, |this| {
            let element = this.temporary(target.span);
            let element = this.local(element);
            let body = this.scoped(|this| {
                let first = this.loop_variables(
                    target,
                    Expr { kind: ExprKind::Local(element), span: target.span },
                );
                let rest = match nest.bindings.get(depth + 1) {
                    Some(next) => this.inner_level(nest, next, depth + 1),
                    None => this.innermost(nest, target),
                };
                sequence(vec![first], rest, nest.body.span)
            });
            (LoopHead::For { element, iterable }, body)
        })
    }

    /// `(i, x)`, `outer i`
    fn loop_variables(&mut self, target: &Node, element: Expr) -> Expr {
        let (Head::Outer, [existing]) = target.view() else {
            self.declare_target(target);
            return self.store(target, element, target.span);
        };
        let mut are_local = true;
        existing.each_bound(&mut |name, _, _| are_local &= self.lookup(name).is_some());
        if !are_local {
            return self
                .invalid(target.span, "`for outer` needs a local of that name around the loop");
        }
        self.store(existing, element, target.span)
    }

    fn inner_level(&mut self, nest: &Nest, binding: &Node, depth: usize) -> Expr {
        let span = nest.span;
        self.declare_all(bound_value(binding));
        let inner = self.level(nest, depth);
        let Some(flag) = nest.flag else { return inner };
        let [flag, leave, stay] =
            [ExprKind::Local(self.local(flag)), ExprKind::Break, ExprKind::Nothing]
                .map(|kind| Expr { kind, span });
        sequence(vec![inner], branch(flag, leave, stay, span), span)
    }

    /// Each trip starts from fresh copies of the outer levels' variables.
    fn innermost(&mut self, nest: &Nest, own: &Node) -> Expr {
        let mut copies = Vec::new();
        let targets = nest.bindings.iter().map(bound_target);
        for target in targets.filter(|&target| !std::ptr::eq(target, own)) {
            target.each_bound(&mut |name, span, declared| {
                if !self.is_declared_here(name) && nest.body.assigns(name) {
                    let value = self.read(name, span);
                    let copy = self.declare(name, span);
                    self.variables[copy.0].declared_type = declared.cloned();
                    copies.push(self.set(copy, value, span));
                }
            });
        }
        self.declare_all([nest.body]);
        sequence(copies, self.expr(nest.body), nest.body.span)
    }

    /// `let a = 1, b; body end`. Each binding has a scope, which its own value is outside of.
    pub(super) fn let_block(&mut self, bindings: &[Node], body: &Node, span: Span) -> Expr {
        let [binding, rest @ ..] = bindings else { return Expr { span, ..self.scoped_body(body) } };
        let value = bound_value(binding).map(|value| self.expr(value));
        self.scoped(|this| {
            let target = bound_target(binding);
            this.declare_target(target);
            let first = match (value, binding.method_name()) {
                (Some(value), _) => this.store(target, value, binding.span),
                (_, Some(name)) => {
                    this.declare(name, binding.span);
                    this.declare_all([binding]);
                    this.expr(binding)
                }
                _ => this.declaration(binding),
            };
            this.declare_all(rest.first().and_then(bound_value));
            sequence(vec![first], without_empty_scope(this.let_block(rest, body, span)), span)
        })
    }

    /// `return x`
    pub(super) fn return_value(&mut self, value: &Node, span: Span) -> Expr {
        if self.frame().is_generator {
            return self.invalid(span, "a comprehension or generator cannot `return`");
        }
        let value = self.expr(value);
        self.clock += 1;
        Expr { kind: ExprKind::Return(Box::new(self.returned(value))), span }
    }

    /// Converts to the declared return type.
    pub(super) fn returned(&mut self, value: Expr) -> Expr {
        let Some(declared) = self.frame().return_type.clone() else { return value };
        let span = value.span;
        base_call("converted_result", vec![self.expr(&declared), value], span)
    }

    pub(super) fn break_loop(&mut self, span: Span) -> Expr {
        let flag = self.innermost_loop().and_then(|open| open.flag);
        let raise = flag.map(|flag| self.set(flag, boolean(true, span), span));
        sequence(raise.into_iter().collect(), self.jump(ExprKind::Break, span), span)
    }

    pub(super) fn jump(&mut self, kind: ExprKind, span: Span) -> Expr {
        if self.innermost_loop().is_none() {
            return self.invalid(span, "`break` and `continue` need a loop around them");
        }
        self.clock += 1;
        Expr { kind, span }
    }

    fn innermost_loop(&self) -> Option<&OpenLoop> {
        self.loops.last().filter(|open| open.frame + 1 == self.frames.len())
    }
}

fn leave_unless(condition: Expr) -> Expr {
    let span = condition.span;
    branch(
        condition,
        Expr { kind: ExprKind::Nothing, span },
        Expr { kind: ExprKind::Break, span },
        span,
    )
}

fn without_empty_scope(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Scope(locals, body) if locals.is_empty() => *body,
        _ => expr,
    }
}

/// Whether a `break` in `node` leaves the loop around it.
fn breaks(node: &Node) -> bool {
    match node.view() {
        (Head::Break, _) => true,
        (Head::While | Head::Repeat | Head::Lambda | Head::Method | Head::Stage, _) => false,
        (Head::For, [first, ..]) => breaks(first),
        (_, parts) => parts.iter().any(breaks),
    }
}
