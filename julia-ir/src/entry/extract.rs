//! Cuts one entry's program out of all that inference wrote, and analyses it.

use julia_lowering::program::{
    Action, ArgumentSize, Block, End, FunctionId, Parameter, Program, ReturnedHandle, Site, SiteId,
    ValueType,
};
use rustc_hash::FxHashMap;

use super::refusals;
use crate::analysis;
use crate::budget;
use crate::infer::Inference;
use crate::problem::Problem;
use crate::span::Span;

pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub results: Vec<ValueType>,
    pub handles: Vec<ReturnedHandle>,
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

/// The functions that `entry` reaches, itself first, and the globals that they read, in order.
fn reachable(cx: &Inference, entry: FunctionId) -> (Vec<FunctionId>, Vec<u32>) {
    let (mut functions, mut globals) = (vec![entry], Vec::new());
    let mut seen = rustc_hash::FxHashSet::default();
    let mut next = 0;
    while let Some(id) = functions.get(next) {
        next += 1;
        cx.output.functions[id.index()].body.walk(&mut |statement| {
            budget::spend(budget::STATEMENT);
            let callee = match statement.action {
                Action::Call(callee, _) => callee,
                Action::Global(index) => {
                    globals.push(index);
                    cx.output.globals[index as usize]
                }
                _ => return,
            };
            functions.extend(seen.insert(callee).then_some(callee));
        });
    }
    globals.sort_unstable();
    globals.dedup();
    (functions, globals)
}

/// The program, and the inferred types of the user's functions in it.
pub fn program(
    cx: &Inference,
    entry: FunctionId,
    signature: Signature,
    span: Span,
) -> Result<(Program, String), Vec<Problem>> {
    let (old_ids, globals) = reachable(cx, entry);
    let new_ids: FxHashMap<_, _> = old_ids.iter().copied().zip((0..).map(FunctionId)).collect();
    let mut functions: Vec<_> =
        old_ids.iter().map(|id| cx.output.functions[id.index()].clone()).collect();
    for function in &mut functions {
        function.body.walk_mut(&mut |statement| match &mut statement.action {
            Action::Call(callee, _) => *callee = new_ids[callee],
            Action::Global(index) => *index = globals.partition_point(|other| other < index) as u32,
            _ => {}
        });
    }
    let Signature { name, parameters, results, handles, sizes } = signature;
    let globals =
        globals.iter().map(|&index| new_ids[&cx.output.globals[index as usize]]).collect();

    let mut program = Program {
        name,
        functions,
        entry: FunctionId(0),
        parameters,
        results,
        handles,
        sizes,
        globals,
        sites: Vec::new(),
    };
    // Until `name_sites`, the statements number their sites as inference does.
    let verify = |program: &Program| {
        analysis::verify(program, cx.output.sites.len()).map_err(|reason| {
            vec![Problem::new(span, format!("internal error in julia-xla: {reason}"))]
        })
    };
    verify(&program)?;
    analysis::remove_dead_code(&mut program);
    verify(&program)?;
    let found = analysis::analyse(&mut program);
    if !found.is_empty() {
        return Err(found.iter().map(|refusal| refusals::describe(cx, refusal, span)).collect());
    }
    name_sites(cx, &mut program);
    let mut summaries: Vec<_> =
        old_ids.iter().filter_map(|id| cx.output.summaries.get(id).cloned()).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    summaries.retain(|summary| seen.insert(summary.clone()));
    Ok((program, summaries.join("\n")))
}

/// Replaces inference's site numbers with a table of the lines that the program uses.
fn name_sites(cx: &Inference, program: &mut Program) {
    let sources = &cx.world.sources;
    let (mut sites, mut numbers) = (Vec::new(), FxHashMap::default());
    for function in &mut program.functions {
        visit_sites(&mut function.body, &mut |site| {
            let (span, name) = cx.output.sites[site.index()];
            let line = sources.line(span) as u32;
            *site = *numbers.entry((span.file, line, name)).or_insert_with(|| {
                sites.push(Site {
                    file: sources.get(span.file).name.clone(),
                    line,
                    function: name.to_string(),
                });
                SiteId(sites.len() as u32 - 1)
            });
        });
    }
    program.sites = sites;
}
