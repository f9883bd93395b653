//! A run of joins, fused into one pass over a table.
//!
//! Joins that follow one another along a boundary touch only a window of it. One step does them
//! all for each word of the other slots in turn, so a table passes through the cache once a step
//! and not once a join.

use super::action::Action;
use super::heading::Heading;
use super::joins::{Node, Operand};
use super::points::Points;
use super::span::Span;
use super::tolls::Purpose;
use crate::engine::cost::{self, Fused, Work};
use crate::engine::shape::{self, Shape};

/// Numbers grow within a step, and all of it runs on as many residues as its end needs.
const MOST_JOINS: usize = 64;
/// Where numbers are long, a total's step may go on until its joins have so many words in all.
const MOST_WORDS: f64 = 5000.0;

/// All that a step's program depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(crate) window: Shape,
    /// Whether there are no other slots.
    pub(super) is_whole: bool,
    /// Each action, after where it applies in the window as that then stands.
    pub(super) actions: Vec<(usize, usize)>,
}

impl Recipe {
    /// Joins that begin at the window's first slot can only move away from it.
    pub(crate) fn heading(&self) -> Heading {
        match self.actions[..] {
            [(0, _), _, ..] if !self.is_whole => Heading::Rightwards,
            _ => Heading::Leftwards,
        }
    }
}

/// Makes one table from others, which are known by their steps.
pub(crate) struct Step {
    /// The table to stream; `None` for that of the empty region.
    pub(crate) below: Option<usize>,
    /// Where the window begins in it.
    pub(crate) start: usize,
    pub(crate) recipe: Recipe,
    /// The same for steps with the same recipe.
    pub(crate) recipe_index: usize,
    pub(crate) operands: Vec<Operand>,
    pub(crate) operand_entries: f64,
    /// Of the result, with the window first.
    pub(crate) shape: Shape,
    pub(crate) window_len: usize,
    /// The number by which later steps know the result's first slot.
    pub(crate) origin: usize,
    pub(crate) entries: f64,
    /// A bound on the length of the result's numbers.
    pub(crate) bits: f64,
    /// The same for the lengths of its paths.
    pub(super) bound: Span,
    /// A bit for each slot as later steps number them, if its vertex is dark.
    pub(crate) dark_slots: u64,
    /// For counts by length.
    pub(crate) points: Points,
    pub(crate) work: Work,
    /// The most entries that the table has at any point of the step.
    pub(crate) most_entries: f64,
    /// If a total makes it in slices: what a loose end at each outer slot adds to their key.
    pub(crate) slice_key: Option<Box<[u8]>>,
    /// The entries of the memory that each plane takes, if that is kept for other tables.
    pub(crate) slab: Option<f64>,
    pub(super) is_fusable: bool,
    pub(super) last_node: usize,
}

impl Step {
    /// The tables that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = usize> {
        self.below.into_iter().chain(self.operands.iter().filter_map(|operand| operand.table()))
    }

    /// The number and the discount of each edge and toll that it weighs.
    pub(crate) fn singles(&self) -> impl Iterator<Item = (usize, u8)> {
        self.operands.iter().filter_map(|operand| match *operand {
            Operand::Single { number, discount } => Some((number as usize, discount)),
            Operand::Table { .. } => None,
        })
    }

    /// Whether its planes go through one chunk at a time, which saves holding two whole tables.
    pub(crate) fn is_streamed(&self) -> bool {
        self.most_entries >= cost::LARGE_TABLE && self.outer_slots().len() >= 6
    }

    pub(crate) fn is_sliced(&self) -> bool {
        self.slice_key.is_some()
    }

    pub(crate) fn joins(&self) -> usize {
        self.recipe.actions.len()
    }

    pub(crate) fn outer_slots(&self) -> &[shape::Slot] {
        &self.shape.slots[self.window_len..]
    }

    pub(super) fn renumber_inputs(&mut self, numbers: &[usize]) {
        self.below = self.below.map(|table| numbers[table]);
        for operand in &mut self.operands {
            if let Operand::Table { table, .. } = operand {
                *table = numbers[*table];
            }
        }
    }

    /// Which of the outer slots a reader who starts at slot `start` knows as `slot`.
    pub(super) fn outer_slot(&self, start: usize, slot: usize) -> Option<usize> {
        let len = self.shape.slots.len();
        ((start + len - self.origin + slot) % len).checked_sub(self.window_len)
    }

    /// A step with no joins yet, whose window is the run of the first.
    pub(super) fn new(node: &Node, action: &Action, below: Option<(&Shape, f64)>) -> Self {
        let (shape, entries) = below.map_or((Shape::default(), 1.0), |(shape, entries)| {
            (shape.rotated(node.join.start), entries)
        });
        let window = Shape { slots: shape.slots[..action.consumed()].into(), hidden: shape.hidden };
        Self {
            below: node.join.below,
            start: node.join.start,
            recipe: Recipe { window, actions: Vec::new(), is_whole: false },
            recipe_index: 0,
            operands: Vec::new(),
            operand_entries: 0.0,
            shape,
            window_len: action.consumed(),
            origin: node.join.start,
            entries,
            bits: 0.0,
            bound: Span::default(),
            dark_slots: 0,
            points: Points::default(),
            work: Work::default(),
            most_entries: entries,
            slice_key: None,
            slab: None,
            is_fusable: true,
            last_node: 0,
        }
    }

    /// Widens the window to hold the run of a node's `action`, if the two do better as one step.
    pub(super) fn make_room(
        &mut self,
        (node, action): (&Node, &Action),
        entries: f64,
        lanes_per_residue: f64,
        purpose: Purpose,
    ) -> bool {
        let (start, lanes) = (node.join.start, lanes_per_residue * cost::planes(node.bits) as f64);
        let (len, run) = (self.shape.slots.len(), action.consumed());
        let ahead = (start + len - self.origin) % len;
        let behind = (len - ahead) % len;
        let choices =
            [(0, self.window_len.max(ahead + run)), (behind, run.max(behind + self.window_len))];
        let nearer = if choices[0].1 <= choices[1].1 { choices[0] } else { choices[1] };
        let (left, window_len) = if nearer.1 <= len { nearer } else { (0, len) };
        // A table with two tips is three times the size, so the tie comes at once if it can.
        let is_urgent = *action == Action::Tie;
        let joins = self.joins() as f64;
        let goes_on = purpose.is_total()
            && joins < lanes
            && joins * (shape::word_count(&self.shape.slots) as f64) < MOST_WORDS;
        if !self.is_fusable || (self.joins() >= MOST_JOINS && !goes_on && !is_urgent) {
            return false;
        }
        let shape = self.shape.rotated((len - left) % len);
        let (window, outer) = shape.slots.split_at(window_len);
        let [window_words, outer_words] =
            [window, outer].map(|slots| shape::word_count(slots) as f64);
        let more_lanes = lanes_per_residue * (node.bits - self.bits) / cost::BITS_PER_PLANE;
        let fused = Fused {
            window_words,
            outer_words,
            joins: joins + 1.0,
            entries: entries.max(self.most_entries),
            lanes,
            waste: more_lanes * f64::from(self.work.per_plane),
            crowding: purpose.crowding(),
        };
        if !is_urgent && !fused.pays() {
            return false;
        }

        let before = &mut self.recipe.window.slots;
        let below_len = before.len() + len - self.window_len;
        before.insert_from_slice_copy(0, &window[..left]);
        before.extend_from_slice_copy(&window[left + self.window_len..]);
        self.recipe.actions.iter_mut().for_each(|action| action.0 += left);
        self.start = (self.start + below_len - left) % below_len.max(1);
        self.origin = (self.origin + len - left) % len;
        (self.shape, self.window_len) = (shape, window_len);
        true
    }

    /// Adds a join whose run lies in the window.
    pub(super) fn push(&mut self, node: &Node, index: usize, action: &Action, entries: f64) {
        let (before, after) = (self.shape.slots.len(), node.shape.slots.len());
        let at = (node.join.start + before - self.origin) % before.max(1);
        self.recipe.actions.push((at, node.join.action));
        self.operands.extend(node.join.operands());
        self.window_len = self.window_len + after - before;
        let is_turned = at + action.consumed() > before;
        self.origin = if is_turned { 0 } else { (after - at) % after };
        self.recipe.is_whole = self.window_len == after;
        self.shape = node.shape.rotated(self.origin);
        (self.entries, self.last_node) = (entries, index);
        (self.bits, self.bound, self.dark_slots) = (node.bits, node.span, node.dark_slots);
        self.most_entries = self.most_entries.max(entries);
        self.work.setup += node.work.setup;
        self.work.per_plane += node.work.per_plane;
    }
}
