//! Arrays that have taken the type of their elements in the place of an abstract one, so that a device
//! can hold them. Once a call could tell, the next pass gives them their declared type.

use super::assumptions::Finding;
use super::dispatch::Choice;
use super::{Frame, Method};
use crate::syntax::tree::ExprKind;
use crate::types::{Type, TypeKind, builtins};
use crate::value::{Place, Value};

/// The library's functions whose results show the element type of an array, or that add elements.
const REVEALING: &str = "typeof eltype valtype isa typeassert applicable convert convert_to \
    converted_result zero similar empty print println show \
    show_labelled display string repr summary push! pushfirst! insert! append! prepend! splice!";

/// Those that convert a value to it.
const STORING: &str = "setindex! fill! copyto! copy! materialize! map!";

/// With arrays of `declared` in the place of arrays of `actual`.
fn as_declared(found: &Type, declared: &Type, actual: &Type) -> Type {
    let each = |parts: &[Type]| -> Vec<_> {
        parts.iter().map(|it| as_declared(it, declared, actual)).collect()
    };
    match found.kind() {
        TypeKind::Named(array, parts) if *array == builtins().array && parts[0] == *actual => {
            Type::named(array.clone(), vec![declared.clone(), parts[1].clone()])
        }
        TypeKind::Named(definition, parts) => {
            let mut changed = each(parts);
            // A view has the element type of its parent.
            if changed != *parts && found.is_array() && parts[0] == *actual {
                changed[0] = declared.clone();
            }
            Type::named(definition.clone(), changed)
        }
        TypeKind::Tuple(parts) => Type::tuple(each(parts)),
        TypeKind::Union(parts) => Type::union(each(parts)),
        _ => found.clone(),
    }
}

/// Whether the method's result could depend on the type variable at this position.
fn uses_variable(method: &Method, position: usize) -> bool {
    let Some(function) = method.function() else { return true };
    let (variable, mut is_used) = (function.type_variables[position].local, false);
    function.body.walk(&mut |part| match &part.kind {
        ExprKind::Local(local) => is_used |= *local == variable,
        ExprKind::Closure(closure) => is_used |= closure.captures.contains(&variable),
        _ => {}
    });
    is_used
}

impl Frame<'_> {
    /// Is told of an array of `actual` that has the element type `declared` in Julia.
    pub(super) fn note_narrowing(&mut self, declared: &Type, actual: &Type) {
        if declared.is_concrete() || declared.is_equivalent(actual) {
            return;
        }
        let finding = Finding::Narrowed(declared.representative(), actual.clone());
        match actual.is_concrete() {
            // This pass may have inferred calls with other arrays of that type.
            true => drop(self.cx.assumptions.need(finding)),
            false => self.cx.assumptions.adopt(finding),
        }
    }

    /// Has the next pass keep each declared type for which `tells(call, declared, actual)`. It is
    /// given the call as it would be with that type.
    fn keep_types_if(
        &mut self,
        call: &Type,
        tells: &mut dyn FnMut(&mut Self, Type, &Type, &Type) -> bool,
    ) {
        for (declared, actual) in self.cx.assumptions.narrowings() {
            let kept = as_declared(call, &declared, &actual);
            if kept != *call && tells(self, kept, &declared, &actual) {
                self.cx.assumptions.need(Finding::Boxed(Place::Element(declared)));
            }
        }
    }

    pub(super) fn keep_declared_types(&mut self, seen: &Type) {
        self.keep_types_if(seen, &mut |_, _, _, _| true);
    }

    /// Is told of each dispatch.
    pub(super) fn check_dispatch(&mut self, call: &Type, has_keywords: bool) {
        self.keep_types_if(call, &mut |frame, kept, declared, actual| {
            let choices = [call.clone(), kept].map(|it| frame.cx.dispatch(it, has_keywords));
            match [&*choices[0], &*choices[1]] {
                [Choice::Found(ours, narrow), Choice::Found(julias, wide)]
                    if ours.id == julias.id =>
                {
                    let mut pairs = narrow.iter().zip(wide).enumerate();
                    frame.is_user_method(ours)
                        && pairs.any(|(position, pair)| {
                            matches!(pair, (Some(a), Some(b)) if a == actual && b == declared)
                                && uses_variable(ours, position)
                        })
                }
                choices => choices.iter().any(
                    |it| matches!(it, Choice::Found(method, _) if frame.is_user_method(method)),
                ),
            }
        });
    }

    /// Is told of each call that the user's code makes.
    pub(super) fn check_use(&mut self, callee: &Value, arguments: &[Value]) {
        let is_among = |names: &str| names.split(' ').any(|it| callee.julia_type().is_named(it));
        let types = || Type::tuple(arguments.iter().map(|it| it.julia_type().clone()).collect());
        let is_derived =
            callee.as_type().is_some_and(|it| it.is_named("Set") || it.is_named("Dict"));
        let is_passed =
            |it: &Value| it.julia_type().is_named("typeof") || it.julia_type().is_named("eltype");
        if is_among(REVEALING) || is_derived || arguments.iter().any(is_passed) {
            self.keep_declared_types(&types());
        } else if let [array, stored, ..] = arguments
            && is_among(STORING)
        {
            // `map!` has its function first.
            let array = if is_among("map!") { stored } else { array };
            let fits = |actual: &Type| stored.julia_type().is_subtype(actual);
            self.keep_types_if(array.julia_type(), &mut |_, _, _, actual| !fits(actual));
        }
    }
}
