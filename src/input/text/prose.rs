//! Telling words from cells, by a line alone.

use memchr::memchr2_iter;

use crate::input::options::ReadOptions;
use crate::input::symbol::{self, characters, is_mark, is_pictured};

/// Whether `line` holds a word that is neither a cell nor a run of cells.
pub fn has_word(line: &str, options: &ReadOptions) -> bool {
    let is_cell = |text: &str| is_mark(text) || is_pictured(text) || options.names(text);
    let is_foreign =
        |run: &str| !symbol::is_number(run) && !options.names(run) && !characters(run).all(is_cell);
    // After the sign of a comment, as little as `by` or `5x7` will do.
    let remark = line.strip_prefix("# ").unwrap_or_default();
    let is_short_word = |run: &str| run.len() > 1 && run.chars().all(char::is_alphanumeric);
    line.split(|char: char| !char.is_alphabetic()).any(|run| is_varied(run) && is_foreign(run))
        || remark.split(' ').any(|run| is_short_word(run) && is_foreign(run))
}

/// Terrain such as `WWoW` repeats a letter or two; a word has three, or two in a denser script.
fn is_varied(run: &str) -> bool {
    let mut letters = run.chars();
    let Some(first) = letters.next() else { return false };
    let Some(second) = letters.find(|&letter| letter != first) else { return false };
    !(first.is_ascii() || second.is_ascii())
        || letters.any(|letter| letter != first && letter != second)
}

/// Whether `line` only opens or closes a block of Markdown or a Python string.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim().trim_end_matches('\\');
    let ends_in = |fence| {
        let before = line.strip_suffix(fence).map(str::trim_end);
        before.is_some_and(|before| before.is_empty() || before.ends_with('='))
    };
    line.starts_with("```") || ends_in("\"\"\"") || ends_in("'''")
}

/// Whether `line` underlines a title or a header.
pub fn is_rule(line: &str) -> bool {
    line.chars().all(|char| "-=:| ".contains(char)) && (line.contains("--") || line.contains("=="))
}

pub fn starts_as_comment(line: &str) -> bool {
    ["#", "//"].iter().any(|sign| line.trim_start().starts_with(sign))
}

/// A row of numbers without the comment at its end. Any other line stays whole.
pub fn without_comment<'t>(line: &'t str, options: &ReadOptions) -> &'t str {
    let mut signs = memchr2_iter(b'#', b'/', line.as_bytes());
    let Some(at) = signs.find(|&at| starts_as_comment(&line[at..])) else { return line };
    let (row, comment) = line.split_at(at);
    let last_cell = row.rsplit([' ', '\t', ',', ';']).find(|cell| !cell.is_empty());
    let follows_cells = last_cell
        .is_some_and(|cell| symbol::is_number(cell) || is_mark(cell) || cell.contains(['0', '1']));
    let is_comment = comment.starts_with('/') || has_word(comment, options);
    if follows_cells && is_comment && row.ends_with([' ', '\t']) { row } else { line }
}
