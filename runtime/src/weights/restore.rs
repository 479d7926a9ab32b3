//! From files to a handle. Every fault is found before anything changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use julia_program::{ElementType, Scalar};

use super::load::Transfer;
use super::{Source, Ties, Weights};
use crate::backend::{Backend, View};
use crate::call::{Content, Value, random};
use crate::{Error, ErrorKind};

/// What a checkpoint needs to know of a handle's type, besides its leaves.
#[doc(hidden)]
#[derive(Debug)]
pub struct Numbers {
    /// The path, type and bits of each number that is compiled in, since it decides the structure.
    pub fixed: &'static [(&'static str, ElementType, u64)],
    /// The path of each `LayerNorm`'s `ϵ`.
    pub layer_norm_epsilons: &'static [&'static str],
    /// A checkpoint of a training holds the state of the default generator too.
    pub has_optimiser: bool,
    /// Each leaf that says whether the next is a number, or stands for `nothing`. A file has only
    /// the number, if there is one.
    pub optional: &'static [usize],
}

impl Numbers {
    /// Whether each leaf goes into a file.
    pub(super) fn are_saved(&self, leaves: &[Value]) -> Vec<bool> {
        let mut are_saved = vec![true; leaves.len()];
        for &flag in self.optional {
            are_saved[flag] = false;
            are_saved[flag + 1] = matches!(leaves[flag].0, Content::Scalar(_, 1));
        }
        are_saved
    }

    pub(super) fn fixed(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.fixed.iter().map(|&(name, element, bits)| (name, Value::scalar(element, bits.into())))
    }
}

/// What a handle's `load_with` or `load_partial` left over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The tensors that went into no array, in alphabetical order.
    pub unused: Vec<String>,
    /// The arrays that are as they were, in the model's order. Only `load_partial` leaves any.
    pub unfilled: Vec<String>,
}

/// Whether every array needs a source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Whole,
    Partial,
}

/// The new contents of the leaf at an index.
type Step<'a> = (usize, Transfer<'a>);

impl Weights {
    /// The inverse of `save`. A number that the file lacks keeps its value, unless it may be `nothing`.
    pub(crate) fn restore(
        &self,
        names: &[&str],
        leaves: &mut [Value],
        ties: &mut Ties,
        numbers: &Numbers,
    ) -> Result<(), Error> {
        let is_defined = |&index: &usize| leaves[index].element().is_some();
        let (arrays, mut scalars): (Vec<_>, Vec<_>) =
            (0..leaves.len()).filter(is_defined).partition(|&index| leaves[index].size().is_some());
        let sources: Vec<_> = names.iter().map(|name| self.saved_as(name)).collect();
        scalars.retain(|index| {
            self.shape(&sources[*index].name).is_some() && !numbers.optional.contains(index)
        });

        let step = |&index: &usize| {
            Ok((index, self.plan_leaf(names[index], &leaves[index], sources[index].clone())?))
        };
        // Another stride often comes with other sizes, and is their cause.
        let steps = match (arrays.iter().map(step).collect(), self.check_structure(numbers)) {
            (Err::<_, Error>(first), Err(second)) => {
                let message = format!("{}; and {}", first.message(), second.message());
                return Err(Error::new(first.kind(), message));
            }
            (steps, structure) => structure.and(steps)?,
        };

        let mut values = Vec::new();
        for &index in &scalars {
            values.push((index, self.number(&sources[index].name, &leaves[index])?));
        }
        values.extend(
            numbers
                .optional
                .iter()
                .map(|&flag| (flag, Scalar::bool(scalars.contains(&(flag + 1))))),
        );
        self.update_meanings(&mut values, (names, &sources), leaves, numbers);

        let known = arrays.iter().chain(&scalars).map(|&index| &*sources[index].name);
        let known: BTreeSet<_> = known.chain(numbers.fixed.iter().map(|it| it.0)).collect();
        if let Some(name) = self.names().find(|name| !known.contains(name)) {
            return Err(self.error(ErrorKind::ArgumentError, name, "is not part of this model"));
        }

        replace(leaves, steps)?;
        for (index, Scalar { element, bits }) in values {
            leaves[index] = Value::scalar(element, bits.into());
        }
        if let Some(state) = self.random_state() {
            random::STATE.set(state);
        }
        ties.keep_equal(leaves)
    }

    /// Loads the arrays for which there is a source under any of their names.
    pub(crate) fn fill(
        &self,
        names: &[&str],
        leaves: &mut [Value],
        ties: &mut Ties,
        source: &mut dyn FnMut(&str) -> Option<Source>,
        coverage: Coverage,
    ) -> Result<Loaded, Error> {
        let arrays = (0..leaves.len()).filter(|&index| leaves[index].size().is_some());
        let all: BTreeMap<_, _> = arrays.map(|index| (index, source(names[index]))).collect();
        let has_source = |index: &usize| all.get(index).is_some_and(Option::is_some);
        let lender = |index| ties.group(index).find(has_source).filter(|_| !has_source(&index));
        let own = all.iter().filter(|(index, _)| lender(**index).is_none());
        let sources: Vec<_> = own.map(|(&index, source)| (index, source.clone())).collect();
        self.check_filled(names, &sources, coverage)?;

        let (mut steps, mut unfilled) = (Vec::new(), Vec::new());
        let mut unused: BTreeSet<_> = self.names().collect();
        for (index, source) in sources {
            let Some(source) = source else {
                unfilled.push(names[index].to_owned());
                continue;
            };
            unused.remove(source.name.as_str());
            steps.push((index, self.plan_leaf(names[index], &leaves[index], source)?));
        }
        for (index, lender) in all.keys().filter_map(|&index| Some((index, lender(index)?))) {
            if let Some(source) = all[&lender].clone() {
                steps.push((index, self.plan_leaf(names[lender], &leaves[lender], source)?));
            }
        }
        replace(leaves, steps)?;
        ties.keep_equal(leaves)?;
        Ok(Loaded { unused: unused.into_iter().map(str::to_owned).collect(), unfilled })
    }

    fn check_filled(
        &self,
        names: &[&str],
        sources: &[(usize, Option<Source>)],
        coverage: Coverage,
    ) -> Result<(), Error> {
        let is_unfilled = |(_, source): &&(usize, Option<Source>)| match source {
            Some(source) => self.shape(&source.name).is_none(),
            None => coverage == Coverage::Whole,
        };
        let unfilled: Vec<_> = sources.iter().filter(is_unfilled).collect();
        if unfilled.is_empty() {
            return Ok(());
        }
        let missing = unfilled.iter().find_map(|(index, source)| Some((*index, source.as_ref()?)));
        let reason = match missing {
            Some((index, source)) => self.lacks(&source.name, &purpose(source, names[index])),
            None => "they have no source, and only `load_partial` keeps such arrays".to_owned(),
        };
        let list: Vec<_> =
            unfilled.iter().map(|(index, _)| format!("`{}`", names[*index])).collect();
        let message = format!(
            "{} of {} arrays would be left unfilled: {}; {reason}",
            list.len(),
            sources.len(),
            list.join(", ")
        );
        Err(Error::new(ErrorKind::ArgumentError, message))
    }

    fn check_structure(&self, numbers: &Numbers) -> Result<(), Error> {
        let mut differences = Vec::new();
        for (name, ours) in numbers.fixed().filter(|(name, _)| self.shape(name).is_some()) {
            let Scalar { element, bits } = self.number(name, &ours)?;
            if ours.to_bits()? != [bits.into()] {
                let saved = Value::scalar(element, bits.into());
                differences.push(format!("`{name}` is {saved:?} there and {ours:?} here"));
            }
        }
        if differences.is_empty() {
            return Ok(());
        }
        let message = format!(
            "{} holds a model of another structure: {}",
            self.paths(),
            differences.join(", ")
        );
        Err(Error::new(ErrorKind::ArgumentError, message))
    }

    /// The number of this name, in the type of `ours`.
    fn number(&self, name: &str, ours: &Value) -> Result<Scalar, Error> {
        self.plan_leaf(name, ours, name.into())?.number()
    }

    fn plan_leaf(&self, name: &str, leaf: &Value, source: Source) -> Result<Transfer<'_>, Error> {
        let element = leaf.element().ok_or_else(|| Error::internal("a leaf is undefined"))?;
        let purpose = purpose(&source, name);
        let transfer = self.plan(source, element, &purpose)?;
        let size = leaf.size().unwrap_or_default();
        if transfer.size != size {
            let problem =
                format!("gives the size {:?}, but `{name}` has the size {size:?}", transfer.size);
            return Err(self.error(ErrorKind::DimensionMismatch, &transfer.source.name, &problem));
        }
        Ok(transfer)
    }
}

/// Frees each old array as its successor arrives, so that there are never two models.
fn replace(leaves: &mut [Value], steps: Vec<Step>) -> Result<(), Error> {
    for (index, transfer) in steps {
        if let Content::Array(old) = &mut leaves[index].0 {
            let (mut new, wanted) = (transfer.upload()?, old.tensor_type());
            if new.tensor_type() != wanted {
                // It is tied to an array of another shape.
                let bytes = new.to_bytes()?;
                new =
                    Backend::global()?.upload_in_order(View::row_major(wanted.clone(), &bytes)?)?;
            }
            *old = Arc::new(Backend::global()?.in_place_of(old, new)?);
        }
    }
    Ok(())
}

fn purpose(source: &Source, name: &str) -> String {
    if source.name == name { String::new() } else { format!(" for `{name}`") }
}
