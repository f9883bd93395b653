//! Counts by length, and under a range of lengths.

use mazepaths::{BigUint, Cell, Length, Maze, Move, Moves, Question, Solver};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{case, count, long_case};

#[test]
fn lengths_near_the_shortest_are_the_first_of_all_lengths() {
    for seed in 0..24 {
        let (maze, question) = case(seed);
        let lengths = |length| {
            let question = Question { length, via: Vec::new(), ..question.clone() };
            Solver::new(&maze, &question).unwrap().lengths().unwrap()
        };
        let mut all = lengths(Length::ANY);
        let most = all.first().map_or(0, |first| first.0) + 2 + seed as usize / 2;
        all.retain(|&(moves, _)| moves <= most);
        assert_eq!(lengths(Length::Between(0, most)), all, "seed {seed}");
    }
}

#[test]
fn a_bound_far_below_the_longest_path_keeps_the_first_of_all_lengths() {
    for seed in 0..12 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (rows, cols) = [(120, 4), (60, 6), (40, 5)][seed as usize % 3];
        let walls = [0.0, 0.06][seed as usize % 2];
        let maze = Maze::from_fn(rows, cols, |cell| cell.col == 1 || !random.random_bool(walls));
        let mut question = Question::between(Cell::new(seed as usize, 1), Cell::new(rows - 1, 1));
        // This rules out the graph of detours.
        question.via = vec![Cell::new(rows / 2, 1)];
        let mut lengths = Solver::new(&maze, &question).unwrap().lengths().unwrap();
        lengths.truncate(2 + seed as usize);
        question.length = Length::Between(0, lengths[lengths.len() - 1].0);
        let solver = Solver::new(&maze, &question).unwrap();
        assert_eq!(solver.lengths().unwrap(), lengths, "seed {seed}");

        let (shorter, modulus) = (solver.count().unwrap(), BigUint::from(1_000_003_u32));
        let all = count(&maze, &Question { length: Length::ANY, ..question.clone() });
        question.length = Length::Between(lengths[lengths.len() - 1].0 + 1, usize::MAX);
        let residue = Solver::new(&maze, &question).unwrap().count_modulo(&modulus).unwrap();
        assert_eq!((residue + &shorter) % &modulus, &all % &modulus, "seed {seed}");
    }
}

/// These take many primes, and most tables are carried. Modulo this one prime, none is.
#[test]
fn long_counts_by_length_agree_with_their_residues() {
    let prime = BigUint::from(998_244_353_u32);
    for (threads, rows, cols, walls) in [(1, 150, 4, 0.0), (2, 90, 6, 0.05), (3, 240, 4, 0.02)] {
        let random = &mut ChaCha8Rng::seed_from_u64(rows as u64);
        let maze = Maze::from_fn(rows, cols, |cell| cell.col == 1 || !random.random_bool(walls));
        let question = Question::between(Cell::new(2, 1), Cell::new(rows - 1, 1));
        let solver = Solver::new(&maze, &question).unwrap().threads(threads.try_into().unwrap());
        let lengths = solver.lengths().unwrap();
        assert!(lengths[lengths.len() / 2].1.bits() > 200);
        for (moves, paths) in lengths.iter().step_by(lengths.len() / 4) {
            let exact = Question { length: Length::Between(*moves, *moves), ..question.clone() };
            let solver = Solver::new(&maze, &exact).unwrap();
            assert_eq!(solver.count().unwrap(), *paths, "{rows} rows, {moves} moves");
            assert_eq!(solver.count_modulo(&prime).unwrap(), paths % &prime);
        }
    }
}

#[test]
fn one_detour_is_counted_at_any_width() {
    let maze = Maze::from_fn(60, 70, |_| true);
    let with = |moves| {
        let length = Length::Between(130, 130);
        count(&maze, &Question { moves, length, ..Question::corner_to_corner(&maze) })
    };
    let [never_up, never_left] = [Move::Up, Move::Left].map(|step| with(Moves::ALL.without(step)));
    assert_eq!(with(Moves::ALL), never_up + never_left);
}

#[test]
fn lengths_in_a_maze_of_rooms_two_cells_apart_are_twice_those_between_the_rooms() {
    for seed in 0..8 {
        let (rooms, question) = case(4 * seed + 2);
        let is_open = |Cell { row, col }| {
            let sides = [Cell::new(row / 2, col / 2), Cell::new(row.div_ceil(2), col.div_ceil(2))];
            (row % 2 == 0 || col % 2 == 0) && sides.iter().all(|&room| rooms.is_open(room))
        };
        let drawn = Maze::from_fn(2 * rooms.rows() - 1, 2 * rooms.cols() - 1, is_open);
        let lengths = |maze, scale: usize| {
            let [src, dst] =
                [question.src, question.dst].map(|end| Cell::new(scale * end.row, scale * end.col));
            Solver::new(maze, &Question::between(src, dst)).unwrap().lengths().unwrap()
        };
        let doubled = lengths(&rooms, 1).into_iter().map(|(moves, paths)| (2 * moves, paths));
        assert!(doubled.eq(lengths(&drawn, 2)), "seed {seed}");
    }
}

#[test]
fn lengths_near_the_longest_are_the_last_of_all_lengths() {
    for seed in 0..16 {
        let (maze, mut question) = long_case(seed);
        let mut all = Solver::new(&maze, &question).unwrap().lengths().unwrap();
        let last = all.split_off(all.len() - 2 - seed as usize / 2);
        question.length = Length::Between(last[0].0, usize::MAX);
        let solver = Solver::new(&maze, &question).unwrap();
        assert_eq!(solver.lengths().unwrap(), last, "seed {seed}");
        assert_eq!(solver.count().unwrap(), last.iter().map(|term| &term.1).sum(), "seed {seed}");
    }
}
