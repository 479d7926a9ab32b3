//! A statement at top level. An assignment there is to a global, which no inner scope inherits.

use super::capture::Hold;
use super::scope::Frame;
use super::{Lowering, sequence};
use crate::name::Name;
use crate::node::{Head, Node, VariableId};
use crate::tree::{Expr, Function, Parameter};

impl Lowering {
    /// A function with a parameter for each of the globals in `locals`.
    pub fn statement(
        &mut self,
        name: Name,
        node: &Node,
        locals: &[Name],
        is_plain: bool,
    ) -> Function {
        let span = node.span;
        self.frames.push(Frame::default());
        let ((callee, parameters, body), _) = self.within(|this| {
            let callee = this.fresh(Name::new("#self"), span);
            let tracked: Vec<_> = locals.iter().map(|&it| (it, this.fresh(it, span))).collect();
            let mut parameter =
                |variable| Parameter { local: this.local(variable), declared_type: None };
            let parameters = tracked.iter().map(|it| parameter(it.1)).collect();
            (parameter(callee), parameters, this.statement_body(node, tracked, is_plain))
        });
        Function {
            name,
            span,
            locals: self.frames.pop().unwrap_or_default().locals,
            callee,
            parameters,
            is_variadic: false,
            keywords: Vec::new(),
            other_keywords: None,
            type_variables: Vec::new(),
            captured: Vec::new(),
            body: body.into(),
        }
    }

    fn statement_body(
        &mut self,
        node: &Node,
        tracked: Vec<(Name, VariableId)>,
        is_plain: bool,
    ) -> Expr {
        let (Head::Assign, [target, value], true) = (&node.head, &node.parts[..], is_plain) else {
            self.tracked = tracked;
            return self.expr(node);
        };
        let (mut value, mut before) = (self.expr(value), Vec::new());
        self.tracked = tracked;
        if target.name().is_none() {
            let kept = self.keep(value, &mut before);
            value = self.expr(&kept);
        }
        sequence(before, self.store(target, value, node.span), node.span)
    }

    /// A closure that may outlive the statement has to see later assignments too, and a variable
    /// that would need a box has the global's own.
    pub(super) fn tracked_global(&self, name: Name) -> Option<VariableId> {
        let &(_, variable) = self.tracked.iter().find(|it| it.0 == name)?;
        let is_short_lived = self.closures.iter().all(|closure| closure.hold == Hold::Consumed);
        (is_short_lived && !self.sharing.boxed.contains(&variable)).then_some(variable)
    }
}
