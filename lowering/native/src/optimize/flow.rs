//! Dominators and loops, of a graph whose blocks are in reverse postorder.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::graph::{End, Graph};

pub struct Flow {
    pub predecessors: Vec<Vec<usize>>,
    /// The nearest block that every path to each block passes.
    pub dominators: Vec<usize>,
    /// The places of each block's subtree in a preorder of the dominator tree.
    spans: Vec<Range<usize>>,
}

pub struct Loop {
    /// In order, so the head comes first. Those of inner loops are among them.
    pub blocks: Vec<usize>,
    /// The one block outside that leads to the head, if that does nothing else.
    pub entry: Option<usize>,
    /// The one block that leads back to the head.
    pub latch: Option<usize>,
    pub is_innermost: bool,
}

impl Flow {
    pub fn new(graph: &Graph) -> Self {
        let (predecessors, count) = (graph.predecessors(), graph.blocks.len());
        // Each loop has one way in, so the edges back to its head change nothing.
        let mut dominators = vec![0; count];
        for block in 1..count {
            let earlier = predecessors[block].iter().copied().filter(|&it| it < block);
            dominators[block] = earlier.reduce(|a, b| shared(&dominators, a, b)).unwrap_or(0);
        }
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|block| sizes[dominators[block]] += sizes[block]);
        let (mut spans, mut free) = (vec![0..count; count], vec![1; count]);
        for block in 1..count {
            let start = free[dominators[block]];
            free[dominators[block]] += sizes[block];
            (spans[block], free[block]) = (start..start + sizes[block], start + 1);
        }
        Self { predecessors, dominators, spans }
    }

    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self.spans[a].start <= self.spans[b].start && self.spans[b].start < self.spans[a].end
    }

    pub fn shared_dominator(&self, a: usize, b: usize) -> usize {
        shared(&self.dominators, a, b)
    }

    pub fn is_head(&self, block: usize) -> bool {
        is_head(&self.predecessors, block)
    }

    /// The blocks that lead to `end` without passing `start`, which dominates it and is left out.
    pub fn between(&self, start: usize, end: usize) -> Vec<usize> {
        self.leading_to(&self.predecessors[end], start)
    }

    fn leading_to(&self, ends: &[usize], start: usize) -> Vec<usize> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([start]), ends.to_vec());
        let mut found = Vec::new();
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                found.push(block);
                pending.extend(&self.predecessors[block]);
            }
        }
        found.sort_unstable();
        found
    }

    /// Each comes before those around it.
    pub fn loops(&self, graph: &Graph) -> Vec<Loop> {
        let found = |head: usize| {
            let (entries, latches): (Vec<_>, Vec<_>) =
                self.predecessors[head].iter().partition(|&&it| it < head);
            let mut blocks = self.leading_to(&latches, head);
            let is_innermost = !blocks.iter().any(|&block| self.is_head(block));
            blocks.insert(0, head);
            let only = |all: &[usize]| all.first().copied().filter(|_| all.len() == 1);
            let entry = only(&entries).filter(|&it| matches!(graph.blocks[it].end, End::Jump(_)));
            Loop { blocks, entry, latch: only(&latches), is_innermost }
        };
        (0..self.predecessors.len()).rev().filter(|&it| self.is_head(it)).map(found).collect()
    }
}

fn shared(dominators: &[usize], mut a: usize, mut b: usize) -> usize {
    while a != b {
        let later = if a > b { &mut a } else { &mut b };
        *later = dominators[*later];
    }
    a
}

pub fn is_head(predecessors: &[Vec<usize>], block: usize) -> bool {
    predecessors[block].last().is_some_and(|&last| last >= block)
}

impl Loop {
    pub fn head(&self) -> usize {
        self.blocks[0]
    }

    pub fn contains(&self, block: usize) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    /// Which edge of a block stays in the loop, if the other leaves it.
    pub fn staying_side(&self, graph: &Graph, block: usize) -> Option<usize> {
        let End::Branch(_, edges) = &graph.blocks[block].end else { return None };
        let stays = [0, 1].map(|side| self.contains(edges[side].to));
        (stays[0] != stays[1]).then_some(usize::from(stays[1]))
    }

    pub fn step_count(&self, graph: &Graph) -> usize {
        self.blocks.iter().map(|&block| graph.blocks[block].steps.len()).sum()
    }
}
