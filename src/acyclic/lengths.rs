//! Numbers of any kind, kept apart by their paths' detours.

use super::arithmetic::{Arithmetic, Products, Sums};
use super::cost::Cost;
use super::exact::ALLOCATION_BYTES;
use crate::census::{Measure, Tally};

/// A count for every number of detours up to the `most`.
pub(super) struct ByLength<A> {
    pub(super) numbers: A,
    pub(super) most: usize,
}

#[derive(Default)]
pub(super) struct Series<V> {
    /// The detours of the first count.
    fewest: usize,
    len: usize,
    /// The counts, and then cleared numbers, which take longer to allocate than to add.
    numbers: Vec<V>,
}

impl<V> Series<V> {
    fn counts(&self) -> &[V] {
        &self.numbers[..self.len]
    }
}

impl<V: Clone> Clone for Series<V> {
    fn clone(&self) -> Self {
        Self { numbers: self.counts().to_vec(), ..*self }
    }
}

impl<A: Sums> ByLength<A> {
    #[inline(always)]
    fn truncate(&self, series: &mut Series<A::Value>, len: usize) {
        let len = len.min(series.len);
        series.numbers[len..series.len].iter_mut().for_each(|it| self.numbers.clear(it));
        series.len = len;
    }
}

impl<A: Sums> Sums for ByLength<A> {
    type Value = Series<A::Value>;

    fn one(&self) -> Self::Value {
        Series { fewest: 0, len: 1, numbers: vec![self.numbers.one()] }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Self::Value, more: &Self::Value) {
        if more.len == 0 {
            return;
        }
        if sum.len == 0 {
            sum.fewest = more.fewest;
        }
        let fewest = sum.fewest.min(more.fewest);
        let len = (sum.fewest + sum.len).max(more.fewest + more.len) - fewest;
        if let Some(lacking) = len.checked_sub(sum.numbers.len()) {
            sum.numbers.reserve_exact(lacking);
            sum.numbers.resize_with(len, A::Value::default);
        }
        sum.numbers[..len].rotate_right(sum.fewest - fewest);
        (sum.fewest, sum.len) = (fewest, len);
        for (ours, theirs) in sum.numbers[more.fewest - fewest..].iter_mut().zip(more.counts()) {
            self.numbers.add(ours, theirs);
        }
    }

    fn clear(&self, value: &mut Self::Value) {
        self.truncate(value, 0);
    }

    fn detour(&self, value: &mut Self::Value) {
        value.fewest += 1;
        self.truncate(value, (self.most + 1).saturating_sub(value.fewest));
    }
}

impl<A: Arithmetic> Arithmetic for ByLength<A> {
    fn measure(&self) -> Measure {
        Measure::UpTo(self.most)
    }

    fn tally(&self, value: &Self::Value) -> Tally {
        let counts = value.counts().iter().map(|count| self.numbers.tally(count).count());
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
        for (place, ours) in one.counts().iter().enumerate().take(spare + 1) {
            if let Some(theirs) = other.counts().get(spare - place) {
                self.numbers.add_product(sum, [ours, theirs], 0);
            }
        }
    }

    fn count_cost(&self, bits: f64) -> Cost {
        self.numbers.count_cost(bits)
    }
}
