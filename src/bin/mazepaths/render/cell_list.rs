//! A path as a list of `ROW,COL`. Its numbers are spelled once, since a listing repeats them.

use std::fmt::NumBuffer;

use mazepaths::{Maze, Path};

/// The bytes of a number below [`Maze::MAX_CELLS`] and its suffix.
const LONGEST: usize = 14;

pub struct CellList {
    rows: Numerals,
    cols: Numerals,
}

impl CellList {
    /// `separator` has at most four bytes.
    pub fn new(maze: &Maze, separator: &'static str) -> Self {
        Self { rows: Numerals::new(maze.rows(), ","), cols: Numerals::new(maze.cols(), separator) }
    }

    pub fn push(&self, out: &mut Vec<u8>, path: &Path) {
        let mut end = out.len();
        out.resize(end + 2 * LONGEST * (path.moves().len() + 1), 0);
        let text = &mut out[..];
        for cell in path.cells() {
            end += self.rows.put(&mut text[end..], cell.row);
            end += self.cols.put(&mut text[end..], cell.col);
        }
        out.truncate(end - self.cols.suffix.len());
    }
}

/// Numbers with what follows each.
struct Numerals {
    /// Those of up to four digits, padded to one word, and the bytes that are no padding.
    short: Vec<([u8; 8], usize)>,
    suffix: &'static str,
}

impl Numerals {
    fn new(count: usize, suffix: &'static str) -> Self {
        let spell = |number| {
            let (text, mut word) = (format!("{number}{suffix}"), [0; 8]);
            word[..text.len()].copy_from_slice(text.as_bytes());
            (word, text.len())
        };
        Self { short: Vec::from_fn(count.min(10_000), spell), suffix }
    }

    /// Writes `number` at the start of `text`, and returns the bytes that it takes.
    #[inline]
    fn put(&self, text: &mut [u8], number: usize) -> usize {
        let Some(&(word, length)) = self.short.get(number) else {
            return self.put_long(text, number);
        };
        text[..word.len()].copy_from_slice(&word);
        length
    }

    #[cold]
    fn put_long(&self, text: &mut [u8], number: usize) -> usize {
        let mut buffer = NumBuffer::new();
        let bytes = number.format_into(&mut buffer).bytes().chain(self.suffix.bytes());
        text.iter_mut().zip(bytes).map(|(place, byte)| *place = byte).count()
    }
}
