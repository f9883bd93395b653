//! Ends the process on Ctrl-C or at the timeout, whatever it is busy with, but never in a count.
//!
//! Nothing needs undoing while a maze is read or counted, since files appear only by renaming. So
//! Ctrl-C exits from its handler, unless a progress bar has to be wiped or an answer is being
//! written. Then it is only recorded, and a second Ctrl-C exits regardless.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::terminal::say;

pub const OUT_OF_REACH: u8 = 3;
pub const INTERRUPTED: u8 = 130;

static EXIT_ON_CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static CTRL_C_SEEN: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whoever holds this may write the status line or exit.
static WORK: Mutex<Work> = Mutex::new(Work { finished: false, status_width: 0 });

struct Work {
    finished: bool,
    /// The columns that the status line has taken on stderr.
    status_width: usize,
}

impl Work {
    fn lock() -> MutexGuard<'static, Self> {
        WORK.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wipe_status(&mut self) {
        let width = std::mem::take(&mut self.status_width);
        if width > 0 {
            // Two more for the terminal's echo of Ctrl-C.
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(width + 2));
        }
    }
}

/// Starts to watch for Ctrl-C and, if there is one, for the timeout.
pub fn watch(timeout: Option<Duration>) -> io::Result<()> {
    flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), Arc::clone(&EXIT_ON_CTRL_C))?;
    flag::register(SIGINT, Arc::clone(&EXIT_ON_CTRL_C))?;
    flag::register(SIGINT, Arc::clone(&CTRL_C_SEEN))?;
    if let Some(timeout) = timeout {
        thread::Builder::new().spawn(move || time_out(timeout))?;
    }
    Ok(())
}

fn time_out(timeout: Duration) {
    thread::sleep(timeout);
    let mut work = Work::lock();
    if !work.finished {
        work.wipe_status();
        let timeout = humantime::format_duration(timeout);
        say("error", format_args!("no answer within the --timeout of {timeout}"));
        say("help", "allow more time; `mazepaths inspect` forecasts what a count needs");
        process::exit(OUT_OF_REACH.into());
    }
}

/// Rewrites the status line on stderr, and returns whether the work is still going on.
///
/// From the first call on, Ctrl-C takes effect here, so calls must be frequent.
pub fn show_status(line: &str) -> bool {
    let mut work = Work::lock();
    if work.finished {
        return false;
    }
    if is_interrupted() {
        work.wipe_status();
        process::exit(INTERRUPTED.into());
    }
    EXIT_ON_CTRL_C.store(false, SeqCst);
    work.status_width = work.status_width.max(line.chars().count());
    let _ = io::stderr().write_all(format!("\r{line:0$}", work.status_width).as_bytes());
    true
}

/// Ends the work: the timeout is off, and writers are to ask [`is_interrupted`] between numbers.
pub fn finish_work() {
    let mut work = Work::lock();
    work.wipe_status();
    work.finished = true;
    EXIT_ON_CTRL_C.store(is_interrupted(), SeqCst);
}

pub fn is_interrupted() -> bool {
    CTRL_C_SEEN.load(SeqCst)
}
