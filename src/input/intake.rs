//! Takes in the bytes, and refuses too many of them without holding them all.
//!
//! A pipe cannot be measured beforehand, and a maze within the limit may be a gigabyte long. But so
//! long a maze is rows of 0 and 1, all laid out alike, and those can wait at one bit a byte until
//! the end of the input shows that they are worth unpacking.

use std::io::Read;

use super::error::Problem;
use crate::model::Maze;

/// The most memory that the input may take before its end is seen.
const MAX_HELD_BYTES: usize = 256 << 20;
/// Input up to this length is simply kept. It is long enough to hold some rows of any real maze.
const HEAD_BYTES: usize = 1 << 20;
/// Short enough for a block, its pattern and its bits to stay in the cache together.
const BLOCK_BYTES: usize = 1 << 16;

pub fn take_in(mut input: impl Read) -> Result<Vec<u8>, Problem> {
    let mut append = |bytes: &mut Vec<u8>, most: usize| {
        input.by_ref().take(most as u64).read_to_end(bytes).map(|count| count == most)
    };
    let mut head = Vec::new();
    if !append(&mut head, HEAD_BYTES)? {
        return Ok(head);
    }
    let mut packed = PackedBlocks::continuing(&head);
    let mut rest = Vec::with_capacity(packed.pattern.len());
    let mut more = true;
    while !packed.pattern.is_empty() {
        more = append(&mut rest, packed.pattern.len())?;
        if !more || !packed.push(&rest) {
            break;
        }
        rest.clear();
        if packed.blocks * packed.cells_in_block > Maze::MAX_CELLS {
            return Err(Problem::TooManyCells);
        }
        if packed.bits.len() > MAX_HELD_BYTES {
            return Err(Problem::TooManyBytes(MAX_HELD_BYTES));
        }
    }
    packed.check_cells(&head, &rest)?;
    if packed.blocks == 0 {
        // Joined while both are short, since later it would move all the rest.
        rest.splice(..0, head.drain(..));
    }
    let room = MAX_HELD_BYTES.saturating_sub(head.len() + packed.bits.len() + rest.len());
    if more && append(&mut rest, room + 1)? {
        return Err(Problem::TooManyBytes(MAX_HELD_BYTES));
    }
    let mut front = head;
    packed.unpack_onto(&mut front);
    // Whichever part is the long one stays where it is, so that no second copy of it is made.
    if front.len() < rest.len() {
        rest.splice(..0, front);
        return Ok(rest);
    }
    front.append(&mut rest);
    Ok(front)
}

/// Turns `1` into `0`, and leaves every other byte.
pub fn blanked(byte: u8) -> u8 {
    byte - u8::from(byte == b'1')
}

/// Whether `bytes` differ from the start of `pattern` only by a `1` in place of a `0`.
pub fn follows(pattern: &[u8], bytes: &[u8]) -> bool {
    // No early exit, so that the loop is vectorised.
    pattern.iter().zip(bytes).fold(0, |wrong, (&want, &byte)| wrong | (want ^ blanked(byte))) == 0
}

fn count_cells(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| blanked(byte) == b'0').count()
}

/// Blocks of bytes that follow one pattern. Eight blocks share a stretch of `bits`, each with its
/// own bit of every byte there.
struct PackedBlocks {
    pattern: Vec<u8>,
    cells_in_block: usize,
    blocks: usize,
    bits: Vec<u8>,
}

impl PackedBlocks {
    /// Expects more lines like the last whole one of `head`, if that is a row of 0 and 1.
    fn continuing(head: &[u8]) -> Self {
        let line = head.rsplit(|&byte| byte == b'\n').skip(1).take(2).collect::<Vec<_>>();
        let pattern = match line[..] {
            [row, _] if row.contains(&b'0') || row.contains(&b'1') => {
                let last = &head[head.len() - (row.len() + 1)..];
                let period: Vec<u8> = last.iter().copied().map(blanked).collect();
                let is_plain = period.iter().all(|byte| b"0 \t,;[]{}\r\n".contains(byte));
                period.repeat(if is_plain { BLOCK_BYTES.div_ceil(period.len()) } else { 0 })
            }
            _ => Vec::new(),
        };
        Self { cells_in_block: count_cells(&pattern), pattern, blocks: 0, bits: Vec::new() }
    }

    /// Keeps `block` if it follows the pattern.
    fn push(&mut self, block: &[u8]) -> bool {
        if !follows(&self.pattern, block) {
            return false;
        }
        let (start, shift) = self.home_of(self.blocks);
        self.bits.resize(start + block.len(), 0);
        for (bits, &byte) in self.bits[start..].iter_mut().zip(block) {
            *bits |= if byte == b'1' { 1 << shift } else { 0 };
        }
        self.blocks += 1;
        true
    }

    /// Refuses a maze that the bytes on either side of the blocks carry past the limit.
    fn check_cells(&self, head: &[u8], rest: &[u8]) -> Result<(), Problem> {
        let cells = count_cells(head) + self.blocks * self.cells_in_block + count_cells(rest);
        if cells > Maze::MAX_CELLS { Err(Problem::TooManyCells) } else { Ok(()) }
    }

    fn unpack_onto(self, bytes: &mut Vec<u8>) {
        bytes.reserve_exact((self.blocks + 1) * self.pattern.len());
        for block in 0..self.blocks {
            let (start, shift) = self.home_of(block);
            let pairs = self.pattern.iter().zip(&self.bits[start..]);
            bytes.extend(pairs.map(|(byte, bits)| byte | u8::from(bits & (1 << shift) != 0)));
        }
    }

    /// The start of a block's stretch of `bits`, and which bit is its own.
    fn home_of(&self, block: usize) -> (usize, usize) {
        (block / 8 * self.pattern.len(), block % 8)
    }
}
