//! Prints a program for people to read.

use std::fmt::{self, Display, Formatter};

use crate::text::list;
use crate::*;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (parameters, results) = (list(&self.parameters), list(&self.results));
        writeln!(f, "program {}({parameters}) -> ({results}) = {}", self.name, self.entry)?;
        for (index, ArgumentSize { parameter, dimension }) in self.sizes.iter().enumerate() {
            writeln!(f, "size{index} = size(argument {}, {})", parameter + 1, dimension + 1)?;
        }
        for (index, function) in self.globals.iter().enumerate() {
            writeln!(f, "global{index} = {function}()")?;
        }
        for (index, function) in self.functions.iter().enumerate() {
            let parameters = list((0..function.parameter_count).map(Slot));
            writeln!(f, "\nfunction {}({parameters})", FunctionId(index as u32))?;
            self.write_block(f, &function.body, "  ")?;
            writeln!(f, "end")?;
        }
        Ok(())
    }
}

impl Program {
    fn comment(&self, site: Option<SiteId>) -> String {
        let site = site.and_then(|site| self.sites.get(site.index()));
        site.map(|it| format!("  # {}:{} in {}", it.file, it.line, it.function)).unwrap_or_default()
    }

    fn write_block(&self, f: &mut Formatter<'_>, block: &Block, indent: &str) -> fmt::Result {
        for statement in &block.statements {
            self.write_statement(f, statement, indent)?;
        }
        match &block.end {
            End::Jump(Label::RETURN, values) => writeln!(f, "{indent}return {}", list(values)),
            End::Jump(label, values) => writeln!(f, "{indent}jump {label}({})", list(values)),
            End::Throw(Throw { exception, message, site }) => {
                writeln!(f, "{indent}throw {exception}({}){}", list(message), self.comment(*site))
            }
            End::Unreachable => writeln!(f, "{indent}unreachable"),
        }
    }

    fn write_statement(
        &self,
        f: &mut Formatter<'_>,
        statement: &Statement,
        indent: &str,
    ) -> fmt::Result {
        let unrolled = |unroll| if unroll { "unrolled " } else { "" };
        // Each block comes with the word that follows it.
        let (head, blocks) = match &statement.action {
            Action::Primitive(primitive, operands) => {
                (format!("{primitive}({})", list(operands)), vec![])
            }
            Action::Call(function, operands) => (format!("{function}({})", list(operands)), vec![]),
            Action::Global(index) => (format!("global{index}"), vec![]),
            Action::If { label, condition, then_block, else_block } => (
                format!("{label}: if {condition}"),
                vec![(then_block, "else"), (else_block, "end")],
            ),
            Action::Scope { label, body } => (format!("{label}: begin"), vec![(body, "end")]),
            Action::Try { label, body, handler } => {
                (format!("{label}: try"), vec![(body, "catch"), (handler, "end")])
            }
            Action::Loop(inner) => {
                let Loop { carried, initial, condition, body, test, repeat, leave, unroll, .. } =
                    &**inner;
                let carried =
                    list(carried.iter().zip(initial).map(|(to, from)| format!("{to} = {from}")));
                let head =
                    format!("{leave}: {}loop {repeat}({carried}) while {test}", unrolled(*unroll));
                (head, vec![(condition, "do"), (body, "end")])
            }
            Action::Map(inner) => {
                let Map { sizes, indices, body, label, elements, unroll } = &**inner;
                let indices =
                    list(indices.iter().zip(sizes).map(|(at, size)| format!("{at} in 1:{size}")));
                let head = format!(
                    "{label}: {}map ({indices}) -> ({})",
                    unrolled(*unroll),
                    list(elements)
                );
                (head, vec![(body, "end")])
            }
        };
        let equals = if statement.results.is_empty() { "" } else { " = " };
        writeln!(
            f,
            "{indent}{}{equals}{head}{}",
            list(&statement.results),
            self.comment(statement.site)
        )?;
        for (block, closer) in blocks {
            self.write_block(f, block, &format!("{indent}  "))?;
            writeln!(f, "{indent}{closer}")?;
        }
        Ok(())
    }
}

macro_rules! display_indices {
    ($($name:ident $prefix:literal),*) => {$(
        impl Display for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }
    )*};
}

display_indices!(FunctionId "f", SizeId "size", Slot "%", Label "L");

impl Display for ValueType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.rank {
            Some(rank) => write!(f, "Array{{{},{rank}}}", self.element.julia_name()),
            None => f.write_str(self.element.julia_name()),
        }
    }
}

impl Display for Parameter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.role {
            Role::Plain => self.value_type.fmt(f),
            Role::Static => write!(f, "static {}", self.value_type),
            Role::Mutated => write!(f, "mutated {}", self.value_type),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slot(slot) => slot.fmt(f),
            Self::Constant(scalar) => match scalar.element {
                ElementType::Bool | ElementType::I64 | ElementType::F64 => scalar.fmt(f),
                element => write!(f, "{}({scalar})", element.julia_name()),
            },
            Self::Size(size) => size.fmt(f),
            Self::Undefined => f.write_str("undefined"),
        }
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Value(operand) => operand.fmt(f),
        }
    }
}

impl Display for Primitive {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elementwise(Elementwise::Unary(op)) => write!(f, "{op:?}"),
            Self::Elementwise(Elementwise::Binary(op)) => write!(f, "{op:?}"),
            Self::Elementwise(Elementwise::Compare(op)) => write!(f, "{op:?}"),
            Self::Elementwise(op) => write!(f, "{op:?}"),
            Self::Read { inner: 0 } => f.write_str("Read"),
            Self::Write { inner: 0 } => f.write_str("Write"),
            Self::Reshape { inner: 0 } => f.write_str("Reshape"),
            _ => write!(f, "{self:?}"),
        }
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SizeDependsOnValues => "a size depends on array values",
            Self::SizeFromMutableState => "a size depends on a mutable field or captured variable",
            Self::RecursionDependsOnValues => "the depth of a recursion depends on array values",
            Self::KeepsState => "a global keeps its value between calls",
            Self::MutatesElement => "an element of an array is itself written to",
            Self::ComparesElement => "`===` compares an element of an array",
            Self::MutatesStoredArray => "an array is written to after it became an element",
            Self::MayTieElements => "a handle's layers are checked to share no array",
            Self::Resizes => "a vector changes its length",
            Self::References => "a value is held by reference",
            Self::Strings => "a string is made at run time",
            Self::BigNumbers => "a `BigInt` or a `BigFloat` is computed",
            Self::System => "a clock, a file or a test is used",
            Self::Catches => "an exception is caught",
        })
    }
}
