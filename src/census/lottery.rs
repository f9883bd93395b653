//! Random choices with exactly the chances that [`Odds`] stand for.
//!
//! ```text
//!  ├──── part ────┼── part ──┼─ part ─┼┤     A point falls in a sum. If it hits the sliver that
//!  ├──────────────── sum ──────────────┤     rounding added, the whole draw is void.
//! ```
//!
//! The chances along a draw then cancel, and leave its path's true weight over the rounded total.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::rngs::Xoshiro128PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::odds::{Exact, Odds};

/// For each draw, its seed and whether it is void.
pub(crate) struct Lottery(Vec<(u64, AtomicBool)>);

/// The chance of one part of one draw. It is its own, so that no order of work can change a path.
#[derive(Clone)]
pub(crate) struct Lot<'a> {
    random: Xoshiro128PlusPlus,
    is_void: &'a AtomicBool,
}

impl Lottery {
    pub(crate) fn new(draws: usize, random: &mut impl Rng) -> Self {
        Self(Vec::from_fn(draws, |_| (random.next_u64(), AtomicBool::new(false))))
    }

    pub(crate) fn draws(&self) -> usize {
        self.0.len()
    }

    /// Each `stream` of a draw is independent of the others.
    pub(crate) fn lot(&self, draw: usize, stream: usize) -> Lot<'_> {
        let (seed, is_void) = &self.0[draw];
        Lot { random: SeedableRng::seed_from_u64(seed.wrapping_add(stream as u64)), is_void }
    }
}

impl Lot<'_> {
    pub(crate) fn is_void(&self) -> bool {
        self.is_void.load(Relaxed)
    }

    /// For another part of the same draw.
    pub(crate) fn split(&mut self) -> Self {
        Self { random: SeedableRng::seed_from_u64(self.random.next_u64()), ..*self }
    }

    pub(crate) fn toss(&mut self) -> bool {
        self.random.random()
    }

    /// The number of one of the `parts` of a `sum`. `None` voids the draw.
    #[inline]
    pub(crate) fn choose(&mut self, sum: Odds, parts: &[impl Copy + Into<Exact>]) -> Option<usize> {
        let part = falls_in(sum, parts, &mut self.random);
        if part.is_none() {
            self.is_void.store(true, Relaxed);
        }
        part
    }

    /// Makes up for the rounding of a product.
    #[inline]
    pub(crate) fn factor(&mut self, one: Odds, other: Odds) {
        if one.mantissa.trailing_zeros() + other.mantissa.trailing_zeros() < Odds::BITS {
            self.choose(one.times(other), &[one.exactly_times(other)]);
        }
    }

    /// The same for a [power](Odds::power).
    pub(crate) fn factor_power(&mut self, base: Odds, power: usize) {
        base.powers().take(power).for_each(|lower| self.factor(lower, base));
    }

    /// True with the chance of the `lesser` over the `greater`.
    pub(crate) fn passes(&mut self, [lesser, greater]: [Odds; 2]) -> bool {
        falls_in(greater, &[lesser], &mut self.random).is_some()
    }
}

/// The part that a random point of the `whole` falls in. The parts' whole units come first and then
/// their fractions, so only a point among those needs more digits.
#[inline]
fn falls_in(
    whole: Odds,
    parts: &[impl Copy + Into<Exact>],
    random: &mut impl Rng,
) -> Option<usize> {
    let mut point = random.random_range(0..u64::from(whole.mantissa));
    let mut exponent = i64::from(whole.exponent);
    loop {
        for (number, &part) in parts.iter().enumerate() {
            match point.checked_sub(part.into().units(exponent).into()) {
                Some(rest) => point = rest,
                None => return Some(number),
            }
        }
        if point >= parts.len() as u64 {
            return None;
        }
        point = point << u32::BITS | u64::from(random.next_u32());
        exponent -= i64::from(u32::BITS);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;

    use super::*;

    /// With a sum of only 4 units, fractions and the sliver are as common as whole units.
    #[test]
    fn each_part_has_its_true_chance_and_the_rest_voids_the_draw() {
        const DRAWS: usize = 64_000;
        let sum = Odds { mantissa: 4, exponent: Odds::ONE.exponent + Odds::BITS - 1 };
        let parts = [1.75, 0.0, 0.0625, 1.25];
        let odds = parts.map(|part| if part > 0.0 { Odds::new(part) } else { Odds::default() });
        let lottery = Lottery::new(DRAWS, &mut ChaCha8Rng::seed_from_u64(1));
        let mut times = [0.0; 5];
        for draw in 0..DRAWS {
            let choice = lottery.lot(draw, 0).choose(sum, &odds);
            assert_eq!(lottery.lot(draw, 1).is_void(), choice.is_none());
            times[choice.unwrap_or(parts.len())] += 1.0;
        }
        for (times, part) in times.into_iter().zip(parts.into_iter().chain([0.9375])) {
            let mean: f32 = part / 4.0 * DRAWS as f32;
            assert!(f32::abs(times - mean) <= 4.0 * mean.sqrt(), "{times} for {mean}");
        }
    }
}
