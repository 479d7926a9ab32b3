//! The types that the compiler itself has to know. The prelude defines the rest.

use std::rc::Rc;

use julia_program::ElementType;

use super::{Category, Definition, Type, Variable};
use crate::name::Name;

pub struct Builtins {
    pub all: Vec<Rc<Definition>>,
    pub array: Rc<Definition>,
    pub abstract_array: Rc<Definition>,
    pub named_tuple: Rc<Definition>,
    /// `Type{T}`.
    pub type_of_type: Rc<Definition>,
    /// The types of types: `DataType`, `Union`, `UnionAll`, and that of `Union{}`.
    pub kinds: [Type; 4],
    pub number: Type,
    pub function: Type,
    pub nothing: Type,
    pub symbol: Type,
    pub string: Type,
    pub module: Type,
    primitives: Vec<Type>,
}

thread_local!(static BUILTINS: Rc<Builtins> = Rc::new(Builtins::new()));

pub fn builtins() -> Rc<Builtins> {
    BUILTINS.with(Rc::clone)
}

#[derive(Default)]
struct Definer(Vec<Rc<Definition>>);

impl Definer {
    fn plain(&mut self, name: &str, category: Category, supertype: &Type) -> Type {
        Type::named(self.parametric(name, category, &[], None, supertype), Vec::new())
    }

    /// With a `parent`, the type passes its parameters on to it.
    fn parametric(
        &mut self,
        name: &str,
        category: Category,
        parameters: &[&str],
        parent: Option<&Rc<Definition>>,
        supertype: &Type,
    ) -> Rc<Definition> {
        let variables: Vec<_> = parameters.iter().map(|name| Variable::unbounded(name)).collect();
        let supertype = parent.map_or(supertype.clone(), |parent| {
            Type::named(parent.clone(), variables.iter().map(Type::variable).collect())
        });
        let definition = Definition::new(Name::new(name), category, variables);
        self.0.push(definition.clone());
        definition.with_supertype(supertype)
    }
}

impl Builtins {
    fn new() -> Self {
        use Category::{Abstract, Builtin, Primitive, Struct};
        let mut define = Definer::default();
        let any = Type::any();
        let number = define.plain("Number", Abstract, &any);
        let real = define.plain("Real", Abstract, &number);
        let float = define.plain("AbstractFloat", Abstract, &real);
        let integer = define.plain("Integer", Abstract, &real);
        let signed = define.plain("Signed", Abstract, &integer);
        let unsigned = define.plain("Unsigned", Abstract, &integer);
        let primitives = ElementType::ALL.into_iter().filter(|element| !element.is_complex());
        let primitives = primitives.map(|element| {
            let supertype = match element {
                ElementType::Bool => &integer,
                _ if element.is_float() => &float,
                _ if element.is_signed() => &signed,
                _ => &unsigned,
            };
            define.plain(element.julia_name(), Primitive(element), supertype)
        });
        let primitives = primitives.collect();
        let abstract_array = define.parametric("AbstractArray", Abstract, &["T", "N"], None, &any);
        let dense_array =
            define.parametric("DenseArray", Abstract, &["T", "N"], Some(&abstract_array), &any);
        let abstract_string = define.plain("AbstractString", Abstract, &any);
        let kinds = ["DataType", "Union", "UnionAll", "TypeofBottom"];
        let kinds = kinds.map(|name| define.plain(name, Abstract, &any));
        Self {
            array: define.parametric("Array", Builtin, &["T", "N"], Some(&dense_array), &any),
            named_tuple: define.parametric("NamedTuple", Builtin, &["names", "T"], None, &any),
            type_of_type: define.parametric("Type", Builtin, &["T"], None, &kinds[0]),
            function: define.plain("Function", Abstract, &any),
            nothing: define.plain("Nothing", Struct, &any),
            symbol: define.plain("Symbol", Builtin, &any),
            string: define.plain("String", Builtin, &abstract_string),
            module: define.plain("Module", Builtin, &any),
            all: define.0,
            abstract_array,
            kinds,
            number,
            primitives,
        }
    }

    pub fn primitive(&self, element: ElementType) -> Type {
        self.primitives[element as usize].clone()
    }
}
