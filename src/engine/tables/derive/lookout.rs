//! The best paths through each edge, while a walk closes edges and fixes their lengths.
//!
//! The derivative by an edge has the score of the best paths that take it. To change an edge
//! outdates only the tables above it, and neighbouring edges are mostly near each other in the
//! plan, so each turn of the walk reruns only a few steps.

use super::Findings;
use crate::census::{Core, Reach, Tally};
use crate::engine::numbers::SCORE_ZERO;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::table::Table;
use crate::error::Result;

/// Beyond what any path gains or loses.
const VAST: i64 = 1 << 50;

/// The closing counts as one more step, which reads the halves.
pub(super) struct Lookout<'a> {
    pass: &'a Pass<'a, 2>,
    /// What a path gains by each move, and what it must gain to fit.
    pub(super) per_move: i64,
    pub(super) needed: i64,
    /// Its closed edges have no ways.
    core: Core,
    /// The step that weighs each edge, and the step that reads each table.
    homes: Vec<usize>,
    readers: Vec<usize>,
    /// Those that are up to date.
    tables: Vec<Option<Table<2>>>,
    findings: Findings<2>,
    /// Steps whose adjoints are up to date, from the closing down, and which steps those are.
    descent: Vec<usize>,
    is_in_descent: Vec<bool>,
    /// How many changes there had been when each step last ran back, and how many there are now.
    ran_back: Vec<Option<usize>>,
    changes: usize,
    /// For each edge, no path through it gains more on its other edges.
    rests: Vec<i64>,
}

impl<'a> Lookout<'a> {
    pub(super) fn new(pass: &'a Pass<'a, 2>, per_move: i64, needed: i64) -> Self {
        let (steps, edges) = (&pass.schedule.steps, pass.core.edges.len());
        let mut homes = vec![0; edges];
        for (index, step) in steps.iter().enumerate() {
            step.singles().for_each(|(edge, _)| homes[edge] = index);
        }
        Self {
            pass,
            per_move,
            needed,
            core: pass.core.clone(),
            homes,
            readers: pass.schedule.sole_readers(),
            tables: vec![None; steps.len()],
            findings: Findings::new(pass),
            descent: vec![steps.len()],
            is_in_descent: (0..=steps.len()).map(|step| step == steps.len()).collect(),
            ran_back: vec![None; steps.len() + 1],
            changes: 0,
            rests: vec![VAST; edges],
        }
    }

    /// No path that takes the edge gains more, by what is known without running any step.
    pub(super) fn best_with(&self, edge: u32) -> i64 {
        self.gain(edge).map_or(-VAST, |gain| gain + self.rests[edge as usize])
    }

    pub(super) fn may_take(&self, edge: u32) -> bool {
        self.best_with(edge) >= self.needed
    }

    /// What the edge itself must gain, if it can.
    pub(super) fn needed_of(&mut self, edge: u32) -> Result<Option<i64>> {
        let home = self.homes[edge as usize];
        if self.may_take(edge) && self.ran_back[home] != Some(self.changes) {
            for step in self.climb_towards(home).into_iter().rev() {
                self.run_back(self.readers[step])?;
                self.descent.push(step);
                self.is_in_descent[step] = true;
            }
            self.run_back(home)?;
        }
        Ok(self.may_take(edge).then(|| self.needed - self.rests[edge as usize]))
    }

    /// An edge that no fitting path takes may as well stay.
    pub(super) fn close(&mut self, edge: u32) {
        if self.may_take(edge) {
            self.change(edge, Tally::default());
        }
    }

    pub(super) fn fix(&mut self, edge: u32, moves: i64) {
        if self.gain(edge) != Some(self.per_move * moves) {
            self.change(edge, Reach::exactly(moves).ways());
        }
    }

    fn gain(&self, edge: u32) -> Option<i64> {
        let ways = self.core.edges[edge as usize].ways.terms();
        ways.iter().map(|way| self.per_move * way.0 as i64).max()
    }

    fn change(&mut self, edge: u32, ways: Tally) {
        let mut step = self.homes[edge as usize];
        self.core.edges[edge as usize].ways = ways;
        self.changes += 1;
        self.climb_towards(step);
        while self.tables.get_mut(step).and_then(Option::take).is_some() {
            step = self.readers[step];
        }
    }

    /// Shortens the descent until it leads towards `step`, and returns the rest of the way, from
    /// that step up.
    fn climb_towards(&mut self, mut step: usize) -> Vec<usize> {
        let mut rest = Vec::new();
        while !self.is_in_descent[step] {
            rest.push(step);
            step = self.readers[step];
        }
        while let Some(left) = self.descent.pop_if(|last| *last != step) {
            self.is_in_descent[left] = false;
        }
        rest
    }

    /// From the step's adjoint, those of its inputs and the rests of its edges.
    fn run_back(&mut self, index: usize) -> Result<()> {
        if self.ran_back[index].replace(self.changes) == Some(self.changes) {
            return Ok(());
        }
        let schedule = self.pass.schedule;
        let Some(step) = schedule.steps.get(index) else {
            let [one, other] = schedule.closing.tables;
            let halves = [self.table(one)?, self.table(other)?];
            return self.pass.close_back(halves, &mut self.findings);
        };
        let inputs = step.inputs().map(|input| self.table(input)).collect::<Result<_>>()?;
        let (pass, findings) = (self.pass.with_core(&self.core), &mut self.findings);
        step.inputs().for_each(|input| findings.adjoints[input].clear());
        pass.step_back(step, inputs, findings.adjoints[index].clone(), findings)?;
        for (edge, _) in step.singles() {
            self.rests[edge] = match findings.singles[edge].pop().expect("there is one lane") {
                [_, 0] => -VAST,
                [_, score] => i64::from(score) - i64::from(SCORE_ZERO),
            };
        }
        Ok(())
    }

    fn table(&mut self, top: usize) -> Result<Table<2>> {
        let (pass, mut pending) = (self.pass.with_core(&self.core), vec![top]);
        while let Some(&index) = pending.last() {
            let step = &pass.schedule.steps[index];
            if self.tables[index].is_some() {
                pending.pop();
            } else if let Some(inputs) = step.inputs().map(|it| self.tables[it].clone()).collect() {
                self.tables[index] = Some(pass.step(step, inputs, 0.0, 0)?);
            } else {
                pending.extend(step.inputs());
            }
        }
        Ok(self.tables[top].clone().expect("it was just made"))
    }
}
