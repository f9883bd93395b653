//! The numbers that a step multiplies by, as vectors.

use fearless_simd::dispatch;

use super::kernel::Terms;
use super::pass::Pass;
use super::route::{Chunk, side_by_side};
use super::table::Table;
use super::vector::{Field, LANES, Value, Vector};
use crate::census::Tally;
use crate::engine::compile::Program;
use crate::engine::cost;

/// Where some of a step's weights come from.
pub(super) enum Weights<const PARTS: usize> {
    /// The number and the discount of an operand that is one edge or toll.
    Single(usize, u8),
    /// The table of this step, and where each weight lies in it.
    Table(usize, Table<PARTS>, Vec<usize>),
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// All weights of a step in Montgomery's form, with the lanes of the `chunks` as their parts.
    pub(super) fn weights<const WIDTH: usize>(
        &self,
        sources: &[Weights<PARTS>],
        chunks: &[Chunk],
    ) -> Vec<Value<WIDTH>> {
        let (mut weights, mut toll) = (Vec::with_capacity(sources.len()), None);
        for source in sources {
            match source {
                &Weights::Single(number, discount) => {
                    let encode = |ways: &Tally| {
                        side_by_side(chunks, |chunk| self.encode(ways, discount, chunk))
                    };
                    weights.push(match self.core.edges.get(number) {
                        Some(edge) => encode(&edge.ways),
                        None => *toll.get_or_insert_with(|| encode(&Tally::one())),
                    })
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

    fn encode(&self, ways: &Tally, discount: u8, chunk: &Chunk) -> Value<PARTS> {
        let mut digits = [[0, 0]; LANES];
        for (digit, plane) in digits.iter_mut().zip(chunk.planes.clone()) {
            *digit =
                self.coding.encode(ways, self.lanes.range.start + plane, -isize::from(discount));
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
