//! Modules and what their names mean. Nothing here evaluates Julia.

mod dormant;
mod install;
mod prelude;
mod user;
mod variables;
mod visibility;

use std::path::PathBuf;
use std::rc::Rc;

pub use prelude::{expansion_library, prelude_files};
use rustc_hash::{FxHashMap, FxHashSet};
pub use user::read_source;
pub use variables::{Step, Variable};

use crate::budget;
use crate::name::Name;
use crate::problem::Problem;
use crate::source::Sources;
use crate::span::Span;
use crate::syntax::library::Definitions;
use crate::syntax::tree::{Function, Owner, TypeDefinition};
use crate::types::{Definition, Type, builtins};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(u32);

impl ModuleId {
    pub const BASE: Self = Self(0);
    /// The intrinsics, which only the prelude sees.
    pub const CORE: Self = Self(1);
    pub const MAIN: Self = Self(2);
}

pub struct Module {
    pub name: Name,
    pub is_user: bool,
    parent: Option<ModuleId>,
    bindings: FxHashMap<Name, Binding>,
    exports: FxHashSet<Name>,
    /// The names that a library offers only after its own, as in `Flux.mse`.
    public: FxHashSet<Name>,
    /// The modules whose exports are visible here.
    usings: Vec<ModuleId>,
    /// The packages that it uses, and that we do not have.
    missing: Vec<Name>,
    /// Prelude definitions that are not installed, by the name that they define or extend.
    waiting: FxHashMap<Name, Definitions>,
}

#[derive(Clone)]
pub enum Binding {
    Function(Rc<Definition>),
    BuiltinType(Type),
    Type(Rc<TypeDefinition>, ModuleId),
    /// An index into [`World::variables`].
    Variable(usize),
    /// It comes from this package, which we do not have.
    Missing(Name),
    Module(ModuleId),
    Imported(ModuleId, Name),
}

/// A method whose owner is still to be worked out, which can take evaluation.
pub struct Declaration {
    pub owner: Owner,
    pub function: Rc<Function>,
    pub module: ModuleId,
    pub age: Age,
}

/// A place in the user's source. It counts up at each method, and before and after each statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Age(u32);

impl Age {
    /// When Rust calls an entry.
    pub const END: Self = Self(u32::MAX - 1);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A definition in the user's `Main`, as a candidate for export.
pub struct TopLevel {
    pub name: Name,
    pub span: Span,
}

#[derive(Default)]
pub struct World {
    pub sources: Sources,
    modules: Vec<Module>,
    /// The names whose prelude definitions are installed, in every module that is in use.
    loaded: FxHashSet<Name>,
    /// The same, but for the constructors of types.
    bound: FxHashSet<Name>,
    dormant: dormant::Dormant,
    pub declarations: Vec<Declaration>,
    age: Age,
    /// The statements at top level, in the order in which they run. The prelude's are among them.
    pub steps: Vec<Step>,
    pub variables: Vec<Variable>,
    /// It has a statement that does more than give new globals their values.
    pub is_script: bool,
    pub top_level: Vec<TopLevel>,
    /// Whether the user has a method of a `show` or a `print`. If not, no string need look for one.
    pub has_printing_methods: bool,
    /// The first docstring of each of those names.
    pub documentation: FxHashMap<Name, String>,
    pub exported: Vec<(Name, Span)>,
    /// `PROGRAM_FILE`. It is empty unless a file is taken whole, with no list of functions.
    pub program_file: PathBuf,
    /// The files that `include` read.
    pub included: Vec<PathBuf>,
    /// The size of the user's source so far.
    source_bytes: usize,
    /// The last of the user's code that was worked on, to blame if the work is cut short.
    pub focus: Span,
    pub problems: Vec<Problem>,
}

impl World {
    pub fn new() -> Self {
        Self::renewed(Self::default())
    }

    /// A world with no definitions, and the files that `old` has read.
    pub fn renewed(old: Self) -> Self {
        let Self { sources, program_file, included, source_bytes, focus, .. } = old;
        let mut world =
            Self { sources, program_file, included, source_bytes, focus, ..Self::default() };
        for (name, is_user) in [("Base", false), ("Core", false), ("Main", true)] {
            world.add_module(Name::new(name), is_user, None);
        }
        let tuple = Type::tuple(vec![Type::vararg(Type::any(), None)]);
        let special = [("Any", Type::any()), ("Tuple", tuple)];
        let special = special.map(|(name, value)| (Name::new(name), value));
        let named: Vec<_> = builtins().all.iter().map(|d| (d.name, Type::generic(d))).collect();
        for (name, value) in named.into_iter().chain(special) {
            world.bind(ModuleId::BASE, name, Binding::BuiltinType(value));
        }
        world.index_prelude(ModuleId::BASE);
        world
    }

    pub fn module(&self, module: ModuleId) -> &Module {
        &self.modules[module.0 as usize]
    }

    fn module_mut(&mut self, module: ModuleId) -> &mut Module {
        &mut self.modules[module.0 as usize]
    }

    fn add_module(&mut self, name: Name, is_user: bool, parent: Option<ModuleId>) -> ModuleId {
        let id = ModuleId(self.modules.len() as u32);
        let (bindings, exports, public, waiting) = Default::default();
        let usings = if id == ModuleId::BASE { Vec::new() } else { vec![ModuleId::BASE] };
        self.modules.push(Module {
            name,
            is_user,
            parent,
            bindings,
            exports,
            public,
            usings,
            missing: Vec::new(),
            waiting,
        });
        self.bind(id, name, Binding::Module(id));
        self.bind(id, Name::new("Base"), Binding::Module(ModuleId::BASE));
        match is_user {
            true => self.bind(id, Name::new("Main"), Binding::Module(ModuleId::MAIN)),
            false => self.bind(id, Name::new("Core"), Binding::Module(ModuleId::CORE)),
        }
        id
    }

    pub fn bind(&mut self, module: ModuleId, name: Name, binding: Binding) {
        self.module_mut(module).bindings.insert(name, binding);
    }

    /// What `name` means in `module`, with imports followed.
    pub fn lookup(&mut self, module: ModuleId, name: Name) -> Option<Binding> {
        self.load_binding(name);
        if !self.module(ModuleId::BASE).bindings.contains_key(&name)
            && matches!(&*name.text(), "Iterators" | "Threads")
            && let Some(submodule) = self.library(name)
        {
            self.bind(ModuleId::BASE, name, Binding::Module(submodule));
        }
        self.find(module, name, &mut Vec::new())
    }

    /// The same, without installing any of the prelude.
    pub fn known(&self, module: ModuleId, name: Name) -> Option<Binding> {
        self.find(module, name, &mut Vec::new())
    }

    /// The names of the modules from `Main` down to one of the user's.
    pub fn path_of(&self, module: ModuleId) -> Vec<Name> {
        let Module { name, parent, .. } = *self.module(module);
        parent.map_or_else(Vec::new, |parent| [self.path_of(parent), vec![name]].concat())
    }

    /// The module at such a path, which is made if it is new.
    pub fn module_at(&mut self, path: &[Name]) -> ModuleId {
        path.iter().fold(ModuleId::MAIN, |outer, &name| {
            let is_it = |it: &Module| it.name == name && it.parent == Some(outer);
            if let Some(index) = self.modules.iter().rposition(is_it) {
                return ModuleId(index as u32);
            }
            let inner = self.add_module(name, true, Some(outer));
            self.bind(outer, name, Binding::Module(inner));
            inner
        })
    }

    pub fn modules_defining(&self, name: Name) -> Vec<ModuleId> {
        (0..self.modules.len() as u32).map(ModuleId).filter(|&it| self.owns(it, name)).collect()
    }

    fn find(&self, id: ModuleId, name: Name, seen: &mut Vec<(ModuleId, Name)>) -> Option<Binding> {
        budget::spend(budget::PART + seen.len() + self.module(id).usings.len());
        if seen.contains(&(id, name)) {
            return None;
        }
        seen.push((id, name));
        let module = self.module(id);
        match module.bindings.get(&name) {
            Some(&Binding::Imported(from, original)) => {
                let is_visible = !module.is_user || self.is_reachable(from, original);
                is_visible.then(|| self.find(from, original, seen))?
            }
            Some(binding) => Some(binding.clone()),
            None => module.usings.iter().rev().find_map(|&used| {
                // The prelude's modules share their helpers.
                let is_visible = !module.is_user || self.module(used).exports.contains(&name);
                is_visible.then(|| self.find(used, name, seen))?
            }),
        }
    }

    /// Whether `module` itself defines `name`, as against importing it.
    pub fn owns(&self, module: ModuleId, name: Name) -> bool {
        !matches!(self.module(module).bindings.get(&name), None | Some(Binding::Imported(..)))
    }

    /// The names that `module` can use unqualified, implemented or not.
    pub fn visible_names(&self, module: ModuleId) -> Vec<Rc<str>> {
        let module = self.module(module);
        let used = module.usings.iter().flat_map(|&used| &self.module(used).exports);
        let own = if module.is_user { module.bindings.keys().collect() } else { Vec::new() };
        own.into_iter().chain(&module.exports).chain(used).map(|name| name.text()).collect()
    }

    /// Whether a library in use exports this name.
    pub fn is_public(&self, name: Name) -> bool {
        self.modules.iter().any(|module| !module.is_user && module.exports.contains(&name))
    }

    pub fn is_in_base(&self, name: Name) -> bool {
        self.module(ModuleId::BASE).exports.contains(&name)
    }

    /// The packages that `module` uses and that we do not have.
    pub fn missing_packages(&self, module: ModuleId) -> &[Name] {
        &self.module(module).missing
    }

    /// What `name` means in `module` for as long as that has not assigned it.
    pub fn inherited(&self, module: ModuleId, name: Name) -> Option<Binding> {
        let used = self.module(module).usings.iter().rev();
        let mut used = used.filter(|&&it| self.module(it).exports.contains(&name));
        used.find_map(|&it| self.find(it, name, &mut Vec::new()))
    }

    /// A module of the user's that defines this name.
    pub fn user_module_defining(&self, name: Name) -> Option<Name> {
        let mut modules = self.modules.iter().filter(|module| module.is_user);
        modules.find(|module| module.bindings.contains_key(&name)).map(|module| module.name)
    }

    /// The names that `module` itself defines, if it is the user's.
    pub fn own_names(&self, module: ModuleId) -> impl Iterator<Item = Rc<str>> {
        let module = self.module(module);
        module.bindings.keys().filter(|_| module.is_user).map(|name| name.text())
    }

    /// The library that gives `module` this name in real Julia.
    pub fn library_exporting(&self, module: ModuleId, name: Name) -> Option<Name> {
        let candidates = self.module(module).usings.iter().chain([&module]);
        let mut libraries = candidates.map(|&id| self.module(id)).filter(|m| !m.is_user);
        libraries.find(|library| library.exports.contains(&name)).map(|library| library.name)
    }
}
