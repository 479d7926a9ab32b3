//! Each `.txt` file has cases: a line of Julia, then what it becomes, indented. `⏎` is a newline.
//!
//! With `UPDATE_EXPECTED=1` the tests rewrite the results, for you to review.

mod print;

use super::tree::{ExprKind, ItemKind};
use super::{Source, SyntaxError, macros, parse_file, parse_main};
use crate::span::FileId;

const FILE: FileId = FileId(0);

fn or_errors(text: &str, errors: &[SyntaxError], otherwise: String) -> String {
    let show = |error: &SyntaxError| {
        let help = error.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
        let place = &text[error.span.start as usize..error.span.end as usize];
        format!("{} at {place:?}{help}", error.message)
    };
    if errors.is_empty() {
        otherwise
    } else {
        errors.iter().map(show).collect::<Vec<_>>().join("\n")
    }
}

fn file(text: &str) -> String {
    let (items, errors) = parse_file(FILE, text, 0);
    or_errors(text, &errors, print::items(&items))
}

/// As the body of a function.
fn body(text: &str) -> String {
    let text = format!("function test(a, b, c)\n{text}\nend");
    let (items, errors) = parse_file(FILE, &text, 0);
    let printed = match items.first().map(|item| &item.kind) {
        Some(ItemKind::Method { function, .. }) => print::body(function),
        _ => String::new(),
    };
    or_errors(&text, &errors, printed)
}

fn block(text: &str) -> String {
    let mut expand = |statements, errors: &mut _| {
        macros::expand_all(statements, Source::whole(FILE, text), errors)
    };
    let (items, inline, errors) = parse_main(FILE, text, true, &mut expand);
    let inline = inline.map_or(String::new(), |inline| {
        let names: Vec<_> = inline.variables.iter().map(|it| &it.0).collect();
        format!("\ninline {names:?} {}", print::function(&inline.function))
    });
    or_errors(text, &errors, (print::items(&items) + &inline).trim().into())
}

fn check(name: &str, show: fn(&str) -> String) {
    let path = format!("{}/src/tests/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let expected = std::fs::read_to_string(&path).unwrap();
    let mut actual = String::new();
    for line in expected.lines().filter(|line| !line.starts_with("    ")) {
        actual += &format!("{line}\n");
        if !line.is_empty() && !line.starts_with("# ") {
            actual.extend(show(&line.replace('⏎', "\n")).lines().map(|it| format!("    {it}\n")));
        }
    }
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        return std::fs::write(path, actual).unwrap();
    }
    for (number, (actual, expected)) in actual.lines().zip(expected.lines()).enumerate() {
        assert_eq!(actual, expected, "{name}.txt:{}", number + 1);
    }
    assert_eq!(actual.lines().count(), expected.lines().count());
}

fn with_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(1 << 30).spawn(test).unwrap().join().unwrap();
}

#[test]
fn expressions() {
    check("expressions", body);
}

#[test]
fn scopes() {
    check("scopes", body);
}

#[test]
fn definitions() {
    check("definitions", file);
}

#[test]
fn blocks() {
    check("blocks", block);
}

#[test]
fn files_as_people_save_them() {
    let saved = "\u{feff}\"\"\"\r\n\tDoc.\r\n\t\"\"\"\r\nfunction f(x)\r\n\t[1 x\r\n\t x 4]\r\nend";
    assert_eq!(file(saved), "\"Doc.\\n\" f(x) = B.matrix_literal(B.Val{2}(), 1, x, x, 4)");
    assert_eq!(file("f(e\u{301}, \u{b5}) = \u{e9} \u{2212} \u{3bc}"), "f(é, μ) = @-(é, μ)");
}

#[test]
fn spans_count_from_the_start_of_the_file() {
    let (items, _) = parse_file(FILE, "f(a) = a + 1", 100);
    let ItemKind::Method { function, .. } = &items[0].kind else { panic!() };
    let ExprKind::Call(call) = &function.body.kind else { panic!() };
    let spans = [items[0].span, function.span, function.body.span, call.callee.span];
    assert_eq!(
        spans.map(|it| (it.start, it.end)),
        [(100, 112), (100, 104), (107, 112), (109, 110)]
    );
}

#[test]
fn deep_nesting_is_refused() {
    for opener in
        ["(", "[", "begin ", "-", "x^", "x = ", "x -> ", "x && ", "x ? 1 : ", "\"$(", "@inline "]
    {
        let (_, errors) = parse_file(FILE, &format!("f(x) = {}x", opener.repeat(5000)), 0);
        assert!(errors[0].message.contains("nested"), "{opener}");
    }
}

fn nested(form: &str, depth: usize) -> String {
    (0..depth).fold("x".to_owned(), |inner, _| form.replace('…', &inner))
}

#[test]
fn brackets_that_the_parser_would_read_again_and_again_are_refused() {
    for form in
        ["(…,)", "[…]", "[…", "x[…]", "x{…}", "(+)(…)", "(x for x in …)", "(…; 1)", "\"$(…,)\""]
    {
        let (_, errors) = parse_file(FILE, &format!("f(x) = {}", nested(form, 40)), 0);
        assert!(errors[0].message.contains("too many brackets"), "{form}");
    }
}

#[test]
fn deep_calls_are_read_as_they_are_written() {
    with_large_stack(|| {
        for (form, printed) in [("g(…)", "@g(…)"), ("g(…, x; k=g())", "@g(…, x; k=@g())")] {
            let expected = format!("f(x) = {}", nested(printed, 100));
            assert_eq!(file(&format!("f(x) = {}", nested(form, 100))), expected);
        }
    });
}

#[test]
fn long_code_is_accepted() {
    with_large_stack(|| {
        let long = [
            ("x^2 + ", 10_000),
            ("x - ", 3_000),
            ("-1, ", 100_000),
            ("-1 ", 10_000),
            ("(x for x in x if x), ", 1_000),
        ];
        for (piece, count) in long {
            let (_, errors) = parse_file(FILE, &format!("f(x) = [{}x]", piece.repeat(count)), 0);
            assert!(errors.is_empty(), "{piece}: {errors:?}");
        }
    });
}

#[test]
fn half_typed_code_never_panics() {
    let cases = [
        include_str!("expressions.txt"),
        include_str!("scopes.txt"),
        include_str!("definitions.txt"),
        include_str!("blocks.txt"),
    ];
    for line in cases.iter().flat_map(|it| it.lines()).filter(|line| !line.starts_with("    ")) {
        let line = line.replace('⏎', "\n");
        for (cut, character) in line.char_indices() {
            block(&line[..cut]);
            block(&format!("{}{}", &line[..cut], &line[cut + character.len_utf8()..]));
        }
    }
}
