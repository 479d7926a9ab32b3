//! Turns the globals that a region reads into arguments, where it may not compute them itself.

use rustc_hash::FxHashMap;

use super::types::Types;
use crate::{Action, Block, Function, FunctionId, Operand, Program, Slot};

/// The functions that `root` calls, itself first, and the globals that they read. After its own
/// arguments, the root takes the results of those globals.
pub fn with_globals_passed(
    whole: &Program,
    types: &Types,
    root: FunctionId,
) -> (Vec<Function>, Vec<u32>) {
    let (mut old_ids, mut new_ids) = (vec![root], FxHashMap::from_iter([(root, FunctionId(0))]));
    let (mut functions, mut globals) = (Vec::<Function>::new(), Vec::new());
    let (mut calls, mut readers) = (Vec::new(), Vec::new());
    while let Some(old_id) = old_ids.get(functions.len()) {
        let (own, mut function) = (functions.len(), whole.functions[old_id.index()].clone());
        function.body.walk_mut(&mut |statement| match &mut statement.action {
            Action::Call(callee, _) => {
                *callee = *new_ids.entry(*callee).or_insert_with(|| {
                    old_ids.push(*callee);
                    FunctionId(old_ids.len() as u32 - 1)
                });
                calls.push((own, callee.index()));
            }
            Action::Global(index) => {
                globals.extend((!globals.contains(index)).then_some(*index));
                readers.push(own);
            }
            _ => {}
        });
        functions.push(function);
    }
    let mut takes_them = vec![false; functions.len()];
    while let Some(reader) = readers.pop() {
        if !std::mem::replace(&mut takes_them[reader], true) {
            readers.extend(calls.iter().filter(|call| call.1 == reader).map(|call| call.0));
        }
    }
    let (mut offsets, mut count) = (FxHashMap::default(), 0);
    for &index in &globals {
        offsets.insert(index, count);
        count += types.results(whole.globals[index as usize]).count() as u32;
    }
    for (function, _) in functions.iter_mut().zip(&takes_them).filter(|it| *it.1) {
        let first = function.parameter_count;
        let moved = |slot: u32| Slot(if slot < first { slot } else { slot + count });
        let mut renamed: Vec<_> = (0..function.slot_count).map(moved).collect();
        remove_reads(&mut function.body, &mut |index, results| {
            for (result, slot) in results.iter().zip(first + offsets[&index]..) {
                renamed[result.index()] = Slot(slot);
            }
        });
        function.body.each_slot(&mut |slot| *slot = renamed[slot.index()]);
        function.body.walk_mut(&mut |statement| match &mut statement.action {
            Action::Call(callee, arguments) if takes_them[callee.index()] => {
                arguments.extend((first..first + count).map(|slot| Operand::Slot(Slot(slot))));
            }
            _ => {}
        });
        function.parameter_count += count;
        function.slot_count += count;
    }
    (functions, globals)
}

fn remove_reads(block: &mut Block, note: &mut impl FnMut(u32, &[Slot])) {
    block.statements.retain_mut(|statement| {
        statement.action.blocks_mut().for_each(|inner| remove_reads(inner, note));
        let Action::Global(index) = statement.action else { return true };
        note(index, &statement.results);
        false
    });
}
