//! Listings whose walker stalls at every chance, and listings that fail.

use std::ops::ControlFlow;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::backtrack::tests::random_filtered_case;
use crate::error::Error;
use crate::model::Maze;
use crate::oracle;
use crate::solver::way::Way;

#[test]
fn a_rescue_at_any_point_keeps_the_listing() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let mut picked = 0;
    for _ in 0..5000 {
        let (maze, question) = random_filtered_case(rng);
        let mut paths = Solver::new(&maze, &question).unwrap().paths().unwrap();
        paths.scout.few = rng.random_range(0..6);
        if rng.random_bool(0.8) {
            paths.scout.census_due = Duration::ZERO;
        }
        if rng.random_bool(0.3) {
            (paths.scout.census_due, paths.scout.heat_due) = Default::default();
        }
        if rng.random_bool(0.3) {
            paths.scout.first_due = Duration::ZERO;
        }
        let listed = std::iter::from_fn(|| {
            paths.walker.patience = rng.random_range(0..3);
            picked += paths.picked.len().min(1);
            paths.next()
        });
        let listed: Vec<_> = listed.map(Result::unwrap).collect();
        assert_eq!(listed, oracle::paths(&maze, &question), "{maze:?} {question:?}");
    }
    assert!(picked > 200, "only {picked} paths came from a census");
}

#[test]
fn the_first_path_of_a_plan_with_many_steps_is_the_one_that_counts_alone_lead_to() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let mut found = 0;
    for turn in 0..30 {
        let size = [(9, 9), (24, 5), (12, 14)][turn % 3];
        let maze = oracle::random_maze(size, [0.0, 0.05, 0.18][turn % 3], 0, rng);
        let mut cell = || oracle::random_cell(&maze, rng);
        let mut question = Question::between(cell(), cell());
        question.via = (0..turn % 4).map(|_| cell()).collect();
        question.length =
            [Length::Longest, Length::ANY, Length::Longest, Length::Shortest][turn % 4];
        let solver = Solver::new(&maze, &question).unwrap();
        let first =
            Way::usual(&solver).with_census(solver.measure(), &[], |it| it.first()).unwrap();
        let mut paths = solver.paths().unwrap();
        paths.scout.first_due = Duration::MAX;
        assert_eq!(first, paths.next().transpose().unwrap(), "{maze:?} {question:?}");
        found += usize::from(first.is_some());
    }
    assert!(found >= 15, "only {found} mazes had a path");
}

#[test]
fn there_is_no_path_after_an_error() {
    let maze = Maze::from_fn(12, 12, |_| true);
    let question = Question::corner_to_corner(&maze);
    let solver = Solver::new(&maze, &question).unwrap().watch(&|_| ControlFlow::Break(()));
    let mut paths = solver.paths().unwrap();
    assert!(matches!(paths.find(Result::is_err), Some(Err(Error::Cancelled))));
    assert!(paths.next().is_none());
}

#[test]
fn keeps_sets_of_cells_within_the_budget() {
    let sets_of = |maze: &Maze, budget| {
        let question = Question::corner_to_corner(maze);
        let paths = Solver::new(maze, &question)?.memory(budget).paths()?.distinct_cells();
        paths.map(|path| path.map(|_| 1)).sum::<Result<usize>>()
    };
    let open = |side| Maze::from_fn(side, side, |_| true);
    let counts = [1, 2, 3, 4, 5].map(|side| sets_of(&open(side), 1 << 20).unwrap());
    assert_eq!(counts, [1, 2, 11, 138, 4458]);
    assert!(matches!(sets_of(&open(5), 10_000), Err(Error::OverBudget { budget: 10_000, .. })));

    // Sets of more than one word.
    let tailed = Maze::from_fn(3, 100, |cell| cell.row == 2 || cell.col < 3);
    assert_eq!(sets_of(&tailed, 1 << 20).unwrap(), 11);
}
