//! Sets of characters, classified by Unicode.

use julia_program::unicode::category;

const LAST_WITH_CASE: char = '\u{1e943}';
const CATEGORIES: &str = "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po \
    S Sm Sc Sk So Z Zs Zl Zp C Cc Cf Cs Co Cn";

pub(super) enum Member {
    Range(char, char),
    /// Those for which the test gives this answer.
    Test(fn(char) -> bool, bool),
    /// Likewise for being in a general category.
    Category(&'static str, bool),
}

impl Member {
    /// For the letter of an escape such as `\d`.
    pub(super) fn escaped(letter: char) -> Option<Self> {
        let test = match letter.to_ascii_lowercase() {
            'd' => |it| category(it) == "Nd",
            'h' => is_blank,
            's' => is_space,
            'v' => is_line_break,
            'w' => is_in_word,
            _ => return None,
        };
        Some(Self::Test(test, letter.is_ascii_lowercase()))
    }

    pub(super) fn category(name: &str, answer: bool) -> Option<Self> {
        let known = CATEGORIES.split(' ').find(|it| it.eq_ignore_ascii_case(name))?;
        Some(Self::Category(known, answer))
    }

    /// For a name between `[:` and `:]`.
    pub(super) fn posix(name: &str, answer: bool) -> Option<Self> {
        let test: fn(char) -> bool = match name {
            "alpha" => return Self::category("L", answer),
            "cntrl" => return Self::category("Cc", answer),
            "digit" => return Self::category("Nd", answer),
            "lower" => return Self::category("Ll", answer),
            "upper" => return Self::category("Lu", answer),
            "alnum" => |it| category(it).starts_with(['L', 'N']),
            "ascii" => |it| it.is_ascii(),
            "blank" => is_blank,
            "graph" => |it| is_visible(it) && it != '\u{180e}',
            "print" => |it| is_visible(it) || category(it) == "Zs",
            "punct" => |it| it.is_ascii_punctuation() || category(it).starts_with('P'),
            "space" => is_space,
            "word" => is_in_word,
            "xdigit" => {
                |it| it.is_ascii_hexdigit() || matches!(it, '０'..='９' | 'Ａ'..='Ｆ' | 'ａ'..='ｆ')
            }
            _ => return None,
        };
        Some(Self::Test(test, answer))
    }
}

pub(super) struct Class {
    members: Vec<Member>,
    is_negated: bool,
    ignores_case: bool,
    /// A bit for each of its characters in ASCII.
    pub ascii: u128,
}

impl Class {
    pub(super) fn new(mut members: Vec<Member>, is_negated: bool, ignores_case: bool) -> Self {
        if ignores_case {
            let folded_outside = |member: &Member| match *member {
                Member::Range(first, last) => {
                    let all = (first..=last.min(LAST_WITH_CASE)).map(folded);
                    all.filter(|it| !(first..=last).contains(it)).collect()
                }
                _ => Vec::new(),
            };
            let others: Vec<_> = members.iter().flat_map(folded_outside).collect();
            members.extend(others.into_iter().map(|it| Member::Range(it, it)));
        }
        let mut class = Self { members, is_negated, ignores_case, ascii: 0 };
        class.ascii =
            (0..128).map(|code: u8| u128::from(class.contains(code.into())) << code).sum();
        class
    }

    pub(super) fn contains(&self, character: char) -> bool {
        let compared = if self.ignores_case { folded(character) } else { character };
        let is_member = self.members.iter().any(|member| match *member {
            Member::Range(first, last) => first <= compared && compared <= last,
            Member::Test(test, answer) => test(character) == answer,
            Member::Category(name, answer) => category(character).starts_with(name) == answer,
        });
        is_member != self.is_negated
    }
}

/// The same for all characters that differ only in case.
pub(super) fn folded(character: char) -> char {
    fn only(mut all: impl ExactSizeIterator<Item = char>) -> Option<char> {
        all.next().filter(|_| all.len() == 0)
    }
    // Only in Turkish is it the small form of `I`.
    if character == 'ı' {
        return character;
    }
    let capital = only(character.to_uppercase()).unwrap_or(character);
    only(capital.to_lowercase()).unwrap_or(capital)
}

pub(super) fn is_in_word(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    let category = category(character);
    category.starts_with(['L', 'N']) || matches!(category, "Mn" | "Pc")
}

pub(super) fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    matches!(character, '\t' | '\u{180e}') || category(character) == "Zs"
}

fn is_space(character: char) -> bool {
    is_blank(character) || is_line_break(character)
}

fn is_visible(character: char) -> bool {
    match category(character) {
        "Cf" => !matches!(character, '\u{61c}' | '\u{2066}'..='\u{2069}'),
        other => !other.starts_with(['C', 'Z']),
    }
}
