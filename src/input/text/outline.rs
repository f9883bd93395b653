//! Finds the rows among nested brackets, and makes sure that no other data is there.
//!
//! A row is a list that holds only values. Rows that follow each other at one depth are a block,
//! and the maze is the block with the most values.

use super::lines::{between, starting_at};
use super::tokens::{CLOSERS, Class, OPENERS, Token, Tokens};
use crate::input::error::{Fault, Problem};
use crate::input::options::ReadOptions;
use crate::input::symbol::{is_number, is_single};

const MOST_DEPTH: usize = 32;
const MOST_BLOCKS: usize = 64;
/// Lists under these keys describe the grid, as pandas and NumPy write it, and change nothing.
const DESCRIPTIONS: [&str; 4] = ["columns", "index", "shape", "size"];

pub struct Block<'t> {
    /// From the first row's opening bracket to the last one's closing bracket.
    pub code: &'t str,
    pub rows: usize,
    pub values: usize,
    pub key: Option<&'t str>,
    /// The brackets round its rows.
    pub depth: usize,
    /// Whether it holds anything but names, as `print(maze)` does not.
    has_data: bool,
}

/// A bracket that is not yet closed.
#[derive(Default)]
struct Open<'t> {
    bracket: &'t str,
    key: Option<&'t str>,
    lists: usize,
    values: usize,
    has_data: bool,
    /// The first value that has no key.
    loose: Option<&'t str>,
}

pub fn find_maze<'t>(code: &'t str, options: &ReadOptions) -> Result<Block<'t>, Fault> {
    let mut blocks = blocks(code)?;
    blocks.retain(|block| !block.key.is_some_and(|key| DESCRIPTIONS.contains(&key)));
    let largest =
        (0..blocks.len()).rev().max_by_key(|&index| (blocks[index].has_data, blocks[index].values));
    let maze = blocks.remove(largest.ok_or(Problem::NoRows)?);
    // A pair under a key is likely an end, but which of its numbers is the row is anyone's guess.
    let has_ends = options.src.is_some() && options.dst.is_some();
    let is_overridden = |block: &Block| {
        let is_pair = (block.rows, block.values) == (1, 2) && maze.values > 2;
        has_ends && is_pair && (block.key.is_some() || block.depth == 0)
    };
    match blocks.iter().find(|block| block.has_data && !is_overridden(block)) {
        Some(other) if other.key.is_some() && other.values == maze.values => {
            Err(Problem::NoListOfRows.at(other.code))
        }
        Some(other) => Err(Problem::SecondList.at(other.code)),
        None => Ok(maze),
    }
}

fn blocks(code: &str) -> Result<Vec<Block<'_>>, Fault> {
    let mut outline = Outline { code, blocks: Vec::new(), stack: Vec::new(), may_join: false };
    let mut tokens = Tokens::new(code);
    let mut next_key = None;
    while let Some(token) = tokens.next()? {
        let key = next_key.take();
        match (token.class, outline.stack.last_mut()) {
            (Class::Key, _) => next_key = Some(token.text),
            (Class::Comma | Class::Semicolon, _) => {}
            (Class::Open, _) => outline.open(token.text, key)?,
            (Class::Close, _) => outline.close(token.text)?,
            (Class::Bare | Class::Quoted, Some(list)) => list.add(token, key.is_some()),
            (Class::Bare | Class::Quoted, None) if key.is_some() || is_name(token) => {}
            (Class::Bare | Class::Quoted, None) => return Err(stray(token.text)),
        }
        if let (None, Some(list)) = (next_key, outline.stack.last_mut())
            && let Some(digits) = tokens.digits()
        {
            list.add(Token { class: Class::Bare, text: &digits.text[..1] }, false);
            list.values += digits.count() - 1;
        }
    }
    outline.stack.pop().map_or(Ok(outline.blocks), |list| Err(unpaired(list.bracket)))
}

struct Outline<'t> {
    code: &'t str,
    blocks: Vec<Block<'t>>,
    stack: Vec<Open<'t>>,
    /// Whether nothing has come since the last block's last row that would end that block.
    may_join: bool,
}

impl<'t> Outline<'t> {
    fn open(&mut self, bracket: &'t str, key: Option<&'t str>) -> Result<(), Fault> {
        if self.stack.len() == MOST_DEPTH {
            return Err(Problem::TooDeep.at(bracket));
        }
        self.may_join &= key.is_none();
        if let Some(outer) = self.stack.last_mut() {
            outer.lists += 1;
        }
        self.stack.push(Open { bracket, key, ..Open::default() });
        Ok(())
    }

    fn close(&mut self, bracket: &'t str) -> Result<(), Fault> {
        let list = self.stack.pop().filter(|list| closes(bracket, list.bracket));
        let list = list.ok_or_else(|| unpaired(bracket))?;
        if list.lists == 0 {
            return self.add_row(&list, bracket);
        }
        // Brackets round a single row, as in `array([1, 0])`, part it from no other.
        self.may_join &= list.lists == 1 && list.key.is_none();
        list.loose.map_or(Ok(()), |value| Err(stray(value)))
    }

    fn add_row(&mut self, row: &Open<'t>, closer: &'t str) -> Result<(), Fault> {
        let (code, depth) = (self.code, self.stack.len());
        let Open { key, values, has_data, bracket, .. } = *row;
        let through = |start| &starting_at(code, start)[..=between(code, start, closer).len()];
        let is_call = depth == 0 && !has_data && bracket == "(";
        let joins = std::mem::replace(&mut self.may_join, key.is_none() && !is_call) && !is_call;
        if let Some(block) = self.blocks.last_mut().filter(|block| joins && block.depth == depth) {
            block.code = through(block.code);
            block.rows += 1;
            block.values += values;
            block.has_data |= has_data;
        } else if self.blocks.len() < MOST_BLOCKS {
            let code = through(bracket);
            self.blocks.push(Block { code, rows: 1, values, key, depth, has_data });
        } else {
            return Err(Problem::NoListOfRows.at(bracket));
        }
        Ok(())
    }
}

impl<'t> Open<'t> {
    fn add(&mut self, value: Token<'t>, has_key: bool) {
        self.values += 1;
        self.has_data = self.has_data || !is_name(value);
        self.loose = self.loose.or((!has_key).then_some(value.text));
    }
}

/// Whether `token` is a word of the code round the data.
fn is_name(token: Token) -> bool {
    let Token { class, text } = token;
    class == Class::Bare
        && text.starts_with(char::is_alphabetic)
        && !is_single(text)
        && !is_number(text)
}

fn closes(closer: &str, opener: &str) -> bool {
    OPENERS
        .iter()
        .zip(CLOSERS)
        .any(|(&open, close)| opener.starts_with(open) && closer.starts_with(close))
}

fn unpaired(bracket: &str) -> Fault {
    Problem::Unpaired(bracket.into()).at(bracket)
}

fn stray(value: &str) -> Fault {
    if value == "..." {
        Problem::Abridged.at(value)
    } else {
        Problem::Stray(value.into()).at(value)
    }
}
