//! The first of a core's best paths, where each vertex has an order of its edges.
//!
//! The derivative by an edge tells whether a best path takes it. So the walk takes the first such
//! edge at each vertex, and closes the others. That outdates only the tables above them, and
//! neighbouring edges are mostly near each other in the plan, so each turn reruns only a few steps.

use smallvec::SmallVec;

use super::Findings;
use crate::census::{Core, Tally};
use crate::engine::compile::Operand;
use crate::engine::numbers::mul;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::table::Table;
use crate::error::Result;
use crate::model::Move;

/// The closing counts as one more step, which reads the halves.
struct Guide<'a> {
    pass: &'a Pass<'a, 2>,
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
    /// How many edges were closed when each step last ran back, and how many are now.
    ran_back: Vec<Option<usize>>,
    closed: usize,
    /// For each edge, no path through it has a higher score.
    bounds: Vec<u32>,
}

impl Pass<'_, 2> {
    /// The edges from the first end on, if there is a path. The order at a vertex is that of the
    /// `opening` move along each edge.
    pub(in crate::engine::tables) fn first(
        &self,
        opening: impl Fn(u32, u32) -> Option<Move>,
    ) -> Result<Option<Vec<u32>>> {
        let (Core { vertices, edges, ends }, mut guide) = (self.core, Guide::new(self));
        let (mut here, mut route, mut best) = (ends[0], Vec::new(), 0);
        for &edge in &vertices[here as usize].edges {
            best = best.max(guide.score(edge)?);
        }
        while best != 0 && here != ends[1] {
            let mut exits: SmallVec<[u32; 4]> = vertices[here as usize].edges.clone();
            exits.retain(|edge| route.last() != Some(edge) && guide.bounds[*edge as usize] >= best);
            exits.sort_unstable_by_key(|&edge| opening(edge, here));
            while exits.len() > 1 && guide.score(exits[0])? < best {
                exits.remove(0);
            }
            exits[1..].iter().for_each(|&edge| guide.close(edge, best));
            route.push(exits[0]);
            let [one, other] = edges[exits[0] as usize].vertices;
            here ^= one ^ other;
        }
        Ok((best != 0).then_some(route))
    }
}

impl<'a> Guide<'a> {
    fn new(pass: &'a Pass<'a, 2>) -> Self {
        let (steps, edges) = (&pass.schedule.steps, pass.core.edges.len());
        let mut homes = vec![0; edges];
        for (index, step) in steps.iter().enumerate() {
            edges_of(&step.operands).for_each(|edge| homes[edge] = index);
        }
        Self {
            pass,
            core: pass.core.clone(),
            homes,
            readers: pass.schedule.sole_readers(),
            tables: vec![None; steps.len()],
            findings: Findings::new(pass),
            descent: vec![steps.len()],
            is_in_descent: (0..=steps.len()).map(|step| step == steps.len()).collect(),
            ran_back: vec![None; steps.len() + 1],
            closed: 0,
            bounds: vec![u32::MAX; edges],
        }
    }

    /// Of the best paths that take the edge; 0 if none does.
    fn score(&mut self, edge: u32) -> Result<u32> {
        let home = self.homes[edge as usize];
        if self.ran_back[home] != Some(self.closed) {
            for step in self.climb_towards(home).into_iter().rev() {
                self.run_back(self.readers[step])?;
                self.descent.push(step);
                self.is_in_descent[step] = true;
            }
            self.run_back(home)?;
        }
        Ok(self.bounds[edge as usize])
    }

    /// An edge that no path with the `best` score takes may as well stay.
    fn close(&mut self, edge: u32, best: u32) {
        let (edge, mut step) = (edge as usize, self.homes[edge as usize]);
        if self.bounds[edge] >= best {
            (self.core.edges[edge].ways, self.bounds[edge]) = (Tally::default(), 0);
            self.closed += 1;
            self.climb_towards(step);
            while self.tables.get_mut(step).and_then(Option::take).is_some() {
                step = self.readers[step];
            }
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

    /// From the step's adjoint, those of its inputs and the scores of its edges.
    fn run_back(&mut self, index: usize) -> Result<()> {
        if self.ran_back[index].replace(self.closed) == Some(self.closed) {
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
        for edge in edges_of(&step.operands) {
            let rest = findings.singles[edge].pop().expect("there is one lane");
            let ways = pass.coding.encode(&self.core.edges[edge].ways, 0, 0);
            self.bounds[edge] = mul(pass.coding.modulus(0), rest, ways)[1];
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

fn edges_of(operands: &[Operand]) -> impl Iterator<Item = usize> {
    operands.iter().filter_map(|operand| match *operand {
        Operand::Single { number, .. } => Some(number as usize),
        Operand::Table { .. } => None,
    })
}
