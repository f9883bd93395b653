//! Sums and products of eight lanes at once, each lane with a modulus of its own.
//!
//! Everything here is inlined into a caller that has chosen the instruction set.

use std::cell::Cell;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16, u64x4, u64x8};

use crate::engine::numbers::{Digit, Modulus, SCORE_ZERO, of_parts};

pub(super) const LANES: usize = 8;
/// How many products a [`Sum`] takes between two folds.
pub(super) const PRODUCTS_PER_FOLD: usize = 8;

/// Not aligned as a type, because the system's allocator wastes much memory on aligned requests.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Vector(pub(super) [u32; LANES]);

/// Residues, and then scores if `PARTS` is 2, or more residues if it is [`GANG`]. Two parts may
/// also be odds. All zeros is no path.
pub(super) type Value<const PARTS: usize> = [Vector; PARTS];

/// So many chunks with the same moduli can run as one.
pub(super) const GANG: usize = 4;
const _: () = assert!(GANG > 2, "two parts are residues and scores");

pub(super) const fn residue_parts(parts: usize) -> usize {
    if parts == GANG { GANG } else { 1 }
}

pub(super) fn digit<const PARTS: usize>(value: &Value<PARTS>, lane: usize) -> Digit {
    of_parts(value, |vector| vector.0[lane])
}

/// Products that are not yet reduced, of the even and of the odd lanes.
#[derive(Clone, Copy)]
pub(super) struct Sum<S: Simd>([u64x4<S>; 2]);

#[derive(Clone, Copy)]
pub(super) struct Field<S: Simd> {
    pub(super) simd: S,
    moduli: u32x8<S>,
    inverses: u32x8<S>,
    has_odds: bool,
}

impl<S: Simd> Field<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, moduli: &[Modulus; LANES]) -> Self {
        let inverses = moduli.map(|modulus| modulus.inverse).simd_into(simd);
        let (values, has_odds) = (moduli.map(|modulus| modulus.value), moduli[0].is_none());
        Self { simd, moduli: values.simd_into(simd), inverses, has_odds }
    }

    #[inline(always)]
    pub(super) fn uniform(simd: S, modulus: Modulus) -> Self {
        let inverses = u32x8::splat(simd, modulus.inverse);
        Self {
            simd,
            moduli: u32x8::splat(simd, modulus.value),
            inverses,
            has_odds: modulus.is_none(),
        }
    }

    /// Whether values with so many parts are odds.
    #[inline(always)]
    pub(super) fn rounds(self, parts: usize) -> bool {
        parts == 2 && self.has_odds
    }

    #[inline(always)]
    pub(super) fn load(self, vector: Vector) -> u32x8<S> {
        vector.0.simd_into(self.simd)
    }

    #[inline(always)]
    pub(super) fn add<const PARTS: usize>(
        self,
        mut one: Value<PARTS>,
        other: Value<PARTS>,
    ) -> Value<PARTS> {
        if self.rounds(PARTS) {
            return self.plus(one, other);
        }
        for part in 0..residue_parts(PARTS) {
            let (mut ours, mut theirs) = (self.load(one[part]), self.load(other[part]));
            if PARTS == 2 {
                let scores = [self.load(one[PARTS - 1]), self.load(other[PARTS - 1])];
                let best = scores[0].max(scores[1]);
                (ours, theirs) =
                    (self.if_equal(scores[0], best, ours), self.if_equal(scores[1], best, theirs));
                one[PARTS - 1] = Vector(best.into());
            }
            let sum = ours + theirs;
            one[part] = Vector(sum.min(sum - self.moduli).into());
        }
        one
    }

    /// The product with a weight whose residue is one, which can only change the score.
    #[inline(always)]
    pub(super) fn lengthen<const PARTS: usize>(
        self,
        mut value: Value<PARTS>,
        weight: Option<&Value<PARTS>>,
    ) -> Value<PARTS> {
        if PARTS == 2
            && let Some(weight) = weight
        {
            value[PARTS - 1] = Vector(self.score(&value, weight).into());
        }
        value
    }

    /// The score of a product.
    #[inline(always)]
    pub(super) fn score<const PARTS: usize>(
        self,
        one: &Value<PARTS>,
        other: &Value<PARTS>,
    ) -> u32x8<S> {
        let (one, other) = (self.load(one[PARTS - 1]), self.load(other[PARTS - 1]));
        let none = u32x8::splat(self.simd, 0);
        one.min(other).simd_eq(none).select(none, one + other - SCORE_ZERO)
    }

    /// Adds the product of one `part` to `sum`, in the lanes where its score is the `best`.
    #[inline(always)]
    pub(super) fn accumulate_best<const PARTS: usize>(
        self,
        sum: &mut Sum<S>,
        [one, other]: [&Value<PARTS>; 2],
        part: usize,
        best: u32x8<S>,
    ) {
        let mut residues = self.load(one[part]);
        if PARTS == 2 {
            residues = self.if_equal(self.score(one, other), best, residues);
        }
        self.accumulate(sum, residues, self.load(other[part]));
    }

    /// The value times 2³², given each lane's [`Modulus::lift`].
    #[inline(always)]
    pub(super) fn lift<const PARTS: usize>(
        self,
        mut value: Value<PARTS>,
        lifts: [u32; LANES],
    ) -> Value<PARTS> {
        if self.rounds(PARTS) {
            return value;
        }
        for part in &mut value[..residue_parts(PARTS)] {
            *part = Vector(self.mul_residues(self.load(*part), self.load(Vector(lifts))).into());
        }
        value
    }

    /// Montgomery's product: the true one divided by 2³².
    #[inline(always)]
    pub(super) fn mul_residues(self, one: u32x8<S>, other: u32x8<S>) -> u32x8<S> {
        let mut sum = self.empty_sum();
        self.accumulate(&mut sum, one, other);
        self.reduce(sum)
    }

    #[inline(always)]
    pub(super) fn empty_sum(self) -> Sum<S> {
        Sum([u64x4::splat(self.simd, 0); 2])
    }

    #[inline(always)]
    pub(super) fn accumulate(self, sum: &mut Sum<S>, one: u32x8<S>, other: u32x8<S>) {
        let (one, other) = (spread(one), spread(other));
        sum.0 = [sum.0[0] + one[0] * other[0], sum.0[1] + one[1] * other[1]];
    }

    /// The same with one factor for all lanes.
    #[inline(always)]
    pub(super) fn accumulate_multiple(self, sum: &mut Sum<S>, lanes: u32x8<S>, factor: u32) {
        let (lanes, factor) = (spread(lanes), spread(u32x8::splat(self.simd, factor))[0]);
        sum.0 = [sum.0[0] + lanes[0] * factor, sum.0[1] + lanes[1] * factor];
    }

    /// For each of the `fields`, the folded sum of the `vectors` times its row of `factors`.
    #[inline(always)]
    pub(super) fn sums_of_multiples<const ROWS: usize>(
        fields: &[Self; ROWS],
        vectors: &[Vector],
        factors: [&[u32]; ROWS],
    ) -> [Sum<S>; ROWS] {
        let (any, simd) = (fields[0], fields[0].simd);
        let mut sums = [any.empty_sum(); ROWS];
        for first in (0..vectors.len()).step_by(PRODUCTS_PER_FOLD) {
            // Where registers are that wide, one instruction multiplies even and odd lanes.
            let mut parts = [u64x8::splat(simd, 0); ROWS];
            for index in first..vectors.len().min(first + PRODUCTS_PER_FOLD) {
                let lanes = any.load(vectors[index]).bitcast::<u64x4<S>>();
                let lanes = lanes.combine(lanes >> 32) & u64::from(u32::MAX);
                for row in 0..ROWS {
                    let factor: u64x8<S> = u32x16::splat(simd, factors[row][index]).bitcast();
                    parts[row] += lanes * (factor & u64::from(u32::MAX));
                }
            }
            for row in 0..ROWS {
                let (even, odd) = parts[row].split();
                sums[row].0 = [sums[row].0[0] + even, sums[row].0[1] + odd];
                fields[row].fold(&mut sums[row]);
            }
        }
        sums
    }

    /// Fills `sums` with the sum of a few equally long `parts`, each times its factor over 2³².
    #[inline(always)]
    pub(super) fn combine(self, sums: &mut [u32], parts: &[u32], factors: &[u32]) {
        let (sums, parts) = (sums.as_chunks_mut::<LANES>().0, parts.as_chunks().0);
        let len = sums.len();
        for (index, result) in sums.iter_mut().enumerate() {
            let mut sum = self.empty_sum();
            for (part, &factor) in factors.iter().enumerate() {
                self.accumulate_multiple(
                    &mut sum,
                    self.load(Vector(parts[part * len + index])),
                    factor,
                );
            }
            *result = self.reduce(sum).into();
        }
    }

    /// Keeps the sum's value, and brings its high words below twice the modulus.
    #[inline(always)]
    pub(super) fn fold(self, sum: &mut Sum<S>) {
        let moduli = spread(self.moduli);
        for (half, moduli) in sum.0.iter_mut().zip(moduli) {
            let words: u32x8<S> = half.bitcast();
            *half = words.min(words - (moduli << 33).bitcast::<u32x8<S>>()).bitcast();
        }
    }

    /// A folded sum divided by 2³², as residues.
    #[inline(always)]
    pub(super) fn reduce(self, Sum(sum): Sum<S>) -> u32x8<S> {
        let (moduli, inverses) = (spread(self.moduli), spread(self.inverses));
        let even = sum[0] - low(low(sum[0]) * inverses[0]) * moduli[0];
        let odd = sum[1] - low(low(sum[1]) * inverses[1]) * moduli[1];
        let signed: u32x8<S> = ((even >> 32) | odd).bitcast();
        let positive = signed.min(signed + self.moduli);
        positive.min(positive - self.moduli)
    }

    /// The bits from `shift` up of the sum and a `margin`. They must fit in a word.
    #[inline(always)]
    pub(super) fn round(self, Sum(sum): Sum<S>, margin: u64, shift: u32) -> u32x8<S> {
        (((sum[0] + margin) >> shift) | ((sum[1] + margin) >> shift << 32)).bitcast()
    }

    /// The sum of the products of two rows of values, divided by 2³².
    #[inline(always)]
    pub(super) fn dot<const PARTS: usize>(
        self,
        one: &[Cell<Value<PARTS>>],
        other: &[Cell<Value<PARTS>>],
    ) -> Value<PARTS> {
        if self.rounds(PARTS) {
            let mut sum = [Vector::default(); PARTS];
            for (one, other) in one.iter().zip(other) {
                sum = self.plus(sum, self.times(&one.get(), &other.get()));
            }
            return sum;
        }
        let (mut sums, mut best) = ([self.empty_sum(); PARTS], u32x8::splat(self.simd, 0));
        if PARTS == 2 {
            for (one, other) in one.iter().zip(other) {
                best = best.max(self.score(&one.get(), &other.get()));
            }
        }
        for (one, other) in one.chunks(PRODUCTS_PER_FOLD).zip(other.chunks(PRODUCTS_PER_FOLD)) {
            for (one, other) in one.iter().zip(other) {
                for (part, sum) in sums[..residue_parts(PARTS)].iter_mut().enumerate() {
                    self.accumulate_best(sum, [&one.get(), &other.get()], part, best);
                }
            }
            for sum in &mut sums[..residue_parts(PARTS)] {
                self.fold(sum);
            }
        }
        let mut value = [Vector(best.into()); PARTS];
        for part in 0..residue_parts(PARTS) {
            value[part] = Vector(self.reduce(sums[part]).into());
        }
        value
    }

    #[inline(always)]
    fn if_equal(self, one: u32x8<S>, other: u32x8<S>, then: u32x8<S>) -> u32x8<S> {
        one.simd_eq(other).select(then, u32x8::splat(self.simd, 0))
    }
}

#[inline(always)]
fn low<S: Simd>(words: u64x4<S>) -> u64x4<S> {
    words & u64::from(u32::MAX)
}

/// The even and the odd lanes, as long words. The compiler sees that their products need one
/// multiplication each.
#[inline(always)]
fn spread<S: Simd>(lanes: u32x8<S>) -> [u64x4<S>; 2] {
    let words: u64x4<S> = lanes.bitcast();
    [low(words), words >> 32]
}
