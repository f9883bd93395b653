//! Pictures: a character for each cell, or one in every second column.

use super::frame::Frame;
use super::ink::Ink;
use super::lines::{is_blank, lines, uneven_gap, unquoted};
use super::size::Size;
use crate::input::error::Fault;
use crate::input::grid::{Grid, GridBuilder, check_size};
use crate::input::options::ReadOptions;
use crate::input::reading::{Kind, Note};

pub fn read(text: &str, size: &Size, options: &ReadOptions) -> Result<Grid, Fault> {
    let lines = lines(text).map(unquoted);
    let frame = Frame::choose(&Ink::of(lines.clone(), options), lines.clone(), size)?;
    let padded_cols = frame.cols.unwrap_or(0);
    check_size(frame.rows, padded_cols)?;
    let mut builder = GridBuilder::new();
    let is_row = |line: &&str| frame.keeps_blank_lines || !is_blank(line);
    for line in lines.clone().skip(frame.top).filter(is_row).take(frame.rows) {
        let line = line.trim_end();
        let cells = line.char_indices().nth(frame.left).map_or("", |(at, _)| &line[at..]);
        builder.push_characters(cells, frame.step)?;
        let missing = padded_cols.saturating_sub(cells.chars().count().div_ceil(frame.step));
        builder.push_spaces(missing, &line[line.len()..])?;
        builder.end_row(line)?;
    }
    let mut grid = builder.finish(Kind::Picture)?;
    if frame.is_in_doubt {
        grid.notes.push(Note::BlanksInDoubt { rows: grid.rows(), cols: grid.cols });
    } else if !frame.keeps_blank_lines {
        grid.notes.extend(uneven_gap(lines.map(|line| !is_blank(line))));
    }
    Ok(grid)
}
