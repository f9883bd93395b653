//! Compiles a schedule's programs as they are needed, and keeps each while it still is.

use std::sync::{Arc, Mutex, OnceLock};

use crate::engine::compile::{
    Form, Program, Schedule, Sight, Step, closing_program, copying_program,
};
use crate::engine::patterns::Patterns;

struct Compiled {
    uses_left: usize,
    programs: Option<Arc<[Program; 2]>>,
}

pub(super) struct Programs<'a> {
    schedule: &'a Schedule,
    patterns: &'a Patterns,
    /// For each recipe: forwards, frugal and for the way back.
    steps: Vec<[Mutex<Compiled>; 3]>,
    /// For each number of ends.
    copying: Vec<OnceLock<Program>>,
    /// The same for each number of ends between the sides' starts.
    closing: Vec<Vec<OnceLock<Program>>>,
}

impl<'a> Programs<'a> {
    /// To serve so many passes.
    pub(super) fn new(schedule: &'a Schedule, patterns: &'a Patterns, passes: usize) -> Self {
        let compiled = |&uses| {
            [(); 3].map(|()| {
                Mutex::new(Compiled { uses_left: passes.saturating_mul(uses), programs: None })
            })
        };
        let by_ends = || (0..schedule.closing.rules.len() + 2).map(|_| OnceLock::new()).collect();
        Self {
            schedule,
            patterns,
            steps: schedule.recipe_uses.iter().map(compiled).collect(),
            copying: by_ends(),
            closing: (0..=schedule.closing.apart).map(|_| by_ends()).collect(),
        }
    }

    pub(super) fn of_step(&self, step: &Step, form: Form) -> Arc<[Program; 2]> {
        let [forward, frugal, back] = &self.steps[step.recipe_index];
        let compiled = match form {
            Form::Forward => forward,
            Form::Frugal => frugal,
            Form::Traceable | Form::Backward => back,
        };
        let mut compiled = compiled.lock().expect("no holder panics");
        let compile = || Arc::new(self.schedule.programs(step, form, self.patterns));
        let programs = compiled.programs.take().unwrap_or_else(compile);
        compiled.uses_left = compiled.uses_left.saturating_sub(1);
        compiled.programs = (compiled.uses_left > 0).then(|| programs.clone());
        programs
    }

    pub(super) fn copying(&self, ends: usize) -> &Program {
        self.copying[ends].get_or_init(|| copying_program(ends))
    }

    pub(super) fn closing(&self, sight: Sight) -> &Program {
        let compile = || closing_program(&self.schedule.closing, sight, self.patterns);
        self.closing[sight.apart][sight.ours].get_or_init(compile)
    }
}
