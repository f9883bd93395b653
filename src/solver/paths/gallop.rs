//! A search that begins with short strides from one end, and bisects once it has overshot.

use crate::error::Result;

/// The first probe skips `front` places, or more if that would leave over `back` behind it.
#[derive(Clone, Copy)]
pub(super) struct Gallop {
    front: usize,
    back: usize,
}

impl Gallop {
    /// Tries the last place, and then halves the rest.
    pub(super) const BISECT: Self = Self::after(usize::MAX);
    /// Tries the last place, and then ever earlier ones.
    pub(super) const BACKWARDS: Self = Self { back: 0, ..Self::BISECT };

    pub(super) const fn after(places: usize) -> Self {
        Self { front: places, back: usize::MAX }
    }

    /// The place of the first item at which `probe` finds something, as it does at all later ones.
    pub(super) fn earliest<T: Copy, R>(
        self,
        items: &[T],
        mut probe: impl FnMut(T) -> Result<Option<R>>,
    ) -> Result<Option<(usize, R)>> {
        let Self { mut front, mut back } = self;
        let (mut unknown, mut earliest) = (0..items.len(), None);
        while !unknown.is_empty() {
            let furthest = if earliest.is_some() { unknown.len() / 2 } else { unknown.len() - 1 };
            let skipped = front.min(furthest);
            let place = (unknown.start + skipped).max((unknown.end - 1).saturating_sub(back));
            (front, back) = (3 * skipped + 1, back.saturating_add(1).saturating_mul(3));
            match probe(items[place])? {
                Some(found) => (unknown.end, earliest) = (place, Some((place, found))),
                None => unknown.start = place + 1,
            }
        }
        Ok(earliest)
    }
}

#[test]
fn every_gallop_finds_the_earliest_place() {
    let items = Vec::from_iter(0..40);
    for gallop in [Gallop::BISECT, Gallop::BACKWARDS, Gallop::after(0), Gallop::after(17)] {
        for first in 0..=40 {
            let found = gallop.earliest(&items, |item| Ok((item >= first).then_some(item)));
            assert_eq!(found.unwrap(), (first < 40).then_some((first, first)));
        }
    }
}
