//! A statement at top level sees only the methods and the values that stand above it.
//!
//! So whatever is inferred holds for a span of ages: from the last change that it saw, until the first
//! that was still hidden from it. Most of it looks at nothing that the user defines, and holds for all.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Inference;
use crate::world::Age;

pub type Ages = Range<Age>;

pub fn all() -> Ages {
    Age::default()..Age::END.next()
}

/// A cache whose answers depend on the age.
pub struct ByAge<K, V>(FxHashMap<K, Vec<(Ages, V)>>);

impl<K, V> Default for ByAge<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash, V: Clone> ByAge<K, V> {
    pub fn get(&self, key: &K, age: Age) -> Option<(Ages, V)> {
        self.0.get(key)?.iter().rev().find(|(ages, _)| ages.contains(&age)).cloned()
    }

    pub fn insert(&mut self, key: K, ages: Ages, value: V) {
        self.0.entry(key).or_default().push((ages, value));
    }

    pub fn remove(&mut self, key: &K, is_stale: impl Fn(&V) -> bool) {
        self.0.get_mut(key).into_iter().for_each(|all| all.retain(|(_, value)| !is_stale(value)));
    }
}

impl Inference {
    /// Also gives the ages at which `work` would come out the same.
    pub(super) fn noting_ages<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Ages) {
        let outer = std::mem::replace(&mut self.valid, all());
        let outcome = (work(self), self.valid.clone());
        self.rely_on(&outer);
        outcome
    }

    /// For what does not depend on where it is asked for.
    pub(super) fn at_age<T>(&mut self, age: Age, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.age, age), self.valid.clone());
        let outcome = work(self);
        (self.age, self.valid) = outer;
        outcome
    }

    pub(super) fn rely_on(&mut self, ages: &Ages) {
        self.valid = self.valid.start.max(ages.start)..self.valid.end.min(ages.end);
    }

    /// Whether what happens at this age has happened.
    pub(super) fn has_reached(&mut self, age: Age) -> bool {
        let is_past = age <= self.age;
        self.rely_on(&if is_past { age..all().end } else { all().start..age });
        is_past
    }
}
