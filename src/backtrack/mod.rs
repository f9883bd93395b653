//! Walks the paths one by one, in sorted order: it lists them, and is the engine's second opinion.
//!
//! A [`Walker`] holds a visited matrix and an explicit stack. Three things keep it from steps that
//! lead nowhere:
//!
//! - [`faces`] or, with fewer than four moves, [`one_way`] tells in constant time which exits can
//!   still reach the destination. Without filters, every step is therefore part of a path.
//! - [`filter`] applies the question's filters exactly, and drops some hopeless prefixes early.
//! - [`outlook`] lets it drop nearly all of them if there are fewer than four moves.
//!
//! Among the others a walker can get lost. It then stalls, so that its caller can move it on.

mod distinct;
mod faces;
mod filter;
mod one_way;
mod outlook;
#[cfg(test)]
pub(crate) mod tests;
mod walker;

pub(crate) use distinct::CellSets;
pub(crate) use filter::distances;
pub(crate) use walker::{Halt, Walker};
