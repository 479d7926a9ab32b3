//! The steps that both engines leave to Rust.

use julia_program::encoding::Encoded;
use julia_program::{ElementType, Failure};

use super::exchange::shared_cells;
use super::sorting::sort;
use super::{Attempt, Run};
use crate::code::{Class, Service};
use crate::memory::{Array, Contents};
use crate::{RegionUse, Stop};

/// Enough sizes for any array that a program is likely to make, without allocating.
const USUAL_RANK: usize = 8;

impl Run<'_> {
    /// Reads the inputs from `words`, and writes the results there.
    ///
    /// # Safety
    /// The inputs are those that the service takes, and the stack or the roots hold them too.
    pub unsafe fn serve(
        &mut self,
        service: &Service,
        count: usize,
        words: &mut [u64],
    ) -> Attempt<()> {
        // SAFETY: see above.
        let array = |words: &[u64], at: usize| unsafe { Array::at(words[at]) };
        let number = |words: &[u64], at: usize| words[at] as usize;
        match service {
            Service::Allocate { element: class, is_filled_later } => {
                let contents = if *is_filled_later { Contents::Any } else { Contents::Zeros };
                self.collect_if_due()?;
                words[0] =
                    with_sizes(&words[..count], |sizes| self.new_array(*class, sizes, contents))?
                        .address();
            }
            Service::Literal(class, bits) => {
                self.collect_if_due()?;
                let vector = self.new_array(*class, &[bits.len()], Contents::Any)?;
                bits.iter().enumerate().for_each(|(position, &bits)| vector.put(position, bits));
                words[0] = vector.address();
            }
            Service::Reshape => {
                self.collect_if_due()?;
                words[0] =
                    with_sizes(&words[1..count], |sizes| self.reshape(array(words, 0), sizes))?
                        .address();
            }
            Service::Resize { at_front } => {
                self.resize(array(words, 0), number(words, 1), *at_front)?
            }
            Service::Move(..) => {
                array(words, 0).take(
                    number(words, 1),
                    array(words, 2),
                    number(words, 3),
                    number(words, 4),
                );
            }
            Service::Share => array(words, 0).share_storage_of(array(words, 1)),
            Service::Sort(element) => {
                sort(
                    *element,
                    [array(words, 0), array(words, 1)],
                    number(words, 2),
                    number(words, 3),
                );
            }
            Service::Product(element) => {
                let (arrays, sizes) = (
                    [0, 1, 2].map(|at| array(words, at)),
                    [3, 4, 5, 6].map(|at| number(words, at)),
                );
                match element {
                    ElementType::F32 => multiply(matrixmultiply::sgemm, arrays, sizes),
                    _ => multiply(matrixmultiply::dgemm, arrays, sizes),
                }
            }
            Service::HasLapack => {
                words[0] = self.environment.has_lapack().map_err(|stop| self.halt(stop))?.into();
            }
            Service::Lapack { routine, written, elements } => {
                // SAFETY: see above.
                unsafe { self.call_lapack(routine, *written, elements, words)? };
            }
            // SAFETY: see above.
            Service::Host(call, elements) => unsafe { self.call_host(call, elements, words)? },
            // SAFETY: see above.
            Service::Named(name, types) => unsafe { self.ask(name, types, words)? },
            Service::Region { index, is_offered, cells, parameters, results } => {
                let shared_cells = shared_cells(cells, &words[count - cells.len()..count]);
                let region = RegionUse { index: *index, is_offered: *is_offered, shared_cells };
                self.collect_if_due()?;
                // SAFETY: see above.
                unsafe { self.call_region(region, parameters, results, words)? };
            }
            // SAFETY: see above.
            Service::Fetch(touch) => unsafe { self.fetch(*touch, &words[..count])? },
            Service::Offer(occasion) => {
                // SAFETY: see above.
                words[0] = unsafe { self.takes_offer(*occasion, &words[..count]) }.into();
            }
            Service::Text(formats, elements) => {
                let mut formatter = std::mem::take(&mut self.formatter);
                // SAFETY: see above.
                words[0] = self.new_bytes(unsafe { formatter.format(formats, elements, words) })?;
                self.formatter = formatter;
            }
            // SAFETY: see above.
            Service::Big(position, classes) => {
                words[0] = unsafe { self.compute_big(*position, classes, words)? }
            }
            Service::Throw { exception, formats, elements } => {
                // SAFETY: see above.
                let message = unsafe { self.formatter.format(formats, elements, words) };
                let message = String::from_utf8_lossy(message).into_owned();
                return Err(self.throw(exception, message));
            }
            &Service::Threads { function, draws_numbers } => {
                self.run_threaded(function, &words[..count], draws_numbers)?
            }
            Service::Catch(names) => (words[0], words[1]) = self.catch(names)?,
            Service::Rethrow => {
                let failure = Failure::decode(&array(words, 0).to_bytes(1));
                let failure = failure.unwrap_or_else(|| Failure::internal("an exception is lost"));
                return Err(self.halt(Stop::Thrown(failure)));
            }
        }
        Ok(())
    }

    pub(super) fn reshape(&mut self, array: Array, sizes: &[usize]) -> Attempt<Array> {
        let message = "a reshape must keep the number of elements";
        array
            .reshaped(&mut self.heap, sizes)
            .ok_or_else(|| self.throw("DimensionMismatch", message))
    }

    fn resize(&mut self, vector: Array, length: usize, at_front: bool) -> Attempt<()> {
        if vector.is_undefined() {
            return Err(self.throw("UndefRefError", "this vector has not been assigned"));
        }
        let bytes = vector.growth(length, at_front);
        self.collect_if_due()?;
        self.require_room(bytes)?;
        vector.resize(&mut self.heap, length, at_front).ok_or_else(|| self.out_of_memory(bytes))
    }

    /// The exception goes on the heap, which frees it once no handler can throw it again.
    fn catch(&mut self, names: &[String]) -> Attempt<(u64, u64)> {
        let Some(Stop::Thrown(failure)) = self.stop.take_if(|stop| matches!(stop, Stop::Thrown(_)))
        else {
            return Err(super::Failed);
        };
        let position = names.iter().position(|name| *name == failure.exception);
        let encoded = self.new_bytes(&failure.encode())?;
        self.caught = Some(failure);
        Ok((position.unwrap_or(names.len()) as u64, encoded))
    }

    pub(super) fn new_bytes(&mut self, bytes: &[u8]) -> Attempt<u64> {
        self.collect_if_due()?;
        let vector =
            self.new_array(Class::Scalar(ElementType::U8), &[bytes.len()], Contents::Any)?;
        vector.fill(bytes, 1);
        Ok(vector.address())
    }
}

fn with_sizes<T>(words: &[u64], work: impl FnOnce(&[usize]) -> T) -> T {
    if words.len() > USUAL_RANK {
        return work(&Vec::from_iter(words.iter().map(|&word| word as usize)));
    }
    let mut sizes = [0; USUAL_RANK];
    sizes.iter_mut().zip(words).for_each(|(size, &word)| *size = word as usize);
    work(&sizes[..words.len()])
}

/// The sizes, a factor and a matrix with its strides, another such matrix, then a factor and the product.
type Gemm<T> = unsafe fn(
    usize,
    usize,
    usize,
    T,
    *const T,
    isize,
    isize,
    *const T,
    isize,
    isize,
    T,
    *mut T,
    isize,
    isize,
);

fn multiply<T: From<f32>>(
    gemm: Gemm<T>,
    arrays: [Array; 3],
    [batch, rows, inner, columns]: [usize; 4],
) {
    let pages = [rows * columns, rows * inner, inner * columns];
    if (0..3).any(|at| arrays[at].len() != batch * pages[at] || pages[at] == 0) {
        return;
    }
    let (m, k) = (rows as isize, inner as isize);
    for page in 0..batch {
        let [c, a, b] = [0, 1, 2].map(|at| arrays[at].element(page * pages[at]).cast::<T>());
        // SAFETY: each has a whole matrix from there on, and the product is a new array.
        unsafe { gemm(rows, inner, columns, 1.0.into(), a, 1, m, b, 1, k, 0.0.into(), c, 1, m) };
    }
}
