//! Where each entry of a table lies.
//!
//! A table is laid out by the step that wrote it: a *group* for each word of the slots outside
//! that step's window, in it a *block* for each word of the window, and in that one entry for each
//! link pattern. The step's [`Heading`] orders the blocks and says where patterns begin. The next
//! step has another window, and finds its blocks by adding the [`Place`] of its outer word to that
//! of its window's word.

use std::ops::{Add, Range};
use std::sync::OnceLock;

use super::vector::LANES;
use crate::engine::compile::{Heading, Step};
use crate::engine::patterns::Patterns;
use crate::engine::shape::{self, Shape};

const ABSENT: (usize, usize) = (usize::MAX, 0);

/// What some letters of a word contribute to finding its block.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    group: u32,
    block: u32,
    pub(super) ends: u8,
    /// The loose ends that the table's patterns have before the reader's first slot.
    pub(super) shift: u8,
    /// The loose ends at dark vertices.
    dark: u8,
}

impl Place {
    /// All ones if the word's entries are odd.
    pub(super) fn parity(self) -> u32 {
        u32::from(self.dark % 2).wrapping_neg()
    }

    /// In this order, neighbours with as many ends have their blocks side by side.
    pub(super) fn address(self) -> (u32, u32) {
        (self.group, self.block)
    }
}

impl Add for Place {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            group: self.group + other.group,
            block: self.block + other.block,
            ends: self.ends + other.ends,
            shift: self.shift + other.shift,
            dark: self.dark + other.dark,
        }
    }
}

pub(super) struct Layout {
    pub(super) shape: Shape,
    window_len: usize,
    /// The slot from which patterns are read.
    edge: usize,
    /// The window's words in the order of their blocks, each with its ends.
    block_order: Vec<(u32, u8)>,
    /// The number by which readers know the first slot.
    origin: usize,
    /// A bit for each slot as readers number them, if its vertex is dark.
    dark_slots: u64,
    parities: OnceLock<Vec<u32>>,
    /// For each outer word, where its group starts, and where its row of `blocks` does.
    groups: Vec<(usize, usize)>,
    /// For each number of outer ends, where each block starts in a group, and where the last ends.
    blocks: Vec<usize>,
    pub(super) entries: usize,
    /// The entries of the slab that each plane takes, if any.
    pub(super) slab: Option<usize>,
}

impl Layout {
    /// Groups lie in the `order` of these outer words, each given with its number of ends. A slice
    /// of a table lacks some.
    pub(super) fn of_step(step: &Step, order: impl Iterator<Item = (u32, u8)>) -> Self {
        let layout = Self::new(step.shape.clone(), step.window_len, step.recipe.heading(), order);
        Self {
            origin: step.origin,
            dark_slots: step.dark_slots,
            slab: step.slab.map(|entries| entries as usize),
            ..layout
        }
    }

    /// Of the empty region, whose one entry is one.
    pub(super) fn empty() -> Self {
        Self::new(Shape::default(), 0, Heading::default(), [(0, 0)].into_iter())
    }

    fn new(
        shape: Shape,
        window_len: usize,
        heading: Heading,
        order: impl Iterator<Item = (u32, u8)>,
    ) -> Self {
        let window = heading.block_order(&shape.slots[..window_len]);
        let mut blocks = vec![0; (shape.slots.len() - window_len + 1) * (window.len() + 1)];
        for (outer_ends, row) in blocks.chunks_mut(window.len() + 1).enumerate() {
            let mut start = 0;
            for &(word, ends) in &window {
                row[word as usize] = start;
                start += shape.block_len(outer_ends + usize::from(ends));
            }
            row[window.len()] = start;
        }
        let (mut groups, mut entries) =
            (vec![ABSENT; shape::word_count(&shape.slots[window_len..])], 0);
        for (word, ends) in order {
            let row = usize::from(ends) * (window.len() + 1);
            groups[word as usize] = (entries, row);
            entries += blocks[row + window.len()];
        }
        Self {
            shape,
            window_len,
            edge: heading.edge(window_len),
            block_order: window,
            origin: 0,
            dark_slots: 0,
            parities: OnceLock::new(),
            groups,
            blocks,
            entries,
            slab: None,
        }
    }

    /// Where the block of a word of this layout's own window starts in the group of an outer word.
    #[inline]
    pub(super) fn start(&self, group: u32, block: u32) -> usize {
        let (start, row) = self.groups[group as usize];
        start + self.blocks[row + block as usize]
    }

    /// The entries of an outer word. A row of `blocks` ends with their number.
    pub(super) fn group(&self, group: u32) -> Range<usize> {
        self.groups[group as usize].0..self.start(group, self.block_order.len() as u32)
    }

    #[inline]
    pub(super) fn offset(&self, place: Place) -> usize {
        self.start(place.group, place.block)
    }

    pub(super) fn holds(&self, place: Place) -> bool {
        self.groups[place.group as usize] != ABSENT
    }

    pub(super) fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// The entries of each block of these groups that has any.
    pub(super) fn block_ranges(&self, groups: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let of_group = move |group: u32| {
            let starts = self.block_order.iter().map(move |&(word, _)| self.start(group, word));
            let ends = starts.clone().skip(1).chain([self.group(group).end]);
            starts.zip(ends).map(|(start, end)| start..end)
        };
        (groups.start as u32..groups.end as u32)
            .flat_map(of_group)
            .filter(|block| !block.is_empty())
    }

    /// Where each block starts in a group with so many outer ends.
    pub(super) fn blocks(&self, outer_ends: usize) -> &[usize] {
        &self.blocks[outer_ends * (self.block_order.len() + 1)..]
    }

    /// The place of each letter of one slot, for a reader who starts at slot `start`.
    pub(super) fn letters(&self, start: usize, slot: usize) -> impl Iterator<Item = Place> + Clone {
        let slots = &self.shape.slots;
        let first = (start + slots.len() - self.origin) % slots.len();
        let index = (first + slot) % slots.len();
        let [group, block] = [self.window_len..slots.len(), 0..self.window_len].map(|part| {
            if part.contains(&index) {
                shape::word_count(&slots[index + 1..part.end]) as u32
            } else {
                0
            }
        });
        let from_edge = |index: usize| (index + slots.len() - self.edge) % slots.len();
        let is_dark = self.dark_slots >> ((start + slot) % slots.len()) & 1 == 1;
        let (slot, is_before) = (slots[index], from_edge(index) < from_edge(first));
        slot.letters().map(move |letter| {
            let (ends, letter) = (slot.ends(letter), u32::from(letter));
            Place {
                group: group * letter,
                block: block * letter,
                ends,
                shift: ends * u8::from(is_before),
                dark: ends * u8::from(is_dark),
            }
        })
    }

    /// The place of each word of some slots, for a reader who starts at slot `start`.
    pub(super) fn places(&self, start: usize, slots: Range<usize>) -> Vec<Place> {
        let mut places = Vec::with_capacity(1 << slots.len());
        places.push(Place::default());
        for slot in slots.rev() {
            let (mut letters, later) = (self.letters(start, slot), places.len());
            let first = letters.next().unwrap_or_default();
            letters
                .for_each(|letter| (0..later).for_each(|word| places.push(places[word] + letter)));
            places[..later].iter_mut().for_each(|place| *place = *place + first);
        }
        places
    }

    /// For each entry and those that fill its vector, all ones if it is odd. Empty if none can be.
    pub(super) fn parities(&self) -> &[u32] {
        let of_entries = || {
            let mut parities = vec![0; self.row_len()];
            for place in self.places(0, 0..self.shape.slots.len()) {
                if self.holds(place) {
                    let len = self.shape.block_len(place.ends.into());
                    parities[self.offset(place)..][..len].fill(place.parity());
                }
            }
            parities
        };
        if self.dark_slots == 0 { &[] } else { self.parities.get_or_init(of_entries) }
    }

    /// The entries in whole vectors, and at least one.
    pub(super) fn row_len(&self) -> usize {
        self.entries.max(1).next_multiple_of(LANES)
    }

    /// Where each entry lies, in the order of a reader who starts at slot `start`.
    pub(super) fn reading_order(&self, start: usize, patterns: &Patterns) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.entries);
        for place in self.places(start, 0..self.shape.slots.len()) {
            let (first, len) = (order.len(), self.shape.block_len(place.ends.into()));
            if len > 0 {
                order.resize(first + len, 0);
                let rotation = patterns.rotation(place.ends.into(), place.shift.into());
                (self.offset(place)..)
                    .zip(rotation)
                    .for_each(|(entry, &to)| order[first + to as usize] = entry);
            }
        }
        order
    }
}
