//! Checks every definition of the prelude, and the manual's lists of them.

use super::*;
use crate::infer::Inference;
use crate::problem::Problem;

/// The names that a library exports or declares `public`, and really implements.
fn offered_names(world: &mut World, library: &Stored) -> Vec<String> {
    let module = world.library(Name::new(library.name)).unwrap();
    let is_refusal = |it: &Definition| world.sources.get(it.items[0].span.file).name == "base/code";
    let base = Library::open(LIBRARIES[0].bytes).definitions.into_iter();
    let refused: Vec<_> = base.filter(|it| it.1.iter().any(is_refusal)).map(|it| it.0).collect();
    let Library { exports, public, .. } = Library::open(library.bytes);
    let mut names = Vec::new();
    for (own, prefix) in [(exports, String::new()), (public, format!("{}.", library.name))] {
        let works = |&name: &Name| world.lookup(module, name).is_some() && !refused.contains(&name);
        names.extend(own.into_iter().filter(works).map(|name| format!("{prefix}{name}")));
    }
    names.sort_by_key(|name| (name.to_lowercase(), name.clone()));
    names
}

/// `UPDATE_EXPECTED=1` rewrites the lists.
#[test]
fn the_manual_lists_exactly_what_the_libraries_define() {
    const HEADING: &str = "\n### Base\n";
    let mut world = World::new();
    let mut lists = String::new();
    for library in LIBRARIES {
        let reexports = library.reexports.iter().map(|name| format!("Everything in {name}.\n\n"));
        lists += &format!("\n### {}\n\n{}```text", library.name, reexports.collect::<String>());
        let mut width = usize::MAX / 2;
        for name in offered_names(&mut world, library) {
            width += 1 + name.chars().count();
            if width > 100 {
                width = name.chars().count();
                lists += &format!("\n{name}");
            } else {
                lists += &format!(" {name}");
            }
        }
        lists += "\n```\n";
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/subset.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let (prose, listed) = manual.split_at(manual.find(HEADING).unwrap());
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        return std::fs::write(path, format!("{prose}{lists}")).unwrap();
    }
    assert_eq!(listed, lists);
}

/// Methods wait for a type by its name, so that must not stand for another type elsewhere.
#[test]
fn no_constant_has_the_name_of_a_type() {
    let all: Vec<_> = LIBRARIES.iter().map(|library| Library::open(library.bytes)).collect();
    let types: Vec<_> = all.iter().flat_map(|library| &library.types).collect();
    // An ordering is no type, so no signature names it.
    let sources = World::new().sources;
    let is_constant = |it: &Definition| {
        matches!(it.kind, Kind::Constant) && !sources.text(it.items[0].span).contains("Ordering(")
    };
    let definitions = all.iter().flat_map(|library| &library.definitions);
    let constants = definitions.filter(|it| it.1.iter().any(is_constant)).map(|it| it.0);
    assert_eq!(constants.filter(|it| types.contains(&it)).collect::<Vec<_>>(), []);
}

#[test]
fn every_signature_and_constant_evaluates() {
    let mut world = World::new();
    for name in World::library_names() {
        world.library(Name::new(name));
    }
    let mut names = Vec::new();
    for (index, module) in world.modules.iter().enumerate() {
        names.extend(module.waiting.keys().map(|&name| (ModuleId(index as u32), name)));
    }
    names.iter().for_each(|&(_, name)| world.load(name));
    names.retain(|&(module, name)| world.owns(module, name));
    let mut cx = Inference::new(world);
    let problems = cx.check_library(&names);
    let describe = |p: &Problem| format!("{}: {}", cx.world.sources.text(p.span), p.message);
    assert!(
        problems.is_empty(),
        "{}",
        problems.iter().map(describe).collect::<Vec<_>>().join("\n")
    );
}
