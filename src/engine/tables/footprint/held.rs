//! Amounts of memory, by where it comes from.

use std::ops::{Add, Mul, Sub};

/// The allocator maps larger requests than this apart from its heap.
const LARGEST_IN_HEAP: f64 = 3.2e7;

/// Bytes of three kinds. Slabs and the heap stay resident once freed, and mapped memory does not.
#[derive(Clone, Copy, Default)]
pub(super) struct Held {
    pub(super) slabs: f64,
    pub(super) heap: f64,
    pub(super) mapped: f64,
}

impl Held {
    pub(super) fn heap(bytes: f64) -> Self {
        Self { heap: bytes, ..Self::default() }
    }

    /// Working memory, which comes in a few blocks.
    pub(super) fn workspace(bytes: f64) -> Self {
        let heap = bytes.min(4.0 * LARGEST_IN_HEAP);
        Self { slabs: 0.0, heap, mapped: bytes - heap }
    }

    pub(super) fn zip(self, other: Self, both: fn(f64, f64) -> f64) -> Self {
        let (heap, mapped) = (both(self.heap, other.heap), both(self.mapped, other.mapped));
        Self { slabs: both(self.slabs, other.slabs), heap, mapped }
    }

    pub(super) fn max(self, other: Self) -> Self {
        self.zip(other, f64::max)
    }
}

impl Add for Held {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Held {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul<f64> for Held {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        self.zip(Self { slabs: times, heap: times, mapped: times }, f64::mul)
    }
}
