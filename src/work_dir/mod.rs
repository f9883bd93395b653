//! A folder of finished parts, each of which is one count modulo a few primes.
//!
//! A part appears by renaming, so it is whole or absent whenever a process dies. Two processes that
//! write the same part write the same bytes, so there are no locks.

mod bound;
mod format;
mod residues;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use num_bigint::BigUint;
use tempfile::NamedTempFile;

pub(crate) use bound::count_bits;
pub(crate) use residues::{combine, parts_for, product};

use crate::error::{Error, Result};
use crate::model::{Maze, Question};
use format::Fingerprint;

/// The parts of one count. The folder may hold those of others too.
pub(crate) struct WorkDir<'a> {
    folder: &'a Path,
    fingerprint: Fingerprint,
}

impl<'a> WorkDir<'a> {
    pub(crate) fn open(folder: &'a Path, maze: &Maze, question: &Question) -> Result<Self> {
        fs::create_dir_all(folder).map_err(blame(folder))?;
        Ok(Self { folder, fingerprint: Fingerprint::of(maze, question) })
    }

    /// `None` if the part is missing, damaged or of another count.
    pub(crate) fn load(&self, primes: &[u32]) -> Result<Option<BigUint>> {
        let path = self.folder.join(self.fingerprint.file_name(primes));
        match fs::read(&path) {
            Ok(file) => Ok(self.fingerprint.read(primes, &file)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(blame(&path)(error)),
        }
    }

    pub(crate) fn store(&self, primes: &[u32], residue: &BigUint) -> Result<()> {
        let path = self.folder.join(self.fingerprint.file_name(primes));
        let draft = self.draft(&self.fingerprint.write(primes, residue))?;
        draft.persist(&path).map_err(|failure| blame(&path)(failure.error))?;
        // This makes the new name outlast a power cut, on the systems that can sync a folder.
        let _ = File::open(self.folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Fails now if `store` would fail after the work.
    pub(crate) fn check_writable(&self) -> Result<()> {
        self.draft("trial\n").map(drop)
    }

    fn draft(&self, text: &str) -> Result<NamedTempFile> {
        let write = || {
            // Unlike a default temporary file, this one can be read by whoever the umask allows.
            let create = |path: &Path| File::create_new(path);
            let mut draft = tempfile::Builder::new().make_in(self.folder, create)?;
            draft.as_file_mut().write_all(text.as_bytes())?;
            draft.as_file().sync_all()?;
            Ok(draft)
        };
        write().map_err(blame(self.folder))
    }
}

fn blame(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::WorkDir { path: path.to_owned(), source }
}
