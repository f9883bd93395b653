//! What the rows of a text look like, and so which lines above and below them are no rows.
//!
//! A line is left out only if it reads as prose and does not resemble the rows. One that does both
//! is an error, never a guess.

use rustc_hash::FxHashSet;

use super::fields::{Fields, fields, separator_of};
use super::labels::Header;
use super::lines::{before, starting_at, unquoted, written_lines};
use super::posts::is_wall_line;
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::sample::{Form, Sample, is_coordinates};
use super::size::{Size, has_high_digit, numbers_of};
use crate::input::error::{Fault, Problem};
use crate::input::options::ReadOptions;
use crate::input::place::Spot;
use crate::input::symbol::{canonical, characters, is_digits, is_mark, is_number, is_pictured};

pub struct Layout<'a> {
    pub form: Form,
    pub options: &'a ReadOptions,
    is_numeric: bool,
    has_only_bits: bool,
    /// A row of the median width, and its number of cells.
    typical_row: &'a str,
    width: usize,
    /// The symbols seen in the rows, but for marks, which are also letters of most titles.
    alphabet: FxHashSet<String>,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str, options: &'a ReadOptions) -> Self {
        let sample = Sample::of(text, options);
        let (form, is_numeric) = (sample.form(options), sample.is_numeric());
        let mut widths: Vec<_> =
            sample.rows().iter().map(|&row| (cells(row, form).count(), row)).collect();
        widths.sort_unstable();
        let (width, typical_row) = widths.get(widths.len() / 2).copied().unwrap_or_default();
        let symbols = sample.clipped_rows().flat_map(|row| cells(row, form)).map(canonical);
        let alphabet = symbols.filter(|symbol| !is_mark(symbol)).map(String::from).collect();
        let has_only_bits = sample.has_only_bits();
        Self { form, options, is_numeric, has_only_bits, typical_row, width, alphabet }
    }

    /// The stated size, and the text between the titles above and the comments below.
    pub fn trim_margins<'t>(&self, text: &'t str) -> Result<(Size<'t>, &'t str), Fault> {
        let (mut size, mut rows) = (Size::default(), text);
        for line in written_lines(text) {
            let after = starting_at(text, &line[line.len()..]).trim_start_matches('\r');
            let is_first_row = size.is_stated() && self.is_like_row_of_numbers(line);
            let numbers = self.size_in(line).filter(|it| !is_first_row && self.may_head(it, after));
            let is_size = numbers.is_some_and(|numbers| size.take(line, numbers));
            if !is_size && !self.is_comment(line) {
                self.refuse_empty_column(line)?;
            }
            if !is_size && !self.is_title(line)? {
                self.refuse_coordinates(line)?;
                break;
            }
            rows = after.trim_prefix('\n');
        }
        for line in written_lines(rows).rev() {
            if is_fence(line) || self.is_comment(line) {
                rows = before(rows, line);
            } else if self.has_words(line) && !self.resembles_row(line) {
                return Err(stray(line));
            } else {
                self.refuse_coordinates(line)?;
                break;
            }
        }
        Ok((size, rows))
    }

    /// Whether `line` is a comment, and not a row that begins with `#` or `#N/A`.
    pub fn is_comment(&self, line: &str) -> bool {
        let start = line.trim_start();
        let is_foreign = |sign| !self.knows(sign) && (self.is_numeric || start.starts_with("// "));
        let (cells, is_cell) =
            (|| cells(line, self.form), |cell| is_pictured(cell) || is_mark(cell));
        let is_row = || {
            self.has_row_width(line)
                && cells().next() == Some("#")
                && (self.known_in(line) > 0 || cells().all(is_cell))
        };
        starts_as_comment(line)
            && (start.starts_with("//") && is_foreign("/")
                || start.starts_with("# ") && is_foreign("#") && !is_row()
                || (self.has_words(line) || self.is_label(line)) && !self.resembles_row(line))
    }

    /// Whether `line` is a rule with a stroke for each column, as in a Markdown table.
    pub fn is_ruling(&self, line: &str) -> bool {
        self.form == Form::Table
            && is_rule(line)
            && self.has_row_width(line)
            && !fields(line).any(|field| self.options.names(field))
    }

    fn is_title(&self, line: &str) -> Result<bool, Fault> {
        if is_fence(line) || self.is_comment(line) {
            return Ok(true);
        }
        if is_rule(line) {
            let may_be_wall =
                self.options.has_legend() && self.has_row_width(line) && !self.is_ruling(line);
            return Ok(self.form == Form::Drawing || !may_be_wall && self.known_in(line) == 0);
        }
        if self.is_numeric && line.starts_with("# ") && !self.options.has_legend() {
            return Err(Problem::TitleOrRow(line.trim().into()).at(line));
        }
        let is_row = match self.form {
            Form::Drawing => is_wall_line(line) && self.known_in(line) > self.width / 2,
            Form::Table if cells(line, self.form).count() + 1 >= self.width => {
                Header::of(line, self.typical_row, self.options).is_some()
            }
            _ => false,
        };
        if is_row || !self.has_words(line) {
            return Ok(!is_row && self.is_label(line) && !self.resembles_row(line));
        }
        // A row of letters may happen to spell something.
        let is_cell = |cell| self.knows(cell) || is_mark(cell) || cell == " ";
        match self.resembles_row(line) {
            true if cells(line, self.form).all(is_cell) || self.is_wordy() => Ok(false),
            true => Err(Problem::TitleOrRow(line.trim().into()).at(line)),
            false => Ok(true),
        }
    }

    /// The numbers of `line`, unless they pass for a row, perhaps one that is damaged or ragged.
    fn size_in(&self, line: &str) -> Option<Vec<usize>> {
        let line = without_comment(line, self.options);
        let (count, known) = (cells(line, self.form).count(), self.known_in(line));
        let is_parted = self.form == Form::Packed && fields(line).nth(1).is_some();
        let is_row = count == self.width && 2 * known > count
            || known == count && 2 * count > self.width && self.width > 1 && !has_high_digit(line);
        numbers_of(line).filter(|_| is_parted || !is_row)
    }

    /// Whether `numbers` may be the size of the rows `below`. A line such as `3 3 7` that is about
    /// as long as a row may also be labels or cells, so it has to fit a grid of 0 and 1.
    fn may_head(&self, numbers: &[usize], below: &str) -> bool {
        let &[first, second, _, ..] = numbers else { return true };
        if self.form != Form::Table || numbers.len().abs_diff(self.width) > 1 {
            return true;
        }
        let rows = written_lines(below).filter(|line| !is_fence(line) && !self.is_comment(line));
        let shape = (rows.count(), self.width);
        let is_named = |side: usize| side > 1 && self.options.names(&side.to_string());
        let may_be_row =
            self.is_numeric && !self.has_only_bits || is_named(first) || is_named(second);
        [(first, second), (second, first)].contains(&shape)
            && !(numbers.len() == self.width && may_be_row)
    }

    /// Whether `line` has as many cells as the rows, which hold other numbers than 0 and 1.
    fn is_like_row_of_numbers(&self, line: &str) -> bool {
        self.is_numeric && !self.has_only_bits && self.width > 1 && self.has_row_width(line)
    }

    pub fn has_size_among(&self, rows: &str) -> bool {
        written_lines(rows).any(|line| self.size_in(line).is_some_and(|sides| sides.len() <= 3))
    }

    fn has_words(&self, line: &str) -> bool {
        has_word(without_comment(line, self.options), self.options)
    }

    /// Whether the rows themselves are words, as in a grid of many different letters.
    fn is_wordy(&self) -> bool {
        self.has_words(self.typical_row)
    }

    /// Whether `line` is like `No. 5` or `*****`: among numbers, it neither begins nor ends where a
    /// row would.
    fn is_label(&self, line: &str) -> bool {
        let is_cell = |cell| is_number(cell) || is_mark(cell) || self.knows(cell);
        self.is_numeric
            && !line.chars().all(char::is_alphanumeric)
            && !self.has_row_width(line)
            && !cells(line, self.form).take(1).any(is_cell)
    }

    /// Contests put the ends above or below a picture. A legend must not make cells of them.
    fn refuse_coordinates(&self, line: &str) -> Result<(), Fault> {
        let is_named = |field| self.options.names(field);
        if self.form == Form::Picture && is_coordinates(line) && !fields(line).any(is_named) {
            return Err(stray(line));
        }
        Ok(())
    }

    /// A separator may end each row, but not if the `line` at the top has a field after it.
    fn refuse_empty_column(&self, line: &str) -> Result<(), Fault> {
        let last_field = |line| Fields::all(line).enumerate().last();
        let is_alike = self.form == Form::Table && separator_of(line).is_some();
        match is_alike.then(|| [line, self.typical_row].map(last_field)) {
            Some([Some((column, above)), Some((last, empty @ ""))])
                if column == last && !above.is_empty() =>
            {
                Err(Problem::EmptyCell.at(empty).against(Some(Spot::of(above))))
            }
            _ => Ok(()),
        }
    }

    /// Whether `line` is mostly cells, holds a whole row, or fits the grid suspiciously well.
    fn resembles_row(&self, line: &str) -> bool {
        let line = unquoted(line);
        let is_spaced = fields(line).nth(1).is_some();
        let pieces = cells(line, if is_spaced { Form::Table } else { self.form });
        let balance: isize = pieces.map(|piece| if self.knows(piece) { 1 } else { -1 }).sum();
        let is_whole_row =
            |field| characters(field).count() == self.width && self.known_in(field) == self.width;
        balance > 0
            || self.width > 3 && fields(line).any(is_whole_row)
            || self.has_row_width(line) && (self.is_wordy() || self.fits_as_row(line))
    }

    fn fits_as_row(&self, line: &str) -> bool {
        let (cells, known) = (|| cells(line, self.form), self.known_in(line));
        let [first, last] =
            [cells().next(), cells().last()].map(|cell| cell.is_some_and(|cell| self.knows(cell)));
        if let Form::Table | Form::SparseTable = self.form {
            // Column names differ from each other, and cells such as NaN do not. Sides need not.
            let is_sized = cells().skip(1).all(|cell| is_digits(cell) && !self.knows(cell));
            let repeats =
                !is_sized && 2 * cells().collect::<FxHashSet<_>>().len() <= self.width + 1;
            let is_framed = !cells().take(1).any(|cell| cell.contains(char::is_alphanumeric));
            separator_of(line) == separator_of(self.typical_row)
                && (first || 2 * known >= self.width || repeats && self.width > 1 && !is_framed)
        } else {
            first && last
                || 2 * known >= self.width
                || 4 * known >= self.width && !line.trim().contains(' ')
        }
    }

    fn has_row_width(&self, line: &str) -> bool {
        cells(line, self.form).count() == self.width
    }

    fn known_in(&self, line: &str) -> usize {
        cells(line, self.form).filter(|cell| self.knows(cell)).count()
    }

    /// Whether `cell` holds a symbol of the maze, and not a blank.
    fn knows(&self, cell: &str) -> bool {
        let symbol = &*canonical(cell);
        let is_usual =
            if self.is_numeric { matches!(symbol, "0" | "1") } else { is_pictured(symbol) };
        symbol != " " && (is_usual || self.alphabet.contains(symbol) || self.options.names(symbol))
    }
}

fn stray(line: &str) -> Fault {
    Problem::Stray(line.trim().into()).at(line)
}

/// The cells of `line`, near enough to compare it with other lines.
fn cells(line: &str, form: Form) -> Box<dyn Iterator<Item = &str> + '_> {
    let line = unquoted(line);
    match form {
        Form::Table => Box::new(fields(line)),
        Form::SparseTable => Box::new(Fields::all(line)),
        _ => Box::new(characters(line.trim().trim_end_matches([',', ';']))),
    }
}
