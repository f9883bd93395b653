//! The choices that draws meet in one group. Each is worked out for the first draw that gets there,
//! so the others need only a random number.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::factors::Factor;
use super::group::{Group, Origin, Spot};
use crate::census::{Exact, Lot, Odds};

/// Where an entry leads.
enum Fork {
    Below(usize),
    Sum(Odds, Range<u32>),
}

/// A summand.
struct Arm {
    spot: Spot,
    /// The number of its fork, once a draw has come this way.
    next: Option<u32>,
    exit: Option<Exit>,
}

/// Its weight.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Edge(u32),
    Entry { step: usize, entry: usize },
}

#[derive(Default)]
pub(super) struct Forks {
    known: FxHashMap<usize, u32>,
    forks: Vec<Fork>,
    arms: Vec<Arm>,
    /// The odds of each arm.
    parts: Vec<Exact>,
}

impl Forks {
    pub(super) fn clear(&mut self) {
        self.known.clear();
        self.forks.clear();
        self.arms.clear();
        self.parts.clear();
    }

    /// From a `fork` to an entry of the table below, unless the draw turns out void.
    #[inline]
    pub(super) fn follow<'l, const PARTS: usize>(
        &mut self,
        group: &Group<PARTS>,
        mut fork: u32,
        lot: &mut Lot<'l>,
        mut leave: impl FnMut(Exit, &mut Lot<'l>),
    ) -> Option<usize> {
        loop {
            let arm = match self.forks[fork as usize] {
                Fork::Below(entry) => return Some(entry),
                Fork::Sum(sum, Range { start, end }) => {
                    start as usize + lot.choose(sum, &self.parts[start as usize..end as usize])?
                }
            };
            self.arms[arm].exit.inspect(|&exit| leave(exit, lot));
            fork = self.arms[arm].next.unwrap_or_else(|| self.link(group, arm));
        }
    }

    fn link<const PARTS: usize>(&mut self, group: &Group<PARTS>, arm: usize) -> u32 {
        let next = self.at(group, self.arms[arm].spot);
        *self.arms[arm].next.insert(next)
    }

    /// The number of the next fork from a spot.
    pub(super) fn at<const PARTS: usize>(&mut self, group: &Group<PARTS>, spot: Spot) -> u32 {
        if let Some(&known) = self.known.get(&group.index(spot)) {
            return known;
        }
        let odds = |spot| Odds::from(group.value(spot, 0));
        let fork = match group.origin(spot) {
            Origin::Below(entry) => Fork::Below(entry),
            Origin::Sum(summands) => {
                if let [only] = summands[..]
                    && only.weight.is_none()
                {
                    return self.at(group, only.spot);
                }
                let start = self.arms.len() as u32;
                for summand in summands {
                    let weight = summand.weight.map_or(Odds::ONE, |it| it.digit(0).into());
                    self.parts.push(odds(summand.spot).exactly_times(weight));
                    let exit = summand.weight.map(|weight| match weight {
                        Factor::Edge(edge, _) => Exit::Edge(edge as u32),
                        Factor::Entry { step, entry, .. } => Exit::Entry { step, entry },
                    });
                    self.arms.push(Arm { spot: summand.spot, next: None, exit });
                }
                Fork::Sum(odds(spot), start..self.arms.len() as u32)
            }
        };
        let number = self.forks.len() as u32;
        self.forks.push(fork);
        self.known.insert(group.index(spot), number);
        number
    }
}
