//! The header and the index that pandas and spreadsheets put round a grid.

use rustc_hash::FxHashSet;

use super::fields::{Fields, fields, separator_of};
use super::prose::{has_word, is_rule};
use crate::input::error::{Fault, Problem};
use crate::input::grid::Grid;
use crate::input::options::ReadOptions;
use crate::input::reading::Note;
use crate::input::symbol::{canonical, is_mark, is_pictured, is_single, is_spelled_out};

/// The labels that a table plainly has.
#[derive(Default)]
pub struct Labels {
    pub header_lines: usize,
    pub has_index: bool,
    /// Whether they show that the first row and column of the rest are cells.
    pub are_conclusive: bool,
}

impl Labels {
    /// A header alone never makes an index: the first column has to look like one itself.
    pub fn find<'t>(
        rows: impl Iterator<Item = &'t str> + Clone,
        options: &ReadOptions,
    ) -> Result<Self, Fault> {
        let column = |header_lines| rows.clone().skip(header_lines).map(first_field);
        let is_lone = |row| fields(row).nth(1).is_none();
        let Some(first) = rows.clone().next() else { return Ok(Self::default()) };
        // Under the header there may be a rule, or the name of the index on a line of its own.
        let second = rows.clone().nth(1).unwrap_or_default();
        let is_name = is_lone(second) && has_word(second, options);
        let header_lines = 1 + usize::from(is_rule(second) || is_name);
        let below = rows.clone().nth(header_lines);
        let row = below.unwrap_or(first);
        let counts_up = |header_lines| !is_lone(row) && are_labels(column(header_lines), options);
        let index = column(header_lines);
        let is_numbered = || counts_up(header_lines) || count_from_zero(index.clone());
        let header = below.and_then(|row| {
            let is_ruled_off = is_rule(second) && are_first_labels(fields(first));
            Header::of(first, row, options).or(is_ruled_off.then_some(Header::Full))
        });
        let has_index = match header {
            Some(Header::Full) => counts_up(header_lines),
            Some(Header::Short)
                if count_up(index.clone()) || !are_cells(index.clone(), options) =>
            {
                true
            }
            Some(Header::Short) => return Err(Problem::UnlabelledColumn.at(first)),
            Some(Header::Cornered) => {
                let has_index = counts_up(header_lines)
                    || is_numbered() && count_from_zero(fields(first).skip(1))
                    || are_names(index, options);
                return Ok(Self { header_lines, has_index, are_conclusive: has_index });
            }
            Some(Header::Doubtful) if is_numbered() => true,
            _ => {
                let is_long = column(0).nth(2).is_some();
                let has_index =
                    is_long && counts_up(0) || stand_out(column(0), fields(row).skip(1));
                return Ok(Self { header_lines: 0, has_index, are_conclusive: has_index });
            }
        };
        Ok(Self { header_lines, has_index, are_conclusive: true })
    }
}

/// Whether the `rows` of a `grid` are also what pandas writes for a thinner one: labels that stop
/// at 1 or B look just like cells. Whoever gave no option at all is asked; others are told,
/// unless a header adds to the doubt.
pub fn doubt_lookalikes<'t>(
    rows: impl Iterator<Item = &'t str> + Clone,
    is_headed: bool,
    grid: &Grid,
    options: &ReadOptions,
) -> Result<Option<Note>, Fault> {
    let first = rows.clone().next().unwrap_or_default();
    // Single spaces are how people and contests write cells, and no default of a data frame.
    if !is_headed && grid.cols > 1 && separator_of(first).is_none() && !first.contains("  ") {
        return Ok(None);
    }
    let (part, labels) = if grid.rows() > 1 && are_first_labels(fields(first)) {
        ("row", "a header")
    } else if grid.cols > 1 && are_first_labels(rows.map(first_field)) {
        ("column", "an index")
    } else {
        return Ok(None);
    };
    // A lone column is also a packed grid, which has no labels.
    if grid.cols == 1 || !is_headed && (options.has_legend() || options.has_an_end()) {
        return Ok(Some(Note::LabelsKept));
    }
    Err(Problem::CellsOrLabels { part, labels, rows: grid.rows(), cols: grid.cols }.at(first))
}

fn first_field(row: &str) -> &str {
    fields(row).next().unwrap_or(row)
}

/// Whether `labels` are so few that they are also cells or marks.
fn are_first_labels<'t>(labels: impl Iterator<Item = &'t str>) -> bool {
    matches!(labels.take(3).collect::<Vec<_>>()[..], ["0"] | ["0", "1"] | ["A", "B"] | ["a", "b"])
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
        return stem.contains(char::is_alphabetic).then_some((stem, number.into()));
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

fn are_cells<'t>(mut column: impl Iterator<Item = &'t str>, options: &ReadOptions) -> bool {
    column.all(|field| is_cell(field, options) || is_pictured(field))
}

/// Whether `labels` all differ, as the cells of a column do not, and are mostly no cells.
fn are_names<'t>(mut labels: impl Iterator<Item = &'t str>, options: &ReadOptions) -> bool {
    let mut seen = FxHashSet::default();
    let is_name = |label: &&&str| !is_cell(label, options) && !is_pictured(label);
    labels.all(|label| seen.insert(label)) && 2 * seen.iter().filter(is_name).count() > seen.len()
}

/// Whether `labels` count up past anything that could be cells.
fn are_labels<'t>(labels: impl Iterator<Item = &'t str> + Clone, options: &ReadOptions) -> bool {
    count_up(labels.clone()) && labels.clone().nth(1).is_some() && !are_cells(labels, options)
}

/// Whether `labels` stop at 0 or 1, and so show only beside cells such as `1.0` or `True`.
fn stand_out<'t>(
    labels: impl Iterator<Item = &'t str> + Clone,
    cells: impl Iterator<Item = &'t str>,
) -> bool {
    let is_unlike = |cell: &str| is_spelled_out(cell) && !cell.starts_with('-');
    are_first_labels(labels.clone())
        && count_from_zero(labels)
        && cells.map(is_unlike).min() == Some(true)
}

/// What a header line says of the rows below it.
#[derive(Clone, Copy)]
pub enum Header {
    /// It has a label for each of their fields.
    Full,
    /// It has none for their first field.
    Short,
    /// It names their first field apart, as `row,0,1,2` does, but so do `X,X.1,X.2` and `Size 3 4`.
    Cornered,
    /// Short or cornered, but only an index that counts up shows that it is no damaged row.
    Doubtful,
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
        let may_be_row = has_corner && width <= 3 && fields(line).all(is_single);
        if are_labels(labels.clone(), options) && !may_be_row {
            return Some(if has_corner { Self::Cornered } else { Self::Short });
        }
        let is_set_in = margin > 0 || line.starts_with(char::is_whitespace);
        let is_aligned = margin > 0 || is_set_in && line.trim_end().len() == row.trim_end().len();
        let is_likely = if has_corner {
            count_from_zero(labels) && corner.matches(char::is_alphabetic).count() > 1
        } else {
            is_set_in && count_from_zero(labels.clone())
                || is_aligned && !labels.clone().any(|label| is_cell(label, options))
        };
        is_likely.then_some(Self::Doubtful)
    }
}

fn count_from_zero<'t>(labels: impl Iterator<Item = &'t str> + Clone) -> bool {
    labels.clone().next() == Some("0") && count_up(labels)
}
