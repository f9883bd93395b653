//! Hands text that has one row on each line, and nothing else, to the reader of its form.

use super::layout::Layout;
use super::sample::Form;
use super::size::Size;
use super::{drawing, picture, table};
use crate::input::error::Fault;
use crate::input::grid::Grid;

pub fn read(rows: &str, layout: &Layout, size: &Size) -> Result<Grid, Fault> {
    match layout.form {
        Form::Drawing => drawing::read(rows),
        Form::Picture => picture::read(rows, size, layout.options),
        Form::Packed | Form::Table | Form::SparseTable => table::read(rows, size, layout),
    }
}
