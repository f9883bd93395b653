//! Where results go: stdout, or a file that is replaced all at once.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use tempfile::NamedTempFile;

use crate::stop;

/// Well under what a pipe holds, so that its reader can work while the next block is made.
const BUFFER_BYTES: usize = 1 << 14;
const STDOUT_FAILED: &str = "cannot write to stdout";

/// Takes each write whole or, after Ctrl-C, not at all, so that no number is cut short.
struct UntilInterrupted<W>(W);

impl<W: Write> Write for UntilInterrupted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if stop::is_interrupted() {
            return Err(io::Error::other("interrupted"));
        }
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn write_answer(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, UntilInterrupted(sink));
    write(&mut out)?;
    out.flush()
}

/// Ends the work and prints its answer.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    stop::finish_work();
    write_answer(io::stdout().lock(), write).context(STDOUT_FAILED)
}

/// Ends the work and writes its answer to `path`. A failure leaves an existing file as it was.
pub fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    stop::finish_work();
    let replace = || {
        // Through a symbolic link, it is the target that gets replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut draft = draft_beside(&target)?;
        write_answer(draft.as_file_mut(), write)?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(io::Error::from)
    };
    replace().with_context(|| format!("cannot write {path:?}"))
}

/// Fails now, and not after a long computation, if [`save`] plainly will.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    let trial =
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { draft_beside(path) };
    trial.map(drop).with_context(|| format!("cannot write {path:?}"))
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Opened as any new file is, and not for its owner's eyes alone.
    let create = |draft: &Path| fs::File::create_new(draft);
    tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)
}

/// Paths on their way to stdout. They are written in large blocks, and also whenever the search
/// reports progress, so that none waits for the next one to be found.
#[derive(Default)]
pub struct Listing(Mutex<Vec<u8>>);

impl Listing {
    /// Appends one whole path.
    pub fn add(&self, write: impl FnOnce(&mut Vec<u8>)) -> anyhow::Result<()> {
        let mut pending = self.pending();
        write(&mut pending);
        if pending.len() < BUFFER_BYTES { Ok(()) } else { Self::drain(&mut pending) }
    }

    /// After a failure the paths stay pending, so another call meets the same error.
    pub fn flush(&self) -> anyhow::Result<()> {
        Self::drain(&mut self.pending())
    }

    fn pending(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain(pending: &mut Vec<u8>) -> anyhow::Result<()> {
        if !pending.is_empty() {
            io::stdout().write_all(pending).context(STDOUT_FAILED)?;
            pending.clear();
        }
        Ok(())
    }
}
