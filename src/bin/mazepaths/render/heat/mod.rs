//! A heat map in each of its forms.
//!
//! [`table`] has the exact counts. The pictures show each cell's [`shade`]: [`blocks`] on a
//! terminal, and [`png`] and [`svg`] by the one layout in [`picture`].

pub mod blocks;
mod picture;
pub mod png;
mod shade;
pub mod svg;
pub mod table;

use std::num::NonZeroUsize;

use mazepaths::{Heatmap, Reading};

/// The counts, and the maze that they belong to.
pub struct Heat<'a> {
    pub reading: &'a Reading,
    pub counts: &'a Heatmap,
    /// The most that may share the work of writing it.
    pub threads: Option<NonZeroUsize>,
}
