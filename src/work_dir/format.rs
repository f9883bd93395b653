//! Version 1 of the part files, as docs/large-jobs.md promises it. A change needs a new version.

use std::fmt::Write;

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use crate::model::{Length, Maze, Move, Question};

/// Tells a maze and a question from all others, however the maze was drawn or the question spelt.
pub(super) struct Fingerprint(String);

impl Fingerprint {
    pub(super) fn of(maze: &Maze, question: &Question) -> Self {
        let Question { src, dst, moves, via, cover_all, length } = question;
        let moves: String = moves.map(Move::letter).collect();
        let length = match *length {
            Length::Between(least, usize::MAX) => format!("{least}.."),
            Length::Between(least, most) => format!("{least}..{most}"),
            Length::Shortest => "shortest".to_owned(),
            Length::Longest => "longest".to_owned(),
        };
        let mut via = via.clone();
        via.sort_unstable();
        via.dedup();
        let via: String = via.iter().map(|cell| format!(" {cell}")).collect();
        let (rows, cols) = (maze.rows(), maze.cols());
        let mut hash = Sha256::new_with_prefix(format!(
            "{rows} {cols} {src} {dst} {moves} {length} {cover_all}{via}\n"
        ));
        let digit = |cell| {
            let leads = |step| u8::from(maze.exits_at(cell).contains(step));
            b'0' + u8::from(maze.is_open_at(cell)) + 2 * leads(Move::Right) + 4 * leads(Move::Down)
        };
        for row in 0..rows {
            hash.update((row * cols..(row + 1) * cols).map(digit).collect::<Vec<_>>());
        }
        Self(hexadecimal(hash))
    }

    pub(super) fn file_name(&self, primes: &[u32]) -> String {
        format!("{}-{}x{}.part", &self.0[..16], primes[0], primes.len())
    }

    /// The file which says that the count is `residue` modulo the product of `primes`.
    pub(super) fn write(&self, primes: &[u32], residue: &BigUint) -> String {
        let primes: String = primes.iter().map(|prime| format!(" {prime}")).collect();
        let body = format!(
            "mazepaths part 1\nfingerprint {}\nprimes{primes}\nresidue {residue}\n",
            self.0
        );
        let checksum = hexadecimal(Sha256::new_with_prefix(&body));
        format!("{body}checksum {checksum}\n")
    }

    /// The residue, if the file is byte for byte what [`Fingerprint::write`] makes of it.
    pub(super) fn read(&self, primes: &[u32], file: &[u8]) -> Option<BigUint> {
        let text = str::from_utf8(file).ok()?;
        let residue = text.lines().find_map(|line| line.strip_prefix("residue "))?.parse().ok()?;
        (self.write(primes, &residue) == text).then_some(residue)
    }
}

fn hexadecimal(hash: Sha256) -> String {
    hash.finalize().iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::model::{Cell, Moves};

    const PRIMES: [u32; 1] = [1_073_479_681];

    /// Of an open 10×10, from corner to corner.
    const PART: &str = "\
mazepaths part 1
fingerprint 29b9f1db2c1d86d0c53e4bc5d10177903ea587a76ccf814e72f96c22ad005e89
primes 1073479681
residue 997479907
checksum c36acba2d0bd847d9cd13bc4671dab321454190413b928c2c55bc650e244d78f
";

    fn read(file: &[u8]) -> Option<BigUint> {
        let maze = Maze::from_fn(10, 10, |_| true);
        Fingerprint::of(&maze, &Question::corner_to_corner(&maze)).read(&PRIMES, file)
    }

    #[test]
    fn a_part_of_version_1_is_read() {
        let count = BigUint::from(41_044_208_702_632_496_804_u128);
        assert_eq!(read(PART.as_bytes()), Some(count % PRIMES[0]));
    }

    #[test]
    fn a_part_that_is_cut_short_or_has_any_bit_flipped_is_not_read() {
        for bit in 0..8 * PART.len() {
            let mut file = PART.as_bytes().to_vec();
            assert_eq!(read(&file[..bit / 8]), None);
            file[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(read(&file), None);
        }
    }

    #[test]
    fn all_that_can_change_a_count_changes_the_fingerprint() {
        let (middle, side) = (Cell::new(1, 1), Cell::new(0, 1));
        let open = Maze::from_fn(3, 4, |_| true);
        let plain = Question::between(Cell::new(0, 0), Cell::new(2, 2));
        let mut mazes = vec![open; 3];
        mazes[1].add_wall(middle, Move::Up);
        mazes[2].add_wall(middle, Move::Left);
        mazes.extend([Maze::from_fn(4, 3, |_| true), Maze::from_fn(3, 4, |cell| cell != middle)]);
        let questions = [
            Question { src: side, ..plain.clone() },
            Question { dst: side, ..plain.clone() },
            Question { moves: Moves::ALL.without(Move::Up), ..plain.clone() },
            Question { via: vec![side], ..plain.clone() },
            Question { cover_all: true, ..plain.clone() },
            Question { length: Length::Shortest, ..plain.clone() },
            Question { length: Length::Longest, ..plain.clone() },
            Question { length: Length::Between(0, 6), ..plain.clone() },
            Question { length: Length::Between(6, 6), ..plain.clone() },
            plain,
        ];
        let mut seen = HashSet::new();
        for maze in &mazes {
            assert!(
                questions.iter().all(|question| seen.insert(Fingerprint::of(maze, question).0))
            );
        }
    }
}
