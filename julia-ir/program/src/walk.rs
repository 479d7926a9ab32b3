//! Visits the statements of a block, however deeply they nest.

use crate::{Action, Block, Primitive, Program, Statement};

impl Action {
    /// The blocks directly inside this action, in the order in which they are written.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (first, second) = match self {
            Self::Primitive(..) | Self::Call(..) | Self::Global(_) => (None, None),
            Self::If { then_block, else_block, .. } => (Some(then_block), Some(else_block)),
            Self::Scope { body, .. } => (Some(body), None),
            Self::Try { body, handler, .. } => (Some(body), Some(handler)),
            Self::Loop(looped) => (Some(&looped.condition), Some(&looped.body)),
            Self::Map(map) => (Some(&map.body), None),
        };
        first.into_iter().chain(second)
    }

    /// Like [`Self::blocks`].
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (first, second) = match self {
            Self::Primitive(..) | Self::Call(..) | Self::Global(_) => (None, None),
            Self::If { then_block, else_block, .. } => (Some(then_block), Some(else_block)),
            Self::Scope { body, .. } => (Some(body), None),
            Self::Try { body, handler, .. } => (Some(body), Some(handler)),
            Self::Loop(looped) => (Some(&mut looped.condition), Some(&mut looped.body)),
            Self::Map(map) => (Some(&mut map.body), None),
        };
        first.into_iter().chain(second)
    }
}

impl Block {
    /// Visits each statement before those inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        for statement in &self.statements {
            visit(statement);
            for block in statement.action.blocks() {
                block.walk(visit);
            }
        }
    }

    /// Like [`Self::walk`].
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Statement)) {
        for statement in &mut self.statements {
            visit(statement);
            for block in statement.action.blocks_mut() {
                block.walk_mut(visit);
            }
        }
    }
}

impl Program {
    pub fn uses(&self, is_sought: impl Fn(&Primitive) -> bool) -> bool {
        let mut is_used = false;
        for function in &self.functions {
            function.body.walk(&mut |statement| {
                is_used |= matches!(&statement.action, Action::Primitive(it, _) if is_sought(it));
            });
        }
        is_used
    }
}
