//! A compact text form of the core tree.
//!
//! Globals start with `@`, names in `Base` with `B.`, and boxed locals with `&`. A local that shares
//! its name with earlier ones of its function has a prime for each.

use julia_program::{ElementType, Scalar};

use crate::tree::*;

fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    show: impl FnMut(T) -> String,
) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(separator)
}

/// `text` between `open` and `close`, or nothing if it is empty.
fn around(open: &str, text: String, close: &str) -> String {
    if text.is_empty() { text } else { format!("{open}{text}{close}") }
}

pub fn items(items: &[Item]) -> String {
    join(items, "\n", |it| {
        it.documentation.iter().map(|text| format!("{text:?} ")).collect::<String>() + &item(it)
    })
}

fn item(item: &Item) -> String {
    match &item.kind {
        ItemKind::Method { owner: Owner::Path(path), function: it } => {
            join(path, ".", ToString::to_string) + &function(it)
        }
        ItemKind::Method { owner: Owner::Callee, function: it } => {
            format!("({}){}", Printer(&it.locals).parameter(&it.callee), function(it))
        }
        ItemKind::Function(name) => format!("function {name}"),
        ItemKind::Type(definition) => Printer(&definition.locals).definition(definition),
        ItemKind::Statement(it) => {
            let keyword = if it.is_const { "const " } else { "" };
            format!("{keyword}{}", body(&it.function(&it.variables)))
        }
        ItemKind::Shared(name) => format!("shared {name}"),
        ItemKind::Import(Import { is_using, dots, path, alias, names }) => format!(
            "{} {}{}{}{}",
            if *is_using { "using" } else { "import" },
            ".".repeat(*dots),
            join(path, ".", ToString::to_string),
            join(alias, "", |alias| format!(" as {alias}")),
            join(names, "", |names| format!(": {names:?}")),
        ),
        ItemKind::Export(names) => format!("export {}", join(names, ", ", |it| it.0.to_string())),
        ItemKind::Module { name, items: inner } => format!("module {name} {{{}}}", items(inner)),
    }
}

pub fn body(function: &Function) -> String {
    Printer(&function.locals).expr(&function.body)
}

pub fn function(function: &Function) -> String {
    let printer = Printer(&function.locals);
    let keywords = function.keywords.iter().map(|it| {
        printer.parameter(&it.parameter)
            + &join(&it.default, "", |it| format!("={}", printer.expr(it)))
    });
    let keywords = keywords.chain(function.other_keywords.map(|rest| printer.local(rest) + "..."));
    format!(
        "({}{}{}){} = {}",
        join(&function.parameters, ", ", |it| printer.parameter(it)),
        if function.is_variadic { "..." } else { "" },
        around("; ", join(keywords, ", ", |it| it), ""),
        around(" where {", printer.variables(&function.type_variables), "}"),
        body(function),
    )
}

fn number(Scalar { element, bits }: Scalar) -> String {
    match element {
        ElementType::Bool => (bits != 0).to_string(),
        ElementType::I64 => (bits as i64).to_string(),
        ElementType::F64 => format!("{:?}", f64::from_bits(bits)),
        ElementType::F32 => format!("{:?}f", f32::from_bits(bits as u32)),
        _ => format!("{bits}{element:?}"),
    }
}

struct Printer<'a>(&'a [Local]);

impl Printer<'_> {
    fn local(&self, id: LocalId) -> String {
        let (earlier, local) = (&self.0[..id.0 as usize], &self.0[id.0 as usize]);
        let primes = "'".repeat(earlier.iter().filter(|it| it.name == local.name).count());
        format!("{}{}{primes}", if local.is_boxed { "&" } else { "" }, local.name)
    }

    fn locals(&self, ids: &[LocalId]) -> String {
        join(ids, " ", |&id| self.local(id))
    }

    fn after(&self, prefix: &str, expr: &Option<Expr>) -> String {
        join(expr, "", |expr| format!("{prefix}{}", self.expr(expr)))
    }

    fn parameter(&self, parameter: &Parameter) -> String {
        self.local(parameter.local) + &self.after("::", &parameter.declared_type)
    }

    fn variables(&self, variables: &[TypeVariable]) -> String {
        join(variables, ", ", |it| {
            self.local(it.local) + &self.after(">:", &it.lower) + &self.after("<:", &it.upper)
        })
    }

    fn definition(&self, it: &TypeDefinition) -> String {
        let field = |it: &Field| {
            format!(
                "{}{}{}",
                if it.is_const { "const " } else { "" },
                it.name,
                self.after("::", &it.declared_type)
            )
        };
        format!(
            "{:?} {}{}{} [{}]{}",
            it.kind,
            it.name,
            around("{", self.variables(&it.parameters), "}"),
            self.after(" <: ", &it.supertype),
            join(&it.fields, ", ", field),
            if it.has_inner_constructors { " inner" } else { "" },
        )
    }

    fn arguments(&self, arguments: &[Argument]) -> String {
        join(arguments, ", ", |it| self.expr(&it.value) + if it.is_splat { "..." } else { "" })
    }

    fn keywords(&self, keywords: &[Keyword]) -> String {
        join(keywords, ", ", |keyword| match keyword {
            Keyword::Named(name, value) => format!("{name}={}", self.expr(value)),
            Keyword::Splat(value) => self.expr(value) + "...",
        })
    }

    fn closure(&self, closure: &Closure) -> String {
        for method in &closure.methods {
            let describe = |locals: &[Local], ids: &[LocalId]| {
                join(ids, " ", |id| format!("{:?}", locals[id.0 as usize]))
            };
            assert_eq!(
                describe(&method.locals, &method.captured),
                describe(self.0, &closure.captures)
            );
        }
        let borrowed = join(&closure.borrowed, "", |&it| format!(" borrows {}", self.local(it)));
        format!(
            "fn[{}{borrowed}]<{}>",
            self.locals(&closure.captures),
            join(&closure.methods, " | ", |it| function(it))
        )
    }

    fn repeat(&self, it: &Loop) -> String {
        let head = match &it.head {
            LoopHead::While(test) => format!("while {}", self.expr(test)),
            LoopHead::For { element, iterable } => {
                format!("for {} in {}", self.local(*element), self.expr(iterable))
            }
        };
        format!(
            "{head}{} {}",
            around(" sets[", self.locals(&it.assigned), "]"),
            self.expr(&it.body)
        )
    }

    fn expr(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Nothing => "nothing".into(),
            ExprKind::Number(scalar) => number(*scalar),
            ExprKind::Symbol(name) => format!(":{name}"),
            ExprKind::Text(text) => format!("{text:?}"),
            ExprKind::Local(id) => self.local(*id),
            ExprKind::Global(name) => format!("@{name}"),
            ExprKind::Base(name) => format!("B.{name}"),
            ExprKind::Assign(id, value) => format!("{} = {}", self.local(*id), self.expr(value)),
            ExprKind::AssignGlobal(name, value) => format!("@{name} = {}", self.expr(value)),
            ExprKind::IsGlobalDefined(name) => format!("isdefined(@{name})"),
            ExprKind::IsDefined(id) => format!("defined({})", self.local(*id)),
            ExprKind::Call(it) => format!(
                "{}({}{})",
                self.expr(&it.callee),
                self.arguments(&it.arguments),
                around("; ", self.keywords(&it.keywords), "")
            ),
            ExprKind::Tuple(parts) => format!("({})", self.arguments(parts)),
            ExprKind::NamedTuple(parts) => format!("(; {})", self.keywords(parts)),
            ExprKind::Property(object, name) => format!("{}.{name}", self.expr(object)),
            ExprKind::Curly(head, parts) => {
                format!("{}{{{}}}", self.expr(head), self.arguments(parts))
            }
            ExprKind::Where(variables, body) => {
                format!("({} where {})", self.expr(body), self.variables(variables))
            }
            ExprKind::New(of, fields) => {
                format!("new {}({})", self.expr(of), self.arguments(fields))
            }
            ExprKind::Closure(closure) => self.closure(closure),
            ExprKind::Block(parts) if parts.len() == 1 => self.expr(&parts[0]),
            ExprKind::Block(parts) => format!("{{{}}}", join(parts, "; ", |it| self.expr(it))),
            ExprKind::Scope(ids, body) => {
                format!("scope[{}] {}", self.locals(ids), self.expr(body))
            }
            ExprKind::If { condition, then_branch, else_branch } => format!(
                "({} ? {} : {})",
                self.expr(condition),
                self.expr(then_branch),
                self.expr(else_branch)
            ),
            ExprKind::Loop(it) => self.repeat(it),
            ExprKind::Catch { body, handler, .. } => {
                format!("try {} catch {} end", self.expr(body), self.expr(handler))
            }
            ExprKind::Finally(body, cleanup) => {
                format!("try {} finally {} end", self.expr(body), self.expr(cleanup))
            }
            ExprKind::Break => "break".into(),
            ExprKind::Continue => "continue".into(),
            ExprKind::Return(value) => format!("return {}", self.expr(value)),
            ExprKind::Quote(_, holes) => format!("quote({})", self.arguments(holes)),
            ExprKind::Generated(_, generator) => format!("generated {}", self.expr(generator)),
            ExprKind::Unsupported { what, .. } => format!("unsupported<{what}>"),
        }
    }
}
