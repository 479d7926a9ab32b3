//! Reads the constructs that start with a keyword, and macro calls.

use std::rc::Rc;

use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};

use super::expression::keyword_to_assignment;
use super::literal::identifier;
use super::{Read, Reader, children, significant};
use crate::name::Name;
use crate::node::{Declaration, Head, Node};
use crate::span::Span;
use crate::tree::{Import, TypeKind};
use crate::{SyntaxError, quoted};

impl Reader<'_> {
    pub(super) fn statement(&self, element: &Element, parts: &[Element]) -> Read {
        let span = self.span(element);
        let refuse = |what, instead| Ok(Node::unsupported(what, instead, span));
        match (element.kind(), parts) {
            (K::BLOCK, _) => self.block(element),
            (K::BEGIN_EXPR, [_, block, _]) => Ok(Node { span, ..self.block(block)? }),
            // A docstring above `a; b` takes the whole line.
            (K::DOC, [text, line]) if line.kind() == K::TOPLEVEL_SEMICOLON => {
                let mut statements = significant(line);
                statements.retain(|it| it.kind() != K::SEMICOLON);
                let mut statements = self.expressions(&statements)?;
                if let Some(first) = statements.first_mut() {
                    let parts = vec![self.expression(text)?, first.take()];
                    *first = Node::new(Head::Documented, parts, span);
                }
                Ok(Node::new(Head::Block, statements, span))
            }
            (K::DOC, [text, target]) => self.node(Head::Documented, &[text, target], span),
            (K::IF_EXPR, [_, test, block, clauses @ .., _]) => {
                self.branch(test, block, clauses, span)
            }
            (K::WHILE_EXPR, [_, test, body, _]) => self.node(Head::While, &[test, body], span),
            (K::FOR_EXPR, [_, bindings, body, _]) => {
                let mut parts = self.bindings(bindings)?;
                parts.push(self.block(body)?);
                Ok(Node::new(Head::For, parts, span))
            }
            (K::LET_EXPR, [_, body, _]) => self.node(Head::Let, &[body], span),
            (K::LET_EXPR, [_, bindings, body, _]) => {
                let bindings = significant(bindings);
                let mut parts = self.separated(&bindings)?;
                parts.push(body);
                self.node(Head::Let, &parts, span)
            }
            (K::OUTER_BINDING, [_, target]) => self.node(Head::Outer, &[target], span),
            (K::RETURN_EXPR, [_]) => {
                Ok(Node::new(Head::Return, vec![Node::leaf(Head::Nothing, span)], span))
            }
            (K::RETURN_EXPR, [_, value]) => self.node(Head::Return, &[value], span),
            (K::BREAK_EXPR, [_]) => Ok(Node::leaf(Head::Break, span)),
            (K::CONTINUE_EXPR, [_]) => Ok(Node::leaf(Head::Continue, span)),
            (K::LOCAL_STMT, [_, what]) => {
                self.node(Head::Declare(Declaration::Local), &[what], span)
            }
            (K::GLOBAL_STMT, [_, what]) => {
                self.node(Head::Declare(Declaration::Global), &[what], span)
            }
            (K::CONST_STMT, [_, what]) => {
                self.node(Head::Declare(Declaration::Const), &[what], span)
            }
            (K::ARROW_EXPR, [parameters, _, body]) => self.arrow(parameters, body, span),
            (K::FUNCTION_DEF, [_, signature, _]) => self.node(Head::Method, &[signature], span),
            (K::FUNCTION_DEF, [_, signature, body, _]) => self.function(signature, body, span),
            (K::DO_EXPR, [call, _, body, _]) => self.do_block(call, &[], body, span),
            (K::DO_EXPR, [call, _, parameters, body, _]) => {
                self.do_block(call, &significant(parameters), body, span)
            }
            (K::STRUCT_DEF, [_, signature, body, _]) => {
                self.structure(TypeKind::Struct, signature, body, span)
            }
            (K::STRUCT_DEF, [_, _, signature, body, _]) => {
                self.structure(TypeKind::MutableStruct, signature, body, span)
            }
            (K::ABSTRACT_DEF, [_, _, signature, ..]) => {
                self.node(Head::Type(TypeKind::Abstract), &[signature], span)
            }
            (K::MODULE_DEF, [keyword, ..]) if self.text(keyword) == "baremodule" => {
                refuse("`baremodule`", "use `module`")
            }
            (K::MODULE_DEF, [_, name, body, _]) => {
                Ok(Node::new(Head::Module(self.path_name(name)), self.block(body)?.parts, span))
            }
            (K::USING_STMT | K::IMPORT_STMT, [_, rest @ ..]) => self.imports(element, rest),
            (K::EXPORT_STMT, [_, names @ ..]) => self.export(names, span),
            (K::PUBLIC_STMT, _) => Ok(Node::leaf(Head::Ignored, span)),
            (K::MACRO_CALL, [name, arguments @ ..]) => self.macro_call(name, arguments, span),
            (K::TRY_EXPR, [_, body, clauses @ .., _]) => self.attempt(body, clauses, span),
            (K::QUOTE_EXPR, [_, block, _]) => Ok(quoted(Node { span, ..self.block(block)? }, span)),
            (K::MACRO_DEF, [_, signature, body, _]) => {
                let mut node = self.node(Head::MacroDefinition, &[signature, body], span)?;
                if node.parts[0].name().is_some() {
                    node = Node::leaf(Head::Ignored, span);
                }
                Ok(node)
            }
            (K::CMD_LITERAL, _) => refuse("a command", "run it from Rust"),
            (K::PRIMITIVE_DEF, _) => refuse("`primitive type`", "use a struct with one field"),
            _ => Err(self.unexpected(element)),
        }
    }

    fn block(&self, block: &Element) -> Read {
        if block.kind() != K::BLOCK {
            return Err(self.unexpected(block));
        }
        let mut statements = Vec::new();
        let mut is_separated = true;
        for child in children(block) {
            let is_separator = matches!(child.kind(), K::NEWLINE | K::SEMICOLON);
            if !is_separator && !is_separated {
                return Err(self.unexpected(&child));
            }
            if !is_separator {
                statements.push(self.expression(&child)?);
            }
            is_separated = is_separator;
        }
        Ok(Node::new(Head::Block, statements, self.span(block)))
    }

    /// `try a catch e; b finally c end`. Each block is a scope.
    fn attempt(&self, body: &Element, clauses: &[Element], span: Span) -> Read {
        let scope =
            |block: &Element| Ok(Node::new(Head::Let, vec![self.block(block)?], self.span(block)));
        clauses.iter().try_fold(scope(body)?, |body, clause| {
            Ok(match (clause.kind(), &significant(clause)[..]) {
                (K::CATCH_CLAUSE, [_, name @ .., handler]) if name.len() <= 1 => {
                    let name = name.first().map(|name| self.expression(name)).transpose()?;
                    let name = name.unwrap_or(Node::leaf(Head::Nothing, span));
                    Node::new(Head::Catch, vec![body, name, scope(handler)?], span)
                }
                (K::FINALLY_CLAUSE, [_, cleanup]) => {
                    Node::new(Head::Finally, vec![body, scope(cleanup)?], span)
                }
                (K::ELSE_CLAUSE, [_, block]) if matches!(body.head, Head::Catch) => {
                    unless_caught(body, scope(block)?)
                }
                _ => return Err(self.unexpected(clause)),
            })
        })
    }

    /// `if a; b elseif c; d else e end`
    fn branch(&self, test: &Element, block: &Element, clauses: &[Element], span: Span) -> Read {
        let (test, block) = (self.expression(test)?, self.block(block)?);
        let otherwise = match clauses {
            [] => Node::leaf(Head::Nothing, span),
            [clause, rest @ ..] => match &significant(clause)[..] {
                [_, test, block] => {
                    self.branch(test, block, rest, Span { start: self.span(clause).start, ..span })?
                }
                [_, block] if rest.is_empty() => self.block(block)?,
                _ => return Err(self.unexpected(clause)),
            },
        };
        Ok(Node::new(Head::If, vec![test, block, otherwise], span))
    }

    /// `a in x, b = y`
    pub(super) fn bindings(&self, element: &Element) -> Read<Vec<Node>> {
        let mut parts = significant(element);
        parts.retain(|part| part.kind() != K::FOR_KW);
        parts.split(|part| part.kind() == K::COMMA).map(|it| self.binding(it, element)).collect()
    }

    fn binding(&self, parts: &[Element], whole: &Element) -> Read {
        match parts {
            [one] if one.kind() == K::ASSIGNMENT_EXPR => self.binding(&significant(one), whole),
            [target, sign, iterable] if matches!(self.text(sign), "in" | "=" | "∈") => {
                let span = Span { end: self.span(iterable).end, ..self.span(target) };
                self.node(Head::Binding, &[target, iterable], span)
            }
            _ => Err(SyntaxError::parse(
                self.span(whole),
                "invalid iteration: expected `in`, `=` or `∈`",
            )),
        }
    }

    /// `x -> x`, `(x, y; k) -> x`
    fn arrow(&self, parameters: &Element, body: &Element, span: Span) -> Read {
        Ok(Node::new(
            Head::Lambda,
            vec![self.parameters(parameters)?, self.expression(body)?],
            span,
        ))
    }

    fn parameters(&self, element: &Element) -> Read {
        let span = self.span(element);
        match (element.kind(), &significant(element)[..]) {
            (K::TUPLE_EXPR | K::PAREN_EXPR, [_, inner, _])
                if inner.kind() == K::WHERE_EXPR && self.text(inner).starts_with('(') =>
            {
                self.parameters(inner)
            }
            (K::TUPLE_EXPR | K::PAREN_EXPR | K::PAREN_BLOCK, _) => {
                Ok(Node::new(Head::Tuple, self.list(element)?, span))
            }
            (K::WHERE_EXPR, [inner, _, variables]) => {
                self.where_clause(self.parameters(inner)?, variables, span)
            }
            _ => self.node(Head::Tuple, &[element], span),
        }
    }

    /// `function f(x) x end`, `function (x) x end`, `function f end`
    fn function(&self, signature: &Element, body: &Element, span: Span) -> Read {
        let mut body = self.block(body)?;
        if let Some(signature) = self.anonymous_signature(signature) {
            return Ok(Node::new(Head::Lambda, vec![signature?, body], span));
        }
        let mut signature = self.expression(signature)?;
        // The parser takes `function f(x) :name` for a range, where Julia starts the body with a symbol.
        if let (Head::Call, [colon, call, word]) = (&signature.head, &mut signature.parts[..])
            && colon.is_named(":")
            && matches!(call.head, Head::Call)
            && let Some(name) = word.name()
        {
            body.parts.insert(0, Node::leaf(Head::Symbol(name), word.span));
            signature = call.take();
        }
        let is_bare =
            body.parts.is_empty() && !matches!(signature.signature_core().head, Head::Call);
        let parts = if is_bare { vec![signature] } else { vec![signature, body] };
        Ok(Node::new(Head::Method, parts, span))
    }

    /// `(x; k)::R where T`, as against `f(x)`.
    fn anonymous_signature(&self, element: &Element) -> Option<Read> {
        let span = self.span(element);
        Some(match (element.kind(), &significant(element)[..]) {
            (K::SIGNATURE, [inner]) => self.anonymous_signature(inner)?,
            (K::PAREN_EXPR, [_, inner, _])
                if matches!(inner.kind(), K::CALL_EXPR | K::WHERE_EXPR) =>
            {
                self.anonymous_signature(inner)?
            }
            (K::TUPLE_EXPR | K::PAREN_EXPR | K::PAREN_BLOCK, _) => self.parameters(element),
            (K::WHERE_EXPR, [inner, _, variables]) => self
                .anonymous_signature(inner)?
                .and_then(|inner| self.where_clause(inner, variables, span)),
            (K::TYPE_ANNOTATION, [inner, _, declared]) => {
                self.anonymous_signature(inner)?.and_then(|inner| {
                    Ok(Node::new(Head::Annotation, vec![inner, self.expression(declared)?], span))
                })
            }
            _ => return None,
        })
    }

    /// `map(v) do x; 2x end`
    fn do_block(&self, call: &Element, parameters: &[Element], body: &Element, span: Span) -> Read {
        let mut node = self.expression(call)?;
        let own = Span { start: node.span.end, ..span };
        let own = Span { start: own.end - self.source.slice(own).trim_start().len() as u32, ..own };
        let end = parameters.last().map_or(own.start + 2, |last| self.span(last).end);
        let parameters =
            self.node(Head::Tuple, &self.separated(parameters)?, Span { end, ..own })?;
        let closure = Node::new(Head::Lambda, vec![parameters, self.block(body)?], own);
        match node.head {
            Head::Call | Head::DotCall => node.parts.insert(1, closure),
            Head::Macro(_) => node.parts.insert(0, closure),
            _ => return Err(SyntaxError::parse(own, "`do` must follow a call")),
        }
        Ok(Node { span, ..node })
    }

    /// `struct Point{T} <: Shape; x::T end`
    fn structure(&self, kind: TypeKind, signature: &Element, body: &Element, span: Span) -> Read {
        Ok(Node::prefixed(
            Head::Type(kind),
            self.expression(signature)?,
            self.block(body)?.parts,
            span,
        ))
    }

    /// `using A, B.C`, `import A: b as c`
    fn imports(&self, element: &Element, parts: &[Element]) -> Read {
        let (is_using, span) = (element.kind() == K::USING_STMT, self.span(element));
        let node = |import, written: &Element| {
            let dollars = self.expressions(&interpolations(written))?;
            Ok(Node::new(Head::Import(Rc::new(import)), dollars, span))
        };
        if let [module, colon, names @ ..] = parts
            && colon.kind() == K::COLON
        {
            let mut pairs = Vec::new();
            for entry in self.separated(names)? {
                let import = self.import(entry, is_using)?;
                let [name] = import.path[..] else {
                    return Ok(Node::unsupported(
                        "a path after the colon of an import",
                        "put the modules before the colon",
                        span,
                    ));
                };
                pairs.push((name, import.alias.unwrap_or(name)));
            }
            return node(Import { names: Some(pairs), ..self.import(module, is_using)? }, element);
        }
        let imports =
            self.separated(parts)?.into_iter().map(|it| node(self.import(it, is_using)?, it));
        Ok(Node::new(Head::Block, imports.collect::<Read<_>>()?, span))
    }

    /// `..A.b as c`
    fn import(&self, element: &Element, is_using: bool) -> Read<Import> {
        let parts = significant(element);
        if let (K::IMPORT_ALIAS, [path, _, alias]) = (element.kind(), &parts[..]) {
            return Ok(Import {
                alias: Some(self.path_name(alias)),
                ..self.import(path, is_using)?
            });
        }
        let is_dots = |part: &&Element| self.text(part).bytes().all(|byte| byte == b'.');
        let dots = parts.iter().take_while(is_dots).map(|part| self.text(part).len()).sum();
        let names = parts.iter().filter(|part| !is_dots(part) && !is_punctuation(part));
        let path: Vec<_> = names.map(|part| self.path_name(part)).collect();
        if element.kind() != K::IMPORT_PATH || path.is_empty() {
            return Err(self.unexpected(element));
        }
        Ok(Import { is_using, dots, path, alias: None, names: None })
    }

    /// `a`, `:+`, `(==)`, `@m`, or the `.*` of `Base.*`.
    fn path_name(&self, element: &Element) -> Name {
        let text = self.text(element).trim();
        let is_name = |rest: &&str| !rest.is_empty() && text != "..";
        let text = text.strip_prefix(['.', ':']).filter(is_name).unwrap_or(text);
        identifier(text.trim_matches(['(', ')', ' ']))
    }

    /// `export f, +`
    fn export(&self, names: &[Element], span: Span) -> Read {
        let names =
            names.iter().filter(|name| !is_punctuation(name)).map(|name| match name.kind() {
                K::INTERPOLATION => self.expression(name),
                _ => Ok(Node::leaf(Head::Name(self.path_name(name)), self.span(name))),
            });
        Ok(Node::new(Head::Export, names.collect::<Read<_>>()?, span))
    }

    /// `@m a b`, `Base.@m(a, b)`
    fn macro_call(&self, name: &Element, arguments: &[Element], span: Span) -> Read {
        let name = self.text(name).replace("@.", "__dot__").replace('@', "");
        let mut arguments = match arguments {
            [list] if list.kind() == K::ARG_LIST => self.list(list)?,
            [list] if list.kind() == K::BRACES && name.ends_with("NamedTuple") => {
                self.list(list)?
            }
            _ => self.expressions(arguments)?,
        };
        arguments.iter_mut().for_each(keyword_to_assignment);
        Ok(Node::new(Head::Macro(identifier(&name)), arguments, span))
    }
}

/// Each `$name` in an import.
fn interpolations(element: &Element) -> Vec<Element> {
    match element.kind() {
        K::INTERPOLATION => vec![element.clone()],
        _ => children(element).flat_map(|child| interpolations(&child)).collect(),
    }
}

fn is_punctuation(element: &Element) -> bool {
    matches!(element.kind(), K::COMMA | K::LPAREN | K::RPAREN)
}

/// `try a catch; b else c end`. The `try` gives `nothing`, or its handler's value in a tuple.
pub fn unless_caught(mut attempt: Node, otherwise: Node) -> Node {
    let span = attempt.span;
    let (body, handler) = (attempt.parts[0].take(), attempt.parts[2].take());
    attempt.parts[0] = Node::new(Head::Block, vec![body, Node::leaf(Head::Nothing, span)], span);
    attempt.parts[2] = Node::new(Head::Tuple, vec![handler], span);
    let outcome = Node::named("#handled", span);
    let call = |name| Node::base_call(name, vec![outcome.clone()], span);
    let choice = Node::new(Head::If, vec![call("isnothing"), otherwise, call("first")], span);
    Node::new(Head::Let, vec![Node::new(Head::Assign, vec![outcome, attempt], span), choice], span)
}
