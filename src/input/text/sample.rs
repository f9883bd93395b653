//! A few typical rows of a text, and the form that they show.

use super::fields::{Fields, fields, is_void, separator_of};
use super::lines::{unquoted, written_lines};
use super::posts::is_wall_line;
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::size::{has_high_digit, numbers_of};
use crate::input::options::ReadOptions;
use crate::input::symbol::{
    canonical, characters, is_digits, is_mark, is_number, is_single, is_spelled_out,
};

/// So many lines, and so many bytes of each, show the form of all.
const MOST_LINES: usize = 32;
const MOST_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Drawing,
    Picture,
    /// Digits with nothing between them.
    Packed,
    /// A field for each cell. Empty fields at either end are a margin.
    Table,
    /// A field for each cell, and an empty one is floor.
    SparseTable,
}

pub struct Sample<'t> {
    /// The first lines that have no words, or failing those the last line.
    lines: Vec<&'t str>,
}

impl<'t> Sample<'t> {
    pub fn of(text: &'t str, options: &ReadOptions) -> Self {
        let written = written_lines(text)
            .map(|line| unquoted(without_comment(line, options)))
            .filter(|line| !is_fence(line) && !is_void(line));
        let wordless = written.clone().filter(|line| !has_word(line, options));
        let is_size = |line| has_high_digit(line) && numbers_of(line).is_some();
        let likely = wordless.enumerate().filter(|&(number, line)| number > 1 || !is_size(line));
        let mut lines: Vec<&str> = likely.map(|(_, line)| line).take(MOST_LINES).collect();
        // The ends that contests put below a picture must not outvote it.
        let has_digits = |line: &&str| line.contains(|char: char| char.is_ascii_digit());
        let pictured = lines.iter().take_while(|line| !has_digits(line)).count();
        if 2 * pictured > lines.len() && lines[pictured..].iter().all(|line| is_coordinates(line)) {
            lines.truncate(pictured);
        }
        // Nor must the comments and rules round a grid of 0 and 1.
        let is_aside =
            |line: &&str| line.starts_with("# ") || is_rule(line) && line.contains([' ', '|']);
        let rest = Self { lines: lines.iter().copied().filter(|line| !is_aside(line)).collect() };
        if rest.has_only_bits() && !rest.lines.iter().any(|line| line.contains('#')) {
            return rest;
        }
        if lines.is_empty() {
            lines.extend(
                written.rev().find(|line| options.has_legend() || !starts_as_comment(line)),
            );
        }
        Self { lines }
    }

    /// The later half of the lines, since a size, a header or a banner comes early.
    pub fn rows(&self) -> &[&'t str] {
        &self.lines[self.lines.len() / 2..]
    }

    pub fn clipped_rows(&self) -> impl Iterator<Item = &'t str> {
        self.rows().iter().map(|row| clipped(row))
    }

    /// Whether the rows have 0 or 1, and nothing else but marks.
    pub fn has_only_bits(&self) -> bool {
        let is_bit = |cell: &str| matches!(cell, "0" | "1") || is_mark(cell);
        self.is_numeric() && self.fields().all(|field| characters(&canonical(field)).all(is_bit))
    }

    /// Whether numbers make up half of what is written, marks aside.
    pub fn is_numeric(&self) -> bool {
        let digits = |field: &str| field.bytes().filter(u8::is_ascii_digit).count();
        let numeric = |field: &str| if is_number(field) { field.len() } else { digits(field) };
        let numeric: usize = self.fields().map(numeric).sum();
        let all = self.fields().flat_map(characters).filter(|cell| !is_mark(cell)).count();
        let has_bits = self.lines.iter().any(|line| line.contains(['0', '1']));
        2 * numeric >= all && (numeric > 0 || has_bits)
    }

    pub fn form(&self, options: &ReadOptions) -> Form {
        let names_a_stroke = ["+", "o", "-"].iter().any(|stroke| options.names(stroke));
        if self.lines.iter().any(|line| is_wall_line(line)) && !names_a_stroke {
            return Form::Drawing;
        }
        if !self.is_numeric() {
            let has_long_symbols = options.symbols().any(|symbol| !is_single(symbol));
            if !has_long_symbols && !self.mostly(|row| has_separate_symbols(row, options)) {
                return Form::Picture;
            }
            if self.has_blank_floor(options) || options.names("|") {
                return Form::SparseTable;
            }
        }
        let is_whole = |field: &str| is_spelled_out(field) || options.names(field);
        // Bars round a lone digit make a table of one column.
        let is_barred = |row: &str| row.starts_with('|') && fields(row).all(is_single);
        let has = |test: &dyn Fn(&str) -> bool| {
            self.fields().any(|field| !is_single(field) && test(field))
        };
        let is_run = |field: &str| is_digits(field) && !has_high_digit(field) && !is_whole(field);
        let is_packed = self.mostly(|row| fields(row).nth(1).is_none() && !is_barred(row))
            && (has(&is_run) || !has(&is_whole));
        if is_packed { Form::Packed } else { Form::Table }
    }

    /// Whether empty fields are cells: one stands inside a row, or there is no other floor.
    fn has_blank_floor(&self, options: &ReadOptions) -> bool {
        let rows = || self.lines.iter().map(|line| Fields::all(clipped(line)));
        rows().any(|row| row.skip_while(|field| !field.is_empty()).nth(1).is_some())
            || !rows().flatten().any(|field| !field.is_empty() && options.may_be_floor(field))
    }

    fn fields(&self) -> impl Iterator<Item = &'t str> {
        self.clipped_rows().flat_map(fields)
    }

    fn mostly(&self, test: impl Fn(&'t str) -> bool) -> bool {
        2 * self.clipped_rows().filter(|row| test(row)).count() > self.rows().len()
    }
}

pub fn is_coordinates(line: &str) -> bool {
    fields(line).nth(1).is_some() && fields(line).all(is_digits)
}

fn clipped(row: &str) -> &str {
    &row[..row.floor_char_boundary(MOST_BYTES)]
}

/// Whether the commas or the like in `row` part its symbols, and are no symbols themselves.
fn has_separate_symbols(row: &str, options: &ReadOptions) -> bool {
    let is_symbol =
        |field: &str| field.chars().nth(1).is_none() || field.contains(char::is_alphanumeric);
    separator_of(row).or(row.contains('\t').then_some('\t')).is_some_and(|separator| {
        separator != '|'
            && !options.names(&separator.to_string())
            && Fields::all(row).all(is_symbol)
    })
}
