//! From a pattern's text to a tree.

use std::sync::Arc;

use super::classes::{Class, Member, is_line_break};

const MOST_NESTED: usize = 100;
const LARGEST_COUNT: usize = 65_535;

pub(super) struct Pattern {
    pub tree: Node,
    /// One for each group that captures. It is empty if the group has none.
    pub names: Vec<String>,
}

pub(super) enum Node {
    Character(Arc<Class>),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Capture(usize, Box<Node>),
    Repetition {
        body: Box<Node>,
        least: usize,
        most: Option<usize>,
        is_lazy: bool,
    },
    Once(Once, Box<Node>),
    /// Alternatives that each end at this place.
    Behind(Vec<Node>),
    Reference {
        group: Group,
        ignores_case: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    TextStart,
    LineStart,
    SearchStart,
    TextEnd,
    LastLineEnd,
    LineEnd,
    WordBoundary(bool),
}

/// What follows from the first match of a part, into which nothing backtracks.
#[derive(Clone, Copy)]
pub(super) enum Once {
    Advance,
    Stay,
    Fail,
}

pub(super) enum Group {
    Number(usize),
    Name(String),
}

type Parsed<T> = Result<T, String>;

pub(super) fn pattern(text: &str, letters: &str) -> Parsed<Pattern> {
    let mut parser = Parser { rest: text, flags: Flags::default(), names: Vec::new(), depth: 0 };
    for letter in letters.chars() {
        *parser.flags.named(letter)? = true;
    }
    let tree = Node::Alternatives(parser.alternatives()?);
    match parser.rest {
        "" => Ok(Pattern { tree, names: parser.names }),
        _ => Err("a `)` closes no group".into()),
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    has_lines: bool,
    dot_takes_all: bool,
    ignores_spaces: bool,
}

impl Flags {
    fn named(&mut self, letter: char) -> Parsed<&mut bool> {
        Ok(match letter {
            'i' => &mut self.ignores_case,
            'm' => &mut self.has_lines,
            's' => &mut self.dot_takes_all,
            'x' => &mut self.ignores_spaces,
            _ => return unsupported(format_args!("the flag `{letter}`")),
        })
    }
}

fn unsupported<T>(what: std::fmt::Arguments) -> Parsed<T> {
    Err(format!("not supported: {what}"))
}

struct Parser<'a> {
    rest: &'a str,
    flags: Flags,
    names: Vec<String>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Parsed<char> {
        let next =
            self.rest.chars().next().ok_or("it ends inside a group, a class or an escape")?;
        self.rest = &self.rest[next.len_utf8()..];
        Ok(next)
    }

    fn until(&mut self, end: &str) -> Parsed<&'a str> {
        let (taken, rest) = self.rest.split_once(end).ok_or(format!("a `{end}` is missing"))?;
        self.rest = rest;
        Ok(taken)
    }

    fn until_or_all(&mut self, end: &str) -> &'a str {
        self.until(end).unwrap_or_else(|_| std::mem::take(&mut self.rest))
    }

    fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let count = self.rest.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(count);
        digits
    }

    fn skip_comments(&mut self) -> Parsed<()> {
        let is_space = |it| matches!(it, ' ' | '\t' | '\u{200e}' | '\u{200f}') || is_line_break(it);
        loop {
            if self.flags.ignores_spaces {
                self.rest = self.rest.trim_start_matches(is_space);
            }
            if self.eat("(?#") {
                self.until(")")?;
            } else if self.flags.ignores_spaces && self.eat("#") {
                self.until_or_all("\n");
            } else if !self.eat(r"\E") && !self.eat(r"\Q\E") {
                return Ok(());
            }
        }
    }

    fn alternatives(&mut self) -> Parsed<Vec<Node>> {
        let mut all = vec![self.sequence()?];
        while self.eat("|") {
            all.push(self.sequence()?);
        }
        Ok(all)
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let mut items = Vec::new();
        loop {
            self.skip_comments()?;
            if self.rest.is_empty() || self.rest.starts_with(['|', ')']) {
                return Ok(Node::Sequence(items));
            }
            if self.counts()?.is_some() {
                return Err("a quantifier has nothing to repeat".into());
            }
            let last = if self.eat(r"\Q") {
                let quoted = self.until_or_all(r"\E").chars();
                let mut literals: Vec<_> = quoted.map(|it| self.literal(it)).collect();
                let last = literals.pop();
                items.append(&mut literals);
                last
            } else {
                self.atom()?
            };
            match last {
                Some(anchor @ Node::Anchor(_)) => items.push(anchor),
                Some(other) => items.push(self.repeated(other)?),
                None => {}
            }
        }
    }

    fn repeated(&mut self, body: Node) -> Parsed<Node> {
        self.skip_comments()?;
        let Some((least, most)) = self.counts()? else { return Ok(body) };
        self.skip_comments()?;
        let is_lazy = self.eat("?");
        let node = Node::Repetition { body: body.into(), least, most, is_lazy };
        Ok(if !is_lazy && self.eat("+") { Node::Once(Once::Advance, node.into()) } else { node })
    }

    /// Braces that hold anything but counts stand for themselves.
    fn counts(&mut self) -> Parsed<Option<(usize, Option<usize>)>> {
        for (sign, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(sign) {
                return Ok(Some(counts));
            }
        }
        let braced = self.rest.strip_prefix('{').and_then(|it| it.split_once('}'));
        let Some((inside, rest)) = braced else { return Ok(None) };
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let [least, most] = [least, most].map(|it| it.trim_matches([' ', '\t']));
        let digits = [least, most].concat();
        if digits.is_empty() || !digits.bytes().all(|it| it.is_ascii_digit()) {
            return Ok(None);
        }
        let count = |text: &str| (!text.is_empty()).then(|| text.parse().unwrap_or(usize::MAX));
        let (least, most) = (count(least).unwrap_or(0), count(most));
        if !(least..=LARGEST_COUNT).contains(&most.unwrap_or(least)) {
            return Err(format!("the counts `{{{inside}}}` are out of order or too large"));
        }
        self.rest = rest;
        Ok(Some((least, most)))
    }

    /// A change of flags gives none.
    fn atom(&mut self) -> Parsed<Option<Node>> {
        let Flags { has_lines, dot_takes_all, .. } = self.flags;
        Ok(Some(match self.next()? {
            '(' => return self.group(),
            '[' => self.brackets()?,
            '\\' => self.escape()?,
            '.' => any_character(dot_takes_all),
            '^' => Node::Anchor(if has_lines { Anchor::LineStart } else { Anchor::TextStart }),
            '$' => Node::Anchor(if has_lines { Anchor::LineEnd } else { Anchor::LastLineEnd }),
            other => self.literal(other),
        }))
    }

    fn class(&self, members: Vec<Member>, is_negated: bool) -> Parsed<Node> {
        let is_of_case = |it: &Member| matches!(it, Member::Category("Lu" | "Ll" | "Lt", _));
        // The releases of PCRE disagree on it.
        if self.flags.ignores_case && members.iter().any(is_of_case) {
            return unsupported(format_args!("a class of one case under the flag `i`"));
        }
        Ok(Node::Character(Class::new(members, is_negated, self.flags.ignores_case).into()))
    }

    fn literal(&self, character: char) -> Node {
        let members = vec![Member::Range(character, character)];
        Node::Character(Class::new(members, false, self.flags.ignores_case).into())
    }

    fn group(&mut self) -> Parsed<Option<Node>> {
        let outside = self.flags;
        let once = |kind, body: Node| Node::Once(kind, body.into());
        let node = if self.eat("?>") {
            once(Once::Advance, Node::Alternatives(self.inside()?))
        } else if self.eat("?=") {
            once(Once::Stay, Node::Alternatives(self.inside()?))
        } else if self.eat("?!") {
            once(Once::Fail, Node::Alternatives(self.inside()?))
        } else if self.eat("?<=") {
            once(Once::Stay, Node::Behind(self.inside()?))
        } else if self.eat("?<!") {
            once(Once::Fail, Node::Behind(self.inside()?))
        } else if self.eat("?<") || self.eat("?P<") {
            self.named_capture(">")?
        } else if self.eat("?'") {
            self.named_capture("'")?
        } else if self.eat("?P=") {
            let name = self.until(")")?;
            self.reference(Group::Name(name.into()))
        } else if self.eat("?") {
            if self.change_flags()? == ')' {
                return Ok(None);
            }
            Node::Alternatives(self.inside()?)
        } else if self.eat("*") {
            return unsupported(format_args!("a verb, which starts with `(*`"));
        } else {
            self.capture("")?
        };
        self.flags = outside;
        Ok(Some(node))
    }

    fn inside(&mut self) -> Parsed<Vec<Node>> {
        self.depth += 1;
        if self.depth > MOST_NESTED {
            return Err("its groups are nested too deeply".into());
        }
        let alternatives = self.alternatives()?;
        self.next()?;
        self.depth -= 1;
        Ok(alternatives)
    }

    fn capture(&mut self, name: &str) -> Parsed<Node> {
        self.names.push(name.into());
        Ok(Node::Capture(self.names.len(), Node::Alternatives(self.inside()?).into()))
    }

    fn named_capture(&mut self, end: &str) -> Parsed<Node> {
        let name = self.until(end)?;
        let is_word = name.starts_with(|it: char| !it.is_numeric())
            && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        if !is_word || self.names.iter().any(|it| it == name) {
            return Err(format!("`{name}` cannot name a group, or names two"));
        }
        self.capture(name)
    }

    /// Gives the `:` or the `)` after them.
    fn change_flags(&mut self) -> Parsed<char> {
        let letters = self.rest.split([':', ')']).next().unwrap_or_default();
        let (set, cleared) = letters.split_once('-').unwrap_or((letters, ""));
        if set.contains("xx") || !set.chars().chain(cleared.chars()).all(|it| "imsx".contains(it)) {
            return unsupported(format_args!("a group that starts with `(?{letters}`"));
        }
        for letter in set.chars().chain(cleared.chars()) {
            *self.flags.named(letter)? = !cleared.contains(letter);
        }
        self.rest = &self.rest[letters.len()..];
        self.next()
    }

    fn reference(&self, group: Group) -> Node {
        Node::Reference { group, ignores_case: self.flags.ignores_case }
    }

    fn escape(&mut self) -> Parsed<Node> {
        let before = self.rest;
        // A larger number than that of a group so far is a code in octal.
        if let Ok(number) = self.digits(10, usize::MAX).parse::<usize>()
            && !before.starts_with('0')
            && (number < 10 || number <= self.names.len() || before.starts_with(['8', '9']))
        {
            return Ok(self.reference(Group::Number(number)));
        }
        self.rest = before;
        Ok(match self.next()? {
            'A' => Node::Anchor(Anchor::TextStart),
            'G' => Node::Anchor(Anchor::SearchStart),
            'Z' => Node::Anchor(Anchor::LastLineEnd),
            'z' => Node::Anchor(Anchor::TextEnd),
            letter @ ('b' | 'B') => Node::Anchor(Anchor::WordBoundary(letter == 'b')),
            'N' if !self.rest.starts_with('{') => any_character(false),
            'R' => {
                let pair = Node::Sequence(vec![self.literal('\r'), self.literal('\n')]);
                let single = self.class(vec![Member::Test(is_line_break, true)], false)?;
                Node::Once(Once::Advance, Node::Alternatives(vec![pair, single]).into())
            }
            'g' if !self.rest.starts_with(['<', '\'']) => {
                let label = if self.eat("{") { self.until("}")? } else { self.digits(10, 9) };
                self.reference(match label.parse::<usize>() {
                    _ if label.is_empty() || label.starts_with(['+', '-']) => {
                        return unsupported(format_args!("a relative reference to a group"));
                    }
                    Ok(number) => Group::Number(number),
                    Err(_) => Group::Name(label.into()),
                })
            }
            'k' => {
                let ends = [("<", ">"), ("{", "}"), ("'", "'")];
                let (_, end) = ends.iter().find(|it| self.eat(it.0)).ok_or(r"`\k` needs a name")?;
                let name = self.until(end)?;
                self.reference(Group::Name(name.into()))
            }
            _ => {
                self.rest = before;
                let member = self.escaped_member()?;
                self.class(vec![member], false)?
            }
        })
    }

    fn escaped_member(&mut self) -> Parsed<Member> {
        let character = if self.rest.starts_with(|it: char| it.is_digit(8)) {
            coded(self.digits(8, 3), 8)?
        } else {
            match self.next()? {
                letter if let Some(member) = Member::escaped(letter) => return Ok(member),
                letter @ ('p' | 'P') => return self.property(letter == 'p'),
                'a' => '\x07',
                'b' => '\x08',
                'e' => '\x1b',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => self.hexadecimal(2)?.unwrap_or('x'),
                'u' => self.hexadecimal(4)?.unwrap_or('u'),
                other if other.is_ascii_alphabetic() && other != 'U' => {
                    return unsupported(format_args!("`\\{other}` here"));
                }
                other => other,
            }
        };
        Ok(Member::Range(character, character))
    }

    /// Julia has PCRE take `\x` and `\u` for letters, unless just this many digits follow.
    fn hexadecimal(&mut self, count: usize) -> Parsed<Option<char>> {
        let (before, digits) = (self.rest, self.digits(16, count));
        if digits.len() < count {
            self.rest = before;
            return Ok(None);
        }
        coded(digits, 16).map(Some)
    }

    fn property(&mut self, answer: bool) -> Parsed<Member> {
        let name = if self.eat("{") { self.until("}")?.into() } else { self.next()?.to_string() };
        let member = match name.strip_prefix('^') {
            Some(name) => Member::category(name, !answer),
            None => Member::category(&name, answer),
        };
        member.map_or_else(|| unsupported(format_args!("the property `{name}`")), Ok)
    }

    fn brackets(&mut self) -> Parsed<Node> {
        if self.posix_name().is_some() {
            return Err("a class such as `[:alpha:]` needs brackets around it".into());
        }
        let (is_negated, mut members) = (self.eat("^"), Vec::new());
        while members.is_empty() || !self.eat("]") {
            let member = self.member()?;
            members.push(if !self.rest.starts_with("-]") && self.eat("-") {
                match (member, self.member()?) {
                    (Member::Range(first, _), Member::Range(last, _)) if first <= last => {
                        Member::Range(first, last)
                    }
                    _ => return Err("a range needs two characters, in order".into()),
                }
            } else {
                member
            });
        }
        self.class(members, is_negated)
    }

    fn member(&mut self) -> Parsed<Member> {
        match self.next()? {
            '\\' => self.escaped_member(),
            '[' if let Some(name) = self.posix_name() => {
                let member = match name.strip_prefix('^') {
                    Some(name) => Member::posix(name, false),
                    None => Member::posix(name, true),
                };
                member.ok_or(format!("there is no class `{name}`"))
            }
            other => Ok(Member::Range(other, other)),
        }
    }

    /// Takes the rest of a `[:name:]`.
    fn posix_name(&mut self) -> Option<&'a str> {
        let (inside, rest) = self.rest.split_once(']')?;
        let name = inside.strip_prefix(':')?.strip_suffix(':').filter(|it| !it.contains("[:"))?;
        self.rest = rest;
        Some(name)
    }
}

fn any_character(takes_newline: bool) -> Node {
    let others = if takes_newline { Vec::new() } else { vec![Member::Range('\n', '\n')] };
    Node::Character(Class::new(others, true, false).into())
}

fn coded(digits: &str, radix: u32) -> Parsed<char> {
    let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    character.ok_or(format!("`{digits}` is the code of no character"))
}
