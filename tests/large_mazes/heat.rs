//! Heat maps.

use mazepaths::{BigUint, Cell, Length, Maze, Question, Solver};

use crate::{case, cells, count, long_case, near_ends_case, symmetric_case};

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
        let cells = cells(&maze);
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
        assert_eq!(lengths.last().map_or_default(|last| last.1.clone()), longest, "seed {seed}");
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
fn heat_under_a_range_is_the_count_via_the_cell_and_sums_to_its_lengths() {
    for seed in 0..24 {
        let (maze, all) = if seed < 16 { long_case(seed) } else { symmetric_case(4 * seed) };
        let lengths = Solver::new(&maze, &all).unwrap().lengths().unwrap();
        let (middle, end) = (lengths.len() / 2, lengths.len());
        let ranges = [0..4, middle..middle + 1, 2..middle, end - 4..end];
        let wanted = &lengths[ranges[seed as usize / 4 % 4].clone()];
        let length = Length::Between(wanted[0].0, wanted[wanted.len() - 1].0);
        let question = Question { length, ..all };
        let threads = (1 + seed as usize % 3).try_into().unwrap();
        let heatmap = Solver::new(&maze, &question).unwrap().threads(threads).heatmap().unwrap();
        let visits: BigUint = wanted.iter().map(|(moves, paths)| paths * (moves + 1)).sum();
        let heat: BigUint = cells(&maze).map(|cell| heatmap.through(cell)).sum();
        assert_eq!(heat, visits, "seed {seed}");
        for cell in [Cell::new(3, 2), Cell::new(maze.rows() * 2 / 3, 0)] {
            let via = Question { via: [&question.via[..], &[cell]].concat(), ..question.clone() };
            assert_eq!(*heatmap.through(cell), count(&maze, &via), "seed {seed}");
        }
    }
}
