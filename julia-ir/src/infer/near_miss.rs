//! Chooses the methods to show beside a call that matches none.

use std::rc::Rc;

use super::{Body, Inference, Method, Signature};
use crate::types::{Match, Type, TypeKind, match_signature, split_vararg};
use crate::value::Value;

const SHOWN: usize = 3;
const MAX_UNION_MEMBERS: usize = 3;

struct NearMiss {
    signature: Type,
    is_user: bool,
    /// Arguments too many or too few.
    miscount: usize,
    mismatches: usize,
    matches: usize,
    line: String,
}

impl Inference {
    /// A line for each of the closest methods, with the arguments that fail marked.
    pub(super) fn near_misses(
        &mut self,
        methods: &[Rc<Method>],
        callee: &Value,
        arguments: &[Value],
    ) -> Vec<String> {
        let all: Vec<_> =
            methods.iter().filter_map(|m| self.near_miss(m, methods, callee, arguments)).collect();
        // The prelude's special cases are its own business.
        let is_covered = |miss: &NearMiss| {
            all.iter().filter(|other| !other.is_user).any(|other| {
                other.miscount < miss.miscount
                    || (other.mismatches <= miss.mismatches
                        && miss.signature.is_subtype(&other.signature)
                        && !other.signature.is_subtype(&miss.signature))
            })
        };
        let mut kept: Vec<_> = all.iter().filter(|m| m.is_user || !is_covered(m)).collect();
        if kept.len() >= SHOWN || kept.iter().any(|miss| miss.matches > 0) {
            kept.retain(|miss| miss.is_user || miss.matches > 0);
        }
        kept.sort_by_key(|miss| (2 * miss.miscount + miss.mismatches, !miss.is_user));
        kept.dedup_by_key(|miss| &miss.line);
        kept.iter().take(SHOWN).map(|miss| miss.line.clone()).collect()
    }

    fn near_miss(
        &mut self,
        method: &Method,
        siblings: &[Rc<Method>],
        callee: &Value,
        arguments: &[Value],
    ) -> Option<NearMiss> {
        let signature = self.signature(method)?;
        let is_user = self.world.sources.is_user(method.span);
        let (fixed, repeated) = split_vararg(signature.tuple.parameters());
        let mut accepted = Accepted { signature: &signature, found: vec![], declared: vec![] };
        if !accepted.extend(callee, &fixed[0]) || has_typed_twin(method, siblings) {
            return None;
        }
        let (mut parameters, mut matches, mut mismatches) = (Vec::new(), 0, 0);
        for (index, declared) in fixed[1..].iter().chain(repeated.map(|(t, _)| t)).enumerate() {
            let collects = index + 1 == fixed.len();
            let given = arguments.iter().skip(index).take(if collects { usize::MAX } else { 1 });
            let is_given = given.len() > 0;
            let fits = (is_given || collects) && { given }.all(|a| accepted.extend(a, declared));
            matches += usize::from(is_given && fits && *declared != Type::any());
            mismatches += usize::from(is_given && !fits);
            // Nearly every function takes `missing`, which is never what was meant.
            if !fits && !is_user && declared.is_named("Missing") {
                return None;
            }
            let shown = if is_user { declared.clone() } else { self.public_part(declared)? };
            let (mark, dots) =
                (if fits { "" } else { "!Matched" }, if collects { "..." } else { "" });
            parameters.push(format!("{mark}::{shown}{dots}"));
        }
        let mut line = format!("{}({})", callee.known.callable_name(), parameters.join(", "));
        let variables: Vec<_> = signature.variables.iter().map(ToString::to_string).collect();
        if !variables.is_empty() {
            line += &format!(" where {{{}}}", variables.join(", "));
        }
        if is_user {
            line += &format!(" at {}", self.world.sources.position(method.span));
        } else if !signature.variables.iter().all(|variable| self.is_public_type(&variable.upper)) {
            return None;
        }
        let miscount = match repeated {
            Some(_) => (fixed.len() - 1).saturating_sub(arguments.len()),
            None => (fixed.len() - 1).abs_diff(arguments.len()),
        };
        let signature = signature.closed();
        Some(NearMiss { signature, is_user, miscount, mismatches, matches, line })
    }

    /// `declared` without the members that only the prelude has names for.
    fn public_part(&self, declared: &Type) -> Option<Type> {
        let members = declared.members().iter().filter(|member| self.is_public_type(member));
        Some(Type::union(members.cloned()))
            .filter(|part| (1..=MAX_UNION_MEMBERS).contains(&part.members().len()))
    }

    fn is_public_type(&self, candidate: &Type) -> bool {
        let all = |parts: &[Type]| parts.iter().all(|part| self.is_public_type(part));
        match candidate.kind() {
            TypeKind::Named(definition, parts) => {
                self.world.is_public(definition.name) && all(parts)
            }
            TypeKind::Union(members) => members.len() <= MAX_UNION_MEMBERS && all(members),
            TypeKind::Tuple(parts) => all(parts),
            TypeKind::Vararg { element, .. } => self.is_public_type(element),
            TypeKind::Where(variable, body) => all(&[variable.upper.clone(), body.clone()]),
            _ => true,
        }
    }
}

/// The arguments that fit so far. Each binds type variables for the next.
struct Accepted<'a> {
    signature: &'a Signature,
    found: Vec<Type>,
    declared: Vec<Type>,
}

impl Accepted<'_> {
    fn extend(&mut self, argument: &Value, declared: &Type) -> bool {
        let with = |known: &[Type], next: &Type| {
            Type::tuple(known.iter().chain([next]).cloned().collect())
        };
        let outcome = match_signature(
            &with(&self.found, argument.julia_type()),
            &with(&self.declared, declared),
            &self.signature.variables,
        );
        let fits = !matches!(outcome, Match::No);
        if fits && declared.has_variables() {
            self.found.push(argument.julia_type().clone());
            self.declared.push(declared.clone());
        }
        fits
    }
}

/// Of a struct's two default constructors, the one that shows the fields' types says more.
fn has_typed_twin(method: &Method, siblings: &[Rc<Method>]) -> bool {
    let is_typed = |method: &Method| match &method.body {
        Body::Constructor(_, signature) => {
            Some(signature.tuple.parameters()[1..].iter().any(|field| *field != Type::any()))
        }
        Body::Source { .. } => None,
    };
    is_typed(method) == Some(false) && siblings.iter().any(|other| is_typed(other) == Some(true))
}
