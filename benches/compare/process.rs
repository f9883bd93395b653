//! Runs a program once, and measures it from spawn to exit.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Signal, System};
use wait4::Wait4;

/// Of a longer line only the end is kept, as the benchmark's own memory shows in its children's.
const LONGEST_ANSWER: usize = 1 << 16;

pub type Outcome = Result<Measurement, Failure>;

#[derive(Clone)]
pub struct Measurement {
    pub time: Duration,
    pub peak_bytes: u64,
    /// The last line of the output, or the count picked from the log.
    pub answer: String,
}

#[derive(Clone)]
pub enum Failure {
    TimedOut(Duration),
    Failed(String),
}

#[derive(Default)]
pub struct Invocation {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub stdin: Option<PathBuf>,
    pub directory: Option<PathBuf>,
    /// For a program that logs its count on stderr: the text before it.
    pub count_follows: Option<&'static str>,
}

/// Parses an option that names a program. The path must survive a change of directory.
pub fn executable(text: &str) -> io::Result<PathBuf> {
    fs::metadata(text)?;
    path::absolute(text)
}

impl Invocation {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    pub fn arg(self, argument: impl Into<OsString>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command.stdin(match &self.stdin {
            Some(file) => File::open(file)?.into(),
            None => Stdio::null(),
        });
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        Ok(command)
    }

    pub fn run(&self, time_limit: Duration) -> Outcome {
        let mut log = tempfile::tempfile()?;
        let (stdout, child_stdout) = io::pipe()?;
        let mut command = self.command()?;
        command.stdout(child_stdout).stderr(log.try_clone()?);
        let (sender, output) = mpsc::channel();
        thread::spawn(move || sender.send(last_line(stdout)));

        // Linux starts a child's peak memory at its parent's, which this resets.
        let _ = fs::write("/proc/self/clear_refs", "5");
        let start = Instant::now();
        let mut child = command.spawn()?;
        // The command holds a copy of the pipe, which would keep it open after the child's exit.
        drop(command);
        let last_line = match output.recv_timeout(time_limit) {
            Ok(line) => line,
            Err(_) => {
                stop_children_of(child.id());
                child.kill()?;
                child.wait()?;
                return Err(Failure::TimedOut(time_limit));
            }
        };
        let exit = child.wait4()?;
        let time = start.elapsed();

        log.rewind()?;
        let log = io::read_to_string(log)?;
        if !exit.status.success() {
            let complaint = log.lines().rfind(|line| !line.is_empty()).unwrap_or("no message");
            return Err(Failure::Failed(format!("{complaint} ({})", exit.status)));
        }
        let answer = match self.count_follows {
            Some(marker) => word_after_last(marker, &log).unwrap_or_default().to_string(),
            None => last_line?,
        };
        Ok(Measurement { time, peak_bytes: exit.rusage.maxrss, answer })
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Failed(error.to_string())
    }
}

/// A peer's planner would outlive it and take a core from the next run.
fn stop_children_of(parent: u32) {
    let Ok(system) = System::new_all() else { return };
    for process in system.processes().values() {
        if process.parent() == Some(Pid::from_u32(parent)) && process.thread_kind().is_none() {
            // Not `Kill`: a wrapper such as `timeout` must be able to pass the signal on.
            process.kill_with(Signal::Term);
        }
    }
}

pub fn word_after_last<'a>(marker: &str, text: &'a str) -> Option<&'a str> {
    text.rsplit_once(marker)?.1.split_whitespace().next()
}

/// Drains the stream by blocks, not lines, so that a fast writer never waits for it.
fn last_line(mut stream: impl Read) -> io::Result<String> {
    let mut block = vec![0; 1 << 16];
    let mut line = Vec::new();
    loop {
        let length = stream.read(&mut block)?;
        let Some((_, before_last_byte)) = block[..length].split_last() else {
            return Ok(String::from_utf8_lossy(&line).trim_end().to_string());
        };
        let newline = before_last_byte.iter().rposition(|&byte| byte == b'\n');
        if newline.is_some() || line.ends_with(b"\n") {
            line.clear();
        }
        line.extend_from_slice(&block[newline.map_or(0, |at| at + 1)..length]);
        line.drain(..line.len().saturating_sub(LONGEST_ANSWER));
    }
}
