//! A library of the prelude, parsed ahead of time and filed by name.
//!
//! Each definition starts at the margin, and its first line gives the name that it defines or extends.

use julia_program::encoding::Encoded;
use julia_program::{encode_enums, encode_structs};
use rustc_hash::FxHashMap;

use crate::name::Name;
use crate::span::FileId;
use crate::tree::{Item, ItemKind, Owner};
use crate::{Deferred, parse_file};

pub type Definitions = Deferred<Vec<Definition>>;

#[derive(Default)]
pub struct Library {
    pub exports: Vec<Name>,
    /// The names that it offers only after its own, as in `Flux.mse`.
    pub public: Vec<Name>,
    pub imports: Vec<Item>,
    pub types: Vec<Name>,
    /// In the order of each name's first definition.
    pub definitions: Vec<(Name, Definitions)>,
}

pub struct Definition {
    pub kind: Kind,
    /// Whether it may be what declares its function.
    pub is_unqualified: bool,
    pub items: Deferred<Vec<Item>>,
}

pub enum Kind {
    Type,
    Constant,
    /// With the [`required_types`].
    Method(Vec<Name>),
}

encode_structs! {
    Library { exports, public, imports, types, definitions }
    Definition { kind, is_unqualified, items }
}

encode_enums! {
    Kind { Type, Constant, Method(required) }
}

impl Library {
    /// The byte form of the library with these files. The error quotes the first faulty definition.
    pub fn compile(files: &[(FileId, &str)]) -> Result<Vec<u8>, String> {
        let mut library = Self::default();
        let (mut keys, mut filed) = (Vec::new(), FxHashMap::<Name, Vec<Definition>>::default());
        for &(file, whole) in files {
            for (start, text) in definitions(whole) {
                let line = text.lines().next().unwrap_or_default();
                let parsed = || parsed(file, text, start).map_err(|why| format!("{line}: {why}"));
                match key_of(line) {
                    "using" | "import" => library.imports.extend(parsed()?),
                    "public" => library.public.extend(exported_names(text)),
                    "export" => library.exports.extend(exported_names(text)),
                    _ => {
                        let (key, definition) = Definition::new(text, parsed()?)?;
                        library.types.extend(matches!(definition.kind, Kind::Type).then_some(key));
                        keys.extend((!filed.contains_key(&key)).then_some(key));
                        filed.entry(key).or_default().push(definition);
                    }
                }
            }
        }
        let take = |key| (key, filed.remove(&key).unwrap_or_default().into());
        library.definitions = keys.into_iter().map(take).collect();
        Ok(library.encode())
    }

    /// The bytes are from `compile`.
    pub fn open(bytes: &[u8]) -> Self {
        Self::decode(bytes).expect("the build has written these bytes")
    }
}

impl Definition {
    /// With the name to file it under.
    fn new(text: &str, items: Vec<Item>) -> Result<(Name, Self), String> {
        let line = text.lines().next().unwrap_or_default();
        let key = match line.strip_prefix("macro ") {
            Some(rest) => Name::new(&format!("@{}", key_of(rest))),
            None => Name::new(key_of(line)),
        };
        let method = || Kind::Method(required_types(text).into_iter().map(Name::new).collect());
        let (name, kind) = match items.first().map(|item| &item.kind) {
            Some(ItemKind::Type(definition)) => (Some(definition.name), Kind::Type),
            Some(ItemKind::Statement(it)) => (it.variables.first().copied(), Kind::Constant),
            Some(ItemKind::Method { owner: Owner::Path(path), .. }) => {
                (path.last().copied(), method())
            }
            Some(ItemKind::Function(name)) => (Some(*name), method()),
            _ => (None, method()),
        };
        if name.is_some_and(|name| name != key) {
            return Err(format!("{line}: it would be filed under `{key}`"));
        }
        let is_unqualified = !text.split('(').next().unwrap_or_default().contains('.');
        Ok((key, Self { kind, is_unqualified, items: items.into() }))
    }
}

fn parsed(file: FileId, text: &str, start: usize) -> Result<Vec<Item>, String> {
    let (items, errors) = parse_file(file, text, start as u32);
    errors.into_iter().next().map_or(Ok(items), |error| Err(error.message))
}

/// The name that a definition files itself under, from its first line.
fn key_of(line: &str) -> &str {
    let keywords = ["function ", "const ", "struct ", "mutable struct ", "abstract type "];
    let line = keywords.iter().find_map(|keyword| line.strip_prefix(keyword)).unwrap_or(line);
    if let Some((name, _)) = line.strip_prefix("var\"").and_then(|rest| rest.split_once('"')) {
        return name;
    }
    // `(==)(a, b)`, or a callee such as `(layer::Dense)(x)`.
    if let Some((inside, _)) = line.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        return inside.split_once("::").map_or(inside, |(_, callee)| key_of(callee));
    }
    // `(::Type{Matrix})(A)` is filed under `Type`, which every constructor call loads.
    let head = &line[..line.find(['(', '{', ' ']).unwrap_or(line.len())];
    match head.rsplit_once('.') {
        // `Base.:(==)(a, b)`.
        Some((_, ":")) => key_of(&line[head.len()..]),
        Some((_, name)) => name.trim_start_matches(':'),
        None => head,
    }
}

/// Each top-level definition, with its offset.
fn definitions(text: &str) -> Vec<(usize, &str)> {
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if !line.starts_with([' ', '#', '\n', '\r', ')']) && line.trim_end() != "end" {
            starts.push(offset);
        }
        offset += line.len();
    }
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| (start, &text[start..end])).collect()
}

fn exported_names(statement: &str) -> impl Iterator<Item = Name> {
    let lines = statement.lines().filter(|line| !line.starts_with('#'));
    let words = lines.flat_map(|line| line.split([',', ' '])).filter(|word| !word.is_empty());
    words.skip(1).map(Name::new)
}

/// For each parameter that takes exactly one argument, the first name in its declared type. It may
/// stand inside `Type{…}`.
fn required_types(definition: &str) -> Vec<&str> {
    let bytes = definition.as_bytes();
    let (mut depth, mut start, mut found) = (0, 0, Vec::new());
    for (position, &byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        match (byte, depth) {
            (b'(', 1) => start = position + 1,
            (b',' | b';', 1) | (b')', 0) => {
                let parameter = &definition[start..position];
                if let Some((_, declared)) = parameter.split_once("::")
                    && !parameter.contains(['=', '.'])
                {
                    let inner = declared.trim_start_matches("Type{").trim_start_matches("<:");
                    found.extend(inner.split(['{', '}']).next());
                }
                // The callee may have parentheses of its own.
                if byte == b';' || byte == b')' && bytes.get(position + 1) != Some(&b'(') {
                    break;
                }
                start = position + 1;
            }
            _ => {}
        }
    }
    found
}
