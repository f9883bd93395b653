//! Rows in brackets: JSON, what NumPy prints, and arrays pasted from code.

use std::borrow::Cow;

use super::labels::count_up;
use super::layout::Layout;
use super::lines::between;
use super::outline::{Block, find_maze};
use super::rows;
use super::size::Size;
use super::tokens::{Class, Token, Tokens, unescape};
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder};
use crate::input::options::ReadOptions;
use crate::input::place::Spot;
use crate::input::reading::Kind;
use crate::input::symbol::{canonical, is_single, is_spelled_out};

pub fn read(code: &str, options: &ReadOptions) -> Result<Grid, Fault> {
    let block = find_maze(code, options)?;
    if block.values == 0 {
        return Err(Problem::NoRows.at(block.code));
    }
    let mut tokens = Tokens::new(block.code);
    let (_bracket, first) = (tokens.next()?, tokens.next()?);
    // In `["1", "0"]` the strings are rows, however short. A row of cells has brackets round it.
    let is_lone_line =
        (block.rows, block.depth) == (1, 0) && !block.code.contains([';', '\n', '\r']);
    let is_whole_row = |value: Token| {
        let text = text_of(value);
        let is_cell = is_single(&canonical(&text)) || is_spelled_out(&text) || options.names(&text);
        value.is_value() && !is_cell || value.class == Class::Quoted && is_lone_line
    };
    let is_one_column = block.rows == block.values;
    if first.is_some_and(is_whole_row) && (block.rows == 1 || is_one_column) {
        return read_row_strings(&block, options);
    }
    // A flat list in an object has its width elsewhere, and `[1][0]` is more a row than a column.
    let is_flattened = block.rows == 1 && block.key.is_some() && block.depth > 0;
    if is_flattened || is_one_column && block.depth == 0 && block.code.lines().count() < block.rows
    {
        return Err(Problem::NoListOfRows.at(block.code));
    }
    read_cells(&block)
}

fn text_of(value: Token<'_>) -> Cow<'_, str> {
    if value.text.contains('\\') { unescape(value.text).into() } else { value.text.into() }
}

/// Reads lists of cells. Where one list holds them all, a semicolon or a new line begins a row.
fn read_cells(block: &Block) -> Result<Grid, Fault> {
    let is_flat = block.rows == 1 && block.depth == 0;
    let mut builder = GridBuilder::new();
    let mut tokens = Tokens::new(block.code);
    let mut first_keys = None;
    while let Some(bracket) = tokens.next()? {
        if bracket.class != Class::Open {
            continue;
        }
        let (mut row, mut keys) = (bracket.text, Vec::new());
        let (mut last_class, mut last_value) = (Class::Open, None);
        while let Some(token) = tokens.next()?.filter(|token| token.class != Class::Close) {
            if token.is_value() {
                let gap = |last| between(block.code, last, token.text);
                if is_flat && last_value.is_some_and(|last| gap(last).contains([';', '\n', '\r'])) {
                    builder.end_row(std::mem::replace(&mut row, token.text))?;
                }
                builder.push(&canonical(&text_of(token)), token.text)?;
                last_value = Some(token.text);
            } else if token.class == Class::Open {
                row = token.text;
            } else if token.class == Class::Key {
                keys.push(token.text);
            } else if matches!(last_class, Class::Open | Class::Comma) {
                return Err(Problem::EmptyCell.at(token.text));
            } else if token.class == Class::Semicolon && !is_flat {
                return Err(Problem::Stray(token.text.into()).at(token.text));
            }
            last_class = token.class;
            if !is_flat && let Some(digits) = tokens.digits() {
                builder.push_characters(digits.text, digits.step)?;
            }
        }
        builder.end_row(row)?;
        // Records, as pandas writes them, must list the same columns in the same order.
        let is_ordered = keys.is_empty() || count_up(keys.iter().copied());
        if !is_ordered || *first_keys.get_or_insert_with(|| keys.clone()) != keys {
            return Err(Problem::NoListOfRows.at(row));
        }
    }
    builder.finish_by_symbols()
}

/// Reads a list of strings as the lines that they are, in whichever form those have.
fn read_row_strings(block: &Block, options: &ReadOptions) -> Result<Grid, Fault> {
    let (mut text, mut origins) = (String::new(), Vec::new());
    let mut tokens = Tokens::new(block.code);
    while let Some(token) = tokens.next()? {
        if token.is_value() {
            origins.push((text.len(), token.text));
            text.push_str(text_of(token).trim_end_matches('\n'));
            text.push('\n');
        }
    }
    // Quotes leave no doubt about blanks, so the strings state their own size.
    let mut size = Size::default();
    let widest = text.lines().map(|row| row.chars().count()).max().unwrap_or(0);
    size.take(&text, vec![text.lines().count(), widest]);
    let move_to_origin = |spot: &mut Spot| {
        let offset = spot.offset_in(&text);
        let (start, origin) = origins[origins.partition_point(|&(start, _)| start <= offset) - 1];
        *spot = Spot::of(&origin[origin.floor_char_boundary(offset - start)..]);
    };
    let mut grid = rows::read(&text, &Layout::of(&text, options), &size).map_err(|mut fault| {
        fault.spot.iter_mut().chain(&mut fault.rival).for_each(move_to_origin);
        fault
    })?;
    let spots = grid.symbols.iter_mut().flat_map(|symbol| &mut symbol.spots);
    spots.flatten().for_each(move_to_origin);
    // The table reader passes over blank lines and comments, but here every string is a row.
    if grid.kind != Kind::Drawing && grid.rows() < origins.len() {
        return Err(Problem::NoListOfRows.at(block.code));
    }
    Ok(grid)
}
