//! The values of global names.

use std::rc::Rc;

use julia_program::{Action, FunctionId};

use super::intrinsics::Differentiation;
use super::{Frame, Inference};
use crate::name::Name;
use crate::problem::{Problem, closest};
use crate::syntax::tree::Function;
use crate::types::Type;
use crate::value::{Abstract, Kind, Origin, Value};
use crate::world::{Age, Binding, ModuleId, World};

#[derive(Clone)]
pub struct Global {
    value: Value,
    /// Its index among the program's globals, if it has leaves.
    index: Option<u32>,
}

impl Frame<'_> {
    pub fn global(&mut self, module: ModuleId, name: Name) -> Value {
        let global = match self.cx.caches.globals.get(&(module, name)) {
            Some(global) => global.clone(),
            None => match self.resolve(module, name) {
                Ok(global) => {
                    self.cx.caches.globals.insert((module, name), global.clone());
                    global
                }
                Err(problem) => return self.fail(*problem),
            },
        };
        let Some(index) = global.index else { return global.value };
        let (value, slots) = self.fresh_value(&global.value.known);
        self.push(slots, Action::Global(index));
        Value { origin: global.value.origin, ..value }
    }

    fn resolve(&mut self, module: ModuleId, name: Name) -> Result<Global, Box<Problem>> {
        let binding = match module {
            ModuleId::CORE => self.cx.define_intrinsic(name).map(Binding::Function),
            _ => self.cx.world.lookup(module, name),
        };
        let value = match binding {
            Some(Binding::Function(definition)) => {
                Value::singleton(Type::named(definition, Vec::new()))
            }
            Some(Binding::BuiltinType(value)) => Value::of_type(value),
            Some(Binding::Type(source, home)) => {
                Value::of_type(Type::generic(&self.cx.define_type(&source, home)))
            }
            Some(Binding::Module(inner)) => Value::of(Kind::Module(inner)),
            Some(Binding::Constant(source, home, age)) => {
                let message = format!("UndefVarError: `{name}` is used in its own definition");
                return self
                    .cx
                    .constant(&source, home, age)
                    .ok_or_else(|| Problem::new(self.span, message).into());
            }
            Some(Binding::Imported(..)) | None => return Err(self.undefined(module, name).into()),
        };
        Ok(Global { value, index: None })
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
        self.top_level_values();
        self.file_declarations();
        for method in self.user_methods() {
            self.signature(&method);
        }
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

    /// `None` while it is being evaluated.
    fn constant(&mut self, source: &Rc<Function>, module: ModuleId, age: Age) -> Option<Global> {
        let key = Rc::as_ptr(source);
        if let Some(known) = self.caches.constants.get(&key) {
            return known.clone();
        }
        self.caches.constants.insert(key, None);
        let outer = std::mem::replace(&mut self.differentiation, Differentiation::Off);
        let hides_methods = self.world.module(module).is_user && age < self.world.age;
        let horizon = std::mem::replace(&mut self.horizon, hides_methods.then_some(age));
        let mut frame = Frame::new(self, module, source.name, source.span, &source.locals);
        frame.is_definition = true;
        let last = frame.eval(&source.body);
        if frame.reaches_host(&frame.statements) {
            let instead = "do that in a function: a constant may be computed at every call";
            frame.unsupported("printing or streaming in the definition of a constant", instead);
        }
        let (function, mut known) = frame.finish(last, 0, &Abstract::new(Kind::Never));
        let Frame { mut problems, mut throws, .. } = frame;
        (self.differentiation, self.horizon) = (outer, horizon);
        if *known.kind() == Kind::Never {
            problems.extend(throws.pop().map(|(_, thrown)| thrown));
            known = Abstract::new(Kind::Failed);
        }
        let output = &mut self.output;
        output.problems.extend(problems);
        let index = (known.leaf_count() > 0).then(|| {
            output.globals.push(FunctionId(output.functions.len() as u32));
            output.functions.push(function);
            output.globals.len() as u32 - 1
        });
        let global = Global {
            value: Value { origin: Origin::At(source.span), ..Value::new(known, []) },
            index,
        };
        self.caches.constants.insert(key, Some(global.clone()));
        Some(global)
    }
}
