//! Sweeps a loop's body once, in place. That gives the step that [`super::tape`] runs backwards.

use super::tape::Reversal;
use super::{Cotangent, Derived, Gaps, Reverser, tangent_type};
use crate::graph::{Binder, Node};

impl Reverser<'_> {
    pub(super) fn reverse_loop(&mut self, node: Node, binder: Binder) -> Derived<()> {
        let positions = self.activity.positions(node).to_vec();
        let results = positions.iter().map(|&(at, _)| self.activity.result(node, at));
        let results: Vec<_> = results.collect();
        let arrived: Vec<_> = results.into_iter().map(|result| self.take(result?)).collect();
        let Some(gaps) = arrived.iter().flatten().map(|it| it.gaps).max() else { return Ok(()) };
        let [initial, next] = self.graph.halves(node).map(<[Node]>::to_vec);
        let captures = self.captures(node, binder);

        // The cotangents of the carried values go round the reversed loop, and with them the sums
        // of those of what the body captures.
        let mut last = Vec::new();
        for (&(_, carried), arrived) in positions.iter().zip(arrived) {
            last.push(arrived.map_or_else(|| self.zero_cotangent(carried), |it| it.node));
        }
        let sums: Vec<_> = captures.iter().map(|&capture| self.take_or_zero(capture)).collect();
        last.extend(sums.iter().map(|sum| sum.node));
        let owners: Vec<_> = positions.iter().map(|it| it.1).chain(captures.clone()).collect();
        let outputs: Vec<_> =
            positions.iter().map(|it| next[it.0]).chain(captures.clone()).collect();

        let (outer, close) = (std::mem::take(&mut self.cotangents), self.graph.reopen(binder));
        let mut seeds = Vec::new();
        for (at, &output) in outputs.iter().enumerate() {
            let ty = tangent_type(self.graph, output);
            seeds.push(self.graph.carried(binder, initial.len() + at, &ty));
            self.accumulate(output, Cotangent { node: seeds[at], gaps: Gaps::Elements });
        }
        self.loop_seeds.extend(&seeds);
        let swept = self.sweep_scope(&outputs, Some(binder));
        self.loop_seeds.truncate(self.loop_seeds.len() - seeds.len());
        let step: Vec<_> = owners.iter().map(|&owner| self.take_or_zero(owner).node).collect();
        self.cotangents = outer;
        close(self.graph);
        swept?;

        self.graph.location = self.graph.location_of(node);
        let targets: Vec<_> = positions.iter().map(|it| initial[it.0]).chain(captures).collect();
        let first = Reversal::new(self.graph, node, binder, seeds, step).run(self.graph, &last)?;
        let gaps = sums.iter().map(|sum| sum.gaps).fold(gaps.max(Gaps::Elements), Gaps::max);
        for (target, node) in targets.into_iter().zip(first) {
            self.accumulate(target, Cotangent { node, gaps });
        }
        Ok(())
    }
}
