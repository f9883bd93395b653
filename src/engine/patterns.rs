//! Link patterns: the ways in which the loose ends on a boundary can pair up inside a region.
//!
//! A pattern is a string of brackets, one bit each from the lowest, with 1 for `(`. An even number
//! of ends pair up without crossing. An odd number means a buried tip: the string is read round a
//! circle, and the one `(` left over is the tip's strand.
//!
//! ```text
//!   ( ( ) ) ( )    cap at 3     ( ( ) )       cup at 1     ( ( ) ( ) )
//!   │ ╰─╯ │ ╰─╯       →         │ ╰─╯ │          →         │ ╰─╯ ╰─╯ │
//!   ╰─────╯                     ╰─────╯                    ╰─────────╯
//! ```

use std::sync::OnceLock;

/// No table that fits in any memory has more loose ends.
pub(super) const MAX_ENDS: usize = 64;

/// A change to a pattern at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    /// Ties this end to the next, round the circle, unless that would close a loop.
    Cap(u8),
    /// Puts a new strand, with both its ends, before this position.
    Cup(u8),
    /// A cap that does close the last strand to a loop, which finishes the path.
    CapOrFinish(u8),
    /// A cup that adds nothing to a finished path.
    CupUnlessFinished(u8),
    /// Makes this end a tip inside the region.
    Bury(u8),
    /// Reads the pattern from this end on.
    Rotate(u8),
}

impl Link {
    pub(super) fn ends_after(self, ends: usize) -> usize {
        match self {
            Self::Cap(_) | Self::CapOrFinish(_) => ends - 2,
            Self::Cup(_) | Self::CupUnlessFinished(_) => ends + 2,
            Self::Bury(_) => ends - 1,
            Self::Rotate(_) => ends,
        }
    }

    /// The same change, in patterns that have so many more ends at their start.
    pub(super) fn after(mut self, ends: u8) -> Self {
        let (Self::Cap(at)
        | Self::Cup(at)
        | Self::CapOrFinish(at)
        | Self::CupUnlessFinished(at)
        | Self::Bury(at)
        | Self::Rotate(at)) = &mut self;
        *at += ends;
        self
    }

    fn apply(self, bits: u64, ends: usize) -> Option<u64> {
        let (gone, mut mates) = match self {
            Self::Cup(at) | Self::CupUnlessFinished(at) => {
                return Some(bits & low_bits(at.into()) | (bits >> at << 2 | 1) << at);
            }
            Self::Rotate(at) => return Some(rotated(bits, ends, at.into())),
            Self::Cap(at) | Self::CapOrFinish(at) => {
                ([at, (at + 1) % ends as u8], Mates::of(bits, ends))
            }
            Self::Bury(at) => ([at, at], Mates::of(bits, ends)),
        };
        let [one, other] = gone.map(|end| mates.0[end as usize]);
        if one == gone[1] && gone[0] != gone[1] {
            return None;
        }
        // An end whose strand now leads to the tip becomes its own mate.
        let (one, other) = if one == gone[0] { (other, other) } else { (one, other) };
        let (one, other) = if other == gone[1] { (one, one) } else { (one, other) };
        (mates.0[one as usize], mates.0[other as usize]) = (other, one);
        Some(mates.brackets((0..ends as u8).filter(|end| !gone.contains(end))))
    }
}

pub(super) fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}

/// The number of patterns: a Catalan number, or for a buried tip a central binomial coefficient.
pub(super) fn count(ends: usize) -> usize {
    const COUNTS: [usize; MAX_ENDS] = {
        let (mut counts, mut binomial, mut ends) = ([1; MAX_ENDS], 1_u128, 1);
        while ends < MAX_ENDS as u128 {
            binomial = binomial * ends / ends.div_ceil(2);
            counts[ends as usize] =
                (binomial / if ends % 2 == 0 { ends / 2 + 1 } else { 1 }) as usize;
            ends += 1;
        }
        counts
    };
    COUNTS[ends]
}

/// The other end of each end's strand. The tip's strand has only one.
pub(super) struct Mates(pub(super) [u8; MAX_ENDS]);

impl Mates {
    pub(super) fn of(bits: u64, ends: usize) -> Self {
        let mut mates = [0; MAX_ENDS];
        let (mut open, mut waiting) = (bits, !bits & low_bits(ends));
        // On the second lap, a `)` may take a `(` from anywhere.
        for anywhere in [0, u64::MAX] {
            let mut closers = waiting;
            while closers != 0 {
                let end = closers.trailing_zeros();
                closers &= closers - 1;
                if let Some(mate) = (open & (low_bits(end as usize) | anywhere)).highest_one() {
                    (open, waiting) = (open ^ 1 << mate, waiting ^ 1 << end);
                    (mates[end as usize], mates[mate as usize]) = (mate as u8, end as u8);
                }
            }
        }
        if open != 0 {
            mates[open.ilog2() as usize] = open.ilog2() as u8;
        }
        Self(mates)
    }

    /// The pattern of these ends, taken in this order round the circle.
    fn brackets(&self, order: impl Iterator<Item = u8> + Clone) -> u64 {
        let first = order.clone().next().unwrap_or(0);
        let origin = order.clone().find(|&end| self.0[end as usize] == end).unwrap_or(first);
        let opens = |end: u8| end.wrapping_sub(origin) <= self.0[end as usize].wrapping_sub(origin);
        order.enumerate().map(|(place, end)| u64::from(opens(end)) << place).sum()
    }
}

/// The pattern as it reads from end `shift` on.
pub(super) fn rotated(bits: u64, ends: usize, shift: usize) -> u64 {
    Mates::of(bits, ends).brackets((shift as u8..ends as u8).chain(0..shift as u8))
}

/// The patterns of one number of ends, and index tables for each change to them.
struct Space {
    patterns: Vec<u64>,
    /// A pattern's index is the sum of one entry for each half of its bits.
    halves: [Vec<u32>; 2],
    links: Vec<[OnceLock<Vec<[u32; 2]>>; 4]>,
    rotations: Vec<OnceLock<Vec<u32>>>,
}

impl Space {
    fn new(ends: usize) -> Self {
        // Strings with their heights, grown from the last bracket so that they stay sorted.
        let mut strings = vec![(0_u64, 0_i32)];
        for left in (0..ends as i32).rev() {
            let fits = |&(_, height): &(u64, i32)| match ends % 2 {
                0 => (0..=left).contains(&height),
                _ => (height + 1).abs() <= left,
            };
            let longer = |&(bits, height): &(u64, i32)| {
                [(bits << 1, height + 1), (bits << 1 | 1, height - 1)]
            };
            strings = strings.iter().flat_map(longer).filter(fits).collect();
        }
        let patterns: Vec<u64> = strings.into_iter().map(|string| string.0).collect();
        let (mut low, mut high) = (vec![0; 1 << (ends / 2)], vec![0; 1 << ends.div_ceil(2)]);
        let mut first = 0;
        for run in patterns.chunk_by(|one, other| one >> (ends / 2) == other >> (ends / 2)) {
            high[(run[0] >> (ends / 2)) as usize] = first;
            (0..)
                .zip(run)
                .for_each(|(index, bits)| low[(bits & low_bits(ends / 2)) as usize] = index);
            first += run.len() as u32;
        }
        let links = (0..=ends).map(|_| Default::default()).collect();
        let rotations = (0..=ends).map(|_| OnceLock::new()).collect();
        Self { patterns, halves: [low, high], links, rotations }
    }

    fn index(&self, bits: u64) -> u32 {
        let [low, high] = &self.halves;
        low[bits as usize & (low.len() - 1)] + high[bits as usize >> low.len().trailing_zeros()]
    }
}

/// Index tables, each made when it is first needed.
pub(super) struct Patterns(Vec<OnceLock<Space>>);

impl Patterns {
    pub(super) fn new() -> Self {
        Self((0..MAX_ENDS).map(|_| OnceLock::new()).collect())
    }

    /// An upper bound on the memory of the tables up to so many ends.
    pub(super) fn bytes(ends: usize) -> f64 {
        (count(ends) * (16 * ends + 32)) as f64
    }

    pub(super) fn all(&self, ends: usize) -> &[u64] {
        &self.space(ends).patterns
    }

    /// The index of each pattern that the link applies to, and that of the result.
    #[inline]
    pub(super) fn pairs(&self, ends: usize, link: Link) -> &[[u32; 2]] {
        let space = self.space(ends);
        let (at, kind) = match link {
            Link::CapOrFinish(_) if ends == 2 => return &[[0, 0]],
            Link::CupUnlessFinished(_) if ends == 0 => return &[],
            Link::Cap(at) | Link::CapOrFinish(at) => (at, 0),
            Link::Cup(at) | Link::CupUnlessFinished(at) => (at, 1),
            Link::Bury(at) => (at, 2),
            Link::Rotate(at) => (at, 3),
        };
        space.links[at as usize][kind].get_or_init(|| {
            let after = self.space(link.ends_after(ends));
            let pair = |(index, &bits)| Some([index, after.index(link.apply(bits, ends)?)]);
            (0..).zip(&space.patterns).filter_map(pair).collect()
        })
    }

    /// For each pattern, its index as it reads from end `shift` on.
    #[inline]
    pub(super) fn rotation(&self, ends: usize, shift: usize) -> &[u32] {
        let space = self.space(ends);
        space.rotations[shift].get_or_init(|| match shift {
            0 => (0..space.patterns.len() as u32).collect(),
            1 => space.patterns.iter().map(|&bits| space.index(rotated(bits, ends, 1))).collect(),
            _ => {
                let [first, then] =
                    [shift / 2, shift.div_ceil(2)].map(|by| self.rotation(ends, by));
                first.iter().map(|&index| then[index as usize]).collect()
            }
        })
    }

    #[inline]
    fn space(&self, ends: usize) -> &Space {
        self.0[ends].get_or_init(|| Space::new(ends))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(brackets: &str) -> u64 {
        brackets.bytes().rev().fold(0, |bits, bracket| bits << 1 | u64::from(bracket == b'('))
    }

    #[test]
    fn links_act_as_pictured() {
        assert_eq!(Link::Cap(3).apply(bits("(())()"), 6), Some(bits("(())")));
        assert_eq!(Link::Cup(1).apply(bits("(())"), 4), Some(bits("(()())")));
        assert_eq!(Link::Cap(1).apply(bits("(())()"), 6), None, "a loop");
        assert_eq!(Link::Bury(1).apply(bits("(())"), 4), Some(bits(")((")));
    }

    #[test]
    fn indices_number_the_patterns_in_order() {
        for ends in 0..14 {
            let space = Space::new(ends);
            assert!(space.patterns.iter().map(|&bits| space.index(bits)).eq(0..count(ends) as u32));
        }
    }
}
