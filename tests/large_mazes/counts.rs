//! Plain counts.

use mazepaths::{BigUint, Cell, Length, Maze, Question, Solver};

use crate::{case, count, symmetric_case};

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
