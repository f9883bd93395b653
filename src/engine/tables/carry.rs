//! Chooses the tables that passes by length carry over from their first primes to the others.
//!
//! ```text
//!   prime    0 1 2 3 4 5 6 7      ■  the step runs
//!   closing  ■ ■ ■ ■ ■ ■ ■ ■      ○  its table follows from those of the first primes
//!   step 2   ■ ■ ■ ■ ○ ○ ○ ○      ·  nothing reads it
//!   step 1   ■ ■ ■ ■ · · · ·
//!   step 0   ■ ■ ○ ○ · · · ·
//! ```
//!
//! Each pass has one prime, but a small region's coefficients are short and need only a few.

use std::ops::Range;

use super::lanes::{Growth, Lanes};
use super::vector::LANES;
use super::widen::MOST_PRIMES;
use crate::engine::compile::{Schedule, Step};
use crate::engine::cost;
use crate::engine::numbers::{Coding, MODULUS_LIMIT, ROOM_TO_WIDEN};

/// What it is worth to hold one byte less, in seconds, while memory is not short.
const HOLD: f64 = 2e-9;

/// In how many passes a step runs, and in how many its table is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Carry {
    pub(super) runs: usize,
    pub(super) read: usize,
}

#[derive(Default)]
pub(super) struct Carries {
    /// For each step, unless all run in every pass.
    pub(super) steps: Vec<Carry>,
    pub(super) bytes: f64,
    pub(super) saved_seconds: f64,
}

/// What a step takes in each pass, and what it would take to carry its table.
struct Offer {
    running: f64,
    /// How many primes its coefficients need.
    primes: usize,
    stashing: f64,
    fetching: f64,
    /// For each prime's coefficients, and while those are made.
    bytes: f64,
    workspace: f64,
}

impl Carries {
    /// The quickest that `fit`, for passes like these `lanes` of which so many run `at_once`.
    pub(super) fn new(
        (schedule, coding): (&Schedule, &Coding),
        lanes: &Lanes,
        [at_once, threads]: [usize; 2],
        fit: impl Fn(f64) -> bool,
    ) -> Self {
        let (Growth::Points { stride }, passes @ 2..) = (lanes.growth, coding.moduli.len()) else {
            return Self::default();
        };
        let large = coding.moduli.iter().take_while(|prime| prime.value > MODULUS_LIMIT / 2);
        let capacities =
            Vec::from_iter(large.take(MOST_PRIMES).scan(-ROOM_TO_WIDEN, |bits, prime| {
                *bits += f64::from(prime.value).log2();
                Some(*bits)
            }));
        let offer = |step: &Step| {
            let (lengths, planes) = (step.points.kept().lengths(stride), lanes.kept(step));
            // Passes that run at once cannot read what the others stash.
            let primes =
                (capacities.partition_point(|&it| it < step.bits) + 1).next_multiple_of(at_once);
            let is_whole = primes <= capacities.len() && lengths <= planes && !step.is_sliced();
            let [bytes, matrix] =
                [step.entries + LANES as f64, lengths as f64].map(|it| 4.0 * it * lengths as f64);
            Offer {
                running: lanes.seconds(schedule, step),
                primes: if is_whole { primes } else { passes },
                stashing: cost::interpolating_seconds(step.entries, lengths, lengths),
                fetching: cost::fetching_seconds(step.entries, lengths, primes, planes),
                bytes,
                workspace: threads as f64 * (matrix + bytes),
            }
        };
        let offers = Vec::from_iter(schedule.steps.iter().map(offer));
        let mut ever_leaner =
            (0..).map(|round| Self::cheapest(schedule, &offers, passes, HOLD * 3_f64.powi(round)));
        ever_leaner.find(|it| it.bytes == 0.0 || fit(it.bytes)).expect("at last none is carried")
    }

    /// If a byte is worth so many seconds to `hold`.
    fn cheapest(schedule: &Schedule, offers: &[Offer], passes: usize, hold: f64) -> Self {
        let worth_carrying = worth_carrying(schedule, offers, passes, hold);
        let mut all = Self { steps: vec![Carry::default(); offers.len()], ..Self::default() };
        schedule.closing.tables.into_iter().for_each(|half| all.steps[half].read = passes);
        let mut workspace = 0.0;
        for (index, offer) in offers.iter().enumerate().rev() {
            let read = all.steps[index].read;
            let runs = if worth_carrying[index].contains(&read) { offer.primes } else { read };
            all.steps[index].runs = runs;
            for input in schedule.steps[index].inputs() {
                all.steps[input].read = runs.max(all.steps[input].read);
            }
            all.saved_seconds += (passes - runs) as f64 * offer.running;
            if runs < read {
                all.saved_seconds -=
                    runs as f64 * offer.stashing + (read - runs) as f64 * offer.fetching;
                all.bytes += runs as f64 * offer.bytes;
                workspace = offer.workspace.max(workspace);
            }
        }
        Self { bytes: all.bytes + workspace, ..all }
    }
}

/// For each table: if so many passes read it, it is cheapest to carry it.
fn worth_carrying(
    schedule: &Schedule,
    offers: &[Offer],
    passes: usize,
    hold: f64,
) -> Vec<Range<usize>> {
    // For each table still to be read: one reader's share of its price, by the number of passes.
    let (mut prices, readers) = (vec![Vec::<f64>::new(); offers.len()], schedule.readers());
    let (mut readers_left, mut worth) = (readers.clone(), Vec::new());
    for (index, (step, offer)) in schedule.steps.iter().zip(offers).enumerate() {
        let mut price = Vec::from_fn(passes + 1, |runs| runs as f64 * offer.running);
        for input in step.inputs() {
            price.iter_mut().zip(&prices[input]).for_each(|(price, share)| *price += share);
            readers_left[input] -= 1;
            if readers_left[input] == 0 {
                prices[input] = Vec::new();
            }
        }
        let stashing = offer.primes as f64 * (offer.stashing + hold * offer.bytes);
        let first = price[offer.primes] + stashing;
        let carrying = |read: usize| first + (read - offer.primes) as f64 * offer.fetching;
        // Each further pass adds no more to the price than the last did, so these are one range.
        let mut cheaper = (offer.primes..=passes).filter(|&read| carrying(read) < price[read]);
        let cheaper = cheaper.next().map_or(0..0, |least| least..least + 1 + cheaper.count());
        cheaper.clone().for_each(|read| price[read] = carrying(read));
        prices[index] = price.into_iter().map(|price| price / readers[index] as f64).collect();
        worth.push(cheaper);
    }
    worth
}
