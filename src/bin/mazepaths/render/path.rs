//! A path in each of the styles of `--show`, and in JSON.

use std::fmt::NumBuffer;

use mazepaths::{Maze, Move, Path};

use super::cell_list::CellList;
use super::drawing::{Drawing, Pattern};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Style {
    /// The moves, then a grid with 1 on the path's cells
    Matrix,
    /// One line a path: DRDDRR
    Moves,
    /// One line a path: 0,0 1,0 1,1
    Cells,
    /// The moves, then the maze with the path drawn in it
    Arrows,
}

/// A style, with what it keeps from one path to the next.
enum Form {
    Matrix(Drawing),
    Moves,
    Cells(CellList),
    Arrows(Drawing),
    Json(CellList),
}

/// Writes paths one after another, and numbers them.
pub struct PathWriter {
    form: Form,
    written: usize,
}

impl PathWriter {
    /// Arrows are packed closer if they would be wider than `columns`.
    pub fn new(maze: &Maze, style: Style, json: bool, columns: usize) -> Self {
        let size = (maze.rows(), maze.cols());
        let form = match style {
            _ if json => Form::Json(CellList::new(maze, "],[")),
            Style::Matrix => Form::Matrix(Drawing::grid(size, 2, |_| b'0')),
            Style::Moves => Form::Moves,
            Style::Cells => Form::Cells(CellList::new(maze, " ")),
            Style::Arrows => Form::Arrows(Drawing::of(maze, Pattern::of(maze, columns), size)),
        };
        Self { form, written: 0 }
    }

    pub fn write(&mut self, out: &mut Vec<u8>, path: &Path) {
        self.written += 1;
        match &self.form {
            Form::Moves => push_moves(out, path),
            Form::Cells(cells) => cells.push(out, path),
            Form::Matrix(zeros) => {
                self.push_title(out, path);
                let start = out.len();
                out.extend_from_slice(&zeros.text);
                let text = &mut out[start..];
                let end = zeros.trace(path, |place, _| text[place] = b'1');
                text[end] = b'1';
            }
            Form::Arrows(maze) => {
                self.push_title(out, path);
                push_arrows(out, maze, path);
            }
            Form::Json(cells) => {
                out.extend_from_slice(br#"{"moves":""#);
                push_moves(out, path);
                out.extend_from_slice(br#"","cells":[["#);
                cells.push(out, path);
                out.extend_from_slice(b"]]}");
            }
        }
        out.push(b'\n');
    }

    fn push_title(&self, out: &mut Vec<u8>, path: &Path) {
        out.extend_from_slice(b"path ");
        out.extend_from_slice(self.written.format_into(&mut NumBuffer::new()).as_bytes());
        out.extend_from_slice(b": ");
        push_moves(out, path);
        out.push(b'\n');
    }
}

/// The maze with, on each cell of the path, the move that leaves it, and `E` on the last.
fn push_arrows(out: &mut Vec<u8>, maze: &Drawing, path: &Path) {
    const ARROWS: [&str; 4] = ["↓", "←", "→", "↑"];
    const BLOCK: usize = 32;
    // An arrow is three bytes, so the move's number holds its place at first, and a bit for each
    // byte of the text finds those places again in order.
    let mut text = [&maze.text[..], &[0; BLOCK]].concat();
    let mut is_arrow = vec![0_u64; text.len().div_ceil(64)];
    let last = maze.trace(path, |place, step| {
        text[place] = step as u8;
        is_arrow[place / 64] |= 1 << (place % 64);
    });
    text[last] = b'E';
    let (mut copied, mut end) = (0, out.len());
    out.resize(end + text.len() + 2 * path.moves().len(), 0);
    let drawn = &mut out[..];
    for (word, mut bits) in is_arrow.into_iter().enumerate() {
        while bits != 0 {
            let place = 64 * word + bits.trailing_zeros() as usize;
            // A block of fixed length is quicker to copy, and what it has too many is overwritten.
            match place - copied {
                ..=BLOCK => drawn[end..][..BLOCK].copy_from_slice(&text[copied..][..BLOCK]),
                gap => drawn[end..][..gap].copy_from_slice(&text[copied..place]),
            }
            end += place - copied;
            drawn[end..][..3].copy_from_slice(&ARROWS[usize::from(text[place])].as_bytes()[..3]);
            (copied, end, bits) = (place + 1, end + 3, bits & (bits - 1));
        }
    }
    out.truncate(end);
    out.extend_from_slice(&text[copied..maze.text.len()]);
}

/// In whole blocks, the last of which overlaps the one before: a block takes a few vector
/// instructions, which saves a listing about 7% of its time.
fn push_moves(out: &mut Vec<u8>, path: &Path) {
    const BLOCK: usize = 16;
    let letter = |step: Move| {
        Move::ALL.into_iter().map(|each| u8::from(each == step) * each.letter() as u8).sum::<u8>()
    };
    let (moves, end) = (path.moves(), out.len() + path.moves().len());
    let Some(last) = moves.last_chunk::<BLOCK>() else {
        return out.extend(moves.iter().copied().map(letter));
    };
    for block in moves.as_chunks::<BLOCK>().0 {
        out.extend_from_slice(&block.map(letter));
    }
    out.truncate(end - BLOCK);
    out.extend_from_slice(&last.map(letter));
}
