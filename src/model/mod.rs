//! The nouns that every stage shares: a maze, a question about it, and a path through it.

mod maze;
mod moves;
mod path;
mod question;

pub use maze::{Cell, Maze};
pub use moves::{Move, Moves};
pub use path::Path;
pub use question::{Length, Question};
