//! The size that a file states above its grid.

use crate::input::error::{Fault, Problem};
use crate::input::grid::Grid;
use crate::input::options::ReadOptions;
use crate::input::symbol::is_digits;

#[derive(Default)]
pub struct Size<'t> {
    /// The first line that states it.
    source: &'t str,
    numbers: Vec<usize>,
}

/// The one or two sides in a line such as `5`, `5 7`, `"5","7"` or `5x7`.
pub fn numbers_of(line: &str) -> Option<Vec<usize>> {
    let line = line.trim_start().trim_start_matches('"');
    let parts =
        line.split([' ', '\t', ',', ';', '"', 'x', 'X', '×']).filter(|part| !part.is_empty());
    let side = |part: &str| part.parse().ok().filter(|_| is_digits(part) && !part.starts_with('0'));
    let sides: Vec<usize> = parts.take(3).map(side).collect::<Option<_>>()?;
    Some(sides).filter(|sides| sides.len() <= 2 && line.starts_with(char::is_numeric))
}

/// Whether `line` has a digit that a row of 0 and 1 cannot have.
pub fn has_high_digit(line: &str) -> bool {
    line.contains(|digit| ('2'..='9').contains(&digit))
}

/// A header such as `3 3 7` can be as long as a row, and a legend must not make cells of it.
pub fn refuse_header(grid: &Grid, options: &ReadOptions) -> Result<(), Fault> {
    let (first_row, below) = grid.codes.split_at(grid.cols);
    let [first, second, ..] = *first_row else { return Ok(()) };
    let symbols = [first, second].map(|code| &grid.symbols[usize::from(code)]);
    let sides = symbols.map(|it| it.text.parse().ok().filter(|_| !options.names(&it.text)));
    let (rows, cols) = (Some(grid.rows() - 1), Some(grid.cols));
    let is_header = (sides == [rows, cols] || sides == [cols, rows])
        && has_high_digit(&symbols[0].text)
        && !below.contains(&first);
    if is_header { Err(Problem::HeaderOrRow.at_spot(symbols[0].spots[0])) } else { Ok(()) }
}

impl<'t> Size<'t> {
    /// Adds the `numbers` of `line`, unless they would be too many for a size.
    pub fn take(&mut self, line: &'t str, numbers: Vec<usize>) -> bool {
        let has_room = self.numbers.len() + numbers.len() <= 2;
        if self.numbers.is_empty() {
            self.source = line;
        }
        self.numbers.extend(numbers.into_iter().filter(|_| has_room));
        has_room
    }

    pub fn is_stated(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// The rows and columns that it may mean. Contests put the width first about as often as not.
    pub fn shapes(&self) -> Vec<(usize, usize)> {
        match self.numbers[..] {
            [side] => vec![(side, side)],
            [first, second] => vec![(first, second), (second, first)],
            _ => Vec::new(),
        }
    }

    pub fn check(&self, grid: &Grid) -> Result<(), Fault> {
        let (rows, cols) = (grid.rows(), grid.cols);
        // One side alone is weak evidence, too weak for a number that could be a row cut short.
        let is_one_side = matches!(self.numbers[..], [side] if side == rows || side == cols)
            && has_high_digit(self.source);
        if !self.is_stated() || is_one_side || self.shapes().contains(&(rows, cols)) {
            return Ok(());
        }
        let stated = self.numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        Err(Problem::WrongSize { stated: stated[..].into(), rows, cols }.at(self.source))
    }
}
