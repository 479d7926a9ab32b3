//! The items that run a block's statements at top level, and keep its globals.

use std::hash::{DefaultHasher, Hash, Hasher};

use julia_ir::Interface;
use julia_program::encoding::Encoded;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, allowed_lints};

pub const RUNNER: &str = "run_top_level";

/// Its name differs from those of the other blocks in the same Rust module.
pub fn encoded(interface: &Interface) -> Option<(Ident, Vec<u8>)> {
    let (program, mut hasher) = (interface.top_level.as_ref()?.encode(), DefaultHasher::new());
    program.hash(&mut hasher);
    interface.entries.iter().for_each(|entry| entry.name.hash(&mut hasher));
    Some((format_ident!("__JULIA_TOP_LEVEL_{:X}", hasher.finish()), program))
}

impl Generator<'_> {
    pub(super) fn top_level_items(&self) -> TokenStream {
        let (root, lints) = (&self.root, allowed_lints());
        let runner = format_ident!("{RUNNER}");
        let (mut items, mut body) = (TokenStream::new(), quote!(::core::result::Result::Ok(())));
        if let Some((name, program)) = self.top_level.as_ref().filter(|_| !self.guessed) {
            let program = Literal::byte_string(program);
            body = quote!(#name.run());
            items = quote! {
                #lints
                static #name: #root::__private::TopLevel = #root::__private::TopLevel::new(#program);
            };
        }
        if self.interface.is_script {
            items.extend(quote! {
                /// Runs the Julia statements at top level, unless a call has run them already.
                #lints
                pub fn #runner() -> ::core::result::Result<(), #root::Error> {
                    #body
                }
            });
        }
        items
    }
}
