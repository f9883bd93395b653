//! Tells which kind of text a maze is written in, and hands it to that kind's reader.

mod code;
mod drawing;
mod fields;
mod labels;
mod layout;
mod lines;
mod list;
mod moving_ai;
mod outline;
mod picture;
mod prose;
mod sample;
mod size;
mod table;
mod tokens;

pub use lines::line_break;

use super::error::{Fault, Problem};
use super::grid::Grid;
use super::options::ReadOptions;
use layout::Layout;
use sample::Form;
use size::Size;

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
            let grid = read_rows(rows, &layout, &size)?;
            (size, grid)
        }
    };
    size.check(&grid)?;
    Ok(grid)
}

/// Reads text that has one row on each line and nothing above or below them.
fn read_rows(rows: &str, layout: &Layout, size: &Size) -> Result<Grid, Fault> {
    match layout.form {
        Form::Drawing => drawing::read(rows),
        Form::Picture => picture::read(rows, size, layout.options),
        Form::Packed | Form::Table | Form::SparseTable => table::read(rows, layout),
    }
}
