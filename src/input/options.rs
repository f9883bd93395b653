//! What a caller may settle about a file that does not speak for itself.

use std::num::NonZeroUsize;
use std::str::FromStr;

use crate::Cell;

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
    /// The side of one cell of a PNG image, in pixels.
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
