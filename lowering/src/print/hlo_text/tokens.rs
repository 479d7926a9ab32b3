//! Splits one line of StableHLO into tokens.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// `%12`.
    Value(&'a str),
    /// `tensor<2x3xf32>`, or a `tuple<…>` of those.
    Type(&'a str),
    /// A name, a number, a range such as `0:4:2`, an arrow, or the inside of a string.
    Word(&'a str),
    Equals,
}

/// Brackets, commas and colons are dropped: the order of the rest says all that they do.
pub fn tokens(mut line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let (token, length) = if let Some(rest) = line.strip_prefix('"') {
            let text = rest.split('"').next().unwrap_or(rest);
            (Some(Token::Word(text)), text.len() + 2)
        } else if line.starts_with("tensor<") || line.starts_with("tuple<") {
            let ty = &line[..type_length(line)];
            (Some(Token::Type(ty)), ty.len())
        } else if line.starts_with("->") {
            (Some(Token::Word("->")), 2)
        } else if is_in_word(first) {
            let word = &line[..word_length(line)];
            (Some(word.strip_prefix('%').map_or(Token::Word(word), Token::Value)), word.len())
        } else {
            ((first == '=').then_some(Token::Equals), first.len_utf8())
        };
        tokens.extend(token);
        line = line.get(length..).unwrap_or_default();
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.%#!@^+-".contains(character)
}

fn type_length(text: &str) -> usize {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        byte == b'>' && depth == 0
    };
    text.bytes().position(closes).map_or(text.len(), |last| last + 1)
}

fn word_length(text: &str) -> usize {
    let has_digit_after = |at: usize| text[at + 1..].starts_with(|it: char| it.is_ascii_digit());
    let belongs = |&(at, it): &(usize, char)| is_in_word(it) || (it == ':' && has_digit_after(at));
    text.char_indices().find(|it| !belongs(it)).map_or(text.len(), |end| end.0)
}
