//! Finds the method for a call, and runs it.

use std::rc::Rc;

use super::value::{Closure, Variable};
use super::{Outcome, Stop, Value};
use crate::budget;
use crate::expand::Expander;
use crate::infer::Body;
use crate::name::Name;
use crate::syntax::tree::{ExprKind, Function};
use crate::types::{self, Match, Type, TypeKind, builtins, is_more_specific, match_signature};
use crate::world::ModuleId;

pub(super) type Keywords = Vec<(Name, Value)>;

/// A method, with the values of its static parameters.
#[derive(Clone)]
pub struct Target {
    pub function: Rc<Function>,
    pub module: ModuleId,
    pub bindings: Rc<[Option<Type>]>,
    /// Its last parameter takes all the rest.
    pub collects: bool,
}

#[derive(Clone)]
pub enum Chosen {
    Source(Target),
    /// The default constructor of this type.
    Constructor(Type),
}

impl Chosen {
    pub fn source(self) -> Option<Target> {
        if let Self::Source(target) = self { Some(target) } else { None }
    }
}

/// A method that no table of inference has.
pub(super) struct Candidate {
    function: Rc<Function>,
    variables: Vec<Rc<types::Variable>>,
    /// Without the callee.
    parameters: Type,
}

/// These only store their arguments.
const STORING: &[&str] = &["tuple", "push!", "write!", "pack", "convert_to"];

impl Expander<'_> {
    pub(in crate::expand) fn call_base(&mut self, name: &str, arguments: &[Value]) -> Outcome {
        let callee = self.global(ModuleId::BASE, Name::new(name))?;
        self.call(&callee, arguments, &[])
    }

    pub(super) fn call(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &[(Name, Value)],
    ) -> Outcome {
        budget::spend(budget::PART * arguments.len());
        let name = match callee {
            Value::Closure(closure) => {
                return self.call_closure(closure, callee, arguments, keywords);
            }
            Value::Unknown(what) => return self.refuse_unknown(what),
            &Value::Library(name) | &Value::Intrinsic(name) => Some(name),
            Value::Type(it) if *it == Type::tuple(vec![Type::vararg(Type::any(), None)]) => {
                Some(Name::new("Tuple"))
            }
            Value::Type(julia_type) if !self.cx.is_user_type(julia_type) => {
                let definition = julia_type.definition();
                definition.filter(|it| Type::generic(it) == *julia_type).map(|it| it.name)
            }
            _ => None,
        };
        let Some(name) = name else { return self.call_method(callee, arguments, keywords) };
        let text = name.text();
        if !STORING.contains(&&*text) {
            self.check_known(arguments)?;
        }
        if let Value::Intrinsic(_) = callee {
            return self.intrinsic(&text, arguments);
        }
        if arguments.iter().any(|it| self.is_of_user(it))
            && self.has_user_method(callee, arguments, !keywords.is_empty())
        {
            return self.call_method(callee, arguments, keywords);
        }
        if keywords.is_empty()
            && let Some(value) = self.native(&text, arguments)?
        {
            return Ok(value);
        }
        match self.substitute(name, arguments, !keywords.is_empty()) {
            Some(target) => self.run(&target, callee, arguments, keywords),
            None => self.call_method(callee, arguments, keywords),
        }
    }

    pub(super) fn has_user_method(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        has_keywords: bool,
    ) -> bool {
        let target = self.method_for(callee, arguments, has_keywords).ok().and_then(Chosen::source);
        target.is_some_and(|target| self.cx.world.module(target.module).is_user)
    }

    pub(super) fn check_known(&self, values: &[Value]) -> Outcome<()> {
        match values.iter().find(|value| matches!(value, Value::Unknown(_))) {
            Some(Value::Unknown(what)) => self.refuse_unknown(what),
            _ => Ok(()),
        }
    }

    fn is_of_user(&self, value: &Value) -> bool {
        match value {
            Value::Object(object) => self.cx.is_user_type(&object.julia_type),
            Value::Type(julia_type) => self.cx.is_user_type(julia_type),
            _ => false,
        }
    }

    /// With the method that inference would choose.
    pub(super) fn call_method(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &[(Name, Value)],
    ) -> Outcome {
        match self.method_for(callee, arguments, !keywords.is_empty())? {
            Chosen::Source(target) => self.run(&target, callee, arguments, keywords),
            Chosen::Constructor(built) => self.construct(built, arguments),
        }
    }

    fn types_of<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Vec<Type> {
        values.into_iter().map(|value| self.type_of(value)).collect()
    }

    pub(super) fn call_type(&mut self, arguments: &[Value]) -> Type {
        Type::new(TypeKind::Tuple(self.types_of(arguments)))
    }

    pub(in crate::expand) fn listed_types(&mut self, arguments: &[Value]) -> String {
        let types = self.types_of(arguments.iter().take(12)).into_iter();
        types.map(|it| format!("::{it}")).collect::<Vec<_>>().join(", ")
    }

    pub(in crate::expand) fn method_for(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        has_keywords: bool,
    ) -> Outcome<Chosen> {
        let types = self.types_of(std::iter::once(callee).chain(arguments));
        if types[0] == builtins().function {
            return Err(Stop::NoMethod);
        }
        let key = (Type::new(TypeKind::Tuple(types)), has_keywords);
        if let Some(known) = self.cx.expansion.session.library_methods.get(&key) {
            return Ok(known.clone());
        }
        let (method, bindings) =
            self.cx.method_for(key.0.clone(), has_keywords).ok_or(Stop::NoMethod)?;
        let signature = self.cx.signature(&method).ok_or(Stop::Unable)?;
        let chosen = match &method.body {
            Body::Source { function, module, .. } => Chosen::Source(Target {
                function: function.clone(),
                module: *module,
                bindings: bindings.into(),
                collects: types::split_vararg(signature.tuple.parameters()).1.is_some(),
            }),
            Body::Constructor(built, _) => {
                let known = signature.variables.iter().cloned().zip(bindings);
                let known: Vec<_> = known.filter_map(|(it, value)| Some((it, value?))).collect();
                Chosen::Constructor(built.substitute(&known))
            }
        };
        // The user may yet add methods, but hardly for Base's own types.
        if !self.cx.world.sources.is_user(method.span)
            && !arguments.iter().any(|it| self.is_of_user(it))
        {
            self.cx.expansion.session.library_methods.insert(key, chosen.clone());
        }
        Ok(chosen)
    }

    pub(super) fn candidate(
        &mut self,
        function: &Rc<Function>,
        module: ModuleId,
        captures: &[Variable],
    ) -> Outcome<Candidate> {
        let mut frame = self.activation(function, module, captures);
        let variables = self.type_variables(&mut frame, &function.type_variables)?;
        let mut types = Vec::new();
        for parameter in &function.parameters {
            let declared = parameter.declared_type.as_ref();
            types.push(declared.map_or(Ok(Type::any()), |it| self.eval_type(&mut frame, it))?);
        }
        if let Some(last) = types.last_mut().filter(|_| function.is_variadic) {
            *last = Type::vararg(last.clone(), None);
        }
        let parameters = Type::new(TypeKind::Tuple(types));
        Ok(Candidate { function: function.clone(), variables, parameters })
    }

    fn call_closure(
        &mut self,
        closure: &Closure,
        callee: &Value,
        arguments: &[Value],
        keywords: &[(Name, Value)],
    ) -> Outcome {
        let module = closure.module;
        let target = match &closure.source.methods[..] {
            [only] if only.parameters.iter().all(|it| it.declared_type.is_none()) => {
                let (count, collects) = (only.parameters.len(), only.is_variadic);
                let fits = arguments.len() == count || collects && arguments.len() + 1 >= count;
                fits.then(|| Target {
                    function: only.clone(),
                    module,
                    bindings: Rc::new([]),
                    collects,
                })
            }
            methods => {
                let candidates =
                    methods.iter().map(|it| self.candidate(it, module, &closure.captures));
                let candidates = candidates.collect::<Outcome<Vec<_>>>()?;
                best(&candidates, &self.call_type(arguments), module, !keywords.is_empty())
            }
        };
        self.enter(&target.ok_or(Stop::NoMethod)?, callee, arguments, keywords)
    }

    pub(in crate::expand) fn run(
        &mut self,
        target: &Target,
        callee: &Value,
        arguments: &[Value],
        keywords: &[(Name, Value)],
    ) -> Outcome {
        if !matches!(target.function.body.kind, ExprKind::Generated(..)) {
            return self.enter(target, callee, arguments, keywords);
        }
        let named = self.named_tuple(keywords.to_vec());
        let types = self.types_of(std::iter::once(callee).chain(arguments).chain([&named]));
        let Target { function, module, bindings, collects } = target;
        match self.cx.generated(function, *module, bindings, *collects, types) {
            Ok(function) => {
                self.enter(&Target { function, ..target.clone() }, callee, arguments, keywords)
            }
            Err(problems) => Err(problems.into_iter().next().map_or(Stop::Unable, Stop::from)),
        }
    }

    /// Runs a function that has no parameters.
    pub(in crate::expand) fn run_body(
        &mut self,
        function: &Rc<Function>,
        module: ModuleId,
    ) -> Outcome {
        let target =
            Target { function: function.clone(), module, bindings: Rc::new([]), collects: false };
        self.enter(&target, &Value::nothing(), &[], &[])
    }

    /// Runs the body as it is written, which for a generated function is its generator.
    pub(in crate::expand) fn enter(
        &mut self,
        target: &Target,
        callee: &Value,
        arguments: &[Value],
        keywords: &[(Name, Value)],
    ) -> Outcome {
        let (function, outer) = (&*target.function, (self.span, self.caller));
        let captures =
            if let Value::Closure(closure) = callee { &closure.captures[..] } else { &[] };
        let mut frame = self.activation(function, target.module, captures);
        for (variable, binding) in function.type_variables.iter().zip(&*target.bindings) {
            if let Some(binding) = binding {
                frame.set(variable.local, self.parameter_value(binding));
            }
        }
        frame.set(function.callee.local, callee.clone());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let value = match target.collects && index + 1 == function.parameters.len() {
                true => self.tuple(arguments[index..].to_vec()),
                false => arguments[index].clone(),
            };
            frame.set(parameter.local, value);
        }
        let mut given = keywords.to_vec();
        let is_generator = matches!(function.body.kind, ExprKind::Generated(..));
        for keyword in &function.keywords {
            let value = match (given.iter().position(|it| it.0 == keyword.name), &keyword.default) {
                (Some(index), _) => given.remove(index).1,
                (None, Some(default)) if is_generator => match self.eval_in(&mut frame, default) {
                    Ok(value) => Value::Type(self.type_of(&value)),
                    Err(_) => Value::Unknown("the type of this keyword's default"),
                },
                (None, Some(default)) => self.eval_in(&mut frame, default)?,
                (None, None) => return Err(Stop::NoMethod),
            };
            frame.set(keyword.parameter.local, value);
        }
        match function.other_keywords {
            Some(local) if frame.is_user => {
                let rest = self.named_tuple(given);
                frame.set(local, self.call_base("pairs", &[rest])?);
            }
            Some(local) => frame.set(local, self.named_tuple(given)),
            None if !given.is_empty() => return Err(Stop::NoMethod),
            None => {}
        }
        let outcome = self.deeper_call(|this| this.eval_in(&mut frame, &function.body));
        (self.span, self.caller) = outer;
        match outcome {
            Err(Stop::Return(value)) => Ok(value),
            Err(Stop::NoMethod) => Err(Stop::Unable),
            _ => outcome,
        }
    }

    /// `new`
    pub(super) fn construct(&mut self, built: Type, arguments: &[Value]) -> Outcome {
        let mut fields = Vec::new();
        for (index, declared) in built.field_types().into_iter().enumerate() {
            fields.push(match arguments.get(index) {
                Some(argument) => self.converted(&declared, argument)?,
                None => Value::Unknown("a field that has no value"),
            });
        }
        Ok(Value::object(built, fields, self.span))
    }

    pub(super) fn converted(&mut self, declared: &Type, value: &Value) -> Outcome {
        if matches!(declared.kind(), TypeKind::Any) || self.type_of(value).is_subtype(declared) {
            return Ok(value.clone());
        }
        match self.call_base("convert", &[Value::Type(declared.clone()), value.clone()]) {
            Err(Stop::NoMethod) => {
                let found = self.type_of(value);
                self.throw("MethodError", &format!("a {found} cannot be converted to {declared}"))
            }
            outcome => outcome,
        }
    }
}

/// The most specific of the methods that take these types, or of equals the last.
pub(super) fn best(
    candidates: &[Candidate],
    call: &Type,
    module: ModuleId,
    has_keywords: bool,
) -> Option<Target> {
    let mut best: Option<(Type, Target)> = None;
    for Candidate { function, variables, parameters } in candidates {
        let takes_keywords = !function.keywords.is_empty() || function.other_keywords.is_some();
        let Match::Yes(bindings) = match_signature(call, parameters, variables) else { continue };
        let closed = parameters.clone().for_all(variables);
        if (takes_keywords || !has_keywords)
            && best.as_ref().is_none_or(|(other, _)| !is_more_specific(other, &closed))
        {
            let collects = types::split_vararg(parameters.parameters()).1.is_some();
            let function = function.clone();
            best = Some((closed, Target { function, module, bindings: bindings.into(), collects }));
        }
    }
    best.map(|(_, target)| target)
}
