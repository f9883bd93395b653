//! Turns a program into one for its derivatives.
//!
//! A value's *adjoint* holds, for each entry, the ways to complete it to a whole path. Every
//! operation is linear, so its transpose takes the adjoint of its result to those of its sources.
//! The derivative by a weight is then the sum of its sources' entries times its results' adjoints.

use std::mem;

use super::program::{Kind, Op, Program, Register, Term};

struct Transposer {
    program: Program,
    values: usize,
    /// For each value of the original, the sum so far; `None` while that is zero.
    adjoints: Vec<Option<Register>>,
    /// Products that are still to be added to these values' adjoints, all at once.
    owed: Vec<(Register, Term)>,
    is_owed: Vec<bool>,
}

/// The program forwards without its stores, and then backwards. Before and after, each of so many
/// values has a register of its own.
pub(super) fn with_way_back(mut program: Program, values: usize) -> (Program, usize) {
    let forward = program.ops.clone();
    program.ops.retain(|op| !matches!(op.kind, Kind::Store(_)));
    let (adjoints, is_owed) = (vec![None; values], vec![false; values]);
    let mut transposer = Transposer { program, values, adjoints, owed: Vec::new(), is_owed };
    forward.into_iter().rev().for_each(|op| transposer.undo(op));
    (transposer.program, transposer.values)
}

impl Transposer {
    fn undo(&mut self, Op { target, base, kind }: Op) {
        if !matches!(kind, Kind::Dot(_)) || self.is_owed[target.index as usize] {
            self.pay();
        }
        let adjoint = match (self.adjoints[target.index as usize], &kind) {
            (_, &Kind::Store(word)) => {
                let seed = self.op(target.ends, None, Kind::Seed(word));
                return self.add(target, seed);
            }
            (Some(adjoint), _) => adjoint,
            (None, Kind::Load(_)) => self.op(target.ends, None, Kind::Dot(0..0)),
            (None, _) => return,
        };
        base.inspect(|&base| self.add(base, adjoint));
        let mut read = |kind| self.program.ops.push(Op { target: adjoint, base: None, kind });
        match kind {
            Kind::Load(word) => read(Kind::Store(word)),
            Kind::Add(source) => self.add(source, adjoint),
            Kind::Link(source, link) => self.accumulate(source, Kind::Unlink(adjoint, link)),
            Kind::Dot(terms) => {
                read(Kind::Derive(terms.clone()));
                for term in self.program.terms(&terms) {
                    let source = Register { index: term.index, ..target };
                    self.owed.push((source, Term { index: adjoint.index, ..*term }));
                    self.is_owed[term.index as usize] = true;
                }
            }
            _ => unreachable!("the original only runs forwards"),
        }
    }

    /// Sums of products that stand together run as one matrix product.
    fn pay(&mut self) {
        let mut owed = mem::take(&mut self.owed);
        owed.sort_by_key(|(value, _)| (value.ends, value.index));
        for debts in owed.chunk_by(|one, other| one.0 == other.0) {
            let (value, first) = (debts[0].0, self.program.terms.len() as u32);
            self.program.terms.extend(debts.iter().map(|debt| debt.1));
            self.accumulate(value, Kind::Dot(first..self.program.terms.len() as u32));
            self.is_owed[value.index as usize] = false;
        }
    }

    fn add(&mut self, value: Register, more: Register) {
        match &mut self.adjoints[value.index as usize] {
            zero @ None => *zero = Some(more),
            Some(_) => self.accumulate(value, Kind::Add(more)),
        }
    }

    fn accumulate(&mut self, value: Register, more: Kind) {
        let sum = self.op(value.ends, self.adjoints[value.index as usize], more);
        self.adjoints[value.index as usize] = Some(sum);
    }

    fn op(&mut self, ends: u8, base: Option<Register>, kind: Kind) -> Register {
        let target = Register { ends, index: self.values as u32 };
        self.values += 1;
        self.program.ops.push(Op { target, base, kind });
        target
    }
}
