//! Goes through the top level in order, since a statement may use the macros of those before it.

use super::evaluate::{Outcome, Value};
use super::globals::Role;
use super::{Expander, Task, startup};
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::node::{Declaration, Head, Node};
use crate::syntax::{self, big_literals, goto};

impl Expander<'_> {
    pub(super) fn statements(&mut self, statements: Vec<Node>) {
        statements.into_iter().for_each(|statement| self.statement(statement));
    }

    /// Adds to the output what it comes to.
    pub(super) fn statement(&mut self, mut node: Node) {
        self.cx.world.focus = node.span;
        self.expand_outermost(&mut node);
        let span = node.span;
        let outcome = match (&node.head, &mut node.parts[..]) {
            (Head::Block, parts @ [_, ..]) if !parts.iter().any(is_label) => {
                let constants = big_literals::take_out(&mut node, self.output.len());
                return self.statements([constants, node.parts].concat());
            }
            (&Head::Module(name), _) => {
                let inner = self.path.iter().copied().chain([name]).collect();
                let outer = std::mem::replace(&mut self.path, inner);
                self.log(&Node::leaf(Head::Ignored, span), Role::Definition);
                node.parts = self.apart(node.parts);
                node.parts.extend(startup::initialiser_call(&node.parts));
                self.path = outer;
                return self.output.push(node);
            }
            (Head::Documented, [text, target]) => {
                return self.documented(text.take(), target.take());
            }
            (Head::Call, [callee, path]) if callee.is_named("include") => {
                self.include(path.take(), span)
            }
            (Head::If | Head::And | Head::Or, _) => self.conditional(node),
            _ => self.simple_statement(node),
        };
        outcome.unwrap_or_else(|stop| self.report(stop));
    }

    /// What the statements come to, in a list of their own.
    fn apart(&mut self, statements: Vec<Node>) -> Vec<Node> {
        let outer = std::mem::take(&mut self.output);
        self.statements(statements);
        std::mem::replace(&mut self.output, outer)
    }

    fn documented(&mut self, text: Node, target: Node) {
        // A bare name, a quoted macro or a signature is only being described.
        if let Head::Name(_) | Head::Property(_) | Head::Call | Head::Quote(_) =
            target.signature_core().head
        {
            return;
        }
        let mut made = self.apart(vec![target]);
        let first = made.iter().position(|it| matches!(it.head, Head::Method | Head::Type(_)));
        if let Some(index) = first.or(made.len().checked_sub(1))
            && !matches!(made[index].head, Head::Call | Head::Documented)
        {
            let span = made[index].span;
            made[index] = Node::new(Head::Documented, vec![text, made[index].take()], span);
        }
        self.output.extend(made);
    }

    fn include(&mut self, mut path: Node, span: Span) -> Outcome<()> {
        self.expand(&mut path);
        let written = match &path.head {
            Head::Text(text) => text.clone(),
            _ => match self.computed(&path)? {
                Value::Text(text) => text,
                _ => return Err(Problem::new(path.span, "TypeError: a path is a string").into()),
            },
        };
        let source = self.cx.world.read_included(&written, span, &self.including);
        let source = source.map_err(|message| Problem::new(span, message))?;
        let text = source.text.clone();
        let (statements, errors) = syntax::read(self.cx.world.sources.add(source, true), &text);
        self.errors.extend(errors);
        self.including.push(span);
        let statements = self.apart(statements);
        self.including.pop();
        self.output.push(Node::new(Head::Included, statements, span));
        Ok(())
    }

    /// The value of expanded code that the program will not run.
    pub(super) fn computed(&mut self, node: &Node) -> Outcome {
        let span = node.span;
        self.log(&Node::new(Head::Tuple, vec![node.clone()], span), Role::Build);
        self.running(Task::Macro, span, |this| this.evaluate(node))
    }

    /// Definitions under a condition take effect only if it holds, so it is decided now if it can be.
    fn conditional(&mut self, mut node: Node) -> Outcome<()> {
        let must_decide = node.parts[1..].iter().any(|arm| has_in_own_scope(arm, &needs_build));
        if !must_decide && !node.parts[1..].iter().any(|it| has_in_own_scope(it, &is_definition)) {
            return self.simple_statement(node);
        }
        self.expand(&mut node.parts[0]);
        let outcome = (must_decide || self.is_about_constants(&node.parts[0]))
            .then(|| self.decided(&mut node));
        match outcome {
            Some(Ok(arm)) => self.statement(arm),
            Some(Err(stop)) if must_decide => return Err(stop),
            _ => return self.simple_statement(node),
        }
        Ok(())
    }

    /// The arm of an `if`, `&&` or `||` that its expanded condition chooses.
    pub(super) fn decided(&mut self, node: &mut Node) -> Outcome<Node> {
        let test = node.parts[0].span;
        let holds = self.computed(&node.parts[0])?.as_bool();
        let holds =
            holds.ok_or_else(|| Problem::new(test, "TypeError: a condition is a `Bool`"))?;
        Ok(match (&node.head, holds) {
            (Head::If | Head::And, true) | (Head::Or, false) => node.parts[1].take(),
            (Head::If, false) => node.parts[2].take(),
            _ => Node::leaf(Head::Number(julia_program::Scalar::bool(holds)), node.span),
        })
    }

    fn simple_statement(&mut self, mut node: Node) -> Outcome<()> {
        self.expand_fully(&mut node);
        self.statements(big_literals::take_out(&mut node, self.output.len()));
        let is_definition = matches!(node.head, Head::Method | Head::Type(_));
        if !is_definition && !self.is_eval(&node) {
            self.replace_evals(&mut node)?;
        }
        if is_definition {
            self.cx.expansion.has_evaluating_function |= self.has_eval(&node);
        } else if self.reaches_eval(&node) {
            let place = self.log(&node, Role::Build);
            return self.running(Task::Statement, node.span, |this| this.run_logged(place));
        }
        self.log(&node, if is_definition { Role::Definition } else { Role::Statement });
        self.output.push(node);
        Ok(())
    }

    /// Puts its code in the place of each `eval` that runs exactly once, as in `f = eval(code)`.
    fn replace_evals(&mut self, node: &mut Node) -> Outcome<()> {
        use Head::{And, Catch, Finally, For, If, Lambda, Let, Method, Or, Stage, While};
        if let And | Catch | Finally | For | If | Lambda | Let | Method | Or | Stage | While =
            node.head
        {
            return Ok(());
        }
        node.parts.iter_mut().try_for_each(|part| self.replace_evals(part))?;
        if self.is_eval(node) && node.parts.len() == 2 {
            let code = self.computed(&node.parts[1])?;
            *node = self.running(Task::Macro, node.span, |this| this.code(&code))?;
            self.expand_fully(node);
        }
        Ok(())
    }

    /// Expands a whole statement, or a generated body.
    pub(super) fn expand_fully(&mut self, node: &mut Node) {
        self.expand(node);
        if self.has_labels && node.contains(&is_label) {
            goto::structure(node, &mut self.cx.expansion.name_count);
        }
    }

    /// `eval(code)`. A definition or a statement is added to the program.
    pub(super) fn eval(&mut self, module: crate::world::ModuleId, code: &Value) -> Outcome {
        if let &Value::Symbol(name, _) = code {
            return self.global(module, name);
        }
        if self.as_expression(code).is_none() {
            return Ok(self.unquoted(code));
        }
        if module != self.module() {
            let instead = "call it from the module that is to get the definitions";
            return self.unsupported("`eval` in another module", instead);
        }
        let mut node = self.code(code)?;
        let is_effect = has_in_own_scope(&node, &|it| is_definition(it) || is_assignment(it));
        if self.task != Task::Statement && !is_effect {
            self.expand_fully(&mut node);
            return self.evaluate(&node);
        }
        if self.task == Task::Quiet || self.cx.expansion.is_complete {
            return self.unsupported("a definition by `eval` here", "move it to top level");
        }
        self.statement(node);
        self.catch_up();
        Ok(Value::Unknown("the result of an `eval` in a loop or a function"))
    }
}

fn is_label(node: &Node) -> bool {
    matches!(node.head, Head::Label(_)) || is_macro(node, "label")
}

fn is_macro(node: &Node, text: &str) -> bool {
    matches!(node.head, Head::Macro(name) if &*name.text() == text)
}

fn is_assignment(node: &Node) -> bool {
    matches!(node.head, Head::Assign | Head::Update(_) | Head::Declare(_))
}

fn is_definition(node: &Node) -> bool {
    use Head::{Declare, Export, Import, Method, Type};
    matches!(node.head, Method | Type(_) | Import(_) | Export | Declare(Declaration::Const))
        || needs_build(node)
}

/// Only the build can do this.
fn needs_build(node: &Node) -> bool {
    match node.view() {
        (Head::MacroDefinition | Head::Module(_), _) => true,
        (Head::Call, [callee, _]) => callee.is_named("include"),
        _ => is_macro(node, "eval"),
    }
}

/// Whether the test holds for a statement that runs in the scope of `node`.
fn has_in_own_scope(node: &Node, test: &dyn Fn(&Node) -> bool) -> bool {
    use Head::{And, Block, Documented, If, Macro, Or};
    test(node)
        || matches!(node.head, Block | If | And | Or | Documented | Macro(_))
            && node.parts.iter().any(|part| has_in_own_scope(part, test))
}
