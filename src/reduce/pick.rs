//! From ranks to paths: each join splits a rank between its parts, down to the corridors.

use super::corridors::Corridors;
use super::{Join, Leaf, Part, PartId, Parts, Pulse, Reduction};
use crate::census::{CoreCensus, Rank, Tally};
use crate::error::Result;
use crate::model::Path;

const SECONDS_PER_PART: f64 = 2e-8;

pub(super) fn paths(
    reduction: &Reduction,
    engine: &dyn CoreCensus,
    core_totals: &[Tally],
    ranks: Vec<Rank>,
) -> Result<Vec<Path>> {
    let Reduction { grid, outline, resources, .. } = reduction;
    let pulse = &mut Pulse::new(resources);
    let descent =
        Descent { parts: &outline.parts, ways: reduction.ways_of_parts(core_totals, pulse)? };
    let threads =
        resources.threads_for(ranks.len() as f64 * outline.parts.len() as f64 * SECONDS_PER_PART);
    let share = ranks.len().div_ceil(threads);

    // Every path crosses every core, so each core gets one rank from each.
    let outside = resources.map(ranks.chunks(share).collect(), true, |ranks| {
        let (mut in_cores, pulse) =
            (vec![Vec::new(); outline.cores.len()], &mut Pulse::new(resources));
        let outside_cores = |rank: &Rank| {
            let mut route = Vec::new();
            descent.extend(&mut route, vec![(outline.root, rank.clone())], &mut in_cores, pulse)?;
            Ok(route)
        };
        Ok((ranks.iter().map(outside_cores).collect::<Result<Vec<_>>>()?, in_cores))
    })?;
    let (mut routes, mut core_ranks) = (Vec::new(), vec![Vec::new(); outline.cores.len()]);
    for (more_routes, more_ranks) in outside {
        routes.extend(more_routes);
        core_ranks.iter_mut().zip(more_ranks).for_each(|(ranks, more)| ranks.extend(more));
    }
    let picked = engine.pick(&outline.cores, core_ranks)?;

    let corridors = Corridors::new(grid, &outline.parts, pulse)?;
    let routes: Vec<_> = routes.into_iter().enumerate().collect();
    let shares = resources.map(routes.chunks(share).collect(), true, |routes| {
        let (mut links, pulse) = (vec![0; corridors.junctions], &mut Pulse::new(resources));
        let whole = |(path, outside): &(usize, Vec<PartId>)| {
            let edges = picked.iter().zip(&outline.edge_parts).flat_map(|(routes, parts)| {
                routes[*path].iter().map(|(edge, rank)| (parts[*edge as usize], rank.clone()))
            });
            let mut route = outside.clone();
            descent.extend(&mut route, edges.collect(), &mut [], pulse)?;
            Ok(corridors.path(&route, &mut links))
        };
        routes.iter().map(whole).collect::<Result<Vec<_>>>()
    })?;
    Ok(shares.into_iter().flatten().collect())
}

struct Descent<'r> {
    parts: &'r Parts,
    ways: Vec<Tally>,
}

impl Descent<'_> {
    /// Adds to `route` the corridors that the `pending` ranks stand for, and to each core's list the
    /// rank that comes down to it.
    fn extend(
        &self,
        route: &mut Vec<PartId>,
        mut pending: Vec<(PartId, Rank)>,
        core_ranks: &mut [Vec<Rank>],
        pulse: &mut Pulse,
    ) -> Result<()> {
        let ways = |part: PartId| &self.ways[part as usize];
        while let Some((part, mut rank)) = pending.pop() {
            pulse.beat(ways(part).terms().len() * (1 + rank.index.iter_u64_digits().len()))?;
            match self.parts.get(part) {
                Part::Join(Join::Parallel, [first, second]) => {
                    let claimed = ways(first).claims(&mut rank);
                    pending.push((if claimed { first } else { second }, rank));
                }
                Part::Join(Join::Series, [first, second]) => {
                    let own = ways(first).factor(|| ways(second), &mut rank);
                    pending.extend([(first, own), (second, rank)]);
                }
                Part::Leaf(Leaf::Core(core)) => core_ranks[core as usize].push(rank),
                Part::Leaf(_) => route.push(part),
            }
        }
        Ok(())
    }
}
