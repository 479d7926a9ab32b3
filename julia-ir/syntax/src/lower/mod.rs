//! From the nodes of one definition to the core language.
//!
//! Subexpressions are lowered in the order in which they run, because `capture` relies on that to
//! tell whether an assignment comes after a closure.

mod assign;
mod call;
mod capture;
mod control;
mod exceptions;
mod function;
mod scope;
mod signature;
mod top_level;
mod types;

pub use self::scope::{assigned_directly, bound_target};
pub use self::signature::Signature;
pub use self::types::bounds;

use std::rc::Rc;

use self::call::Dimension;
use self::capture::{Capture, Hold, OpenClosure, Sharing};
use self::control::OpenLoop;
use self::scope::{Frame, Scope, Variable};
use super::SyntaxError;
use super::node::{Declaration, Head, Node, VariableId};
use super::tree::{Argument, Call, Expr, ExprKind};
use crate::budget;
use crate::name::Name;
use crate::span::Span;

/// The globals that some code uses by name.
#[derive(Default)]
pub(super) struct Mentions {
    pub read: Vec<(Name, Span)>,
    pub assigned: Vec<(Name, Span)>,
}

#[derive(Default)]
pub(super) struct Lowering {
    errors: Vec<SyntaxError>,
    globals: Mentions,
    /// The globals that the statement at top level keeps in locals while it runs.
    tracked: Vec<(Name, VariableId)>,
    variables: Vec<Variable>,
    scopes: Vec<Scope>,
    frames: Vec<Frame>,
    /// `closures[n]` has the method that `frames[n + 1]` is building.
    closures: Vec<OpenClosure>,
    closure_count: usize,
    loops: Vec<OpenLoop>,
    /// The index of the first scope inside each open `try`.
    attempts: Vec<usize>,
    captures: Vec<Capture>,
    sharing: Sharing,
    /// Counts jumps, and assignments to the user's variables.
    clock: usize,
    /// What `end` and `begin` refer to.
    dimension: Option<Dimension>,
}

/// Runs `build`, and runs it again if it turns out that closures share variables.
pub(super) fn run<T>(
    errors: &mut Vec<SyntaxError>,
    globals: &mut Mentions,
    build: impl Fn(&mut Lowering) -> T,
) -> T {
    let mut lowering = Lowering::default();
    let mut result = build(&mut lowering);
    if let Some(sharing) = lowering.decide_sharing() {
        lowering = Lowering { sharing, ..Lowering::default() };
        result = build(&mut lowering);
    }
    errors.append(&mut lowering.errors);
    globals.read.append(&mut lowering.globals.read);
    globals.assigned.append(&mut lowering.globals.assigned);
    result
}

impl Lowering {
    fn expr(&mut self, node: &Node) -> Expr {
        budget::spend(budget::EXPRESSION);
        let span = node.span;
        let kind = match node.view() {
            (Head::Nothing, _) => ExprKind::Nothing,
            (&Head::Number(number), _) => ExprKind::Number(number),
            (&Head::Symbol(name), _) => ExprKind::Symbol(name),
            (Head::Text(text), _) => ExprKind::Text(text.clone()),
            (&Head::Name(name), _) => return self.read(name, span),
            (&Head::Base(name), _) => ExprKind::Base(name),
            (&Head::Global(name), _) => {
                self.globals.read.push((name, span));
                ExprKind::Global(name)
            }
            (&Head::Temporary(variable), _) => ExprKind::Local(self.local(variable)),
            (&Head::IsDefined(name), _) => return self.is_defined(name, span),
            (Head::Unsupported(reason), _) => return unsupported(&reason.0, &reason.1, span),
            (Head::Last, _) => return self.bound_of_index("lastindex", span),
            (Head::First, _) => return self.bound_of_index("firstindex", span),
            (Head::Interpolation, pieces) => return self.call_base("string", pieces, span),
            (Head::Quote(code), holes) => ExprKind::Quote(code.clone(), self.arguments(holes)),
            (Head::Generated, [signature, generator]) => {
                ExprKind::Generated(Rc::new(signature.clone()), self.boxed(generator))
            }
            (Head::Field, _) => {
                return unsupported("a computed property name", "write `object.name`", span);
            }
            (Head::Documented, [_, target]) => return self.expr(target),
            (Head::Call, [callee, arguments @ ..]) => return self.call(callee, arguments, span),
            (Head::DotCall, _) => return base_call("materialize", vec![self.fused(node)], span),
            (Head::DotOperator, operator) => {
                return self.call_base("BroadcastFunction", operator, span);
            }
            (Head::New, [of, fields @ ..]) => ExprKind::New(self.boxed(of), self.arguments(fields)),
            (Head::Tuple, parts) => self.tuple(parts),
            (&Head::Index(access), [array, indices @ ..]) => {
                return self.index(access, array, indices, span);
            }
            (&Head::Property(name), [object]) => ExprKind::Property(self.boxed(object), name),
            (Head::Curly, [head, parameters @ ..]) => return self.curly(head, parameters, span),
            (Head::Where, _) => self.where_type(node),
            (Head::Annotation, parts @ [_, _]) => return self.call_base("typeassert", parts, span),
            (Head::Comparison, parts) => return self.comparison(parts, span),
            (Head::And, [left, right]) => {
                return branch(self.expr(left), self.expr(right), boolean(false, span), span);
            }
            (Head::Or, [left, right]) => {
                return branch(self.expr(left), boolean(true, span), self.expr(right), span);
            }
            (Head::Lambda | Head::Stage | Head::Lazy(_), _) => return self.held(node, Hold::Kept),
            // The stage that returns this generator answers for how long it lives.
            (Head::Inner, [generator]) => return self.held(generator, Hold::Consumed),
            (Head::Comprehension, parts) => return self.consume("collect", parts, span),
            (Head::Assign, [target, value]) => return self.assign(target, value, span),
            (&Head::Update(operator), [target, value]) => {
                return self.update(operator, target, value, span);
            }
            (Head::DotAssign, [target, value]) => return self.dot_assign(target, value, span),
            (&Head::DotUpdate(operator), [target, value]) => {
                return self.dot_update(operator, target, value, span);
            }
            (Head::Method, _) => return self.local_function(node),
            (Head::Block, statements) => {
                ExprKind::Block(statements.iter().map(|it| self.expr(it)).collect())
            }
            (Head::If, [test, yes, no]) => {
                return branch(self.expr(test), self.expr(yes), self.expr(no), span);
            }
            (Head::While, [test, body]) => return self.while_loop(test, body, span),
            (Head::Repeat, [body]) => return self.endless_loop(body, span),
            (Head::For, [bindings @ .., body]) => return self.for_loop(bindings, body, span),
            (Head::Let, [bindings @ .., body]) => return self.let_block(bindings, body, span),
            (Head::Catch, [body, name, handler]) => self.catch(body, name, handler),
            (Head::Finally, [body, cleanup]) => {
                ExprKind::Finally(self.attempt(body), self.boxed(cleanup))
            }
            (Head::Return, [value]) => return self.return_value(value, span),
            (Head::Break, _) => return self.break_loop(span),
            (Head::Continue, _) => return self.jump(ExprKind::Continue, span),
            (Head::Declare(Declaration::Local | Declaration::Global), [what]) => {
                return self.declaration(what);
            }
            _ => return self.misplaced(node),
        };
        Expr { kind, span }
    }

    fn boxed(&mut self, node: &Node) -> Box<Expr> {
        Box::new(self.expr(node))
    }

    fn misplaced(&mut self, node: &Node) -> Expr {
        let message = match node.head {
            Head::Ignored => return Expr { kind: ExprKind::Nothing, span: node.span },
            Head::Dollar => "`$` has no meaning here",
            Head::Goto(_) => {
                "`@goto` needs a `@label` of that name, in no loop that it is outside of"
            }
            Head::Label(_) => "a `@label` is a statement, with a name of its own",
            Head::MacroDefinition => "this cannot name a macro",
            Head::Splat => "`...` belongs in a list of arguments",
            Head::Keyword => "unexpected keyword argument",
            Head::Parameters => "unexpected semicolon",
            Head::Annotation => "`::` needs a value before it",
            Head::Declare(_) => "a local cannot be `const`",
            Head::Type(_) => "a type can be defined only at top level",
            Head::Module(_) => "a module can be defined only at top level",
            Head::Import(_) | Head::Export => "`using`, `import` and `export` belong at top level",
            _ => "invalid syntax",
        };
        self.invalid(node.span, message)
    }

    /// Reports an error, and gives something to stand in for the expression.
    fn invalid(&mut self, span: Span, message: &str) -> Expr {
        self.errors.push(SyntaxError::invalid(span, message));
        unsupported(message, "correct the syntax", span)
    }
}

fn unsupported(what: &str, instead: &str, span: Span) -> Expr {
    Expr { kind: ExprKind::Unsupported { what: what.into(), instead: instead.into() }, span }
}

fn boolean(value: bool, span: Span) -> Expr {
    Expr { kind: ExprKind::Number(julia_program::Scalar::bool(value)), span }
}

fn plain(value: Expr) -> Argument {
    Argument { value, is_splat: false }
}

fn call_with(name: &str, arguments: Vec<Argument>, span: Span) -> Expr {
    let callee = Expr { kind: ExprKind::Base(Name::new(name)), span };
    Expr { kind: ExprKind::Call(Box::new(Call { callee, arguments, keywords: Vec::new() })), span }
}

fn base_call(name: &str, arguments: Vec<Expr>, span: Span) -> Expr {
    call_with(name, arguments.into_iter().map(plain).collect(), span)
}

fn branch(condition: Expr, yes: Expr, no: Expr, span: Span) -> Expr {
    let (condition, then_branch, else_branch) = (condition.into(), yes.into(), no.into());
    Expr { kind: ExprKind::If { condition, then_branch, else_branch }, span }
}

/// `last`, after `statements`.
fn sequence(mut statements: Vec<Expr>, last: Expr, span: Span) -> Expr {
    if statements.is_empty() {
        return last;
    }
    statements.push(last);
    Expr { kind: ExprKind::Block(statements), span }
}
