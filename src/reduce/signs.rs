//! What a walk needs to know of each part before it enters: its ends, and how long it can be.

use smallvec::SmallVec;

use super::corridors::Corridors;
use super::{Join, Leaf, Outline, Part, PartId, Parts, Pulse};
use crate::census::{Guides, Measure, Reach};
use crate::error::Result;
use crate::model::{Maze, Move};

/// A part, and bounds on the moves that a walk has made once it is through.
pub(super) type Leg = (PartId, Reach);

pub(super) struct Signs<'r> {
    pub(super) parts: &'r Parts,
    pub(super) corridors: &'r Corridors,
    /// For each part, its two junctions.
    pub(super) ends: Vec<[u32; 2]>,
    pub(super) reaches: Vec<Reach>,
}

impl Signs<'_> {
    pub(super) const BYTES_PER_PART: usize = size_of::<([u32; 2], Reach)>();

    /// The end of a part that is not this `junction`.
    pub(super) fn beyond(&self, junction: u32, part: PartId) -> u32 {
        let [one, other] = self.ends[part as usize];
        junction ^ one ^ other
    }

    /// Of two parts in series that a walk enters at this junction; the nearer one last.
    pub(super) fn legs(&self, junction: u32, [one, other]: [PartId; 2], until: Reach) -> [Leg; 2] {
        let is_near = self.ends[one as usize].contains(&junction);
        let [near, far] = if is_near { [one, other] } else { [other, one] };
        [(far, until), (near, until.beside(self.reaches[far as usize]))]
    }

    /// The first move from the junction into a part that may then have one of these `lengths`.
    pub(super) fn opening(&self, junction: u32, part: PartId, lengths: Reach) -> Option<Move> {
        let mut pending: SmallVec<Leg, 4> = SmallVec::from([(part, lengths)]);
        let mut openings: SmallVec<Move, 4> = SmallVec::new();
        while let Some((part, until)) = pending.pop() {
            match self.parts.get(part) {
                _ if !self.reaches[part as usize].meets(until) => {}
                Part::Leaf(_) => openings.extend(self.corridors.opening(junction, part)),
                Part::Join(Join::Series, parts) => {
                    pending.push(self.legs(junction, parts, until)[1])
                }
                Part::Join(Join::Parallel, parts) => pending.extend(parts.map(|it| (it, until))),
            }
        }
        openings.into_iter().min()
    }
}

pub(super) fn ends(
    maze: &Maze,
    Outline { parts, cores, .. }: &Outline,
    corridors: &Corridors,
    pulse: &mut Pulse,
) -> Result<Vec<[u32; 2]>> {
    // Each part comes after those that it joins.
    let mut ends: Vec<[u32; 2]> = Vec::with_capacity(parts.len());
    for part in 0..parts.len() as PartId {
        pulse.beat(1)?;
        ends.push(match parts.get(part) {
            Part::Leaf(Leaf::Core(core)) => {
                let core = &cores[core as usize];
                let cells = core.ends.map(|end| core.vertices[end as usize].cell);
                cells.map(|cell| corridors.junctions.number_of(maze.index(cell)))
            }
            Part::Leaf(_) => corridors.ends(part),
            Part::Join(Join::Parallel, [one, _]) => ends[one as usize],
            Part::Join(Join::Series, parts) => {
                let both = parts.map(|part| ends[part as usize]);
                let shared = both[0].into_iter().find(|end| both[1].contains(end));
                both.map(|[one, other]| one ^ other ^ shared.expect("they meet"))
            }
        });
    }
    Ok(ends)
}

/// Also gives each core's edges their shortest and longest ways. A core is measured only on the
/// sides where the wanted `lengths` are tighter than what is `conceivable`. `None` if one has no
/// path.
pub(super) fn reaches(
    Outline { parts, root, cores, edge_parts, .. }: &mut Outline,
    [lengths, conceivable]: [Reach; 2],
    guides: &dyn Guides,
    pulse: &mut Pulse,
) -> Result<Option<Vec<Reach>>> {
    let mut reaches = vec![conceivable; parts.len()];
    let mut measure = |top: PartId, cores: &[Reach]| {
        let leaf = |leaf| match leaf {
            Leaf::Corridor(corridor) => Reach::exactly(corridor.moves.into()),
            Leaf::Core(core) => cores[core as usize],
            Leaf::Impasse => conceivable,
        };
        let join = |how, one: Reach, other| match how {
            Join::Series => one.then(other),
            Join::Parallel => one.or(other),
        };
        parts.fold(top, leaf, join, |part, &reach| {
            reaches[part as usize] = reach;
            pulse.beat(1)
        })
    };
    for (core, parts) in cores.iter_mut().zip(&*edge_parts) {
        for (edge, &part) in core.edges.iter_mut().zip(parts) {
            edge.ways = measure(part, &[])?.ways();
        }
    }
    let best = |best, binds: bool, otherwise| match binds {
        true => guides.best_lengths(cores, best),
        false => Ok(Some(vec![otherwise; cores.len()])),
    };
    let least = best(Measure::Shortest, lengths.most < conceivable.most, conceivable.least)?;
    let most = best(Measure::Longest, lengths.least > conceivable.least, conceivable.most)?;
    let Some((least, most)) = least.zip(most) else { return Ok(None) };
    let cores = least.into_iter().zip(most).map(|(least, most)| Reach { least, most });
    measure(*root, &Vec::from_iter(cores))?;
    Ok(Some(reaches))
}
