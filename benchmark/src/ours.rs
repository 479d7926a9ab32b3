//! Our side, which runs in a process of its own as the peers do.
//!
//! It calls the compiler as the macros do, so that building the benchmark expands no model.

use std::io::{BufRead, stdin};
use std::path::Path;
use std::time::Instant;

use julia_ir::{Form, Interface, Mode, Source};
use julia_program::Role;
use julia_program::encoding::Encoded;
use julia_xla::__private::{Arguments, Entry, Handle};
use julia_xla::ndarray::Ix1;

use crate::Outcome;
use crate::tensor::{self, Input};

julia_xla::julia! {
    small_call(x::Vector{Float32}) = 2 .* x .+ 1
}

struct Function {
    entry: Entry,
    roles: Vec<Role>,
    /// The path of each number in its arguments that decides their structure, and is not passed.
    fixed_names: Vec<String>,
    /// The path of each scalar or array in the result.
    result_names: &'static [&'static str],
}

impl Function {
    fn new(source: &str, name: &str) -> Outcome<Self> {
        let directory = Some(crate::package().join("peers"));
        let source = Source { directory, ..Source::new("case.jl", source) };
        let compiled = julia_ir::compile(source, Mode::File, Some(vec![name.to_owned()]));
        if let Some(diagnostic) = compiled.diagnostics.first() {
            return Err(diagnostic.message.as_str().into());
        }
        let function = compiled.interface.entries.first().ok_or("there is no entry")?;
        let names = leaf_names(&compiled.interface, &function.result, "result");
        let mut fixed_names = Vec::new();
        for ((_, form), position) in function.arguments.iter().zip(1..) {
            if let Form::Handle(index) = form {
                let fixed = &compiled.interface.handles[*index].fixed;
                fixed_names.extend(fixed.iter().map(|(path, _)| format!("{position}.{path}")));
            }
        }
        Ok(Self {
            fixed_names,
            entry: Entry::new(function.program.encode().leak(), ""),
            roles: function.program.parameters.iter().map(|parameter| parameter.role).collect(),
            result_names: Vec::leak(names.into_iter().map(|name| &*name.leak()).collect()),
        })
    }

    fn arguments<'a>(&self, inputs: &'a mut [Input]) -> Arguments<'a> {
        let mut arguments = Arguments::with_capacity(inputs.len());
        for (input, &role) in inputs.iter_mut().zip(&self.roles) {
            input.lend(role == Role::Mutated, &mut arguments);
        }
        arguments
    }

    fn call(&self, inputs: &mut [Input]) -> Outcome<Handle> {
        Ok(self.entry.call(self.arguments(inputs), |it| Ok(it.handle(self.result_names)))?)
    }
}

fn leaf_names(interface: &Interface, form: &Form, path: &str) -> Vec<String> {
    let parts = match form {
        Form::Tuple(parts) => (1..).map(|n| format!("{n}")).zip(parts.iter().cloned()).collect(),
        Form::Record(index) => interface.records[*index].fields.clone(),
        Form::Handle(index) => interface.handles[*index].leaves.clone(),
        Form::Nothing => Vec::new(),
        _ => return vec![path.trim_start_matches("result.").to_owned()],
    };
    let names = |(step, part): &(_, _)| leaf_names(interface, part, &format!("{path}.{step}"));
    parts.iter().flat_map(names).collect()
}

/// Writes the arguments that every side will read.
pub fn write_inputs(source: &str, folder: &Path) -> Outcome<()> {
    let function = Function::new(source, "seeded_inputs")?;
    tensor::write(folder, function.result_names, &function.call(&mut [])?)
}

/// Answers as `worker.rs` describes.
pub fn serve(source: &str, name: &str, inputs: &Path, outputs: &Path) -> Outcome<()> {
    let function = Function::new(source, name)?;
    let is_fixed = |it: &tensor::Tensor| function.fixed_names.contains(&it.name);
    let tensors = tensor::read(inputs)?.filter(|it| !it.as_ref().is_ok_and(is_fixed));
    let mut values = tensors.map(|tensor| tensor?.upload()).collect::<Outcome<Vec<_>>>()?;
    let ((), compiling) = timed(|| Ok(function.entry.compile(function.arguments(&mut values))?))?;
    let (results, first_call) = timed(|| function.call(&mut values))?;
    tensor::write(outputs, function.result_names, &results)?;
    drop(results);
    println!("{compiling} {first_call}");

    // Where microseconds count, the call is the one that the macro generates.
    if let ("small_call", [Input::Floats(x)]) = (name, &values[..]) {
        let x =
            julia_xla::DeviceArray::from_ndarray(&x.to_ndarray()?.into_dimensionality::<Ix1>()?)?;
        small_call(&x)?;
        return answer_requests(|| Ok(small_call(&x)?));
    }
    answer_requests(|| function.call(&mut values))
}

fn answer_requests<T>(mut work: impl FnMut() -> Outcome<T>) -> Outcome<()> {
    for request in stdin().lock().lines() {
        let calls: u32 = request?.parse()?;
        println!("{}", timed(|| (0..calls).try_for_each(|_| work().map(drop)))?.1);
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}
