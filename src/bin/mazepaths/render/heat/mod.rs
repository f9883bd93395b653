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

use mazepaths::{Reading, RoundedHeatmap};

/// What a picture shows.
pub struct Heat<'a> {
    pub reading: &'a Reading,
    pub shares: RoundedHeatmap,
}
