//! From ranks to paths: each join splits a rank between its parts, down to the corridors.

use super::corridors::Corridors;
use super::{Join, Leaf, Part, PartId, Parts, Pulse, Reduction};
use crate::census::{CoreCensus, EdgeRanks, Rank, Tally, Trail};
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
    let paths = ranks.len();
    let seconds = paths as f64 * outline.parts.len() as f64 * SECONDS_PER_PART;
    let share = paths.div_ceil(resources.threads_for(seconds));

    // Every path crosses every core, so each core gets one rank from each.
    let outside_cores = resources.map(ranks.chunks(share).collect(), true, |ranks| {
        let (mut in_cores, pulse) =
            (vec![Vec::new(); outline.cores.len()], &mut Pulse::new(resources));
        let trail = |rank: &Rank| {
            let (mut trail, whole) = (Vec::new(), vec![(outline.root, rank.clone())]);
            descent.extend(&mut trail, whole, &mut in_cores, pulse).map(|()| trail)
        };
        Ok((ranks.iter().map(trail).collect::<Result<Vec<_>>>()?, in_cores))
    })?;
    drop(ranks);
    // For what lies outside the cores and then for each core, a trail for each path.
    let (mut trails, mut core_ranks) = (vec![Vec::new()], vec![Vec::new(); outline.cores.len()]);
    for (more_trails, more_ranks) in outside_cores {
        trails[0].extend(more_trails);
        core_ranks.iter_mut().zip(more_ranks).for_each(|(ranks, more)| ranks.extend(more));
    }
    let unfold = |core: usize, routes: Vec<EdgeRanks>| {
        let (parts, pulse) = (&outline.edge_parts[core], &mut Pulse::new(resources));
        let trail = |route: EdgeRanks| {
            let mut trail = Vec::with_capacity(route.len());
            let edges = route.into_iter().map(|(edge, rank)| (parts[edge as usize], rank));
            descent.extend(&mut trail, edges.collect(), &mut [], pulse).map(|()| trail)
        };
        routes.into_iter().map(trail).collect()
    };
    trails.extend(engine.pick(&outline.cores, core_totals, core_ranks, &unfold)?);

    let corridors = Corridors::new(grid, &outline.parts, pulse)?;
    let shares = resources.map((0..paths).step_by(share).collect(), true, |first| {
        let (mut links, pulse) = (vec![0; corridors.junctions.count], &mut Pulse::new(resources));
        let whole = |index: usize| {
            let path = corridors.path(trails.iter().flat_map(|trails| &trails[index]), &mut links);
            pulse.beat(path.moves.len()).map(|()| path)
        };
        (first..paths.min(first + share)).map(whole).collect::<Result<Vec<_>>>()
    })?;
    Ok(shares.into_iter().flatten().collect())
}

struct Descent<'r> {
    parts: &'r Parts,
    ways: Vec<Tally>,
}

impl Descent<'_> {
    /// Adds to `trail` the corridors that the `pending` ranks stand for, and to each core's list
    /// the rank that comes down to it.
    fn extend(
        &self,
        trail: &mut Trail,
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
                Part::Leaf(_) => trail.push(part),
            }
        }
        Ok(())
    }
}
