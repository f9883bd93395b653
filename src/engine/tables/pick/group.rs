//! The way through one group's registers, from the program's stores back to its loads.

use smallvec::SmallVec;

use super::factors::{Factor, Factors};
use super::token::{DONE, Token};
use crate::engine::compile::{Kind, Program, Register};
use crate::engine::numbers::Digit;
use crate::engine::shape::Hidden;
use crate::engine::tables::kernel::Frame;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::route::{Outer, Route};
use crate::engine::tables::vector::{Value, digit};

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

/// An entry of a register.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    register: Register,
    entry: usize,
}

/// The value at a spot, times a weight if it has one.
#[derive(Clone, Copy)]
pub(super) struct Summand<'a, const PARTS: usize> {
    pub(super) spot: Spot,
    pub(super) weight: Option<Factor<'a, PARTS>>,
}

/// Where a value comes from.
pub(super) enum Origin<'a, const PARTS: usize> {
    /// This entry of the table below.
    Below(usize),
    Sum(SmallVec<Summand<'a, PARTS>, 4>),
}

/// The registers of one outer word.
pub(in crate::engine::tables) struct Group<'a, const PARTS: usize> {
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

impl<'a, const PARTS: usize> Group<'a, PARTS> {
    /// For tokens that are sorted by their entries in the table above: each run that has a way to go,
    /// with its spot.
    pub(super) fn enter<'t, T>(
        &self,
        tokens: &'t mut [Token<T>],
    ) -> impl Iterator<Item = (Spot, &'t mut [Token<T>])> {
        let start = |store: &(u32, Register)| self.route.above.start(self.outer.1, store.0);
        tokens.chunk_by_mut(|one, other| one.entry == other.entry).filter_map(move |tokens| {
            let (stores, entry) = (&self.makers.stores, tokens[0].entry);
            let store = &stores[stores.partition_point(|store| start(store) <= entry) - 1];
            // With no loose end there is no edge, unless a whole path lies below.
            if self.frame.ends(store.1) == 0 && self.route.above.shape.hidden != Hidden::Tied {
                tokens.iter_mut().for_each(|token| token.entry = DONE);
                return None;
            }
            Some((Spot { register: store.1, entry: entry - start(store) }, tokens))
        })
    }

    pub(super) fn origin(&self, spot @ Spot { register, entry }: Spot) -> Origin<'a, PARTS> {
        let op =
            &self.program.ops[self.makers.ops[register.ends as usize][register.index as usize]];
        let plain = |register, entry| Summand { spot: Spot { register, entry }, weight: None };
        let mut summands = SmallVec::new();
        summands.extend(op.base.map(|base| plain(base, entry)));
        match op.kind {
            Kind::Load(word) => return Origin::Below(self.entry_below(word, entry)),
            Kind::Add(source) => summands.push(plain(source, entry)),
            Kind::Link(source, link) => {
                let pairs = self.frame.pairs(&self.pass.workshop.patterns, source, link);
                let pairs = pairs.iter().filter(|pair| pair[1] as usize == entry);
                summands.extend(pairs.map(|pair| plain(source, pair[0] as usize)));
            }
            Kind::Dot(ref terms) => {
                summands.extend(self.program.terms(terms).iter().map(|term| Summand {
                    spot: Spot { register: Register { index: term.index, ..register }, ..spot },
                    weight: Some(self.factors.get(term.weight as usize)),
                }))
            }
            _ => unreachable!("nothing else writes a register on the way forwards"),
        }
        if summands.len() > 1 {
            summands.retain(|summand| !self.is_zero(summand));
        }
        Origin::Sum(summands)
    }

    /// Its place in a frame.
    pub(super) fn index(&self, spot: Spot) -> usize {
        self.frame.range(spot.register).start + spot.entry
    }

    pub(super) fn value(&self, spot: Spot, plane: usize) -> Digit {
        let spread = self.route.spread;
        let (chunk, lane) = (plane >> spread.trailing_zeros(), plane & (spread - 1));
        digit(&self.values[chunk * self.frame.len + self.index(spot)], self.place * spread + lane)
    }

    /// In the block that a word was loaded from.
    fn entry_below(&self, word: u32, entry: usize) -> usize {
        let place = self.outer.0 + self.route.inner[word as usize];
        // The opposite rotation leads from the register's order back to the table's.
        let turn = place.ends - place.shift;
        let back = self.pass.workshop.patterns.rotation(place.ends.into(), turn.into());
        self.route.below.offset(place) + back[entry] as usize
    }

    fn is_zero(&self, summand: &Summand<PARTS>) -> bool {
        let planes = || 0..self.factors.planes;
        let is_zero = |weight: Factor<PARTS>| planes().all(|plane| weight.digit(plane)[0] == 0);
        summand.weight.is_some_and(is_zero)
            || planes().all(|plane| self.value(summand.spot, plane)[0] == 0)
    }
}
