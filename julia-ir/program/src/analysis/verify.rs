//! Checks, in one pass over each function, the rules that every later pass relies on:
//!
//! - a slot is defined once, and used only after that and in its scope;
//! - a label is unique in its function, and jumped to only from inside its construct, and never
//!   from a loop's condition or a map's body to somewhere outside;
//! - jumps, calls, globals and the entry agree on the number of values;
//! - a primitive has a possible number of operands and results;
//! - every function, global, size and site that is named exists.

use super::width;
use crate::budget;
use crate::{
    Action, Block, Elementwise, End, Format, Function, FunctionId, Label, Operand, Piece,
    Primitive, Program, SiteId, Slot, Statement,
};
use rustc_hash::FxHashSet;

type Check = Result<(), String>;

/// Says which rule the program breaks first, and in which function.
pub fn verify(program: &Program, site_count: usize) -> Check {
    let returns: Vec<_> = program.functions.iter().map(|it| it.body.return_count()).collect();
    let signatures = Signatures { program, returns, site_count };
    let parameters = program.parameters.iter().map(|it| width(it.value_type) as usize).sum();
    let results = program.results.iter().map(|&it| width(it) as usize).sum();
    (signatures.check(program.entry, parameters, Some(results)))
        .map_err(|error| format!("the entry: {error}"))?;
    for (index, &global) in program.globals.iter().enumerate() {
        signatures.check(global, 0, None).map_err(|error| format!("global {index}: {error}"))?;
    }
    for (index, size) in program.sizes.iter().enumerate() {
        let rank = program.parameters.get(size.parameter).and_then(|it| it.value_type.rank);
        if rank.is_none_or(|rank| size.dimension >= rank) {
            return Err(format!("size {index} is not a dimension of a parameter"));
        }
    }
    for (index, function) in program.functions.iter().enumerate() {
        check_function(&signatures, function, signatures.returns[index].unwrap_or(0))
            .map_err(|error| format!("function {index}: {error}"))?;
    }
    Ok(())
}

fn count(what: &str, found: usize, expected: usize) -> Check {
    if found == expected { Ok(()) } else { Err(format!("{what}: {found}, not {expected}")) }
}

struct Signatures<'a> {
    program: &'a Program,
    /// A function that never returns suits any number of results.
    returns: Vec<Option<usize>>,
    site_count: usize,
}

impl Signatures<'_> {
    fn check(&self, id: FunctionId, arguments: usize, results: Option<usize>) -> Check {
        let function = self.program.functions.get(id.index());
        let function = function.ok_or_else(|| format!("{id:?} does not exist"))?;
        let returns = results.zip(self.returns[id.index()]);
        count("arguments", arguments, function.parameter_count as usize)
            .and(returns.map_or(Ok(()), |(found, expected)| count("results", found, expected)))
            .map_err(|error| format!("{id:?} is used with the wrong number of {error}"))
    }
}

fn check_function(signatures: &Signatures, function: &Function, returns: usize) -> Check {
    let mut checker = Checker {
        signatures,
        slots: vec![State::Undefined; function.slot_count as usize],
        visible: Vec::new(),
        labels: vec![(Label::RETURN, returns)],
        declared: FxHashSet::from_iter([Label::RETURN]),
    };
    (0..function.parameter_count).try_for_each(|slot| checker.define(&[Slot(slot)]))?;
    checker.block(&function.body)
}

#[derive(Clone, Copy)]
enum State {
    Undefined,
    Visible,
    OutOfScope,
}

struct Checker<'a> {
    signatures: &'a Signatures<'a>,
    slots: Vec<State>,
    /// In the order of definition.
    visible: Vec<Slot>,
    /// The labels in scope, each with the number of values that it takes.
    labels: Vec<(Label, usize)>,
    declared: FxHashSet<Label>,
}

impl Checker<'_> {
    fn define(&mut self, slots: &[Slot]) -> Check {
        for &slot in slots {
            match self.slots.get_mut(slot.index()) {
                Some(state @ State::Undefined) => *state = State::Visible,
                Some(_) => return Err(format!("{slot:?} is defined twice")),
                None => return Err(format!("{slot:?} is beyond the slot count")),
            }
            self.visible.push(slot);
        }
        Ok(())
    }

    fn hide_from(&mut self, first: usize) {
        for slot in self.visible.drain(first..) {
            self.slots[slot.index()] = State::OutOfScope;
        }
    }

    fn operands(&self, operands: &[Operand]) -> Check {
        budget::spend(budget::STATEMENT + operands.len());
        for operand in operands {
            match operand {
                Operand::Slot(slot) => match self.slots.get(slot.index()) {
                    Some(State::Visible) => {}
                    Some(State::OutOfScope) => return Err(format!("{slot:?} is out of scope")),
                    _ => return Err(format!("{slot:?} is used before it is defined")),
                },
                Operand::Size(size) if size.index() >= self.signatures.program.sizes.len() => {
                    return Err(format!("{size:?} does not exist"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn site(&self, site: Option<SiteId>) -> Check {
        match site {
            Some(site) if site.index() >= self.signatures.site_count => {
                Err(format!("{site:?} does not exist"))
            }
            _ => Ok(()),
        }
    }

    fn block(&mut self, block: &Block) -> Check {
        let outer = self.visible.len();
        block.statements.iter().try_for_each(|statement| self.statement(statement))?;
        match &block.end {
            End::Jump(label, operands) => {
                let target = self.labels.iter().rev().find(|(open, _)| open == label);
                let &(_, expected) = target.ok_or_else(|| format!("{label:?} is out of scope"))?;
                count("values", operands.len(), expected).map_err(|error| {
                    format!("a jump to {label:?} has the wrong number of {error}")
                })?;
                self.operands(operands)?;
            }
            End::Throw(throw) => {
                self.site(throw.site)?;
                for piece in &throw.message {
                    if let Piece::Value(operand) = piece {
                        self.operands(&[*operand])?;
                    }
                }
            }
            End::Unreachable => {}
        }
        self.hide_from(outer);
        Ok(())
    }

    /// Checks `blocks`, from which a jump to one of `labels` passes `values` values.
    fn labelled(&mut self, labels: &[Label], values: usize, blocks: &[&Block]) -> Check {
        let outer = self.labels.len();
        for &label in labels {
            if !self.declared.insert(label) {
                return Err(format!("{label:?} is declared twice"));
            }
            self.labels.push((label, values));
        }
        blocks.iter().try_for_each(|block| self.block(block))?;
        self.labels.truncate(outer);
        Ok(())
    }

    /// Checks a block that may be left only through `label`.
    fn sealed(&mut self, label: Label, values: usize, block: &Block) -> Check {
        let outer = std::mem::take(&mut self.labels);
        self.labelled(&[label], values, &[block])?;
        self.labels = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Check {
        self.site(statement.site)?;
        let (results, outer) = (statement.results.len(), self.visible.len());
        match &statement.action {
            Action::Primitive(primitive, operands) => {
                self.operands(operands)?;
                let (operands_fit, expected) = arity(primitive, operands.len());
                if !operands_fit {
                    return Err(format!("{primitive:?} cannot take {} operands", operands.len()));
                }
                count("results", results, expected)
                    .map_err(|error| format!("{primitive:?} has the wrong number of {error}"))?;
            }
            Action::Call(callee, arguments) => {
                self.operands(arguments)?;
                self.signatures.check(*callee, arguments.len(), Some(results))?;
            }
            Action::Global(index) => {
                let global = self.signatures.program.globals.get(*index as usize);
                let global = global.ok_or_else(|| format!("global {index} does not exist"))?;
                self.signatures.check(*global, 0, Some(results))?;
            }
            Action::If { label, condition, then_block, else_block } => {
                self.operands(&[*condition])?;
                self.labelled(&[*label], results, &[then_block, else_block])?;
            }
            Action::Scope { label, body } => self.labelled(&[*label], results, &[body])?,
            Action::Try { label, body, handler } => {
                self.labelled(&[*label], results, &[body, handler])?;
            }
            Action::Loop(looped) => {
                count("initial values of a loop", looped.initial.len(), looped.carried.len())?;
                count("results of a loop", results, looped.carried.len())?;
                self.operands(&looped.initial)?;
                self.define(&looped.carried)?;
                self.sealed(looped.test, 1, &looped.condition)?;
                self.labelled(&[looped.repeat, looped.leave], results, &[&looped.body])?;
            }
            Action::Map(map) => {
                count("indices of a map", map.indices.len(), map.sizes.len())?;
                count("results of a map", results, map.elements.len())?;
                self.operands(&map.sizes)?;
                self.define(&map.indices)?;
                self.sealed(map.label, results, &map.body)?;
            }
        }
        self.hide_from(outer);
        self.define(&statement.results)
    }
}

/// Whether the primitive can take this many operands, and how many results it has.
fn arity(primitive: &Primitive, operands: usize) -> (bool, usize) {
    use Primitive::*;
    match primitive {
        Elementwise(operation) => (operands == elementwise_operands(*operation), 1),
        Allocate(_) | Box { .. } | Big(_) => (true, 1),
        Unbox { parts, .. } => (operands == 1, *parts),
        Catch(_) => (operands == 0, 2),
        Ask { .. } => (true, 3),
        Accumulate | HighProduct => (operands == 2, 1),
        WideQuotient => (operands == 3, 1),
        IsDebugging | IsHost => (operands == 0, 1),
        Rethrow => (operands == 1, 0),
        LocalTape | ExpectsReal => (operands == 0, 0),
        RandomState | Entropy | Thrown | ReplicaCount | ReplicaIndex => (operands == 0, 1),
        Text(formats) => (operands == formats.iter().map(Format::operand_count).sum(), 1),
        Size(_) | Copy | Join { .. } | Cholesky | NewCell | Load | Address => (operands == 1, 1),
        MatrixProduct | SortPermutation | TriangularSolve { .. } | Identical | IsNew => {
            (operands == 2, 1)
        }
        Reshape { .. } | Pack | Read { .. } | Concatenate { .. } | Reduce(_) => (operands >= 1, 1),
        SameStorage => (operands >= 2, 1),
        CopyTies => (operands.is_multiple_of(2), 0),
        Remember => (operands >= 2, 0),
        Recall { parts } => (operands == 2, *parts),
        Convolution => (operands % 5 == 3, 1),
        ReduceWindow(_) => (operands % 4 == 1, 1),
        Watch | Placeholder | Seed | Detach | Ignore | CrossReplicaSum => (operands == 1, 1),
        Backward { outputs } => (operands >= 2 * outputs, operands.saturating_sub(2 * outputs)),
        Attention => (matches!(operands, 5 | 6), 1),
        CustomRule => (operands >= 2 && operands.is_multiple_of(2), 1),
        Fourier => (operands == 2, 2),
        HasLapack => (operands == 1, 1),
        Lapack { written, .. } => ((1..=operands).contains(written), *written),
        Host(call) => (operands == call.operand_count(), call.result_count()),
        Write { .. } | Scatter { .. } => (operands >= 2, 0),
        Overwrite | Store | Resize { .. } => (operands == 2, 0),
    }
}

fn elementwise_operands(operation: Elementwise) -> usize {
    match operation {
        Elementwise::Unary(_) | Elementwise::Convert(_) | Elementwise::Bitcast(_) => 1,
        Elementwise::Binary(_) | Elementwise::Compare(_) => 2,
        Elementwise::Select => 3,
    }
}
