//! Cutting text into lines, and lines into columns.

use std::borrow::Cow;

use memchr::{memchr_iter, memrchr};

use crate::input::place::{Spot, line_break};
use crate::input::reading::Note;

pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let (bytes, line_break) = (text.as_bytes(), line_break(text));
    let unended = bytes.last().filter(|&&last| last != line_break).map(|_| bytes.len());
    memchr_iter(line_break, bytes).chain(unended).map(move |end| {
        let start = memrchr(line_break, &bytes[..end]).map_or(0, |before| before + 1);
        text[start..end].trim_end_matches('\r')
    })
}

pub fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

/// The lines that are not blank.
pub fn written_lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    lines(text).filter(|line| !is_blank(line))
}

/// What `text` holds ahead of its slice `part`.
pub fn before<'t>(text: &'t str, part: &str) -> &'t str {
    &text[..Spot::of(part).offset_in(text)]
}

/// `text` from its slice `part` on.
pub fn starting_at<'t>(text: &'t str, part: &str) -> &'t str {
    &text[before(text, part).len()..]
}

/// `text` from the start of its slice `first` to the start of its slice `second`.
pub fn between<'t>(text: &'t str, first: &str, second: &str) -> &'t str {
    before(starting_at(text, first), second)
}

/// One byte for each character, so that a column is an index. Beyond ASCII, it is a space or `?`.
pub fn columns(line: &str) -> Cow<'_, [u8]> {
    let byte = |char: char| match char {
        _ if char.is_ascii() => char as u8,
        _ if char.is_whitespace() => b' ',
        _ => b'?',
    };
    if line.is_ascii() { line.as_bytes().into() } else { line.chars().map(byte).collect() }
}

/// The inside of a line that is one quoted string, as a row pasted from code or a spreadsheet is.
pub fn unquoted(line: &str) -> &str {
    let item = line.trim().trim_end_matches(',');
    let inside = |quote| item.strip_circumfix(quote, quote).filter(|row| !row.contains(quote));
    inside('"').or_else(|| inside('\'')).unwrap_or(line)
}

/// Remarks on a gap among rows that are otherwise evenly spaced. `is_row` has an item a line.
pub fn uneven_gap(is_row: impl Iterator<Item = bool>) -> Option<Note> {
    let mut numbers = is_row.enumerate().filter(|&(_, is_row)| is_row).map(|(number, _)| number);
    let (first, second) = (numbers.next()?, numbers.next()?);
    let due = (2..).map(|row| first + row * (second - first));
    let late = numbers.zip(due).position(|(number, due)| number > due)?;
    Some(Note::GapBeforeRow(late + 2))
}
