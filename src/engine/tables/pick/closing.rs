//! Splits the tickets in the total between the two halves.

use super::ticket::Ticket;
use super::token::Token;
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Digit, mul};
use crate::engine::tables::bundle::{Bundle, Seat};
use crate::engine::tables::closing::{Meeting, Rows};
use crate::engine::tables::layout::Place;
use crate::engine::tables::pairs::Pair;
use crate::error::Result;

/// An entry of a word's block.
#[derive(Clone, Copy)]
struct Entry {
    in_table: usize,
    /// As the closing reads it.
    pattern: usize,
}

impl<const PARTS: usize> Meeting<'_, PARTS> {
    /// The tokens in each half's table, unless there is no path.
    pub(super) fn split<T: Ticket>(self, tickets: &[T]) -> Result<Option<[Vec<Token<T>>; 2]>> {
        let bundles: Vec<_> = self.bundles.list.iter().zip(self.bundle_sums(1.0)?).collect();
        let sum = |bundle: &(_, Vec<Digit>), plane: usize| bundle.1[plane];
        let total = self.pass.sum(1, &bundles, sum)[0];
        let token = |(path, ticket): (usize, &T)| {
            let ticket = ticket.in_total(self.pass.coding, total)?;
            Some(Token { half: 2 * path, entry: 0, ticket })
        };
        let firsts: Option<Vec<_>> = tickets.iter().enumerate().map(token).collect();
        let Some(mut firsts) = firsts else { return Ok(None) };
        let mut shares = Vec::new();
        T::share(self.pass, &bundles, &mut firsts, (self.planes, &sum), &mut |bundle, tokens| {
            shares.push((bundle.0, tokens))
        });

        let (resources, work) = (self.pass.workshop.resources, self.pass.schedule.closing.work);
        let worth_threads = cost::is_worth_threads(work, self.planes);
        let seconds = resources.map(shares, worth_threads, |(bundle, tokens)| {
            resources.check().map(|()| self.split_bundle(bundle, tokens))
        })?;
        self.pass.advance(work, self.planes, Work::PICK)?;
        Ok(Some([firsts, seconds.into_iter().flatten().collect()]))
    }

    /// Moves the tokens to the first table, and returns their partners in the second.
    fn split_bundle<T: Ticket>(&self, bundle: &Bundle, tokens: &mut [Token<T>]) -> Vec<Token<T>> {
        let (factors, mut seconds) = (self.factors(bundle), Vec::new());
        let sums = self.pair_sums(bundle, &factors);
        let pairs: Vec<_> = self.bundles.seats(bundle).zip(sums.chunks(self.planes)).collect();
        let sum = |pair: &(_, &[Digit]), plane: usize| pair.1[plane];
        T::share(
            self.pass,
            &pairs,
            tokens,
            (self.planes, &sum),
            &mut |&((seat, pair), _), tokens| {
                for token in tokens.iter_mut().filter(|_| pair.counts_twice) {
                    token.half += usize::from(token.ticket.halve());
                }
                self.split_pair(pair, &factors, seat, tokens, &mut seconds);
            },
        );
        seconds
    }

    fn split_pair<T: Ticket>(
        &self,
        pair: &Pair,
        factors: &[Rows<PARTS>; 2],
        seat: Seat,
        tokens: &mut [Token<T>],
        seconds: &mut Vec<Token<T>>,
    ) {
        let factor = |side: usize, &Entry { pattern, .. }: &Entry, plane: usize| {
            factors[side].digit(seat, pattern, plane)
        };
        let product = |entry: &Entry, plane: usize| {
            mul(self.pass.coding.modulus(plane), factor(0, entry, plane), factor(1, entry, plane))
        };
        let entries: Vec<_> = self.entries(1, pair.places[1]).collect();
        T::share(self.pass, &entries, tokens, (self.planes, &product), &mut |&entry, tokens| {
            let digits = [0, 1].map(|side| move |plane| factor(side, &entry, plane));
            let [completions, own] = [0, 1].map(|it| (self.tables[it].sheets.len(), &digits[it]));
            T::factor(self.pass, own, completions, tokens, |half, ticket| {
                seconds.push(Token { half: half ^ 1, entry: entry.in_table, ticket });
            });
            self.complete(pair, entry.pattern, tokens);
        });
    }

    /// Shares the tokens among the entries of a first side's word that complete a `pattern`.
    fn complete<T: Ticket>(&self, pair: &Pair, pattern: usize, tokens: &mut [Token<T>]) {
        let (patterns, closing) = (&self.pass.workshop.patterns, &self.pass.schedule.closing);
        let (word, sight) = (pair.places[0], pair.sight(0));
        let mut fitting = vec![0];
        for (ends, link) in
            closing.links(sight, patterns.all(sight.theirs)[pattern]).into_iter().rev()
        {
            let pairs = patterns.pairs(ends, link).iter();
            fitting =
                pairs.filter(|it| fitting.binary_search(&it[1]).is_ok()).map(|it| it[0]).collect();
        }
        let fits = |entry: &Entry| fitting.binary_search(&(entry.pattern as u32)).is_ok();
        let entries: Vec<_> =
            self.entries(0, word).filter(fits).map(|entry| entry.in_table).collect();
        let table = &self.tables[0];
        let digit = |&entry: &usize, plane| table.digit(entry, plane);
        T::share(
            self.pass,
            &entries,
            tokens,
            (table.sheets.len(), &digit),
            &mut |&entry, tokens| {
                tokens.iter_mut().for_each(|token| token.entry = entry);
            },
        );
    }

    fn entries(&self, side: usize, word: Place) -> impl Iterator<Item = Entry> {
        let patterns = self.pass.workshop.patterns.rotation(word.ends.into(), word.shift.into());
        let entries = (self.tables[side].layout.offset(word)..).zip(patterns);
        entries.map(|(in_table, &pattern)| Entry { in_table, pattern: pattern as usize })
    }
}
