//! Decides which functions are entries.

use super::Candidate;
use super::arguments::Arguments;
use super::boundary::Boundary;
use crate::infer::{Inference, Method};
use crate::name::Name;
use crate::problem::{Problem, closest};
use crate::span::Span;
use crate::types::Type;
use crate::world::{Binding, ModuleId};

/// The names in `exports`, else those in `export`, else every function that can be an entry.
pub fn candidates(
    cx: &mut Inference,
    boundary: &mut Boundary,
    exports: Option<&[String]>,
    anchor: Span,
    problems: &mut Vec<Problem>,
) -> Vec<Candidate> {
    use unicode_normalization::UnicodeNormalization;
    let listed: Vec<(Name, Span)> = match exports {
        Some(names) => {
            names.iter().map(|name| (Name::new(&name.nfc().collect::<String>()), anchor)).collect()
        }
        None => cx.world.exported.clone(),
    };
    let is_listed = exports.is_some() || !listed.is_empty();
    // A script may be a package's file, whose `export` is not meant for Rust.
    let is_automatic = !is_listed || exports.is_none() && cx.world.is_script;
    let names = if !is_listed {
        cx.world.top_level.iter().map(|item| (item.name, item.span)).collect()
    } else {
        listed
    };
    boundary.start(cx);
    let mut found: Vec<Candidate> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for (index, (name, span)) in
        names.into_iter().enumerate().filter(|(_, (name, _))| seen.insert(*name))
    {
        let export = exports.map(|names| names[index].clone());
        let binding = cx.world.lookup(ModuleId::MAIN, name);
        let Some(Binding::Function(definition)) = binding else {
            if !is_automatic && (binding.is_none() || exports.is_some()) {
                problems.push(Problem { export, ..not_a_function(cx, name, span) });
            }
            continue;
        };
        // Rust's own `main` is what runs a script.
        let is_main = cx.world.is_script && &*name.text() == "main";
        if is_automatic && (is_main || !cx.world.owns(ModuleId::MAIN, name)) {
            continue;
        }
        let callee = Type::named(definition, Vec::new());
        let mut methods = cx.methods_of(&callee);
        methods.retain(|method| cx.world.sources.is_user(method.span));
        // Default arguments add methods with the same signature span; the longest stands for all.
        methods.sort_by_key(|method| {
            (method.span, std::cmp::Reverse(method.function().map(|f| f.parameters.len())))
        });
        // Those that `@eval` makes from one place are of one length.
        let length = |method: &Method| method.function().map(|f| f.parameters.len());
        methods.dedup_by(|later, kept| later.span == kept.span && length(later) < length(kept));
        let documentation = cx.world.documentation.get(&name).cloned();
        let spelling = export.clone().unwrap_or(name.to_string());
        let candidate = |method| Candidate {
            name: spelling.clone(),
            documentation: documentation.clone(),
            callee: callee.clone(),
            method,
            is_automatic,
            is_decoded: false,
        };
        let mut all: Vec<_> = methods.into_iter().map(candidate).collect();
        let count = all.len();
        if count > 1 || is_automatic {
            all.retain_mut(|candidate| {
                let plan = Arguments::plan(cx, boundary, candidate);
                plan.map(|plan| candidate.is_decoded = plan.is_decoded).is_ok()
            });
        }
        if all.iter().any(|candidate| !candidate.is_decoded) {
            all.retain(|candidate| !candidate.is_decoded);
        }
        if is_automatic {
            all.retain(|candidate| !needs_keyword(&candidate.method));
        }
        match all.len() {
            1 if count == 1 || is_listed => found.extend(all),
            _ if is_automatic => {}
            typed => {
                let second = all.get(1).map(|second| second.method.span);
                let problem = Problem::unsupported(
                    second.unwrap_or(span),
                    format!(
                        "exporting `{name}`, which has {typed} methods with fixed argument types"
                    ),
                    "a Rust function has one signature: export a function with one such method",
                );
                problems.push(Problem { export: export.filter(|_| second.is_none()), ..problem });
            }
        }
    }
    // The others get the first choice of names for their structs.
    found.sort_by_key(|candidate| candidate.is_automatic && candidate.is_decoded);
    found
}

/// Rust has no way to pass one.
fn needs_keyword(method: &Method) -> bool {
    method.function().is_some_and(|f| f.keywords.iter().any(|keyword| keyword.default.is_none()))
}

fn not_a_function(cx: &Inference, name: Name, span: Span) -> Problem {
    let defined = cx.world.top_level.iter().map(|item| item.name.text());
    let help = match defined.clone().any(|other| other == name.text()) {
        true => {
            Some("only functions become Rust items: export one that returns or takes it".into())
        }
        false => closest(&name.text(), defined).map(|meant| format!("did you mean `{meant}`?")),
    };
    Problem { help, ..Problem::new(span, format!("UndefVarError: no function `{name}` to export")) }
}
