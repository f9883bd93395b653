//! Bounds and times that every way of counting reckons with.

/// To allocate a number, and for each product of two words.
pub(crate) const SECONDS_PER_NUMBER: f64 = 30e-9;
const SECONDS_PER_WORD_PRODUCT: f64 = 1.2e-9;

/// Trimmed tables cost about as much as if paths' lengths spread over so many times the leeway.
pub(crate) const TRIMMED_SPAN: f64 = 3.0;

/// For a total whose length is wanted, and not its count.
pub(crate) const ANY_SMALL_MODULUS: &[u32] = &[3];

/// No more than 2 to this power paths have so many moves or fewer: there are four ways to start,
/// and fewer than 2^1.6 to go on.
pub(crate) fn bits_of_length(moves: usize) -> usize {
    moves.saturating_mul(8) / 5 + 2
}

/// To multiply numbers of so many bytes: by long multiplication for few words, and by Toom's
/// three-way split for the rest.
pub(crate) fn product_seconds([first, second]: [f64; 2]) -> f64 {
    let (short, long) = (first.min(second) / 8.0, first.max(second) / 8.0);
    let per_word = if short < 64.0 { short } else { (64.0 * short).sqrt() };
    SECONDS_PER_NUMBER + long * per_word * SECONDS_PER_WORD_PRODUCT
}
