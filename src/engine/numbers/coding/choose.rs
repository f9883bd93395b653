//! Chooses a coding's primes and points.

use std::iter::empty;

use num_bigint::BigUint;

use super::{Check, Coding};
use crate::census::{Core, Measure};
use crate::engine::cost;
use crate::engine::numbers::basis::Bases;
use crate::engine::numbers::transform::{self, Roots};
use crate::engine::numbers::{MODULUS_LIMIT, Modulus, primes};

/// A wrong lane scrambles every length's count. With so many, no chance keeps their sum right.
const LENGTHS_FOR_A_SUM_CHECK: usize = 16;

/// The bits that numbers must spare to gain primes which are further apart than those of a count.
pub(crate) const ROOM_TO_WIDEN: f64 = 0.25;

/// What is known of a count beforehand.
pub(crate) enum Size {
    Bits(f64),
    Exactly(BigUint),
}

impl Size {
    pub(crate) fn bits(&self) -> f64 {
        match self {
            Self::Bits(bits) => *bits,
            Self::Exactly(count) => count.bits() as f64,
        }
    }
}

/// Which counts by length are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub(crate) least: usize,
    /// The longest length, and a bound on the count of any one up to that.
    pub(crate) most: usize,
    pub(crate) bits: f64,
}

impl Wanted {
    pub(crate) fn new(core: &Core, most: usize) -> Self {
        Self { least: 0, most, bits: core.bits_per_length(most) }
    }

    /// These `lengths` and those between, where no number that matters has more `bits`.
    pub(crate) fn of(lengths: impl Iterator<Item = usize> + Clone, bits: u64) -> Self {
        let [least, most] = [lengths.clone().min(), lengths.max()].map(Option::unwrap_or_default);
        Self { least, most, bits: bits as f64 }
    }

    /// How many primes they take at least, if all paths together have so many `bits`.
    pub(crate) fn primes(self, bits: f64) -> usize {
        cost::planes(self.bits.min(bits))
    }
}

impl Coding {
    /// For counts of so many bits, or for residues if `moduli` are given and are fewer.
    pub(crate) fn new(measure: Measure, bits: f64, moduli: &[u32]) -> Self {
        let needed = cost::planes(bits) + 1;
        match moduli.len() {
            given @ 1.. if given <= needed => {
                Self::with(measure, moduli.iter().copied(), Check::None)
            }
            _ => Self::with(measure, primes(1).take(needed), Check::Spare),
        }
    }

    pub(crate) fn of_odds() -> Self {
        Self { moduli: vec![Modulus::NONE], ..Self::with(Measure::Count, empty(), Check::None) }
    }

    /// For counts of so many `lengths`, `stride` apart. The `moduli` are used if they are primes
    /// with the right roots of unity. `None` if too few primes have them.
    pub(crate) fn by_length(
        Wanted { most, bits, .. }: Wanted,
        size: Size,
        moduli: &[u32],
        lengths: usize,
        stride: usize,
    ) -> Option<Self> {
        let measure = Measure::UpTo(most);
        let mut sizes = (lengths..=2 * lengths).filter(|&size| transform::is_smooth(size));
        let suits = |size: usize, modulus: u32| {
            (modulus as usize - 1).is_multiple_of(size * stride)
                && primal_check::miller_rabin(modulus.into())
        };
        let suited = sizes.clone().find(|&size| moduli.iter().all(|&modulus| suits(size, modulus)));
        let (points, coding) = match suited.filter(|_| !moduli.is_empty()) {
            Some(points) => (points, Self::with(measure, moduli.iter().copied(), Check::None)),
            None => {
                let points = sizes.next()?;
                let supply = &mut primes(points * stride);
                let (mut chosen, held) = holding(size.bits().min(bits), supply)?;
                let check = match size {
                    Size::Exactly(count)
                        if lengths >= LENGTHS_FOR_A_SUM_CHECK && held > count.bits() as f64 =>
                    {
                        Check::Sum(count)
                    }
                    _ => {
                        chosen.push(supply.next()?);
                        Check::Spare
                    }
                };
                (points, Self::with(measure, chosen.into_iter(), check))
            }
        };
        Some(coding.at(points, stride))
    }

    /// For a pick, which keeps each length modulo so many `points`. They are odd, so that lengths
    /// which are a power of two apart stay apart. Counts that overflow are of parts that no wanted
    /// path has.
    pub(crate) fn by_cyclic_length(
        Wanted { most, bits, .. }: Wanted,
        points: usize,
    ) -> Option<Self> {
        let supply = &mut primes(points).take_while(|&prime| prime > MODULUS_LIMIT / 1024);
        let chosen = holding(bits + ROOM_TO_WIDEN, supply)?.0;
        Some(Self::with(Measure::UpTo(most), chosen.into_iter(), Check::None).at(points, 1))
    }

    /// The fewest points for such a coding that are at least so many.
    pub(crate) fn cycle(least: usize) -> usize {
        let mut odd = (least | 1..).step_by(2);
        odd.find(|&size| transform::is_smooth(size)).expect("a power of three is smooth")
    }

    fn at(self, points: usize, stride: usize) -> Self {
        let roots = self.moduli.iter().map(|&prime| Roots::new(prime, points * stride)).collect();
        Self { points, stride, roots, ..self }
    }

    fn with(measure: Measure, moduli: impl Iterator<Item = u32>, check: Check) -> Self {
        let moduli: Vec<Modulus> = moduli.map(Modulus::new).collect();
        Self {
            measure,
            bases: Bases::new(moduli.len()),
            moduli,
            check,
            points: 1,
            stride: 1,
            roots: Vec::new(),
        }
    }
}

/// The first primes that hold more than so many bits, and how many they hold.
fn holding(bits: f64, supply: &mut impl Iterator<Item = u32>) -> Option<(Vec<u32>, f64)> {
    let (mut chosen, mut held) = (Vec::new(), 0.0);
    while held <= bits {
        chosen.push(supply.next()?);
        held += f64::from(chosen[chosen.len() - 1]).log2();
    }
    Some((chosen, held))
}
