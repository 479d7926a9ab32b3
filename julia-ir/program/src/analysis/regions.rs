//! Chooses the functions of a host program that the device runs.
//!
//! These are gradients, convolutions and Fourier transforms, where XLA is worth a compilation for
//! each combination of sizes. A gradient that no module can hold needs a tape on the host, and
//! then there are no regions, since the tape has to see every operation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::alias::{self, Place};
use super::call_graph::CallGraph;
use super::cut::reachable;
use super::lifting::with_globals_passed;
use super::offers::{may_be_offered, offers};
use super::placement::host_only_reason;
use super::types::{SlotType, TypeId, Types};
use super::{Cut, analyse, cut_out, flow};
use crate::*;

#[derive(Default)]
pub struct Plan {
    pub regions: FxHashMap<FunctionId, Region>,
    pub needs_tape: bool,
    /// A pullback may be called after the function that made it has returned.
    pub has_open_tape: bool,
}

/// A function as a program of its own.
///
/// It takes the function's arguments and the results of `passed_globals`, with each cell's content in
/// the place of the cell, and then an `n`×0 array for each of the caller's sizes. It gives the function's results and the last content
/// of each cell, as one handle. For each of those it then gives the position of the argument
/// whose storage it shares, or -1.
pub struct Region {
    pub program: Program,
    /// Indices into the caller's [`Program::globals`].
    pub passed_globals: Vec<u32>,
    pub occasion: Occasion,
}

/// When the device runs a region. At other times it is host code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    Always,
    /// If its arrays are on the device.
    IfThere,
    /// That, or if they are large.
    IfThereOrLarge,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Regions {
    None,
    Heavy,
    AllArrayWork,
}

impl Region {
    /// The types of what a caller passes, before it looks into cells.
    pub fn argument_types(
        (whole, types): (&Program, &Types),
        id: FunctionId,
        passed_globals: &[u32],
    ) -> Vec<TypeId> {
        let slots = 0..whole.functions[id.index()].parameter_count;
        let globals =
            passed_globals.iter().flat_map(|&it| types.results(whole.globals[it as usize]));
        slots.map(|slot| types.of(id, Operand::Slot(Slot(slot)))).chain(globals).collect()
    }
}

/// Nothing that the `threaded` loops reach is offered, since threads run no regions.
pub fn plan_regions(
    program: &Program,
    types: &Types,
    wanted: Regions,
    threaded: &[FunctionId],
) -> Plan {
    let graph = CallGraph::new(program);
    let has = |id: FunctionId, test: &dyn Fn(&Action) -> bool| {
        let mut found = false;
        program.functions[id.index()].body.walk(&mut |it| found |= test(&it.action));
        found
    };
    let has_primitive = |id, test: fn(&Primitive) -> bool| {
        has(id, &|action| matches!(action, Action::Primitive(it, _) if test(it)))
    };
    let owns_tape = |id| has_primitive(id, |it| *it == Primitive::LocalTape);
    let is_taping = |id| {
        has_primitive(id, |it| {
            matches!(it, Primitive::Watch | Primitive::Backward { .. } | Primitive::CustomRule)
        })
    };
    let has_open_tape = reached(&graph, &mut |id| owns_tape(id)).into_iter().any(is_taping);
    let catches = graph.order.iter().any(|&id| has(id, &|it| matches!(it, Action::Try { .. })));
    let is_heavy = |id| {
        owns_tape(id)
            || has_primitive(id, |it| matches!(it, Primitive::Convolution | Primitive::Fourier))
    };
    let mut offers = match wanted {
        Regions::AllArrayWork => offers(&graph, &is_heavy, &has),
        Regions::None | Regions::Heavy => FxHashMap::default(),
    };
    for &id in threaded {
        let (shared, _) = reachable(&program.functions, &program.globals, id);
        offers.retain(|id, _| !shared.contains(id));
    }
    let mut regions = FxHashMap::default();
    let on_host = reached(&graph, &mut |id| {
        let occasion = if is_heavy(id) { Some(Occasion::Always) } else { offers.get(&id).copied() };
        let occasion = occasion.filter(|_| wanted != Regions::None && !graph.roots.contains(&id));
        let region = occasion.and_then(|it| region(program, types, id, catches, it));
        region.is_some_and(|region| regions.insert(id, region).is_none())
    });
    let needs_tape = on_host.into_iter().any(is_taping);
    regions.retain(|_, _| !needs_tape);
    Plan { regions, needs_tape, has_open_tape }
}

/// The functions that the roots reach without entering one that `is_closed`, which is asked once.
fn reached(graph: &CallGraph, is_closed: &mut dyn FnMut(FunctionId) -> bool) -> Vec<FunctionId> {
    let (mut pending, mut seen, mut found) =
        (graph.roots.clone(), FxHashSet::default(), Vec::new());
    while let Some(id) = pending.pop() {
        if seen.insert(id) && !is_closed(id) {
            found.push(id);
            pending.extend(graph.callees[id.index()].iter().map(|edge| edge.function));
        }
    }
    found
}

/// The type of a scalar or of an array of scalars.
fn value_type(types: &Types, id: TypeId) -> Option<ValueType> {
    let element = |id| match types.get(id) {
        SlotType::Scalar(element) => Some(element),
        SlotType::Undefined => Some(ElementType::I64),
        SlotType::Array { .. } | SlotType::Cell(_) => None,
    };
    match types.get(id) {
        SlotType::Array { rank, element: inner, .. } => {
            Some(ValueType { element: element(inner)?, rank: Some(rank) })
        }
        _ => Some(ValueType { element: element(id)?, rank: None }),
    }
}

/// Writes the function that adapts a region to its caller.
#[derive(Default)]
struct Adapter {
    slot_count: u32,
    statements: Vec<Statement>,
}

impl Adapter {
    fn push(&mut self, action: Action, count: usize) -> Vec<Operand> {
        let results: Vec<_> = (self.slot_count..).take(count).map(Slot).collect();
        self.slot_count += count as u32;
        self.statements.push(Statement { results: results.clone(), action, site: None });
        results.into_iter().map(Operand::Slot).collect()
    }

    fn primitive(&mut self, primitive: Primitive, operands: Vec<Operand>) -> Operand {
        self.push(Action::Primitive(primitive, operands), 1)[0]
    }

    fn function(&self, parameter_count: usize, results: &[Operand]) -> Function {
        let end = End::Jump(Label::RETURN, results.to_vec());
        let body = Block { statements: self.statements.clone(), end };
        Function { parameter_count: parameter_count as u32, slot_count: self.slot_count, body }
    }
}

/// `None` if one module cannot hold the function, or if a handler could see its writes.
fn region(
    whole: &Program,
    types: &Types,
    id: FunctionId,
    catches: bool,
    occasion: Occasion,
) -> Option<Region> {
    let (functions, globals, passed_globals) = if whole.state == StateUse::None {
        let Cut { functions, globals, .. } = cut_out(&whole.functions, &whole.globals, id);
        (functions, globals, Vec::new())
    } else {
        let (functions, passed) = with_globals_passed(whole, types, id);
        (functions, Vec::new(), passed)
    };
    let mut is_host_only = false;
    for function in &functions {
        function.body.walk(&mut |it| is_host_only |= host_only_reason(&it.action).is_some());
    }
    if is_host_only {
        return None;
    }
    let count = functions[0].parameter_count;
    let parameter_count = count as usize + whole.sizes.len();
    let mut adapter = Adapter { slot_count: parameter_count as u32, ..Adapter::default() };
    let (mut parameters, mut arguments, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    let slots = (0..count).map(|slot| Operand::Slot(Slot(slot)));
    for (slot, given) in slots.zip(Region::argument_types((whole, types), id, &passed_globals)) {
        if let SlotType::Cell(content) = types.get(given) {
            parameters.push(value_type(types, content)?);
            arguments.push(adapter.primitive(Primitive::NewCell, vec![slot]));
            cells.push((*arguments.last()?, *parameters.last()?));
        } else {
            parameters.push(value_type(types, given)?);
            arguments.push(slot);
        }
    }
    parameters.resize(parameter_count, ValueType { element: ElementType::Bool, rank: Some(2) });
    let results = types.results(id).map(|it| value_type(types, it));
    let mut results = results.collect::<Option<Vec<_>>>()?;
    let mut values = adapter.push(Action::Call(FunctionId(0), arguments), results.len());
    for (cell, content) in cells {
        values.push(adapter.primitive(Primitive::Load, vec![cell]));
        results.push(content);
    }
    let size = |parameter| ArgumentSize { parameter, dimension: 0 };
    let plain = |&value_type| Parameter { value_type, role: Role::Plain };
    let mut program = Program {
        name: whole.name.clone(),
        entry: FunctionId(functions.len() as u32),
        functions,
        parameters: parameters.iter().map(plain).collect(),
        handles: vec![ReturnedHandle { start: 0, end: results.len() }],
        results,
        nestings: Nestings::default(),
        sizes: (count as usize..parameter_count).map(size).collect(),
        globals,
        sites: whole.sites.clone(),
        state: Default::default(),
        host_needs: Vec::new(),
    };
    program.functions.push(adapter.function(parameter_count, &values));
    let (candidates, assigns) = aliased_parameters(&program);
    for position in 0..values.len() {
        let mut source = Operand::Constant(Scalar::int(-1));
        let result = program.results[position];
        for &parameter in candidates.get(position).into_iter().flatten() {
            if result.rank.is_some() && parameters[parameter as usize].rank.is_some() {
                let pair = vec![values[position], Operand::Slot(Slot(parameter))];
                let is_same = adapter.primitive(Primitive::SameStorage, pair);
                let choice =
                    vec![is_same, Operand::Constant(Scalar::int(parameter.into())), source];
                source = adapter.primitive(Primitive::Elementwise(Elementwise::Select), choice);
            }
        }
        values.push(source);
        program.results.push(ValueType { element: ElementType::I64, rank: None });
    }
    *program.functions.last_mut()? = adapter.function(parameter_count, &values);
    let fits = analyse(&mut program).is_empty();
    // A module that throws has written nothing, where Julia keeps the writes made so far.
    let writes = assigns || program.parameters.iter().any(|it| it.role == Role::Mutated);
    let is_seen = catches || occasion != Occasion::Always && whole.state == StateUse::Resumes;
    let is_fit = fits && !(is_seen && writes);
    (is_fit && (occasion == Occasion::Always || may_be_offered(&program, count as usize)))
        .then_some(Region { program, passed_globals, occasion })
}

/// A region's program for a call that passes one cell as several parameters. Each pair is a later one
/// of those, and the first.
pub fn with_cells_joined(region: &Program, pairs: &[(usize, usize)]) -> Program {
    let mut program = region.clone();
    let body = &mut program.functions[region.entry.index()].body;
    let cell_of = |parameter: usize| {
        let content = [Operand::Slot(Slot(parameter as u32))];
        let makes = |it: &&Statement| matches!(&it.action, Action::Primitive(Primitive::NewCell, given) if *given == content);
        body.statements.iter().find(makes).map(|it| Operand::Slot(it.results[0]))
    };
    let firsts: Vec<_> =
        pairs.iter().filter_map(|&(it, first)| cell_of(it).zip(cell_of(first))).collect();
    body.each_operand(&mut |operand| {
        *operand = firsts.iter().find(|it| it.0 == *operand).map_or(*operand, |it| it.1);
    });
    analyse(&mut program);
    program
}

/// The parameters that each result may be, and whether the first function assigns a caller's cell.
fn aliased_parameters(program: &Program) -> (Vec<Vec<u32>>, bool) {
    let graph = CallGraph::new(program);
    let aliases = alias::analyse(&flow::build(program, &graph), &graph);
    let parameter = |place: &Place| match *place {
        Place::Input { parameter, .. } => Some(parameter),
        Place::Made { .. } => None,
    };
    let results = aliases[program.entry.index()].summary.results.iter();
    let assigns = aliases[0].summary.assigned.keys().any(|cell| parameter(cell).is_some());
    (results.map(|places| places.iter().filter_map(parameter).collect()).collect(), assigns)
}
