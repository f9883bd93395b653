//! The words of the last two tables that go together.

use super::layout::{Layout, Place};
use crate::engine::compile::Closing;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) places: [Place; 2],
    /// Whether it also stands for the pair with the two sides exchanged.
    pub(super) counts_twice: bool,
}

impl Pair {
    /// Pairs of one class can share a vector.
    pub(super) fn class(&self) -> (u8, u16) {
        let [one, other] = self.places;
        let shifts = u16::from(one.shift) << 7 | u16::from(other.shift);
        (one.ends, u16::from(self.counts_twice) << 15 | shifts)
    }
}

/// Every two words that the rules allow. If the sides may be exchanged, half of them are enough.
pub(super) fn pairs(closing: &Closing, layouts: [&Layout; 2]) -> Vec<Pair> {
    let slots = layouts[0].shape.slots.len();
    let letters = |side: usize, slot| layouts[side].letters(closing.starts[side], slot).zip(0..);
    let lengthen = |pairs: Vec<[Place; 2]>, slot: usize| {
        let mut longer = Vec::new();
        for (ours, our_letter) in letters(0, slot) {
            for (theirs, their_letter) in letters(1, closing.facing_slot(slot)) {
                let rule = closing.rules.get(slot);
                if rule.is_none_or(|rule| rule.letter(our_letter, their_letter).is_some()) {
                    longer.extend(pairs.iter().map(|pair| [pair[0] + ours, pair[1] + theirs]));
                }
            }
        }
        longer
    };
    let [firsts, seconds] = [0..slots / 2, slots / 2..slots]
        .map(|slots| slots.fold(vec![Default::default()], lengthen));
    let mut pairs = Vec::new();
    for first in &firsts {
        for second in &seconds {
            let places = [first[0] + second[0], first[1] + second[1]];
            let is_held = |side: usize| layouts[side].holds(places[side]);
            if layouts[0].shape.block_len(places[0].ends.into()) > 0 && is_held(0) && is_held(1) {
                let order = layouts[0].offset(places[0]).cmp(&layouts[1].offset(places[1]));
                let pair = Pair { places, counts_twice: closing.is_symmetric && order.is_lt() };
                pairs.extend((!closing.is_symmetric || order.is_le()).then_some(pair));
            }
        }
    }
    pairs
}
