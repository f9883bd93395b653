//! Counts in one pass where no path can meet itself, so that the paths form an acyclic graph.
//!
//! That is so with fewer than four moves ([`lines`]), for shortest paths ([`layers`]) and, if they
//! remember their latest cells, for paths that are little longer ([`detours`]). The paths to a cell
//! are then the sum of those to the cells before it, and only one stage of sums, a line or a layer,
//! is needed at a time. Two halves run towards each other, each with half the digits:
//!
//! ```text
//! S . . .      1  1  1  1   |  from the source
//! . . # .      1  2  0  1   v
//!              ×  ×  ×  ×      2 + 4 + 0 + 1 = 7 paths that go right and down
//! . . . .      2  2  2  1   ^
//! . # . E      0  0  1  1   |  from the destination
//! ```
//!
//! A [`Graph`] spells each stage out as a program of additions, and knows nothing of numbers. An
//! [`arithmetic`] says what is added: long integers, residues or odds, any of them perhaps by
//! length. A [`Pass`] runs the one over the other, in either direction.

mod arithmetic;
mod best;
mod cost;
mod detours;
mod draw;
mod exact;
mod gauge;
mod heat;
mod job;
mod layers;
mod lengths;
mod lines;
mod pass;
mod program;
mod rewind;
#[cfg(test)]
mod tests;
mod trails;
mod weighing;

use std::ops::RangeInclusive;

use num_bigint::BigUint;

pub(crate) use detours::Detours;

use crate::census::{Census, Forecast, Measure, Odds, Rank, Tally, Urn};
use crate::error::{Error, Result};
use crate::model::{Length, Maze, Moves, Path, Question};
use crate::resources::{PROCESS_BYTES, Resources};
use arithmetic::{Modulo, Products};
use best::Best;
use cost::Cost;
use exact::Exact;
use job::Job;
use layers::Layers;
use lengths::ByLength;
use lines::Lines;
use pass::Pass;
use program::Graph;
use weighing::Weighing;

/// Runs `$body` with a `$pass` over the `$graph` that counts with `$numbers`.
macro_rules! with_pass {
    ($job:expr, $graph:expr, $numbers:expr, |$pass:ident| $body:expr) => {
        match $graph.shape().by_detours($job.measure) {
            Measure::Count => {
                let $pass = Pass::new($job, $graph, $numbers);
                $body
            }
            Measure::UpTo(most) => {
                let $pass = Pass::new($job, $graph, ByLength { numbers: $numbers, most });
                $body
            }
            measure => {
                let $pass = Pass::new($job, $graph, Best { numbers: $numbers, measure });
                $body
            }
        }
    };
}

/// The census of a question to which [`Acyclic::applies`], or that has [`Detours`].
pub(crate) struct Acyclic<'a> {
    job: Job<'a>,
    modulo: Option<Modulo>,
    detours: Option<&'a Detours>,
}

impl<'a> Acyclic<'a> {
    pub(crate) fn applies(question: &Question) -> bool {
        question.moves != Moves::ALL
            || (question.length == Length::Shortest
                && question.via.is_empty()
                && !question.cover_all)
    }

    /// Given `moduli`, the total need only be right modulo their product.
    pub(crate) fn new(
        maze: &'a Maze,
        question: &'a Question,
        measure: Measure,
        moduli: &[u32],
        resources: &'a Resources<'a>,
    ) -> Self {
        let job = Job { maze, question, measure, resources };
        Self { job, modulo: Modulo::product_of(moduli), detours: None }
    }

    pub(crate) fn over(self, detours: Option<&'a Detours>) -> Self {
        Self { detours, ..self }
    }

    /// Asks an urn with all paths, whatever the measure; `None` if it is plain that there is none.
    pub(crate) fn with_urn<R>(
        &self,
        ask: impl FnOnce(&mut dyn Urn) -> Result<R>,
    ) -> Result<Option<R>> {
        self.with_graph(|graph| ask(&mut draw::Paths { job: self.job, graph }))
    }

    /// As [`Census::heat`], rounded up.
    pub(crate) fn odds_of_cells(&self, lengths: RangeInclusive<usize>) -> Result<Vec<Odds>> {
        self.heat_in(Weighing::EVEN, lengths)
    }

    fn heat_in<A: Products>(
        &self,
        numbers: A,
        lengths: RangeInclusive<usize>,
    ) -> Result<Vec<A::Count>> {
        self.with_graph(|graph| with_pass!(self.job, graph, numbers, |pass| pass.heat(lengths)))?
            .map_or_else(|| self.job.cold_cells(), Ok)
    }

    /// Residues, if they will do for the total.
    fn modulo_for(&self, graph: &dyn Graph) -> Option<Modulo> {
        self.modulo.or_else(|| Modulo::above(graph.shape().bits))
    }

    /// `None` if it is plain that there is no path.
    fn with_graph<R>(&self, ask: impl FnOnce(&dyn Graph) -> Result<R>) -> Result<Option<R>> {
        let own = if self.detours.is_some() { None } else { self.graph()? };
        let graph = self.detours.map(|detours| detours as &dyn Graph).or(own.as_deref());
        graph.filter(|it| it.shape().distance <= self.job.measure.most()).map(ask).transpose()
    }

    fn graph(&self) -> Result<Option<Box<dyn Graph + 'a>>> {
        let Job { maze, question, resources, .. } = self.job;
        Ok(if !maze.is_open(question.src) || !maze.is_open(question.dst) {
            None
        } else if question.moves == Moves::ALL {
            Layers::new(maze, question, resources)?.map(|layers| Box::new(layers) as _)
        } else {
            Lines::new(maze, question).map(|lines| Box::new(lines) as _)
        })
    }
}

impl Census for Acyclic<'_> {
    fn total(&self) -> Result<Tally> {
        let total = self.with_graph(|graph| match self.modulo_for(graph) {
            Some(modulo) => with_pass!(self.job, graph, modulo, |pass| pass.total()),
            None => with_pass!(self.job, graph, Exact, |pass| pass.total()),
        });
        Ok(total?.unwrap_or_default())
    }

    fn heat(&self, lengths: RangeInclusive<usize>) -> Result<Vec<BigUint>> {
        self.heat_in(Exact, lengths)
    }

    fn pick(&self, ranks: Vec<Rank>) -> Result<Vec<Path>> {
        let paths = self.with_graph(|it| with_pass!(self.job, it, Exact, |pass| pass.pick(ranks)));
        Ok(paths?.unwrap_or_default())
    }

    fn forecast(&self) -> Result<Forecast> {
        let search = if self.job.question.moves == Moves::ALL {
            layers::search_cost(self.job.maze)
        } else {
            Cost::of_holding(self.job.maze, 0)
        };
        let pass = self.with_graph(|graph| match self.modulo_for(graph) {
            Some(modulo) => with_pass!(self.job, graph, modulo, |pass| pass.rehearse()),
            None => with_pass!(self.job, graph, Exact, |pass| pass.rehearse()),
        });
        let (seconds, bytes) = match pass {
            Ok(Some(pass)) => (pass.seconds, pass.bytes),
            Ok(None) => (0.0, search.bytes),
            Err(Error::OverBudget { needed, .. }) => (0.0, needed),
            Err(error) => return Err(error),
        };
        Ok(Forecast {
            open_cells: self.job.maze.open_cells(),
            seconds: search.seconds + seconds,
            bytes: bytes + PROCESS_BYTES,
            passes: 1,
            fits: self.job.resources.fits(bytes),
            ..Forecast::default()
        })
    }
}
