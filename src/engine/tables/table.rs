//! A region's table: its layout, and its planes for each lane.

use std::sync::Arc;

use super::layout::Layout;
use super::plane::Plane;
use crate::engine::numbers::{Digit, of_parts};
use crate::error::Result;

/// The planes of one lane: residues, and scores if `PARTS` is 2.
pub(super) type Sheet<const PARTS: usize> = [Plane; PARTS];

#[derive(Clone)]
pub(super) struct Table<const PARTS: usize> {
    pub(super) layout: Arc<Layout>,
    pub(super) sheets: Vec<Arc<Sheet<PARTS>>>,
}

impl<const PARTS: usize> Table<PARTS> {
    pub(super) fn digit(&self, entry: usize, plane: usize) -> Digit {
        of_parts(&*self.sheets[plane], |words| words[entry])
    }

    /// Empty unless `PARTS` is 2.
    pub(super) fn scores(&self) -> &[u32] {
        self.sheets[0].get(1).map_or(&[], |scores| &scores[..self.layout.entries])
    }
}

pub(super) fn new_sheet<const PARTS: usize>(
    mut plane: impl FnMut() -> Result<Plane>,
) -> Result<Sheet<PARTS>> {
    let planes: smallvec::SmallVec<Plane, 2> =
        (0..PARTS).map(|_| plane()).collect::<Result<_>>()?;
    let mut planes = planes.into_iter();
    Ok(std::array::from_fn(|_| planes.next().expect("there is one for each part")))
}
