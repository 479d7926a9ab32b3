//! Checks a call against its row of the table, and makes it.

use std::{mem, ptr};

use super::routines::{Argument, Element, Routine, Size, Source};
use crate::Error;

/// No routine has more, with the lengths of its letters, which come last.
const MOST_ARGUMENTS: usize = 28;

type Word = usize;

/// The caller removes the arguments, so a routine may take fewer.
#[rustfmt::skip]
type Fortran = unsafe extern "C" fn(
    Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
    Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
);

/// Room for one number of any type.
type Cell = [u64; 2];

struct Frame {
    /// Those past the routine's own are 1, the length of a letter.
    words: [Word; MOST_ARGUMENTS],
    /// What the words that are no arrays point to. It has as many, and never moves.
    cells: *mut Cell,
    count: usize,
    rooms: Vec<Vec<Cell>>,
}

fn unfit() -> Error {
    Error::Plugin("the arrays for a routine of LAPACK do not fit it".into())
}

fn too_large() -> Error {
    Error::OutOfMemory("no room to work on a factorisation of this size".into())
}

pub fn call(routine: &Routine, written: &mut [&mut [u8]], read: &[&[u8]]) -> Result<(), Error> {
    let (numbers, read) = read.split_first().ok_or_else(unfit)?;
    let mut numbers = numbers.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes));
    let mut sizes = [0; 4];
    for size in &mut sizes {
        // A negative number is as wrong as zero, which the routine refuses.
        *size = numbers.next().ok_or_else(unfit)?.cast_signed().max(0) as usize;
    }
    let mut cells = [[0; 2]; MOST_ARGUMENTS];
    let (words, cells) = ([1; MOST_ARGUMENTS], cells.as_mut_ptr());
    let mut frame = Frame { words, cells, count: 0, rooms: Vec::new() };
    let (mut targets, mut sources) = (written.iter_mut(), read.iter());
    let (mut works, mut is_finite) = (Vec::new(), true);
    for argument in &routine.arguments {
        match *argument {
            Argument::Integer(size) => frame.push_value(evaluate(size, sizes)? as u64),
            Argument::Letter(letter) => frame.push_value(letter.into()),
            Argument::NextLetter => frame.push_value(numbers.next().ok_or_else(unfit)?.into()),
            Argument::Range => {
                frame.push_value(if sizes[2..] == [1, sizes[1]] { b'A' } else { b'I' }.into());
            }
            Argument::One if routine.is_double => frame.push_value(1_f64.to_bits()),
            Argument::One => frame.push_value(1_f32.to_bits().into()),
            Argument::Count => {
                let room = frame.room(4 * sizes[1])?.cast::<u32>();
                // SAFETY: it has room for them.
                (0..sizes[1]).for_each(|at| unsafe { room.add(at).write(at as u32 + 1) });
                frame.push(room.cast());
            }
            Argument::Work(element) => {
                works.push((frame.count, element));
                frame.push_value(0);
                frame.push_value((-1_i32).cast_unsigned().into());
            }
            Argument::Array(source, element, size) => {
                let bytes = evaluate(size, sizes)? * routine.bytes(element);
                let (start, length) = match source {
                    Source::Own if bytes <= size_of::<Cell>() => {
                        frame.push_value(0);
                        continue;
                    }
                    Source::Own => {
                        let room = frame.room(bytes)?;
                        frame.push(room);
                        continue;
                    }
                    Source::Written => targets.next().map(|it| (it.as_mut_ptr(), it.len())),
                    Source::Read => sources.next().map(|it| (it.as_ptr().cast_mut(), it.len())),
                }
                .ok_or_else(unfit)?;
                let alignment = routine.bytes(element).min(routine.bytes(Element::Real));
                if length < bytes || !start.addr().is_multiple_of(alignment) {
                    return Err(unfit());
                }
                if let Some(asum) = routine.asum.filter(|_| element != Element::Integer) {
                    // SAFETY: it has this many bytes of the routine's numbers.
                    is_finite &= unsafe { are_finite(routine, asum, start, bytes) };
                }
                frame.push(start);
            }
        }
    }
    if !is_finite {
        let info = written.last_mut().and_then(|it| it.first_chunk_mut()).ok_or_else(unfit)?;
        *info = i32::MIN.to_ne_bytes();
        return Ok(());
    }
    // SAFETY: each argument is what the table says, and the routine checks its integers and letters
    // before it uses an array.
    unsafe {
        if !works.is_empty() {
            frame.run(routine);
        }
        for (at, element) in works {
            frame.provide_work(routine, at, element)?;
        }
        frame.run(routine);
    }
    Ok(())
}

/// The library counts in 32 bits.
fn evaluate(size: Size, [m, n, p, q]: [usize; 4]) -> Result<usize, Error> {
    let (mut sum, mut product) = (0_usize, 1_usize);
    for &symbol in size {
        product = product.saturating_mul(match symbol {
            b'+' => {
                (sum, product) = (sum.saturating_add(product), 1);
                continue;
            }
            b'*' => continue,
            b'm' => m,
            b'n' => n,
            b'p' => p,
            b'q' => q,
            b'k' => m.min(n),
            b'r' => (q + 1).saturating_sub(p),
            digit => usize::from(digit - b'0'),
        });
    }
    Some(sum.saturating_add(product)).filter(|&it| it <= i32::MAX as usize).ok_or_else(too_large)
}

/// The library's sum is fast in any build. It can also overflow, so only a finite one settles it.
///
/// # Safety
/// `start` has this many bytes of the routine's numbers, and `asum` is for their real type.
unsafe fn are_finite(routine: &Routine, asum: usize, start: *const u8, bytes: usize) -> bool {
    unsafe fn all_finite<T: Copy + Into<f64>>(asum: usize, start: *const T, bytes: usize) -> bool {
        type Sum<T> = unsafe extern "C" fn(&i32, *const T, &i32) -> T;
        let count = bytes / size_of::<T>();
        // SAFETY: the caller's promise.
        unsafe {
            let sum = mem::transmute::<*const (), Sum<T>>(ptr::with_exposed_provenance(asum));
            i32::try_from(count).is_ok_and(|count| sum(&count, start, &1).into().is_finite())
                || (0..count).all(|at| start.add(at).read().into().is_finite())
        }
    }
    // SAFETY: the caller's promise.
    unsafe {
        match routine.is_double {
            true => all_finite::<f64>(asum, start.cast(), bytes),
            false => all_finite::<f32>(asum, start.cast(), bytes),
        }
    }
}

impl Frame {
    fn push(&mut self, address: *mut u8) {
        self.words[self.count] = address.expose_provenance();
        self.count += 1;
    }

    /// The wheels are for processors that put the lowest byte first.
    fn push_value(&mut self, bits: u64) {
        let cell = self.cells.wrapping_add(self.count);
        self.push(cell.cast());
        // SAFETY: there was a word for it, and so there is a cell.
        unsafe { cell.write([bits, 0]) };
    }

    fn room(&mut self, bytes: usize) -> Result<*mut u8, Error> {
        let mut room = Vec::new();
        room.try_reserve_exact(bytes / size_of::<Cell>() + 1).map_err(|_| too_large())?;
        room.push([0; 2]);
        let start = room.as_mut_ptr().cast();
        self.rooms.push(room);
        Ok(start)
    }

    /// # Safety
    /// The words at `at` and after it are cells, and the first has the routine's answer.
    unsafe fn provide_work(
        &mut self,
        routine: &Routine,
        at: usize,
        element: Element,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let [bits, _] = unsafe { self.cells.add(at).read() };
        let wanted = match element {
            Element::Integer => f64::from(bits as i32),
            _ if routine.is_double => f64::from_bits(bits),
            // It may have been rounded down.
            _ => f64::from(f32::from_bits(bits as u32).next_up()),
        };
        let length = i32::try_from(wanted.max(1.) as i64).map_err(|_| too_large())? as usize;
        self.words[at] = self.room(length * routine.bytes(element))?.expose_provenance();
        // SAFETY: the caller's promise.
        unsafe { self.cells.add(at + 1).write([length as u64, 0]) };
        Ok(())
    }

    /// # Safety
    /// The words are what the routine takes.
    #[rustfmt::skip]
    unsafe fn run(&self, routine: &Routine) {
        let (address, w) = (ptr::with_exposed_provenance::<()>(routine.address), &self.words);
        // SAFETY: the caller's promise.
        unsafe {
            mem::transmute::<*const (), Fortran>(address)(
                w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                w[13], w[14], w[15], w[16], w[17], w[18], w[19], w[20], w[21], w[22], w[23], w[24],
                w[25], w[26], w[27],
            );
        }
    }
}
