//! Tokens that draw lots among odds.

use super::forks::{Exit, Forks};
use super::group::Group;
use super::ticket::{Exits, Number, Ticket};
use super::token::{DONE, Token};
use crate::census::{Lot, Odds};
use crate::engine::numbers::{Coding, Digit};
use crate::engine::tables::pass::Pass;

pub(in crate::engine::tables) struct Chance<'a> {
    lot: Lot<'a>,
    /// In the closing, the odds of the sum that it is in.
    within: Odds,
}

impl<'a> From<Lot<'a>> for Chance<'a> {
    fn from(lot: Lot<'a>) -> Self {
        Self { lot, within: Odds::default() }
    }
}

impl<'l> Ticket for Chance<'l> {
    type Stub = ();

    fn in_total(&self, _: &Coding, total: Digit) -> Option<Self> {
        let within = Odds::from(total);
        (!within.is_zero()).then(|| Self { lot: self.lot.clone(), within })
    }

    fn halve(&mut self) -> bool {
        self.within.exponent -= 1;
        self.lot.toss()
    }

    fn share<'t, S, const PARTS: usize>(
        _: &Pass<PARTS>,
        summands: &[S],
        mut tokens: &'t mut [Token<Self>],
        (_, digit): Number<impl Fn(&S, usize) -> Digit>,
        take: &mut dyn FnMut(&S, &'t mut [Token<Self>]),
    ) {
        if let [only] = summands {
            return take(only, tokens);
        }
        let parts: Vec<Odds> = summands.iter().map(|it| digit(it, 0).into()).collect();
        // Until a token reaches the next table, its entry is free to hold its choice.
        for Token { entry, ticket: Self { lot, within }, .. } in &mut *tokens {
            *entry = lot.choose(*within, &parts).unwrap_or(DONE);
            *within = parts.get(*entry).copied().unwrap_or_default();
        }
        tokens.sort_unstable_by_key(|token| token.entry);
        while let Some(choice) = tokens.first().map(|it| it.entry).filter(|&it| it != DONE) {
            let alike = tokens.partition_point(|token| token.entry == choice);
            take(&summands[choice], tokens.split_off_mut(..alike).expect("they are among all"));
        }
    }

    fn factor<const PARTS: usize>(
        _: &Pass<PARTS>,
        (_, own): Number<impl Fn(usize) -> Digit>,
        (_, other): Number<impl Fn(usize) -> Digit>,
        tokens: &mut [Token<Self>],
        mut take: impl FnMut(usize, Self),
    ) {
        let [own, other] = [own(0), other(0)].map(Odds::from);
        for Token { half, ticket, .. } in tokens {
            ticket.lot.factor(own, other);
            ticket.within = other;
            take(*half, Self { lot: ticket.lot.split(), within: own });
        }
    }

    fn walk<'g, 't, const PARTS: usize>(
        groups: impl Iterator<Item = (Group<'g, PARTS>, &'t mut [Token<Self>])>,
        exits: &mut Exits<Self>,
    ) where
        Self: 't,
    {
        let mut forks = Forks::default();
        for (group, tokens) in groups {
            forks.clear();
            for (spot, tokens) in group.enter(tokens) {
                let first = forks.at(&group, spot);
                for Token { half, entry, ticket: Self { lot, .. } } in tokens {
                    let (half, take) = (*half, &mut *exits);
                    let leave = |exit, lot: &mut Lot<'l>| match exit {
                        Exit::Edge(edge) => take.edges.push((half, (edge, ()))),
                        Exit::Entry { step, entry } => {
                            take.tokens
                                .push((step, Token { half, entry, ticket: lot.split().into() }));
                        }
                    };
                    *entry = forks.follow(&group, first, lot, leave).unwrap_or(DONE);
                }
            }
        }
    }
}
