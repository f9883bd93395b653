//! Chooses the last steps of each half that a total makes in slices.
//!
//! ```text
//!   first half, whole ──step──▶ slice ──step──▶ slice ─┐
//!                                                      ├─ closing     for each slice in turn
//!  second half, whole ──────────────────step──▶ slice ─┘
//! ```
//!
//! Two words meet in the closing only if they have their loose ends at the same vertices. So a key
//! that is made from the loose ends outside these steps' windows cuts all their tables alike, and
//! the tables that grow at the very end are never held whole.

use super::closing::Closing;
use super::step::Step;

/// With a prime number of them, slices are of about one size.
pub(crate) const SLICES: usize = 11;
/// With their negatives, these are all the remainders but 0, so their sums spread evenly.
const KEY_VALUES: [u8; 5] = [1, 2, 4, 3, 5];
/// The most of a table that one slice holds, if its key has at least so many slots.
pub(super) const SLICE_SHARE: f64 = 0.15;
const LEAST_KEY_SLOTS: usize = 6;
/// Each slice fetches the operands anew, so they may be only this share of the table.
const OPERAND_SHARE: f64 = 1e-3;

/// A step that could be sliced if those after it are.
struct Candidate {
    index: usize,
    /// For each vertex of the closing, its outer slot, unless this or a later step changes it.
    outer: Vec<Option<usize>>,
}

/// Whether enough slots for a key are sure to lie outside the windows of two last steps like this.
pub(super) fn leaves_a_key(step: &Step) -> bool {
    step.outer_slots().len() >= step.window_len + LEAST_KEY_SLOTS
}

/// Gives keys to the steps whose slices leave the least to hold.
pub(super) fn choose_slices(steps: &mut [Step], closing: &Closing, readers: &[usize]) {
    let [ours, theirs] = [0, 1].map(|side| candidates(steps, closing, readers, side));
    let depths = (0..=ours.len()).flat_map(|one| (0..=theirs.len()).map(move |other| [one, other]));
    let tails = depths
        .filter(|[one, other]| one == other || !closing.is_symmetric)
        .map(|[one, other]| [&ours[..one], &theirs[..other]])
        .filter(|&tails| {
            tails.iter().all(|tail| tail.is_empty())
                || key_vertices(closing, tails).count() >= LEAST_KEY_SLOTS
        });
    let held = |tails| held_bits(steps, closing, [&ours, &theirs], tails);
    let tails = tails.min_by(|&one, &other| held(one).total_cmp(&held(other))).unwrap_or_default();

    for Candidate { index, outer } in tails.into_iter().flatten() {
        let mut key = vec![0; steps[*index].outer_slots().len()];
        for vertex in key_vertices(closing, tails) {
            // The same for a vertex and its image, where one table serves for both sides.
            let slot = tails.iter().filter_map(|tail| tail.first()?.outer[vertex]).min();
            if let (Some(own), Some(slot)) = (outer[vertex], slot) {
                key[own] = KEY_VALUES[slot % KEY_VALUES.len()];
            }
        }
        steps[*index].slice_key = Some(key.into());
    }
}

/// One side's steps from its last on down, for as long as nothing else reads their tables.
fn candidates(steps: &[Step], closing: &Closing, readers: &[usize], side: usize) -> Vec<Candidate> {
    let slot = |vertex| Some(if side == 0 { vertex } else { closing.facing_slot(vertex) });
    let mut slots = Vec::from_fn(closing.rules.len(), slot);
    let (mut index, mut start) = (closing.tables[side], closing.starts[side]);
    let (mut own_readers, mut candidates) = (1 + usize::from(closing.is_symmetric), Vec::new());
    while let step = &steps[index]
        && let Some(below) = step.below
        && readers[index] == own_readers
        && step.is_streamed()
        && step.operand_entries < OPERAND_SHARE * step.entries
        && slots.iter().flatten().count() >= LEAST_KEY_SLOTS
    {
        let outer: Vec<_> = slots.iter().map(|&slot| step.outer_slot(start, slot?)).collect();
        slots = outer.iter().map(|&slot| Some(step.recipe.window.slots.len() + slot?)).collect();
        candidates.push(Candidate { index, outer });
        (index, start, own_readers) = (below, step.start, 1);
    }
    candidates
}

/// The closing's vertices that none of these steps changes.
fn key_vertices(closing: &Closing, tails: [&[Candidate]; 2]) -> impl Iterator<Item = usize> {
    (0..closing.rules.len()).filter(move |&vertex| {
        tails.iter().filter_map(|tail| tail.last()).all(|first| first.outer[vertex].is_some())
    })
}

/// The size of each side's largest late table that is whole, and of its slices.
fn held_bits(
    steps: &[Step],
    closing: &Closing,
    candidates: [&[Candidate]; 2],
    tails: [&[Candidate]; 2],
) -> f64 {
    let size = |step: &Candidate| steps[step.index].entries * steps[step.index].bits;
    let [ours, theirs] = [0, 1].map(|side| {
        let first = tails[side].last().map(|first| &steps[first.index]);
        let source = first.and_then(|first| first.below).unwrap_or(closing.tables[side]);
        let widened = steps[source].entries * first.unwrap_or(&steps[source]).bits;
        (source, candidates[side][tails[side].len()..].iter().map(size).fold(widened, f64::max))
    });
    let whole = if ours.0 == theirs.0 { ours.1.max(theirs.1) } else { ours.1 + theirs.1 };
    let sides = &tails[usize::from(closing.is_symmetric)..];
    whole + SLICE_SHARE * sides.iter().copied().flatten().map(size).sum::<f64>()
}
