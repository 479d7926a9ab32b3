//! Subtyping, which is also how a call is matched against a signature.
//!
//! A `where` on the left holds for every value of its variable, which is therefore rigid. One on
//! the right has to hold for some value: its variable collects bounds as the two types are walked,
//! and they must stay consistent. Parameters are invariant, so they are compared both ways; tuples
//! are covariant. A variable that occurs twice and only covariantly is *diagonal*: it stands for
//! one concrete type. Each step shrinks a type or climbs a finite hierarchy, and a depth limit
//! covers bounds that refer to each other.

use std::rc::Rc;

use super::{Type, TypeKind, Variable, builtins, rebind};
use crate::budget;

const MAX_DEPTH: usize = 2000;

#[derive(Clone)]
struct Binding {
    variable: Rc<Variable>,
    is_rigid: bool,
    lower: Vec<Type>,
    upper: Vec<Type>,
    covariant_uses: u32,
    has_invariant_use: bool,
    /// How many parameter lists enclose its `where`.
    invariance: u32,
}

#[derive(Default)]
struct Solver {
    bindings: Vec<Binding>,
    invariance: u32,
    depth: usize,
    undecided: Option<(Type, Type)>,
}

pub enum Match {
    /// The value of each variable, unless the arguments leave it open.
    Yes(Vec<Option<Type>>),
    No,
    /// It depends on whether these two sizes are equal.
    Undecided(Type, Type),
}

/// Whether `arguments` is a subtype of `signature where {variables...}`.
pub fn match_signature(arguments: &Type, signature: &Type, variables: &[Rc<Variable>]) -> Match {
    let mut solver = Solver::default();
    variables.iter().for_each(|variable| solver.bind(variable, false));
    if !solver.subtype(arguments, signature)
        || !solver.bindings.iter().all(|b| solver.obeys_diagonal(b))
    {
        return Match::No;
    }
    if let Some((left, right)) = solver.undecided {
        return Match::Undecided(left, right);
    }
    let value = |binding: &Binding| match &binding.lower[..] {
        [] => None,
        [only] => Some(only.clone()),
        several => shared_kind(several).or_else(|| Some(Type::union(several.iter().cloned()))),
    };
    Match::Yes(solver.bindings.iter().map(value).collect())
}

impl Type {
    pub fn is_subtype(&self, other: &Type) -> bool {
        let mut solver = Solver::default();
        solver.subtype(self, other) && solver.undecided.is_none()
    }

    pub fn is_equivalent(&self, other: &Type) -> bool {
        self == other || (self.is_subtype(other) && other.is_subtype(self))
    }
}

impl Solver {
    fn bind(&mut self, variable: &Rc<Variable>, is_rigid: bool) {
        self.bindings.push(Binding {
            variable: variable.clone(),
            is_rigid,
            lower: variable.lower.members().to_vec(),
            upper: vec![variable.upper.clone()],
            covariant_uses: 0,
            has_invariant_use: false,
            invariance: self.invariance,
        });
    }

    fn position(&self, variable: &Rc<Variable>) -> Option<usize> {
        self.bindings.iter().rposition(|binding| binding.variable == *variable)
    }

    fn flexible(&self, candidate: &Type) -> Option<usize> {
        let TypeKind::Variable(variable) = candidate.kind() else { return None };
        self.position(variable).filter(|&index| !self.bindings[index].is_rigid)
    }

    fn subtype(&mut self, left: &Type, right: &Type) -> bool {
        budget::spend(budget::PART + self.bindings.len());
        self.depth += 1;
        let holds = self.depth < MAX_DEPTH && self.compare(left, right);
        self.depth -= 1;
        holds
    }

    fn compare(&mut self, left: &Type, right: &Type) -> bool {
        if left == right && (matches!(left.kind(), TypeKind::Variable(_)) || !left.is_open()) {
            return true;
        }
        match (self.flexible(left), self.flexible(right)) {
            (Some(inner), Some(outer)) if inner > outer => return self.limit_above(inner, right),
            (_, Some(index)) => return self.limit_below(index, left),
            (Some(index), None) => return self.limit_above(index, right),
            (None, None) => {}
        }
        match (left.kind(), right.kind()) {
            (_, TypeKind::Any) => true,
            (TypeKind::Union(members), _) => members.iter().all(|m| self.subtype(m, right)),
            (TypeKind::Where(variable, body), _) => {
                self.under(variable, body, true, |solver, body| solver.subtype(body, right))
            }
            (TypeKind::Named(..), TypeKind::Where(..)) if left.is_type_of_types() => {
                Type::generic(&builtins().type_of_type).is_subtype(right)
            }
            (_, TypeKind::Where(variable, body)) => {
                self.under(variable, body, false, |solver, body| solver.subtype(left, body))
            }
            (_, TypeKind::Union(members)) => {
                members.iter().any(|member| self.attempt(left, member))
                    || self.distributes(left, right)
            }
            (TypeKind::Variable(variable), _) => self.subtype(&variable.upper, right),
            (_, TypeKind::Variable(variable)) => self.subtype(left, &variable.lower),
            (TypeKind::Named(..), TypeKind::Named(..)) if right.is_type_of_types() => {
                kind_of(left).as_ref() == Some(right)
            }
            (TypeKind::Named(..), TypeKind::Named(definition, expected)) => left
                .as_instance_of(definition)
                .is_some_and(|instance| self.all_equal(instance.parameters(), expected)),
            (TypeKind::Tuple(found), TypeKind::Tuple(expected)) => {
                self.tuples(found, expected) || self.distributes(left, right)
            }
            (TypeKind::Values(found), TypeKind::Values(expected)) => {
                self.all_equal(found, expected)
            }
            (TypeKind::Size(_) | TypeKind::Number(_), TypeKind::Size(_) | TypeKind::Number(_)) => {
                self.sizes_may_agree(left, right)
            }
            _ => false,
        }
    }

    /// A union inside `left` may need a different member of `right` for each of its own.
    fn distributes(&mut self, left: &Type, right: &Type) -> bool {
        match left.kind() {
            TypeKind::Variable(variable) => self.subtype(&variable.upper, right),
            TypeKind::Tuple(elements) if !matches!(right.kind(), TypeKind::Tuple(_)) => {
                let Some(index) = elements.iter().position(|e| e.members().len() > 1) else {
                    return false;
                };
                elements[index].members().iter().all(|member| {
                    let mut narrowed = elements.clone();
                    narrowed[index] = member.clone();
                    self.subtype(&Type::tuple(narrowed), right)
                })
            }
            _ => false,
        }
    }

    fn sizes_may_agree(&mut self, left: &Type, right: &Type) -> bool {
        let differ = match (left.as_size(), right.as_size()) {
            (Some(a), Some(b)) => a.subtract(&b).and_then(|gap| gap.as_constant()).is_some(),
            _ => true,
        };
        if !differ {
            self.undecided = Some((left.clone(), right.clone()));
        }
        !differ
    }

    /// Leaves no bounds behind if it fails.
    fn attempt(&mut self, left: &Type, right: &Type) -> bool {
        if !left.has_variables() && !right.has_variables() {
            return self.subtype(left, right);
        }
        let saved = (self.bindings.clone(), self.undecided.clone());
        let holds = self.subtype(left, right);
        if !holds {
            (self.bindings, self.undecided) = saved;
        }
        holds
    }

    fn under(
        &mut self,
        variable: &Rc<Variable>,
        body: &Type,
        is_rigid: bool,
        check: impl FnOnce(&mut Self, &Type) -> bool,
    ) -> bool {
        // The two `Vector`s of `Tuple{Vector,Vector}` share a variable, but not its value.
        let may_be_confused = self.position(variable).is_some()
            || (is_rigid && self.bindings.iter().any(|binding| !binding.is_rigid));
        let (variable, body) = match may_be_confused {
            true => rebind(variable, body, &[]),
            false => (variable.clone(), body.clone()),
        };
        self.bind(&variable, is_rigid);
        if is_rigid && let Some(binding) = self.bindings.last_mut() {
            binding.covariant_uses = covariant_uses(&body, &variable);
        }
        let holds = check(self, &body);
        let binding = self.bindings.pop();
        holds && binding.is_some_and(|binding| is_rigid || self.obeys_diagonal(&binding))
    }

    fn obeys_diagonal(&self, binding: &Binding) -> bool {
        if binding.covariant_uses < 2 || binding.has_invariant_use {
            return true;
        }
        match &binding.lower[..] {
            [] => true,
            [only] => match only.kind() {
                TypeKind::Variable(rigid) => {
                    self.position(rigid).is_some_and(|i| self.bindings[i].covariant_uses >= 2)
                }
                _ => only.is_concrete() || only.definition() == Some(&builtins().type_of_type),
            },
            several => shared_kind(several).is_some(),
        }
    }

    fn record_use(&mut self, index: usize) {
        let binding = &mut self.bindings[index];
        if self.invariance > binding.invariance {
            binding.has_invariant_use = true;
        } else {
            binding.covariant_uses += 1;
        }
    }

    /// `bound <: variable`.
    fn limit_below(&mut self, index: usize, bound: &Type) -> bool {
        self.record_use(index);
        if self.bindings[index].lower.contains(bound) {
            return true;
        }
        // A variable cannot follow a rigid one that is chosen after it.
        let is_exact = self.invariance > self.bindings[index].invariance;
        let later = &self.bindings[index..];
        let escapes = |b: &Binding| {
            b.is_rigid && b.invariance > later[0].invariance && bound.mentions(&b.variable)
        };
        let escaping: Vec<_> =
            later.iter().filter(|b| is_exact && escapes(b)).map(|b| b.variable.clone()).collect();
        let bound = &match bound.kind() {
            _ if escaping.is_empty() => bound.clone(),
            TypeKind::Variable(rigid) => rigid.upper.clone(),
            _ => bound.clone().for_all(&escaping),
        };
        let uppers = self.bindings[index].upper.clone();
        self.bindings[index].lower.push(bound.clone());
        uppers.iter().all(|upper| self.subtype(bound, upper))
    }

    /// `variable <: bound`.
    fn limit_above(&mut self, index: usize, bound: &Type) -> bool {
        self.record_use(index);
        if self.bindings[index].upper.contains(bound) {
            return true;
        }
        let lowers = self.bindings[index].lower.clone();
        self.bindings[index].upper.push(bound.clone());
        lowers.iter().all(|lower| self.subtype(lower, bound))
    }

    fn all_equal(&mut self, found: &[Type], expected: &[Type]) -> bool {
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| self.equal(a, b))
    }

    fn equal(&mut self, left: &Type, right: &Type) -> bool {
        if left.0.facts.is_canonical && right.0.facts.is_canonical {
            return left == right;
        }
        self.invariance += 1;
        let holds = match (left.kind(), right.kind()) {
            // Comparing these both ways at each level would take exponential time.
            (TypeKind::Named(a, found), TypeKind::Named(b, expected)) => {
                a == b && self.all_equal(found, expected)
            }
            _ => self.subtype(left, right) && self.subtype(right, left),
        };
        self.invariance -= 1;
        holds
    }

    fn tuples(&mut self, found: &[Type], expected: &[Type]) -> bool {
        let (found, found_tail) = split_vararg(found);
        let (expected, expected_tail) = split_vararg(expected);
        let shared = found.len().min(expected.len());
        if !found.iter().zip(expected).all(|(a, b)| self.subtype(a, b)) {
            return false;
        }
        let (extra, missing) = (&found[shared..], &expected[shared..]);
        match (found_tail, expected_tail) {
            (None, None) => found.len() == expected.len(),
            (None, Some((element, count))) => {
                missing.is_empty()
                    && extra.iter().all(|a| self.subtype(a, element))
                    && count.is_none_or(|count| self.equal(&Type::int(extra.len() as i64), count))
            }
            (Some((element, Some(count))), None) if self.flexible(count).is_some() => {
                extra.is_empty()
                    && self.equal(count, &Type::int(missing.len() as i64))
                    && missing.iter().all(|b| self.subtype(element, b))
            }
            (Some(_), None) => false,
            (Some((element, count)), Some((expected_element, expected_count))) => {
                let counts_agree = match (count, expected_count) {
                    (_, None) => true,
                    (Some(a), Some(b)) if extra.is_empty() => self.equal(a, b),
                    (_, Some(b)) => self.flexible(b).is_some_and(|index| {
                        !std::mem::replace(&mut self.bindings[index].has_invariant_use, true)
                    }),
                };
                // The repeated element stands for at least two, for the diagonal rule.
                let mut elements = extra.iter().chain([element, element]);
                missing.is_empty()
                    && counts_agree
                    && elements.all(|a| self.subtype(a, expected_element))
            }
        }
    }
}

/// `typeof(T)`, if this is `Type{T}` for a known `T`.
fn kind_of(candidate: &Type) -> Option<Type> {
    let TypeKind::Named(definition, parameters) = candidate.kind() else { return None };
    (*definition == builtins().type_of_type
        && !matches!(parameters[0].kind(), TypeKind::Variable(_)))
    .then(|| parameters[0].own_type())
}

fn shared_kind(candidates: &[Type]) -> Option<Type> {
    let first = kind_of(candidates.first()?)?;
    candidates.iter().all(|other| kind_of(other).as_ref() == Some(&first)).then_some(first)
}

type Repeated<'a> = (&'a Type, Option<&'a Type>);

/// The fixed elements of a tuple type, and the element and count of its `Vararg`.
pub fn split_vararg(elements: &[Type]) -> (&[Type], Option<Repeated<'_>>) {
    match elements.split_last().map(|(last, fixed)| (last.kind(), fixed)) {
        Some((TypeKind::Vararg { element, count }, fixed)) => {
            (fixed, Some((element, count.as_ref())))
        }
        _ => (elements, None),
    }
}

fn covariant_uses(body: &Type, variable: &Rc<Variable>) -> u32 {
    budget::spend(budget::PART);
    match body.kind() {
        TypeKind::Variable(found) => u32::from(found == variable),
        TypeKind::Tuple(parts) => parts.iter().map(|part| covariant_uses(part, variable)).sum(),
        TypeKind::Union(members) => {
            members.iter().map(|member| covariant_uses(member, variable)).max().unwrap_or(0)
        }
        TypeKind::Vararg { element, .. } => 2 * covariant_uses(element, variable),
        TypeKind::Where(_, inner) => covariant_uses(inner, variable),
        _ => 0,
    }
}
