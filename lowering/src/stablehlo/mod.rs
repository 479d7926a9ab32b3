//! Prints the live part of a graph as a StableHLO module, in the order that its schedule gives.
//!
//! Constants, iotas and broadcasts are printed anew in each region that uses them, so that XLA
//! can fuse them. Each operation has a location, which becomes the metadata of its HLO.

mod collectives;
mod custom_calls;
mod forms;
mod in_place;
mod native;
mod operations;
mod partitioning;
mod polling;
mod sharding;
mod shield;
mod syntax;
mod views;

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::schedule::{Region, Schedule};
use crate::graph::{Binder, CONTINUE, Graph, Kind, Location, Node, Op, WANTED};
use crate::program::Site;
use crate::text::list;
use crate::{Distribution, Input, Module, Options, Pass, Target};
use in_place::Reads;
use polling::Meter;
pub use syntax::element_name;
use syntax::{quoted, tensor_type};

/// Past this depth, indentation and call chains would only make the text large.
const MOST_SHOWN_DEPTH: usize = 32;

/// A value's name and type, as printed.
#[derive(Clone)]
struct Printed {
    name: String,
    ty: String,
}

struct Printer<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    options: &'a Options,
    text: String,
    /// The functions that `@main` calls.
    functions: String,
    /// Whether a loop may become one.
    may_outline: bool,
    /// How many devices XLA divides the module among.
    partitions: usize,
    distribution: Option<&'a Distribution>,
    depth: usize,
    names_used: usize,
    values: FxHashMap<Node, Printed>,
    /// The free nodes that the current region has printed.
    local_values: FxHashMap<Node, Printed>,
    /// By `If` or `While`, and position.
    results: FxHashMap<(Node, usize), Printed>,
    carried: FxHashMap<(Binder, usize), Printed>,
    /// Set in the regions of a loop that updates arrays in place.
    reads: Option<Reads>,
    /// Only a read that may come from an array of one of these kinds can be overtaken by a write.
    written: FxHashSet<Kind>,
    /// Set in a module that runs under limits.
    meter: Option<Meter>,
    location: Option<Location>,
    locations_used: BTreeSet<Location>,
}

/// `aliases` pairs inputs with the outputs that take over their buffers.
pub fn print(
    name: &str,
    sites: &[Site],
    options: &Options,
    graph: &Graph,
    module: &Module,
    outputs: &[Node],
    aliases: &[(usize, usize)],
) -> String {
    let mut printer = Printer {
        graph,
        schedule: &Schedule::new(graph, outputs),
        options,
        text: String::new(),
        functions: String::new(),
        may_outline: options.target == Target::Cpu
            && options.runs(Pass::NativeLoops)
            && !options.limited
            && module.distribution.is_none(),
        partitions: module.distribution.as_ref().map_or(1, |it| it.partitions()),
        distribution: module.distribution.as_ref(),
        depth: 1,
        names_used: 0,
        values: FxHashMap::default(),
        local_values: FxHashMap::default(),
        results: FxHashMap::default(),
        carried: FxHashMap::default(),
        reads: None,
        written: graph.written_kinds(outputs),
        meter: None,
        location: None,
        locations_used: BTreeSet::new(),
    };
    let run = module.inputs.iter().position(|input| input.0 == Input::Host);
    printer.indented(|printer| {
        run.filter(|_| options.limited).inspect(|&input| printer.start_meter(input));
        let mut results = printer.region(Region::ENTRY, outputs, false);
        let placements = module.distribution.iter().flat_map(|it| &it.outputs);
        for ((result, &node), placement) in results.iter_mut().zip(outputs).zip(placements) {
            *result = printer.gathered_along_short_axes(result.clone(), node, placement.as_deref());
        }
        printer.terminate("func.return", &results);
    });
    let distribution = module.distribution.as_ref();
    let parameters = list(module.inputs.iter().enumerate().map(|(index, (_, ty))| {
        let alias = aliases.iter().find(|alias| alias.0 == index);
        let alias = alias.map(|alias| format!("tf.aliasing_output = {} : i32", alias.1));
        let sharding = distribution.and_then(|it| it.input_attribute(index));
        format!("%arg{index}: {}{}", tensor_type(ty), attributes([alias, sharding]))
    }));
    let results = list(module.outputs.iter().enumerate().map(|(index, ty)| {
        tensor_type(ty) + &attributes([distribution.and_then(|it| it.output_attribute(index))])
    }));
    let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    name.extend(distribution.map(|it| format!(" attributes {{{}}}", it.module_attribute())));
    format!(
        "{}module @julia_{name} {{\n  func.func public @main({parameters}) -> ({results}) {{\n{}  }}\n{}}}\n",
        location_aliases(sites, graph, &printer.locations_used),
        printer.text,
        printer.functions,
    )
}

/// What follows a type, if any of these is there.
fn attributes<const N: usize>(all: [Option<String>; N]) -> String {
    let given = list(all.into_iter().flatten());
    if given.is_empty() { given } else { format!(" {{{given}}}") }
}

fn location_aliases(sites: &[Site], graph: &Graph, used: &BTreeSet<Location>) -> String {
    let mut text = String::new();
    for &location in used {
        let links = std::iter::successors(Some(graph.resolve(location)), |link| {
            Some(graph.resolve(link.1?))
        });
        let sites: Vec<_> =
            links.take(MOST_SHOWN_DEPTH).map(|link| &sites[link.0.index()]).collect();
        let frames = sites.iter().rev().map(|site| {
            format!("{}({}:{}:0)", quoted(&site.function), quoted(&site.file), site.line)
        });
        let chain = frames.reduce(|caller, callee| format!("callsite({callee} at {caller})"));
        let functions: Vec<_> = sites.iter().rev().map(|site| site.function.as_str()).collect();
        let (name, chain) = (quoted(&functions.join("/")), chain.unwrap_or_default());
        let _ = writeln!(text, "#loc{} = loc({name}({chain}))", location.0);
    }
    text
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        let indent = 2 * self.depth.min(MOST_SHOWN_DEPTH);
        let _ = writeln!(self.text, "{:indent$}{line}", "");
    }

    /// The last line of an operation.
    fn located_line(&mut self, line: &str) {
        self.locations_used.extend(self.location);
        match self.location {
            Some(location) => self.line(&format!("{line} loc(#loc{})", location.0)),
            None => self.line(line),
        }
    }

    fn fresh(&mut self, ty: String) -> Printed {
        self.names_used += 1;
        Printed { name: format!("%{}", self.names_used - 1), ty }
    }

    /// Prints `%new = operation` and gives `%new`.
    fn define(&mut self, operation: &str, ty: &str) -> Printed {
        let result = self.fresh(ty.into());
        self.located_line(&format!("{} = {operation}", result.name));
        result
    }

    fn value(&mut self, node: Node) -> Printed {
        if let Some(printed) = self.values.get(&node).or_else(|| self.local_values.get(&node)) {
            return printed.clone();
        }
        let printed = self.operation(node);
        self.local_values.insert(node, printed.clone());
        printed
    }

    fn all_values(&mut self, nodes: &[Node]) -> Vec<Printed> {
        nodes.iter().map(|&node| self.value(node)).collect()
    }

    fn indented<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = print(self);
        self.depth -= 1;
        result
    }

    /// Prints all but the terminator, and gives the results.
    fn region(&mut self, region: Region, results: &[Node], in_place: bool) -> Vec<Printed> {
        let reads = in_place.then(|| self.no_reads(region));
        let outer_reads = std::mem::replace(&mut self.reads, reads);
        let (outer_values, location) = (std::mem::take(&mut self.local_values), self.location);
        for &node in self.schedule.nodes(region) {
            match *self.graph.op(node) {
                Op::If => self.conditional(node),
                Op::While(binder) => self.repetition(node, binder),
                _ => {
                    let printed = self.ordered_operation(node);
                    self.values.insert(node, printed);
                }
            }
        }
        let results = self.all_values(results);
        (self.local_values, self.location, self.reads) = (outer_values, location, outer_reads);
        results
    }

    /// A region of an `If` or a `While`, which hands back any counters that it has to.
    fn inner_region(&mut self, owner: Node, region: Region, results: &[Node], in_place: bool) {
        let results = [self.region(region, results, in_place), self.counters_for(owner)].concat();
        self.terminate("stablehlo.return", &results);
    }

    fn terminate(&mut self, terminator: &str, results: &[Printed]) {
        match results {
            [] => self.line(terminator),
            _ => self.line(&format!("{terminator} {} : {}", names(results), types(results))),
        }
    }

    /// The live values in each half of an `If` or a `While`.
    fn live_halves(&self, node: Node) -> [Vec<Node>; 2] {
        let live = self.schedule.live_positions(self.graph, node);
        self.graph.halves(node).map(|half| live.iter().map(|&position| half[position]).collect())
    }

    fn fresh_like(&mut self, values: &[Printed]) -> Vec<Printed> {
        values.iter().map(|value| self.fresh(value.ty.clone())).collect()
    }

    /// Names the live values of an `If` or a `While`, which are like these nodes.
    fn keep_results(&mut self, node: Node, results: Vec<Printed>, like: &[Node]) {
        let positions = self.schedule.live_positions(self.graph, node).into_iter();
        self.results.extend(positions.map(|at| (node, at)).zip(results.iter().cloned()));
        self.note_results(results, like);
    }

    fn conditional(&mut self, node: Node) {
        let condition = self.value(self.graph.operands(node)[0]);
        let (condition, in_place) = (self.ordered_flag(condition), self.reads.is_some());
        let (arms, regions) = (self.live_halves(node), self.schedule.inner_regions(node));
        let (graph, counters) = (self.graph, self.counters_for(node));
        let mut results: Vec<_> =
            arms[0].iter().map(|&value| self.fresh(tensor_type(graph.ty(value)))).collect();
        results.extend(self.fresh_like(&counters));
        self.location = self.graph.location_of(node);
        self.line(&format!("{} = \"stablehlo.if\"({}) ({{", names(&results), condition.name));
        self.indented(|printer| printer.inner_region(node, regions[0], &arms[0], in_place));
        self.line("}, {");
        self.set_counters(&counters);
        self.indented(|printer| printer.inner_region(node, regions[1], &arms[1], in_place));
        self.located_line(&format!("}}) : ({}) -> ({})", condition.ty, types(&results)));
        self.set_counters(&results.split_off(arms[0].len()));
        self.keep_results(node, results, &arms[0]);
    }

    fn repetition(&mut self, node: Node, binder: Binder) {
        let [initial, next] = self.live_halves(node);
        let mut initial = self.all_values(&initial);
        initial[CONTINUE] = self.ordered_flag(initial[CONTINUE].clone());
        self.location = self.graph.location_of(node);
        let trip = |printer: &mut Self, carried: &[Printed]| {
            let positions = printer.schedule.live_positions(printer.graph, node).into_iter();
            // XLA would hoist all the work out of a loop that is only there to skip it.
            let is_guard = printer.graph.is_loop_of_one_trip(node);
            let hide =
                |value: &Printed| if is_guard { printer.barrier(value) } else { value.clone() };
            let carried: Vec<_> = carried.iter().map(hide).collect();
            printer.carried.extend(positions.map(|at| (binder, at)).zip(carried));
            let body = printer.schedule.inner_regions(node)[0];
            printer.inner_region(node, body, &next, printer.has_small_writes(body));
        };
        let results = match self.is_worth_a_function(node) {
            true => self.in_function(node, &initial, |it| it.metered_loop(node, &initial, trip)),
            false => self.metered_loop(node, &initial, trip),
        };
        self.keep_results(node, results, &next);
    }

    /// Both closures take the carried values. `trip` prints its own terminator.
    fn while_operation(
        &mut self,
        initial: &[Printed],
        condition: impl FnOnce(&mut Self, &[Printed]) -> Printed,
        trip: impl FnOnce(&mut Self, &[Printed]),
    ) -> Vec<Printed> {
        let (results, carried) = (self.fresh_like(initial), self.fresh_like(initial));
        let bindings = carried.iter().zip(initial);
        let bindings = list(bindings.map(|(new, old)| format!("{} = {}", new.name, old.name)));
        let head = format!("{} = stablehlo.while({bindings})", names(&results));
        self.line(&format!("{head} : {}", types(&results)));
        self.line("cond {");
        self.indented(|printer| {
            let holds = condition(printer, &carried);
            printer.terminate("stablehlo.return", &[holds]);
        });
        self.line("} do {");
        self.indented(|printer| trip(printer, &carried));
        self.located_line("}");
        results
    }

    fn goes_on(&mut self, carried: &[Printed]) -> Printed {
        self.uniform("stablehlo.and", &[CONTINUE, WANTED].map(|flag| carried[flag].clone()))
    }
}

fn names(values: &[Printed]) -> String {
    list(values.iter().map(|value| &value.name))
}

fn types(values: &[Printed]) -> String {
    list(values.iter().map(|value| &value.ty))
}
