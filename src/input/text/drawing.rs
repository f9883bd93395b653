//! Drawn walls: a room is a cell, and the walls between rooms are thin.
//!
//! ```text
//! +  +--+    a line of walls: posts, and between them a wall or a gap
//! |S    |    a line of rooms: under each post a wall or a gap, between them a room
//! +--+  +
//! ```

use super::lines::{is_blank, lines, unquoted};
use super::posts::{Posts, RoomMarks, has_posts};
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder, ThinWalls, check_size};
use crate::input::reading::Kind;
use crate::model::{Cell, Move, Moves};

pub fn read(text: &str) -> Result<Grid, Fault> {
    let mut lines = lines(text).map(unquoted).skip_while(|line| is_blank(line));
    let mut wall_lines = 0;
    let posts =
        Posts::of(lines.clone().filter(|line| has_posts(line)).inspect(|_| wall_lines += 1));
    if posts.rooms() == 0 || wall_lines < 2 {
        return Err(Problem::BadDrawing("walls round at least one room").at(text));
    }
    let rows = wall_lines - 1;
    check_size(rows, posts.rooms())?;
    let top = lines.next().unwrap_or(text);
    if !has_posts(top) {
        return Err(Problem::BadDrawing("the outer wall").at(top));
    }
    let mut plan = Plan::new(posts, rows, top)?;
    let mut between = Vec::new();
    for line in lines {
        if !has_posts(line) {
            between.push(line);
        } else if between.is_empty() {
            return Err(Problem::BadDrawing("a line of rooms").at(line));
        } else {
            between.retain(|line| !is_blank(line));
            plan.add_row(&between, line)?;
            between.clear();
        }
    }
    if let Some(line) = between.into_iter().find(|line| !is_blank(line)) {
        return Err(Problem::BadDrawing("the outer wall").at(line));
    }
    Ok(Grid { walls: Some(plan.walls), ..plan.builder.finish(Kind::Drawing)? })
}

/// The rooms so far.
struct Plan<'t> {
    posts: Posts,
    rows: usize,
    builder: GridBuilder,
    walls: ThinWalls,
    /// The lines that a room is high.
    height: Option<usize>,
    /// The row that comes next, the walls above it, and the marks that it has so far.
    row: usize,
    above: Vec<bool>,
    marks: RoomMarks<'t>,
}

impl<'t> Plan<'t> {
    fn new(posts: Posts, rows: usize, top: &'t str) -> Result<Self, Fault> {
        let mut marks = RoomMarks::default();
        let above = posts.read_walls(top, Some(&mut marks))?;
        let (builder, walls) = (GridBuilder::new(), ThinWalls::default());
        Ok(Self { posts, rows, builder, walls, height: None, row: 0, above, marks })
    }

    fn add_row(&mut self, between: &[&'t str], wall_line: &'t str) -> Result<(), Fault> {
        let sides = self.read_sides(between)?;
        let (row, cols) = (self.row, self.posts.rooms());
        let is_last = row + 1 == self.rows;
        let below = self.posts.read_walls(wall_line, is_last.then_some(&mut self.marks))?;

        let top = self.above.iter().enumerate().take(if row == 0 { cols } else { 0 });
        let bottom = below.iter().enumerate().take(if is_last { cols } else { 0 });
        let outer = top.chain([(0, &sides[0]), (cols - 1, &sides[cols])]).chain(bottom);
        self.walls
            .gaps
            .extend(outer.filter(|(_, shut)| !**shut).map(|(col, _)| Cell::new(row, col)));

        let rooms = self.above.iter().zip(&below).zip(sides.iter().zip(&sides[1..]));
        self.walls.shut.extend(rooms.map(|((&up, &down), (&left, &right))| {
            let bit = |is_shut: bool, side: Move| u8::from(is_shut) * side.bit();
            let across = bit(left, Move::Left) | bit(right, Move::Right);
            Moves::from_bits(across | bit(up, Move::Up) | bit(down, Move::Down))
        }));
        (self.row, self.above) = (row + 1, below);
        self.push_symbols(wall_line)
    }

    /// For each post, whether the lines of one row of rooms have a wall under it.
    fn read_sides(&mut self, lines: &[&'t str]) -> Result<Vec<bool>, Fault> {
        let [first, rest @ ..] = lines else { return Ok(vec![false; self.posts.rooms() + 1]) };
        // A row of rooms that is higher than the others has lost the line of walls within it.
        if *self.height.get_or_insert(lines.len()) != lines.len() {
            return Err(Problem::BadDrawing("rooms as high as those above").at(first));
        }
        let sides = self.posts.read_rooms(first, &mut self.marks)?;
        for line in rest {
            if self.posts.read_rooms(line, &mut self.marks)? != sides {
                return Err(Problem::BadDrawing("a line of walls above").at(line));
            }
        }
        Ok(sides)
    }

    fn push_symbols(&mut self, source: &str) -> Result<(), Fault> {
        let mut pushed = 0;
        for (col, mark) in std::mem::take(&mut self.marks).0 {
            self.builder.push_spaces(col - pushed, source)?;
            self.builder.push(mark, mark)?;
            pushed = col + 1;
        }
        self.builder.push_spaces(self.posts.rooms() - pushed, source)?;
        self.builder.end_row(source)
    }
}
