//! Stages the primitives that make, read and write storage.
//!
//! Here Julia's order of dimensions is reversed, so the `inner` ones come last, and indices start
//! to count from 0.

use super::errors::{Staged, Stop};
use super::heap::Reference;
use super::loops::MOST_TRIPS;
use super::{Stager, Value};
use crate::graph::{Node, count};
use crate::program::Primitive;
use crate::{BinaryOp, Elementwise, Scalar};

impl Stager<'_> {
    pub(super) fn primitive(
        &mut self,
        primitive: &Primitive,
        operands: &[Value],
    ) -> Staged<Vec<Value>> {
        let array = match *primitive {
            Primitive::Elementwise(op) => return Ok(vec![self.elementwise(op, operands)?]),
            Primitive::Accumulate => {
                let add = crate::Elementwise::Binary(crate::BinaryOp::Add);
                return Ok(vec![self.elementwise(add, operands)?]);
            }
            Primitive::HighProduct | Primitive::WideQuotient => {
                return Err(self.needs_host("ErrorException", "a module has no 128-bit integers"));
            }
            Primitive::Size(dimension) => {
                let size = operands[0].reference()?.dims.iter().rev().nth(dimension);
                return Ok(vec![self.constant(Scalar::int(size.map_or(1, |&size| size as i64)))]);
            }
            Primitive::Reshape { inner } => return Ok(vec![self.reshape(operands, inner)?]),
            Primitive::Read { inner } => {
                let indices = self.indices(&operands[1..])?;
                let element = self.read(&operands[0], &indices, inner)?;
                if inner == 0 {
                    return Ok(vec![Value::Tensor(element)]);
                }
                element
            }
            Primitive::Write { .. } => {
                let (element, indices) =
                    (self.tensor(&operands[1])?, self.indices(&operands[2..])?);
                return self.write(&operands[0], element, &indices).map(|()| Vec::new());
            }
            Primitive::Overwrite => {
                let (destination, source) = (operands[0].reference()?, self.tensor(&operands[1])?);
                self.require_even(&destination.dims, self.graph.dims(source))?;
                self.store(destination.cell, Value::Tensor(source));
                return Ok(Vec::new());
            }
            Primitive::Scatter { combine, .. } => {
                let (values, indices) = (self.tensor(&operands[1])?, self.indices(&operands[2..])?);
                return self.scatter(&operands[0], values, &indices, combine).map(|()| Vec::new());
            }
            Primitive::Host(ref call) => return self.call_host(call, operands),
            Primitive::IsDebugging | Primitive::IsHost => {
                return Ok(vec![Value::Tensor(self.graph.zeros(crate::ElementType::Bool, &[]))]);
            }
            Primitive::LocalTape | Primitive::ExpectsReal => return Ok(Vec::new()),
            Primitive::Resize { .. }
            | Primitive::Box { .. }
            | Primitive::Unbox { .. }
            | Primitive::Address
            | Primitive::Text(_)
            | Primitive::Big(_)
            | Primitive::Ask { .. }
            | Primitive::Catch(_)
            | Primitive::Rethrow
            | Primitive::Thrown => return Err(self.ill_formed("a module has a step of the host")),
            Primitive::Fourier => return self.fourier(operands),
            Primitive::HasLapack => return Ok(vec![self.prefers_lapack(&operands[0])?]),
            Primitive::Lapack { ref routine, written } => {
                return self.lapack(routine, written, operands);
            }
            Primitive::Watch
            | Primitive::Placeholder
            | Primitive::Seed
            | Primitive::Detach
            | Primitive::Ignore
            | Primitive::Backward { .. }
            | Primitive::CustomRule => return self.differentiation(primitive, operands),
            Primitive::ReplicaCount | Primitive::ReplicaIndex | Primitive::CrossReplicaSum => {
                return Ok(vec![self.replica_primitive(primitive, operands)?]);
            }
            Primitive::NewCell => {
                return Ok(vec![Value::Reference(self.new_cell(operands[0].clone(), &[]))]);
            }
            Primitive::Load => return Ok(vec![self.load(operands[0].reference()?.cell)]),
            Primitive::Store => {
                self.store(operands[0].reference()?.cell, operands[1].clone());
                return Ok(Vec::new());
            }
            Primitive::SameStorage => return Ok(vec![Value::Tensor(self.any_same(operands)?)]),
            Primitive::CopyTies => {
                self.copy_ties(operands);
                return Ok(Vec::new());
            }
            Primitive::Remember => return self.remember(operands).map(|()| Vec::new()),
            Primitive::IsNew => return Ok(vec![self.is_new(operands)?]),
            Primitive::Recall { parts } => return self.recall(operands, parts),
            Primitive::Identical => {
                let (a, b) = (operands[0].reference()?, operands[1].reference()?);
                let are_apart = a.object.zip(b.object).is_some_and(|(a, b)| a != b);
                if are_apart {
                    return Ok(vec![self.constant(Scalar::bool(false))]);
                }
                return Ok(vec![Value::Tensor(self.same_cell(a.cell, b.cell))]);
            }
            Primitive::RandomState => {
                return Ok(vec![
                    self.random_state.clone().map_or(Value::Undefined, Value::Reference),
                ]);
            }
            Primitive::Entropy => {
                return Ok(vec![self.entropy.clone().map_or(Value::Undefined, Value::Reference)]);
            }
            Primitive::Allocate(element) => {
                let dims = self.static_dims(operands)?;
                self.graph.zeros(element, &dims)
            }
            Primitive::Copy => self.tensor(&operands[0])?,
            Primitive::Pack => {
                // A union's element has no parts of the other members, and any will do for those.
                let filler = operands.iter().find(|it| **it != Value::Undefined);
                let defined = |it: &Value| match (it, filler) {
                    (Value::Undefined, Some(filler)) => filler.clone(),
                    _ => it.clone(),
                };
                let elements = self.tensors(&Vec::from_iter(operands.iter().map(defined)))?;
                self.pack(&elements)?
            }
            Primitive::Concatenate { inner, dimension } => {
                self.concatenate(operands, inner + dimension)?
            }
            Primitive::Join { rank, dimension } => self.join(&operands[0], rank - dimension)?,
            Primitive::Reduce(op) => self.reduce(op, operands)?,
            Primitive::MatrixProduct => self.matrix_product(operands)?,
            Primitive::Convolution => self.convolution(operands)?,
            Primitive::ReduceWindow(op) => self.reduce_window(op, operands)?,
            Primitive::SortPermutation => self.sort_permutation(operands)?,
            Primitive::Attention => self.attention(operands)?,
            Primitive::Cholesky => self.cholesky(&operands[0])?,
            Primitive::TriangularSolve { lower, unit_diagonal } => {
                self.triangular_solve(operands, lower, unit_diagonal)?
            }
        };
        self.require_room(self.graph.dims(array))?;
        Ok(vec![self.new_array(array)])
    }

    fn elementwise(&mut self, op: Elementwise, operands: &[Value]) -> Staged<Value> {
        if operands.contains(&Value::Undefined) {
            let defined = operands[1..].iter().find(|&arm| *arm != Value::Undefined);
            return Ok(defined
                .filter(|_| op == Elementwise::Select)
                .cloned()
                .unwrap_or(Value::Undefined));
        }
        let nodes = operands.iter().map(Value::scalar).collect::<Staged<Vec<_>>>()?;
        let types: Vec<_> = nodes.iter().map(|&node| self.graph.element(node)).collect();
        if op.result_type(&types).is_none() {
            return Err(self.ill_formed(&format!("{op:?} is applied to {types:?}")));
        }
        Ok(Value::Tensor(self.graph.elementwise(op, &nodes)))
    }

    pub(super) fn tensors(&mut self, values: &[Value]) -> Staged<Vec<Node>> {
        values.iter().map(|value| self.tensor(value)).collect()
    }

    pub(super) fn static_int(&self, value: &Value) -> Staged<i64> {
        let known = self.graph.settled(value.scalar()?);
        known.map(|number| number.to_i128() as i64).ok_or_else(|| {
            let message = format!(
                "a size here depends on a value that is known only at run time; a loop whose \
                 counter decides a size may make at most {MOST_TRIPS} trips"
            );
            self.needs_host("ErrorException", message)
        })
    }

    /// Julia's sizes as XLA's dimensions.
    pub(super) fn static_dims(&self, sizes: &[Value]) -> Staged<Vec<usize>> {
        let negative = |_| self.error("ArgumentError", "an array cannot have a negative size");
        sizes.iter().rev().map(|size| self.static_int(size)?.try_into().map_err(negative)).collect()
    }

    /// Julia's indices, or arrays of them, as XLA's.
    fn indices(&mut self, indices: &[Value]) -> Staged<Vec<Node>> {
        let indices = self.tensors(indices)?.into_iter().rev();
        Ok(indices.map(|index| self.graph.with_int(BinaryOp::Subtract, index, 1)).collect())
    }

    fn reshape(&mut self, operands: &[Value], inner: usize) -> Staged<Value> {
        let (array, mut dims) = (operands[0].reference()?, self.static_dims(&operands[1..])?);
        let (outer, element) = array.dims.split_at(array.dims.len() - inner);
        if count(outer) != count(&dims) {
            let what = "a reshape must keep the number of elements";
            return Err(Stop::Throws(self.mismatch(what, outer, &dims)));
        }
        dims.extend(element);
        self.require_room(&dims)?;
        Ok(Value::Reference(Reference {
            cell: array.cell,
            dims: dims.into(),
            object: Some(self.path),
        }))
    }

    pub(super) fn pack(&mut self, elements: &[Node]) -> Staged<Node> {
        for &element in elements {
            self.require_even(self.graph.dims(elements[0]), self.graph.dims(element))?;
        }
        Ok(self.graph.stack(elements, 0))
    }

    /// Index tensors of size `dims` for all axes, taking its last `inner` ones whole.
    fn with_inner(&mut self, indices: &[Node], dims: &[usize], inner: usize) -> Vec<Node> {
        let outer = dims.len() - inner;
        let mut all: Vec<_> =
            indices.iter().map(|&it| self.graph.place(it, 0..outer, dims)).collect();
        all.extend((outer..dims.len()).map(|axis| self.graph.iota(dims, axis)));
        all
    }

    fn read(&mut self, array: &Value, indices: &[Node], inner: usize) -> Staged<Node> {
        // An element that is an array of rank 0 was itself read as a scalar.
        if let (&Value::Tensor(element), []) = (array, indices) {
            return Ok(element);
        }
        let (elements, array) = (self.tensor(array)?, array.reference()?);
        if indices.len() + inner != array.dims.len() {
            return Err(self.ill_formed("a read has the wrong number of indices"));
        }
        let dims = array.dims[indices.len()..].to_vec();
        let indices = self.with_inner(indices, &dims, inner);
        // Lanes that take another path, or have failed, may be out of bounds.
        let partial = self.graph.awaits_lanes(&[self.guard, self.status[0]]);
        let read = |stager: &mut Self, elements| {
            let elements = stager.graph.reshape(elements, &array.dims);
            let (elements, indices) = stager.as_last_written(elements, indices.clone());
            stager.graph.gather(elements, &indices, &dims, partial)
        };
        Ok(self.read_through_choices(array.cell, &read, 0).unwrap_or_else(|| read(self, elements)))
    }

    pub(super) fn write(&mut self, array: &Value, element: Node, indices: &[Node]) -> Staged<()> {
        self.scatter(array, element, indices, None)
    }

    fn scatter(
        &mut self,
        array: &Value,
        values: Node,
        indices: &[Node],
        combine: Option<BinaryOp>,
    ) -> Staged<()> {
        let (reference, old) = (array.reference()?, self.tensor(array)?);
        let dims = self.graph.dims(values).to_vec();
        let outer =
            indices.first().map_or(dims.len().saturating_sub(reference.dims.len()), |&it| {
                self.graph.dims(it).len()
            });
        let (Some(expected), Some(given)) =
            (reference.dims.get(indices.len()..), dims.get(outer..))
        else {
            return Err(self.ill_formed("a write has the wrong number of indices"));
        };
        if self.graph.element(old) != self.graph.element(values) {
            return Err(self.ill_formed("a write has the wrong element type"));
        }
        if dims[..outer].contains(&0) {
            return Ok(());
        }
        self.require_even(expected, given)?;
        for &index in indices {
            self.require_equal(
                "indices and values must have equal sizes",
                self.graph.dims(index),
                &dims[..outer],
            )?;
        }
        let indices = self.with_inner(indices, &dims, given.len());
        let (old, indices) = self.as_last_written(old, indices);
        let new = self.graph.scatter(old, values, &indices, combine);
        self.store_written(reference.cell, old, new);
        Ok(())
    }
}
