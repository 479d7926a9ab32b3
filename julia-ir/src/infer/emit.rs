//! Writes statements of the typed program, folding what is already known.

use julia_program::{
    Action, BinaryOp, Block, Comparison, Elementwise, End, Function, FunctionId, Label, Operand,
    Piece, Primitive, SiteId, SizeId, Slot, Statement, Throw,
};

use super::Frame;
use super::fold::{simplify, size_arithmetic};
use super::frame::operands;
use crate::budget;
use crate::polynomial::Polynomial;
use crate::problem::Problem;
use crate::value::{Abstract, Kind, TextPart, Value, format};

/// Straight-line functions of the prelude up to this length are copied into their callers.
const MAX_INLINED_STATEMENTS: usize = 10;

impl Frame<'_> {
    fn site(&mut self) -> Option<SiteId> {
        let sites = &mut self.cx.output.sites;
        if self.is_user && sites.last() != Some(&(self.span, self.name)) {
            sites.push((self.span, self.name));
        }
        self.is_user.then(|| SiteId(sites.len() as u32 - 1))
    }

    pub(super) fn push(&mut self, results: Vec<Slot>, action: Action) {
        budget::spend(budget::STATEMENT);
        use BinaryOp::{Add, Multiply, Subtract};
        if let Action::Primitive(Primitive::Elementwise(Elementwise::Binary(op)), inputs) = &action
            && matches!(op, Add | Subtract | Multiply)
        {
            self.arithmetic.insert(results[0], (*op, inputs[0], inputs[1]));
        }
        let site = self.site();
        self.statements.push(Statement { results, action, site });
    }

    /// Emits a primitive with `count` results.
    pub fn primitive(
        &mut self,
        primitive: Primitive,
        inputs: Vec<Operand>,
        count: usize,
    ) -> Vec<Operand> {
        let results = self.fresh_slots(count);
        let outputs = operands(&results);
        self.push(results, Action::Primitive(primitive, inputs));
        outputs
    }

    /// Applies `op` to scalars of the types that it takes.
    pub fn elementwise(&mut self, op: Elementwise, inputs: &[Value]) -> Value {
        let types: Option<Vec<_>> = inputs.iter().map(|input| input.known.element_type()).collect();
        let Some(element) = types.and_then(|types| op.result_type(&types)) else {
            let types: Vec<_> = inputs.iter().map(|input| input.julia_type().to_string()).collect();
            return self.error(format!("TypeError: {op:?} does not take ({})", types.join(", ")));
        };
        let constants: Option<Vec<_>> = inputs.iter().map(Value::as_constant).collect();
        if let Some(folded) = constants.and_then(|constants| op.evaluate(&constants)) {
            return Value::of(Kind::Constant(folded));
        }
        if let Some(simpler) = simplify(op, inputs) {
            return simpler;
        }
        let known = match size_arithmetic(op, inputs) {
            Some(size) => Abstract::from_extent(Some(size)),
            None => Abstract::scalar(element),
        };
        let inputs = inputs.iter().map(Value::operand).collect();
        let leaves = match known.leaf_count() {
            0 => Vec::new(),
            _ => self.primitive(Primitive::Elementwise(op), inputs, 1),
        };
        Value::new(known, leaves)
    }

    pub fn equals(&mut self, left: Value, right: Value) -> Value {
        self.elementwise(Elementwise::Compare(Comparison::Equal), &[left, right])
    }

    /// Computes `polynomial`, whose variables are the `Int64`s that `variable` gives.
    pub(super) fn evaluate_polynomial(
        &mut self,
        polynomial: &Polynomial,
        variable: impl Fn(u32) -> Value,
    ) -> Value {
        let mut sum = Value::int(0);
        for (factors, coefficient) in polynomial.terms() {
            let term = factors.iter().fold(Value::int(coefficient), |product, &factor| {
                self.elementwise(
                    Elementwise::Binary(BinaryOp::Multiply),
                    &[product, variable(factor)],
                )
            });
            sum = self.elementwise(Elementwise::Binary(BinaryOp::Add), &[sum, term]);
        }
        sum
    }

    pub fn size_value(&mut self, size: &Polynomial) -> Value {
        self.evaluate_polynomial(size, |variable| {
            let known = Abstract::from_extent(Some(Polynomial::variable(variable)));
            Value::new(known, [Operand::Size(SizeId(variable))])
        })
    }

    /// Ends the block by throwing. `message` is a string.
    pub fn throw(&mut self, exception: &str, message: &Value) -> Value {
        let mut leaves = message.leaves.iter().copied();
        let mut piece = |part: &TextPart| {
            let own: Vec<_> = leaves.by_ref().take(part.leaf_count()).map(Piece::Value).collect();
            let text = |text: &str| Piece::Text(text.into());
            match (part, &own[..]) {
                (TextPart::Literal(literal) | TextPart::Unprintable(literal), _) => {
                    vec![text(literal)]
                }
                // The status has room for a few numbers only.
                (TextPart::Shown(value), _) if matches!(value.kind(), Kind::Array { .. }) => {
                    vec![text(&value.show())]
                }
                (TextPart::Number(value) | TextPart::Shown(value), [high, low])
                    if format::is_wide(value) =>
                {
                    vec![high.clone(), text(" * 2^64 + "), low.clone()]
                }
                (_, [re, im]) => vec![re.clone(), text(" + "), im.clone(), text("im")],
                _ => own,
            }
        };
        let pieces = match message.kind() {
            Kind::Text(parts) => parts.iter().flat_map(&mut piece).collect(),
            _ => Vec::new(),
        };
        let problem = Problem::new(self.span, format!("{exception}: {}", message.known.show()));
        self.throws.push((self.branch_depth, problem));
        let site = self.site();
        self.end = Some(End::Throw(Throw { exception: exception.into(), message: pieces, site }));
        Value::never()
    }

    pub(super) fn emit_call(
        &mut self,
        id: FunctionId,
        inputs: Vec<Operand>,
        count: usize,
        may_inline: bool,
    ) -> Vec<Operand> {
        let callee = &self.cx.output.functions[id.index()];
        let statements = &callee.body.statements;
        let is_flat = |statement: &Statement| match &statement.action {
            // Host code hands the functions that hold these to the device.
            Action::Primitive(
                Primitive::LocalTape | Primitive::Convolution | Primitive::Fourier,
                _,
            ) => false,
            action => action.blocks().next().is_none(),
        };
        if may_inline
            && statements.len() <= MAX_INLINED_STATEMENTS
            && statements.iter().all(is_flat)
            && matches!(callee.body.end, End::Jump(..))
        {
            return self.inline(callee.clone(), inputs);
        }
        let results = self.fresh_slots(count);
        let outputs = operands(&results);
        self.push(results, Action::Call(id, inputs));
        outputs
    }

    fn inline(&mut self, callee: Function, mut values: Vec<Operand>) -> Vec<Operand> {
        values.resize(callee.slot_count as usize, Operand::Undefined);
        let rename = |list: &mut [Operand], values: &[Operand]| {
            for operand in list {
                if let Operand::Slot(slot) = operand {
                    *operand = values[slot.index()];
                }
            }
        };
        for Statement { results, mut action, .. } in callee.body.statements {
            if let Action::Primitive(_, inputs) | Action::Call(_, inputs) = &mut action {
                rename(inputs, &values);
            }
            let renamed = self.fresh_slots(results.len());
            for (old, new) in results.iter().zip(&renamed) {
                values[old.index()] = Operand::Slot(*new);
            }
            self.push(renamed, action);
        }
        let End::Jump(_, mut outputs) = callee.body.end else { return Vec::new() };
        rename(&mut outputs, &values);
        outputs
    }

    /// Closes the function with `last` as its final value. Gives what it can return, which is
    /// `at_least` or more.
    pub fn finish(
        &mut self,
        last: Value,
        parameter_count: usize,
        at_least: &Abstract,
    ) -> (Function, Abstract) {
        if !last.is_never() {
            let arrival = self.jump(Label::RETURN, last);
            self.returns.push(arrival);
        }
        let returns = std::mem::take(&mut self.returns);
        let result =
            self.join_all(returns.iter().map(|arrival| (&arrival.value.known, arrival.span)));
        let result = at_least.join(&result);
        for arrival in returns {
            self.jumps[arrival.jump] = arrival.value.widen_to(&result).leaves.to_vec();
        }
        let statements = std::mem::take(&mut self.statements);
        let mut body = Block { statements, end: self.end.take().unwrap_or(End::Unreachable) };
        self.fill_jumps(&mut body);
        (
            Function { parameter_count: parameter_count as u32, slot_count: self.slot_count, body },
            result,
        )
    }

    fn fill_jumps(&mut self, block: &mut Block) {
        if let End::Jump(_, list) = &mut block.end
            && let [Operand::Constant(jump)] = list[..]
        {
            *list = std::mem::take(&mut self.jumps[jump.bits as usize]);
        }
        for statement in &mut block.statements {
            statement.action.blocks_mut().for_each(|inner| self.fill_jumps(inner));
        }
    }
}
