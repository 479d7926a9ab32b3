//! An expression as `@show` labels it and `string` writes it: spaced and bracketed as Julia would, not as it was typed.

use julia_program::unicode::escaped;
use julia_program::{Format, Operand, Style, formatted_constants};

use super::Source;
use super::node::{Head, Node};
use crate::budget;
use crate::name::Name;

const ASSIGNMENT: u8 = 1;
const COMPARISON: u8 = 7;
const POWER: u8 = 15;
const ATOM: u8 = 17;

const OPERATORS: &[(u8, &str)] = &[
    (2, "=>"),
    (5, "||"),
    (6, "&&"),
    (COMPARISON, "== != === !== < <= > >= ≤ ≥ ≠ ≡ ≢ ≈ ≉ ∈ ∉ ∋ ⊆ ⊇ <: >: in isa"),
    (9, "|>"),
    (10, ":"),
    (11, "+ - | ⊻ ∪"),
    (12, "* / ÷ % & \\ ∘ ⋅ × ∩"),
    (13, "//"),
    (14, "<< >> >>>"),
    (POWER, "^"),
];

fn precedence(operator: &str) -> Option<u8> {
    let found = OPERATORS.iter().find(|(_, names)| names.split(' ').any(|name| name == operator));
    found.map(|&(level, _)| level)
}

pub fn spelled(node: &Node, source: Source) -> String {
    Speller(source).at(node, 0)
}

/// Without what a macro's expansion adds to it.
fn unmarked(name: Name) -> String {
    name.text().split('#').find(|part| !part.is_empty()).unwrap_or_default().into()
}

struct Speller<'a>(Source<'a>);

impl Speller<'_> {
    /// In brackets unless it binds more tightly than `outer`.
    fn at(&self, node: &Node, outer: u8) -> String {
        let (text, level) = self.form(node);
        budget::spend(budget::EXPRESSION + text.len() / 16);
        if level <= outer { format!("({text})") } else { text }
    }

    fn joined(&self, nodes: &[Node], separator: &str, outer: u8) -> String {
        nodes.iter().map(|node| self.at(node, outer)).collect::<Vec<_>>().join(separator)
    }

    fn list(&self, nodes: &[Node]) -> String {
        match nodes {
            [before @ .., Node { head: Head::Parameters, parts, .. }] => {
                format!("{}; {}", self.list(before), self.list(parts))
            }
            _ => self.joined(nodes, ", ", 0),
        }
    }

    /// What an index or a field follows.
    fn owner(&self, node: &Node) -> String {
        match node.head {
            Head::Name(_) | Head::Global(_) | Head::Property(_) | Head::Curly => self.at(node, 0),
            _ => format!("({})", self.at(node, 0)),
        }
    }

    /// One with a single variable.
    fn generator(&self, node: &Node) -> Option<String> {
        let [function, source] = &node.parts[..] else { return None };
        let (stage, iterable, condition) = match source.view() {
            (Head::Lazy(name), [test, iterable]) if &*name.text() == "Filter" => {
                (test, iterable, format!(" if {}", self.at(test.parts.last()?, 0)))
            }
            _ => (function, source, String::new()),
        };
        let variable = stage.parts.first()?.parts.first()?;
        let body = function.parts.last().unwrap_or(variable);
        let is_product = matches!(iterable.head, Head::Lazy(name) if &*name.text() == "product");
        let [body, variable, iterable] = [body, variable, iterable].map(|part| self.at(part, 0));
        (!is_product).then(|| format!("{body} for {variable} = {iterable}{condition}"))
    }

    /// The text, and how tightly it binds.
    fn form(&self, node: &Node) -> (String, u8) {
        let infix = |sign: &str, level| (self.joined(&node.parts, sign, level), level);
        let text = match node.view() {
            (&Head::Number(number), _) => {
                let shown = [Format::Number(Style::Shown)];
                formatted_constants(&shown, &[Operand::Constant(number)]).unwrap_or_default()
            }
            (Head::Name(name) | Head::Global(name) | Head::Base(name), _) => unmarked(*name),
            (Head::Nothing, _) => "nothing".into(),
            (Head::Last, _) => "end".into(),
            (Head::First, _) => "begin".into(),
            (Head::Symbol(name), _) => spelled_symbol(&unmarked(*name)),
            (Head::Text(text), _) => format!("\"{}\"", escaped(&**text)),
            (Head::Interpolation, pieces) => {
                let piece = |piece: &Node| match &piece.head {
                    Head::Text(text) => escaped(&**text),
                    _ => format!("$({})", self.at(piece, 0)),
                };
                format!("\"{}\"", pieces.iter().map(piece).collect::<String>())
            }
            (Head::Quote(code), []) => format!(":({})", self.at(code, 0)),
            (Head::Annotation, [declared]) => format!("::{}", self.at(declared, POWER)),
            (Head::Where, [body, variable]) => {
                format!("{} where {}", self.at(body, 0), self.at(variable, 0))
            }
            (Head::Where, [body, variables @ ..]) => {
                format!("{} where {{{}}}", self.at(body, 0), self.list(variables))
            }
            (Head::DotAssign, _) => return infix(" .= ", ASSIGNMENT),
            (Head::DotUpdate(sign), _) => return infix(&format!(" .{sign}= "), ASSIGNMENT),
            (Head::DotOperator, [plain]) => format!(".{}", self.at(plain, 0)),
            (Head::Call, [callee, arguments @ ..]) => {
                return self.call(node, callee, "", arguments);
            }
            (Head::DotCall, [callee, arguments @ ..]) => {
                return self.call(node, callee, ".", arguments);
            }
            (Head::Index(_), [array, indices @ ..]) => {
                format!("{}[{}]", self.owner(array), self.list(indices))
            }
            (Head::Curly, [head, parameters @ ..]) => {
                format!("{}{{{}}}", self.at(head, POWER), self.list(parameters))
            }
            (Head::Property(name), [object]) => format!("{}.{name}", self.owner(object)),
            (Head::Lazy(_), _) if let Some(text) = self.generator(node) => format!("({text})"),
            (Head::Comprehension, [inner]) if let Some(text) = self.generator(inner) => {
                format!("[{text}]")
            }
            (Head::Tuple, [only]) if !matches!(only.head, Head::Parameters) => {
                format!("({},)", self.at(only, 0))
            }
            (Head::Tuple, parts) => format!("({})", self.list(parts)),
            (Head::Splat, [inner]) => format!("{}...", self.at(inner, 10)),
            (Head::Keyword, parts) => self.joined(parts, " = ", 0),
            (Head::Annotation, [_, _]) => return infix("::", POWER + 1),
            (Head::Comparison, _) => return infix(" ", COMPARISON),
            (Head::And, _) => return infix(" && ", 6),
            (Head::Or, _) => return infix(" || ", 5),
            (Head::Assign | Head::Binding, _) => return infix(" = ", ASSIGNMENT),
            (Head::Update(sign), _) => return infix(&format!(" {sign}= "), ASSIGNMENT),
            _ => self.statement(node).unwrap_or_else(|| self.0.slice(node.span).into()),
        };
        (text, ATOM)
    }

    /// `opening`, then each statement on a line of its own. Julia would add their places as comments.
    fn indented(&self, opening: &str, body: &Node) -> String {
        let statements = match body.head {
            Head::Block => &body.parts[..],
            _ => std::slice::from_ref(body),
        };
        let lines =
            statements.iter().map(|it| format!("\n{}", self.at(it, 0)).replace('\n', "\n    "));
        format!("{opening}{}\n", lines.collect::<String>())
    }

    fn statement(&self, node: &Node) -> Option<String> {
        let open = match node.view() {
            (Head::Return, [value]) => return Some(format!("return {}", self.at(value, 0))),
            (Head::Break, _) => return Some("break".into()),
            (Head::Continue, _) => return Some("continue".into()),
            (Head::Macro(name), parts) => {
                return Some(format!("@{} {}", unmarked(*name), self.joined(parts, " ", 0)));
            }
            (Head::Block, _) => self.indented("begin", node),
            (Head::If, [test, yes, no]) => {
                let otherwise =
                    (!matches!(no.head, Head::Nothing)).then(|| self.indented("else", no));
                self.indented(&format!("if {}", self.at(test, 0)), yes)
                    + &otherwise.unwrap_or_default()
            }
            (Head::For | Head::While | Head::Let, [heads @ .., body]) => {
                let keyword = format!("{:?}", node.head).to_lowercase();
                self.indented(format!("{keyword} {}", self.list(heads)).trim_end(), body)
            }
            (Head::Method, [signature, body]) => {
                self.indented(&format!("function {}", self.at(signature, 0)), body)
            }
            (Head::Lambda, [signature, body]) => {
                let signature = if let [only] = &signature.parts[..] { only } else { signature };
                let body = if let (Head::Block, [only]) = body.view() { only } else { body };
                return Some(format!("{}->{}", self.at(signature, 0), self.at(body, 0)));
            }
            _ => return None,
        };
        Some(open + "end")
    }

    fn call(&self, node: &Node, callee: &Node, dot: &str, arguments: &[Node]) -> (String, u8) {
        let name = match callee.head {
            Head::Name(name) | Head::Global(name) => unmarked(name),
            Head::Base(name) if precedence(&name.text()).is_some() => name.to_string(),
            Head::Base(name) => return (self.literal(node, &name.text(), arguments), ATOM),
            Head::Call | Head::Index(_) => self.owner(callee),
            _ => self.at(callee, POWER),
        };
        match (precedence(&name), arguments) {
            (level, [operand]) if matches!(&name[..], "-" | "+" | "!" | "~" | "√") => {
                let text = match operand.head {
                    Head::Name(_) => self.at(operand, 0),
                    _ => format!("({})", self.at(operand, level.unwrap_or(0))),
                };
                (format!("{dot}{name}{text}"), ATOM)
            }
            (
                _,
                [
                    factor @ Node { head: Head::Number(_), .. },
                    other @ Node { head: Head::Name(_), .. },
                ],
            ) if name == "*"
                && dot.is_empty()
                && !self.at(other, 0).starts_with(['e', 'E', 'f']) =>
            {
                (format!("{}{}", self.at(factor, 0), self.at(other, 0)), 12)
            }
            (Some(POWER), [base, exponent]) if self.at(base, POWER).starts_with('-') => {
                (format!("({}) {dot}^ {}", self.at(base, 0), self.at(exponent, POWER)), POWER)
            }
            (Some(level), [_, _, ..]) => {
                let sign = if name == ":" { name } else { format!(" {dot}{name} ") };
                (self.joined(arguments, &sign, level), level)
            }
            _ => (format!("{name}{dot}({})", self.list(arguments)), ATOM),
        }
    }

    /// Syntax that has been read as a call of Base's `function`.
    fn literal(&self, node: &Node, function: &str, parts: &[Node]) -> String {
        match (function, parts) {
            ("vect", _) => format!("[{}]", self.list(parts)),
            ("hcat", _) => format!("[{}]", self.joined(parts, " ", 0)),
            ("vcat", [_, _, ..]) if !parts.iter().any(is_row) => {
                format!("[{}]", self.joined(parts, "; ", 0))
            }
            ("matrix_literal", [val, elements @ ..])
                if let Head::Number(rows) = val.parts[0].parts[1].head =>
            {
                let rows = elements.chunks(elements.len() / rows.bits as usize);
                let rows: Vec<_> = rows.map(|row| self.joined(row, " ", 0)).collect();
                format!("[{}]", rows.join("; "))
            }
            ("Char", [Node { head: Head::Number(code), .. }])
                if let Some(character) = char::from_u32(code.bits as u32) =>
            {
                format!("'{}'", escaped(character.to_string()))
            }
            ("adjoint", [operand]) => format!("{}'", self.owner(operand)),
            _ => self.0.slice(node.span).into(),
        }
    }
}

fn is_row(node: &Node) -> bool {
    matches!(node.view(), (Head::Call, [Node { head: Head::Base(name), .. }, ..]) if &*name.text() == "hcat")
}

/// A symbol as a literal.
pub fn spelled_symbol(name: &str) -> String {
    let is_word =
        name.chars().all(|it| it.is_alphanumeric() || "_!".contains(it) || !it.is_ascii());
    let is_operator = name.chars().all(|it| "+-*/\\^%<>=!&|~".contains(it));
    let is_plain = is_word && !name.starts_with(|it: char| it.is_ascii_digit()) || is_operator;
    match name {
        ":" | "::" | ":=" | "=" | "==" | "===" | "=>" => format!(":({name})"),
        _ if is_plain && !matches!(name, "" | "true" | "false") => format!(":{name}"),
        _ => format!("Symbol(\"{}\")", escaped(name)),
    }
}
