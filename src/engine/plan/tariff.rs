//! What a plan's joins cost a job, which depends on how its numbers grow with their regions.

use crate::engine::cost::{self, BITS_PER_PLANE, Extent, Work};

/// For one join, to find the numbers that a few picked paths choose between: for each residue, and
/// for each pair of residues.
const CHOOSE: f32 = 100.0;
const CHOOSE_PAIR: f32 = 1.0;
/// A join of two tables takes so many times as many.
const CHOICES_AMONG_PRODUCTS: f32 = 16.0;
/// A pass back over the tables is worth as much planning as so many totals.
const RETRACE_REPEATS: f64 = 3.0;
/// Passes by length carry small tables over, and so take about this share of their price.
const LEFT_BY_CARRYING: f64 = 0.45;
/// What it is worth to hold one entry of one lane less. Its page takes about half of that.
const HOLD: f32 = 8.0;

#[derive(Clone, Copy)]
pub(crate) struct Tariff {
    /// A table has these lanes, and so many more for each bit of its region.
    least_lanes: f32,
    lanes_per_bit: f32,
    passes: f32,
    picks: bool,
    /// The job takes so many times its plan's price, and is worth that much more planning.
    pub(super) repeats: f64,
    /// Whether it keeps the tables for a pass back.
    pub(super) runs_back: bool,
}

impl Tariff {
    /// Tables gain residues as their numbers grow.
    pub(crate) fn of_counts() -> Self {
        Self::new(cost::mean_planes(0.0).into(), 1.0 / BITS_PER_PLANE)
    }

    pub(crate) fn of_picks() -> Self {
        Self { picks: true, ..Self::of_counts() }
    }

    /// There is a pass for each prime, in which tables gain points as their polynomials grow. A
    /// region's lengths spread faster than its bits grow, and a core has fewer than its bound.
    pub(crate) fn of_lengths(primes: usize, most_lengths: f64, bits: f64) -> Self {
        let one_pass = Self::new(most_lengths / 20.0, most_lengths / 4.0 / bits);
        Self { passes: primes as f32, ..one_pass }.times(LEFT_BY_CARRYING)
    }

    pub(crate) fn of_fixed(lanes: f64) -> Self {
        Self::new(lanes, 0.0)
    }

    pub(crate) fn times(self, repeats: f64) -> Self {
        Self { repeats: repeats * self.repeats, ..self }
    }

    pub(crate) fn with_a_pass_back(self) -> Self {
        Self { runs_back: true, ..self.times(RETRACE_REPEATS) }
    }

    fn new(least_lanes: f64, lanes_per_bit: f64) -> Self {
        let [least_lanes, lanes_per_bit] = [least_lanes, lanes_per_bit].map(|lanes| lanes as f32);
        Self {
            least_lanes,
            lanes_per_bit,
            passes: 1.0,
            picks: false,
            repeats: 1.0,
            runs_back: false,
        }
    }

    pub(super) fn join(&self, one: &Extent, other: &Extent, union: &Extent) -> f32 {
        let (work, lanes) = (Work::of_join(one, other, union), self.lanes(union));
        let widening = self.widening(one, union) + self.widening(other, union);
        let choices = match (self.picks, one.is_leaf || other.is_leaf) {
            (false, _) => 0.0,
            (true, true) => 1.0,
            (true, false) => CHOICES_AMONG_PRODUCTS,
        };
        let per_lane = work.per_plane + choices * (CHOOSE + CHOOSE_PAIR * lanes);
        self.passes * (work.setup + per_lane * lanes + widening)
    }

    pub(super) fn closing(&self, one: &Extent, other: &Extent, tips_share_a_face: bool) -> f32 {
        let work = Work::of_closing(one, other, tips_share_a_face);
        let lanes = self.lanes(one) + self.lanes_per_bit * other.bits;
        self.passes * (work.setup + work.per_plane * lanes)
    }

    fn lanes(&self, table: &Extent) -> f32 {
        self.least_lanes + self.lanes_per_bit * table.bits
    }

    fn widening(&self, table: &Extent, union: &Extent) -> f32 {
        let [held, more] = [table.bits, union.bits - table.bits].map(|it| it * self.lanes_per_bit);
        cost::new_lane(table.size(), held + 1.0) * more
    }
}

/// The entries, over all lanes, that one half of a plan holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Holding {
    /// While the other half is made.
    waiting: f32,
    /// At the most, with the plane that is being written.
    making: f32,
}

impl Holding {
    /// After one more join. A last join that adds to the table is made in slices.
    pub(super) fn then(self, before: &Extent, after: &Extent, tariff: &Tariff) -> Self {
        let waiting = before.size().min(after.size()) * tariff.lanes(after);
        Self { waiting, making: self.making.max(before.size() * (tariff.lanes(before) + 1.0)) }
    }

    /// The price of the memory, in nanoseconds, if this half is made after the `earlier`.
    pub(super) fn after(self, earlier: Self) -> f32 {
        HOLD * earlier.making.max(earlier.waiting + self.making)
    }
}
