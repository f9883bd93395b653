//! The census against plain brute force, and its long numbers against `BigUint`.

use std::assert_matches;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Acyclic, Detours};
use crate::census::{Census, Measure, Rank, Tally};
use crate::error::Error;
use crate::model::{Cell, Length, Maze, Move, Moves, Path, Question};
use crate::oracle::{self, random_cell};
use crate::resources::Resources;

const RIGHT_DOWN: Moves = Moves::NONE.with(Move::Right).with(Move::Down);
const NEVER_UP: Moves = Moves::ALL.without(Move::Up);

fn random_maze(rows: usize, cols: usize, walls: f64, rng: &mut ChaCha8Rng) -> Maze {
    oracle::random_maze((rows, cols), walls, ((rows * cols) as f64 * walls) as usize, rng)
}

fn random_case(rng: &mut ChaCha8Rng) -> (Maze, Question, Measure) {
    let (rows, cols) = (rng.random_range(1..=5), rng.random_range(1..=5));
    let maze = random_maze(rows, cols, rng.random_range(0.0..0.15), rng);
    let mut question = Question::between(random_cell(&maze, rng), random_cell(&maze, rng));
    question.moves = Move::ALL.into_iter().filter(|_| rng.random_bool(0.7)).collect();
    if question.moves == Moves::ALL {
        question.length = Length::Shortest;
        return (maze, question, Measure::Shortest);
    }
    question.cover_all = rng.random_bool(0.15);
    while rng.random_bool(0.35) {
        question.via.push(random_cell(&maze, rng));
    }
    let bounded = Measure::UpTo(rng.random_range(0..14));
    let measures =
        [Measure::Count, Measure::Shortest, Measure::Longest, Measure::UpTo(usize::MAX), bounded];
    (maze, question, measures[rng.random_range(0..measures.len())])
}

/// The paths that the measure keeps, sorted, with the length that it gives each.
fn brute_force(maze: &Maze, question: &Question, measure: Measure) -> (Tally, Vec<(usize, Path)>) {
    let (mut total, mut paths) = (Tally::default(), Vec::new());
    for path in oracle::paths(maze, question) {
        let one = measure.path(path.moves.len());
        measure.add(&mut total, &one);
        paths.extend(one.terms().first().map(|term| (term.0, path)));
    }
    paths.retain(|path| total.count_of(path.0).is_some());
    paths.sort();
    (total, paths)
}

fn total(maze: &Maze, question: &Question, measure: Measure, moduli: &[u32]) -> Tally {
    Acyclic::new(maze, question, measure, moduli, &Resources::default()).total().unwrap()
}

fn residues(tally: &Tally, modulus: u64) -> Vec<(usize, BigUint)> {
    tally.terms().iter().map(|(length, count)| (*length, count % modulus)).collect()
}

fn corners(maze: &Maze, moves: Moves) -> Question {
    Question { moves, length: Length::Shortest, ..Question::corner_to_corner(maze) }
}

/// Returns the number of paths.
fn check(
    (maze, question, measure): (&Maze, &Question, Measure),
    detours: Option<&Detours>,
    rng: &mut ChaCha8Rng,
) -> usize {
    let case = format!("{maze:?} {question:?} {measure:?}");
    let (expected, paths) = brute_force(maze, question, measure);
    let resources = Resources::default();
    let modulo = |moduli| Acyclic::new(maze, question, measure, moduli, &resources).over(detours);
    let census = modulo(&[]);
    assert_eq!(census.total().unwrap(), expected, "{case}");
    assert!(census.forecast().unwrap().fits, "{case}");
    assert_eq!(residues(&modulo(&[2, 3]).total().unwrap(), 6), residues(&expected, 6), "{case}");

    let lengths = if rng.random() { 0..=usize::MAX } else { rng.random_range(0..6)..=8 };
    let mut heat = vec![BigUint::ZERO; maze.area()];
    for (_, path) in paths.iter().filter(|path| lengths.contains(&path.0)) {
        path.cells().for_each(|cell| heat[maze.index(cell)] += 1_u8);
    }
    assert_eq!(census.heat(lengths).unwrap(), heat, "{case}");

    let ranks = paths.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| {
        (0..alike.len()).map(|index| Rank { length: alike[0].0, index: index.into() })
    });
    let picks = census.pick(ranks.collect()).unwrap();
    let mut picks: Vec<_> = paths.iter().map(|path| path.0).zip(picks).collect();
    picks.sort();
    assert_eq!(picks, paths, "{case}");
    paths.len()
}

#[test]
fn total_heat_and_picks_agree_with_brute_force() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut with_a_choice = 0;
    for _ in 0..20_000 {
        let (maze, question, measure) = random_case(&mut rng);
        assert!(Acyclic::applies(&question));
        with_a_choice += usize::from(check((&maze, &question, measure), None, &mut rng) > 1);
    }
    assert!(with_a_choice > 1_500, "only {with_a_choice} cases had several paths");
}

#[test]
fn paths_with_a_few_detours_agree_with_brute_force() {
    let (rng, resources) = (&mut ChaCha8Rng::seed_from_u64(4), &Resources::default());
    let mut with_many = 0;
    for _ in 0..1500 {
        let maze = random_maze(rng.random_range(2..=5), 5, rng.random_range(0.0..0.15), rng);
        let question = Question::between(random_cell(&maze, rng), random_cell(&maze, rng));
        let lengths = oracle::paths(&maze, &question).into_iter().map(|path| path.moves.len());
        let Some(distance @ 1..) = lengths.min() else { continue };
        let most = distance + rng.random_range(0..12);
        let detours = Detours::new(&maze, &question, (most, f64::MAX), resources).unwrap();
        let case = (&maze, &question, Measure::UpTo(most));
        with_many += usize::from(check(case, Some(&detours.unwrap()), rng) > 20);
    }
    assert!(with_many > 100, "only {with_many} cases had many paths");
}

#[test]
fn long_numbers_agree_with_a_plain_table() {
    let maze = random_maze(520, 480, 0.02, &mut ChaCha8Rng::seed_from_u64(2));
    let mut row = vec![BigUint::ZERO; maze.cols()];
    for (index, cell) in (0..maze.area()).map(|index| (index, maze.cell(index))) {
        let from = |side, col: usize| maze.exits(cell).contains(side).then(|| &row[col]);
        let before = [from(Move::Up, cell.col), from(Move::Left, cell.col.wrapping_sub(1))];
        row[cell.col] = before.into_iter().flatten().sum::<BigUint>() + u8::from(index == 0);
    }
    let expected = Tally::term(998, row.pop().unwrap());
    assert!(expected.count().bits() > 900);
    for moves in [RIGHT_DOWN, NEVER_UP, Moves::ALL] {
        let question = corners(&maze, moves);
        assert_eq!(total(&maze, &question, Measure::Shortest, &[]), expected);
        let modular = total(&maze, &question, Measure::Shortest, &[1_000_000_007, 998_244_353]);
        let modulus = 1_000_000_007 * 998_244_353;
        assert_eq!(residues(&modular, modulus), residues(&expected, modulus));
    }
}

#[test]
fn weaving_paths_choose_a_column_between_each_two_rows() {
    let maze = Maze::from_fn(150, 7, |_| true);
    let question = corners(&maze, NEVER_UP);
    let expected = BigUint::from(7_u8).pow(149);
    for measure in [Measure::Count, Measure::UpTo(usize::MAX)] {
        assert_eq!(total(&maze, &question, measure, &[]).count(), expected);
    }
}

#[test]
fn long_heat_and_ranks_span_many_checkpoints() {
    let maze = Maze::from_fn(130, 130, |_| true);
    let ways = |rows: usize, cols: usize| num_integer::binomial((rows + cols).into(), cols.into());
    let count: BigUint = ways(129, 129);
    for moves in [RIGHT_DOWN, Moves::ALL] {
        let (question, resources) = (corners(&maze, moves), Resources::default());
        let census = Acyclic::new(&maze, &question, Measure::Shortest, &[], &resources);
        let heat = census.heat(0..=usize::MAX).unwrap();
        assert_eq!(heat[maze.index(Cell::new(40, 100))], ways(40, 100) * ways(89, 29));
        let ranks = [BigUint::ZERO, &count - 1_u8].map(|index| Rank { length: 258, index });
        let mut extremes = census.pick(ranks.into()).unwrap();
        extremes.sort();
        let letters: Vec<_> = extremes.iter().map(Path::to_string).collect();
        let (down, right) = ("D".repeat(129), "R".repeat(129));
        assert_eq!(letters, [format!("{down}{right}"), format!("{right}{down}")]);
    }
}

#[test]
fn a_small_budget_refuses_the_work_but_not_the_forecast() {
    let maze = Maze::from_fn(300, 300, |_| true);
    let mut resources = Resources::default();
    resources.memory = Some(150_000);
    for moves in [RIGHT_DOWN, Moves::ALL] {
        let question = corners(&maze, moves);
        let census = Acyclic::new(&maze, &question, Measure::Shortest, &[], &resources);
        assert_matches!(census.total(), Err(Error::OverBudget { .. }));
        assert_matches!(census.heat(0..=usize::MAX), Err(Error::OverBudget { .. }));
        assert!(!census.forecast().unwrap().fits);
    }
}

#[test]
fn the_hook_can_stop_a_count_midway() {
    let maze = Maze::from_fn(600, 600, |_| true);
    let stop_midway = |progress: crate::Progress| match progress.done {
        0.1..0.9 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    for moves in [RIGHT_DOWN, Moves::ALL] {
        let (question, mut resources) = (corners(&maze, moves), Resources::default());
        resources.hook = Some(&stop_midway);
        let census = Acyclic::new(&maze, &question, Measure::Shortest, &[], &resources);
        assert_matches!(census.total(), Err(Error::Cancelled));
    }
}
