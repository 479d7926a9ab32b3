//! Evaluates expressions of the core language.

use super::Frame;
use super::arguments::Arguments;
use super::exceptions::Exit;
use crate::budget;
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::syntax::tree::{Argument, Call, Expr, ExprKind, Keyword};
use crate::value::{Kind, Origin, Value};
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
            ExprKind::IsDefined(local) => self.is_local_defined(*local),
            ExprKind::Call(call) => self.eval_call(call).unwrap_or_else(|dead| dead),
            ExprKind::Tuple(arguments)
                if self.is_user && arguments.iter().any(|it| it.is_splat) =>
            {
                self.splatted_tuple(arguments).unwrap_or_else(|dead| dead)
            }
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
                locals.iter().for_each(|&local| self.declare_local(local));
                let (value, unset) = (self.evaluate(body, is_used), Value::of(Kind::Unset));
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

    /// The error is the value that ends the evaluation: `Never`, or `Failed`.
    pub(super) fn eval_arguments(&mut self, arguments: &[Argument]) -> Result<Vec<Value>, Value> {
        Ok(self.eval_arguments_for(None, arguments)?.values)
    }

    fn eval_arguments_for(
        &mut self,
        callee: Option<&Value>,
        arguments: &[Argument],
    ) -> Result<Arguments, Value> {
        let (span, mut open) = (self.span, Vec::new());
        let mut values = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.iter().enumerate() {
            let place = || Value::int(values.len() as i64 + 1);
            let taker = callee.filter(|_| !argument.is_splat);
            let mut value = self.eval_argument(&argument.value, taker, place, &values);
            if argument.is_splat && !value.is_dead() {
                self.span = argument.value.span;
                let earlier = Some(&values[..]).filter(|_| open.is_empty());
                value = self.splat_for(callee, value, earlier, &arguments[index + 1..]);
            }
            match value.is_never() {
                true => return Err(value),
                false if argument.is_splat && matches!(value.kind(), Kind::Union(_)) => {
                    open.push(values.len());
                    values.push(value);
                }
                false if argument.is_splat && !value.is_failed() => values.extend(value.parts()),
                false => values.push(value),
            }
        }
        self.span = span;
        match values.iter().any(Value::is_failed) {
            true => Err(Value::failed()),
            false => Ok(Arguments { values, open }),
        }
    }

    fn splatted_tuple(&mut self, arguments: &[Argument]) -> Result<Value, Value> {
        let callee = self.global(ModuleId::BASE, Name::new("tuple"));
        let Arguments { values, open } = self.eval_arguments_for(Some(&callee), arguments)?;
        Ok(self.spread(&values, &open, &mut |frame, fields| {
            let tuple = frame.tuple(fields);
            frame.result_for_user(&callee, fields, tuple)
        }))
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
        Ok(self.spread(&arguments.values, &arguments.open, &mut |frame, arguments| {
            frame.span = span;
            let problems = frame.problems.len();
            let table = (frame.is_user && keywords.is_empty())
                .then(|| frame.make_table(&callee, arguments));
            let mut result =
                table.flatten().unwrap_or_else(|| frame.call_with(&callee, arguments, &keywords));
            if frame.is_user {
                result = frame.result_for_user(&callee, arguments, result);
                frame.span = span;
                result = frame.with_own_boxes(&callee, arguments, result);
                frame.explain_sizes(problems, call, &callee, arguments);
                frame.check_borrowed(call, arguments, &result);
                frame.check_use(&callee, arguments);
                result = frame.unless_type_is_asked(&callee, arguments, result);
                result.origin = Origin::At(span);
            }
            result
        }))
    }
}

pub(super) fn named_tuple(pairs: &Keywords) -> Value {
    let (names, fields): (Vec<_>, Vec<_>) = pairs.iter().cloned().unzip();
    Value::named_tuple(&names, &fields)
}
