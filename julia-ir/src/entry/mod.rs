//! Entries: the functions that Rust calls, and how values cross that boundary.

mod arguments;
mod boundary;
mod extract;
mod lists;
mod nested;
mod optional;
mod results;
mod select;
mod settings;
mod shape;
mod state;

use std::rc::Rc;

use julia_program::{FunctionId, Nestings, Parameter, Role};

use self::arguments::Arguments;
use self::boundary::Boundary;
pub use self::settings::Group;

use crate::infer::{Body, Finding, Frame, Inference, Method};
use crate::interface::{Entry, Form, Interface, Unavailable};
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::size_names;
use crate::span::Span;
use crate::syntax::tree::Inline;
use crate::types::{Category, Definition, Type, builtins};
use crate::value::{Abstract, Kind, Value};
use crate::world::ModuleId;

struct Candidate {
    name: String,
    documentation: Option<String>,
    callee: Type,
    method: Rc<Method>,
    /// No list of exports names it.
    is_automatic: bool,
    /// It takes text, a character or a list.
    is_decoded: bool,
}

/// Compiles the inline expression if there is one, and otherwise the exported functions.
pub fn compile_entries(
    cx: &mut Inference,
    inline: Option<&Inline>,
    exports: Option<&[String]>,
    anchor: Span,
    is_file: bool,
) -> (Interface, Vec<Problem>) {
    let inline = inline.map(|inline| inline_method(cx, inline));
    let block = Block { inline, exports, anchor, is_file };
    let mut presumes = true;
    let (interface, problems, (layouts, presumed)) = cx.settle(|cx| {
        let mut boundary = if presumes { Boundary::presuming() } else { Boundary::default() };
        loop {
            let outcome = block.pass(cx, &mut boundary);
            // A setting that flows into a result looks like a number that varies.
            let is_sound = |(interface, problems): &(Interface, Vec<Problem>)| {
                cx.assumptions.are_disproved()
                    || is_whole(interface, problems)
                        && settings::deciding_sizes(interface).is_empty()
            };
            if boundary.has_settings() && !outcome.as_ref().is_some_and(is_sound) {
                (presumes, boundary) = (false, Boundary::default());
            } else if let Some((interface, problems)) = outcome {
                return (interface, problems, boundary.into_layouts());
            }
        }
    });
    if !is_whole(&interface, &problems) || cx.has_errors() {
        return (interface, problems);
    }
    let interface = settings::free(cx, interface, &layouts, presumed, |cx, settings| {
        let mut boundary = Boundary::with_settings(cx, &layouts, settings);
        let (interface, problems) = block.pass(cx, &mut boundary)?;
        is_whole(&interface, &problems).then_some(interface)
    });
    (interface, problems)
}

fn is_whole(interface: &Interface, problems: &[Problem]) -> bool {
    problems.is_empty() && interface.failed.is_empty()
}

/// Where the entries come from.
struct Block<'a> {
    inline: Option<(Type, Rc<Method>)>,
    exports: Option<&'a [String]>,
    anchor: Span,
    is_file: bool,
}

impl Block<'_> {
    /// Compiles every entry once. `None` if that has widened the layout of a handle.
    fn pass(
        &self,
        cx: &mut Inference,
        boundary: &mut Boundary,
    ) -> Option<(Interface, Vec<Problem>)> {
        let mut problems = Vec::new();
        cx.check_definitions();
        let candidates = match &self.inline {
            Some((callee, method)) => {
                vec![Candidate {
                    name: "julia!".into(),
                    documentation: None,
                    callee: callee.clone(),
                    method: method.clone(),
                    is_automatic: false,
                    is_decoded: false,
                }]
            }
            None => select::candidates(cx, boundary, self.exports, self.anchor, &mut problems),
        };
        boundary.start(cx);
        let (mut drafts, mut failed, mut unavailable) = (Vec::new(), Vec::new(), Vec::new());
        let mut without_package = Vec::new();
        let has_plain_entry = candidates.iter().any(|candidate| !candidate.is_decoded);
        for candidate in candidates {
            let is_helper = cx.world.is_script || candidate.is_decoded && has_plain_entry;
            let is_tentative = candidate.is_automatic && is_helper;
            // Further errors would not be shown.
            let outcome = match failed.len() < limits::PROBLEMS || cx.assumptions.are_disproved() {
                true => compile_entry(cx, boundary, &candidate),
                false => Err(Vec::new()),
            };
            match outcome {
                Ok(mut draft) => {
                    draft.entry.is_tentative = is_tentative;
                    drafts.push(draft);
                }
                Err(found) if is_tentative => {
                    unavailable.push(as_unavailable(cx, candidate, &found))
                }
                Err(found)
                    if candidate.is_automatic
                        && found.first().is_some_and(|it| it.needs_package) =>
                {
                    without_package.push((candidate, found));
                }
                Err(found) => {
                    problems.extend(found);
                    failed.push(candidate.name);
                }
            }
        }
        for (candidate, found) in without_package {
            if drafts.is_empty() {
                problems.extend(found);
                failed.push(candidate.name);
            } else {
                unavailable.push(as_unavailable(cx, candidate, &found));
            }
        }
        let (records, handles) = boundary.finish()?;
        let is_sound = problems.is_empty() && !cx.has_errors() && !cx.assumptions.are_disproved();
        let is_inline = self.inline.is_some();
        let mut top_level = None;
        if is_sound {
            nested::guard_ties(&mut drafts);
            match state::share(cx, &mut drafts, is_inline) {
                Ok(program) => top_level = program,
                Err(why) => problems.extend(extract::internal(self.anchor, &why)),
            }
        }
        let mut entries: Vec<_> = drafts.into_iter().map(|draft| draft.entry).collect();
        let programs = entries.iter_mut().map(|entry| &mut entry.program).chain(&mut top_level);
        programs.for_each(|program| extract::name_sites(cx, program));
        let is_script = !is_inline && (cx.world.is_script || self.is_file && entries.is_empty());
        Some((
            Interface { entries, records, handles, failed, unavailable, top_level, is_script },
            problems,
        ))
    }
}

fn as_unavailable(cx: &Inference, candidate: Candidate, found: &[Problem]) -> Unavailable {
    Unavailable {
        name: candidate.name,
        argument_count: candidate.method.function().map_or(0, |it| it.parameters.len()),
        error: found
            .first()
            .map(|it| it.render(&cx.world.sources, None).message)
            .unwrap_or_default(),
    }
}

fn inline_method(cx: &mut Inference, inline: &Inline) -> (Type, Rc<Method>) {
    let definition = Definition::new(Name::new("julia!"), Category::Function, Vec::new());
    let callee = Type::named(definition.with_supertype(builtins().function.clone()), Vec::new());
    let body = Body::Source {
        function: inline.function.clone(),
        module: ModuleId::MAIN,
        captured_types: Vec::new(),
    };
    let method = cx.new_method(Some(callee.clone()), body, inline.function.span);
    cx.add_method(&callee, method.clone());
    (callee, method)
}

fn compile_entry(
    cx: &mut Inference,
    boundary: &mut Boundary,
    candidate: &Candidate,
) -> Result<state::Draft, Vec<Problem>> {
    let span = candidate.method.span;
    cx.world.focus = span;
    let plan = Arguments::plan(cx, boundary, candidate)
        .map_err(|problem| Vec::from_iter(problem.map(|p| *p)))?;
    size_names::set(plan.size_names.clone());
    let mut frame = Frame::new(cx, ModuleId::MAIN, Name::new(&candidate.name), span, &[]);
    let (arguments, parameter_count) = plan.bind(&mut frame);
    let callee = Value::singleton(candidate.callee.clone());
    let value = frame.call_from_rust(&callee, &arguments);
    if value.is_never()
        && let Some(thrown) = frame.certain_throw()
    {
        let note =
            format!("`{}` throws whatever its arguments, so it has no result", candidate.name);
        frame.problems.push(thrown.with_note(note));
    }
    if frame.cx.assumptions.are_disproved() {
        return Err(Vec::new());
    }
    let inner_problems = frame.problems.len();
    let has_result = !value.is_dead() && frame.problems.is_empty();
    let changed = match has_result && !plan.with_lists.is_empty() {
        true => lists::changed(&mut frame, &plan, &callee)
            .map_err(|why| extract::internal(span, &why))?,
        false => Vec::new(),
    };
    let replaced = Arguments::replaced(&frame, &arguments, &changed);
    let flattened = has_result.then(|| {
        let (result, leaves) = results::flatten(&mut frame, boundary, &candidate.name, &value)?;
        let written_back = plan.write_back(&mut frame, boundary, &arguments, &replaced)?;
        Some((result, Value::tuple(&[leaves, written_back])))
    });
    let Some((result, leaves)) = flattened.flatten().filter(|_| frame.problems.is_empty()) else {
        if value.is_never() && frame.problems.is_empty() {
            frame.error(format!("ErrorException: `{}` never returns", candidate.name));
        }
        if candidate.is_automatic
            && let Some(problem) = frame.problems.get_mut(inner_problems)
        {
            let note =
                "if Rust does not call it, list the functions that Rust does call in `export`";
            *problem = problem.clone().with_note(note);
        }
        return Err(frame.problems);
    };
    if frame.cx.assumptions.are_disproved() {
        return Err(Vec::new());
    }
    let (function, _) = frame.finish(leaves, parameter_count, &Abstract::new(Kind::Never));
    cx.output.functions.push(function);
    let id = FunctionId(cx.output.functions.len() as u32 - 1);
    let forms: Vec<(String, Form)> = plan.forms();
    let types = forms.iter().flat_map(|(_, form)| boundary.value_types(form));
    let parameters = types.map(|value_type| Parameter { value_type, role: Role::Plain }).collect();
    let returned = std::iter::once(&result).chain(replaced.iter().map(|&index| &forms[index].1));
    let results = returned.clone().flat_map(|form| boundary.value_types(form)).collect();
    let (handles, nested_results) = boundary.find_handles(returned);
    let (_, nested_parameters) = boundary.find_handles(forms.iter().map(|(_, form)| form));
    let signature = extract::Signature {
        name: candidate.name.clone(),
        parameters,
        results,
        handles,
        nestings: Nestings { parameters: nested_parameters, results: nested_results },
        sizes: plan.sizes,
    };
    cx.world.focus = span;
    let extract::Extracted { program, inferred_types, writes_globals } =
        extract::program(cx, id, signature, span)?;
    if nested::differentiates_on_host(&program) && !cx.assumptions.need(Finding::LayersOnHost) {
        return Err(Vec::new());
    }
    let entry = Entry {
        name: candidate.name.clone(),
        documentation: candidate.documentation.clone(),
        is_tentative: false,
        arguments: forms,
        result,
        replaced,
        inferred_types,
        program,
    };
    Ok(state::Draft { entry, function: id, writes_globals })
}
