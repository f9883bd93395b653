//! Maps of the Moving AI benchmarks: <https://movingai.com/benchmarks/formats.html>.

use super::lines::written_lines;
use crate::input::error::{Fault, Problem};
use crate::input::grid::{Grid, GridBuilder, check_size};
use crate::input::reading::Kind;

pub fn is_map(text: &str) -> bool {
    let mut keywords = written_lines(text).map(|line| line.split_whitespace().next());
    keywords.next() == Some(Some("type"))
        && matches!(keywords.next(), Some(Some("height" | "width")))
}

pub fn read(text: &str) -> Result<Grid, Fault> {
    let mut lines = written_lines(text).map(str::trim).skip(1);
    let sides = [(); 2].map(|()| lines.next().unwrap_or(text));
    let side = |name: &'static str, expected| {
        let number = sides.iter().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        number
            .ok_or_else(|| Problem::BadMapHeader(expected).at(sides[usize::from(name == "width")]))
    };
    let (height, width) = (side("height", "height N")?, side("width", "width N")?);
    check_size(height, width)?;
    match lines.next() {
        Some("map") => {}
        other => return Err(Problem::BadMapHeader("map").at(other.unwrap_or(&text[text.len()..]))),
    }
    let mut builder = GridBuilder::new();
    for line in lines {
        builder.push_characters(line, 1)?;
        builder.end_row(line)?;
    }
    let grid = builder.finish(Kind::MovingAi)?;
    let (rows, cols) = (grid.rows(), grid.cols);
    if (rows, cols) != (height, width) {
        let stated = format!("height {height}, width {width}")[..].into();
        return Err(Problem::WrongSize { stated, rows, cols }.at(sides[0]));
    }
    Ok(grid)
}
