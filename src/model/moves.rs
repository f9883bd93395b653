//! The four moves, and sets of them.

/// One step to a neighbouring cell. Moves sort by their letters: `D` < `L` < `R` < `U`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// To the next row.
    Down,
    /// To the previous column.
    Left,
    /// To the next column.
    Right,
    /// To the previous row.
    Up,
}

impl Move {
    /// Every move, in sorted order.
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    pub(crate) const CLOCKWISE: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// `D`, `L`, `R` or `U`.
    pub const fn letter(self) -> char {
        b"DLRU"[self as usize] as char
    }

    /// The move that undoes this one.
    pub const fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// What the move adds to the row and to the column.
    pub const fn offset(self) -> (isize, isize) {
        [(1, 0), (0, -1), (0, 1), (-1, 0)][self as usize]
    }

    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A set of moves. As an iterator, it yields them in sorted order.
///
/// ```
/// use mazepaths::{Move, Moves};
///
/// let classic = Moves::from_iter([Move::Right, Move::Down]);
/// assert!(classic.contains(Move::Down) && !classic.contains(Move::Up));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moves(u8);

impl Moves {
    /// All four moves.
    pub const ALL: Self = Self(0b1111);
    /// No move.
    pub const NONE: Self = Self(0);

    /// Whether `step` is in the set.
    pub const fn contains(self, step: Move) -> bool {
        self.0 & step.bit() != 0
    }

    /// The set with `step` in it.
    pub const fn with(self, step: Move) -> Self {
        Self(self.0 | step.bit())
    }

    /// The set with `step` left out.
    pub const fn without(self, step: Move) -> Self {
        Self(self.0 & !step.bit())
    }

    /// The set in the low four bits of `bits`.
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits & Self::ALL.0)
    }

    pub(crate) const fn bits(self) -> u8 {
        self.0
    }
}

impl std::ops::BitAnd for Moves {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(steps: I) -> Self {
        steps.into_iter().fold(Self::NONE, Self::with)
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        // Unlike a look-up in `Move::ALL`, this compiles to nothing.
        let first = match self.0.trailing_zeros() {
            0 => Move::Down,
            1 => Move::Left,
            2 => Move::Right,
            3 => Move::Up,
            _ => return None,
        };
        self.0 &= self.0 - 1;
        Some(first)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Moves {}
