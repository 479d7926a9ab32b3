//! The Julia that only the build runs: functions on code, macros, and methods that stand in for the
//! prelude's. Like the prelude, it is indexed by line, and parsed one name at a time.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::call::{Candidate, best};
use super::{Target, Value};
use crate::expand::Expander;
use crate::name::Name;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::parse_file;
use crate::syntax::tree::ItemKind;
use crate::types::Type;
use crate::world::{ModuleId, definitions, key_of};

const FILES: [(&str, &str); 4] = [
    ("expansion/code", include_str!("../../../prelude/expansion/code.jl")),
    ("expansion/collections", include_str!("../../../prelude/expansion/collections.jl")),
    ("expansion/cartesian", include_str!("../../../prelude/expansion/cartesian.jl")),
    ("expansion/rules", include_str!("../../../prelude/expansion/rules.jl")),
];

#[derive(Default)]
pub struct Substitutes {
    /// Empty until something is looked up.
    places: FxHashMap<Name, Vec<Span>>,
    parsed: FxHashMap<Name, Rc<[Candidate]>>,
    /// By the types of the arguments, and whether there are keywords.
    chosen: FxHashMap<(Name, Type, bool), Option<Target>>,
}

impl Expander<'_> {
    pub(in crate::expand) fn has_substitute(&mut self, name: Name) -> bool {
        let places = &mut self.cx.expansion.session.substitutes.places;
        if places.is_empty() {
            for (name, text) in FILES {
                let file = self.cx.world.sources.add(Source::new(name, text), false);
                for (start, end) in definitions(text) {
                    let line = text[start..end].lines().next().unwrap_or_default();
                    let key = match line.strip_prefix("macro ") {
                        Some(rest) => Name::new(&format!("@{}", key_of(rest))),
                        None => Name::new(key_of(line)),
                    };
                    places.entry(key).or_default().push(Span {
                        file,
                        start: start as u32,
                        end: end as u32,
                    });
                }
            }
        }
        places.contains_key(&name)
    }

    fn substitutes_named(&mut self, name: Name) -> Rc<[Candidate]> {
        let substitutes = &self.cx.expansion.session.substitutes;
        if let Some(known) = substitutes.parsed.get(&name) {
            return known.clone();
        }
        let mut candidates = Vec::new();
        for span in substitutes.places[&name].clone() {
            let (items, errors) =
                parse_file(span.file, self.cx.world.sources.text(span), span.start);
            self.errors.extend(errors);
            for item in items {
                if let ItemKind::Method { function, .. } = item.kind {
                    candidates.extend(self.candidate(&function, ModuleId::BASE, &[]).ok());
                }
            }
        }
        let parsed = &mut self.cx.expansion.session.substitutes.parsed;
        parsed.entry(name).or_insert(candidates.into()).clone()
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
