//! Odds in place of tallies: up the tree of parts, and down it again to the cells.

use super::{Join, Leaf, Part, PartId, Pulse, Reduction};
use crate::census::{Core, CoreOdds, Measure, Odds};
use crate::error::Result;
use crate::resources::PROCESS_BYTES;

/// All other paths together are to weigh so many bits less than one of the best.
const LEAD_OF_THE_BEST: usize = 32;

impl Reduction<'_> {
    /// The odds of a move under which only the paths that the `measure` keeps have any weight to
    /// speak of. `None` if no odds do that, or exponents could not hold their powers.
    pub(crate) fn odds_of_a_move(&self, measure: Measure) -> Option<Odds> {
        // Each loop at most doubles the paths, and their lengths are two moves apart.
        let bits = (self.loops() + LEAD_OF_THE_BEST).div_ceil(2);
        let fits = i32::try_from((bits + 1).saturating_mul(self.cost.open_cells + 2)).is_ok();
        match measure {
            Measure::Count => Some(Odds::ONE),
            Measure::Shortest if fits => Some(Odds::power_of_two(-(bits as i32))),
            Measure::Longest if fits => Some(Odds::power_of_two(bits as i32)),
            _ => None,
        }
    }

    /// For each cell, row by row, the odds of the paths that visit it.
    pub(crate) fn odds_of_cells(
        &mut self,
        engine: &dyn CoreOdds,
        per_move: Odds,
    ) -> Result<Vec<Odds>> {
        self.resources.afford(self.cost.odds_bytes())?;
        self.resources.hold(PROCESS_BYTES + self.cost.odds_bytes());
        self.weigh_edges(per_move)?;
        let Self { grid, outline, resources, .. } = &*self;
        let in_cores = engine.odds_of_rests(&outline.cores)?;
        let odds = self.weigh(per_move, |core| total_of(&outline.cores[core], &in_cores[core]))?;

        // A path enters and leaves each of its cells, and each of those moves brings half of it.
        let (half, pulse) = (Odds::power_of_two(-1), &mut Pulse::new(resources));
        let mut cells = vec![Odds::default(); grid.maze.area()];
        let mut visit = |both: [usize; 2], paths: Odds| {
            both.into_iter().for_each(|cell| cells[cell] = cells[cell].plus(paths));
        };
        visit(grid.ends, odds[outline.root as usize].times(half));
        let mut pending = vec![(outline.root, half)];
        while let Some((part, rest)) = pending.pop() {
            let beside = |part: PartId| rest.times(odds[part as usize]);
            match outline.parts.get(part) {
                Part::Join(Join::Parallel, both) => pending.extend(both.map(|it| (it, rest))),
                Part::Join(Join::Series, [first, second]) => {
                    pending.extend([(first, beside(second)), (second, beside(first))]);
                }
                Part::Leaf(Leaf::Core(core)) => {
                    let rests = in_cores[core as usize].iter().map(|&within| rest.times(within));
                    pending.extend(outline.edge_parts[core as usize].iter().copied().zip(rests));
                }
                Part::Leaf(Leaf::Corridor(corridor)) => {
                    let (crossing, mut from) = (beside(part), corridor.start as usize);
                    for (_, to) in grid.retrace(corridor) {
                        visit([std::mem::replace(&mut from, to), to], crossing);
                    }
                    pulse.beat(corridor.moves as usize)?;
                }
                Part::Leaf(Leaf::Impasse) => {}
            }
        }
        Ok(cells)
    }

    /// Gives the cores' edges their odds, and returns those of every part as if each core's were
    /// one. No path can avoid a core, so that changes no choice.
    pub(super) fn weigh_edges(&mut self, per_move: Odds) -> Result<Vec<Odds>> {
        let all = self.weigh(per_move, |_| Odds::ONE)?;
        for (core, parts) in self.outline.cores.iter_mut().zip(&self.outline.edge_parts) {
            core.edges.iter_mut().zip(parts).for_each(|(edge, &it)| edge.odds = all[it as usize]);
        }
        Ok(all)
    }

    fn weigh(&self, per_move: Odds, of_core: impl Fn(usize) -> Odds) -> Result<Vec<Odds>> {
        let (parts, pulse) = (&self.outline.parts, &mut Pulse::new(&self.resources));
        let mut all = Vec::<Odds>::with_capacity(parts.len());
        for part in 0..parts.len() as PartId {
            let odds = |part: PartId| all[part as usize];
            all.push(match parts.get(part) {
                Part::Leaf(Leaf::Corridor(corridor)) => {
                    pulse.beat(corridor.moves as usize)?;
                    per_move.power(corridor.moves as usize)
                }
                Part::Leaf(Leaf::Core(core)) => of_core(core as usize),
                Part::Leaf(Leaf::Impasse) => Odds::default(),
                Part::Join(Join::Series, [first, second]) => odds(first).times(odds(second)),
                Part::Join(Join::Parallel, [first, second]) => odds(first).plus(odds(second)),
            });
        }
        Ok(all)
    }
}

/// From the `rests` of its edges.
fn total_of(core: &Core, rests: &[Odds]) -> Odds {
    core.first_edges().map(|it| rests[it].times(core.odds(it))).fold(Odds::default(), Odds::plus)
}
