//! The header and the index that pandas and spreadsheets put round a grid.

use super::fields::Fields;
use super::prose::has_word;
use crate::input::options::ReadOptions;
use crate::input::symbol::{canonical, is_mark, is_single, is_spelled_out};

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
pub fn are_labels<'t>(
    labels: impl Iterator<Item = &'t str> + Clone,
    options: &ReadOptions,
) -> bool {
    count_up(labels.clone())
        && labels.clone().nth(1).is_some()
        && !labels.clone().all(|label| is_cell(label, options))
}

/// Whether `labels` are 0 and 1, which show as labels only beside cells such as `1.0` or `True`.
pub fn stand_out<'t>(
    labels: impl Iterator<Item = &'t str>,
    cells: impl Iterator<Item = &'t str>,
) -> bool {
    let is_unlike = |cell: &str| is_spelled_out(cell) && !cell.starts_with('-');
    labels.eq(["0", "1"]) && cells.map(is_unlike).min() == Some(true)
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
        let ((margin, labels), (row_margin, fields)) = (Fields::filled(line), Fields::filled(row));
        let (count, width) = (labels.clone().count(), fields.clone().count());
        let corner = labels.clone().next()?;
        if count == width
            && margin <= row_margin
            && (stand_out(labels.clone(), fields) || are_labels(labels.clone(), options))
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

pub fn count_from_zero<'t>(labels: impl Iterator<Item = &'t str> + Clone) -> bool {
    labels.clone().next() == Some("0") && count_up(labels)
}
