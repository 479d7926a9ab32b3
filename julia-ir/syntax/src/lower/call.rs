//! Calls, tuples, indexing and broadcasting.

use rustc_hash::FxHashSet;

use super::capture::Hold;
use super::{Lowering, base_call, boolean, branch, call_with, plain, sequence, unsupported};
use crate::node::{Access, Head, Node};
use crate::span::Span;
use crate::tree::{Argument, Call, Expr, ExprKind, Keyword};

/// One index of an array.
pub(super) struct Dimension {
    /// The array, then the position unless this is the only index.
    arguments: Vec<Node>,
    follows_splat: bool,
}

impl Lowering {
    /// Lowers `node`, whose closures live as long as `hold` says.
    pub(super) fn held(&mut self, node: &Node, hold: Hold) -> Expr {
        match node.view() {
            (Head::Lambda | Head::Stage, _) => self.anonymous_function(node, hold),
            (Head::Lazy(name), parts) => {
                let parts = parts.iter().map(|part| self.argument(part, hold));
                call_with(&name.text(), parts.collect(), node.span)
            }
            _ => self.expr(node),
        }
    }

    /// Calls a function that is done with its closures when it returns.
    pub(super) fn consume(&mut self, name: &str, parts: &[Node], span: Span) -> Expr {
        let parts =
            self.lending(|this| parts.iter().map(|it| this.held(it, Hold::Consumed)).collect());
        base_call(name, parts, span)
    }

    fn argument(&mut self, node: &Node, hold: Hold) -> Argument {
        match node.view() {
            (Head::Splat, [inner]) if inner.is_splat() => {
                plain(unsupported("a splat of a splat", "flatten the tuples first", node.span))
            }
            (Head::Splat, [inner]) if matches!(inner.head, Head::Lazy(_)) => Argument {
                value: self.lending(|this| this.held(inner, Hold::Consumed)),
                is_splat: true,
            },
            (Head::Splat, [inner]) => Argument { value: self.expr(inner), is_splat: true },
            _ => plain(self.held(node, hold)),
        }
    }

    pub(super) fn arguments(&mut self, nodes: &[Node]) -> Vec<Argument> {
        nodes.iter().map(|node| self.argument(node, Hold::Kept)).collect()
    }

    pub(super) fn call_base(&mut self, name: &str, arguments: &[Node], span: Span) -> Expr {
        call_with(name, self.arguments(arguments), span)
    }

    /// `f(a, b...; c = 1)`, `a + b`
    pub(super) fn call(&mut self, callee: &Node, arguments: &[Node], span: Span) -> Expr {
        if let Some((base, exponent)) = literal_power(callee, arguments) {
            let arguments = vec![self.expr(callee), self.expr(base), self.expr(&exponent)];
            return base_call("literal_pow", arguments, span);
        }
        let mut before = Vec::new();
        let call = self.lending(|this| {
            // The core language runs all the positional arguments before any keyword.
            if !arguments.iter().skip_while(|it| !is_keyword(it)).any(|it| !is_keyword(it)) {
                return this.ordered_call(callee, arguments);
            }
            let callee = this.once(callee, &mut before);
            let arguments: Vec<_> =
                arguments.iter().map(|it| this.hoist(it, &mut before)).collect();
            this.ordered_call(&callee, &arguments)
        });
        sequence(before, Expr { kind: ExprKind::Call(Box::new(call)), span }, span)
    }

    fn hoist(&mut self, argument: &Node, before: &mut Vec<Expr>) -> Node {
        match argument.view() {
            (Head::Keyword, [name, value]) => Node::new(
                Head::Keyword,
                vec![name.clone(), self.hoist(value, before)],
                argument.span,
            ),
            (Head::Parameters | Head::Lambda, _) => argument.clone(),
            _ => self.once(argument, before),
        }
    }

    fn ordered_call(&mut self, callee: &Node, arguments: &[Node]) -> Call {
        // Syntax such as `[f, g]` is known to keep what it is given.
        let hold = if matches!(callee.head, Head::Base(_)) { Hold::Kept } else { Hold::Borrowed };
        let positional = arguments.iter().filter(|it| !is_keyword(it));
        Call {
            callee: self.held(callee, Hold::Consumed),
            arguments: positional.map(|it| self.argument(it, hold)).collect(),
            keywords: self.keywords(arguments, hold),
        }
    }

    fn keywords(&mut self, arguments: &[Node], hold: Hold) -> Vec<Keyword> {
        let entries = arguments.iter().flat_map(|argument| match argument.head {
            Head::Keyword => std::slice::from_ref(argument),
            Head::Parameters => &argument.parts[..],
            _ => &[],
        });
        self.named_entries(entries, hold)
    }

    fn named_entries<'a>(
        &mut self,
        entries: impl Iterator<Item = &'a Node>,
        hold: Hold,
    ) -> Vec<Keyword> {
        let mut seen = FxHashSet::default();
        let lower = |entry: &Node| match self.keyword(entry, hold) {
            Keyword::Named(name, _) if !seen.insert(name) => Keyword::Splat(
                self.invalid(entry.span, &format!("the name \"{name}\" is repeated")),
            ),
            keyword => keyword,
        };
        entries.map(lower).collect()
    }

    /// `a = 1`, `a`, `x.a`, `:a => 1`, `rest...`
    fn keyword(&mut self, entry: &Node, hold: Hold) -> Keyword {
        match entry.view() {
            (Head::Keyword, [Node { head: Head::Name(name), .. }, value]) => {
                Keyword::Named(*name, self.held(value, hold))
            }
            (&Head::Name(name) | &Head::Property(name), _) => {
                Keyword::Named(name, self.expr(entry))
            }
            (Head::Splat, [rest]) => Keyword::Splat(self.expr(rest)),
            (Head::Call, [pair, key, value]) if pair.is_named("=>") => match key.head {
                Head::Symbol(name) => Keyword::Named(name, self.expr(value)),
                _ => Keyword::Splat(self.expr(entry)),
            },
            _ => Keyword::Splat(self.invalid(
                entry.span,
                "a keyword or a named tuple's entry is written `name = value`",
            )),
        }
    }

    /// `(a, b...)`, `(a = 1, b = 2)`, `(; a, x.b)`
    pub(super) fn tuple(&mut self, parts: &[Node]) -> ExprKind {
        match parts {
            [Node { head: Head::Parameters, parts, .. }] => {
                ExprKind::NamedTuple(self.named_entries(parts.iter(), Hold::Kept))
            }
            _ if parts.iter().any(|part| matches!(part.head, Head::Keyword)) => {
                ExprKind::NamedTuple(self.named_entries(parts.iter(), Hold::Kept))
            }
            _ => ExprKind::Tuple(self.arguments(parts)),
        }
    }

    /// `a[i, end]`
    pub(super) fn index(
        &mut self,
        access: Access,
        array: &Node,
        indices: &[Node],
        span: Span,
    ) -> Expr {
        if let Some(keyword) = indices.iter().find(|index| matches!(index.head, Head::Keyword)) {
            return unsupported("a keyword in an index", "call `getindex`", keyword.span);
        }
        let function = match access {
            Access::Get => "getindex",
            Access::View => "view",
            Access::MaybeView => "maybeview",
            Access::DotView => "dotview",
        };
        let mut before = Vec::new();
        let arguments = self.indexing(array, indices, &mut before);
        sequence(before, call_with(function, arguments, span), span)
    }

    /// The array, then the indices.
    pub(super) fn indexing(
        &mut self,
        array: &Node,
        indices: &[Node],
        before: &mut Vec<Expr>,
    ) -> Vec<Argument> {
        if !indices.iter().any(mentions_bound) {
            let mut arguments = vec![plain(self.expr(array))];
            arguments.extend(self.arguments(indices));
            return arguments;
        }
        // Not the name itself, which a closure or a `let` in the index could hide.
        let array = match array.name().and_then(|name| self.lookup(name)) {
            Some(variable) => Node::leaf(Head::Temporary(variable), array.span),
            None => self.snapshot(array, before),
        };
        let mut arguments = vec![plain(self.expr(&array))];
        arguments
            .extend(self.each_index(&array, indices, |this, it| this.argument(it, Hold::Kept)));
        arguments
    }

    pub(super) fn each_index<T>(
        &mut self,
        array: &Node,
        indices: &[Node],
        mut lower: impl FnMut(&mut Self, &Node) -> T,
    ) -> Vec<T> {
        let outer = self.dimension.take();
        let (mut lowered, mut follows_splat) = (Vec::new(), false);
        for (position, index) in indices.iter().enumerate() {
            let mut arguments = vec![array.clone()];
            arguments.extend((indices.len() > 1).then(|| Node::int(position + 1, index.span)));
            self.dimension = Some(Dimension { arguments, follows_splat });
            lowered.push(lower(self, index));
            follows_splat |= index.is_splat();
        }
        self.dimension = outer;
        lowered
    }

    /// `end`, `begin`
    pub(super) fn bound_of_index(&mut self, function: &str, span: Span) -> Expr {
        match &self.dimension {
            None => self.invalid(span, "`end` or `begin` outside an index"),
            Some(dimension) if dimension.follows_splat => unsupported(
                "`end` or `begin` after a splatted index",
                &format!("use `{function}(array, dimension)`"),
                span,
            ),
            Some(dimension) => self.call_base(function, &dimension.arguments.clone(), span),
        }
    }

    /// `f.(a, b .+ c)`, not yet materialised. Anything else is lowered as usual.
    pub(super) fn fused(&mut self, node: &Node) -> Expr {
        match node.view() {
            (Head::DotCall, [callee, arguments @ ..]) => {
                self.lending(|this| this.broadcasted(callee, arguments, node.span))
            }
            (Head::Comparison, parts) if is_dotted(parts) => self.dotted_chain(parts, node.span),
            _ => self.expr(node),
        }
    }

    fn broadcasted(&mut self, callee: &Node, arguments: &[Node], span: Span) -> Expr {
        if let Some((base, exponent)) = literal_power(callee, arguments) {
            let power = self.expr(&Node::base("literal_pow", span));
            let arguments = vec![power, self.expr(callee), self.fused(base), self.expr(&exponent)];
            return base_call("broadcasted", arguments, span);
        }
        let mut function = self.held(callee, Hold::Consumed);
        let keywords = self.keywords(arguments, Hold::Kept);
        if !keywords.is_empty() {
            let callee = self.expr(&Node::base("with_keywords", span));
            let call = Call { callee, arguments: vec![plain(function)], keywords };
            function = Expr { kind: ExprKind::Call(Box::new(call)), span };
        }
        let mut lowered = vec![plain(function)];
        for argument in arguments.iter().filter(|it| !is_keyword(it)) {
            lowered.push(match argument.head {
                Head::Lambda if lowered.len() == 2 && callee.is_named("|>") => {
                    self.argument(argument, Hold::Consumed)
                }
                Head::Splat => self.argument(argument, Hold::Kept),
                _ => plain(self.fused(argument)),
            });
        }
        call_with("broadcasted", lowered, span)
    }

    /// `a < b <= c`
    pub(super) fn comparison(&mut self, parts: &[Node], span: Span) -> Expr {
        match parts {
            _ if is_dotted(parts) => {
                base_call("materialize", vec![self.dotted_chain(parts, span)], span)
            }
            [left, rest @ ..] => self.chain(left, rest, span),
            [] => boolean(true, span),
        }
    }

    fn chain(&mut self, left: &Node, rest: &[Node], span: Span) -> Expr {
        let [sign, right, more @ ..] = rest else { return self.expr(left) };
        if more.is_empty() {
            return self.expr(&link(left.clone(), sign, right.clone()));
        }
        let mut before = Vec::new();
        let right = self.once(right, &mut before);
        let test = self.expr(&link(left.clone(), sign, right.clone()));
        let both = branch(test, self.chain(&right, more, span), boolean(false, span), span);
        sequence(before, both, span)
    }

    /// `a .< b .<= c`
    fn dotted_chain(&mut self, parts: &[Node], span: Span) -> Expr {
        let (mut before, mut parts) = (Vec::new(), parts.to_vec());
        for middle in parts.iter_mut().rev().skip(2).rev().skip(2).step_by(2) {
            *middle = self.once(middle, &mut before);
        }
        let links =
            parts.windows(3).step_by(2).map(|it| link(it[0].clone(), &it[1], it[2].clone()));
        let all =
            links.reduce(|a, b| Node::new(Head::DotCall, vec![Node::base("&", span), a, b], span));
        let all = all.map_or_else(|| boolean(true, span), |all| self.fused(&all));
        sequence(before, all, span)
    }
}

fn is_keyword(node: &Node) -> bool {
    matches!(node.head, Head::Keyword | Head::Parameters)
}

fn is_dotted(comparison: &[Node]) -> bool {
    comparison.iter().skip(1).step_by(2).any(|sign| matches!(sign.head, Head::DotOperator))
}

fn link(left: Node, sign: &Node, right: Node) -> Node {
    let span = Span { end: right.span.end, ..left.span };
    match sign.view() {
        (Head::DotOperator, [plain]) => {
            Node::new(Head::DotCall, vec![plain.clone(), left, right], span)
        }
        _ => Node::new(Head::Call, vec![sign.clone(), left, right], span),
    }
}

/// The `x` and the `Val{2}()` of `x^2`.
fn literal_power<'a>(callee: &Node, arguments: &'a [Node]) -> Option<(&'a Node, Node)> {
    let [base, exponent @ Node { head: Head::Number(number), .. }] = arguments else { return None };
    let is_literal =
        number.as_int().is_some() && callee.is_named("^") && !base.is_splat() && !is_keyword(base);
    is_literal.then(|| (base, Node::val(exponent.clone())))
}

/// Whether an `end` or a `begin` in `node` belongs to the index around it.
fn mentions_bound(node: &Node) -> bool {
    match node.view() {
        (Head::Last | Head::First, _) => true,
        (Head::Index(_), [array, ..]) => mentions_bound(array),
        (_, parts) => parts.iter().any(mentions_bound),
    }
}
