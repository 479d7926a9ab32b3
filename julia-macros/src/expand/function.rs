//! The code of one entry: a function with a namespace for inspecting it, or an inline block.

use julia_ir::{Entry, Form, Unavailable};
use julia_program::encoding::Encoded;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::types::Roles;
use super::{Generator, allowed_lints, docs, names};
use crate::input::GuessedFunction;

const GUESSED: &str = "the line breaks and spaces of this Julia block could not be recovered; \
                       write it in the string form, `julia!(r#\"...\"#)`";

impl Generator<'_> {
    pub(super) fn function(&self, entry: &Entry, name: &Ident) -> TokenStream {
        let (root, lints) = (&self.root, allowed_lints());
        let summary = format!("Calls the Julia function `{}`.", entry.name);
        let docs = docs::attribute(entry.documentation.as_deref(), &summary);
        let variables = names::parameters(entry.arguments.iter().map(|(name, _)| name.as_str()));
        let roles = Roles(&entry.program.parameters);

        let (namespace, declaration) = self.namespace(name);
        let state = self.state(Some(entry));
        let parameters = self.parameters(entry, &variables, roles, &entry.replaced);
        let result = self.owned_type(&entry.result);
        let call = self.call(entry, &quote!(#namespace::__entry()), &variables);
        let inspection = self.inspection(
            self.parameters(entry, &variables, Roles::READ_ONLY, &[]),
            self.arguments(entry, &variables, Roles::READ_ONLY),
        );
        quote! {
            #docs
            #lints
            pub fn #name(#parameters) -> ::core::result::Result<#result, #root::Error> {
                #call
            }

            #declaration

            #lints
            impl #namespace {
                fn __entry() -> &'static #root::__private::Entry #state
                #inspection
            }
        }
    }

    /// A function that accepts no argument, so that a call of it shows Julia's error.
    pub(super) fn unavailable(&self, function: &Unavailable, name: &Ident) -> TokenStream {
        let (root, lints) = (&self.root, allowed_lints());
        let bound = format_ident!("__{}_has_errors", name.unraw());
        let message = function.error.replace('{', "{{").replace('}', "}}");
        let others = (1..function.argument_count).map(|_| quote!(_: impl ::core::marker::Sized));
        quote! {
            #lints
            #[doc(hidden)]
            #[diagnostic::on_unimplemented(message = #message, label = "Rust cannot call this function")]
            pub trait #bound {}

            #lints
            #[doc(hidden)]
            pub fn #name<T>(_: impl #bound, #(#others),*) -> ::core::result::Result<T, #root::Error> {
                ::core::unreachable!()
            }
        }
    }

    /// The statements of an inline block, and its value.
    pub fn inline(&self, entry: &Entry, variables: &[Ident]) -> TokenStream {
        let (structs, state) = (self.structs(), self.state(Some(entry)));
        let call = self.call(entry, &state, variables);
        quote!(#structs #call)
    }

    /// Calls the entry in `state`, and stores the arguments that it gives new values.
    fn call(&self, entry: &Entry, state: &TokenStream, variables: &[Ident]) -> TokenStream {
        let root = &self.root;
        let arguments = self.arguments(entry, variables, Roles(&entry.program.parameters));
        if entry.replaced.is_empty() {
            let rebuild = self.rebuilder(&entry.result);
            return quote!(#root::__private::Entry::call(#state, #arguments, #rebuild));
        }
        let forms = entry.replaced.iter().map(|&index| entry.arguments[index].1.clone());
        let forms = std::iter::once(entry.result.clone()).chain(forms).collect();
        let (rebuild, all) = (self.rebuilder(&Form::Tuple(forms)), names::local("all"));
        let targets = entry.replaced.iter().map(|&index| &variables[index]);
        let positions = (1..=entry.replaced.len()).map(syn::Index::from);
        quote! {
            #root::__private::Entry::call(#state, #arguments, #rebuild).map(|#all| {
                use #root::__private::Reborrow as _;
                #(*#targets.__julia_xla_reborrow() = #all.#positions;)*
                #all.0
            })
        }
    }

    /// For an editor: an inline block whose type could not be inferred.
    pub fn unknown_inline(&self, variables: &[Ident]) -> TokenStream {
        let (result, state) = (self.unknown_result(), self.state(None));
        quote! {
            #(let _ = &#variables;)*
            let _ = #state;
            fn __julia_block() -> #result { ::core::unreachable!() }
            __julia_block()
        }
    }

    /// For an editor: a function whose result could not be inferred. Its parameters have their
    /// types if the interface has an entry of its name, and otherwise take anything.
    pub fn unknown_function(&self, function: &GuessedFunction) -> TokenStream {
        let Some(name) = names::function(&function.name) else {
            return TokenStream::new();
        };
        let variables = names::parameters(function.parameters.iter().map(|it| it.0.as_str()));
        let entry = self.interface.entries.iter().find(|entry| entry.name == function.name);
        let parameters = match entry {
            Some(entry) if entry.arguments.iter().all(|(_, form)| names_no_struct(form)) => {
                self.parameters(entry, &variables, Roles::READ_ONLY, &[])
            }
            _ => quote!(#(#variables: impl ::core::marker::Sized,)*),
        };
        let (root, lints, state) = (&self.root, allowed_lints(), self.state(None));
        let (namespace, declaration) = self.namespace(&name);
        let result = self.unknown_result();
        let inspection =
            self.inspection(parameters.clone(), quote!(::core::default::Default::default()));
        quote! {
            #lints
            #[allow(unused_variables)]
            pub fn #name(#parameters) -> #result { ::core::unreachable!() }

            #declaration

            #lints
            #[allow(unused_variables)]
            impl #namespace {
                fn __entry() -> &'static #root::__private::Entry #state
                #inspection
            }
        }
    }

    /// Names a type that does not exist, of which rust-analyzer accepts any use. It would take a
    /// type parameter to be `!` after a `?`, and then object to every method.
    fn unknown_result(&self) -> TokenStream {
        let root = &self.root;
        quote!(::core::result::Result<#root::__private::NotInferred, #root::Error>)
    }

    fn parameters(
        &self,
        entry: &Entry,
        variables: &[Ident],
        mut roles: Roles,
        replaced: &[usize],
    ) -> TokenStream {
        let parameter = |(index, ((_, form), variable)): (usize, (&(String, Form), &Ident))| {
            let mutated = { roles }.take(self.leaf_count(form)).any_mutated();
            // Reaching a `&mut` inside an `Option` borrows the `Option` itself.
            let binding = (mutated && holds_option(form)).then(|| quote!(mut));
            let rust_type = self.argument_type(form, &mut roles);
            if replaced.contains(&index) {
                let owned = self.owned_type(form);
                return quote!(#variable: &mut #owned,);
            }
            quote!(#binding #variable: #rust_type,)
        };
        entry.arguments.iter().zip(variables).enumerate().map(parameter).collect()
    }

    /// A block that gives the entry's `static`. One for guessed text fails when rustc evaluates it.
    fn state(&self, entry: Option<&Entry>) -> TokenStream {
        let root = &self.root;
        let value = match entry.filter(|_| !self.guessed) {
            Some(entry) => {
                let program = Literal::byte_string(&entry.program.encode());
                let inferred_types = &entry.inferred_types;
                let parameters = self.interface.setting_parameters(entry);
                let results = self.interface.setting_results(entry);
                let top_level =
                    self.top_level.as_ref().map(|(name, _)| quote!(.with_top_level(&#name)));
                quote! {
                    #root::__private::Entry::new(#program, #inferred_types).with_settings(
                        #root::__private::Settings {
                            parameters: &[#(#parameters),*],
                            results: &[#(#results),*],
                        },
                    ) #top_level
                }
            }
            None => quote!(::core::panic!(#GUESSED)),
        };
        quote!({
            static ENTRY: #root::__private::Entry = #value;
            &ENTRY
        })
    }

    /// The type behind `f::hlo`, and its declaration. A module could not see the structs of a
    /// block inside a function body.
    fn namespace(&self, function: &Ident) -> (Ident, TokenStream) {
        let plain = function.unraw().to_string();
        if self.has_struct(&plain) {
            return (function.clone(), TokenStream::new());
        }
        let (name, docs) = if names::would_hide_a_standard_name(&plain) {
            (format_ident!("{plain}_function"), format!("Inspects the function `{plain}`."))
        } else {
            (function.clone(), "Inspects the function of the same name.".to_owned())
        };
        let lints = allowed_lints();
        let declaration = quote! {
            #[doc = #docs]
            #lints
            pub enum #name {}
        };
        (name, declaration)
    }

    fn inspection(&self, parameters: TokenStream, arguments: TokenStream) -> TokenStream {
        let root = &self.root;
        let topology = Ident::new("__topology", Span::mixed_site());
        quote! {
            /// The types inferred for the function and for those of yours that it calls.
            pub fn inferred_types() -> &'static ::core::primitive::str {
                Self::__entry().inferred_types()
            }

            /// What runs on the host and what in XLA for these arguments, and why. Runs nothing.
            pub fn placement(
                #parameters
            ) -> ::core::result::Result<::std::string::String, #root::Error> {
                Self::__entry().placement(#arguments)
            }

            /// What XLA makes of the function for arguments of these sizes. Runs nothing.
            pub fn hlo(#parameters) -> ::core::result::Result<#root::Hlo, #root::Error> {
                Self::__entry().hlo(#arguments)
            }

            /// Compiles for arguments of these sizes now, so that the first call need not.
            pub fn compile(#parameters) -> ::core::result::Result<(), #root::Error> {
                Self::__entry().compile(#arguments)
            }

            /// Compiles for a TPU or a GPU that need not be there, and for arguments of these sizes.
            pub fn compile_for(
                #topology: &#root::Topology,
                #parameters
            ) -> ::core::result::Result<#root::Precompiled, #root::Error> {
                Self::__entry().compile_for(#topology, #arguments)
            }

            /// The function as StableHLO that other programs can run, for arguments of these sizes.
            pub fn export(#parameters) -> ::core::result::Result<#root::Export, #root::Error> {
                Self::__entry().export(#arguments)
            }

            /// How many executables the function has compiled: one for each combination or range of sizes.
            pub fn compilations() -> ::core::primitive::usize {
                Self::__entry().compilations()
            }
        }
    }
}

fn holds_option(form: &Form) -> bool {
    match form {
        Form::Tuple(items) => items.iter().any(holds_option),
        _ => matches!(form, Form::Optional(_)),
    }
}

fn names_no_struct(form: &Form) -> bool {
    match form {
        Form::Tuple(items) => items.iter().all(names_no_struct),
        Form::Optional(payload) | Form::List(payload) => names_no_struct(payload),
        _ => !matches!(form, Form::Record(_) | Form::Handle(_)),
    }
}
