//! Counts the simple paths between two cells of a grid maze, exactly.

mod backtrack;
mod input;
mod model;

pub use input::{End, ParseEndError, ReadError, ReadOptions, Reading, read};
pub use model::{Cell, Length, Maze, Move, Moves, Path, Question};
