//! What printing needs to know of characters.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_width::UnicodeWidthChar;

/// The columns that it takes in a terminal.
pub fn character_width(character: char) -> usize {
    // Julia gives a soft hyphen one.
    if character == '\u{ad}' { 1 } else { character.width().unwrap_or(0) }
}

pub fn text_width(text: &str) -> usize {
    text.chars().map(character_width).sum()
}

/// The two letters of its general category.
pub fn category(character: char) -> &'static str {
    use GeneralCategory::*;
    match character.general_category() {
        UppercaseLetter => "Lu",
        LowercaseLetter => "Ll",
        TitlecaseLetter => "Lt",
        ModifierLetter => "Lm",
        OtherLetter => "Lo",
        NonspacingMark => "Mn",
        SpacingMark => "Mc",
        EnclosingMark => "Me",
        DecimalNumber => "Nd",
        LetterNumber => "Nl",
        OtherNumber => "No",
        ConnectorPunctuation => "Pc",
        DashPunctuation => "Pd",
        OpenPunctuation => "Ps",
        ClosePunctuation => "Pe",
        InitialPunctuation => "Pi",
        FinalPunctuation => "Pf",
        OtherPunctuation => "Po",
        MathSymbol => "Sm",
        CurrencySymbol => "Sc",
        ModifierSymbol => "Sk",
        OtherSymbol => "So",
        SpaceSeparator => "Zs",
        LineSeparator => "Zl",
        ParagraphSeparator => "Zp",
        Control => "Cc",
        Format => "Cf",
        Surrogate => "Cs",
        PrivateUse => "Co",
        Unassigned => "Cn",
    }
}

pub fn is_printable(character: char) -> bool {
    let category = category(character);
    !category.starts_with('C') && !matches!(category, "Zl" | "Zp")
}

/// As between the quotes of a string literal.
pub fn escaped(bytes: impl AsRef<[u8]>) -> String {
    let (mut text, mut rest) = (String::new(), bytes.as_ref());
    while let Some(chunk) = rest.utf8_chunks().next() {
        let mut characters = chunk.valid().chars();
        while let Some(character) = characters.next() {
            // A short code would take in a digit that follows it.
            let is_before = |radix| characters.clone().next().is_some_and(|it| it.is_digit(radix));
            let code = u32::from(character);
            text += &match character {
                '"' | '\\' | '$' => format!("\\{character}"),
                ' '..='~' => character.into(),
                '\x07'..='\r' => format!("\\{}", &"abtnvfr"[code as usize - 7..][..1]),
                '\0' if !is_before(8) => "\\0".into(),
                '\x1b' => "\\e".into(),
                _ if character.is_ascii() => format!("\\x{code:02x}"),
                _ if is_printable(character) => character.into(),
                '\0'..='\u{ffff}' => format!("\\u{code:00$x}", if is_before(16) { 4 } else { 2 }),
                _ => format!("\\U{code:00$x}", if is_before(16) { 8 } else { 4 }),
            };
        }
        rest = &rest[chunk.valid().len()..];
        if let [0xed, second @ 0xa0..=0xbf, third @ 0x80..=0xbf, after @ ..] = rest {
            let surrogate = 0xd000 | u32::from(second & 0x3f) << 6 | u32::from(third & 0x3f);
            (text, rest) = (text + &format!("\\u{surrogate:x}"), after);
        } else {
            text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
            rest = &rest[chunk.invalid().len()..];
        }
    }
    text
}
