//! From ranks to paths, by one walk down the tables for all of them.
//!
//! An entry is a sum of products. A rank in it falls in one of those products, and there splits
//! into a rank for each factor, until the factors are edges.

use std::cell::Cell;
use std::rc::Rc;

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::kernel::{Frame, Kernel, Terms};
use super::layout::Place;
use super::pass::{Pass, Table};
use super::route::{Chunk, Outer, Reader, Route};
use super::step::Weights;
use super::vector::{Field, LANES, Value, digit};
use crate::census::{Rank, Tally};
use crate::engine::compile::{Kind, Op, Program, Register, Step};
use crate::engine::cost::{self, Work};
use crate::error::Result;

/// A path on its way down: its rank in one entry of a table, of a block or of the edges.
struct Token {
    path: usize,
    entry: usize,
    rank: Rank,
}

/// Where a token goes from a step: to the table of another step, or to the edges.
type Exit = (Option<usize>, Token);

/// What all groups of a step share.
struct Descent<'a, const PARTS: usize> {
    route: Route,
    below: Table<PARTS>,
    step: &'a Step,
    chunks: Vec<(Chunk, [Terms<PARTS>; 2])>,
    sources: Vec<Weights<PARTS>>,
}

/// One group's registers, computed again in every plane.
struct Group<'a, const PARTS: usize> {
    pass: &'a Pass<'a, PARTS>,
    descent: &'a Descent<'a, PARTS>,
    program: &'a Program,
    frame: &'a Frame,
    /// One frame for each chunk.
    values: &'a [Value<PARTS>],
    weights: FxHashMap<u32, Rc<Tally>>,
    /// For each size of register, the tokens in each register.
    tokens: Vec<Vec<Vec<Token>>>,
    exits: Vec<Exit>,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// For each rank, the edges of its path with a rank in each.
    pub(super) fn pick(
        &self,
        segments: &[usize],
        ranks: Vec<Rank>,
    ) -> Result<Vec<Vec<(u32, Rank)>>> {
        let mut paths = vec![Vec::new(); ranks.len()];
        let mut waiting: Vec<Vec<Token>> = self.schedule.steps.iter().map(|_| Vec::new()).collect();
        let tokens =
            ranks.into_iter().enumerate().map(|(path, rank)| Token { path, entry: 0, rank });
        waiting[self.schedule.closing.tables[0]] = tokens.collect();
        self.retrace(segments, |index, inputs| {
            let (step, tokens) = (&self.schedule.steps[index], std::mem::take(&mut waiting[index]));
            for (table, token) in self.descend(step, inputs, tokens)?.into_iter().flatten() {
                match table {
                    Some(table) => waiting[table].push(token),
                    None => paths[token.path].push((token.entry as u32, token.rank)),
                }
            }
            self.advance(step.work, self.lanes.of(step).0, Work::BACKWARD)
        })?;
        Ok(paths)
    }

    fn descend(
        &self,
        step: &Step,
        inputs: Vec<Table<PARTS>>,
        mut tokens: Vec<Token>,
    ) -> Result<Vec<Vec<Exit>>> {
        let planes = self.lanes.of(step).0;
        let (below, sources) = self.prepare(step, inputs, planes)?;
        let route = Route::new(step, below.layout.clone(), self.programs(step, false), LANES);
        let with_terms = |chunk: Chunk| {
            let weights = self.weights(&sources, &chunk);
            let terms =
                route.programs.each_ref().map(|program| Terms::new(program, &weights, chunk.one()));
            (chunk, terms)
        };
        let chunks = self.chunks(planes, LANES).map(with_terms).collect();
        let worth_threads = tokens.len() > 100 || cost::is_worth_threads(step.work, planes);

        tokens.sort_unstable_by_key(|token| token.entry);
        let mut groups = Vec::new();
        for &outer in route.bundles.words.iter().rev() {
            let first = tokens.partition_point(|token| token.entry < route.above.start(outer.1, 0));
            groups.extend((first < tokens.len()).then(|| (outer, tokens.split_off(first))));
        }
        let descent = Descent { route, below, step, chunks, sources };
        self.workshop.resources.map(groups, worth_threads, |(outer, tokens)| {
            self.workshop.resources.check()?;
            Ok(self.descend_group(&descent, outer, tokens))
        })
    }

    fn descend_group(
        &self,
        descent: &Descent<PARTS>,
        outer: Outer,
        tokens: Vec<Token>,
    ) -> Vec<Exit> {
        let parity = usize::from(outer.0.ends % 2);
        let program = &descent.route.programs[parity];
        let frame = &Frame::new(program, outer.0.ends.into(), 1);
        self.workshop.with_scratch(frame.len * descent.chunks.len(), |values| {
            for ((chunk, terms), values) in descent.chunks.iter().zip(values.chunks_mut(frame.len)) {
                let (cells, patterns) = (Cell::from_mut(values).as_slice_of_cells(), &self.workshop.patterns);
                let below = chunk.sources(&descent.below.sheets[chunk.planes.clone()]);
                dispatch!(self.workshop.level, simd => {
                    let kernel = Kernel { field: Field::new(simd, &chunk.moduli), frame, cells, patterns };
                    kernel.run(program, &terms[parity], &mut Reader::new(&descent.route, &below, [&[outer][..]].into_iter()));
                });
            }
            let file = |&registers: &u32| (0..registers).map(|_| Vec::new()).collect();
            let (weights, exits) = Default::default();
            let files = program.registers.iter().map(file).collect();
            Group { pass: self, descent, program, frame, values, weights, tokens: files, exits }.walk(outer, tokens)
        })
    }
}

impl<const PARTS: usize> Group<'_, PARTS> {
    /// The tokens are sorted by entry.
    fn walk(mut self, outer: Outer, mut tokens: Vec<Token>) -> Vec<Exit> {
        let route = &self.descent.route;
        for op in self.program.ops.iter().rev() {
            match op.kind {
                Kind::Store(word) => {
                    let [start, end] =
                        [word, word + 1].map(|word| route.above.start(outer.1, word));
                    let [from, to] = [start, end]
                        .map(|entry| tokens.partition_point(|token| token.entry < entry));
                    self.at(op.target).extend(
                        tokens
                            .drain(from..to)
                            .map(|token| Token { entry: token.entry - start, ..token }),
                    );
                }
                _ if self.at(op.target).is_empty() => {}
                Kind::Load(word) => self.leave(outer.0 + route.inner[word as usize], op.target),
                _ => {
                    let mut tokens = std::mem::take(self.at(op.target));
                    tokens.sort_unstable_by_key(|token| token.entry);
                    while let Some(&Token { entry, .. }) = tokens.last() {
                        let alike =
                            tokens.split_off(tokens.partition_point(|token| token.entry < entry));
                        self.undo(op, entry, alike);
                    }
                }
            }
        }
        self.exits
    }

    /// Sends a register's tokens to the block that it was loaded from.
    fn leave(&mut self, place: Place, register: Register) {
        let Some(below) = self.descent.step.below else { return };
        // The opposite rotation leads from the register's order back to the table's.
        let back = self
            .pass
            .workshop
            .patterns
            .rotation(place.ends.into(), (place.ends - place.shift).into());
        let start = self.descent.route.below.offset(place);
        for token in std::mem::take(self.at(register)) {
            self.exits
                .push((Some(below), Token { entry: start + back[token.entry] as usize, ..token }));
        }
    }

    /// Shares the tokens in one entry of an operation's result among its summands.
    fn undo(&mut self, op: &Op, entry: usize, mut tokens: Vec<Token>) {
        op.base.inspect(|&base| self.offer(base, entry, &mut tokens));
        match op.kind {
            Kind::Load(_) | Kind::Store(_) => {}
            _ if tokens.is_empty() => {}
            Kind::Add(source) => self.at(source).append(&mut tokens),
            Kind::Link(source, link) => {
                let pairs = self.pass.workshop.patterns.pairs(self.frame.ends(source), link);
                for pair in pairs.iter().filter(|pair| pair[1] as usize == entry) {
                    self.offer(source, pair[0] as usize, &mut tokens);
                }
            }
            Kind::Dot(ref terms) => {
                for term in &self.program.terms[terms.start as usize..terms.end as usize] {
                    self.offer_product(
                        Register { index: term.index, ..op.target },
                        entry,
                        term.weight,
                        &mut tokens,
                    );
                }
            }
        }
        assert!(tokens.is_empty(), "a rank lies within its entry");
    }

    fn offer(&mut self, register: Register, entry: usize, tokens: &mut Vec<Token>) {
        if let Some(value) = self.value_for(register, entry, tokens) {
            let claimed = tokens.extract_if(.., |token| value.claims(&mut token.rank));
            self.at(register).extend(claimed.map(|token| Token { entry, ..token }));
        }
    }

    fn offer_product(
        &mut self,
        register: Register,
        entry: usize,
        weight: u32,
        tokens: &mut Vec<Token>,
    ) {
        let Some(value) = self.value_for(register, entry, tokens) else { return };
        let (table, weight_entry, tally) = self.weight(weight);
        let product = self.pass.coding.measure.product(&value, &tally);
        for mut token in tokens.extract_if(.., |token| product.claims(&mut token.rank)) {
            let [ours, theirs] =
                value.claims_with(&tally, &mut token.rank).expect("the product claimed it");
            self.exits.push((table, Token { path: token.path, entry: weight_entry, rank: theirs }));
            self.at(register).push(Token { rank: ours, ..token });
        }
    }

    /// `None` if no token could go there.
    fn value_for(&self, register: Register, entry: usize, tokens: &[Token]) -> Option<Tally> {
        tokens.first()?;
        let values =
            self.values[self.frame.range(register).start + entry..].iter().step_by(self.frame.len);
        let digits = values.flat_map(|value| (0..LANES).map(|lane| digit(value, lane)));
        let digits: smallvec::SmallVec<[_; 16]> =
            digits.take(self.descent.below.sheets.len()).collect();
        digits.iter().any(|digit| digit[0] != 0).then(|| self.pass.coding.decode_unchecked(&digits))
    }

    /// Where a weight comes from, as an exit names it, and its value.
    fn weight(&mut self, weight: u32) -> (Option<usize>, usize, Rc<Tally>) {
        let mut index = weight as usize;
        for source in &self.descent.sources {
            let known = self.weights.entry(weight);
            match source {
                &Weights::Single(edge, _) if index == 0 => {
                    let ways = || Rc::new(self.pass.core.edges[edge].ways.clone());
                    return (None, edge, known.or_insert_with(ways).clone());
                }
                Weights::Table(step, table, order) if index < order.len() => {
                    let decode =
                        || Rc::new(self.pass.coding.decode_unchecked(&table.digits(order[index])));
                    return (Some(*step), order[index], known.or_insert_with(decode).clone());
                }
                Weights::Single(..) => index -= 1,
                Weights::Table(_, _, order) => index -= order.len(),
            }
        }
        unreachable!("a term names one of its step's weights")
    }

    fn at(&mut self, register: Register) -> &mut Vec<Token> {
        &mut self.tokens[register.ends as usize][register.index as usize]
    }
}
