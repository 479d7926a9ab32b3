//! Turns `@goto` and `@label` into loops and branches.
//!
//! The labels of a block cut it into stretches. A jump notes its label's number in a variable and
//! leaves its stretch, and each later stretch runs only if it is that label's, or no jump is under
//! way. A jump backwards goes round a loop that encloses them all.

use julia_program::Scalar;

use super::node::{Head, Node};
use crate::budget;
use crate::name::Name;
use crate::span::Span;

/// The numbers of the jumps that leave the block for the loop around it.
const BREAK: i64 = -1;
const CONTINUE: i64 = -2;

/// A jump that has no label in reach is left, for lowering to report. `count` numbers new names.
pub fn structure(node: &mut Node, count: &mut usize) {
    if labels_in(node).is_empty() {
        return node.parts.iter_mut().for_each(|part| structure(part, count));
    }
    if !matches!(node.head, Head::Block) && !is_entered(node, &jumps_in(node)) {
        return node.parts.iter_mut().for_each(|part| structure(part, count));
    }
    *count += 1;
    let (span, jumps) = (node.span, jumps_in(node));
    let mut machine = Machine { number: *count, span, labels: Vec::new(), has_left: [false; 2] };
    let mut statements = Vec::new();
    machine.flatten(node.take(), &jumps, true, &mut statements, count);
    for statement in statements.iter_mut().filter(|it| label(it).is_none()) {
        structure(statement, count);
    }
    *node = machine.build(statements);
}

fn label(node: &Node) -> Option<Name> {
    if let Head::Label(name) = node.head { Some(name) } else { None }
}

/// Those among its statements, and in the arms of those.
fn labels_in(node: &Node) -> Vec<Name> {
    budget::spend(budget::PART);
    match node.view() {
        (Head::Block, statements) | (Head::If, [_, statements @ ..]) => statements
            .iter()
            .flat_map(|it| [label(it).into_iter().collect(), labels_in(it)])
            .flatten()
            .collect(),
        _ => Vec::new(),
    }
}

fn jumps_in(node: &Node) -> Vec<Name> {
    budget::spend(budget::PART);
    match node.head {
        Head::Goto(name) => vec![name],
        Head::Method | Head::Lambda | Head::Stage => Vec::new(),
        _ => node.parts.iter().flat_map(jumps_in).collect(),
    }
}

/// Whether one of `jumps` leads into an arm of this `if` from outside that arm.
fn is_entered(branch: &Node, jumps: &[Name]) -> bool {
    let count = |jumps: &[Name], name| jumps.iter().filter(|&&it| it == name).count();
    branch.parts.iter().skip(1).any(|arm| {
        let own = jumps_in(arm);
        labels_in(arm).into_iter().any(|name| count(jumps, name) > count(&own, name))
    })
}

struct Machine {
    number: usize,
    span: Span,
    /// The first has the number 1.
    labels: Vec<Name>,
    /// Whether a stretch has a `break`, and a `continue`.
    has_left: [bool; 2],
}

impl Machine {
    fn node(&self, head: Head, parts: Vec<Node>) -> Node {
        Node::new(head, parts, self.span)
    }

    fn leaf(&self, head: Head) -> Node {
        Node::leaf(head, self.span)
    }

    fn variable(&self, stem: &str) -> Node {
        Node::named(&format!("{stem}#g{}", self.number), self.span)
    }

    fn aim(&self, label: i64) -> Node {
        self.node(
            Head::Assign,
            vec![self.variable("jump"), self.leaf(Head::Number(Scalar::int(label)))],
        )
    }

    fn keep(&self, value: Node) -> Node {
        self.node(Head::Assign, vec![self.variable("value"), value])
    }

    fn test(&self, sign: &str, label: i64) -> Node {
        let operands = vec![self.variable("jump"), self.leaf(Head::Number(Scalar::int(label)))];
        Node::base_call(sign, operands, self.span)
    }

    fn when(&self, test: Node, then: Node) -> Node {
        self.node(Head::If, vec![test, then, self.leaf(Head::Nothing)])
    }

    /// Opens blocks, and writes with jumps each `if` that a jump leads into.
    fn flatten(
        &self,
        node: Node,
        jumps: &[Name],
        is_last: bool,
        flat: &mut Vec<Node>,
        count: &mut usize,
    ) {
        match node.head {
            Head::Block if !labels_in(&node).is_empty() => {
                let length = node.parts.len();
                for (index, part) in node.parts.into_iter().enumerate() {
                    self.flatten(part, jumps, is_last && index + 1 == length, flat, count);
                }
            }
            Head::If if is_entered(&node, jumps) => {
                *count += 1;
                let [otherwise, after] =
                    ["else", "end"].map(|it| Name::new(&format!("{it}#g{count}")));
                let mut parts = node.parts.into_iter();
                let skip = [self.leaf(Head::Nothing), self.leaf(Head::Goto(otherwise))];
                flat.push(self.node(Head::If, parts.next().into_iter().chain(skip).collect()));
                flat.extend(is_last.then(|| self.keep(self.leaf(Head::Nothing))));
                let endings =
                    [vec![Head::Goto(after), Head::Label(otherwise)], vec![Head::Label(after)]];
                for (arm, ending) in parts.zip(endings) {
                    self.flatten(arm, jumps, is_last, flat, count);
                    if is_last {
                        let value = flat.pop_if(|it| label(it).is_none());
                        flat.push(self.keep(value.unwrap_or(self.leaf(Head::Nothing))));
                    }
                    flat.extend(ending.into_iter().map(|head| self.leaf(head)));
                }
                flat.extend(is_last.then(|| self.variable("value")));
            }
            _ => flat.push(node),
        }
    }

    fn number_of(&self, name: Name) -> Option<i64> {
        self.labels.iter().position(|&it| it == name).map(|index| index as i64 + 1)
    }

    /// Rewrites the jumps in `node`, and tells whether it has any. `exit` leaves the innermost loop.
    fn rewrite(&mut self, node: &mut Node, exit: &Head, is_in_loop: bool) -> bool {
        budget::spend(budget::PART);
        let label = match node.head {
            Head::Goto(name) if let Some(number) = self.number_of(name) => number,
            Head::Break if !is_in_loop => BREAK,
            Head::Continue if !is_in_loop => CONTINUE,
            Head::Method | Head::Lambda | Head::Stage => return false,
            Head::For | Head::While | Head::Repeat => {
                let body = node.parts.last_mut();
                let jumps = body.is_some_and(|body| self.rewrite(body, &Head::Break, true));
                if jumps {
                    let onward = self.when(self.test("!=", 0), self.leaf(exit.clone()));
                    *node = self.node(Head::Block, vec![node.take(), onward]);
                }
                return jumps;
            }
            _ => {
                let parts = node.parts.iter_mut();
                return parts
                    .map(|part| self.rewrite(part, exit, is_in_loop))
                    .filter(|&it| it)
                    .count()
                    > 0;
            }
        };
        self.has_left = [self.has_left[0] || label == BREAK, self.has_left[1] || label == CONTINUE];
        *node = self.node(Head::Block, vec![self.aim(label), self.leaf(exit.clone())]);
        true
    }

    fn build(&mut self, mut statements: Vec<Node>) -> Node {
        // A second label of one name is left too.
        for statement in &mut statements {
            match label(statement) {
                Some(name) if self.labels.contains(&name) => {
                    *statement = self.node(Head::Tuple, vec![statement.take()])
                }
                name => self.labels.extend(name),
            }
        }
        let (mut passed, mut loops, mut involved) = (0, false, Vec::new());
        for (index, statement) in statements.iter().enumerate() {
            passed += i64::from(label(statement).is_some());
            let aims: Vec<_> =
                jumps_in(statement).into_iter().filter_map(|it| self.number_of(it)).collect();
            loops |= aims.iter().any(|&aim| aim <= passed);
            involved.extend((label(statement).is_some() || !aims.is_empty()).then_some(index));
        }
        let (Some(&first), Some(&last)) = (involved.first(), involved.last()) else {
            return self.node(Head::Block, statements);
        };
        let mut after = statements.split_off(last + 1);
        // The last stretch has no test around it, so inference sees when it cannot end.
        let (mut stretches, mut ending) = (Vec::new(), Vec::new());
        for statement in statements.split_off(first) {
            match label(&statement) {
                Some(_) => stretches.push(std::mem::take(&mut ending)),
                None => ending.push(statement),
            }
        }
        let has_value = after.is_empty() && !ending.is_empty();
        if let Some(value) = ending.pop_if(|_| has_value) {
            ending.push(self.keep(value));
        }
        let mut ending = self.node(Head::Block, ending);
        self.rewrite(&mut ending, &Head::Continue, false);
        let stretches = stretches.into_iter().zip(0..).map(|(it, number)| self.stretch(it, number));
        let mut body: Vec<_> = stretches.collect();

        statements.push(self.aim(0));
        if self.has_left.contains(&true) {
            statements.extend(has_value.then(|| self.keep(self.leaf(Head::Nothing))));
            body.extend(loops.then(|| self.when(self.test("<", 0), self.leaf(Head::Break))));
        }
        if loops {
            let last = self.labels.len() as i64;
            let is_elsewhere =
                self.node(Head::And, vec![self.test("!=", 0), self.test("!=", last)]);
            body.extend((last > 1).then(|| self.when(is_elsewhere, self.leaf(Head::Continue))));
            body.extend([self.aim(0), ending, self.leaf(Head::Break)]);
            body = vec![self.node(Head::Repeat, vec![self.node(Head::Block, body)])];
        }
        statements.append(&mut body);
        for (is_used, (label, head)) in
            self.has_left.into_iter().zip([(BREAK, Head::Break), (CONTINUE, Head::Continue)])
        {
            statements.extend(is_used.then(|| self.when(self.test("==", label), self.leaf(head))));
        }
        if after.is_empty() {
            after.push(if has_value { self.variable("value") } else { self.leaf(Head::Nothing) });
        }
        statements.append(&mut after);
        self.node(Head::Block, statements)
    }

    /// The statements that follow the label with this number.
    fn stretch(&mut self, statements: Vec<Node>, number: i64) -> Node {
        let mut code = self.node(Head::Block, statements);
        if self.rewrite(&mut code, &Head::Break, false) {
            code.parts.push(self.leaf(Head::Break));
            code = self.node(Head::Repeat, vec![code]);
        }
        let is_due = self.node(Head::Or, vec![self.test("==", 0), self.test("==", number)]);
        self.when(is_due, self.node(Head::Block, vec![self.aim(0), code]))
    }
}
