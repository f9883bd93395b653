//! What a caller may settle about a file that does not speak for itself.

use std::num::NonZeroUsize;
use std::str::FromStr;

use super::symbol::{self, PICTURE_WALLS, is_among, is_mark};
use crate::model::Cell;

/// How to read a maze. The default suits every file that is not ambiguous.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Where paths start, if not where the file says.
    pub src: Option<End>,
    /// Where paths end, if not where the file says.
    pub dst: Option<End>,
    /// Symbols that are open. If `wall` is empty, all others are walls.
    pub open: Vec<String>,
    /// Symbols that are walls. If `open` is empty, all others are open.
    pub wall: Vec<String>,
    /// The width of one cell: in pixels for a PNG image, or in characters for a picture.
    pub cell_size: Option<NonZeroUsize>,
}

/// One end of the paths. It parses from `ROW,COL` or from a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// This cell.
    At(Cell),
    /// The one cell that holds this symbol. That cell is open.
    Symbol(String),
}

/// Text that is neither `ROW,COL` nor a symbol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected ROW,COL counted from 0, such as 2,3, or a symbol of the maze, such as S")]
pub struct ParseEndError;

impl FromStr for End {
    type Err = ParseEndError;

    fn from_str(text: &str) -> Result<Self, ParseEndError> {
        let number = |digits: &str| digits.trim().parse().map_err(|_| ParseEndError);
        match text.split_once(',') {
            Some((row, col)) => Ok(Self::At(Cell::new(number(row)?, number(col)?))),
            None if text.is_empty() => Err(ParseEndError),
            None => Ok(Self::Symbol(text.to_owned())),
        }
    }
}

impl ReadOptions {
    /// The options with their symbols spelled as a grid spells them.
    pub(super) fn canonical(&self) -> Self {
        let symbol = |text: &String| symbol::canonical(text).into_owned();
        let end = |end: &End| match end {
            End::At(cell) => End::At(*cell),
            End::Symbol(text) => End::Symbol(symbol(text)),
        };
        Self {
            src: self.src.as_ref().map(end),
            dst: self.dst.as_ref().map(end),
            open: self.open.iter().map(symbol).collect(),
            wall: self.wall.iter().map(symbol).collect(),
            cell_size: self.cell_size,
        }
    }

    /// Every symbol that an option names.
    pub(super) fn symbols(&self) -> impl Iterator<Item = &str> {
        self.open.iter().chain(&self.wall).map(String::as_str).chain(self.end_symbols())
    }

    fn end_symbols(&self) -> impl Iterator<Item = &str> {
        self.src.iter().chain(&self.dst).filter_map(|end| match end {
            End::At(_) => None,
            End::Symbol(symbol) => Some(symbol.as_str()),
        })
    }

    pub(super) fn may_mark(&self, symbol: &str) -> bool {
        is_mark(symbol) && !self.lists_wall(symbol) || self.end_symbols().any(|end| end == symbol)
    }

    pub(super) fn names(&self, symbol: &str) -> bool {
        self.symbols().any(|named| named == symbol)
    }

    pub(super) fn lists_open(&self, symbol: &str) -> bool {
        self.open.iter().any(|open| open == symbol)
    }

    pub(super) fn lists_wall(&self, symbol: &str) -> bool {
        self.wall.iter().any(|wall| wall == symbol)
    }

    /// Whether `symbol`, seen in a picture, shows that it has a floor other than the space.
    pub(super) fn may_be_floor(&self, symbol: &str) -> bool {
        if self.open.is_empty() {
            !is_mark(symbol) && !is_among(symbol, PICTURE_WALLS) && !self.names(symbol)
        } else {
            self.lists_open(symbol) && !self.lists_open(" ")
        }
    }

    pub(super) fn has_an_end(&self) -> bool {
        self.src.is_some() || self.dst.is_some()
    }

    /// Whether the caller, and not the kind of file, says what is open.
    pub(super) fn has_legend(&self) -> bool {
        !(self.open.is_empty() && self.wall.is_empty())
    }
}
