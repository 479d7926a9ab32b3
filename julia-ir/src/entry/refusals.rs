//! The wording of the one thing that placement refuses.

use crate::analysis::Refusal;
use crate::infer::Inference;
use crate::problem::{Problem, excerpt};
use crate::span::Span;

pub fn describe(cx: &Inference, refusal: &Refusal, entry: Span) -> Problem {
    let what = "writing to a global, which would have to outlive the call";
    let instead = "pass it as an argument, or write to a `copy`";
    let (sites, sources) = (&cx.output.sites, &cx.world.sources);
    let span = refusal.trace.last().map_or(entry, |site| sites[site.index()].0);
    let mut problem = Problem::unsupported(span, what, instead);
    if let Some(origin) =
        refusal.cause.map(|site| sites[site.index()].0).filter(|&origin| origin != span)
    {
        problem = problem.with_note(format!(
            "the global is `{}` at {}",
            excerpt(sources, origin),
            sources.position(origin)
        ));
    }
    // The outermost site is the entry's own signature.
    let calls =
        refusal.trace.iter().rev().map(|site| sites[site.index()]).filter(|(at, _)| *at != entry);
    calls.for_each(|(at, function)| problem.calls.push(function.to_string(), at));
    problem
}
