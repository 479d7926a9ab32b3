//! The Julia that only the build runs: functions on code, macros, and methods that stand in for the
//! prelude's. Like the prelude, it is decoded one name at a time.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::call::{Candidate, best};
use super::{Target, Value};
use crate::expand::Expander;
use crate::name::Name;
use crate::syntax::library::Definitions;
use crate::syntax::tree::ItemKind;
use crate::types::Type;
use crate::world::{ModuleId, expansion_library};

#[derive(Default)]
pub struct Substitutes {
    /// Empty until something is looked up.
    definitions: FxHashMap<Name, Rc<Definitions>>,
    candidates: FxHashMap<Name, Rc<[Candidate]>>,
    /// By the types of the arguments, and whether there are keywords.
    chosen: FxHashMap<(Name, Type, bool), Option<Target>>,
}

impl Expander<'_> {
    pub(in crate::expand) fn has_substitute(&mut self, name: Name) -> bool {
        let definitions = &mut self.cx.expansion.session.substitutes.definitions;
        if definitions.is_empty() {
            let stored = expansion_library().definitions.into_iter();
            definitions.extend(stored.map(|(name, all)| (name, Rc::new(all))));
        }
        definitions.contains_key(&name)
    }

    fn substitutes_named(&mut self, name: Name) -> Rc<[Candidate]> {
        let substitutes = &self.cx.expansion.session.substitutes;
        if let Some(known) = substitutes.candidates.get(&name) {
            return known.clone();
        }
        let (definitions, mut found) = (substitutes.definitions[&name].clone(), Vec::new());
        for item in definitions.iter().flat_map(|it| it.items.iter()) {
            if let ItemKind::Method { function, .. } = &item.kind {
                found.extend(self.candidate(function, ModuleId::BASE, &[]).ok());
            }
        }
        let candidates = &mut self.cx.expansion.session.substitutes.candidates;
        candidates.entry(name).or_insert(found.into()).clone()
    }

    pub(in crate::expand) fn substitute(
        &mut self,
        name: Name,
        arguments: &[Value],
        has_keywords: bool,
    ) -> Option<Target> {
        if !self.has_substitute(name) {
            return None;
        }
        let key = (name, self.call_type(arguments), has_keywords);
        if let Some(known) = self.cx.expansion.session.substitutes.chosen.get(&key) {
            return known.clone();
        }
        let target = best(&self.substitutes_named(name), &key.1, ModuleId::BASE, has_keywords);
        self.cx.expansion.session.substitutes.chosen.insert(key, target.clone());
        target
    }
}
