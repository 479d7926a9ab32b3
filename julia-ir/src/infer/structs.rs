//! Defines types, and builds and reads their instances.

use std::rc::Rc;

use super::{Body, Frame, Inference, Signature};
use crate::budget;
use crate::name::Name;
use crate::problem::{Problem, closest};
use crate::syntax::tree::{TypeDefinition, TypeKind};
use crate::types::{Category, Definition, Field, Type};
use crate::value::{Kind, Place, Value};
use crate::world::ModuleId;

impl Inference {
    pub(super) fn define_type(
        &mut self,
        source: &TypeDefinition,
        module: ModuleId,
    ) -> Rc<Definition> {
        let key = std::ptr::from_ref(source);
        if let Some(known) = self.types.get(&key) {
            return known.clone();
        }
        let category = match source.kind {
            TypeKind::Abstract => Category::Abstract,
            TypeKind::Struct => Category::Struct,
            TypeKind::MutableStruct => Category::MutableStruct,
        };
        // A bound that mentions the type itself meets this stand-in.
        let stand_in = Definition::new(source.name, category, Vec::new());
        self.types.insert(key, stand_in.clone());
        let mut frame = Frame::new(self, module, source.name, source.span, &source.locals);
        frame.is_definition = true;
        let parameters = frame.bind_type_variables(&source.parameters).unwrap_or_default();
        let definition = Definition::new(source.name, category, parameters);
        frame.cx.types.insert(key, definition.clone());
        frame.cx.user_types.extend(frame.is_user.then(|| definition.clone()));
        let library = (!frame.is_user).then(|| frame.cx.world.module(module).name);
        frame.cx.library_types.extend(library.map(|name| (definition.clone(), name)));
        // Any reference but ours shows that the stand-in was met, and so may be cached.
        if Rc::strong_count(&stand_in) > 1 {
            budget::spend(frame.cx.caches.globals.len());
            frame.cx.caches.globals.retain(|(_, name), _| *name != source.name);
        }
        frame.define_supertype(source, &definition);
        let field = |field: &crate::syntax::tree::Field| Field {
            name: field.name,
            declared_type: field
                .declared_type
                .as_ref()
                .and_then(|e| frame.eval_type(e))
                .unwrap_or_else(Type::any),
            is_mutable: category == Category::MutableStruct && !field.is_const,
        };
        let fields = source.fields.iter().map(field).collect();
        definition.fields.get_or_init(|| fields);
        let problems = frame.problems;
        self.world.problems.extend(problems);
        if category != Category::Abstract && !source.has_inner_constructors {
            self.add_default_constructors(&definition, source);
        }
        definition
    }

    pub fn is_user_type(&self, julia_type: &Type) -> bool {
        julia_type.definition().is_some_and(|definition| self.user_types.contains(definition))
    }

    /// The name of the library that defines a struct.
    pub fn library_of(&self, definition: &Rc<Definition>) -> Option<Name> {
        self.library_types.get(definition).copied()
    }

    /// `Point{T}(x, y)` converts its arguments, and `Point(x::T, y::T)` infers `T` from them.
    fn add_default_constructors(&mut self, definition: &Rc<Definition>, source: &TypeDefinition) {
        let (generic, variables) = (Type::generic(definition), &definition.parameters);
        let built = generic.body();
        let declared: Vec<_> =
            definition.fields().iter().map(|f| f.declared_type.clone()).collect();
        let mut forms = vec![(built.singleton(), vec![Type::any(); declared.len()])];
        let is_inferred = |variable| {
            declared.iter().chain(variables.iter().map(|v| &v.upper)).any(|t| t.mentions(variable))
        };
        if variables.iter().all(is_inferred) {
            forms.push((generic.singleton(), declared));
        }
        for (callee, parameters) in forms {
            let tuple = Type::tuple(std::iter::once(callee.clone()).chain(parameters).collect());
            let signature = Rc::new(Signature { variables: variables.clone(), tuple });
            let method =
                self.new_method(None, Body::Constructor(built.clone(), signature), source.span);
            self.add_method(&callee, method);
        }
    }
}

impl Frame<'_> {
    fn define_supertype(&mut self, source: &TypeDefinition, definition: &Rc<Definition>) {
        let Some(supertype) = source.supertype.as_ref().and_then(|e| self.eval_type(e)) else {
            return;
        };
        let is_valid = supertype.bound_variables().is_empty()
            && supertype.definition().is_some_and(|parent| {
                parent.category == Category::Abstract && parent.ancestry().all(|d| d != definition)
            });
        if is_valid {
            definition.supertype.get_or_init(|| supertype);
        } else if supertype != Type::any() {
            let name = source.name;
            self.error(format!(
                "TypeError: {name} cannot be a subtype of {supertype}, which is not abstract"
            ));
        }
    }

    /// `new`: converts each argument to the type of its field.
    pub(super) fn construct(&mut self, built: &Value, arguments: &[Value]) -> Value {
        let Some(built) = built.as_type().filter(|built| built.is_concrete()) else {
            return self.error(format!(
                "TypeError: cannot construct {}, whose parameters are not all known",
                built.known.show()
            ));
        };
        let declared = built.field_types();
        if declared.len() < arguments.len() {
            let count = declared.len();
            return self.error(format!(
                "ErrorException: `new` is given more values than the {count} fields of {built}"
            ));
        }
        let mut fields = Vec::new();
        for (index, declared) in declared.into_iter().enumerate() {
            let field = match arguments.get(index) {
                Some(argument) => self.convert(declared, argument),
                None => self.unassigned_field(built, index, declared),
            };
            if field.is_dead() {
                return field;
            }
            fields.push(field);
        }
        let checked = self.tuple(&fields);
        if checked.is_dead() { checked } else { self.assemble(built, &fields) }
    }

    pub(super) fn convert(&mut self, target: Type, value: &Value) -> Value {
        match value.julia_type().is_subtype(&target) {
            true => value.clone(),
            false => self.call_base("convert_to", &[Value::of_type(target), value.clone()]),
        }
    }

    /// `object.name`.
    pub(super) fn property(&mut self, object: Value, name: Name) -> Value {
        let symbol = Value::of(Kind::Symbol(name));
        match object.kind() {
            &Kind::Module(module) if self.is_user && !self.cx.world.is_reachable(module, name) => {
                self.fail(self.undefined(module, name))
            }
            &Kind::Module(module) => self.global(module, name),
            // The prelude reads fields directly: its `getproperty` methods are there for users.
            Kind::Struct(julia_type, _)
                if !self.is_user && julia_type.field_names().contains(&name) =>
            {
                self.get_field(&object, &symbol)
            }
            _ => {
                Value { origin: object.origin, ..self.call_base("getproperty", &[object, symbol]) }
            }
        }
    }

    /// The position of the field that a constant symbol or number names.
    fn field_index(&mut self, object: &Value, key: &Value) -> Option<usize> {
        let (julia_type, count) = (object.julia_type(), object.field_count());
        let names = julia_type.field_names();
        let problem = match (key.as_symbol(), key.as_int()) {
            (Some(name), _) => match names.iter().position(|&known| known == name) {
                Some(index) if index < count && count <= names.len() => return Some(index),
                Some(_) => Problem::unsupported(
                    self.span,
                    format!("the fields of a {julia_type} that has been caught"),
                    "test its type with `isa`, print it with `showerror`, or `rethrow()` it",
                ),
                _ => {
                    let owner = julia_type
                        .definition()
                        .map_or(julia_type.to_string(), |d| d.name.to_string());
                    let names: Vec<_> = names.iter().map(Name::to_string).collect();
                    let help = match closest(&name.text(), &names) {
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None if names.is_empty() => "it has no fields".into(),
                        None => format!("its fields are: {}", names.join(", ")),
                    };
                    Problem::new(
                        self.span,
                        format!("FieldError: `{name}` is not among the fields of {owner}"),
                    )
                    .with_help(help)
                }
            },
            (_, Some(number)) if (1..=count as i64).contains(&number) => {
                return Some(number as usize - 1);
            }
            (_, Some(number)) => Problem::new(
                self.span,
                format!("BoundsError: {julia_type} has no element at index [{number}]"),
            ),
            _ => Problem::unsupported(
                self.span,
                "a field that is chosen at run time",
                "branch, and name a field in each arm",
            ),
        };
        self.fail(problem);
        None
    }

    pub(super) fn get_field(&mut self, object: &Value, key: &Value) -> Value {
        match self.field_index(object, key).and_then(|index| object.field(index)) {
            Some(field) => self.read_field(&field),
            None => Value::failed(),
        }
    }

    pub(super) fn has_field_value(&mut self, object: &Value, key: &Value) -> Value {
        let found = self.field_index(object, key).and_then(|it| Some((it, object.field(it)?)));
        let Some((index, field)) = found else { return Value::failed() };
        let content = self.load(&field);
        self.is_assigned(&content, Place::Field(object.julia_type().clone(), index), false)
    }

    /// What a field holds, through any cell and any box.
    pub(super) fn read_field(&mut self, field: &Value) -> Value {
        let content = self.load(field);
        self.unbox(&content)
    }

    pub(super) fn set_field(&mut self, object: &Value, key: &Value, value: &Value) -> Value {
        let Some(index) = self.field_index(object, key) else { return Value::failed() };
        let owner = object.julia_type();
        if !owner
            .definition()
            .and_then(|d| d.fields().get(index))
            .is_some_and(|field| field.is_mutable)
        {
            let message = format!(
                "ErrorException: the field `{}` of {owner} cannot be changed",
                key.known.show()
            );
            let help = "declare a `mutable struct`, or write into an array field with `.=`";
            return self.fail(Problem::new(self.span, message).with_help(help));
        }
        let has_cell = self.cx.assumptions.need_cell(owner, index);
        let converted = self.convert(owner.field_types()[index].clone(), value);
        if let Some(cell) = object.field(index).filter(|_| has_cell && !converted.is_dead()) {
            let stored = self.as_field(owner, index, &converted);
            self.split(&cell, &mut |frame, cell| frame.store(&cell, &stored));
        }
        converted
    }
}
