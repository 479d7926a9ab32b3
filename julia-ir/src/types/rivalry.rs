//! Which of two of the user's methods Julia calls when neither signature is a subtype of the other.
//!
//! Julia's order is stricter than the one in `specificity`, which settles the prelude's methods: an
//! argument that is neither ahead of its rival nor covered by it leaves the call ambiguous.

use std::rc::Rc;

use super::{Type, TypeKind, Variable, builtins, split_vararg};
use crate::budget;

pub fn outranks(first: &Type, second: &Type) -> bool {
    !second.is_subtype(first)
        && (first.is_subtype(second) || Scope::default().is_ahead(first, second))
}

/// The variables of the `where`s that have been entered, and how often each is used.
#[derive(Clone, Default)]
struct Scope(Vec<(Rc<Variable>, usize)>);

impl Scope {
    fn inside(&self, closed: &Type) -> Self {
        let counted = |variable| {
            let count = uses(closed.body(), &variable);
            (variable, count)
        };
        Self(
            self.0
                .iter()
                .cloned()
                .chain(closed.bound_variables().into_iter().map(counted))
                .collect(),
        )
    }

    fn is_shared(&self, candidate: &Type) -> bool {
        let TypeKind::Variable(variable) = candidate.kind() else { return false };
        self.0.iter().any(|(known, count)| known == variable && *count > 1)
    }

    fn is_covered(&self, part: &Type, by: &Type) -> bool {
        let variables: Vec<_> = self.0.iter().map(|(variable, _)| variable.clone()).collect();
        part.clone().for_all(&variables).is_subtype(&by.clone().for_all(&variables))
    }

    fn is_level(&self, a: &Type, b: &Type) -> bool {
        self.is_covered(a, b) && self.is_covered(b, a)
    }

    fn is_ahead(&self, a: &Type, b: &Type) -> bool {
        budget::spend(budget::PART);
        let some_ahead = |members: &[Type], of| members.iter().any(|it| self.is_ahead(it, of));
        match (a.kind(), b.kind()) {
            _ if a == b => false,
            (TypeKind::Where(..), _) => self.inside(a).is_ahead(a.body(), b),
            (_, TypeKind::Where(..)) => self.inside(b).is_ahead(a, b.body()),
            (TypeKind::Any, _) => false,
            (TypeKind::Variable(ours), TypeKind::Any) => {
                ours.upper != Type::any() || self.is_shared(a)
            }
            (_, TypeKind::Any) => true,
            (TypeKind::Union(ours), _) if ours.is_empty() => true,
            (TypeKind::Union(ours), theirs) => {
                let is_answered = || matches!(theirs, TypeKind::Union(it) if some_ahead(it, a));
                !self.is_covered(b, a) && some_ahead(ours, b) && !is_answered()
            }
            (_, TypeKind::Union(theirs)) => {
                theirs.iter().any(|member| self.is_ahead(a, member)) && !self.is_ahead(b, a)
            }
            (TypeKind::Variable(ours), TypeKind::Variable(theirs)) => {
                self.is_ahead(&ours.upper, &theirs.upper)
            }
            (TypeKind::Variable(ours), _) => self.is_ahead(&ours.upper, b),
            (_, TypeKind::Variable(theirs)) => self.is_ahead(a, &theirs.upper),
            (TypeKind::Tuple(ours), TypeKind::Tuple(theirs)) => self.arguments_lead(ours, theirs),
            (TypeKind::Named(x, ours), TypeKind::Named(y, theirs)) if x == y => {
                self.parameters_lead(ours, theirs)
            }
            _ if is_any_type(a) => false,
            _ if is_any_type(b) => a.is_type_of_types(),
            (TypeKind::Named(x, _), TypeKind::Named(y, _)) => x.ancestry().any(|up| up == y),
            _ => false,
        }
    }

    /// A fixed value, such as a rank, counts before everything else.
    fn parameters_lead(&self, ours: &[Type], theirs: &[Type]) -> bool {
        let is_fixed = |(a, b): (&Type, &Type)| !a.is_open() && !b.is_open();
        if ours.iter().zip(theirs).any(|(a, b)| is_fixed((a, b)) && !a.is_equivalent(b)) {
            return false;
        }
        let score = |ours: &[Type], theirs: &[Type]| {
            let pairs = || ours.iter().zip(theirs);
            let fixes_value = pairs().any(|(a, b)| is_value(a) && is_variable(b));
            let repeats = |(at, a): (usize, &Type)| match a.kind() {
                TypeKind::Variable(it) => ours[at + 1..].iter().any(|later| later.mentions(it)),
                _ => false,
            };
            let leads = pairs().filter(|(a, b)| self.parameter_leads(a, b)).count();
            (fixes_value, leads, ours.iter().enumerate().any(repeats))
        };
        let (a, b) = (score(ours, theirs), score(theirs, ours));
        match a.0 == b.0 {
            true => a.1 >= b.1 && a.2 >= b.2 && a != b,
            false => a.0,
        }
    }

    fn parameter_leads(&self, a: &Type, b: &Type) -> bool {
        match (a.is_open(), b.is_open()) {
            (false, true) => !is_variable(b) || self.is_covered(a, b) || is_value(a),
            (true, true) if is_variable(a) != is_variable(b) && self.is_level(a, b) => {
                self.is_shared(a) || (is_variable(b) && !self.is_shared(b))
            }
            (true, true) => self.is_ahead(a, b),
            (_, false) => false,
        }
    }

    fn arguments_lead(&self, ours: &[Type], theirs: &[Type]) -> bool {
        let ((fixed, tail), (their_fixed, their_tail)) = (split_vararg(ours), split_vararg(theirs));
        let (mut is_ahead, mut is_tied, mut are_they_tied) = (false, false, false);
        let both_repeat = tail.is_some() && their_tail.is_some();
        let longest = fixed.len().max(their_fixed.len());
        for index in 0..=longest {
            let (a, b) = match (
                fixed.get(index).or(tail.map(|(element, _)| element)),
                their_fixed.get(index).or(their_tail.map(|(element, _)| element)),
            ) {
                (Some(a), Some(b)) => (a, b),
                (None, Some(_)) => return true,
                (Some(_), None) if !is_ahead => return false,
                _ => break,
            };
            if self.is_ahead(b, a) {
                return false;
            }
            is_tied |= self.is_shared(a);
            are_they_tied |= self.is_shared(b);
            if both_repeat && index == longest && (is_ahead || (is_tied && !are_they_tied)) {
                return true;
            }
            let leads = self.is_ahead(a, b);
            if !leads && !self.is_covered(a, b) {
                return false;
            }
            is_ahead |= leads;
        }
        let is_longer = both_repeat && ours.len() > theirs.len();
        is_ahead || (is_tied && !are_they_tied) || (is_longer && (is_tied || !are_they_tied))
    }
}

fn is_variable(candidate: &Type) -> bool {
    matches!(candidate.kind(), TypeKind::Variable(_))
}

/// `Type{T}`, with no bound on `T`.
fn is_any_type(candidate: &Type) -> bool {
    candidate.definition() == Some(&builtins().type_of_type)
        && matches!(candidate.parameters()[0].kind(), TypeKind::Variable(it) if it.upper == Type::any())
}

fn is_value(candidate: &Type) -> bool {
    use TypeKind::{Number, Size, Symbol, Values};
    matches!(candidate.kind(), Number(_) | Size(_) | Symbol(_) | Values(_))
}

fn uses(within: &Type, variable: &Rc<Variable>) -> usize {
    let each = within.kind().children().into_iter().map(|child| uses(child, variable));
    match within.kind() {
        TypeKind::Variable(found) => usize::from(found == variable),
        TypeKind::Where(inner, _) if inner == variable => 0,
        TypeKind::Union(_) => each.max().unwrap_or(0),
        _ => each.sum(),
    }
}
