//! Moves each loop that asks for threads into a function of its own, which a thread can call.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Action, Block, End, Function, FunctionId, Label, Operand, Program, Scalar, Slot, Statement,
};

/// The new program and its new functions, if it has such a loop. Each is one loop, and takes what that
/// uses, and then its first and last trip.
pub fn outline_threaded_loops(program: &Program) -> Option<(Program, Vec<FunctionId>)> {
    let mut has_any = false;
    for function in &program.functions {
        function
            .body
            .walk(&mut |it| has_any |= matches!(&it.action, Action::Loop(it) if it.is_threaded));
    }
    let mut program = has_any.then(|| program.clone())?;
    let (count, mut outlined) = (program.functions.len(), Vec::new());
    for function in &mut program.functions {
        function.body.walk_mut(&mut |statement| {
            if let Some((function, arguments)) = outline(statement) {
                statement.action =
                    Action::Call(FunctionId((count + outlined.len()) as u32), arguments);
                outlined.push(function);
            }
        });
    }
    program.functions.extend(outlined);
    let ids = (count as u32..program.functions.len() as u32).map(FunctionId).collect();
    Some((program, ids))
}

fn outline(statement: &Statement) -> Option<(Function, Vec<Operand>)> {
    let Action::Loop(looped) = &statement.action else { return None };
    if !looped.is_threaded || !stays_within(&looped.body, &mut vec![looped.repeat]) {
        return None;
    }
    let (mut looped, results) = (looped.clone(), statement.results.clone());
    let [Statement { action: Action::Primitive(_, test), .. }] =
        &mut looped.condition.statements[..]
    else {
        return None;
    };
    let [first, last] = [1, 0].map(|back| Slot(u32::MAX - back));
    let count = std::mem::replace(test.get_mut(1)?, Operand::Slot(last));
    looped.initial = vec![Operand::Slot(first)];
    let end = End::Jump(Label::RETURN, results.iter().copied().map(Operand::Slot).collect());
    let statement = Statement { results, action: Action::Loop(looped), site: statement.site };
    let mut body = Block { statements: vec![statement], end };

    let mut defined = FxHashSet::from_iter([first, last]);
    body.walk(&mut |statement| {
        defined.extend(&statement.results);
        match &statement.action {
            Action::Loop(inner) => defined.extend(&inner.carried),
            Action::Map(map) => defined.extend(&map.indices),
            _ => {}
        }
    });
    let mut free = Vec::new();
    body.each_slot(&mut |slot| {
        free.extend((!defined.contains(slot) && !free.contains(slot)).then_some(*slot))
    });
    let mut renamed: FxHashMap<_, _> = free.iter().copied().chain([first, last]).zip(0..).collect();
    let parameter_count = renamed.len() as u32;
    body.each_slot(&mut |slot| {
        let next = renamed.len() as u32;
        *slot = Slot(*renamed.entry(*slot).or_insert(next));
    });
    let arguments =
        free.into_iter().map(Operand::Slot).chain([Operand::Constant(Scalar::int(1)), count]);
    Some((
        Function { parameter_count, slot_count: renamed.len() as u32, body },
        arguments.collect(),
    ))
}

/// Whether it jumps only to these labels, and to its own.
fn stays_within(block: &Block, labels: &mut Vec<Label>) -> bool {
    let is_inside = |statement: &Statement| {
        match &statement.action {
            Action::If { label, .. } | Action::Scope { label, .. } | Action::Try { label, .. } => {
                labels.push(*label)
            }
            Action::Loop(inner) => labels.extend([inner.test, inner.repeat, inner.leave]),
            Action::Map(map) => labels.push(map.label),
            Action::Primitive(..) | Action::Call(..) | Action::Global(_) => {}
        }
        statement.action.blocks().all(|inner| stays_within(inner, labels))
    };
    block.statements.iter().all(is_inside)
        && !matches!(&block.end, End::Jump(label, _) if !labels.contains(label))
}
