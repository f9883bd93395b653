//! Pointing at a piece of the input, and quoting it safely.

use std::fmt;

use memchr::memchr;

/// A line feed, unless the text parts its lines with carriage returns alone.
pub fn line_break(text: &str) -> u8 {
    let has = |byte| memchr(byte, text.trim_end().as_bytes()).is_some();
    if !has(b'\n') && has(b'\r') { b'\r' } else { b'\n' }
}

/// A position in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Where a slice of the text begins. Readers pass plain slices about and count no lines; only a
/// spot that ends up in a message is turned into a [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(usize);

impl Spot {
    pub fn of(part: &str) -> Self {
        Self(part.as_ptr().addr())
    }

    /// The bytes from the start of `whole`, which holds the spot.
    pub fn offset_in(self, whole: &str) -> usize {
        whole.floor_char_boundary(self.0.saturating_sub(Self::of(whole).0))
    }

    pub fn place_in(self, text: &str) -> Place {
        let (before, line_break) = (&text[..self.offset_in(text)], char::from(line_break(text)));
        let in_line = before.rsplit(line_break).next().unwrap_or(before);
        Place { line: before.matches(line_break).count() + 1, column: in_line.chars().count() + 1 }
    }
}

/// The user's text as a message shows it: in quotes, escaped and cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quoted(String);

impl From<&str> for Quoted {
    fn from(text: &str) -> Self {
        const MOST_CHARS: usize = 24;
        let mut chars = text.chars();
        let mut shown = String::new();
        for char in chars.by_ref().take(MOST_CHARS) {
            match char {
                '"' | '\'' | '\\' => shown.push(char),
                _ => shown.extend(char.escape_debug()),
            }
        }
        shown.extend(chars.next().map(|_| '…'));
        Self(shown)
    }
}

impl fmt::Display for Quoted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", self.0)
    }
}
