//! Numbers of any kind, of the paths with the fewest or the most detours.

use std::cmp::Ordering;

use super::arithmetic::{Arithmetic, Products, Sums};
use super::cost::Cost;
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
