//! What the rows of a text look like, and so which lines above and below them are no rows.
//!
//! A line is left out only on evidence: it has words or begins as a comment, and it does not
//! resemble the rows. A line that has words and does resemble them is an error, never a guess.

use rustc_hash::FxHashSet;

use super::fields::{Fields, is_void, separator_of};
use super::labels::Header;
use super::lines::{before, characters, is_blank, lines, starting_at, unquoted, written_lines};
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::sample::{Cells, Form, Sample};
use super::size::{Size, numbers_of};
use crate::input::error::{Fault, Problem};
use crate::input::options::ReadOptions;
use crate::input::symbol::{canonical, is_pictured};

pub struct Layout<'a> {
    pub form: Form,
    pub options: &'a ReadOptions,
    is_numeric: bool,
    is_wordy: bool,
    /// A row of the median width, and its number of cells.
    typical_row: &'a str,
    width: usize,
    /// The symbols seen in the rows.
    alphabet: FxHashSet<String>,
}

/// How a line would do as a row.
struct Tally {
    cells: usize,
    /// The cells that are not blank.
    written: usize,
    /// The cells that hold a symbol of the maze, and the most of them that stand together.
    known: usize,
    known_together: usize,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str, options: &'a ReadOptions) -> Self {
        let sample = Sample::of(text, options);
        let form = sample.form(options);
        let mut widths: Vec<_> =
            sample.rows.iter().map(|&row| (cells(row, form).count(), row)).collect();
        widths.sort_by_key(|&(width, _)| width);
        let (width, typical_row) = widths.get(widths.len() / 2).copied().unwrap_or_default();
        let symbols = sample.later_rows().flat_map(|row| cells(row, form));
        let alphabet = symbols.map(|cell| canonical(cell).into_owned()).collect();
        let (is_numeric, is_wordy) = (sample.is_numeric(), sample.is_wordy);
        Self { form, options, is_numeric, is_wordy, typical_row, width, alphabet }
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
        let is_prose = has_word(line, self.options) && !self.resembles_row(line);
        if is_prose || !self.is_numeric || self.knows("#") {
            return is_prose;
        }
        let (start, Tally { cells, known, .. }) = (line.trim_start(), self.tally(line));
        // `# ` cannot begin a row of separated cells. In others, a legend may make `#` a cell.
        let is_set_off = start.starts_with("# ")
            && (separator_of(self.typical_row).is_some()
                || cells != self.width && !self.options.has_legend());
        start.starts_with("//") || is_set_off || cells != self.width && known == 0
    }

    fn is_title(&self, line: &str) -> Result<bool, Fault> {
        if is_fence(line) || self.is_numeric && is_void(line) || self.is_comment(line) {
            return Ok(true);
        }
        if is_rule(line) {
            let Tally { cells, known, .. } = self.tally(line);
            return Ok(self.form == Form::Drawing || cells != self.width && known == 0);
        }
        let is_header = self.form == Form::Table(Cells::Filled)
            && Header::of(line, self.typical_row, self.options).is_some();
        if is_header || !self.has_words(line) {
            return Ok(false);
        }
        match self.resembles_row(line) {
            true if self.is_wordy || cells(line, self.form).all(|cell| self.knows(cell)) => {
                Ok(false)
            }
            true => Err(Problem::TitleOrRow(line.trim().into()).at(line)),
            false => Ok(true),
        }
    }

    fn size_in(&self, line: &str) -> Option<Vec<usize>> {
        let numbers = numbers_of(line)?;
        let Tally { cells, known, .. } = self.tally(line);
        let is_row = cells == self.width && 2 * known > cells;
        // Above numbers, anything but a plain size is better reported as a faulty row.
        let is_plain = numbers.len() <= 2 && !numbers.contains(&0) && !line.starts_with('0');
        (!is_row && (is_plain || !self.is_numeric)).then_some(numbers)
    }

    fn has_words(&self, line: &str) -> bool {
        has_word(without_comment(line, self.options), self.options)
    }

    /// Whether `line` is mostly cells, has a row's worth of them, or fits the grid suspiciously well.
    fn resembles_row(&self, line: &str) -> bool {
        let tally = self.tally(line);
        // Spaced out, a row has half as many cells as characters, and a word may stand for one.
        let is_spaced_row = self.form == Form::Picture && tally.known >= (self.width / 2).max(2);
        2 * tally.known > tally.written
            || is_spaced_row
            || tally.known_together >= self.width.max(4)
            || tally.cells == self.width && self.fits_as_row(line, &tally)
    }

    fn fits_as_row(&self, line: &str, tally: &Tally) -> bool {
        let cells = || cells(line, self.form);
        let [first, last] =
            [cells().next(), cells().last()].map(|cell| cell.is_some_and(|cell| self.knows(cell)));
        let is_telling = if let Form::Table(Cells::Filled | Cells::Sparse) = self.form {
            // Column names differ from each other, and cells such as NaN do not.
            first || cells().collect::<FxHashSet<_>>().len() <= tally.cells.div_ceil(2)
        } else {
            first && last || tally.known > 0 && tally.written == tally.cells
        };
        is_telling || self.is_wordy || 2 * tally.known >= tally.cells
    }

    fn tally(&self, line: &str) -> Tally {
        let mut tally = Tally { cells: 0, written: 0, known: 0, known_together: 0 };
        let mut together = 0;
        for cell in cells(line, self.form) {
            let is_known = self.knows(cell);
            together = if is_known { together + 1 } else { 0 };
            tally.cells += 1;
            tally.written += usize::from(!is_blank(cell));
            tally.known += usize::from(is_known);
            tally.known_together = tally.known_together.max(together);
        }
        tally
    }

    fn knows(&self, cell: &str) -> bool {
        let symbol = &*canonical(cell);
        let is_usual =
            if self.is_numeric { matches!(symbol, "0" | "1") } else { is_pictured(symbol) };
        !is_blank(cell)
            && (is_usual || self.alphabet.contains(symbol) || self.options.names(symbol))
    }
}

/// The cells of `line`, near enough to compare it with other lines.
fn cells(line: &str, form: Form) -> Box<dyn Iterator<Item = &str> + '_> {
    let line = unquoted(line);
    match form {
        Form::Table(Cells::Filled) => Box::new(Fields::filled(line).1),
        Form::Table(Cells::Sparse) => Box::new(Fields::all(line)),
        _ => Box::new(characters(line.trim().trim_end_matches([',', ';']))),
    }
}
