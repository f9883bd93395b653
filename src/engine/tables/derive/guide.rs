//! Guides a walk with a lookout for the longest paths, one for the shortest, or both.

use super::lookout::Lookout;
use crate::census::{Guide, Measure, Reach};
use crate::engine::tables::pass::Pass;
use crate::error::Result;

pub(in crate::engine::tables) struct Lookouts<'a>(Vec<Lookout<'a>>);

impl<'a> Lookouts<'a> {
    /// One for each of the `passes`.
    pub(in crate::engine::tables) fn new(passes: &'a [Pass<'a, 2>], lengths: Reach) -> Self {
        let lookout = |pass: &'a Pass<'a, 2>| match pass.coding.measure {
            Measure::Longest => Lookout::new(pass, 1, lengths.least),
            _ => Lookout::new(pass, -1, -lengths.most),
        };
        Self(passes.iter().map(lookout).collect())
    }
}

impl Guide for Lookouts<'_> {
    fn may_take(&self, edge: u32) -> bool {
        self.0.iter().all(|it| it.may_take(edge))
    }

    fn room(&mut self, edge: u32) -> Result<Option<Reach>> {
        let mut room = Reach::ANY;
        for lookout in &mut self.0 {
            let Some(needed) = lookout.needed_of(edge)? else { return Ok(None) };
            if lookout.per_move > 0 { room.least = needed } else { room.most = -needed }
        }
        Ok(Some(room))
    }

    fn close(&mut self, edge: u32) {
        self.0.iter_mut().for_each(|it| it.close(edge));
    }

    fn take(&mut self, edge: u32, moves: i64) {
        self.0.iter_mut().for_each(|it| it.fix(edge, moves));
        // Once even the longest way on is short enough, the shortest do not matter; or the reverse.
        let is_idle = |&side: &usize| self.0[side].needed <= -self.0[1 - side].best_with(edge);
        if let Some(idle) = (0..2).filter(|_| self.0.len() == 2).find(is_idle) {
            self.0.remove(idle);
        }
    }
}
