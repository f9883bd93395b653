//! How large a count can be. Only integers are used, so that every machine finds the same bound.

use rustc_hash::FxHashMap;

use crate::acyclic::Acyclic;
use crate::census::{Measure, bits_of_length};
use crate::error::Result;
use crate::model::{Cell, Length, Maze, Move, Moves, Question};
use crate::reduce::Reduction;
use crate::resources::Resources;

/// The count is at most 2 to this power.
pub(crate) fn count_bits(maze: &Maze, question: &Question, resources: &Resources) -> Result<usize> {
    let bits = if !Acyclic::applies(question) {
        // Any two paths differ by a sum of independent cycles.
        Reduction::new(maze, question, Measure::Count, resources)?.loops()
    } else if question.moves == Moves::ALL {
        shortest_bits(maze, question, resources)?
    } else {
        one_way_bits(maze, question)
    };
    Ok(match question.length {
        Length::Between(_, most) => bits.min(bits_of_length(most)),
        Length::Shortest | Length::Longest => bits,
    })
}

/// A move that cannot be undone leaves each line once, and a path is known by where it does.
fn one_way_bits(maze: &Maze, &Question { src, dst, moves, .. }: &Question) -> usize {
    let mut one_way = moves.filter(|step| !moves.contains(step.opposite()));
    let Some(onward) = one_way.next() else { return 0 };
    let (lines, width, cell): (_, _, fn(usize, usize) -> Cell) = match onward {
        Move::Down | Move::Up => ([src.row, dst.row], maze.cols(), Cell::new),
        _ => ([src.col, dst.col], maze.rows(), |line, place| Cell::new(place, line)),
    };
    let gates = |line| (0..width).filter(|&at| maze.exits(cell(line, at)).contains(onward)).count();
    let lines = lines[0].min(lines[1])..=lines[0].max(lines[1]);
    let bits: usize = lines.map(|line| gates(line).next_power_of_two().ilog2() as usize).sum();
    match one_way.next() {
        // With two such moves, each step is one of two and comes nearer.
        Some(_) => bits.min(src.row.abs_diff(dst.row) + src.col.abs_diff(dst.col)),
        None => bits,
    }
}

/// Counts the shortest paths layer by layer, rounding up to keep each number within a word.
fn shortest_bits(maze: &Maze, question: &Question, resources: &Resources) -> Result<usize> {
    let mut behind = FxHashMap::default();
    let mut layer = FxHashMap::from_iter([(maze.index(question.src), 1_u64)]);
    let mut dropped_bits = 0;
    while let Some(&most) = layer.values().max() {
        resources.check()?;
        if let Some(&paths) = layer.get(&maze.index(question.dst)) {
            return Ok(dropped_bits + paths.bit_width() as usize);
        }
        let excess = most.bit_width().saturating_sub(60);
        dropped_bits += excess as usize;
        let mut ahead = FxHashMap::default();
        for (&cell, paths) in &layer {
            let neighbours = maze.exits_at(cell).map(|exit| maze.step(cell, exit));
            // In a grid, no two cells of a layer are neighbours.
            for next in neighbours.filter(|next| !behind.contains_key(next)) {
                *ahead.entry(next).or_default() += paths.div_ceil(1 << excess);
            }
        }
        (behind, layer) = (layer, ahead);
    }
    Ok(0)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Solver;

    fn bound_and_count(maze: &Maze, question: &Question) -> (usize, BigUint) {
        let bits = count_bits(maze, question, &Resources::default()).unwrap();
        (bits, Solver::new(maze, question).unwrap().count().unwrap())
    }

    #[test]
    fn no_count_exceeds_its_bound() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let (rows, cols) = (random.random_range(1..7), random.random_range(1..7));
            let maze = Maze::from_fn(rows, cols, |_| random.random_bool(0.9));
            let [src, dst] = [(); 2].map(|()| maze.cell(random.random_range(0..maze.area())));
            let moves = Move::ALL.into_iter().filter(|_| random.random_bool(0.75)).collect();
            let few = Length::Between(0, random.random_range(0..12));
            for length in [Length::ANY, Length::Shortest, Length::Longest, few] {
                let question = Question { moves, length, ..Question::between(src, dst) };
                let (bits, count) = bound_and_count(&maze, &question);
                assert!(count <= BigUint::from(1_u8) << bits, "{maze:?} {question:?}");
            }
        }
    }

    #[test]
    fn bounds_are_close_on_an_open_square() {
        let maze = Maze::from_fn(120, 120, |_| true);
        let all = Question::corner_to_corner(&maze);
        let three = Moves::ALL.without(Move::Up);
        for question in [
            Question { length: Length::Shortest, ..all.clone() },
            Question { moves: three.without(Move::Left), ..all.clone() },
            Question { moves: three, ..all },
        ] {
            let (bits, count) = bound_and_count(&maze, &question);
            assert!(
                (count.bits()..count.bits() * 11 / 10).contains(&(bits as u64)),
                "{question:?}"
            );
        }
    }
}
