//! Stages the primitives of differentiation, which take scalars and arrays alike.

use super::errors::Staged;
use super::{Stager, Value};
use crate::differentiate::tangent_type;
use crate::graph::{Mark, Node, Op};
use crate::program::Primitive;

impl Stager<'_> {
    pub(super) fn differentiation(
        &mut self,
        primitive: &Primitive,
        operands: &[Value],
    ) -> Staged<Vec<Value>> {
        if operands == [Value::Undefined] {
            return Ok(vec![Value::Undefined]);
        }
        if *primitive == Primitive::Ignore {
            return Ok(vec![self.ignored(&operands[0])]);
        }
        let nodes = self.tensors(operands)?;
        let (results, models) = match *primitive {
            Primitive::Watch => {
                self.pullbacks.gradient_depth = self.graph.open_depth();
                (vec![self.graph.watch(nodes[0])], operands)
            }
            Primitive::Placeholder | Primitive::Seed => {
                (vec![self.graph.watch(nodes[0])], operands)
            }
            Primitive::Detach => (vec![self.graph.detach(nodes[0])], operands),
            Primitive::Backward { outputs } => {
                let (seeds, watched) = nodes.split_at(2 * outputs);
                let seeds = self.with_cotangents(seeds)?;
                (self.backward(&seeds, watched)?, &operands[2 * outputs..])
            }
            _ => {
                let mut pairs = self.with_cotangents(&nodes[2..])?;
                pairs.retain(|pair| self.graph.count(pair.0) > 0);
                pairs.extend(self.end_pullback(nodes[1])?);
                let (arguments, cotangents): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
                let all = [&nodes[..2], &arguments, &cotangents].concat();
                (vec![self.graph.push_like(Op::Marked(Mark::Custom), all)], operands)
            }
        };
        let value = |(result, model): (Node, &Value)| match model {
            Value::Reference(_) => self.new_array(result),
            _ => Value::Tensor(result),
        };
        Ok(results.into_iter().zip(models).map(value).collect())
    }

    /// Pairs the first half with the second.
    fn with_cotangents(&self, nodes: &[Node]) -> Staged<Vec<(Node, Node)>> {
        let (values, cotangents) = nodes.split_at(nodes.len() / 2);
        let pair = |(&value, &cotangent): (&Node, &Node)| {
            let (expected, given) = (tangent_type(&self.graph, value), self.graph.ty(cotangent));
            let what = "a value and its cotangent must have equal sizes";
            self.require_equal(what, &expected.dims, &given.dims)?;
            match expected.element == given.element {
                true => Ok((value, cotangent)),
                false => Err(self.ill_formed("a cotangent has the wrong element type")),
            }
        };
        values.iter().zip(cotangents).map(pair).collect()
    }
}
