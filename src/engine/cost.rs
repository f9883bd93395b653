//! How long a join takes, in nanoseconds of one core: the model of both planner and forecast.

use std::sync::LazyLock;

use num_traits::ToPrimitive;

use super::shape::{self, Slot};
use crate::census::Tally;

/// No plan has a wider cut. Its table would have some 10¹⁷ entries.
pub(super) const MAX_WIDTH: usize = 40;
/// What one of the first residues holds, with the little room that widening needs.
pub(super) const BITS_PER_PLANE: f64 = 29.99;
/// Odds take about as long as so many residues.
pub(super) const LANES_LIKE_ODDS: usize = 3;

/// To set up a join of two tables, however small.
const SETUP: f32 = 10_000.0;
/// To compile the addition of one edge.
const EDGE_SETUP: f32 = 2000.0;
/// To compile a fused join for one word of the window.
const WORD: f32 = 200.0;
/// To compile one entry of the smaller table, and one half diagram.
const TERM: f32 = 120.0;
const HALF: f32 = 700.0;
/// For each residue: one entry as an edge is added, one entry read or written by a join, one
/// multiplication, and one entry of the closing.
const EDGE: f32 = 0.33;
const PASS: f32 = 2.0;
const MULTIPLY: f32 = 0.16;
const CLOSE: f32 = 2.0;
/// How many times as long a closing takes if strands must go round a tip.
const TIPS_APART: f32 = 1.5;
/// For each residue: a table, however small, and the addition of an edge to it.
const PLANE: f32 = 200.0;
const EDGE_PLANE: f32 = 10.0;
/// For each residue: to fetch one entry of the smaller table.
const WEIGHT: f32 = 15.0;
/// For one entry and each pair of an old and a new residue.
const WIDEN: f32 = 0.09;
/// For one entry and each lane of two rungs, to take it from one to the other.
const CLIMB: f64 = 4.0;
/// The factors for interpolating take as long to find as so many entries take.
const INTERPOLATING_SETUP: f64 = 6.0;
/// To read the residues of a number takes as long as to make so many new ones.
const READING_RESIDUES: usize = 6;

/// Where the strand from an end of the path can meet a region's boundary.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Defect {
    /// The region holds no end, or both, tied together.
    #[default]
    None,
    /// The boundary crosses the face of the end's tip, so the strand joins two boundary points.
    Exposed,
    /// The tip is walled in, and any of the loose ends may be its strand.
    Buried,
}

/// The size of a region's table. Sizes are kept as square roots, because a join multiplies as often
/// as the root of the product of its three tables' sizes.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    root: f32,
    /// The root as it would be with no end inside.
    plain_root: f32,
    pub(super) girth: f32,
    /// A bound on the length of the table's numbers.
    pub(super) bits: f32,
    width: u8,
    defect: Defect,
    pub(super) is_leaf: bool,
}

/// For each width: the roots of the three kinds' sizes, which are close to the Motzkin numbers,
/// their differences and the trinomial coefficients; and the factor for that many posts of three
/// states.
static ROOTS: LazyLock<[[f32; 4]; MAX_WIDTH + 1]> = LazyLock::new(|| {
    std::array::from_fn(|width| {
        let (power, n) = (3_f32.powi(width as i32), width as f32);
        let (plain, exposed) = (1.466 / (n + 1.7).powi(3).sqrt(), 2.93 / (n + 3.0).powi(3).sqrt());
        let buried = 0.489 / (n + 2.2).sqrt();
        [power * plain, power * exposed, power * buried, 1.36_f32.powi(width as i32)].map(f32::sqrt)
    })
});

impl Extent {
    pub(super) fn new(
        width: usize,
        ternary: usize,
        defect: Defect,
        bits: f32,
        is_leaf: bool,
    ) -> Self {
        let (roots, factor) = (ROOTS[width.min(MAX_WIDTH)], ROOTS[ternary.min(MAX_WIDTH)][3]);
        let (root, plain_root) = (roots[defect as usize] * factor, roots[0] * factor);
        let girth = girth(width, ternary);
        Self { root, plain_root, girth, bits, width: width as u8, defect, is_leaf }
    }

    /// Whether the region is the whole graph.
    pub(super) fn is_whole(&self) -> bool {
        self.width == 0
    }

    pub(super) fn is_buried(&self) -> bool {
        self.defect == Defect::Buried
    }

    /// Of two tables, that with the higher claim is streamed past the other, which is compiled into
    /// a program. A program has no place for a region that `hides_tip` by then.
    pub(super) fn claim(&self, hides_tip: bool) -> impl PartialOrd + use<> {
        // The bits of positive floats sort as they do.
        u64::from(hides_tip) << 33 | u64::from(!self.is_leaf) << 32 | u64::from(self.root.to_bits())
    }

    pub(super) fn size(&self) -> f32 {
        self.root * self.root
    }
}

/// Close to the binary logarithm of the root of a table's size, if no end is inside.
pub(super) fn girth(width: usize, ternary: usize) -> f32 {
    0.7 * width as f32 + 0.22 * ternary as f32
}

/// An upper bound on the binary logarithm of a tally's count.
pub(super) fn bits(tally: &Tally) -> f64 {
    let count = tally.count();
    count.to_u64().map_or(count.bits() as f64, |count| (count.max(1) as f64).log2())
}

/// What a join or a closing takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    /// Once, whatever the number of residues.
    pub(super) setup: f32,
    pub(super) per_plane: f32,
}

impl Work {
    /// How many times as long as a step it takes to find its derivatives, and to pick paths in it.
    pub(super) const DERIVE: f64 = 4.0;
    pub(super) const PICK: f64 = 1.5;
    /// The same to guide a walk, which comes back to a step at each choice that it makes there.
    pub(super) const GUIDE: f64 = 20.0;

    pub(super) fn of_join(one: &Extent, other: &Extent, union: &Extent) -> Self {
        let claim = |side: &Extent| {
            side.claim(union.defect == Defect::Buried && side.defect != Defect::None)
        };
        let (streamed, compiled) =
            if claim(one) < claim(other) { (other, one) } else { (one, other) };
        let traffic = streamed.size() + union.size();
        if one.is_leaf || other.is_leaf {
            return Self { setup: EDGE_SETUP, per_plane: EDGE_PLANE + EDGE / 2.0 * traffic };
        }
        let ratio = streamed.root / union.root;
        let halves = 2.5 * compiled.root * (ratio + 1.0 / ratio);
        let products = streamed.root * compiled.root * union.root;
        Self {
            setup: SETUP + TERM * compiled.size() + HALF * halves,
            per_plane: PLANE + PASS * traffic + WEIGHT * compiled.size() + MULTIPLY * products,
        }
    }

    pub(super) fn of_hiding(after: &Extent) -> Self {
        Self { setup: EDGE_SETUP, per_plane: EDGE * after.size() }
    }

    pub(super) fn of_closing(one: &Extent, other: &Extent, tips_share_a_face: bool) -> Self {
        let roots = ROOTS[one.width as usize];
        let kinds = roots[one.defect as usize] * roots[other.defect as usize];
        let size = (one.plain_root / roots[0]).powi(2) * kinds;
        let size = if tips_share_a_face { size } else { size * TIPS_APART };
        // Each entry meets more link patterns as the boundary grows.
        let per_plane = CLOSE * size * (1.0 + roots[3] / 16.0);
        Self { setup: SETUP + TERM * 2_f32.powi(one.width.into()) / 4.0, per_plane }
    }
}

/// How many residues hold numbers of so many bits, with the little room that widening needs.
pub(super) fn planes(bits: f64) -> usize {
    // The first primes are just below 2³⁰, and each later one is smaller by 20 or so.
    let shortfall = (bits / 150_000.0).powi(2);
    ((bits + shortfall + 0.01) / BITS_PER_PLANE).ceil() as usize
}

/// The same on average, for numbers whose length is only roughly known.
pub(super) fn mean_planes(bits: f32) -> f32 {
    bits / BITS_PER_PLANE as f32 + 0.7
}

/// A step as it would be with one more join.
pub(super) struct Fused {
    pub(super) window_words: f64,
    pub(super) outer_words: f64,
    pub(super) joins: f64,
    pub(super) entries: f64,
    pub(super) lanes: f64,
    /// The time that its earlier joins would lose by running on longer numbers.
    pub(super) waste: f64,
    /// A program for a pass back takes so many times the cache.
    pub(super) crowding: f64,
}

impl Fused {
    /// Whether it is better than to begin another step.
    pub(super) fn pays(&self) -> bool {
        let Self { window_words, outer_words, joins, entries, lanes, waste, crowding } = *self;
        let saved = f64::from(SETUP) + entries * lanes * f64::from(PASS);
        let saves_time =
            f64::from(WORD) * window_words <= saved && waste <= saved + lanes * f64::from(PLANE);
        // Far beyond any cache, fewer passes are worth larger registers, unless those are crowded.
        let is_vast = outer_words >= 2048.0 && crowding <= 1.0;
        let most_in_group = if is_vast { 40_000.0 } else { 10_000.0 };
        let stays_in_cache = crowding * entries / outer_words <= most_in_group;
        let fills_vectors = entries < 20_000.0 || outer_words * lanes.min(8.0) >= 256.0;
        let program_stays_small = window_words * joins <= 16_000.0;
        saves_time && stays_in_cache && fills_vectors && program_stays_small
    }
}

/// Whether to measure a table's numbers, after so many nanoseconds for each residue without.
pub(super) fn is_worth_measuring(entries: f64, words: f64, planes: usize, nanos: f64) -> bool {
    let measuring = 500.0 + 0.15 * entries + words * (6.0 + 0.12 * planes as f64);
    measuring < 0.08 * nanos
}

/// To compile an operand with this many entries, or to fetch its weights, keeps one thread busy
/// for long enough that another should have work meanwhile.
pub(super) const LARGE_OPERAND: f64 = 2e4;

/// A half with fewer entries is widened whole, as the closing's vectors would be mostly empty.
pub(super) const TINY_TABLE: f64 = 200.0;

/// A table with this many entries keeps all threads busy on its own.
pub(super) const LARGE_TABLE: f64 = 1e5;

/// From this many entries on, a plane gets pages of its own, which go back to the system with it.
pub(super) const MAPPED_ENTRIES: f64 = 5e5;

/// Of one core.
pub(super) fn seconds(work: Work, planes: usize) -> f64 {
    (f64::from(work.setup) + f64::from(work.per_plane) * planes as f64) * 1e-9
}

/// Of one core, to take a table from `held` residues to so many `planes`.
pub(super) fn widening_seconds(entries: f64, held: usize, planes: usize) -> f64 {
    1e-9 * f64::from(new_lane(entries as f32, held as f32)) * planes.saturating_sub(held) as f64
}

/// Of one core, to take a table from `held` points to so many coefficients.
pub(super) fn interpolating_seconds(entries: f64, held: usize, kept: usize) -> f64 {
    widening_seconds(entries + INTERPOLATING_SETUP, held, held + kept)
}

/// Of one core, to take a table from so many coefficients to so many `points`.
pub(super) fn evaluating_seconds(entries: f64, lengths: usize, points: usize) -> f64 {
    widening_seconds(entries, lengths, lengths + points) + 1e-9 * f64::from(PLANE) * points as f64
}

/// The same, if those must first be found from their residues modulo so many other `primes`.
pub(super) fn fetching_seconds(entries: f64, lengths: usize, primes: usize, points: usize) -> f64 {
    widening_seconds(entries * lengths as f64, primes, primes + READING_RESIDUES)
        + evaluating_seconds(entries, lengths, points)
}

/// Of one core, to take a table from a rung with `held` lanes to one with so many `planes`.
pub(super) fn climbing_seconds(entries: f64, held: usize, planes: usize) -> f64 {
    let lanes = if held == planes { 0 } else { held + planes };
    1e-9 * CLIMB * (entries + 16.0) * lanes as f64
}

/// To give a table one more lane by widening, from so many that it has.
pub(super) fn new_lane(entries: f32, held: f32) -> f32 {
    WIDEN * (entries + 16.0) * held
}

pub(super) fn is_worth_threads(work: Work, planes: usize) -> bool {
    work.per_plane * planes as f32 > 30_000.0
}

/// How many lanes of a vector to give each word. Fewer save memory, but there must be enough words
/// of each kind to fill the other lanes, and the operands are read once for each chunk of planes.
pub(super) fn residues_per_vector(
    outer: &[Slot],
    work: Work,
    [entries, operand_entries]: [f64; 2],
    planes: usize,
) -> usize {
    let words = shape::word_count(outer) as f64;
    let kinds = words.min((outer.len() as f64 / 2.0 + 1.0).powi(2));
    // A large table's memory matters more than a few idle lanes.
    let thrift = if words >= 1000.0 || entries >= MAPPED_ENTRIES { 0.2 } else { 0.03 };
    let nanos = |&spread: &usize| {
        let packs = (words + kinds * (8 / spread - 1) as f64 * 0.6) / (8 / spread) as f64;
        let chunk =
            8.0 * f64::from(work.per_plane) * packs / words + 20.0 * operand_entries + 500.0;
        planes.div_ceil(spread) as f64 * chunk * (1.0 + thrift * spread as f64)
    };
    [1, 2, 4, 8].into_iter().min_by(|one, other| nanos(one).total_cmp(&nanos(other))).unwrap_or(1)
}
