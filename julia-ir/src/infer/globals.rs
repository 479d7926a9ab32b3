//! The values of global names.

use std::rc::Rc;

use super::{Frame, Inference};
use crate::name::Name;
use crate::problem::{Problem, closest};
use crate::types::Type;
use crate::value::{Kind, Value};
use crate::world::{Binding, ModuleId, World};

impl Frame<'_> {
    pub fn global(&mut self, module: ModuleId, name: Name) -> Value {
        if let Some(value) = self.cx.caches.globals.get(&(module, name)) {
            return value.clone();
        }
        let binding = match module {
            ModuleId::CORE => self.cx.define_intrinsic(name).map(Binding::Function),
            _ => self.cx.world.lookup(module, name),
        };
        let is_fixed = !matches!(binding, Some(Binding::Variable(_)));
        let value = self.value_of(binding, module, name);
        if is_fixed && !value.is_dead() {
            self.cx.caches.globals.insert((module, name), value.clone());
        }
        value
    }

    pub(super) fn value_of(
        &mut self,
        binding: Option<Binding>,
        module: ModuleId,
        name: Name,
    ) -> Value {
        match binding {
            Some(Binding::Function(definition)) => {
                Value::singleton(Type::named(definition, Vec::new()))
            }
            Some(Binding::BuiltinType(value)) => Value::of_type(value),
            Some(Binding::Type(source, home)) => {
                Value::of_type(Type::generic(&self.cx.define_type(&source, home)))
            }
            Some(Binding::Module(inner)) => Value::of(Kind::Module(inner)),
            Some(Binding::Variable(variable)) => self.read_variable(variable),
            Some(Binding::Missing(package)) => {
                self.fail(World::needs_package(&[package], name, self.span))
            }
            Some(Binding::Imported(..)) | None => self.fail(self.undefined(module, name)),
        }
    }

    pub(super) fn undefined(&self, module: ModuleId, name: Name) -> Problem {
        let (world, text) = (&self.cx.world, name.text());
        if let Some(library) = world.library_exporting(module, name) {
            return Problem::unsupported(
                self.span,
                format!("`{library}.{name}`"),
                super::advice::instead_of(&text),
            );
        }
        let message =
            format!("UndefVarError: `{name}` is unknown in `{}`", world.module(module).name);
        let problem = Problem::new(self.span, message);
        let locals = self.locals.iter().filter(|_| module == self.module);
        if let Some(inner) = locals.clone().find(|local| local.name == name) {
            let note = format!(
                "the `{name}` at {} is local to its own block",
                world.sources.position(inner.span)
            );
            return problem.with_note(note).with_help(format!("assign `{name}` before that block"));
        }
        if let packages @ [_, ..] = world.missing_packages(module) {
            return World::needs_package(packages, name, self.span);
        }
        if let Some(home) = world.user_module_defining(name) {
            return problem.with_help(format!("`{home}` defines it: write `{home}.{name}`"));
        }
        // In a signature, `f32` is Rust's type rather than Flux's function.
        let spelling = super::advice::julia_spelling(&text);
        let library = World::library_offering(&text);
        if let Some(library) = library.filter(|_| !self.is_definition || spelling.is_none()) {
            return problem.with_help(format!("add `using {library}`"));
        }
        if let Some(spelling) = spelling {
            return problem.with_help(format!("Julia calls it `{spelling}`"));
        }
        let own = locals.map(|local| local.name.text()).chain(world.own_names(module));
        let is_written = |name: &Rc<str>| !name.starts_with('#');
        let meant = closest(&text, own.filter(is_written))
            .or_else(|| closest(&text, world.visible_names(module)));
        Problem { help: meant.map(|meant| format!("did you mean `{meant}`?")), ..problem }
    }
}

impl Inference {
    /// Evaluates the user's types, constants and signatures, so that their errors are reported
    /// even if nothing uses them, as Julia would on loading the file.
    pub fn check_definitions(&mut self) {
        self.infer_statements();
        self.top_level_values();
        self.file_declarations();
        for method in self.user_methods() {
            self.signature(&method);
        }
        // What needs such a definition has an error of its own.
        self.world.problems.retain(|problem| !problem.needs_package);
    }

    fn top_level_values(&mut self) -> Vec<(Name, Value)> {
        let items: Vec<_> =
            self.world.top_level.iter().map(|item| (item.name, item.span)).collect();
        let value = |(name, span)| {
            (name, Frame::new(self, ModuleId::MAIN, name, span, &[]).global(ModuleId::MAIN, name))
        };
        items.into_iter().map(value).collect()
    }

    /// The user's names for types.
    pub fn type_aliases(&mut self) -> Vec<(Type, String)> {
        let values = self.top_level_values().into_iter();
        values
            .filter_map(|(name, value)| Some((value.as_type()?.clone(), name.to_string())))
            .collect()
    }
}
