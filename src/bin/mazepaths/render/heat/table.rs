//! The exact counts, in the shape of the maze.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use mazepaths::{Heatmap, Maze};

use crate::render::decimal;
use crate::render::drawing::cells;

pub struct Table<'a> {
    pub maze: &'a Maze,
    pub counts: &'a Heatmap,
    /// The most that may share the work of writing it.
    pub threads: Option<NonZeroUsize>,
}

impl Table<'_> {
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_counts(out, ",", "\n")?;
        writeln!(out)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, r#"{{"count":"{}","through":[[""#, self.counts.count())?;
        self.write_counts(out, r#"",""#, r#""],[""#)?;
        writeln!(out, r#""]]}}"#)
    }

    fn write_counts(
        &self,
        out: &mut dyn Write,
        in_row: &str,
        between_rows: &str,
    ) -> io::Result<()> {
        let Self { maze, counts, threads } = self;
        let numbers = cells((maze.rows(), maze.cols())).map(|cell| counts.through(cell));
        let mut written = 0;
        decimal::each(numbers, counts.count(), *threads, |number| {
            let separator = match (written, written % maze.cols()) {
                (0, _) => "",
                (_, 0) => between_rows,
                _ => in_row,
            };
            written += 1;
            write!(out, "{separator}{number}")
        })
    }
}
