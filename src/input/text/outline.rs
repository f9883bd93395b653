//! Finds the rows among nested brackets, and makes sure that no other data is there.
//!
//! A row is a list that holds only values. Rows that follow each other at one depth are a block,
//! and the maze is the block with the most values.

use super::lines::{before, starting_at};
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
    /// Whether it is a member of an object, beside which its width may stand.
    pub is_member: bool,
    key: Option<&'t str>,
    depth: usize,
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
        has_ends && block.key.is_some() && block.values == 2 && (maze.rows > 1 || maze.values > 2)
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
    let (mut blocks, mut stack) = (Vec::<Block>::new(), Vec::<Open>::new());
    let (mut key, mut may_join) = (None, false);
    let mut tokens = Tokens::new(code);
    while let Some(token) = tokens.next()? {
        let own_key = key.take();
        match token.class {
            Class::Key => key = Some(token.text),
            Class::Comma | Class::Semicolon => {}
            Class::Bare | Class::Quoted => match stack.last_mut() {
                Some(list) => list.add(token, own_key.is_some()),
                None if own_key.is_some() || is_name(token) => {}
                None => return Err(stray(token.text)),
            },
            Class::Open if stack.len() == MOST_DEPTH => return Err(Problem::TooDeep.at(token.text)),
            Class::Open => {
                may_join &= own_key.is_none();
                stack.push(Open { bracket: token.text, key: own_key, ..Open::default() });
            }
            Class::Close => {
                let list = stack.pop().filter(|list| closes(token.text, list.bracket));
                let list =
                    list.ok_or_else(|| Problem::Unpaired(token.text.into()).at(token.text))?;
                stack.last_mut().into_iter().for_each(|outer| outer.lists += 1);
                if list.lists > 0 {
                    list.loose.map_or(Ok(()), |value| Err(stray(value)))?;
                    // Brackets round a single row, as in `array([1, 0])`, part it from no other.
                    may_join &= list.lists == 1 && list.key.is_none();
                    continue;
                }
                let through = |start| {
                    &starting_at(code, start)[..=before(starting_at(code, start), token.text).len()]
                };
                let Open { key, values, has_data, .. } = list;
                let is_full = blocks.len() == MOST_BLOCKS;
                let is_call = stack.is_empty() && !has_data && list.bracket == "(";
                match blocks
                    .last_mut()
                    .filter(|block| may_join && !is_call && block.depth == stack.len())
                {
                    Some(block) => {
                        (block.code, block.rows) = (through(block.code), block.rows + 1);
                        (block.values, block.has_data) =
                            (block.values + values, block.has_data || has_data);
                    }
                    None if is_full => {
                        return Err(Problem::NoListOfRows.at(list.bracket));
                    }
                    None => {
                        let (code, depth) = (through(list.bracket), stack.len());
                        let is_member = key.is_some() && depth > 0;
                        blocks.push(Block {
                            code,
                            rows: 1,
                            values,
                            is_member,
                            key,
                            depth,
                            has_data,
                        });
                    }
                }
                may_join = key.is_none() && !is_call;
            }
        }
    }
    match stack.pop() {
        Some(list) => Err(Problem::Unpaired(list.bracket.into()).at(list.bracket)),
        None => Ok(blocks),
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

fn stray(value: &str) -> Fault {
    if value == "..." {
        Problem::Abridged.at(value)
    } else {
        Problem::Stray(value.into()).at(value)
    }
}
