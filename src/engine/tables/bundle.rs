//! Sorts words into packs, which share a vector, and packs into bundles, which share a run.

use std::ops::Range;

use super::kernel::Frame;
use crate::engine::compile::Program;

/// Registers of this many vectors in all stay in the second-level cache.
const SNUG_VECTORS: usize = 1 << 12;
/// More than that is still better than blocks of only a few vectors, up to this many.
pub(super) const MOST_VECTORS: usize = 1 << 16;
const SHORT_BLOCK: usize = 16;
/// What a bundle of the closing holds of one table, over all planes.
pub(super) const CLOSING_VECTORS: usize = 1 << 13;

/// What words must have in common to share a bundle, and to share a pack too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    pub(super) ends: u8,
    pub(super) bundle: u8,
    pub(super) pack: u16,
}

/// Packs with the same number of loose ends.
pub(super) struct Bundle {
    pub(super) ends: usize,
    pub(super) packs: Range<usize>,
}

/// Where a word is in a bundle.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub(super) pack: usize,
    pub(super) place: usize,
}

pub(super) struct Bundles<T> {
    /// Those with the most ends come first: the longest tasks should start first.
    pub(super) words: Vec<T>,
    packs: Vec<Range<usize>>,
    pub(super) list: Vec<Bundle>,
}

impl<T: Copy> Bundles<T> {
    pub(super) fn new(
        mut words: Vec<T>,
        class: impl Fn(&T) -> Class,
        words_per_pack: usize,
        depth: impl Fn(usize) -> usize,
    ) -> Self {
        words.sort_by_key(|word| std::cmp::Reverse(class(word)));
        let (mut packs, mut list, mut first) = (Vec::new(), Vec::new(), 0);
        let of_bundle = |word: &T| Class { pack: 0, ..class(word) };
        for alike in words.chunk_by(|one, other| of_bundle(one) == of_bundle(other)) {
            let first_pack = packs.len();
            for class in alike.chunk_by(|one, other| class(one) == class(other)) {
                for pack in class.chunks(words_per_pack) {
                    packs.push(first..first + pack.len());
                    first += pack.len();
                }
            }
            let (ends, count) = (usize::from(class(&alike[0]).ends), packs.len() - first_pack);
            let depth = count.div_ceil(count.div_ceil(depth(ends)));
            let starts = (first_pack..packs.len()).step_by(depth);
            list.extend(
                starts.map(|start| Bundle { ends, packs: start..packs.len().min(start + depth) }),
            );
        }
        Self { words, packs, list }
    }

    pub(super) fn packs(&self, bundle: &Bundle) -> impl Iterator<Item = &[T]> {
        self.packs[bundle.packs.clone()].iter().map(|pack| &self.words[pack.clone()])
    }

    pub(super) fn seats(&self, bundle: &Bundle) -> impl Iterator<Item = (Seat, &T)> {
        let packs = self.packs(bundle).enumerate();
        packs.flat_map(|(pack, words)| (0..).map(move |place| Seat { pack, place }).zip(words))
    }

    pub(super) fn words(&self, bundle: &Bundle) -> &[T] {
        &self.words[self.packs[bundle.packs.start].start..self.packs[bundle.packs.end - 1].end]
    }
}

/// How many packs to run at once.
pub(super) fn depth(program: &Program, outer_ends: usize) -> usize {
    let registers: u32 = program.registers.iter().sum();
    let vectors = (SHORT_BLOCK * registers as usize).clamp(SNUG_VECTORS, MOST_VECTORS);
    (vectors / Frame::new(program, outer_ends, 1).len.max(1)).max(1)
}
