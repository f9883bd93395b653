//! Cuts each chain of joins into steps.
//!
//! A step takes as many joins as suit the cache, unless it pays to stop sooner. Only the tables
//! between steps are written, and a sweep's table is smallest at the end of a line.

use rustc_hash::FxHashMap;

use super::action::Action;
use super::closing::Closing;
use super::joins::Node;
use super::step::Step;
use super::tail;
use super::tolls::Purpose;
use crate::engine::cost;

/// A larger operand is worth a step of its own.
const MOST_FUSED_OPERAND: f64 = 40.0;
/// To hold a table that could have been made in slices is as bad as so many passes over it.
const PASSES_FOR_HOLDING: f64 = 10.0;

/// The node with which a step should end.
struct Stop {
    last: usize,
    /// The entries that it and all later steps of its chain read and write, over all planes.
    traffic: f64,
}

pub(super) struct Fusion<'a> {
    nodes: &'a [Node],
    actions: &'a [Action],
    halves: [usize; 2],
    purpose: Purpose,
    lanes_per_residue: f64,
    entries: Vec<f64>,
    readers: Vec<usize>,
}

impl<'a> Fusion<'a> {
    pub(super) fn new(
        (nodes, actions): (&'a [Node], &'a [Action]),
        closing: &Closing,
        purpose: Purpose,
        lanes_per_residue: f64,
    ) -> Self {
        let mut readers = vec![0; nodes.len()];
        closing.tables.iter().for_each(|&read| readers[read] += 1);
        for (index, node) in nodes.iter().enumerate().rev() {
            if readers[index] > 0 {
                node.join.inputs().for_each(|read| readers[read] += 1);
            }
        }
        let entries = nodes.iter().map(|node| node.shape.entries()).collect();
        Self {
            nodes,
            actions,
            halves: closing.tables,
            purpose,
            lanes_per_residue,
            entries,
            readers,
        }
    }

    /// They know their tables by node.
    pub(super) fn steps(&self) -> Vec<Step> {
        let mut next = vec![None; self.nodes.len()];
        for index in (0..self.nodes.len()).filter(|&index| self.readers[index] > 0) {
            let below = self.nodes[index].join.below.filter(|&below| self.readers[below] == 1);
            below.filter(|_| self.is_fusable(index)).inspect(|&below| next[below] = Some(index));
        }
        let stops = self.stops(&next);
        let (mut steps, mut is_done) = (Vec::new(), vec![false; self.nodes.len()]);
        for first in (0..self.nodes.len()).filter(|&index| self.readers[index] > 0) {
            if !is_done[first] {
                steps.push(self.grow(first, &next, |step| {
                    is_done[step.last_node] = true;
                    stops.get(&first).is_none_or(|stop| stop.last != step.last_node)
                }));
            }
        }
        steps
    }

    /// Where a step that begins with a large table should stop, for the least memory traffic
    /// from there to the end of its chain.
    fn stops(&self, next: &[Option<usize>]) -> FxHashMap<usize, Stop> {
        let mut stops = FxHashMap::<usize, Stop>::default();
        for (first, node) in self.nodes.iter().enumerate().rev() {
            let read = node.join.below.map_or(0.0, |below| self.entries[below]);
            if self.readers[first] == 0 || read < cost::MAPPED_ENTRIES {
                continue;
            }
            let mut best = Stop { last: first, traffic: f64::MAX };
            self.grow(first, next, |step| {
                let last = step.last_node;
                let later = next[last].and_then(|next| stops.get(&next));
                let traffic = self.traffic(read, step) + later.map_or(0.0, |stop| stop.traffic);
                if traffic <= best.traffic {
                    best = Stop { last, traffic };
                }
                true
            });
            stops.insert(first, best);
        }
        stops
    }

    /// What a step costs if it reads so many entries and stops here.
    fn traffic(&self, read: f64, step: &Step) -> f64 {
        let wants_slices =
            self.purpose.is_total() && self.halves.contains(&step.last_node) && step.entries > read;
        let is_held = wants_slices && !tail::leaves_a_key(step);
        let written = step.entries * if is_held { PASSES_FOR_HOLDING } else { 1.0 };
        (read + written) * f64::from(cost::mean_planes(step.bits as f32))
    }

    /// The step from node `first` on, for as long as there is room and it `goes_on`.
    fn grow(
        &self,
        first: usize,
        next: &[Option<usize>],
        mut goes_on: impl FnMut(&Step) -> bool,
    ) -> Step {
        let join =
            |index: usize| (&self.nodes[index], &self.actions[self.nodes[index].join.action]);
        let (node, action) = join(first);
        let below = node.join.below.map(|below| (&self.nodes[below].shape, self.entries[below]));
        let (mut step, mut index) = (Step::new(node, action, below), first);
        step.is_fusable = self.is_fusable(first);
        loop {
            let (node, action) = join(index);
            step.push(node, index, action, self.entries[index]);
            step.operand_entries += self.operand_entries(index);
            let (true, Some(after)) = (goes_on(&step), next[index]) else { return step };
            if !step.make_room(
                join(after),
                self.entries[after],
                self.lanes_per_residue,
                self.purpose,
            ) {
                return step;
            }
            index = after;
        }
    }

    fn operand_entries(&self, index: usize) -> f64 {
        let operand = self.nodes[index].join.operand;
        operand.map_or(0.0, |it| it.table().map_or(1.0, |table| self.entries[table]))
    }

    fn is_fusable(&self, index: usize) -> bool {
        self.operand_entries(index) <= MOST_FUSED_OPERAND
    }
}
