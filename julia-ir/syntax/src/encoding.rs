//! The byte form of parsed definitions, in which the build stores the prelude.

use std::cell::OnceCell;
use std::ops::Deref;

use julia_program::encoding::{Encoded, read_bytes, read_text, write_bytes};
use julia_program::{encode_enums, encode_structs};

use crate::name::Name;
use crate::node::{Access, Declaration, Head, Node, VariableId};
use crate::span::{FileId, Span};
use crate::tree::*;

/// A value that stays in its byte form until it is used.
#[derive(Debug)]
pub struct Deferred<T> {
    bytes: Box<[u8]>,
    value: OnceCell<T>,
}

impl<T: Encoded> Deferred<T> {
    fn decode_now(bytes: &[u8]) -> T {
        T::decode(bytes).expect("the build has written these bytes")
    }

    pub fn into_inner(self) -> T {
        self.value.into_inner().unwrap_or_else(|| Self::decode_now(&self.bytes))
    }
}

impl<T> From<T> for Deferred<T> {
    fn from(value: T) -> Self {
        Self { bytes: Box::default(), value: value.into() }
    }
}

impl<T: Encoded> Deref for Deferred<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| Self::decode_now(&self.bytes))
    }
}

impl<T: Encoded> Encoded for Deferred<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_bytes(&T::encode(self), bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self { bytes: read_bytes(bytes)?.into(), value: OnceCell::new() })
    }
}

impl Encoded for Name {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.text().write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        read_text(bytes).map(Self::new)
    }
}

encode_structs! {
    FileId { 0 }
    LocalId { 0 }
    VariableId { 0 }
    Span { file, start, end }
    Node { head, parts, span }
    Item { kind, span, documentation }
    Import { is_using, dots, path, alias, names }
    TypeDefinition {
        name, kind, locals, parameters, supertype, fields, has_inner_constructors, span,
    }
    Field { name, declared_type, is_const }
    TypeVariable { local, lower, upper }
    Local { name, span, is_boxed }
    Function {
        name, span, locals, callee, parameters, is_variadic, keywords, other_keywords,
        type_variables, captured, body,
    }
    Parameter { local, declared_type }
    KeywordParameter { name, parameter, default }
    Closure { name, span, captures, borrowed, methods }
    Expr { kind, span }
    Loop { head, body, assigned }
    Call { callee, arguments, keywords }
    Argument { value, is_splat }
}

encode_enums! {
    ItemKind {
        Method { owner, function }, Function(name), Type(definition), Statement(statement),
        Shared(name), Import(import), Export(names), Module { name, items },
    }
    Owner { Path(path), Callee }
    TypeKind { Abstract, Struct, MutableStruct }
    ExprKind {
        Nothing, Number(number), Symbol(name), Text(text), Local(local), Global(name), Base(name),
        Assign(local, value), AssignGlobal(name, value), IsDefined(local), IsGlobalDefined(name),
        Call(call), Tuple(items), NamedTuple(items), Property(object, name), Curly(head, items),
        Where(variables, body), New(built, items), Closure(closure), Block(items),
        Scope(locals, body), If { condition, then_branch, else_branch }, Loop(inner),
        Catch { body, token, handler }, Finally(body, cleanup), Break, Continue, Return(value),
        Quote(code, items), Generated(signature, body), Unsupported { what, instead },
    }
    LoopHead { While(condition), For { element, iterable } }
    Keyword { Named(name, value), Splat(value) }
    Access { Get, View, MaybeView, DotView }
    Declaration { Local, Global, Const }
    Head {
        Nothing, Number(number), Symbol(name), Text(text), Name(name), Base(name), Global(name),
        Temporary(variable), Last, First, Unsupported(why), Interpolation, Dollar, Macro(name),
        MacroDefinition, Quote(code), Hole(index), Generated, Documented, Call, DotCall,
        DotOperator, New, Keyword, Parameters, Splat, Tuple, Index(access), Property(name), Field,
        Curly, Annotation, Where, Comparison, And, Or, IsDefined(name), Lazy(name), Stage, Inner,
        Comprehension, Assign, DotAssign, Update(name), DotUpdate(name), Method, Lambda, Block, If,
        While, For, Binding, Outer, Let, Catch, Finally, Return, Break, Continue, Goto(name),
        Label(name), Repeat, Declare(declaration), Type(kind), Module(name), Included,
        Import(import), Export, Ignored,
    }
}
