//! The files that programs have open.
//!
//! A system call for each small write would take most of the time of a loop that writes a table. So
//! writes wait in a buffer, but only until anything else that the world can see, and never for long.
//! A process that is killed has then lost no more than if it had been killed a moment sooner.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

pub(super) const STANDARD_INPUT: i64 = 0;

/// So few take less time than a thread does to start.
const DIRECT_WRITES: u64 = 32;
const MOST_PENDING: usize = 1 << 16;
const LONGEST_WAIT: Duration = Duration::from_millis(10);

type Shared = Arc<Mutex<OpenFile>>;

/// A global may keep a file open from call to call.
static OPEN: Mutex<BTreeMap<i64, Shared>> = Mutex::new(BTreeMap::new());
static NEXT_HANDLE: AtomicI64 = AtomicI64::new(STANDARD_INPUT + 1);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct OpenFile {
    reader: BufReader<File>,
    pending: Vec<u8>,
    writes: u64,
    has_timer: bool,
    /// Of a write that nobody was waiting for.
    failure: Option<io::Error>,
}

impl OpenFile {
    /// The file with all that has been written to it.
    pub(super) fn settled(&mut self) -> io::Result<&mut BufReader<File>> {
        self.hand_over();
        self.failure.take().map_or(Ok(&mut self.reader), Err)
    }

    fn hand_over(&mut self) {
        if !self.pending.is_empty() {
            let outcome = self.write_pending();
            self.pending.clear();
            self.failure = self.failure.take().or(outcome.err());
        }
    }

    fn write_pending(&mut self) -> io::Result<()> {
        if !self.reader.buffer().is_empty() {
            let position = self.reader.stream_position()?;
            self.reader.seek(SeekFrom::Start(position))?;
        }
        self.reader.get_mut().write_all(&self.pending)
    }
}

/// Has a thread hand over what is pending a moment from now. False if there can be no thread.
fn start_timer(file: &Shared) -> bool {
    let file = Arc::downgrade(file);
    let wait = move || {
        thread::sleep(LONGEST_WAIT);
        if let Some(file) = file.upgrade() {
            let mut file = locked(&file);
            file.has_timer = false;
            file.hand_over();
        }
    };
    thread::Builder::new().spawn(wait).is_ok()
}

pub(super) fn write(handle: i64, bytes: &[u8]) -> io::Result<()> {
    let shared = find(handle)?;
    let mut file = locked(&shared);
    file.pending.extend_from_slice(bytes);
    file.writes += 1;
    file.has_timer = file.has_timer || file.writes > DIRECT_WRITES && start_timer(&shared);
    if !file.has_timer || file.failure.is_some() || file.pending.len() >= MOST_PENDING {
        file.settled()?;
    }
    Ok(())
}

fn find(handle: i64) -> io::Result<Shared> {
    locked(&OPEN).get(&handle).cloned().ok_or_else(|| io::Error::other("it is not open"))
}

pub(super) fn register(file: File) -> i64 {
    let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
    let file = OpenFile {
        reader: BufReader::new(file),
        pending: Vec::new(),
        writes: 0,
        has_timer: false,
        failure: None,
    };
    locked(&OPEN).insert(handle, Arc::new(Mutex::new(file)));
    handle
}

pub(super) fn is_open(handle: i64) -> bool {
    locked(&OPEN).contains_key(&handle)
}

pub(super) fn with_file<T>(
    handle: i64,
    work: impl FnOnce(&mut OpenFile) -> io::Result<T>,
) -> io::Result<T> {
    work(&mut locked(&*find(handle)?))
}

pub(super) fn hand_over(handle: i64) {
    if let Ok(file) = find(handle) {
        locked(&file).hand_over();
    }
}

pub(super) fn close(handle: i64) -> io::Result<()> {
    let file = locked(&OPEN).remove(&handle);
    file.map_or(Ok(()), |file| locked(&file).settled().map(drop))
}
