//! Paths in sorted order.

use crate::backtrack::Walker;
use crate::error::{Error, Result};
use crate::model::Path;

/// The paths that answer a question, found as they are asked for. After an error there are no more.
pub struct Paths<'a>(Walker<'a, Error>);

impl<'a> Paths<'a> {
    pub(super) fn walked(walker: Walker<'a, Error>) -> Self {
        Self(walker)
    }

    /// The next path, lent out: quicker than [`Iterator::next`], which copies it.
    pub fn advance(&mut self) -> Result<Option<&Path>> {
        self.0.advance()
    }
}

impl Iterator for Paths<'_> {
    type Item = Result<Path>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(Option::<&Path>::cloned).transpose()
    }
}
