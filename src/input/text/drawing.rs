//! Drawn walls: a room is a cell, and the walls between rooms are thin.
//!
//! ```text
//! +  +--+    a line of walls: posts, and between them a wall or a gap
//! |S    |    a line of rooms: under each post a wall or a gap, between them a room
//! +--+  +
//! ```

use super::lines::{characters, is_blank, lines, unquoted};
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder, ThinWalls, check_size};
use crate::input::reading::Kind;
use crate::{Cell, Move, Moves};

const POSTS: [char; 2] = ['+', 'o'];

/// Whether `line` shows that the text is a drawing.
pub fn is_wall_line(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(POSTS) && line.ends_with(POSTS) && line.contains('-')
}

/// Whether a line of a drawing lies between two rows of rooms.
fn has_posts(line: &str) -> bool {
    line.trim_start().starts_with(POSTS) || line.contains(['-', '+'])
}

pub fn read(text: &str) -> Result<Grid, Fault> {
    let mut lines = lines(text).map(unquoted).skip_while(|line| is_blank(line));
    let posts = post_columns(lines.clone().filter(|line| has_posts(line)));
    let bands = lines.clone().filter(|line| has_posts(line)).count().saturating_sub(1);
    if posts.len() < 2 || bands == 0 {
        return Err(Problem::BadDrawing("walls round at least one room").at(text));
    }
    check_size(lines.clone().count() / 2, posts.len() - 1)?;
    let mut plan = Plan {
        posts,
        bands,
        builder: GridBuilder::new(),
        walls: ThinWalls::default(),
        height: None,
    };
    let mut above = lines.next().unwrap_or(text);
    if !has_posts(above) {
        return Err(Problem::BadDrawing("the outer wall").at(above));
    }
    for row in 0..bands {
        let between: Vec<&str> = lines.clone().take_while(|line| !has_posts(line)).collect();
        let below = lines.nth(between.len()).unwrap_or(above);
        if between.is_empty() {
            return Err(Problem::BadDrawing("a line of rooms").at(below));
        }
        let written: Vec<&str> = between.into_iter().filter(|line| !is_blank(line)).collect();
        plan.add_row(row, above, &written, below)?;
        above = below;
    }
    if let Some(line) = lines.find(|line| !is_blank(line)) {
        return Err(Problem::BadDrawing("the outer wall").at(line));
    }
    Ok(Grid { walls: Some(plan.walls), ..plan.builder.finish(Kind::Drawing)? })
}

/// The columns in which any line has a post.
fn post_columns<'t>(lines: impl Iterator<Item = &'t str>) -> Vec<usize> {
    let mut is_post = Vec::new();
    for (column, _) in
        lines.flat_map(|line| line.chars().enumerate()).filter(|(_, char)| POSTS.contains(char))
    {
        is_post.resize(is_post.len().max(column + 1), false);
        is_post[column] = true;
    }
    (0..is_post.len()).filter(|&column| is_post[column]).collect()
}

struct Plan {
    posts: Vec<usize>,
    bands: usize,
    builder: GridBuilder,
    walls: ThinWalls,
    /// The lines that a room is high.
    height: Option<usize>,
}

/// One row's rooms, as its lines fill them in.
struct Rooms<'t> {
    symbols: Vec<Option<&'t str>>,
    shut: Vec<Moves>,
}

impl<'t> Rooms<'t> {
    fn mark(&mut self, col: usize, text: &'t str) -> Result<(), Fault> {
        if !is_blank(text) && self.symbols[col].replace(text.trim()).is_some() {
            return Err(Problem::BadDrawing("one mark at most in a room").at(text));
        }
        Ok(())
    }
}

impl Plan {
    fn add_row(
        &mut self,
        row: usize,
        above: &str,
        between: &[&str],
        below: &str,
    ) -> Result<(), Fault> {
        let cols = self.posts.len() - 1;
        // A row of rooms that is higher than the others has lost the line of walls within it.
        if !between.is_empty() && *self.height.get_or_insert(between.len()) != between.len() {
            return Err(Problem::BadDrawing("rooms as high as those above").at(between[0]));
        }
        let mut rooms = Rooms { symbols: vec![None; cols], shut: vec![Moves::NONE; cols] };
        let note_gaps =
            |gaps: &mut Vec<Cell>, rooms: &Rooms, side, cols: std::ops::Range<usize>| {
                let open = cols.filter(|&col| !rooms.shut[col].contains(side));
                gaps.extend(open.map(|col| Cell::new(row, col)));
            };
        if row == 0 {
            self.read_walls(above, Move::Up, true, &mut rooms)?;
            note_gaps(&mut self.walls.gaps, &rooms, Move::Up, 0..cols);
        }
        for (number, line) in between.iter().enumerate() {
            self.read_rooms(line, number == 0, &mut rooms)?;
        }
        note_gaps(&mut self.walls.gaps, &rooms, Move::Left, 0..1);
        note_gaps(&mut self.walls.gaps, &rooms, Move::Right, cols - 1..cols);
        let is_last = row + 1 == self.bands;
        self.read_walls(below, Move::Down, is_last, &mut rooms)?;
        note_gaps(&mut self.walls.gaps, &rooms, Move::Down, 0..if is_last { cols } else { 0 });
        for symbol in rooms.symbols {
            self.builder.push(symbol.unwrap_or(" "), symbol.unwrap_or(above))?;
        }
        self.walls.shut.append(&mut rooms.shut);
        self.builder.end_row(above)
    }

    fn read_walls<'t>(
        &self,
        line: &'t str,
        side: Move,
        is_outer: bool,
        rooms: &mut Rooms<'t>,
    ) -> Result<(), Fault> {
        let pieces = self.pieces(line)?;
        let is_post = |post: &str| post.starts_with(POSTS) || matches!(post, "-" | "|" | " ");
        if let Some((post, _)) = pieces.iter().find(|(post, _)| !is_post(post)) {
            return Err(Problem::BadDrawing("a post").at(post));
        }
        for (col, &(_, stretch)) in pieces[..pieces.len() - 1].iter().enumerate() {
            let is_wall = stretch.contains('-');
            let is_whole = stretch.trim_matches(['-', ' ']).is_empty()
                && stretch.chars().eq(stretch.chars().rev());
            if is_wall && is_whole {
                rooms.shut[col] = rooms.shut[col].with(side);
            } else if is_outer && stretch.trim_matches(['-', ' ']).chars().count() == 1 {
                rooms.mark(col, stretch.trim_matches('-'))?;
            } else if !is_blank(stretch) {
                return Err(Problem::BadDrawing("a whole wall or a gap").at(stretch));
            }
        }
        Ok(())
    }

    fn read_rooms<'t>(
        &self,
        line: &'t str,
        is_first: bool,
        rooms: &mut Rooms<'t>,
    ) -> Result<(), Fault> {
        let last = rooms.shut.len();
        for (post, (edge, room)) in self.pieces(line)?.into_iter().enumerate() {
            let (col, side) =
                if post == last { (last - 1, Move::Right) } else { (post, Move::Left) };
            if !is_first && rooms.shut[col].contains(side) != (edge == "|") {
                return Err(Problem::BadDrawing("a line of walls above").at(edge));
            }
            match edge {
                "|" => rooms.shut[col] = rooms.shut[col].with(side),
                _ if is_blank(edge) || post == 0 || post == last => rooms.mark(col, edge)?,
                _ => return Err(Problem::BadDrawing("'|' or a gap").at(edge)),
            }
            if room.contains('|') {
                return Err(Problem::BadDrawing("each '|' under a post").at(room));
            }
            rooms.mark(col, room)?;
        }
        Ok(())
    }

    /// For each post, what `line` has in its column and what it has up to the next post.
    fn pieces<'t>(&self, line: &'t str) -> Result<Vec<(&'t str, &'t str)>, Fault> {
        let starts: Vec<usize> = line.char_indices().map(|(at, _)| at).collect();
        let start = |column: usize| starts.get(column).copied().unwrap_or(line.len());
        let (first, last) = (self.posts[0], self.posts[self.posts.len() - 1]);
        let outside = [&line[..start(first)], &line[start(last + 1)..]];
        if let Some(stray) = outside.into_iter().flat_map(characters).find(|char| !is_blank(char)) {
            return Err(Problem::BadDrawing("nothing outside the outer wall").at(stray));
        }
        let nexts = self.posts[1..].iter().copied().chain([last + 1]);
        let piece = |(&post, next)| {
            (&line[start(post)..start(post + 1)], &line[start(post + 1)..start(next)])
        };
        Ok(self.posts.iter().zip(nexts).map(piece).collect())
    }
}
