//! A plan's steps in order, with their programs.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::action::Action;
use super::builder::StepBuilder;
use super::closing::Closing;
use super::diagram::{self, Diagrams};
use super::fusion::Fusion;
use super::joins::Joins;
use super::omissions::Omissions;
use super::points;
use super::program::{Form, Program};
use super::slabs;
use super::step::Step;
use super::tail::{self, SLICES};
use super::tolls::Purpose;
use crate::engine::cost;
use crate::engine::patterns::Patterns;
use crate::engine::plan::{Effort, Graph, Plan};
use crate::engine::shape::{self, Shape};

/// A table with fewer entries is in the cache whatever the order of work.
const SNUG_TABLE: f64 = 1000.0;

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
    /// How many times a pass runs each recipe.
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
        let mut steps =
            Fusion::new((&nodes, &actions), &closing, purpose, lanes_per_residue).steps();

        // So far tables are known by their nodes.
        let mut step_of = vec![usize::MAX; nodes.len()];
        steps.sort_unstable_by_key(|step| step.last_node);
        steps.iter().enumerate().for_each(|(index, step)| step_of[step.last_node] = index);
        steps.iter_mut().for_each(|step| step.renumber_inputs(&step_of));
        closing.tables = closing.tables.map(|node| step_of[node]);
        // A pass back keeps its tables, so only a total has slices.
        if purpose.is_total() {
            let readers = count_readers(&steps, &closing);
            tail::choose_slices(&mut steps, &closing, &readers);
        }
        if purpose == Purpose::Lengths {
            points::guess(&mut steps, closing.tables, graph.core.length_stride());
        }
        slabs::share(&mut steps, purpose.is_total().then_some(closing.tables));
        let recipe_uses = number_recipes(&mut steps);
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
        let loads_first = step.most_entries < SNUG_TABLE || step.joins() == 1;
        let mut builder = StepBuilder::new(&step.recipe, loads_first);
        for &(at, index) in &step.recipe.actions {
            let Action::Glue(gluing) = &self.actions[index] else {
                builder.hide(at, &self.actions[index]);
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

    /// The steps that a total makes in slices, after all others.
    pub(crate) fn sliced_steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.steps.iter().enumerate().filter(|step| step.1.is_sliced())
    }

    /// The steps but the sliced ones in waves, of which each reads only earlier ones. Steps of one
    /// wave may run at once, so no wave has two with large tables.
    pub(crate) fn waves(&self) -> Vec<Vec<usize>> {
        let (mut waves, mut wave_of) = (Vec::<Vec<usize>>::new(), vec![0; self.steps.len()]);
        let mut after_large = 0;
        for (index, step) in self.steps.iter().enumerate().filter(|step| !step.1.is_sliced()) {
            let mut wave = step.inputs().map(|input| wave_of[input] + 1).max().unwrap_or(0);
            if step.most_entries.max(step.operand_entries) >= cost::LARGE_TABLE {
                wave = wave.max(after_large);
                after_large = wave + 1;
            }
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(index);
            wave_of[index] = wave;
        }
        waves
    }

    /// How many times each table is read, by steps and by the closing.
    pub(crate) fn readers(&self) -> Vec<usize> {
        count_readers(&self.steps, &self.closing)
    }

    /// For a pass back: the step that reads each table. The closing comes after all steps.
    pub(crate) fn sole_readers(&self) -> Vec<usize> {
        let mut readers = vec![self.steps.len(); self.steps.len()];
        for (index, step) in self.steps.iter().enumerate() {
            step.inputs().for_each(|input| readers[input] = index);
        }
        readers
    }

    /// The mean square of the share of the core that a step makes, with each step's `weight`.
    pub(crate) fn breadth(&self, weight: impl Fn(&Step) -> f64) -> f64 {
        let (mut joins, mut squares) = (Vec::<f64>::new(), 0.0);
        for step in &self.steps {
            joins.push(step.joins() as f64 + step.inputs().map(|input| joins[input]).sum::<f64>());
            squares += weight(step) * joins[joins.len() - 1].powi(2);
        }
        let all: f64 = self.closing.tables.iter().map(|&half| joins[half]).sum();
        squares / all.powi(2) / self.steps.iter().map(weight).sum::<f64>()
    }

    /// The most vertices on any boundary.
    pub(crate) fn width(&self) -> usize {
        let vertices =
            |step: &Step| step.shape.slots.iter().filter(|&&slot| slot != shape::Slot::Tip).count();
        self.steps.iter().map(vertices).max().unwrap_or(0)
    }
}

fn count_readers(steps: &[Step], closing: &Closing) -> Vec<usize> {
    let mut readers = vec![0; steps.len()];
    let reads = steps.iter().flat_map(Step::inputs).chain(closing.tables);
    reads.for_each(|table| readers[table] += 1);
    readers
}

/// Returns how many times a pass runs each.
fn number_recipes(steps: &mut [Step]) -> Vec<usize> {
    let (mut recipes, mut uses) = (FxHashMap::default(), Vec::new());
    for step in steps {
        step.recipe_index = *recipes.entry(step.recipe.clone()).or_insert(uses.len());
        uses.resize(recipes.len(), 0);
        uses[step.recipe_index] += if step.is_sliced() { SLICES } else { 1 };
    }
    uses
}
