//! Code that gives a value, for the values that are interpolated into code.

use std::rc::Rc;

use super::Context;
use crate::budget;
use crate::expand::Expander;
use crate::expand::evaluate::{Outcome, Value};
use crate::expand::hygiene::module_node;
use crate::name::Name;
use crate::span::Span;
use crate::syntax::node::{Access, Head, Node};
use crate::types::{Category, Definition, Type, TypeKind};
use crate::world::{Binding, ModuleId};

impl Expander<'_> {
    pub(super) fn embedded(
        &mut self,
        value: &Value,
        context: Context,
        span: Span,
    ) -> Outcome<Node> {
        self.spend(budget::TOKEN)?;
        let head = match value {
            &Value::Number(number) => Head::Number(number),
            &Value::Symbol(name, _) => Head::Symbol(name),
            Value::Text(text) => Head::Text(text.clone()),
            &Value::Library(name) => Head::Base(name),
            Value::Intrinsic(name) => Head::Base(match &*name.text() {
                "identical" => Name::new("==="),
                "is_subtype" => Name::new("<:"),
                _ => *name,
            }),
            Value::Type(it) if context.is_shown => Head::Name(Name::new(&it.to_string())),
            Value::Type(it) => return Ok(self.type_node(it, span)),
            &Value::Module(module) => return Ok(self.module_node(module, span)),
            Value::Syntax(node) => Head::Quote(node.clone()),
            Value::Closure(_) => {
                let instead = "quote the function's code, or give the function a name";
                return self.unsupported("a closure as a value in generated code", instead);
            }
            Value::Unknown(what) => return self.refuse_unknown(what),
            _ if value.is_nothing() => Head::Nothing,
            _ if self.as_expression(value).is_some() => {
                Head::Quote(Rc::new(self.node(value, context.inert(), span)?))
            }
            Value::Object(_) if value.has_identity() && self.cx.expansion.is_complete => {
                let what = "a mutable struct as a value in the code of a generated function";
                return self.unsupported(what, "make it a constant, and write its name there");
            }
            // All runs of the code share one that is mutable.
            _ if value.has_identity() && !context.is_shown && !self.cx.expansion.is_complete => {
                if let Some((home, name)) = self.constant_holding(value) {
                    return Ok(self.global_node(&home, name, span));
                }
                let code = self.deeper_call(|this| this.construction(value, context, span))?;
                return Ok(self.add_constant(code, value));
            }
            Value::Array(_) | Value::Object(_) => {
                return self.deeper_call(|this| this.construction(value, context, span));
            }
        };
        Ok(Node::leaf(head, span))
    }

    fn construction(&mut self, value: &Value, context: Context, span: Span) -> Outcome<Node> {
        let julia_type = self.type_of(value);
        let is_table = ["Dict", "Set"].iter().any(|name| self.as_instance(value, name).is_some());
        let parts = match value {
            Value::Object(object) if !is_table => object.fields.borrow().clone(),
            _ => self.items(value)?,
        };
        let parts = parts.iter().map(|part| self.embedded(part, context, span));
        let mut parts = parts.collect::<Outcome<Vec<_>>>()?;
        if julia_type.is_named_tuple() {
            for (part, name) in parts.iter_mut().zip(julia_type.field_names()) {
                let name = Node::leaf(Head::Name(name), span);
                *part = Node::new(Head::Keyword, vec![name, part.take()], span);
            }
            parts = vec![Node::new(Head::Parameters, parts, span)];
        }
        Ok(match (value, julia_type.definition()) {
            _ if julia_type.is_tuple() || julia_type.is_named_tuple() => {
                Node::new(Head::Tuple, parts, span)
            }
            (Value::Array(_), _) if context.is_shown => Node::base_call("vect", parts, span),
            (Value::Array(array), _) => {
                let element = self.type_node(&array.element, span);
                let vector = Node::prefixed(Head::Index(Access::Get), element, parts, span);
                let sizes = array.sizes().into_iter().map(|size| Node::int(size, span));
                let sizes = Node::new(Head::Tuple, sizes.collect(), span);
                match sizes.parts.len() {
                    1 => vector,
                    _ => Node::base_call("reshape", vec![vector, sizes], span),
                }
            }
            (_, Some(function)) if function.category == Category::Function => {
                self.definition_node(function, span)
            }
            _ if self.as_instance(value, "Char").is_some() => Node::base_call("Char", parts, span),
            _ if context.is_shown => Node::named(&self.text_of(value, true)?, span),
            _ if is_table => {
                let parts =
                    vec![self.type_node(&julia_type, span), Node::new(Head::Tuple, parts, span)];
                Node::new(Head::Call, parts, span)
            }
            _ => Node::prefixed(Head::New, self.type_node(&julia_type, span), parts, span),
        })
    }

    fn module_node(&self, module: ModuleId, span: Span) -> Node {
        let world = &self.cx.world;
        match world.module(module).is_user {
            true => module_node(&world.path_of(module), span),
            false => Node::leaf(Head::Global(world.module(module).name), span),
        }
    }

    /// `module.name`
    pub(super) fn member_node(&self, module: ModuleId, name: Name, span: Span) -> Node {
        match module {
            ModuleId::BASE => Node::leaf(Head::Base(name), span),
            _ if self.cx.world.module(module).is_user => {
                self.global_node(&self.cx.world.path_of(module), name, span)
            }
            _ => Node::new(Head::Property(name), vec![self.module_node(module, span)], span),
        }
    }

    /// The name of a function or of a type. The world in which it was found does not last.
    fn definition_node(&mut self, definition: &Rc<Definition>, span: Span) -> Node {
        let (name, here) = (definition.name, self.module());
        let mut means_it = |module| {
            self.cx.world.lookup(module, name).is_some()
                && self.global(module, name).is_ok_and(|value| {
                    let julia_type = match value {
                        Value::Type(it) => it,
                        _ => self.type_of(&value),
                    };
                    julia_type.definition() == Some(definition)
                })
        };
        if let Some(module) = [ModuleId::BASE, here].into_iter().find(|&it| means_it(it)) {
            return self.member_node(module, name, span);
        }
        let mut owners = self.cx.world.modules_defining(name).into_iter();
        let owner = owners.find(|&module| match self.global(module, name) {
            Ok(Value::Type(it)) => it.definition() == Some(definition),
            Ok(value) => self.type_of(&value).definition() == Some(definition),
            Err(_) => false,
        });
        self.member_node(owner.unwrap_or(here), name, span)
    }

    fn type_node(&mut self, julia_type: &Type, span: Span) -> Node {
        if self.cx.expansion.is_complete {
            // The world is the last, so the type itself will do. A closure's has no other name.
            let (name, module) = (self.made_up_name("type"), self.module());
            self.cx.world.bind(module, name, Binding::BuiltinType(julia_type.clone()));
            return Node::leaf(Head::Global(name), span);
        }
        let variable_node = |name: Name| Node::named(&format!("{name}#variable"), span);
        let (head, parameters) = match julia_type.kind() {
            _ if let Some(it) =
                julia_type.definition().filter(|it| Type::generic(it) == *julia_type) =>
            {
                let name = self.definition_node(it, span);
                let is_function = it.category == Category::Function;
                return if is_function {
                    Node::base_call("typeof", vec![name], span)
                } else {
                    name
                };
            }
            TypeKind::Any => return Node::base("Any", span),
            &TypeKind::Number(number) => return Node::leaf(Head::Number(number), span),
            &TypeKind::Symbol(name) => return Node::leaf(Head::Symbol(name), span),
            TypeKind::Size(_) => return Node::unsupported("this size", "use a constant", span),
            TypeKind::Variable(variable) => return variable_node(variable.name),
            TypeKind::Where(variable, body) => {
                let [lower, upper, body] =
                    [&variable.lower, &variable.upper, body].map(|it| self.type_node(it, span));
                let sign = || Node::named("<:", span);
                let bounds = vec![lower, sign(), variable_node(variable.name), sign(), upper];
                let bounds = Node::new(Head::Comparison, bounds, span);
                return Node::new(Head::Where, vec![body, bounds], span);
            }
            TypeKind::Values(parts) => {
                let parts = parts.iter().map(|part| self.type_node(part, span));
                return Node::new(Head::Tuple, parts.collect(), span);
            }
            TypeKind::Named(definition, parts) => {
                (self.definition_node(definition, span), parts.clone())
            }
            TypeKind::Union(parts) => (Node::base("Union", span), parts.clone()),
            TypeKind::Tuple(parts) => (Node::base("Tuple", span), parts.clone()),
            TypeKind::Vararg { element, count } => (
                Node::base("Vararg", span),
                std::iter::once(element).chain(count).cloned().collect(),
            ),
        };
        let parameters = parameters.iter().map(|it| self.type_node(it, span)).collect();
        Node::prefixed(Head::Curly, head, parameters, span)
    }
}
