//! Pictures that give each cell several characters, as in `##  ##`, so that cells look square.

use super::error::Problem;
use super::grid::{Grid, common_width};
use super::options::ReadOptions;
use super::reading::Kind;
use crate::model::Cell;

/// In a narrower picture, walls of one thickness may well be chance.
const LEAST_CELLS_ACROSS: usize = 5;

/// Makes one cell of as many characters as the options say, and keeps any mark among them. If they
/// do not, it refuses a picture that seems to need that. `is_open` tells it of each symbol.
pub fn narrow(grid: &mut Grid, is_open: &[bool], options: &ReadOptions) -> Result<(), Problem> {
    let is_open = |code: &u8| is_open[usize::from(*code)];
    let width = match (grid.kind, options.cell_size) {
        (Kind::Picture, Some(width)) => width.get(),
        (Kind::Picture, None) => {
            return apparent_width(grid, is_open).map_or(Ok(()), |it| Err(Problem::WideCells(it)));
        }
        (Kind::Png, _) | (_, None) => return Ok(()),
        (_, Some(_)) => return Err(Problem::NeedlessCellSize),
    };
    if !grid.cols.is_multiple_of(width) {
        return Err(Problem::CellWidthMisfits { characters: grid.cols, width });
    }
    grid.cols /= width;
    let is_mark: Vec<bool> = grid.symbols.iter().map(|it| options.may_mark(&it.text)).collect();
    let cell = |(index, codes): (usize, &[u8])| {
        if codes.iter().any(|code| is_open(code) != is_open(&codes[0])) {
            return Err(Problem::MixedCell(Cell::new(index / grid.cols, index % grid.cols)));
        }
        Ok(*codes.iter().find(|&&code| is_mark[usize::from(code)]).unwrap_or(&codes[0]))
    };
    grid.codes = grid.codes.chunks(width).enumerate().map(cell).collect::<Result<_, _>>()?;
    Ok(())
}

/// The width that all walls and passages have a multiple of, if a wall goes all round but for two
/// gaps, and is only one line thick at the top.
fn apparent_width(grid: &Grid, is_open: impl Fn(&u8) -> bool) -> Option<usize> {
    let rows = || grid.codes.chunks(grid.cols);
    let width = rows().try_fold(grid.cols, |width, row| {
        Some(common_width(width, row, &is_open)).filter(|&width| width > 1)
    })?;
    let (top, second, bottom) = (rows().next()?, rows().nth(1)?, rows().next_back()?);
    let sides = rows().flat_map(|row| [&row[0], &row[row.len() - 1]]);
    let border = top.iter().chain(bottom).step_by(width).chain(sides);
    let is_walled_in = border.filter(|code| is_open(code)).count() <= 2;
    let has_thin_top = second.iter().zip(top).any(|(below, top)| is_open(below) && !is_open(top));
    (is_walled_in && has_thin_top && grid.cols >= LEAST_CELLS_ACROSS * width).then_some(width)
}
