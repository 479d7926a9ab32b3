//! Estimates how deep a tree the parser would build and how long it would take, since it has no
//! limit of its own.
//!
//! It reads the first element of most brackets more than once, and a generator's clauses too. Its
//! tree hashes a chain without spaces, such as `a-b-c`, once for each link.

use fatou_parser::parser::{KEYWORDS, is_ident_continue, is_ident_start};

use super::{Source, SyntaxError};
use crate::{budget, limits};

/// A call inside this many levels is padded. See `read::insertions`.
const DEEP_CALL: usize = 6;

pub(super) struct Survey {
    /// What one parse takes from the budget.
    pub steps: usize,
    /// Where the arguments of each deep call start.
    pub deep_calls: Vec<usize>,
}

/// Refuses source that nests too deeply or chains too long.
pub(super) fn survey(source: Source) -> Result<Survey, SyntaxError> {
    let text = source.text;
    let mut scanner = Scanner {
        text,
        rest: text,
        levels: Vec::new(),
        now: Level::default(),
        is_after_operand: false,
        is_after_space: false,
        callee_end: None,
        tokens: 0,
        rereads: 0,
        hashes: 0,
        deep_calls: Vec::new(),
    };
    while let Some(next) = scanner.rest.chars().next() {
        let position = scanner.position();
        match scanner.now.opener {
            Opener::Quote(delimiter) => {
                scanner.tokens += usize::from(next == '$');
                scanner.quoted(delimiter, next);
            }
            _ => {
                scanner.tokens += usize::from(next != ' ');
                scanner.code(next);
            }
        }
        if scanner.rest.is_empty() && scanner.now.depth() <= limits::NESTING {
            scanner.close_all();
        }
        let message = if scanner.now.depth() > limits::NESTING {
            format!("code is nested more than {} levels deep", limits::NESTING)
        } else if scanner.now.links > limits::CHAIN {
            format!("an expression has more than {} operations in a row", limits::CHAIN)
        } else if scanner.rereads > limits::REREADS + limits::REREADS_PER_TOKEN * scanner.tokens {
            "too many brackets or generators are nested, each at the start of the last".to_owned()
        } else {
            continue;
        };
        let error = SyntaxError::parse(source.span(position, position + next.len_utf8()), &message);
        return Err(error.with_help("name the inner parts with variables"));
    }
    let Scanner { tokens, rereads, hashes, deep_calls, .. } = scanner;
    Ok(Survey { steps: budget::TOKEN * (tokens + rereads / 3) + hashes, deep_calls })
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Opener {
    #[default]
    Keyword,
    Bracket(char),
    Quote(&'static str),
}

#[derive(Clone, Copy, Default)]
struct Level {
    opener: Opener,
    base: usize,
    /// Operators such as `=` and `&&`, which nest up to the end of the expression.
    loose: usize,
    /// Prefix operators and `^`, which nest up to the next binary operator.
    tight: usize,
    /// Operators and suffixes since the expression began, each of which may enclose all before it.
    links: usize,
    /// Those since the last that had a space before it.
    unspaced: usize,
    /// The part that the parser may be about to read again.
    reread: Option<Reread>,
}

#[derive(Clone, Copy)]
struct Reread {
    /// How much had been read when the part began.
    from: usize,
    part: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// Read once, unless a comma or a semicolon follows.
    Group,
    FirstElement,
    FirstIndex,
    /// From a generator's `for` to its end.
    Clauses,
}

impl Level {
    fn depth(self) -> usize {
        self.base + self.loose + self.tight
    }
}

struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    levels: Vec<Level>,
    now: Level,
    is_after_operand: bool,
    is_after_space: bool,
    /// Where the last name ended, if a parenthesis there is certain to start a call.
    callee_end: Option<usize>,
    tokens: usize,
    rereads: usize,
    hashes: usize,
    deep_calls: Vec<usize>,
}

impl<'a> Scanner<'a> {
    fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn eat_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (eaten, rest) =
            self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        eaten
    }

    fn advance(&mut self) {
        let mut characters = self.rest.chars();
        characters.next();
        self.rest = characters.as_str();
    }

    fn open(&mut self, opener: Opener) {
        self.levels.push(self.now);
        self.now = Level { opener, base: self.now.depth() + 1, ..Level::default() };
        self.is_after_operand = false;
    }

    fn open_bracket(&mut self, bracket: char, is_spaced: bool) {
        let is_suffix = self.is_after_operand && !is_spaced;
        let is_call = bracket == '(' && self.callee_end == Some(self.position() - 1);
        self.open(Opener::Bracket(bracket));
        match bracket {
            '(' if is_call && self.levels.len() > DEEP_CALL => {
                self.deep_calls.push(self.position());
            }
            '(' if !is_suffix => self.begin(Part::Group),
            '[' if is_suffix => self.begin(Part::FirstIndex),
            _ => self.begin(Part::FirstElement),
        }
    }

    fn begin(&mut self, part: Part) {
        self.now.reread = Some(Reread { from: self.tokens.saturating_add(self.rereads), part });
    }

    fn end_part(&mut self, is_at_separator: bool) {
        let ends = |reread: &mut Reread| !is_at_separator || reread.part != Part::Clauses;
        let Some(Reread { from, part }) = self.now.reread.take_if(ends) else { return };
        let times = match part {
            Part::Group => usize::from(is_at_separator),
            Part::FirstElement => 1,
            Part::FirstIndex | Part::Clauses => 2,
        };
        let length = self.tokens.saturating_add(self.rereads) - from;
        self.rereads = self.rereads.saturating_add(length.saturating_mul(times));
    }

    /// The parser reads what is never closed again, too.
    fn close_all(&mut self) {
        while !self.levels.is_empty() {
            self.close();
        }
    }

    fn close(&mut self) {
        self.end_part(false);
        self.now = self.levels.pop().unwrap_or_default();
        self.is_after_operand = true;
    }

    fn end_expression(&mut self) {
        (self.now.loose, self.now.tight, self.now.links) = (0, 0, 0);
        self.is_after_operand = false;
    }

    fn quoted(&mut self, delimiter: &str, next: char) {
        if self.eat(delimiter) {
            return self.close();
        }
        if self.eat("$(") {
            self.open(Opener::Bracket('('));
            return self.begin(Part::Group);
        }
        if next == '\\' {
            self.advance();
        }
        self.advance();
    }

    fn code(&mut self, next: char) {
        // In a row of a matrix, a space before a sign or a bracket starts the next element.
        let is_spaced = std::mem::replace(&mut self.is_after_space, next == ' ');
        if is_spaced
            && self.is_after_operand
            && self.now.opener == Opener::Bracket('[')
            && starts_element(self.rest)
        {
            self.now.links = 0;
        }
        let is_link = self.is_after_operand && !next.is_whitespace();
        match next {
            '#' => return self.comment(),
            '"' | '`' => return self.quote(),
            '0'..='9' => return self.word(),
            _ if is_ident_start(next) => return self.word(),
            _ => self.advance(),
        }
        // The dot of `.+` or of `1.5` is no operation.
        let is_dot = next == '.' && !self.rest.starts_with(is_ident_start);
        if is_link && !is_dot {
            self.now.unspaced =
                if is_spaced { 0 } else { self.now.links.min(self.now.unspaced) + 1 };
            self.now.links += 1;
            self.hashes += self.now.unspaced;
        }
        match next {
            '(' | '[' | '{' => self.open_bracket(next, is_spaced),
            ')' | ']' | '}' => {
                while self.now.opener == Opener::Keyword && !self.levels.is_empty() {
                    self.close();
                }
                self.close();
            }
            ',' | ';' => {
                self.end_part(true);
                self.end_expression();
            }
            '\n' if self.is_after_operand => self.end_expression(),
            ' ' | '\t' | '\r' | '\n' | '.' => {}
            '\'' if self.is_after_operand => {}
            '\'' => {
                self.eat("\\");
                self.advance();
                self.eat_while(|c| c.is_ascii_hexdigit());
                self.is_after_operand = self.eat("'");
            }
            _ => self.operator(next),
        }
    }

    fn comment(&mut self) {
        if !self.eat("#=") {
            self.eat_while(|c| c != '\n');
            return;
        }
        let mut depth = 1;
        while depth > 0 && !self.rest.is_empty() {
            if self.eat("#=") {
                depth += 1;
            } else if self.eat("=#") {
                depth -= 1;
            } else {
                self.advance();
            }
        }
    }

    fn quote(&mut self) {
        if let Some(delimiter) = ["\"\"\"", "\"", "```", "`"].into_iter().find(|it| self.eat(it)) {
            self.open(Opener::Quote(delimiter));
        }
    }

    fn word(&mut self) {
        let word = self.eat_while(is_ident_continue);
        if word.is_empty() {
            self.advance();
        }
        let is_bracketed = self.now.opener != Opener::Keyword;
        match word {
            "for" | "if" if is_bracketed && self.is_after_operand => {
                if self.now.reread.is_none_or(|reread| reread.part != Part::Clauses) {
                    self.end_part(false);
                    self.begin(Part::Clauses);
                }
                self.is_after_operand = false;
            }
            "begin" if is_bracketed => self.is_after_operand = true,
            "begin" | "do" | "for" | "function" | "if" | "let" | "macro" | "module" | "quote"
            | "struct" | "try" | "while" => self.open(Opener::Keyword),
            "end" if !is_bracketed => self.close(),
            "elseif" => self.now.base += 1,
            "where" => self.now.links += 1,
            "return" | "const" | "local" | "global" => self.now.loose += 1,
            _ => {
                if self.is_after_operand {
                    self.now.tight = 0;
                } else if word.starts_with(is_ident_start) && !KEYWORDS.contains(&word) {
                    self.callee_end = Some(self.position());
                }
                self.is_after_operand = true;
            }
        }
    }

    fn operator(&mut self, first: char) {
        let is_loose = match first {
            '=' => self.eat_while(|c| c == '=' || c == '>') != "=",
            '<' | '>' | '!' if self.eat("=") => false,
            '&' => self.eat("&"),
            '|' | '<' => self.eat("|"),
            '-' => self.eat(">"),
            '?' | '@' | '←'..='⇿' => true,
            _ => false,
        };
        if is_loose {
            self.now.loose += 1;
            self.now.tight = 0;
        } else if first == '^' || !self.is_after_operand {
            self.now.tight += 1;
        } else {
            self.now.tight = 0;
        }
        self.is_after_operand = false;
        // `:if` opens no block.
        if first == ':' && !self.rest.starts_with("end") {
            self.is_after_operand = !self.eat_while(is_ident_continue).is_empty();
        }
    }
}

/// As against a binary operator, which has a space after it too.
fn starts_element(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    unsigned.starts_with(|next| is_ident_continue(next) || "([".contains(next))
}
