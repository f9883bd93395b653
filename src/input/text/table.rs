//! Rows of cells, one row on each line: packed digits, CSV and its kin.

use super::fields::{Fields, is_void};
use super::labels::{Header, are_labels, count_up};
use super::layout::{Cells, Form, Layout};
use super::lines::{characters, is_blank, lines, starting_at, uneven_gap, unquoted};
use super::prose::{is_rule, without_comment};
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder};
use crate::input::reading::Note;
use crate::input::symbol::canonical;

pub fn read(text: &str, layout: &Layout) -> Result<Grid, Fault> {
    let (text, labels) = Labels::take(text, layout);
    let mut builder = GridBuilder::new();
    let mut first_margin = None;
    for row in rows(text, layout).flatten() {
        let (margin, fields) = match layout.form {
            Form::Table(Cells::Sparse) => (0, Fields::all(row)),
            _ => Fields::filled(row),
        };
        if *first_margin.get_or_insert(margin) != margin {
            let first_row = rows(text, layout).flatten().next();
            let gappy = if Some(margin) > first_margin { row } else { first_row.unwrap_or(row) };
            return Err(Problem::EmptyCell.at(gappy));
        }
        for field in fields.skip(usize::from(labels.has_index)) {
            match layout.form {
                Form::Table(Cells::Packed) => {
                    characters(field).try_for_each(|cell| builder.push(cell, cell))?;
                }
                Form::Table(Cells::Filled) if field.is_empty() => {
                    return Err(Problem::EmptyCell.at(field));
                }
                _ => builder.push(&canonical(field), field)?,
            }
        }
        builder.end_row(row)?;
    }
    let mut grid = builder.finish_by_symbols()?;
    // Without a legend, the labels would be unknown symbols, so they cannot have been cells.
    if labels.has_header != labels.has_index && layout.options.has_legend() {
        grid.notes.push(Note::LabelsLeftOut);
    }
    grid.notes.extend(uneven_gap(rows(text, layout).map(|row| row.is_some())));
    Ok(grid)
}

/// For each line but the comments, its row; `None` if it is blank.
fn rows<'t>(text: &'t str, layout: &Layout) -> impl Iterator<Item = Option<&'t str>> + Clone {
    let is_empty = if layout.form == Form::Table(Cells::Sparse) { str::is_empty } else { is_void };
    lines(text).filter(|line| !layout.is_comment(line)).map(move |line| {
        Some(unquoted(without_comment(line, layout.options)))
            .filter(|row| !is_empty(row) && (row.contains('\t') || !is_blank(row)))
    })
}

#[derive(Default)]
struct Labels {
    has_header: bool,
    has_index: bool,
}

impl Labels {
    /// Finds the labels, and gives the text below the header.
    fn take<'t>(text: &'t str, layout: &Layout) -> (&'t str, Self) {
        let mut rows = rows(text, layout).flatten();
        let index = |rows| Iterator::map(rows, |row| Fields::filled(row).1.next().unwrap_or(row));
        let all = rows.clone();
        let Some(first) = rows.next().filter(|_| layout.form == Form::Table(Cells::Filled)) else {
            return (text, Self::default());
        };
        if rows.clone().next().is_some_and(is_rule) {
            rows.next();
        }
        let second = rows.clone().next();
        let width = second.map_or(0, |row| Fields::filled(row).1.count());
        let has_index = match Header::of(first, width, layout.options) {
            Some(Header::Full) => Some(width > 1 && are_labels(index(rows), layout.options)),
            Some(Header::Cornered) => Some(true),
            Some(Header::PerhapsCornered) => {
                let from_zero =
                    index(rows.clone()).next() == Some("0") && count_up(index(rows.clone()));
                (from_zero || are_labels(index(rows), layout.options)).then_some(true)
            }
            None => None,
        };
        match (has_index, second) {
            (Some(has_index), Some(second)) => {
                let line = lines(text).take_while(|line| line.as_ptr() <= second.as_ptr()).last();
                (starting_at(text, line.unwrap_or(second)), Self { has_header: true, has_index })
            }
            _ => {
                let has_index = width > 1
                    && all.clone().nth(2).is_some()
                    && are_labels(index(all), layout.options);
                (text, Self { has_header: false, has_index })
            }
        }
    }
}
