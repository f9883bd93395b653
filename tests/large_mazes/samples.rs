//! Random paths.

use std::collections::{HashMap, HashSet};

use mazepaths::{BigUint, Cell, Length, Maze, Move, Moves, Question, Solver};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{case, cells, long_case, near_ends_case, symmetric_case};

#[test]
fn samples_are_simple_paths_between_the_ends() {
    for seed in 200..240 {
        let (maze, question) = match seed {
            ..216 => case(seed),
            216..232 => symmetric_case(seed),
            232.. => near_ends_case(seed),
        };
        for path in Solver::new(&maze, &question).unwrap().samples(20, seed).unwrap() {
            let mut cells: Vec<Cell> = path.cells().collect();
            assert_eq!((cells[0], cells[cells.len() - 1]), (question.src, question.dst));
            assert!(
                cells.iter().all(|&cell| maze.is_open(cell))
                    && question.via.iter().all(|via| cells.contains(via))
            );
            cells.sort();
            assert!(cells.is_sorted_by(|one, other| one < other), "seed {seed}");
        }
    }
}

/// The few best paths take far shorter numbers than the lesser ones in the same tables.
#[test]
fn samples_and_heat_of_the_best_length_are_those_of_its_few_paths() {
    let maze = Maze::from_fn(300, 4, |_| true);
    let via = vec![Cell::new(297, 0), Cell::new(298, 2)];
    let ends = Question::between(Cell::new(0, 0), Cell::new(299, 3));
    let question = Question { via, length: Length::Shortest, ..ends };
    let solver = Solver::new(&maze, &question).unwrap();
    let drawn = HashSet::<_>::from_iter(solver.samples(200, 1).unwrap());
    assert!(drawn.len() == 6 && drawn.iter().all(|path| path.moves().len() == 302));
    let heatmap = solver.heatmap().unwrap();
    for cell in cells(&maze).skip(1170) {
        let through = drawn.iter().filter(|path| path.cells().any(|it| it == cell)).count();
        assert_eq!(*heatmap.through(cell), through.into(), "{cell}");
    }
}

/// Such paths are too rare to be found by drawing among all.
#[test]
fn samples_of_a_rare_length_are_all_the_paths_of_that_length() {
    let mut tried = 0;
    for seed in 0..300 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let maze = Maze::from_fn(7, 8, |_| !random.random_bool(0.15));
        let all = Question::between(Cell::new(0, seed as usize % 8), Cell::new(5, 3));
        let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
        let total: BigUint = lengths.iter().map(|term| &term.1).sum();
        for (moves, paths) in lengths.iter().rev().skip(1).take(1) {
            let Ok(few @ ..=150) = usize::try_from(paths) else { continue };
            if paths * 100_u8 < total {
                let question = Question { length: Length::Between(*moves, *moves), ..all.clone() };
                let solver = Solver::new(&maze, &question).unwrap();
                let drawn = solver.samples(20 * few, seed).unwrap();
                let distinct: HashSet<_> = drawn.iter().map(|path| path.moves()).collect();
                assert!(distinct.iter().all(|path| path.len() == *moves), "seed {seed}");
                assert_eq!(distinct.len(), few, "seed {seed}");
                tried += 1;
            }
        }
    }
    assert!(tried > 5, "only {tried} were rare");
}

/// Draws favour some lengths, which must not show in those that are kept.
#[test]
fn samples_of_a_rare_range_have_each_length_as_often_as_its_count_says() {
    const DRAWS: usize = 2000;
    for seed in 0..12 {
        let (maze, mut all) = long_case(seed);
        if seed >= 8 {
            all.moves = Moves::ALL.without(Move::Up);
        }
        let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
        let total: BigUint = lengths.iter().map(|term| &term.1).sum();
        let is_common = |term: &(usize, BigUint)| &term.1 * 1_000_000_u32 > total;
        let mut tails = lengths.split(is_common);
        let tail = if seed / 4 == 1 { tails.next_back() } else { tails.next() }.unwrap();
        let length = Length::Between(tail[0].0, tail[tail.len() - 1].0);
        let question = Question { length, ..all };
        let drawn = Solver::new(&maze, &question).unwrap().samples(DRAWS, seed).unwrap();
        assert!(drawn.len() == DRAWS && tail.len() > 3, "seed {seed}");
        let total: BigUint = tail.iter().map(|term| &term.1).sum();
        for (moves, paths) in tail {
            let found = drawn.iter().filter(|path| path.moves().len() == *moves).count();
            assert!(is_likely(found, DRAWS, [paths, &total]), "seed {seed}, {moves}: {found}");
        }
    }
}

/// Rooms are two cells apart, so every second length that could be has no path.
#[test]
fn a_length_between_two_that_paths_have_gives_no_sample() {
    let maze = Maze::from_fn(41, 9, |cell| cell.row % 2 == 0 || cell.col % 2 == 0);
    for (moves, paths) in [(120, 3), (122, 0), (124, 3)] {
        let length = Length::Between(moves, moves);
        let question = Question { length, ..Question::corner_to_corner(&maze) };
        assert_eq!(Solver::new(&maze, &question).unwrap().samples(3, 1).unwrap().len(), paths);
    }
}

/// Far from a strip's ends, their pull on a path has died away.
#[test]
fn samples_of_a_long_strip_visit_its_middle_as_often_as_the_heat_of_a_short_one_says() {
    let [short, long] = [60, 6000].map(|rows| Maze::from_fn(rows, 3, |_| true));
    let [across_short, across_long] = [&short, &long].map(Question::corner_to_corner);
    let heatmap = Solver::new(&short, &across_short).unwrap().heatmap().unwrap();
    let per_mille = heatmap.through(Cell::new(30, 1)) * 1000_u32 / heatmap.count();
    let per_mille = usize::try_from(per_mille).unwrap();
    let mut visits = 0;
    for path in Solver::new(&long, &across_long).unwrap().samples(20, 1).unwrap() {
        let cells: HashSet<Cell> = path.cells().collect();
        assert!(cells.len() > path.moves().len() && cells.contains(&across_long.dst));
        visits +=
            cells.iter().filter(|cell| cell.col == 1 && (500..5500).contains(&cell.row)).count();
    }
    assert!((visits / 100).abs_diff(per_mille) < 8, "{visits}, {per_mille}");
}

#[test]
fn samples_of_a_long_strip_are_paths_wherever_its_ends_are() {
    let maze = Maze::from_fn(5000, 4, |_| true);
    let ends = [[(0, 0), (0, 3)], [(2000, 1), (2001, 2)], [(1000, 0), (4000, 3)]];
    for (ends, length) in ends.into_iter().flat_map(|it| [(it, Length::ANY), (it, Length::Longest)])
    {
        let [src, dst] = ends.map(|(row, col)| Cell::new(row, col));
        let question = Question { length, ..Question::between(src, dst) };
        for path in Solver::new(&maze, &question).unwrap().samples(2, 1).unwrap() {
            let cells: HashSet<Cell> = path.cells().filter(|&cell| maze.is_open(cell)).collect();
            assert_eq!((cells.len(), path.cells().last()), (path.moves().len() + 1, Some(dst)));
        }
    }
}

/// The later mazes have common lengths on both sides of it, so that no bias makes it common too.
#[test]
fn samples_of_a_rare_length_visit_each_cell_as_often_as_its_heat_says() {
    const DRAWS: usize = 1000;
    for seed in 0..10 {
        let (maze, all) = if seed < 6 { long_case(seed) } else { with_a_ring(long_case(seed)) };
        let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
        let places = [3, lengths.len() / 5, lengths.len() - 3, lengths.len() / 2 + 4];
        let moves = lengths[places[if seed < 6 { seed as usize % 3 } else { 3 }]].0;
        let question = Question { length: Length::Between(moves, moves), ..all };
        let solver = Solver::new(&maze, &question).unwrap();
        let mut visits = HashMap::<Cell, usize>::new();
        let [paths, by_many] = [1, 5].map(|threads| {
            solver.clone().threads(threads.try_into().unwrap()).samples(DRAWS, seed).unwrap()
        });
        assert!(paths == by_many, "seed {seed}");
        for path in paths {
            let cells: HashSet<Cell> = path.cells().collect();
            assert_eq!([path.moves().len(), cells.len()], [moves, moves + 1], "seed {seed}");
            cells.into_iter().for_each(|cell| *visits.entry(cell).or_default() += 1);
        }
        let heatmap = solver.heatmap().unwrap();
        for cell in cells(&maze) {
            let found = visits.get(&cell).copied().unwrap_or(0);
            let share = [heatmap.through(cell), heatmap.count()];
            assert!(is_likely(found, DRAWS, share), "seed {seed}, {cell}: {found}");
        }
    }
}

/// Within five deviations of the mean.
fn is_likely(found: usize, draws: usize, [some, all]: [&BigUint; 2]) -> bool {
    let mean = usize::try_from(some * draws / all).unwrap();
    found.abs_diff(mean) <= 5 * ((mean * (draws - mean) / draws).isqrt() + 1)
}

/// Paths go on into a ring below, and round it by the short way or by one longer than the maze.
fn with_a_ring((maze, question): (Maze, Question)) -> (Maze, Question) {
    let (top, bottom) = (maze.rows() + 1, maze.rows() + maze.open_cells() / 2);
    let is_open = |cell @ Cell { row, col }| match row {
        _ if row < maze.rows() => maze.is_open(cell),
        _ if row < top => col == 1,
        _ => col < 3 && (col != 1 || row == top || row == bottom),
    };
    (
        Maze::from_fn(bottom + 1, maze.cols(), is_open),
        Question { dst: Cell::new(top, 0), ..question },
    )
}
