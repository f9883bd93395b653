//! Where a picture has characters other than white space.

use super::lines::{columns, is_blank};
use crate::input::options::ReadOptions;

/// Ranges leave out their ends.
#[derive(Default)]
pub struct Ink {
    pub top: usize,
    pub bottom: usize,
    pub left: usize,
    pub right: usize,
    /// The lines that have any.
    pub lines: usize,
    /// Whether some of it is neither wall nor mark.
    pub has_floor: bool,
    /// How much of it is in the even columns and in the odd ones, until both have some.
    by_parity: [usize; 2],
    /// Whether any two stand with one column between them.
    has_neighbours: bool,
}

impl Ink {
    pub fn of<'t>(lines: impl Iterator<Item = &'t str>, options: &ReadOptions) -> Self {
        let mut ink = Self { top: usize::MAX, left: usize::MAX, ..Self::default() };
        let mut is_judged = vec![false; char::MAX as usize + 1];
        let mut is_new_floor = |char: char| {
            !std::mem::replace(&mut is_judged[char as usize], true)
                && !char.is_whitespace()
                && options.may_be_floor(&char.to_string())
        };
        for (number, line) in lines.enumerate().filter(|(_, line)| !is_blank(line)) {
            (ink.top, ink.bottom, ink.lines) = (ink.top.min(number), number + 1, ink.lines + 1);
            ink.add_columns(&columns(line.trim_end()));
            ink.has_floor = ink.has_floor || line.chars().any(&mut is_new_floor);
        }
        (ink.top, ink.left) = (ink.top.min(ink.bottom), ink.left.min(ink.right));
        ink
    }

    fn add_columns(&mut self, line: &[u8]) {
        self.left = self.left.min(line.len() - line.trim_ascii_start().len());
        self.right = self.right.max(line.len());
        if self.by_parity.contains(&0) {
            for (parity, count) in self.by_parity.iter_mut().enumerate() {
                *count += line.iter().skip(parity).step_by(2).filter(|&&byte| is_ink(byte)).count();
            }
            self.has_neighbours = self.has_neighbours
                || line.windows(3).any(|three| is_ink(three[0]) && is_ink(three[2]));
        }
    }

    pub fn is_in_even_columns(&self) -> bool {
        self.by_parity[1] == 0
    }

    /// The columns from one cell to the next, to judge by the ink alone.
    pub fn step(&self) -> usize {
        if self.by_parity.contains(&0) && self.has_neighbours { 2 } else { 1 }
    }

    /// Whether there is too much of it in the even columns to have missed the odd ones by chance.
    pub fn is_surely_spaced(&self) -> bool {
        self.step() == 2 && self.by_parity[0] >= 8 && self.right >= 7
    }

    /// Whether it goes round the picture, but for a doorway or two. No line of `lines` is blank.
    pub fn is_walled_in<'t>(&self, lines: impl Iterator<Item = &'t str>) -> bool {
        let (rows, step) = (self.lines, self.step());
        let cols = (self.right - self.left).div_ceil(step);
        if rows < 3 || cols < 3 {
            return false;
        }
        let walls = lines.map(columns).enumerate().map(|(row, line)| {
            let edges = (0..cols).step_by(if row == 0 || row == rows - 1 { 1 } else { cols - 1 });
            edges.filter_map(|col| line.get(self.left + col * step)).filter(|&&b| is_ink(b)).count()
        });
        let border = 2 * (rows + cols) - 4;
        border - walls.sum::<usize>() <= (border / 4).min(4)
    }
}

fn is_ink(byte: u8) -> bool {
    !byte.is_ascii_whitespace()
}
