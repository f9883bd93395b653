//! Counts the simple paths between two cells of a grid maze, exactly.

mod model;

pub use model::{Cell, Length, Maze, Move, Moves, Path, Question};
