//! What every way of counting offers, and the values that flow through it.

mod core;
mod effort;
mod guide;
mod lottery;
mod odds;
mod reach;
mod tally;
mod urn;

use std::ops::RangeInclusive;

use num_bigint::BigUint;

pub(crate) use self::core::{
    Completions, Core, CoreCensus, CoreOdds, Derivatives, Edge, EdgeRanks, Route, Sequel, Trail,
    Unfold, Vertex,
};
pub(crate) use effort::{
    ANY_SMALL_MODULUS, SECONDS_PER_NUMBER, TRIMMED_SPAN, bits_of_length, product_seconds,
};
pub(crate) use guide::{Crossing, Guide, Guides};
pub(crate) use lottery::{Lot, Lottery};
pub(crate) use odds::{Exact, Odds};
pub(crate) use reach::{Leeway, Reach};
pub(crate) use tally::{Measure, Rank, Tally};
pub(crate) use urn::{Bias, CoreRound, Draw, Round, Urn, Workload};

use crate::error::Result;
use crate::model::Path;

/// The paths that fit a question, all but its filter on length, which a [`Measure`] serves.
pub(crate) trait Census {
    fn total(&self) -> Result<Tally>;

    /// For each cell, row by row, how many of the total's paths with one of these `lengths` visit
    /// it.
    fn heat(&self, lengths: RangeInclusive<usize>) -> Result<Vec<BigUint>>;

    /// Fails if picking so many paths would not fit, which is worth knowing before the total.
    fn prepare_to_pick(&self, _paths: usize) -> Result<()> {
        Ok(())
    }

    /// The paths with these ranks. Each path of the total has one rank, whatever the threads.
    fn pick(&self, ranks: Vec<Rank>) -> Result<Vec<Path>>;

    /// What `total` would take, found without running it.
    fn forecast(&self) -> Result<Forecast>;
}

/// The size of a problem, and what counting it will take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The open cells of the whole maze.
    pub open_cells: usize,
    /// The independent cycles that paths between the ends can use. `None` if the maze was not
    /// reduced, for lack of need or of memory; the next three are then 0.
    pub loops: Option<usize>,
    /// The junctions that the reductions left.
    pub vertices: usize,
    /// The links between those junctions.
    pub edges: usize,
    /// The most junctions on any cut of the plan. Each one more triples the work.
    pub width: usize,
    /// The time that the count should take. Infinite if there is no plan at all.
    pub seconds: f64,
    /// The most memory that it will hold. Infinite if there is no plan at all.
    pub bytes: f64,
    /// How many times it runs the plan, each time for other residues.
    pub passes: usize,
    /// Whether the memory is within the budget.
    pub fits: bool,
}
