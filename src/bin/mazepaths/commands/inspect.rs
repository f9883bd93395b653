//! `inspect`: the maze as it was read, and what counting it would take.

use std::io::{self, Write};

use mazepaths::{Forecast, Reading};

use crate::args::Common;
use crate::failure::WHEN_TOO_WIDE;
use crate::job::Job;
use crate::output;
use crate::render::drawing::{Drawing, Pattern};
use crate::render::number::{rough_size, rough_time};
use crate::terminal::{Window, wrapped};

/// A larger drawing tells no more about how a file was read.
const ON_A_PIPE: Window = Window { columns: 500, lines: 250 };
/// A wider drawing is packed even where there is room, so that a pager or a log shows it whole.
const WIDEST_SPACED: usize = 120;
/// What a screen holds besides the drawing and the report: two prompts, a note and the captions.
const SPARE_LINES: usize = 6;
const FEWEST_LINES: usize = 5;

pub fn run(args: &Common) -> anyhow::Result<()> {
    Job::run(args, false, |job| {
        let forecast = job.solver.forecast()?;
        output::print(|out| {
            if job.json {
                return write_json(out, job.reading, &forecast);
            }
            let screen = Window::of_stdout();
            let report = wrapped(report(job.reading, &forecast), screen.map(|it| it.columns));
            let room = screen.map_or(ON_A_PIPE, |screen| {
                let lines = screen.lines.saturating_sub(report.lines().count() + SPARE_LINES);
                Window { lines: lines.max(FEWEST_LINES), ..screen }
            });
            write_maze(out, job.reading, room)?;
            writeln!(out, "\n{report}")
        })
    })
}

fn write_maze(out: &mut dyn Write, reading: &Reading, room: Window) -> io::Result<()> {
    let maze = &reading.maze;
    let pattern = Pattern::of(maze, room.columns.min(WIDEST_SPACED));
    let (rows, cols) = pattern.cells_within(room.lines, room.columns);
    let (rows, cols) = (rows.min(maze.rows()), cols.min(maze.cols()));
    let mut drawing = Drawing::of(maze, pattern, (rows, cols));
    drawing.mark(reading.dst, b'E');
    drawing.mark(reading.src, b'S');
    out.write_all(&drawing.text)?;
    if (rows, cols) != (maze.rows(), maze.cols()) {
        writeln!(out, "(the top left {rows}x{cols} cells)")?;
    }
    Ok(())
}

fn report(reading: &Reading, forecast: &Forecast) -> String {
    let Forecast { open_cells, loops, vertices, edges, width, passes, .. } = forecast;
    let mut lines = vec![format!("read        {reading}"), format!("open cells  {open_cells}")];
    if let Some(loops) = loops {
        lines.push(format!("loops       {loops}"));
        lines.push(format!("reduced to  {vertices} vertices, {edges} edges"));
    }
    if forecast.seconds.is_finite() {
        lines.extend(loops.map(|_| format!("plan width  {width}")));
        lines.push(format!("passes      {passes}"));
        lines.push(format!("time        {}", rough_time(forecast.seconds)));
        lines.push(format!("memory      {}", rough_size(forecast.bytes)));
    } else if forecast.bytes.is_finite() {
        lines.push(format!("memory      at least {}", rough_size(forecast.bytes)));
    } else {
        lines.push("memory      more than any computer has".to_owned());
    }
    if !forecast.fits {
        lines.push(format!("\nThe count is out of reach in the memory at hand; {WHEN_TOO_WIDE}"));
    }
    lines.join("\n")
}

fn write_json(out: &mut dyn Write, reading: &Reading, forecast: &Forecast) -> io::Result<()> {
    let Reading { maze, src, dst, .. } = reading;
    let Forecast { open_cells, loops, vertices, edges, width, passes, fits, .. } = forecast;
    let (rows, cols) = (maze.rows(), maze.cols());
    let loops = loops.map_or("null".to_owned(), |loops| loops.to_string());
    write!(out, r#"{{"rows":{rows},"cols":{cols},"src":[{src}],"dst":[{dst}],"#)?;
    write!(out, r#""open_cells":{open_cells},"loops":{loops},"vertices":{vertices},"#)?;
    write!(out, r#""edges":{edges},"width":{width},"passes":{passes},"fits":{fits},"#)?;
    let (seconds, bytes) = (json_number(forecast.seconds), json_number(forecast.bytes.ceil()));
    writeln!(out, r#""seconds":{seconds},"bytes":{bytes}}}"#)
}

/// JSON has no infinity, so the largest number stands for it.
fn json_number(value: f64) -> String {
    if value < 1e15 { value.to_string() } else { format!("{:e}", value.min(f64::MAX)) }
}
