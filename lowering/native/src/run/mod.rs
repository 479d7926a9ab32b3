//! One run of a program: its heap, its globals, and the exception that is on its way.

mod big_numbers;
mod exchange;
mod lapack;
mod nested;
mod residents;
mod services;
mod sorting;
mod state;
mod threads;

use std::any::Any;
use std::mem::offset_of;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use julia_program::Failure;

pub use self::state::State;
use crate::code::{Class, Code, ENTROPY, RANDOM_STATE, Trace};
use crate::jit::MachineCode;
use crate::memory::{Array, Contents, Heap, on_own_stack};
use crate::{Call, Compiled, Environment, Outcome, Stop, interpreter};

/// A trace keeps its innermost frames.
const MOST_FRAMES: usize = 64;

/// Loops ask the environment after this many trips.
const TRIPS_BETWEEN_POLLS: i64 = 1 << 10;

/// The environment is not asked for less memory than this.
const CHECKED_FROM_BYTES: usize = 16 << 20;

/// A value in the interpreter: its bits, and its place on the tape.
pub type Word = [u64; 2];

/// The run says why.
pub struct Failed;

pub type Attempt<T> = Result<T, Failed>;

#[repr(C)]
pub struct Run<'a> {
    heap: Heap,
    /// A frame below this address is one too many.
    pub stack_limit: usize,
    /// The trips until the next poll.
    pub fuel: i64,
    globals_address: usize,
    pub globals: Vec<Word>,
    /// The interpreter's registers, and whatever else has to stay alive off the stack.
    pub roots: Vec<Word>,
    /// What the tape keeps alive.
    pub captures: Vec<Word>,
    /// Lower numbers on a value are from the tapes of earlier runs.
    pub first_node: u64,
    stack_top: usize,
    /// The environment has room for a heap of this many bytes.
    room: usize,
    /// The trips that are left of the budget once the fuel is used up.
    trips: i64,
    /// Whether an element or a field is a [`Word`].
    has_wide_values: bool,
    stop: Option<Stop>,
    /// What the latest handler has taken.
    caught: Option<Failure>,
    panic: Option<Box<dyn Any + Send>>,
    /// Whether it is in a loop that runs on several threads.
    is_sharing: bool,
    residents: residents::Residents,
    formatter: exchange::Formatter,
    pub code: &'a Code,
    machine_code: Option<&'a MachineCode>,
    environment: &'a mut dyn Environment,
}

pub(crate) fn execute(
    Compiled { code, machine_code }: &Compiled,
    call: Call,
    state: &mut State,
    environment: &mut dyn Environment,
) -> Result<Outcome, Stop> {
    let outcome = on_own_stack(|stack| {
        let mut globals = vec![[0; 2]; code.computed_globals.start];
        globals.append(&mut state.globals);
        globals.resize(code.computed_globals.end, [0; 2]);
        globals[RANDOM_STATE][0] = environment.random_state();
        globals[ENTROPY][0] = environment.entropy();
        let heap = state.heap.take().unwrap_or_else(Heap::new);
        let mut run = Run::new(code, machine_code.as_ref(), heap, globals, stack, environment);
        run.first_node = state.first_node;
        let mut outcome = run.call(call);
        if code.has_state && run.fetch_all().is_err() {
            outcome = Err(Failed);
        }
        state.globals = run.globals.split_off(code.computed_globals.start);
        (state.heap, state.first_node) = (Some(run.heap), run.first_node);
        if let Some(payload) = run.panic.take() {
            panic::resume_unwind(payload);
        }
        run.environment.set_random_state(run.globals[RANDOM_STATE][0]);
        let unexplained =
            || Stop::Thrown(Failure::internal("host code has taken a path that never runs"));
        outcome.map_err(|Failed| run.stop.take().unwrap_or_else(unexplained))
    });
    outcome.map_err(|cause| {
        Stop::Thrown(Failure::thrown(
            "OutOfMemoryError",
            format!("no room for a stack: {cause}"),
            Vec::new(),
        ))
    })?
}

impl<'a> Run<'a> {
    fn new(
        code: &'a Code,
        machine_code: Option<&'a MachineCode>,
        heap: Heap,
        mut globals: Vec<Word>,
        stack: Range<usize>,
        environment: &'a mut dyn Environment,
    ) -> Self {
        Self {
            heap,
            stack_limit: stack.start,
            fuel: 0,
            globals_address: globals.as_mut_ptr().expose_provenance(),
            globals,
            roots: Vec::new(),
            captures: Vec::new(),
            first_node: 0,
            stack_top: stack.end,
            room: CHECKED_FROM_BYTES,
            trips: i64::MAX,
            has_wide_values: machine_code.is_none(),
            stop: None,
            caught: None,
            panic: None,
            is_sharing: false,
            residents: Default::default(),
            formatter: Default::default(),
            code,
            machine_code,
            environment,
        }
    }

    /// Where machine code finds these.
    pub const FREE_ROOM: usize = offset_of!(Run, heap) + Heap::FREE_ROOM;
    pub const STACK_LIMIT: usize = offset_of!(Run, stack_limit);
    pub const FUEL: usize = offset_of!(Run, fuel);
    pub const GLOBALS: usize = offset_of!(Run, globals_address);

    fn call(&mut self, call: Call) -> Attempt<Outcome> {
        // The arguments of earlier calls may be all that was ever allocated.
        self.collect_if_due()?;
        let arguments = self.import_arguments(call)?;
        let words: Vec<_> = arguments.iter().flat_map(|it| it.1.iter().copied()).collect();
        self.roots.extend(words.iter().map(|&word| [word, 0]));
        let results = match self.machine_code {
            Some(machine_code) => machine_code.run(0, self, &words)?,
            None => interpreter::run(self, &words)?,
        };
        self.export_outcome(&arguments, &results)
    }

    pub fn global_cell(&self, index: usize) -> u64 {
        (self.globals_address + index * size_of::<Word>()) as u64
    }

    pub fn throw(&mut self, exception: &str, message: impl Into<String>) -> Failed {
        self.halt(Stop::Thrown(Failure::thrown(exception, message, Vec::new())))
    }

    fn halt(&mut self, stop: Stop) -> Failed {
        self.stop = Some(stop);
        Failed
    }

    pub fn overflow(&mut self) -> Failed {
        self.throw("StackOverflowError", "the recursion is too deep")
    }

    /// Adds the calls that an exception passes on its way out.
    pub fn note_frames(&mut self, trace: Trace) {
        if let Some(Stop::Thrown(failure)) = &mut self.stop {
            let room = MOST_FRAMES.saturating_sub(failure.trace.len());
            failure.trace.extend(self.code.sites_of(trace).take(room).cloned());
        }
    }

    /// A panic cannot unwind through machine code, so it waits until that has returned.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        panic::catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|payload| {
            self.panic = Some(payload);
            Err(self.halt(Stop::Aborted))
        })
    }

    /// Once the fuel is below zero.
    pub fn poll(&mut self) -> Attempt<()> {
        let is_first = self.trips == i64::MAX;
        let mut trips =
            self.environment.poll(self.trips + self.fuel).map_err(|stop| self.halt(stop))?;
        if is_first {
            // That was the whole budget, of which the trip that asks is one.
            trips = self.environment.poll(trips - 1).map_err(|stop| self.halt(stop))?;
        }
        self.fuel = trips.min(TRIPS_BETWEEN_POLLS);
        self.trips = trips - self.fuel;
        Ok(())
    }

    pub fn require_room(&mut self, bytes: usize) -> Attempt<()> {
        match bytes < CHECKED_FROM_BYTES || self.environment.has_room(bytes) {
            true => Ok(()),
            false => Err(self.out_of_memory(bytes)),
        }
    }

    fn out_of_memory(&mut self, bytes: usize) -> Failed {
        self.throw("OutOfMemoryError", format!("no room for {} MiB more", bytes >> 20))
    }

    /// May free whatever the caller holds only in Rust's own heap.
    pub fn collect_if_due(&mut self) -> Attempt<()> {
        if !self.heap.wants_collection() {
            return Ok(());
        }
        let roots = [&self.globals[..], &self.roots, &self.captures];
        let forget = |heap: &Heap| self.residents.retain(|&storage, _| heap.is_marked(storage));
        // SAFETY: a run stays on its stack.
        unsafe { self.heap.collect(&roots, self.stack_top, forget) };
        let (held, growth) = (self.heap.held(), self.heap.allowance());
        if held + growth > self.room {
            let more = growth.max(held / 8).max(CHECKED_FROM_BYTES);
            self.require_room(more)?;
            self.room = held + more;
        }
        Ok(())
    }

    /// See [`Heap::reuse`]. It gives 0 too where `collect_if_due` has work to do.
    pub fn reuse(&mut self, bytes: usize, contents: Contents) -> usize {
        if self.heap.wants_collection() { 0 } else { self.heap.reuse(bytes, contents) }
    }

    pub fn new_record(&mut self, fields: usize) -> Attempt<u64> {
        self.collect_if_due()?;
        let words = if self.has_wide_values { 2 * fields } else { fields };
        let record = self
            .heap
            .allocate(8 * words, words, Contents::Zeros)
            .ok_or_else(|| self.out_of_memory(8 * words))?;
        Ok(record as u64)
    }

    /// It never collects.
    pub fn new_array(
        &mut self,
        class: Class,
        sizes: &[usize],
        contents: Contents,
    ) -> Attempt<Array> {
        let width = if self.has_wide_values { size_of::<Word>() } else { class.bytes() };
        let bytes = Array::bytes_needed(sizes, width);
        self.require_room(bytes.unwrap_or(0))?;
        let array = Array::allocate(&mut self.heap, sizes, width, class.may_point(), contents);
        array.ok_or_else(|| {
            self.throw("OutOfMemoryError", format!("no room for an array of size {sizes:?}"))
        })
    }
}
