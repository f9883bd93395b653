//! A step as a list of operations on blocks.
//!
//! A step changes only a window of the boundary. For one word of the other slots, a register holds
//! the block of link patterns under one word of the window. The program is the same for all such
//! outer words with the same parity of loose ends; only the blocks' lengths differ.

use std::mem;
use std::ops::Range;

use super::heading::Heading;
use crate::engine::patterns::Link;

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
    /// The block of this word of the window before the step.
    Load(u32),
    /// Leaves the target as it is, and makes it the block of this word of the window after.
    Store(u32),
    Add(Register),
    Link(Register, Link),
    /// The sum of these terms.
    Dot(Range<u32>),
    /// The adjoint of this word of the window after the step.
    Seed(u32),
    /// The transpose of a link that applies to the target.
    Unlink(Register, Link),
    /// Leaves the target as it is. Its products with these terms' registers are derivatives by
    /// their weights.
    Derive(Range<u32>),
}

/// What a step's program is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// The table after the step.
    Forward,
    /// The same in fewer registers: each block is stored as soon as it is made.
    Frugal,
    /// The same, with every value still in its register at the end.
    Traceable,
    /// The derivatives by the weights. It stores the adjoint of the table before the step.
    Backward,
}

/// A register of the target's size, times a weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) index: u32,
    pub(crate) weight: u32,
}

#[derive(Default)]
pub(crate) struct Program {
    pub(crate) ops: Vec<Op>,
    pub(crate) terms: Vec<Term>,
    /// The terms of the derivatives, once there are registers.
    derived: Vec<Term>,
    /// The words that it loads, in order.
    pub(crate) loads: Vec<u32>,
    /// How many registers there are for each number of ends.
    pub(crate) registers: Vec<u32>,
    pub(crate) heading: Heading,
}

impl Program {
    pub(crate) fn terms(&self, range: &Range<u32>) -> &[Term] {
        &self.terms[range.start as usize..range.end as usize]
    }

    pub(crate) fn derived(&self, range: &Range<u32>) -> &[Term] {
        &self.derived[range.start as usize..range.end as usize]
    }

    /// Gives registers to the values, which so far are numbered from 0 up to `values`. Unless
    /// `reuse`, each keeps its register to the end.
    ///
    /// Going backwards, a value gets a register at its last use and gives it up where it is made.
    /// Operations whose value is never used are dropped on the way.
    pub(super) fn allocated(mut self, values: usize, reuse: bool) -> Self {
        let mut file = RegisterFile { homes: vec![None; values], ..RegisterFile::default() };
        let (mut ops, mut terms, mut derived) = (mem::take(&mut self.ops), Vec::new(), Vec::new());
        ops.reverse();
        ops.retain_mut(|Op { target, base, kind }| {
            let is_written = !matches!(kind, Kind::Store(_) | Kind::Derive(_));
            if is_written && file.home(*target).is_none() {
                return false;
            }
            file.assign(target);
            // Adding in place needs the summand that dies here as the base.
            if let (Kind::Add(source), Some(base)) = (&mut *kind, base.as_mut())
                && file.home(*base).is_some()
            {
                mem::swap(base, source);
            }
            // A link moves entries about, so it cannot work in place on its source.
            if let Kind::Link(source, _) | Kind::Unlink(source, _) = kind {
                file.assign(source);
            }
            if reuse && is_written {
                file.free[target.ends as usize].push(target.index);
            }
            base.iter_mut().for_each(|base| file.assign(base));
            let ends = target.ends;
            match kind {
                Kind::Add(source) => file.assign(source),
                Kind::Dot(range) => *range = file.assign_all(ends, self.terms(range), &mut terms),
                Kind::Derive(range) => {
                    *range = file.assign_all(ends, self.terms(range), &mut derived)
                }
                _ => {}
            }
            true
        });
        ops.reverse();
        let word = |op: &Op| if let Kind::Load(word) = op.kind { Some(word) } else { None };
        Self {
            loads: ops.iter().filter_map(word).collect(),
            registers: file.counts,
            ops,
            terms,
            derived,
            heading: self.heading,
        }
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

    /// Appends the terms to those that are `kept`, and returns their range there.
    fn assign_all(&mut self, ends: u8, terms: &[Term], kept: &mut Vec<Term>) -> Range<u32> {
        let first = kept.len() as u32;
        kept.extend(terms.iter().map(|term| {
            let mut source = Register { ends, index: term.index };
            self.assign(&mut source);
            Term { index: source.index, ..*term }
        }));
        first..kept.len() as u32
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
