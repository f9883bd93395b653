//! Which exits can reach the destination when at least one direction is forbidden.
//!
//! No loop can then be closed, so a walk repeats a cell only by undoing its last move. Where an
//! exit leads does not depend on the path before it, and one search back from the destination
//! settles them all.

use crate::model::{Maze, Moves};

/// For each cell, the `moves` with which a path from it to `dst` can begin.
pub(super) fn useful_exits(maze: &Maze, moves: Moves, dst: usize) -> Vec<Moves> {
    let mut useful = vec![Moves::NONE; maze.area()];
    // Cells, each with the sides through which it has just become worth entering.
    let mut pending = vec![(dst as u32, Moves::ALL)];
    while let Some((cell, sides)) = pending.pop() {
        let cell = cell as usize;
        for side in maze.exits_at(cell) & sides {
            let (before, step) = (maze.step(cell, side), side.opposite());
            if before != dst && moves.contains(step) && !useful[before].contains(step) {
                useful[before] = useful[before].with(step);
                pending.push((before as u32, Moves::ALL.without(step)));
            }
        }
    }
    useful
}
