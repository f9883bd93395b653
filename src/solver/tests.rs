//! Every vector level that this processor has must give the same answers.

use fearless_simd::Level;

use super::*;
use crate::model::Move;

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
            let solver = Solver { level, ..Solver::new(&maze, question).unwrap() };
            assert_eq!(solver.count().unwrap().to_string(), *count, "{level:?}");
            assert_eq!(solver.heatmap().unwrap().count().to_string(), *count, "{level:?}");
        }
    }
}

#[test]
fn every_vector_level_agrees_on_a_maze() {
    let maze = Maze::from_fn(22, 22, |cell| (cell.row * 7 + cell.col * cell.col * 3) % 11 > 1);
    let question = Question::between(Cell::new(1, 0), Cell::new(12, 10));
    let answers = |level| {
        let solver = Solver { level, ..Solver::new(&maze, &question).unwrap() };
        (solver.count().unwrap(), solver.samples(3, 1).unwrap())
    };
    let best = answers(Level::new());
    assert!(best.0.bits() > 100);
    levels().into_iter().for_each(|level| assert_eq!(answers(level), best, "{level:?}"));
}
