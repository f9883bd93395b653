//! Rows of cells, one row on each line: packed digits, CSV and its kin.

use super::fields::{Fields, is_void, separator_of};
use super::labels::{Header, are_labels, count_from_zero, stand_out};
use super::layout::Layout;
use super::lines::{characters, is_blank, lines, uneven_gap, unquoted};
use super::prose::{has_word, is_rule, without_comment};
use super::sample::Form;
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder};
use crate::input::reading::Note;
use crate::input::symbol::canonical;

pub fn read(text: &str, layout: &Layout) -> Result<Grid, Fault> {
    let labels = Labels::find(rows(text, layout).flatten(), layout);
    let body = rows(text, layout).flatten().skip(labels.header_lines);
    let mut builder = GridBuilder::new();
    let mut first_margin = None;
    for row in body.clone() {
        let (margin, fields) = match layout.form {
            Form::SparseTable => (0, Fields::all(row)),
            _ => Fields::filled(row),
        };
        if *first_margin.get_or_insert(margin) != margin {
            let first_row = body.clone().next();
            let gappy = if Some(margin) > first_margin { row } else { first_row.unwrap_or(row) };
            return Err(Problem::EmptyCell.at(gappy));
        }
        for field in fields.skip(usize::from(labels.has_index)) {
            match layout.form {
                Form::Packed => {
                    characters(field).try_for_each(|cell| builder.push(cell, cell))?;
                }
                Form::Table if field.is_empty() => {
                    return Err(Problem::EmptyCell.at(field));
                }
                _ => builder.push(&canonical(field), field)?,
            }
        }
        builder.end_row(row)?;
    }
    let mut grid = builder.finish_by_symbols()?;
    // Without a legend, the labels would be unknown symbols, so they cannot have been cells.
    if (labels.header_lines > 0) != labels.has_index && layout.options.has_legend() {
        grid.notes.push(Note::LabelsLeftOut);
    }
    if layout.form == Form::Table && labels.header_lines == 0 && !labels.has_index {
        grid.notes.extend(may_begin_with_labels(&grid).then_some(Note::LabelsKept));
    }
    let ends_in_separator =
        |row: &str| separator_of(row).is_some_and(|end| end != '|' && row.ends_with(end));
    if layout.form == Form::Table && body.clone().all(ends_in_separator) {
        grid.notes.push(Note::EmptyColumn);
    }
    let is_row = rows(text, layout).map(|row| row.is_some()).skip(labels.header_lines);
    grid.notes.extend(uneven_gap(is_row));
    Ok(grid)
}

/// Whether `grid` is what pandas makes of two columns and a header, or two rows and an index.
fn may_begin_with_labels(grid: &Grid) -> bool {
    let (rows, cols, codes) = (grid.rows(), grid.cols, &grid.codes);
    rows.min(cols) == 2
        && codes[0] == 0
        && (cols == 2 && codes[1] == 1 || rows == 2 && codes[cols] == 1)
}

/// For each line but the comments, its row; `None` if it is blank.
fn rows<'t>(text: &'t str, layout: &Layout) -> impl Iterator<Item = Option<&'t str>> + Clone {
    let is_empty = if layout.form == Form::SparseTable { str::is_empty } else { is_void };
    lines(text).filter(|line| !layout.is_comment(line)).map(move |line| {
        Some(unquoted(without_comment(line, layout.options)))
            .filter(|row| !is_empty(row) && (row.contains('\t') || !is_blank(row)))
    })
}

#[derive(Default)]
struct Labels {
    header_lines: usize,
    has_index: bool,
}

impl Labels {
    fn find<'t>(rows: impl Iterator<Item = &'t str> + Clone, layout: &Layout) -> Self {
        let options = layout.options;
        let index = |header_lines| {
            rows.clone().skip(header_lines).map(|row| Fields::filled(row).1.next().unwrap_or(row))
        };
        let is_lone = |row| Fields::filled(row).1.nth(1).is_none();
        // Under the header there may be a rule, or the name of the index on a line of its own.
        let is_subheader = |line| is_rule(line) || is_lone(line) && has_word(line, options);
        let header_lines = 1 + usize::from(rows.clone().nth(1).is_some_and(is_subheader));
        let (Form::Table, Some(first), Some(row)) =
            (layout.form, rows.clone().next(), rows.clone().nth(header_lines))
        else {
            return Self::default();
        };
        let counts_up = |header_lines| !is_lone(row) && are_labels(index(header_lines), options);
        match Header::of(first, row, options) {
            Some(Header::Full) => Self { header_lines, has_index: counts_up(header_lines) },
            Some(Header::Cornered) => Self { header_lines, has_index: true },
            Some(Header::PerhapsCornered)
                if counts_up(header_lines) || count_from_zero(index(header_lines)) =>
            {
                Self { header_lines, has_index: true }
            }
            _ => {
                let is_long = index(0).nth(2).is_some();
                let stands_out = stand_out(index(0), Fields::filled(row).1.skip(1));
                Self { header_lines: 0, has_index: is_long && counts_up(0) || stands_out }
            }
        }
    }
}
