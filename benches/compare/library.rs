//! The library, asked what the binary is asked. It formats only the binary's last line.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};
use mazepaths::{Cell, ReadOptions, Solver};

pub fn last_line(file: &Path, arguments: &[String]) -> Result<String> {
    let reading = mazepaths::read(File::open(file)?, &ReadOptions::default())?;
    let (maze, question) = (&reading.maze, reading.question());
    let solver = Solver::new(maze, &question)?;
    Ok(match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["count"] => solver.count()?.to_string(),
        ["count", "--show=moves"] => {
            let (mut paths, mut count) = (solver.paths()?, 0_u64);
            while paths.advance()?.is_some() {
                count += 1;
            }
            count.to_string()
        }
        ["lengths"] => {
            let (length, count) = solver.lengths()?.pop().context("there is no path")?;
            format!("{length}\t{count}")
        }
        ["heatmap"] => {
            let heatmap = solver.heatmap()?;
            let through = |col| heatmap.through(Cell::new(maze.rows() - 1, col)).to_string();
            (0..maze.cols()).map(through).collect::<Vec<_>>().join(",")
        }
        ["sample", "-n", paths, "--seed", seed, "--show=moves"] => {
            let paths = solver.samples(paths.parse()?, seed.parse()?)?;
            paths.last().context("there is no path")?.to_string()
        }
        _ => bail!("the library is not timed on {arguments:?}"),
    })
}
