//! The posts of a drawing, and what one of its lines has at them and between them.

use std::collections::BTreeMap;

use memchr::memchr2;

use super::lines::{columns, is_blank};
use crate::input::error::{Fault, Problem};
use crate::input::symbol::characters;

const POSTS: [char; 2] = ['+', 'o'];

/// Whether `line` shows that the text is a drawing.
pub fn is_wall_line(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(POSTS) && line.ends_with(POSTS) && line.contains('-')
}

/// Whether a line of a drawing lies between two rows of rooms.
pub fn has_posts(line: &str) -> bool {
    line.trim_start().starts_with(POSTS) || memchr2(b'-', b'+', line.as_bytes()).is_some()
}

fn is_post(byte: u8) -> bool {
    (byte == POSTS[0] as u8) | (byte == POSTS[1] as u8)
}

/// With no early exit, so that the loop is vectorised.
fn all(tests: impl Iterator<Item = bool>) -> bool {
    tests.fold(true, |all, test| all & test)
}

/// What is written in one row's rooms, by column.
#[derive(Default)]
pub struct RoomMarks<'t>(pub BTreeMap<usize, &'t str>);

impl<'t> RoomMarks<'t> {
    fn add(&mut self, col: usize, text: &'t str) -> Result<(), Fault> {
        if !is_blank(text) && self.0.insert(col, text.trim()).is_some() {
            return Err(Problem::BadDrawing("one mark at most in a room").at(text));
        }
        Ok(())
    }
}

/// The columns in which any line has a post.
pub struct Posts {
    columns: Vec<usize>,
    /// For each column up to the last of those, whether it is one.
    has_post: Vec<bool>,
}

impl Posts {
    pub fn of<'t>(lines: impl Iterator<Item = &'t str>) -> Self {
        let mut has_post = Vec::new();
        for line in lines.map(columns) {
            has_post.resize(has_post.len().max(line.len()), false);
            has_post.iter_mut().zip(&*line).for_each(|(any, &byte)| *any |= is_post(byte));
        }
        let columns: Vec<usize> = (0..has_post.len()).filter(|&column| has_post[column]).collect();
        has_post.truncate(columns.last().map_or(0, |last| last + 1));
        Self { columns, has_post }
    }

    /// The rooms in a row.
    pub fn rooms(&self) -> usize {
        self.columns.len().saturating_sub(1)
    }

    /// For each room, whether a line of walls shuts it. Only an outer wall may hold marks.
    pub fn read_walls<'t>(
        &self,
        line: &'t str,
        mut marks: Option<&mut RoomMarks<'t>>,
    ) -> Result<Vec<bool>, Fault> {
        if let Some(bytes) = self.spanning(line).filter(|bytes| self.has_only_walls(bytes)) {
            let posts = self.columns[..self.rooms()].iter();
            return Ok(posts.map(|&post| bytes[post + 1] == b'-').collect());
        }
        let pieces = self.pieces(line)?;
        let may_be_post = |post: &str| post.starts_with(POSTS) || matches!(post, "-" | "|" | " ");
        if let Some((post, _)) = pieces.iter().find(|(post, _)| !may_be_post(post)) {
            return Err(Problem::BadDrawing("a post").at(post));
        }
        let shut = pieces[..self.rooms()].iter().enumerate().map(|(col, &(_, stretch))| {
            let is_even = stretch.chars().eq(stretch.chars().rev());
            match (stretch.trim_matches(['-', ' ']).chars().count(), &mut marks) {
                (0, _) if is_even => Ok(stretch.contains('-')),
                (1, Some(marks)) => marks.add(col, stretch.trim_matches('-')).map(|()| false),
                _ if is_blank(stretch) => Ok(false),
                _ => Err(Problem::BadDrawing("a whole wall or a gap").at(stretch)),
            }
        });
        shut.collect()
    }

    /// For each post, whether a line of rooms has a wall under it.
    pub fn read_rooms<'t>(
        &self,
        line: &'t str,
        marks: &mut RoomMarks<'t>,
    ) -> Result<Vec<bool>, Fault> {
        if let Some(bytes) = self.spanning(line).filter(|bytes| self.has_only_sides(bytes)) {
            return Ok(self.columns.iter().map(|&post| bytes[post] == b'|').collect());
        }
        let last = self.rooms();
        let shut = self.pieces(line)?.into_iter().enumerate().map(|(post, (edge, room))| {
            let col = post.min(last - 1);
            match edge {
                "|" => {}
                _ if is_blank(edge) || post == 0 || post == last => marks.add(col, edge)?,
                _ => return Err(Problem::BadDrawing("'|' or a gap").at(edge)),
            }
            if room.contains('|') {
                return Err(Problem::BadDrawing("each '|' under a post").at(room));
            }
            marks.add(col, room).map(|()| edge == "|")
        });
        shut.collect()
    }

    /// The bytes of `line`, if it ends at the last post and is blank up to the first. Nearly every
    /// line does, and has no mark or fault to look for, so it need not be cut into pieces.
    fn spanning<'t>(&self, line: &'t str) -> Option<&'t [u8]> {
        let bytes = line.trim_end().as_bytes();
        let is_indent = |&byte: &u8| byte == b' ';
        let spans =
            bytes.len() == self.has_post.len() && bytes[..self.columns[0]].iter().all(is_indent);
        spans.then_some(bytes)
    }

    /// Whether every post is there, and from each to the next are only dashes or only spaces.
    fn has_only_walls(&self, line: &[u8]) -> bool {
        let columns = line[1..].iter().zip(line).zip(&self.has_post[1..]);
        is_post(line[self.columns[0]])
            && all(columns.map(|((&byte, &before), &has_post)| {
                let goes_on =
                    ((byte == b'-') | (byte == b' ')) & (is_post(before) | (byte == before));
                (has_post & is_post(byte)) | (!has_post & goes_on)
            }))
    }

    fn has_only_sides(&self, line: &[u8]) -> bool {
        let columns = line.iter().zip(&self.has_post);
        all(columns.map(|(&byte, &has_post)| (byte == b' ') | (has_post & (byte == b'|'))))
    }

    /// For each post, what `line` has in its column and what it has up to the next post.
    fn pieces<'t>(&self, line: &'t str) -> Result<Vec<(&'t str, &'t str)>, Fault> {
        let starts: Vec<usize> = line.char_indices().map(|(at, _)| at).collect();
        let start = |column: usize| starts.get(column).copied().unwrap_or(line.len());
        let end = self.has_post.len();
        let outside = [&line[..start(self.columns[0])], &line[start(end)..]];
        if let Some(stray) = outside.into_iter().flat_map(characters).find(|char| !is_blank(char)) {
            return Err(Problem::BadDrawing("nothing outside the outer wall").at(stray));
        }
        let nexts = self.columns[1..].iter().copied().chain([end]);
        let piece = |(&post, next)| {
            (&line[start(post)..start(post + 1)], &line[start(post + 1)..start(next)])
        };
        Ok(self.columns.iter().zip(nexts).map(piece).collect())
    }
}
