//! Which arrays host code may look into, so that the others can stay on an accelerator.

use std::ops::BitOr;

use super::call_graph::CallGraph;
use super::regions::Plan;
use super::types::{SlotType, TypeId, Types};
use crate::{Action, ElementType, End, FunctionId, Operand, Primitive, Program, Statement};

/// A type may hold itself.
const MOST_LEVELS: usize = 8;

/// A set of element types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Elements(u32);

/// What some code does with the contents of arrays, its callees included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Touch {
    pub used: Elements,
    pub written: Elements,
    /// Whether it can come by arrays that are neither its operands nor in those cells.
    pub is_indirect: bool,
    pub calls_region: bool,
}

pub struct Touches {
    functions: Vec<Touch>,
}

impl Elements {
    pub fn of(element: ElementType) -> Self {
        Self(1 << element as u32)
    }

    pub fn contains(self, element: ElementType) -> bool {
        self.0 & Self::of(element).0 != 0
    }
}

impl BitOr for Touch {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            used: Elements(self.used.0 | other.used.0),
            written: Elements(self.written.0 | other.written.0),
            is_indirect: self.is_indirect || other.is_indirect,
            calls_region: self.calls_region || other.calls_region,
        }
    }
}

impl Touches {
    pub fn new(program: &Program, types: &Types, plan: &Plan) -> Self {
        let mut touches = Self { functions: vec![Touch::default(); program.functions.len()] };
        CallGraph::new(program).settle(|id| {
            let body = &program.functions[id.index()].body;
            let each = body.statements.iter().map(|it| touches.of_statement(types, plan, id, it));
            let touch = each.fold(Touch::of_end(&body.end), Touch::bitor);
            std::mem::replace(&mut touches.functions[id.index()], touch) != touch
        });
        touches
    }

    /// Of its body as host code.
    pub fn of_function(&self, id: FunctionId) -> Touch {
        self.functions[id.index()]
    }

    pub fn of_statement(
        &self,
        types: &Types,
        plan: &Plan,
        function: FunctionId,
        statement: &Statement,
    ) -> Touch {
        let is_reference = |slot| types.inside(types.of(function, Operand::Slot(slot))).is_some();
        let gives_reference = || statement.results.iter().copied().any(is_reference);
        let own = match &statement.action {
            Action::Call(callee, _) => {
                let calls_region = plan.regions.contains_key(callee);
                self.of_function(*callee) | Touch { calls_region, ..Touch::default() }
            }
            Action::Global(_) => Touch { is_indirect: gives_reference(), ..Touch::default() },
            Action::Primitive(primitive, operands) => {
                let operands: Vec<_> = operands.iter().map(|&it| types.of(function, it)).collect();
                Touch::of_primitive(types, primitive, &operands, gives_reference())
            }
            _ => Touch::default(),
        };
        statement.action.blocks().fold(own, |all, block| {
            let each =
                block.statements.iter().map(|it| self.of_statement(types, plan, function, it));
            each.fold(all | Touch::of_end(&block.end), Touch::bitor)
        })
    }
}

impl Touch {
    /// A message may quote a string.
    pub fn of_end(end: &End) -> Self {
        let quotes = matches!(end, End::Throw(_));
        let used = if quotes { Elements::of(ElementType::U8) } else { Elements::default() };
        Self { used, ..Self::default() }
    }

    fn of_primitive(
        types: &Types,
        primitive: &Primitive,
        operands: &[TypeId],
        gives_reference: bool,
    ) -> Self {
        use Primitive::*;
        let is_cell = |id| matches!(types.get(id), SlotType::Cell(_));
        let holds_references = |id| types.inside(id).and_then(|it| types.inside(it)).is_some();
        let (looked_into, is_indirect) = match primitive {
            Load => (&[][..], types.inside(operands[0]).is_some_and(is_cell)),
            Unbox { .. } | Recall { .. } => (&[][..], gives_reference),
            Elementwise(_)
            | Size(_)
            | Reshape { .. }
            | Pack
            | NewCell
            | Store
            | Box { .. }
            | SameStorage
            | Address
            | Identical => (&[][..], false),
            Read { .. } | Write { .. } | Resize { .. } if holds_references(operands[0]) => {
                (&[][..], gives_reference)
            }
            _ => (operands, operands.iter().copied().any(holds_references)),
        };
        let elements = |arrays: &[TypeId]| {
            let innermost = arrays.iter().filter_map(|&it| {
                std::iter::successors(types.inside(it), |&it| types.inside(it))
                    .take(MOST_LEVELS)
                    .last()
            });
            Elements(innermost.fold(0, |all, id| match types.get(id) {
                SlotType::Scalar(element) => all | Elements::of(element).0,
                SlotType::Undefined => all,
                SlotType::Array { .. } | SlotType::Cell(_) => u32::MAX,
            }))
        };
        let written = match primitive {
            CopyTies | Remember => looked_into,
            _ if primitive.writes() => looked_into.get(..1).unwrap_or_default(),
            _ => &[],
        };
        Self {
            used: elements(looked_into),
            written: elements(written),
            is_indirect,
            calls_region: false,
        }
    }
}
