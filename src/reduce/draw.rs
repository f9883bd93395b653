//! Random paths: the engine draws a way through each core, and each join between its parts.

use super::corridors::Corridors;
use super::{Join, Leaf, Part, PartId, Pulse, Reduction};
use crate::census::{Bias, CoreOdds, CoreRound, Lot, Lottery, Odds, Round, Trail, Urn, Workload};
use crate::error::Result;
use crate::resources::PROCESS_BYTES;

/// For one draw, in the engine too.
const SECONDS_PER_PART: f64 = 1e-8;
/// That of the joins outside the cores.
const LEAST_BREADTH: f64 = 1e-3;
/// For each bit of a join's counts by length, a pick takes so many times the tables of a round, and
/// for each path so many draws.
const TABLES_PER_BIT: f64 = 6e-2;
const DRAWS_PER_BIT: f64 = 2.4e-3;

struct Reduced<'r, 'a> {
    reduction: Reduction<'a>,
    engine: &'r dyn CoreOdds,
    corridors: Corridors,
}

impl<'a> Reduction<'a> {
    pub(crate) fn urn(self, engine: &dyn CoreOdds) -> Result<impl Urn> {
        self.resources.afford(self.cost.draw_bytes(0))?;
        let pulse = &mut Pulse::new(&self.resources);
        let corridors = Corridors::new(&self.grid, &self.outline.parts, pulse)?;
        Ok(Reduced { reduction: self, engine, corridors })
    }
}

impl Urn for Reduced<'_, '_> {
    fn most_moves(&self) -> usize {
        self.reduction.cost.most_moves() as usize
    }

    fn bytes_per_draw(&self) -> f64 {
        self.reduction.cost.bytes_per_draw()
    }

    fn draw(&mut self, bias: &Bias, lottery: &Lottery, held: f64) -> Result<Option<Round>> {
        let (draws, bytes) =
            (lottery.draws(), held + self.reduction.cost.draw_bytes(lottery.draws()));
        self.reduction.resources.afford(bytes)?;
        self.reduction.resources.hold(PROCESS_BYTES + bytes);
        let odds = &self
            .reduction
            .resources
            .clone()
            .prelude(|| self.reduction.weigh_edges(bias.per_move))?;
        let Self { reduction: reduction @ Reduction { outline, resources, .. }, corridors, .. } =
            &*self;
        if reduction.is_impasse() {
            return Ok(None);
        }
        let Some(cores) = self.engine.draw(&outline.cores, lottery)? else { return Ok(None) };

        let per_draw = outline.parts.len() as f64 * SECONDS_PER_PART;
        let share = draws.div_ceil(resources.threads_for(draws as f64 * per_draw));
        let shares = resources.map((0..draws).step_by(share).collect(), true, |first| {
            let (mut links, pulse) =
                (vec![0; corridors.junctions.count], &mut Pulse::new(resources));
            let (mut trail, mut pending) = (Trail::new(), Vec::new());
            let whole = |draw: usize| {
                let lot = &mut lottery.lot(draw, outline.cores.len());
                let edges = cores.iter().zip(&outline.edge_parts).flat_map(|(core, parts)| {
                    core.routes[draw].iter().map(|&(edge, ())| parts[edge as usize])
                });
                trail.clear();
                pending.push(outline.root);
                pending.extend(edges);
                reduction.descend(odds, lot, &mut pending, &mut trail);
                let lengths = trail.iter().map(|&corridor| corridors.moves(corridor));
                let length = lengths.clone().sum();
                pulse.beat(length)?;
                Ok(bias.sieve(lot, length, lengths, || corridors.path(trail.iter(), &mut links)))
            };
            (first..draws.min(first + share)).map(whole).collect::<Result<Vec<_>>>()
        })?;
        let draws = shares.into_iter().flatten().flatten().collect();
        Ok(Some(Round { draws, work: reduction.workload(&cores, per_draw) }))
    }
}

impl Reduction<'_> {
    /// If a draw takes so many seconds.
    fn workload(&self, cores: &[CoreRound], per_draw: f64) -> Workload {
        let edges: usize = self.outline.edge_parts.iter().map(Vec::len).sum();
        // The joins outside the cores take about as long as one draw.
        let (mut tables, mut broad_tables, mut breadth) = (1.0, LEAST_BREADTH, LEAST_BREADTH);
        for (core, parts) in cores.iter().zip(&self.outline.edge_parts) {
            let (own_tables, share) = (core.seconds / per_draw, parts.len() as f64 / edges as f64);
            tables += own_tables;
            broad_tables += own_tables * core.breadths[0] * share.powi(2);
            breadth += core.breadths[1] * share.powi(3);
        }
        let per_bit = [TABLES_PER_BIT * broad_tables, DRAWS_PER_BIT * breadth];
        Workload { tables, per_length: per_bit.map(|draws| draws * self.loops() as f64) }
    }

    /// Adds to `trail` the corridors of a way through each of the `pending` parts.
    fn descend(&self, odds: &[Odds], lot: &mut Lot, pending: &mut Vec<PartId>, trail: &mut Trail) {
        while let Some(part) = pending.pop() {
            match self.outline.parts.get(part) {
                Part::Join(Join::Parallel, parts) => {
                    let choice =
                        lot.choose(odds[part as usize], &parts.map(|it| odds[it as usize]));
                    pending.extend(choice.map(|choice| parts[choice]));
                }
                Part::Join(Join::Series, parts @ [first, second]) => {
                    lot.factor(odds[first as usize], odds[second as usize]);
                    pending.extend(parts);
                }
                Part::Leaf(Leaf::Corridor(_)) => trail.push(part),
                Part::Leaf(Leaf::Core(_) | Leaf::Impasse) => {}
            }
        }
    }
}
