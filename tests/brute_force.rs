//! Every answer of the library against plain enumeration, on random mazes and questions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mazepaths::{BigUint, Cell, Length, Maze, Move, Moves, Progress, Question, Solver};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

struct Case {
    maze: Maze,
    question: Question,
    /// Sorted by their letters.
    paths: Vec<(String, Vec<Cell>)>,
}

fn extend(
    maze: &Maze,
    question: &Question,
    path: &mut (String, Vec<Cell>),
    found: &mut Vec<(String, Vec<Cell>)>,
) {
    let head = path.1[path.1.len() - 1];
    if head == question.dst {
        return found.push(path.clone());
    }
    for step in maze.exits(head) & question.moves {
        if !path.1.contains(&head.after(step)) {
            path.0.push(step.letter());
            path.1.push(head.after(step));
            extend(maze, question, path, found);
            path.0.pop();
            path.1.pop();
        }
    }
}

fn enumerate(maze: &Maze, question: &Question) -> Vec<(String, Vec<Cell>)> {
    let mut paths = Vec::new();
    if maze.is_open(question.src) {
        extend(maze, question, &mut (String::new(), vec![question.src]), &mut paths);
    }
    paths.retain(|(_, cells)| {
        question.via.iter().all(|via| cells.contains(via))
            && (!question.cover_all || cells.len() == maze.open_cells())
    });
    let lengths = paths.iter().map(|path| path.0.len());
    let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
    let wanted = match question.length {
        Length::Between(least, most) => least..=most,
        Length::Shortest => shortest..=shortest,
        Length::Longest => longest..=longest,
    };
    paths.retain(|path| wanted.contains(&path.0.len()));
    paths
}

fn case(seed: u64) -> Case {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let walls = [0.0, 0.05, 0.12, 0.2][random.random_range(0..4)];
    let rows = random.random_range(1..=6);
    let cols = random.random_range(1..=(24.0 + 70.0 * walls) as usize / rows).max(rows.min(4));
    let mut maze = Maze::from_fn(rows, cols, |_| !random.random_bool(walls));
    let cell = |random: &mut ChaCha8Rng| {
        Cell::new(random.random_range(0..rows), random.random_range(0..cols))
    };
    for _ in 0..random.random_range(0..3) {
        maze.add_wall(cell(random), Move::ALL[random.random_range(0..4)]);
    }
    let mut question = Question::between(cell(random), cell(random));
    if random.random_bool(0.2) {
        question = Question::corner_to_corner(&maze);
    }
    // One half of a symmetric maze serves for both.
    if random.random_bool(0.2) {
        let is_turned = random.random_bool(0.5);
        let image = |Cell { row, col }| {
            Cell::new(if is_turned { rows - 1 - row } else { row }, cols - 1 - col)
        };
        maze = Maze::from_fn(rows, cols, |cell| maze.is_open(cell.min(image(cell))));
        question.dst = image(question.src);
    }
    if random.random_bool(0.2) {
        question.moves = Moves::ALL.filter(|_| random.random_bool(0.7)).collect();
    }
    question.via =
        (0..random.random_range(0..6_usize).saturating_sub(2)).map(|_| cell(random)).collect();
    question.cover_all = random.random_bool(0.1);
    let least = random.random_range(0..16);
    question.length = match random.random_range(0..8) {
        0 => Length::Shortest,
        1 => Length::Longest,
        2 => Length::Between(least, least + random.random_range(0..8)),
        3 => Length::Between(least, usize::MAX),
        _ => Length::ANY,
    };
    Case { paths: enumerate(&maze, &question), maze, question }
}

fn for_cases(seeds: std::ops::Range<u64>, check: impl Fn(&Case, Solver, u64)) {
    let mut with_choice = 0;
    for seed in seeds.clone() {
        let case = case(seed);
        with_choice += u64::from(case.paths.len() > 1);
        check(&case, Solver::new(&case.maze, &case.question).unwrap(), seed);
    }
    assert!(4 * with_choice > seeds.end - seeds.start, "the cases are too easy");
}

#[test]
fn counts() {
    for_cases(0..3000, |case, solver, seed| {
        let count = BigUint::from(case.paths.len());
        assert_eq!(solver.count().unwrap(), count, "seed {seed}");
        assert_eq!(solver.count_by_walking().unwrap(), count, "seed {seed}");
        let (all, limit) = (case.paths.len() as u64, seed % 5);
        assert_eq!(
            solver.count_up_to(limit).unwrap(),
            (all <= limit).then_some(all),
            "seed {seed}"
        );
        let modulus = BigUint::from([1_u32, 2, 3, 15, 97, 998_244_353][seed as usize % 6]);
        assert_eq!(solver.count_modulo(&modulus).unwrap(), count % modulus, "seed {seed}");
    });
}

#[test]
fn lengths() {
    for_cases(3000..4500, |case, solver, seed| {
        let mut counts = BTreeMap::<usize, BigUint>::new();
        case.paths.iter().for_each(|path| *counts.entry(path.0.len()).or_default() += 1_u8);
        assert_eq!(solver.lengths().unwrap(), Vec::from_iter(counts), "seed {seed}");
    });
}

#[test]
fn heatmaps() {
    for_cases(4500..6000, |case, solver, seed| {
        let (heatmap, cols) = (solver.heatmap().unwrap(), case.maze.cols());
        let rounded = solver.rounded_heatmap().unwrap();
        assert_eq!(*rounded.count(), case.paths.len().into(), "seed {seed}");
        for cell in (0..case.maze.rows() * cols).map(|index| Cell::new(index / cols, index % cols))
        {
            let through = case.paths.iter().filter(|path| path.1.contains(&cell)).count();
            assert_eq!(*heatmap.through(cell), through.into(), "seed {seed}, cell {cell}");
            let error = rounded.share(cell) * case.paths.len() as f64 - through as f64;
            assert!(error.abs() <= 1e-6 * through as f64, "seed {seed}, cell {cell}");
        }
    });
}

#[test]
fn listings_and_cell_sets() {
    for_cases(6000..7000, |case, solver, seed| {
        let listed = solver.paths().unwrap().map(|path| path.unwrap().to_string());
        assert!(listed.eq(case.paths.iter().map(|path| path.0.clone())), "seed {seed}");
        let sets: BTreeSet<BTreeSet<&Cell>> =
            case.paths.iter().map(|path| path.1.iter().collect()).collect();
        let distinct = solver.paths().unwrap().distinct_cells().map(Result::unwrap);
        assert_eq!(distinct.count(), sets.len(), "seed {seed}");
    });
}

/// Only in mazes this large does the walker get lost for long enough to ask for counts.
#[test]
fn listings_that_counts_steer() {
    let mut steered = 0;
    for seed in 0..40 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let maze = Maze::from_fn(6, 6, |_| !random.random_bool(0.02));
        let mut cell = || Cell::new(random.random_range(0..6), random.random_range(0..6));
        let ends = Question::between(cell(), cell());
        let via = (0..3 + seed % 4).map(|_| cell()).collect();
        let lengths = [Length::Longest, Length::Between(32, 40), Length::Between(29, 32)];
        let question = Question { via, length: lengths[seed as usize % 3], ..ends };
        let counted = AtomicBool::new(false);
        let hook = |progress: Progress| {
            counted.fetch_or(progress.forecast.is_some(), Relaxed);
            ControlFlow::Continue(())
        };
        let paths = Solver::new(&maze, &question).unwrap().watch(&hook).paths().unwrap();
        counted.store(false, Relaxed);
        let expected = enumerate(&maze, &question).into_iter().map(|path| path.0);
        assert!(paths.map(|path| path.unwrap().to_string()).eq(expected), "seed {seed}");
        steered += usize::from(counted.load(Relaxed));
    }
    assert!(steered >= 5, "only {steered} listings asked for a count");
}

#[test]
fn samples_fit_the_question_and_pass_a_chi_square_test() {
    for_cases(7000..7600, |case, solver, seed| {
        let kinds = case.paths.len();
        let draws = if kinds <= 200 { 20 * kinds.max(1) } else { 100 };
        let mut drawn = vec![0.0; kinds];
        for path in solver.samples(draws, seed).unwrap() {
            let place = case.paths.binary_search_by_key(&&path.to_string(), |path| &path.0);
            drawn[place.unwrap_or_else(|_| panic!("seed {seed}: {path} does not fit"))] += 1.0;
        }
        assert_eq!(drawn.iter().sum::<f64>(), if kinds == 0 { 0.0 } else { draws as f64 });
        if (2..=200).contains(&kinds) {
            let statistic: f64 =
                drawn.iter().map(|times| (times - 20.0) * (times - 20.0) / 20.0).sum();
            // Laurent and Massart's bound, which fair draws pass but for a chance of e⁻¹⁰.
            let freedom = (kinds - 1) as f64;
            assert!(statistic < freedom + 2.0 * (10.0 * freedom).sqrt() + 20.0, "seed {seed}");
        }
    });
}
