//! Long integers that add in place, a vector at a time.
//!
//! Each 64-bit limb stands for 52 bits. The spare bits take the carries of many additions, so
//! that limbs add up independently.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::arithmetic::{Arithmetic, Products, Sums};
use super::cost::Cost;
use crate::census::{Tally, product_seconds};

const LIMB_BITS: usize = 52;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;
/// Two numbers of this load add up without overflow.
const MOST_LOAD: u32 = (1 << (63 - LIMB_BITS)) - 1;
/// What an allocator spends on each allocation.
pub(super) const ALLOCATION_BYTES: f64 = 32.0;

/// Two vectors, which halves the turns of each short loop. Aligned, because a vector that straddles
/// two cache lines is slow to read back.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Block([u64; 8]);

impl Block {
    fn of(limb: u64) -> Self {
        Self([limb, 0, 0, 0, 0, 0, 0, 0])
    }
}

pub(super) struct Exact;

#[derive(Clone, Default)]
pub(super) struct Number {
    /// Least significant first; none for zero.
    blocks: Vec<Block>,
    /// No limb is more than so many times one whose carry has just been passed on.
    load: u32,
}

impl Number {
    /// Moves each limb's spare bits one limb up. They go no further, so no limb waits for another.
    #[inline(always)]
    fn carry(&mut self) {
        let mut carry = 0;
        for limb in cast_slice_mut::<_, u64>(&mut self.blocks) {
            (*limb, carry) = ((*limb & LIMB_MASK) + carry, *limb >> LIMB_BITS);
        }
        if carry != 0 {
            self.extend(&[Block::of(carry)]);
        }
        self.load = 1;
    }

    /// Doubling the capacity would make the memory hard to forecast.
    fn extend(&mut self, blocks: &[Block]) {
        self.blocks.reserve_exact(blocks.len());
        self.blocks.extend_from_slice(blocks);
    }

    fn count(&self) -> BigUint {
        let limbs: &[u64] = cast_slice(&self.blocks);
        let limbs = &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1)];
        let mut digits = SmallVec::<u32, 64>::with_capacity(2 * limbs.len() + 2);
        let (mut pending, mut shift) = (0_u128, 0);
        for &limb in limbs {
            pending += u128::from(limb) << shift;
            shift += LIMB_BITS;
            while shift >= 32 {
                digits.push(pending as u32);
                pending >>= 32;
                shift -= 32;
            }
        }
        digits.extend([pending as u32, (pending >> 32) as u32]);
        BigUint::from_slice(&digits)
    }
}

impl Sums for Exact {
    type Value = Number;

    fn one(&self) -> Number {
        Number { blocks: vec![Block::of(1)], load: 1 }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Number, more: &Number) {
        for (ours, theirs) in sum.blocks.iter_mut().zip(&more.blocks) {
            ours.0 = std::array::from_fn(|limb| ours.0[limb] + theirs.0[limb]);
        }
        if sum.blocks.len() < more.blocks.len() {
            sum.extend(&more.blocks[sum.blocks.len()..]);
        }
        sum.load += more.load;
        if sum.load > MOST_LOAD {
            sum.carry();
        }
    }

    fn clear(&self, value: &mut Number) {
        value.blocks.clear();
        value.load = 0;
    }
}

impl Arithmetic for Exact {
    fn tally(&self, value: &Number) -> Tally {
        Tally::from_iter([(0, value.count())])
    }

    fn heap_bytes(&self, _lengths: f64, bits: f64) -> f64 {
        // The last block is partly empty, and alignment leaves a gap.
        let padding = (size_of::<Block>() + align_of::<Block>()) as f64;
        bits * (8.0 / LIMB_BITS as f64) + padding + ALLOCATION_BYTES
    }
}

impl Products for Exact {
    type Count = BigUint;

    fn add_product(&self, sum: &mut BigUint, [one, other]: [&Number; 2], _detours: usize) {
        if !one.blocks.is_empty() && !other.blocks.is_empty() {
            *sum += one.count() * other.count();
        }
    }

    fn count_cost(&self, bits: f64) -> Cost {
        let factor = self.heap_bytes(1.0, bits) / 2.0;
        Cost { seconds: product_seconds([factor; 2]), bytes: bits / 8.0 + ALLOCATION_BYTES }
    }
}
