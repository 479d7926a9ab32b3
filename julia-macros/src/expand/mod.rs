//! From a compiled block to Rust.
//!
//! The generated code only flattens arguments and rebuilds results. It names everything by an
//! absolute path, and leaves the work to the runtime's `__private` module.

mod docs;
mod flatten;
mod function;
pub mod names;
mod structs;
mod top_level;
mod types;

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use julia_ir::{Entry, Interface};
use proc_macro_crate::FoundCrate;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use crate::report::Report;

pub struct Generator<'a> {
    interface: &'a Interface,
    /// The path of `julia-xla`, under the name that the user's crate gives it.
    root: TokenStream,
    /// The source is a guess, so no program may be embedded.
    guessed: bool,
    /// The name of the `static` that runs the statements at top level, and their program.
    top_level: Option<(Ident, Vec<u8>)>,
}

/// An entry that is to become a Rust function.
pub struct Request<'a> {
    pub entry: &'a Entry,
    /// The name that the user chose, if any.
    pub name: Option<Ident>,
    /// Where to report a problem with the name.
    pub spans: (Span, Span),
}

impl<'a> Generator<'a> {
    pub fn new(interface: &'a Interface) -> Self {
        let root = runtime_name().map_or_else(|| quote!(::julia_xla), |name| quote!(::#name));
        Self { interface, root, guessed: false, top_level: top_level::encoded(interface) }
    }

    pub fn for_editor(interface: &'a Interface) -> Self {
        Self { guessed: true, ..Self::new(interface) }
    }

    /// The structs of the block, and a function for each request that has a usable name.
    pub fn items(&self, requests: Vec<Request>, report: &mut Report) -> TokenStream {
        let mut items = self.structs();
        items.extend(self.top_level_items());
        let (mut taken, own) = (HashMap::new(), "the statements at top level".to_owned());
        taken.extend(self.interface.is_script.then(|| (top_level::RUNNER.to_owned(), &own)));
        for Request { entry, name, spans } in requests {
            let name = name.or_else(|| names::function(&entry.name));
            let is_free = |name: &Ident| !taken.contains_key(&name.unraw().to_string());
            if entry.is_tentative && !name.as_ref().is_some_and(is_free) {
                continue;
            }
            let Some(name) = name else {
                let problem = format!("Rust cannot spell the name `{}`", entry.name);
                let suggestion = names::substitute(&entry.name, "name");
                report.error(spans, &ask_to_rename(&problem, &entry.name, &suggestion));
                continue;
            };
            let plain = name.unraw().to_string();
            if let Some(other) = taken.get(&plain) {
                let problem =
                    format!("`{other}` and `{}` would both be `{name}` in Rust", entry.name);
                report.error(spans, &ask_to_rename(&problem, &entry.name, &format!("{plain}_2")));
                continue;
            }
            items.extend(self.function(entry, &name));
            taken.insert(plain, &entry.name);
        }
        for function in &self.interface.unavailable {
            if let Some(name) = names::function(&function.name)
                && taken.insert(name.unraw().to_string(), &function.name).is_none()
            {
                items.extend(self.unavailable(function, &name));
            }
        }
        items
    }
}

/// What the user's crate calls `julia-xla`, where that may not be its own name.
fn runtime_name() -> Option<Ident> {
    // The search starts Cargo, which most manifests can be spared.
    let manifest = Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("Cargo.toml");
    let manifest = fs::read_to_string(manifest).ok()?;
    let is_plain = |line: &str| line.starts_with("julia-xla =") || line.starts_with("julia-xla.");
    if manifest.lines().any(is_plain) {
        return None;
    }
    match proc_macro_crate::crate_name("julia-xla") {
        Ok(FoundCrate::Name(name)) => names::exact(&name, Span::call_site()),
        // `Itself` also covers its examples and doctests, where `crate` would be wrong.
        Ok(FoundCrate::Itself) | Err(_) => None,
    }
}

fn ask_to_rename(problem: &str, julia_name: &str, rust_name: &str) -> String {
    format!(
        "{problem}\n\
         help: give it another in `include_julia!`, with `exports = [{julia_name:?} as {rust_name}]`\n\
         help: if Rust does not call it, list the functions that Rust does call in Julia's `export`"
    )
}

/// Julia's names, signatures and docstrings do not follow Rust's customs.
fn allowed_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code,
            non_camel_case_types,
            non_snake_case,
            unreachable_pub,
            clippy::all,
            clippy::pedantic,
            rustdoc::all,
        )]
    }
}
