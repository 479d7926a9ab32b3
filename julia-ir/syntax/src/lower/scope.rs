//! Julia's local scopes. An assigned name is new in a scope unless an enclosing one has it.

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::SyntaxError;
use crate::budget;
use crate::name::Name;
use crate::node::{Declaration, Head, Node, VariableId, is_discard};
use crate::span::Span;
use crate::tree::{Expr, ExprKind, Local, LocalId};

pub(super) struct Variable {
    pub name: Name,
    pub span: Span,
    /// The indices of its owners in `frames` and `scopes`.
    pub frame: usize,
    pub scope: usize,
    pub declared_type: Option<Node>,
    /// The methods of a local function, until its first definition takes them.
    pub methods: Option<Vec<Node>>,
    /// A local function whose name is also the target of an assignment.
    pub is_rebound: bool,
    /// Its only value is an anonymous function that mentions it.
    pub is_recursive: bool,
    /// The clock at its latest assignment.
    pub assigned_at: usize,
    /// It changes while a closure runs, or is about to.
    pub is_shared: bool,
    /// It is assigned in a `try`, and declared outside that.
    pub outlives_attempt: bool,
    pub is_type_variable: bool,
}

#[derive(Default)]
pub(super) struct Scope {
    /// `None` is a name declared `global`.
    pub names: FxHashMap<Name, Option<VariableId>>,
    pub locals: Vec<LocalId>,
}

/// A function that is being built.
#[derive(Default)]
pub(super) struct Frame {
    pub locals: Vec<Local>,
    pub ids: FxHashMap<VariableId, LocalId>,
    pub return_type: Option<Node>,
    pub is_generator: bool,
}

/// What the code of one scope declares and assigns, its inner scopes aside.
#[derive(Default)]
struct Survey<'a> {
    locals: Vec<(Name, Span)>,
    globals: Vec<Name>,
    assigned: Vec<(Name, Span)>,
    types: Vec<(Name, &'a Node)>,
    methods: Vec<(Name, &'a Node)>,
    /// Those that are assigned an anonymous function which mentions them.
    recursive: Vec<Name>,
}

impl<'a> Survey<'a> {
    fn visit(&mut self, node: &'a Node) {
        match node.view() {
            (Head::Lambda | Head::Stage, _) => return,
            (Head::Method, _) => {
                self.assigned.extend(node.method_name().map(|name| (name, node.span)));
                return self.methods.extend(node.method_name().map(|name| (name, node)));
            }
            (Head::While, [test, _]) => return self.visit(test),
            (Head::For | Head::Let, [first, _, ..]) => return self.visit_all(bound_value(first)),
            (Head::Let, _) => return,
            (Head::Assign | Head::Update(_), [target, value]) => {
                let is_recursive =
                    |&it: &Name| matches!(value.head, Head::Lambda) && value.mentions(it);
                self.recursive.extend(target.name().filter(is_recursive));
                self.target(target);
            }
            (Head::Declare(kind), [what]) => {
                if let Some(name) = what.method_name() {
                    self.declare(*kind, name, what.span);
                }
                let target = bound_target(what);
                target.each_bound(&mut |name, span, _| self.declare(*kind, name, span));
                if std::ptr::eq(target, what) {
                    self.target(target);
                }
            }
            _ => {}
        }
        self.visit_all(&node.parts);
    }

    fn visit_all(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        nodes.into_iter().for_each(|node| self.visit(node));
    }

    fn declare(&mut self, kind: Declaration, name: Name, span: Span) {
        match kind {
            Declaration::Global => self.globals.push(name),
            Declaration::Local | Declaration::Const => self.locals.push((name, span)),
        }
    }

    fn target(&mut self, target: &'a Node) {
        target.each_bound(&mut |name, span, declared| {
            self.assigned.push((name, span));
            self.types.extend(declared.map(|declared| (name, declared)));
        });
    }
}

/// The names that `code` assigns in its own scope.
pub fn assigned_directly(code: &Node) -> Vec<Name> {
    let mut survey = Survey::default();
    survey.visit(code);
    survey.assigned.into_iter().map(|(name, _)| name).collect()
}

/// A definition of a method counts too.
fn count_assignments(code: &Node, name: Name) -> usize {
    let defines = |it: &Node| matches!(it.head, Head::Method) && it.method_name() == Some(name);
    let mut count = usize::from(code.contains(&defines));
    code.each_assigned(&mut |assigned| count += usize::from(assigned == name));
    count
}

/// The `x` of `x = 1`, of `x in v`, or of `x` alone.
pub fn bound_target(binding: &Node) -> &Node {
    match binding.view() {
        (Head::Assign | Head::Binding | Head::Update(_), [target, _]) => target,
        _ => binding,
    }
}

/// The right side of `x = 1` or of `x in v`.
pub(super) fn bound_value(binding: &Node) -> Option<&Node> {
    match binding.view() {
        (Head::Assign | Head::Binding, [_, value]) => Some(value),
        _ => None,
    }
}

impl Lowering {
    pub(super) fn frame(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    fn scope(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    /// Runs `build` in a new scope, and gives the scope's locals too.
    pub(super) fn within<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (T, Vec<LocalId>) {
        self.scopes.push(Scope::default());
        let result = build(self);
        (result, self.scopes.pop().unwrap_or_default().locals)
    }

    pub(super) fn scoped(&mut self, build: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let (body, locals) = self.within(build);
        Expr { span: body.span, kind: ExprKind::Scope(locals, Box::new(body)) }
    }

    /// Lowers `node` as if it stood directly in the scope at `index`.
    pub(super) fn expr_in_scope(&mut self, index: usize, node: &Node) -> Expr {
        let inner = self.scopes[index + 1..].iter_mut();
        let hidden: Vec<_> = inner.map(|scope| std::mem::take(&mut scope.names)).collect();
        let expr = self.expr(node);
        for (scope, names) in self.scopes[index + 1..].iter_mut().zip(hidden) {
            scope.names = names;
        }
        expr
    }

    /// A variable that no name refers to yet.
    pub(super) fn fresh(&mut self, name: Name, span: Span) -> VariableId {
        let id = VariableId(self.variables.len());
        self.variables.push(Variable {
            name,
            span,
            frame: self.frames.len() - 1,
            scope: self.scopes.len() - 1,
            declared_type: None,
            methods: None,
            is_rebound: false,
            is_recursive: false,
            assigned_at: 0,
            is_shared: false,
            outlives_attempt: false,
            is_type_variable: false,
        });
        let local = self.local(id);
        self.scope().locals.push(local);
        id
    }

    pub(super) fn temporary(&mut self, span: Span) -> VariableId {
        let name = Name::new(&format!("#{}", self.frame().locals.len()));
        self.fresh(name, span)
    }

    pub(super) fn declare(&mut self, name: Name, span: Span) -> VariableId {
        let variable = self.fresh(name, span);
        self.bind(name, variable);
        variable
    }

    pub(super) fn bind(&mut self, name: Name, variable: VariableId) {
        self.scope().names.insert(name, Some(variable));
    }

    pub(super) fn is_declared_here(&mut self, name: Name) -> bool {
        self.scope().names.contains_key(&name)
    }

    /// Declares the variables of `(a, b::T)`.
    pub(super) fn declare_target(&mut self, target: &Node) {
        target.each_bound(&mut |name, span, declared| {
            let variable = self.declare(name, span);
            self.variables[variable.0].declared_type = declared.cloned();
        });
    }

    /// `Some(None)` is a name declared `global`.
    fn entry(&self, name: Name) -> Option<Option<VariableId>> {
        budget::spend(budget::PART * self.scopes.len());
        self.scopes.iter().rev().find_map(|scope| scope.names.get(&name).copied())
    }

    pub(super) fn lookup(&self, name: Name) -> Option<VariableId> {
        self.entry(name).flatten().or_else(|| self.tracked_global(name))
    }

    /// Declares in the current scope whatever `code` introduces.
    pub(super) fn declare_all<'a>(&mut self, code: impl IntoIterator<Item = &'a Node> + Copy) {
        let mut survey = Survey::default();
        survey.visit_all(code);
        for name in survey.globals {
            self.scope().names.insert(name, None);
        }
        for (name, span) in survey.locals {
            if !self.is_declared_here(name) {
                self.declare(name, span);
            }
        }
        for (name, span) in survey.assigned {
            if self.entry(name).is_none() {
                let variable = self.declare(name, span);
                self.variables[variable.0].is_recursive = survey.recursive.contains(&name)
                    && code.into_iter().map(|it| count_assignments(it, name)).sum::<usize>() == 1;
            }
        }
        for (name, declared) in survey.types {
            self.declare_type(name, declared);
        }
        if !survey.methods.is_empty() {
            self.gather_methods(&survey.methods);
            code.into_iter().for_each(|node| self.mark_rebound(node));
        }
    }

    fn declare_type(&mut self, name: Name, declared: &Node) {
        let Some(variable) = self.entry(name).flatten() else { return };
        let variable = &mut self.variables[variable.0];
        if variable.scope + 1 != self.scopes.len() {
            self.invalid(
                declared.span,
                &format!("`{name}` belongs to an outer scope, so give it its type there"),
            );
        } else if variable.declared_type.replace(declared.clone()).is_some() {
            self.invalid(declared.span, &format!("`{name}` is given a type twice"));
        }
    }

    fn gather_methods(&mut self, methods: &[(Name, &Node)]) {
        for &(name, method) in methods {
            if self.lookup(name).is_some_and(|it| self.variables[it.0].methods.is_some()) {
                let what = format!("methods of the local function `{name}` in two scopes");
                self.errors.push(SyntaxError::unsupported(
                    method.span,
                    &what,
                    "rename one of them",
                ));
            }
        }
        for &(name, method) in methods {
            if let Some(variable) = self.lookup(name) {
                self.variables[variable.0].methods.get_or_insert_default().push(method.clone());
            }
        }
    }

    fn mark_rebound(&mut self, code: &Node) {
        code.each_assigned(&mut |name| {
            if let Some(variable) = self.lookup(name) {
                self.variables[variable.0].is_rebound = true;
            }
        });
    }

    /// `x`
    pub(super) fn read(&mut self, name: Name, span: Span) -> Expr {
        let kind = match self.lookup(name) {
            Some(variable) => ExprKind::Local(self.local(variable)),
            None if is_discard(name) => {
                return self.invalid(span, "a name made of underscores cannot be read");
            }
            None => {
                self.globals.read.push((name, span));
                ExprKind::Global(name)
            }
        };
        Expr { kind, span }
    }

    /// `@isdefined x`
    pub(super) fn is_defined(&mut self, name: Name, span: Span) -> Expr {
        match self.lookup(name) {
            Some(variable) => Expr { kind: ExprKind::IsDefined(self.local(variable)), span },
            None => Expr { kind: ExprKind::IsGlobalDefined(name), span },
        }
    }

    /// What is left to run of `local x` or `local x = 1`.
    pub(super) fn declaration(&mut self, what: &Node) -> Expr {
        match what.head {
            Head::Name(_) | Head::Annotation | Head::Tuple => {
                Expr { kind: ExprKind::Nothing, span: what.span }
            }
            Head::Assign | Head::Update(_) | Head::Method => self.expr(what),
            _ => self.invalid(what.span, "invalid declaration"),
        }
    }
}
