//! Shrinks a maze, in linear time, to the few junctions that make counting hard.
//!
//! ```text
//!  cells              junctions          blocks             parts
//!
//!  S . . . . . T        .--.               .--.
//!  # . # . # . #      S-a--b-c-T         S-a--b-c-T         Sa × (ab + ab') × bc × cT
//!  # . . . # . #             |
//!  # # # # # . .             d-.
//!  # # # # # . .             '-'
//! ```
//!
//! 1. [`grid`] fills dead ends on one byte a cell, so that most mazes never become large graphs.
//! 2. [`graph`] follows the corridors that are left from junction to junction.
//! 3. [`blocks`] keeps the chain of biconnected blocks that leads from one end to the other.
//! 4. [`merge`] joins links in series and in parallel, and records each join in [`parts`].
//! 5. [`cores`] cuts out each block that has not become a single link, for the engine.
//!
//! The parts then form one tree of sums and products, with corridors and cores for leaves. A total
//! flows up that tree; [`heat`], the ranks of [`pick`], a [`draw`] and the [`first`] path flow down
//! it. [`odds`] do both.

mod blocks;
mod census;
mod cores;
mod corridors;
mod cost;
mod draw;
mod first;
mod graph;
mod grid;
mod heat;
mod merge;
mod odds;
mod parts;
mod pick;
mod pulse;
mod signs;
#[cfg(test)]
mod tests;

use self::cores::Outline;
use self::cost::Cost;
use self::graph::Graph;
use self::grid::Grid;
use self::parts::{Join, Leaf, Part, PartId, Parts};
use self::pulse::Pulse;
use crate::census::{Measure, Tally};
use crate::error::Result;
use crate::model::{Maze, Question};
use crate::resources::Resources;

/// A question with all four moves, brought down to cores and the arithmetic that links them.
pub(crate) struct Reduction<'a> {
    grid: Grid<'a>,
    outline: Outline,
    measure: Measure,
    cost: Cost,
    resources: Resources<'a>,
}

impl<'a> Reduction<'a> {
    pub(crate) fn new(
        maze: &'a Maze,
        question: &Question,
        measure: Measure,
        resources: &Resources<'a>,
    ) -> Result<Self> {
        let pulse = &mut Pulse::new(resources);
        let mut cost = Cost::new(maze);
        resources.afford(cost.add_grid())?;
        let grid = Grid::new(maze, question, pulse)?;
        let mut outline = outline(&grid, &mut cost, resources, pulse)?;
        cost.add_arithmetic(&outline, measure, pulse)?;

        // Otherwise only a forecast will be given, and it can do without the edges' ways.
        if resources.fits(cost.total_bytes()) {
            for (core, edge_parts) in outline.cores.iter_mut().zip(&outline.edge_parts) {
                for (edge, &part) in core.edges.iter_mut().zip(edge_parts) {
                    edge.ways = outline.parts.ways(part, measure, &[], pulse, |_, _| {})?;
                }
            }
        }
        Ok(Self { grid, outline, measure, cost, resources: resources.clone() })
    }

    /// The memory that stays taken while the engine runs, the maze and the cores included.
    pub(crate) fn held_bytes(&self) -> f64 {
        self.cost.held_bytes
    }

    /// Whether it has already shown that there is no path.
    pub(crate) fn is_impasse(&self) -> bool {
        matches!(self.outline.parts.get(self.outline.root), Part::Leaf(Leaf::Impasse))
    }

    /// The independent cycles that paths between the ends can use.
    pub(crate) fn loops(&self) -> usize {
        self.outline.loops
    }

    /// The ways through every part of the tree, for a pass that runs back down it.
    fn ways_of_parts(&self, core_totals: &[Tally], pulse: &mut Pulse) -> Result<Vec<Tally>> {
        let Outline { parts, root, edge_parts, .. } = &self.outline;
        let mut all = vec![Tally::default(); parts.len()];
        for &top in edge_parts.iter().flatten().chain([root]) {
            let keep = |part: PartId, ways: &Tally| all[part as usize].clone_from(ways);
            parts.ways(top, self.measure, core_totals, pulse, keep)?;
        }
        Ok(all)
    }
}

fn outline(
    grid: &Grid,
    cost: &mut Cost,
    resources: &Resources,
    pulse: &mut Pulse,
) -> Result<Outline> {
    if !grid.ends.iter().all(|&end| grid.maze.is_open_at(end)) {
        return Ok(Outline::impasse());
    }
    let junctions = grid.junctions(pulse)?;
    resources.afford(cost.add_graph(&junctions))?;
    if let Some(mut graph) = Graph::trace(grid, &junctions, pulse)?
        && let Some(chain) = blocks::keep_chain(&mut graph, pulse)?
        && merge::to_fixed_point(&mut graph, &chain, pulse)?
    {
        resources.afford(cost.add_cores(&graph, &chain))?;
        Outline::new(grid.maze, graph, &chain, pulse)
    } else {
        Ok(Outline::impasse())
    }
}
