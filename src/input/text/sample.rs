//! A few typical rows of a text, and the form that they show.

use super::drawing::is_wall_line;
use super::fields::{Fields, is_void, separator_of};
use super::lines::{characters, unquoted, written_lines};
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::size::{has_high_digit, numbers_of};
use crate::input::options::ReadOptions;
use crate::input::symbol::{is_digits, is_mark, is_number, is_single};

/// So many rows, and so many bytes of each, show the form of all.
const MOST_ROWS: usize = 16;
const MOST_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Drawing,
    Picture,
    Table(Cells),
}

/// How a line of a table holds its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    /// A character each.
    Packed,
    /// A field each. Empty fields at either end are a margin.
    Filled,
    /// A field each, and an empty one is floor.
    Sparse,
}

pub struct Sample<'t> {
    pub rows: Vec<&'t str>,
    /// Whether the rows themselves are words, as in a grid of many different letters.
    pub is_wordy: bool,
}

impl<'t> Sample<'t> {
    /// Takes the first lines that look like no title, comment or size.
    pub fn of(text: &'t str, options: &ReadOptions) -> Self {
        let lines = written_lines(text)
            .map(|line| unquoted(without_comment(line, options)))
            .filter(|line| !is_fence(line) && !is_void(line));
        let wordless = lines.clone().filter(|line| !has_word(line, options));
        let is_decoration = |line: &str| starts_as_comment(line) || is_rule(line);
        let ends_in_digits = (wordless.clone().next_back())
            .is_some_and(|line| !is_decoration(line) && line.contains(['0', '1']));
        let likely = wordless.filter(|line| !(ends_in_digits && is_decoration(line)));
        let mut rows: Vec<&str> = likely.take(MOST_ROWS).collect();

        // A size such as `10 10` cannot be told from a row, but enough rows follow to outvote it.
        let is_size = |line: &&&str| match numbers_of(line).map(|size| size.len()) {
            Some(2) if rows.len() == 2 => true,
            Some(1 | 2) => has_high_digit(line),
            _ => false,
        };
        let sizes = rows.iter().take(2).take_while(is_size).count();
        let has_no_row = sizes == rows.len();
        match lines.clone().next_back() {
            Some(last) if has_no_row && has_word(last, options) => {
                Self { rows: vec![last], is_wordy: true }
            }
            _ => {
                rows.drain(..sizes.min(rows.len().saturating_sub(1)));
                Self { rows, is_wordy: false }
            }
        }
    }

    /// The later rows, which are the least likely to be a header.
    pub fn later_rows(&self) -> impl Iterator<Item = &'t str> {
        self.clipped_rows().skip(self.rows.len() / 2)
    }

    /// Whether numbers make up half of what is written, marks aside.
    pub fn is_numeric(&self) -> bool {
        let digits = |field: &str| field.bytes().filter(u8::is_ascii_digit).count();
        let numeric = |field: &str| if is_number(field) { field.len() } else { digits(field) };
        let numeric: usize = self.fields().map(numeric).sum();
        let all = self.fields().flat_map(characters).filter(|cell| !is_mark(cell)).count();
        numeric > 0 && 2 * numeric >= all
    }

    pub fn form(&self, options: &ReadOptions) -> Form {
        let names_a_stroke = ["+", "o", "-"].iter().any(|stroke| options.names(stroke));
        if self.clipped_rows().any(is_wall_line) && !names_a_stroke {
            return Form::Drawing;
        }
        if !self.is_numeric() {
            let has_long_symbols = options.symbols().any(|symbol| !is_single(symbol));
            if !has_long_symbols && !self.mostly(|row| has_separate_symbols(row, options)) {
                return Form::Picture;
            }
            let has_inner_blank =
                |row| Fields::all(row).skip_while(|field| !field.is_empty()).nth(1).is_some();
            if self.clipped_rows().any(has_inner_blank) {
                return Form::Table(Cells::Sparse);
            }
        }
        let is_one_cell = |field: &str| {
            is_number(field) && (is_single(field) || !is_digits(field)) || options.names(field)
        };
        let has_one_field = |row| Fields::filled(row).1.nth(1).is_none();
        let is_packed = self.mostly(has_one_field) && !self.fields().all(is_one_cell);
        Form::Table(if is_packed { Cells::Packed } else { Cells::Filled })
    }

    fn clipped_rows(&self) -> impl Iterator<Item = &'t str> {
        self.rows.iter().map(|row| &row[..row.floor_char_boundary(MOST_BYTES)])
    }

    fn fields(&self) -> impl Iterator<Item = &'t str> {
        self.clipped_rows().flat_map(|row| Fields::filled(row).1)
    }

    fn mostly(&self, test: impl Fn(&'t str) -> bool) -> bool {
        2 * self.clipped_rows().filter(|row| test(row)).count() > self.rows.len()
    }
}

/// Whether the commas or the like in `row` part its symbols, and are no symbols themselves.
fn has_separate_symbols(row: &str, options: &ReadOptions) -> bool {
    let is_symbol =
        |field: &str| field.chars().nth(1).is_none() || field.contains(char::is_alphanumeric);
    separator_of(row).is_some_and(|separator| {
        separator != '|'
            && !options.names(&separator.to_string())
            && Fields::all(row).all(is_symbol)
    })
}
