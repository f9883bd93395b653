//! Paths on their way down.

/// The `entry` of a token whose region has no loose end, and so none of the path's edges.
pub(super) const DONE: usize = usize::MAX;

/// A part of a path, in one entry of a table.
pub(in crate::engine::tables) struct Token<T> {
    /// Twice the path's number, and one more in the second half of the plan.
    pub(super) half: usize,
    pub(super) entry: usize,
    pub(super) ticket: T,
}
