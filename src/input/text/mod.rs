//! Tells which kind of text a maze is written in, and hands it to that kind's reader.
//!
//! | Step | Modules |
//! |---|---|
//! | Cut text into pieces | `lines`, `fields`, `tokens`, `digits`, `posts` |
//! | Tell the form, and the rows from the rest | `code`, `sample`, `layout`, `prose`, `size` |
//! | Find the cells among the rows | `labels`, `edges`, `outline`, `ink`, `frame` |
//! | Read them | `moving_ai`, `list`, and through `rows`: `table`, `picture`, `drawing` |

mod code;
mod digits;
mod drawing;
mod edges;
mod fields;
mod frame;
mod ink;
mod labels;
mod layout;
mod lines;
mod list;
mod moving_ai;
mod outline;
mod picture;
mod posts;
mod prose;
mod rows;
mod sample;
mod size;
mod table;
mod tokens;

use super::error::{Fault, Problem};
use super::grid::Grid;
use super::options::ReadOptions;
use layout::Layout;

pub fn read(text: &str, options: &ReadOptions) -> Result<Grid, Fault> {
    if text.trim_start().is_empty() {
        return Err(Problem::Empty.into());
    }
    // A binary file may begin with words, as NumPy's does, but no text has this character.
    if let Some(at) = text.find('\0') {
        return Err(Problem::NotText("\0".into()).at(&text[at..]));
    }
    if moving_ai::is_map(text) {
        return moving_ai::read(text);
    }
    if let Some((size, code)) = code::find(text, options) {
        return size.confirm(list::read(code, options)?, options);
    }
    let layout = Layout::of(text, options);
    let (size, rows) = layout.trim_margins(text)?;
    let grid = rows::read(rows, &layout, &size).and_then(|grid| size.confirm(grid, options));
    let grid = grid.map_err(|fault| {
        size.as_count_of_mazes().filter(|_| layout.has_size_among(rows)).unwrap_or(fault)
    })?;
    if !size.shapes().contains(&(grid.rows(), grid.cols)) {
        edges::refuse_foreign(&grid, options)?;
    }
    Ok(grid)
}
