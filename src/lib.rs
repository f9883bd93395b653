//! Counts the simple paths between two cells of a grid maze, exactly. It also lists, samples
//! and maps them.
//!
//! Get a [`Maze`] from [`read`], from a string or from [`Maze::from_fn`]. Say which paths you mean
//! with a [`Question`], and ask a [`Solver`]:
//!
//! ```
//! use mazepaths::{Maze, Question, Solver};
//!
//! let maze: Maze = "1111\n1101\n0101\n1111".parse()?;
//! let question = Question::corner_to_corner(&maze);
//! let solver = Solver::new(&maze, &question)?;
//! assert_eq!(solver.count()?.to_string(), "4");
//! assert_eq!(solver.paths()?.next().unwrap()?.to_string(), "DRDDRR");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library never prints or exits. Turn off the default feature, `cli`, to leave out the
//! binary's dependencies.

mod acyclic;
mod backtrack;
mod census;
mod engine;
mod error;
mod input;
mod model;
#[cfg(test)]
mod oracle;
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
pub use solver::{Heatmap, Paths, RoundedHeatmap, Share, Solver};
