//! Leaves a library method uninstalled until a type that it requires is.
//!
//! No value can be a `Rational` before something has named that type, so until then dispatch can
//! do without `+(x::Rational, n::Integer)`. That goes for most methods of most programs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ModuleId, World};
use crate::name::Name;
use crate::syntax::library::{Definition, Kind};

#[derive(Default)]
pub(super) struct Dormant {
    /// The names of the types of the libraries that are in use.
    pub types: FxHashSet<Name>,
    methods: Vec<Option<(ModuleId, Definition)>>,
    /// Positions among the methods, by the type that they wait for.
    by_type: FxHashMap<Name, Vec<usize>>,
    /// The same by their own names.
    by_name: FxHashMap<Name, Vec<usize>>,
}

impl World {
    /// Gives those of the definitions of `name` that have to be installed now.
    pub(super) fn without_dormant(
        &mut self,
        module: ModuleId,
        name: Name,
        definitions: Vec<Definition>,
    ) -> Vec<Definition> {
        let (mut awake, mut is_declared) = (Vec::new(), false);
        for definition in definitions {
            let declares = definition.is_unqualified && !std::mem::replace(&mut is_declared, true);
            let is_waiting =
                |it: &Name| self.dormant.types.contains(it) && !self.bound.contains(it);
            let awaited = match &definition.kind {
                Kind::Method(required) if !declares => required.iter().copied().find(is_waiting),
                _ => None,
            };
            let Some(awaited) = awaited else {
                awake.push(definition);
                continue;
            };
            let Dormant { methods, by_type, by_name, .. } = &mut self.dormant;
            by_type.entry(awaited).or_default().push(methods.len());
            by_name.entry(name).or_default().push(methods.len());
            methods.push(Some((module, definition)));
        }
        awake
    }

    pub(super) fn wake_methods_taking(&mut self, name: Name) {
        let positions = self.dormant.by_type.remove(&name);
        self.wake(positions.unwrap_or_default());
    }

    /// For whatever looks at methods that cannot be called.
    pub fn wake_methods_of(&mut self, name: Name) {
        let positions = self.dormant.by_name.remove(&name);
        self.wake(positions.unwrap_or_default());
    }

    fn wake(&mut self, positions: Vec<usize>) {
        for position in positions {
            if let Some((module, definition)) = self.dormant.methods[position].take() {
                self.install_definitions(module, vec![definition]);
            }
        }
    }
}
