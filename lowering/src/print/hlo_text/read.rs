//! Reads back the StableHLO that we print, which has one operation to a line.

use std::iter::Peekable;
use std::str::Lines;

use rustc_hash::FxHashSet;

use super::tokens::{Token, tokens};
use super::{Translated, Untranslatable};

#[derive(Default)]
pub struct Operation<'a> {
    pub results: Vec<&'a str>,
    pub name: &'a str,
    pub operands: Vec<&'a str>,
    /// The names that a loop gives to its operands.
    pub carried: Vec<&'a str>,
    pub attributes: Attributes<'a>,
    /// Every type that it mentions. Those of the results come last.
    pub types: Vec<&'a str>,
    pub regions: Vec<Region<'a>>,
    pub location: Option<&'a str>,
}

#[derive(Default)]
pub struct Region<'a> {
    /// Each with its type.
    pub arguments: Vec<(&'a str, &'a str)>,
    pub operations: Vec<Operation<'a>>,
    pub returned: Vec<&'a str>,
}

/// The words after each `key =`, however they were nested. Those before any key are under `""`.
#[derive(Default)]
pub struct Attributes<'a>(Vec<(&'a str, Vec<&'a str>)>);

impl<'a> Attributes<'a> {
    /// Empty if there is no such key.
    pub fn take(&mut self, key: &str) -> Vec<&'a str> {
        self.0.extract_if(.., |entry| entry.0 == key).flat_map(|entry| entry.1).collect()
    }

    /// To drop an attribute in silence could change the answer.
    pub fn require_all_taken(&self, operation: &str) -> Translated<()> {
        let Some((key, words)) = self.0.iter().find(|entry| !entry.1.is_empty()) else {
            return Ok(());
        };
        let attribute = if key.is_empty() { words[0] } else { key };
        Err(Untranslatable(format!("`{attribute}` of `{operation}`")))
    }

    fn push(&mut self, word: &'a str) {
        // These only say what type an attribute has.
        const FRAMING: [&str; 6] = ["array", "dense", "i32", "i64", "precision", "transpose"];
        if FRAMING.contains(&word) || word.starts_with("#stablehlo") {
            return;
        }
        match self.0.last_mut() {
            Some(entry) => entry.1.push(word),
            None => self.0.push(("", vec![word])),
        }
    }
}

pub fn operation<'a>(lines: &mut Peekable<Lines<'a>>) -> Translated<Operation<'a>> {
    let mut operation = Operation::default();
    let mut words = Vec::new();
    loop {
        let line =
            lines.next().ok_or_else(|| Untranslatable("a module that is cut short".into()))?;
        let located = line.strip_suffix(')').and_then(|line| line.rsplit_once(" loc("));
        let line = located.map_or(line, |located| located.0);
        operation.location = located.map(|located| located.1);
        if !matches!(line.trim(), "cond {" | "} do {") {
            words.extend(tokens(line));
        }
        if line.ends_with('{') {
            operation.regions.push(region(lines)?);
        } else if lines.peek().map(|next| next.trim()) != Some("cond {") {
            operation.fill(&words);
            return Ok(operation);
        }
    }
}

/// Leaves the line that closes the region.
fn region<'a>(lines: &mut Peekable<Lines<'a>>) -> Translated<Region<'a>> {
    let mut region = Region::default();
    while lines.peek().is_none_or(|line| !line.trim_start().starts_with('}')) {
        let operation = operation(lines)?;
        match operation.name {
            "^bb0" => region.arguments = operation.typed_operands(),
            "stablehlo.return" | "func.return" => region.returned = operation.operands,
            _ => region.operations.push(operation),
        }
    }
    Ok(region)
}

impl<'a> Operation<'a> {
    fn fill(&mut self, tokens: &[Token<'a>]) {
        for (at, &token) in tokens.iter().enumerate() {
            let is_key = tokens.get(at + 1) == Some(&Token::Equals);
            match token {
                Token::Value(name) if self.name.is_empty() => self.results.push(name),
                Token::Value(name) if is_key => self.carried.push(name),
                Token::Value(name) => self.operands.push(name),
                Token::Type(ty) => self.types.push(ty),
                Token::Word(name) if self.name.is_empty() => self.name = name,
                Token::Word(key) if is_key => self.attributes.0.push((key, Vec::new())),
                // The arrow of a signature is followed by types alone.
                Token::Word("->") if !matches!(tokens.get(at + 1), Some(Token::Word(_))) => {}
                Token::Word(word) => self.attributes.push(word),
                Token::Equals => {}
            }
        }
    }

    /// The arguments that a function or a block declares.
    pub fn typed_operands(&self) -> Vec<(&'a str, &'a str)> {
        self.operands.iter().copied().zip(self.types.iter().copied()).collect()
    }

    pub fn typed_results(&self) -> Vec<(&'a str, &'a str)> {
        let types = &self.types[self.types.len().saturating_sub(self.results.len())..];
        self.results.iter().copied().zip(types.iter().copied()).collect()
    }

    /// The values from outside that these regions of the operation use, in order of first use.
    pub fn captured(&self, regions: &[Region<'a>]) -> Vec<&'a str> {
        let mut known = self.carried.iter().copied().collect();
        let mut captured = Vec::new();
        regions.iter().for_each(|region| region.capture(&mut known, &mut captured));
        captured
    }
}

impl<'a> Region<'a> {
    /// No name is defined twice in a function, so one set serves all the scopes.
    fn capture(&self, known: &mut FxHashSet<&'a str>, captured: &mut Vec<&'a str>) {
        known.extend(self.arguments.iter().map(|argument| argument.0));
        for operation in &self.operations {
            captured.extend(operation.operands.iter().filter(|name| known.insert(name)));
            known.extend(operation.results.iter().chain(&operation.carried));
            operation.regions.iter().for_each(|region| region.capture(known, captured));
        }
        captured.extend(self.returned.iter().filter(|name| known.insert(name)));
    }
}
