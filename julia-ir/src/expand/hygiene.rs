//! Keeps a macro's names apart from its caller's.
//!
//! Each name that an expansion does not escape gets that expansion's mark, as in `held#3`. Those that
//! the expansion binds stay so. The others are then globals of the module that defines the macro.

use rustc_hash::FxHashMap;

use super::{Expander, Path};
use crate::budget;
use crate::name::Name;
use crate::span::Span;
use crate::syntax::node::{Declaration, Head, Node, is_discard};
use crate::syntax::{Signature, bounds};

/// One expansion.
pub(super) struct Mark {
    /// The expansion that the macro's use came from.
    pub outer: Option<usize>,
    /// The macro's module, unless that is `Base`.
    pub home: Option<Path>,
}

/// Lowering knows these by their spelling, so no module may stand before them.
const SYNTAX: &[&str] =
    &["^", "<:", ">:", ":", "=>", "new", "include", "eval", "rethrow", "throw", "Vararg"];

pub(super) fn marked(name: Name, mark: Option<usize>) -> Name {
    let text = name.text();
    match mark {
        // Only a temporary may start so.
        _ if text.starts_with('#') => Name::new(&format!("hidden{text}")),
        Some(mark) if !text.contains(['#', '$']) && !is_discard(name) => {
            Name::new(&format!("{text}#{mark}"))
        }
        _ => name,
    }
}

pub(super) fn split_mark(text: &str) -> (&str, Option<usize>) {
    let split = text.split_once('#').and_then(|(name, mark)| Some((name, mark.parse().ok()?)));
    split.map_or((text, None), |(name, mark)| (name, Some(mark)))
}

/// `Main.A.B`
pub(super) fn module_node(path: &[Name], span: Span) -> Node {
    let main = Node::leaf(Head::Global(Name::new("Main")), span);
    path.iter().fold(main, |outer, &name| Node::new(Head::Property(name), vec![outer], span))
}

impl Expander<'_> {
    /// A global of the module at `home`, wherever it is written.
    pub(super) fn global_node(&self, home: &[Name], name: Name, span: Span) -> Node {
        match *home == *self.path || SYNTAX.contains(&&*name.text()) {
            true => Node::leaf(Head::Global(name), span),
            false => Node::new(Head::Property(name), vec![module_node(home, span)], span),
        }
    }

    pub(super) fn resolve(&self, node: &mut Node, mark: usize) {
        let home = self.cx.expansion.marks[mark].home.as_deref();
        let mut resolver = Resolver { expander: self, mark, home, scopes: vec![Scope::default()] };
        // As in Julia, a method that is the whole expansion keeps its name.
        match node.method_name() {
            Some(name) if resolver.is_at_home() => resolver.bind(name, Meaning::Plain),
            Some(_) => {}
            None => resolver.collect(node),
        }
        resolver.resolve(node);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// A variable of the expansion's own.
    Own,
    /// A keyword, a type or a declared global, which others know by its name.
    Plain,
}

type Scope = FxHashMap<Name, Meaning>;

struct Resolver<'a> {
    expander: &'a Expander<'a>,
    mark: usize,
    home: Option<&'a [Name]>,
    scopes: Vec<Scope>,
}

impl Resolver<'_> {
    fn is_at_home(&self) -> bool {
        self.home == Some(&*self.expander.path)
    }

    /// The name without its mark, if it has this expansion's.
    fn plain(&self, name: Name) -> Option<Name> {
        let text = name.text();
        let (plain, mark) = split_mark(&text);
        (mark == Some(self.mark)).then(|| Name::new(plain))
    }

    fn strip(&self, node: &mut Node) {
        if let Head::Name(name) | Head::Symbol(name) = &mut node.head {
            *name = self.plain(*name).unwrap_or(*name);
        }
    }

    fn meaning(&self, name: Name) -> Option<Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.get(&name).copied())
    }

    fn bind(&mut self, name: Name, meaning: Meaning) {
        self.scopes.last_mut().map(|scope| scope.insert(name, meaning));
    }

    fn bind_all(&mut self, target: &Node, meaning: Meaning) {
        target.each_bound(&mut |name, _, _| self.bind(name, meaning));
    }

    fn assign(&mut self, name: Name) {
        if self.meaning(name).is_none() {
            self.bind(name, Meaning::Own);
        }
    }

    /// Binds what `node` assigns, outside the functions in it.
    fn collect(&mut self, node: &Node) {
        match node.view() {
            (Head::Lambda | Head::Stage, _) => return,
            (Head::Method, _) => {
                return node.method_name().into_iter().for_each(|it| self.assign(it));
            }
            (Head::Type(_), [signature, ..]) => {
                let head = bounds(signature).1;
                return self.bind_all(head.parts.first().unwrap_or(head), Meaning::Plain);
            }
            (Head::Assign | Head::Binding, [target, _]) => match target.view() {
                (Head::Tuple, [Node { head: Head::Parameters, .. }]) => {
                    self.bind_all(target, Meaning::Plain)
                }
                (Head::Curly, [name, ..]) => self.bind_all(name, Meaning::Own),
                _ => target.each_bound(&mut |name, _, _| self.assign(name)),
            },
            (Head::Let, [bindings @ .., _]) | (Head::Declare(Declaration::Local), bindings) => {
                bindings.iter().for_each(|it| it.each_bound(&mut |name, _, _| self.assign(name)));
            }
            (Head::Declare(Declaration::Global), [what]) => {
                what.method_name().into_iter().for_each(|name| self.bind(name, Meaning::Plain));
                self.bind_all(crate::syntax::bound_target(what), Meaning::Plain);
            }
            _ => {}
        }
        node.parts.iter().for_each(|part| self.collect(part));
    }

    fn bind_variables<'n>(&mut self, variables: impl IntoIterator<Item = &'n Node>) {
        variables.into_iter().for_each(|it| self.bind_all(bounds(it).1, Meaning::Own));
    }

    /// Binds what is new within `node`.
    fn enter(&mut self, node: &Node) {
        match node.view() {
            (Head::Method | Head::Lambda | Head::Stage, [signature, body]) => {
                let Ok(signature) = Signature::new(signature) else { return };
                let positional = signature.parameters.iter().chain([&signature.callee]);
                let targets = positional.filter_map(|it| it.target).chain(signature.other_keywords);
                targets.for_each(|target| self.bind_all(target, Meaning::Own));
                let keywords = signature.keywords.iter().filter_map(|it| it.target);
                keywords.for_each(|target| self.bind_all(target, Meaning::Plain));
                self.bind_variables(signature.variables);
                self.collect(body);
            }
            (Head::Where, [_, variables @ ..]) => self.bind_variables(variables),
            (Head::Type(_), [signature, ..]) => {
                self.bind_variables(bounds(signature).1.parts.iter().skip(1))
            }
            (Head::Assign, [Node { head: Head::Curly, parts, .. }, _]) => {
                self.bind_variables(parts.iter().skip(1))
            }
            (Head::Catch, [_, name, _]) => self.bind_all(name, Meaning::Own),
            _ => {}
        }
    }

    fn resolve(&mut self, node: &mut Node) {
        budget::spend(budget::EXPRESSION);
        self.scopes.push(Scope::default());
        self.enter(node);
        let is_scope = self.scopes.pop_if(|scope| scope.is_empty()).is_none();
        match (&mut node.head, &mut node.parts[..]) {
            (&mut Head::Name(name), _) => self.variable(node, name),
            (Head::Symbol(_), _) => self.strip(node),
            (Head::IsDefined(name), _) if self.meaning(*name) != Some(Meaning::Own) => {
                *name = self.plain(*name).unwrap_or(*name);
            }
            (Head::Method | Head::Lambda | Head::Generated, [signature, body]) => {
                self.signature(signature);
                self.resolve(body);
            }
            (head, parts) => {
                match head {
                    Head::Keyword => parts.iter_mut().take(1).for_each(|name| self.strip(name)),
                    Head::Parameters => parts.iter_mut().for_each(|it| self.spell_out(it)),
                    Head::Type(_) => parts.iter_mut().skip(1).for_each(|it| self.strip_field(it)),
                    _ => {}
                }
                parts.iter_mut().for_each(|part| self.resolve(part));
            }
        }
        self.scopes.truncate(self.scopes.len() - usize::from(is_scope));
    }

    fn variable(&self, node: &mut Node, name: Name) {
        let Some(plain) = self.plain(name) else { return };
        match (self.meaning(name), self.home) {
            (Some(Meaning::Own), _) => {}
            (Some(Meaning::Plain), _) => node.head = Head::Name(plain),
            (None, Some(home)) => *node = self.expander.global_node(home, plain, node.span),
            (None, None) => node.head = Head::Base(plain),
        }
    }

    /// Here the `x` of `x = 1` is a variable, and not a keyword's name.
    fn signature(&mut self, node: &mut Node) {
        match (&node.head, &mut node.parts[..]) {
            (Head::Where, [inner, rest @ ..]) | (Head::Annotation, [inner, rest @ ..]) => {
                self.signature(inner);
                rest.iter_mut().for_each(|part| self.resolve(part));
            }
            (Head::Call | Head::Tuple | Head::Parameters, parts) => {
                for part in parts {
                    match part.head {
                        Head::Parameters => self.signature(part),
                        Head::Keyword => part.parts.iter_mut().for_each(|it| self.resolve(it)),
                        _ => self.resolve(part),
                    }
                }
            }
            _ => self.resolve(node),
        }
    }

    /// `f(; x)` is `f(; x = x)`, whose first `x` keeps its name.
    fn spell_out(&self, entry: &mut Node) {
        let Some(name) = entry.name() else { return };
        if let Some(plain) = self.plain(name).filter(|_| self.meaning(name) != Some(Meaning::Plain))
        {
            let (span, value) = (entry.span, entry.take());
            *entry =
                Node::new(Head::Keyword, vec![Node::leaf(Head::Name(plain), span), value], span);
        }
    }

    fn strip_field(&self, member: &mut Node) {
        match (&member.head, &mut member.parts[..]) {
            (Head::Annotation, [field, _]) | (Head::Declare(_) | Head::Documented, [.., field]) => {
                self.strip_field(field)
            }
            (Head::Block, members) => members.iter_mut().for_each(|it| self.strip_field(it)),
            _ => self.strip(member),
        }
    }
}
