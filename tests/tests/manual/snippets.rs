//! Every block of code has a check, and one of a kind that has none is a fault.

use julia_ir::{Mode, Source};

use crate::assert_faultless;
use crate::page::{Page, Snippet, files, read, root};

/// The modules that make doctests of pages.
const DOCTESTS: [&str; 2] = ["tests/src/manual.rs", "runtime/src/xla_crate.rs"];

fn faults(page: &Page) -> Vec<String> {
    let fault = |snippet: &Snippet| {
        Some(format!("{}, in\n{}", check(&page.path, snippet).err()?, snippet.text))
    };
    page.snippets.iter().filter_map(fault).collect()
}

fn require(holds: bool, fault: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn check(page: &str, Snippet { language, text, section }: &Snippet) -> Result<(), String> {
    match &**language {
        "rust" | "rust,no_run" => {
            let includes = |module: &&str| read(module).contains(&format!("\"../../{page}\""));
            require(DOCTESTS.iter().any(includes), format!("{} lacks this page", DOCTESTS[0]))
        }
        "julia" => check_julia(text),
        "toml" => require(read("Cargo.toml").contains(text), "it is not in our own manifest"),
        "sh" => check_commands(text),
        // A test of `julia-ir` writes these lists.
        "text" if (page, &**section) == ("docs/subset.md", "libraries") => Ok(()),
        "text" => check_compile_error(text),
        _ => Err(format!("no test checks a block of `{language}`")),
    }
}

/// It is quoted from the prelude, or compiles and has something to run.
fn check_julia(text: &str) -> Result<(), String> {
    if files("julia-ir/prelude", "jl").iter().any(|file| read(file).contains(text)) {
        return Ok(());
    }
    let compiled = julia_ir::compile(Source::new("snippet.jl", text), Mode::File, None);
    match compiled.diagnostics.first() {
        Some(diagnostic) => Err(diagnostic.message.clone()),
        None => {
            let runs =
                !compiled.interface.entries.is_empty() || compiled.interface.top_level.is_some();
            require(runs, "with no entry or statement, nothing is inferred")
        }
    }
}

/// It is one whole error that `tests/ui` pins, as if its file were `src/main.rs`.
fn check_compile_error(text: &str) -> Result<(), String> {
    let is_pinned = files("tests/ui", "stderr").iter().any(|file| {
        let source = format!("ui/{}.rs", file.file_stem().unwrap().display());
        let pinned = read(file).replace("$DIR/", "").replace(&source, "src/main.rs");
        pinned.split("\n\n").any(|error| error.trim_end() == text.trim_end())
    });
    require(is_pinned, "tests/ui has no such compile error")
}

/// The targets and the packages that it asks Cargo for exist.
fn check_commands(text: &str) -> Result<(), String> {
    for command in text.lines().filter(|line| line.contains("cargo ")) {
        let words: Vec<_> = command.split_whitespace().take_while(|&word| word != "--").collect();
        for (option, name) in words.iter().zip(&words[1..]) {
            let is_in = |folder: &str| {
                let path = root().join(folder).join(name);
                path.join("main.rs").exists() || path.with_extension("rs").exists()
            };
            let exists = match *option {
                "--example" => is_in("examples"),
                "--test" => {
                    ["tests/tests", "runtime/tests", "lowering/tests"].into_iter().any(is_in)
                }
                "--bin" => is_in("tests/src/bin"),
                "-p" => read("Cargo.lock").contains(&format!("name = \"{name}\"")),
                _ => true,
            };
            require(exists, format!("there is no `{option} {name}`"))?;
        }
    }
    Ok(())
}

#[test]
fn every_snippet_passes_its_check() {
    assert_faultless(faults);
}

#[test]
fn no_snippet_escapes() {
    let count = |path, markdown| faults(&Page::parse(path, markdown)).len();
    assert_eq!(count("README.md", "```julia\nf(x::Int) = x + 1\n```"), 0);
    assert_eq!(count("docs/new.md", "```rust\nlet x = 1;\n```"), 1);
    for markdown in [
        "```rust,ignore\nlet x = 1;\n```",
        "```\nlet x = 1;\n```",
        "    let x = 1;",
        "- A list\n\n  ~~~python\n  x = 1\n  ~~~",
        "```julia\nf(x::Int) = missing_function(x)\n```",
        "```julia\nf(x) = missing_function(x)\n```",
        "```text\nerror: MethodError\n```",
        "```sh\ncargo run --example missing\n```",
    ] {
        assert_eq!(count("README.md", markdown), 1, "{markdown}");
    }
}
