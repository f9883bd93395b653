//! Notes on stderr, and what a terminal can show.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use terminal_size::{Height, Width, terminal_size_of};
use textwrap::{Options, WordSplitter};

/// The room for text, in characters.
#[derive(Clone, Copy)]
pub struct Window {
    pub columns: usize,
    pub lines: usize,
}

impl Window {
    /// `None` for a file or a pipe.
    pub fn of_stdout() -> Option<Self> {
        io::stdout().is_terminal().then(|| Self::told(terminal_size_of(io::stdout())))
    }

    /// `None` for a file or a pipe.
    pub fn of_stderr() -> Option<Self> {
        io::stderr().is_terminal().then(|| Self::told(terminal_size_of(io::stderr())))
    }

    fn told(size: Option<(Width, Height)>) -> Self {
        let (Width(columns), Height(lines)) = size.unwrap_or((Width(80), Height(24)));
        Self { columns: columns.into(), lines: lines.into() }
    }
}

/// What the terminal can show, and the user wants.
#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    None,
    Indexed,
    True,
}

impl Colours {
    /// Honours `NO_COLOR` and `TERM=dumb`.
    pub fn of_stdout() -> Self {
        match env::var("COLORTERM").as_deref() {
            _ if AutoStream::choice(&io::stdout()) == ColorChoice::Never => Self::None,
            Ok("truecolor" | "24bit") => Self::True,
            _ => Self::Indexed,
        }
    }
}

/// Breaks lines between words to fit a terminal. A pipe gets them whole, for `grep`.
pub fn wrapped(text: String, columns: Option<usize>) -> String {
    let Some(columns) = columns else { return text };
    let options = Options::new(columns).break_words(false);
    textwrap::fill(&text, options.word_splitter(WordSplitter::NoHyphenation))
}

/// Writes a line on stderr. If nobody reads it, the work still goes on.
pub fn say(label: &str, text: impl Display) {
    let columns = Window::of_stderr().map(|window| window.columns);
    let _ = writeln!(io::stderr(), "{}", wrapped(format!("{label}: {text}"), columns));
}

/// As [`say`], for what helps someone at a terminal and would only clutter a script's log.
pub fn mention(label: &str, text: impl Display) {
    if io::stderr().is_terminal() {
        say(label, text);
    }
}

#[test]
fn lines_break_between_words_on_a_terminal_alone() {
    let text = || "give --cell-size 8 or 1".to_owned();
    assert_eq!(wrapped(text(), Some(12)), "give\n--cell-size\n8 or 1");
    assert_eq!(wrapped(text(), None), text());
}
