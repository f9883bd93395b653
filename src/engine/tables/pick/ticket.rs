//! What steers a token.

use super::group::Group;
use super::token::Token;
use crate::engine::compile::Step;
use crate::engine::numbers::{Coding, Digit};
use crate::engine::tables::layout::Layout;
use crate::engine::tables::pass::Pass;

/// What has split off from the tokens of a step.
pub(in crate::engine::tables) struct Exits<T: Ticket> {
    /// For the tables of other steps.
    pub(super) tokens: Vec<(usize, Token<T>)>,
    /// For halves of paths.
    pub(super) edges: Vec<(usize, (u32, T::Stub))>,
}

/// So many planes are enough for it, and this gives its digit in each.
pub(super) type Number<'a, F> = (usize, &'a F);

/// What decides which of an entry's paths a token stands for: a rank, or chance.
pub(in crate::engine::tables) trait Ticket: Sized + Send + Sync {
    /// What an edge of the path keeps of it.
    type Stub: Default + Send;

    /// In a total with this first digit. `None` if that shows that there is no path.
    fn in_total(&self, coding: &Coding, total: Digit) -> Option<Self>;

    /// In a sum of two equal numbers: whether it falls in the second.
    fn halve(&mut self) -> bool;

    /// Gives each token to the summand that it falls in.
    fn share<'t, S, const PARTS: usize>(
        pass: &Pass<PARTS>,
        summands: &[S],
        tokens: &'t mut [Token<Self>],
        summand: Number<impl Fn(&S, usize) -> Digit>,
        take: &mut dyn FnMut(&S, &'t mut [Token<Self>]),
    );

    /// Leaves tokens in the `other` factor of a product, and gives their halves and their tickets
    /// in its `own`.
    fn factor<const PARTS: usize>(
        pass: &Pass<PARTS>,
        own: Number<impl Fn(usize) -> Digit>,
        other: Number<impl Fn(usize) -> Digit>,
        tokens: &mut [Token<Self>],
        take: impl FnMut(usize, Self),
    );

    /// Takes each group's tokens through it.
    fn walk<'g, 't, const PARTS: usize>(
        groups: impl Iterator<Item = (Group<'g, PARTS>, &'t mut [Token<Self>])>,
        exits: &mut Exits<Self>,
    ) where
        Self: 't;

    /// Takes tokens in a step's table from its `reader`'s coding to its own.
    fn lower<const PARTS: usize>(
        _pass: &Pass<PARTS>,
        _tokens: &mut [Token<Self>],
        _table: (&Step, &Layout),
        _reader: &Coding,
    ) {
    }
}
