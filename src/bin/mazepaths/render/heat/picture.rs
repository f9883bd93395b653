//! The layout of a heat map as an image: the maze, and a legend below it.

use std::io;

use mazepaths::{Cell, Move};

use super::Heat;
use super::shade::Shade;
use crate::render::drawing::{has_thin_walls, is_thin_wall};

/// The width and height of a letter, in pixels like every length here.
pub const LETTER: usize = 16;
const MARGIN: usize = 24;
const BADGE: usize = LETTER + 6;
const LEGEND_WIDTH: usize = 34 * LETTER;
const LEGEND_LINE: usize = 28;
const AIMED_SIDE: usize = 1000;
const LARGEST_CELL: usize = 64;

/// The least side of a cell that leaves room for a thin wall.
const SMALLEST_ROOM: usize = 3;

/// Across, then down.
pub type Pixels = (usize, usize);

/// What an image format must be able to draw. A thing is placed by its top left corner.
pub trait Canvas {
    fn rectangle(&mut self, at: Pixels, size: Pixels, shade: Shade) -> io::Result<()>;

    /// `text` is the legend's own ASCII, and never the user's.
    fn text(&mut self, at: Pixels, text: &str, shade: Shade) -> io::Result<()>;
}

pub struct Picture<'a> {
    heat: &'a Heat<'a>,
    /// The side of a cell.
    side: usize,
    /// Where the maze's first column is.
    left: usize,
    pub width: usize,
    pub height: usize,
}

impl<'a> Picture<'a> {
    pub fn new(heat: &'a Heat) -> Self {
        let maze = &heat.reading.maze;
        let smallest = if has_thin_walls(maze) { SMALLEST_ROOM } else { 1 };
        let side = (AIMED_SIDE / maze.rows().max(maze.cols())).clamp(smallest, LARGEST_CELL);
        let width = (maze.cols() * side).max(LEGEND_WIDTH) + 2 * MARGIN;
        let height = maze.rows() * side + 3 * MARGIN + 4 * LEGEND_LINE;
        Self { heat, side, left: (width - maze.cols() * side) / 2, width, height }
    }

    pub fn draw(&self, canvas: &mut impl Canvas) -> io::Result<()> {
        let reading = self.heat.reading;
        let (across, down) = (reading.maze.cols() * self.side, reading.maze.rows() * self.side);
        canvas.rectangle((0, 0), (self.width, self.height), Shade::PAPER)?;
        canvas.rectangle((self.left - 4, MARGIN - 4), (across + 8, down + 8), Shade::WALL)?;
        (0..reading.maze.rows()).try_for_each(|row| self.draw_row(canvas, row))?;
        for (end, letter) in [(reading.dst, "E"), (reading.src, "S")] {
            let (x, y) = self.corner(end);
            let centred = |edge| edge + self.side / 2 - BADGE / 2;
            draw_badge(canvas, (centred(x), centred(y)), letter, Shade::START)?;
        }
        self.draw_legend(canvas, down + 2 * MARGIN)
    }

    fn corner(&self, cell: Cell) -> Pixels {
        (self.left + cell.col * self.side, MARGIN + cell.row * self.side)
    }

    fn draw_row(&self, canvas: &mut impl Canvas, row: usize) -> io::Result<()> {
        let maze = &self.heat.reading.maze;
        let cells = (0..maze.cols()).map(|col| Cell::new(row, col));
        let shaded: Vec<_> = cells.clone().map(|cell| (cell, self.heat.shade(cell))).collect();
        for run in shaded.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != Shade::WALL) {
            let (first, shade) = run[0];
            canvas.rectangle(self.corner(first), (run.len() * self.side, self.side), shade)?;
        }
        // Each wall is drawn with the later of its two cells, so that nothing paints over it.
        let thickness = self.side.div_ceil(8);
        let length = self.side + thickness;
        for cell in cells {
            let (x, y) = self.corner(cell);
            for (side, size) in [(Move::Up, (length, thickness)), (Move::Left, (thickness, length))]
            {
                if is_thin_wall(maze, cell, side) {
                    canvas.rectangle((x - thickness / 2, y - thickness / 2), size, Shade::WALL)?;
                }
            }
        }
        Ok(())
    }

    fn draw_legend(&self, canvas: &mut impl Canvas, top: usize) -> io::Result<()> {
        let left = (self.width - LEGEND_WIDTH) / 2;
        let line = |number| top + number * LEGEND_LINE;
        canvas.text((left, line(0)), &self.heat.caption(), Shade::WALL)?;
        for x in (0..LEGEND_WIDTH).step_by(4) {
            let shade = Shade::of_share(x as f64 / (LEGEND_WIDTH - 4) as f64);
            canvas.rectangle((left + x, line(1) - 2), (4, BADGE), shade)?;
        }
        for (quarter, label) in [">0%", "25%", "50%", "75%", "100%"].into_iter().enumerate() {
            let width = label.len() * LETTER;
            let x =
                (quarter * LEGEND_WIDTH / 4).saturating_sub(width / 2).min(LEGEND_WIDTH - width);
            canvas.text((left + x, line(2)), label, Shade::WALL)?;
        }
        let keys = [
            ("", Shade::WALL, "wall"),
            ("", Shade::NO_PATH, "no path"),
            ("S", Shade::START, "start"),
            ("E", Shade::END, "end"),
        ];
        let (mut x, y) = (left, line(3) + 6);
        for (letter, shade, meaning) in keys {
            draw_badge(canvas, (x, y), letter, shade)?;
            canvas.text((x + BADGE + 8, y + 3), meaning, Shade::WALL)?;
            x += BADGE + 8 + (meaning.len() + 2) * LETTER + 6;
        }
        Ok(())
    }
}

fn draw_badge(
    canvas: &mut impl Canvas,
    (x, y): Pixels,
    letter: &str,
    shade: Shade,
) -> io::Result<()> {
    canvas.rectangle((x, y), (BADGE, BADGE), shade)?;
    canvas.text((x + 4, y + 4), letter, Shade::PAPER)
}
