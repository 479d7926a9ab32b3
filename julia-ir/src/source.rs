//! The source texts of one compilation.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::span::{FileId, Span};
use crate::world::prelude_files;

/// Julia source, and where it stands.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's name in messages.
    pub name: String,
    pub text: Arc<str>,
    /// Where `include` starts from.
    pub directory: Option<PathBuf>,
    /// The position of the text's first character in that file, from 1.
    pub first_line: usize,
    pub first_column: usize,
}

impl Source {
    /// Text that fills a file.
    pub fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            directory: None,
            first_line: 1,
            first_column: 1,
        }
    }

    /// Its absolute path, with no `..` in it.
    pub fn path(&self) -> PathBuf {
        let name = Path::new(&self.name);
        let given = self.directory.as_ref().zip(name.file_name());
        let given = given.map_or_else(|| name.to_owned(), |(folder, file)| folder.join(file));
        let mut path = PathBuf::new();
        for part in std::path::absolute(&given).unwrap_or(given).components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                _ => path.push(part),
            }
        }
        path
    }
}

struct File {
    source: Source,
    is_user: bool,
    /// Only the user's files are ever pointed at, so only they have these.
    line_starts: Vec<u32>,
}

pub struct Sources(Vec<File>);

/// The prelude's files come first, since the build has stored their ids.
impl Default for Sources {
    fn default() -> Self {
        let mut sources = Self(Vec::new());
        prelude_files().for_each(|file| _ = sources.add(file, false));
        sources
    }
}

impl Sources {
    pub fn add(&mut self, source: Source, is_user: bool) -> FileId {
        let mut line_starts = vec![if source.text.starts_with('\u{feff}') { 3 } else { 0 }];
        if is_user {
            line_starts.extend(source.text.match_indices('\n').map(|(at, _)| at as u32 + 1));
        }
        self.0.push(File { source, is_user, line_starts });
        FileId(self.0.len() as u32 - 1)
    }

    fn file(&self, file: FileId) -> &File {
        &self.0[file.0 as usize]
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.file(file).source
    }

    pub fn is_user(&self, span: Span) -> bool {
        self.file(span.file).is_user
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    fn line_index(&self, span: Span) -> usize {
        let starts = &self.file(span.file).line_starts;
        starts.partition_point(|&start| start <= span.start).saturating_sub(1)
    }

    pub fn line(&self, span: Span) -> usize {
        self.line_index(span) + self.get(span.file).first_line
    }

    /// The text of the span's first line, before the span and from its start on.
    fn split_line(&self, span: Span) -> (&str, &str) {
        let start = self.file(span.file).line_starts[self.line_index(span)];
        let rest = self.get(span.file).text.get(span.start as usize..).unwrap_or("");
        (self.text(Span { start, end: span.start, ..span }), rest.lines().next().unwrap_or(""))
    }

    /// `file.jl:line:column`.
    pub fn position(&self, span: Span) -> String {
        let source = self.get(span.file);
        let margin = if self.line_index(span) == 0 { source.first_column } else { 1 };
        let column = margin + self.split_line(span).0.chars().count();
        format!("{}:{}:{column}", source.name, self.line(span))
    }

    /// The span's first line with the span underlined, laid out as rustc does.
    pub fn snippet(&self, span: Span) -> String {
        const CONTEXT: usize = 100;
        let expand = |text: &str| text.replace('\t', "    ").chars().collect::<Vec<_>>();
        let (before, after) = self.split_line(span);
        let (before, after) = (expand(before), expand(after));
        let before = &before[before.len().saturating_sub(CONTEXT)..];
        let after = &after[..after.len().min(CONTEXT)];
        let marked = expand(self.text(span).lines().next().unwrap_or("")).len().clamp(1, CONTEXT);
        let number = self.line(span).to_string();
        let gutter = " ".repeat(number.len());
        let line: String = before.iter().chain(after).collect();
        format!(
            "{gutter}--> {}\n{gutter} |\n{number} | {}\n{gutter} | {}{}",
            self.position(span),
            line.trim_end(),
            " ".repeat(before.len()),
            "^".repeat(marked),
        )
    }
}
