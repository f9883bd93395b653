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
    through: u8,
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
        self.list.push(Half {
            word,
            through: (2 * bits.count_ones() as usize - ends) as u8,
            parent,
        });
        self.list.len() - 1
    }
}

/// The string without the strand that is tied last, and the position of that cap. Strands that go
/// round the circle, as they may past a buried tip, are tied after all others.
pub(super) fn last_cap(bits: u64, ends: usize) -> Option<(u64, u8)> {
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
    /// Those of one new half stand together, and so do those of halves with equal blocks.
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
    pays_toll: bool,
}

/// How the patterns of one block of the operand are cut in two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cut {
    ends: usize,
    glued: usize,
    /// Whether the operand's first end stays loose, and so comes last on the new boundary.
    turned: bool,
    /// Whether our own loose end passes straight through the first and the last vertex.
    passing: [bool; 2],
}

impl Cut {
    /// For each pattern, its old and its new half, each with its number of ends.
    fn halves(self, patterns: &Patterns) -> Vec<[(u64, usize); 2]> {
        let [left, right] = self.passing.map(u64::from);
        let framed = |bits: u64, ends: usize| {
            ((bits | right << ends) << left | left, ends + (left + right) as usize)
        };
        let halves = |&bits: &u64| {
            let bits = if self.turned { patterns::rotated(bits, self.ends, 1) } else { bits };
            let [old, new] = split(bits, self.ends, self.glued);
            [framed(old, self.glued), framed(new, self.ends - self.glued)]
        };
        patterns.all(self.ends).iter().map(halves).collect()
    }
}

impl Diagrams {
    pub(super) fn new(gluing: &Gluing, patterns: &Patterns) -> Self {
        let (shared, own) = gluing.operand.split_at(gluing.run.len());
        let own_ends = shape::ends_by_word(own);
        let last_letters = gluing.kept[1].map_or(1, |slot| slot as usize);
        let (mut halves, mut products, mut entry) = (<[Halves; 2]>::default(), Vec::new(), 0);
        // Many blocks have the same halves on one side, so those are looked up once for all.
        let (mut cuts, mut lists, mut found) =
            (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for (word, shared_ends) in shape::ends_by_word(shared).into_iter().enumerate() {
            let meetings = meetings(gluing, word);
            let blocks = own_ends.iter().map(|own_ends| usize::from(shared_ends + own_ends));
            for (own_word, ends) in blocks.enumerate().filter(|block| block.1 % 2 == 0) {
                for &Meeting { word, glued, corners, pays_toll } in &meetings {
                    let new_word = corners[0][2] as usize * own_ends.len() + own_word;
                    let words = [word, new_word * last_letters + corners[1][2] as usize];
                    let (turned, passing) =
                        (corners[1][1..] == [1, 1], corners.map(|letters| letters == [1, 0, 1]));
                    let cut = Cut { ends, glued, turned, passing };
                    let [old, new] = [0, 1].map(|side| {
                        *lists.entry((side, words[side], cut)).or_insert_with(|| {
                            let patterns = cuts.entry(cut).or_insert_with(|| cut.halves(patterns));
                            let find = |both: &[(u64, usize); 2]| {
                                halves[side].find(words[side], both[side].0, both[side].1) as u32
                            };
                            found.extend(patterns.iter().map(find));
                            found.len() - patterns.len()
                        })
                    });
                    let pairs = (entry..)
                        .zip(found[old..].iter().zip(&found[new..]))
                        .take(patterns::count(ends));
                    products.extend(pairs.filter_map(|(entry, (&old, &new))| {
                        Some(Product { new, old, weight: gluing.entries.weight(entry, pays_toll)? })
                    }));
                }
                entry += patterns::count(ends) as u32;
            }
        }
        let weights = match gluing.entries {
            Entries::Table => entry,
            Entries::Edge { weighted, toll_at, .. } => {
                u32::from(weighted) + u32::from(toll_at.is_some())
            }
            Entries::Pendant => 0,
        };
        let [old, new] = halves;
        Self { products: sorted(&products, &new.list), old, new, weights }
    }
}

/// A counting sort.
fn sorted(products: &[Product], halves: &[Half]) -> Vec<Product> {
    let mut next = vec![0; halves.len()];
    products.iter().for_each(|product| next[product.new as usize] += 1);
    let mut order: Vec<usize> = (0..halves.len()).collect();
    order.sort_by_key(|&half| halves[half].through);
    order.into_iter().fold(0, |start, half| start + std::mem::replace(&mut next[half], start));
    let mut sorted = products.to_vec();
    for &product in products {
        sorted[next[product.new as usize]] = product;
        next[product.new as usize] += 1;
    }
    sorted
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
                meeting.pays_toll |= ours == 0 && gluing.entries.toll_at() == Some(place);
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
