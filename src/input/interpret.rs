//! From a grid of symbols to a maze with two ends, the same way for every kind of file.

use super::error::{Fault, Problem};
use super::grid::{Grid, check_size};
use super::legend;
use super::marks::Marks;
use super::options::{End, ReadOptions};
use super::reading::{Kind, Note, Reading};
use super::survey::border;
use super::wide_cells;
use crate::model::{Cell, Maze, Question};

pub fn interpret(mut grid: Grid, options: &ReadOptions) -> Result<Reading, Fault> {
    check_size(grid.rows(), grid.cols)?;
    // An unknown symbol comes first, since it may be why the marks make no sense.
    let is_open = legend::openness(&grid, |symbol| options.may_mark(symbol), options)?;
    wide_cells::narrow(&mut grid, &is_open, options)?;
    let marks = Marks::find(&grid, options)?;
    let openness = legend::openness(&grid, |symbol| marks.includes(symbol), options)?;
    let kind = grid.kind;
    let open_symbols = open_symbols(&grid, &openness, &marks);
    let marks_among_bits = marks_among_bits(&grid, &openness, &marks);
    let notes = std::mem::take(&mut grid.notes);
    let drawn_gaps = grid.walls.as_mut().map(|walls| std::mem::take(&mut walls.gaps));
    let maze = legend::apply(grid, &openness);

    let defaults = default_ends(&maze, kind, drawn_gaps);
    let ends = [0, 1].map(|side| marks.ends[side].unwrap_or(defaults[side]));
    for side in (0..2).filter(|&side| marks.ends[side].is_none()) {
        if kind == Kind::MovingAi && !maze.is_open(ends[side]) {
            return Err(Problem::MapNeedsEnds(ends[side]).into());
        }
    }
    let [src, dst] = ends;
    let by_position = [&options.src, &options.dst].map(|end| matches!(end, Some(End::At(_))));
    let reading =
        Reading { maze, src, dst, kind, open_symbols, notes, by_position, marks_among_bits };
    doubt_the_floor(reading, options)
}

fn open_symbols(grid: &Grid, openness: &[bool], marks: &Marks) -> Vec<String> {
    let has_bits = matches!(grid.kind, Kind::Numbers | Kind::Png);
    let open =
        grid.symbols.iter().zip(openness).filter(|(_, open)| **open).map(|(symbol, _)| symbol);
    open.filter(|symbol| has_bits || symbol.spots[0].is_some())
        .filter(|symbol| !marks.includes(&symbol.text))
        .map(|symbol| symbol.text.clone())
        .collect()
}

fn marks_among_bits(grid: &Grid, openness: &[bool], marks: &Marks) -> Option<Vec<Cell>> {
    let is_mark = |text: &str| marks.includes(text);
    let has_only_bits = matches!(grid.kind, Kind::Numbers | Kind::Png)
        && grid.symbols[2..].iter().all(|symbol| is_mark(&symbol.text));
    (has_only_bits && openness[0] != openness[1]).then(|| grid.cells_with(is_mark, usize::MAX))
}

/// The two gaps in the border, in the kinds of file that draw them; else the corners.
fn default_ends(maze: &Maze, kind: Kind, drawn_gaps: Option<Vec<Cell>>) -> [Cell; 2] {
    let gaps = match kind {
        Kind::Picture | Kind::Png => {
            border(maze).filter(|&cell| maze.is_open(cell)).take(3).collect()
        }
        _ => drawn_gaps.unwrap_or_default(),
    };
    let corners = Question::corner_to_corner(maze);
    gaps.try_into().unwrap_or([corners.src, corners.dst])
}

/// Many people write 0 for the floor. Whoever gave no option at all is asked; others are told.
fn doubt_the_floor(mut reading: Reading, options: &ReadOptions) -> Result<Reading, Fault> {
    let is_in_doubt = reading.kind == Kind::Numbers && !options.has_legend();
    let inverse = reading.inverse().filter(|_| is_in_doubt);
    if let Some(reason) = inverse.and_then(|inverse| inverse.sign(reading.src, reading.dst)) {
        if !options.has_an_end() {
            return Err(Problem::ZeroMayBeFloor(reason).into());
        }
        reading.notes.push(Note::ZeroMayBeFloor(reason));
    }
    Ok(reading)
}
