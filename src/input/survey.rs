//! Simple looks at a maze: its border, and what can be reached.

use std::collections::VecDeque;

use crate::model::{Cell, Maze};

/// The cells of the border, in reading order.
pub fn border(maze: &Maze) -> impl Iterator<Item = Cell> {
    let (rows, cols) = (maze.rows(), maze.cols());
    (0..rows).flat_map(move |row| {
        let step = if row == 0 || row == rows - 1 { 1 } else { (cols - 1).max(1) };
        (0..cols).step_by(step).map(move |col| Cell::new(row, col))
    })
}

/// The indices of the open cells that `start` leads to, itself included, nearest first.
pub fn region(maze: &Maze, start: Cell) -> impl Iterator<Item = usize> {
    let mut seen = vec![0_u64; maze.area().div_ceil(64)];
    let mut is_new = move |index: &usize| {
        let (word, bit) = (&mut seen[index / 64], 1 << (index % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    let first = maze.is_open(start).then(|| maze.index(start)).filter(&mut is_new);
    let mut queue = VecDeque::from_iter(first);
    std::iter::from_fn(move || {
        let index = queue.pop_front()?;
        queue.extend(maze.exits_at(index).map(|step| maze.step(index, step)).filter(&mut is_new));
        Some(index)
    })
}

pub fn connects(maze: &Maze, src: Cell, dst: Cell) -> bool {
    maze.is_open(dst) && region(maze, src).any(|index| index == maze.index(dst))
}
