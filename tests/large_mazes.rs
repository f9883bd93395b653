//! Mazes too large for brute force, checked by what must hold between their answers.

use std::collections::HashSet;

use mazepaths::{BigUint, Cell, Error, Length, Maze, Move, Moves, Question, Solver};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Wide enough for joins of large tables, and with ends anywhere.
fn case(seed: u64) -> (Maze, Question) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (side, walls) = [(10, 0.0), (13, 0.08), (19, 0.18), (34, 0.28)][seed as usize % 4];
    let [rows, cols] = [0; 2].map(|_| random.random_range(side - 4..=side));
    let [src, dst, via] =
        [0; 3].map(|_| Cell::new(random.random_range(0..rows), random.random_range(0..cols)));
    let maze =
        Maze::from_fn(rows, cols, |cell| [src, dst].contains(&cell) || !random.random_bool(walls));
    let via = Vec::from_iter(random.random_bool(0.3).then_some(via));
    (maze, Question { via, ..Question::between(src, dst) })
}

fn count(maze: &Maze, question: &Question) -> BigUint {
    Solver::new(maze, question).unwrap().count().unwrap()
}

/// `map` must be its own inverse.
fn image(
    maze: &Maze,
    question: &Question,
    size: (usize, usize),
    map: impl Fn(Cell) -> Cell,
) -> BigUint {
    let via = question.via.iter().map(|&cell| map(cell)).collect();
    let question =
        Question { via, src: map(question.src), dst: map(question.dst), ..question.clone() };
    count(&Maze::from_fn(size.0, size.1, |cell| maze.is_open(map(cell))), &question)
}

#[test]
fn mirroring_transposing_and_swapping_the_ends_keep_the_count() {
    let mut large = 0;
    for seed in 0..60 {
        let (maze, question) = case(seed);
        let (rows, cols, expected) = (maze.rows(), maze.cols(), count(&maze, &question));
        let mirrored =
            image(&maze, &question, (rows, cols), |cell| Cell::new(cell.row, cols - 1 - cell.col));
        let transposed =
            image(&maze, &question, (cols, rows), |cell| Cell::new(cell.col, cell.row));
        let swapped = count(&maze, &Question { src: question.dst, dst: question.src, ..question });
        assert_eq!([&mirrored, &transposed, &swapped], [&expected; 3], "seed {seed}");
        large += usize::from(expected.bits() > 60);
    }
    assert!(large > 15);
}

/// Its ends are each other's image, under a half turn or in a mirror.
fn symmetric_case(seed: u64) -> (Maze, Question) {
    let (half, question) = case(seed);
    let image = |Cell { row, col }| match seed / 4 % 2 {
        0 => Cell::new(half.rows() - 1 - row, half.cols() - 1 - col),
        _ => Cell::new(row, half.cols() - 1 - col),
    };
    let maze = Maze::from_fn(half.rows(), half.cols(), |cell| half.is_open(cell.min(image(cell))));
    let src = if seed.is_multiple_of(3) { question.src } else { Cell::new(0, 0) };
    (maze, Question::between(src, image(src)))
}

/// Its ends lie on the border, near one corner of ground that is all but open.
fn near_ends_case(seed: u64) -> (Maze, Question) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (rows, cols) = (random.random_range(12..16), random.random_range(8..11));
    let src = Cell::new(0, random.random_range(1..cols));
    let dst = Cell::new(random.random_range(0..4), 0);
    let [wall, via] =
        [0; 2].map(|_| Cell::new(random.random_range(1..rows), random.random_range(1..cols)));
    let via = Vec::from_iter(random.random_bool(0.3).then_some(via));
    let maze = Maze::from_fn(rows, cols, |cell| cell != wall || seed.is_multiple_of(2));
    (maze, Question { via, ..Question::between(src, dst) })
}

/// One half of their plan holds both ends, and some paths never leave it.
#[test]
fn ends_near_each_other_have_the_counts_of_graphillion() {
    let maze = Maze::from_fn(14, 10, |_| true);
    for (dst, via, expected) in [
        (Cell::new(0, 5), vec![], "6045049897326565814556727359"),
        (Cell::new(2, 0), vec![], "6224882368734551777258166935"),
        (Cell::new(3, 9), vec![Cell::new(12, 3)], "5268292902329207199363229995"),
        (Cell::new(0, 0), vec![Cell::new(1, 1)], "7436202724641836949005188814"),
    ] {
        let question = Question { via, ..Question::between(Cell::new(0, 4), dst) };
        assert_eq!(count(&maze, &question).to_string(), expected, "{question:?}");
    }
}

/// The halves meet where their tips lie in different faces, or one is walled in.
#[test]
fn ends_inside_open_ground_have_the_counts_of_graphillion() {
    let maze = Maze::from_fn(11, 10, |_| true);
    for ([src, dst], expected) in [
        ([(0, 0), (5, 5)], "4239193927225512232207"),
        ([(4, 0), (7, 6)], "2959790631512180542458"),
        ([(5, 2), (5, 8)], "2665508051558827924085"),
        ([(5, 2), (5, 7)], "2677529915941322352597"),
        ([(4, 3), (6, 3)], "1887052685729766374208"),
        ([(2, 3), (8, 7)], "3362947657875444542610"),
    ] {
        let [src, dst] = [src, dst].map(|(row, col)| Cell::new(row, col));
        let question = Question::between(src, dst);
        assert_eq!(count(&maze, &question).to_string(), expected, "{question:?}");
        let heatmap = Solver::new(&maze, &question).unwrap().heatmap().unwrap();
        assert_eq!(heatmap.through(dst).to_string(), expected, "{question:?}");
    }
}

#[test]
fn a_symmetric_maze_has_the_counts_that_a_via_cell_in_one_half_gives() {
    for seed in 0..48 {
        let (maze, question) = symmetric_case(seed);
        let length = if seed % 5 == 0 { Length::Longest } else { Length::ANY };
        let question = Question { length, ..question };
        let heatmap = Solver::new(&maze, &question).unwrap().heatmap().unwrap();
        assert_eq!(*heatmap.count(), count(&maze, &question), "seed {seed}");
        if length == Length::ANY {
            for cell in [Cell::new(2, 1), Cell::new(maze.rows() - 2, maze.cols() - 3)] {
                let via = Question { via: vec![cell], ..question.clone() };
                assert_eq!(*heatmap.through(cell), count(&maze, &via), "seed {seed}");
            }
        }
    }
}

#[test]
fn heat_is_the_count_via_the_cell_and_sums_to_the_lengths() {
    for seed in 100..130 {
        let (maze, question) = match seed {
            ..116 => case(seed),
            116..124 => symmetric_case(seed),
            124.. => near_ends_case(seed),
        };
        let solver = Solver::new(&maze, &question).unwrap();
        let (heatmap, lengths) = (solver.heatmap().unwrap(), solver.lengths().unwrap());
        let cells =
            (0..maze.rows()).flat_map(|row| (0..maze.cols()).map(move |col| Cell::new(row, col)));
        for cell in cells.clone().step_by(maze.rows() * maze.cols() / 3) {
            let via = question.via.iter().copied().chain([cell]).collect();
            assert_eq!(
                *heatmap.through(cell),
                count(&maze, &Question { via, ..question.clone() }),
                "seed {seed}"
            );
        }
        let visits: BigUint = lengths.iter().map(|(moves, paths)| paths * (moves + 1)).sum();
        assert_eq!(cells.map(|cell| heatmap.through(cell)).sum::<BigUint>(), visits, "seed {seed}");
        let longest = count(&maze, &Question { length: Length::Longest, ..question.clone() });
        assert_eq!(
            lengths.last().map(|last| last.1.clone()).unwrap_or_default(),
            longest,
            "seed {seed}"
        );
    }
}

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

/// Without the corridor, the rest of a path could wind far more than the bound lets any path.
#[test]
fn a_bound_on_length_counts_the_moves_of_a_long_corridor_in_the_heat() {
    let is_corridor = |Cell { row, col }| [50, 150].contains(&row) || col == 4 && row / 50 % 3 != 0;
    let maze = Maze::from_fn(200, 5, |cell| cell.col < 3 || is_corridor(cell));
    let mut question = Question::between(Cell::new(0, 2), Cell::new(199, 2));
    (question.via, question.length) = (vec![Cell::new(10, 2)], Length::Between(0, 203));
    let heatmap = Solver::new(&maze, &question).unwrap().heatmap().unwrap();
    assert_eq!(*heatmap.count(), count(&maze, &question));
    assert_eq!(*heatmap.through(Cell::new(100, 4)), BigUint::from(1_u8));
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

/// Sweeps this large measure their numbers, and with an odd number of rows end in slices.
#[test]
fn open_rectangles_agree_with_their_residues() {
    let modulus = BigUint::from(999_999_937_u32);
    for (rows, cols, dst) in [(15, 14, (14, 13)), (14, 14, (0, 13)), (40, 12, (31, 11))] {
        let maze = Maze::from_fn(rows, cols, |_| true);
        for cover_all in [false, true] {
            let ends = Question::between(Cell::new(0, 0), Cell::new(dst.0, dst.1));
            let question = Question { cover_all, ..ends };
            let solver = Solver::new(&maze, &question).unwrap();
            let count = solver.count().unwrap();
            assert_eq!(&count % &modulus, solver.count_modulo(&modulus).unwrap());
            assert_eq!(*solver.heatmap().unwrap().count(), count, "{rows}x{cols}");
        }
    }
}

/// Counts end in slices of one half, of both, or of one that serves for both. Heat has none.
#[test]
fn tables_made_in_slices_agree_with_whole_ones() {
    let maze = Maze::from_fn(14, 14, |_| true);
    for ends in [[(0, 0), (5, 13)], [(0, 0), (4, 12)], [(0, 0), (7, 7)], [(6, 3), (7, 10)]] {
        let [src, dst] = ends.map(|(row, col)| Cell::new(row, col));
        let question = Question::between(src, dst);
        let heatmap = Solver::new(&maze, &question).unwrap().heatmap().unwrap();
        // Paths alternate between two colours, so the heat of the others gives that of the ends.
        let cells = (0..14 * 14).map(|index| Cell::new(index / 14, index % 14));
        let colour = |cell: Cell| (cell.row + cell.col) % 2;
        let inner = cells.filter(|cell| ![src, dst].contains(cell));
        let (alike, unlike): (Vec<_>, Vec<_>) = inner.partition(|&it| colour(it) == colour(src));
        let heat =
            |cells: Vec<Cell>| cells.into_iter().map(|it| heatmap.through(it)).sum::<BigUint>();
        assert_eq!(heat(unlike) - heat(alike), count(&maze, &question), "{ends:?}");
    }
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
fn no_answer_depends_on_threads_or_memory() {
    let maze = Maze::from_fn(13, 13, |cell| cell != Cell::new(2, 5));
    let question = Question::corner_to_corner(&maze);
    let roomy = Solver::new(&maze, &question).unwrap().threads(3.try_into().unwrap());
    let answers = |solver: &Solver| {
        Ok::<_, Error>((solver.count()?, solver.heatmap()?, solver.samples(5, 9)?))
    };
    let mut budgets = (12..200).step_by(4).map(|megabytes| megabytes * 1_000_000);
    let least = budgets.find_map(|bytes| {
        answers(&roomy.clone().threads(1.try_into().unwrap()).memory(bytes)).ok()
    });
    assert_eq!(least.unwrap(), answers(&roomy).unwrap());
}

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

/// Too few paths have it for the first draws, but enough to go on rejecting the others.
#[test]
fn samples_of_an_uncommon_length_have_it_and_differ() {
    let maze = Maze::from_fn(60, 5, |_| true);
    let all = Question::corner_to_corner(&maze);
    let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
    let total = count(&maze, &all);
    let &(moves, _) = lengths.iter().find(|term| &term.1 * 200_u8 > total).unwrap();
    let question = Question { length: Length::Between(moves, moves), ..all };
    let drawn = Solver::new(&maze, &question).unwrap().samples(6, 1).unwrap();
    assert!(drawn.iter().all(|path| path.moves().len() == moves));
    assert_eq!(HashSet::<_>::from_iter(drawn.iter().map(|path| path.moves())).len(), 6);
}

#[test]
fn a_long_strip_agrees_with_its_residue() {
    for (rows, cols) in [(3000, 2), (3, 2000), (700, 5)] {
        let maze = Maze::from_fn(rows, cols, |_| true);
        let question = Question::corner_to_corner(&maze);
        let (solver, modulus) =
            (Solver::new(&maze, &question).unwrap(), BigUint::from(1_000_000_007_u32));
        assert_eq!(solver.count().unwrap() % &modulus, solver.count_modulo(&modulus).unwrap());
    }
}

/// Only the exact count has numbers long enough to be worth stretches, which are twice as wide.
#[test]
fn a_strip_that_is_swept_in_stretches_agrees_with_its_residue() {
    let maze = Maze::from_fn(40_000, 3, |cell| cell != Cell::new(cell.row / 997 * 997 + 500, 1));
    let inner_ends = Question::between(Cell::new(15_000, 1), Cell::new(27_000, 0));
    for question in [Question::corner_to_corner(&maze), inner_ends] {
        let (solver, modulus) =
            (Solver::new(&maze, &question).unwrap(), BigUint::from(1_000_003_u32));
        assert_eq!(solver.forecast().unwrap().width, 6);
        assert_eq!(solver.count().unwrap() % &modulus, solver.count_modulo(&modulus).unwrap());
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
    for ends in [[(0, 0), (0, 3)], [(2000, 1), (2001, 2)], [(1000, 0), (4000, 3)]] {
        let [src, dst] = ends.map(|(row, col)| Cell::new(row, col));
        let question = Question::between(src, dst);
        for path in Solver::new(&maze, &question).unwrap().samples(2, 1).unwrap() {
            let cells: HashSet<Cell> = path.cells().filter(|&cell| maze.is_open(cell)).collect();
            assert_eq!((cells.len(), path.cells().last()), (path.moves().len() + 1, Some(dst)));
        }
    }
}

#[test]
fn more_samples_than_memory_holds_are_refused() {
    let maze = Maze::from_fn(4, 4, |_| true);
    for moves in [Moves::ALL, Moves::ALL.without(Move::Up)] {
        let question = Question { moves, ..Question::corner_to_corner(&maze) };
        let samples = Solver::new(&maze, &question).unwrap().samples(usize::MAX, 0);
        assert!(matches!(samples, Err(Error::OverBudget { .. })));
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
    assert!(matches!(solver.paths().err(), Some(Error::OverBudget { .. })));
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
