//! Writes a maze as each kind of file that `mazepaths` reads. All kinds give the same count.

use std::fmt;
use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;

use super::grid::{Grid, OPEN};

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Format {
    Packed,
    Csv,
    Json,
    Picture,
    Drawn,
    Map,
    Png,
}

impl Format {
    pub fn write(self, grid: &Grid, out: &mut impl Write) -> Result<()> {
        match self {
            Format::Packed => writeln!(out, "{}", symbols(grid, ["0", "1"], "", "\n"))?,
            Format::Csv => writeln!(out, "{}", symbols(grid, ["0", "1"], ",", "\n"))?,
            Format::Json => writeln!(out, "[[{}]]", symbols(grid, ["0", "1"], ", ", "], ["))?,
            Format::Picture => writeln!(out, "{}", symbols(grid, ["#", "."], "", "\n"))?,
            Format::Map => {
                writeln!(out, "type octile\nheight {}\nwidth {}\nmap", grid.rows, grid.cols)?;
                writeln!(out, "{}", symbols(grid, ["@", "."], "", "\n"))?;
            }
            Format::Drawn => write_drawn(grid, out)?,
            Format::Png => write_png(grid, out)?,
        }
        Ok(())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

fn symbols(
    grid: &Grid,
    [wall, open]: [&str; 2],
    between_cells: &str,
    between_rows: &str,
) -> String {
    let symbol = |&cell: &u8| if cell == OPEN { open } else { wall };
    let line = |row: &[u8]| row.iter().map(symbol).collect::<Vec<_>>().join(between_cells);
    grid.cells.chunks(grid.cols).map(line).collect::<Vec<_>>().join(between_rows)
}

/// Every cell is a room; a wall cell is one that is shut on all sides.
fn write_drawn(grid: &Grid, out: &mut impl Write) -> io::Result<()> {
    let joined = |a, b| grid.is_open(a) && grid.is_open(b);
    writeln!(out, "+{}", "--+".repeat(grid.cols))?;
    for row in 0..grid.rows {
        let (mut rooms, mut floor) = (String::from("|"), String::from("+"));
        for col in 0..grid.cols {
            rooms += if joined((row, col), (row, col + 1)) { "   " } else { "  |" };
            floor += if joined((row, col), (row + 1, col)) { "  +" } else { "--+" };
        }
        writeln!(out, "{rooms}\n{floor}")?;
    }
    Ok(())
}

fn write_png(grid: &Grid, out: &mut impl Write) -> Result<()> {
    let mut encoder = png::Encoder::new(out, grid.cols.try_into()?, grid.rows.try_into()?);
    encoder.set_color(png::ColorType::Grayscale);
    let pixels: Vec<u8> = grid.cells.iter().map(|&c| if c == OPEN { u8::MAX } else { 0 }).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
