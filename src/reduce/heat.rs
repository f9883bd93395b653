//! The reverse pass, which finds how many paths visit each cell.
//!
//! Each part is handed its *completions*: for each length that it has, the ways to make a wanted
//! path of one way through it. Those of a corridor are the paths that cross it.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::One;

use super::parts::words;
use super::{Join, Leaf, Part, PartId, Pulse, Reduction};
use crate::census::{Completions, Core, CoreCensus, Derivatives, Measure, Sequel, Tally};
use crate::error::Result;

struct Flow<'r> {
    reduction: &'r Reduction<'r>,
    pulse: Pulse<'r>,
    /// Through each part.
    ways: Vec<Tally>,
    /// Of the wanted paths.
    count: BigUint,
    /// The completions of each core.
    of_cores: Vec<Tally>,
    /// A path enters and leaves each of its cells, so this is twice the heat.
    moves: Vec<BigUint>,
}

pub(super) fn of_cells(
    reduction: &Reduction,
    engine: &dyn CoreCensus,
    lengths: RangeInclusive<usize>,
) -> Result<Vec<BigUint>> {
    let Reduction { outline, measure, resources, .. } = reduction;
    let cores = &outline.cores;
    if let Measure::UpTo(_) = measure {
        engine.prepare_for(Sequel::Completions, cores)?;
        let totals = resources.prelude(|| engine.totals(cores))?;
        let mut flow = Flow::down_to_cores(reduction, &totals, lengths)?;
        let within = engine.completions(cores, &flow.of_cores, &flow.count)?;
        within.into_iter().enumerate().try_for_each(|(core, within)| flow.enter(core, within))?;
        return flow.heat();
    }
    let derivatives = engine.derivatives(cores)?;
    let totals = cores.iter().zip(&derivatives).map(|(core, it)| total_of(core, it, *measure));
    let mut flow = Flow::down_to_cores(reduction, &Vec::from_iter(totals), lengths)?;
    for (core, derivatives) in derivatives.into_iter().enumerate() {
        let own = std::mem::take(&mut flow.of_cores[core]);
        flow.enter(core, derivatives.completions(&cores[core], &own))?;
    }
    flow.heat()
}

impl<'r> Flow<'r> {
    fn down_to_cores(
        reduction: &'r Reduction,
        core_totals: &[Tally],
        lengths: RangeInclusive<usize>,
    ) -> Result<Self> {
        let Reduction { grid, outline, resources, .. } = reduction;
        let mut pulse = Pulse::new(resources);
        let ways = reduction.ways_of_parts(core_totals, &mut pulse)?;
        let total = &ways[outline.root as usize];
        let wanted = total.terms().iter().filter(|term| lengths.contains(&term.0));
        let whole: Tally = wanted.map(|term| (term.0, BigUint::one())).collect();
        let count = whole.times_paths(total, 0);
        let mut moves = vec![BigUint::ZERO; grid.maze.area()];
        grid.ends.into_iter().for_each(|end| moves[end] += &count);
        let of_cores = vec![Tally::default(); core_totals.len()];
        let mut flow = Self { reduction, pulse, ways, count, of_cores, moves };
        flow.spread(vec![(outline.root, whole)]).map(|()| flow)
    }

    /// Hands the completions of some parts down to their corridors and cores.
    fn spread(&mut self, mut pending: Vec<(PartId, Tally)>) -> Result<()> {
        let Reduction { grid, outline, .. } = self.reduction;
        let ways = |part: PartId| &self.ways[part as usize];
        while let Some((part, completions)) = pending.pop() {
            let work = words(&completions);
            self.pulse.beat(work)?;
            match outline.parts.get(part) {
                _ if completions.is_empty() => {}
                Part::Join(Join::Parallel, both) => {
                    pending.extend(both.map(|it| (it, completions.at_lengths_of(ways(it)))));
                }
                Part::Join(Join::Series, [first, second]) => {
                    pending.push((first, completions.completing(ways(first), ways(second))));
                    pending.push((second, completions.completing(ways(second), ways(first))));
                }
                Part::Leaf(Leaf::Core(core)) => self.of_cores[core as usize] = completions,
                Part::Leaf(Leaf::Corridor(corridor)) => {
                    let (crossing, mut from) = (&completions.terms()[0].1, corridor.start as usize);
                    for (_, to) in grid.retrace(corridor) {
                        self.pulse.beat(work)?;
                        self.moves[from] += crossing;
                        self.moves[to] += crossing;
                        from = to;
                    }
                }
                Part::Leaf(Leaf::Impasse) => {}
            }
        }
        Ok(())
    }

    fn enter(&mut self, core: usize, Completions { edges, bypasses }: Completions) -> Result<()> {
        let Reduction { grid, outline, .. } = self.reduction;
        let parts = outline.edge_parts[core].iter().zip(edges);
        self.spread(parts.filter_map(|(&part, completions)| Some((part, completions?))).collect())?;
        for (vertex, bypassing) in bypasses {
            let cell = outline.cores[core].vertices[vertex as usize].cell;
            self.moves[grid.maze.index(cell)] = (&self.count - bypassing) << 1;
        }
        Ok(())
    }

    fn heat(mut self) -> Result<Vec<BigUint>> {
        for cell in &mut self.moves {
            self.pulse.beat(1 + cell.iter_u64_digits().len())?;
            *cell >>= 1;
        }
        Ok(self.moves)
    }
}

fn total_of(core: &Core, derivatives: &Derivatives, measure: Measure) -> Tally {
    let mut total = Tally::default();
    for edge in core.first_edges() {
        let rest = derivatives.edges[edge].as_ref().expect("an end has no bypass");
        measure.add(&mut total, &measure.product(rest, &core.edges[edge].ways));
    }
    total
}
