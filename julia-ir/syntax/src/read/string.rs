//! Reads strings: indentation first, then escapes.

use std::iter::Peekable;
use std::str::Chars;

use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};

use super::literal::{big_number, identifier};
use super::{Read, Reader, significant};
use crate::SyntaxError;
use crate::node::{Head, Node};
use crate::span::Span;

impl Reader<'_> {
    /// `"a $b"`, `"""a"""`, `raw"a"`, `var"a"`
    pub(super) fn string(&self, parts: &[Element], span: Span) -> Read {
        let (mut prefix, mut is_triple) = ("", false);
        // A chunk of text comes before and after each value.
        let (mut chunks, mut chunk, mut values) = (Vec::new(), String::new(), Vec::new());
        for part in parts {
            match (part.kind(), &significant(part)[..]) {
                (K::STRING_PREFIX, _) => prefix = self.text(part),
                (K::STRING_DELIM_OPEN, _) => is_triple = self.text(part).len() == 3,
                (K::STRING_CONTENT, _) => chunk.push_str(self.text(part)),
                (K::INTERPOLATION, [_, value]) => {
                    chunks.push(std::mem::take(&mut chunk));
                    values.push(self.expression(value)?);
                }
                (K::STRING_DELIM_CLOSE, _) => {}
                _ if !prefix.is_empty() => {}
                _ => return Err(self.unexpected(part)),
            }
        }
        chunks.push(chunk);
        for chunk in &mut chunks {
            *chunk = chunk.replace("\r\n", "\n").replace('\r', "\n");
        }
        if is_triple {
            dedent(&mut chunks);
        }
        match prefix {
            "" => interpolation(&chunks, values, span),
            "raw" => Ok(Node::leaf(Head::Text(unescape_raw(&chunks.concat()).into()), span)),
            "b" => {
                let text = interpolation(&chunks, values, span)?;
                Ok(Node::base_call("codeunits", vec![text], span))
            }
            "big" => Ok(big_number(&chunks.concat(), span)),
            "var" => Ok(Node::leaf(Head::Name(identifier(&unescape_raw(&chunks.concat()))), span)),
            _ => {
                let suffix = parts.last().filter(|part| part.kind() == K::STRING_SUFFIX);
                let texts = [unescape_raw(&chunks.concat())].into_iter();
                let texts = texts.chain(suffix.map(|suffix| self.text(suffix).into()));
                let texts = texts.map(|text| Node::leaf(Head::Text(text.into()), span));
                Ok(Node::new(
                    Head::Macro(identifier(&format!("{prefix}_str"))),
                    texts.collect(),
                    span,
                ))
            }
        }
    }
}

fn interpolation(chunks: &[String], values: Vec<Node>, span: Span) -> Read {
    let is_plain = values.is_empty();
    let (mut values, mut pieces) = (values.into_iter(), Vec::new());
    for chunk in chunks {
        let text = unescape(chunk)
            .ok_or_else(|| SyntaxError::parse(span, "a backslash cannot be followed by this"))?;
        let is_empty = text.is_empty();
        let text = String::from_utf8(text).map_or_else(
            |broken| {
                let bytes = broken.as_bytes().iter().map(|&byte| Node::int(byte.into(), span));
                Node::base_call("string_of_bytes", bytes.collect(), span)
            },
            |text| Node::leaf(Head::Text(text.into()), span),
        );
        if is_plain {
            return Ok(text);
        }
        pieces.extend((!is_empty).then_some(text));
        pieces.extend(values.next());
    }
    Ok(Node::new(Head::Interpolation, pieces, span))
}

/// Removes the indentation that all lines share. Empty lines do not count, but the closing one does.
fn dedent(chunks: &mut [String]) {
    let mut shared: Option<&str> = None;
    for chunk in chunks.iter() {
        let mut lines = chunk.split('\n').skip(1).peekable();
        while let Some(line) = lines.next() {
            if line.is_empty() && lines.peek().is_some() {
                continue;
            }
            let pairs = line.bytes().zip(shared.unwrap_or(line).bytes());
            let length = pairs.take_while(|(a, b)| a == b && matches!(a, b' ' | b'\t')).count();
            shared = Some(&line[..length]);
        }
    }
    let indented = format!("\n{}", shared.unwrap_or_default());
    for (index, chunk) in chunks.iter_mut().enumerate() {
        *chunk = chunk.replace(&indented, "\n");
        if index == 0 && chunk.starts_with('\n') {
            chunk.remove(0);
        }
    }
}

pub(super) fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(mut character) = rest.next() {
        if character == '\\' {
            if rest.peek()?.is_digit(8) {
                bytes.push(digits(&mut rest, 8, 3)?.try_into().ok()?);
                continue;
            }
            character = match rest.next()? {
                '\n' => {
                    while rest.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
                    continue;
                }
                'x' => {
                    bytes.push(digits(&mut rest, 16, 2)? as u8);
                    continue;
                }
                'u' => match digits(&mut rest, 16, 4)? {
                    surrogate @ 0xd800..0xe000 => {
                        let later = [6, 0].map(|shift| 0x80 | (surrogate >> shift) as u8 & 0x3f);
                        bytes.extend([0xed, later[0], later[1]]);
                        continue;
                    }
                    code => char::from_u32(code)?,
                },
                'U' => char::from_u32(digits(&mut rest, 16, 8)?)?,
                same @ ('\\' | '"' | '\'' | '$' | '`') => same,
                letter => b"\x07\x08\x1b\x0c\n\r\t\x0b"["abefnrtv".find(letter)?].into(),
            };
        }
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
    Some(bytes)
}

fn digits(rest: &mut Peekable<Chars>, radix: u32, most: usize) -> Option<u32> {
    let digits = std::iter::from_fn(|| rest.next_if(|next| next.is_digit(radix))?.to_digit(radix));
    digits.take(most).reduce(|value, digit| value * radix + digit)
}

/// Backslashes escape only before a quote, the closing one included.
fn unescape_raw(text: &str) -> String {
    let halve = |piece: &str| {
        let kept = piece.trim_end_matches('\\').len();
        piece[..kept + (piece.len() - kept) / 2].to_owned()
    };
    text.split('"').map(halve).collect::<Vec<_>>().join("\"")
}
