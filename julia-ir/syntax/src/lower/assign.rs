//! Assignment in all its forms.

use super::{Lowering, base_call, call_with, plain, sequence, unsupported};
use crate::name::Name;
use crate::node::{Access, Head, Node, is_discard};
use crate::span::Span;
use crate::tree::{Expr, ExprKind};

impl Lowering {
    /// Adds to `before` the assignment of `value` to a temporary, and gives the temporary.
    pub(super) fn keep(&mut self, value: Expr, before: &mut Vec<Expr>) -> Node {
        let span = value.span;
        let temporary = self.temporary(span);
        before.push(self.set(temporary, value, span));
        Node::leaf(Head::Temporary(temporary), span)
    }

    /// The value that `node` has now, whatever is assigned later.
    pub(super) fn snapshot(&mut self, node: &Node, before: &mut Vec<Expr>) -> Node {
        match node.view() {
            (
                Head::Nothing
                | Head::Number(_)
                | Head::Symbol(_)
                | Head::Base(_)
                | Head::Temporary(_),
                _,
            ) => node.clone(),
            (Head::Splat, [inner]) => {
                Node::new(Head::Splat, vec![self.snapshot(inner, before)], node.span)
            }
            _ => {
                let value = self.expr(node);
                self.keep(value, before)
            }
        }
    }

    /// Something that can be lowered twice without running `node` twice.
    pub(super) fn once(&mut self, node: &Node, before: &mut Vec<Expr>) -> Node {
        if node.name().is_some() { node.clone() } else { self.snapshot(node, before) }
    }

    /// `target = value`, which gives `value` before any conversion.
    pub(super) fn assign(&mut self, target: &Node, value: &Node, span: Span) -> Expr {
        let mut before = Vec::new();
        let is_plain =
            |node: &Node| !matches!(node.head, Head::Splat | Head::Keyword | Head::Parameters);
        let (target, value) = match (target.view(), value.view()) {
            ((&Head::Name(name), _), _) if !self.has_declared_type(name) => {
                let value =
                    match self.lookup(name).is_some_and(|it| self.variables[it.0].is_recursive) {
                        true => self.recursive_function(value, name),
                        false => self.expr(value),
                    };
                return self.store(target, value, span);
            }
            ((Head::Tuple, targets), (Head::Tuple, values))
                if targets.len() == values.len() && targets.iter().chain(values).all(is_plain) =>
            {
                return self.assign_each(targets, values, span);
            }
            ((Head::Property(_), _), _) => {
                (&self.pin(target, &mut before), self.once(value, &mut before))
            }
            ((Head::Index(_), _), _) => (target, self.once(value, &mut before)),
            _ => (target, self.snapshot(value, &mut before)),
        };
        let stored = self.expr(&value);
        before.push(self.store(target, stored, span));
        sequence(before, self.expr(&value), span)
    }

    fn has_declared_type(&self, name: Name) -> bool {
        self.lookup(name).is_some_and(|it| self.variables[it.0].declared_type.is_some())
    }

    /// `a, b = b, a`
    fn assign_each(&mut self, targets: &[Node], values: &[Node], span: Span) -> Expr {
        let mut before = Vec::new();
        let (mut kept, mut deferred) = (Vec::new(), Vec::new());
        for (index, (target, value)) in targets.iter().zip(values).enumerate() {
            let snapshot = self.snapshot(value, &mut before);
            if is_assigned_at_once(target, targets, &values[index..]) {
                let value = self.expr(&snapshot);
                before.push(self.store(target, value, target.span));
            } else {
                deferred.push(index);
            }
            kept.push(snapshot);
        }
        for index in deferred {
            let value = self.expr(&kept[index]);
            before.push(self.store(&targets[index], value, targets[index].span));
        }
        sequence(before, Expr { kind: self.tuple(&kept), span }, span)
    }

    /// Puts `value` in `target`. The result's own value is unspecified.
    pub(super) fn store(&mut self, target: &Node, value: Expr, span: Span) -> Expr {
        match target.view() {
            (&Head::Name(name), _) => self.store_variable(name, value, span),
            (Head::Annotation, [inner, _]) if inner.name().is_some_and(|it| !is_discard(it)) => {
                self.store(inner, value, span)
            }
            (Head::Annotation, [inner, declared]) => {
                let value = base_call("convert_to", vec![self.expr(declared), value], span);
                self.store(inner, value, span)
            }
            (&Head::Property(name), [object]) => {
                let name = Expr { kind: ExprKind::Symbol(name), span: target.span };
                base_call("setproperty!", vec![self.expr(object), name, value], span)
            }
            (Head::Index(Access::Get | Access::MaybeView), [array, indices @ ..]) => {
                let mut before = Vec::new();
                let mut arguments = self.indexing(array, indices, &mut before);
                arguments.insert(1, plain(value));
                sequence(before, call_with("setindex!", arguments, span), span)
            }
            (Head::Tuple, [Node { head: Head::Parameters, parts, .. }]) => {
                self.store_properties(parts, value, span)
            }
            (Head::Tuple, targets) => self.destructure(targets, value, span),
            (Head::Curly, _) => {
                unsupported("a local type alias with parameters", "define it at top level", span)
            }
            _ => self.invalid(target.span, "this cannot be assigned to"),
        }
    }

    pub(super) fn store_variable(&mut self, name: Name, mut value: Expr, span: Span) -> Expr {
        if is_discard(name) {
            return value;
        }
        let Some(variable) = self.lookup(name) else {
            self.globals.assigned.push((name, span));
            return Expr { kind: ExprKind::AssignGlobal(name, Box::new(value)), span };
        };
        if self.variables[variable.0].is_type_variable {
            return self.invalid(span, &format!("assignment to the static parameter \"{name}\""));
        }
        // Taken out meanwhile, in case the type itself assigns the variable.
        if let Some(declared) = self.variables[variable.0].declared_type.take() {
            let of = self.expr_in_scope(self.variables[variable.0].scope, &declared);
            self.variables[variable.0].declared_type = Some(declared);
            value = base_call("convert_to", vec![of, value], span);
        }
        self.set(variable, value, span)
    }

    /// `(; a, b::T) = value`
    fn store_properties(&mut self, targets: &[Node], value: Expr, span: Span) -> Expr {
        let mut statements = Vec::new();
        let object = self.keep(value, &mut statements);
        for target in targets {
            let name = match target.view() {
                (Head::Annotation, [inner, _]) => inner.name(),
                _ => target.name(),
            };
            let Some(name) = name else {
                return self.invalid(target.span, "this cannot be assigned to");
            };
            let value =
                Expr { kind: ExprKind::Property(self.boxed(&object), name), span: target.span };
            statements.push(self.store(target, value, target.span));
        }
        Expr { kind: ExprKind::Block(statements), span }
    }

    /// `a, (b, c), rest... = value`
    fn destructure(&mut self, targets: &[Node], value: Expr, span: Span) -> Expr {
        if let Some(slurp) = targets.iter().rev().skip(1).find(|target| target.is_splat()) {
            return unsupported(
                "`...` before the last target of an assignment",
                "index the value instead",
                slurp.span,
            );
        }
        let mut statements = Vec::new();
        let source = self.keep(base_call("assigned_items", vec![value], span), &mut statements);
        // `v[2], v[1] = v` reads everything before it writes anything.
        let writes = |node: &Node| matches!(node.head, Head::Index(_) | Head::Property(_));
        let reads_first = targets.iter().any(|target| target.contains(&writes));
        let mut pairs = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            let (function, target) = match target.view() {
                (Head::Splat, [rest]) => ("destructured_rest", rest),
                _ => ("destructured", target),
            };
            let mut value = self.call_base(
                function,
                &[source.clone(), Node::int(index + 1, target.span)],
                target.span,
            );
            if reads_first {
                let kept = self.keep(value, &mut statements);
                value = self.expr(&kept);
            }
            pairs.push((target, value));
        }
        statements.extend(
            pairs.into_iter().map(|(target, value)| self.store(target, value, target.span)),
        );
        Expr { kind: ExprKind::Block(statements), span }
    }

    /// Evaluates the parts of a target, so that it can be both read and written.
    fn pin(&mut self, target: &Node, before: &mut Vec<Expr>) -> Node {
        let parts = match target.view() {
            (Head::Index(_), [array, indices @ ..]) => {
                let array = self.once(array, before);
                let mut parts =
                    self.each_index(&array, indices, |this, index| this.once(index, before));
                parts.insert(0, array);
                parts
            }
            (Head::Property(_), [object]) => vec![self.once(object, before)],
            (Head::Tuple, targets) => {
                targets.iter().map(|target| self.pin(target, before)).collect()
            }
            _ => return target.clone(),
        };
        Node::new(target.head.clone(), parts, target.span)
    }

    /// `a[i] += 1`
    pub(super) fn update(
        &mut self,
        operator: Name,
        target: &Node,
        value: &Node,
        span: Span,
    ) -> Expr {
        let mut before = Vec::new();
        let target = self.pin(target, &mut before);
        let operator = Node::leaf(Head::Name(operator), span);
        let value = Node::new(Head::Call, vec![operator, target.clone(), value.clone()], span);
        sequence(before, self.assign(&target, &value, span), span)
    }

    /// `a[i] .= b .+ c`
    pub(super) fn dot_assign(&mut self, target: &Node, value: &Node, span: Span) -> Expr {
        let arguments = self.lending(|this| vec![this.destination(target), this.fused(value)]);
        base_call("materialize!", arguments, span)
    }

    /// `a[i] .+= b`
    pub(super) fn dot_update(
        &mut self,
        operator: Name,
        target: &Node,
        value: &Node,
        span: Span,
    ) -> Expr {
        let mut before = Vec::new();
        let reads_a_slice = matches!(target.head, Head::Index(Access::Get));
        let target = if target.name().is_some() {
            target.clone()
        } else {
            let destination = self.destination(target);
            self.keep(destination, &mut before)
        };
        let operator = Node::leaf(Head::Name(operator), span);
        let old = match reads_a_slice {
            true => Node::base_call("as_slice", vec![target.clone()], target.span),
            false => target.clone(),
        };
        let value = Node::new(Head::DotCall, vec![operator, old, value.clone()], span);
        sequence(before, self.dot_assign(&target, &value, span), span)
    }

    fn destination(&mut self, target: &Node) -> Expr {
        match target.view() {
            (Head::Index(Access::Get | Access::MaybeView), [array, indices @ ..]) => {
                self.index(Access::DotView, array, indices, target.span)
            }
            _ => self.expr(target),
        }
    }
}

/// Whether Julia gives one of `targets` the first of `values` before it evaluates the others.
/// A closure over that target sees the difference.
fn is_assigned_at_once(target: &Node, targets: &[Node], values: &[Node]) -> bool {
    let [value, later @ ..] = values else { return false };
    let is_settled = match value.head {
        Head::Name(source) => !targets.iter().any(|other| other.mentions(source)),
        _ => matches!(value.head, Head::Number(_) | Head::Symbol(_)),
    };
    is_settled && target.name().is_some_and(|name| !later.iter().any(|other| other.mentions(name)))
}
