//! Which globals a statement uses, and which it may change. Names are compared whatever their module.

use rustc_hash::FxHashSet;

use super::globals::{Logged, Role, lost_change};
use super::{Expander, Expansion, Path};
use crate::budget;
use crate::name::Name;
use crate::syntax::node::{Declaration, Head, Node};
use crate::syntax::{Signature, assigned_directly, bound_target};

type Names = FxHashSet<Name>;
/// Code that has been searched for writes to a name.
pub(super) type Seen = FxHashSet<(*const Node, Name)>;

fn name_of(node: &Node) -> Option<Name> {
    match node.head {
        Head::Name(name) | Head::Global(name) | Head::Property(name) => Some(name),
        _ => None,
    }
}

pub(super) fn defined_function(node: &Node) -> Option<Name> {
    let (Head::Method, [signature, ..]) = node.view() else { return None };
    name_of(signature.signature_core().parts.first()?)
}

fn each_node(node: &Node, visit: &mut impl FnMut(&Node)) {
    budget::spend(budget::PART);
    visit(node);
    node.parts.iter().for_each(|part| each_node(part, visit));
}

pub(super) fn declared_globals(node: &Node) -> Vec<Name> {
    let mut names = Vec::new();
    each_node(node, &mut |it| {
        if let (Head::Declare(Declaration::Global), [what]) = it.view() {
            bound_target(what).each_bound(&mut |name, _, _| names.push(name));
        }
    });
    names
}

pub(super) fn assigned_globals(statement: &Node) -> Vec<Name> {
    let mut names = [assigned_directly(statement), declared_globals(statement)].concat();
    let inner = match statement.view() {
        (Head::Declare(_), [inner]) => inner,
        _ => statement,
    };
    if let (Head::Assign, [Node { head: Head::Curly, parts, .. }, _]) = inner.view() {
        names.extend(parts.first().and_then(Node::name));
    }
    names
}

/// The names that are local somewhere in a statement or a definition.
fn locals(node: &Node) -> Names {
    let mut names = Names::default();
    each_node(node, &mut |it| match it.view() {
        (Head::Assign | Head::Binding, [target, _]) | (Head::Catch, [_, target, _]) => {
            target.each_bound(&mut |name, _, _| names.extend([name]));
        }
        (Head::Method | Head::Lambda | Head::Stage, [signature, _]) => {
            names.extend(it.method_name().filter(|_| !std::ptr::eq(it, node)));
            let Ok(signature) = Signature::new(signature) else { return };
            let formals = signature.parameters.iter().chain(&signature.keywords);
            for target in formals.filter_map(|formal| formal.target) {
                target.each_bound(&mut |name, _, _| names.extend([name]));
            }
        }
        _ => {}
    });
    for name in assigned_globals(node) {
        names.remove(&name);
    }
    names
}

/// Adds the globals that `part` of a statement mentions.
fn add_mentions(part: &Node, locals: &Names, found: &mut Names) {
    budget::spend(budget::PART);
    let mut parts = &part.parts[..];
    match part.view() {
        (&Head::Name(name), _) if !locals.contains(&name) => found.extend([name]),
        (&Head::Global(name), _) => found.extend([name]),
        (&Head::Property(name), [module])
            if name_of(module).is_some_and(|it| it.text().starts_with(char::is_uppercase)) =>
        {
            found.extend([name]);
        }
        (Head::Import(import), _) => {
            found.extend(import.names.iter().flatten().map(|it| it.0).chain(import.path.clone()));
        }
        (Head::Keyword, [Node { head: Head::Name(_), .. }, rest @ ..]) => parts = rest,
        _ => {}
    }
    parts.iter().for_each(|part| add_mentions(part, locals, found));
}

fn mentions(node: &Node) -> Names {
    let mut found = Names::default();
    add_mentions(node, &locals(node), &mut found);
    found
}

/// The `a` of `a.b[1]`.
fn root(node: &Node) -> Option<Name> {
    match node.view() {
        (Head::Index(_) | Head::Property(_), [whole, ..]) => root(whole),
        _ => name_of(node),
    }
}

/// What this one operation writes into.
fn written(node: &Node) -> Vec<&Node> {
    let is_part = |it: &&Node| matches!(it.head, Head::Index(_) | Head::Property(_));
    match node.view() {
        (Head::Assign, [Node { head: Head::Tuple, parts, .. }, _]) => {
            parts.iter().filter(is_part).collect()
        }
        (Head::Assign | Head::Update(_), [target, _]) => {
            [target].into_iter().filter(is_part).collect()
        }
        (Head::DotAssign | Head::DotUpdate(_), [target, _]) => vec![target],
        (Head::Call, [callee, arguments @ ..])
            if name_of(callee)
                .is_some_and(|it| it.text().len() > 1 && it.text().ends_with('!')) =>
        {
            arguments.iter().filter(|it| !matches!(it.head, Head::Lambda)).take(1).collect()
        }
        _ => Vec::new(),
    }
}

/// The body of a macro or of a generator, which runs during the build.
fn build_time_body(node: &Node) -> Option<&Node> {
    match node.view() {
        (Head::Method, [_, Node { head: Head::Generated, parts, .. }]) => parts.last(),
        (Head::Method, [_, body]) if defined_function(node)?.text().starts_with('@') => Some(body),
        _ => None,
    }
}

impl Expansion {
    fn methods_named(&self, name: Name) -> impl Iterator<Item = &Node> {
        self.methods.get(&name).into_iter().flatten().map(|&place| &self.log[place].node)
    }

    /// Whether the statement at `place` may change a global, or with `is_mutable` its contents.
    pub(super) fn changes(
        &self,
        place: usize,
        key: &(Path, Name),
        is_mutable: bool,
        seen: &mut Seen,
    ) -> bool {
        let Logged { path, node, role, assigned } = &self.log[place];
        // A write through another name cannot be told from one into this global.
        let may_write = || {
            let locals = locals(node);
            mentions(node).contains(&key.1)
                && node.contains(&|it| {
                    written(it)
                        .into_iter()
                        .any(|it| root(it).is_some_and(|name| locals.contains(&name)))
                })
        };
        *role != Role::Definition
            && (*path == key.0 && assigned.contains(&key.1)
                || (is_mutable || self.shared.contains(&key.1))
                    && self.writes(node, key.1, is_mutable, seen)
                || is_mutable && may_write()
                || is_mutable
                    && self
                        .aliases(place, key.1)
                        .into_iter()
                        .any(|it| self.writes(node, it, true, seen)))
    }

    /// The globals that the statements before this place have made from `name`, and that may hold it.
    fn aliases(&self, place: usize, name: Name) -> Names {
        let mut found = Names::from_iter([name]);
        for logged in self.log[..place].iter().filter(|it| !it.assigned.is_empty()) {
            if !mentions(&logged.node).is_disjoint(&found) {
                found.extend(&logged.assigned);
            }
        }
        found
    }

    /// Whether running `code` may assign `name` as a global, or with `is_mutable` write into it.
    fn writes(&self, code: &Node, name: Name, is_mutable: bool, seen: &mut Seen) -> bool {
        if !seen.insert((code, name)) {
            return false;
        }
        let mut found = declared_globals(code).contains(&name) && code.assigns(name);
        each_node(code, &mut |it| {
            found |= is_mutable && written(it).into_iter().any(|target| root(target) == Some(name));
            for method in name_of(it).into_iter().flat_map(|callee| self.methods_named(callee)) {
                found = found
                    || !seen.contains(&(std::ptr::from_ref(method), name))
                        && !locals(method).contains(&name)
                        && self.writes(method, name, is_mutable, seen);
            }
            let (Head::Call, [callee, arguments @ ..], true) =
                (&it.head, &it.parts[..], is_mutable)
            else {
                return;
            };
            let Some(index) = arguments.iter().position(|it| root(it) == Some(name)) else {
                return;
            };
            for method in name_of(callee).into_iter().flat_map(|it| self.methods_named(it)) {
                let signature = Signature::new(&method.parts[0]).ok();
                let parameter = signature.and_then(|it| it.parameters.get(index)?.target?.name());
                found = found || parameter.is_some_and(|it| self.writes(method, it, true, seen));
            }
        });
        found
    }

    /// The names, and all that their methods and their assignments mention.
    fn closure(&self, mut names: Names, follow: &dyn Fn(&Logged) -> Names) -> Names {
        let mut pending: Vec<_> = names.iter().copied().collect();
        while let Some(name) = pending.pop() {
            budget::spend(self.log.len());
            let methods = self.methods.get(&name).into_iter().flatten().map(|&it| &self.log[it]);
            for logged in methods.chain(self.log.iter().filter(|it| it.assigned.contains(&name))) {
                pending.extend(follow(logged).into_iter().filter(|&it| names.insert(it)));
            }
        }
        names
    }

    /// The names of the functions or the globals that a statement is there for.
    fn subjects(node: &Node) -> Vec<Name> {
        match node.view() {
            (Head::Method, _) => node.method_name().into_iter().collect(),
            (Head::Documented, [_, target]) => Self::subjects(target),
            (Head::Type(_), _) => Vec::new(),
            _ if node.contains(&|it| it.is_named("print") || it.is_named("println")) => Vec::new(),
            _ => {
                let (mut names, locals) = (assigned_globals(node), locals(node));
                each_node(node, &mut |it| {
                    let roots = written(it).into_iter().filter_map(root);
                    names.extend(roots.filter(|name| !locals.contains(name)));
                });
                names
            }
        }
    }

    /// The globals that a definition or a statement needs when the program runs.
    fn run_time_mentions(logged: &Logged) -> Names {
        let Some(body) = build_time_body(&logged.node) else {
            return if logged.role == Role::Build {
                Names::default()
            } else {
                mentions(&logged.node)
            };
        };
        let mut found = Names::default();
        add_mentions(&logged.node.parts[0], &locals(&logged.node), &mut found);
        if matches!(logged.node.parts[1].head, Head::Generated) {
            add_quoted(body, &mut found);
        }
        found
    }
}

/// Adds the names in the quoted code, which a generator has yet to give.
fn add_quoted(code: &Node, found: &mut Names) {
    each_node(code, &mut |it| match &it.head {
        Head::Quote(quoted) => add_mentions(quoted, &locals(quoted), found),
        Head::Symbol(name) => found.extend([*name]),
        _ => {}
    });
}

impl Expander<'_> {
    /// `eval(code)` or `Core.eval(module, code)`
    pub(super) fn is_eval(&self, node: &Node) -> bool {
        let (Head::Call, [callee, _] | [callee, _, _]) = node.view() else { return false };
        let is_users = || self.cx.expansion.methods.contains_key(&Name::new("eval"));
        match callee.head {
            Head::Base(name) => &*name.text() == "eval",
            Head::Property(name) => &*name.text() == "eval" && root(callee).is_some_and(is_module),
            _ => callee.is_named("eval") && node.parts.len() == 2 && !is_users(),
        }
    }

    /// A variable may have that name too.
    pub(super) fn has_eval(&self, code: &Node) -> bool {
        code.contains(&|it| self.is_eval(it)) && !locals(code).contains(&Name::new("eval"))
    }

    pub(super) fn reaches_eval(&self, statement: &Node) -> bool {
        let expansion = &self.cx.expansion;
        let follow = |logged: &Logged| match logged.role {
            Role::Definition => mentions(&logged.node),
            _ => Names::default(),
        };
        self.has_eval(statement)
            || expansion.has_evaluating_function
                && !matches!(statement.head, Head::Export)
                && (expansion.closure(mentions(statement), &follow).into_iter())
                    .any(|name| expansion.methods_named(name).any(|it| self.has_eval(it)))
    }

    /// Whether it reads no global of the user's, except constants.
    pub(super) fn is_about_constants(&self, code: &Node) -> bool {
        let expansion = &self.cx.expansion;
        let is_const = |it: &Logged| matches!(it.node.head, Head::Declare(Declaration::Const));
        assigned_globals(code).is_empty()
            && !code.contains(&|it| !written(it).is_empty())
            && mentions(code).iter().all(|name| {
                !expansion.methods.contains_key(name)
                    && expansion.log.iter().all(|it| is_const(it) || !it.assigned.contains(name))
            })
    }

    /// Finds the functions and globals that only the build uses, and drops the statements of those.
    pub(super) fn leave_out_helpers(&mut self) -> Names {
        let expansion = &self.cx.expansion;
        let is_root = |it: &&Logged| it.role == Role::Build || build_time_body(&it.node).is_some();
        let roots: Vec<_> = expansion.log.iter().filter(is_root).collect();
        if roots.is_empty() {
            return Names::default();
        }
        let reached_from = |roots: &[&Logged]| {
            let mut names = Names::default();
            for Logged { node, .. } in roots {
                add_mentions(build_time_body(node).unwrap_or(node), &locals(node), &mut names);
            }
            expansion.closure(names, &|it| mentions(&it.node))
        };
        let reached = reached_from(&roots);
        let is_generator =
            |it: &&Logged| it.node.contains(&|it| matches!(it.head, Head::Generated));
        let generators: Vec<_> = roots.iter().copied().filter(is_generator).collect();
        let for_generators = reached_from(&generators);

        let mut used = Names::default();
        for logged in &expansion.log {
            let subjects = Expansion::subjects(&logged.node);
            if subjects.is_empty() || subjects.iter().any(|name| !reached.contains(name)) {
                used.extend(Expansion::run_time_mentions(logged));
            } else if let (Head::Method, [signature, _]) = logged.node.view() {
                // Its signature is checked all the same.
                let mut types = Names::default();
                add_mentions(signature, &locals(&logged.node), &mut types);
                used.extend(types.into_iter().filter(|name| !subjects.contains(name)));
            }
            if subjects.iter().any(|name| for_generators.contains(name)) {
                add_quoted(&logged.node, &mut used);
            }
        }
        let used = expansion.closure(used, &Expansion::run_time_mentions);

        let is_read = |name| used.contains(name) || for_generators.contains(name);
        let changed = expansion.session.changed.iter().filter(|(name, _)| is_read(name));
        self.problems.extend(changed.map(|&(name, span)| lost_change(name, span)));
        let helpers: Names = reached.difference(&used).copied().collect();
        drop_statements(&mut self.output, &helpers);
        helpers
    }
}

fn is_module(name: Name) -> bool {
    matches!(&*name.text(), "Core" | "Base" | "Main" | "__module__")
}

fn drop_statements(statements: &mut Vec<Node>, helpers: &Names) {
    statements.retain_mut(|statement| {
        let inner = match statement.view() {
            (Head::Documented, [_, target]) => target,
            _ => statement,
        };
        match inner.head {
            Head::Method => return true,
            Head::Module(_) | Head::Included => {}
            _ => {
                let subjects = Expansion::subjects(inner);
                return subjects.is_empty() || subjects.iter().any(|it| !helpers.contains(it));
            }
        }
        drop_statements(&mut statement.parts, helpers);
        true
    });
}
