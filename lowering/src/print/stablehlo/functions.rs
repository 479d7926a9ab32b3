//! Prints a loop as [a function of its own](crate::passes::plan::native_loops).

use super::{Printed, Printer, names, types};
use crate::graph::Node;

const ATTRIBUTES: &str =
    r#"{mhlo.frontend_attributes = {inlineable = "false", xla_cpu_small_call = "true"}}"#;

impl Printer<'_> {
    /// Calls a new function, in which `print` prints the loop `node` from these initial values.
    pub(super) fn in_function(
        &mut self,
        node: Node,
        initial: &[Printed],
        captured: &[Node],
        print: impl FnOnce(&mut Self) -> Vec<Printed>,
    ) -> Vec<Printed> {
        let mut parameters = initial.to_vec();
        parameters.extend(captured.iter().map(|node| self.values[node].clone()));
        parameters.sort_by(|x, y| x.name.cmp(&y.name));
        parameters.dedup_by(|x, y| x.name == y.name);

        let (name, result_types) = (format!("@loop{}", node.index()), types(initial));
        let caller = (std::mem::take(&mut self.text), std::mem::replace(&mut self.depth, 1));
        // XLA aborts over a parameter that it has found a way to do without, so there is only one.
        let tuple_type = format!("tuple<{}>", types(&parameters));
        self.line(&format!("func.func private {name}(%all: {tuple_type}) -> ({result_types}) {{"));
        self.indented(|printer| {
            for (index, Printed { name, ty }) in parameters.iter().enumerate() {
                let operation = format!("stablehlo.get_tuple_element %all[{index}]");
                printer.line(&format!("{name} = {operation} : ({tuple_type}) -> {ty}"));
            }
            let results = print(printer);
            printer.terminate("func.return", &results);
        });
        self.line("}");
        self.functions += &self.text;
        (self.text, self.depth) = caller;

        let packing = format!("stablehlo.tuple {} : {tuple_type}", names(&parameters));
        let (tuple, results) = (self.define(&packing, &tuple_type), self.fresh_like(initial));
        let call = format!("{} = func.call {name}({})", names(&results), tuple.name);
        self.located_line(&format!("{call} {ATTRIBUTES} : ({tuple_type}) -> ({result_types})"));
        results
    }
}
