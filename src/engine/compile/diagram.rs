//! A gluing, factored so that it needs no table of pattern pairs.
//!
//! Each entry of the operand is a diagram between the run's loose ends and the new ones. It ties
//! some of the former together, passes the rest through, and adds strands among the latter:
//!
//! ```text
//!     ╰─╯ │ │ ╰─╯     new ends      cups: additions only, shared by all entries with this half
//!         │ │                       one multiplication for each entry
//!     │ ╭───╮ │       old ends      caps: additions only, shared by all entries with this half
//! ```
//!
//! A half is a string of brackets in which each `(` left open passes through. Undoing its last
//! `)` gives a half with one strand fewer, so halves form a tree and each costs one cap or cup.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::action::{Entries, Gluing};
use crate::engine::patterns::{self, Mates, Patterns, low_bits};
use crate::engine::shape::{self, Shape};

pub(super) struct Half {
    pub(super) word: usize,
    /// The half with one strand fewer, and where among its through strands that one goes.
    pub(super) parent: Option<(usize, u8)>,
}

/// Each half comes after its parent.
#[derive(Default)]
pub(super) struct Halves {
    pub(super) list: Vec<Half>,
    known: FxHashMap<(usize, u64), usize>,
}

impl Halves {
    /// Recurses once for each strand, and so never deeply.
    pub(super) fn find(&mut self, word: usize, bits: u64, ends: usize) -> usize {
        if let Some(&known) = self.known.get(&(word, bits)) {
            return known;
        }
        let parent = last_cap(bits, ends).map(|(undone, at)| (self.find(word, undone, ends), at));
        self.known.insert((word, bits), self.list.len());
        self.list.push(Half { word, parent });
        self.list.len() - 1
    }
}

/// The string without the strand that is tied last, and the position of that cap. Strands that go
/// round the circle, as they may past a buried tip, are tied after all others.
fn last_cap(bits: u64, ends: usize) -> Option<(u64, u8)> {
    let (mut open, mut last, mut last_around) = (0, None, None);
    for end in 0..ends {
        if bits >> end & 1 == 1 {
            open += 1;
        } else if open > 0 {
            open -= 1;
            last = Some((end, open));
        } else {
            last_around = Some(end);
        }
    }
    let through = 2 * bits.count_ones() as usize - ends;
    let around = last_around.map(|end| (end, through as u8 + 1));
    around.or(last).map(|(end, at)| (bits | 1 << end, at))
}

/// A pattern's first `glued` ends as the other region sees them, backwards, and its other ends.
pub(super) fn split(bits: u64, ends: usize, glued: usize) -> [u64; 2] {
    let mates = Mates::of(bits, ends).0;
    let through =
        |end: usize| (end < glued) != ((mates[end] as usize) < glued) || mates[end] as usize == end;
    let through: u64 = (0..ends).map(|end| u64::from(through(end)) << end).sum();
    let facing = ((!bits | through) & low_bits(glued)).reverse_bits();
    [facing.unbounded_shr(64 - glued as u32), (bits | through) >> glued]
}

/// The number of halves on a run of a window's slots. Also the entries of all the blocks that those
/// with a strand and at most `most_through` through strands stand for, with `outer` slots more.
pub(super) fn bulk(
    window: &Shape,
    run: Range<usize>,
    most_through: usize,
    outer: usize,
) -> [f64; 2] {
    let mut around = window.clone();
    around.slots.drain(run.clone());
    let block = |through| {
        around
            .entries_with(outer + through)
            .max(around.entries_with(outer.saturating_sub(1) + through))
    };
    let (mut halves, mut entries) = (0.0, 0.0);
    for (ends, words) in shape::words_by_ends(&window.slots[run]).into_iter().enumerate() {
        let (mut fewer, mut binomial) = (0.0, 1.0);
        for strands in 0..=ends / 2 {
            let (count, through) = (words * (binomial - fewer), ends - 2 * strands);
            halves += count;
            entries +=
                if strands > 0 && through <= most_through { count * block(through) } else { 0.0 };
            (fewer, binomial) =
                (binomial, binomial * (ends - strands) as f64 / (strands + 1) as f64);
        }
    }
    [halves, entries]
}

/// `new += old × weight`, between two halves.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub(super) new: u32,
    pub(super) old: u32,
    /// Which of the operand's weights; `None` for one.
    pub(super) weight: Option<u32>,
}

pub(super) struct Diagrams {
    pub(super) old: Halves,
    pub(super) new: Halves,
    /// Sorted by their new half.
    pub(super) products: Vec<Product>,
    pub(super) weights: u32,
}

/// One word of the run that goes with a given word of the operand.
#[derive(Clone, Copy, Default)]
struct Meeting {
    word: usize,
    /// The operand's loose ends that are tied to loose ends of the run.
    glued: usize,
    /// At the first and the last vertex, if it is kept: our letter, theirs, and the new one.
    corners: [[u8; 3]; 2],
}

impl Diagrams {
    pub(super) fn new(gluing: &Gluing, patterns: &Patterns) -> Self {
        let run = &gluing.run;
        let (old, new, products) = Default::default();
        let mut diagrams = Self { old, new, products, weights: 0 };
        let own = &gluing.operand[run.len()..];
        let own_ends = shape::ends_by_word(own);
        let last_letters = gluing.kept[1].map_or(1, |slot| slot as usize);
        let mut splits: FxHashMap<_, Vec<[u64; 2]>> = FxHashMap::default();
        let mut entry = 0;
        for (word, shared_ends) in
            shape::ends_by_word(&gluing.operand[..run.len()]).into_iter().enumerate()
        {
            let meetings = meetings(gluing, word);
            for (own_word, own_ends) in own_ends.iter().enumerate() {
                let ends = usize::from(shared_ends + own_ends);
                if ends % 2 == 1 {
                    continue;
                }
                for &Meeting { word, glued, corners: [first, last] } in &meetings {
                    let new_word = first[2] as usize * shape::word_count(own) + own_word;
                    let new_word = new_word * last_letters + last[2] as usize;
                    // The operand's first end, if it stays loose, comes last on the new boundary.
                    let shift = usize::from(last[1..] == [1, 1]);
                    let halves = splits.entry((ends, glued, shift)).or_insert_with(|| {
                        let rotated = |&bits| patterns::rotated(bits, ends, shift);
                        patterns
                            .all(ends)
                            .iter()
                            .map(|bits| split(rotated(bits), ends, glued))
                            .collect()
                    });
                    // Our own loose end at a kept vertex passes straight through.
                    let [left, right] = [first, last].map(|corner| u64::from(corner == [1, 0, 1]));
                    let framed = |bits: u64, ends: usize| {
                        ((bits | right << ends) << left | left, ends + (left + right) as usize)
                    };
                    for (entry, &[old, new]) in (entry..).zip(&*halves) {
                        let (old, new) = (framed(old, glued), framed(new, ends - glued));
                        diagrams.add(gluing.entries, entry, (word, old), (new_word, new));
                    }
                }
                entry += patterns::count(ends) as u32;
            }
        }
        diagrams.weights = match gluing.entries {
            Entries::Table => entry,
            Entries::Edge { weighted, .. } => weighted.into(),
            Entries::Pendant => 0,
        };
        diagrams.products.sort_by_key(|product| product.new);
        diagrams
    }

    fn add(
        &mut self,
        entries: Entries,
        entry: u32,
        old: (usize, (u64, usize)),
        new: (usize, (u64, usize)),
    ) {
        let weight = match (entries, entry) {
            (Entries::Table, _) => Some(entry),
            (Entries::Edge { compulsory: true, .. }, 0) => return,
            (Entries::Edge { weighted: true, .. }, 1) => Some(0),
            _ => None,
        };
        let old = self.old.find(old.0, old.1.0, old.1.1) as u32;
        let new = self.new.find(new.0, new.1.0, new.1.1) as u32;
        self.products.push(Product { new, old, weight });
    }
}

/// The words of the run that go with one word of the operand's shared slots.
fn meetings(gluing: &Gluing, mut their_word: usize) -> Vec<Meeting> {
    let run = &gluing.run;
    let mut meetings = vec![Meeting::default()];
    let their_slots = gluing.operand[..run.len()].iter().rev();
    for (place, (&slot, &their_slot)) in run.iter().zip(their_slots).enumerate() {
        let theirs = (their_word % their_slot as usize) as u8;
        their_word /= their_slot as usize;
        let corner = [0, run.len() - 1]
            .iter()
            .zip(gluing.kept)
            .position(|(&at, kept)| at == place && kept.is_some());
        for index in 0..meetings.len() {
            let before = meetings[index];
            let mut longer = slot.letters().filter_map(|ours| {
                let mut meeting =
                    Meeting { word: before.word * slot as usize + ours as usize, ..before };
                let letter = gluing.rules[place].letter(ours, theirs)?;
                meeting.glued += usize::from(ours == 1 && theirs == 1);
                corner.inspect(|&corner| meeting.corners[corner] = [ours, theirs, letter]);
                Some(meeting)
            });
            let Some(first) = longer.next() else { return Vec::new() };
            meetings[index] = first;
            meetings.extend(longer);
        }
    }
    meetings
}
