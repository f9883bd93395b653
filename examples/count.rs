//! Counts the paths through a maze file: `cargo run --example count -- examples/courtyard.txt`.

use std::error::Error;
use std::fs::File;

use mazepaths::{ReadOptions, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().nth(1).ok_or("name a maze file")?;
    let reading = mazepaths::read(File::open(name)?, &ReadOptions::default())?;
    let question = reading.question();
    let solver = Solver::new(&reading.maze, &question)?;

    println!("{} paths from {} to {}", solver.count()?, question.src, question.dst);
    for path in solver.paths()?.take(3) {
        println!("{}", path?);
    }
    Ok(())
}
