//! Fuses runs of joins into steps, and orders the steps.
//!
//! Joins that follow one another along a boundary touch only a window of it. One step does them
//! all for each word of the other slots in turn, so a table passes through the cache once a step
//! and not once a join.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::action::Action;
use super::builder::{LoadOrder, StepBuilder};
use super::closing::Closing;
use super::diagram::{self, Diagrams};
use super::joins::{Joins, Node, Operand};
use super::omissions::Omissions;
use super::program::{Form, Program};
use super::span::Span;
use super::tolls::Purpose;
use crate::engine::cost::{self, Work};
use crate::engine::patterns::Patterns;
use crate::engine::plan::{Effort, Graph, Plan};
use crate::engine::shape::{self, Shape};

/// Numbers grow within a step, and all of it runs on as many residues as its end needs.
const MOST_JOINS: usize = 64;
/// A larger operand is worth a step of its own.
const MOST_FUSED_OPERAND: f64 = 40.0;

/// A table with fewer entries is in the cache whatever the order of work.
const SNUG_TABLE: f64 = 1000.0;

/// All that a step's program depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(crate) window: Shape,
    /// Whether there are no other slots.
    is_whole: bool,
    /// Each action, after where it applies in the window as that then stands.
    actions: Vec<(usize, usize)>,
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
    pub(crate) span: Span,
    pub(crate) work: Work,
    /// The most entries that the table has at any point of the step.
    pub(crate) most_entries: f64,
    is_fusable: bool,
    last_node: usize,
}

/// The size of a step's programs.
#[derive(Default)]
pub(crate) struct Bulk {
    pub(crate) halves: f64,
    pub(crate) ops: f64,
    pub(crate) terms: f64,
    /// In the registers of one pack.
    pub(crate) vectors: f64,
}

pub(crate) struct Schedule {
    /// Each comes after those that it reads.
    pub(crate) steps: Vec<Step>,
    pub(crate) closing: Closing,
    pub(crate) omissions: Omissions,
    pub(crate) effort: Effort,
    /// Whether it is on open ground, and no step multiplies two large tables.
    pub(crate) is_plain_sweep: bool,
    /// How many steps have each recipe.
    pub(crate) recipe_uses: Vec<usize>,
    actions: Vec<Action>,
    /// Of the actions with small operands, which come again and again.
    diagrams: Vec<OnceLock<Diagrams>>,
}

impl Schedule {
    /// Each number of the total will take `lanes_per_residue` times the usual work.
    pub(crate) fn new(
        graph: &Graph,
        plan: &Plan,
        purpose: Purpose,
        lanes_per_residue: f64,
    ) -> Self {
        let Joins { nodes, actions, mut closing, omissions } = Joins::new(graph, plan, purpose);
        let mut readers = vec![0; nodes.len()];
        closing.tables.iter().for_each(|&read| readers[read] += 1);
        for (index, node) in nodes.iter().enumerate().rev() {
            if readers[index] > 0 {
                node.join.inputs().for_each(|read| readers[read] += 1);
            }
        }

        let entries: Vec<f64> = nodes.iter().map(|node| node.shape.entries()).collect();
        let mut steps: Vec<Step> = Vec::new();
        let mut step_of = vec![usize::MAX; nodes.len()];
        for (index, node) in nodes.iter().enumerate().filter(|node| readers[node.0] > 0) {
            let action = &actions[node.join.action];
            let operand_entries =
                node.join.operand.map_or(0.0, |it| it.table().map_or(1.0, |table| entries[table]));
            let is_small = operand_entries <= MOST_FUSED_OPERAND;
            let lanes = lanes_per_residue * cost::planes(node.bits) as f64;
            let open = node.join.below.filter(|&below| readers[below] == 1 && is_small);
            let fused = open.map(|below| step_of[below]).filter(|&step: &usize| {
                steps[step].make_room(node.join.start, action, entries[index], lanes, purpose)
            });
            let step = fused.unwrap_or_else(|| {
                let below = node.join.below.map(|below| (&nodes[below].shape, entries[below]));
                steps.push(Step::new(node, action, below));
                steps.len() - 1
            });
            steps[step].push(node, index, action, entries[index]);
            steps[step].is_fusable &= is_small;
            steps[step].operand_entries += operand_entries;
            step_of[index] = step;
        }

        // So far tables are known by their nodes.
        steps.sort_unstable_by_key(|step| step.last_node);
        steps.iter().enumerate().for_each(|(index, step)| step_of[step.last_node] = index);
        let (mut recipes, mut recipe_uses) = (FxHashMap::default(), Vec::new());
        for step in &mut steps {
            step.recipe_index = *recipes.entry(step.recipe.clone()).or_insert(recipe_uses.len());
            recipe_uses.resize(recipes.len(), 0);
            recipe_uses[step.recipe_index] += 1;
            step.below = step.below.map(|node| step_of[node]);
            for operand in &mut step.operands {
                if let Operand::Table { table, .. } = operand {
                    *table = step_of[*table];
                }
            }
        }
        closing.tables = closing.tables.map(|node| step_of[node]);
        let diagrams = actions.iter().map(|_| OnceLock::new()).collect();
        let is_plain_sweep = graph.is_open_ground() && steps.iter().all(|step| step.is_fusable);
        Self {
            steps,
            closing,
            omissions,
            effort: plan.effort,
            is_plain_sweep,
            recipe_uses,
            actions,
            diagrams,
        }
    }

    pub(crate) fn programs(&self, step: &Step, form: Form, patterns: &Patterns) -> [Program; 2] {
        let Recipe { window, is_whole, actions } = &step.recipe;
        let order = match actions[..] {
            _ if step.most_entries < SNUG_TABLE => LoadOrder::AllFirst,
            [_] => LoadOrder::AllFirst,
            [(0, _), ..] => LoadOrder::Rightwards,
            _ => LoadOrder::Leftwards,
        };
        let mut builder = StepBuilder::new(window, *is_whole, order);
        for &(at, index) in actions {
            let Action::Glue(gluing) = &self.actions[index] else {
                builder.bury(at);
                continue;
            };
            let diagrams = || Diagrams::new(gluing, patterns);
            match step.is_fusable {
                true => builder.glue(
                    at,
                    &self.actions[index],
                    self.diagrams[index].get_or_init(diagrams),
                ),
                false => builder.glue(at, &self.actions[index], &diagrams()),
            }
        }
        builder.finish(form)
    }

    /// Upper bounds on what the step's programs hold, all told.
    pub(crate) fn bulk(&self, step: &Step, reuse: bool) -> Bulk {
        let (mut window, mut bulk) = (step.recipe.window.clone(), Bulk::default());
        let outer = step.outer_slots().len();
        let group = |window: &Shape| {
            window.entries_with(outer).max(window.entries_with(outer.saturating_sub(1)))
        };
        for &(at, action) in &step.recipe.actions {
            let (action, old) = (&self.actions[action], window.clone());
            let start = action.reshape(&mut window, at);
            let (before, produced) = (old.rotated(at - start), action.produced().len());
            let run = start..start + action.consumed();
            let around = shape::word_count(&before.slots) as f64
                / shape::word_count(&before.slots[run.clone()]) as f64;
            let sides =
                [(&before, run.clone(), produced), (&window, start..start + produced, run.len())];
            let (mut vectors, mut all_halves) = (0.0, 0.0);
            for (window, run, most_through) in sides {
                let [halves, blocks] = diagram::bulk(
                    window,
                    run,
                    if reuse { most_through } else { usize::MAX },
                    outer,
                );
                all_halves += halves;
                vectors += blocks + group(window);
            }
            bulk.vectors = if reuse { bulk.vectors.max(vectors) } else { bulk.vectors + vectors };
            bulk.halves = bulk.halves.max(all_halves);
            // An operation for each half at the most, in the program of one parity or the other.
            let copies = if step.recipe.is_whole { around / 2.0 } else { around };
            bulk.ops += copies * all_halves;
            bulk.terms += copies.max(1.0) * action.products();
        }
        bulk
    }

    /// Of the largest table.
    pub(crate) fn most_entries(&self) -> f64 {
        self.steps.iter().map(|step| step.entries).fold(0.0, f64::max)
    }

    /// The last step, if it makes one half from the other and they are large. So that only one is
    /// held, a total makes it in slices, each of which meets the other half at once.
    pub(crate) fn sliced_step(&self) -> Option<usize> {
        let ([one, other], last) = (self.closing.tables, self.steps.len() - 1);
        let step = &self.steps[last];
        (step.is_streamed() && one != other && step.below == Some(one.min(other))).then_some(last)
    }

    /// The steps but the sliced one in waves, of which each reads only earlier ones. Steps of one
    /// wave may run at once, so no wave has two with large tables.
    pub(crate) fn waves(&self) -> Vec<Vec<usize>> {
        let (mut waves, mut wave_of) = (Vec::<Vec<usize>>::new(), Vec::new());
        let mut after_large = 0;
        let whole_steps = &self.steps[..self.sliced_step().unwrap_or(self.steps.len())];
        for (index, step) in whole_steps.iter().enumerate() {
            let mut wave = step.inputs().map(|input| wave_of[input] + 1).max().unwrap_or(0);
            if step.most_entries.max(step.operand_entries) >= cost::LARGE_TABLE {
                wave = wave.max(after_large);
                after_large = wave + 1;
            }
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(index);
            wave_of.push(wave);
        }
        waves
    }

    /// How many times each table is read, by steps and by the closing.
    pub(crate) fn readers(&self) -> Vec<usize> {
        let mut readers = vec![0; self.steps.len()];
        self.steps
            .iter()
            .flat_map(Step::inputs)
            .chain(self.closing.tables)
            .for_each(|table| readers[table] += 1);
        readers
    }

    /// The most vertices on any boundary.
    pub(crate) fn width(&self) -> usize {
        let vertices =
            |step: &Step| step.shape.slots.iter().filter(|&&slot| slot != shape::Slot::Tip).count();
        self.steps.iter().map(vertices).max().unwrap_or(0)
    }
}

impl Step {
    /// The tables that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = usize> {
        self.below.into_iter().chain(self.operands.iter().filter_map(|operand| operand.table()))
    }

    /// Whether its planes go through one chunk at a time, which saves holding two whole tables.
    pub(crate) fn is_streamed(&self) -> bool {
        self.most_entries >= cost::LARGE_TABLE && self.outer_slots().len() >= 6
    }

    pub(crate) fn joins(&self) -> usize {
        self.recipe.actions.len()
    }

    pub(crate) fn outer_slots(&self) -> &[shape::Slot] {
        &self.shape.slots[self.window_len..]
    }

    /// A step with no joins yet, whose window is the run of the first.
    fn new(node: &Node, action: &Action, below: Option<(&Shape, f64)>) -> Self {
        let (shape, entries) = below.map_or((Shape::default(), 1.0), |(shape, entries)| {
            (shape.rotated(node.join.start), entries)
        });
        let window = Shape { slots: shape.slots[..action.consumed()].into(), buried: shape.buried };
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
            span: Span::default(),
            work: Work::default(),
            most_entries: entries,
            is_fusable: true,
            last_node: 0,
        }
    }

    /// Widens the window to hold the run of `action` at `start`, if the two do better as one step.
    fn make_room(
        &mut self,
        start: usize,
        action: &Action,
        entries: f64,
        lanes: f64,
        purpose: Purpose,
    ) -> bool {
        let (len, run) = (self.shape.slots.len(), action.consumed());
        let ahead = (start + len - self.origin) % len;
        let behind = (len - ahead) % len;
        let choices =
            [(0, self.window_len.max(ahead + run)), (behind, run.max(behind + self.window_len))];
        let nearer = if choices[0].1 <= choices[1].1 { choices[0] } else { choices[1] };
        let (left, window_len) = if nearer.1 <= len { nearer } else { (0, len) };
        if !self.is_fusable || self.joins() == MOST_JOINS {
            return false;
        }
        let shape = self.shape.rotated((len - left) % len);
        let (window, outer) = shape.slots.split_at(window_len);
        let [window_words, outer_words] =
            [window, outer].map(|slots| shape::word_count(slots) as f64);
        let (entries, joins) = (entries.max(self.most_entries), self.joins() as f64 + 1.0);
        if !cost::is_worth_fusing(
            window_words,
            outer_words,
            joins,
            entries,
            lanes,
            purpose.crowding(),
        ) {
            return false;
        }

        let before = &mut self.recipe.window.slots;
        let below_len = before.len() + len - self.window_len;
        before.insert_from_slice(0, &window[..left]);
        before.extend_from_slice(&window[left + self.window_len..]);
        self.recipe.actions.iter_mut().for_each(|action| action.0 += left);
        self.start = (self.start + below_len - left) % below_len.max(1);
        self.origin = (self.origin + len - left) % len;
        (self.shape, self.window_len) = (shape, window_len);
        true
    }

    /// Adds a join whose run lies in the window.
    fn push(&mut self, node: &Node, index: usize, action: &Action, entries: f64) {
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
        (self.bits, self.span) = (node.bits, node.span);
        self.most_entries = self.most_entries.max(entries);
        self.work.setup += node.work.setup;
        self.work.per_plane += node.work.per_plane;
    }
}
