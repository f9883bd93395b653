//! The words of the last two tables that go together.

use std::ops::Add;

use super::bundle::Class;
use super::layout::{Layout, Place};
use crate::engine::compile::{Closing, Sight};

#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    pub(super) places: [Place; 2],
    /// The loose ends between the two sides' starts.
    apart: u8,
    /// Whether it also stands for the pair with the two sides exchanged.
    pub(super) counts_twice: bool,
}

impl Pair {
    pub(super) fn class(&self) -> Class {
        let [one, other] = self.places;
        let shifts = u16::from(one.shift) << 7 | u16::from(other.shift);
        let pack = u16::from(self.counts_twice) << 15 | shifts;
        Class { ends: one.ends, bundle: self.apart, pack }
    }

    pub(super) fn sight(&self, side: usize) -> Sight {
        let [ours, theirs] = [side, 1 - side].map(|side| self.places[side].ends.into());
        Sight { ours, theirs, apart: self.apart.into() }
    }
}

/// Both pairs' letters together.
impl Add for Pair {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let places = [0, 1].map(|side| self.places[side] + other.places[side]);
        Self { places, apart: self.apart + other.apart, ..self }
    }
}

/// Every two words that the rules allow. If the sides may be exchanged, half of them are enough.
pub(super) fn pairs(closing: &Closing, layouts: [&Layout; 2]) -> Vec<Pair> {
    let vertices = closing.rules.len();
    let letters = |side: usize, slot| layouts[side].letters(closing.starts[side], slot).zip(0..);
    let lengthen = |pairs: Vec<Pair>, slot: usize| {
        let mut longer = Vec::new();
        for (ours, our_letter) in letters(0, slot) {
            for (theirs, their_letter) in letters(1, closing.facing_slot(slot)) {
                if closing.rules[slot].letter(our_letter, their_letter).is_some() {
                    let apart = ours.ends * u8::from(slot < closing.apart);
                    let letter = Pair { places: [ours, theirs], apart, counts_twice: false };
                    longer.extend(pairs.iter().map(|&pair| pair + letter));
                }
            }
        }
        longer
    };
    let tip = |side: usize| {
        layouts[side].places(closing.starts[side], vertices..layouts[side].shape.slots.len())[0]
    };
    let firsts = (0..vertices / 2).fold(vec![Pair::default()], lengthen);
    let tips = Pair { places: [0, 1].map(tip), ..Pair::default() };
    let seconds = (vertices / 2..vertices).fold(vec![tips], lengthen);
    let mut pairs = Vec::new();
    for &first in &firsts {
        for &second in &seconds {
            let pair @ Pair { places, .. } = first + second;
            let is_held = |side: usize| layouts[side].holds(places[side]);
            if layouts[0].shape.block_len(places[0].ends.into()) > 0 && is_held(0) && is_held(1) {
                let order = layouts[0].offset(places[0]).cmp(&layouts[1].offset(places[1]));
                let pair = Pair { counts_twice: closing.is_symmetric && order.is_lt(), ..pair };
                pairs.extend((!closing.is_symmetric || order.is_le()).then_some(pair));
            }
        }
    }
    pairs
}
