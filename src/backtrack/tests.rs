//! The walker against plain brute force, and its promises about effort.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Halt, Walker};
use crate::model::{Cell, Length, Maze, Move, Moves, Path, Question};
use crate::oracle::{self, random_cell, random_maze};
use crate::resources::Resources;

fn walker<'a>(maze: &'a Maze, question: &Question) -> Walker<'a> {
    Walker::new(maze, question, Resources::default()).unwrap()
}

fn list(walker: &mut Walker) -> Vec<Path> {
    std::iter::from_fn(|| (walker.search().unwrap() == Halt::Found).then(|| walker.path().clone()))
        .collect()
}

fn open(side: usize) -> Maze {
    Maze::from_fn(side, side, |_| true)
}

/// A maze with walls of both kinds, and a question without filters.
fn random_case(rng: &mut ChaCha8Rng) -> (Maze, Question) {
    let (rows, cols) = (rng.random_range(1..=7), rng.random_range(1..=7));
    let walls = if rows * cols > 20 { 0.22 } else { rng.random_range(0.0..0.15) };
    let thin_walls = rng.random_range(rows * cols / 8..=rows * cols / 3);
    let maze = random_maze((rows, cols), walls, thin_walls, rng);
    let mut question = Question::between(random_cell(&maze, rng), random_cell(&maze, rng));
    if rng.random_bool(0.3) {
        question.moves = Move::ALL.into_iter().filter(|_| rng.random_bool(0.7)).collect();
    }
    (maze, question)
}

pub(crate) fn random_filtered_case(rng: &mut ChaCha8Rng) -> (Maze, Question) {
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
    (maze, question)
}

#[test]
fn lists_what_brute_force_does_and_wastes_no_step() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..4000 {
        let (maze, question) = random_case(rng);
        let walker = &mut walker(&maze, &question);
        let paths = list(walker);
        assert_eq!(paths, oracle::paths(&maze, &question), "{maze:?} {question:?}");
        let prefixes = paths.iter().flat_map(|p| (1..=p.moves.len()).map(|len| &p.moves[..len]));
        let prefixes = prefixes.collect::<BTreeSet<_>>().len();
        assert_eq!(walker.steps, prefixes as u64, "{maze:?} {question:?}");
    }
}

#[test]
fn filters_as_brute_force_does() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut answered = 0;
    for _ in 0..8000 {
        let (maze, question) = random_filtered_case(rng);
        let expected = oracle::paths(&maze, &question);
        assert_eq!(list(&mut walker(&maze, &question)), expected, "{maze:?} {question:?}");
        answered += usize::from(!expected.is_empty());
    }
    assert!(answered > 1000, "only {answered} cases had a path");
}

#[test]
fn finds_a_long_first_path_without_a_step_back() {
    let maze = open(300);
    let mut walker = walker(&maze, &Question::between(Cell::new(299, 299), Cell::new(0, 0)));
    assert_eq!(walker.search().unwrap(), Halt::Found);
    assert_eq!((walker.path().moves.len(), walker.steps), (89_700, 89_700));
}

#[test]
fn filters_with_three_moves_take_no_wrong_turn() {
    let maze = Maze::from_fn(200, 200, |cell| (cell.row * 7 + cell.col * cell.col * 3) % 23 != 5);
    for length in [Length::ANY, Length::Shortest, Length::Longest, Length::Between(9000, 99_999)] {
        let (moves, via) = (Moves::ALL.without(Move::Up), vec![Cell::new(50, 150)]);
        let question = Question { moves, via, length, ..Question::corner_to_corner(&maze) };
        let mut walker = walker(&maze, &question);
        assert_eq!(walker.search().unwrap(), Halt::Found);
        assert!(walker.steps <= 6 * walker.path().moves.len() as u64, "{length:?}");
    }
}

#[test]
fn counts_an_open_grid() {
    let maze = open(5);
    assert_eq!(walker(&maze, &Question::corner_to_corner(&maze)).count().unwrap(), 8512);
}
