//! Gives a program to the statements at top level, and lets the entries that need their globals share
//! them. Any other entry computes the constants that it reads, and so can be one module.

use julia_program::{
    Action, Block, ElementType, End, Function, FunctionId, HostNeed, Label, Nested, Operand,
    Parameter, Piece, Primitive, Program, Reason, Scalar, Slot, StateUse, Statement, Throw,
};

use super::extract::cut_out;
use crate::analysis;
use crate::infer::{Inference, Repetition};
use crate::interface::Entry;

/// An entry whose program is still on its own.
pub struct Draft {
    pub entry: Entry,
    /// As inference numbers it.
    pub function: FunctionId,
    pub writes_globals: bool,
}

/// The program of the statements, unless each call may as well compute what it needs. An inline block
/// is run anew each time, so its entry runs them. The error is a rule that a program breaks.
pub fn share(
    cx: &mut Inference,
    drafts: &mut [Draft],
    is_inline: bool,
) -> Result<Option<Program>, String> {
    let once = if is_inline { Repetition::Anything } else { Repetition::RandomNumbers };
    let statements = cx.output.statements.clone();
    let is_script = cx.world.is_script && !statements.is_empty();
    let is_plain = statements.iter().all(|it| it.1 == Repetition::Nothing);
    if is_plain && !is_script && drafts.iter().all(|draft| !draft.writes_globals) {
        return Ok(None);
    }
    let (whole, old_ids) = joined(cx, drafts.iter());
    let new_id = |old: FunctionId| old_ids.iter().position(|&it| it == old).unwrap_or_default();
    let kept = statements.iter().filter(|it| it.1 >= once);
    let kept: Vec<_> =
        kept.map(|it| FunctionId(new_id(cx.output.globals[it.0 as usize]) as u32)).collect();
    let reaches = analysis::reaching_state(&whole, &kept)?;
    if !reaches[whole.entry.index()] && !is_script {
        return Ok(None);
    }
    let mut sharing: Vec<_> =
        drafts.iter_mut().filter(|it| is_inline || reaches[new_id(it.function)]).collect();
    let (shared, old_ids) = joined(cx, sharing.iter().map(|it| &**it));
    let need = HostNeed { reason: Reason::KeepsState, site: None };
    for Draft { entry: Entry { program, .. }, function, .. } in &mut sharing {
        let position = old_ids.iter().position(|it| it == function).unwrap_or_default();
        (program.functions, program.entry) =
            (shared.functions.clone(), FunctionId(position as u32));
        program.globals = [&shared.globals[..], &[shared.entry]].concat();
        program.state = if is_inline { StateUse::Starts } else { StateUse::Resumes };
        if program.host_needs.iter().all(|it| it.reason != need.reason) {
            program.host_needs.insert(0, need);
        }
        finish(cx, program)?;
    }
    let (name, host_needs) = ("top level".into(), vec![need]);
    let mut program = Program { name, state: StateUse::Starts, host_needs, ..shared };
    finish(cx, &mut program)?;
    Ok((!is_inline).then_some(program))
}

fn finish(cx: &Inference, program: &mut Program) -> Result<(), String> {
    // Only functions that this program never runs read the sizes of another's arguments.
    let count = program.sizes.len();
    for function in &mut program.functions {
        function.body.each_operand(&mut |operand| {
            if matches!(operand, Operand::Size(size) if size.index() >= count) {
                *operand = Operand::Constant(Scalar::int(0));
            }
        });
    }
    analysis::remove_dead_code(program);
    analysis::verify(program, cx.output.sites.len())
}

/// All the statements, under an entry that shows how these entries are called but calls none.
fn joined<'a>(
    cx: &mut Inference,
    drafts: impl Iterator<Item = &'a Draft>,
) -> (Program, Vec<FunctionId>) {
    let mut writer = Writer::default();
    for &(index, _) in &cx.output.statements {
        let function = &cx.output.functions[cx.output.globals[index as usize].index()];
        writer.push(Action::Global(index), function.body.return_count().unwrap_or(0));
    }
    for Draft { entry: Entry { program, .. }, function, .. } in drafts {
        let mut arguments = Vec::new();
        for (position, Parameter { value_type: ty, .. }) in program.parameters.iter().enumerate() {
            let levels = Nested::levels(&program.nestings.parameters, position, ty);
            let parts = 0..ty.element.part_count();
            arguments.extend(parts.map(|_| writer.example(ty.element.real(), levels)));
        }
        let count = program.results.iter().map(|it| it.element.part_count()).sum();
        writer.push(Action::Call(*function, arguments), count);
    }
    let (label, condition) = (Label(1), Operand::Constant(Scalar::bool(false)));
    let ending = |statements, label| Block { statements, end: End::Jump(label, Vec::new()) };
    // No call is dead code, so all the programs keep the same functions, and lay out values alike.
    let message =
        (0..writer.slot_count).map(|slot| Piece::Value(Operand::Slot(Slot(slot)))).collect();
    let end = End::Throw(Throw { exception: String::new(), message, site: None });
    let (then_block, else_block) =
        (Block { statements: writer.statements, end }, ending(Vec::new(), label));
    let action = Action::If { label, condition, then_block, else_block };
    let body = ending(vec![Statement { results: Vec::new(), action, site: None }], Label::RETURN);
    cx.output.functions.push(Function { parameter_count: 0, slot_count: writer.slot_count, body });
    cut_out(cx, FunctionId(cx.output.functions.len() as u32 - 1))
}

#[derive(Default)]
struct Writer {
    statements: Vec<Statement>,
    slot_count: u32,
}

impl Writer {
    fn push(&mut self, action: Action, count: usize) {
        let results = (self.slot_count..).take(count).map(Slot).collect();
        self.slot_count += count as u32;
        self.statements.push(Statement { results, action, site: None });
    }

    fn example(&mut self, element: ElementType, levels: &[usize]) -> Operand {
        let Some((&rank, inner)) = levels.split_first() else {
            return Operand::Constant(Scalar::zero(element));
        };
        let sizes = vec![Operand::Constant(Scalar::int(1)); rank];
        if inner.is_empty() {
            return self.primitive(Primitive::Allocate(element), sizes);
        }
        let first = self.example(element, inner);
        let vector = self.primitive(Primitive::Pack, vec![first]);
        self.primitive(
            Primitive::Reshape { inner: inner.iter().sum() },
            [vec![vector], sizes].concat(),
        )
    }

    fn primitive(&mut self, primitive: Primitive, operands: Vec<Operand>) -> Operand {
        self.push(Action::Primitive(primitive, operands), 1);
        Operand::Slot(Slot(self.slot_count - 1))
    }
}
