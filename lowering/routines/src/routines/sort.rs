//! The stable order of integer keys, found in the result's own memory.
//!
//! Each position is packed below as many of its key's leading bits as fit, so that one sort of
//! plain integers does nearly all the work.

use super::Outcome;
use super::tasks::share_out;
use crate::Pool;

/// Fewer keys are not worth waking a thread for.
const SMALLEST_TASK: usize = 4096;

/// Fills each row of `result` with the positions that sort that row of `keys`.
pub(super) fn orders(length: usize, keys: &[i64], result: &mut [i64], pool: &dyn Pool) -> Outcome {
    assert_eq!(keys.len(), result.len());
    if keys.len() / length < pool.threads() {
        let mut rows = keys.chunks(length).zip(result.chunks_mut(length));
        return rows.try_for_each(|(keys, row)| order(keys, row, |words| sort_shared(words, pool)));
    }
    let share = SMALLEST_TASK.next_multiple_of(length);
    share_out(keys.chunks(share).zip(result.chunks_mut(share)), pool, |(keys, result)| {
        keys.chunks(length).zip(result.chunks_mut(length)).try_for_each(|(keys, row)| {
            order(keys, row, |words| {
                words.sort_unstable();
                Ok(())
            })
        })
    })
}

fn order(keys: &[i64], words: &mut [i64], sort: impl FnOnce(&mut [i64]) -> Outcome) -> Outcome {
    let (least, most) =
        keys.iter().fold((i64::MAX, i64::MIN), |(low, high), &key| (low.min(key), high.max(key)));
    let bits = |value: u64| u64::BITS - value.leading_zeros();
    let position_bits = bits(keys.len() as u64 - 1);
    // The sign bit stays clear.
    let lost_bits = (bits(most.abs_diff(least)) + position_bits).saturating_sub(i64::BITS - 1);
    for (position, (word, key)) in words.iter_mut().zip(keys).enumerate() {
        *word = (key.abs_diff(least) >> lost_bits << position_bits) as i64 | position as i64;
    }
    sort(words)?;
    let mask = (1 << position_bits) - 1;
    for ties in words.chunk_by_mut(|x, y| x & !mask == y & !mask) {
        ties.iter_mut().for_each(|word| *word &= mask);
        if lost_bits > 0 && ties.len() > 1 {
            ties.sort_unstable_by_key(|&position| (keys[position as usize], position));
        }
    }
    Ok(())
}

/// Parts the words at medians until each thread has some.
fn sort_shared(words: &mut [i64], pool: &dyn Pool) -> Outcome {
    let mut parts = vec![words];
    while parts.len() < pool.threads() && parts[0].len() >= 2 * SMALLEST_TASK {
        share_out(parts.iter_mut(), pool, |part| {
            part.select_nth_unstable(part.len() / 2);
            Ok(())
        })?;
        parts = parts.into_iter().flat_map(halves).collect();
    }
    share_out(parts.into_iter(), pool, |part| {
        part.sort_unstable();
        Ok(())
    })
}

fn halves(words: &mut [i64]) -> [&mut [i64]; 2] {
    words.split_at_mut(words.len() / 2).into()
}
