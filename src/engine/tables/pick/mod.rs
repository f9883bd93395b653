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
        let (steps, readers) = (&self.schedule.steps, self.schedule.sole_readers());
        let mut halves = vec![[EdgeRanks::new(), EdgeRanks::new()]; ranks.len()];
        let mut waiting: Vec<Vec<Token>> = steps.iter().map(|_| Vec::new()).collect();
        let (mut retrace, tables) = Retrace::new(self, segments)?;
        let (planes, tops) = (self.lanes.range.len(), self.schedule.closing.tables);
        let tables = match (self.rungs, tables) {
            ([], tables) => tables,
            (_, [one, other]) if tops[0] == tops[1] => {
                drop(other);
                let half = self.resized(tops[0], one, planes)?;
                [half.clone(), half]
            }
            (_, [one, other]) => {
                [self.resized(tops[0], one, planes)?, self.resized(tops[1], other, planes)?]
            }
        };
        for (half, tokens) in tops.into_iter().zip(Meeting::new(self, tables, planes).split(ranks)?)
        {
            waiting[half].extend(tokens);
        }
        while let Some((index, inputs)) = retrace.back()? {
            let (step, mut tokens) = (&steps[index], mem::take(&mut waiting[index]));
            let pass = self.for_step(step);
            let reader = steps.get(readers[index]).map_or(self.coding, |it| self.coding_of(it));
            for (table, token) in
                pass.descend(step, reader, inputs, &mut tokens)?.into_iter().flatten()
            {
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
