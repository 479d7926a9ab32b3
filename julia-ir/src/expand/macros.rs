//! Expands the macros in the user's code: the user's own, those of the prelude, and the built-in.

use std::rc::Rc;

use super::convert::Context;
use super::evaluate::{Outcome, Stop, Target, Value};
use super::hygiene::{Mark, split_mark};
use super::{Expander, Task};
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::node::{Head, Node};
use crate::syntax::{self, macros};
use crate::world::Binding;

impl Expander<'_> {
    /// A module is left for `statement`, and a docstring is never evaluated.
    pub(super) fn expand(&mut self, node: &mut Node) {
        self.expand_outermost(node);
        match node.head {
            Head::Module(_) => return,
            Head::MacroDefinition => macros::as_method(node),
            _ => {}
        }
        let skipped = usize::from(matches!(node.head, Head::Documented));
        node.parts.iter_mut().skip(skipped).for_each(|part| self.expand(part));
        self.spell_printed_code(node);
    }

    pub(super) fn expand_outermost(&mut self, node: &mut Node) {
        while let Head::Macro(name) = node.head {
            let span = node.span;
            *node = self.applied(name, node.take().parts, span).unwrap_or_else(|stop| {
                self.report(stop);
                Node::leaf(Head::Ignored, span)
            });
        }
    }

    /// Code has no value at run time, but a macro often quotes its argument only to print it.
    fn spell_printed_code(&self, node: &mut Node) {
        let is_code = |it: &Node| matches!(it.view(), (Head::Quote(_), []));
        let prints = |callee: &Node| {
            ["print", "println", "string", "error"].iter().any(|name| callee.is_named(name))
        };
        if !node.parts.iter().any(is_code)
            || !matches!(node.view(), (Head::Call, [callee, ..]) if prints(callee))
                && !matches!(node.head, Head::Interpolation)
        {
            return;
        }
        for part in &mut node.parts {
            if let (Head::Quote(code), []) = part.view() {
                part.head = Head::Text(self.spelled(code).into());
            }
        }
    }

    pub(super) fn spelled(&self, node: &Node) -> String {
        let file = node.span.file;
        syntax::spelled(node, syntax::Source::whole(file, &self.cx.world.sources.get(file).text))
    }

    fn applied(&mut self, written: Name, arguments: Vec<Node>, span: Span) -> Outcome<Node> {
        let text = written.text();
        let (name, mark) = split_mark(&text);
        let Some(function) = self.macro_named(name, mark) else {
            return self.built_in(name.rsplit('.').next().unwrap_or(name), arguments, span);
        };
        // The names in the arguments have their marks already.
        let values = self.running(Task::Macro, span, |this| Ok(this.quoted_all(&arguments)))?;
        self.expansion(&function, name, values, None, span)
    }

    /// The macro of this name, such as `M.twice`, unless it is built in.
    pub(super) fn macro_named(&mut self, path: &str, mark: Option<usize>) -> Option<Value> {
        let (modules, name) = path.rsplit_once('.').unwrap_or(("", path));
        let name = Name::new(&format!("@{name}"));
        if self.cx.expansion.methods.contains_key(&name) {
            self.catch_up();
            let home = mark.and_then(|mark| self.cx.expansion.marks.get(mark)?.home.clone());
            let world = &mut self.cx.world;
            let start = world.module_at(home.as_ref().unwrap_or(&self.path));
            let mut modules = modules.split_terminator('.');
            let module = modules.try_fold(start, |outer, inner| {
                match world.lookup(outer, Name::new(inner)) {
                    Some(Binding::Module(inner)) => Some(inner),
                    _ => None,
                }
            });
            if let Some(module) = module.filter(|&it| world.lookup(it, name).is_some()) {
                return self.global(module, name).ok();
            }
        }
        self.has_substitute(name).then_some(Value::Library(name))
    }

    /// Calls a macro, and gives its code fully expanded. `outer` marks the names that it escapes.
    pub(super) fn expansion(
        &mut self,
        function: &Value,
        name: &str,
        given: Vec<Value>,
        outer: Option<usize>,
        span: Span,
    ) -> Outcome<Node> {
        let outcome = self.running(Task::Macro, span, |this| {
            let mut arguments = vec![this.line_at(span), Value::Module(this.module())];
            arguments.extend(given);
            let Some(target) = this.macro_method(function, &arguments) else {
                let types = this.listed_types(&arguments[2..]);
                return this.error(format!("MethodError: no method accepts @{name}({types})"));
            };
            let code = this.run(&target, function, &arguments, &[])?;
            let world = &this.cx.world;
            let home = world.module(target.module).is_user.then(|| world.path_of(target.module));
            let mark = this.cx.expansion.marks.len();
            this.cx.expansion.marks.push(Mark { outer, home: home.map(Rc::from) });
            this.span = span;
            this.deeper_call(|this| {
                let mut node = this.node(&code, Context::marked(mark), span)?;
                this.expand(&mut node);
                this.resolve(&mut node, mark);
                Ok(node)
            })
        });
        outcome.map_err(|stop| self.in_expansion(stop, name, span))
    }

    fn macro_method(&mut self, function: &Value, arguments: &[Value]) -> Option<Target> {
        match *function {
            Value::Library(name) => self.substitute(name, arguments, false),
            _ => self.method_for(function, arguments, false).ok()?.source(),
        }
    }

    /// What a macro throws is most likely about its arguments, so that is blamed on its use.
    fn in_expansion(&self, stop: Stop, name: &str, span: Span) -> Stop {
        let is_thrown = matches!(stop, Stop::Thrown(_));
        let problem = self.problem_of(stop);
        let position = |span| self.cx.world.sources.position(span);
        if problem.span == span || !problem.notes.is_empty() {
            problem.into()
        } else if is_thrown {
            let note = format!("`@{name}` throws this at {}", position(problem.span));
            Problem { span, ..problem }.with_note(note).into()
        } else {
            problem.with_note(format!("in the expansion of `@{name}` at {}", position(span))).into()
        }
    }

    fn built_in(&mut self, name: &str, mut arguments: Vec<Node>, span: Span) -> Outcome<Node> {
        let text = |path: &std::path::Path| Head::Text(path.to_string_lossy().into());
        let file = || self.cx.world.sources.get(span.file).path();
        let head = match (name, &mut arguments[..]) {
            ("eval", [module @ .., code]) if module.len() <= 1 => {
                *code = syntax::quoted(code.take(), span);
                return Ok(Node::base_call("eval", arguments, span));
            }
            ("static", [code]) if matches!(code.head, Head::If | Head::And | Head::Or) => {
                return self.chosen(code.take());
            }
            ("generated", [method]) => {
                self.expand(method);
                if matches!(method.view(), (Head::Method, [_, _])) {
                    return Ok(macros::generated(method.take()));
                }
                let message = "syntax: `@generated` needs the definition of a method";
                return Err(Problem::new(span, message).into());
            }
            ("__LINE__", []) => return Ok(Node::int(self.cx.world.sources.line(span), span)),
            ("__FILE__", []) => text(&file()),
            ("__DIR__", []) => text(file().parent().unwrap_or("".as_ref())),
            ("__MODULE__", []) => return Ok(super::hygiene::module_node(&self.path, span)),
            _ => {
                self.has_labels |= name == "label";
                let text = self.cx.world.sources.get(span.file).text.clone();
                let source = syntax::Source::whole(span.file, &text);
                return Ok(macros::apply(name, arguments, span, source).map_err(Problem::from)?);
            }
        };
        Ok(Node::leaf(head, span))
    }

    /// `@static if a; b elseif c; d end`
    fn chosen(&mut self, mut node: Node) -> Outcome<Node> {
        self.expand(&mut node.parts[0]);
        let arm = self.decided(&mut node)?;
        let is_elseif = matches!(arm.head, Head::If)
            && self.cx.world.sources.text(arm.span).starts_with("elseif");
        if is_elseif { self.chosen(arm) } else { Ok(arm) }
    }
}
