//! `sample`: uniformly random paths.

use std::hash::{BuildHasher, RandomState};

use crate::args::Sample;
use crate::failure::Appetite;
use crate::job::Job;
use crate::{output, stop, terminal};

/// More paths than this may well need more memory than the count.
const MANY: usize = 100_000;

pub fn run(args: &Sample) -> anyhow::Result<()> {
    Job::run(&args.common, false, |job| {
        // The standard library keys its hashers from the system's randomness.
        let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let paths = match job.solver.samples(args.how_many.get(), seed) {
            Err(error) if args.how_many.get() > MANY => Err(Appetite::Samples.explains(error))?,
            paths => paths?,
        };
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
