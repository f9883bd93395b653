//! `heatmap`: the count through each cell as a table, or its share as a picture.

use std::io::{self, Write};

use anyhow::ensure;
use mazepaths::RoundedHeatmap;
use num_bigint::BigUint;

use crate::args::{Format, Heatmap, Image, OutFile};
use crate::job::Job;
use crate::output;
use crate::render::heat::table::Table;
use crate::render::heat::{Heat, blocks, png, svg};
use crate::terminal::{Colours, Window, mention};

pub fn run(args: &Heatmap) -> anyhow::Result<()> {
    if let Some(file) = &args.out {
        let is_the_maze = args.common.source.is_file(&file.path);
        ensure!(!is_the_maze, "{:?} is the maze itself; give --out another name", file.path);
        output::check_writable(&file.path)?;
    }
    Job::run(&args.common, false, |job| match (&args.out, Window::of_stdout()) {
        (Some(file @ OutFile { format: Format::Image(image), .. }), _) if !job.json => {
            save_image(file, *image, &shares(job)?)
        }
        (None, Some(window)) if !job.json => {
            let heat = &shares(job)?;
            output::print(|out| blocks::write(out, heat, window.columns, Colours::of_stdout()))
        }
        _ => tabulate(job, args),
    })
}

fn shares<'a>(job: &Job<'a>) -> anyhow::Result<Heat<'a>> {
    let shares = job.solver.rounded_heatmap()?;
    if *shares.count() == BigUint::ZERO {
        job.explain_zero();
    }
    Ok(Heat { reading: job.reading, shares })
}

fn tabulate(job @ Job { reading, .. }: &Job, args: &Heatmap) -> anyhow::Result<()> {
    let counts = &job.solver.heatmap()?;
    if *counts.count() == BigUint::ZERO {
        job.explain_zero();
    }
    let table = Table { maze: &reading.maze, counts, threads: args.common.resources.threads };
    match &args.out {
        Some(file @ OutFile { format: Format::Image(image), .. }) => {
            save_image(file, *image, &Heat { reading, shares: RoundedHeatmap::from(counts) })?;
        }
        Some(file) => save(file, |out| table.write_csv(out))?,
        None => {}
    }
    output::print(|out| match args.out {
        _ if job.json => table.write_json(out),
        Some(_) => Ok(()),
        None => table.write_csv(out),
    })
}

fn save_image(file: &OutFile, image: Image, heat: &Heat) -> anyhow::Result<()> {
    save(file, |out| match image {
        Image::Png => png::write(out, heat),
        Image::Svg => svg::write(out, heat),
    })
}

fn save(
    file: &OutFile,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    output::save(&file.path, write)?;
    mention("note", format_args!("wrote {:?}", file.path));
    Ok(())
}
