//! The functions of Base that need the compiler, and quick forms of those that all code uses.

use super::{Outcome, Stop, Value};
use crate::budget;
use crate::expand::Expander;
use crate::name::Name;
use crate::problem::Problem;
use crate::source::Source;
use crate::span::Span;
use crate::syntax;
use crate::syntax::node::{Head, Node};

/// These have no module in the prelude. Their members are looked up in Base.
pub(super) const MODULES: &[&str] = &["Meta", "Sys", "Core", "Cartesian"];

const FUNCTIONS: &str = "+ - * == != < <= > >= ! getindex length push! convert_to getproperty \
    string repr print println gensym eval macroexpand nameof isdefined Meta.parse \
    Sys.iswindows Sys.islinux Sys.isapple Sys.isunix";

pub(super) fn is_native(name: &str) -> bool {
    MODULES.contains(&name) || FUNCTIONS.split(' ').any(|it| it == name)
}

fn on_integers(name: &str, a: i64, b: i64) -> Option<Value> {
    Some(match name {
        "+" => Value::int(a.wrapping_add(b)),
        "-" => Value::int(a.wrapping_sub(b)),
        "*" => Value::int(a.wrapping_mul(b)),
        "==" => Value::bool(a == b),
        "!=" => Value::bool(a != b),
        "<" => Value::bool(a < b),
        "<=" => Value::bool(a <= b),
        ">" => Value::bool(a > b),
        ">=" => Value::bool(a >= b),
        _ => return None,
    })
}

impl Expander<'_> {
    /// `None` if it has no form for these arguments.
    pub(super) fn native(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        use Value::{Array, Module, Number, Object, Symbol, Text, Type};
        if let [Number(a), Number(b)] = arguments
            && let Some(value) =
                a.as_int().zip(b.as_int()).and_then(|(a, b)| on_integers(name, a, b))
        {
            return Ok(Some(value));
        }
        let position = |index: &Value| usize::try_from(index.as_int()?).ok()?.checked_sub(1);
        Ok(Some(match (name, arguments) {
            (
                "==" | "!=",
                [a @ Symbol(..), b] | [b, a @ Symbol(..)] | [a @ Text(_), b @ Text(_)],
            ) => Value::bool(a.is(b) == (name == "==")),
            ("!", [only]) if let Some(holds) = only.as_bool() => Value::bool(!holds),
            ("*", [_, _, ..]) if arguments.iter().all(|it| matches!(it, Text(_))) => {
                Text(self.joined(arguments)?.into())
            }
            ("getindex", [Array(array), index]) => {
                return Ok(position(index).and_then(|it| array.items.borrow().get(it).cloned()));
            }
            ("getindex", [Object(tuple), index]) if tuple.julia_type.is_tuple() => {
                return Ok(position(index).and_then(|it| tuple.field(it)));
            }
            ("length", [Array(array)]) => Value::int(array.items.borrow().len() as i64),
            ("length", [Object(tuple)]) if tuple.julia_type.is_tuple() => {
                Value::int(tuple.fields.borrow().len() as i64)
            }
            ("push!", [Array(vector), items @ ..]) if vector.shape.is_none() => {
                for item in items {
                    let item = self.converted(&vector.element, item)?;
                    vector.items.borrow_mut().push(item);
                }
                arguments[0].clone()
            }
            ("convert_to", [Type(declared), value]) => self.converted(declared, value)?,
            ("getproperty", [object @ (Module(_) | Type(_)), Symbol(name, _)]) => {
                self.property(object, *name, true)?
            }
            ("Expr", [Symbol(head, _), rest @ ..]) => {
                self.expression(&head.text(), rest.to_vec(), Span::default())
            }
            ("Symbol", _) => Symbol(Name::new(&self.joined(arguments)?), self.span),
            ("string", _) => Text(self.joined(arguments)?.into()),
            ("repr", [value]) => Text(self.text_of(value, true)?.into()),
            ("print" | "println", _) if !arguments.first().is_some_and(|it| self.is_stream(it)) => {
                let text = self.joined(arguments)? + if name == "println" { "\n" } else { "" };
                self.print(&text)
            }
            ("gensym", [] | [_]) => {
                let stem = self.joined(arguments)?;
                let stem = stem.trim_start_matches('#');
                Symbol(self.made_up_name(if stem.is_empty() { "unnamed" } else { stem }), self.span)
            }
            ("nameof", [Type(it)]) if it.is_tuple() => Symbol(Name::new("Tuple"), self.span),
            ("nameof", [Type(it)]) => {
                Symbol(it.definition().ok_or(Stop::NoMethod)?.name, self.span)
            }
            ("nameof", [value]) => Symbol(Name::new(&self.text_of(value, false)?), self.span),
            ("isdefined", &[Module(module), Symbol(name, _)]) => {
                Value::bool(self.is_defined(module, name)?)
            }
            ("eval", [code]) => self.eval(self.caller, code)?,
            ("eval", [Module(module), code]) => self.eval(*module, code)?,
            ("macroexpand", [Module(_), code]) => {
                let mut node = self.code(code)?;
                self.expand(&mut node);
                self.quoted(&node, &[]).remove(0)
            }
            ("Meta.parse", [text]) => {
                let text = self.text_of(text, false)?;
                self.parsed(&text)?
            }
            ("Sys.iswindows", []) => Value::bool(cfg!(windows)),
            ("Sys.islinux", []) => Value::bool(cfg!(target_os = "linux")),
            ("Sys.isapple", []) => Value::bool(cfg!(target_vendor = "apple")),
            ("Sys.isunix", []) => Value::bool(cfg!(unix)),
            _ => return Ok(None),
        }))
    }

    fn is_stream(&mut self, value: &Value) -> bool {
        self.type_of(value).is_subtype(&self.base_type("IO"))
    }

    /// `Meta.parse`. The code stands where that is called.
    fn parsed(&mut self, text: &str) -> Outcome {
        budget::spend(text.len());
        let file = self.cx.world.sources.add(Source::new("none", text), false);
        let (mut statements, errors) = syntax::read(file, text);
        if let Some(error) = errors.into_iter().next() {
            let problem = Problem { span: self.span, ..Problem::from(error) };
            return Err(problem.with_note(format!("in the text {text:?}")).into());
        }
        let node = match &mut statements[..] {
            [] => return Ok(Value::nothing()),
            [only] => only.take(),
            _ => Node::new(Head::Block, statements, self.span),
        };
        Ok(self.quoted(&node, &[]).remove(0))
    }
}
