//! Builds a maze from its name. The same name always gives the same maze, with connected corners.
//!
//! Each draw from the generator, and their order, is part of what a name means: changing one
//! makes new figures incomparable with old ones.

use anyhow::{Result, bail};
use rand_mt::Mt;

use super::grid::{Cell, Grid, OPEN, WALL};

/// Right, down, left, up.
const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const DOOR_CHANCE: f64 = 0.8;

impl Grid {
    pub fn named(name: &str) -> Result<Grid> {
        let mut words = name.split(' ');
        let family = words.next().unwrap_or_default();
        let numbers: Vec<usize> = words.map(str::parse).collect::<Result<_, _>>()?;
        Ok(match (family, numbers.as_slice()) {
            ("open", &[rows, cols]) => Grid::filled(rows, cols, OPEN),
            ("chain", &[loops]) => chain(loops),
            ("scatter", &[rows, cols, percent, seed]) => {
                first_connected(Random::new(seed)?, |random| scatter(rows, cols, percent, random))
            }
            ("braid", &[rows, cols, loops, seed]) if rows % 2 == 1 && cols % 2 == 1 => {
                braid(rows, cols, loops, &mut Random::new(seed)?)
            }
            ("rooms", &[rows, cols, side, seed])
                if rows % (side + 1) == side && cols % (side + 1) == side =>
            {
                first_connected(Random::new(seed)?, |random| rooms(rows, cols, side, random))
            }
            _ => bail!("no maze is named `{name}`"),
        })
    }
}

/// The stream of Python's `random.Random(seed).random()`, so a script can rebuild any maze.
struct Random(Mt);

impl Random {
    fn new(seed: usize) -> Result<Self> {
        Ok(Self(Mt::new_with_key([u32::try_from(seed)?])))
    }

    fn fraction(&mut self) -> f64 {
        let (high, low) = (self.0.next_u32() >> 5, self.0.next_u32() >> 6);
        (u64::from(high) << 26 | u64::from(low)) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.fraction() * bound as f64) as usize
    }
}

/// Squares of four cells along a corridor. Each doubles the count.
fn chain(loops: usize) -> Grid {
    let mut grid = Grid::filled(2, 3 * loops - 1, OPEN);
    (1..loops).for_each(|gap| grid.set((1, 3 * gap - 1), WALL));
    grid
}

fn scatter(rows: usize, cols: usize, percent: usize, random: &mut Random) -> Grid {
    let mut draw = |_| if random.fraction() * 100.0 < percent as f64 { WALL } else { OPEN };
    let mut grid = Grid { rows, cols, cells: (0..rows * cols).map(&mut draw).collect() };
    grid.corners().into_iter().for_each(|corner| grid.set(corner, OPEN));
    grid
}

/// A depth-first maze on the even rows and columns, with `loops` further walls knocked out.
fn braid(rows: usize, cols: usize, loops: usize, random: &mut Random) -> Grid {
    let mut grid = Grid::filled(rows, cols, WALL);
    grid.set((0, 0), OPEN);
    let mut trail = vec![(0, 0)];
    while let Some(&here) = trail.last() {
        let unvisited: Vec<Cell> =
            around(here, 2).filter(|&cell| grid.contains(cell) && !grid.is_open(cell)).collect();
        if unvisited.is_empty() {
            trail.pop();
            continue;
        }
        let next = unvisited[random.below(unvisited.len())];
        grid.set((here.0.midpoint(next.0), here.1.midpoint(next.1)), OPEN);
        grid.set(next, OPEN);
        trail.push(next);
    }

    let mut loops_left = loops.min((rows / 2) * (cols / 2));
    while loops_left > 0 {
        let (row, col) = (random.below(rows), random.below(cols));
        if (row + col) % 2 == 1 && !grid.is_open((row, col)) {
            grid.set((row, col), OPEN);
            loops_left -= 1;
        }
    }
    grid
}

/// Open squares, most of them with a door to the right and one below.
fn rooms(rows: usize, cols: usize, side: usize, random: &mut Random) -> Grid {
    let mut grid = Grid::filled(rows, cols, WALL);
    for top in (0..rows).step_by(side + 1) {
        for left in (0..cols).step_by(side + 1) {
            for row in top..top + side {
                (left..left + side).for_each(|col| grid.set((row, col), OPEN));
            }
            if left + side < cols && random.fraction() < DOOR_CHANCE {
                grid.set((top + random.below(side), left + side), OPEN);
            }
            if top + side < rows && random.fraction() < DOOR_CHANCE {
                grid.set((top + side, left + random.below(side)), OPEN);
            }
        }
    }
    grid
}

fn first_connected(mut random: Random, draw: impl Fn(&mut Random) -> Grid) -> Grid {
    loop {
        let grid = draw(&mut random);
        if corners_connect(grid.clone()) {
            return grid;
        }
    }
}

/// Walls up all that the first corner reaches, and looks at the other.
fn corners_connect(mut grid: Grid) -> bool {
    let [first, last] = grid.corners();
    let mut pending = vec![first];
    while let Some(cell) = pending.pop() {
        if grid.is_open(cell) {
            grid.set(cell, WALL);
            pending.extend(around(cell, 1));
        }
    }
    !grid.is_open(last)
}

fn around((row, col): Cell, distance: isize) -> impl Iterator<Item = Cell> {
    STEPS.into_iter().filter_map(move |(down, right)| {
        Some((row.checked_add_signed(down * distance)?, col.checked_add_signed(right * distance)?))
    })
}
