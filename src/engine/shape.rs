//! What a table is indexed by. A state is a *word*, with one letter for each slot on the boundary,
//! and a link pattern of the word's loose ends.

use smallvec::SmallVec;

use super::patterns;

/// A place on a boundary. Its letters run below its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    /// A pendant's tip, which is always a loose end.
    Tip = 1,
    /// A vertex with one edge on either side: letter 1 is a loose end, and 0 is none.
    Binary = 2,
    /// A vertex with two edges on both sides: the letter is the number of path edges inside.
    Ternary = 3,
}

pub(super) type Slots = SmallVec<Slot, 16>;

impl Slot {
    pub(super) fn letters(self) -> std::ops::Range<u8> {
        0..self as u8
    }

    pub(super) fn ends(self, letter: u8) -> u8 {
        u8::from(self == Self::Tip || letter == 1)
    }
}

/// Words are numbered with the first slot as the most significant digit.
pub(super) fn word_count(slots: &[Slot]) -> usize {
    slots.iter().fold(1, |words, &slot| words.saturating_mul(slot as usize))
}

/// The number of loose ends of each word.
pub(super) fn ends_by_word(slots: &[Slot]) -> Vec<u8> {
    sums_by_word(slots, |_| 1)
}

/// For each word, the sum of the `value` of each slot that is a loose end.
pub(super) fn sums_by_word(slots: &[Slot], value: impl Fn(usize) -> u8) -> Vec<u8> {
    let mut sums = Vec::with_capacity(word_count(slots));
    sums.push(0);
    for (index, &slot) in slots.iter().enumerate().rev() {
        let (later, value) = (sums.len(), value(index));
        for letter in slot.letters().skip(1) {
            (0..later).for_each(|word| sums.push(sums[word] + value * slot.ends(letter)));
        }
        sums[..later].iter_mut().for_each(|sum| *sum += value * slot.ends(0));
    }
    sums
}

/// How many words have no loose end, one, two and so on.
pub(super) fn words_by_ends(slots: &[Slot]) -> SmallVec<f64, 24> {
    count_by_ends(slots.iter().map(|&slot| [f64::from(slot as u8 - 1), 1.0]))
}

/// The same, from each slot's number of ways to be no loose end and to be one.
pub(super) fn count_by_ends(slots: impl ExactSizeIterator<Item = [f64; 2]>) -> SmallVec<f64, 24> {
    let mut words = smallvec::from_elem(0.0, slots.len() + 1);
    words[0] = 1.0;
    for (done, [tight, loose]) in slots.enumerate() {
        for ends in (0..=done).rev() {
            words[ends + 1] += words[ends] * loose;
            words[ends] *= tight;
        }
    }
    words
}

/// The tips that a region holds but that are no slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Hidden {
    #[default]
    None,
    /// One, which is walled in. Any of the loose ends may be its strand.
    Buried,
    /// Both, tied together. The path has become a loop, which is finished when no end is loose.
    Tied,
}

/// The slots round a boundary.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) slots: Slots,
    pub(super) hidden: Hidden,
}

impl Shape {
    /// The entries under a word: its link patterns, if its number of ends is possible at all.
    pub(super) fn block_len(&self, ends: usize) -> usize {
        let is_odd = self.hidden == Hidden::Buried;
        if (ends % 2 == 1) == is_odd { patterns::count(ends) } else { 0 }
    }

    /// The most loose ends that a word can have.
    pub(super) fn most_ends(&self) -> usize {
        self.slots.len() - usize::from(self.block_len(self.slots.len()) == 0)
    }

    pub(super) fn entries(&self) -> f64 {
        self.entries_with(0)
    }

    /// The entries under these slots if the rest of a larger boundary has `more_ends`.
    pub(super) fn entries_with(&self, more_ends: usize) -> f64 {
        let words = words_by_ends(&self.slots);
        words.iter().zip(more_ends..).map(|(words, ends)| words * self.block_len(ends) as f64).sum()
    }

    /// The same boundary, from slot `start` on.
    pub(super) fn rotated(&self, start: usize) -> Self {
        let mut shape = self.clone();
        shape.slots.rotate_left(start);
        shape
    }
}
