//! The exact counts, in the shape of the maze.

use std::io::{self, Write};

use mazepaths::Reading;

use super::Heat;
use crate::render::decimal;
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
    let Heat { reading: Reading { maze, .. }, counts, threads } = *heat;
    let numbers = cells((maze.rows(), maze.cols())).map(|cell| counts.through(cell));
    let mut written = 0;
    decimal::each(numbers, counts.count(), threads, |number| {
        let separator = match (written, written % maze.cols()) {
            (0, _) => "",
            (_, 0) => between_rows,
            _ => in_row,
        };
        written += 1;
        write!(out, "{separator}{number}")
    })
}
