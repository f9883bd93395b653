//! Why a maze could not be read: the cause, the place and the remedy.

use std::{fmt, io};

use super::place::{Place, Quoted, Spot};
use crate::error::counted;
use crate::model::{Cell, Maze};

/// Why a maze could not be read. It displays as the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    place: Option<Place>,
    /// What the text at `place` is at odds with.
    rival: Option<Place>,
    problem: Problem,
}

impl ReadError {
    /// Where in a text file the cause lies, if it lies in one place.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// Whether the input is past a size limit, as opposed to faulty.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self.problem, Problem::TooManyCells | Problem::TooManyBytes(_))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.map_or(Ok(()), |place| write!(f, "{place}: "))?;
        self.problem.fmt(f)?;
        self.rival.map_or(Ok(()), |rival| write!(f, " (compare {rival})"))
    }
}

/// A problem and the spot of the text that has it.
#[derive(Debug)]
pub struct Fault {
    pub spot: Option<Spot>,
    /// What the text at `spot` is at odds with. Either may be the one to mend.
    pub rival: Option<Spot>,
    pub problem: Problem,
}

impl Fault {
    pub fn against(self, rival: Option<Spot>) -> Self {
        Self { rival, ..self }
    }

    pub fn placed_in(self, text: &str) -> ReadError {
        let [place, rival] = [self.spot, self.rival].map(|spot| Some(spot?.place_in(text)));
        ReadError { place, rival, problem: self.problem }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        problem.at_spot(None)
    }
}

impl Problem {
    /// The problem, at the start of `part`.
    pub fn at(self, part: &str) -> Fault {
        self.at_spot(Some(Spot::of(part)))
    }

    pub fn at_spot(self, spot: Option<Spot>) -> Fault {
        Fault { spot, rival: None, problem: self }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error(
        "the maze is too large: the limit is {} cells or pixels; crop it to the part that matters",
        Maze::MAX_CELLS
    )]
    TooManyCells,
    #[error(
        "the input is too large: the limit is {} MiB, or {} cells as packed rows of 0 and 1",
        .0 >> 20,
        Maze::MAX_CELLS
    )]
    TooManyBytes(usize),
    #[error("the input is empty; expected a maze, such as rows of 1 (open) and 0 (wall)")]
    Empty,
    #[error("the maze is empty: no line is a row of cells, such as 1 (open) and 0 (wall)")]
    NoRows,
    #[error("{0} is not printable text; save the maze as UTF-8 text, CSV or PNG")]
    NotText(Quoted),

    #[error(
        "this row has {}, but the first has {expected}; make all rows equally long",
        counted(*found, "cell")
    )]
    Ragged { found: usize, expected: usize },
    #[error("a cell is empty here; fill it in")]
    EmptyCell,
    #[error("{0} is not one cell; use one kind of separator, and close every bracket and quote")]
    NotOneCell(Quoted),
    #[error("'...' stands for cells that were left out in printing; save the whole grid")]
    Abridged,
    #[error("the maze has more than 256 different symbols; write it with 1 (open) and 0 (wall)")]
    TooManySymbols,
    #[error(
        "{stated} is taken for the size, but the grid has {} and {}; correct the rows, \
         or leave only their size above them",
        counted(*rows, "row"),
        counted(*cols, "column")
    )]
    WrongSize { stated: Quoted, rows: usize, cols: usize },
    #[error(
        "this row begins with the size of the grid below it; if it is a header, keep only the \
         size, and if it is cells, list their symbols in --open or --wall"
    )]
    HeaderOrRow,
    #[error(
        "the {part} has symbols such as {symbol} that the rest of the maze lacks; delete it, or, \
         if it is cells, list its symbols in --open or --wall"
    )]
    ForeignEdge { part: &'static str, symbol: Quoted },
    #[error("this line may count several mazes; delete it, and keep one maze with its size")]
    SeveralMazes,
    #[error("{0} could be a title or a damaged row; delete the line or mend it")]
    TitleOrRow(Quoted),
    #[error("{0} is not part of the maze; delete it")]
    Stray(Quoted),
    #[error(
        "the first {part} may be cells, or {labels} as pandas writes it; if it is cells, put the \
         size, '{rows}x{cols}', on a line at the top, and if not, delete it"
    )]
    CellsOrLabels { part: &'static str, labels: &'static str, rows: usize, cols: usize },
    #[error(
        "this line has no label for the first column, which looks like cells; if it is cells, \
         delete this line, and if it is an index, delete that column"
    )]
    UnlabelledColumn,
    #[error(
        "every second column is blank, which may be floor or only spacing; put the size on a line \
         above the picture: '{rows}x{packed}' if it is floor, or '{rows}x{}' if it is spacing",
        packed.div_ceil(2)
    )]
    FloorOrSpacing { rows: usize, packed: usize },

    #[error("{0} has no partner; the file may be cut short, so check its brackets and quotes")]
    Unpaired(Quoted),
    #[error("brackets are nested too deep; a maze is one list of rows")]
    TooDeep,
    #[error(
        "this list is not part of the maze; keep one list of rows, or, if it holds an end, \
         give both --src and --dst"
    )]
    SecondList,
    #[error("rows and columns cannot be told apart here; write the maze as a list of rows")]
    NoListOfRows,

    #[error("expected {0} here; a drawing has lines such as +--+  + and |  |  | in turn")]
    BadDrawing(&'static str),
    #[error("expected '{0}' here; a Moving AI map begins with type, height, width and map")]
    BadMapHeader(&'static str),
    #[error("{0} is a wall, and a Moving AI map has no marks; give --src and --dst as ROW,COL")]
    MapNeedsEnds(Cell),

    #[error("the PNG image is damaged or cut short ({0}); save it again")]
    BadPng(String),
    #[error("every pixel of the PNG image is dark; save it with the open cells white")]
    AllDark,
    #[error(
        "the PNG image is made of blocks of {0} by {0} pixels; give --cell-size {0} if a block is \
         a cell, or --cell-size 1 if a pixel is"
    )]
    NeedsCellSize(usize),
    #[error(
        "the PNG image is {width} by {height} pixels, which cells of {side} do not fill; \
         crop it or change --cell-size"
    )]
    CellSizeMisfits { width: usize, height: usize, side: usize },
    #[error(
        "every wall and passage is a multiple of {0} characters wide; give --cell-size {0} if so \
         many make a cell, or --cell-size 1 if each is one"
    )]
    WideCells(usize),
    #[error(
        "the picture is {} wide, which cells of {width} do not fill; change --cell-size",
        counted(*characters, "character")
    )]
    CellWidthMisfits { characters: usize, width: usize },
    #[error("cell {0} is part open and part wall; check --cell-size")]
    MixedCell(Cell),
    #[error("--cell-size is for PNG images and pictures, and this input is neither; leave it out")]
    NeedlessCellSize,

    #[error(
        "unknown symbol {0}; list the open symbols with --open or the walls with --wall, \
         or name an end with --src or --dst"
    )]
    UnknownSymbol(Quoted),
    #[error("no cell holds {0}; if that is several symbols, put commas between them")]
    SymbolsRunTogether(Quoted),
    #[error("{0} is given to both --open and --wall; keep one")]
    OpenAndWall(Quoted),
    #[error(
        "{symbol} stands more than once, so it marks no one cell; give {option} as ROW,COL, \
         or list the symbol in --open or --wall"
    )]
    Twice { symbol: Quoted, option: &'static str },
    #[error(
        "the mark {symbol} has no partner; give the other end with {option}, \
         or list the symbol in --open or --wall"
    )]
    LoneMark { symbol: Quoted, option: &'static str },
    #[error("{0} makes a second pair of marks; choose the ends with --src and --dst")]
    SecondPair(Quoted),
    #[error("no cell holds {symbol}; give {option} a symbol of the maze, or ROW,COL")]
    NoSuchSymbol { symbol: Quoted, option: &'static str },
    #[error(
        "{option} {cell} is outside the maze, which has {} and {}; \
         give the row, then the column, both from 0{}",
        counted(*rows, "row"),
        counted(*cols, "column"),
        swapped.map_or_default(|cell| format!(" (did you mean {cell}?)"))
    )]
    Outside { option: &'static str, cell: Cell, rows: usize, cols: usize, swapped: Option<Cell> },
    #[error("0 may be the floor here, since {0}; give --open 0 if it is, or --open 1 if it is not")]
    ZeroMayBeFloor(&'static str),
}
