//! Rows in brackets: JSON, what NumPy prints, and arrays pasted from code.

use std::borrow::Cow;

use super::labels::count_up;
use super::layout::Layout;
use super::lines::{before, starting_at, written_lines};
use super::outline::{Block, find_maze};
use super::prose::{has_word, is_fence, is_rule, starts_as_comment, without_comment};
use super::size::{Size, numbers_of};
use super::tokens::{CLOSERS, Class, OPENERS, Token, Tokens, unescape};
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder};
use crate::input::options::ReadOptions;
use crate::input::place::Spot;
use crate::input::reading::Kind;
use crate::input::symbol::{canonical, is_digits, is_number, is_single};

/// If the rows of `text` are in brackets: the size stated above them, and the code that holds them.
pub fn find<'t>(text: &'t str, options: &ReadOptions) -> Option<(Size<'t>, &'t str)> {
    if options.symbols().any(|symbol| symbol.contains(OPENERS)) {
        return None;
    }
    let (mut size, mut in_comment) = (Size::default(), false);
    for whole_line in written_lines(text).map(str::trim) {
        in_comment |= whole_line.starts_with("/*");
        let after_comment = || whole_line.split_once("*/").map(|(_, rest)| rest.trim_start());
        let Some(line) = (if in_comment { after_comment() } else { Some(whole_line) }) else {
            continue;
        };
        in_comment = false;
        if line.is_empty() || starts_as_comment(line) && !line.starts_with("##") || is_fence(line) {
            continue;
        }
        let (declaration, value) = split_declaration(line);
        if opens_list(value, options) && (declaration.is_empty() || !value.is_empty()) {
            let dimensions: Vec<usize> =
                declaration.split(['[', ']']).filter_map(|side| side.parse().ok()).collect();
            if dimensions.len() == 2 && size.shapes().is_empty() {
                size.take(line, dimensions);
            }
            return Some((size, starting_at(text, value)));
        }
        let is_size =
            numbers_of(line).is_some_and(|numbers| numbers.len() <= 2 && size.take(line, numbers));
        let is_title = has_word(without_comment(line, options), options) && !line.ends_with(']')
            || line.ends_with([':', '=']);
        if !(is_size
            || is_title
            || is_rule(line)
            || !declaration.is_empty()
            || is_bracketed_title(line, options))
        {
            return None;
        }
    }
    None
}

/// Parts `int maze[5][7] = {` into what is declared and its value. Other lines are all value.
fn split_declaration(line: &str) -> (&str, &str) {
    let is_declaration = |name: &str| {
        name.starts_with(|char: char| char.is_alphabetic() || "_$".contains(char))
            && name.matches(OPENERS).count() == name.matches(CLOSERS).count()
    };
    let parts = line.split_once('=').filter(|(name, _)| is_declaration(name));
    parts.map_or((&line[..0], line), |(name, value)| (name, value.trim_start()))
}

/// Whether `line` begins a list, as opposed to being a title with a remark in brackets.
fn opens_list(line: &str, options: &ReadOptions) -> bool {
    let mut depth = 0_usize;
    let nests =
        line.matches(|char| OPENERS.contains(&char) || CLOSERS.contains(&char)).any(|bracket| {
            depth = if bracket.starts_with(OPENERS) { depth + 1 } else { depth.saturating_sub(1) };
            depth > 1
        });
    let has_list = line.starts_with(OPENERS) || line.contains(['[', '{']);
    nests || depth > 0 || has_list && !is_bracketed_title(line, options)
}

fn is_bracketed_title(line: &str, options: &ReadOptions) -> bool {
    let inside = line.split_once(OPENERS).map_or("", |(_, inside)| inside);
    let is_data = inside.contains([',', '"', '\''])
        || inside.split([' ', ']', '}']).filter(|part| is_number(part)).nth(1).is_some();
    has_word(line, options)
        && !inside.is_empty()
        && (!is_data || line.starts_with('(') && has_word(inside, options))
}

pub fn read(code: &str, options: &ReadOptions) -> Result<Grid, Fault> {
    let block = find_maze(code, options)?;
    let mut tokens = Tokens::new(block.code);
    let first = (tokens.next()?, tokens.next()?).1;
    let is_row = |value: Token| {
        let text = text_of(value);
        let is_cell = is_single(&canonical(&text))
            || is_number(&text) && !is_digits(&text)
            || options.names(&text);
        matches!(value.class, Class::Bare | Class::Quoted) && !is_cell
    };
    if first.is_some_and(is_row) && (block.rows == 1 || block.rows == block.values) {
        read_row_strings(&block, options)
    } else if block.rows == 1 && block.is_member {
        Err(Problem::NoListOfRows.at(block.code))
    } else {
        read_cells(&block, code)
    }
}

fn text_of(value: Token<'_>) -> Cow<'_, str> {
    if value.text.contains('\\') { unescape(value.text).into() } else { value.text.into() }
}

/// Reads lists of cells. Within one list alone, a semicolon or a new line begins a row.
fn read_cells(block: &Block, code: &str) -> Result<Grid, Fault> {
    let mut builder = GridBuilder::new();
    let mut tokens = Tokens::new(block.code);
    let (mut row, mut last) = (None, Token { class: Class::Close, text: &block.code[..0] });
    let (mut last_value, mut keys, mut first_keys) = (block.code, Vec::new(), None);
    let mut is_one_cell_a_list =
        block.rows > 1 && block.rows == block.values && before(code, block.code).is_empty();
    while let Some(token) = tokens.next()? {
        let since = |earlier| before(starting_at(block.code, earlier), token.text);
        match (token.class, row) {
            (Class::Open, _) => {
                // `[1][0]` on one line is a row of cells in brackets, not a column.
                if is_one_cell_a_list
                    && !last.text.is_empty()
                    && !since(last.text).contains(['\n', '\r'])
                    && last.class == Class::Close
                {
                    return Err(Problem::NoListOfRows.at(token.text));
                }
                is_one_cell_a_list &= last.class != Class::Comma;
                (row, last_value) = (Some(token.text), token.text);
            }
            (_, None) => {}
            (Class::Close, Some(start)) => {
                if last.class != Class::Semicolon {
                    builder.end_row(start)?;
                }
                // Records, as pandas writes them, must list the same columns in the same order.
                let is_ordered = keys.is_empty() || count_up(keys.iter().copied());
                if !is_ordered || *first_keys.get_or_insert_with(|| keys.clone()) != keys {
                    return Err(Problem::NoListOfRows.at(start));
                }
                keys.clear();
                row = None;
            }
            (Class::Key, _) => keys.push(token.text),
            (Class::Comma | Class::Semicolon, _)
                if matches!(last.class, Class::Open | Class::Comma) =>
            {
                return Err(Problem::EmptyCell.at(token.text));
            }
            (Class::Semicolon, Some(start)) if block.rows == 1 => builder.end_row(start)?,
            (Class::Comma | Class::Semicolon, _) => {}
            (Class::Bare | Class::Quoted, Some(start)) => {
                let is_on_new_line = block.rows == 1 && since(last_value).contains(['\n', '\r']);
                if last.class == Class::Semicolon && block.rows == 1 {
                    row = Some(token.text);
                } else if is_on_new_line && last.class != Class::Open {
                    builder.end_row(start)?;
                    row = Some(token.text);
                }
                builder.push(&canonical(&text_of(token)), token.text)?;
                last_value = token.text;
            }
        }
        last = token;
    }
    builder.finish_by_symbols()
}

/// Reads a list of strings as the lines that they are, in whichever form those have.
fn read_row_strings(block: &Block, options: &ReadOptions) -> Result<Grid, Fault> {
    let (mut text, mut origins) = (String::new(), Vec::new());
    let mut tokens = Tokens::new(block.code);
    while let Some(token) = tokens.next()? {
        if matches!(token.class, Class::Bare | Class::Quoted) {
            origins.push((text.len(), token.text));
            text.push_str(text_of(token).trim_end_matches('\n'));
            text.push('\n');
        }
    }
    let move_to_origin = |spot: &mut Spot| {
        let offset = spot.offset_in(&text);
        let (start, origin) = origins[origins.partition_point(|&(start, _)| start <= offset) - 1];
        *spot = Spot::of(&origin[origin.floor_char_boundary(offset - start)..]);
    };
    let mut grid = super::read_rows(&text, &Layout::of(&text, options), &Size::default()).map_err(
        |mut fault| {
            fault.spot.iter_mut().for_each(move_to_origin);
            fault
        },
    )?;
    grid.symbols
        .iter_mut()
        .flat_map(|symbol| symbol.spots.iter_mut().flatten())
        .for_each(move_to_origin);
    // The table reader passes over blank lines and comments, but here every string is a row.
    if grid.kind != Kind::Drawing && grid.rows() < origins.len() {
        return Err(Problem::NoListOfRows.at(block.code));
    }
    Ok(grid)
}
