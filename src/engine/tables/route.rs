//! How a step reads one table and writes the next.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::bundle::{self, Bundle, Bundles, Class};
use super::column::{Sink, Sources, Target, sink};
use super::kernel::{Frame, Kernel, Ports};
use super::layout::{Layout, Place};
use super::prefetch::prefetch;
use super::table::Sheet;
use super::vector::{LANES, Vector};
use crate::engine::compile::{Program, Register, SLICES, Step};
use crate::engine::numbers::Modulus;
use crate::engine::{patterns, shape};

/// A plane with more entries is probably not in the cache.
const CACHED_ENTRIES: usize = 1 << 17;
/// By the end of so many entries of a block, the processor fetches ahead by itself.
const PREFETCHED_ENTRIES: usize = 256;

/// How many loads ahead to ask for a block.
const PREFETCH_DISTANCE: usize = 2;

/// An outer word: its place in the table below, and its number.
pub(super) type Outer = (Place, u32);

pub(super) fn class((place, _): &Outer) -> Class {
    Class { ends: place.ends, bundle: 0, pack: place.shift.into() }
}

pub(super) struct Route {
    pub(super) below: Arc<Layout>,
    pub(super) above: Arc<Layout>,
    pub(super) programs: Arc<[Program; 2]>,
    /// For each word of the window, its place below.
    pub(super) inner: Vec<Place>,
    pub(super) bundles: Bundles<Outer>,
    /// How many lanes of a vector each word has.
    pub(super) spread: usize,
}

impl Route {
    /// A step that is not sliced has only `slice` 0.
    pub(super) fn new(
        step: &Step,
        below: Arc<Layout>,
        programs: Arc<[Program; 2]>,
        spread: usize,
        slice: usize,
    ) -> Self {
        let (window, len) = (step.recipe.window.slots.len(), below.shape.slots.len());
        // Slots are counted round the boundary, from where the step reads its patterns.
        let edge = step.recipe.heading().edge(window);
        let [inner, outer] = [0..window, window..len].map(|Range { start, end }| {
            below.places(step.start + edge, len - edge + start..len - edge + end)
        });
        let mut outer: Vec<Outer> = outer.into_iter().zip(0..).collect();
        if let Some(key) = &step.slice_key {
            let keys = shape::sums_by_word(step.outer_slots(), |slot| key[slot]);
            outer.retain(|&(_, word)| usize::from(keys[word as usize]) % SLICES == slice);
        }
        if below.entries > CACHED_ENTRIES {
            outer.sort_unstable_by_key(|(place, _)| place.address());
        }
        let bundles = Bundles::new(outer, class, LANES / spread, |ends| {
            bundle::depth(&programs[ends % 2], ends)
        });
        let order = bundles.words.iter().map(|&(place, word)| (word, place.ends));
        let above = Arc::new(Layout::of_step(step, order));
        Self { inner, below, above, programs, bundles, spread }
    }

    /// Whether the bundle's registers take so much memory that it needs a frugal program.
    pub(super) fn is_crowded(&self, bundle: &Bundle) -> bool {
        Frame::new(&self.programs[bundle.ends % 2], bundle.ends, 1).len > bundle::MOST_VECTORS
    }

    /// The entries above that some consecutive words fill.
    pub(super) fn entries(&self, words: &[Outer]) -> Range<usize> {
        self.above.group(words[0].1).start..self.above.group(words[words.len() - 1].1).end
    }

    /// How many entries a bundle has in the table below, at most.
    pub(super) fn entries_below(&self, bundle: &Bundle) -> usize {
        let block = |inner: &Place| patterns::count(bundle.ends + usize::from(inner.ends));
        self.bundles.words(bundle).len() * self.inner.iter().map(block).sum::<usize>()
    }

    /// Which word of a pack a lane has.
    #[inline(always)]
    pub(super) fn word_of(&self, lane: usize) -> usize {
        lane >> self.spread.trailing_zeros()
    }
}

/// The planes that share vectors in one run over a table.
pub(super) struct Chunk {
    pub(super) planes: Range<usize>,
    /// For each lane of a vector, its plane. Lanes beyond the chunk repeat the last plane.
    pub(super) plane_of: [usize; LANES],
    pub(super) moduli: [Modulus; LANES],
    pub(super) spread: usize,
}

/// The parts of several chunks, as those of one wider value.
pub(super) fn side_by_side<C, T: Copy, const PARTS: usize, const WIDTH: usize>(
    chunks: impl IntoIterator<Item = C>,
    parts: impl FnMut(C) -> [T; PARTS],
) -> [T; WIDTH] {
    let mut parts = chunks.into_iter().flat_map(parts);
    std::array::from_fn(|_| parts.next().expect("the chunks have that many parts"))
}

/// From the sheets of a gang of chunks.
pub(super) fn sources<'a, const PARTS: usize, const WIDTH: usize>(
    gang: &[Chunk],
    sheets: &'a [Arc<Sheet<PARTS>>],
) -> Sources<'a, WIDTH> {
    let own_sheets = gang.iter().zip(sheets.chunks(gang[0].planes.len()));
    side_by_side(own_sheets, |(chunk, sheets)| chunk.sources(sheets))
}

/// Each part of the first plane of every chunk in a gang, then of their second, and so on.
pub(super) fn interleaved<'a, const PARTS: usize>(
    gang: &[Chunk],
    sheets: &'a mut [Sheet<PARTS>],
) -> SmallVec<&'a mut [u32], LANES> {
    let mut sheets = Vec::from_iter((0..gang[0].planes.len()).cycle().zip(sheets));
    sheets.sort_by_key(|sheet| sheet.0);
    sheets.into_iter().flat_map(|sheet| sheet.1).map(|plane| &mut **plane).collect()
}

impl Chunk {
    pub(super) fn one(&self) -> Vector {
        Vector(self.moduli.map(|modulus| modulus.one))
    }

    /// `sheets` are the chunk's own.
    pub(super) fn sources<'a, const PARTS: usize>(
        &self,
        sheets: &'a [Arc<Sheet<PARTS>>],
    ) -> Sources<'a, PARTS> {
        std::array::from_fn(|part| {
            self.plane_of.map(|plane| &*sheets[plane - self.planes.start][part])
        })
    }

    /// The lanes that hold something of their own in a pack, each with the `offset` of its word.
    pub(super) fn targets(
        &self,
        pack: &[Outer],
        offset: impl Fn(Outer) -> usize,
    ) -> SmallVec<Target, LANES> {
        let mut targets = SmallVec::new();
        for (index, &word) in pack.iter().enumerate() {
            let offset = offset(word);
            targets.extend((0..self.planes.len()).map(|plane| Target {
                lane: index * self.spread + plane,
                plane,
                offset,
            }));
        }
        targets
    }
}

/// Loads a bundle from the table below. Its stores leave the results in their registers.
pub(super) struct Reader<'a, const PARTS: usize> {
    route: &'a Route,
    below: &'a Sources<'a, PARTS>,
    packs: SmallVec<[Place; LANES], 4>,
    /// The loads that are still to be prefetched, if the table is too large to be in the cache.
    later: &'a [u32],
}

impl<'a, const PARTS: usize> Reader<'a, PARTS> {
    pub(super) fn new<'p>(
        route: &'a Route,
        below: &'a Sources<PARTS>,
        packs: impl Iterator<Item = &'p [Outer]>,
    ) -> Self {
        // Lanes beyond a pack repeat its last word.
        let places = |pack: &[Outer]| {
            std::array::from_fn(|lane| pack[route.word_of(lane).min(pack.len() - 1)].0)
        };
        let packs: SmallVec<[Place; LANES], 4> = packs.map(places).collect();
        let loads = &route.programs[usize::from(packs[0][0].ends % 2)].loads;
        let later = loads
            .get(PREFETCH_DISTANCE..)
            .filter(|_| route.below.entries > CACHED_ENTRIES)
            .unwrap_or_default();
        Self { route, below, packs, later }
    }

    /// Blocks are too short for the processor to see them coming.
    #[inline(always)]
    fn prefetch(&self, word: u32) {
        let (inner, layout) = (self.route.inner[word as usize], &*self.route.below);
        let len = patterns::count((self.packs[0][0] + inner).ends.into()).min(PREFETCHED_ENTRIES);
        for pack in &self.packs {
            for (&outer, plane) in pack.iter().zip(&self.below[0]) {
                prefetch(&plane[layout.offset(outer + inner)..][..len]);
            }
        }
    }
}

impl<const PARTS: usize> Ports<PARTS> for Reader<'_, PARTS> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register) {
        let (inner, layout) = (self.route.inner[word as usize], &*self.route.below);
        for (index, pack) in self.packs.iter().enumerate() {
            let mut offsets = [0; LANES];
            for lane in 0..LANES {
                offsets[lane] = layout.offset(pack[lane] + inner);
            }
            kernel.column(register, index, (pack[0] + inner).shift).load(
                kernel.field.simd,
                self.below,
                &offsets,
            );
        }
        if let Some(&next) = self.later.split_off_first() {
            self.prefetch(next);
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, _: Kernel<S, PARTS>, _: u32, _: Register) {}
}

/// Also stores the bundle in its stretch of the table above.
pub(super) struct Streamer<'a, const PARTS: usize> {
    reader: Reader<'a, PARTS>,
    /// Each part of each plane.
    above: Vec<Sink<'a>>,
    /// For each pack, where its lanes' groups start.
    targets: SmallVec<SmallVec<Target, LANES>, 2>,
    /// Where each block starts in such a group.
    blocks: &'a [usize],
}

impl<'a, const PARTS: usize> Streamer<'a, PARTS> {
    pub(super) fn new(
        route: &'a Route,
        chunk: &Chunk,
        bundle: &Bundle,
        below: &'a Sources<PARTS>,
        above: Vec<&'a mut [u32]>,
    ) -> Self {
        let first = route.entries(route.bundles.words(bundle)).start;
        let targets = |pack| chunk.targets(pack, |(_, word)| route.above.group(word).start - first);
        let targets = route.bundles.packs(bundle).map(targets).collect();
        let reader = Reader::new(route, below, route.bundles.packs(bundle));
        let above = above.into_iter().map(sink).collect();
        Self { reader, above, targets, blocks: route.above.blocks(bundle.ends) }
    }
}

impl<const PARTS: usize> Ports<PARTS> for Streamer<'_, PARTS> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register) {
        self.reader.load(kernel, word, register);
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register) {
        for (index, targets) in self.targets.iter().enumerate() {
            kernel.column(register, index, 0).store(
                kernel.field.simd,
                &self.above,
                targets,
                self.blocks[word as usize],
            );
        }
    }
}
