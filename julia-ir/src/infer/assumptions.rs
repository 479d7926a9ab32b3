//! Which fields are assigned, which vectors are resized, what is boxed, and what cells and boxes hold.
//!
//! A pass keeps to the assumptions that it began with, and drops the stores that do not fit them.
//! It thereby finds many such stores at once, so the number of passes does not grow with the source.

use std::mem::take;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boxes::text_content;
use crate::name::Name;
use crate::span::Span;
use crate::types::Type;
use crate::value::{Abstract, CellKey, Kind, Place};

/// Each is a struct and a position.
pub type Fields = FxHashSet<(Type, usize)>;

/// Something that is taken to be false until a pass finds it true.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Finding {
    /// A vector of this element type changes its length, so no length of such a vector is known.
    Resized(Type),
    /// The same for the vectors of `Any` that this call makes.
    ResizedAt(Span),
    /// The elements of an array of this element type have arrays whose sizes change.
    Uneven(Type),
    Boxed(Place),
    /// An array that is declared with the first element type has taken the second.
    Narrowed(Type, Type),
    /// A global may be one of several arrays.
    GlobalOfSeveralArrays,
    /// Some tuple has a length that only the run knows.
    LongTuples,
    /// The arrays of `Any` that this call makes trade whole runs of elements with others.
    Pooled(Span),
    /// A loop, a recursion or a cell keeps making longer strings, so `*` and `string` make bytes.
    GrowingText,
    /// A function reads this global variable in the middle of a statement that assigns it.
    Shared(usize),
    /// A closure shares the local that is declared here before anything has assigned it.
    CapturedEarly(Span),
    /// A closure that has copied this local outlives the call that takes it.
    Kept(Name, Span),
    /// An entry assigns this field in a handle that has several such structs.
    AssignedInHandle(Place),
    /// Host code differentiates in an entry that takes an array of layers in a handle.
    LayersOnHost,
    /// A handler looks at its exception.
    ExceptionsAreRead,
    /// A library's exception, once they are read.
    Thrown(Type),
}

#[derive(Clone, Default)]
pub struct Assumptions {
    pub(super) assigned_fields: Rc<Fields>,
    findings: FxHashSet<Finding>,
    contents: FxHashMap<CellKey, Abstract>,
    /// A container, a field or a global may hold numbers of several types. Most such mixtures never
    /// happen, so a new array then takes the type of the numbers that it really gets.
    pub stores_mixed_numbers: bool,
    /// In the order of their layouts' numbers.
    boxes: Vec<(Place, Abstract)>,
    new_fields: Fields,
    new_findings: FxHashSet<Finding>,
    new_contents: FxHashMap<CellKey, Abstract>,
    new_boxes: Vec<(Place, Abstract)>,
}

fn widen_box(boxes: &mut Vec<(Place, Abstract)>, place: &Place, needed: &Abstract) {
    match boxes.iter_mut().find(|known| known.0 == *place) {
        Some(known) => known.1 = known.1.join(needed),
        None => boxes.push((place.clone(), needed.clone())),
    }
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

    /// What the next pass will take the cells to hold, if that is more than this one does.
    pub(super) fn needed_content(&self, key: &CellKey) -> Option<Abstract> {
        self.new_contents.get(key).cloned()
    }

    pub(super) fn need_content(&mut self, key: &CellKey, needed: &Abstract) {
        let content = self.new_contents.entry(key.clone()).or_insert_with(|| needed.clone());
        *content = content.join(needed);
    }

    /// The test spares the many programs that have no findings from making one to look up.
    pub fn holds(&self, finding: impl FnOnce() -> Finding) -> bool {
        !self.findings.is_empty() && self.findings.contains(&finding())
    }

    /// Notes a finding, and says whether this pass began with it.
    pub fn need(&mut self, finding: Finding) -> bool {
        let is_known = self.findings.contains(&finding);
        self.new_findings.extend((!is_known).then_some(finding));
        is_known
    }

    /// Takes a finding to be true from here on, where nothing so far can have depended on it.
    pub(super) fn adopt(&mut self, finding: Finding) {
        self.findings.insert(finding);
    }

    /// Those that are still made: each declared element type, and what it becomes.
    pub(super) fn narrowings(&self) -> Vec<(Type, Type)> {
        let narrowing = |finding: &Finding| match finding {
            Finding::Narrowed(declared, actual) => Some((declared.clone(), actual.clone())),
            _ => None,
        };
        let is_kept =
            |declared: &Type| self.holds(|| Finding::Boxed(Place::Element(declared.clone())));
        self.findings.iter().filter_map(narrowing).filter(|it| !is_kept(&it.0)).collect()
    }

    /// If so, some value would grow for ever in this pass.
    pub(super) fn has_found_growth(&self) -> bool {
        self.new_findings.iter().any(|finding| {
            matches!(finding, Finding::Boxed(Place::Field(..)) | Finding::GrowingText)
        })
    }

    /// In an order that does not depend on hashes.
    pub(super) fn thrown_types(&self) -> impl Iterator<Item = Type> {
        let thrown = |finding: &Finding| {
            if let Finding::Thrown(it) = finding { Some(it.clone()) } else { None }
        };
        let mut types: Vec<_> = self.findings.iter().filter_map(thrown).collect();
        types.sort_by_cached_key(Type::to_string);
        types.into_iter()
    }

    pub fn has_resized_vectors(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| matches!(finding, Finding::Resized(_) | Finding::ResizedAt(_)))
    }

    /// The number of the layout of a place's boxes, and what they hold. `None` if none is made.
    pub(super) fn box_of(&self, place: &Place) -> Option<(usize, Abstract)> {
        let layout = self.boxes.iter().position(|known| known.0 == *place)?;
        Some((layout, self.boxes[layout].1.clone()))
    }

    pub(super) fn boxes(&self) -> &[(Place, Abstract)] {
        &self.boxes
    }

    /// Whether some box, field or global may hold this, or else something of another type.
    pub fn mixes(&self, member: &Abstract) -> bool {
        let is_among = |members: &[Abstract]| {
            members.len() > 1 && members.iter().any(|it| it.tag() == member.tag())
        };
        let boxes = self.boxes.iter().map(|known| &known.1);
        let fields =
            self.contents.iter().filter(|(key, _)| !matches!(key.place, Place::Variable(_)));
        boxes.chain(fields.map(|known| known.1)).any(|content| is_among(content.members()))
    }

    /// What this pass has found the boxes to hold, beyond what it began with.
    pub(super) fn needed_box(&self, place: &Place) -> Option<Abstract> {
        self.new_boxes.iter().find(|known| known.0 == *place).map(|known| known.1.clone())
    }

    pub(super) fn need_box(&mut self, place: &Place, needed: &Abstract) {
        widen_box(&mut self.new_boxes, place, needed);
    }

    /// If so, whatever this pass infers is to be discarded.
    pub fn are_disproved(&self) -> bool {
        !self.new_fields.is_empty()
            || !self.new_findings.is_empty()
            || !self.new_contents.is_empty()
            || !self.new_boxes.is_empty()
    }

    pub(super) fn weaken(&mut self) {
        self.take_up_findings();
        let fields = self.contents.iter().filter(|(key, _)| matches!(key.place, Place::Field(..)));
        let mut stored = self.boxes.iter().map(|known| &known.1).chain(fields.map(|known| known.1));
        self.stores_mixed_numbers |= self.holds(|| Finding::GlobalOfSeveralArrays)
            || stored.any(Abstract::has_several_number_types);
    }

    /// All but the contents whose own layout is about to change.
    fn take_up_findings(&mut self) {
        let (found, boxes) = (take(&mut self.new_contents), take(&mut self.new_boxes));
        if !self.new_fields.is_empty() || !self.new_findings.is_empty() {
            Rc::make_mut(&mut self.assigned_fields).extend(take(&mut self.new_fields));
            self.findings.extend(take(&mut self.new_findings));
            boxes.iter().for_each(|(place, needed)| widen_box(&mut self.boxes, place, needed));
            self.boxes.retain(|(place, content)| text_content(place).as_ref() == Some(content));
            return self.contents.clear();
        }
        let is_outdated = |part: &Abstract| matches!(part.kind(), Kind::Cell { key, .. } if found.contains_key(key));
        boxes.iter().for_each(|(place, needed)| widen_box(&mut self.boxes, place, needed));
        self.boxes.retain(|(_, content)| !content.contains(&is_outdated));
        let (outer, inner): (Vec<_>, Vec<_>) =
            found.clone().into_iter().partition(|(_, content)| content.contains(&is_outdated));
        // An outer cell waits for a later pass, and must not keep an inner one's old layout till then.
        let is_inner = |part: &Abstract| matches!(part.kind(), Kind::Cell { key, .. } if inner.iter().any(|it| it.0 == *key));
        self.contents.retain(|key, content| match found.contains_key(key) {
            true => !content.contains(&is_inner),
            false => !content.contains(&is_outdated),
        });
        self.contents.extend(if inner.is_empty() { outer } else { inner });
    }
}
