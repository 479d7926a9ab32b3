//! Global variables, and the statements at top level that assign them.

use std::rc::Rc;

use super::{Age, Binding, ModuleId, TopLevel, World};
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::tree::Statement;

#[derive(Clone)]
pub struct Step {
    pub statement: Rc<Statement>,
    pub module: ModuleId,
    /// While it runs. What it assigns has its new value from the next age on.
    pub age: Age,
}

/// Also a constant.
pub struct Variable {
    pub name: Name,
    pub module: ModuleId,
    /// Indices into [`World::steps`], in ascending order.
    pub assignments: Vec<usize>,
    /// A function assigns it.
    pub is_shared: bool,
    is_const: bool,
}

impl World {
    pub(super) fn install_statement(&mut self, module: ModuleId, statement: Rc<Statement>) {
        let (is_user, span) = (self.module(module).is_user, statement.span());
        let age = if is_user { self.age.next() } else { Age::default() };
        if is_user {
            self.age = age.next();
        }
        self.is_script |= is_user && !statement.is_plain;
        for &name in &statement.variables {
            let Some(index) = self.variable(module, name, statement.is_const, span) else {
                continue;
            };
            let variable = &mut self.variables[index];
            self.is_script |= is_user && !variable.assignments.is_empty();
            variable.assignments.push(self.steps.len());
            if is_user && variable.assignments.len() == 1 {
                self.top_level.push(TopLevel { name, span });
            }
        }
        self.steps.push(Step { statement, module, age });
    }

    pub fn is_variable(&self, module: ModuleId, name: Name) -> bool {
        matches!(self.module(module).bindings.get(&name), Some(Binding::Variable(_)))
    }

    pub(super) fn share(&mut self, module: ModuleId, name: Name, span: Span) {
        if let Some(index) = self.variable(module, name, false, span) {
            self.variables[index].is_shared = true;
        }
    }

    /// The variable that an assignment is to, unless the name cannot be assigned.
    fn variable(
        &mut self,
        module: ModuleId,
        name: Name,
        is_const: bool,
        span: Span,
    ) -> Option<usize> {
        let what = match self.module(module).bindings.get(&name) {
            Some(&Binding::Variable(index)) if is_const || !self.variables[index].is_const => {
                return Some(index);
            }
            Some(Binding::Variable(_)) => "a constant",
            Some(Binding::Function(_)) => "a function",
            Some(Binding::Type(..) | Binding::BuiltinType(_)) => "a type",
            Some(Binding::Module(_)) => "a module",
            Some(Binding::Imported(..) | Binding::Missing(_)) => "imported",
            None => {
                let assignments = Vec::new();
                self.variables.push(Variable {
                    name,
                    module,
                    assignments,
                    is_shared: false,
                    is_const,
                });
                self.bind(module, name, Binding::Variable(self.variables.len() - 1));
                return Some(self.variables.len() - 1);
            }
        };
        let message = format!("ErrorException: `{name}` is {what}, so it cannot be assigned");
        self.problems.push(Problem::new(span, message).with_help("use another name"));
        None
    }
}
