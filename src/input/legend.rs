//! Which symbols are open and which are walls.

use std::array;

use super::error::{Fault, Problem};
use super::grid::Grid;
use super::options::ReadOptions;
use super::reading::Kind;
use super::symbol::{PICTURE_FLOOR, PICTURE_WALLS, characters, is_among, is_number};
use crate::model::Maze;

/// Whether each of the grid's symbols is open. Marks are open whatever else holds.
pub fn openness(
    grid: &Grid,
    is_mark: impl Fn(&str) -> bool,
    options: &ReadOptions,
) -> Result<Vec<bool>, Fault> {
    if let Some(both) = options.open.iter().find(|symbol| options.lists_wall(symbol)) {
        return Err(Problem::OpenAndWall(both[..].into()).into());
    }
    let is_held = |text: &str| grid.symbols.iter().any(|symbol| symbol.text == text);
    let is_run_together =
        |text: &&String| !is_held(text) && !is_number(text) && characters(text).any(is_held);
    if let Some(symbols) = options.open.iter().chain(&options.wall).find(is_run_together) {
        return Err(Problem::SymbolsRunTogether(symbols[..].into()).into());
    }
    let judged = grid.symbols.iter().enumerate().map(|(code, symbol)| {
        let text = &symbol.text[..];
        let is_empty_room = grid.kind == Kind::Drawing && text == " ";
        if is_mark(text) || is_empty_room {
            return Ok(true);
        }
        let is_absent = code < 2 && symbol.spots[0].is_none();
        (by_options(text, options).or(by_kind(text, grid.kind)).or(is_absent.then_some(false)))
            .ok_or_else(|| Problem::UnknownSymbol(text.into()).at_spot(symbol.spots[0]))
    });
    judged.collect()
}

fn by_options(symbol: &str, options: &ReadOptions) -> Option<bool> {
    match (options.open.is_empty(), options.wall.is_empty()) {
        _ if options.lists_open(symbol) => Some(true),
        _ if options.lists_wall(symbol) => Some(false),
        (false, true) => Some(false),
        (true, false) => Some(true),
        _ => None,
    }
}

fn by_kind(symbol: &str, kind: Kind) -> Option<bool> {
    let (open, walls) = match kind {
        Kind::Numbers | Kind::Png => ("1", "0"),
        Kind::Picture => (PICTURE_FLOOR, PICTURE_WALLS),
        Kind::Drawing => (" ", ""),
        // Water cannot be entered from land, so no path between two cells of land crosses it.
        Kind::MovingAi => (".GS", "@OTW"),
    };
    (is_among(symbol, open) || is_among(symbol, walls)).then(|| is_among(symbol, open))
}

/// The maze that `grid` is under `openness`, in the grid's own memory.
pub fn apply(grid: Grid, openness: &[bool]) -> Maze {
    let Grid { cols, codes: mut flags, walls, .. } = grid;
    match *openness {
        [false, true] => {}
        [true, false] => flags.iter_mut().for_each(|flag| *flag ^= 1),
        _ => {
            let by_code: [bool; 256] = array::from_fn(|code| openness.get(code) == Some(&true));
            flags.iter_mut().for_each(|flag| *flag = by_code[usize::from(*flag)].into());
        }
    }
    let mut maze = Maze::from_flags(cols, flags);
    if let Some(walls) = walls {
        maze.add_walls(&walls.shut);
    }
    maze
}
