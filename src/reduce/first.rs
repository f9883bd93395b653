//! The path that sorts first. No path through a part begins another, so it is the first through
//! each part that it crosses, and between parallel parts their opening moves decide.

use super::corridors::{Corridors, Gate};
use super::{Join, Leaf, Part, PartId, Pulse, Reduction};
use crate::census::{CoreCensus, Tally};
use crate::error::Result;
use crate::model::{Cell, Path};

pub(super) const BYTES_PER_PART: usize = size_of::<[Gate; 2]>();

/// The measure must keep just one length.
pub(super) fn path(reduction: &Reduction, engine: &dyn CoreCensus) -> Result<Option<Path>> {
    let Reduction { grid, outline, resources, .. } = reduction;
    let pulse = &mut Pulse::new(resources);
    let (corridors, junctions) =
        (Corridors::new(grid, &outline.parts, pulse)?, grid.junctions(pulse)?);
    let junction_at = |cell: Cell| junctions.number_of(grid.maze.index(cell));
    let junction =
        |core: usize, vertex: u32| junction_at(outline.cores[core].vertices[vertex as usize].cell);
    // A core is in no parallel part, so its length decides nothing.
    let ways = reduction.ways_of_parts(&vec![Tally::one(); outline.cores.len()], pulse)?;
    let length = |part: PartId| ways[part as usize].terms().first().map(|term| term.0);
    let best_of = |whole: PartId, parts: [PartId; 2]| {
        parts.into_iter().filter(move |&part| length(part) == length(whole))
    };

    // Each part comes after those that it joins.
    let mut gates = Gates(Vec::with_capacity(outline.parts.len()));
    for part in 0..outline.parts.len() as PartId {
        pulse.beat(1)?;
        gates.0.push(match outline.parts.get(part) {
            Part::Leaf(Leaf::Corridor(_)) => corridors.gates(part),
            Part::Leaf(Leaf::Core(core)) => outline.cores[core as usize]
                .ends
                .map(|end| Gate { junction: junction(core as usize, end), opening: None }),
            Part::Leaf(Leaf::Impasse) => return Ok(None),
            Part::Join(Join::Series, parts) => gates.outer(parts),
            Part::Join(Join::Parallel, parts) => gates.0[parts[0] as usize].map(|gate| {
                let gates = best_of(part, parts).map(|part| gates.from(gate.junction, part)[0]);
                gates.min_by_key(|gate| gate.opening).unwrap_or(gate)
            }),
        });
    }

    let opening = |core: usize, edge: u32, vertex: u32| {
        gates.from(junction(core, vertex), outline.edge_parts[core][edge as usize])[0].opening
    };
    let Some(routes) = engine.first_routes(&outline.cores, &opening)? else { return Ok(None) };
    let (mut pending, mut trail) = (vec![outline.root], Vec::new());
    let mut here = junctions.number_of(grid.ends[0]);
    while let Some(part) = pending.pop() {
        pulse.beat(1)?;
        match outline.parts.get(part) {
            Part::Leaf(Leaf::Core(core)) => {
                let (parts, route) = (&outline.edge_parts[core as usize], &routes[core as usize]);
                pending.extend(route.iter().rev().map(|&edge| parts[edge as usize]));
            }
            Part::Leaf(_) => {
                here = gates.from(here, part)[1].junction;
                trail.push(part);
            }
            Part::Join(Join::Series, [one, other]) => {
                let is_next = gates.from(here, one)[0].junction == here;
                pending.extend(if is_next { [other, one] } else { [one, other] });
            }
            Part::Join(Join::Parallel, parts) => {
                let opening = |&part: &PartId| gates.from(here, part)[0].opening;
                pending.extend(best_of(part, parts).min_by_key(opening));
            }
        }
    }
    Ok(Some(corridors.path(trail.iter(), &mut vec![0; corridors.junctions])))
}

/// The two of each part.
struct Gates(Vec<[Gate; 2]>);

impl Gates {
    /// That at the junction first, if the part has one there.
    fn from(&self, junction: u32, part: PartId) -> [Gate; 2] {
        let [one, other] = self.0[part as usize];
        if other.junction == junction { [other, one] } else { [one, other] }
    }

    /// Of two parts in series.
    fn outer(&self, [one, other]: [PartId; 2]) -> [Gate; 2] {
        let is_shared = |gate: &Gate| self.from(gate.junction, other)[0].junction == gate.junction;
        let shared = self.0[one as usize].into_iter().find(is_shared).expect("they meet");
        [one, other].map(|part| self.from(shared.junction, part)[1])
    }
}
