//! A finished tree and its price.

use super::halves::Symmetry;
use super::region::Stencil;
use super::tree::Tree;

/// Of a plan's time, if one half serves for both.
const TWINS_SHARE: f64 = 0.55;

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) tree: Tree,
    pub(super) symmetry: Option<Symmetry>,
    /// The share of its modelled time that it will take, for what the model does not see.
    pub(super) share: f64,
    pub(super) nanos: f64,
}

impl Candidate {
    pub(super) fn new(
        tree: Tree,
        symmetry: Option<Symmetry>,
        share: f64,
        stencil: &Stencil,
    ) -> Self {
        let twins = if symmetry.is_some() { TWINS_SHARE } else { 1.0 };
        Self { nanos: twins * share * tree.nanos(stencil), symmetry, share, tree }
    }
}

pub(super) fn cheapest(candidates: impl Iterator<Item = Candidate>) -> Option<Candidate> {
    candidates.min_by(|one, other| one.nanos.total_cmp(&other.nanos))
}
