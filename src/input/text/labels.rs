//! The header and the index that pandas and spreadsheets put round a grid.

use super::fields::{Fields, fields, separator_of};
use super::prose::{has_word, is_rule};
use crate::input::error::{Fault, Problem};
use crate::input::grid::Grid;
use crate::input::options::ReadOptions;
use crate::input::reading::Note;
use crate::input::symbol::{canonical, is_mark, is_single, is_spelled_out};

/// The labels that a table plainly has.
#[derive(Default, PartialEq)]
pub struct Labels {
    pub header_lines: usize,
    pub has_index: bool,
}

impl Labels {
    pub fn find<'t>(rows: impl Iterator<Item = &'t str> + Clone, options: &ReadOptions) -> Self {
        let index = |header_lines| rows.clone().skip(header_lines).map(first_field);
        let is_lone = |row| fields(row).nth(1).is_none();
        // Under the header there may be a rule, or the name of the index on a line of its own.
        let is_subheader = |line| is_rule(line) || is_lone(line) && has_word(line, options);
        let header_lines = 1 + usize::from(rows.clone().nth(1).is_some_and(is_subheader));
        let Some(first) = rows.clone().next() else { return Self::default() };
        let below = rows.clone().nth(header_lines);
        let row = below.unwrap_or(first);
        let counts_up = |header_lines| !is_lone(row) && are_labels(index(header_lines), options);
        match below.and_then(|row| Header::of(first, row, options)) {
            Some(Header::Full) => Self { header_lines, has_index: counts_up(header_lines) },
            Some(Header::Cornered) => Self { header_lines, has_index: true },
            Some(Header::PerhapsCornered)
                if counts_up(header_lines) || count_from_zero(index(header_lines)) =>
            {
                Self { header_lines, has_index: true }
            }
            _ => {
                let is_long = index(0).nth(2).is_some();
                let stands_out = stand_out(index(0), fields(row).skip(1));
                Self { header_lines: 0, has_index: is_long && counts_up(0) || stands_out }
            }
        }
    }
}

/// Whether the `rows` of a `grid` are also what pandas writes for a thinner one: labels that stop
/// at 0 or 1 look just like cells. Whoever gave no option at all is asked; others are told.
pub fn doubt_lookalikes<'t>(
    rows: impl Iterator<Item = &'t str> + Clone,
    grid: &Grid,
    options: &ReadOptions,
) -> Result<Option<Note>, Fault> {
    let first = rows.clone().next().unwrap_or_default();
    // Single spaces are how people and contests write cells, and no default of a data frame.
    if grid.cols > 1 && separator_of(first).is_none() && !first.contains("  ") {
        return Ok(None);
    }
    let (part, labels) = if grid.rows() > 1 && are_bits_from_zero(fields(first)) {
        ("row", "a header")
    } else if grid.cols > 1 && are_bits_from_zero(rows.map(first_field)) {
        ("column", "an index")
    } else {
        return Ok(None);
    };
    // A lone column is also a packed grid, which has no labels.
    if grid.cols == 1 || options.has_legend() || options.has_an_end() {
        return Ok(Some(Note::LabelsKept));
    }
    Err(Problem::CellsOrLabels { part, labels, rows: grid.rows(), cols: grid.cols }.at(first))
}

fn first_field(row: &str) -> &str {
    fields(row).next().unwrap_or(row)
}

fn are_bits_from_zero<'t>(labels: impl Iterator<Item = &'t str>) -> bool {
    matches!(labels.take(3).collect::<Vec<_>>()[..], ["0"] | ["0", "1"])
}

/// Whether `labels` count up by one, as `0 1 2`, `c1 c2 c3` and `Y Z AA` do.
pub fn count_up<'t>(mut labels: impl Iterator<Item = &'t str>) -> bool {
    let Some(mut last) = labels.next().and_then(rank) else { return false };
    labels.all(|label| {
        let due = (last.0, last.1 + 1);
        last = due;
        rank(label) == Some(due)
    })
}

/// A label's fixed stem and its place in the count.
fn rank(label: &str) -> Option<(&str, u64)> {
    if let Ok(number) = canonical(label).parse::<u32>() {
        return Some(("", number.into()));
    }
    let stem = label.trim_end_matches(|char: char| char.is_ascii_digit());
    if let Ok(number) = label[stem.len()..].parse::<u32>() {
        return Some((stem, number.into())).filter(|_| stem.contains(char::is_alphabetic));
    }
    let is_column_name =
        (1..=3).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphabetic());
    let digits = label.bytes().map(|letter| u64::from(letter & 31));
    is_column_name.then(|| ("letters", digits.fold(0, |rank, digit| rank * 26 + digit)))
}

/// Whether `label` could as well be a cell.
fn is_cell(label: &str, options: &ReadOptions) -> bool {
    let label = &*canonical(label);
    matches!(label, "0" | "1") || is_mark(label) || options.names(label)
}

/// Whether `labels` count up past anything that could be cells.
fn are_labels<'t>(labels: impl Iterator<Item = &'t str> + Clone, options: &ReadOptions) -> bool {
    count_up(labels.clone())
        && labels.clone().nth(1).is_some()
        && !labels.clone().all(|label| is_cell(label, options))
}

/// Whether `labels` stop at 0 or 1, and so show only beside cells such as `1.0` or `True`.
fn stand_out<'t>(
    labels: impl Iterator<Item = &'t str>,
    cells: impl Iterator<Item = &'t str>,
) -> bool {
    let is_unlike = |cell: &str| is_spelled_out(cell) && !cell.starts_with('-');
    are_bits_from_zero(labels) && cells.map(is_unlike).min() == Some(true)
}

/// What a header line says of the rows below it.
#[derive(Clone, Copy)]
pub enum Header {
    /// It has a label for each of their fields.
    Full,
    /// It leaves their first field out, or names it apart: that field is an index.
    Cornered,
    /// Like `Cornered`, but only an index that counts up shows that it is no damaged row.
    PerhapsCornered,
}

impl Header {
    /// What `line` is as the header of rows like `row`.
    pub fn of(line: &str, row: &str, options: &ReadOptions) -> Option<Self> {
        let ((margin, labels), (row_margin, cells)) = (Fields::filled(line), Fields::filled(row));
        let (count, width) = (labels.clone().count(), cells.clone().count());
        let corner = labels.clone().next()?;
        if count == width
            && margin <= row_margin
            && (stand_out(labels.clone(), cells) || are_labels(labels.clone(), options))
        {
            return Some(Self::Full);
        }
        let has_corner = count == width && !is_cell(corner, options);
        if !has_corner && count + 1 != width {
            return None;
        }
        let labels = labels.skip(usize::from(has_corner));
        if are_labels(labels.clone(), options) && !(has_corner && width <= 3 && is_single(corner)) {
            return Some(Self::Cornered);
        }
        let is_set_in = margin > 0 || line.starts_with(char::is_whitespace);
        let is_aligned = margin > 0 || is_set_in && line.trim_end().len() == row.trim_end().len();
        let is_likely = if has_corner {
            count_from_zero(labels) && (corner.is_empty() || has_word(corner, options))
        } else {
            is_set_in && count_from_zero(labels.clone())
                || is_aligned && !labels.clone().any(|label| is_cell(label, options))
        };
        is_likely.then_some(Self::PerhapsCornered)
    }
}

fn count_from_zero<'t>(labels: impl Iterator<Item = &'t str> + Clone) -> bool {
    labels.clone().next() == Some("0") && count_up(labels)
}
