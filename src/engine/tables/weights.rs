//! The numbers that a step multiplies by, as vectors.

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::kernel::Terms;
use super::pass::Pass;
use super::route::{Chunk, side_by_side};
use super::table::Table;
use super::vector::{Field, LANES, Value, Vector};
use crate::engine::compile::{Operand, Program, Step};
use crate::engine::cost;
use crate::error::Result;

/// Where some of a step's weights come from.
pub(super) enum Weights<const PARTS: usize> {
    /// One edge or toll. Many are `like` an earlier weight, which then has the same value.
    Single { number: usize, discount: u8, like: Option<usize> },
    /// The table of this step, and where each weight lies in it.
    Table(usize, Table<PARTS>, Vec<usize>),
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Of each of the step's operands, given a supplier of their `tables`.
    pub(super) fn sources(
        &self,
        step: &Step,
        mut tables: impl FnMut() -> Result<Table<PARTS>>,
    ) -> Result<Vec<Weights<PARTS>>> {
        let (mut firsts, mut weights) = (FxHashMap::default(), 0);
        let source = |&operand: &Operand| match operand {
            Operand::Single { number, discount } => {
                let number = number as usize;
                let value = (self.core.weight(number), self.core.odds(number), discount);
                let first = *firsts.entry(value).or_insert(weights);
                weights += 1;
                Ok(Weights::Single {
                    number,
                    discount,
                    like: (first + 1 < weights).then_some(first),
                })
            }
            Operand::Table { table: index, start } => {
                let table = tables()?;
                let order = table.layout.reading_order(start, &self.workshop.patterns);
                weights += order.len();
                Ok(Weights::Table(index, table, order))
            }
        };
        step.operands.iter().map(source).collect()
    }

    /// All weights of a step in Montgomery's form, with the lanes of the `chunks` as their parts.
    pub(super) fn weights<const WIDTH: usize>(
        &self,
        sources: &[Weights<PARTS>],
        chunks: &[Chunk],
    ) -> Vec<Value<WIDTH>> {
        let mut weights = Vec::with_capacity(sources.len());
        for source in sources {
            match source {
                &Weights::Single { like: Some(first), .. } => weights.push(weights[first]),
                &Weights::Single { number, discount, like: None } => {
                    weights
                        .push(side_by_side(chunks, |chunk| self.encode(number, discount, chunk)));
                }
                Weights::Table(_, table, order) => {
                    let planes: [_; WIDTH] =
                        side_by_side(chunks, |it| it.sources(&table.sheets[it.planes.clone()]));
                    weights.extend(order.iter().map(|&entry| {
                        planes.map(|planes| Vector(planes.map(|plane| plane[entry])))
                    }));
                }
            }
        }
        self.lift(&chunks[0], &mut weights);
        weights
    }

    /// Of each of a step's programs, with the chunk's weights.
    pub(super) fn terms<const WIDTH: usize>(
        &self,
        programs: &[Program; 2],
        weights: &[Value<WIDTH>],
        chunk: &Chunk,
    ) -> [Terms<WIDTH>; 2] {
        let terms = |parity: usize| Terms::new(&programs[parity], weights, chunk.one());
        let is_large = weights.len() as f64 >= cost::LARGE_OPERAND;
        self.workshop.resources.join(is_large, || terms(0), || terms(1)).into()
    }

    fn encode(&self, number: usize, discount: u8, chunk: &Chunk) -> Value<PARTS> {
        let mut digits = [[0, 0]; LANES];
        for (digit, plane) in digits.iter_mut().zip(chunk.planes.clone()) {
            *digit =
                self.coding.weight(self.core, number, self.lanes.range.start + plane, discount);
        }
        let part =
            |part| Vector(chunk.plane_of.map(|plane| digits[plane - chunk.planes.start][part]));
        std::array::from_fn(part)
    }

    /// Multiplies by 2³², which gives Montgomery's form, or undoes the division in a product.
    pub(super) fn lift<const WIDTH: usize>(&self, chunk: &Chunk, values: &mut [Value<WIDTH>]) {
        let lifts = chunk.moduli.map(|modulus| modulus.lift);
        dispatch!(self.workshop.level, simd => {
            let field = Field::new(simd, &chunk.moduli);
            for value in values {
                *value = field.lift(*value, lifts);
            }
        });
    }
}
