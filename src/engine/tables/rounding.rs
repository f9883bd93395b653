//! Sums and products of eight [`Odds`] at once, rounded just as single ones are.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::vector::{Field, Value, Vector};
use crate::census::Odds;

impl<S: Simd> Field<S> {
    #[inline(always)]
    pub(super) fn plus<const PARTS: usize>(
        self,
        one: Value<PARTS>,
        other: Value<PARTS>,
    ) -> Value<PARTS> {
        let exponents = self.load(one[PARTS - 1]).max(self.load(other[PARTS - 1]));
        self.carrying(self.aligned(one, exponents) + self.aligned(other, exponents), exponents)
    }

    #[inline(always)]
    pub(super) fn times<const PARTS: usize>(
        self,
        one: &Value<PARTS>,
        other: &Value<PARTS>,
    ) -> Value<PARTS> {
        let mut product = self.empty_sum();
        self.accumulate(&mut product, self.load(one[0]), self.load(other[0]));
        let mantissas = self.round(product, u64::from(Odds::ONE.mantissa) - 1, Odds::BITS - 1);
        self.carrying(mantissas, self.score(one, other))
    }

    /// The mantissas under `exponents` that are no lower than their own.
    #[inline(always)]
    fn aligned<const PARTS: usize>(self, value: Value<PARTS>, exponents: u32x8<S>) -> u32x8<S> {
        let places =
            (exponents - self.load(value[PARTS - 1])).min(u32x8::splat(self.simd, Odds::BITS));
        // A signed shift rounds down, also from the −1 of a zero.
        let below: i32x8<S> = (self.load(value[0]) - 1).bitcast();
        ((below >> places.bitcast::<i32x8<S>>()) + 1).bitcast()
    }

    #[inline(always)]
    fn carrying<const PARTS: usize>(
        self,
        mantissas: u32x8<S>,
        exponents: u32x8<S>,
    ) -> Value<PARTS> {
        let carries = mantissas >> Odds::BITS;
        let mut value = [Vector((exponents + carries).into()); PARTS];
        value[0] = Vector(((mantissas + carries) >> carries).into());
        value
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;
    use crate::engine::numbers::Modulus;
    use crate::engine::tables::vector::LANES;

    #[test]
    fn vectors_round_as_single_odds_do() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let value = |odds: [Odds; LANES]| {
            [odds.map(|it| it.mantissa), odds.map(|it| it.exponent)].map(Vector)
        };
        for _ in 0..2000 {
            let [one, other] = [(); 2].map(|()| [(); LANES].map(|()| Odds::random(random)));
            let found = dispatch!(Level::new(), simd => {
                let field = Field::uniform(simd, Modulus::NONE);
                [field.plus(value(one), value(other)), field.times(&value(one), &value(other))]
            });
            let by_lane = |both: fn(Odds, Odds) -> Odds| {
                value(std::array::from_fn(|lane| both(one[lane], other[lane])))
            };
            assert!(found == [by_lane(Odds::plus), by_lane(Odds::times)], "{one:?}, {other:?}");
        }
    }
}
