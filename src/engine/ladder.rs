//! The codings of a pick by length. It needs whole numbers, so each table has all its primes and
//! all its points at once, and a small region's has few of both.
//!
//! ```text
//!   points    7    21    21    63    189      A rung is a number of each. A table climbs to
//!   primes    1     1     2     5     12      its reader's rung by way of its coefficients.
//! ```

use std::iter::successors;

use super::compile::Schedule;
use super::cost;
use super::numbers::{Coding, Wanted};

/// Points and primes go up by this factor or more, so that few rungs serve all tables.
const RISE: f64 = 1.25;
/// Fewer would not fill a vector.
const LEAST_POINTS: usize = 7;

/// Gives each step the lowest rung that holds its table and what it reads. The last is the top,
/// which tells so many `lengths` of whole paths apart. `None` if there are too few primes.
pub(super) fn rungs(
    schedule: &mut Schedule,
    wanted: Wanted,
    lengths: usize,
    stride: usize,
) -> Option<Vec<Coding>> {
    let (top, steps) = (Coding::cycle(lengths), &mut schedule.steps);
    let higher = |size: usize| (RISE * size as f64).ceil() as usize;
    let cycles = successors(Some(LEAST_POINTS), |&size| Some(Coding::cycle(higher(size))));
    let cycles = Vec::from_iter(cycles.take_while(|&size| size < top));
    // A little less than so many primes of a count hold.
    let capacity = |primes: usize| primes as f64 * (cost::BITS_PER_PLANE - 0.1) - 1.0;
    let (mut sizes, mut rungs) = (Vec::new(), Vec::new());
    for index in 0..steps.len() {
        let read = steps[index].inputs().map(|input| steps[input].points.kept());
        let lengths = read.chain([steps[index].points.span]).map(|it| it.lengths(stride)).max()?;
        let points = cycles.iter().copied().find(|&size| size >= lengths).unwrap_or(top);
        let mut capacities = successors(Some(1), |&primes| Some(higher(primes))).map(capacity);
        let bits = capacities.find(|&bits| bits >= steps[index].bits)?.min(wanted.bits);
        let rung = sizes.iter().position(|&size| size == (points, bits)).unwrap_or(sizes.len());
        if rung == sizes.len() {
            sizes.push((points, bits));
            rungs.push(Coding::by_cyclic_length(Wanted { bits, ..wanted }, points)?);
        }
        (steps[index].points.rung, steps[index].points.lanes) = (rung, rungs[rung].lanes());
    }
    rungs.push(Coding::by_cyclic_length(wanted, top)?);
    Some(rungs)
}
