//! A rehearsal of a pass in floating point, which finds how large its numbers will be.

use std::cmp::Ordering;

use super::arithmetic::{Arithmetic, Sums};
use super::best::preference;
use crate::census::Measure;

/// Follows only how large another arithmetic's values would be.
pub(super) struct Gauge<'a, A>(pub(super) &'a A);

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// The count is `mantissa` times `RADIX` to the `exponent`.
    mantissa: f64,
    exponent: u32,
    /// The fewest and the most; `None` for no path.
    detours: Option<(usize, usize)>,
    /// The most heap that the slot ever held, which clearing it does not give back.
    pub(super) held: f64,
    /// The bytes that all additions to the slot went through.
    pub(super) traffic: f64,
}

const RADIX_BITS: u32 = 64;
const RADIX: f64 = (1_u128 << RADIX_BITS) as f64;

impl Size {
    pub(super) fn bits(&self) -> f64 {
        f64::from(self.exponent) * f64::from(RADIX_BITS)
            + (self.mantissa.to_bits() >> 52).saturating_sub(1022) as f64
    }

    pub(super) fn lengths(&self) -> f64 {
        self.detours.map_or(1, |(fewest, most)| most - fewest + 1) as f64
    }

    fn mantissa_at(&self, exponent: u32) -> f64 {
        self.mantissa * [1.0, 1.0 / RADIX, 0.0][(exponent - self.exponent).min(2) as usize]
    }
}

impl<A: Arithmetic> Sums for Gauge<'_, A> {
    type Value = Size;

    fn one(&self) -> Size {
        Size { mantissa: 1.0, detours: Some((0, 0)), ..Size::default() }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Size, more: &Size) {
        let Some(theirs) = more.detours else { return };
        match preference(self.0.measure(), sum.detours.map(|ours| ours.0), Some(theirs.0)) {
            Ordering::Greater => return,
            Ordering::Less => self.clear(sum),
            Ordering::Equal => {}
        }
        let exponent = sum.exponent.max(more.exponent);
        let mantissa = sum.mantissa_at(exponent) + more.mantissa_at(exponent);
        (sum.mantissa, sum.exponent) =
            if mantissa < RADIX { (mantissa, exponent) } else { (mantissa / RADIX, exponent + 1) };
        let ours = sum.detours.unwrap_or(theirs);
        sum.detours = Some((ours.0.min(theirs.0), ours.1.max(theirs.1)));
        let bytes = self.0.heap_bytes(sum.lengths(), sum.bits());
        sum.held = sum.held.max(bytes);
        sum.traffic += bytes;
    }

    fn clear(&self, size: &mut Size) {
        *size = Size { held: size.held, traffic: size.traffic, ..Size::default() };
    }

    fn detour(&self, size: &mut Size) {
        let limit = if let Measure::UpTo(most) = self.0.measure() { most } else { usize::MAX };
        match size.detours {
            Some((fewest, most)) if fewest < limit => {
                size.detours = Some((fewest + 1, limit.min(most + 1)));
            }
            _ => self.clear(size),
        }
    }
}
