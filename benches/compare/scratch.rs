//! The temporary directory that holds every input and output file of a run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::child;
use crate::maze::Format;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(TempDir::new()?))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let file = self.path().join(name);
        fs::write(&file, text)?;
        Ok(file)
    }

    /// The file of a maze, generated on first use.
    pub fn maze(&self, name: &str, format: Format) -> Result<PathBuf> {
        let file = self.path().join(format!("{name}.{format}"));
        if !file.exists() {
            let writer = child::invocation("write-maze")?.args([name, &format.to_string()]);
            ensure!(writer.arg(&file).command()?.status()?.success(), "cannot generate {name}");
        }
        Ok(file)
    }
}
