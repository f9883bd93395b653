//! `sample`: uniformly random paths.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};

use crate::args::Sample;
use crate::job::Job;
use crate::render::path::PathWriter;
use crate::{output, stop, terminal};

pub fn run(args: &Sample) -> anyhow::Result<()> {
    Job::run(&args.common, false, |job| {
        // The standard library keys its hashers from the system's randomness.
        let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let paths = job.solver.samples(args.how_many.get(), seed)?;
        stop::finish_work();
        if paths.is_empty() {
            job.explain_zero();
        } else if args.seed.is_none() && io::stderr().is_terminal() {
            terminal::say("note", format_args!("--seed {seed} repeats this draw"));
        }
        let mut writer = PathWriter::new(&job.reading.maze, args.show, job.json);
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
