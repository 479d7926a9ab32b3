//! The Rust structs of records and handles.

use std::iter;

use julia_ir::{Form, Handle, Record};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::types::struct_name;
use super::{Generator, allowed_lints, docs, names};

/// Longer tuples do not implement `Debug`.
const MAX_DEBUG_TUPLE: usize = 12;

impl Generator<'_> {
    pub(super) fn structs(&self) -> TokenStream {
        let records = self.interface.records.iter().map(|record| self.record(record));
        let handles = self.interface.handles.iter().map(|handle| self.handle(handle));
        records.chain(handles).collect()
    }

    pub(super) fn has_struct(&self, name: &str) -> bool {
        self.interface.records.iter().any(|record| record.name == name)
            || self.interface.handles.iter().any(|handle| handle.name == name)
    }

    pub fn holds_handle(&self, form: &Form) -> bool {
        match form {
            Form::Tuple(items) => items.iter().any(|item| self.holds_handle(item)),
            Form::Optional(payload) => self.holds_handle(payload),
            Form::Record(index) => self.interface.records[*index]
                .fields
                .iter()
                .any(|field| self.holds_handle(&field.1)),
            Form::Handle(_) => true,
            _ => false,
        }
    }

    pub(super) fn fields<'r>(&self, record: &'r Record) -> Vec<(Ident, &'r Form)> {
        let names = names::fields(record.fields.iter().map(|(name, _)| name.as_str()));
        names.into_iter().zip(record.fields.iter().map(|(_, form)| form)).collect()
    }

    fn record(&self, record: &Record) -> TokenStream {
        let (name, text, lints) = (struct_name(&record.name), &record.name, allowed_lints());
        let summary = format!("Julia's `{}`.", record.julia_type);
        let docs = docs::attribute(record.documentation.as_deref(), &summary);
        let fields = self.fields(record);
        let declarations = fields.iter().zip(&record.fields).map(|((name, form), (julia, _))| {
            let (docs, rust_type) =
                (docs::plain(&format!("The field `{julia}`.")), self.owned_type(form));
            quote!(#docs pub #name: #rust_type)
        });
        let formatter = names::local("formatter");
        let shown = fields.iter().map(|(name, form)| {
            let label = name.unraw().to_string();
            let value =
                if has_debug(form) { quote!(self.#name) } else { quote!(::core::ops::RangeFull) };
            quote!(.field(#label, &#value))
        });
        let debug = debug(&name, quote!(#formatter.debug_struct(#text) #(#shown)* .finish()));
        quote! {
            #docs
            #lints
            #[derive(::core::clone::Clone)]
            pub struct #name { #(#declarations,)* }

            #debug
        }
    }

    fn handle(&self, handle: &Handle) -> TokenStream {
        let (name, text, lints) = (struct_name(&handle.name), &handle.name, allowed_lints());
        let docs = docs::plain(&format!(
            "A Julia value whose arrays stay on the device. Cloning it copies none of them.\n\n\
             Its type is `{}`.",
            handle.julia_type
        ));
        let leaves = handle
            .leaves
            .iter()
            .flat_map(|(path, form)| iter::repeat_n(path, self.leaf_count(form)));
        let (root, formatter) = (&self.root, names::local("formatter"));
        let parameters = names::parameters(["name", "sharding"].into_iter());
        let (path, sharding) = (&parameters[0], &parameters[1]);
        let (numbers, persistence) = (self.numbers(handle), self.persistence());
        let debug = debug(&name, quote!(self.handle.debug(#text, #formatter)));
        quote! {
            #docs
            #lints
            #[derive(::core::clone::Clone)]
            pub struct #name { handle: #root::__private::Handle }

            #lints
            impl #name {
                const __LEAVES: &'static [&'static ::core::primitive::str] = &[#(#leaves),*];
                const __NUMBERS: #root::__private::Numbers = #numbers;

                /// The number of elements in all of its arrays.
                pub fn parameter_count(&self) -> ::core::primitive::usize {
                    self.handle.parameter_count()
                }

                /// The path of each array, such as `layers.1.weight`.
                pub fn array_names(&self) -> ::std::vec::Vec<&'static ::core::primitive::str> {
                    self.handle.array_names()
                }

                /// The array at one of those paths, without a copy.
                ///
                /// # Errors
                ///
                /// Fails if there is no such array, or it has another element type or rank.
                pub fn array<T: #root::Element, D: #root::ndarray::Dimension>(
                    &self,
                    #path: &::core::primitive::str,
                ) -> ::core::result::Result<#root::DeviceArray<T, D>, #root::Error> {
                    self.handle.array(#path)
                }

                /// Lays each array over a mesh, as `sharding` says for its path. `None` leaves it.
                ///
                /// # Errors
                ///
                /// Fails, and changes nothing, if a sharding does not suit its array.
                pub fn shard(
                    &mut self,
                    mut #sharding: impl ::core::ops::FnMut(
                        &::core::primitive::str,
                    ) -> ::core::option::Option<#root::Sharding>,
                ) -> ::core::result::Result<(), #root::Error> {
                    self.handle.shard(&mut #sharding)
                }

                /// Gives it the arrays and numbers that it has in the first process. All have to call this.
                ///
                /// # Errors
                ///
                /// Fails, and changes nothing, if its sizes differ between the processes.
                pub fn broadcast(&mut self, _: &#root::Cluster) -> ::core::result::Result<(), #root::Error> {
                    self.handle.broadcast()
                }

                #persistence
            }

            #debug
        }
    }

    fn numbers(&self, handle: &Handle) -> TokenStream {
        let (root, epsilons) = (&self.root, &handle.layer_norm_epsilons);
        let (has_optimiser, optional) = (handle.has_optimiser, &handle.optional);
        let fixed = handle.fixed.iter().map(|(path, number)| {
            let (element, bits) =
                (format_ident!("{}", format!("{:?}", number.element)), number.bits);
            quote!((#path, #root::__private::ElementType::#element, #bits))
        });
        quote!(#root::__private::Numbers {
            fixed: &[#(#fixed),*],
            layer_norm_epsilons: &[#(#epsilons),*],
            has_optimiser: #has_optimiser,
            optional: &[#(#optional),*],
        })
    }

    /// The methods that save and load a handle.
    fn persistence(&self) -> TokenStream {
        let root = &self.root;
        let parameters = names::parameters(["path", "weights", "source"].into_iter());
        let (path, weights, source) = (&parameters[0], &parameters[1], &parameters[2]);
        let path_type = quote!(impl ::core::convert::AsRef<::std::path::Path>);
        let outcome = quote!(::core::result::Result<(), #root::Error>);
        let loaded = quote!(::core::result::Result<#root::weights::Loaded, #root::Error>);
        let sources = quote! {
            #weights: &#root::weights::Weights,
            mut #source: impl ::core::ops::FnMut(
                &::core::primitive::str,
            ) -> ::core::option::Option<#root::weights::Source>,
        };
        quote! {
            /// Writes its arrays and numbers to a safetensors file, under their paths.
            ///
            /// # Errors
            ///
            /// Fails if the file cannot be written. An earlier file of that name is then intact.
            pub fn save(&self, #path: #path_type) -> #outcome {
                self.handle.save(#path.as_ref(), &Self::__NUMBERS)
            }

            /// Replaces its contents with those of a file that `save` wrote.
            ///
            /// # Errors
            ///
            /// Fails, and changes nothing, if the file is damaged or its model has another structure.
            pub fn load(&mut self, #path: #path_type) -> #outcome {
                self.handle.load(#path.as_ref(), &Self::__NUMBERS)
            }

            /// Replaces every array with the tensor that `source` gives for its path, such as
            /// `layers.1.weight`, and tells which tensors went unused.
            ///
            /// # Errors
            ///
            /// Fails, and changes nothing, if an array gets no tensor or one that does not fit.
            pub fn load_with(&mut self, #sources) -> #loaded {
                self.handle.load_with(#weights, &mut #source)
            }

            /// Like `load_with`, but keeps each array for which `source` gives `None`.
            ///
            /// # Errors
            ///
            /// Fails, and changes nothing, if a tensor is missing or does not fit its array.
            pub fn load_partial(&mut self, #sources) -> #loaded {
                self.handle.load_partial(#weights, &mut #source)
            }
        }
    }
}

fn debug(name: &TokenStream, body: TokenStream) -> TokenStream {
    let (formatter, lints) = (names::local("formatter"), allowed_lints());
    quote! {
        #lints
        #[automatically_derived]
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, #formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #body
            }
        }
    }
}

fn has_debug(form: &Form) -> bool {
    match form {
        Form::Tuple(items) => items.len() <= MAX_DEBUG_TUPLE && items.iter().all(has_debug),
        Form::Optional(payload) | Form::List(payload) => has_debug(payload),
        _ => true,
    }
}
