//! The wording of failed calls.

use std::rc::Rc;

use julia_program::Scalar;

use super::expr::Keywords;
use super::{Frame, Method};
use crate::name::Name;
use crate::problem::{Missing, Problem, closest, excerpt};
use crate::types::{Category, Type, builtins};
use crate::value::{Abstract, Kind, Value};

/// Arguments past this many are left out of a message.
const ARGUMENTS_SHOWN: usize = 12;

/// `a, b, c`, or `a, b, …` if there are too many.
pub(super) fn list_arguments(arguments: impl ExactSizeIterator<Item = String>) -> String {
    let elided = (arguments.len() > ARGUMENTS_SHOWN).then(|| "…".to_owned());
    arguments.take(ARGUMENTS_SHOWN).chain(elided).collect::<Vec<_>>().join(", ")
}

/// `f(::Int64; scale::Float64)`.
fn describe_call(callee: &Value, arguments: &[Value], keywords: &Keywords) -> String {
    let arguments = list_arguments(arguments.iter().map(|a| format!("::{}", a.julia_type())));
    let keywords: Vec<_> =
        keywords.iter().map(|(k, v)| format!("{k}::{}", v.julia_type())).collect();
    let separator = if keywords.is_empty() { "" } else { "; " };
    format!("{}({arguments}{separator}{})", callee.known.callable_name(), keywords.join(", "))
}

fn is_operator(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_alphabetic() || "(#_∇".contains(c))
}

impl Frame<'_> {
    pub(super) fn no_method(
        &mut self,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Problem {
        let methods = self.cx.methods_of(callee.julia_type());
        let is_function =
            callee.julia_type().definition().is_some_and(|d| d.category == Category::Function);
        if methods.is_empty() && !is_function && callee.as_type().is_none() {
            let message =
                format!("MethodError: a value of type {} cannot be called", callee.julia_type());
            let help = if callee.julia_type().is_array() {
                "index with square brackets"
            } else {
                "is an operator such as `*` missing?"
            };
            let problem = Problem::new(self.span, message).with_help(help);
            return Problem { missing: Some(Missing::Public), ..problem };
        }
        let name = callee.known.callable_name();
        let is_user = !methods.is_empty() && methods.iter().all(|m| self.is_user_method(m));
        if let ("convert", [target, value], false) = (&name[..], arguments, is_user)
            && let Some(target) = target.as_type()
        {
            let found = value.julia_type();
            let message = format!("MethodError: `convert` has no way from {found} to {target}");
            return Problem::new(self.span, message);
        }
        let call = describe_call(callee, arguments, keywords);
        let mut problem = Problem::new(self.span, format!("MethodError: no method accepts {call}"));
        problem.missing = self.missing(callee);
        if let Some((keyword, _)) = keywords.first()
            && !methods.iter().any(|method| method.takes_keywords())
        {
            return problem.with_note(format!("it takes no keyword `{keyword}`"));
        }
        let near = self.cx.near_misses(&methods, callee, arguments);
        if !near.is_empty() {
            problem =
                problem.with_note(format!("the nearest methods are:\n  {}", near.join("\n  ")));
        }
        let qualified = format!("Base.{}{name}", if is_operator(&name) { ":" } else { "" });
        let is_in_base = is_function && self.cx.world.is_in_base(Name::new(&name));
        problem.help = self.suggest_dot(callee, arguments).or_else(|| match is_user {
            _ if !is_in_base => None,
            true => Some(format!(
                "your `{name}` hides Base's; to add a method to that one, define `{qualified}`"
            )),
            false => arguments
                .iter()
                .any(|argument| self.cx.is_user_type(argument.julia_type()))
                .then(|| format!("define a method of `{qualified}` for your type")),
        });
        problem
    }

    pub(super) fn is_user_method(&self, method: &Method) -> bool {
        self.cx.world.sources.is_user(method.span)
    }

    /// `None` for a function of the user's own.
    fn missing(&mut self, callee: &Value) -> Option<Missing> {
        let methods = self.cx.methods_of(callee.julia_type());
        let named = callee.as_type().unwrap_or(callee.julia_type());
        let is_public = named.definition().is_none_or(|d| self.cx.world.is_public(d.name));
        match is_public {
            _ if self.cx.is_user_type(named) => None,
            _ if methods.iter().all(|method| self.is_user_method(method)) => None,
            true => Some(Missing::Public),
            false => Some(Missing::Private),
        }
    }

    /// Leads with the user's own call, where a method was missing inside the library.
    pub(super) fn restate(
        &mut self,
        inner: Problem,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Problem {
        let Some(missing) = inner.missing else { return inner };
        // `x^2` is a call of `literal_pow(^, x, Val(2))`.
        if let ("literal_pow", [power, base, _]) = (&callee.known.callable_name()[..], arguments) {
            let exponent = Value::of(Kind::Constant(Scalar::int(2)));
            let help = self.suggest_dot(power, &[base.clone(), exponent]).or(inner.help);
            return Problem { help, ..inner };
        }
        // Syntax, such as a dot or a `for`, calls functions that the user did not name.
        let is_written = self.missing(callee) != Some(Missing::Private);
        let message = match (is_written, missing) {
            (true, _) => {
                let call = describe_call(callee, arguments, keywords);
                format!("MethodError: no method accepts {call}")
            }
            (false, Missing::Public) => return inner,
            (false, Missing::Private) => {
                let written = excerpt(&self.cx.world.sources, self.span);
                format!("MethodError: no method for `{written}` with values of these types")
            }
        };
        let mut outer = Problem::new(self.span, message);
        if inner.notes.iter().any(|note| note.text.starts_with("it takes no keyword")) {
            return Problem { notes: inner.notes, help: inner.help, ..outer };
        }
        let reason = inner.message.trim_start_matches("MethodError: ");
        if (missing == Missing::Public || !is_written) && inner.message != outer.message {
            outer = outer.with_note(format!("inside it, {reason}"));
        }
        let definition = inner.help.filter(|help| help.starts_with("define"));
        Problem { help: self.suggest_dot(callee, arguments).or(definition), ..outer }
    }

    /// Offers broadcasting where the call would work on the elements.
    fn suggest_dot(&mut self, callee: &Value, arguments: &[Value]) -> Option<String> {
        if !self.is_user || !arguments.iter().any(|argument| argument.julia_type().is_array()) {
            return None;
        }
        match (&callee.known.callable_name()[..], arguments) {
            ("max", [_]) => return Some("use `maximum` for the largest element".into()),
            ("min", [_]) => return Some("use `minimum` for the smallest element".into()),
            ("(::Colon)", _) => return Some("is a `length` or a `size` missing?".into()),
            _ => {}
        }
        let element = |value: &Value| match value.kind() {
            Kind::Array { element, .. } => Some(element.clone()),
            _ => match value.julia_type().as_instance_of(&builtins().abstract_array) {
                Some(array) => Abstract::of_type(&array.parameters()[0]),
                None => Some(value.known.clone()),
            },
        };
        let elements: Vec<_> = arguments.iter().map(element).collect::<Option<_>>()?;
        let elements: Vec<_> = elements.iter().map(|known| self.fresh_value(known).0).collect();
        let result = self.probe(|frame| frame.call(callee, &elements));
        let name = callee.known.callable_name();
        (!result.is_dead()).then(|| match is_operator(&name) {
            true => format!("use .{name} to apply it to each element"),
            false => format!("use {name}.(…) to apply it to each element"),
        })
    }

    pub(super) fn ambiguity(
        &mut self,
        methods: &[Rc<Method>],
        callee: &Value,
        arguments: &[Value],
    ) -> Problem {
        let call = describe_call(callee, arguments, &Keywords::new());
        let lines = methods.iter().map(|method| {
            let sources = &self.cx.world.sources;
            let written = sources.text(method.span);
            match sources.is_user(method.span) {
                true => format!("\n  {written} at {}", sources.position(method.span)),
                false => format!("\n  {written} in the library"),
            }
        });
        Problem::new(self.span, format!("MethodError: {call} is ambiguous"))
            .with_note(format!("it fits each of:{}", lines.collect::<String>()))
            .with_help(format!("define a method for {call}"))
    }

    pub(super) fn undecided(
        &self,
        left: &Type,
        right: &Type,
        callee: &Value,
        arguments: &[Value],
    ) -> Problem {
        let call = describe_call(callee, arguments, &Keywords::new());
        let message =
            format!("MethodError: {call} matches only if the sizes {left} and {right} are equal");
        Problem::new(self.span, message)
            .with_help("give both sizes one name in the entry's signature")
    }

    pub(super) fn keyword_problem(
        &mut self,
        method: &Method,
        callee: &Value,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Option<Problem> {
        let function = method.function()?;
        let accepted = || function.keywords.iter().map(|keyword| keyword.name);
        let unknown = keywords.iter().find(|(name, _)| !accepted().any(|known| known == *name));
        if let Some((name, _)) = unknown.filter(|_| function.other_keywords.is_none()) {
            let names: Vec<_> = accepted().map(|name| name.to_string()).collect();
            let help = match closest(&name.text(), &names) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("its keywords are: {}", names.join(", ")),
            };
            let message = format!(
                "MethodError: no method accepts {}",
                describe_call(callee, arguments, keywords)
            );
            let note = format!("it takes no keyword `{name}`");
            let problem = Problem::new(self.span, message).with_note(note).with_help(help);
            return Some(Problem { missing: self.missing(callee), ..problem });
        }
        let mut required = function.keywords.iter().filter(|keyword| keyword.default.is_none());
        let missing =
            required.find(|keyword| keywords.iter().all(|(name, _)| *name != keyword.name))?;
        Some(Problem::new(
            self.span,
            format!("UndefKeywordError: the keyword `{}` needs a value", missing.name),
        ))
    }
}
