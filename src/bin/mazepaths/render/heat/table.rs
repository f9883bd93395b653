//! The exact counts, in the shape of the maze.

use std::io::{self, Write};

use super::Heat;
use crate::render::drawing::cells;

pub fn write_csv(out: &mut dyn Write, heat: &Heat) -> io::Result<()> {
    write_counts(out, heat, ",", "\n")?;
    writeln!(out)
}

pub fn write_json(out: &mut dyn Write, heat: &Heat) -> io::Result<()> {
    write!(out, r#"{{"count":"{}","through":[[""#, heat.counts.count())?;
    write_counts(out, heat, r#"",""#, r#""],[""#)?;
    writeln!(out, r#""]]}}"#)
}

fn write_counts(
    out: &mut dyn Write,
    heat: &Heat,
    in_row: &str,
    between_rows: &str,
) -> io::Result<()> {
    let maze = &heat.reading.maze;
    for cell in cells((maze.rows(), maze.cols())) {
        let separator = match (cell.row, cell.col) {
            (0, 0) => "",
            (_, 0) => between_rows,
            _ => in_row,
        };
        write!(out, "{separator}{}", heat.counts.through(cell))?;
    }
    Ok(())
}
