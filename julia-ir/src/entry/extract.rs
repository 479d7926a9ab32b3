//! Cuts one entry's program out of all that inference wrote, and analyses it.

use julia_program::{
    ArgumentSize, Block, End, FunctionId, Nestings, Parameter, Primitive, Program, ReturnedHandle,
    Site, SiteId, ValueType,
};
use rustc_hash::FxHashMap;

use crate::analysis;
use crate::infer::Inference;
use crate::problem::Problem;
use crate::span::Span;

pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub results: Vec<ValueType>,
    pub handles: Vec<ReturnedHandle>,
    pub nestings: Nestings,
    pub sizes: Vec<ArgumentSize>,
}

fn visit_sites(block: &mut Block, visit: &mut impl FnMut(&mut SiteId)) {
    if let End::Throw(throw) = &mut block.end {
        throw.site.iter_mut().for_each(&mut *visit);
    }
    for statement in &mut block.statements {
        statement.site.iter_mut().for_each(&mut *visit);
        statement.action.blocks_mut().for_each(|inner| visit_sites(inner, visit));
    }
}

pub fn internal(span: Span, why: &str) -> Vec<Problem> {
    vec![Problem::new(span, format!("internal error in julia-xla: {why}"))]
}

/// A function and all that it calls, with no signature yet, and the numbers that they had.
pub fn cut_out(cx: &Inference, entry: FunctionId) -> (Program, Vec<FunctionId>) {
    let analysis::Cut { functions, globals, old_ids } =
        analysis::cut_out(&cx.output.functions, &cx.output.globals, entry);
    let program = Program {
        name: String::new(),
        functions,
        entry: FunctionId(0),
        parameters: Vec::new(),
        results: Vec::new(),
        handles: Vec::new(),
        sizes: Vec::new(),
        globals,
        sites: Vec::new(),
        state: Default::default(),
        host_needs: Vec::new(),
        nestings: Default::default(),
    };
    (program, old_ids)
}

pub struct Extracted {
    /// Until `name_sites`, its statements number their sites as inference does.
    pub program: Program,
    /// Of the user's functions in it.
    pub inferred_types: String,
    pub writes_globals: bool,
}

pub fn program(
    cx: &Inference,
    entry: FunctionId,
    signature: Signature,
    span: Span,
) -> Result<Extracted, Vec<Problem>> {
    let Signature { name, parameters, results, handles, nestings, sizes } = signature;
    let (unsigned, old_ids) = cut_out(cx, entry);
    let mut program = Program { name, parameters, results, handles, nestings, sizes, ..unsigned };
    let internal = |why: String| internal(span, &why);
    let verify = |program: &Program| analysis::verify(program, cx.output.sites.len());
    verify(&program).map_err(internal)?;
    analysis::remove_dead_code(&mut program);
    verify(&program).map_err(internal)?;
    let writes_globals = analysis::place(&mut program).map_err(internal)?;
    let mut summaries: Vec<_> =
        old_ids.iter().filter_map(|id| cx.output.summaries.get(id).cloned()).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    summaries.retain(|summary| seen.insert(summary.clone()));
    Ok(Extracted { program, inferred_types: summaries.join("\n"), writes_globals })
}

/// Replaces inference's site numbers with a table of the lines that the program uses.
pub fn name_sites(cx: &Inference, program: &mut Program) {
    let sources = &cx.world.sources;
    let (mut sites, mut numbers) = (Vec::new(), FxHashMap::default());
    // Processes tell one sum from another by its site, even within a line.
    let sums = program.uses(|it| *it == Primitive::CrossReplicaSum);
    let mut rename = |site: &mut SiteId| {
        let (span, name) = cx.output.sites[site.index()];
        let line = sources.line(span) as u32;
        *site =
            *numbers.entry((span.file, line, name, sums.then_some(span))).or_insert_with(|| {
                let file = sources.get(span.file).name.clone();
                sites.push(Site { file, line, function: name.to_string() });
                SiteId(sites.len() as u32 - 1)
            });
    };
    for function in &mut program.functions {
        visit_sites(&mut function.body, &mut rename);
    }
    program.host_needs.iter_mut().flat_map(|need| &mut need.site).for_each(rename);
    program.sites = sites;
}
