//! Counts the simple paths between two cells of a grid maze, exactly.

mod acyclic;
mod backtrack;
mod census;
mod engine;
mod error;
mod input;
mod model;
mod reduce;
mod resources;
mod solver;
mod work_dir;

pub use census::Forecast;
pub use error::Error;
pub use input::{
    End, Kind, Note, Obstacle, ParseEndError, Place, ReadError, ReadOptions, Reading, read,
};
pub use model::{Cell, Length, Maze, Move, Moves, Path, Question};
pub use num_bigint::BigUint;
pub use resources::Progress;
pub use solver::{Heatmap, Paths, Share, Solver};
