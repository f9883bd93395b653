//! Leads to the first path of some lengths, in sorted order.
//!
//! No path through a part begins another, so the walk takes the first move that may still fit,
//! judging by the shortest and the longest ways on. It never turns back. If a length between those
//! is missing it may stop short, or end in a path that does not fit. Even then it has passed none
//! that does.

use smallvec::SmallVec;

use super::corridors::Corridors;
use super::signs::{self, Signs};
use super::{Join, Leaf, Outline, Part, PartId, Pulse, Reduction};
use crate::census::{Guide, Guides, Reach};
use crate::error::Result;
use crate::model::Move;
use crate::resources::PROCESS_BYTES;

impl Reduction<'_> {
    /// Moves from the source, before which no path of these `lengths` sorts.
    pub(crate) fn lead(self, lengths: Reach, guides: &dyn Guides) -> Result<Vec<Move>> {
        if self.is_impasse() {
            return Ok(Vec::new());
        }
        let Self { grid, mut outline, cost, resources, .. } = self;
        let bytes = cost.pick_bytes(1) + (Signs::BYTES_PER_PART * outline.parts.len()) as f64;
        resources.afford(bytes)?;
        resources.hold(PROCESS_BYTES + bytes);
        let (mut pulse, bounds) =
            (Pulse::new(&resources), [lengths, Reach::new(0, cost.open_cells)]);
        let Some(reaches) = signs::reaches(&mut outline, bounds, guides, &mut pulse)? else {
            return Ok(Vec::new());
        };
        let (outline, parts) = (&outline, &outline.parts);
        let corridors = &Corridors::new(&grid, parts, &mut pulse)?;
        let ends = signs::ends(grid.maze, outline, corridors, &mut pulse)?;
        let signs = &Signs { parts, corridors, ends, reaches };
        let here = corridors.junctions.number_of(grid.ends[0]);
        let mut walk = Walk { outline, signs, guides, pulse, here, moves: 0, trail: Vec::new() };
        walk.follow(outline.root, lengths)?;
        Ok(corridors.path(walk.trail.iter(), &mut vec![0; corridors.junctions.count]).moves)
    }
}

struct Walk<'r> {
    outline: &'r Outline,
    signs: &'r Signs<'r>,
    guides: &'r dyn Guides,
    pulse: Pulse<'r>,
    /// The junction that it has reached, by so many moves along these corridors.
    here: u32,
    moves: i64,
    trail: Vec<PartId>,
}

impl Walk<'_> {
    /// Goes through a part, aiming at these `lengths`. Returns whether it got through.
    fn follow(&mut self, top: PartId, lengths: Reach) -> Result<bool> {
        let Self { outline, signs, guides, .. } = *self;
        let mut pending = vec![(top, lengths.then(Reach::exactly(self.moves)))];
        while let Some((part, until)) = pending.pop() {
            self.pulse.beat(1)?;
            let reach = signs.reaches[part as usize];
            let lengths = until.beside(Reach::exactly(self.moves));
            match outline.parts.get(part) {
                _ if !reach.meets(lengths) => return Ok(false),
                Part::Leaf(Leaf::Core(core)) => {
                    let core = core as usize;
                    let cross = &mut |guide: &mut dyn Guide| self.cross(core, guide);
                    if !guides.guide(&outline.cores[core], lengths.binding(reach), cross)? {
                        return Ok(false);
                    }
                }
                Part::Leaf(_) => {
                    self.here = signs.beyond(self.here, part);
                    self.moves += reach.least;
                    self.trail.push(part);
                }
                Part::Join(Join::Series, parts) => {
                    pending.extend(signs.legs(self.here, parts, until))
                }
                Part::Join(Join::Parallel, parts) => {
                    let way = |part| Some((signs.opening(self.here, part, lengths)?, part));
                    let Some((_, first)) = parts.into_iter().filter_map(way).min() else {
                        return Ok(false);
                    };
                    pending.push((first, until));
                }
            }
        }
        Ok(true)
    }

    /// The same for the core with this index.
    fn cross(&mut self, index: usize, guide: &mut dyn Guide) -> Result<bool> {
        let (core, parts) = (&self.outline.cores[index], &self.outline.edge_parts[index]);
        let (mut vertex, mut entrance) = (core.ends[0], None);
        while vertex != core.ends[1] {
            let mut exits = core.vertices[vertex as usize].edges.clone();
            exits.retain(|exit| Some(*exit) != entrance);
            let Some((edge, room)) = self.first_exit(&exits, parts, guide)? else {
                return Ok(false);
            };
            exits.into_iter().filter(|&exit| exit != edge).for_each(|exit| guide.close(exit));
            let before = self.moves;
            if !self.follow(parts[edge as usize], room)? {
                return Ok(false);
            }
            guide.take(edge, self.moves - before);
            let [one, other] = core.edges[edge as usize].vertices;
            (vertex, entrance) = (vertex ^ one ^ other, Some(edge));
        }
        Ok(true)
    }

    /// The edge with the first move that may fit, and the lengths that it may have. Each question
    /// to the guide costs some tables, so it asks as few as it can.
    fn first_exit(
        &self,
        exits: &[u32],
        parts: &[PartId],
        guide: &mut dyn Guide,
    ) -> Result<Option<(u32, Reach)>> {
        let opening = |edge: u32, room| self.signs.opening(self.here, parts[edge as usize], room);
        let open = exits.iter().filter(|&&edge| guide.may_take(edge));
        let mut exits: SmallVec<_, 4> = open.map(|&it| (opening(it, Reach::ANY), it)).collect();
        exits.sort_unstable();
        let mut first: Option<(Move, u32, Reach)> = None;
        for (place, &(earliest, edge)) in exits.iter().enumerate() {
            let reach = self.signs.reaches[parts[edge as usize] as usize];
            let room = match first {
                Some((step, ..)) if Some(step) < earliest => break,
                // With no choice left, a wrong turn skips nothing.
                None if place + 1 == exits.len() && reach.least == reach.most => Some(reach),
                _ => guide.room(edge)?,
            };
            let way = room.and_then(|room| Some((opening(edge, room)?, edge, room)));
            first = first.into_iter().chain(way).min_by_key(|way| way.0);
        }
        Ok(first.map(|(_, edge, room)| (edge, room)))
    }
}
