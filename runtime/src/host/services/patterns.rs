//! Regular expressions. What PCRE would answer differently is an error.

use std::collections::hash_map::{Entry, HashMap};

use julia_native::Reply;
use regex_lite::Regex;

use super::{Answer, Arguments};

#[derive(Default)]
pub(super) struct Patterns(HashMap<String, Regex>);

impl Patterns {
    /// `(pattern, flags, text, start)`: for the first match, a line for each group with the start
    /// and end of its bytes and its name. The number says whether there is a match.
    pub(super) fn find(&mut self, arguments: Arguments) -> Answer {
        let (pattern, flags) = (arguments.text(0), arguments.text(1));
        let text = str::from_utf8(arguments.bytes(2)).map_err(|_| "the text is not valid UTF-8")?;
        let start = arguments.int(3) as usize;
        if !text.is_char_boundary(start) {
            return Err(format!("no character starts at byte {}", start + 1));
        }
        let source = if flags.is_empty() { pattern.into() } else { format!("(?{flags}){pattern}") };
        require_ascii_classes(&source, text)?;
        let regex = match self.0.entry(source) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let regex =
                    Regex::new(&respelled(new.key())?).map_err(|cause| cause.to_string())?;
                new.insert(regex)
            }
        };
        // PCRE's `$` also matches before a newline that ends the text.
        let shorter = text.strip_suffix('\n');
        let shorter = shorter.filter(|it| start <= it.len() && regex.as_str().contains('$'));
        let matches =
            [text].into_iter().chain(shorter).filter_map(|it| regex.captures_at(it, start));
        let start_of = |it: &regex_lite::Captures| it.get(0).map(|whole| whole.start());
        // Nor does a line start after that newline.
        let is_real = |it: &regex_lite::Captures| match text.strip_suffix('\n') {
            Some(rest) if start_of(it) == Some(text.len()) => {
                regex.is_match_at(&format!("{rest} "), text.len())
            }
            _ => true,
        };
        let Some(groups) = matches.filter(is_real).min_by_key(start_of) else {
            return Ok(Reply::default());
        };
        let line = |(group, name): (Option<regex_lite::Match>, Option<&str>)| {
            let (start, end) = group.map_or((0, 0), |it| (it.start() + 1, it.end()));
            format!("{start} {end} {}\n", name.unwrap_or_default())
        };
        let lines: String = groups.iter().zip(regex.capture_names()).map(line).collect();
        Ok(Reply { number: 1, bytes: lines.into() })
    }
}

/// Refuses what `regex_lite` would misread, and keeps it from taking for an operator what PCRE takes
/// for itself: `\<` and `\>`, and
/// inside brackets `[`, `&`, `~`, and under the flag `x` spaces and `#`.
fn respelled(pattern: &str) -> Result<String, String> {
    let (mut plain, mut rest, mut is_inside) = (String::new(), pattern, false);
    while let Some(next) = rest.chars().next() {
        let length = match next {
            '\\' if rest[1..].starts_with(['<', '>']) => {
                rest = &rest[1..];
                1
            }
            '\\' if rest[1..].starts_with('v') || rest[1..].starts_with("b{") => {
                return Err("not supported: `\\v`, or a `{` after `\\b`".into());
            }
            // It would take the `+` for another repetition.
            '*' | '+' | '?' | '}'
                if !is_inside
                    && rest[1..].starts_with('+')
                    && (next != '}' || ends_count(&plain)) =>
            {
                return Err("not supported: a possessive quantifier".into());
            }
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' if !is_inside => {
                is_inside = true;
                ["[^]", "[]", "[^"].iter().find(|it| rest.starts_with(*it)).map_or(1, |it| it.len())
            }
            '[' if let Some(end) = rest.find(":]").filter(|_| rest.starts_with("[:")) => end + 2,
            '[' | '&' | '~' | '#' | ' ' | '\t'..='\r' if is_inside => {
                plain.push('\\');
                1
            }
            _ => {
                is_inside &= next != ']';
                next.len_utf8()
            }
        };
        plain += &rest[..length];
        rest = &rest[length..];
    }
    Ok(plain)
}

/// Whether a `}` after this would close a count, as in `a{2,3}`.
fn ends_count(before: &str) -> bool {
    let opening = before.trim_end_matches(|it: char| it.is_ascii_digit() || it == ',');
    opening.len() < before.len() && opening.ends_with('{') && !opening.ends_with("\\x{")
}

/// The classes of `regex_lite` have only ASCII, where those of Julia have all of Unicode.
fn require_ascii_classes(pattern: &str, text: &str) -> Result<(), String> {
    if text.is_ascii() {
        return Ok(());
    }
    let uses = |classes: &[&str]| classes.iter().any(|class| pattern.contains(class));
    let mut flags = pattern.split("(?").skip(1).filter_map(|it| it.split([')', ':', '<']).next());
    let of_words = uses(&["\\w", "\\W", "\\b", "\\B", "[:"]) || flags.any(|it| it.contains('i'));
    let (of_digits, of_spaces) = (uses(&["\\d", "\\D"]), uses(&["\\s", "\\S", "[:"]));
    let is_missed = |it: &char| {
        !it.is_ascii()
            && (of_words && it.is_alphanumeric()
                || of_digits && julia_program::unicode::category(*it) == "Nd"
                || of_spaces && it.is_whitespace())
    };
    match text.chars().find(is_missed) {
        Some(it) => Err(format!("not supported: classes or case beyond ASCII, as for `{it}`")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::respelled;

    #[test]
    fn only_a_possessive_quantifier_is_refused() {
        for pattern in ["a++", "a*+b", "(ab)?+", "a{2,3}+"] {
            assert!(respelled(pattern).unwrap_err().contains("possessive"), "{pattern}");
        }
        for pattern in [r"\++", "[*+]+", r"\x{41}+", "a}+", "a+?"] {
            assert_eq!(respelled(pattern).as_deref(), Ok(pattern));
        }
    }
}
