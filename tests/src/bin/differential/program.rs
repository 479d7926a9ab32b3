//! Lays out one random program, with its calls, as a conformance case.

use crate::grammar::{Expander, Scope, list};

/// The entry's variables that it need not have, with their first values.
const VARIABLES: [(&str, &str); 8] = [
    ("g", ""),
    ("r", "Box<#>(i, a)"),
    ("s", "Box<#>(2, c)"),
    ("M", "reshape(b, 2, <H>)"),
    ("v", "view(a, 1:<H>)"),
    ("t", "(j, 3)"),
    ("w", "p ? nothing : j"),
    ("z", "i > 2 ? i : x"),
];

const RESULTS: [&str; 12] =
    ["i", "j", "k", "x", "p", "a", "b", "c", "M", "r.count", "s.data", "sum(v)"];

/// The first line of a program that no module can hold.
pub const HOST_ONLY: &str = "# Host code.";

/// The same text for the same seed. Its names end in the seed, so programs can share a file.
pub fn generate(seed: u64) -> String {
    let mut expander = Expander::new(seed);
    // The first hundred are recorded as cases for one module.
    let (mut text, fits_a_module) = match if seed < 100 { 0 } else { seed % 8 } {
        0 => (basic(&mut expander), true),
        1 | 2 => (loops(&mut expander, &["loops"]), true),
        3 | 4 => (loops(&mut expander, &["loops", "host"]), false),
        _ => (dynamic(&mut expander), false),
    };
    for (name, helper) in helpers(&mut expander) {
        if text.contains(&format!("{name}{seed}")) {
            text = format!("{helper} ;;  ;; {text}");
        }
    }
    if !fits_a_module {
        text = format!("{HOST_ONLY} ;; {text}");
    }
    let is_short = expander.length <= 20;
    let calls: String = (0..if is_short { 6 } else { 4 }).map(|_| call(&mut expander)).collect();
    format!("{}\n{calls}", indent(&text))
}

fn scope(dialects: &[&str], exit: &str) -> Scope {
    let dialects = dialects.iter().map(|&it| it.into()).collect();
    Scope { dialects, exit: exit.into(), ..Scope::default() }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|word| word == name)
}

fn statements(expander: &mut Expander, scope: &Scope) -> String {
    let statements = vec!["<statement>"; 3 + expander.below(4) as usize].join(" ;; ");
    expander.fill(&format!("{statements} ;; {}", scope.exit), scope)
}

fn basic(expander: &mut Expander) -> String {
    let results: Vec<_> = RESULTS.into_iter().filter(|_| expander.below(2) == 0).collect();
    let exit = format!("return (i + j + k, {})", results.join(", "));
    let body = statements(expander, &scope(&[], &exit));
    let body = with_basic_variables(expander, body);
    entry(expander, &body)
}

fn loops(expander: &mut Expander, dialects: &[&str]) -> String {
    // Enough for several vectors of any element type, and any remainder.
    expander.length = 20 + expander.below(51);
    let types = ["ints", "ints", "ints", "doubles", "doubles", "singles", "bools"];
    expander.topics = (0..2).map(|_| expander.pick(&types)).collect();
    let body = listed_body(expander, dialects);
    let text = entry(expander, &body);
    with_functions(expander, "loops.functions", text)
}

fn dynamic(expander: &mut Expander) -> String {
    let topics = ["lists", "lists", "nodes", "tables", "strings", "unions", "recursion", "garbage"];
    expander.topics = (0..2).map(|_| expander.pick(&topics)).collect();
    let body = listed_body(expander, &["dynamic"]);
    let body = with_basic_variables(expander, body);
    let text = entry(expander, &body);
    with_functions(expander, "dynamic.functions", text)
}

/// Statements in these dialects, with the variables and results that the first one lists.
fn listed_body(expander: &mut Expander, dialects: &[&str]) -> String {
    let (scope, kind) = (scope(dialects, "<exit>"), dialects[0]);
    let mut body = statements(expander, &scope);
    let mut results = vec!["i + j + k", "p", "a", "b", "c"];
    let variables = || list(&format!("{kind}.variables"));
    let name = |definition| words(definition).next().unwrap_or_default();
    let names: Vec<_> = variables().map(name).chain(VARIABLES.map(|it| it.0)).collect();
    let is_used = |result: &&str| {
        words(result).filter(|word| names.contains(word)).all(|name| mentions(&body, name))
    };
    results.extend(list(&format!("{kind}.results")).filter(is_used));
    // A few are left out, since what is no result may be optimised away.
    let kept = results.into_iter().enumerate().filter(|it| it.0 == 0 || expander.below(8) > 0);
    let results = kept.map(|it| it.1).collect::<Vec<_>>().join(", ");
    body = body.replace("RESULTS", &expander.fill(&format!("({results},)"), &scope));
    for definition in variables().rev() {
        if mentions(&body, name(definition)) {
            body = format!("{} ;; {body}", expander.fill(definition, &scope));
        }
    }
    body
}

/// Adds the types and functions of a list that the text needs.
fn with_functions(expander: &mut Expander, rule: &str, mut text: String) -> String {
    for definition in list("functions").chain(list(rule)).rev() {
        let before_seed = definition.split("<#>").next().and_then(|it| words(it).last());
        let name = format!("{}<#>", before_seed.unwrap_or_default());
        if mentions(&text, &expander.fill(&name, &Scope::default())) {
            text = format!("{} ;;  ;; {text}", expander.fill(definition, &Scope::default()));
        }
    }
    text
}

fn with_basic_variables(expander: &mut Expander, mut body: String) -> String {
    for (name, value) in VARIABLES.into_iter() {
        if !mentions(&body, name) {
            continue;
        }
        let definition = match name {
            "g" => "g = function (m) ;; <effect> ;; return m + <int> ;; end".into(),
            _ => format!("{name} = {value}"),
        };
        body = format!("{} ;; {body}", expander.fill(&definition, &scope(&["closure"], "")));
    }
    body
}

fn entry(expander: &mut Expander, body: &str) -> String {
    let head = "function program<#>(a::Vector{Int}, b::Vector{Int}, i::Int, j::Int, x::Float64, \
                p::Bool) ;; k = 1 ;; c = a .- b";
    format!("{} ;; {body} ;; end", expander.fill(head, &Scope::default()))
}

/// Each comes before those that it may call.
fn helpers(expander: &mut Expander) -> Vec<(&'static str, String)> {
    const LOCALS: &str = "k, x, p = 2, i / 4, i > j";
    let definitions = [
        (
            "mix",
            "writer",
            format!(
                "function mix<#>!(a, b, i) ;; j = 1 ;; {LOCALS} ;; \
                 <body> ;; <statement> ;; return a ;; end"
            ),
            "return b",
        ),
        (
            "bump",
            "writer",
            "function bump<#>!(a, i) ;; a[mod1(i, <N>)] += 1 ;; return a[1] ;; end".into(),
            "",
        ),
        ("window", "", "window<#>(a, i) = view(a, i:(i + <H> - 1))".into(), ""),
        (
            "scalar",
            "helper",
            format!(
                "function scalar<#>(i, j) ;; {LOCALS} ;; \
                 <body> ;; <statement> ;; return k + <int> ;; end"
            ),
            "return <int>",
        ),
        ("Box", "", "mutable struct Box<#> ;; count::Int ;; data::Vector{Int} ;; end".into(), ""),
    ];
    let fill = |(name, dialect, text, exit): (_, _, String, _)| {
        (name, expander.fill(&text, &scope(&[dialect], exit)))
    };
    definitions.into_iter().map(fill).collect()
}

fn call(expander: &mut Expander) -> String {
    // Julia reads a long vector faster than it interprets `data`.
    let [a, b] = [(); 2].map(|()| match expander.length {
        ..=20 => format!("data(Int, <N>; seed={})", expander.below(100)),
        long => format!("{:?}", (0..long).map(|_| 1 + expander.below(9)).collect::<Vec<_>>()),
    });
    let [i, j] = [(); 2].map(|()| expander.pick(&[-3, -1, 0, 1, 1, 2, 2, 3, 3, 4, 4, 7, 100]));
    let x = expander.pick(&["0.0", "0.3", "-1.5", "2.5", "4.0", "7.75"]);
    let p = expander.pick(&[true, false]);
    expander.fill(&format!("#? program<#>({a}, {b}, {i}, {j}, {x}, {p})\n"), &Scope::default())
}

fn indent(text: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0);
    for line in text.split(" ;; ") {
        let word = line.split(' ').next().unwrap_or_default();
        let continues = matches!(word, "else" | "elseif" | "catch" | "finally");
        depth -= usize::from(continues || word == "end");
        indented += &format!("{}{line}\n", "    ".repeat(depth));
        let opens =
            matches!(word, "if" | "for" | "while" | "try" | "function" | "mutable" | "struct");
        depth += usize::from(continues || opens || line.contains("= function"));
    }
    indented
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::generate;

    #[test]
    fn the_first_seeds_give_the_recorded_programs() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/generated");
        for seed in 0..100 {
            let name = format!("seeds_{0}0_to_{0}9.jl", seed / 10);
            let recorded = std::fs::read_to_string(folder.join(name)).unwrap();
            assert!(recorded.contains(&generate(seed)), "seed {seed}");
        }
    }

    #[test]
    fn every_rule_is_expanded() {
        for seed in 100..500 {
            let program = generate(seed);
            assert!(!program.contains("<#>") && !program.contains("RESULTS"), "{program}");
        }
    }
}
