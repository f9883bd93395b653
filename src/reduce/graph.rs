//! Junctions and the links between them, in their order round each junction.

use super::grid::{Corridor, Grid, Junctions};
use super::{Leaf, Part, PartId, Parts, Pulse};
use crate::error::Result;
use crate::model::Move;

pub(super) struct Graph {
    pub(super) junctions: Vec<Junction>,
    pub(super) ends: [u32; 2],
    /// What the links stand for.
    pub(super) parts: Parts,
}

#[derive(Clone)]
pub(super) struct Junction {
    pub(super) cell: u32,
    pub(super) compulsory: bool,
    /// Whether it is an end of a block, which no merge may remove.
    pub(super) pinned: bool,
    /// Clockwise. A merged link keeps the sides of links that it replaces.
    pub(super) sides: [Option<Link>; 4],
}

/// A link as seen from one of its two junctions.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) to: u32,
    /// The side on which it arrives there.
    pub(super) side: u8,
    pub(super) part: PartId,
    pub(super) compulsory: bool,
}

impl Junction {
    pub(super) fn links(&self) -> impl Iterator<Item = Link> {
        self.sides.iter().flatten().copied()
    }
}

impl Graph {
    /// `None` if a compulsory cell is on no corridor between two junctions.
    pub(super) fn trace(grid: &Grid, found: &Junctions, pulse: &mut Pulse) -> Result<Option<Self>> {
        let mut compulsory_cells = 0;
        let mut junctions = Vec::with_capacity(found.count);
        for cell in found.cells() {
            pulse.beat(1)?;
            let compulsory = grid.is_compulsory(cell);
            compulsory_cells += usize::from(compulsory);
            junctions.push(Junction {
                cell: cell as u32,
                compulsory,
                pinned: false,
                sides: [None; 4],
            });
        }
        let ends = grid.ends.map(|end| found.number_of(end));
        let mut graph = Self { junctions, ends, parts: Parts::for_corridors(found.exits / 2) };
        for from in 0..found.count as u32 {
            let start = graph[from].cell;
            for (side, exit) in Move::CLOCKWISE.into_iter().enumerate() {
                if graph[from].sides[side].is_some() || !grid.exits(start as usize).contains(exit) {
                    continue;
                }
                let (mut moves, mut hidden, mut last) = (0, 0, (exit, 0));
                for step in grid.follow(start as usize, exit) {
                    pulse.beat(1)?;
                    moves += 1;
                    hidden += usize::from(grid.is_compulsory(step.1));
                    last = step;
                }
                let to = found.number_of(last.1);
                hidden -= usize::from(grid.is_compulsory(last.1));
                if to != from {
                    compulsory_cells += hidden;
                    let corridor = Leaf::Corridor(Corridor { start, exit, moves });
                    let part = graph.parts.push(Part::Leaf(corridor));
                    let link =
                        Link { to, side: side_of(last.0.opposite()), part, compulsory: hidden > 0 };
                    graph.connect(from, side as u8, link);
                }
            }
        }
        Ok((compulsory_cells == grid.compulsory_cells).then_some(graph))
    }

    /// Puts `link` on this side of `from`, and its mirror image on the side where it arrives.
    pub(super) fn connect(&mut self, from: u32, side: u8, link: Link) {
        self[from].sides[usize::from(side)] = Some(link);
        self[link.to].sides[usize::from(link.side)] = Some(Link { to: from, side, ..link });
    }

    pub(super) fn disconnect(&mut self, from: u32, side: usize) -> Option<Link> {
        let link = self[from].sides[side].take()?;
        self[link.to].sides[usize::from(link.side)] = None;
        Some(link)
    }
}

fn side_of(exit: Move) -> u8 {
    Move::CLOCKWISE.iter().take_while(|&&side| side != exit).count() as u8
}

impl std::ops::Index<u32> for Graph {
    type Output = Junction;

    fn index(&self, junction: u32) -> &Junction {
        &self.junctions[junction as usize]
    }
}

impl std::ops::IndexMut<u32> for Graph {
    fn index_mut(&mut self, junction: u32) -> &mut Junction {
        &mut self.junctions[junction as usize]
    }
}
