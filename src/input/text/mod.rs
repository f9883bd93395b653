//! Tells which kind of text a maze is written in, and hands it to that kind's reader.

mod code;
mod digits;
mod drawing;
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
    if moving_ai::is_map(text) {
        return moving_ai::read(text);
    }
    let (size, grid) = match code::find(text, options) {
        Some((size, code)) => (size, list::read(code, options)?),
        None => {
            let layout = Layout::of(text, options);
            let (size, rows) = layout.trim_margins(text)?;
            let grid = rows::read(rows, &layout, &size)?;
            (size, grid)
        }
    };
    size.check(&grid)?;
    Ok(grid)
}
