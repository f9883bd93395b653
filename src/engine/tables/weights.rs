//! The numbers that a step multiplies by, as vectors.

use fearless_simd::dispatch;

use super::kernel::Terms;
use super::pass::Pass;
use super::route::Chunk;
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
    /// All weights of a step in the chunk's lanes, in Montgomery's form.
    pub(super) fn weights(&self, sources: &[Weights<PARTS>], chunk: &Chunk) -> Vec<Value<PARTS>> {
        let (mut weights, mut toll) = (Vec::new(), None);
        for source in sources {
            match source {
                &Weights::Single(number, discount) => {
                    weights.push(match self.core.edges.get(number) {
                        Some(edge) => self.encode(&edge.ways, discount, chunk),
                        None => {
                            *toll.get_or_insert_with(|| self.encode(&Tally::one(), discount, chunk))
                        }
                    })
                }
                Weights::Table(_, table, order) => {
                    let planes = chunk.sources(&table.sheets[chunk.planes.clone()]);
                    weights.extend(order.iter().map(|&entry| {
                        planes.map(|planes| Vector(planes.map(|plane| plane[entry])))
                    }));
                }
            }
        }
        self.lift(chunk, &mut weights);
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
    pub(super) fn lift(&self, chunk: &Chunk, values: &mut [Value<PARTS>]) {
        let lifts = chunk.moduli.map(|modulus| modulus.lift);
        dispatch!(self.workshop.level, simd => {
            let field = Field::new(simd, &chunk.moduli);
            for value in values {
                *value = field.lift(*value, lifts);
            }
        });
    }
}
