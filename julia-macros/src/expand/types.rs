//! The Rust type of each form, and its leaves.

use julia_ir::Form;
use julia_program::{ElementType, Parameter, Role};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, names};

/// The parameters of a program that the forms visited so far have not used up.
#[derive(Clone, Copy)]
pub(super) struct Roles<'a>(pub &'a [Parameter]);

impl Roles<'_> {
    /// For a function that only looks at sizes, and so mutates nothing.
    pub const READ_ONLY: Self = Self(&[]);

    pub fn take(&mut self, leaves: usize) -> Self {
        let (taken, rest) = self.0.split_at(leaves.min(self.0.len()));
        self.0 = rest;
        Self(taken)
    }

    pub fn any_mutated(self) -> bool {
        self.0.iter().any(|parameter| parameter.role == Role::Mutated)
    }
}

impl Generator<'_> {
    pub(super) fn leaf_count(&self, form: &Form) -> usize {
        let count =
            |fields: &[(String, Form)]| fields.iter().map(|it| self.leaf_count(&it.1)).sum();
        match form {
            Form::Nothing => 0,
            Form::Wide { .. } => 2,
            Form::Tuple(items) => items.iter().map(|item| self.leaf_count(item)).sum(),
            Form::Optional(payload) => 1 + self.leaf_count(payload),
            Form::Record(index) => count(&self.interface.records[*index].fields),
            Form::Handle(index) => count(&self.interface.handles[*index].leaves),
            _ => 1,
        }
    }

    pub(super) fn element_type(&self, element: ElementType) -> TokenStream {
        let root = &self.root;
        let primitive = match element {
            ElementType::Bool => "bool",
            ElementType::I8 => "i8",
            ElementType::I16 => "i16",
            ElementType::I32 => "i32",
            ElementType::I64 => "i64",
            ElementType::U8 => "u8",
            ElementType::U16 => "u16",
            ElementType::U32 => "u32",
            ElementType::U64 => "u64",
            ElementType::F32 => "f32",
            ElementType::F64 => "f64",
            ElementType::F16 => return quote!(#root::f16),
            ElementType::BF16 => return quote!(#root::bf16),
            ElementType::C64 => return quote!(#root::Complex<::core::primitive::f32>),
            ElementType::C128 => return quote!(#root::Complex<::core::primitive::f64>),
        };
        let primitive = Ident::new(primitive, Span::call_site());
        quote!(::core::primitive::#primitive)
    }

    /// The types of the upper and the lower half of an integer of 128 bits.
    pub(super) fn half_types(&self, is_signed: bool) -> [TokenStream; 2] {
        let high = if is_signed { ElementType::I64 } else { ElementType::U64 };
        [high, ElementType::U64].map(|half| self.element_type(half))
    }

    /// `f32, Ix2`
    pub(super) fn array_parameters(&self, element: ElementType, rank: usize) -> TokenStream {
        let (root, element) = (&self.root, self.element_type(element));
        // ndarray has no fixed rank above 6.
        let dimension = if rank <= 6 { format_ident!("Ix{rank}") } else { format_ident!("IxDyn") };
        quote!(#element, #root::ndarray::#dimension)
    }

    /// The type of a result or a field.
    pub(super) fn owned_type(&self, form: &Form) -> TokenStream {
        let root = &self.root;
        match form {
            Form::Nothing => quote!(()),
            Form::Scalar(element) => self.element_type(*element),
            Form::Array { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                quote!(#root::DeviceArray<#parameters>)
            }
            Form::HostArray { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                quote!(#root::ndarray::Array<#parameters>)
            }
            Form::Text => quote!(::std::string::String),
            Form::Character => quote!(::core::primitive::char),
            Form::Wide { is_signed: true } => quote!(::core::primitive::i128),
            Form::Wide { is_signed: false } => quote!(::core::primitive::u128),
            Form::List(item) => {
                let item = self.owned_type(item);
                quote!(::std::vec::Vec<#item>)
            }
            Form::Tuple(items) => {
                let items = items.iter().map(|item| self.owned_type(item));
                quote!((#(#items,)*))
            }
            Form::Optional(payload) => {
                let payload = self.owned_type(payload);
                quote!(::core::option::Option<#payload>)
            }
            Form::Record(index) => struct_name(&self.interface.records[*index].name),
            Form::Handle(index) => struct_name(&self.interface.handles[*index].name),
        }
    }

    pub(super) fn argument_type(&self, form: &Form, roles: &mut Roles) -> TokenStream {
        if matches!(form, Form::List(item) if **item == Form::Text) {
            roles.take(1);
            return quote!(&[impl ::core::convert::AsRef<::core::primitive::str>]);
        }
        self.borrowed_type(form, roles, &|bound| quote!(impl #bound + ?::core::marker::Sized))
    }

    fn borrowed_type(
        &self,
        form: &Form,
        roles: &mut Roles,
        any_array: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let root = &self.root;
        let mut roles = roles.take(self.leaf_count(form));
        let borrow = if roles.any_mutated() { quote!(&mut) } else { quote!(&) };
        match form {
            Form::Nothing
            | Form::Scalar(_)
            | Form::Character
            | Form::Wide { .. }
            | Form::HostArray { .. } => self.owned_type(form),
            Form::Text => quote!(&::core::primitive::str),
            Form::List(item) => {
                let item = self.owned_type(item);
                quote!(&[#item])
            }
            Form::Array { element, rank } => {
                let parameters = self.array_parameters(*element, *rank);
                let array = any_array(if roles.any_mutated() {
                    quote!(#root::ArrayArgumentMut<#parameters>)
                } else {
                    quote!(#root::ArrayArgument<#parameters>)
                });
                quote!(#borrow (#array))
            }
            Form::Tuple(items) => {
                let items = items.iter().map(|it| self.borrowed_type(it, &mut roles, any_array));
                quote!((#(#items,)*))
            }
            Form::Optional(payload) => {
                roles.take(1);
                // With `impl`, a bare `None` would leave the array's type unknown.
                let payload = self.borrowed_type(payload, &mut roles, &|it| quote!(dyn #it + '_));
                quote!(::core::option::Option<#payload>)
            }
            Form::Record(_) | Form::Handle(_) => {
                let name = self.owned_type(form);
                quote!(#borrow #name)
            }
        }
    }
}

pub(super) fn struct_name(name: &str) -> TokenStream {
    let name = &names::fields([name].into_iter())[0];
    quote!(#name)
}
