//! From tickets to paths, by one walk down the tables for all of them.
//!
//! An entry is a sum of products. A ticket in it falls in one of those products, and there splits
//! into a ticket for each factor, until the factors are edges.

mod chance;
mod closing;
mod factors;
mod forks;
mod group;
mod ranks;
mod step;
mod ticket;
mod token;

use std::mem;

pub(super) use chance::Chance;
pub(super) use ticket::Ticket;

use super::closing::Meeting;
use super::pass::Pass;
use super::retrace::Retrace;
use crate::census::Route;
use crate::engine::cost::Work;
use crate::error::Result;
use token::Token;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Empty if there is no path.
    pub(super) fn pick<T: Ticket>(
        &self,
        segments: &[usize],
        tickets: &[T],
    ) -> Result<Vec<Route<T::Stub>>> {
        let (steps, readers) = (&self.schedule.steps, self.schedule.sole_readers());
        let mut halves = Vec::from_fn(tickets.len(), |_| [Route::new(), Route::new()]);
        let mut waiting: Vec<Vec<Token<T>>> = steps.iter().map(|_| Vec::new()).collect();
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
        let Some(tokens) = Meeting::new(self, tables, planes).split(tickets)? else {
            return Ok(Vec::new());
        };
        for (half, tokens) in tops.into_iter().zip(tokens) {
            waiting[half].extend(tokens);
        }
        while let Some((index, inputs)) = retrace.back()? {
            let (step, mut tokens) = (&steps[index], mem::take(&mut waiting[index]));
            let pass = self.for_step(step);
            let reader = steps.get(readers[index]).map_or(self.coding, |it| self.coding_of(it));
            for exits in pass.descend(step, reader, inputs, &mut tokens)? {
                exits.tokens.into_iter().for_each(|(table, token)| waiting[table].push(token));
                let halves = halves.as_flattened_mut();
                exits.edges.into_iter().for_each(|(half, edge)| halves[half].push(edge));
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
