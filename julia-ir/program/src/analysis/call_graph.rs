//! Who calls whom, among the functions that the entry and the globals reach.
//!
//! Two depth-first searches (Kosaraju's algorithm) order the functions and find the cycles. Each
//! visits a function once, and keeps its own stack, since chains of calls can be long.

use crate::{Action, Block, FunctionId, Program, SiteId};

pub struct CallGraph {
    /// The initialisers of the globals, then the entry.
    pub roots: Vec<FunctionId>,
    /// The reachable functions. Callees come before their callers, cycles aside.
    pub order: Vec<FunctionId>,
    /// Reading a global counts as a call of its initialiser.
    pub callees: Vec<Vec<Edge>>,
    pub callers: Vec<Vec<Edge>>,
    component: Vec<Option<FunctionId>>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// The function at the other end.
    pub function: FunctionId,
    pub site: Option<SiteId>,
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let count = program.functions.len();
        let mut graph = Self {
            roots: program.globals.iter().copied().chain([program.entry]).collect(),
            order: Vec::new(),
            callees: vec![Vec::new(); count],
            callers: vec![Vec::new(); count],
            component: vec![None; count],
        };
        graph.discover(program);
        graph.find_components();
        graph
    }

    /// Whether a call from `caller` to `callee` can lead back to `caller`.
    pub fn is_recursive(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.component[caller.index()] == self.component[callee.index()]
    }

    /// Updates every function, and again whenever `update` has returned true for a callee.
    /// Without recursion that is once each.
    pub fn settle(&self, mut update: impl FnMut(FunctionId) -> bool) {
        let mut stale = vec![true; self.callers.len()];
        while self.order.iter().any(|id| stale[id.index()]) {
            for &id in &self.order {
                if std::mem::take(&mut stale[id.index()]) && update(id) {
                    for caller in &self.callers[id.index()] {
                        stale[caller.function.index()] = true;
                    }
                }
            }
        }
    }

    fn discover(&mut self, program: &Program) {
        let mut seen = vec![false; program.functions.len()];
        let mut stack: Vec<_> = self.roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((id, finished)) = stack.pop() {
            if finished {
                self.order.push(id);
            } else if !std::mem::replace(&mut seen[id.index()], true) {
                stack.push((id, true));
                let callees = &mut self.callees[id.index()];
                collect_calls(program, &program.functions[id.index()].body, None, callees);
                for edge in callees {
                    self.callers[edge.function.index()].push(Edge { function: id, ..*edge });
                    stack.push((edge.function, false));
                }
            }
        }
    }

    fn find_components(&mut self) {
        for &leader in self.order.iter().rev() {
            let mut stack = vec![leader];
            while let Some(id) = stack.pop() {
                if self.component[id.index()].is_none() {
                    self.component[id.index()] = Some(leader);
                    stack.extend(self.callers[id.index()].iter().map(|edge| edge.function));
                }
            }
        }
    }
}

fn collect_calls(program: &Program, block: &Block, outer: Option<SiteId>, calls: &mut Vec<Edge>) {
    for statement in &block.statements {
        let site = statement.site.or(outer);
        match &statement.action {
            Action::Primitive(..) => {}
            &Action::Call(function, _) => calls.push(Edge { function, site }),
            &Action::Global(index) => {
                calls.push(Edge { function: program.globals[index as usize], site });
            }
            action => action.blocks().for_each(|inner| collect_calls(program, inner, site, calls)),
        }
    }
}
