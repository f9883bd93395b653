//! Follows tokens through one group's registers, from the program's stores back to its loads.

use std::cell::LazyCell;

use smallvec::SmallVec;

use super::factors::{Factor, Factors};
use super::token::{DONE, Token};
use crate::engine::compile::{Kind, Program, Register};
use crate::engine::numbers::{Digit, mul};
use crate::engine::shape::Hidden;
use crate::engine::tables::kernel::Frame;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::route::{Outer, Route};
use crate::engine::tables::vector::{Value, digit};

/// Where a token goes from a weight: to the table of another step, or to the edges.
pub(super) type Exit = (Option<usize>, Token);

/// Where the values come from in a program that writes each register once.
pub(super) struct Makers {
    /// For each size of register, the operation that writes each.
    ops: Vec<Vec<usize>>,
    /// The words of the window after the step, in the table's order, with their registers.
    stores: Vec<(u32, Register)>,
}

impl Makers {
    pub(super) fn new(program: &Program) -> Self {
        let mut ops: Vec<_> =
            program.registers.iter().map(|&count| vec![0; count as usize]).collect();
        let mut stores = Vec::new();
        for (index, op) in program.ops.iter().enumerate() {
            match op.kind {
                Kind::Store(word) => stores.push((word, op.target)),
                _ => ops[op.target.ends as usize][op.target.index as usize] = index,
            }
        }
        Self { ops, stores }
    }
}

/// An entry of a register, times a weight if it has one.
#[derive(Clone, Copy)]
struct Summand<'a, const PARTS: usize> {
    register: Register,
    entry: usize,
    weight: Option<Factor<'a, PARTS>>,
}

/// The registers of one outer word.
pub(super) struct Group<'a, const PARTS: usize> {
    pub(super) pass: &'a Pass<'a, PARTS>,
    pub(super) route: &'a Route,
    pub(super) program: &'a Program,
    pub(super) makers: &'a Makers,
    pub(super) factors: &'a Factors<PARTS>,
    pub(super) frame: &'a Frame,
    /// One frame for each chunk.
    pub(super) values: &'a [Value<PARTS>],
    pub(super) outer: Outer,
    /// The word's number in its pack.
    pub(super) place: usize,
}

impl<const PARTS: usize> Group<'_, PARTS> {
    /// The tokens are sorted by their entries in the table above.
    pub(super) fn enter(&self, tokens: &mut [Token], exits: &mut Vec<Exit>) {
        let start = |store: &(u32, Register)| self.route.above.start(self.outer.1, store.0);
        for tokens in tokens.chunk_by_mut(|one, other| one.entry == other.entry) {
            let (stores, entry) = (&self.makers.stores, tokens[0].entry);
            let store = &stores[stores.partition_point(|store| start(store) <= entry) - 1];
            // With no loose end there is no edge, unless a whole path lies below.
            if self.frame.ends(store.1) == 0 && self.route.above.shape.hidden != Hidden::Tied {
                tokens.iter_mut().for_each(|token| token.entry = DONE);
            } else {
                self.walk(store.1, entry - start(store), tokens, exits);
            }
        }
    }

    /// Recurses once for each operation on the way, of which a step has at most a few hundred.
    fn walk(&self, register: Register, entry: usize, tokens: &mut [Token], exits: &mut Vec<Exit>) {
        let op =
            &self.program.ops[self.makers.ops[register.ends as usize][register.index as usize]];
        let plain = |register| Summand { register, entry, weight: None };
        let mut summands: SmallVec<Summand<PARTS>, 4> = op.base.map(plain).into_iter().collect();
        match op.kind {
            Kind::Load(word) => return self.leave(word, entry, tokens),
            Kind::Add(source) => summands.push(plain(source)),
            Kind::Link(source, link) => {
                let pairs = self.frame.pairs(&self.pass.workshop.patterns, source, link);
                let pairs = pairs.iter().filter(|pair| pair[1] as usize == entry);
                summands
                    .extend(pairs.map(|pair| Summand { entry: pair[0] as usize, ..plain(source) }));
            }
            Kind::Dot(ref terms) => {
                summands.extend(self.program.terms(terms).iter().map(|term| Summand {
                    weight: Some(self.factors.get(term.weight as usize)),
                    ..plain(Register { index: term.index, ..register })
                }))
            }
            _ => unreachable!("nothing else writes a register on the way forwards"),
        }
        if summands.len() > 1 {
            summands.retain(|summand| !self.is_zero(summand));
        }
        let (planes, product) = (self.factors.planes, |it: &_, plane| self.product(it, plane));
        self.pass.share(&summands, tokens, (planes, &product), &mut |&summand, tokens| {
            if let Some(weight) = summand.weight {
                let value =
                    LazyCell::new(|| self.pass.tally(planes, |plane| self.value(&summand, plane)));
                let (table, entry, ways) = weight.ways(self.pass);
                exits.extend(tokens.iter_mut().map(|token| {
                    let rank = self.pass.factor(&ways, || &value, &mut token.rank);
                    (table, Token { half: token.half, entry, rank })
                }));
            }
            self.walk(summand.register, summand.entry, tokens, exits);
        });
    }

    /// Sends tokens to the block that a word was loaded from.
    fn leave(&self, word: u32, entry: usize, tokens: &mut [Token]) {
        let place = self.outer.0 + self.route.inner[word as usize];
        // The opposite rotation leads from the register's order back to the table's.
        let turn = place.ends - place.shift;
        let back = self.pass.workshop.patterns.rotation(place.ends.into(), turn.into());
        let entry = self.route.below.offset(place) + back[entry] as usize;
        tokens.iter_mut().for_each(|token| token.entry = entry);
    }

    fn is_zero(&self, summand: &Summand<PARTS>) -> bool {
        let planes = || 0..self.factors.planes;
        let is_zero = |weight: Factor<PARTS>| planes().all(|plane| weight.digit(plane)[0] == 0);
        summand.weight.is_some_and(is_zero)
            || planes().all(|plane| self.value(summand, plane)[0] == 0)
    }

    fn product(&self, summand: &Summand<PARTS>, plane: usize) -> Digit {
        let value = self.value(summand, plane);
        summand
            .weight
            .map_or(value, |it| mul(self.pass.coding.modulus(plane), value, it.digit(plane)))
    }

    fn value(&self, summand: &Summand<PARTS>, plane: usize) -> Digit {
        let spread = self.route.spread;
        let (chunk, lane) = (plane >> spread.trailing_zeros(), plane & (spread - 1));
        let index =
            chunk * self.frame.len + self.frame.range(summand.register).start + summand.entry;
        digit(&self.values[index], self.place * spread + lane)
    }
}
