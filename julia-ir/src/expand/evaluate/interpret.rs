//! Evaluates the expressions of the core language.

use std::rc::Rc;

use super::call::Keywords;
use super::value::{Closure, Variable};
use super::{LEAVE_TO_PROGRAM, Outcome, Stop, Value};
use crate::expand::Expander;
use crate::infer::applied_type;
use crate::name::Name;
use crate::syntax::tree::{
    Argument, Call, Expr, ExprKind, Function, Keyword, LocalId, Loop, LoopHead, TypeVariable,
};
use crate::types::{self, Type};
use crate::world::ModuleId;
use crate::{budget, limits};

/// One call in progress.
pub(super) struct Activation<'f> {
    function: &'f Function,
    /// Each is made when it is first needed.
    variables: Vec<Option<Variable>>,
    pub module: ModuleId,
    pub is_user: bool,
}

impl Activation<'_> {
    fn variable(&mut self, local: LocalId) -> &Variable {
        self.variables[local.0 as usize].get_or_insert_default()
    }

    pub fn set(&mut self, local: LocalId, value: Value) {
        self.variable(local).replace(Some(value));
    }

    fn get(&self, local: LocalId) -> Option<Value> {
        self.variables[local.0 as usize].as_ref()?.borrow().clone()
    }
}

impl Expander<'_> {
    pub(super) fn activation<'f>(
        &self,
        function: &'f Function,
        module: ModuleId,
        captures: &[Variable],
    ) -> Activation<'f> {
        let mut variables = vec![None; function.locals.len()];
        for (local, captured) in function.captured.iter().zip(captures) {
            variables[local.0 as usize] = Some(captured.clone());
        }
        Activation { function, variables, module, is_user: self.cx.world.module(module).is_user }
    }

    pub(super) fn eval_in(&mut self, frame: &mut Activation, expr: &Expr) -> Outcome {
        if frame.is_user {
            self.span = expr.span;
        }
        self.spend(budget::INTERPRETED)?;
        if self.cx.expansion.depth >= limits::EXPRESSION_DEPTH / 2 {
            return self.unsupported("calls that are nested so deep", "write a loop");
        }
        self.cx.expansion.depth += 1;
        let outcome = self.interpret(frame, expr);
        self.cx.expansion.depth -= 1;
        match outcome {
            Err(stop) if frame.is_user => Err(self.explained(stop)),
            _ => outcome,
        }
    }

    /// Evaluates a part of `whole`, which is then the place to blame again.
    fn part(&mut self, frame: &mut Activation, part: &Expr) -> Outcome {
        let span = self.span;
        let value = self.eval_in(frame, part)?;
        self.span = span;
        Ok(value)
    }

    fn interpret(&mut self, frame: &mut Activation, expr: &Expr) -> Outcome {
        Ok(match &expr.kind {
            ExprKind::Nothing => Value::nothing(),
            &ExprKind::Number(number) => Value::Number(number),
            &ExprKind::Symbol(name) => Value::Symbol(name, self.span),
            ExprKind::Text(text) => Value::Text(text.clone()),
            &ExprKind::Local(local) => match frame.get(local) {
                Some(value) => value,
                None => {
                    let name = frame.function.locals[local.0 as usize].name;
                    return self
                        .throw("UndefVarError", &format!("the local `{name}` has no value here"));
                }
            },
            &ExprKind::Global(name) => return self.global(frame.module, name),
            &ExprKind::Base(name) => return self.global(ModuleId::BASE, name),
            ExprKind::Assign(local, source) => {
                let value = self.eval_in(frame, source)?;
                frame.set(*local, value.clone());
                value
            }
            ExprKind::Call(call) => return self.eval_call(frame, call),
            ExprKind::Block(statements) => {
                let mut last = None;
                for statement in statements {
                    last = Some(self.eval_in(frame, statement)?);
                }
                last.unwrap_or_else(Value::nothing)
            }
            ExprKind::Scope(locals, body) => {
                locals.iter().for_each(|local| frame.variables[local.0 as usize] = None);
                return self.eval_in(frame, body);
            }
            ExprKind::If { condition, then_branch, else_branch } => {
                let holds = self.condition(frame, condition)?;
                return self.eval_in(frame, if holds { then_branch } else { else_branch });
            }
            ExprKind::Loop(source) => return self.eval_loop(frame, source),
            ExprKind::Break => return Err(Stop::Break),
            ExprKind::Continue => return Err(Stop::Continue),
            ExprKind::Return(value) => return Err(Stop::Return(self.eval_in(frame, value)?)),
            _ => return self.interpret_rarer(frame, expr),
        })
    }

    /// Apart, so that the frames of a deep recursion stay small.
    fn interpret_rarer(&mut self, frame: &mut Activation, expr: &Expr) -> Outcome {
        Ok(match &expr.kind {
            ExprKind::AssignGlobal(name, source) if frame.is_user => {
                let value = self.part(frame, source)?;
                self.assign_variable(frame.module, *name, value.clone())?;
                value
            }
            &ExprKind::IsDefined(local) => Value::bool(frame.get(local).is_some()),
            &ExprKind::IsGlobalDefined(name) => Value::bool(self.is_defined(frame.module, name)?),
            ExprKind::Tuple(arguments) => {
                let fields = self.arguments(frame, arguments)?;
                self.tuple(fields)
            }
            ExprKind::NamedTuple(keywords) => {
                let pairs = self.keywords(frame, keywords)?;
                self.named_tuple(pairs)
            }
            ExprKind::Property(object, name) => {
                let object = self.part(frame, object)?;
                return self.property(&object, *name, frame.is_user);
            }
            ExprKind::Curly(head, parameters) => {
                let head = self.eval_type(frame, head)?;
                let parameters = self.arguments(frame, parameters)?;
                self.check_known(&parameters)?;
                let parameters = parameters.iter().map(Value::as_parameter).collect::<Option<_>>();
                match applied_type(&head, parameters.ok_or(Stop::Unable)?) {
                    Ok(applied) => Value::Type(applied),
                    Err(message) => return self.error(message),
                }
            }
            ExprKind::Where(variables, body) => {
                let variables = self.type_variables(frame, variables)?;
                Value::Type(self.eval_type(frame, body)?.for_all(&variables))
            }
            ExprKind::New(built, arguments) => {
                let (built, fields) =
                    (self.eval_type(frame, built)?, self.arguments(frame, arguments)?);
                return self.construct(built, &fields);
            }
            ExprKind::Closure(source) => {
                let captures =
                    source.captures.iter().map(|&it| frame.variable(it).clone()).collect();
                Value::Closure(Rc::new(Closure {
                    source: source.clone(),
                    captures,
                    module: frame.module,
                }))
            }
            ExprKind::Catch { body, token, handler } => match self.eval_in(frame, body) {
                Err(Stop::Thrown(thrown)) => {
                    let message = Value::Text(thrown.1.message.as_str().into());
                    frame.set(*token, self.tuple(vec![thrown.0.clone(), message]));
                    return self.eval_in(frame, handler);
                }
                outcome => return outcome,
            },
            ExprKind::Finally(body, cleanup) => {
                let outcome = self.eval_in(frame, body);
                if !matches!(outcome, Err(Stop::Failed(_))) {
                    self.eval_in(frame, cleanup)?;
                }
                return outcome;
            }
            ExprKind::Quote(code, operands) => {
                let holes =
                    operands.iter().map(|it| self.arguments(frame, std::slice::from_ref(it)));
                let holes = holes.collect::<Outcome<Vec<_>>>()?;
                match <[Value; 1]>::try_from(self.quoted(code, &holes)) {
                    Ok([code]) => code,
                    Err(_) => return self.error("syntax: a splat by `$` needs a list around it"),
                }
            }
            ExprKind::Generated(_, generator) => return self.eval_in(frame, generator),
            ExprKind::Unsupported { what, instead } if frame.is_user => {
                return self.unsupported(what, instead);
            }
            _ => return Err(Stop::Unable),
        })
    }

    fn condition(&mut self, frame: &mut Activation, condition: &Expr) -> Outcome<bool> {
        let value = self.eval_in(frame, condition)?;
        if let Some(holds) = value.as_bool() {
            return Ok(holds);
        }
        self.check_known(std::slice::from_ref(&value))?;
        let found = self.type_of(&value);
        self.throw("TypeError", &format!("a condition must be a Bool, not a {found}"))
    }

    pub(super) fn eval_type(&mut self, frame: &mut Activation, expr: &Expr) -> Outcome<Type> {
        match self.part(frame, expr)? {
            Value::Type(found) => Ok(found),
            other => {
                let found = self.type_of(&other);
                self.throw(
                    "TypeError",
                    &format!("a type is needed here, not a value of type {found}"),
                )
            }
        }
    }

    pub(super) fn type_variables(
        &mut self,
        frame: &mut Activation,
        declared: &[TypeVariable],
    ) -> Outcome<Vec<Rc<types::Variable>>> {
        let mut variables = Vec::new();
        for TypeVariable { local, lower, upper } in declared {
            let lower =
                lower.as_ref().map_or(Ok(Type::bottom()), |it| self.eval_type(frame, it))?;
            let upper = upper.as_ref().map_or(Ok(Type::any()), |it| self.eval_type(frame, it))?;
            let name = frame.function.locals[local.0 as usize].name;
            let variable = types::Variable::new(name, lower, upper);
            frame.set(*local, Value::Type(Type::variable(&variable)));
            variables.push(variable);
        }
        Ok(variables)
    }

    fn arguments(&mut self, frame: &mut Activation, arguments: &[Argument]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = self.part(frame, &argument.value)?;
            match argument.is_splat {
                true => values.extend(self.items(&value)?),
                false => values.push(value),
            }
        }
        Ok(values)
    }

    fn keywords(&mut self, frame: &mut Activation, keywords: &[Keyword]) -> Outcome<Keywords> {
        let mut pairs = Keywords::new();
        for keyword in keywords {
            let added: Vec<(Name, Value)> = match keyword {
                Keyword::Named(name, value) => vec![(*name, self.part(frame, value)?)],
                Keyword::Splat(values) => {
                    let mut values = self.part(frame, values)?;
                    if !self.type_of(&values).is_named_tuple() {
                        values = self.call_base("as_keywords", &[values])?;
                    }
                    let names = self.type_of(&values).field_names();
                    names.into_iter().zip(values.as_tuple().ok_or(Stop::Unable)?).collect()
                }
            };
            for (name, value) in added {
                match pairs.iter_mut().find(|pair| pair.0 == name) {
                    Some(pair) => pair.1 = value,
                    None => pairs.push((name, value)),
                }
            }
        }
        Ok(pairs)
    }

    fn eval_call(&mut self, frame: &mut Activation, call: &Call) -> Outcome {
        let callee = self.part(frame, &call.callee)?;
        let arguments = self.arguments(frame, &call.arguments)?;
        let keywords = self.keywords(frame, &call.keywords)?;
        if frame.is_user {
            self.caller = frame.module;
        }
        let span = self.span;
        match self.call(&callee, &arguments, &keywords) {
            Err(stop @ (Stop::NoMethod | Stop::Unable)) if frame.is_user => {
                self.span = span;
                self.refuse_call(&stop, &callee, &arguments)
            }
            outcome => outcome,
        }
    }

    fn refuse_call(&mut self, stop: &Stop, callee: &Value, arguments: &[Value]) -> Outcome {
        let name = self.simple_text(callee, false)?;
        let name = name.unwrap_or_else(|| format!("(::{})", self.type_of(callee)));
        let call = format!("{name}({})", self.listed_types(arguments));
        match stop {
            Stop::NoMethod => self.throw("MethodError", &format!("no method accepts {call}")),
            _ => self.unsupported(format!("calling {call} during the build"), LEAVE_TO_PROGRAM),
        }
    }

    fn eval_loop(&mut self, frame: &mut Activation, source: &Loop) -> Outcome {
        let mut cursor = match &source.head {
            LoopHead::For { iterable, .. } => Some(Cursor::over(self.part(frame, iterable)?)),
            LoopHead::While(_) => None,
        };
        let span = self.span;
        loop {
            self.span = span;
            match (&source.head, &mut cursor) {
                (LoopHead::For { element, .. }, Some(cursor)) => match self.advance(cursor)? {
                    Some(item) => frame.set(*element, item),
                    None => break,
                },
                (LoopHead::While(condition), _) if self.condition(frame, condition)? => {}
                _ => break,
            }
            match self.eval_in(frame, &source.body) {
                Err(Stop::Break) => break,
                Ok(_) | Err(Stop::Continue) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(Value::nothing())
    }

    fn advance(&mut self, cursor: &mut Cursor) -> Outcome<Option<Value>> {
        self.spend(budget::EXPRESSION)?;
        let index = cursor.count;
        cursor.count += 1;
        match &cursor.items {
            Value::Array(array) => return Ok(array.items.borrow().get(index).cloned()),
            Value::Object(it) if it.julia_type.is_tuple() => return Ok(it.field(index)),
            items => {
                if let Some(range) = self.as_instance(items, "UnitRange")
                    && let [start, stop, ..] = &range.fields.borrow()[..]
                    && let (Some(start), Some(stop)) = (start.as_int(), stop.as_int())
                {
                    let item = start.checked_add(index as i64).filter(|&item| item <= stop);
                    return Ok(item.map(Value::int));
                }
            }
        }
        let arguments: Vec<_> =
            [cursor.items.clone()].into_iter().chain(cursor.state.take()).collect();
        let next = match self.call_base("iterate", &arguments) {
            Err(Stop::NoMethod) => {
                let found = self.type_of(&cursor.items);
                return self.throw("MethodError", &format!("a {found} has no items to go through"));
            }
            next => next?,
        };
        let mut next = next.as_tuple().into_iter().flatten();
        let item = next.next();
        cursor.state = next.next();
        Ok(item)
    }

    pub(in crate::expand) fn items(&mut self, items: &Value) -> Outcome<Vec<Value>> {
        let mut cursor = Cursor::over(items.clone());
        std::iter::from_fn(|| self.advance(&mut cursor).transpose()).collect()
    }
}

/// How far a loop has come.
struct Cursor {
    items: Value,
    count: usize,
    state: Option<Value>,
}

impl Cursor {
    fn over(items: Value) -> Self {
        Self { items, count: 0, state: None }
    }
}
