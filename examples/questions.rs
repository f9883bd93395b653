//! Asks more than "how many?" of a maze built in code: `cargo run --example questions`.

use mazepaths::{Cell, Error, Length, Maze, Question, Solver};

fn main() -> Result<(), Error> {
    let is_pillar = |cell: Cell| cell.row % 4 == 2 && cell.col % 4 == 2;
    let hall = Maze::from_fn(9, 9, |cell| !is_pillar(cell));
    let centre = Cell::new(4, 4);

    let any = Question::corner_to_corner(&hall);
    let solver = Solver::new(&hall, &any)?;
    let heatmap = solver.heatmap()?;
    println!("{} of {} paths cross the centre", heatmap.through(centre), heatmap.count());
    for (moves, paths) in solver.lengths()?.iter().take(3) {
        println!("{paths} have {moves} moves");
    }

    let scenic = Question { via: vec![centre], length: Length::Longest, ..any.clone() };
    for path in Solver::new(&hall, &scenic)?.samples(1, 2027)? {
        println!("one of the longest through the centre: {path}");
    }
    Ok(())
}
