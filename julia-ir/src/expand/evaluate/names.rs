//! The values of global names, the types of values, and the constants that inference works out.

use super::natives::{MODULES, is_native};
use super::{Outcome, Stop, Value};
use crate::expand::Expander;
use crate::name::Name;
use crate::types::{Category, Type, TypeKind, builtins};
use crate::value::{self, Abstract, Kind, TextPart};
use crate::world::{Binding, ModuleId};

impl Expander<'_> {
    pub(in crate::expand) fn global(&mut self, module: ModuleId, name: Name) -> Outcome {
        if let Some(known) = self.cx.expansion.session.fixed.get(&(module, name)) {
            return Ok(known.clone());
        }
        if let Some(key) = self.variable_named(module, name) {
            return match self.read_variable(&key)? {
                Some(value) => Ok(value),
                None if self.cx.world.lookup(ModuleId::BASE, name).is_some() => {
                    self.global(ModuleId::BASE, name)
                }
                None => {
                    self.throw("UndefVarError", &format!("the global `{name}` has no value yet"))
                }
            };
        }
        let value = self.fixed_global(module, name)?;
        self.cx.expansion.session.fixed.insert((module, name), value.clone());
        Ok(value)
    }

    fn fixed_global(&mut self, module: ModuleId, name: Name) -> Outcome {
        let world = &mut self.cx.world;
        // A lookup parses all the prelude's methods of the name, which may never be needed.
        let binding = match module {
            ModuleId::CORE => return Ok(Value::Intrinsic(name)),
            _ if module == ModuleId::BASE || world.module(module).is_user => {
                world.known(module, name)
            }
            _ => world.lookup(module, name),
        };
        let is_type = name.text().starts_with(char::is_uppercase);
        if binding.is_none()
            && self.has_own_version(name)
            && (!is_type || self.cx.world.lookup(module, name).is_none())
        {
            return Ok(Value::Library(name));
        }
        let is_user = self.cx.world.module(module).is_user;
        match self.cx.global_value(module, name, self.span) {
            Ok(value) => self.known_value(&value.known).ok_or(Stop::Unable),
            Err(problem) if is_user || module == ModuleId::BASE => Err(Stop::Failed(problem)),
            Err(_) => Err(Stop::Unable),
        }
    }

    fn has_own_version(&mut self, name: Name) -> bool {
        is_native(&name.text()) || self.has_substitute(name)
    }

    pub(super) fn is_defined(&mut self, module: ModuleId, name: Name) -> Outcome<bool> {
        if let Some(key) = self.variable_named(module, name) {
            return Ok(self.read_variable(&key)?.is_some());
        }
        let world = &mut self.cx.world;
        Ok(world.lookup(module, name).is_some() || world.library_exporting(module, name).is_some())
    }

    /// `object.name`
    pub(super) fn property(&mut self, object: &Value, name: Name, is_user: bool) -> Outcome {
        let symbol = Value::Symbol(name, self.span);
        match object {
            &Value::Module(module) => self.global(module, name),
            Value::Library(module) if MODULES.contains(&&*module.text()) => {
                let qualified = Name::new(&format!("{module}.{name}"));
                match is_native(&qualified.text()) {
                    true => Ok(Value::Library(qualified)),
                    false => self.global(ModuleId::BASE, name),
                }
            }
            Value::Type(julia_type) => self.type_property(julia_type, &name.text()),
            Value::Object(it)
                if !(is_user && self.cx.is_user_type(&it.julia_type))
                    && let Some(field) = it.position_of(name).and_then(|index| it.field(index)) =>
            {
                Ok(field)
            }
            Value::Object(_) => self.call_base("getproperty", &[object.clone(), symbol]),
            _ => self.intrinsic("getfield", &[object.clone(), symbol]),
        }
    }

    fn type_property(&mut self, julia_type: &Type, name: &str) -> Outcome {
        let parts = match (name, julia_type.definition()) {
            ("parameters", _) => julia_type.parameters().to_vec(),
            ("types", _) => julia_type.field_types(),
            ("super", _) => return Ok(Value::Type(julia_type.supertype())),
            ("instance", Some(it)) if it.category == Category::Function => {
                let known = Abstract::new(Kind::Struct(julia_type.clone(), Vec::new()));
                return self.known_value(&known).ok_or(Stop::Unable);
            }
            ("name", Some(it)) => {
                let name = (Name::new("name"), Value::Symbol(it.name, self.span));
                let wrapper = (Name::new("wrapper"), Value::Type(Type::generic(it)));
                return Ok(self.named_tuple(vec![name, wrapper]));
            }
            _ => return Err(Stop::Unable),
        };
        let parts = parts.iter().map(|part| self.parameter_value(part)).collect();
        Ok(self.tuple(parts))
    }

    pub(in crate::expand) fn base_type(&mut self, name: &str) -> Type {
        match self.global(ModuleId::BASE, Name::new(name)) {
            Ok(Value::Type(found)) => found,
            _ => Type::any(),
        }
    }

    /// What dispatch sees: for a type, that is `Type{T}`.
    pub(in crate::expand) fn type_of(&mut self, value: &Value) -> Type {
        match value {
            Value::Number(number) => builtins().primitive(number.element),
            Value::Symbol(..) => builtins().symbol.clone(),
            Value::Text(_) => builtins().string.clone(),
            Value::Type(julia_type) => julia_type.singleton(),
            Value::Module(_) => builtins().module.clone(),
            Value::Object(object) => object.julia_type.clone(),
            Value::Array(array) => {
                Type::array(array.element.clone(), array.shape.as_ref().map_or(1, Vec::len))
            }
            &Value::Library(name) => match self.cx.world.lookup(ModuleId::BASE, name) {
                Some(Binding::Function(definition)) => Type::named(definition, Vec::new()),
                _ => builtins().function.clone(),
            },
            Value::Closure(_) | Value::Intrinsic(_) => builtins().function.clone(),
            Value::Syntax(_) => self.base_type("GlobalRef"),
            Value::Unknown(_) => Type::any(),
        }
    }

    /// `typeof`
    pub(super) fn own_type(&mut self, value: &Value) -> Type {
        value.as_type().map_or_else(|| self.type_of(value), Type::own_type)
    }

    pub(super) fn tuple(&mut self, fields: Vec<Value>) -> Value {
        Value::object(self.call_type(&fields), fields, self.span)
    }

    pub(super) fn named_tuple(&mut self, pairs: Vec<(Name, Value)>) -> Value {
        let (names, fields): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let types = fields.iter().map(|field| self.type_of(field)).collect();
        Value::object(Type::named_tuple(&names, types), fields, self.span)
    }

    pub(super) fn parameter_value(&mut self, parameter: &Type) -> Value {
        match parameter.kind() {
            &TypeKind::Number(number) => Value::Number(number),
            &TypeKind::Symbol(name) => Value::Symbol(name, self.span),
            TypeKind::Size(_) => Value::Unknown("a size that depends on the entry's arguments"),
            TypeKind::Values(parts) => {
                let parts = parts.iter().map(|part| self.parameter_value(part)).collect();
                self.tuple(parts)
            }
            _ => Value::Type(parameter.clone()),
        }
    }

    /// `None` unless inference knows all of it.
    pub(super) fn known_value(&mut self, known: &Abstract) -> Option<Value> {
        Some(match known.kind() {
            &Kind::Constant(number) => Value::Number(number),
            &Kind::Symbol(name) => Value::Symbol(name, self.span),
            &Kind::Module(module) => Value::Module(module),
            Kind::Type(julia_type) => Value::Type(julia_type.clone()),
            Kind::Text(parts) => {
                let is_literal = |part: &TextPart| matches!(part, TextPart::Literal(_));
                parts.iter().all(is_literal).then(|| Value::Text(known.show().into()))?
            }
            Kind::Struct(julia_type, fields) => {
                if let Some(it) =
                    julia_type.definition().filter(|it| it.category == Category::Function)
                {
                    if self.cx.is_intrinsic(it) {
                        return Some(Value::Intrinsic(it.name));
                    }
                    let in_base = self.cx.world.known(ModuleId::BASE, it.name);
                    if matches!(in_base, Some(Binding::Function(own)) if own == *it)
                        && self.has_own_version(it.name)
                    {
                        return Some(Value::Library(it.name));
                    }
                }
                let fields = fields.iter().map(|field| self.known_value(field));
                let fields = fields.collect::<Option<_>>()?;
                Value::object(julia_type.clone(), fields, self.span)
            }
            _ => return None,
        })
    }

    /// The same value for inference, if it has no arrays or closures.
    pub(super) fn inferred_value(&mut self, given: &Value) -> Option<value::Value> {
        Some(match given {
            &Value::Number(number) => value::Value::of(Kind::Constant(number)),
            &Value::Symbol(name, _) => value::Value::of(Kind::Symbol(name)),
            &Value::Module(module) => value::Value::of(Kind::Module(module)),
            Value::Text(text) => value::Value::text(text),
            Value::Type(julia_type) => value::Value::of_type(julia_type.clone()),
            Value::Library(_) => value::Value::singleton(self.type_of(given)),
            Value::Object(object) if !given.has_identity() => {
                let fields = object.fields.borrow().clone();
                let fields = fields.iter().map(|field| self.inferred_value(field));
                value::Value::structure(&object.julia_type, &fields.collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        })
    }
}
