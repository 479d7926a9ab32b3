//! Reads operators, calls and lists.

use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};

use super::literal::identifier;
use super::{Read, Reader, significant};
use crate::SyntaxError;
use crate::node::{Access, Head, Node};
use crate::span::Span;

/// The most operands of `+` or `*` in one call, so that no method sees thousands of arguments.
const LONGEST_CHAIN: usize = 16;

impl Reader<'_> {
    pub(super) fn construct(&self, element: &Element) -> Read {
        let span = self.span(element);
        if element.as_token().is_some() {
            return self.token(element);
        }
        let parts = significant(element);
        match (element.kind(), &parts[..]) {
            (K::NAME, [name]) => Ok(Node::leaf(Head::Name(identifier(self.text(name))), span)),
            (K::OPERATOR_ATOM | K::ARG | K::CONDITION | K::SIGNATURE, [inner]) => {
                self.expression(inner)
            }
            (K::PAREN_EXPR, [_, inner, close]) if close.kind() == K::RPAREN => {
                self.expression(inner)
            }
            (K::LITERAL, _) => self.literal(element, &parts),
            (K::STRING_LITERAL | K::NONSTANDARD_IDENTIFIER, _) => self.string(&parts, span),
            (K::QUOTE_SYM, [_, quoted]) => self.symbol(quoted, span),
            (K::INTERPOLATION, [_, operand]) => self.node(Head::Dollar, &[operand], span),
            (K::END_MARKER, _) => Ok(Node::leaf(Head::Last, span)),
            (K::BEGIN_MARKER, _) => Ok(Node::leaf(Head::First, span)),
            (K::BINARY_EXPR | K::RANGE_EXPR, _) => self.binary(element, &parts),
            (K::COMPARISON_EXPR, [_, _, _, ..]) if parts.len() % 2 == 1 => {
                Ok(Node::new(Head::Comparison, self.expressions(&parts)?, span))
            }
            (K::UNARY_EXPR, [operator, operand]) => self.unary(operator, operand, span),
            (K::POSTFIX_EXPR, [operand, operator]) => self.postfix(operand, operator, span),
            (K::JUXTAPOSE_EXPR, _) => {
                Ok(call(Node::named("*", span), self.expressions(&parts)?, span))
            }
            (K::ASSIGNMENT_EXPR, [target, operator, value]) => {
                self.assignment(target, operator, value, span)
            }
            (K::KEYWORD_ARG, [name, _, value]) => self.node(Head::Keyword, &[name, value], span),
            (K::SPLAT_EXPR, _) if self.text(element) == ":..." => {
                Ok(Node::leaf(Head::Symbol(identifier("...")), span))
            }
            (K::SPLAT_EXPR, [value, _]) => self.node(Head::Splat, &[value], span),
            (K::TYPE_ANNOTATION, [value, _, of]) => self.node(Head::Annotation, &[value, of], span),
            (K::TYPE_ANNOTATION, [colons, of]) if colons.kind() == K::COLON_COLON => {
                self.node(Head::Annotation, &[of], span)
            }
            (K::WHERE_EXPR, [body, _, variables]) => {
                self.where_clause(self.expression(body)?, variables, span)
            }
            (K::TERNARY_EXPR, [test, _, yes, _, no]) => self.node(Head::If, &[test, yes, no], span),
            (K::CALL_EXPR, [callee, list]) => {
                Ok(call(self.expression(callee)?, self.list(list)?, span))
            }
            (K::DOT_CALL_EXPR, [callee, _, list]) => {
                self.applied(Head::DotCall, callee, list, span)
            }
            (K::INDEX_EXPR, [array, list]) => {
                self.applied(Head::Index(Access::Get), array, list, span)
            }
            (K::CURLY_EXPR, [head, list]) => self.applied(Head::Curly, head, list, span),
            // The parser takes the comma of `(x = 1; return x, y)` for a tuple's.
            (K::TUPLE_EXPR, [_, first, next, ..])
                if first.kind() != K::PARAMETERS && next.kind() == K::PARAMETERS =>
            {
                self.parenthesised_block(element)
            }
            (K::TUPLE_EXPR, _) => Ok(Node::new(Head::Tuple, self.list(element)?, span)),
            (K::BARE_TUPLE_EXPR, _) => self.bare_tuple(element, &parts),
            (K::PAREN_BLOCK, _) => self.parenthesised_block(element),
            (K::VECT_EXPR, _) => self.vector(element),
            (K::MATRIX_EXPR, _) => self.concatenation(element, None),
            (K::TYPED_MATRIX_EXPR, [of, literal]) => {
                let of = self.expression(of)?;
                let array = match literal.kind() {
                    K::MATRIX_EXPR => self.concatenation(literal, Some(&of))?,
                    _ => self.expression(literal)?,
                };
                Ok(Node::base_call("typed_literal", vec![of, array], span))
            }
            (K::GENERATOR, _) => self.generator(element),
            (K::COMPREHENSION, _) => {
                Ok(Node::new(Head::Comprehension, vec![self.generator(element)?], span))
            }
            (K::TYPED_COMPREHENSION, [of, generator]) => {
                self.node(Head::Comprehension, &[of, generator], span)
            }
            (K::BRACES | K::BRACESCAT_EXPR | K::BRACES_COMPREHENSION, _) => {
                Err(SyntaxError::invalid(span, "braces do not make a vector")
                    .with_help("use `[ ]`"))
            }
            _ => self.statement(element, &parts),
        }
    }

    /// `x`, `+`, `.*`
    fn token(&self, token: &Element) -> Read {
        let (kind, text, span) = (token.kind(), self.text(token), self.span(token));
        match kind {
            K::STAR_STAR | K::DOT_STAR_STAR => {
                let help = format!("use `{}` for a power", text.replace("**", "^"));
                Err(SyntaxError::parse(span, &format!("`{text}` is not an operator"))
                    .with_help(&help))
            }
            K::MINUS_MINUS
            | K::DOT_MINUS_MINUS
            | K::PLUS_PERCENT
            | K::MINUS_PERCENT
            | K::STAR_PERCENT => {
                Err(SyntaxError::parse(span, &format!("invalid operator `{text}`")))
            }
            K::EQ | K::COLON_EQ | K::COLON_COLON | K::DOT | K::ARROW | K::AND_AND | K::OR_OR => {
                Err(self.unexpected(token))
            }
            K::IDENT => Ok(Node::leaf(Head::Name(identifier(text)), span)),
            _ if kind.is_operator() || matches!(text, "in" | "isa") => Ok(operator(text, span)),
            _ => Err(self.unexpected(token)),
        }
    }

    /// `a + b + c`, `a:b:c`, `a && b`, `a.b`
    fn binary(&self, element: &Element, parts: &[Element]) -> Read {
        let span = self.span(element);
        let [left, sign, right, more @ ..] = parts else { return Err(self.unexpected(element)) };
        if more.len() % 2 == 1 {
            return Err(self.unexpected(element));
        }
        let mut operands = Vec::with_capacity(parts.len() / 2 + 1);
        let callee = match sign.kind() {
            K::DOT => return self.property(left, right, span),
            K::AND_AND => return self.node(Head::And, &[left, right], span),
            K::OR_OR => return self.node(Head::Or, &[left, right], span),
            K::DOT_AND_AND => Node::new(Head::DotOperator, vec![Node::base("andand", span)], span),
            K::DOT_OR_OR => Node::new(Head::DotOperator, vec![Node::base("oror", span)], span),
            _ => self.expression(sign)?,
        };
        for operand in parts.iter().step_by(2) {
            if operands.len() == LONGEST_CHAIN {
                let end = operands.last().map_or(span.end, |last: &Node| last.span.end);
                operands = vec![call(callee.clone(), operands, Span { end, ..span })];
            }
            operands.push(self.expression(operand)?);
        }
        Ok(call(callee, operands, span))
    }

    /// `a.b`, `Base.:+`
    fn property(&self, object: &Element, field: &Element, span: Span) -> Read {
        let field = self.expression(field)?;
        match field.head {
            Head::Name(name) | Head::Symbol(name) => {
                self.node(Head::Property(name), &[object], span)
            }
            _ => Ok(Node::new(Head::Field, vec![self.expression(object)?, field], span)),
        }
    }

    /// `-x`, `.!x`, `<:T`
    fn unary(&self, sign: &Element, operand: &Element, span: Span) -> Read {
        match sign.kind() {
            K::AMP => Err(SyntaxError::invalid(span, "invalid syntax `&`")),
            K::DOLLAR => self.node(Head::Dollar, &[operand], span),
            _ => Ok(call(self.expression(sign)?, vec![self.expression(operand)?], span)),
        }
    }

    /// `A'`
    fn postfix(&self, operand: &Element, sign: &Element, span: Span) -> Read {
        let callee = match self.text(sign) {
            "'" => Node::base("adjoint", self.span(sign)),
            suffixed => operator(suffixed, self.span(sign)),
        };
        Ok(call(callee, vec![self.expression(operand)?], span))
    }

    /// `x = 1`, `x .+= 1`, `f(x) = 1`
    fn assignment(&self, target: &Element, sign: &Element, value: &Element, span: Span) -> Read {
        if matches!(sign.kind(), K::PLUS_PERCENT_EQ | K::MINUS_PERCENT_EQ | K::STAR_PERCENT_EQ) {
            return Err(self.unexpected(sign));
        }
        let text = self.text(sign).strip_suffix('=').ok_or_else(|| self.unexpected(sign))?;
        let (target, value) = (self.expression(target)?, self.expression(value)?);
        let head = match (text, text.strip_prefix('.')) {
            ("", _) => return Ok(assign(target, value, span)),
            (".", _) => Head::DotAssign,
            (_, Some(text)) => Head::DotUpdate(identifier(text)),
            (_, None) => Head::Update(identifier(text)),
        };
        Ok(Node::new(head, vec![target, value], span))
    }

    /// `body where T`, `body where {T, S}`
    pub(super) fn where_clause(&self, body: Node, variables: &Element, span: Span) -> Read {
        let variables = match variables.kind() {
            K::BRACES => self.list(variables)?,
            _ => vec![self.expression(variables)?],
        };
        Ok(Node::prefixed(Head::Where, body, variables, span))
    }

    fn applied(&self, head: Head, first: &Element, list: &Element, span: Span) -> Read {
        Ok(Node::prefixed(head, self.expression(first)?, self.list(list)?, span))
    }

    /// `(a, b = 1; c)`, between any brackets.
    pub(super) fn list(&self, list: &Element) -> Read<Vec<Node>> {
        if list.kind() == K::GENERATOR {
            return Ok(vec![self.generator(list)?]);
        }
        match &significant(list)[..] {
            [_, inner @ .., close]
                if matches!(close.kind(), K::RPAREN | K::RBRACKET | K::RBRACE) =>
            {
                match inner {
                    [padding, comma, rest @ ..]
                        if comma.kind() == K::COMMA && self.text(padding).is_empty() =>
                    {
                        self.entries(rest)
                    }
                    _ => self.entries(inner),
                }
            }
            _ => Err(SyntaxError::parse(self.span(list), "this bracket is never closed")),
        }
    }

    fn entries(&self, elements: &[Element]) -> Read<Vec<Node>> {
        let count = elements.iter().take_while(|it| it.kind() != K::PARAMETERS).count();
        let (before, after) = elements.split_at(count);
        let entries = self.separated(before)?.into_iter().map(|entry| self.entry(entry));
        let mut nodes = entries.collect::<Read<Vec<_>>>()?;
        for group in after {
            let parts = significant(group);
            let (K::PARAMETERS, [_, inner @ ..]) = (group.kind(), &parts[..]) else {
                return Err(self.unexpected(group));
            };
            nodes.push(Node::new(Head::Parameters, self.entries(inner)?, self.span(group)));
        }
        Ok(nodes)
    }

    /// In a list `x::T = 1` is a keyword or a default, while `(x = 1)` assigns.
    pub(super) fn entry(&self, element: &Element) -> Read {
        let first = element
            .as_node()
            .filter(|node| node.kind() == K::ARG)
            .and_then(|node| node.first_child());
        let kind = first.map_or(element.kind(), |node| node.kind());
        let mut node = self.expression(element)?;
        if kind == K::ASSIGNMENT_EXPR && matches!(node.head, Head::Assign) {
            node.head = Head::Keyword;
        }
        Ok(node)
    }

    /// `(a; b)`
    fn parenthesised_block(&self, element: &Element) -> Read {
        let mut statements = Vec::new();
        for node in self.list(element)? {
            match node.head {
                Head::Parameters if node.parts.len() > 1 => {
                    return Err(SyntaxError::invalid(
                        node.span,
                        "a comma cannot separate statements",
                    ));
                }
                Head::Parameters => statements.extend(node.parts),
                _ => statements.push(node),
            }
        }
        statements.iter_mut().for_each(keyword_to_assignment);
        Ok(Node::new(Head::Block, statements, self.span(element)))
    }
}

pub(super) fn keyword_to_assignment(node: &mut Node) {
    if matches!(node.head, Head::Keyword) {
        node.head = Head::Assign;
    }
}

pub fn assign(target: Node, value: Node, span: Span) -> Node {
    let is_method = matches!(target.signature_core().head, Head::Call);
    Node::new(if is_method { Head::Method } else { Head::Assign }, vec![target, value], span)
}

fn operator(text: &str, span: Span) -> Node {
    let name = |text| Node::leaf(Head::Name(identifier(text)), span);
    match text.strip_prefix('.') {
        Some(plain) if text != ".." => Node::new(Head::DotOperator, vec![name(plain)], span),
        _ => name(text),
    }
}

pub fn call(mut callee: Node, arguments: Vec<Node>, span: Span) -> Node {
    match (&callee.head, &mut callee.parts[..]) {
        (Head::DotOperator, [plain]) => {
            Node::prefixed(Head::DotCall, plain.take(), arguments, span)
        }
        _ => Node::prefixed(Head::Call, callee, arguments, span),
    }
}
