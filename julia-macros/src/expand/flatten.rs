//! Code that takes arguments apart into leaves, and puts results together from them.

use julia_ir::{Entry, Form};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::types::Roles;
use super::{Generator, names};

impl Generator<'_> {
    /// An expression that gathers the leaves of `variables`, each a value or a reference.
    pub(super) fn arguments(
        &self,
        entry: &Entry,
        variables: &[Ident],
        mut roles: Roles,
    ) -> TokenStream {
        let (root, arguments) = (&self.root, names::local("arguments"));
        let count = entry.program.parameters.len();
        if count == 0 && variables.is_empty() {
            return quote!(#root::__private::Arguments::with_capacity(0));
        }
        let steps = entry.arguments.iter().zip(variables).map(|((_, form), variable)| {
            // A variable of the wrong type is then blamed, and not the whole block.
            let span = Span::call_site().located_at(variable.span());
            self.flatten(form, &quote!(#variable), span, &mut roles)
        });
        quote!({
            #[allow(unused_imports)]
            use #root::__private::Reborrow as _;
            let mut #arguments = #root::__private::Arguments::with_capacity(#count);
            #(#steps)*
            #arguments
        })
    }

    fn flatten(
        &self,
        form: &Form,
        place: &TokenStream,
        at: Span,
        roles: &mut Roles,
    ) -> TokenStream {
        let arguments = names::local("arguments");
        let count = self.leaf_count(form);
        let mut roles = roles.take(count);
        let mutated = roles.any_mutated();
        let shared = quote_spanned!(at=> &#place);
        match form {
            Form::Nothing => quote!(let _: &() = #shared;),
            Form::Scalar(element) => {
                let element = self.element_type(*element);
                quote!(#arguments.scalar::<#element>(#shared);)
            }
            Form::Array { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                if mutated {
                    let unique = quote_spanned!(at=> #place.__julia_xla_reborrow());
                    quote!(#arguments.array_mut::<#parameters>(#unique);)
                } else {
                    quote!(#arguments.array::<#parameters>(#shared);)
                }
            }
            Form::HostArray { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                quote!(#arguments.host_array::<#parameters>(#shared);)
            }
            Form::Text => quote!(#arguments.text(#shared);),
            Form::Character => quote!(#arguments.character(#shared);),
            Form::Wide { is_signed } => {
                let ([high, low], wide) = (self.half_types(*is_signed), names::local("wide"));
                let rust_type = self.owned_type(form);
                quote!({
                    let #wide: &#rust_type = #shared;
                    #arguments.scalar(&((*#wide >> 64) as #high));
                    #arguments.scalar(&(*#wide as #low));
                })
            }
            Form::List(form) => {
                let item = names::local("item");
                let steps = self.flatten(form, &quote!((*#item)), at, &mut Roles(&[]));
                let items = quote_spanned!(at=> &#place[..]);
                quote!(#arguments.list(#items, |#arguments, #item| { #steps });)
            }
            Form::Tuple(items) => {
                let item = |(index, form)| {
                    let index = syn::Index { index, span: at };
                    self.flatten(form, &quote_spanned!(at=> #place.#index), at, &mut roles)
                };
                (0..).zip(items).map(item).collect()
            }
            Form::Optional(payload) => {
                roles.take(1);
                let inner = names::local("payload");
                let steps = self.flatten(payload, &quote!((*#inner)), at, &mut roles);
                let borrow = if mutated { quote!(as_mut) } else { quote!(as_ref) };
                quote! {
                    match #place.#borrow() {
                        ::core::option::Option::Some(#inner) => {
                            #arguments.scalar(&true);
                            #steps
                        }
                        ::core::option::Option::None => #arguments.absent(#count),
                    }
                }
            }
            Form::Record(index) => {
                let fields = self.fields(&self.interface.records[*index]);
                let field =
                    |(name, form)| self.flatten(form, &quote!(#place.#name), at, &mut roles);
                fields.into_iter().map(field).collect()
            }
            Form::Handle(_) if mutated => quote!(#place.handle.lend_mut(&mut #arguments);),
            Form::Handle(_) => quote!(#place.handle.lend(&mut #arguments);),
        }
    }

    /// A closure from the results to a value of this form.
    pub(super) fn rebuilder(&self, form: &Form) -> TokenStream {
        let (results, value) = (names::local("results"), self.rebuild(form));
        quote!(|#results| ::core::result::Result::Ok(#value))
    }

    fn rebuild(&self, form: &Form) -> TokenStream {
        let (results, rust_type) = (names::local("results"), self.owned_type(form));
        match form {
            Form::Nothing => quote!(()),
            Form::Scalar(_) => quote!(#results.scalar::<#rust_type>()?),
            Form::Array { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                quote!(#results.array::<#parameters>()?)
            }
            Form::HostArray { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                quote!(#results.host_array::<#parameters>()?)
            }
            Form::Text => quote!(#results.text()?),
            Form::Character => quote!(#results.character()?),
            Form::Wide { is_signed } => {
                let [high, low] = self.half_types(*is_signed);
                quote!(((#results.scalar::<#high>()? as #rust_type) << 64) | (#results.scalar::<#low>()? as #rust_type))
            }
            Form::List(item) => {
                let item = self.rebuilder(item);
                quote!(#results.list(#item)?)
            }
            Form::Tuple(items) => {
                let items = items.iter().map(|item| self.rebuild(item));
                quote!((#(#items,)*))
            }
            Form::Optional(payload) => {
                let (count, payload) = (self.leaf_count(payload), self.rebuilder(payload));
                quote!(#results.optional(#count, #payload)?)
            }
            Form::Record(index) => {
                let fields = self.fields(&self.interface.records[*index]).into_iter();
                let (names, values): (Vec<_>, Vec<_>) =
                    fields.map(|(name, form)| (name, self.rebuild(form))).unzip();
                quote!(#rust_type { #(#names: #values,)* })
            }
            Form::Handle(_) => quote!(#rust_type { handle: #results.handle(#rust_type::__LEAVES) }),
        }
    }
}
