//! Titles, totals and rulers that fit the grid, and that "all other symbols" would make cells of.

use crate::input::error::{Fault, Problem};
use crate::input::grid::Grid;
use crate::input::options::ReadOptions;
use crate::input::reading::Kind;
use crate::input::symbol::{is_among, is_digits, is_mark, is_pictured};

/// Refuses a first row, last row or first column that is mostly symbols which no rule names, if
/// the rest of the grid has none.
pub fn refuse_foreign(grid: &Grid, options: &ReadOptions) -> Result<(), Fault> {
    let text = |code: u8| &grid.symbols[usize::from(code)].text[..];
    let has_numbers = grid.kind == Kind::Numbers;
    let is_known = |text: &str| {
        has_numbers && is_among(text, "01")
            || is_pictured(text)
            || is_mark(text)
            || options.names(text)
    };
    let by_code: Vec<bool> = grid.symbols.iter().map(|symbol| !is_known(&symbol.text)).collect();
    let is_foreign = |code: &u8| by_code[usize::from(*code)];
    let rows = || grid.codes.chunks(grid.cols);
    let mut inside = rows().take(grid.rows() - 1).skip(1).flat_map(|row| &row[1..]);
    if !by_code.contains(&true) || inside.any(is_foreign) {
        return Ok(());
    }
    let are_mostly_foreign = |codes: &[u8]| {
        let foreign = codes.iter().copied().filter(is_foreign).count();
        2 * foreign > codes.iter().filter(|&&code| text(code) != " ").count()
    };
    if grid.rows() < 3 || grid.cols < 2 || are_mostly_foreign(&grid.codes) {
        return Ok(());
    }
    let (top, bottom) = (&grid.codes[..grid.cols], &grid.codes[grid.codes.len() - grid.cols..]);
    let left: Vec<u8> = rows().map(|row| row[0]).collect();
    for (part, edge) in [("first row", top), ("last row", bottom), ("first column", &left)] {
        let mut foreign = edge.iter().copied().filter(is_foreign);
        let Some(first) = foreign.next().filter(|_| are_mostly_foreign(edge)) else { continue };
        // One symbol again and again is terrain, but for a rule, or a size beside a picture.
        let may_be_terrain =
            !is_among(text(first), "-=") && (has_numbers || !is_digits(text(first)));
        if !may_be_terrain || foreign.any(|code| code != first) {
            let problem = Problem::ForeignEdge { part, symbol: text(first).into() };
            return Err(problem.at_spot(grid.symbols[usize::from(first)].spots[0]));
        }
    }
    Ok(())
}
