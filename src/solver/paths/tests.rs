//! Listings whose walker stalls at every chance, and listings that fail.

use std::assert_matches;
use std::ops::ControlFlow;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::backtrack::tests::random_filtered_case;
use crate::error::Error;
use crate::model::Maze;
use crate::oracle;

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
fn a_lead_along_a_path_that_the_filters_reject_keeps_the_rest_of_the_listing() {
    let rng = &mut ChaCha8Rng::seed_from_u64(6);
    let mut rejected = 0;
    for _ in 0..3000 {
        let (maze, question) = random_filtered_case(rng);
        let unfiltered = oracle::paths(&maze, &Question::between(question.src, question.dst));
        let Some(lead) = unfiltered.choose(rng) else { continue };
        let mut expected = oracle::paths(&maze, &question);
        if expected.is_empty() || lead.moves.is_empty() {
            continue;
        }
        rejected += usize::from(!expected.contains(lead));
        expected.retain(|path| path >= lead);
        let mut paths = Solver::new(&maze, &question).unwrap().paths().unwrap();
        paths.walker.skip_to(&lead.moves);
        assert_eq!(paths.collect::<Result<Vec<_>>>().unwrap(), expected, "{maze:?} {question:?}");
    }
    assert!(rejected > 200, "only {rejected} leads were rejected");
}

/// Checks the lead against the `first` path, and returns whether it went all the way there.
fn leads_to(solver: &Solver, first: &Path) -> bool {
    let (lead, question) = (solver.lead([first.moves.len(); 2]).unwrap(), solver.question);
    let may_stop = match question.length {
        Length::Between(least, most) => most < usize::MAX && (least > 0 || question.via.is_empty()),
        Length::Shortest | Length::Longest => Acyclic::applies(question),
    };
    assert!(
        lead == first.moves || may_stop && lead < first.moves,
        "{:?} {question:?}",
        solver.maze
    );
    lead == first.moves
}

#[test]
fn a_lead_passes_no_path_and_mostly_reaches_the_first() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let (mut reached, mut stopped) = (0, 0);
    for _ in 0..1500 {
        let size = (rng.random_range(2..=5), rng.random_range(3..=11));
        let maze = oracle::random_maze(size, (size.0 * size.1) as f64 / 300.0, size.1 / 2, rng);
        let mut question = Question::corner_to_corner(&maze);
        question.via.extend(rng.random_bool(0.4).then(|| oracle::random_cell(&maze, rng)));
        let paths = oracle::paths_within(2000, &maze, &question).unwrap_or_default();
        let Some(aim) = paths.choose(rng).map(|path| path.moves.len()) else { continue };
        for (least, most) in [(aim, aim), (aim - 1, aim + 2), (0, aim), (aim, usize::MAX)] {
            question.length = Length::Between(least, most);
            let first = paths.iter().find(|path| (least..=most).contains(&path.moves.len()));
            let has_reached = leads_to(&Solver::new(&maze, &question).unwrap(), first.unwrap());
            let is_narrow = least == most && paths.iter().any(|path| path.moves.len() < aim);
            *(if has_reached { &mut reached } else { &mut stopped }) += usize::from(is_narrow);
        }
    }
    assert!(stopped > 10 && reached > 4 * stopped, "{reached} reached and {stopped} stopped");
}

#[test]
fn the_lead_through_a_plan_with_many_steps_is_where_counts_alone_lead() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let mut reached = 0;
    for turn in 0..42 {
        let size = [(9, 9), (24, 5), (12, 14)][turn % 3];
        let maze = oracle::random_maze(size, [0.0, 0.05, 0.18][turn % 3], 0, rng);
        let mut cell = || oracle::random_cell(&maze, rng);
        let mut question = Question::between(cell(), cell());
        question.via = (0..turn % 4).map(|_| cell()).collect();
        let ranges = [(0, usize::MAX), (0, 40), (40, 41), (70, usize::MAX)];
        let ranges = ranges.map(|(least, most)| Length::Between(least, most));
        let extremes = [Length::Longest, Length::Shortest, Length::Longest];
        question.length = [&extremes[..], &ranges].concat()[turn % 7];
        let solver = Solver::new(&maze, &question).unwrap();
        let mut paths = solver.paths().unwrap();
        paths.scout.first_due = Duration::MAX;
        reached += paths.next().iter().filter(|it| leads_to(&solver, it.as_ref().unwrap())).count();
    }
    assert!(reached >= 20, "only {reached} leads reached a path");
}

#[test]
fn there_is_no_path_after_an_error() {
    let maze = Maze::from_fn(12, 12, |_| true);
    let question = Question::corner_to_corner(&maze);
    let solver = Solver::new(&maze, &question).unwrap().watch(&|_| ControlFlow::Break(()));
    let mut paths = solver.paths().unwrap();
    assert_matches!(paths.find(Result::is_err), Some(Err(Error::Cancelled)));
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
    assert_matches!(sets_of(&open(5), 10_000), Err(Error::OverBudget { budget: 10_000, .. }));

    // Sets of more than one word.
    let tailed = Maze::from_fn(3, 100, |cell| cell.row == 2 || cell.col < 3);
    assert_eq!(sets_of(&tailed, 1 << 20).unwrap(), 11);
}
