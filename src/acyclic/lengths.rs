//! Numbers of any kind, kept apart by their paths' detours.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::arithmetic::{Arithmetic, Products, Sums};
use super::cost::Cost;
use super::exact::ALLOCATION_BYTES;
use crate::census::{Measure, Tally};

/// Which of two sets of paths the measure keeps, from their detours: `Greater` is the first,
/// `Equal` is both. `None` stands for a set of no paths.
#[inline(always)]
pub(super) fn preference(measure: Measure, ours: Option<usize>, theirs: Option<usize>) -> Ordering {
    match (measure, ours, theirs) {
        (Measure::Shortest, Some(ours), Some(theirs)) => theirs.cmp(&ours),
        (Measure::Count | Measure::UpTo(_), Some(_), Some(_)) => Ordering::Equal,
        _ => ours.cmp(&theirs),
    }
}

/// Only the shortest paths, or only the longest.
pub(super) struct Best<A> {
    pub(super) numbers: A,
    pub(super) measure: Measure,
}

impl<A: Sums> Sums for Best<A> {
    type Value = (Option<usize>, A::Value);

    fn one(&self) -> Self::Value {
        (Some(0), self.numbers.one())
    }

    #[inline(always)]
    fn add(&self, sum: &mut Self::Value, more: &Self::Value) {
        match preference(self.measure, sum.0, more.0) {
            Ordering::Greater => return,
            Ordering::Less => self.clear(sum),
            Ordering::Equal => {}
        }
        sum.0 = more.0;
        self.numbers.add(&mut sum.1, &more.1);
    }

    fn clear(&self, (detours, count): &mut Self::Value) {
        *detours = None;
        self.numbers.clear(count);
    }

    fn detour(&self, (detours, _): &mut Self::Value) {
        *detours = detours.map(|detours| detours + 1);
    }
}

impl<A: Arithmetic> Arithmetic for Best<A> {
    fn measure(&self) -> Measure {
        self.measure
    }

    fn tally(&self, (detours, count): &Self::Value) -> Tally {
        detours.iter().map(|&detours| (detours, self.numbers.tally(count).count())).collect()
    }

    fn heap_bytes(&self, _lengths: f64, bits: f64) -> f64 {
        self.numbers.heap_bytes(1.0, bits)
    }
}

impl<A: Products> Products for Best<A> {
    type Count = A::Count;

    fn add_product(&self, sum: &mut A::Count, [one, other]: [&Self::Value; 2], detours: usize) {
        if one.0.zip(other.0).is_some_and(|(one, other)| one + other == detours) {
            self.numbers.add_product(sum, [&one.1, &other.1], 0);
        }
    }

    fn count_cost(&self, bits: f64) -> Cost {
        self.numbers.count_cost(bits)
    }
}

/// A count for every number of detours up to the `most`.
pub(super) struct ByLength<A> {
    pub(super) numbers: A,
    pub(super) most: usize,
}

#[derive(Clone, Default)]
pub(super) struct Series<V> {
    /// The detours of the first count.
    fewest: usize,
    counts: VecDeque<V>,
}

impl<A: Sums> Sums for ByLength<A> {
    type Value = Series<A::Value>;

    fn one(&self) -> Self::Value {
        Series { fewest: 0, counts: [self.numbers.one()].into() }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Self::Value, more: &Self::Value) {
        if more.counts.is_empty() {
            return;
        }
        if sum.counts.is_empty() {
            sum.fewest = more.fewest;
        }
        let fewest = sum.fewest.min(more.fewest);
        let end = (sum.fewest + sum.counts.len()).max(more.fewest + more.counts.len());
        sum.counts.reserve_exact(end - fewest - sum.counts.len());
        (fewest..sum.fewest).for_each(|_| sum.counts.push_front(A::Value::default()));
        sum.counts.resize_with(end - fewest, A::Value::default);
        sum.fewest = fewest;
        for (ours, theirs) in sum.counts.range_mut(more.fewest - fewest..).zip(&more.counts) {
            self.numbers.add(ours, theirs);
        }
    }

    fn detour(&self, value: &mut Self::Value) {
        value.fewest += 1;
        value.counts.truncate((self.most + 1).saturating_sub(value.fewest));
    }
}

impl<A: Arithmetic> Arithmetic for ByLength<A> {
    fn measure(&self) -> Measure {
        Measure::UpTo(self.most)
    }

    fn tally(&self, value: &Self::Value) -> Tally {
        let counts = value.counts.iter().map(|count| self.numbers.tally(count).count());
        (value.fewest..).zip(counts).collect()
    }

    fn heap_bytes(&self, lengths: f64, bits: f64) -> f64 {
        let each = size_of::<A::Value>() as f64 + self.numbers.heap_bytes(1.0, bits);
        lengths * each + ALLOCATION_BYTES
    }
}

impl<A: Products> Products for ByLength<A> {
    type Count = A::Count;

    fn add_product(&self, sum: &mut A::Count, [one, other]: [&Self::Value; 2], detours: usize) {
        let Some(spare) = detours.checked_sub(one.fewest + other.fewest) else { return };
        for (place, ours) in one.counts.iter().enumerate().take(spare + 1) {
            if let Some(theirs) = other.counts.get(spare - place) {
                self.numbers.add_product(sum, [ours, theirs], 0);
            }
        }
    }

    fn count_cost(&self, bits: f64) -> Cost {
        self.numbers.count_cost(bits)
    }
}
