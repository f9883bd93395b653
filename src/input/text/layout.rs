//! What the rows of a text look like, and so which lines above and below them are no rows.
//!
//! A line is left out only on evidence: it has words or begins as a comment, and it does not
//! resemble the rows. A line that has words and does resemble them is an error, never a guess.

use rustc_hash::FxHashSet;

use super::drawing;
use super::fields::{Fields, is_void, separator_of};
use super::labels::Header;
use super::lines::{before, characters, is_blank, lines, starting_at, unquoted, written_lines};
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::size::{Size, numbers_of};
use crate::input::error::{Fault, Problem};
use crate::input::options::ReadOptions;
use crate::input::symbol::{canonical, is_digits, is_mark, is_number, is_pictured, is_single};

/// So many rows, and so many bytes of each, show the form of all.
const SAMPLE_ROWS: usize = 16;
const SAMPLE_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Drawing,
    Picture,
    Table(Cells),
}

/// How the line of a table holds its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    /// A character each.
    Packed,
    /// A field each. Empty fields at either end are a margin.
    Filled,
    /// A field each, and an empty one is floor.
    Sparse,
}

pub struct Layout<'a> {
    pub form: Form,
    pub options: &'a ReadOptions,
    /// The cells in a typical row.
    pub width: usize,
    /// Whether the rows themselves are made of words.
    is_wordy: bool,
    /// The symbols seen in typical rows.
    alphabet: FxHashSet<String>,
}

impl<'a> Layout<'a> {
    pub fn of(text: &str, options: &'a ReadOptions) -> Self {
        let rows = written_lines(text).map(|line| unquoted(without_comment(line, options)));
        let rows = rows.filter(|row| !is_fence(row) && !is_void(row));
        let wordless = rows.clone().filter(|row| !has_word(row, options));
        let mut sample: Vec<&str> = wordless.take(SAMPLE_ROWS).collect();
        let ends_in_words = rows.clone().next_back().is_some_and(|row| has_word(row, options));
        let sizes = sample
            .iter()
            .take(2)
            .take_while(|row| numbers_of(row).is_some_and(|size| size.len() <= 2))
            .count();
        let is_size_only = sizes == sample.len()
            && sample.iter().all(|row| row.contains(|digit| ('2'..='9').contains(&digit)));
        let is_wordy = ends_in_words && is_size_only;
        if is_wordy {
            sample = rows.rev().take(1).collect();
        } else {
            sample.drain(..sizes.min(sample.len().saturating_sub(1)));
        }
        let form = form_of(&sample, options);
        let mut layout = Self { form, options, width: 0, is_wordy, alphabet: FxHashSet::default() };
        let mut widths: Vec<usize> = sample.iter().map(|row| layout.cells(row).count()).collect();
        widths.sort_unstable();
        layout.width = widths.get(widths.len() / 2).copied().unwrap_or(0);
        let typical =
            sample[sample.len() / 2..].iter().flat_map(|row| layout.cells(row).take(SAMPLE_BYTES));
        layout.alphabet = typical.map(|cell| canonical(cell).into_owned()).collect();
        layout
    }

    /// The stated size, and the text between the titles above and the comments below.
    pub fn trim_margins<'t>(&self, text: &'t str) -> Result<(Size<'t>, &'t str), Fault> {
        let (mut size, mut rows) = (Size::default(), text);
        let mut rest = lines(text).peekable();
        while let Some(line) = rest.next() {
            if is_blank(line) {
                continue;
            }
            let is_size = self.size_in(line).is_some_and(|numbers| size.take(line, numbers));
            if !is_size && !self.is_title(line)? {
                break;
            }
            rows = rest.peek().map_or(&text[text.len()..], |next| starting_at(text, next));
        }
        for line in written_lines(rows).rev() {
            if is_fence(line) || self.is_comment(line) {
                rows = before(rows, line);
            } else if self.has_words(line) && !self.resembles_row(line) {
                return Err(Problem::Stray(line.trim().into()).at(line));
            } else {
                break;
            }
        }
        Ok((size, rows))
    }

    /// Whether `line` is a comment, and not a row that begins with `#` or `#N/A`.
    pub fn is_comment(&self, line: &str) -> bool {
        if !starts_as_comment(line) {
            return false;
        }
        if !self.is_numeric() || self.options.names("#") {
            return has_word(line, self.options) && !self.resembles_row(line);
        }
        let is_set_off = line.trim_start().starts_with("# ") && separator_of(line).is_some();
        is_set_off || self.cells(line).count() != self.width || !self.resembles_row(line)
    }

    fn is_title(&self, line: &str) -> Result<bool, Fault> {
        let is_decoration = is_fence(line) || self.is_numeric() && is_void(line);
        if is_decoration || self.is_comment(line) {
            return Ok(true);
        }
        if self.is_numeric() && is_rule(line) {
            return Ok(!self.options.names("-") && self.cells(line).count() != self.width);
        }
        let is_header = self.form == Form::Table(Cells::Filled)
            && Header::of(line, self.width, self.options).is_some();
        if is_header || !self.has_words(line) {
            return Ok(false);
        }
        match self.resembles_row(line) {
            true if self.is_wordy || self.cells(line).all(|cell| self.knows(cell)) => Ok(false),
            true => Err(Problem::TitleOrRow(line.trim().into()).at(line)),
            false => Ok(true),
        }
    }

    fn size_in(&self, line: &str) -> Option<Vec<usize>> {
        let numbers = numbers_of(line)?;
        let (cells, known) = self.tally(line);
        let is_row = cells == self.width && 2 * known > cells;
        // Above numbers, anything but a plain size is better reported as a faulty row.
        let is_plain =
            numbers.len() <= 2 && !numbers.contains(&0) && !line.trim_start().starts_with('0');
        (!is_row && (is_plain || !self.is_numeric())).then_some(numbers)
    }

    fn has_words(&self, line: &str) -> bool {
        has_word(without_comment(line, self.options), self.options)
    }

    fn resembles_row(&self, line: &str) -> bool {
        let (cells, known) = self.tally(line);
        let ink = self.cells(line).filter(|cell| !is_blank(cell)).count();
        let mut run = 0;
        let holds_a_row = self.cells(line).any(|cell| {
            run = if self.knows(cell) { run + 1 } else { 0 };
            run >= self.width.max(4)
        });
        if 2 * known > ink || holds_a_row {
            return true;
        }
        if cells != self.width {
            return false;
        }
        let is_unbroken = self.has_single_characters() && ink == cells;
        let edges = [self.cells(line).next(), self.cells(line).last()];
        self.is_wordy
            || 2 * known >= cells
            || edges.into_iter().flatten().all(|cell| self.knows(cell))
            || is_unbroken && known > 0 && self.options.has_legend()
            // Column names differ from each other, and cells such as NaN do not.
            || !self.has_single_characters() && self.cells(line).collect::<FxHashSet<_>>().len() <= cells.div_ceil(2)
    }

    /// The cells that `line` would have as a row, and how many of them are familiar.
    fn tally(&self, line: &str) -> (usize, usize) {
        self.cells(line)
            .fold((0, 0), |(cells, known), cell| (cells + 1, known + usize::from(self.knows(cell))))
    }

    fn knows(&self, cell: &str) -> bool {
        let symbol = canonical(cell);
        let is_usual =
            if self.is_numeric() { matches!(&*symbol, "0" | "1") } else { is_pictured(cell) };
        !is_blank(cell)
            && (is_usual || self.alphabet.contains(&*symbol) || self.options.names(&symbol))
    }

    fn is_numeric(&self) -> bool {
        matches!(self.form, Form::Table(_))
            && !self.alphabet.iter().all(|symbol| !is_number(symbol) && !is_mark(symbol))
            && !self.alphabet.contains("#")
    }

    fn has_single_characters(&self) -> bool {
        !matches!(self.form, Form::Table(Cells::Filled | Cells::Sparse))
    }

    fn cells<'t>(&self, line: &'t str) -> Box<dyn Iterator<Item = &'t str> + 't> {
        let line = unquoted(line);
        match self.form {
            Form::Table(Cells::Filled) => Box::new(Fields::filled(line).1),
            Form::Table(Cells::Sparse) => Box::new(Fields::all(line)),
            _ => Box::new(characters(line.trim().trim_end_matches([',', ';']))),
        }
    }
}

fn form_of(sample: &[&str], options: &ReadOptions) -> Form {
    let rows = || sample.iter().map(|row| &row[..row.floor_char_boundary(SAMPLE_BYTES)]);
    if rows().any(drawing::is_wall_line)
        && !options.names("+")
        && !options.names("-")
        && !options.names("o")
    {
        return Form::Drawing;
    }
    let fields = || rows().flat_map(|row| Fields::filled(row).1);
    let numeric_bytes = |field: &str| match is_number(field) {
        true => field.len(),
        false => field.bytes().filter(u8::is_ascii_digit).count(),
    };
    let (numeric, all) = fields().fold((0, 0), |(numeric, all), field| {
        (
            numeric + numeric_bytes(field),
            all + characters(field).filter(|cell| !is_mark(cell)).count(),
        )
    });
    let is_numeric = numeric > 0 && 2 * numeric >= all;
    let is_parted = |row: &&str| {
        separator_of(row).is_some_and(|separator| {
            separator != '|' && !options.names(separator.encode_utf8(&mut [0; 4]))
        }) && Fields::all(row).all(|field| {
            is_single(field) || field.is_empty() || field.contains(char::is_alphanumeric)
        })
    };
    let has_long_symbols = options.symbols().any(|symbol| !is_single(symbol));
    if !is_numeric && !has_long_symbols && 2 * rows().filter(is_parted).count() <= sample.len() {
        return Form::Picture;
    }
    let has_inner_blank =
        |row| Fields::all(row).skip_while(|field| !field.is_empty()).nth(1).is_some();
    if !is_numeric && rows().any(has_inner_blank) {
        return Form::Table(Cells::Sparse);
    }
    let is_one_column = fields().all(|field| {
        is_number(field) && (is_single(field) || !is_digits(field)) || options.names(field)
    });
    let lone_fields = rows().filter(|row| Fields::filled(row).1.nth(1).is_none()).count();
    Form::Table(if 2 * lone_fields > sample.len() && !is_one_column {
        Cells::Packed
    } else {
        Cells::Filled
    })
}
