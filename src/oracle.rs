//! For unit tests: random mazes, and their paths by plain brute force.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::model::{Cell, Length, Maze, Move, Path, Question};

pub(crate) fn random_cell(maze: &Maze, random: &mut ChaCha8Rng) -> Cell {
    maze.cell(random.random_range(0..maze.area()))
}

/// Each cell is a wall by this chance, and so many thin walls stand between cells.
pub(crate) fn random_maze(
    (rows, cols): (usize, usize),
    walls: f64,
    thin_walls: usize,
    random: &mut ChaCha8Rng,
) -> Maze {
    let mut maze = Maze::from_fn(rows, cols, |_| !random.random_bool(walls));
    for _ in 0..thin_walls {
        maze.add_wall(random_cell(&maze, random), Move::ALL[random.random_range(0..4)]);
    }
    maze
}

/// Sorted.
pub(crate) fn paths(maze: &Maze, question: &Question) -> Vec<Path> {
    paths_within(usize::MAX, maze, question).expect("the search ends")
}

/// `None` if the search takes more than so many steps.
pub(crate) fn paths_within(steps: usize, maze: &Maze, question: &Question) -> Option<Vec<Path>> {
    let mut paths = Vec::new();
    let mut prefixes = vec![Path { start: question.src, moves: Vec::new() }];
    for _ in 0..steps {
        let Some(path) = prefixes.pop() else { return Some(of_length(paths, question.length)) };
        let cells: Vec<Cell> = path.cells().collect();
        let last = cells[cells.len() - 1];
        if last != question.dst {
            let steps = maze.exits(last) & question.moves;
            for step in steps.filter(|&step| !cells.contains(&last.after(step))) {
                prefixes.push(Path { moves: [path.moves(), &[step]].concat(), ..path });
            }
        } else if maze.is_open(last)
            && question.via.iter().all(|cell| cells.contains(cell))
            && (!question.cover_all || cells.len() == maze.open_cells())
        {
            paths.push(path);
        }
    }
    None
}

fn of_length(mut paths: Vec<Path>, length: Length) -> Vec<Path> {
    let lengths = paths.iter().map(|path| path.moves.len());
    let (least, most) = match length {
        Length::Between(least, most) => (least, most),
        Length::Shortest => (0, lengths.min().unwrap_or(0)),
        Length::Longest => (lengths.max().unwrap_or(0), usize::MAX),
    };
    paths.retain(|path| (least..=most).contains(&path.moves.len()));
    paths.sort();
    paths
}
