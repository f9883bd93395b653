//! Tells the user how far the work is: with a bar on a terminal, or else with one line.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use mazepaths::Progress;

use crate::render::number::rough_time;
use crate::stop;
use crate::terminal::{self, Window};

const BAR_DELAY: Duration = Duration::from_millis(500);
const REDRAW_EVERY: Duration = Duration::from_millis(100);
const WORTH_A_NOTE: Duration = Duration::from_secs(60);
const WIDEST_BAR: usize = 40;

/// Below this share of the work, the forecast is a better guide than the pace so far.
const TRUSTED_PACE: f64 = 0.02;

#[derive(Clone, Copy, Default)]
struct Latest {
    done: f64,
    forecast: Option<Duration>,
}

pub struct Meter {
    /// What the bar's thread reads, if there is a bar.
    bar: Option<Arc<Mutex<Latest>>>,
    note: Once,
}

impl Meter {
    /// `prints_meanwhile` tells that stdout is written during the work, which would tear a bar.
    pub fn start(prints_meanwhile: bool) -> Self {
        let has_bar =
            io::stderr().is_terminal() && !(prints_meanwhile && io::stdout().is_terminal());
        let bar = has_bar.then(Arc::default);
        if let Some(latest) = bar.clone() {
            // The work can do without its bar.
            let _ = thread::Builder::new().spawn(move || draw_until_finished(&latest));
        }
        Self { bar, note: Once::new() }
    }

    pub fn report(&self, Progress { done, forecast, .. }: Progress) {
        if let Some(bar) = &self.bar {
            if let Ok(mut latest) = bar.try_lock() {
                *latest = Latest { done, forecast };
            }
        } else if let Some(forecast) = forecast.filter(|&forecast| forecast > WORTH_A_NOTE) {
            self.note.call_once(|| {
                let time = rough_time(forecast.as_secs_f64());
                terminal::say("note", format_args!("this is forecast to take about {time}"));
            });
        }
    }
}

fn draw_until_finished(latest: &Mutex<Latest>) {
    let start = Instant::now();
    // The pace is measured from here, so that planning and resumed parts do not distort it.
    let (mut paced_from, mut done_then) = (start, 0.0);
    loop {
        thread::sleep(REDRAW_EVERY);
        let Latest { done, forecast } = *latest.lock().unwrap_or_else(PoisonError::into_inner);
        if done_then == 0.0 || done < done_then {
            (paced_from, done_then) = (Instant::now(), done);
        }
        if start.elapsed() < BAR_DELAY {
            continue;
        }
        let (gained, spent) = (done - done_then, paced_from.elapsed().as_secs_f64());
        let total = match forecast {
            Some(forecast) if gained < TRUSTED_PACE => Some(forecast.as_secs_f64().max(spent)),
            _ => (gained > 0.0).then(|| spent / gained),
        };
        let left = total.map(|total| total * (1.0 - done));
        let columns = Window::of_stderr().map_or(0, |window| window.columns);
        if !stop::show_status(&status(done, left, start.elapsed(), columns)) {
            return;
        }
    }
}

fn status(done: f64, seconds_left: Option<f64>, elapsed: Duration, columns: usize) -> String {
    // A line that wraps cannot be rewritten, and an echoed Ctrl-C takes two columns.
    let room = columns.saturating_sub(3);
    let mut line = match seconds_left {
        None => format!("working for {}", rough_time(elapsed.as_secs_f64().max(1.0))),
        Some(left) => {
            let (percent, left) = ((done * 100.0) as u8, rough_time(left.max(1.0)));
            let words = format!("{percent:2}%, about {left} left");
            match room.saturating_sub(words.len().max(30) + 3).min(WIDEST_BAR) {
                0..5 => words,
                width => format!("[{:width$}] {words}", "#".repeat((done * width as f64) as usize)),
            }
        }
    };
    line.truncate(room);
    line
}

#[test]
fn the_status_fits_the_terminal() {
    let at = |columns| status(0.5, Some(200.0), Duration::ZERO, columns);
    assert_eq!(at(46), "[#####     ] 50%, about 3 min left");
    assert_eq!(at(30), "50%, about 3 min left");
    assert!((0..200).all(|columns| at(columns).len() <= columns));
    assert_eq!(status(0.0, None, Duration::from_secs(7), 80), "working for 7 s");
}
