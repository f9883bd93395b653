//! Cutting text into lines, and lines into characters.

use crate::input::place::Spot;
use crate::input::reading::Note;

/// A line feed, unless the text parts its lines with carriage returns alone.
pub fn line_break(text: &str) -> char {
    let inner = text.trim_end();
    if !inner.contains('\n') && inner.contains('\r') { '\r' } else { '\n' }
}

pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split_terminator(line_break(text)).map(|line| line.trim_end_matches('\r'))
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

/// Each character as a slice, which tells where it stands.
pub fn characters(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.char_indices().map(|(at, char)| &line[at..at + char.len_utf8()])
}

/// The inside of a line that is one quoted string, as a row pasted from code or a spreadsheet is.
pub fn unquoted(line: &str) -> &str {
    let item = line.trim().trim_end_matches(',');
    let inside =
        |quote| item.strip_prefix(quote)?.strip_suffix(quote).filter(|row| !row.contains(quote));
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
