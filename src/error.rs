//! Why a question got no answer.

use std::io;
use std::path::PathBuf;

use bytesize::ByteSize;

use crate::model::Cell;

/// Why a question got no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An end or a `via` cell lies outside the maze.
    #[error(
        "cell {cell} is outside the maze, which has {} and {}",
        counted(*rows, "row"), counted(*cols, "column")
    )]
    Outside {
        /// The cell.
        cell: Cell,
        /// The maze's number of rows.
        rows: usize,
        /// The maze's number of columns.
        cols: usize,
    },
    /// The job does not fit in the memory budget.
    #[error(
        "this needs {} of memory, and the budget is {}", at_least(*needed), size(*budget as f64)
    )]
    OverBudget {
        /// The bytes that it would take; infinite if that is beyond any computer.
        needed: f64,
        /// The bytes at hand.
        budget: u64,
    },
    /// The system refused memory that was within the budget.
    #[error("the system ran out of memory")]
    OutOfMemory,
    /// The caller's hook asked to stop.
    #[error("stopped before the answer was known")]
    Cancelled,
    /// A file in the work folder could not be read or written.
    #[error("cannot use {path:?} to keep finished parts")]
    WorkDir {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A result contradicts its check, such as a spare residue, so one of the two is wrong.
    #[error("the count failed its own check, which points to faulty memory or a bug")]
    Mismatch,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// `1 row` or `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn size(bytes: f64) -> String {
    ByteSize(bytes as u64).display().si().to_string()
}

/// Rounded up, so that it will do as a budget. A later stage may need more than the one that was
/// refused.
fn at_least(bytes: f64) -> String {
    if bytes < 1e18 {
        let last_digit = 1000_f64.powi(bytes.max(1.0).log(1000.0) as i32) / 10.0;
        format!("at least {}", size((bytes / last_digit).ceil() * last_digit))
    } else if bytes.is_finite() {
        format!("about {bytes:.0e} bytes")
    } else {
        "more than an exabyte".to_owned()
    }
}

impl Error {
    /// Where another way to the same answer was refused for needing so many `bytes`.
    pub(crate) fn or_needing(self, bytes: f64) -> Self {
        match self {
            Self::OverBudget { needed, budget } => {
                Self::OverBudget { needed: needed.min(bytes), budget }
            }
            error => error,
        }
    }
}
