//! What every reader makes: a rectangle of symbols, not yet told into open cells and walls.

use memchr::{memchr, memchr_iter};
use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::error::{Fault, Problem};
use super::place::Spot;
use super::reading::{Kind, Note};
use super::symbol::{self, characters};
use crate::model::{Cell, Maze, Moves};

pub struct Grid {
    pub kind: Kind,
    pub cols: usize,
    /// Row by row, each cell's index in `symbols`.
    pub codes: Vec<u8>,
    /// `0` and `1` come first, whether or not they occur, so that flags are codes as they stand.
    pub symbols: Vec<Symbol>,
    /// What only a drawing has.
    pub walls: Option<ThinWalls>,
    pub notes: Vec<Note>,
}

pub struct Symbol {
    pub text: String,
    /// Where it stands first and second, if it came from text.
    pub spots: [Option<Spot>; 2],
}

#[derive(Default)]
pub struct ThinWalls {
    /// Row by row, the sides of each room that are shut. A wall is on both of its rooms.
    pub shut: Vec<Moves>,
    /// The room behind each gap in the outer wall, in reading order.
    pub gaps: Vec<Cell>,
}

impl Grid {
    /// A grid of the symbols `0` and `1`, given as those numbers.
    pub fn of_flags(kind: Kind, cols: usize, codes: Vec<u8>) -> Self {
        let symbols = ["0", "1"].map(|text| Symbol { text: text.into(), spots: [None; 2] }).into();
        Self { kind, cols, codes, symbols, walls: None, notes: Vec::new() }
    }

    pub fn rows(&self) -> usize {
        self.codes.len() / self.cols
    }

    pub fn symbol_at(&self, cell: Cell) -> &Symbol {
        &self.symbols[usize::from(self.codes[cell.row * self.cols + cell.col])]
    }

    /// The first cells whose symbol passes `test`, in reading order.
    pub fn cells_with(&self, test: impl Fn(&str) -> bool, most: usize) -> Vec<Cell> {
        let codes = (0..=u8::MAX).zip(&self.symbols).filter(|(_, symbol)| test(&symbol.text));
        let places = codes.flat_map(|(code, _)| memchr_iter(code, &self.codes).take(most));
        let mut found: Vec<usize> = places.collect();
        found.sort_unstable();
        found.truncate(most);
        found.into_iter().map(|index| Cell::new(index / self.cols, index % self.cols)).collect()
    }
}

pub fn check_size(rows: usize, cols: usize) -> Result<(), Problem> {
    if rows.saturating_mul(cols) > Maze::MAX_CELLS { Err(Problem::TooManyCells) } else { Ok(()) }
}

/// The largest divisor of `width` that also divides each column at which the row's `shade` changes.
pub fn common_width<T: PartialEq>(width: usize, row: &[u8], shade: impl Fn(&u8) -> T) -> usize {
    (1..row.len()).filter(|&col| shade(&row[col]) != shade(&row[col - 1])).fold(width, gcd)
}

const UNSETTLED: u8 = u8::MAX;

/// Collects cells row by row, and holds every row to the length of the first.
pub struct GridBuilder {
    grid: Grid,
    row_start: usize,
    first_row: Option<Spot>,
    code_of: FxHashMap<String, u8>,
    /// The code of each symbol of one byte that has both its spots, and so needs nothing more.
    settled: [u8; 256],
}

impl GridBuilder {
    pub fn new() -> Self {
        let grid = Grid::of_flags(Kind::Numbers, 0, Vec::new());
        let code_of = grid.symbols.iter().map(|symbol| symbol.text.clone()).zip(0..).collect();
        Self { grid, row_start: 0, first_row: None, code_of, settled: [UNSETTLED; 256] }
    }

    /// Adds a cell that holds `symbol` and is written at the start of `source`.
    #[inline]
    pub fn push(&mut self, symbol: &str, source: &str) -> Result<(), Fault> {
        let code = match *symbol.as_bytes() {
            [byte] if self.settled[usize::from(byte)] != UNSETTLED => {
                self.settled[usize::from(byte)]
            }
            _ => self.sight(symbol, source)?,
        };
        self.grid.codes.push(code);
        Ok(())
    }

    /// Adds a cell for the first character of `text` and for each that is `step` further on.
    pub fn push_characters(&mut self, text: &str, step: usize) -> Result<(), Fault> {
        if text.is_ascii() {
            let (codes, bytes) = (&mut self.grid.codes, text.as_bytes());
            let (start, settled) = (codes.len(), &self.settled);
            codes.resize(start + bytes.len().div_ceil(step), 0);
            for (code, &byte) in codes[start..].iter_mut().zip(bytes.iter().step_by(step)) {
                *code = settled[usize::from(byte)];
            }
            if memchr(UNSETTLED, &codes[start..]).is_none() {
                return Ok(());
            }
            codes.truncate(start);
        }
        characters(text).step_by(step).try_for_each(|cell| {
            let is_space = cell != "\t" && cell.starts_with(char::is_whitespace);
            self.push(if is_space { " " } else { cell }, cell)
        })
    }

    /// Adds `count` cells that hold a space, though nothing is written for them at `source`.
    pub fn push_spaces(&mut self, count: usize, source: &str) -> Result<(), Fault> {
        let end = self.grid.codes.len() + count;
        (0..count.min(2)).try_for_each(|_| self.push(" ", source))?;
        self.grid.codes.resize(end, self.settled[usize::from(b' ')]);
        Ok(())
    }

    /// The code of `symbol`, which gets `source` as a spot if it lacks one.
    fn sight(&mut self, symbol: &str, source: &str) -> Result<u8, Fault> {
        let code = match self.code_of.get(symbol) {
            Some(&code) => code,
            None => self.add_symbol(symbol).map_err(|problem| problem.at(source))?,
        };
        let spots = &mut self.grid.symbols[usize::from(code)].spots;
        spots[usize::from(spots[0].is_some())].get_or_insert(Spot::of(source));
        if let (&[byte], Some(_)) = (symbol.as_bytes(), spots[1]) {
            self.settled[usize::from(byte)] = code;
        }
        Ok(code)
    }

    /// Refuses what would be a mistake even where an option covers "all other symbols".
    #[cold]
    fn add_symbol(&mut self, symbol: &str) -> Result<u8, Problem> {
        // The selector that follows some emoji has no width, but would count as a cell.
        let is_unprintable = |char: char| {
            char.is_control() || matches!(char, char::REPLACEMENT_CHARACTER | '\u{fe0f}')
        };
        if symbol.contains(is_unprintable) {
            return Err(Problem::NotText(symbol.into()));
        }
        if symbol == "..." {
            return Err(Problem::Abridged);
        }
        let is_syntax = |char: char| char.is_whitespace() || ",;[]{}\"'".contains(char);
        if !symbol::is_single(symbol) && symbol.contains(is_syntax) {
            return Err(Problem::NotOneCell(symbol.into()));
        }
        let code = u8::try_from(self.grid.symbols.len()).map_err(|_| Problem::TooManySymbols)?;
        self.grid.symbols.push(Symbol { text: symbol.into(), spots: [None; 2] });
        self.code_of.insert(symbol.into(), code);
        Ok(code)
    }

    /// Ends the row that is written at the start of `source`.
    pub fn end_row(&mut self, source: &str) -> Result<(), Fault> {
        let found = self.grid.codes.len() - self.row_start;
        if self.row_start == 0 {
            (self.grid.cols, self.first_row) = (found, Some(Spot::of(source)));
        }
        self.row_start = self.grid.codes.len();
        match self.grid.cols {
            0 => Err(Problem::EmptyCell.at(source)),
            expected if found != expected => {
                Err(Problem::Ragged { found, expected }.at(source).against(self.first_row))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self, kind: Kind) -> Result<Grid, Fault> {
        if self.row_start == 0 {
            return Err(Problem::NoRows.into());
        }
        Ok(Grid { kind, ..self.grid })
    }

    /// Finishes a table or a list, whose cells may be numbers or the symbols of a picture.
    pub fn finish_by_symbols(self) -> Result<Grid, Fault> {
        let votes = |test: fn(&str) -> bool| {
            let first_cells = self.grid.codes.iter().take(1024);
            first_cells.filter(|&&code| test(&self.grid.symbols[usize::from(code)].text)).count()
        };
        let numbers = votes(symbol::is_number);
        let is_picture = numbers == 0 || votes(symbol::is_pictured) > numbers;
        self.finish(if is_picture { Kind::Picture } else { Kind::Numbers })
    }
}
