//! A heat map on a terminal: coloured blocks or, without colour, a digit for each tenth.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Color, RgbColor, Style};
use mazepaths::{Cell, Move};

use super::Heat;
use super::shade::Shade;
use crate::render::drawing::{cells, has_thin_walls};
use crate::terminal::{Colours, wrapped};

impl Colours {
    fn of(self, shade: Shade) -> Option<Color> {
        // The levels of the indexed colour cube are 0, then 95 to 255 in steps of 40.
        let level = |value: u8| if value < 48 { 0 } else { (value.max(75) - 35) / 40 };
        let [red, green, blue] = shade.rgb();
        let cube = Ansi256Color(16 + 36 * level(red) + 6 * level(green) + level(blue));
        match self {
            Self::None => None,
            // The cube's nearest grey is too like the cold end of the scale.
            Self::Indexed if shade == Shade::NO_PATH => Some(Ansi256Color(238).into()),
            Self::Indexed => Some(cube.into()),
            Self::True => Some(RgbColor(red, green, blue).into()),
        }
    }

    /// One tile, `width` columns wide.
    fn tile(self, shade: Shade, width: usize) -> String {
        let symbol = match (shade, shade.share()) {
            (Shade::START, _) => 'S',
            (Shade::END, _) => 'E',
            _ if self != Self::None => ' ',
            (_, Some(share)) => char::from(b'0' + ((share * 10.0) as u8).min(9)),
            (Shade::WALL, _) => '#',
            _ => '.',
        };
        let style = Style::new().bg_color(self.of(shade)).fg_color(self.of(Shade::PAPER));
        format!("{style}{symbol:width$}{style:#}")
    }

    /// Two tiles in one character, so that each is about square.
    fn stacked(self, upper: Shade, lower: Option<Shade>) -> String {
        match lower.unwrap_or(upper).max(upper) {
            end @ (Shade::START | Shade::END) => self.tile(end, 1),
            _ => {
                let below = lower.and_then(|shade| self.of(shade));
                let style = Style::new().fg_color(self.of(upper)).bg_color(below);
                format!("{style}▀{style:#}")
            }
        }
    }
}

/// Draws the map in at most `columns` columns.
pub fn write(out: &mut dyn Write, heat: &Heat, columns: usize, colours: Colours) -> io::Result<()> {
    let maze = &heat.reading.maze;
    // Thin walls get rows and columns of their own.
    let pitch = if has_thin_walls(maze) { 2 } else { 1 };
    let [rows, cols] = [maze.rows(), maze.cols()].map(|cells| (cells - 1) * pitch + 1);
    let shrink = cols.div_ceil(columns.max(1));
    let mut tiles = vec![vec![Shade::WALL; cols.div_ceil(shrink)]; rows.div_ceil(shrink)];
    for Cell { row, col } in cells((rows, cols)) {
        let tile = &mut tiles[row / shrink][col / shrink];
        let cell = Cell::new(row / pitch, col / pitch);
        *tile = shade_near(heat, cell, row % pitch == 1, col % pitch == 1).max(*tile);
    }

    let width = if 2 * cols <= columns { 2 } else { 1 };
    let is_stacked = width == 1 && colours != Colours::None;
    for pair in tiles.chunks(if is_stacked { 2 } else { 1 }) {
        let line = pair[0].iter().enumerate().map(|(col, &shade)| match is_stacked {
            true => colours.stacked(shade, pair.get(1).map(|lower| lower[col])),
            false => colours.tile(shade, width),
        });
        writeln!(out, "{}", line.collect::<String>())?;
    }
    write_legend(out, heat, colours)?;
    if shrink > 1 {
        let note = format!("Shrunk {shrink} times, keeping hot cells; --out FILE.png has all.");
        writeln!(out, "{}", wrapped(note, Some(columns)))?;
    }
    Ok(())
}

/// The shade of `cell`, or of the gap below it, right of it, or both.
fn shade_near(heat: &Heat, cell: Cell, below: bool, right: bool) -> Shade {
    let gap = |side| match heat.reading.maze.exits(cell).contains(side) {
        true => heat.shade(cell).min(heat.shade(cell.after(side))),
        false => Shade::WALL,
    };
    match (below, right) {
        (true, true) => Shade::WALL,
        (true, false) => gap(Move::Down),
        (false, true) => gap(Move::Right),
        _ if cell == heat.reading.src => Shade::START,
        _ if cell == heat.reading.dst => Shade::END,
        _ => heat.shade(cell),
    }
}

fn write_legend(out: &mut dyn Write, heat: &Heat, colours: Colours) -> io::Result<()> {
    let tenths = (0..10).map(|tenth| Shade::of_share((f64::from(tenth) + 0.5) / 10.0));
    let scale: String = tenths.map(|shade| colours.tile(shade, 2)).collect();
    let [wall, no_path] = [Shade::WALL, Shade::NO_PATH].map(|shade| colours.tile(shade, 1));
    writeln!(out, "\n{}\n>0% {scale} 100%", heat.caption())?;
    writeln!(out, "{wall} wall  {no_path} no path  S start  E end")
}
