//! Output, messages and exit codes of the real binary.

#![cfg(feature = "cli")]

mod count;
mod heatmap;
mod memory;
mod questions;
#[cfg(unix)]
mod stopping;
mod usage;
mod work_dir;

use std::io::Write;
use std::process::{Child, Command, Stdio};

/// Four paths, three of which go only right and down.
const MAZE: &str = "1111\n1101\n0101\n1111\n";

fn open(rows: usize, cols: usize) -> String {
    ("1".repeat(cols) + "\n").repeat(rows)
}

/// Starts the binary with all three streams piped.
fn spawn<'a>(args: impl IntoIterator<Item = &'a str>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mazepaths"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Runs the binary after shell commands that set its `limits`.
#[cfg(unix)]
fn run_under<'a>(limits: &str, args: impl IntoIterator<Item = &'a str>, maze: &str) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{limits} && exec "$0" "$@""#), env!("CARGO_BIN_EXE_mazepaths")]);
    shell.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Run::of(feed(shell.spawn().unwrap(), maze))
}

fn feed(mut child: Child, maze: &str) -> Child {
    // On wrong usage, the binary may be gone before it reads.
    let _ = child.stdin.take().unwrap().write_all(maze.as_bytes());
    child
}

#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn answer(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    /// Asserts the exit code, the words on stderr, and that nothing is on stdout.
    #[track_caller]
    fn fails(self, code: i32, words: &[&str]) {
        assert_eq!((self.code, &*self.stdout), (Some(code), ""), "{self:?}");
        assert!(words.iter().all(|word| self.stderr.contains(word)), "{words:?} in {self:?}");
    }
}

fn run(args: &str, maze: &str) -> Run {
    Run::of(feed(spawn(args.split_whitespace()), maze))
}

/// Runs with a path, which may hold spaces, as the last argument.
fn run_with(args: &str, path: &std::path::Path, maze: &str) -> Run {
    Run::of(feed(spawn(args.split_whitespace().chain(path.to_str())), maze))
}
