//! Enters parsed definitions into their modules.

use super::{Age, Binding, Declaration, ModuleId, TopLevel, World};
use crate::name::Name;
use crate::problem::{Problem, closest};
use crate::span::Span;
use crate::syntax::tree::{Import, Item, ItemKind, Owner};
use crate::types::{Category, Definition, builtins};

/// Modules of Julia's whose names are all in our Base.
const PARTS_OF_BASE: [&str; 6] = ["Broadcast", "Checked", "Math", "Multimedia", "Order", "Sort"];

impl World {
    pub fn install(&mut self, module: ModuleId, item: Item) {
        let Item { kind, span, documentation } = item;
        let defined = match kind {
            ItemKind::Method { owner, function } => {
                let name = match &owner {
                    Owner::Path(path) if path.len() == 1 => Some(path[0]),
                    _ => None,
                };
                name.inspect(|&name| self.declare_function(module, name));
                let is_user = self.module(module).is_user;
                self.has_printing_methods |= is_user
                    && matches!(&owner, Owner::Path(path) if path.last().is_some_and(|it| matches!(&*it.text(), "show" | "print")));
                self.age.0 += u32::from(is_user);
                let age = if is_user { self.age } else { Age::default() };
                self.declarations.push(Declaration { owner, function, module, age });
                name
            }
            ItemKind::Function(name) => {
                self.declare_function(module, name);
                Some(name)
            }
            ItemKind::Type(definition) => {
                let name = definition.name;
                // As when a file is included twice.
                if let Some(Binding::Type(earlier, _)) = self.module(module).bindings.get(&name)
                    && self.sources.text(earlier.span) == self.sources.text(definition.span)
                    && self.sources.text(definition.span).contains(&*name.text())
                {
                    return;
                }
                self.define(module, name, Binding::Type(definition, module), span);
                Some(name)
            }
            ItemKind::Statement(statement) => {
                if let (Some(text), &[name]) = (documentation, &statement.variables[..]) {
                    self.documentation.entry(name).or_insert(text);
                }
                return self.install_statement(module, statement);
            }
            ItemKind::Shared(name) => return self.share(module, name, span),
            ItemKind::Import(import) => return self.import(module, &import, span),
            ItemKind::Export(names) => {
                self.module_mut(module).exports.extend(names.iter().map(|(name, _)| name));
                if module == ModuleId::MAIN {
                    self.exported.extend(names);
                }
                None
            }
            ItemKind::Module { name, items } => {
                let inner = self.add_module(name, true, Some(module));
                self.define(module, name, Binding::Module(inner), span);
                items.into_iter().for_each(|item| self.install(inner, item));
                None
            }
        };
        if let Some(name) = defined.filter(|_| self.module(module).is_user) {
            self.top_level.push(TopLevel { name, span });
            if let Some(text) = documentation {
                self.documentation.entry(name).or_insert(text);
            }
        }
    }

    fn define(&mut self, module: ModuleId, name: Name, binding: Binding, span: Span) {
        if self.module(module).bindings.contains_key(&name) {
            let what = format!("a second definition of `{name}`");
            self.problems.push(Problem::unsupported(span, what, "give it a name of its own"));
        }
        self.bind(module, name, binding);
    }

    /// A method of an unqualified name starts a new function, unless that name is already this
    /// module's own, an import, or a type.
    pub fn declare_function(&mut self, module: ModuleId, name: Name) {
        let is_own = self.module(module).bindings.contains_key(&name);
        if is_own
            || matches!(
                self.lookup(module, name),
                Some(Binding::BuiltinType(_) | Binding::Type(..))
            )
        {
            return;
        }
        let function = Definition::new(name, Category::Function, Vec::new());
        let function = function.with_supertype(builtins().function.clone());
        self.bind(module, name, Binding::Function(function));
    }

    /// The library and the name of the function at `path`, if it is exported but not implemented.
    pub fn missing_function(
        &mut self,
        module: ModuleId,
        path: &[Name],
    ) -> Option<(ModuleId, Name)> {
        let binding = match *path {
            [name] => self.module(module).bindings.get(&name).cloned(),
            [outer, _] => self.lookup(module, outer),
            _ => None,
        };
        let (home, name) = match (binding?, path) {
            (Binding::Imported(home, name), [_]) | (Binding::Module(home), &[_, name]) => {
                (home, name)
            }
            _ => return None,
        };
        let is_missing = self.lookup(home, name).is_none()
            && !self.module(home).is_user
            && self.module(home).exports.contains(&name)
            && !name.text().starts_with(char::is_uppercase);
        is_missing.then_some((home, name))
    }

    fn import(&mut self, module: ModuleId, import: &Import, span: Span) {
        // Macros find what these offer without an import.
        if let [base, inner, ..] = import.path[..]
            && &*base.text() == "Base"
            && matches!(&*inner.text(), "Cartesian" | "Meta")
        {
            return;
        }
        let Some((&last, outer)) = import.path.split_last() else { return };
        if import.dots == 0 && self.is_missing(import.path[0]) {
            return self.import_missing(module, import, last);
        }
        if !import.is_using && import.names.is_none() && !outer.is_empty() {
            if let Some(from) = self.find_module(module, import.dots, outer, span) {
                self.import_name(module, from, last, import.alias.unwrap_or(last));
            }
            return;
        }
        let Some(from) = self.find_module(module, import.dots, &import.path, span) else { return };
        match &import.names {
            Some(names) => {
                names.iter().for_each(|&(name, alias)| self.import_name(module, from, name, alias));
            }
            None => {
                self.bind(module, import.alias.unwrap_or(last), Binding::Module(from));
                if import.is_using {
                    self.module_mut(module).usings.push(from);
                }
            }
        }
    }

    fn is_missing(&mut self, package: Name) -> bool {
        self.library(package).is_none()
            && !matches!(
                self.module(ModuleId::MAIN).bindings.get(&package),
                Some(Binding::Module(_))
            )
    }

    /// Only a use of one of its names is an error.
    fn import_missing(&mut self, module: ModuleId, import: &Import, last: Name) {
        let package = import.path[0];
        let names = match &import.names {
            Some(names) => names.iter().map(|&(_, alias)| alias).collect(),
            None => vec![import.alias.unwrap_or(last)],
        };
        names.into_iter().for_each(|name| self.bind(module, name, Binding::Missing(package)));
        if import.is_using && import.names.is_none() {
            self.module_mut(module).missing.push(package);
        }
    }

    /// The error of using `name`, which is from one of these packages.
    pub fn needs_package(packages: &[Name], name: Name, span: Span) -> Problem {
        let libraries = Self::package_names();
        let meant = packages.iter().find_map(|it| closest(&it.text(), &libraries));
        let help = match (Self::library_offering(&name.text()), meant) {
            (Some(library), _) => format!("add `using {library}`"),
            (_, Some(meant)) => format!("did you mean `{meant}`?"),
            _ => format!(
                "the packages are {}; bring in other code with `include(\"file.jl\")`",
                libraries.join(", ")
            ),
        };
        let listed: Vec<_> = packages.iter().map(|it| format!("`{it}`")).collect();
        let purpose = if packages == [name] { String::new() } else { format!(", for `{name}`") };
        let what = format!("the package {}{purpose}", listed.join(" or "));
        Problem { needs_package: true, ..Problem::unsupported(span, what, help) }
    }

    fn import_name(&mut self, module: ModuleId, from: ModuleId, name: Name, alias: Name) {
        self.load(name);
        self.bind(module, alias, Binding::Imported(from, name));
    }

    fn find_module(
        &mut self,
        from: ModuleId,
        dots: usize,
        path: &[Name],
        span: Span,
    ) -> Option<ModuleId> {
        let mut names = path.iter().copied();
        let mut current = match dots {
            0 => self.package(names.next()?, span)?,
            _ => (1..dots).fold(from, |module, _| self.module(module).parent.unwrap_or(module)),
        };
        for name in names {
            if current == ModuleId::BASE && PARTS_OF_BASE.contains(&&*name.text()) {
                continue;
            }
            let is_visible = !self.module(from).is_user || self.is_reachable(current, name);
            let Some(Binding::Module(inner)) = self.lookup(current, name).filter(|_| is_visible)
            else {
                let outer = self.module(current).name;
                let message = format!("UndefVarError: `{outer}` has no module `{name}`");
                self.problems.push(Problem::new(span, message));
                return None;
            };
            current = inner;
        }
        Some(current)
    }

    fn package(&mut self, name: Name, span: Span) -> Option<ModuleId> {
        let found = self.library(name);
        if found.is_none() {
            let help = format!("a module of your own takes a dot: `using .{name}`");
            self.problems.push(Problem::unsupported(span, format!("the package `{name}`"), help));
        }
        found
    }
}
