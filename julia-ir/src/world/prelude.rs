//! The libraries that are written in Julia, installed one name at a time.
//!
//! `build.rs` has parsed them. A name's definitions are decoded when something first looks it up.

use super::{Binding, ModuleId, World};
use crate::budget;
use crate::name::Name;
use crate::source::Source;
use crate::syntax::library::{Definition, Kind, Library};
use crate::syntax::tree::ItemKind;

#[cfg(test)]
mod tests;

struct Stored {
    name: &'static str,
    /// Libraries whose exports this one exports too.
    reexports: &'static [&'static str],
    files: &'static [(&'static str, &'static str)],
    bytes: &'static [u8],
}

macro_rules! libraries {
    ($($name:ident $(+ $reexport:ident)*: [$($file:literal),* $(,)?]),* $(,)?) => {
        &[$(Stored {
            name: stringify!($name),
            reexports: &[$(stringify!($reexport)),*],
            files: &[$(($file, include_str!(concat!("../../prelude/", $file, ".jl")))),*],
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name))),
        }),*]
    };
}

static STORED: &[Stored] = include!("libraries.rs");
static LIBRARIES: &[Stored] = STORED.split_at(STORED.len() - 1).0;

/// In the order of their ids.
pub fn prelude_files() -> impl Iterator<Item = Source> {
    STORED.iter().flat_map(|library| library.files).map(|(name, text)| Source::new(name, text))
}

/// The Julia that only the build runs.
pub fn expansion_library() -> Library {
    Library::open(STORED[LIBRARIES.len()].bytes)
}

/// What follows `using` for a library.
fn path_of(library: &'static str) -> &'static str {
    match library {
        "BLAS" => "LinearAlgebra.BLAS",
        "Iterators" => "Base.Iterators",
        "Losses" => "Flux.Losses",
        "Optimise" => "Flux.Optimise",
        "Train" => "Flux.Train",
        "Threads" => "Base.Threads",
        _ => library,
    }
}

impl World {
    pub(super) fn library_names() -> Vec<&'static str> {
        LIBRARIES.iter().skip(1).map(|library| library.name).collect()
    }

    /// Those that are no part of another.
    pub(super) fn package_names() -> Vec<&'static str> {
        Self::library_names().into_iter().filter(|&name| path_of(name) == name).collect()
    }

    /// The library that would give this name, after a `using`.
    pub fn library_offering(name: &str) -> Option<&'static str> {
        let offers = |library: &&Stored| {
            budget::spend(library.bytes.len() / 32);
            Library::open(library.bytes).exports.contains(&Name::new(name))
        };
        LIBRARIES.iter().skip(1).find(offers).map(|it| path_of(it.name))
    }

    pub(super) fn library(&mut self, name: Name) -> Option<ModuleId> {
        let is_main = |index: usize| index == ModuleId::MAIN.0 as usize;
        let mut modules = self.modules.iter().enumerate();
        if let Some((index, _)) =
            modules.find(|(i, m)| m.name == name && (!m.is_user || is_main(*i)))
        {
            return Some(ModuleId(index as u32)).filter(|&module| module != ModuleId::CORE);
        }
        LIBRARIES.iter().find(|library| *library.name == *name.text())?;
        let module = self.add_module(name, false, None);
        self.index_prelude(module);
        Some(module)
    }

    pub(super) fn index_prelude(&mut self, module: ModuleId) {
        let name = self.module(module).name.text();
        let Some(library) = LIBRARIES.iter().find(|library| *library.name == *name) else {
            return;
        };
        let Library { exports, public, imports, types, definitions } = Library::open(library.bytes);
        self.module_mut(module).exports.extend(exports);
        self.module_mut(module).public.extend(public);
        imports.into_iter().for_each(|item| self.install(module, item));
        self.dormant.types.extend(types);
        let keys = definitions.iter().map(|it| it.0);
        let due: Vec<_> = keys.filter(|key| self.bound.contains(key)).collect();
        self.module_mut(module).waiting.extend(definitions);
        due.into_iter().for_each(|key| self.load_in(module, key));
        for reexported in library.reexports {
            let names = self.library(Name::new(reexported)).map(|m| self.module(m).exports.clone());
            self.module_mut(module).exports.extend(names.into_iter().flatten());
        }
    }

    /// Installs what every library in use has to say about `name`.
    pub fn load(&mut self, name: Name) {
        if self.loaded.insert(name) {
            self.load_binding(name);
            budget::spend(budget::PART * self.modules.len());
            (0..self.modules.len() as u32).for_each(|index| self.load_in(ModuleId(index), name));
        }
    }

    /// Like `load`, but leaves out constructors. Most types are only ever named in signatures.
    pub(super) fn load_binding(&mut self, name: Name) {
        if !self.bound.insert(name) {
            return;
        }
        budget::spend(budget::PART * self.modules.len());
        for module in (0..self.modules.len() as u32).map(ModuleId) {
            let Some(all) = self.module_mut(module).waiting.remove(&name) else { continue };
            let (types, methods): (Vec<_>, Vec<_>) =
                all.into_inner().into_iter().partition(|it| matches!(it.kind, Kind::Type));
            let binding = self.module(module).bindings.get(&name);
            if types.is_empty() && !matches!(binding, Some(Binding::BuiltinType(_))) {
                let awake = self.without_dormant(module, name, methods);
                self.install_definitions(module, awake);
            } else {
                self.module_mut(module).waiting.insert(name, methods.into());
                self.install_definitions(module, types);
            }
        }
        self.wake_methods_taking(name);
    }

    fn load_in(&mut self, module: ModuleId, name: Name) {
        if let Some(all) = self.module_mut(module).waiting.remove(&name) {
            let awake = self.without_dormant(module, name, all.into_inner());
            self.install_definitions(module, awake);
        }
    }

    pub(super) fn install_definitions(&mut self, module: ModuleId, definitions: Vec<Definition>) {
        let mut items: Vec<_> =
            definitions.into_iter().flat_map(|it| it.items.into_inner()).collect();
        // A constructor may stand in an earlier file than its type.
        items.sort_by_key(|item| matches!(item.kind, ItemKind::Method { .. }));
        items.into_iter().for_each(|item| self.install(module, item));
    }
}
