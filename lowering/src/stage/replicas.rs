//! Stages the primitives of replicas. A call without replicas counts as one of them.
//!
//! A sum means something only if every replica is there, on the same path and with no error. So
//! each is preceded by a roll call, which fails the replicas that are there if any is not. A loop
//! that holds a sum calls the roll on every trip, and an error on one replica thus ends it on all.
//! The pass `lockstep` sees to it that the absent answer too.

use super::errors::{Staged, Stop};
use super::{Stager, Value};
use crate::graph::Node;
use crate::program::Primitive;
use crate::{BinaryOp, FailureKind};

pub struct Replicas {
    pub count: usize,
    /// The first node of the latest sum.
    latest_sum: Option<Node>,
    /// The guard and the status code after the latest roll call.
    latest_roll_call: Option<[Node; 2]>,
}

impl Default for Replicas {
    fn default() -> Self {
        Self { count: 1, latest_sum: None, latest_roll_call: None }
    }
}

impl Stager<'_> {
    pub(super) fn replica_primitive(
        &mut self,
        primitive: &Primitive,
        operands: &[Value],
    ) -> Staged<Value> {
        let count = self.replicas.count;
        Ok(Value::Tensor(match primitive {
            Primitive::CrossReplicaSum => return self.cross_replica_sum(&operands[0]),
            Primitive::ReplicaIndex if count > 1 => {
                let index = self.graph.replica_index(count);
                self.graph.with_int(BinaryOp::Add, index, 1)
            }
            _ => self.graph.int(count as i64),
        }))
    }

    fn cross_replica_sum(&mut self, value: &Value) -> Staged<Value> {
        let mut sum = self.tensor(value)?;
        if self.replicas.count > 1 {
            self.replicas.latest_sum = Some(self.graph.mark());
            self.call_the_roll("only some of them reach this `cross_replica_sum`")?;
            sum = self.graph.all_reduce(BinaryOp::Add, sum);
        }
        Ok(match value {
            Value::Reference(_) => self.new_array(sum),
            _ => Value::Tensor(sum),
        })
    }

    /// Ends a trip of a loop whose nodes start at `since`. Its pullback, too, relies on all
    /// replicas making the same trips.
    pub(super) fn keep_in_step(&mut self, since: Node) -> Staged<()> {
        if self.replicas.latest_sum.is_none_or(|sum| sum < since) {
            return Ok(());
        }
        self.call_the_roll("they make different trips of a loop that has a `cross_replica_sum`")
    }

    fn call_the_roll(&mut self, problem: &str) -> Staged<()> {
        if self.replicas.latest_roll_call == Some([self.guard, self.status[0]]) {
            return Ok(());
        }
        let has_not_failed = self.has_not_failed();
        let is_here = self.graph.and(self.guard, has_not_failed);
        let all_are_here = self.graph.all_reduce(BinaryOp::And, is_here);
        if all_are_here != is_here {
            let (before, some_are_not) = (self.status[0], self.graph.not(all_are_here));
            let fails = self.graph.and(is_here, some_are_not);
            let message = format!("the replicas have diverged: {problem}");
            let failure = self.failure("ErrorException", message).of_kind(FailureKind::Divergence);
            self.settle(Err(Stop::Throws(failure)))?;
            self.status[0] = self.graph.select(fails, self.status[0], before);
        }
        self.replicas.latest_roll_call = Some([self.guard, self.status[0]]);
        Ok(())
    }
}
