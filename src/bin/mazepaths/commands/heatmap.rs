//! `heatmap`: the count through each cell, as a table or a picture.

use anyhow::ensure;
use num_bigint::BigUint;

use crate::args::{Format, Heatmap};
use crate::job::Job;
use crate::output;
use crate::render::heat::{Heat, blocks, png, svg, table};
use crate::terminal::{Colours, Window, mention};

pub fn run(args: &Heatmap) -> anyhow::Result<()> {
    if let Some(file) = &args.out {
        let is_the_maze = args.common.source.is_file(&file.path);
        ensure!(!is_the_maze, "{:?} is the maze itself; give --out another name", file.path);
        output::check_writable(&file.path)?;
    }
    Job::run(&args.common, false, |job| {
        let counts = &job.solver.heatmap()?;
        if *counts.count() == BigUint::ZERO {
            job.explain_zero();
        }
        let heat = &Heat { reading: job.reading, counts, threads: args.common.resources.threads };
        if let Some(file) = &args.out {
            output::save(&file.path, |out| match file.format {
                Format::Png => png::write(out, heat),
                Format::Svg => svg::write(out, heat),
                Format::Csv => table::write_csv(out, heat),
            })?;
            mention("note", format_args!("wrote {:?}", file.path));
        }
        output::print(|out| match Window::of_stdout() {
            _ if job.json => table::write_json(out, heat),
            _ if args.out.is_some() => Ok(()),
            Some(window) => blocks::write(out, heat, window.columns, Colours::of_stdout()),
            None => table::write_csv(out, heat),
        })
    })
}
