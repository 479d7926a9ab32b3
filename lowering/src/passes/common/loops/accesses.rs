//! Which elements of an array the trips of a batch read and write, and where those meet.

use crate::graph::{Graph, Node};
use crate::{BinaryOp, Comparison, ElementType, Elementwise};

/// Keeps the arithmetic on offsets far from overflowing.
const LONGEST_STRIDE: u64 = 1 << 24;

/// The indices along one axis: `extent` of them, from `first + stride * trip`.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: Node,
    pub stride: i64,
    pub extent: usize,
}

/// A window that moves evenly.
#[derive(Clone)]
pub(super) struct Access {
    pub spans: Vec<Span>,
    trips: usize,
}

/// Which trips write what one trip touches through another access.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writers {
    None,
    /// Itself, and the very same window.
    Exact,
    /// At most itself.
    Own,
    /// At most later ones, and perhaps itself.
    Later {
        and_own: bool,
    },
    /// Certainly earlier ones.
    Earlier,
    Unknown,
}

impl Access {
    /// `None` unless each start is a multiple of `trip`, which is a lane, plus a constant.
    pub fn new(
        graph: &mut Graph,
        starts: &[Node],
        extents: &[usize],
        trip: Node,
        trips: usize,
    ) -> Option<Self> {
        let span = |(&start, &extent)| {
            let (first, stride) = graph.along_lane(start, trip)?;
            (stride.unsigned_abs() <= LONGEST_STRIDE).then_some(Span { first, stride, extent })
        };
        Some(Self { spans: starts.iter().zip(extents).map(span).collect::<Option<_>>()?, trips })
    }

    /// The axis along which it moves, if the windows of all trips make one with no gap.
    pub fn tiled_axis(&self) -> Option<usize> {
        let mut moving = self.spans.iter().enumerate().filter(|(_, span)| span.stride != 0);
        let (axis, span) = moving.next()?;
        let is_tiled = span.stride.unsigned_abs() == span.extent as u64;
        (is_tiled && moving.next().is_none()).then_some(axis)
    }

    /// The dimensions of the least window that holds those of all trips.
    pub fn dims(&self) -> Vec<usize> {
        let size =
            |span: &Span| (self.trips - 1) * span.stride.unsigned_abs() as usize + span.extent;
        self.spans.iter().map(size).collect()
    }

    /// Where that starts.
    pub fn starts(&self, graph: &mut Graph) -> Vec<Node> {
        let back = |span: &Span| (self.trips as i64 - 1) * span.stride.min(0);
        self.spans.iter().map(|it| graph.with_int(BinaryOp::Add, it.first, back(it))).collect()
    }

    /// Whether it stays within an axis of this size.
    pub fn fits(&self, graph: &mut Graph, axis: usize, size: usize) -> Node {
        let start = self.starts(graph)[axis];
        is_between(graph, 0, start, size as i64 - self.dims()[axis] as i64)
    }

    /// For a write that has a [tiled axis](Self::tiled_axis).
    pub fn writers(&self, graph: &mut Graph, other: &Self) -> Writers {
        let gap = |(own, other): (&Span, &Span)| {
            let gap = graph.binary(BinaryOp::Subtract, other.first, own.first);
            graph.known_int(gap).filter(|_| own.stride == other.stride)
        };
        let gaps: Vec<_> = self.spans.iter().zip(&other.spans).map(gap).collect();
        let is_apart = |axis: usize| {
            let [own, other] = [self, other].map(|it| it.dims()[axis] as i64);
            gaps[axis].is_some_and(|gap| gap >= own || gap <= -other)
        };
        if (0..gaps.len()).any(is_apart) {
            return Writers::None;
        }
        let Some((axis, gap)) = self.tiled_axis().and_then(|axis| Some((axis, gaps[axis]?))) else {
            return Writers::Unknown;
        };
        let [extent, end] = [self.spans[axis].extent as i64, gap + other.spans[axis].extent as i64];
        let sides = (gap < 0, end > extent);
        let (earlier, later) = if self.spans[axis].stride > 0 { sides } else { (sides.1, sides.0) };
        let is_same = |axis: usize| {
            gaps[axis] == Some(0) && self.spans[axis].extent == other.spans[axis].extent
        };
        match (earlier, later) {
            (true, _) if gaps.contains(&None) => Writers::Unknown,
            (true, _) => Writers::Earlier,
            (_, true) => Writers::Later { and_own: gap < extent && end > 0 },
            _ if (0..gaps.len()).all(is_same) => Writers::Exact,
            _ => Writers::Own,
        }
    }

    /// How far the other's window starts after this one's, along each axis.
    fn offsets(&self, graph: &mut Graph, other: &Self) -> Vec<Node> {
        let starts = self.starts(graph).into_iter().zip(other.starts(graph));
        starts.map(|(own, other)| graph.binary(BinaryOp::Subtract, other, own)).collect()
    }

    /// Whether the two windows have an element in common.
    pub fn meets(&self, graph: &mut Graph, other: &Self) -> Node {
        let (sizes, other_sizes) = (self.dims(), other.dims());
        let mut meets = graph.bool(true);
        for (axis, offset) in self.offsets(graph, other).into_iter().enumerate() {
            let (low, high) = (1 - other_sizes[axis] as i64, sizes[axis] as i64 - 1);
            let overlaps = is_between(graph, low, offset, high);
            meets = graph.and(meets, overlaps);
        }
        meets
    }

    /// Whether no earlier trip writes what a trip reads, by the offset along the tiled axis.
    pub fn trails(&self, graph: &mut Graph, read: &Self) -> Node {
        let pair = self.tiled_axis().map(|axis| (self.spans[axis], read.spans[axis]));
        let Some((own, other)) = pair.filter(|(own, other)| own.stride == other.stride) else {
            return graph.bool(false);
        };
        let gap = graph.binary(BinaryOp::Subtract, other.first, own.first);
        match own.stride > 0 {
            true => is_between(graph, 0, gap, i64::MAX),
            false => is_between(graph, i64::MIN, gap, own.extent as i64 - other.extent as i64),
        }
    }

    /// Whether writing `window` to `array` leaves all that `read` may see as it was.
    pub fn spares(&self, graph: &mut Graph, read: &Self, array: Node, window: Node) -> Node {
        let meets = self.meets(graph, read);
        let offsets = self.offsets(graph, read);
        let (mut starts, mut dims) = (self.starts(graph), self.dims());
        for (axis, size) in read.dims().into_iter().enumerate() {
            let room = dims[axis].saturating_sub(size);
            let offset = graph.with_int(BinaryOp::Max, offsets[axis], 0);
            let offset = graph.with_int(BinaryOp::Min, offset, room as i64);
            starts[axis] = graph.binary(BinaryOp::Add, starts[axis], offset);
            dims[axis] -= room;
        }
        let parts = [(array, starts), (window, offsets)].map(|(whole, starts)| {
            let part = graph.dynamic_slice(whole, &starts, &dims);
            bits(graph, part)
        });
        let are_equal = graph.compare(Comparison::Equal, parts[0], parts[1]);
        let (is_unchanged, is_apart) =
            (graph.reduce_all(are_equal, BinaryOp::And), graph.not(meets));
        graph.binary(BinaryOp::Or, is_apart, is_unchanged)
    }
}

fn is_between(graph: &mut Graph, low: i64, x: Node, high: i64) -> Node {
    let [low, high] = [low, high].map(|bound| graph.int(bound));
    let [above, below] =
        [(low, x), (x, high)].map(|(x, y)| graph.compare(Comparison::LessOrEqual, x, y));
    graph.and(above, below)
}

/// Tells `-0.0` from `0.0`, and lets a NaN equal itself.
fn bits(graph: &mut Graph, x: Node) -> Node {
    let element = graph.element(x);
    match ElementType::ALL.into_iter().find(|it| it.is_integer() && it.bits() == element.bits()) {
        Some(integer) if element.is_float() => {
            graph.elementwise(Elementwise::Bitcast(integer), &[x])
        }
        _ => x,
    }
}
