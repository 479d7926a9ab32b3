//! Cuts what one function reaches out of a larger set of functions.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Action, Function, FunctionId, budget};

pub struct Cut {
    /// The root comes first.
    pub functions: Vec<Function>,
    pub globals: Vec<FunctionId>,
    /// What each function was called before.
    pub old_ids: Vec<FunctionId>,
}

pub fn cut_out(functions: &[Function], globals: &[FunctionId], root: FunctionId) -> Cut {
    let (old_ids, read) = reachable(functions, globals, root);
    let new_ids: FxHashMap<_, _> = old_ids.iter().copied().zip((0..).map(FunctionId)).collect();
    let mut functions: Vec<_> = old_ids.iter().map(|id| functions[id.index()].clone()).collect();
    for function in &mut functions {
        function.body.walk_mut(&mut |statement| match &mut statement.action {
            Action::Call(callee, _) => *callee = new_ids[callee],
            Action::Global(index) => *index = read.partition_point(|other| other < index) as u32,
            _ => {}
        });
    }
    let globals = read.iter().map(|&index| new_ids[&globals[index as usize]]).collect();
    Cut { functions, globals, old_ids }
}

/// The functions that `root` reaches, itself first, and the globals that they read, in order.
pub(super) fn reachable(
    functions: &[Function],
    globals: &[FunctionId],
    root: FunctionId,
) -> (Vec<FunctionId>, Vec<u32>) {
    let (mut found, mut read, mut seen) = (vec![root], Vec::new(), FxHashSet::from_iter([root]));
    let mut next = 0;
    while let Some(id) = found.get(next) {
        next += 1;
        functions[id.index()].body.walk(&mut |statement| {
            budget::spend(budget::STATEMENT);
            let callee = match statement.action {
                Action::Call(callee, _) => callee,
                Action::Global(index) => {
                    read.push(index);
                    globals[index as usize]
                }
                _ => return,
            };
            found.extend(seen.insert(callee).then_some(callee));
        });
    }
    read.sort_unstable();
    read.dedup();
    (found, read)
}
