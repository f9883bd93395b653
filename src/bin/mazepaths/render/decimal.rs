//! Many long numbers in decimal, which can take as long as it did to find them.

use std::fmt::Display;
use std::io;
use std::num::NonZeroUsize;

use num_bigint::BigUint;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Shorter numbers are converted sooner than they are handed to a thread.
const LONG_BITS: u64 = 256;
/// Threads take about so many bits at a time.
const BATCH_BITS: u64 = 1 << 22;

/// Hands each number to `write` in turn. None is above the `largest`.
pub fn each<'a>(
    mut numbers: impl Iterator<Item = &'a BigUint>,
    largest: &BigUint,
    threads: Option<NonZeroUsize>,
    mut write: impl FnMut(&dyn Display) -> io::Result<()>,
) -> io::Result<()> {
    let start = || {
        let cores = std::thread::available_parallelism().ok()?;
        ThreadPoolBuilder::new().num_threads(threads.unwrap_or(cores).min(cores).get()).build().ok()
    };
    let Some(pool) = (largest.bits() >= LONG_BITS).then(start).flatten() else {
        return numbers.try_for_each(|number| write(number));
    };
    let at_once = pool.current_num_threads().max((BATCH_BITS / largest.bits()) as usize);
    loop {
        let batch: Vec<_> = numbers.by_ref().take(at_once).collect();
        if batch.is_empty() {
            return Ok(());
        }
        let texts: Vec<_> = pool.install(|| batch.par_iter().map(ToString::to_string).collect());
        texts.iter().try_for_each(|text| write(text))?;
    }
}

#[test]
fn long_numbers_keep_their_order_across_batches() {
    let largest = BigUint::from(1_u8) << (BATCH_BITS / 10);
    let (numbers, mut texts) = (Vec::from_fn(95, BigUint::from), Vec::new());
    let keep = |number: &dyn Display| {
        texts.push(number.to_string());
        Ok(())
    };
    each(numbers.iter(), &largest, None, keep).unwrap();
    assert_eq!(texts, Vec::from_fn(95, |number| number.to_string()));
}
