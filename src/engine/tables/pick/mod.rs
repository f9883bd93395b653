//! From ranks to paths, by one walk down the tables for all of them.
//!
//! An entry is a sum of products. A rank in it falls in one of those products, and there splits
//! into a rank for each factor, until the factors are edges.

mod closing;
mod factors;
mod step;
mod token;
mod walk;

use std::mem;

use super::closing::Meeting;
use super::pass::Pass;
use super::retrace::Retrace;
use crate::census::{EdgeRanks, Rank};
use crate::engine::cost::Work;
use crate::error::Result;
use token::Token;

impl<const PARTS: usize> Pass<'_, PARTS> {
    pub(super) fn pick(&self, segments: &[usize], ranks: &[Rank]) -> Result<Vec<EdgeRanks>> {
        let steps = &self.schedule.steps;
        let mut halves = vec![[EdgeRanks::new(), EdgeRanks::new()]; ranks.len()];
        let mut waiting: Vec<Vec<Token>> = steps.iter().map(|_| Vec::new()).collect();
        let (mut retrace, tables) = Retrace::new(self, segments)?;
        let meeting = Meeting::new(self, tables, self.lanes.range.len());
        for (half, tokens) in self.schedule.closing.tables.into_iter().zip(meeting.split(ranks)?) {
            waiting[half].extend(tokens);
        }
        while let Some((index, inputs)) = retrace.back()? {
            let (step, mut tokens) = (&steps[index], mem::take(&mut waiting[index]));
            for (table, token) in self.descend(step, inputs, &mut tokens)?.into_iter().flatten() {
                match table {
                    Some(table) => waiting[table].push(token),
                    None => {
                        halves.as_flattened_mut()[token.half].push((token.entry as u32, token.rank))
                    }
                }
            }
            if let Some(below) = step.below {
                waiting[below] = tokens;
            }
            self.advance(step.work, self.lanes.of(step).0, Work::PICK)?;
        }
        Ok(halves
            .into_iter()
            .map(|halves| self.schedule.omissions.route(self.core, halves))
            .collect())
    }
}
