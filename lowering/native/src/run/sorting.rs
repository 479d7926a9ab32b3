//! A stable sort of integer keys, by their leading bits.
//!
//! Its loops are plain ones, since a user's `cargo run` does not optimise them.

use julia_program::ElementType;

use crate::memory::Array;

/// So many items are sorted by insertion.
const FEW: usize = 32;

/// More buckets than these would not stay in the cache.
const MOST_BITS: u32 = 12;

/// A key, and its place before sorting.
type Item = (u64, u64);

/// Fills each lane of `order` with the places of that lane's keys, from 1.
pub fn sort(element: ElementType, [keys, order]: [Array; 2], stride: usize, length: usize) {
    let (mut items, mut spare) = (vec![(0, 0); length], vec![(0, 0); length]);
    // Flipping the sign bit puts signed keys in order.
    let sign = u64::from(element.is_signed()) << (element.bits() - 1);
    for index in 0..keys.len().checked_div(length).unwrap_or(0) {
        let start = index / stride * stride * length + index % stride;
        keys.each_word(start, stride, &mut items, |item, at, bits| *item = (*bits ^ sign, at + 1));
        sort_items(&mut items, &mut spare);
        order.each_word(start, stride, &mut items, |item, _, bits| *bits = item.1);
    }
}

fn sort_items(items: &mut [Item], spare: &mut [Item]) {
    if items.len() > FEW {
        distribute(items, spare);
    }
    let mut next = 1;
    while next < items.len() {
        let (item, mut place) = (items[next], next);
        while place > 0 && items[place - 1].0 > item.0 {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
        next += 1;
    }
}

/// Leaves each item among at most `FEW` neighbours that hold its place.
fn distribute(items: &mut [Item], spare: &mut [Item]) {
    let (count, mut least, mut most, mut at) = (items.len(), u64::MAX, 0, 0);
    while at < count {
        let key = items[at].0;
        (least, most) =
            (if key < least { key } else { least }, if key > most { key } else { most });
        at += 1;
    }
    let Some(top_bit) = (most - least).checked_ilog2() else { return };
    let shift = top_bit.saturating_sub(count.ilog2().min(MOST_BITS - 1));
    let mut counters = vec![0; ((most - least) >> shift) as usize + 2];
    let starts = &mut counters[..];
    while at > 0 {
        at -= 1;
        starts[((items[at].0 - least) >> shift) as usize + 1] += 1;
    }
    while at + 1 < starts.len() {
        starts[at + 1] += starts[at];
        at += 1;
    }
    at = 0;
    while at < count {
        let place = &mut starts[((items[at].0 - least) >> shift) as usize];
        spare[*place] = items[at];
        (*place, at) = (*place + 1, at + 1);
    }
    items.copy_from_slice(&spare[..count]);
    let (mut bucket, mut start) = (0, 0);
    while start < count {
        if starts[bucket] - start > FEW {
            distribute(&mut items[start..starts[bucket]], spare);
        }
        (start, bucket) = (starts[bucket], bucket + 1);
    }
}
