//! From ranks to paths: each join splits a rank between its parts, down to the corridors.

use std::{iter, mem};

use super::grid::Grid;
use super::{Join, Leaf, Part, PartId, Parts, Pulse, Reduction};
use crate::census::{CoreCensus, Rank, Tally};
use crate::error::Result;
use crate::model::{Moves, Path};

const SECONDS_PER_CORRIDOR: f64 = 1e-7;

pub(super) fn paths(
    reduction: &Reduction,
    engine: &dyn CoreCensus,
    core_totals: &[Tally],
    ranks: Vec<Rank>,
) -> Result<Vec<Path>> {
    let Reduction { grid, outline, resources, .. } = reduction;
    let pulse = &mut Pulse::new(resources);
    let mut descent = Descent {
        parts: &outline.parts,
        ways: reduction.ways_of_parts(core_totals, pulse)?,
        core_ranks: vec![Vec::new(); outline.cores.len()],
    };
    let mut routes = vec![Vec::new(); ranks.len()];
    for (route, rank) in routes.iter_mut().zip(ranks) {
        descent.extend(route, vec![(outline.root, rank)], pulse)?;
    }
    // Every path crosses every core, so each core has one rank for each route.
    for (index, (core, parts)) in outline.cores.iter().zip(&outline.edge_parts).enumerate() {
        let picked = engine.pick(core, mem::take(&mut descent.core_ranks[index]))?;
        for (route, edges) in routes.iter_mut().zip(picked) {
            let edges = edges.into_iter().map(|(edge, rank)| (parts[edge as usize], rank));
            descent.extend(route, edges.collect(), pulse)?;
        }
    }
    let corridors = routes.iter().map(Vec::len).sum::<usize>() as f64;
    // Each thread needs a trail of its own, which pays only if there is more to draw than it has cells.
    let threads = if corridors > grid.maze.area() as f64 {
        resources.threads_for(corridors * SECONDS_PER_CORRIDOR)
    } else {
        1
    };
    let shares =
        resources.map(routes.chunks(routes.len().div_ceil(threads)).collect(), true, |routes| {
            let (mut trail, pulse) = (vec![0; grid.maze.area()], &mut Pulse::new(resources));
            routes
                .iter()
                .map(|route| walk(grid, &outline.parts, route, &mut trail, pulse))
                .collect::<Result<Vec<_>>>()
        })?;
    Ok(shares.into_iter().flatten().collect())
}

struct Descent<'r> {
    parts: &'r Parts,
    ways: Vec<Tally>,
    /// For each core, the ranks that have come down to it.
    core_ranks: Vec<Vec<Rank>>,
}

impl Descent<'_> {
    /// Adds to `route` the corridors that the `pending` ranks stand for, cores apart.
    fn extend(
        &mut self,
        route: &mut Vec<PartId>,
        mut pending: Vec<(PartId, Rank)>,
        pulse: &mut Pulse,
    ) -> Result<()> {
        while let Some((part, mut rank)) = pending.pop() {
            let ways = &self.ways[part as usize];
            pulse.beat(ways.terms().len() * (1 + rank.index.iter_u64_digits().len()))?;
            match self.parts.get(part) {
                Part::Join(Join::Parallel, [first, second]) => {
                    let claimed = self.ways[first as usize].claims(&mut rank);
                    pending.push((if claimed { first } else { second }, rank));
                }
                Part::Join(Join::Series, pair) => {
                    let [first, second] = pair.map(|part| &self.ways[part as usize]);
                    let ranks = first.claims_with(second, &mut rank);
                    pending.extend(iter::zip(pair, ranks.expect("ranks lie within the total")));
                }
                Part::Leaf(Leaf::Core(core)) => self.core_ranks[core as usize].push(rank),
                Part::Leaf(_) => route.push(part),
            }
        }
        Ok(())
    }
}

/// The corridors come in any order and direction. Drawn on the blank `trail`, they form one line,
/// which a walk from the source reads and rubs out.
fn walk(
    grid: &Grid,
    parts: &Parts,
    route: &[PartId],
    trail: &mut [u8],
    pulse: &mut Pulse,
) -> Result<Path> {
    let mut length = 0;
    for &part in route {
        let Part::Leaf(Leaf::Corridor(corridor)) = parts.get(part) else { continue };
        let mut from = corridor.start as usize;
        for (step, to) in grid.retrace(corridor) {
            trail[from] |= step.bit();
            trail[to] |= step.opposite().bit();
            from = to;
        }
        length += corridor.moves as usize;
        pulse.beat(corridor.moves as usize)?;
    }
    let mut moves = Vec::with_capacity(length);
    let mut cell = grid.ends[0];
    while let Some(step) = Moves::from_bits(mem::take(&mut trail[cell])).next() {
        pulse.beat(1)?;
        moves.push(step);
        cell = grid.maze.step(cell, step);
        trail[cell] &= !step.opposite().bit();
    }
    Ok(Path { start: grid.maze.cell(grid.ends[0]), moves })
}
