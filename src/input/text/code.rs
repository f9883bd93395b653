//! Whether a text has its rows in brackets, and where that code begins.

use super::lines::{starting_at, written_lines};
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::size::{Size, numbers_of};
use super::tokens::{CLOSERS, OPENERS};
use crate::input::options::ReadOptions;
use crate::input::symbol::is_number;

/// The size stated above the first list, and the text from that list on. `None` if a line that
/// might be a row comes before any list.
pub fn find<'t>(text: &'t str, options: &ReadOptions) -> Option<(Size<'t>, &'t str)> {
    if options.symbols().any(|symbol| symbol.contains(OPENERS)) {
        return None;
    }
    let mut size = Size::default();
    for line in uncommented_lines(text) {
        let (declared, value) = split_declaration(line);
        if opens_list(value, options) {
            let sides: Vec<usize> =
                declared.split(['[', ']']).filter_map(|side| side.parse().ok()).collect();
            if sides.len() == 2 && !size.is_stated() {
                size.take(line, sides);
            }
            return Some((size, starting_at(text, value)));
        }
        let is_size = numbers_of(line).is_some_and(|sides| size.take(line, sides));
        if !is_size && declared.is_empty() && !is_heading(line, options) {
            return None;
        }
    }
    None
}

fn uncommented_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut in_block = false;
    let outside_blocks = written_lines(text).map(str::trim).filter_map(move |line| {
        if !in_block && !line.starts_with("/*") {
            return Some(line);
        }
        let after = line.split_once("*/").map(|(_, after)| after.trim_start());
        in_block = after.is_none();
        after.filter(|after| !after.is_empty())
    });
    outside_blocks.filter(|line| !starts_as_comment(line) && !is_fence(line))
}

/// Parts `int maze[5][7] = {` into what is declared and its value. Other lines are all value.
fn split_declaration(line: &str) -> (&str, &str) {
    let is_declaration = |name: &str| {
        name.starts_with(|char: char| char.is_alphabetic() || "_$".contains(char))
            && name.matches(OPENERS).count() == name.matches(CLOSERS).count()
    };
    let parts = line.split_once('=').filter(|(name, _)| is_declaration(name));
    parts.map_or(("", line), |(name, value)| (name, value.trim_start()))
}

/// Whether `line` begins a list, as opposed to being a title with a remark in brackets.
fn opens_list(line: &str, options: &ReadOptions) -> bool {
    let mut depth = 0_usize;
    let mut brackets = line.chars().filter(|char| OPENERS.contains(char) || CLOSERS.contains(char));
    let nests = brackets.any(|bracket| {
        depth = if OPENERS.contains(&bracket) { depth + 1 } else { depth.saturating_sub(1) };
        depth > 1
    });
    let has_list = line.starts_with('(') || line.contains(['[', '{']);
    nests || depth > 0 || has_list && !is_remark(line, options)
}

/// Whether `line` has words, and no data in its brackets.
fn is_remark(line: &str, options: &ReadOptions) -> bool {
    let inside = line.split_once(OPENERS).map_or("", |(_, inside)| inside);
    let mut numbers = inside.split([' ', ',', ']', '}', ')']).filter(|part| is_number(part));
    let is_data = inside.contains([',', '"', '\'']) || numbers.nth(1).is_some();
    has_word(line, options) && (!is_data || line.starts_with('(') && has_word(inside, options))
}

fn is_heading(line: &str, options: &ReadOptions) -> bool {
    let is_balanced = line.matches(OPENERS).count() == line.matches(CLOSERS).count();
    let has_words = has_word(without_comment(line, options), options);
    is_rule(line) || is_balanced && (has_words || line.ends_with(':'))
}
