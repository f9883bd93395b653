//! The library's front door: one maze, one question, and every way to answer it.

mod aim;
mod base;
mod counts;
mod detours;
mod draws;
mod heatmap;
mod parts;
mod paths;
mod race;
mod rounded;
mod samples;
mod simplify;
#[cfg(test)]
mod tests;
mod way;

pub use base::Solver;
pub use heatmap::Heatmap;
pub use parts::Share;
pub use paths::Paths;
pub use rounded::RoundedHeatmap;
