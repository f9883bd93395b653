//! Rows of cells, one row on each line: packed digits, CSV and its kin.

use super::fields::{Fields, is_void};
use super::labels::{Labels, doubt_lookalikes};
use super::layout::Layout;
use super::lines::{is_blank, lines, starting_at, uneven_gap, unquoted};
use super::prose::without_comment;
use super::sample::Form;
use super::size::Size;
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder};
use crate::input::reading::Note;
use crate::input::symbol::canonical;

pub fn read(text: &str, size: &Size, layout: &Layout) -> Result<Grid, Fault> {
    let rows = rows(text, layout);
    let labels = match layout.form {
        Form::Packed => Labels::default(),
        _ => Labels::find(rows.clone().flatten(), layout.options)?,
    };
    // Between rows, strokes that no bar joins may be cells.
    let is_last = |row| lines(starting_at(text, row).trim_end()).nth(1).is_none();
    let is_rule =
        |index, row| layout.is_ruling(row) && (index == 0 || row.contains('|') || is_last(row));
    let body = rows.clone().flatten().skip(labels.header_lines).enumerate();
    let body = body.filter(|&(index, row)| !is_rule(index, row)).map(|(_, row)| row);
    let mut builder = GridBuilder::new();
    let mut first = None;
    for row in body.clone() {
        let (margin, mut fields) = match layout.form {
            Form::SparseTable => (0, Fields::all(row)),
            _ => Fields::filled(row),
        };
        let (first_margin, first_row) = *first.get_or_insert((margin, row));
        if margin != first_margin {
            return Err(Problem::EmptyCell.at(if margin > first_margin { row } else { first_row }));
        }
        if labels.has_index {
            fields.next();
        }
        push_cells(&mut builder, fields, layout.form)?;
        builder.end_row(row)?;
    }
    let mut grid = builder.finish_by_symbols()?;
    if !labels.are_conclusive && !size.is_stated() {
        grid.notes.extend(doubt_lookalikes(body, labels.header_lines > 0, &grid, layout.options)?);
    }
    // Without a legend, the labels would be unknown symbols, so they cannot have been cells.
    if (labels.header_lines > 0) != labels.has_index && layout.options.has_legend() {
        grid.notes.push(Note::LabelsLeftOut);
    }
    if layout.form == Form::Table && rows.clone().flatten().all(|row| row.ends_with([',', ';'])) {
        grid.notes.push(Note::EmptyColumn);
    }
    grid.notes.extend(uneven_gap(rows.map(|row| row.is_some()).skip(labels.header_lines)));
    Ok(grid)
}

fn push_cells(builder: &mut GridBuilder, mut fields: Fields, form: Form) -> Result<(), Fault> {
    while let Some(field) = fields.next() {
        match form {
            Form::Packed => builder.push_characters(field, 1)?,
            Form::Table if field.is_empty() => return Err(Problem::EmptyCell.at(field)),
            _ => builder.push(&canonical(field), field)?,
        }
        if let Some(digits) = fields.digits() {
            builder.push_characters(digits.text, digits.step)?;
        }
    }
    Ok(())
}

/// For each line but the comments, its row; `None` if it is blank.
fn rows<'t>(text: &'t str, layout: &Layout) -> impl Iterator<Item = Option<&'t str>> + Clone {
    let is_empty = if layout.form == Form::SparseTable { str::is_empty } else { is_void };
    lines(text).filter(|line| !layout.is_comment(line)).map(move |line| {
        Some(unquoted(without_comment(line, layout.options)))
            .filter(|row| !is_empty(row) && (row.contains('\t') || !is_blank(row)))
    })
}
