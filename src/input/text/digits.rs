//! Evenly spaced digits such as `1, 0, 0, 1`. They are nearly all of a large table or list, and
//! taking them by the run spares its reader the work of a field or a token for each.

/// Enough for a comma, a line break and the indent of pretty JSON.
const LONGEST_GAP: usize = 32;
const BLOCK: usize = 32;

/// Values of one digit, each followed by the same gap.
pub struct Digits<'t> {
    pub text: &'t str,
    /// The bytes from one digit to the next.
    pub step: usize,
}

impl<'t> Digits<'t> {
    /// Takes the run that `rest` begins with, but for its last digit, which may begin a longer
    /// value. `is_gap` tells what may part two values.
    pub fn take(rest: &mut &'t str, is_gap: impl Fn(&str) -> bool) -> Option<Self> {
        let bytes = rest.as_bytes();
        bytes.first().filter(|first| first.is_ascii_digit())?;
        let step = 1 + bytes[1..].iter().take(LONGEST_GAP).position(u8::is_ascii_digit)?;
        if step == 1 || !is_gap(&rest[1..step]) {
            return None;
        }
        let length = alike_bytes(bytes, &bytes[step..]).next_multiple_of(step);
        let text;
        (text, *rest) = rest.split_at(length);
        Some(Self { text, step })
    }

    pub fn count(&self) -> usize {
        self.text.len() / self.step
    }
}

/// How far two texts are the same, if any digit is as good as another.
fn alike_bytes(one: &[u8], other: &[u8]) -> usize {
    let are_alike = |(a, b): (&u8, &u8)| (a == b) | (a.is_ascii_digit() & b.is_ascii_digit());
    // No early exit within a block, so that the loop is vectorised.
    let blocks = one.as_chunks::<BLOCK>().0.iter().zip(other.as_chunks::<BLOCK>().0);
    let whole =
        blocks.take_while(|(a, b)| a.iter().zip(*b).fold(true, |all, x| all & are_alike(x)));
    let start = whole.count() * BLOCK;
    start + one[start..].iter().zip(&other[start..]).take_while(|&pair| are_alike(pair)).count()
}
