//! Memory budgets, threads and forecasts.

use std::assert_matches;

use mazepaths::{Cell, Error, Length, Maze, Move, Moves, Question, Solver};

#[test]
fn no_answer_depends_on_threads_or_memory() {
    let maze = Maze::from_fn(13, 13, |cell| cell != Cell::new(2, 5));
    let question = Question::corner_to_corner(&maze);
    let roomy = Solver::new(&maze, &question).unwrap().threads(3.try_into().unwrap());
    let answers = |solver: &Solver| {
        Ok::<_, Error>((solver.count()?, solver.heatmap()?, solver.samples(2000, 9)?))
    };
    let mut budgets = (12..200).step_by(4).map(|megabytes| megabytes * 1_000_000);
    let least = budgets.find_map(|bytes| {
        answers(&roomy.clone().threads(1.try_into().unwrap()).memory(bytes)).ok()
    });
    assert_eq!(least.unwrap(), answers(&roomy).unwrap());
}

#[test]
fn more_samples_than_memory_holds_are_refused() {
    let maze = Maze::from_fn(4, 4, |_| true);
    for moves in [Moves::ALL, Moves::ALL.without(Move::Up)] {
        let question = Question { moves, ..Question::corner_to_corner(&maze) };
        let samples = Solver::new(&maze, &question).unwrap().samples(usize::MAX, 0);
        assert_matches!(samples, Err(Error::OverBudget { .. }));
    }
}

#[test]
fn many_threads_do_not_spoil_a_small_budget() {
    let maze = Maze::from_fn(13, 13, |_| true);
    let question = Question::corner_to_corner(&maze);
    let solver = Solver::new(&maze, &question).unwrap();
    let crowded = solver.clone().threads(64.try_into().unwrap()).memory(50_000_000);
    assert_eq!(crowded.count().unwrap(), solver.count().unwrap());
}

#[test]
fn a_vast_open_maze_is_refused_by_every_question() {
    for side in [30, 300] {
        let maze = Maze::from_fn(side, side, |_| true);
        let question = Question::corner_to_corner(&maze);
        let solver = Solver::new(&maze, &question).unwrap();
        let failures = [
            solver.count().err(),
            solver.lengths().err(),
            solver.heatmap().err(),
            solver.samples(1, 0).err(),
        ];
        assert!(failures.iter().all(|failure| matches!(failure, Some(Error::OverBudget { .. }))));
        assert!(!solver.forecast().unwrap().fits);
    }
}

#[test]
fn a_forecast_is_of_the_simplest_question_with_the_same_paths() {
    let maze = Maze::from_fn(200, 200, |_| true);
    let forecast = |dst, length, via: &[Cell]| {
        let ends = Question::between(Cell::new(100, 100), dst);
        let question = Question { length, via: via.to_vec(), ..ends };
        Solver::new(&maze, &question).unwrap().memory(1 << 30).forecast().unwrap()
    };
    let (near, far) = (Cell::new(100, 102), Cell::new(199, 199));
    assert_eq!(forecast(near, Length::Between(0, 5), &[near]).loops, Some(4));
    assert!(forecast(far, Length::Between(198, 198), &[]).fits);
    assert!(forecast(far, Length::Between(0, 197), &[]).fits);
    assert!(forecast(far, Length::Between(0, 200), &[]).fits);
    assert!(!forecast(far, Length::Between(0, 230), &[]).fits);
}

#[test]
fn a_limit_is_met_by_counting_where_a_walk_would_not_fit() {
    let maze = Maze::from_fn(1000, 1000, |_| true);
    let moves = Moves::from_iter([Move::Right, Move::Down]);
    let question = Question { moves, ..Question::corner_to_corner(&maze) };
    let solver = Solver::new(&maze, &question).unwrap().memory(5_000_000);
    assert_matches!(solver.paths().err(), Some(Error::OverBudget { .. }));
    assert_eq!([1, 1000].map(|limit| solver.count_up_to(limit).unwrap()), [None; 2]);
}

#[test]
fn a_range_that_holds_every_length_is_forecast_as_a_plain_count() {
    let maze = Maze::from_fn(12, 12, |_| true);
    let seconds = |length| {
        let question = Question { length, ..Question::corner_to_corner(&maze) };
        Solver::new(&maze, &question).unwrap().forecast().unwrap().seconds
    };
    assert_eq!(seconds(Length::Between(0, 1000)), seconds(Length::ANY));
}

/// A pass then has only a share of one prime's points.
#[test]
fn no_answer_by_length_depends_on_memory() {
    let maze = Maze::from_fn(12, 10, |cell| cell != Cell::new(2, 5));
    let length = Length::Between(50, 100);
    let question = Question { length, ..Question::corner_to_corner(&maze) };
    let roomy = Solver::new(&maze, &question).unwrap();
    let budgets = (16..200).map(|half_megabytes| half_megabytes * 500_000);
    let mut tight = budgets.map(|bytes| roomy.clone().memory(bytes));
    assert_eq!(tight.clone().find_map(|it| it.lengths().ok()).unwrap(), roomy.lengths().unwrap());
    assert_eq!(tight.find_map(|it| it.heatmap().ok()).unwrap(), roomy.heatmap().unwrap());
}

/// Its lengths spread so widely that a pick would be quicker, and that early rounds keep no draw.
#[test]
fn samples_are_drawn_under_any_seed_where_a_pick_does_not_fit() {
    let streets = Vec::from_fn(24, |street| street * street * 3 / 2 + street);
    let is_open = |cell: Cell| streets.contains(&cell.row) || [0, 57, 79].contains(&cell.col);
    let maze = Maze::from_fn(streets[23] + 1, 80, is_open);
    let all = Question::corner_to_corner(&maze);
    let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
    let moves = lengths[lengths.len() / 2].0;
    let question = Question { length: Length::Between(moves, moves), ..all };
    for seed in 0..4 {
        let solver = Solver::new(&maze, &question).unwrap().memory(12_000_000);
        assert_eq!(solver.samples(100, seed).unwrap().len(), 100);
    }
}

/// The counts by length to pick such a path would take hundreds of megabytes.
#[test]
fn a_rare_length_is_sampled_in_little_memory() {
    let maze = Maze::from_fn(1000, 5, |_| true);
    let length = Length::Between(2003, 2003);
    let question = Question { length, ..Question::corner_to_corner(&maze) };
    let drawn = Solver::new(&maze, &question).unwrap().memory(30_000_000).samples(1, 1).unwrap();
    assert_eq!(Vec::from_iter(drawn.iter().map(|path| path.moves().len())), [2003]);
}
