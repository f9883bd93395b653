//! Numbers of paths by length, and their arithmetic.
//!
//! Either of two sets of paths is a sum; one path from each, end to end, is a product. Ranks run
//! the other way: they say which path of a sum or a product is meant.

use std::cmp::Ordering;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use smallvec::SmallVec;

/// With no more terms in a factor, it is quickest to multiply term by term.
const FEW_TERMS: usize = 8;

/// What a tally remembers of lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// Nothing: every path counts as of length 0.
    Count,
    /// Only the shortest paths.
    Shortest,
    /// Only the longest paths.
    Longest,
    /// Every length up to this one.
    UpTo(usize),
}

/// How many paths there are of each length, shortest first. The default is no path.
///
/// A count is zero only where it stands for a residue, and its length is then still true.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tally(SmallVec<(usize, BigUint), 1>);

/// One path of a tally: the one at `index`, from 0, among those of its `length`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rank {
    pub(crate) length: usize,
    pub(crate) index: BigUint,
}

impl Tally {
    /// One path of no moves, which changes no product.
    pub(crate) fn one() -> Self {
        Self::term(0, BigUint::one())
    }

    pub(crate) fn term(length: usize, count: BigUint) -> Self {
        Self(SmallVec::from([(length, count)]))
    }

    pub(crate) fn terms(&self) -> &[(usize, BigUint)] {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn count_of(&self, length: usize) -> Option<&BigUint> {
        let place = self.0.binary_search_by_key(&length, |term| term.0).ok()?;
        Some(&self.0[place].1)
    }

    /// The paths of every length together.
    pub(crate) fn count(&self) -> BigUint {
        self.0.iter().map(|term| &term.1).sum()
    }

    /// The path at `index` among those of every length together.
    pub(crate) fn rank(&self, index: BigUint) -> Rank {
        let mut rank = Rank { length: 0, index };
        for (length, count) in self.terms() {
            rank.length = *length;
            if claims(count, &mut rank.index) {
                break;
            }
        }
        rank
    }

    /// Whether `rank` falls in this summand. If not, it becomes a rank among the later ones.
    pub(crate) fn claims(&self, rank: &mut Rank) -> bool {
        self.count_of(rank.length).is_some_and(|count| claims(count, &mut rank.index))
    }

    /// Splits a rank in the product of this tally and another. It returns the rank in this one, and
    /// leaves that in the `other`, which is asked for only if this one has several lengths.
    pub(crate) fn factor<'t>(&self, other: impl Fn() -> &'t Self, rank: &mut Rank) -> Rank {
        self.factor_with(usize::checked_sub, other, rank)
    }

    /// The same, where `without` takes the length of a part from that of the whole.
    pub(crate) fn factor_with<'t>(
        &self,
        without: impl Fn(usize, usize) -> Option<usize>,
        other: impl Fn() -> &'t Self,
        rank: &mut Rank,
    ) -> Rank {
        let is_meant = |(length, count): &&(usize, BigUint)| {
            let theirs = without(rank.length, *length).and_then(|rest| other().count_of(rest));
            theirs.is_some_and(|theirs| claims(&(count * theirs), &mut rank.index))
        };
        let ((last, earlier), mut index) =
            (self.0.split_last().expect("a rank lies within its tally"), BigUint::ZERO);
        let (length, count) = earlier.iter().find(is_meant).unwrap_or(last);
        if !count.is_one() {
            (rank.index, index) = rank.index.div_rem(count);
        }
        rank.length = without(rank.length, *length).expect("a part is no longer than the whole");
        Rank { length: *length, index }
    }

    /// If this tally has the ways to complete a product of each length, those for each length of
    /// its factor `own`, beside the `other`.
    pub(crate) fn completing(&self, own: &Self, other: &Self) -> Self {
        let lengths = own.0.iter().map(|term| term.0);
        if own.0.len().min(other.0.len()) <= FEW_TERMS {
            return lengths.map(|length| (length, self.times_paths(other, length))).collect();
        }
        let longest = other.0[other.0.len() - 1].0;
        let mirrored =
            other.0.iter().rev().map(|(length, count)| (longest - length, count.clone()));
        let product = Measure::UpTo(usize::MAX).product(self, &mirrored.collect());
        let count = |length| Some((length, product.count_of(length + longest)?.clone()));
        lengths.filter_map(count).collect()
    }

    /// The sum of its counts times those of the `paths`, each made so many moves `longer`.
    pub(crate) fn times_paths(&self, paths: &Self, longer: usize) -> BigUint {
        let product =
            |(length, count): &(_, BigUint)| Some(self.count_of(length + longer)? * count);
        paths.0.iter().filter_map(product).sum()
    }

    /// Its counts at the lengths that the `other` has.
    pub(crate) fn at_lengths_of(&self, other: &Self) -> Self {
        other.0.iter().filter_map(|term| Some((term.0, self.count_of(term.0)?.clone()))).collect()
    }

    /// Drops the paths of more than `most` moves.
    pub(crate) fn truncate(&mut self, most: usize) {
        self.0.truncate(self.0.partition_point(|term| term.0 <= most));
    }

    fn span(&self) -> usize {
        self.0[self.0.len() - 1].0 - self.0[0].0
    }
}

fn claims(count: &BigUint, index: &mut BigUint) -> bool {
    let within = *index < *count;
    if !within {
        *index -= count;
    }
    within
}

/// From terms in order of length. Those with a count of zero are left out.
impl FromIterator<(usize, BigUint)> for Tally {
    fn from_iter<I: IntoIterator<Item = (usize, BigUint)>>(terms: I) -> Self {
        Self(terms.into_iter().filter(|term| !term.1.is_zero()).collect())
    }
}

impl Measure {
    /// The greatest length that it keeps.
    pub(crate) fn most(self) -> usize {
        if let Self::UpTo(most) = self { most } else { usize::MAX }
    }

    /// Whether it keeps only the paths of the best length.
    pub(crate) fn is_best(self) -> bool {
        matches!(self, Self::Shortest | Self::Longest)
    }

    /// The same, or a plain count if it keeps several lengths.
    pub(crate) fn of_one_term(self) -> Self {
        if self.is_best() { self } else { Self::Count }
    }

    /// A single path of so many moves.
    pub(crate) fn path(self, moves: usize) -> Tally {
        match self {
            Self::Count => Tally::one(),
            Self::UpTo(most) if moves > most => Tally::default(),
            _ => Tally::term(moves, BigUint::one()),
        }
    }

    pub(crate) fn add(self, sum: &mut Tally, more: &Tally) {
        match (&mut sum.0[..], more.terms()) {
            (_, []) => {}
            ([], _) => sum.clone_from(more),
            ([ours], [theirs]) if ours.0 == theirs.0 => ours.1 += &theirs.1,
            ([ours], [theirs]) if !matches!(self, Self::UpTo(_)) => {
                let better = if self == Self::Longest { Ordering::Greater } else { Ordering::Less };
                if theirs.0.cmp(&ours.0) == better {
                    sum.clone_from(more);
                }
            }
            _ => {
                sum.0.extend(more.0.iter().cloned());
                gather_like_terms(sum);
            }
        }
    }

    pub(crate) fn product(self, left: &Tally, right: &Tally) -> Tally {
        let pairs = left.0.len() * right.0.len();
        let mut product =
            if pairs > FEW_TERMS * FEW_TERMS && pairs > 4 * (left.span() + right.span()) {
                dense_product(left, right)
            } else {
                let mut product = Tally::default();
                for (length, count) in left.terms() {
                    product.0.extend(right.0.iter().map(|term| (length + term.0, count * &term.1)));
                }
                gather_like_terms(&mut product);
                product
            };
        product.truncate(self.most());
        product
    }
}

fn gather_like_terms(tally: &mut Tally) {
    tally.0.sort_by_key(|term| term.0);
    tally.0.dedup_by(|later, first| {
        let alike = later.0 == first.0;
        if alike {
            first.1 += &later.1;
        }
        alike
    });
}

/// Kronecker substitution: with the counts laid out as the digits of two huge integers, one fast
/// multiplication does all pairs.
fn dense_product(left: &Tally, right: &Tally) -> Tally {
    let offsets = |tally: &'_ Tally| tally.0.iter().map(|term| term.0 - tally.0[0].0).collect();
    let offsets: [Vec<usize>; 2] = [offsets(left), offsets(right)];
    let step = offsets.iter().flatten().fold(0, |step, offset| offset.gcd(&step)).max(1);
    let words = ((left.count().bits() + right.count().bits()).div_ceil(32) as usize).max(1);
    let pack = |tally: &Tally, offsets: &[usize]| {
        let mut digits = Vec::new();
        for (offset, (_, count)) in offsets.iter().zip(tally.terms()) {
            digits.resize(offset / step * words, 0);
            digits.extend(count.iter_u32_digits());
        }
        BigUint::new(digits)
    };
    let digits = (pack(left, &offsets[0]) * pack(right, &offsets[1])).to_u32_digits();
    let lengths = (left.0[0].0 + right.0[0].0..).step_by(step);
    lengths.zip(digits.chunks(words).map(BigUint::from_slice)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_of_a_detour_give_binomial_coefficients() {
        let measure = Measure::UpTo(usize::MAX);
        let mut detour = measure.path(1);
        measure.add(&mut detour, &measure.path(3));
        let power = (0..7).fold(detour, |power, _| measure.product(&power, &power));
        let expected = (0..=128_usize)
            .map(|k| (128 + 2 * k, num_integer::binomial(BigUint::from(128_u8), k.into())));
        assert_eq!(power, expected.collect());
    }

    #[test]
    fn ranks_of_a_product_name_each_pair_once() {
        let tally: Tally = [(1, 2_u8.into()), (3, 3_u8.into())].into_iter().collect();
        let split = |index: u8| {
            let mut rank = Rank { length: 4, index: index.into() };
            [tally.factor(|| &tally, &mut rank), rank]
        };
        let pairs: Vec<_> = (0..12).map(split).collect();
        assert!(pairs.iter().enumerate().all(|(place, pair)| !pairs[..place].contains(pair)));
        let is_within = |rank: &Rank| Some(&rank.index) < tally.count_of(rank.length);
        assert!(pairs.iter().flatten().all(is_within));
    }
}
