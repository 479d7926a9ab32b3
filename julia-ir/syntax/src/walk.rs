//! Visits the parts of an expression.

use super::tree::{Argument, Expr, ExprKind, Keyword, LoopHead};
use crate::budget;

fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
    arguments.iter().map(|argument| &argument.value)
}

fn keyword_values(keywords: &[Keyword]) -> impl Iterator<Item = &Expr> {
    keywords.iter().map(|(Keyword::Named(_, value) | Keyword::Splat(value))| value)
}

impl Expr {
    /// Visits this expression and all inside it, but not the bodies of closures.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        budget::spend(budget::PART);
        visit(self);
        self.parts().into_iter().for_each(|part| part.walk(visit));
    }

    fn parts(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Assign(_, part)
            | AssignGlobal(_, part)
            | Property(part, _)
            | Where(_, part)
            | Generated(_, part)
            | Scope(_, part)
            | Return(part) => vec![part],
            Call(call) => values(&call.arguments)
                .chain(keyword_values(&call.keywords))
                .chain([&call.callee])
                .collect(),
            Tuple(arguments) | Quote(_, arguments) => values(arguments).collect(),
            NamedTuple(keywords) => keyword_values(keywords).collect(),
            Curly(head, arguments) | New(head, arguments) => {
                values(arguments).chain([&**head]).collect()
            }
            Block(statements) => statements.iter().collect(),
            If { condition, then_branch, else_branch } => vec![condition, then_branch, else_branch],
            Catch { body, handler: other, .. } | Finally(body, other) => vec![body, other],
            Loop(looped) => {
                let (LoopHead::While(head) | LoopHead::For { iterable: head, .. }) = &looped.head;
                vec![head, &looped.body]
            }
            Nothing
            | Number(_)
            | Symbol(_)
            | Text(_)
            | Local(_)
            | Global(_)
            | Base(_)
            | IsDefined(_)
            | IsGlobalDefined(_)
            | Closure(_)
            | Break
            | Continue
            | Unsupported { .. } => Vec::new(),
        }
    }
}
