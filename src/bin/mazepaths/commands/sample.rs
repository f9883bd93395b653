//! `sample`: uniformly random paths.

use std::hash::{BuildHasher, RandomState};

use crate::args::Sample;
use crate::job::Job;
use crate::{output, stop, terminal};

pub fn run(args: &Sample) -> anyhow::Result<()> {
    Job::run(&args.common, false, |job| {
        // The standard library keys its hashers from the system's randomness.
        let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let paths = job.solver.samples(args.how_many.get(), seed)?;
        stop::finish_work();
        if paths.is_empty() {
            job.explain_zero();
        } else if args.seed.is_none() {
            terminal::mention("note", format_args!("--seed {seed} repeats this draw"));
        }
        let mut writer = job.path_writer(args.show);
        let mut text = Vec::new();
        output::print(|out| {
            paths.iter().try_for_each(|path| {
                text.clear();
                writer.write(&mut text, path);
                out.write_all(&text)
            })
        })
    })
}
