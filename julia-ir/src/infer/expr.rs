//! Evaluates expressions of the core language.

use super::Frame;
use super::exceptions::Exit;
use crate::budget;
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::syntax::tree::{Argument, Call, Expr, ExprKind, Keyword, LocalId};
use crate::value::{Kind, Origin, Place, Value};
use crate::world::ModuleId;
use julia_program::Label;

/// Keyword arguments, in order. A later one replaces an earlier one of its name.
pub type Keywords = Vec<(Name, Value)>;

impl Frame<'_> {
    pub fn eval(&mut self, expr: &Expr) -> Value {
        self.evaluate(expr, true)
    }

    /// Evaluates for the effect alone, so that arms of different types need not be joined.
    pub(super) fn execute(&mut self, expr: &Expr) -> Value {
        let value = self.evaluate(expr, false);
        if value.is_never() { value } else { Value::nothing() }
    }

    fn evaluate(&mut self, expr: &Expr, is_used: bool) -> Value {
        self.span = expr.span;
        if self.is_user {
            self.cx.world.focus = expr.span;
        }
        budget::spend(budget::EXPRESSION);
        if budget::is_spent() {
            return self.stop(Problem::too_long(self.span));
        }
        if self.cx.depth >= limits::EXPRESSION_DEPTH {
            let depth = limits::EXPRESSION_DEPTH;
            return self
                .give_up(format!("expressions and constants nested more than {depth} deep"));
        }
        if self.block_depth > limits::BLOCK_DEPTH {
            let what = format!("branches and loops nested more than {} deep", limits::BLOCK_DEPTH);
            return self.stop(Problem::unsupported(self.span, what, "move some into a function"));
        }
        self.cx.depth += 1;
        let value = self.interpret(expr, is_used);
        self.cx.depth -= 1;
        value
    }

    fn interpret(&mut self, expr: &Expr, is_used: bool) -> Value {
        match &expr.kind {
            ExprKind::Nothing => Value::nothing(),
            ExprKind::Number(number) => Value::of(Kind::Constant(*number)),
            ExprKind::Symbol(name) => Value::of(Kind::Symbol(*name)),
            ExprKind::Text(text) => Value::text(text),
            ExprKind::Local(local) => self.read_local(*local),
            ExprKind::Global(name) => self.global(self.module, *name),
            ExprKind::Base(name) => self.global(ModuleId::BASE, *name),
            ExprKind::Assign(local, source) => {
                let value = self.eval(source);
                self.span = expr.span;
                if !value.is_never() {
                    self.assign_local(*local, value.clone());
                }
                value
            }
            ExprKind::AssignGlobal(name, source) => {
                let value = self.eval(source);
                self.span = expr.span;
                if value.is_dead() { value } else { self.assign_global(*name, value) }
            }
            ExprKind::IsGlobalDefined(name) => self.is_global_defined(*name),
            ExprKind::IsDefined(local) => {
                let value = self.variable(*local).clone();
                self.split(&value, &mut |_, member| Value::bool(*member.kind() != Kind::Unset))
            }
            ExprKind::Call(call) => self.eval_call(call).unwrap_or_else(|dead| dead),
            ExprKind::Tuple(arguments) => self
                .eval_arguments(arguments)
                .map_or_else(|dead| dead, |fields| self.tuple(&fields)),
            ExprKind::NamedTuple(keywords) => self
                .eval_keywords(None, keywords)
                .map_or_else(|dead| dead, |fields| named_tuple(&fields)),
            ExprKind::Property(object, name) => {
                let object = self.eval(object);
                self.span = expr.span;
                self.property(object, *name)
            }
            ExprKind::Curly(head, parameters) => self.eval_curly(head, parameters),
            ExprKind::Where(variables, body) => self.eval_where(variables, body),
            ExprKind::New(built, arguments) => {
                let built = self.eval(built);
                match self.eval_arguments(arguments) {
                    Ok(fields) => self.construct(&built, &fields),
                    Err(dead) => dead,
                }
            }
            ExprKind::Closure(closure) => self.make_closure(closure),
            ExprKind::Block(statements) => self.eval_block(statements, is_used),
            ExprKind::Scope(locals, body) => {
                let unset = Value::of(Kind::Unset);
                locals.iter().for_each(|&local| self.set_variable(local, unset.clone()));
                let value = self.evaluate(body, is_used);
                locals.iter().for_each(|&local| self.set_variable(local, unset.clone()));
                value
            }
            ExprKind::If { condition, then_branch, else_branch } => {
                self.eval_if(condition, [then_branch, else_branch], is_used)
            }
            ExprKind::Loop(source) => self.eval_loop(source),
            ExprKind::Break => self.leave_trip(true),
            ExprKind::Continue => self.leave_trip(false),
            ExprKind::Return(result) => {
                let value = self.eval(result);
                self.span = expr.span;
                if value.is_never() { value } else { self.return_value(value) }
            }
            ExprKind::Catch { body, token, handler } => {
                self.eval_catch(body, *token, handler, is_used)
            }
            ExprKind::Finally(body, cleanup) => self.eval_finally(body, cleanup, is_used),
            ExprKind::Quote(..) | ExprKind::Generated(..) => self.unsupported(
                "quoted code in the running program",
                "build code in a macro, in a generated function, or for an `eval` at top level",
            ),
            ExprKind::Unsupported { what, instead } => self.unsupported(what, instead),
        }
    }

    pub(super) fn return_value(&mut self, value: Value) -> Value {
        if !self.pass_through_cleanup(Exit::Return, &value) {
            let arrival = self.jump(Label::RETURN, value);
            self.returns.push(arrival);
        }
        Value::never()
    }

    pub(super) fn eval_or_execute(&mut self, expr: &Expr, is_used: bool) -> Value {
        if is_used { self.eval(expr) } else { self.execute(expr) }
    }

    fn eval_block(&mut self, statements: &[Expr], is_used: bool) -> Value {
        let Some((last, others)) = statements.split_last() else { return Value::nothing() };
        if others.iter().any(|statement| self.execute(statement).is_never()) {
            return Value::never();
        }
        self.evaluate(last, is_used)
    }

    pub(super) fn tuple(&mut self, fields: &[Value]) -> Value {
        let tuple = Value::tuple(fields);
        match tuple.known.weight() > limits::VALUE_WEIGHT {
            true => self.give_up(format!("a value of more than {} parts", limits::VALUE_WEIGHT)),
            false => tuple,
        }
    }

    /// The variable itself, which for a boxed one is its cell, once it is known to be assigned.
    pub(super) fn read_binding(&mut self, local: LocalId) -> Value {
        let value = self.variable(local).clone();
        let is_unset = |value: &Value| *value.kind() == Kind::Unset;
        if !value.known.members().iter().any(|member| *member.kind() == Kind::Unset) {
            return value;
        }
        let message = format!("the local `{}` has no value here", self.local(local).name);
        if is_unset(&value) {
            let problem = Problem::new(self.span, format!("UndefVarError: {message}"));
            let name = self.local(local).name;
            let help = match self.is_user && self.cx.world.is_variable(self.module, name) {
                true => format!("to assign the global of that name here, declare `global {name}`"),
                false => "assign it before this line".into(),
            };
            return self.fail(problem.with_help(help));
        }
        self.split(&value, &mut |frame, member| match is_unset(&member) {
            true => frame.throw("UndefVarError", &Value::text(&message)),
            false => Value::nothing(),
        });
        let assigned = value.narrow(|member| !is_unset(member));
        self.set_variable(local, assigned.clone());
        assigned
    }

    fn read_local(&mut self, local: LocalId) -> Value {
        let value = self.read_binding(local);
        if self.local(local).is_boxed { self.load(&value) } else { value }
    }

    pub(super) fn assign_local(&mut self, local: LocalId, value: Value) {
        let declared = self.local(local);
        if !declared.is_boxed {
            return self.set_variable(local, value);
        }
        let current = self.variable(local).clone();
        let cell = self.split(&current, &mut |frame, cell| match cell.kind() {
            Kind::Cell { .. } => {
                frame.store(&cell, &value);
                cell
            }
            _ => frame.new_cell(Place::Variable(declared.span), &value),
        });
        self.set_variable(local, cell);
    }

    /// The error is the value that ends the evaluation: `Never`, or `Failed`.
    pub(super) fn eval_arguments(&mut self, arguments: &[Argument]) -> Result<Vec<Value>, Value> {
        self.eval_arguments_for(None, arguments)
    }

    fn eval_arguments_for(
        &mut self,
        callee: Option<&Value>,
        arguments: &[Argument],
    ) -> Result<Vec<Value>, Value> {
        let span = self.span;
        let mut values = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.iter().enumerate() {
            let place = || Value::int(values.len() as i64 + 1);
            let taker = callee.filter(|_| !argument.is_splat);
            let mut value = self.eval_argument(&argument.value, taker, place, &values);
            if argument.is_splat && !value.is_dead() {
                self.span = argument.value.span;
                value = self.as_splattable(callee, value, &values, &arguments[index + 1..]);
            }
            match value.is_never() {
                true => return Err(value),
                false if argument.is_splat && !value.is_failed() => values.extend(value.parts()),
                false => values.push(value),
            }
        }
        self.span = span;
        if values.iter().any(Value::is_failed) { Err(Value::failed()) } else { Ok(values) }
    }

    fn as_splattable(
        &mut self,
        callee: Option<&Value>,
        value: Value,
        earlier: &[Value],
        later: &[Argument],
    ) -> Value {
        let tuple = self.splat_for(callee, value, earlier, later);
        match tuple.kind() {
            Kind::Union(_) => self.unsupported(
                "splatting a value whose length depends on a run-time branch",
                "give the tuple one length on every path",
            ),
            _ => tuple,
        }
    }

    fn eval_keywords(
        &mut self,
        callee: Option<&Value>,
        keywords: &[Keyword],
    ) -> Result<Keywords, Value> {
        let span = self.span;
        let mut pairs = Keywords::new();
        for keyword in keywords {
            let mut value = match keyword {
                Keyword::Named(name, expr) => {
                    self.eval_argument(expr, callee, || Value::of(Kind::Symbol(*name)), &[])
                }
                Keyword::Splat(expr) => self.eval(expr),
            };
            if matches!(keyword, Keyword::Splat(_)) && !value.julia_type().is_named_tuple() {
                value = self.splat_keywords(callee, value);
            }
            let added = match keyword {
                _ if value.is_dead() => return Err(value),
                Keyword::Named(name, _) => vec![(*name, value)],
                Keyword::Splat(_) => {
                    value.julia_type().field_names().into_iter().zip(value.parts()).collect()
                }
            };
            for (name, value) in added {
                budget::spend(pairs.len());
                match pairs.iter_mut().find(|(old, _)| *old == name) {
                    Some(pair) => pair.1 = self.keyword_or(&value, &mut |_| pair.1.clone()),
                    None => pairs.push((name, value)),
                }
            }
        }
        self.span = span;
        Ok(pairs)
    }

    fn eval_call(&mut self, call: &Call) -> Result<Value, Value> {
        let span = self.span;
        let callee = self.eval(&call.callee);
        if callee.is_never() {
            return Err(callee);
        }
        self.span = span;
        // The prelude, which answers the questions about arguments, must not raise them.
        let taker = Some(&callee).filter(|callee| self.is_user && !callee.is_failed());
        let arguments = self.eval_arguments_for(taker, &call.arguments)?;
        let keywords = self.eval_keywords(taker, &call.keywords)?;
        let problems = self.problems.len();
        let mut result = self.call_with(&callee, &arguments, &keywords);
        if self.is_user {
            result = self.result_for_user(&callee, &arguments, result);
            self.span = span;
            result = self.with_own_boxes(&callee, &arguments, result);
            self.explain_sizes(problems, call, &callee, &arguments);
            self.check_borrowed(call, &arguments, &result);
            result.origin = Origin::At(span);
        }
        Ok(result)
    }
}

pub(super) fn named_tuple(pairs: &Keywords) -> Value {
    let (names, fields): (Vec<_>, Vec<_>) = pairs.iter().cloned().unzip();
    Value::named_tuple(&names, &fields)
}
