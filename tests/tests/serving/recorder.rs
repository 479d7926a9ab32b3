//! A `tracing` subscriber that keeps a line of text for each span and event.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::sync::{Arc, Mutex, RwLock, RwLockWriteGuard};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// A span is `outer/inner field=value`, and an event `event field=value`.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Vec<String>>>, Option<&'static str>);

static HOLD: RwLock<()> = RwLock::new(());

thread_local! {
    static ENTERED: RefCell<Vec<Id>> = const { RefCell::new(Vec::new()) };
}

impl Recorder {
    /// Records all threads from now on. A process can do so once.
    pub fn install() -> Self {
        Self::default().into_global()
    }

    /// Like `install`, but a thread that reaches a span of this name waits until the guard is dropped.
    pub fn holding(name: &'static str) -> (Self, RwLockWriteGuard<'static, ()>) {
        (Self(Arc::default(), Some(name)).into_global(), HOLD.write().unwrap())
    }

    fn into_global(self) -> Self {
        tracing::subscriber::set_global_default(self.clone()).unwrap();
        self
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    /// How many spans of this name there have been.
    pub fn count(&self, name: &str) -> usize {
        self.lines().iter().filter(|line| path(line).rsplit('/').next() == Some(name)).count()
    }
}

fn path(line: &str) -> &str {
    line.split(' ').next().unwrap()
}

fn append_to(line: &mut String) -> impl FnMut(&Field, &dyn fmt::Debug) {
    move |field: &Field, value: &dyn fmt::Debug| write!(line, " {field}={value:?}").unwrap()
}

impl Subscriber for Recorder {
    fn new_span(&self, span: &Attributes) -> Id {
        let mut lines = self.0.lock().unwrap();
        let mut line = match ENTERED.with_borrow(|entered| entered.last().map(Id::into_u64)) {
            Some(parent) => format!("{}/", path(&lines[parent as usize - 1])),
            None => String::new(),
        };
        line += span.metadata().name();
        span.record(&mut append_to(&mut line));
        lines.push(line);
        let id = Id::from_u64(lines.len() as u64);
        drop(lines);
        if self.1 == Some(span.metadata().name()) {
            drop(HOLD.read());
        }
        id
    }

    fn event(&self, event: &Event) {
        let mut line = "event".to_owned();
        event.record(&mut append_to(&mut line));
        self.0.lock().unwrap().push(line);
    }

    fn enter(&self, span: &Id) {
        ENTERED.with_borrow_mut(|entered| entered.push(span.clone()));
    }

    fn exit(&self, _: &Id) {
        ENTERED.with_borrow_mut(Vec::pop);
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}
}
