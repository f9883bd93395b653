//! Finds the odds of a move under which the wanted lengths are typical, from the lengths drawn.
//!
//! Draws are most often kept if their mean length is the nearest wanted one. By the logarithm of
//! the odds, that mean has the lengths' variance for its derivative, which gives Newton's method.

use std::ops::RangeInclusive;

use crate::census::{Bias, Draw, Odds, Reach, TRIMMED_SPAN};

/// Fewer lengths say too little of their spread.
const LEAST_LENGTHS: usize = 24;
/// The most by which the tilt changes at once.
const LONGEST_STEP: f64 = 3.0;
/// Beyond this, or this much over a whole path, an exponent could overflow.
const MOST_TILT: f64 = 50.0;
const MOST_TILT_OF_A_PATH: f64 = 5e8;
/// Lengths that are two apart and spread normally have each of those near their mean about so
/// often, over their deviation.
const DENSITY: f64 = 0.7;
/// It gives up after so many steps in a row that leave it far off, or if draws are kept so many
/// times more rarely than their spread suggests.
const MOST_STEPS: usize = 16;
const MOST_SHORTFALL: f64 = 20.0;

pub(super) struct Aim {
    wanted: RangeInclusive<usize>,
    /// No path is shorter or longer.
    reach: [f64; 2],
    /// The logarithm of a move's odds.
    tilt: f64,
    /// The nearest tilts that proved too low and too high, each with its mean length.
    bracket: [Option<(f64, f64)>; 2],
    /// Drawn at this tilt.
    lengths: Vec<f64>,
    steps_far_off: usize,
    /// Once the mean has been near: the share of draws that its spread suggests will be kept.
    guess: Option<f64>,
    /// Since then.
    drawn: usize,
    kept: usize,
}

impl Aim {
    pub(super) fn new(wanted: RangeInclusive<usize>, reach: Reach) -> Self {
        let reach = [reach.least as f64, reach.most as f64];
        let (tilt, bracket, lengths, steps_far_off, guess, drawn, kept) = Default::default();
        Self { wanted, reach, tilt, bracket, lengths, steps_far_off, guess, drawn, kept }
    }

    pub(super) fn bias(&self) -> Bias {
        Bias { per_move: Odds::new(self.tilt.exp() as f32), wanted: self.wanted.clone() }
    }

    /// How many lengths a pick would tell apart.
    pub(super) fn lengths_to_count(&self) -> f64 {
        let trimmed = TRIMMED_SPAN * (*self.wanted.end() as f64 - self.reach[0]);
        trimmed.min(self.reach[1] - self.reach[0]) / 2.0 + 1.0
    }

    /// The share of the next draws that should be kept, once that can be told.
    pub(super) fn share(&self) -> Option<f64> {
        Some((self.kept + 1) as f64 / (self.drawn as f64 + self.guess?.recip()))
    }

    /// That is so if no path has a wanted length, or far more lie on both sides of them.
    pub(super) fn is_hopeless(&self) -> bool {
        let falls_short = |(share, guess)| share * MOST_SHORTFALL < guess;
        self.steps_far_off >= MOST_STEPS || self.share().zip(self.guess).is_some_and(falls_short)
    }

    pub(super) fn learn(&mut self, round: &[Draw]) {
        self.lengths.extend(round.iter().map(|draw| draw.length as f64));
        self.drawn += round.len();
        self.kept += round.iter().filter(|draw| draw.path.is_some()).count();
        if self.lengths.len() < LEAST_LENGTHS {
            return;
        }
        let (mean, variance) = mean_and_variance(&std::mem::take(&mut self.lengths));
        let [least, most] = [self.wanted.start(), self.wanted.end()].map(|&it| it as f64);
        let nearest = match self.tilt {
            0.0 => mean.clamp(least, most),
            ..0.0 => most,
            _ => least,
        };
        let (target, deviation) =
            (nearest.clamp(self.reach[0], self.reach[1]), variance.sqrt().max(1.0));
        let is_near = (target - mean).abs() <= deviation;
        if is_near {
            (self.guess, self.steps_far_off) = (Some(DENSITY / deviation), 0);
        } else {
            self.bracket[usize::from(target < mean)] = Some((self.tilt, mean));
            self.steps_far_off += 1;
        }
        if self.guess.is_none() {
            (self.drawn, self.kept) = (0, 0);
        }
        let most = MOST_TILT.min(MOST_TILT_OF_A_PATH / self.reach[1]);
        let next = self.next_tilt((mean, variance), target).clamp(-most, most);
        // On the other side of zero, the other end of the range is the nearest.
        self.tilt = if next * self.tilt < 0.0 { 0.0 } else { next };
    }

    /// The mean levels off towards both ends of its reach, but its log-odds between them go on
    /// about straight. A step that would cross most of the bracket gives way to the secant's.
    fn next_tilt(&self, (mean, variance): (f64, f64), target: f64) -> f64 {
        let gaps =
            |length: f64| [length - self.reach[0], self.reach[1] - length].map(|it| it + 0.5);
        let log_odds = |length| (gaps(length)[0] / gaps(length)[1]).ln();
        let slope = variance * gaps(mean).iter().map(|gap| gap.recip()).sum::<f64>();
        let rise = log_odds(target) - log_odds(mean);
        let step = (rise / slope).clamp(-LONGEST_STEP, LONGEST_STEP);
        self.tilt
            + match self.bracket[usize::from(target > mean)] {
                Some((tilt, there)) if step.abs() > (tilt - self.tilt).abs() / 2.0 => {
                    (tilt - self.tilt) * (rise / (log_odds(there) - log_odds(mean))).clamp(0.1, 0.9)
                }
                _ => step,
            }
    }
}

/// As if one more length were two moves off, so that the variance is never zero.
fn mean_and_variance(lengths: &[f64]) -> (f64, f64) {
    let mean = lengths.iter().sum::<f64>() / lengths.len() as f64;
    let squares: f64 = lengths.iter().map(|length| (length - mean).powi(2)).sum();
    (mean, (squares + 4.0) / lengths.len() as f64)
}
