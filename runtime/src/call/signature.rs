//! Names one executable of a function, for people.

use std::fmt;

use julia_lowering::Argument;
use julia_program::Program;

use crate::{Error, ErrorKind};

/// A model has hundreds of arrays, and the arguments that vary tend to follow it.
const SHOWN_AT_EACH_END: usize = 4;

/// Prints as `predict(Float32[4×5], Float32, 3)`.
#[derive(Clone, Copy)]
pub(super) struct Signature<'a>(pub &'a Program, pub &'a [Argument]);

impl Signature<'_> {
    /// Adds to a refusal to compile what it was that had no executable.
    pub(super) fn explain(self, error: Error) -> Error {
        if error.kind() != ErrorKind::NotCompiled {
            return error;
        }
        let message = format!(
            "there is no executable for {self}, and {}; warm it up with the function's `compile`",
            error.message()
        );
        Error::new(ErrorKind::NotCompiled, message)
    }
}

impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(program, key) = self;
        let mut arguments = Vec::new();
        for (argument, parameter) in key.iter().zip(&program.parameters) {
            let element = parameter.value_type.element.julia_name();
            arguments.push(match argument {
                Argument::Scalar => element.to_owned(),
                Argument::Static(value) => value.to_string(),
                Argument::Array(_) | Argument::Placed(..) | Argument::Tied { .. } => {
                    let size = argument.sizes().unwrap_or_default();
                    let lengths: Vec<_> = size.iter().map(usize::to_string).collect();
                    let devices = argument.placement().map(|it| it.device_count());
                    let place = devices.map(|count| format!(" on {count} devices"));
                    format!("{element}[{}]{}", lengths.join("×"), place.unwrap_or_default())
                }
            });
        }
        if arguments.len() > 2 * SHOWN_AT_EACH_END {
            let middle = SHOWN_AT_EACH_END..arguments.len() - SHOWN_AT_EACH_END;
            arguments.splice(middle, ["…".to_owned()]);
        }
        write!(f, "{}({})", program.name, arguments.join(", "))
    }
}
