//! The benchmark's mazes. They share no code with the library that is being measured.

mod format;
mod generate;
mod grid;

pub use format::Format;
pub use grid::{Cell, Graph, Grid, OPEN, WALL};
