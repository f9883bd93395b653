//! `inspect`: the maze as it was read, and what counting it would take.

use std::io::{self, Write};

use mazepaths::{Forecast, Reading};

use crate::args::Common;
use crate::failure::WHEN_TOO_WIDE;
use crate::job::Job;
use crate::render::drawing::Drawing;
use crate::render::number::{rough_size, rough_time};
use crate::{output, terminal};

/// A larger drawing tells no more about how a file was read.
const MOST_ROWS: usize = 250;
const COLUMNS_ON_A_PIPE: usize = 500;

pub fn run(args: &Common) -> anyhow::Result<()> {
    Job::run(args, false, |job| {
        let forecast = job.solver.forecast()?;
        output::print(|out| {
            if job.json {
                return write_json(out, job.reading, &forecast);
            }
            write_maze(out, job.reading)?;
            write_report(out, job.reading, &forecast)
        })
    })
}

fn write_maze(
    out: &mut dyn Write,
    &Reading { ref maze, src, dst, .. }: &Reading,
) -> io::Result<()> {
    let columns = terminal::stdout_width().unwrap_or(COLUMNS_ON_A_PIPE);
    let mut drawing = Drawing::within(maze, MOST_ROWS, columns);
    drawing.mark(dst, b'E');
    drawing.mark(src, b'S');
    out.write_all(&drawing.text)?;
    let (rows, cols) = drawing.size;
    if (rows, cols) != (maze.rows(), maze.cols()) {
        writeln!(out, "(the first {rows} rows and {cols} columns)")?;
    }
    writeln!(out)
}

fn write_report(out: &mut dyn Write, reading: &Reading, forecast: &Forecast) -> io::Result<()> {
    let Forecast { open_cells, loops, vertices, edges, width, passes, .. } = forecast;
    writeln!(out, "read        {reading}")?;
    writeln!(out, "open cells  {open_cells}")?;
    writeln!(out, "loops       {loops}")?;
    writeln!(out, "reduced to  {vertices} vertices, {edges} edges")?;
    writeln!(out, "plan width  {width}")?;
    writeln!(out, "passes      {passes}")?;
    writeln!(out, "time        {}", rough_time(forecast.seconds))?;
    writeln!(out, "memory      {}", rough_size(forecast.bytes))?;
    if !forecast.fits {
        writeln!(out, "\nThe count is out of reach in the memory at hand; {WHEN_TOO_WIDE}")?;
    }
    Ok(())
}

fn write_json(out: &mut dyn Write, reading: &Reading, forecast: &Forecast) -> io::Result<()> {
    let Reading { maze, src, dst, .. } = reading;
    let Forecast { open_cells, loops, vertices, edges, width, passes, fits, .. } = forecast;
    write!(out, r#"{{"rows":{},"cols":{},"src":[{src}],"dst":[{dst}],"#, maze.rows(), maze.cols())?;
    write!(out, r#""open_cells":{open_cells},"loops":{loops},"vertices":{vertices},"#)?;
    write!(out, r#""edges":{edges},"width":{width},"passes":{passes},"fits":{fits},"#)?;
    let (seconds, bytes) = (json_number(forecast.seconds), json_number(forecast.bytes.ceil()));
    writeln!(out, r#""seconds":{seconds},"bytes":{bytes}}}"#)
}

/// JSON has no infinity, so the largest number stands for it.
fn json_number(value: f64) -> String {
    if value < 1e15 { value.to_string() } else { format!("{:e}", value.min(f64::MAX)) }
}
