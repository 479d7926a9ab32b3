//! Which of two methods that both match a call wins, where one of them is the prelude's.
//!
//! A strict subtype always does. Otherwise the signatures are compared argument by argument, and
//! one wins if it is ahead somewhere and behind nowhere. If neither wins, the call is ambiguous.

use super::{Type, TypeKind, split_vararg};

pub fn is_more_specific(first: &Type, second: &Type) -> bool {
    if second.is_subtype(first) {
        return false;
    }
    // Each of two unions may have a member that leads.
    let is_mutual = || first.body().members().len() > 1 && leads(second, first);
    first.is_subtype(second) || (leads(first, second) && !is_mutual())
}

/// A part of `whole`, under the same `where`s.
fn closed(part: &Type, whole: &Type) -> Type {
    part.clone().for_all(&whole.bound_variables())
}

/// Decides between two types of which neither is a subtype of the other.
fn leads(first: &Type, second: &Type) -> bool {
    match (first.body().kind(), second.body().kind()) {
        (TypeKind::Union(members), _) => {
            !is_more_specific_than_member(second, first)
                && members.iter().any(|member| is_more_specific(&closed(member, first), second))
        }
        (_, TypeKind::Union(_)) => is_more_specific_than_member(first, second),
        (TypeKind::Tuple(_), TypeKind::Tuple(_)) => tuple_leads(first, second),
        (TypeKind::Named(a, ours), TypeKind::Named(b, theirs)) if a == b => {
            let pairs = ours.iter().zip(theirs).map(|(x, y)| (closed(x, first), closed(y, second)));
            tally(pairs) == (true, false)
        }
        (TypeKind::Named(a, _), TypeKind::Named(b, _)) => a.ancestry().any(|parent| parent == b),
        _ => false,
    }
}

fn is_more_specific_than_member(candidate: &Type, union: &Type) -> bool {
    let members = union.body().members();
    members.iter().any(|member| is_more_specific(candidate, &closed(member, union)))
}

/// Whether the first of a pair is ever ahead, and whether it is ever behind.
fn tally(pairs: impl Iterator<Item = (Type, Type)>) -> (bool, bool) {
    pairs.fold((false, false), |(ahead, behind), (ours, theirs)| {
        (ahead || is_more_specific(&ours, &theirs), behind || is_more_specific(&theirs, &ours))
    })
}

fn tuple_leads(first: &Type, second: &Type) -> bool {
    let (ours, our_tail) = split_vararg(first.parameters());
    let (theirs, their_tail) = split_vararg(second.parameters());
    let both_repeat = our_tail.is_some() && their_tail.is_some();
    let length = ours.len().max(theirs.len()) + usize::from(both_repeat);
    let pairs = (0..length).filter_map(|index| {
        let our = ours.get(index).or(our_tail.map(|(element, _)| element))?;
        let their = theirs.get(index).or(their_tail.map(|(element, _)| element))?;
        Some((closed(our, first), closed(their, second)))
    });
    match tally(pairs) {
        (true, false) => true,
        (false, false) => their_tail.is_some() && (our_tail.is_none() || ours.len() > theirs.len()),
        _ => false,
    }
}
