//! A path in each of the styles of `--show`, and in JSON.

use mazepaths::{Maze, Move, Path};

use super::drawing::Drawing;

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
    Cells,
    Arrows(Drawing),
    Json,
}

/// Writes paths one after another, and numbers them.
pub struct PathWriter {
    form: Form,
    written: usize,
}

impl PathWriter {
    pub fn new(maze: &Maze, style: Style, json: bool) -> Self {
        let form = match style {
            _ if json => Form::Json,
            Style::Matrix => Form::Matrix(Drawing::grid((maze.rows(), maze.cols()), 2, |_| b'0')),
            Style::Moves => Form::Moves,
            Style::Cells => Form::Cells,
            Style::Arrows => Form::Arrows(Drawing::of(maze)),
        };
        Self { form, written: 0 }
    }

    pub fn write(&mut self, out: &mut Vec<u8>, path: &Path) {
        self.written += 1;
        match &self.form {
            Form::Moves => push_moves(out, path),
            Form::Cells => push_cells(out, path, b" "),
            Form::Matrix(zeros) => {
                self.push_title(out, path);
                let start = out.len();
                out.extend_from_slice(&zeros.text);
                path.cells().for_each(|cell| out[start + zeros.place(cell)] = b'1');
            }
            Form::Arrows(maze) => {
                self.push_title(out, path);
                push_arrows(out, maze, path);
            }
            Form::Json => {
                out.extend_from_slice(br#"{"moves":""#);
                push_moves(out, path);
                out.extend_from_slice(br#"","cells":[["#);
                push_cells(out, path, b"],[");
                out.extend_from_slice(b"]]}");
            }
        }
        out.push(b'\n');
    }

    fn push_title(&self, out: &mut Vec<u8>, path: &Path) {
        out.extend_from_slice(b"path ");
        push_number(out, self.written);
        out.extend_from_slice(b": ");
        push_moves(out, path);
        out.push(b'\n');
    }
}

/// The maze with, on each cell of the path, the move that leaves it, and `E` on the last.
fn push_arrows(out: &mut Vec<u8>, maze: &Drawing, path: &Path) {
    const ARROWS: [&str; 4] = ["↓", "←", "→", "↑"];
    // An arrow is several bytes, so the move's number holds its place at first.
    let mut text = maze.text.clone();
    let marks = path.moves().iter().map(|&step| step as u8).chain([b'E']);
    path.cells().zip(marks).for_each(|(cell, mark)| text[maze.place(cell)] = mark);
    for byte in text {
        match ARROWS.get(usize::from(byte)) {
            Some(arrow) => out.extend_from_slice(arrow.as_bytes()),
            None => out.push(byte),
        }
    }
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

#[inline]
fn push_cells(out: &mut Vec<u8>, path: &Path, separator: &[u8]) {
    for cell in path.cells() {
        push_number(out, cell.row);
        out.push(b',');
        push_number(out, cell.col);
        out.extend_from_slice(separator);
    }
    out.truncate(out.len() - separator.len());
}

/// Several times as fast as `write!`, which would dominate a listing.
#[inline]
fn push_number(out: &mut Vec<u8>, mut number: usize) {
    let start = out.len();
    while number >= 10 {
        out.push(b'0' + (number % 10) as u8);
        number /= 10;
    }
    out.push(b'0' + number as u8);
    out[start..].reverse();
}
