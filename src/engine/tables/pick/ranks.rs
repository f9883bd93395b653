//! Tokens that have ranks in exact counts.

use std::cell::LazyCell;

use super::factors::Factor;
use super::group::{Group, Origin, Spot, Summand};
use super::ticket::{Exits, Number, Ticket};
use super::token::Token;
use crate::census::{Rank, Tally};
use crate::engine::compile::Step;
use crate::engine::numbers::{Coding, Digit, mul};
use crate::engine::tables::lanes::Growth;
use crate::engine::tables::layout::Layout;
use crate::engine::tables::pass::Pass;

impl Ticket for Rank {
    type Stub = Self;

    fn in_total(&self, coding: &Coding, _: Digit) -> Option<Self> {
        Some(Self { length: coding.kept_length(self.length), index: self.index.clone() })
    }

    fn halve(&mut self) -> bool {
        let is_odd = self.index.bit(0);
        self.index >>= 1;
        is_odd
    }

    /// By halving the summands, it needs the sum of only a few runs of them, and none if there is
    /// no choice.
    fn share<'t, S, const PARTS: usize>(
        pass: &Pass<PARTS>,
        summands: &[S],
        tokens: &'t mut [Token<Self>],
        (planes, digit): Number<impl Fn(&S, usize) -> Digit>,
        take: &mut dyn FnMut(&S, &'t mut [Token<Self>]),
    ) {
        match summands {
            _ if tokens.is_empty() => {}
            [] => unreachable!("a rank lies within its entry"),
            [only] => take(only, tokens),
            _ => {
                let (first, second) = summands.split_at(summands.len() / 2);
                let lengths = tokens.iter().map(|token| token.ticket.length);
                let first_sum = pass.coding.decode_some(&pass.sum(planes, first, digit), lengths);
                let mut claimed = 0;
                for index in 0..tokens.len() {
                    if first_sum.claims(&mut tokens[index].ticket) {
                        tokens.swap(claimed, index);
                        claimed += 1;
                    }
                }
                let (in_first, in_second) = tokens.split_at_mut(claimed);
                Self::share(pass, first, in_first, (planes, digit), take);
                Self::share(pass, second, in_second, (planes, digit), take);
            }
        }
    }

    fn factor<const PARTS: usize>(
        pass: &Pass<PARTS>,
        own: Number<impl Fn(usize) -> Digit>,
        other: Number<impl Fn(usize) -> Digit>,
        tokens: &mut [Token<Self>],
        take: impl FnMut(usize, Self),
    ) {
        split(pass.coding, &tally(pass.coding, own), other, tokens, take);
    }

    fn walk<'g, 't, const PARTS: usize>(
        groups: impl Iterator<Item = (Group<'g, PARTS>, &'t mut [Token<Self>])>,
        exits: &mut Exits<Self>,
    ) {
        for (group, tokens) in groups {
            group.enter(tokens).for_each(|(spot, tokens)| walk(&group, spot, tokens, exits));
        }
    }

    /// On a ladder, each rung keeps lengths modulo its own points.
    fn lower<const PARTS: usize>(
        pass: &Pass<PARTS>,
        tokens: &mut [Token<Self>],
        (step, layout): (&Step, &Layout),
        reader: &Coding,
    ) {
        let (Growth::Rungs { stride }, cycle) = (pass.lanes.growth, reader.points) else { return };
        let firsts = step.points.kept().firsts(stride);
        for Token { entry, ticket, .. } in tokens.iter_mut().filter(|_| cycle != pass.coding.points)
        {
            let is_odd = layout.parities().get(*entry).is_some_and(|&parity| parity != 0);
            let first = firsts[usize::from(is_odd)] as usize;
            let mut above = ((ticket.length + cycle - first % cycle) % cycle..).step_by(cycle);
            let above = above.find(|it| it.is_multiple_of(stride)).expect("the cycle is odd");
            ticket.length = pass.coding.kept_length(first + above);
        }
    }
}

/// Recurses once for each operation on the way, of which a step has at most a few hundred.
fn walk<const PARTS: usize>(
    group: &Group<PARTS>,
    spot: Spot,
    tokens: &mut [Token<Rank>],
    exits: &mut Exits<Rank>,
) {
    let (pass, planes) = (group.pass, group.factors.planes);
    let summands = match group.origin(spot) {
        Origin::Below(entry) => return tokens.iter_mut().for_each(|token| token.entry = entry),
        Origin::Sum(summands) => summands,
    };
    let product = |&Summand { spot, weight }: &Summand<PARTS>, plane| {
        let value = group.value(spot, plane);
        weight.map_or(value, |it| mul(pass.coding.modulus(plane), value, it.digit(plane)))
    };
    Rank::share(pass, &summands, tokens, (planes, &product), &mut |summand, tokens| {
        let value = (planes, &|plane| group.value(summand.spot, plane));
        match summand.weight {
            None => {}
            Some(Factor::Edge(edge, _)) => {
                let take = |half, rank| exits.edges.push((half, (edge as u32, rank)));
                split(pass.coding, pass.core.weight(edge), value, tokens, take);
            }
            Some(Factor::Entry { step, table, entry }) => {
                let own = (table.sheets.len(), &|plane| table.digit(entry, plane));
                let take = |half, ticket| exits.tokens.push((step, Token { half, entry, ticket }));
                Rank::factor(pass, own, value, tokens, take);
            }
        }
        walk(group, summand.spot, tokens, exits);
    });
}

fn tally(coding: &Coding, (planes, digit): Number<impl Fn(usize) -> Digit>) -> Tally {
    coding.decode_unchecked(&Vec::from_fn(planes, digit))
}

fn split(
    coding: &Coding,
    own: &Tally,
    other: Number<impl Fn(usize) -> Digit>,
    tokens: &mut [Token<Rank>],
    mut take: impl FnMut(usize, Rank),
) {
    let other = LazyCell::new(|| tally(coding, other));
    let without = |length, part| coding.length_without(length, part);
    for Token { half, ticket, .. } in tokens {
        take(*half, own.factor_with(without, || &other, ticket));
    }
}
