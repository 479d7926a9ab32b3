//! Unions of containers, such as a column that is a vector of integers or one of floats.
//!
//! Code that took one whole would see elements of both types, and promote them when it makes an
//! array. So calls and maps branch on such a union, even where all its members reach one method.

use super::Frame;
use super::branch::Case;
use crate::limits;
use crate::types::builtins;
use crate::value::{Abstract, Kind, Value};

/// More in one call are most likely being printed. The calls inside it branch on them one by one.
const MOST_AT_ONCE: usize = 2;

impl<'a> Frame<'a> {
    fn is_container(&self, known: &Abstract) -> bool {
        match known.kind() {
            Kind::Array { .. } | Kind::Type(_) => true,
            Kind::Struct(julia_type, fields) => {
                let builtins = builtins();
                let is_single = [&builtins.number, &builtins.function, &builtins.symbol]
                    .iter()
                    .any(|it| julia_type.is_subtype(it))
                    || ["Char", "SubString"].iter().any(|it| julia_type.is_named(it));
                let is_own = self.cx.is_user_type(julia_type) && !julia_type.is_array();
                !fields.is_empty() && !is_single && !is_own
            }
            _ => false,
        }
    }

    fn is_union_of_containers(&self, known: &Abstract) -> bool {
        matches!(known.kind(), Kind::Union(members)
            if members.iter().filter(|it| self.is_container(it)).count() > 1)
    }

    /// Runs `case` with those arguments split, and the ones that `matter` to dispatch. `None` if there
    /// are none, or if some member is a mistake that only shows once it is taken alone.
    pub(super) fn call_on_each_container(
        &mut self,
        arguments: &[Value],
        matter: &[bool],
        case: Case<'_, 'a>,
    ) -> Option<Value> {
        let is_added =
            |(it, matters): (&Value, &bool)| !matters && self.is_union_of_containers(&it.known);
        let added: Vec<_> = arguments.iter().zip(matter).map(is_added).collect();
        let counts = arguments.iter().zip(&added).filter(|it| *it.1);
        let counts: Vec<_> = counts.map(|(it, _)| it.known.members().len()).collect();
        if !(1..=MOST_AT_ONCE).contains(&counts.len())
            || counts.iter().product::<usize>() > limits::UNION_CASES
        {
            return None;
        }
        let attempt = self.checkpoint();
        let is_wanted = |index: usize, value: &Value| {
            matter[index] || added[index] && value.known == arguments[index].known
        };
        let result = self.split_all(arguments, &is_wanted, case);
        if self.has_failed_since(&attempt) && !self.cx.is_exhausted {
            self.rewind(&attempt);
            return None;
        }
        Some(result)
    }

    pub(super) fn holds_union_of_arrays(&self, known: &Abstract) -> bool {
        match known.kind() {
            Kind::Union(members) => {
                members.iter().filter(|it| it.julia_type().is_array()).count() > 1
            }
            Kind::Struct(_, fields) => fields.iter().any(|it| self.holds_union_of_arrays(it)),
            _ => false,
        }
    }

    /// Runs `case` for each member of the first union of arrays that a closure holds.
    pub(super) fn on_each_captured_array(
        &mut self,
        holder: &Value,
        case: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let Kind::Struct(julia_type, _) = holder.kind() else {
            return self.split_object(holder, case);
        };
        let fields = holder.parts();
        let index = fields.iter().position(|it| self.holds_union_of_arrays(&it.known)).unwrap_or(0);
        self.on_each_captured_array(&fields[index], &mut |frame, member| {
            let mut fields = fields.clone();
            fields[index] = member;
            case(frame, Value::structure(julia_type, &fields))
        })
    }
}
