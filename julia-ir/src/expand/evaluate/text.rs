//! Values as text.

use julia_program::unicode::escaped;
use julia_program::{Format, Operand, Style, formatted_constants};

use super::{Outcome, Stop, Value};
use crate::expand::convert::Context;
use crate::expand::{Expander, Task};
use crate::name::Name;
use crate::syntax::node::{Head, Node};
use crate::syntax::spelled_symbol;
use crate::types::Category;
use crate::world::ModuleId;

impl Expander<'_> {
    /// `string(parts...)`
    pub(super) fn joined(&mut self, parts: &[Value]) -> Outcome<String> {
        parts.iter().map(|part| self.text_of(part, false)).collect()
    }

    /// What `print` writes, or with `is_shown` what `show` does.
    pub(in crate::expand) fn text_of(&mut self, value: &Value, is_shown: bool) -> Outcome<String> {
        if let Some(text) = self.simple_text(value, is_shown)? {
            self.spend(text.len())?;
            return Ok(text);
        }
        let function =
            self.global(ModuleId::BASE, Name::new(if is_shown { "repr" } else { "string" }))?;
        match self.call_method(&function, std::slice::from_ref(value), &[])? {
            Value::Text(text) => Ok(text.to_string()),
            _ => Err(Stop::Unable),
        }
    }

    /// `None` if it is for the prelude to say.
    pub(super) fn simple_text(&mut self, value: &Value, is_shown: bool) -> Outcome<Option<String>> {
        Ok(Some(match value {
            &Value::Number(number) => {
                let style = if is_shown { Style::Shown } else { Style::Printed };
                return Ok(formatted_constants(
                    &[Format::Number(style)],
                    &[Operand::Constant(number)],
                ));
            }
            Value::Symbol(name, _) if is_shown => spelled_symbol(&name.text()),
            Value::Symbol(name, _) | Value::Library(name) | Value::Intrinsic(name) => {
                name.to_string()
            }
            Value::Text(text) if is_shown => format!("\"{}\"", escaped(&**text)),
            Value::Text(text) => text.to_string(),
            Value::Type(julia_type) => julia_type.to_string(),
            Value::Module(module) => self.cx.world.module(*module).name.to_string(),
            Value::Closure(closure) => closure.source.name.to_string(),
            Value::Syntax(node) => self.spelled(node),
            Value::Unknown(what) => return self.refuse_unknown(what),
            Value::Array(vector) if vector.shape.is_none() => {
                let element = vector.element.to_string();
                let is_plain =
                    ["Int64", "Float64", "Symbol", "String", "Char"].contains(&&*element);
                let items = self.listed(&vector.to_vec())?;
                format!("{}[{items}]", if is_plain && !items.is_empty() { "" } else { &element })
            }
            Value::Array(_) => return Ok(None),
            Value::Object(object) => {
                match (object.julia_type.definition(), &object.fields.borrow()[..]) {
                    _ if value.is_nothing() => "nothing".into(),
                    (Some(it), _) if it.category == Category::Function => it.name.to_string(),
                    (None, [only]) => format!("({},)", self.text_of(only, true)?),
                    (None, items) => format!("({})", self.listed(items)?),
                    (_, [Value::Number(code)]) if self.as_instance(value, "Char").is_some() => {
                        let character = char::from_u32(code.bits as u32).ok_or(Stop::Unable)?;
                        if is_shown { format!("'{character}'") } else { character.into() }
                    }
                    (_, [text]) if self.as_instance(value, "SubString").is_some() => {
                        self.text_of(text, is_shown)?
                    }
                    (_, [line, file]) if self.as_instance(value, "LineNumberNode").is_some() => {
                        format!(
                            "#= {}:{} =#",
                            self.text_of(file, false)?,
                            self.text_of(line, false)?
                        )
                    }
                    _ if ["Expr", "QuoteNode"]
                        .iter()
                        .any(|it| self.as_instance(value, it).is_some()) =>
                    {
                        let node = self.node(value, Context::shown(), self.span)?;
                        let text = self.spelled(&node);
                        if is_shown { format!(":({text})") } else { text }
                    }
                    _ => return Ok(None),
                }
            }
        }))
    }

    fn listed(&mut self, items: &[Value]) -> Outcome<String> {
        let texts = items.iter().map(|item| self.deeper_call(|this| this.text_of(item, true)));
        Ok(texts.collect::<Outcome<Vec<_>>>()?.join(", "))
    }

    /// The program prints it, at the place where Julia would.
    pub(super) fn print(&mut self, text: &str) -> Value {
        if self.task != Task::Quiet && !self.cx.expansion.is_complete {
            let text = Node::leaf(Head::Text(text.into()), self.span);
            self.output.push(Node::base_call("print", vec![text], self.span));
        }
        Value::nothing()
    }
}
