//! The ends that the options name and the ends that the file marks.

use super::error::{Fault, Problem};
use super::grid::Grid;
use super::options::{End, ReadOptions};
use super::place::Spot;
use super::reading::Kind;
use super::symbol::MARK_PAIRS;
use crate::model::Cell;

const OPTIONS: [&str; 2] = ["--src", "--dst"];

pub struct Marks {
    /// The source and the destination, as far as options and marks settle them.
    pub ends: [Option<Cell>; 2],
    /// The symbols that are open because they mark an end.
    symbols: Vec<String>,
}

/// A symbol that stands in the grid, taken as the mark of an end.
#[derive(Clone, Copy)]
struct Sighting<'a> {
    symbol: &'a str,
    cell: Cell,
    spot: Option<Spot>,
    /// Its second cell, if it has one.
    again: Option<Cell>,
}

impl<'a> Sighting<'a> {
    fn of(grid: &'a Grid, test: impl Fn(&str) -> bool) -> Option<Self> {
        let mut cells = grid.cells_with(test, 2).into_iter();
        let (cell, again) = (cells.next()?, cells.next());
        let symbol = grid.symbol_at(cell);
        Some(Self { symbol: &symbol.text, cell, spot: symbol.spots[0], again })
    }

    fn only_cell(self, grid: &Grid, option: &'static str) -> Result<Cell, Fault> {
        let Some(again) = self.again else { return Ok(self.cell) };
        let second = grid.symbol_at(again);
        let spot = second.spots[usize::from(second.text == self.symbol)];
        Err(Problem::Twice { symbol: self.symbol.into(), option }.at_spot(spot).against(self.spot))
    }
}

impl Marks {
    pub fn find(grid: &Grid, options: &ReadOptions) -> Result<Self, Fault> {
        let mut marks = Self { ends: [None; 2], symbols: Vec::new() };
        for (side, end) in [&options.src, &options.dst].into_iter().enumerate() {
            let option = OPTIONS[side];
            marks.ends[side] = match end {
                None => None,
                Some(End::At(cell)) => Some(inside(grid, *cell, option)?),
                Some(End::Symbol(symbol)) => {
                    let missing = || Problem::NoSuchSymbol { symbol: symbol[..].into(), option };
                    let sighting = Sighting::of(grid, |text| text == symbol).ok_or_else(missing)?;
                    marks.symbols.push(symbol.clone());
                    Some(sighting.only_cell(grid, option)?)
                }
            };
        }
        if grid.kind != Kind::MovingAi {
            let pairs = MARK_PAIRS.map(|pair| pair.map(|letter| sight_mark(grid, letter, options)));
            if !marks.take_pair(grid, &pairs)? {
                marks.take_lone(grid, &pairs, options)?;
            }
        }
        Ok(marks)
    }

    pub fn includes(&self, symbol: &str) -> bool {
        self.symbols.iter().any(|mark| mark == symbol)
    }

    /// Uses a pair whose letters both stand in the grid, if there is one.
    fn take_pair(&mut self, grid: &Grid, pairs: &[[Option<Sighting>; 2]]) -> Result<bool, Fault> {
        let mut whole: Vec<_> = pairs.iter().filter_map(|&[src, dst]| Some([src?, dst?])).collect();
        // Beside a proper pair, a letter that stands many times is terrain, such as F for floor.
        let is_proper = |pair: &[Sighting; 2]| pair.iter().all(|mark| mark.again.is_none());
        if whole.iter().any(is_proper) {
            whole.retain(is_proper);
        }
        let Some(first) = whole.first() else { return Ok(false) };
        for side in 0..2 {
            if self.ends[side].is_none() {
                let mut marks = whole.iter().map(|pair| pair[side]);
                if let Some(rival) = marks.find(|mark| mark.cell != first[side].cell) {
                    return Err(Problem::SecondPair(rival.symbol.into()).at_spot(rival.spot));
                }
                self.ends[side] = Some(first[side].only_cell(grid, OPTIONS[side])?);
            }
        }
        let letters = whole.as_flattened().iter().map(|mark| mark.symbol);
        let both_cases = |letter: &str| [letter.to_uppercase(), letter.to_lowercase()];
        self.symbols.extend(letters.flat_map(both_cases));
        Ok(true)
    }

    /// A letter with no partner could be damage, so it counts only if the options bear it out.
    fn take_lone(
        &mut self,
        grid: &Grid,
        pairs: &[[Option<Sighting>; 2]],
        options: &ReadOptions,
    ) -> Result<(), Fault> {
        let given = self.ends;
        for side in 0..2 {
            for mark in pairs.iter().filter_map(|pair| pair[side]) {
                if mark.again.is_some() && options.has_legend() {
                    continue;
                }
                if given[side].is_none() && !given.contains(&Some(mark.cell)) {
                    let cell = mark.only_cell(grid, OPTIONS[side])?;
                    if self.ends[side].is_some_and(|taken| taken != cell) {
                        return Err(Problem::SecondPair(mark.symbol.into()).at_spot(mark.spot));
                    } else if given[1 - side].is_some() {
                        self.ends[side] = Some(cell);
                    } else if !options.lists_open(mark.symbol) {
                        let (symbol, option) = (mark.symbol.into(), OPTIONS[1 - side]);
                        return Err(Problem::LoneMark { symbol, option }.at_spot(mark.spot));
                    }
                }
                if mark.again.is_none() && self.ends.contains(&Some(mark.cell)) {
                    self.symbols.push(mark.symbol.to_owned());
                }
            }
        }
        Ok(())
    }
}

/// Finds `letter` in either case, unless the options make it terrain.
fn sight_mark<'a>(grid: &'a Grid, letter: &str, options: &ReadOptions) -> Option<Sighting<'a>> {
    Sighting::of(grid, |text| text.eq_ignore_ascii_case(letter) && !options.lists_wall(text))
        .filter(|mark| mark.again.is_none() || !options.lists_open(mark.symbol))
}

fn inside(grid: &Grid, cell: Cell, option: &'static str) -> Result<Cell, Problem> {
    let (rows, cols) = (grid.rows(), grid.cols);
    let fits = |cell: &Cell| cell.row < rows && cell.col < cols;
    let swapped = Some(Cell::new(cell.col, cell.row)).filter(fits);
    Some(cell).filter(fits).ok_or(Problem::Outside { option, cell, rows, cols, swapped })
}
