//! Floating-point weights for draws and pictures, of one size however many paths they stand for.

use num_bigint::BigUint;
use num_traits::float::FloatCore;

/// A weight that is never below the true one, since sums and products round up. A
/// [`Lot`](super::Lot) makes up for that exactly. The default is zero, which only no path has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Odds {
    /// Of exactly [`Self::BITS`] bits.
    pub(crate) mantissa: u32,
    pub(crate) exponent: u32,
}

impl Odds {
    /// Two mantissas then add up within a word.
    pub(crate) const BITS: u32 = 31;
    pub(crate) const ONE: Self = Self { mantissa: 1 << (Self::BITS - 1), exponent: 1 << 31 };

    /// Of a positive and normal number.
    pub(crate) fn new(number: f32) -> Self {
        let (mantissa, exponent, _) = number.integer_decode();
        let digits = f32::MANTISSA_DIGITS;
        Self {
            mantissa: (mantissa as u32) << (Self::BITS - digits),
            exponent: (Self::ONE.exponent + digits - 1).wrapping_add_signed(exponent.into()),
        }
    }

    pub(crate) fn power_of_two(power: i32) -> Self {
        Self { exponent: Self::ONE.exponent.wrapping_add_signed(power), ..Self::ONE }
    }

    pub(crate) fn whole_part(self) -> BigUint {
        let Some(places) = self.exponent.checked_sub(Self::ONE.exponent) else {
            return BigUint::ZERO;
        };
        BigUint::from(self.mantissa) << places >> (Self::BITS - 1)
    }

    /// Its ratio to odds that are not zero, or 2⁻¹⁰⁰⁰ where that is less but for zero.
    pub(crate) fn over(self, whole: Self) -> f64 {
        let places = (i64::from(self.exponent) - i64::from(whole.exponent)).clamp(-1000, 1000);
        let power_of_two = f64::from_bits(((1023 + places) as u64) << 52);
        f64::from(self.mantissa) / f64::from(whole.mantissa) * power_of_two
    }

    pub(crate) fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    pub(crate) fn is_below_one(self) -> bool {
        self.exponent < Self::ONE.exponent
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let aligned =
            |it: Self| it.mantissa.div_ceil(1 << (exponent - it.exponent).min(Self::BITS));
        Self::carrying(aligned(self) + aligned(other), exponent)
    }

    #[inline(always)]
    pub(crate) fn times(self, other: Self) -> Self {
        match self.exactly_times(other) {
            Exact { mantissa: 0, .. } => Self::default(),
            Exact { mantissa, exponent } => Self::carrying(
                mantissa.div_ceil(Self::ONE.mantissa.into()) as u32,
                exponent as u32 + Self::BITS - 1,
            ),
        }
    }

    pub(crate) fn power(self, power: usize) -> Self {
        let rounded = || self.powers().nth(power).expect("powers never end");
        if self == Self::ONE { self } else { rounded() }
    }

    /// From the power of 0 on, each rounded from the one before.
    pub(super) fn powers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::ONE), move |power| Some(power.times(self)))
    }

    #[inline(always)]
    pub(crate) fn exactly_times(self, other: Self) -> Exact {
        let exponent = i64::from(self.exponent) + i64::from(other.exponent);
        Exact {
            mantissa: u64::from(self.mantissa) * u64::from(other.mantissa),
            exponent: exponent - i64::from(Self::ONE.exponent + Self::BITS - 1),
        }
    }

    /// From a mantissa that may have one bit too many.
    #[inline(always)]
    fn carrying(mantissa: u32, exponent: u32) -> Self {
        let carry = mantissa >> Self::BITS;
        Self { mantissa: (mantissa + carry) >> carry, exponent: exponent + carry }
    }
}

/// Like [`Odds`], with a mantissa of any length.
#[derive(Clone, Copy)]
pub(crate) struct Exact {
    mantissa: u64,
    exponent: i64,
}

impl Exact {
    /// The lowest word of how many whole units it holds, each the last bit of odds with this
    /// `exponent`.
    #[inline(always)]
    pub(super) fn units(self, exponent: i64) -> u32 {
        let places = |places: i64| places.clamp(0, u64::BITS.into()) as u32;
        let above = self.exponent - exponent;
        self.mantissa.unbounded_shl(places(above)).unbounded_shr(places(-above)) as u32
    }
}

impl From<&BigUint> for Odds {
    fn from(count: &BigUint) -> Self {
        let Some(places) = count.bits().checked_sub(1) else { return Self::default() };
        let dropped = count.bits().saturating_sub(Self::BITS.into());
        let leading = u32::try_from(count >> dropped).expect("it has no more bits than a mantissa");
        let is_rounded = count.trailing_zeros() < Some(dropped);
        let mantissa = (leading << (Self::BITS - leading.bit_width())) + u32::from(is_rounded);
        Self::carrying(mantissa, Self::ONE.exponent + places as u32)
    }
}

/// As a lane of a table holds them.
impl From<[u32; 2]> for Odds {
    fn from([mantissa, exponent]: [u32; 2]) -> Self {
        Self { mantissa, exponent }
    }
}

impl From<Odds> for [u32; 2] {
    fn from(odds: Odds) -> Self {
        [odds.mantissa, odds.exponent]
    }
}

impl From<Odds> for Exact {
    fn from(Odds { mantissa, exponent }: Odds) -> Self {
        Self { mantissa: mantissa.into(), exponent: exponent.into() }
    }
}

#[cfg(test)]
impl Odds {
    /// Zero, or a number near one, often with a mantissa at an end of its range.
    pub(crate) fn random(random: &mut impl rand::RngExt) -> Self {
        let (least, most) = (Self::ONE.mantissa, u32::MAX >> 1);
        let mantissas = [0, least, least + 1, most, random.random_range(least..most)];
        match mantissas[random.random_range(0..10_usize).min(4)] {
            0 => Self::default(),
            mantissa => {
                Self { mantissa, exponent: Self::ONE.exponent - 20 + random.random_range(0..40) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    /// Times 2¹³⁰.
    fn scaled(odds: Odds) -> BigUint {
        BigUint::from(odds.mantissa) << (odds.exponent + 100).saturating_sub(Odds::ONE.exponent)
    }

    #[test]
    fn sums_and_products_are_the_least_odds_that_are_not_too_low() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        for _ in 0..20_000 {
            let [one, other] = [(); 2].map(|()| Odds::random(random));
            let sum = (one.plus(other), scaled(one) + scaled(other));
            let product = (one.times(other), (scaled(one) * scaled(other)) >> 130);
            for (rounded, exact) in [sum, product] {
                if rounded != Odds::default() {
                    let below = Odds { mantissa: rounded.mantissa - 1, ..rounded };
                    assert!(rounded.mantissa.bit_width() == Odds::BITS && scaled(below) < exact);
                }
                assert!(scaled(rounded) >= exact, "{one:?}, {other:?}");
            }
        }
    }

    #[test]
    fn a_number_keeps_its_value() {
        assert_eq!(Odds::new(1.0), Odds::ONE);
        assert_eq!(Odds::new(0.375).times(Odds::new(4.0)), Odds::ONE.plus(Odds::new(0.5)));
        assert_eq!(Odds::new(1.5).power(4), Odds::new(5.0625));
    }
}
