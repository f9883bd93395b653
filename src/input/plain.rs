//! The fast way through the commonest file: nothing but rows of 0 and 1, all laid out alike.
//!
//! The bytes become the cells in place. Any other file, faulty ones included, is handed back whole.

use super::grid::Grid;
use super::intake::{blanked, follows};
use super::reading::Kind;

pub fn read(mut bytes: Vec<u8>) -> Result<Grid, Vec<u8>> {
    let Some(Rows { count, cols, step, pitch }) = Rows::of(&bytes) else { return Err(bytes) };
    for row in 0..count {
        let (from, to) = (row * pitch, row * cols);
        if step == 2 {
            let line = &mut bytes[from..from + 2 * cols - 1];
            (1..cols).for_each(|col| line[col] = line[2 * col]);
        }
        bytes.copy_within(from..from + cols, to);
        bytes[to..to + cols].iter_mut().for_each(|cell| *cell &= 1);
    }
    bytes.truncate(count * cols);
    bytes.shrink_to_fit();
    Ok(Grid::of_flags(Kind::Numbers, cols, bytes))
}

struct Rows {
    count: usize,
    cols: usize,
    /// The bytes from one cell to the next.
    step: usize,
    /// The bytes from one row to the next.
    pitch: usize,
}

impl Rows {
    fn of(bytes: &[u8]) -> Option<Self> {
        bytes.first().filter(|&&first| blanked(first) == b'0')?;
        let length = bytes.iter().rposition(|byte| !b"\r\n".contains(byte))? + 1;
        let bytes = &bytes[..length];
        let pitch = bytes.iter().position(|&byte| byte == b'\n').map_or(length, |end| end + 1);
        let first = &bytes[..pitch];
        let row = first.strip_suffix(b"\r\n").or(first.strip_suffix(b"\n")).unwrap_or(first);
        let (step, is_plain) = match row {
            [_, separator @ (b' ' | b'\t' | b',' | b';'), .., last] => {
                let is_pair = |pair: &[u8]| follows(&[b'0', *separator], pair);
                (2, blanked(*last) == b'0' && row.chunks(2).all(is_pair))
            }
            _ => (1, !row.is_empty() && row.iter().all(|&byte| blanked(byte) == b'0')),
        };
        if !is_plain || !(length - row.len()).is_multiple_of(pitch) {
            return None;
        }
        let (count, cols) = ((length - row.len()) / pitch + 1, row.len().div_ceil(step));
        // So thin a table may begin with labels, which the table reader asks about.
        if (cols == 1 || step == 2 && count.min(cols) <= 2) && row[0] == b'0' {
            return None;
        }
        // Whole lines, and enough of them at a time that short ones are checked in vectors too.
        let line: Vec<u8> = first.iter().copied().map(blanked).collect();
        let pattern = line.repeat(count.min(1024_usize.div_ceil(pitch)));
        let alike = bytes.chunks(pattern.len()).all(|chunk| follows(&pattern, chunk));
        alike.then_some(Self { count, cols, step, pitch })
    }
}
