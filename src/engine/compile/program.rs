//! A step as a list of operations on blocks.
//!
//! A step changes only a window of the boundary. For one word of the other slots, a register holds
//! the block of link patterns under one word of the window. The program is the same for all such
//! outer words with the same parity of loose ends; only the blocks' lengths differ.

use std::ops::Range;

use super::action::Action;
use super::diagram::{self, Diagrams, Halves};
use crate::engine::patterns::{Link, Patterns};
use crate::engine::shape::{self, Shape, Slots};

/// Registers with the same number of loose ends in the window are the same size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Register {
    pub(crate) ends: u8,
    pub(crate) index: u32,
}

/// `target = base + kind`, where no base is zero. The base is often the target itself.
#[derive(Clone, Debug)]
pub(crate) struct Op {
    pub(crate) target: Register,
    pub(crate) base: Option<Register>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Add(Register),
    Link(Register, Link),
    /// The sum of these terms.
    Dot(Range<u32>),
}

/// A register of the target's size, times a weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) index: u32,
    pub(crate) weight: u32,
}

#[derive(Default)]
pub(crate) struct Program {
    /// The words of the window before, with the registers to load them in.
    pub(crate) inputs: Vec<(usize, Register)>,
    pub(crate) ops: Vec<Op>,
    pub(crate) terms: Vec<Term>,
    /// Every word of the window after that has a block, with the register that holds it.
    pub(crate) outputs: Vec<(usize, Register)>,
    /// How many registers there are for each number of ends.
    pub(crate) registers: Vec<u32>,
}

impl Program {
    /// The programs for an even and an odd number of loose ends outside the window. Unless
    /// `reuse`, every value keeps its register to the end.
    pub(super) fn of_step<'a>(
        window: &Shape,
        actions: impl Iterator<Item = (usize, &'a Action)>,
        reuse: bool,
        patterns: &Patterns,
    ) -> [Self; 2] {
        let mut builders = [0, 1].map(|parity| Builder::new(window, parity));
        let (mut window, mut weights) = (window.clone(), 0);
        for (at, action) in actions {
            let run = at..at + action.consumed();
            let [left, right] =
                [&window.slots[..at], &window.slots[run.end..]].map(shape::ends_by_word);
            let produced: Slots = action.produced();
            let words = [&window.slots[run.clone()], &produced].map(shape::word_count);
            if let Action::Glue(gluing) = action {
                let diagrams = Diagrams::new(gluing, &window.slots[run.clone()], patterns);
                for builder in &mut builders {
                    builder.rewrite(&left, right.len(), words, |builder, at, old, new| {
                        builder.glue(&diagrams, weights, at, old, new);
                    });
                }
                weights += diagrams.weights;
            } else {
                for builder in &mut builders {
                    builder.rewrite(&left, right.len(), words, |builder, at, old, new| {
                        new[0] = old[0].map(|old| builder.link(None, old, Link::Bury(at)));
                    });
                }
                window.buried = true;
            }
            window.slots.drain(run);
            window.slots.insert_from_slice(at, &produced);
        }
        let [even, odd] = builders;
        [even.finish(&window, 0, reuse), odd.finish(&window, 1, reuse)]
    }

    /// From the block of one word with so many loose ends, tip included, to one number for each
    /// pattern of the other region: the sum of the entries that make a single path with it.
    pub(crate) fn of_closing(ends: usize, patterns: &Patterns) -> Self {
        let glued = ends - usize::from(ends.is_multiple_of(2));
        let facing = patterns.all(ends).iter().map(|&bits| diagram::split(bits, ends, glued)[0]);
        let mut facing: Vec<(usize, u64)> = facing.enumerate().collect();
        // In this order the tree of halves is walked depth first, and few blocks are live at once.
        facing.sort_unstable_by_key(|half| half.1.reverse_bits());
        let mut halves = Halves::default();
        let leaves: Vec<_> =
            facing.iter().map(|&(index, bits)| (index, halves.find(0, bits, glued))).collect();
        let mut builder = Builder::default();
        let input = builder.value(ends as u8);
        builder.program.inputs.push((0, input));
        let capped = builder.caps(&halves, 0, &[Some(input)]);
        builder.program.outputs =
            leaves.iter().filter_map(|&(index, half)| Some((index, capped[half]?))).collect();
        builder.allocate(true)
    }
}

/// Until `allocate`, each value has a register of its own, and no two have the same index.
#[derive(Default)]
struct Builder {
    program: Program,
    values: u32,
    /// For each word of the window, its block; `None` if that is zero or does not exist.
    blocks: Vec<Option<Register>>,
}

impl Builder {
    fn new(window: &Shape, parity: usize) -> Self {
        let mut builder = Self::default();
        for (word, ends) in shape::ends_by_word(&window.slots).into_iter().enumerate() {
            let block =
                (window.block_len(usize::from(ends) + parity) > 0).then(|| builder.value(ends));
            builder.program.inputs.extend(block.map(|block| (word, block)));
            builder.blocks.push(block);
        }
        builder
    }

    /// Calls `rule` for each word of the slots around a run, with the number of loose ends before
    /// the run, the blocks of the run's words, and room for those of the words that replace them.
    fn rewrite(
        &mut self,
        left_ends: &[u8],
        right_words: usize,
        [old_words, new_words]: [usize; 2],
        mut rule: impl FnMut(&mut Self, u8, &[Option<Register>], &mut [Option<Register>]),
    ) {
        let mut blocks = vec![None; left_ends.len() * new_words * right_words];
        let (mut old, mut new) = (vec![None; old_words], vec![None; new_words]);
        for (left, &at) in left_ends.iter().enumerate() {
            for right in 0..right_words {
                let place = |words: usize, word: usize| (left * words + word) * right_words + right;
                (0..old_words).for_each(|word| old[word] = self.blocks[place(old_words, word)]);
                rule(self, at, &old, &mut new);
                (0..new_words).for_each(|word| blocks[place(new_words, word)] = new[word].take());
            }
        }
        self.blocks = blocks;
    }

    fn glue(
        &mut self,
        diagrams: &Diagrams,
        first_weight: u32,
        at: u8,
        old: &[Option<Register>],
        new: &mut [Option<Register>],
    ) {
        let capped = self.caps(&diagrams.old, at, old);
        let mut sums: smallvec::SmallVec<[_; 16]> =
            smallvec::smallvec![None; diagrams.new.list.len()];
        for products in diagrams.products.chunk_by(|one, other| one.new == other.new) {
            let (mut sum, mut ends, first) = (None, 0, self.program.terms.len() as u32);
            for product in products {
                let Some(source) = capped[product.old as usize] else { continue };
                ends = source.ends;
                if let Some(weight) = product.weight {
                    self.program
                        .terms
                        .push(Term { index: source.index, weight: first_weight + weight });
                } else {
                    sum =
                        Some(sum.map_or(source, |sum| self.op(ends, Some(sum), Kind::Add(source))));
                }
            }
            let terms = first..self.program.terms.len() as u32;
            if !terms.is_empty() {
                sum = Some(self.op(ends, sum, Kind::Dot(terms)));
            }
            sums[products[0].new as usize] = sum;
        }
        for (index, half) in diagrams.new.list.iter().enumerate().rev() {
            match (sums[index], half.parent) {
                (Some(sum), Some((parent, position))) => {
                    sums[parent] = Some(self.link(sums[parent], sum, Link::Cup(at + position)));
                }
                (sum, None) => new[half.word] = sum,
                (None, _) => {}
            }
        }
    }

    /// For each half, the block of its word with its strands tied.
    fn caps(
        &mut self,
        halves: &Halves,
        at: u8,
        blocks: &[Option<Register>],
    ) -> smallvec::SmallVec<[Option<Register>; 16]> {
        let mut capped =
            smallvec::SmallVec::<[Option<Register>; 16]>::with_capacity(halves.list.len());
        for half in &halves.list {
            capped.push(match half.parent {
                None => blocks[half.word],
                Some((parent, position)) => {
                    capped[parent].map(|block| self.link(None, block, Link::Cap(at + position)))
                }
            });
        }
        capped
    }

    fn link(&mut self, base: Option<Register>, source: Register, link: Link) -> Register {
        self.op(link.ends_after(source.ends.into()) as u8, base, Kind::Link(source, link))
    }

    fn op(&mut self, ends: u8, base: Option<Register>, kind: Kind) -> Register {
        let target = self.value(ends);
        self.program.ops.push(Op { target, base, kind });
        target
    }

    fn value(&mut self, ends: u8) -> Register {
        self.values += 1;
        Register { ends, index: self.values - 1 }
    }

    fn finish(mut self, window: &Shape, parity: usize, reuse: bool) -> Program {
        for (word, ends) in shape::ends_by_word(&window.slots).into_iter().enumerate() {
            if window.block_len(usize::from(ends) + parity) > 0 {
                let block =
                    self.blocks[word].unwrap_or_else(|| self.op(ends, None, Kind::Dot(0..0)));
                self.program.outputs.push((word, block));
            }
        }
        self.allocate(reuse)
    }

    /// Going backwards, a value gets a register at its last use and gives it up where it is made.
    /// Operations whose value is never used are dropped on the way.
    fn allocate(self, reuse: bool) -> Program {
        let mut program = self.program;
        let mut file =
            RegisterFile { homes: vec![None; self.values as usize], ..RegisterFile::default() };
        program.outputs.iter_mut().for_each(|output| file.assign(&mut output.1));
        program.ops.reverse();
        program.ops.retain_mut(|Op { target, base, kind }| {
            let Some(home) = file.home(*target) else { return false };
            target.index = home;
            match kind {
                Kind::Add(source) => {
                    // Adding in place needs the summand that dies here as the base.
                    if let Some(base) = base.as_mut().filter(|base| file.home(**base).is_some()) {
                        std::mem::swap(base, source);
                    }
                    file.assign(source);
                }
                Kind::Link(source, _) => file.assign(source),
                Kind::Dot(terms) => {
                    for term in &mut program.terms[terms.start as usize..terms.end as usize] {
                        let mut source = Register { ends: target.ends, index: term.index };
                        file.assign(&mut source);
                        term.index = source.index;
                    }
                }
            }
            if reuse {
                file.free[target.ends as usize].push(home);
            }
            base.iter_mut().for_each(|base| file.assign(base));
            true
        });
        program.ops.reverse();
        program
            .inputs
            .retain_mut(|input| file.home(input.1).map(|home| input.1.index = home).is_some());
        Program { registers: file.counts, ..program }
    }
}

#[derive(Default)]
struct RegisterFile {
    homes: Vec<Option<u32>>,
    counts: Vec<u32>,
    /// For each size, with the latest last: it is the one to write in place, and the warmest.
    free: Vec<Vec<u32>>,
}

impl RegisterFile {
    fn home(&self, value: Register) -> Option<u32> {
        self.homes[value.index as usize]
    }

    fn assign(&mut self, value: &mut Register) {
        value.index = *self.homes[value.index as usize].get_or_insert_with(|| {
            let ends = usize::from(value.ends);
            if ends >= self.counts.len() {
                self.counts.resize(ends + 1, 0);
                self.free.resize(ends + 1, Vec::new());
            }
            self.free[ends].pop().unwrap_or_else(|| {
                self.counts[ends] += 1;
                self.counts[ends] - 1
            })
        });
    }
}
