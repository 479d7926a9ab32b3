//! Which fields are assigned, and what cells hold.
//!
//! A pass keeps to the assumptions that it began with, and drops the stores that do not fit them.
//! It thereby finds many such stores at once, so the number of passes does not grow with the source.

use std::mem::take;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::types::Type;
use crate::value::{Abstract, CellKey, Kind};

/// Each is a struct and a position.
pub type Fields = FxHashSet<(Type, usize)>;

#[derive(Clone, Default)]
pub struct Assumptions {
    pub(super) assigned_fields: Rc<Fields>,
    contents: FxHashMap<CellKey, Abstract>,
    new_fields: Fields,
    new_contents: FxHashMap<CellKey, Abstract>,
}

impl Assumptions {
    pub(super) fn content(&self, key: &CellKey) -> Abstract {
        self.contents.get(key).unwrap_or(&key.first_content).clone()
    }

    /// Notes that the field needs a cell, and says whether it has one in this pass.
    pub(super) fn need_cell(&mut self, owner: &Type, index: usize) -> bool {
        let field = (owner.clone(), index);
        let has_cell = self.assigned_fields.contains(&field);
        self.new_fields.extend((!has_cell).then_some(field));
        has_cell
    }

    pub(super) fn need_content(&mut self, key: &CellKey, needed: &Abstract) {
        let content = self.new_contents.entry(key.clone()).or_insert_with(|| needed.clone());
        *content = content.join(needed);
    }

    /// If so, whatever this pass infers is to be discarded.
    pub fn are_disproved(&self) -> bool {
        !self.new_fields.is_empty() || !self.new_contents.is_empty()
    }

    /// Takes up what the pass found, apart from contents whose own layout is about to change.
    pub(super) fn weaken(&mut self) {
        let found = take(&mut self.new_contents);
        if !self.new_fields.is_empty() {
            Rc::make_mut(&mut self.assigned_fields).extend(take(&mut self.new_fields));
            return self.contents.clear();
        }
        let is_outdated = |part: &Abstract| matches!(part.kind(), Kind::Cell { key, .. } if found.contains_key(key));
        let (outer, inner): (Vec<_>, Vec<_>) =
            found.clone().into_iter().partition(|(_, content)| content.contains(&is_outdated));
        self.contents.extend(if inner.is_empty() { outer } else { inner });
    }
}
