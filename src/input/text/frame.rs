//! The part of a picture's text that is cells.
//!
//! The trouble is the space, which may be floor, margin or spacing between cells. It is margin
//! where something else is the floor, and outside a wall that goes all the way round.

use super::ink::Ink;
use super::lines::is_blank;
use super::size::Size;
use crate::input::error::Problem;
use crate::input::symbol::characters;

#[derive(Default)]
pub struct Frame {
    pub top: usize,
    pub left: usize,
    /// The characters from one cell to the next.
    pub step: usize,
    pub rows: usize,
    /// What short lines are filled up to with floor, if space is floor.
    pub cols: Option<usize>,
    pub keeps_blank_lines: bool,
    pub is_in_doubt: bool,
}

impl Frame {
    pub fn choose<'t>(
        ink: &Ink,
        lines: impl Iterator<Item = &'t str> + Clone,
        size: &Size,
    ) -> Result<Self, Problem> {
        let (top, left, rows, step) = (ink.top, ink.left, ink.lines, ink.step());
        let cols = (ink.right - left).div_ceil(step);
        let tight = Self { top, left, step, rows, cols: Some(cols), ..Self::default() };
        let mut written = lines.clone().filter(|line| !is_blank(line));
        if ink.has_floor {
            let mut lengths = written.clone().map(length);
            let cells = |line: &'t str| characters(line.trim_end()).skip(left).step_by(step);
            let may_end_in_floor = lengths.next().is_none_or(|first| lengths.all(|n| n == first))
                || written.any(|line| cells(line).any(is_blank));
            return Ok(Self { cols: may_end_in_floor.then_some(cols), ..tight });
        }
        let stated = Self::stated(ink, lines.clone(), size);
        if !ink.is_walled_in(written) {
            return stated.map_or_else(|| Self::as_written(ink, lines), Ok);
        }
        let height = ink.bottom - top;
        let is_double_spaced = height + 1 == 2 * rows;
        let rows = if is_double_spaced { rows } else { height };
        // An indent is floor after all if only that gives the stated size.
        let may_be_floor = left > 0 && !size.shapes().contains(&(rows, cols));
        let walled = Self { rows, keeps_blank_lines: !is_double_spaced, ..tight };
        Ok(stated.filter(|_| may_be_floor).unwrap_or(walled))
    }

    /// The frame at the left edge in which every space is floor, and so is a blank line.
    fn of_floor(top: usize, step: usize, rows: usize, cols: usize) -> Self {
        Self { top, step, rows, cols: Some(cols), keeps_blank_lines: true, ..Self::default() }
    }

    /// The frame of the stated size, if it holds all the ink and the text has lines enough.
    fn stated<'t>(ink: &Ink, lines: impl Iterator<Item = &'t str>, size: &Size) -> Option<Self> {
        let mut shapes = size.is_stated().then(|| size.shapes())?;
        let (count, longest) =
            lines.fold((0, 0), |(n, most), line| (n + 1, length(line).max(most)));
        shapes.retain(|&(rows, _)| rows >= ink.bottom - ink.top && rows <= count);
        shapes.sort_by_key(|&(rows, _)| rows != count);
        shapes.into_iter().find_map(|(rows, cols)| {
            let is_wide = ink.right > cols || longest.div_ceil(2) == cols;
            let step = if is_wide && ink.is_in_even_columns() { 2 } else { 1 };
            let frame = Self::of_floor(ink.bottom.saturating_sub(rows), step, rows, cols);
            (ink.right.div_ceil(step) <= cols).then_some(frame)
        })
    }

    /// The frame of the lines as they stand: only empty or short blank ones are margin.
    fn as_written<'t>(
        ink: &Ink,
        lines: impl Iterator<Item = &'t str> + Clone,
    ) -> Result<Self, Problem> {
        let (mut rows, mut shortest, mut longest) = (None, usize::MAX, 0);
        for (number, line) in lines.clone().enumerate() {
            let length = length(line);
            if !is_blank(line) || length >= ink.right {
                rows.get_or_insert(number..number).end = number + 1;
                (shortest, longest) = (shortest.min(length), longest.max(length));
            }
        }
        let rows = rows.unwrap_or_default();
        let step = match ink.is_in_even_columns() && ink.lines > 0 && longest > 2 {
            false => 1,
            true if ink.is_surely_spaced() => 2,
            true => return Err(Problem::FloorOrSpacing { rows: rows.len(), packed: longest }),
        };
        let cols = longest.div_ceil(step);
        let has_loose_lines = shortest < longest && rows.len() < lines.count();
        let is_in_doubt = cols > ink.right.div_ceil(step) || has_loose_lines;
        Ok(Self { is_in_doubt, ..Self::of_floor(rows.start, step, rows.len(), cols) })
    }
}

fn length(line: &str) -> usize {
    line.chars().count()
}
