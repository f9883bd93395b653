//! The size that a file states above its grid.

use crate::input::error::{Fault, Problem};
use crate::input::grid::Grid;
use crate::input::options::ReadOptions;
use crate::input::symbol::is_digits;

#[derive(Default)]
pub struct Size<'t> {
    /// The first line that states it.
    source: &'t str,
    /// A number on a line of its own above `numbers`: one side, or a contest's count of mazes.
    lead: Option<usize>,
    numbers: Vec<usize>,
}

/// A contest may follow the sides with more, such as a limit or both ends.
const MOST_NUMBERS: usize = 7;

/// The numbers of a line such as `5`, `5 7`, `"5","7"`, `5x7` or `5 7 0`, the sides first.
pub fn numbers_of(line: &str) -> Option<Vec<usize>> {
    let line = line.trim_start().trim_start_matches('"');
    let parts =
        line.split([' ', '\t', ',', ';', '"', 'x', 'X', '×']).filter(|part| !part.is_empty());
    let number = |(place, part): (usize, &str)| {
        part.parse().ok().filter(|_| is_digits(part) && (place > 1 || !part.starts_with('0')))
    };
    let numbers: Vec<usize> =
        parts.take(MOST_NUMBERS + 1).enumerate().map(number).collect::<Option<_>>()?;
    let is_short = numbers.len() <= 2 || numbers.len() <= MOST_NUMBERS && numbers[..2] != [1, 1];
    (is_short && line.starts_with(char::is_numeric)).then_some(numbers)
}

/// Whether `line` has a digit that a row of 0 and 1 cannot have.
pub fn has_high_digit(line: &str) -> bool {
    line.contains(|digit| ('2'..='9').contains(&digit))
}

/// Above rows of other numbers than 0 and 1, a header such as `3 3 7` may just as well be a row.
fn refuse_header(grid: &Grid, options: &ReadOptions) -> Result<(), Fault> {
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
        match (self.lead, &self.numbers[..]) {
            (None, []) => self.source = line,
            (None, &[lead]) => self.lead = Some(lead),
            _ => return false,
        }
        self.numbers = numbers;
        true
    }

    pub fn is_stated(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// The rows and columns that it may mean. Contests put the width first about as often as not.
    pub fn shapes(&self) -> Vec<(usize, usize)> {
        match (self.lead, &self.numbers[..]) {
            (None, &[side]) => vec![(side, side)],
            (Some(1), &[side]) => vec![(1, side), (side, 1), (side, side)],
            (Some(first), &[second]) | (None | Some(1), &[first, second, ..]) => {
                vec![(first, second), (second, first)]
            }
            _ => Vec::new(),
        }
    }

    /// What to say if the rows go wrong after a line that may count several mazes.
    pub fn as_count_of_mazes(&self) -> Option<Fault> {
        self.lead.filter(|&count| count > 1).map(|_| Problem::SeveralMazes.at(self.source))
    }

    /// Hands `grid` back if it agrees with the size.
    pub fn confirm(&self, grid: Grid, options: &ReadOptions) -> Result<Grid, Fault> {
        refuse_header(&grid, options)?;
        let (rows, cols) = (grid.rows(), grid.cols);
        // One side alone is weak evidence, too weak for a number that could be a row cut short.
        let is_one_side = matches!(self.numbers[..], [side] if side == rows || side == cols)
            && self.lead.is_none()
            && has_high_digit(self.source);
        if !self.is_stated() || is_one_side || self.shapes().contains(&(rows, cols)) {
            return Ok(grid);
        }
        let numbers = self.lead.iter().chain(&self.numbers);
        let stated = numbers.map(usize::to_string).collect::<Vec<_>>().join(" ");
        Err(Problem::WrongSize { stated: stated[..].into(), rows, cols }.at(self.source))
    }
}
