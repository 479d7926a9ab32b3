//! `Core`, on whole values. What takes only numbers and types is left to inference.

use std::cell::RefCell;
use std::rc::Rc;

use julia_program::{ElementType, Scalar};

use super::value::Array;
use super::{Outcome, Stop, Value};
use crate::budget;
use crate::expand::Expander;
use crate::infer::elementwise_named;
use crate::problem::Problem;
use crate::types::{Type, builtins};

const UNSET: Value = Value::Unknown("an element that has no value");

fn sizes_of(sizes: &Value) -> Outcome<Vec<usize>> {
    let size = |size: &Value| usize::try_from(size.as_int()?).ok();
    let sizes: Option<Vec<_>> = sizes.as_tuple().and_then(|it| it.iter().map(size).collect());
    let sizes = sizes.ok_or(Stop::Unable)?;
    budget::spend(sizes.iter().fold(budget::EXPRESSION, |steps, &size| steps.saturating_mul(size)));
    Ok(sizes)
}

fn offset(array: &Array, indices: &[Value]) -> Outcome<usize> {
    let mut offset = 0;
    for (index, size) in indices.iter().zip(array.sizes()).rev() {
        let index = index.as_int().filter(|&it| (1..=size as i64).contains(&it));
        offset = offset * size + index.ok_or(Stop::Unable)? as usize - 1;
    }
    if offset < array.items.borrow().len() { Ok(offset) } else { Err(Stop::Unable) }
}

fn array_of(element: Type, sizes: &[usize], items: Vec<Value>) -> Value {
    Value::array(element, sizes, Rc::new(RefCell::new(items)))
}

fn address(bits: usize) -> Value {
    Value::Number(Scalar { element: ElementType::U64, bits: bits as u64 })
}

/// What a new element holds.
fn blank(element: &Type) -> Value {
    element.as_element().map_or(UNSET, |element| Value::Number(Scalar { element, bits: 0 }))
}

impl Expander<'_> {
    pub(super) fn intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome {
        use Value::{Object, Type as Named};
        Ok(match (name, arguments) {
            _ if let Some(op) = elementwise_named(name) => {
                let number = |it: &Value| if let &Value::Number(it) = it { Some(it) } else { None };
                let numbers: Option<Vec<_>> = arguments.iter().map(number).collect();
                Value::Number(numbers.and_then(|it| op.evaluate(&it)).ok_or(Stop::Unable)?)
            }
            ("typeof", [value]) => Named(self.own_type(value)),
            ("isa", [value, Named(expected)]) => {
                Value::bool(self.type_of(value).is_subtype(expected))
            }
            ("identical", [a, b]) => Value::bool(a.is(b)),
            ("tuple", _) => self.tuple(arguments.to_vec()),
            ("getfield", &[Value::Module(module), Value::Symbol(name, _)]) => {
                self.global(module, name)?
            }
            ("getfield" | "field_at", [object, key]) => {
                let (object, index) = self.field_place(object, key)?;
                object.fields.borrow()[index].clone()
            }
            ("setfield!", [target, key, value]) if target.has_identity() => {
                let (object, index) = self.field_place(target, key)?;
                let value = self.converted(&object.julia_type.field_types()[index], value)?;
                object.fields.borrow_mut()[index] = value.clone();
                value
            }
            ("nfields", [Object(object)]) => Value::int(object.fields.borrow().len() as i64),
            ("fields", [Object(object)]) => self.tuple(object.fields.borrow().clone()),
            ("assemble", [Named(built), fields]) => {
                Value::object(built.clone(), fields.as_tuple().ok_or(Stop::Unable)?, self.span)
            }
            ("ntuple", [function, count]) if let Some(count) = count.as_int() => {
                let fields = (1..=count).map(|it| self.call(function, &[Value::int(it)], &[]));
                let fields = fields.collect::<Outcome<_>>()?;
                self.tuple(fields)
            }
            ("map_fields", [function, tuple]) if let Some(fields) = tuple.as_tuple() => {
                let fields = fields.into_iter().map(|it| self.call(function, &[it], &[]));
                let fields = fields.collect::<Outcome<_>>()?;
                self.tuple(fields)
            }
            ("named_tuple", [names, values]) => {
                let name =
                    |it: &Value| if let &Value::Symbol(it, _) = it { Some(it) } else { None };
                let names: Option<Vec<_>> =
                    names.as_tuple().and_then(|it| it.iter().map(name).collect());
                let (names, values) = names.zip(values.as_tuple()).ok_or(Stop::Unable)?;
                self.named_tuple(names.into_iter().zip(values).collect())
            }
            ("applicable", [callee, rest @ ..]) => {
                Value::bool(self.method_for(callee, rest, false).is_ok())
            }
            ("calls_user_method", [callee, rest @ ..]) => {
                Value::bool(self.has_user_method(callee, rest, false))
            }
            ("is_mutable", [value]) => Value::bool(value.has_identity()),
            ("address", [Object(object)]) => address(Rc::as_ptr(object).addr()),
            ("address", [Value::Array(array)]) => address(Rc::as_ptr(&array.items).addr()),
            ("is_bits", [declared]) => {
                Value::bool(declared.as_type().is_some_and(|it| it.as_element().is_some()))
            }
            ("is_size", [value]) => Value::bool(value.as_int().is_some()),
            ("detach" | "ignore" | "made" | "narrowed_from", [.., value]) => value.clone(),
            ("call_generally" | "call_on_each_type", [callee, rest @ ..]) => {
                self.call(callee, rest, &[])?
            }
            ("call_or_throw", [callee, _]) => self.call(callee, &[], &[])?,
            ("has_user_type", [value]) => {
                let found = self.type_of(value);
                Value::bool(self.cx.is_user_type(&found))
            }
            ("shares", [Value::Array(a), Value::Array(b)]) => {
                Value::bool(Rc::ptr_eq(&a.items, &b.items))
            }
            // With these answers the prelude takes the ways that suit any value.
            (
                "is_constant" | "has_one_type" | "keeps_type" | "is_boxed" | "is_resized"
                | "has_effects" | "shares" | "may_hold_mutable",
                _,
            ) => Value::bool(true),
            ("is_growing_text" | "is_debugging" | "is_host", _) => Value::bool(false),
            ("result_type", _) => Named(Type::any()),
            ("derivative_order", _) => Value::int(0),
            ("throw", [exception, message]) => {
                let (kind, message) = (self.type_of(exception), self.text_of(message, false)?);
                let problem = Problem::new(self.span, format!("{kind}: {message}"));
                return Err(Stop::Thrown(Rc::new((exception.clone(), problem))));
            }
            ("caught" | "rethrow", [token]) => {
                let Some([exception, Value::Text(message)]) =
                    token.as_tuple().and_then(|it| <[Value; 2]>::try_from(it).ok())
                else {
                    return Err(Stop::Unable);
                };
                if name == "rethrow" {
                    return Err(Stop::Thrown(Rc::new((
                        exception,
                        Problem::new(self.span, &*message),
                    ))));
                }
                exception
            }
            ("refuse", _) => return Err(Stop::Unable),
            _ if let Some(value) = self.on_arrays(name, arguments)? => value,
            _ if let Some(value) = self.on_text(name, arguments)? => value,
            _ => {
                let known = arguments.iter().map(|argument| self.inferred_value(argument));
                let known = known.collect::<Option<Vec<_>>>().ok_or(Stop::Unable)?;
                let result = self.cx.intrinsic_value(name, &known).ok_or(Stop::NoMethod)?;
                self.known_value(&result.known).ok_or(Stop::Unable)?
            }
        })
    }

    fn field_place<'v>(
        &mut self,
        value: &'v Value,
        key: &Value,
    ) -> Outcome<(&'v super::Object, usize)> {
        if let Value::Object(object) = value {
            let index = match *key {
                Value::Symbol(name, _) => object.position_of(name),
                _ => key.as_int().and_then(|it| usize::try_from(it).ok()?.checked_sub(1)),
            };
            if let Some(index) = index.filter(|&it| it < object.fields.borrow().len()) {
                return Ok((object, index));
            }
        }
        self.check_known(std::slice::from_ref(value))?;
        let (owner, key) = (self.own_type(value), self.text_of(key, false)?);
        self.throw("FieldError", &format!("`{key}` is not among the fields of {owner}"))
    }

    fn on_arrays(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("size", [Value::Array(array)]) => {
                self.tuple(array.sizes().into_iter().map(|it| Value::int(it as i64)).collect())
            }
            ("allocate", [Value::Type(element), sizes]) => {
                let sizes = sizes_of(sizes)?;
                array_of(element.clone(), &sizes, vec![blank(element); sizes.iter().product()])
            }
            ("allocate", [Value::Array(model), sizes]) => {
                return self.on_arrays(name, &[Value::Type(model.element.clone()), sizes.clone()]);
            }
            ("copy", [Value::Array(array)]) => {
                array_of(array.element.clone(), &array.sizes(), array.to_vec())
            }
            ("reshape", [Value::Array(array), sizes]) => {
                Value::array(array.element.clone(), &sizes_of(sizes)?, array.items.clone())
            }
            ("read", [Value::Array(array), indices @ ..]) => {
                array.items.borrow()[offset(array, indices)?].clone()
            }
            ("write!", [Value::Array(array), value, indices @ ..]) => {
                let offset = offset(array, indices)?;
                array.items.borrow_mut()[offset] = value.clone();
                Value::nothing()
            }
            ("overwrite!", [Value::Array(destination), Value::Array(source)]) => {
                destination.items.replace(source.to_vec());
                Value::nothing()
            }
            ("resize!", [Value::Array(vector), length, at_front]) => {
                let length = sizes_of(&self.tuple(vec![length.clone()]))?[0];
                let mut items = vector.items.borrow_mut();
                if at_front.as_bool() == Some(true) {
                    let removed = items.len().saturating_sub(length);
                    let added = vec![blank(&vector.element); length.saturating_sub(items.len())];
                    items.splice(..removed, added);
                } else {
                    items.resize(length, blank(&vector.element));
                }
                Value::nothing()
            }
            ("unassign!", _) => Value::nothing(),
            ("pack", [declared, items]) => {
                self.packed(declared.as_type(), &items.as_tuple().ok_or(Stop::Unable)?)?
            }
            ("tabulate", [function, sizes, declared @ ..]) => {
                let (sizes, mut items) = (sizes_of(sizes)?, Vec::new());
                for mut rest in 0..sizes.iter().product() {
                    let mut index = |size: &usize| {
                        let index = rest % size + 1;
                        rest /= size;
                        Value::int(index as i64)
                    };
                    items.push(self.call(
                        function,
                        &sizes.iter().map(&mut index).collect::<Vec<_>>(),
                        &[],
                    )?);
                }
                let declared = declared.first().and_then(Value::as_type).cloned();
                array_of(declared.unwrap_or_else(|| self.common_type(&items)), &sizes, items)
            }
            _ => return Ok(None),
        }))
    }

    /// The nearest type that all the values have.
    fn common_type(&mut self, items: &[Value]) -> Type {
        let mut common = items.first().map_or_else(Type::any, |first| self.own_type(first));
        for item in items {
            let found = self.own_type(item);
            while !found.is_subtype(&common) {
                common = common.supertype();
            }
        }
        common
    }

    /// `[a, b]`, or `T[a, b]`
    fn packed(&mut self, declared: Option<&Type>, items: &[Value]) -> Outcome {
        let mut types: Vec<Type> = Vec::new();
        for item in items {
            let found = self.own_type(item);
            types.extend((!types.contains(&found)).then_some(found));
        }
        let is_promoted =
            |it: &Type| it.is_subtype(&builtins().number) || it.is_array() || it.is_named("Pair");
        let element = match declared {
            Some(declared) => declared.clone(),
            None if types.len() > 1 && types.iter().all(is_promoted) => {
                let types: Vec<_> = types.into_iter().map(Value::Type).collect();
                self.call_base("promote_type", &types)?.as_type().ok_or(Stop::Unable)?.clone()
            }
            None => self.common_type(items),
        };
        let items = items.iter().map(|item| self.converted(&element, item));
        let items = items.collect::<Outcome<_>>()?;
        Ok(Value::vector(element, items))
    }

    fn on_text(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        let text = |text: &str| Value::Text(text.into());
        Ok(Some(match (name, arguments) {
            ("string" | "shown", _) => {
                let mut whole = String::new();
                for part in arguments {
                    whole += &self.simple_text(part, name == "shown")?.ok_or(Stop::Unable)?;
                }
                text(&whole)
            }
            ("print", [Value::Text(text)]) => self.print(text),
            ("bytes", [Value::Text(text)]) => {
                budget::spend(text.len());
                let byte =
                    |it: u8| Value::Number(Scalar { element: ElementType::U8, bits: it.into() });
                Value::vector(
                    builtins().primitive(ElementType::U8),
                    text.bytes().map(byte).collect(),
                )
            }
            ("from_bytes", [Value::Array(bytes)]) => {
                let byte = |it: Value| if let Value::Number(it) = it { it.bits as u8 } else { 0 };
                let bytes: Vec<_> = bytes.to_vec().into_iter().map(byte).collect();
                text(std::str::from_utf8(&bytes).map_err(|_| Stop::Unable)?)
            }
            _ => return Ok(None),
        }))
    }
}
