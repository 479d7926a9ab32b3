//! Writes out the shortest loops, and moves the test of the others to their end.

use super::effects::Effects;
use super::flow::{Flow, Loop};
use super::graph::{Block, Edge, End, Graph, Sources};
use super::induction::Induction;
use super::prologue::Prologue;
use super::ssa::restore_ssa;
use super::versioning::add_fast_version;
use crate::code::{int, known};

const MOST_UNROLLED_TRIPS: u64 = 4;
const MOST_UNROLLED_STEPS: usize = 240;
const MOST_ROTATED_STEPS: usize = 24;

/// So that an array of a few elements has constant positions.
pub fn unroll_short_loops(graph: &mut Graph) -> bool {
    let (mut sources, count) = (Sources::new(graph), graph.blocks.len());
    for looped in Flow::new(graph).loops(graph).iter().filter(|it| it.is_innermost) {
        unroll(graph, &mut sources, looped);
    }
    let has_changed = graph.blocks.len() > count;
    if has_changed {
        restore_ssa(graph);
    }
    has_changed
}

fn unroll(graph: &mut Graph, sources: &mut Sources, looped: &Loop) -> Option<()> {
    let mut induction = Induction::new(looped, Prologue::new(graph, sources))?;
    let (low, high, _) = induction.test()?;
    (low.base == int(0) && high.base == int(0)).then_some(())?;
    let trips = known(induction.last_trip()?)?
        .bits
        .checked_add(1)
        .filter(|&it| it <= MOST_UNROLLED_TRIPS)?;
    (trips as usize * looped.step_count(graph) <= MOST_UNROLLED_STEPS).then_some(())?;
    // The copies keep their tests, and the loop stays for any trips beyond them, until constants settle both.
    let (head, mut before) = (looped.head(), looped.entry?);
    let latch = looped.blocks.binary_search(&looped.latch?).ok()?;
    for _ in 0..=trips {
        let copy = graph.duplicate(&looped.blocks);
        graph.blocks[before].end.redirect(head, copy);
        before = copy + latch;
        graph.blocks[before].end.redirect(copy, head);
    }
    Some(())
}

pub fn reshape_loops(graph: &mut Graph, effects: &Effects) {
    let (flow, mut sources) = (Flow::new(graph), Sources::new(graph));
    for looped in flow.loops(graph) {
        if add_fast_version(graph, effects, &flow, &mut sources, &looped).is_none() {
            rotate(graph, &looped);
        }
    }
    restore_ssa(graph);
}

/// A copy of the first test decides on the first trip, so that each later one takes a single jump.
fn rotate(graph: &mut Graph, looped: &Loop) -> Option<()> {
    let (entry, mut blocks) = (looped.entry?, vec![looped.head()]);
    let side = loop {
        let last = blocks[blocks.len() - 1];
        let (side, edges) = (looped.staying_side(graph, last)?, graph.blocks[last].end.edges());
        // Checks may come before the test.
        let next = Some(edges[side].to).filter(|&next| next > last)?;
        if !graph.blocks[edges[1 - side].to].is_doomed {
            break side;
        }
        blocks.push(next);
    };
    let steps: usize = blocks.iter().map(|&block| graph.blocks[block].steps.len()).sum();
    (steps <= MOST_ROTATED_STEPS).then_some(())?;
    let guard = graph.duplicate(&blocks);
    let test = guard + blocks.len() - 1;
    let start =
        Block { end: End::Jump(graph.blocks[test].end.edges()[side].clone()), ..Block::default() };
    graph.blocks[test].end.edges_mut()[side] = Edge::to(graph.add(start));
    graph.blocks[entry].end.redirect(looped.head(), guard);
    Some(())
}
