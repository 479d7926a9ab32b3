//! Interned identifiers.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// An identifier. Names are interned per thread, and one compilation keeps to one thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(u32);

#[derive(Default)]
struct Interner {
    names: FxHashMap<Rc<str>, Name>,
    texts: Vec<Rc<str>>,
}

thread_local!(static INTERNER: RefCell<Interner> = RefCell::default());

impl Name {
    pub fn new(text: &str) -> Self {
        INTERNER.with_borrow_mut(|interner| {
            if let Some(&name) = interner.names.get(text) {
                return name;
            }
            let name = Self(interner.texts.len() as u32);
            let text: Rc<str> = text.into();
            interner.texts.push(text.clone());
            interner.names.insert(text, name);
            name
        })
    }

    pub fn text(self) -> Rc<str> {
        INTERNER.with_borrow(|interner| interner.texts[self.0 as usize].clone())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
