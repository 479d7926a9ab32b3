//! Takes a function's signature apart.

use super::types::{bounds, peel_where};
use crate::SyntaxError;
use crate::name::Name;
use crate::node::{Head, Node};
use crate::span::Span;
use crate::tree::Owner;

/// `target::declared_type = default`, where any part may be missing.
#[derive(Clone, Default)]
pub struct Formal<'a> {
    pub target: Option<&'a Node>,
    pub declared_type: Option<Node>,
    pub default: Option<&'a Node>,
}

#[derive(Clone)]
pub struct Signature<'a> {
    pub name: Name,
    pub span: Span,
    /// The modules and the name, unless the method belongs to the callee's type.
    path: Option<Vec<Name>>,
    pub callee: Formal<'a>,
    pub parameters: Vec<Formal<'a>>,
    pub is_variadic: bool,
    pub keywords: Vec<Formal<'a>>,
    pub other_keywords: Option<&'a Node>,
    /// Outermost first.
    pub variables: Vec<&'a Node>,
    pub return_type: Option<&'a Node>,
}

impl<'a> Signature<'a> {
    /// No parameters.
    pub fn empty(name: Name, span: Span) -> Self {
        Self {
            name,
            span,
            path: None,
            callee: Formal::default(),
            parameters: Vec::new(),
            is_variadic: false,
            keywords: Vec::new(),
            other_keywords: None,
            variables: Vec::new(),
            return_type: None,
        }
    }

    /// `f(a, b = 1; c)::R where T`, or the same without `f`.
    pub fn new(node: &'a Node) -> Result<Self, SyntaxError> {
        let mut signature = Self::empty(Name::new("#anonymous"), node.span);
        let mut core = peel_where(node, &mut signature.variables);
        if let (Head::Annotation, [inner, declared]) = core.view() {
            signature.return_type = Some(declared);
            core = peel_where(inner, &mut signature.variables);
        }
        let parameters = match core.view() {
            (Head::Call, [callee, parameters @ ..]) => {
                signature.callee(callee)?;
                parameters
            }
            (Head::Tuple, parameters) => parameters,
            _ => return Err(SyntaxError::invalid(core.span, "invalid function signature")),
        };
        for parameter in parameters {
            match parameter.head {
                Head::Parameters => {
                    parameter.parts.iter().try_for_each(|it| signature.keyword(it))?
                }
                _ => signature.positional(parameter)?,
            }
        }
        Ok(signature)
    }

    pub fn owner(&self) -> Owner {
        self.path.clone().map_or(Owner::Callee, Owner::Path)
    }

    /// `f`, `Base.:+`, `(layer::Dense)`, `Point{T}`
    fn callee(&mut self, callee: &'a Node) -> Result<(), SyntaxError> {
        match callee.view() {
            (Head::Annotation, _) => self.callee = formal(callee)?,
            (Head::Curly | Head::Where, _) => {
                let parts = vec![Node::base("Type", callee.span), callee.clone()];
                self.callee.declared_type = Some(Node::new(Head::Curly, parts, callee.span));
            }
            _ => {
                self.path = Some(path(callee).ok_or_else(|| {
                    SyntaxError::invalid(callee.span, "this cannot name a function")
                })?)
            }
        }
        self.name = shown_name(callee).unwrap_or(self.name);
        Ok(())
    }

    fn positional(&mut self, node: &'a Node) -> Result<(), SyntaxError> {
        if self.is_variadic {
            return Err(SyntaxError::invalid(node.span, "only the last parameter can have `...`"));
        }
        let (mut inner, default) = split_default(node);
        if let (Head::Splat, [element]) = inner.view() {
            (inner, self.is_variadic) = (element, true);
        }
        let parameter = Formal { default, ..formal(inner)? };
        let follows_default = self.parameters.last().is_some_and(|last| last.default.is_some());
        let is_vararg =
            parameter.declared_type.as_ref().and_then(shown_name) == Some(Name::new("Vararg"));
        if follows_default && default.is_none() && !self.is_variadic && !is_vararg {
            return Err(SyntaxError::invalid(
                node.span,
                "a parameter with no default follows one that has one",
            ));
        }
        self.parameters.push(parameter);
        Ok(())
    }

    fn keyword(&mut self, node: &'a Node) -> Result<(), SyntaxError> {
        let invalid = || SyntaxError::invalid(node.span, "this cannot be a keyword parameter");
        if self.other_keywords.is_some() {
            return Err(SyntaxError::invalid(node.span, "only the last keyword can have `...`"));
        }
        if let (Head::Splat, [rest]) = node.view() {
            self.other_keywords = Some(rest);
            return rest.name().map(drop).ok_or_else(invalid);
        }
        let (inner, default) = split_default(node);
        let keyword = Formal { default, ..formal(inner)? };
        keyword.target.and_then(Node::name).ok_or_else(invalid)?;
        self.keywords.push(keyword);
        Ok(())
    }

    pub fn takes_keywords(&self) -> bool {
        !self.keywords.is_empty() || self.other_keywords.is_some()
    }

    /// The signature with its first `count` parameters, and the type variables that those need.
    pub fn shortened(&self, count: usize) -> Self {
        let parameters = self.parameters[..count].to_vec();
        let formals = parameters.iter().chain([&self.callee]);
        let mut users: Vec<&Node> = formals.filter_map(|it| it.declared_type.as_ref()).collect();
        let mut variables = Vec::new();
        for &variable in self.variables.iter().rev() {
            if bounds(variable)
                .1
                .name()
                .is_some_and(|name| users.iter().any(|it| it.mentions(name)))
            {
                users.push(variable);
                variables.insert(0, variable);
            }
        }
        Self {
            callee: self.callee.clone(),
            parameters,
            variables,
            ..Self::empty(self.name, self.span)
        }
    }

    /// The defaults that a call with `count` arguments adds: all that remain, or only the next if
    /// one of them reads another.
    pub fn defaults_after(&self, count: usize) -> Vec<&'a Node> {
        let absent = &self.parameters[count..];
        let mut defaults: Vec<_> = absent.iter().filter_map(|it| it.default).collect();
        let mut is_dependent = false;
        for target in absent.iter().filter_map(|it| it.target) {
            target.each_bound(&mut |name, _, _| {
                is_dependent |= defaults.iter().any(|it| it.mentions(name))
            });
        }
        if is_dependent {
            defaults.truncate(1);
        }
        defaults
    }
}

fn split_default(node: &Node) -> (&Node, Option<&Node>) {
    match node.view() {
        (Head::Keyword | Head::Assign, [inner, default]) => (inner, Some(default)),
        _ => (node, None),
    }
}

/// `x`, `(a, b)`, `x::T`, `::T`
fn formal(node: &Node) -> Result<Formal<'_>, SyntaxError> {
    let (target, declared_type) = match node.view() {
        (Head::Annotation, [declared]) => (None, Some(declared.clone())),
        (Head::Annotation, [target, declared]) => (Some(target), Some(declared.clone())),
        _ => (Some(node), None),
    };
    if target.is_some_and(|target| !matches!(target.head, Head::Name(_) | Head::Tuple)) {
        return Err(SyntaxError::invalid(node.span, "this cannot name a parameter"));
    }
    Ok(Formal { target, declared_type, default: None })
}

/// `A.B.f`
fn path(node: &Node) -> Option<Vec<Name>> {
    match node.view() {
        (&Head::Name(name) | &Head::Global(name), _) => Some(vec![name]),
        (&Head::Base(name), _) => Some(vec![Name::new("Base"), name]),
        (&Head::Property(name), [module]) => Some([path(module)?, vec![name]].concat()),
        _ => None,
    }
}

fn shown_name(callee: &Node) -> Option<Name> {
    match callee.view() {
        (
            &Head::Name(name) | &Head::Global(name) | &Head::Base(name) | &Head::Property(name),
            _,
        ) => Some(name),
        (Head::Curly | Head::Where, [inner, ..]) | (Head::Annotation, [.., inner]) => {
            shown_name(inner)
        }
        _ => None,
    }
}
