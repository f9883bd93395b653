//! The walker against plain brute force, and its promises about effort.

use std::cell::Cell as Counter;
use std::collections::BTreeSet;
use std::convert::Infallible;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{CellSets, Guide, Walker};
use crate::model::{Cell, Length, Maze, Move, Path, Question};

fn walker<'a>(maze: &'a Maze, question: &Question) -> Walker<'a, Infallible> {
    Walker::new(maze, question, || Ok(())).unwrap()
}

fn list(mut walker: Walker<Infallible>) -> Vec<Path> {
    std::iter::from_fn(|| walker.advance().unwrap().cloned()).collect()
}

fn open(side: usize) -> Maze {
    Maze::from_fn(side, side, |_| true)
}

fn brute_force(maze: &Maze, question: &Question) -> Vec<Path> {
    let mut paths = Vec::new();
    let mut prefixes = vec![Path { start: question.src, moves: Vec::new() }];
    while let Some(path) = prefixes.pop() {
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
    let lengths = paths.iter().map(|path| path.moves.len());
    let (least, most) = match question.length {
        Length::Between(least, most) => (least, most),
        Length::Shortest => (0, lengths.min().unwrap_or(0)),
        Length::Longest => (lengths.max().unwrap_or(0), usize::MAX),
    };
    paths.retain(|path| (least..=most).contains(&path.moves.len()));
    paths.sort_by_key(Path::to_string);
    paths
}

fn random_cell(maze: &Maze, rng: &mut ChaCha8Rng) -> Cell {
    maze.cell(rng.random_range(0..maze.area()))
}

/// A maze with walls of both kinds, and a question without filters.
fn random_case(rng: &mut ChaCha8Rng) -> (Maze, Question) {
    let (rows, cols) = (rng.random_range(1..=7), rng.random_range(1..=7));
    let walls = if rows * cols > 20 { 0.22 } else { rng.random_range(0.0..0.15) };
    let mut maze = Maze::from_fn(rows, cols, |_| !rng.random_bool(walls));
    for _ in 0..rng.random_range(rows * cols / 8..=rows * cols / 3) {
        maze.add_wall(random_cell(&maze, rng), Move::ALL[rng.random_range(0..4)]);
    }
    let mut question = Question::between(random_cell(&maze, rng), random_cell(&maze, rng));
    if rng.random_bool(0.3) {
        question.moves = Move::ALL.into_iter().filter(|_| rng.random_bool(0.7)).collect();
    }
    (maze, question)
}

/// Records the steps offered to it, and refuses those into one cell.
struct Spy<'a> {
    pushes: &'a Counter<usize>,
    depth: &'a Counter<usize>,
    barred: Option<usize>,
}

impl Guide<Infallible> for Spy<'_> {
    fn push(&mut self, _: Move, to: usize) -> Result<bool, Infallible> {
        self.pushes.update(|pushes| pushes + 1);
        self.depth.update(|depth| depth + 1);
        Ok(Some(to) != self.barred)
    }

    fn pop(&mut self) {
        self.depth.update(|depth| depth - 1);
    }
}

#[test]
fn lists_what_brute_force_does_and_wastes_no_step() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..4000 {
        let (maze, question) = random_case(rng);
        let (pushes, depth) = (&Counter::new(0), &Counter::new(0));
        let paths = list(walker(&maze, &question).guided_by(Spy { pushes, depth, barred: None }));
        assert_eq!(paths, brute_force(&maze, &question), "{maze:?} {question:?}");
        let prefixes = paths.iter().flat_map(|p| (1..=p.moves.len()).map(|len| &p.moves[..len]));
        assert_eq!(pushes.get(), prefixes.collect::<BTreeSet<_>>().len(), "{maze:?} {question:?}");
        assert_eq!(depth.get(), 0);
    }
}

#[test]
fn filters_as_brute_force_does() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut answered = 0;
    for _ in 0..8000 {
        let (maze, mut question) = random_case(rng);
        question.via = (0..rng.random_range(0..3)).map(|_| random_cell(&maze, rng)).collect();
        question.cover_all = rng.random_bool(0.2);
        let least = rng.random_range(0..10);
        question.length = match rng.random_range(0..6) {
            0 => Length::Shortest,
            1 => Length::Longest,
            2 => Length::Between(least, usize::MAX),
            3 => Length::Between(least, rng.random_range(0..20)),
            _ => Length::ANY,
        };
        let expected = brute_force(&maze, &question);
        assert_eq!(list(walker(&maze, &question)), expected, "{maze:?} {question:?}");
        answered += usize::from(!expected.is_empty());
    }
    assert!(answered > 1000, "only {answered} cases had a path");
}

#[test]
fn a_guide_prunes() {
    let maze = open(3);
    let (pushes, depth) = (&Counter::new(0), &Counter::new(0));
    let spy = Spy { pushes, depth, barred: Some(maze.index(Cell::new(1, 1))) };
    let paths = list(walker(&maze, &Question::corner_to_corner(&maze)).guided_by(spy));
    assert_eq!(paths.iter().map(Path::to_string).collect::<Vec<_>>(), ["DDRR", "RRDD"]);
    assert_eq!(depth.get(), 0);
}

#[test]
fn finds_a_long_first_path_without_a_step_back() {
    let maze = open(300);
    let question = Question::between(Cell::new(299, 299), Cell::new(0, 0));
    let (pushes, depth) = (&Counter::new(0), &Counter::new(0));
    let mut walker = walker(&maze, &question).guided_by(Spy { pushes, depth, barred: None });
    assert_eq!(walker.advance().unwrap().unwrap().moves.len(), 89_700);
    assert_eq!(pushes.get(), 89_700);
}

#[test]
fn a_failed_check_ends_the_walk() {
    let maze = open(12);
    let question = Question::corner_to_corner(&maze);
    let mut walker = Walker::new(&maze, &question, || Err("stop")).unwrap();
    while let Ok(path) = walker.advance() {
        assert!(path.is_some());
    }
    assert_eq!(walker.advance(), Ok(None));
}

#[test]
fn counts_an_open_grid() {
    let maze = open(5);
    assert_eq!(walker(&maze, &Question::corner_to_corner(&maze)).count(), Ok(8512));
}

#[test]
fn counts_sets_of_cells_within_a_budget() {
    let sets_of = |maze: &Maze, budget| {
        let mut sets = CellSets::new(maze, budget);
        let paths = list(walker(maze, &Question::corner_to_corner(maze)));
        paths.iter().try_fold(0, |_, path| sets.insert(path))
    };
    let counts = [1, 2, 3, 4, 5].map(|side| sets_of(&open(side), 1 << 20));
    assert_eq!(counts, [1, 2, 11, 138, 4458].map(Ok));
    assert!(sets_of(&open(5), 10_000).is_err_and(|needed| needed > 10_000));

    // Sets of more than one word.
    let tailed = Maze::from_fn(3, 100, |cell| cell.row == 2 || cell.col < 3);
    assert_eq!(sets_of(&tailed, 1 << 20), Ok(11));
}
