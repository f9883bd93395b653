//! What only the crate can ask: every vector level, and every rank.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Mutex;

use fearless_simd::Level;

use super::Solver;
use super::way::Way;
use crate::census::{Census, Rank, Reach};
use crate::model::{Cell, Length, Maze, Move, Question};
use crate::oracle;
use crate::resources::Progress;

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [Some(Level::baseline())];
    lower.into_iter().flatten().chain([best]).collect()
}

fn solver_at<'a>(level: Level, maze: &'a Maze, question: &'a Question) -> Solver<'a> {
    let mut solver = Solver::new(maze, question).unwrap();
    solver.resources.level = Some(level);
    solver
}

#[test]
fn every_vector_level_gives_the_published_counts() {
    let maze = Maze::from_fn(11, 11, |_| true);
    let all = Question::corner_to_corner(&maze);
    let longest = Question { length: Length::Longest, ..all.clone() };
    let classic =
        Question { moves: [Move::Right, Move::Down].into_iter().collect(), ..all.clone() };
    // OEIS A007764, A121788 and A000984.
    let counts =
        [(all, "1568758030464750013214100"), (longest, "1445778936756068"), (classic, "184756")];
    for level in levels() {
        for (question, count) in &counts {
            let solver = solver_at(level, &maze, question);
            assert_eq!(solver.count().unwrap().to_string(), *count, "{level:?}");
            assert_eq!(solver.heatmap().unwrap().count().to_string(), *count, "{level:?}");
            assert_eq!(solver.rounded_heatmap().unwrap().count().to_string(), *count, "{level:?}");
        }
    }
}

#[test]
fn every_vector_level_agrees_on_a_maze() {
    let maze = Maze::from_fn(22, 22, |cell| (cell.row * 7 + cell.col * cell.col * 3) % 11 > 1);
    let question = Question::between(Cell::new(1, 0), Cell::new(12, 10));
    let answers = |level| {
        let solver = solver_at(level, &maze, &question);
        (solver.count().unwrap(), solver.samples(3, 1).unwrap())
    };
    let best = answers(Level::new());
    assert!(best.0.bits() > 100);
    levels().into_iter().for_each(|level| assert_eq!(answers(level), best, "{level:?}"));
}

#[test]
fn every_vector_level_agrees_on_the_lengths_of_a_strip() {
    let maze = Maze::from_fn(80, 5, |cell| (cell.row * 7 + cell.col * 3) % 23 != 1);
    let question = Question::corner_to_corner(&maze);
    let lengths = |level| solver_at(level, &maze, &question).lengths().unwrap();
    let best = lengths(Level::new());
    assert!(best[best.len() / 2].1.bits() > 100);
    levels().into_iter().for_each(|level| assert_eq!(lengths(level), best, "{level:?}"));
}

#[test]
fn the_ranks_of_a_total_name_each_path_once() {
    for (rows, cols) in [(4, 4), (5, 4), (4, 5), (5, 5), (3, 7)] {
        let maze = Maze::from_fn(rows, cols, |_| true);
        let turned = |src: Cell| Cell::new(rows - 1 - src.row, cols - 1 - src.col);
        let mirrored = |src: Cell| Cell::new(src.row, cols - 1 - src.col);
        let sources = [Cell::new(0, 0), Cell::new(1, 1)].into_iter();
        let ends = sources
            .flat_map(|src| [turned(src), mirrored(src), Cell::new(2, 3)].map(|dst| (src, dst)));
        for (src, dst) in ends {
            for length in [Length::ANY, Length::Longest, Length::Between(0, 12)] {
                let question = Question { length, ..Question::between(src, dst) };
                let solver = Solver::new(&maze, &question).unwrap();
                let pick_all = |census: &dyn Census| {
                    let total = census.total()?;
                    let count = usize::try_from(total.count()).unwrap();
                    census.pick((0..count).map(|index| total.rank(index.into())).collect())
                };
                let mut picked =
                    Way::usual(&solver).with_census(solver.measure(), &[], pick_all).unwrap();
                picked.sort();
                assert!(picked == oracle::paths(&maze, &question), "{rows}x{cols} {question:?}");
            }
        }
    }
}

/// Their tables climb several rungs, and some are trimmed.
#[test]
fn ranks_in_one_length_of_a_strip_name_different_paths_of_that_length() {
    for (rows, cols) in [(60, 4), (50, 6), (90, 3)] {
        let maze =
            Maze::from_fn(rows, cols, |cell| cols == 4 || (cell.row * 7 + cell.col * 3) % 29 != 2);
        let all = Question::between(Cell::new(1, 1), Cell::new(rows - 1, 1));
        let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
        let last = lengths.len() - 1;
        let reach = Reach::new(lengths[0].0, lengths[last].0);
        for (length, count) in [3, last / 5, last / 2, last - 2].map(|place| &lengths[place]) {
            let question = Question { length: Length::Between(*length, *length), ..all.clone() };
            let solver = Solver::new(&maze, &question).unwrap();
            let spread = (0..=100_u8).map(|step| (count - 2_u8) * step / 100_u8);
            let indices = BTreeSet::from_iter(spread.flat_map(|index| [&index + 1_u8, index]));
            let ranks = indices.iter().map(|it| Rank { length: *length, index: it.clone() });
            let paths = Way { reach, ..Way::usual(&solver) }
                .with_census(solver.measure(), &[], |census| census.pick(ranks.collect()))
                .unwrap();
            for path in &paths {
                let cells = BTreeSet::from_iter(path.cells().filter(|&cell| maze.is_open(cell)));
                assert_eq!([cells.len(), path.moves.len()], [length + 1, *length]);
                assert_eq!(path.cells().last(), Some(all.dst));
            }
            assert_eq!(BTreeSet::from_iter(paths).len(), indices.len(), "{cols} wide, {length}");
        }
    }
}

#[test]
fn progress_never_steps_back() {
    // Two rooms with a door between them are two cores.
    let maze = Maze::from_fn(9, 19, |cell| cell.col != 9 || cell.row == 4);
    let all = Question::corner_to_corner(&maze);
    let some = Question { length: Length::Between(40, 60), ..all.clone() };
    type Job = fn(Solver) -> bool;
    let jobs: [(_, Job); 6] = [
        (&all, |solver| solver.rounded_heatmap().is_ok()),
        (&all, |solver| solver.heatmap().is_ok()),
        (&all, |solver| solver.samples(10, 1).is_ok()),
        (&all, |solver| solver.lengths().is_ok()),
        (&some, |solver| solver.count().is_ok()),
        (&all, |solver| solver.memory(20_000_000).samples(5000, 1).is_ok()),
    ];
    for (index, (question, job)) in jobs.into_iter().enumerate() {
        let seen = Mutex::new(Vec::new());
        let hook = |progress: Progress| {
            seen.lock().unwrap().push(progress.done);
            ControlFlow::Continue(())
        };
        assert!(job(Solver::new(&maze, question).unwrap().threads(NonZeroUsize::MIN).watch(&hook)));
        let seen = seen.into_inner().unwrap();
        assert!(seen.is_sorted() && seen[seen.len() - 1] > 0.9, "job {index}: {:?}", seen.last());
    }
}
