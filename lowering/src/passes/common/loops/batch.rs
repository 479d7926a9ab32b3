//! Computes several trips of a loop at once.

use super::Plain;
use super::accesses::Writers;
use super::roles::{Dependence, Role, mask, roles};
use super::trip::{Read, Trip, Write, stepped};
use crate::graph::{Copies, Graph, Node, Op};
use crate::{BinaryOp, Comparison};

/// An intermediate may have this many elements, or as many as the arrays that the loop works on.
const MOST_ELEMENTS: usize = 1 << 22;

/// The most operations in the part of a trip that is repeated in order.
const LONGEST_RECURRENCE: usize = 12;

/// Fewer lanes do not pay for running an inner loop on arrays.
const FEWEST_LANES_OF_LOOP: usize = 16;

/// How an accumulator of floats may be added up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sums {
    InOrder,
    InAnyOrder,
}

pub(super) struct Batch {
    /// The carried scalars that change, by position.
    scalars: Vec<(usize, Node)>,
    /// The position of an array, a window for it, and where that starts.
    windows: Vec<(usize, Node, Vec<Node>)>,
    /// Whether all this is what the trips give in turn.
    pub is_valid: Node,
}

impl Batch {
    /// `trips` trips from `state`. A recurrence is unrolled, so there is none in a long batch.
    pub fn new(
        graph: &mut Graph,
        body: &Plain,
        state: &[Node],
        trips: usize,
        sums: Sums,
    ) -> Option<Self> {
        let dependence = Dependence::of(graph, body)?;
        let roles = roles(graph, body, &dependence, sums == Sums::InAnyOrder)?;
        let [recurrent, steady] =
            [Role::Recurrent, Role::Steady].map(|it| mask(&roles, |role| *role == it));
        let (recurrence, rest): (Vec<_>, Vec<_>) =
            body.nodes.iter().partition(|&&node| dependence.on(&[node]) & recurrent != 0);
        let is_loop = |&node: &Node| matches!(graph.op(node), Op::While(_));
        let is_scalar = |&node: &Node| {
            graph.dims(node).is_empty()
                && matches!(graph.op(node), Op::Elementwise(_) | Op::Carried(..))
        };
        // An inner loop that only some trips run would be run by all.
        let is_even =
            |&guard: &Node| matches!(dependence.on(&[guard]), on if on == 0 || on & steady != 0);
        if (recurrent != 0 && trips > super::STRIP)
            || recurrence.len() > LONGEST_RECURRENCE
            || !recurrence.iter().all(is_scalar)
            || !body.guards.iter().all(is_even)
            || (trips < FEWEST_LANES_OF_LOOP && rest.iter().any(is_loop))
        {
            return None;
        }

        // The values that each trip contributes to the carried scalars.
        let is_term = |at: &usize| {
            !matches!(
                roles[*at],
                Role::Unchanged | Role::Stepped(_) | Role::Written(_) | Role::Steady
            )
        };
        let mut terms: Vec<_> = (0..roles.len()).filter(is_term).map(|at| body.next[at]).collect();
        terms.extend(recurrence.iter().flat_map(|&node| graph.operands(node)));
        terms.retain(|node| !recurrence.contains(node));

        let close = graph.reopen(body.binder);
        // The state of a short batch is carried by a loop, which the map has to lie within.
        if !state.iter().any(|&node| graph.is_within(node, body.binder)) {
            graph.close(body.binder);
        }
        let Some(map) = graph.open_map() else {
            close(graph);
            return None;
        };
        let mut trip = Trip::new(graph, map, body, &roles, state, trips);
        let roots = rest.iter().try_for_each(|&node| trip.add(graph, node)).and_then(|()| {
            let is_fine = is_fine(graph, body, &roles, state, &trip)?;
            let written = trip.writes.iter().map(|write| write.value);
            Some(
                [is_fine]
                    .into_iter()
                    .chain(written)
                    .chain(trip.values(graph, &terms)?)
                    .collect::<Vec<_>>(),
            )
        });
        close(graph);
        let [largest, largest_array] = trip.sizes(graph);
        let fits = largest.checked_mul(trips)? <= MOST_ELEMENTS.max(largest_array);
        let mut values = graph.vectorize(map, &[trips], &roots.filter(|_| fits)?)?;
        let terms: Copies =
            terms.into_iter().zip(values.split_off(1 + trip.writes.len())).collect();

        let windows: Vec<_> = trip
            .writes
            .iter()
            .zip(&values[1..])
            .map(|(write, &it)| joined(graph, write, it))
            .collect();
        let mut conditions =
            [&trip.conditions[..], &[graph.reduce_all(values[0], BinaryOp::And)]].concat();
        conditions.extend(independence(graph, state, &trip.writes, &windows, &trip.reads)?);
        let is_valid = conditions.into_iter().reduce(|all, one| graph.and(all, one))?;
        let scalars = Scalars { body, state, trips, terms }.after(graph, &roles, &recurrence);
        let window =
            |(write, window): (&Write, Node)| (write.position, window, write.access.starts(graph));
        let windows = trip.writes.iter().zip(windows).map(window).collect();
        (graph.known_bool(is_valid) != Some(false)).then_some(Self { scalars, windows, is_valid })
    }

    /// The carried values after the trips if `condition` holds, and otherwise `state`.
    pub fn applied(&self, graph: &mut Graph, state: &[Node], condition: Node) -> Vec<Node> {
        let mut values = state.to_vec();
        for &(at, value) in &self.scalars {
            values[at] = graph.select(condition, value, state[at]);
        }
        for (at, window, starts) in &self.windows {
            let old = graph.dynamic_slice(state[*at], starts, &graph.definition(*window).ty.dims);
            let new = graph.select(condition, *window, old);
            values[*at] = graph.dynamic_update(values[*at], new, starts);
        }
        values
    }
}

/// Whether one trip does nothing unusual.
fn is_fine(
    graph: &mut Graph,
    body: &Plain,
    roles: &[Role],
    state: &[Node],
    trip: &Trip,
) -> Option<Node> {
    let mut conditions = trip.values(graph, &body.conditions)?;
    for at in (0..roles.len()).filter(|&at| roles[at] == Role::Steady) {
        let next = trip.value(graph, body.next[at])?;
        conditions.push(graph.compare(Comparison::Equal, next, state[at]));
    }
    conditions.sort_unstable();
    conditions.dedup();
    conditions.into_iter().reduce(|all, one| graph.and(all, one))
}

/// One window from what each trip writes.
fn joined(graph: &mut Graph, write: &Write, values: Node) -> Node {
    let axis = write.access.tiled_axis().expect("only such writes are taken");
    let backwards = if write.access.spans[axis].stride < 0 { vec![0] } else { Vec::new() };
    let values = graph.reverse(values, backwards);
    let order: Vec<_> = (1..=axis).chain([0]).chain(axis + 1..graph.dims(values).len()).collect();
    let arranged = graph.arrange(values, &order);
    graph.reshape(arranged, &write.access.dims())
}

/// What has to hold for the order of the trips not to matter. `None` if it surely does.
fn independence(
    graph: &mut Graph,
    state: &[Node],
    writes: &[Write],
    windows: &[Node],
    reads: &[Read],
) -> Option<Vec<Node>> {
    let mut conditions = Vec::new();
    for (at, Write { position, access, .. }) in writes.iter().enumerate() {
        for other in writes[..at].iter().filter(|other| other.position == *position) {
            match access.writers(graph, &other.access) {
                Writers::None | Writers::Exact | Writers::Own => {}
                Writers::Earlier | Writers::Later { .. } => return None,
                Writers::Unknown => {
                    let meets = access.meets(graph, &other.access);
                    conditions.push(graph.not(meets));
                }
            }
        }
        for read in reads.iter().filter(|read| read.position == *position) {
            let comes_first = !read.after.contains(&at);
            match access.writers(graph, &read.access) {
                Writers::None | Writers::Later { and_own: false } => {}
                Writers::Exact | Writers::Own | Writers::Later { .. } if comes_first => {}
                Writers::Exact | Writers::Earlier => return None,
                Writers::Own | Writers::Later { .. } | Writers::Unknown => {
                    let spares = access.spares(graph, &read.access, state[*position], windows[at]);
                    let trails =
                        if comes_first { access.trails(graph, &read.access) } else { spares };
                    conditions.push(graph.binary(BinaryOp::Or, trails, spares));
                }
            }
        }
    }
    Some(conditions)
}

struct Scalars<'a> {
    body: &'a Plain,
    state: &'a [Node],
    trips: usize,
    /// Nodes of the body, and their values on all trips.
    terms: Copies,
}

impl Scalars<'_> {
    /// The carried scalars that change, after the last trip.
    fn after(&self, graph: &mut Graph, roles: &[Role], recurrence: &[Node]) -> Vec<(usize, Node)> {
        let mut values = self.state.to_vec();
        let first_in_turn = if roles.contains(&Role::Recurrent) { 0 } else { self.trips - 1 };
        for trip in first_in_turn..self.trips {
            let mut copies: Copies =
                self.body.carried.iter().copied().zip(values.clone()).collect();
            copies.retain(|carried, _| recurrence.contains(carried));
            for &node in recurrence.iter().filter(|node| !self.body.carried.contains(node)) {
                let source = graph.definition(node);
                let operands =
                    source.operands.iter().map(|&it| self.on_trip(graph, &copies, it, trip));
                let operands = operands.collect();
                copies.insert(node, graph.remade(node, operands));
            }
            for (at, role) in roles.iter().enumerate() {
                if matches!(role, Role::Recurrent | Role::Overwritten) {
                    values[at] = self.on_trip(graph, &copies, self.body.next[at], trip);
                }
            }
        }
        let trips = graph.int(self.trips as i64);
        let value = |(at, role): (usize, &Role)| match *role {
            Role::Unchanged | Role::Steady | Role::Written(_) => None,
            Role::Recurrent | Role::Overwritten => Some((at, values[at])),
            Role::Stepped(step) => Some((at, stepped(graph, values[at], step, trips))),
            Role::Reduced(op) => {
                let total = graph.reduce_all(self.terms[&self.body.next[at]], op);
                Some((at, graph.binary(op, values[at], total)))
            }
        };
        roles.iter().enumerate().filter_map(value).collect()
    }

    fn on_trip(&self, graph: &mut Graph, recurrence: &Copies, node: Node, trip: usize) -> Node {
        recurrence.get(&node).copied().unwrap_or_else(|| {
            let element = graph.slice(self.terms[&node], &[(trip, 1)], &[1]);
            graph.reshape(element, &[])
        })
    }
}
