//! From the `Expr`s of control flow, definitions and macro calls to nodes.

use std::rc::Rc;

use super::to_node::{Builder, Context};
use crate::expand::evaluate::{Outcome, Value};
use crate::expand::hygiene::split_mark;
use crate::name::Name;
use crate::problem::Problem;
use crate::syntax::node::{Declaration, Head, Node};
use crate::syntax::sugar;
use crate::syntax::tree::{Import, TypeKind};

/// The built-in macros that must see the macros within them unexpanded.
const REWRITERS: &[&str] = &["__dot__", "views", "static"];
/// Those whose `name = value` arguments are options.
const WITH_OPTIONS: &[&str] =
    &["info", "warn", "error", "debug", "test", "test_broken", "test_skip", "testset", "layer"];

impl Builder<'_, '_> {
    pub(super) fn statement(&mut self, head: &str, values: &[Value]) -> Outcome<Node> {
        let (head, parts) = match (head, values) {
            ("if" | "elseif", [_, _] | [_, _, _]) => {
                let mut parts = self.all(values)?;
                if let (Head::Block, [test]) = (&parts[0].head.clone(), &mut parts[0].parts[..]) {
                    parts[0] = test.take();
                }
                parts.resize_with(3, || Node::leaf(Head::Nothing, self.span));
                (Head::If, parts)
            }
            ("for" | "let", [bindings, body]) => {
                let mut parts = self.statements(bindings)?;
                if head == "for" {
                    parts = self.as_bindings(parts)?;
                }
                parts.push(self.one(body)?);
                (if head == "for" { Head::For } else { Head::Let }, parts)
            }
            ("try", [body, name, handler, rest @ ..]) if rest.len() <= 2 => {
                return self.attempt(body, name, handler, rest);
            }
            ("function" | "->", [signature, body]) => {
                let signature = self.one(signature)?;
                let is_named = matches!(signature.signature_core().head, Head::Call);
                let (head, signature) = match head {
                    "->" => (Head::Lambda, as_parameters(signature)),
                    _ => (if is_named { Head::Method } else { Head::Lambda }, signature),
                };
                (head, vec![signature, self.one(body)?])
            }
            ("macro", [_, _]) => (Head::MacroDefinition, self.all(values)?),
            ("do", [call, closure]) => {
                if let Some(mut values) = self.arguments_of(call, "macrocall") {
                    values.insert(values.len().min(2), closure.clone());
                    return self.statement("macrocall", &values);
                }
                let mut call = self.one(call)?;
                call.parts.insert(call.parts.len().min(1), self.one(closure)?);
                (call.head, call.parts)
            }
            ("local" | "global" | "const", [_, ..]) => {
                let kind = match head {
                    "local" => Declaration::Local,
                    "global" => Declaration::Global,
                    _ => Declaration::Const,
                };
                let parts = self.all(values)?.into_iter();
                let mut parts: Vec<_> =
                    parts.map(|it| self.make(Head::Declare(kind), vec![it])).collect();
                if parts.len() == 1 {
                    return Ok(parts.remove(0));
                }
                (Head::Block, parts)
            }
            ("struct", [is_mutable, signature, members]) => {
                let is_mutable = is_mutable.as_bool() == Some(true);
                let kind = if is_mutable { TypeKind::MutableStruct } else { TypeKind::Struct };
                let mut parts = self.statements(members)?;
                parts.insert(0, self.one(signature)?);
                (Head::Type(kind), parts)
            }
            ("module", [_, name, body]) if let (Value::Symbol(name, _), _) = self.peeled(name) => {
                self.context = Context { mark: None, keeps_macros: true, ..self.context };
                let (body, _) = self.peeled(body);
                (Head::Module(name), self.statements(&body)?)
            }
            ("export", _) => {
                let names: Vec<_> = values.iter().map(|it| self.peeled(it).0).collect();
                self.context.mark = None;
                (Head::Export, self.all(&names)?)
            }
            ("using" | "import", [Value::Syntax(whole), names @ ..])
                if let Head::Import(import) = &whole.head =>
            {
                (Head::Import(Rc::new(self.filled(import, names)?)), Vec::new())
            }
            ("macrocall", [name, _, arguments @ ..]) => return self.macro_call(name, arguments),
            _ => {
                let count = values.len();
                let what = format!("an `Expr` with the head `{head}` and {count} arguments");
                return Err(
                    Problem::unsupported(self.span, what, "quote the code to build it").into()
                );
            }
        };
        Ok(self.make(head, parts))
    }

    fn attempt(
        &mut self,
        body: &Value,
        name: &Value,
        handler: &Value,
        rest: &[Value],
    ) -> Outcome<Node> {
        let mut scope = |value: &Value| match value.as_bool() {
            Some(false) => Ok(None),
            _ => self.with(Head::Let, std::slice::from_ref(value)).map(Some),
        };
        let (body, handler) = (scope(body)?, scope(handler)?);
        let mut rest = rest.iter().map(scope).collect::<Outcome<Vec<_>>>()?.into_iter();
        let (cleanup, otherwise) = (rest.next().flatten(), rest.next().flatten());
        let Some(mut node) = body else { return self.invalid("a `try` needs a body") };
        if let Some(handler) = handler {
            let name =
                self.one(&if name.as_bool().is_some() { Value::nothing() } else { name.clone() })?;
            node = self.make(Head::Catch, vec![node, name, handler]);
            node = otherwise.into_iter().fold(node, sugar::unless_caught);
        }
        Ok(cleanup.into_iter().fold(node, |body, it| self.make(Head::Finally, vec![body, it])))
    }

    /// The import with these names in the place of each `$`.
    fn filled(&self, import: &Import, values: &[Value]) -> Outcome<Import> {
        let (mut import, mut values) = (import.clone(), values.iter());
        let mut fill = |name: &mut Name| {
            if name.text().starts_with('$') {
                let Some((Value::Symbol(given, _), _)) = values.next().map(|it| self.peeled(it))
                else {
                    return self.invalid("only a symbol can be imported");
                };
                *name = given;
            }
            Ok(())
        };
        import.path.iter_mut().try_for_each(&mut fill)?;
        for (name, alias) in import.names.iter_mut().flatten() {
            let is_renamed = name != alias;
            fill(name)?;
            if is_renamed { fill(alias)? } else { *alias = *name }
        }
        import.alias.iter_mut().try_for_each(fill)?;
        Ok(import)
    }

    /// The `A.m` of `A.@m`.
    fn macro_path(&self, value: &Value) -> Option<String> {
        let value = self.expander.unquoted(&self.peeled(value).0);
        match &value {
            Value::Symbol(name, _) => Some(name.text().trim_start_matches('@').into()),
            Value::Module(module) => Some(self.expander.cx.world.module(*module).name.to_string()),
            _ => {
                let reference = self.expander.as_instance(&value, "GlobalRef");
                let parts = reference.map(|it| it.fields.borrow().clone());
                let [module, name] = &parts.or_else(|| self.arguments_of(&value, "."))?[..] else {
                    return None;
                };
                Some(format!("{}.{}", self.macro_path(module)?, self.macro_path(name)?))
            }
        }
    }

    fn macro_call(&mut self, name: &Value, arguments: &[Value]) -> Outcome<Node> {
        let Some(path) = self.macro_path(name) else {
            return self.invalid("this is no macro's name");
        };
        let Context { mark, quotes, keeps_macros, .. } = self.context;
        if quotes == 0
            && !keeps_macros
            && let Some(function) = self.expander.macro_named(&path, mark)
        {
            return self.expander.expansion(&function, &path, arguments.to_vec(), mark, self.span);
        }
        let head = Head::Macro(self.context.name(Name::new(&path)));
        let name = path.rsplit('.').next().unwrap_or_default();
        self.context.keeps_macros |= REWRITERS.contains(&name);
        self.context.quotes += usize::from(name == "eval");
        let mut parts = self.all(arguments)?;
        for option in parts.iter_mut().skip(1).filter(|_| WITH_OPTIONS.contains(&name)) {
            if let (Head::Assign, [Node { head: Head::Name(key), .. }, _]) =
                (&option.head, &mut option.parts[..])
            {
                *key = Name::new(split_mark(&key.text()).0);
            }
        }
        Ok(self.make(head, parts))
    }
}

/// The list of parameters that stands before `->`.
fn as_parameters(mut node: Node) -> Node {
    let span = node.span;
    match (&node.head, &mut node.parts[..]) {
        (Head::Tuple, _) => node,
        (Head::Where, [inner, ..]) => {
            *inner = as_parameters(inner.take());
            node
        }
        _ => Node::new(Head::Tuple, vec![node], span),
    }
}
