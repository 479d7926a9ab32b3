//! Prints a module as HLO text, for the `xla` crate, which does not read StableHLO.
//!
//! It starts from our StableHLO and not from the graph, so the order of reads and writes and the
//! guards against XLA's arithmetic are decided once. What is left is spelling, and one real
//! difference: a region sees the values around it, and a computation has to be passed them.

mod operations;
mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use crate::text::list;
use read::{Operation, Region};

/// Names the part of a module that has no translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Untranslatable(String);

impl fmt::Display for Untranslatable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

type Translated<T> = Result<T, Untranslatable>;

/// Translates the text of a [`Module`](crate::Module). The entry gives its outputs as one tuple,
/// and takes over no input's buffer. Deep nesting needs a large stack, as for [`lower`](crate::lower).
pub fn hlo_text(stablehlo: &str) -> Result<String, Untranslatable> {
    let mut printer = Printer::default();
    let mut lines = stablehlo.lines().peekable();
    while let Some(line) = lines.next_if(|line| line.starts_with('#')) {
        printer.metadata.extend(syntax::metadata(line));
    }
    let mut module = read::operation(&mut lines)?;
    let name = module.attributes.take("").concat().replace('@', "");
    module.attributes.require_all_taken(module.name)?;

    // `@main` comes first, and calls the others.
    for function in module.regions.pop().unwrap_or_default().operations.into_iter().rev() {
        printer.function(function)?;
    }
    Ok(format!("HloModule {name}\n{}", printer.text))
}

#[derive(Default)]
struct Printer<'a> {
    /// The finished computations. Each comes before its caller.
    text: String,
    computations: usize,
    shapes: FxHashMap<&'a str, String>,
    metadata: FxHashMap<&'a str, String>,
}

/// One that is being printed.
struct Computation {
    number: usize,
    root: String,
    text: String,
}

impl Computation {
    /// A value has another name in each computation that it is passed to.
    fn name(&self, value: &str) -> String {
        format!("%v{value}.{}", self.number)
    }

    fn names(&self, values: &[&str]) -> String {
        list(values.iter().map(|value| self.name(value)))
    }

    fn define(&mut self, value: &str, shape: &str, instruction: &str) {
        let root = if value == self.root { "ROOT " } else { "" };
        let name = self.name(value);
        let _ = writeln!(self.text, "  {root}{name} = {shape} {instruction}");
    }
}

impl<'a> Printer<'a> {
    fn function(&mut self, mut function: Operation<'a>) -> Translated<()> {
        let name = function.attributes.take("").pop().unwrap_or_default().replace('@', "%");
        function.attributes.take("tf.aliasing_output");
        function.attributes.require_all_taken(function.name)?;
        let mut body = function.regions.pop().unwrap_or_default();
        body.arguments = function.typed_operands();
        let heading = if name == "%main" { format!("ENTRY {name}") } else { name };
        self.computation(Some(heading), body, None, Some(&[])).map(drop)
    }

    /// Gives the heading of a new computation, by default a fresh name. It takes one tuple of
    /// `passed`, or else the region's arguments. It gives a tuple of the region's results and
    /// `kept`, or else the only result.
    fn computation(
        &mut self,
        heading: Option<String>,
        region: Region<'a>,
        passed: Option<&[&str]>,
        kept: Option<&[&'a str]>,
    ) -> Translated<String> {
        self.computations += 1;
        let root = region.returned.first().filter(|_| kept.is_none()).unwrap_or(&"_results");
        let mut it =
            Computation { number: self.computations, root: root.to_string(), text: String::new() };
        self.declare(&region.arguments)?;
        for (position, (argument, _)) in region.arguments.iter().enumerate() {
            it.define(argument, self.shape(argument)?, &format!("parameter({position})"));
        }
        if let Some(passed) = passed {
            it.define("_passed", &self.tuple_shape(passed)?, "parameter(0)");
            self.unpack(&mut it, "_passed", passed)?;
        }
        for operation in region.operations {
            self.operation(&mut it, operation)?;
        }
        if kept.is_some() || region.returned.len() != 1 {
            self.pack(&mut it, "_results", &[&region.returned, kept.unwrap_or_default()].concat())?;
        }
        let heading = heading.unwrap_or_else(|| format!("%region.{}", it.number));
        let _ = write!(self.text, "\n{heading} {{\n{}}}\n", it.text);
        Ok(heading)
    }

    fn operation(&mut self, it: &mut Computation, mut operation: Operation<'a>) -> Translated<()> {
        let results = operation.typed_results();
        let Some(&(first, ty)) =
            results.first().filter(|_| results.len() == operation.results.len())
        else {
            return Err(Untranslatable(format!("`{}`", operation.name)));
        };
        self.declare(&results)?;
        // A loop's tuple also holds what it captures.
        let mut in_tuple = operation.results.clone();
        let instruction = match operation.name {
            "stablehlo.constant" => {
                let words = operation.attributes.take("");
                format!("constant({})", syntax::literal(ty, &words)?)
            }
            "stablehlo.if" => self.conditional(it, &mut operation)?,
            "stablehlo.while" => self.repetition(it, &mut operation, &mut in_tuple)?,
            _ => self.instruction(it, &mut operation)?,
        };
        operation.attributes.require_all_taken(operation.name)?;

        let metadata = operation.location.and_then(|alias| self.metadata.get(alias));
        let instruction = instruction + metadata.map_or("", String::as_str);
        let gives_tuple =
            matches!(operation.name, "stablehlo.if" | "stablehlo.while" | "func.call");
        if in_tuple.len() == 1 && !gives_tuple {
            it.define(first, self.shape(first)?, &instruction);
            return Ok(());
        }
        let tuple = format!("{first}_all");
        it.define(&tuple, &self.tuple_shape(&in_tuple)?, &instruction);
        self.unpack(it, &tuple, &operation.results)
    }

    fn instruction(
        &mut self,
        it: &mut Computation,
        operation: &mut Operation<'a>,
    ) -> Translated<String> {
        let operations::Instruction { opcode, mut attributes } =
            operations::instruction(operation)?;
        if let Some(region) = operation.regions.pop() {
            attributes += &format!(", to_apply={}", self.computation(None, region, None, None)?);
        }
        let operands = match &operation.operands[..] {
            several @ [_, _, ..] if opcode == "opt-barrier" => {
                self.pack(it, &format!("{}_in", operation.results[0]), several)?
            }
            operands => it.names(operands),
        };
        Ok(format!("{opcode}({operands}){attributes}"))
    }

    fn conditional(
        &mut self,
        it: &mut Computation,
        operation: &mut Operation<'a>,
    ) -> Translated<String> {
        let (mut operands, mut arms) = (it.names(&operation.operands), String::new());
        let regions = std::mem::take(&mut operation.regions);
        for (side, region) in ["true", "false"].into_iter().zip(regions) {
            let captured = operation.captured(std::slice::from_ref(&region));
            let tuple = self.pack(it, &format!("{}_{side}", operation.results[0]), &captured)?;
            let arm = self.computation(None, region, Some(&captured), Some(&[]))?;
            operands += &format!(", {tuple}");
            arms += &format!(", {side}_computation={arm}");
        }
        Ok(format!("conditional({operands}){arms}"))
    }

    fn repetition(
        &mut self,
        it: &mut Computation,
        operation: &mut Operation<'a>,
        in_tuple: &mut Vec<&'a str>,
    ) -> Translated<String> {
        let captured = operation.captured(&operation.regions);
        let Ok([condition, body]) = <[_; 2]>::try_from(std::mem::take(&mut operation.regions))
        else {
            return Err(Untranslatable("a loop without its two regions".into()));
        };
        let carried = operation.carried.iter().copied().zip(operation.types.iter().copied());
        self.declare(&carried.collect::<Vec<_>>())?;
        let passed = [&operation.carried[..], &captured].concat();
        let condition = self.computation(None, condition, Some(&passed), None)?;
        let body = self.computation(None, body, Some(&passed), Some(&captured))?;

        let initial = [&operation.operands[..], &captured].concat();
        let initial = self.pack(it, &format!("{}_in", operation.results[0]), &initial)?;
        in_tuple.extend(captured);
        Ok(format!("while({initial}), condition={condition}, body={body}"))
    }

    fn declare(&mut self, values: &[(&'a str, &str)]) -> Translated<()> {
        for &(value, ty) in values {
            self.shapes.insert(value, syntax::shape(ty)?);
        }
        Ok(())
    }

    fn shape(&self, value: &str) -> Translated<&str> {
        let shape = self.shapes.get(value).map(String::as_str);
        shape.ok_or_else(|| Untranslatable(format!("`%{value}`, which is no tensor")))
    }

    fn tuple_shape(&self, values: &[&str]) -> Translated<String> {
        let shapes = values.iter().map(|value| self.shape(value));
        Ok(format!("({})", list(shapes.collect::<Translated<Vec<_>>>()?)))
    }

    /// Gives the tuple's name.
    fn pack(&self, it: &mut Computation, tuple: &str, values: &[&str]) -> Translated<String> {
        it.define(tuple, &self.tuple_shape(values)?, &format!("tuple({})", it.names(values)));
        Ok(it.name(tuple))
    }

    fn unpack(&self, it: &mut Computation, tuple: &str, values: &[&str]) -> Translated<()> {
        let tuple = it.name(tuple);
        for (index, value) in values.iter().enumerate() {
            let instruction = format!("get-tuple-element({tuple}), index={index}");
            it.define(value, self.shape(value)?, &instruction);
        }
        Ok(())
    }
}
