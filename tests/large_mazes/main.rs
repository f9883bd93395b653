//! Mazes too large for brute force, checked by what must hold between their answers.

mod budgets;
mod counts;
mod heat;
mod lengths;
mod samples;
mod shares;

use mazepaths::{BigUint, Cell, Maze, Question, Solver};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Wide enough for joins of large tables, and with ends anywhere.
fn case(seed: u64) -> (Maze, Question) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (side, walls) = [(10, 0.0), (13, 0.08), (19, 0.18), (34, 0.28)][seed as usize % 4];
    let [rows, cols] = [0; 2].map(|_| random.random_range(side - 4..=side));
    let [src, dst, via] =
        [0; 3].map(|_| Cell::new(random.random_range(0..rows), random.random_range(0..cols)));
    let maze =
        Maze::from_fn(rows, cols, |cell| [src, dst].contains(&cell) || !random.random_bool(walls));
    let via = Vec::from_iter(random.random_bool(0.3).then_some(via));
    (maze, Question { via, ..Question::between(src, dst) })
}

fn count(maze: &Maze, question: &Question) -> BigUint {
    Solver::new(maze, question).unwrap().count().unwrap()
}

/// Its ends are each other's image, under a half turn or in a mirror.
fn symmetric_case(seed: u64) -> (Maze, Question) {
    let (half, question) = case(seed);
    let image = |Cell { row, col }| match seed / 4 % 2 {
        0 => Cell::new(half.rows() - 1 - row, half.cols() - 1 - col),
        _ => Cell::new(row, half.cols() - 1 - col),
    };
    let maze = Maze::from_fn(half.rows(), half.cols(), |cell| half.is_open(cell.min(image(cell))));
    let src = if seed.is_multiple_of(3) { question.src } else { Cell::new(0, 0) };
    (maze, Question::between(src, image(src)))
}

/// Its ends lie on the border, near one corner of ground that is all but open.
fn near_ends_case(seed: u64) -> (Maze, Question) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (rows, cols) = (random.random_range(12..16), random.random_range(8..11));
    let src = Cell::new(0, random.random_range(1..cols));
    let dst = Cell::new(random.random_range(0..4), 0);
    let [wall, via] =
        [0; 2].map(|_| Cell::new(random.random_range(1..rows), random.random_range(1..cols)));
    let via = Vec::from_iter(random.random_bool(0.3).then_some(via));
    let maze = Maze::from_fn(rows, cols, |cell| cell != wall || seed.is_multiple_of(2));
    (maze, Question { via, ..Question::between(src, dst) })
}

/// Narrow enough to have hundreds of lengths, of many primes each. Some have several cores.
fn long_case(seed: u64) -> (Maze, Question) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (rows, cols, walls) =
        [(60, 4, 0.0), (50, 6, 0.06), (70, 7, 0.25), (90, 3, 0.03)][seed as usize % 4];
    let maze = Maze::from_fn(rows, cols, |cell| cell.col == 1 || !random.random_bool(walls));
    let [src, via, dst] = [seed as usize % 5, rows / 2, rows - 1].map(|row| Cell::new(row, 1));
    // A via cell rules out the graph of detours.
    (maze, Question { via: vec![via], ..Question::between(src, dst) })
}

fn cells(maze: &Maze) -> impl Iterator<Item = Cell> + Clone {
    (0..maze.rows()).flat_map(|row| (0..maze.cols()).map(move |col| Cell::new(row, col)))
}
