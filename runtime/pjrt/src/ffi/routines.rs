//! Runs our routines for a program, on XLA's own threads.

use std::sync::{LazyLock, OnceLock};
use std::{iter, ptr, slice};

use julia_kernels::{Arrays, Instructions, Pool};
use julia_lowering::{ROUTINE_TARGET, Routine};
use julia_program::ElementType::{F32, F64, I64};

use super::declarations::{Api, CallFrame, OldError, Schedule, ThreadCount};
use super::{Extent, MALFORMED, Stop, Target, extents};
use crate::Client;
use crate::api::borrow;
use crate::sys::{Handle, RESOURCE_EXHAUSTED};

static INSTRUCTIONS: LazyLock<Option<Instructions>> =
    LazyLock::new(|| Instructions::available().next());

impl Client {
    /// If this build, the processor and the CPU plugin all allow routines, gives the bytes in a row
    /// of their panels.
    pub fn handle_routines(&self) -> Option<usize> {
        static IS_REGISTERED: OnceLock<bool> = OnceLock::new();
        let panel_bytes = INSTRUCTIONS.as_ref()?.panel_bytes;
        IS_REGISTERED.get_or_init(|| self.register::<Routines>().is_ok()).then_some(panel_bytes)
    }
}

struct Routines;

impl Target for Routines {
    const NAME: &str = ROUTINE_TARGET;

    unsafe fn execute(frame: &CallFrame) -> Result<(), Stop> {
        // SAFETY: the caller's promise.
        let (operands, results) = unsafe { (extents(&frame.operands)?, extents(&frame.results)?) };
        let ([words, operands @ ..], &[result]) = (&operands[..], &results[..]) else {
            return Err(MALFORMED);
        };
        let is_array = |it: &&Extent| it.element != I64 || result.element == I64;
        let (operands, more_words) =
            operands.split_at(operands.iter().take_while(is_array).count());
        let words = || iter::once(words).chain(more_words);
        let is_narrow = |position, it: &Extent| {
            position == 1 && it.element.bits() < 32 && result.element == F32
        };
        let fits = |(position, it): (usize, &Extent)| {
            it.element == result.element || is_narrow(position, it)
        };
        if words().any(|it| it.element != I64) || !operands.iter().enumerate().all(fits) {
            return Err(MALFORMED);
        }
        let (singles, doubles);
        // SAFETY: each has the type that it is taken as, and a routine declares no aliases.
        let (routine, arrays) = unsafe {
            let arrays = match (result.element, operands) {
                (F32, &[left, weights, ref scales @ ..]) if weights.element != F32 => {
                    let weights =
                        borrow(weights.data.cast(), weights.count * weights.element.bytes());
                    let scales = scales.first().map_or(&[][..], |&it| read(it));
                    Arrays::Narrow { left: read(left), weights, scales, result: written(result) }
                }
                (F32, _) => {
                    singles = operands.iter().map(|&it| read(it)).collect::<Vec<_>>();
                    Arrays::F32(&singles, written(result))
                }
                (F64, _) => {
                    doubles = operands.iter().map(|&it| read(it)).collect::<Vec<_>>();
                    Arrays::F64(&doubles, written(result))
                }
                (I64, &[keys]) => Arrays::I64(read(keys), written(result)),
                _ => return Err(MALFORMED),
            };
            let words: Vec<i64> = words().flat_map(|&it| read(it)).copied().collect();
            (Routine::decode(&words).ok_or(MALFORMED)?, arrays)
        };
        let outcome = INSTRUCTIONS.ok_or(MALFORMED)?.run(&routine, arrays, &Threads(frame));
        outcome.or(Err((RESOURCE_EXHAUSTED, c"no room to work on a product or a convolution")))
    }
}

/// # Safety
/// The extent must hold `T`s, which nothing writes meanwhile.
unsafe fn read<'a, T>(extent: Extent) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { borrow(extent.data.cast(), extent.count) }
}

/// # Safety
/// The extent must hold `T`s, which nothing else touches meanwhile. They are what the plugin left
/// there, and a routine writes each before it reads it.
unsafe fn written<'a, T>(extent: Extent) -> &'a mut [T] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts_mut(extent.data.cast(), extent.count) }
}

/// The pool of the run that a live frame belongs to.
struct Threads<'a>(&'a CallFrame);

type Job = Box<dyn FnOnce() + Send>;

impl Threads<'_> {
    /// Makes a call if the plugin has it, and gives whether that worked.
    fn attempt(&self, call: impl FnOnce(&Api) -> Handle) -> bool {
        // SAFETY: an `Api` of this size has all our fields, and an error is ours to destroy.
        unsafe {
            if (*self.0.api).struct_size < size_of::<Api>() {
                return false;
            }
            let error = call(&*self.0.api);
            if !error.is_null() {
                let (struct_size, extension_start) = (size_of::<OldError>(), ptr::null_mut());
                ((*self.0.api).destroy_error)(&mut OldError {
                    struct_size,
                    extension_start,
                    error,
                });
            }
            error.is_null()
        }
    }
}

impl Pool for Threads<'_> {
    fn threads(&self) -> usize {
        let mut count = 1;
        let mut arguments = ThreadCount {
            struct_size: size_of::<ThreadCount>(),
            extension_start: ptr::null_mut(),
            context: self.0.context,
            count: &mut count,
        };
        // SAFETY: the context is the frame's.
        self.attempt(|api| unsafe { (api.count_threads)(&mut arguments) });
        count as usize
    }

    fn spawn(&self, job: Job) {
        unsafe extern "C" fn run(job: Handle) {
            // SAFETY: it is the box from below, and is run once.
            unsafe { Box::from_raw(job.cast::<Job>())() }
        }
        let job = Box::into_raw(Box::new(job));
        let mut arguments = Schedule {
            struct_size: size_of::<Schedule>(),
            extension_start: ptr::null_mut(),
            context: self.0.context,
            task: run,
            data: job.cast(),
        };
        // SAFETY: the context is the frame's. A job that was refused is still ours.
        unsafe {
            if !self.attempt(|api| (api.schedule)(&mut arguments)) {
                drop(Box::from_raw(job));
            }
        }
    }
}
