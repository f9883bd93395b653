//! Which way a step's joins move along the boundary, and so where the next step will read.
//!
//! ```text
//!   this step     outer │ window ──▶ │ outer           The next step's lanes are words of this
//!   next step     outer   outer  │ window ──▶ │        window, but for its leading slot.
//! ```
//!
//! A table is written to suit that reader. Words with as many loose ends lie side by side, so a
//! vector's lanes come from one stretch of memory. Patterns are read from the window's leading edge
//! on, so those lanes all need the same rotation.

use crate::engine::shape::{self, Slot};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Heading {
    /// Towards the window's first slot.
    #[default]
    Leftwards,
    Rightwards,
}

impl Heading {
    /// The slot that patterns are read from, counted from the first of a window so long.
    pub(crate) fn edge(self, window_len: usize) -> usize {
        match self {
            Self::Leftwards => 0,
            Self::Rightwards => window_len,
        }
    }

    /// The words of a window in the order in which their blocks lie, each with its loose ends.
    pub(crate) fn block_order(self, window: &[Slot]) -> Vec<(u32, u8)> {
        // The next step keeps the leading slot's letter apart. Words already sort by their first.
        let last_letters = match (self, window.last()) {
            (Self::Rightwards, Some(&slot)) => slot as u32,
            _ => 1,
        };
        let mut words: Vec<_> = (0..).zip(shape::ends_by_word(window)).collect();
        words.sort_by_key(|&(word, ends)| (ends, word % last_letters));
        words
    }
}
