//! Pictures: a character for each cell, or one in every second column.
//!
//! The trouble is the space, which may be floor, margin or padding between cells. It is margin
//! where something else is the floor, and outside a wall that goes all the way round.

use std::iter;

use super::lines::{characters, is_blank, lines, uneven_gap, unquoted};
use super::size::Size;
use crate::input::error::Fault;
use crate::input::grid::{Grid, GridBuilder, check_size};
use crate::input::options::ReadOptions;
use crate::input::reading::{Kind, Note};

pub fn read(text: &str, size: &Size, options: &ReadOptions) -> Result<Grid, Fault> {
    let lines = lines(text).map(unquoted);
    let ink = Ink::of(lines.clone(), options);
    let frame = Frame::choose(&ink, lines.clone(), size);
    check_size(frame.rows, frame.cols.unwrap_or(0))?;
    let mut builder = GridBuilder::new();
    let rows =
        lines.clone().skip(frame.top).filter(|line| frame.keeps_blank_lines || !is_blank(line));
    for line in rows.take(frame.rows) {
        let line = line.trim_end();
        let cells = characters(line).skip(frame.left).step_by(frame.step);
        let padded = cells.chain(iter::repeat_n(&line[line.len()..], frame.cols.unwrap_or(0)));
        for cell in padded.take(frame.cols.unwrap_or(usize::MAX)) {
            builder.push(if is_blank(cell) && cell != "\t" { " " } else { cell }, cell)?;
        }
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

/// Where the characters other than white space lie. Ranges leave out their ends.
#[derive(Default)]
struct Ink {
    top: usize,
    bottom: usize,
    left: usize,
    right: usize,
    /// The lines that have any.
    lines: usize,
    /// Whether the even columns have any, and whether the odd ones do.
    parities: [bool; 2],
    /// Whether any two stand with one blank between them.
    has_neighbours: bool,
    /// Whether some of it is neither wall nor mark.
    has_floor: bool,
}

impl Ink {
    fn of<'t>(lines: impl Iterator<Item = &'t str>, options: &ReadOptions) -> Self {
        let mut ink = Self { top: usize::MAX, left: usize::MAX, ..Self::default() };
        for (number, line) in lines.enumerate().filter(|(_, line)| !is_blank(line)) {
            (ink.top, ink.bottom, ink.lines) = (ink.top.min(number), number + 1, ink.lines + 1);
            let mut last = None;
            for (column, cell) in characters(line).enumerate().filter(|(_, cell)| !is_blank(cell)) {
                (ink.left, ink.right) = (ink.left.min(column), ink.right.max(column + 1));
                ink.parities[column % 2] = true;
                ink.has_neighbours |= last.replace(column).is_some_and(|last| last + 2 == column);
                ink.has_floor = ink.has_floor || options.may_be_floor(cell);
            }
        }
        (ink.top, ink.left) = (ink.top.min(ink.bottom), ink.left.min(ink.right));
        ink
    }

    fn is_in_every_second_column(&self) -> bool {
        self.parities != [true; 2]
    }
}

/// The part of the text that is cells.
#[derive(Clone, Copy)]
struct Frame {
    top: usize,
    left: usize,
    /// The characters from one cell to the next.
    step: usize,
    rows: usize,
    /// What short lines are filled up to with floor, if space is floor.
    cols: Option<usize>,
    keeps_blank_lines: bool,
    is_in_doubt: bool,
}

impl Frame {
    fn choose<'t>(ink: &Ink, lines: impl Iterator<Item = &'t str> + Clone, size: &Size) -> Self {
        let step = if ink.is_in_every_second_column() && ink.has_neighbours { 2 } else { 1 };
        let width = (ink.right - ink.left).div_ceil(step);
        let (top, left, rows) = (ink.top, ink.left, ink.lines);
        let tight = Self {
            top,
            left,
            step,
            rows,
            cols: None,
            keeps_blank_lines: false,
            is_in_doubt: false,
        };
        let written = lines.clone().filter(|line| !is_blank(line));
        let cells = |line: &'t str| characters(line.trim_end()).skip(left).step_by(step);
        if ink.has_floor {
            let length = written.clone().next().map_or(0, |line| line.chars().count());
            let has_spaces = written.clone().flat_map(cells).any(is_blank)
                || written.clone().all(|line| line.chars().count() == length);
            return Self { cols: has_spaces.then_some(width), ..tight };
        }
        let height = ink.bottom - ink.top;
        if is_walled_in(written.map(cells), rows, width) {
            let is_double_spaced = height + 1 == 2 * rows;
            let rows = if is_double_spaced { rows } else { height };
            let frame =
                Self { rows, cols: Some(width), keeps_blank_lines: !is_double_spaced, ..tight };
            // An indent is floor after all if only that gives the stated size.
            let may_be_floor = left > 0 && !size.shapes().contains(&(rows, width));
            return Self::stated(ink, lines.count(), size)
                .filter(|_| may_be_floor)
                .unwrap_or(frame);
        }
        let step = if left.is_multiple_of(2) { step } else { 1 };
        Self::stated(ink, lines.clone().count(), size)
            .unwrap_or_else(|| Self::as_written(ink, lines, step))
    }

    /// The frame of the stated size, if it holds all the ink and the text has lines enough.
    fn stated(ink: &Ink, lines: usize, size: &Size) -> Option<Self> {
        let mut shapes = size.shapes();
        shapes.retain(|&(rows, _)| rows >= ink.bottom - ink.top && rows <= lines);
        shapes.sort_by_key(|&(rows, _)| rows != lines);
        shapes.into_iter().find_map(|(rows, cols)| {
            let is_spaced = ink.right > cols && !ink.parities[1];
            let (top, step) = (ink.bottom.saturating_sub(rows), 1 + usize::from(is_spaced));
            let frame = Self {
                top,
                left: 0,
                step,
                rows,
                cols: Some(cols),
                keeps_blank_lines: true,
                is_in_doubt: false,
            };
            (ink.right.div_ceil(step) <= cols).then_some(frame)
        })
    }

    /// The frame in which every space is floor, and only empty or short blank lines are margin.
    fn as_written<'t>(
        ink: &Ink,
        lines: impl Iterator<Item = &'t str> + Clone,
        step: usize,
    ) -> Self {
        let is_row = |line: &&str| !is_blank(line) || line.chars().count() >= ink.right;
        let top = lines.clone().take_while(|line| !is_row(line)).count();
        let rows = lines.clone().enumerate().filter(|(_, line)| is_row(line));
        let lengths = rows.clone().map(|(_, line)| line.chars().count());
        let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
        let bottom = rows.last().map_or(top, |(number, _)| number + 1);
        let has_loose_lines = shortest < longest && (top > 0 || bottom < lines.count());
        Self {
            top,
            left: 0,
            step,
            rows: bottom - top,
            cols: Some(longest.div_ceil(step)),
            keeps_blank_lines: true,
            is_in_doubt: step == 2 || longest > ink.right || has_loose_lines,
        }
    }
}

/// Whether ink goes round the `rows` by `width` cells, but for a doorway or two.
fn is_walled_in<'t>(
    lines: impl Iterator<Item = impl Iterator<Item = &'t str>>,
    rows: usize,
    width: usize,
) -> bool {
    if rows < 3 || width < 3 {
        return false;
    }
    let walls = lines.enumerate().map(|(row, cells)| {
        let is_edge = |col: usize| row == 0 || row == rows - 1 || col == 0 || col == width - 1;
        cells.enumerate().filter(|&(col, cell)| is_edge(col) && !is_blank(cell)).count()
    });
    let border = 2 * (rows + width) - 4;
    border - walls.sum::<usize>() <= (border / 4).min(4)
}
