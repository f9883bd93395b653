//! Rounded heat maps, against the exact ones.

use std::num::NonZeroUsize;

use mazepaths::{Cell, Length, Maze, Move, Moves, Question, RoundedHeatmap, Solver};

use crate::{case, cells, long_case, near_ends_case, symmetric_case};

fn assert_agree(maze: &Maze, question: &Question) -> RoundedHeatmap {
    let solver = Solver::new(maze, question).unwrap();
    let (exact, rounded) = (solver.heatmap().unwrap(), solver.rounded_heatmap().unwrap());
    assert_eq!(rounded.count(), exact.count(), "{question:?}");
    let converted = RoundedHeatmap::from(&exact);
    for cell in cells(maze) {
        let through = exact.through(cell);
        let parts = (through << 50_u8) / exact.count().max(&1_u8.into());
        let expected = u64::try_from(parts).unwrap() as f64 / 2_f64.powi(50);
        for share in [rounded.share(cell), converted.share(cell)] {
            assert!((share - expected).abs() < 1e-5, "{cell}: {share}, {expected}, {question:?}");
            assert_eq!(share == 0.0, through.bits() == 0, "{cell}, {question:?}");
        }
    }
    rounded
}

#[test]
fn shares_are_the_exact_counts_over_the_count() {
    for seed in 200..248 {
        let (maze, question) =
            [case, symmetric_case, near_ends_case, long_case][seed / 4 % 4](seed as u64);
        let length = [Length::ANY, Length::Shortest, Length::Longest][seed % 3];
        assert_agree(&maze, &Question { length, ..question });
    }
}

#[test]
fn so_they_are_with_fewer_moves_or_a_range() {
    let maze = Maze::from_fn(40, 9, |cell| (cell.row * 7 + cell.col * 3) % 23 != 1);
    let all = Question::corner_to_corner(&maze);
    let ranges = [(0, 51), (49, 53), (61, 61), (100, 140)].map(|it| Length::Between(it.0, it.1));
    for length in [Length::ANY, Length::Longest].into_iter().chain(ranges) {
        for moves in [Moves::ALL, Moves::ALL.without(Move::Up)] {
            let shares = assert_agree(&maze, &Question { moves, length, ..all.clone() });
            assert!(shares.count().bits() > 1, "{moves:?}, {length:?}");
        }
    }
}

/// One corridor leads past a strip whose paths outnumber it by more than any `f64`.
#[test]
fn one_path_among_many_is_a_share_and_lesser_paths_are_none() {
    let maze = Maze::from_fn(900, 6, |cell| cell.col != 4 || cell.row % 899 == 0);
    let (in_corridor, in_strip) = (Cell::new(450, 5), Cell::new(450, 1));
    let all = Question::between(Cell::new(0, 4), Cell::new(899, 4));
    let shares = assert_agree(&maze, &all);
    assert!(shares.count().bits() > 1100 && (1e-310..1e-300).contains(&shares.share(in_corridor)));

    let longest = assert_agree(&maze, &Question { length: Length::Longest, ..all.clone() });
    assert_eq!(longest.share(in_corridor), 0.0);
    let via = vec![all.dst];
    let shortest = assert_agree(&maze, &Question { length: Length::Shortest, via, ..all });
    assert!(shortest.share(in_corridor) > 0.49 && shortest.share(in_strip) == 0.0);
}

#[test]
fn any_budget_for_the_exact_counts_is_enough_for_their_shares() {
    let maze = Maze::from_fn(13, 13, |_| true);
    let question = Question::corner_to_corner(&maze);
    let solver = Solver::new(&maze, &question).unwrap();
    let mut tight = (10..).map(|megabytes| solver.clone().memory(megabytes * 1_000_000));
    let (solver, exact) = tight.find_map(|it| it.heatmap().ok().map(|heat| (it, heat))).unwrap();
    assert_eq!(solver.rounded_heatmap().unwrap().count(), exact.count());
}

#[test]
fn shares_do_not_depend_on_threads() {
    let maze = Maze::from_fn(13, 13, |_| true);
    let question = Question::between(Cell::new(0, 0), Cell::new(9, 7));
    let shares = |threads| {
        let threads = NonZeroUsize::new(threads).unwrap();
        Solver::new(&maze, &question).unwrap().threads(threads).rounded_heatmap().unwrap()
    };
    assert!(shares(1) == shares(5) && shares(2) == assert_agree(&maze, &question));
}
