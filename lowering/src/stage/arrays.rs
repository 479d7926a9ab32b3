//! Stages the primitives that compute a whole array from others.
//!
//! With its dimensions reversed a matrix is stored as its transpose, which is why products swap
//! their factors, and upper triangles become lower ones.

use super::errors::{Staged, Stop};
use super::{Stager, Value};
use crate::graph::{Node, Window};
use crate::{BinaryOp, Comparison, ElementType, Pass, Scalar};

impl Stager<'_> {
    pub(super) fn concatenate(&mut self, operands: &[Value], dimension: usize) -> Staged<Node> {
        let mut parts = self.tensors(operands)?;
        for part in &mut parts {
            let missing = (dimension + 1).saturating_sub(self.graph.dims(*part).len());
            *part = self.graph.spread(*part, &[&vec![1; missing], self.graph.dims(*part)].concat());
        }
        let axis = self.graph.dims(parts[0]).len() - 1 - dimension;
        // An empty array of arrays does not know the size of its elements.
        let first = parts[0];
        parts.retain(|&part| self.graph.dims(part)[axis] > 0);
        let Some(&model) = parts.first() else { return Ok(first) };
        for &part in &parts {
            let (a, b) = (self.graph.dims(model), self.graph.dims(part));
            if a[..axis] != b[..axis] || a[axis + 1..] != b[axis + 1..] {
                // The prelude has compared all but the sizes of elements.
                self.require_even(a, b)?;
            }
        }
        Ok(self.graph.concatenate(&parts, axis))
    }

    /// Merges the axis of the blocks into their own `axis`.
    pub(super) fn join(&mut self, blocks: &Value, axis: usize) -> Staged<Node> {
        let blocks = self.tensor(blocks)?;
        let mut dims = self.graph.dims(blocks).to_vec();
        let order: Vec<_> = (1..axis).chain([0]).chain(axis..dims.len()).collect();
        dims[axis] *= dims[0];
        let neighbours = self.graph.arrange(blocks, &order);
        Ok(self.graph.reshape(neighbours, &dims[1..]))
    }

    pub(super) fn reduce(&mut self, op: BinaryOp, operands: &[Value]) -> Staged<Node> {
        let array = self.tensor(&operands[0])?;
        let (mut dims, mut axes) = (self.graph.dims(array).to_vec(), Vec::new());
        for (axis, marked) in operands[1..].iter().rev().enumerate() {
            if self.static_int(marked)? != 0 {
                axes.push(axis);
                dims[axis] = 1;
            }
        }
        let reduced = self.graph.reduce(array, op, &axes);
        Ok(self.graph.reshape(reduced, &dims))
    }

    pub(super) fn matrix_product(&mut self, operands: &[Value]) -> Staged<Node> {
        let (left, right) = (self.tensor(&operands[0])?, self.tensor(&operands[1])?);
        let (a, b) = (self.graph.dims(left), self.graph.dims(right));
        if a.len() != b.len()
            || a.len() < 2
            || self.graph.element(left) != self.graph.element(right)
        {
            return Err(self.ill_formed("the factors of a product differ in type or rank"));
        }
        let batch = a.len() - 2;
        if a[..batch] != b[..batch] || a[batch] != b[batch + 1] {
            return Err(Stop::Throws(self.mismatch("cannot multiply these sizes", a, b)));
        }
        let dims = [&b[..=batch], &a[batch + 1..]].concat();
        let labels = |last: [Option<usize>; 2]| (0..batch).map(Some).chain(last).collect();
        let factors =
            [(right, labels([Some(batch), None])), (left, labels([None, Some(batch + 1)]))];
        Ok(self.graph.dot(factors, &dims))
    }

    fn positive(&self, value: &Value) -> Staged<usize> {
        let number = self.static_int(value)?;
        let message =
            || format!("windows, strides, dilations and groups must be positive, not {number}");
        let positive = usize::try_from(number).ok().filter(|&number| number > 0);
        positive.ok_or_else(|| self.error("ArgumentError", message()))
    }

    /// From the stride, the low padding and the high padding.
    fn window(&self, size: usize, settings: &[Value]) -> Staged<Window> {
        let padding = [self.static_int(&settings[1])?, self.static_int(&settings[2])?];
        Ok(Window { size, stride: self.positive(&settings[0])?, padding, ..Window::UNIT })
    }

    /// Computes with the channels last, which is fastest. Views carry that layout on through
    /// elementwise operations and pooling, to cancel at the next convolution.
    pub(super) fn convolution(&mut self, operands: &[Value]) -> Staged<Node> {
        let (input, kernel) = (self.tensor(&operands[0])?, self.tensor(&operands[1])?);
        let groups = self.positive(&operands[2])?;
        let (sizes, kernel_sizes) = (self.graph.dims(input), self.graph.dims(kernel));
        if kernel_sizes[1].checked_mul(groups) != Some(sizes[1]) || kernel_sizes[0] % groups != 0 {
            let what = "the channels of the input and the kernel do not match";
            return Err(Stop::Throws(self.mismatch(what, sizes, kernel_sizes)));
        }
        let window = |(settings, &size): (&[Value], &usize)| {
            let (input_dilation, dilation) =
                (self.positive(&settings[3])?, self.positive(&settings[4])?);
            Ok(Window { input_dilation, dilation, ..self.window(size, settings)? })
        };
        let windows = operands[3..].chunks(5).rev().zip(&kernel_sizes[2..]).map(window);
        let windows = windows.collect::<Staged<_>>()?;
        let rank = sizes.len();
        let channels_last: Vec<_> = [0].into_iter().chain(2..rank).chain([1]).collect();
        let channels_second: Vec<_> = [0, rank - 1].into_iter().chain(1..rank - 1).collect();
        let input = self.graph.arrange(input, &channels_last);
        let output = self.graph.convolution(input, kernel, groups, windows);
        Ok(self.graph.arrange(output, &channels_second))
    }

    pub(super) fn reduce_window(&mut self, op: BinaryOp, operands: &[Value]) -> Staged<Node> {
        let array = self.tensor(&operands[0])?;
        let window = |settings: &[Value]| self.window(self.positive(&settings[0])?, &settings[1..]);
        let windows = operands[1..].chunks(4).rev().map(window).collect::<Staged<_>>()?;
        Ok(self.graph.reduce_window(array, op, windows))
    }

    pub(super) fn sort_permutation(&mut self, operands: &[Value]) -> Staged<Node> {
        let (keys, dimension) = (self.tensor(&operands[0])?, self.static_int(&operands[1])?);
        let axis = (0..self.graph.dims(keys).len()).rev().nth(dimension as usize);
        let axis = axis.ok_or_else(|| self.error("ArgumentError", "there is no such dimension"))?;
        let permutation = self.graph.sort_permutation(keys, axis);
        Ok(self.graph.with_int(BinaryOp::Add, permutation, 1))
    }

    fn square_matrix(&mut self, matrix: &Value) -> Staged<Node> {
        let matrix = self.tensor(matrix)?;
        let dims = self.graph.dims(matrix);
        self.require_equal("a square matrix has equal sizes", &dims[1..], &dims[..1])
            .map(|()| matrix)
    }

    pub(super) fn cholesky(&mut self, matrix: &Value) -> Staged<Node> {
        let matrix = self.square_matrix(matrix)?;
        let dims = self.graph.dims(matrix).to_vec();
        let (factor, zero) =
            (self.graph.cholesky(matrix), self.graph.zeros(self.graph.element(matrix), &[]));
        let (row, column) = (self.graph.iota(&dims, 1), self.graph.iota(&dims, 0));
        let is_upper = self.graph.compare(Comparison::LessOrEqual, row, column);
        Ok(self.graph.select(is_upper, factor, zero))
    }

    pub(super) fn triangular_solve(
        &mut self,
        operands: &[Value],
        lower: bool,
        unit_diagonal: bool,
    ) -> Staged<Node> {
        let (matrix, sides) = (self.square_matrix(&operands[0])?, self.tensor(&operands[1])?);
        let (a, b) = (self.graph.dims(matrix), self.graph.dims(sides).to_vec());
        if a.last() != b.last() {
            return Err(Stop::Throws(self.mismatch("cannot solve with these sizes", a, &b)));
        }
        let columns = self.graph.reshape(sides, &[b[..b.len() - 1].iter().product(), a[0]]);
        let solution = self.graph.triangular_solve(matrix, columns, !lower, unit_diagonal);
        Ok(self.graph.reshape(solution, &b))
    }

    pub(super) fn prefers_lapack(&mut self, is_worth_a_loop: &Value) -> Staged<Value> {
        let is_worth_a_loop = self.graph.known_bool(is_worth_a_loop.scalar()?) != Some(false);
        let pays = self.options.runs(Pass::Lapack) && (is_worth_a_loop || !self.graph.is_in_map());
        Ok(self.constant(Scalar::bool(self.has_lapack && pays)))
    }

    pub(super) fn lapack(
        &mut self,
        routine: &str,
        written: usize,
        operands: &[Value],
    ) -> Staged<Vec<Value>> {
        if !self.has_lapack {
            let message = "this needs LAPACK, which a module has only when julia-xla runs it with \
                           the plugin, on one CPU device";
            return Err(self.needs_host("ArgumentError", message));
        }
        let operands = self.tensors(operands)?;
        let results = self.graph.lapack(routine, &operands, written);
        Ok(results.into_iter().map(|array| self.new_array(array)).collect())
    }

    pub(super) fn fourier(&mut self, operands: &[Value]) -> Staged<Vec<Value>> {
        let parts = [self.tensor(&operands[0])?, self.tensor(&operands[1])?];
        let element = self.graph.element(parts[0]);
        let wide = if element == ElementType::F64 { element } else { ElementType::F32 };
        let [real, imaginary] = parts.map(|part| self.graph.convert(part, wide));
        let signal = self.graph.complex(real, imaginary);
        let spectrum = self.graph.fourier(signal);
        let parts = self.graph.parts(spectrum).map(|part| self.graph.convert(part, element));
        Ok(parts.map(|part| self.new_array(part)).into())
    }
}
