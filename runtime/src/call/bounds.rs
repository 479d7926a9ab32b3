//! Ranges of sizes, and how they are cut into the buckets that each get one executable.

use std::ops::RangeInclusive;

use julia_lowering::Argument;
use julia_program::ElementType::{I16, I32, I64, U16, U32, U64};
use julia_program::{Primitive, Program, Role, Scalar};

/// A parameter, and one of its dimensions in Julia's order. An `Int` that decides a size is its own.
pub(super) type Axis = (usize, usize);

/// The axes of some [`Length`]s.
pub(super) type Lengths = Vec<Vec<Axis>>;

/// More would take too many buckets.
const MOST_AUTOMATIC_LENGTHS: usize = 2;

/// The keys that are `largest`, but for some lengths.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Bounds {
    pub largest: Vec<Argument>,
    pub lengths: Vec<Length>,
}

/// Axes that grow and shrink together. The range is that of the first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Length {
    pub axes: Vec<Axis>,
    pub range: RangeInclusive<usize>,
}

/// Where buckets end.
#[derive(Clone, Copy)]
struct Ladder {
    /// Lengths from 2 to here share a bucket. A length of 1 has a graph of its own.
    first: usize,
    /// Into how many buckets a doubling is cut, up to a length of 128 and past it.
    steps: [usize; 2],
}

impl Ladder {
    /// Few buckets, since a call waits for each.
    const AUTOMATIC: Self = Self { first: 16, steps: [2, 2] };
    const LONGEST_DECLARED: Self = Self { first: 16, steps: [2, 4] };
    /// A batch of two has to be cheaper than one of sixteen.
    const DECLARED: Self = Self { first: 2, steps: [2, 4] };

    fn bucket(self, length: usize) -> RangeInclusive<usize> {
        if length <= self.first {
            return if length < 2 { length..=length } else { 2..=self.first };
        }
        let width = (1 << (length - 1).ilog2()) / self.steps[usize::from(length > 128)];
        let width = width.max(self.first);
        let width = if length <= 4 { 1 } else { width };
        let end = length.next_multiple_of(width);
        end - width + 1..=end
    }
}

impl Bounds {
    /// The buckets that a function of tokens may share with nearby lengths, in order of preference.
    /// They follow from the sizes alone, so that no answer depends on the calls before it.
    pub(super) fn for_tokens(program: &Program, key: &[Argument]) -> Vec<Self> {
        let size = |at: usize| match &key[at] {
            Argument::Array(size) if size.first() > Some(&1) && !size.contains(&0) => Some(size),
            _ => None,
        };
        let is_index = |&at: &usize| {
            matches!(program.parameters[at].value_type.element, I16 | I32 | I64 | U16 | U32 | U64)
        };
        let indices = (0..key.len()).rev().filter(is_index).filter_map(|at| Some((at, size(at)?)));
        let mut lengths: Vec<(usize, Length)> = Vec::new();
        for (at, size) in indices.clone() {
            match lengths.iter_mut().find(|it| it.0 == size[0]) {
                Some((_, length)) => length.axes.push((at, 0)),
                None => {
                    let range = Ladder::AUTOMATIC.bucket(size[0]);
                    lengths.push((size[0], Length { axes: vec![(at, 0)], range }));
                }
            }
        }
        let lengths: Vec<_> = lengths.into_iter().map(|it| it.1).collect();
        let Some((_, last)) =
            indices.clone().next().filter(|_| lengths.len() <= MOST_AUTOMATIC_LENGTHS)
        else {
            return Vec::new();
        };
        // A mask of another type goes with its tokens.
        let alike = (0..key.len()).rev().filter(|&at| size(at) == Some(last)).map(|at| (at, 0));
        let with_masks = Length { axes: alike.collect(), ..lengths[0].clone() };
        let mut choices = vec![lengths.clone(), lengths[..1].to_vec(), vec![with_masks]];
        choices.dedup();
        let choices = choices.into_iter().map(|lengths| Self::around(key, lengths));
        choices.filter(|it| it.pads_little(key)).collect()
    }

    /// The bucket of a key in which these lengths are known to vary.
    pub(super) fn along(key: &[Argument], lengths: &Lengths) -> Option<Self> {
        let length = |axes: &Vec<Axis>| {
            let range = Ladder::AUTOMATIC.bucket(size_along(key, axes[0])?);
            Some(Length { axes: axes.clone(), range })
        };
        let lengths: Vec<_> = lengths.iter().map(length).collect::<Option<_>>()?;
        (1..=MOST_AUTOMATIC_LENGTHS).contains(&lengths.len()).then(|| Self::around(key, lengths))
    }

    /// A short axis of a large array more likely holds features than tokens.
    fn pads_little(&self, key: &[Argument]) -> bool {
        let count = |it: &Argument| it.sizes().map_or(0, |it| it.iter().product::<usize>());
        let mut counts = key.iter().map(count).zip(self.largest.iter().map(count));
        counts.all(|(exact, padded)| padded <= 2 * exact || padded <= 64)
    }

    /// For tests: bounds that start at the key, with all of its lengths or with one.
    pub(super) fn with_room(key: &[Argument]) -> Vec<Self> {
        let mut lengths: Vec<Length> = Vec::new();
        for (at, argument) in key.iter().enumerate() {
            let Argument::Array(sizes) = argument else { continue };
            for (dimension, &size) in sizes.iter().enumerate().filter(|it| *it.1 > 1) {
                match lengths.iter_mut().find(|it| *it.range.start() == size) {
                    Some(length) => length.axes.push((at, dimension)),
                    None => {
                        lengths.push(Length { axes: vec![(at, dimension)], range: size..=size + 2 })
                    }
                }
            }
        }
        let choices = [lengths.clone()].into_iter().chain(lengths.chunks(1).map(<[_]>::to_vec));
        choices.map(|lengths| Self::around(key, lengths)).collect()
    }

    fn around(key: &[Argument], mut lengths: Vec<Length>) -> Self {
        let ends: Vec<_> = lengths.iter().map(|it| *it.range.end()).collect();
        let largest = with_lengths(key, &lengths, &ends);
        lengths.retain(|it| it.range.start() < it.range.end());
        Self { largest, lengths }
    }

    pub(super) fn key(&self, lengths: &[usize]) -> Vec<Argument> {
        with_lengths(&self.largest, &self.lengths, lengths)
    }

    pub(super) fn smallest(&self) -> Vec<Argument> {
        self.key(&Vec::from_iter(self.lengths.iter().map(|it| *it.range.start())))
    }

    /// Its lengths, if the key is within the bounds.
    pub(super) fn find(&self, key: &[Argument]) -> Option<Vec<usize>> {
        let length =
            |it: &Length| size_along(key, it.axes[0]).filter(|size| it.range.contains(size));
        let lengths: Vec<_> = self.lengths.iter().map(length).collect::<Option<_>>()?;
        (self.key(&lengths) == key).then_some(lengths)
    }

    /// With a narrower range for some of the lengths. Those that are left with one value are gone.
    pub(super) fn narrowed(&self, ranges: impl IntoIterator<Item = RangeInclusive<usize>>) -> Self {
        let mut lengths = self.lengths.clone();
        lengths.iter_mut().zip(ranges).for_each(|(length, range)| length.range = range);
        Self::around(&self.largest, lengths)
    }

    pub(super) fn count(&self) -> usize {
        self.lengths.iter().fold(1, |count, it| count.saturating_mul(it.range.clone().count()))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Vec<Argument>> {
        let choices = self.lengths.iter().map(|it| it.range.clone().collect()).collect();
        combinations(choices).into_iter().map(|lengths| self.key(&lengths))
    }

    /// Of declared bounds, and lengths within them.
    pub(super) fn bucket(&self, lengths: &[usize]) -> Self {
        self.narrowed(lengths.iter().enumerate().map(|(at, &length)| self.range_around(at, length)))
    }

    /// Fails with their number, if that is over `most`.
    pub(super) fn buckets(&self, most: usize) -> Result<Vec<Self>, usize> {
        let ranges = |(at, length): (usize, &Length)| {
            let next = |range: &RangeInclusive<usize>| {
                let start = Some(range.end() + 1).filter(|it| length.range.contains(it));
                start.map(|start| self.range_around(at, start))
            };
            std::iter::successors(Some(self.range_around(at, *length.range.start())), next)
                .collect()
        };
        let choices: Vec<Vec<_>> = self.lengths.iter().enumerate().map(ranges).collect();
        match choices.iter().map(Vec::len).fold(1, usize::saturating_mul) {
            count if count > most => Err(count),
            _ => Ok(combinations(choices).into_iter().map(|it| self.narrowed(it)).collect()),
        }
    }

    fn range_around(&self, at: usize, length: usize) -> RangeInclusive<usize> {
        let (start, end) = self.lengths[at].range.clone().into_inner();
        let is_longest = end >= 128 && self.lengths.iter().all(|it| *it.range.end() <= end);
        let ladder = if is_longest { Ladder::LONGEST_DECLARED } else { Ladder::DECLARED };
        let bucket = ladder.bucket(length);
        start.max(*bucket.start())..=end.min(*bucket.end())
    }
}

/// Whether it may be a model that is applied to tokens. Training keeps to a few sizes, and an
/// argument that is written to would have to be copied.
pub(super) fn may_take_tokens(program: &Program) -> bool {
    program.parameters.iter().all(|it| it.role != Role::Mutated)
        && program.uses(|it| *it == Primitive::MatrixProduct)
        && !program.uses(|it| matches!(it, Primitive::Backward { .. }))
}

pub(super) fn size_along(key: &[Argument], (parameter, dimension): Axis) -> Option<usize> {
    match &key[parameter] {
        Argument::Static(number) => number.as_int()?.try_into().ok(),
        array => array.sizes()?.get(dimension).copied(),
    }
}

fn with_lengths(key: &[Argument], lengths: &[Length], values: &[usize]) -> Vec<Argument> {
    let mut changed = key.to_vec();
    for (length, &value) in lengths.iter().zip(values) {
        let old = size_along(key, length.axes[0]).unwrap_or(value);
        for &(parameter, dimension) in &length.axes {
            match &mut changed[parameter] {
                Argument::Array(size) => size[dimension] = size[dimension] + value - old,
                Argument::Static(number) if let Some(own) = number.as_int() => {
                    *number = Scalar::int(own.wrapping_add(value.wrapping_sub(old) as i64));
                }
                _ => {}
            }
        }
    }
    changed
}

fn combinations<T: Clone>(choices: Vec<Vec<T>>) -> Vec<Vec<T>> {
    choices.iter().fold(vec![Vec::new()], |starts, choice| {
        let extended = |start: &Vec<T>| {
            Vec::from_iter(choice.iter().map(|it| [start, std::slice::from_ref(it)].concat()))
        };
        starts.iter().flat_map(extended).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(ladder: Ladder, last: usize) -> Vec<usize> {
        let mut buckets: Vec<_> = (1..=last).map(|length| ladder.bucket(length)).collect();
        buckets.dedup();
        assert!(buckets.iter().cloned().flatten().eq(1..=last));
        buckets.iter().map(|it| *it.end()).collect()
    }

    #[test]
    fn buckets_cover_each_length_once() {
        assert_eq!(ends(Ladder::AUTOMATIC, 512), [1, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512]);
        assert_eq!(ends(Ladder::DECLARED, 32), [1, 2, 3, 4, 6, 8, 12, 16, 24, 32]);
        assert_eq!(ends(Ladder::LONGEST_DECLARED, 256)[6..], [128, 160, 192, 224, 256]);
    }
}
