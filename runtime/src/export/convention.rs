//! Describes as JSON how to call a module. `docs/serving.md` specifies the fields.

use julia_lowering::{Argument, Input, Module, Output, Report, TensorType};
use julia_program::{Parameter, Program, Scalar, ValueType};
use serde_json::{Map, Value as Json, json};

use super::Settings;
use crate::backend::Backend;

const FORMAT_VERSION: u32 = 1;

pub(super) fn describe(
    backend: &Backend,
    program: &Program,
    key: &[Argument],
    module: &Module,
    settings: Settings,
) -> Json {
    let position =
        |parameter| parameter - settings.parameters.partition_point(|&at| at < parameter);
    let input = |(index, (source, tensor_type)): (usize, &(Input, TensorType))| {
        let mut input = tensor(tensor_type);
        input["donated"] = module.donated.contains(&index).into();
        input["parameter"] = match source {
            Input::Parameter(parameter) => json!(position(*parameter)),
            Input::RandomState
            | Input::Entropy
            | Input::Prepared(_)
            | Input::IsPrepared(_)
            | Input::Host
            | Input::Sizes
            | Input::Process => Json::Null,
        };
        input
    };
    let mutated =
        |&(parameter, output)| json!({"parameter": position(parameter), "output": output});
    let status = module.status.as_ref().map(|status| {
        json!({"output": status.output, "exceptions": list(status.reports.iter().map(exception))})
    });
    json!({
        "format": FORMAT_VERSION,
        "function": program.name,
        "compiler_options": compiler_options(backend),
        "parameters": without(settings.parameters, program.parameters.iter().zip(key).map(parameter)),
        "inputs": list(module.inputs.iter().enumerate().map(input)),
        "outputs": list(module.outputs.iter().map(tensor)),
        "results": without(settings.results, program.results.iter().zip(&module.results).map(result)),
        "mutated": list(module.mutated.iter().map(mutated)),
        "random_state": module.random_state,
        "status": status,
    })
}

fn list(items: impl Iterator<Item = Json>) -> Json {
    items.collect()
}

fn without(positions: &[usize], items: impl Iterator<Item = Json>) -> Json {
    list(items.enumerate().filter(|(at, _)| positions.binary_search(at).is_err()).map(|it| it.1))
}

fn compiler_options(backend: &Backend) -> Map<String, Json> {
    let typed = |value: &str| value.parse().map_or_else(|_| value.into(), Json::Bool);
    backend.required_options().iter().map(|&(name, value)| (name.into(), typed(value))).collect()
}

fn tensor(tensor_type: &TensorType) -> Json {
    json!({"element": tensor_type.element.julia_name(), "dims": tensor_type.dims})
}

fn parameter((parameter, argument): (&Parameter, &Argument)) -> Json {
    let element = parameter.value_type.element.julia_name();
    match argument {
        Argument::Scalar => json!({"element": element}),
        Argument::Static(value) => known(*value),
        Argument::Array(_) | Argument::Placed(..) | Argument::Tied { .. } => {
            json!({"element": element, "size": argument.sizes()})
        }
    }
}

fn result((value_type, output): (&ValueType, &Output)) -> Json {
    match *output {
        Output::Known(value) => known(value),
        Output::Device(output) => {
            json!({"element": value_type.element.julia_name(), "output": output})
        }
        Output::Undefined => Json::Null,
    }
}

/// JSON has no NaN, and many readers round large integers.
fn known(Scalar { element, bits }: Scalar) -> Json {
    json!({"element": element.julia_name(), "bits": format!("{bits:#x}")})
}

fn exception(report: &Report) -> Json {
    let (text, mut start, mut message) = (&report.failure.message, 0, Vec::new());
    // The code is word 0.
    for (word, &(end, element)) in (1..).zip(&report.gaps) {
        message.push(json!(text[start..end]));
        message.push(json!({"word": word, "element": element.julia_name()}));
        start = end;
    }
    message.push(json!(text[start..]));
    let trace = report.failure.trace.iter();
    let trace = trace.map(|at| json!({"function": at.function, "file": at.file, "line": at.line}));
    json!({"name": report.failure.exception, "message": message, "trace": list(trace)})
}
