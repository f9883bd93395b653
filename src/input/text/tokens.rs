//! The tokens of a list in JSON or a programming language, less comments and type names.

use super::digits::Digits;
use crate::input::error::{Fault, Problem};
use crate::input::symbol;

pub const OPENERS: [char; 3] = ['[', '{', '('];
pub const CLOSERS: [char; 3] = [']', '}', ')'];
const PUNCTUATION: [char; 12] = ['[', ']', '{', '}', '(', ')', ',', ';', ':', '=', '#', '/'];
/// No type name is longer, and the bound keeps the search for one linear.
const LONGEST_NAME: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Open,
    Close,
    Comma,
    Semicolon,
    /// What stands before `:` or `=`.
    Key,
    Bare,
    /// The inside of quotes, with its escapes still in it.
    Quoted,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub class: Class,
    pub text: &'t str,
}

impl Token<'_> {
    pub fn is_value(self) -> bool {
        matches!(self.class, Class::Bare | Class::Quoted)
    }
}

pub struct Tokens<'t> {
    rest: &'t str,
}

impl<'t> Tokens<'t> {
    pub fn new(code: &'t str) -> Self {
        Self { rest: code }
    }

    pub fn next(&mut self) -> Result<Option<Token<'t>>, Fault> {
        self.skip_filler()?;
        let class = match self.rest.as_bytes().first() {
            None => return Ok(None),
            Some(b'[' | b'{' | b'(') => Class::Open,
            Some(b']' | b'}' | b')') => Class::Close,
            Some(b',') => Class::Comma,
            Some(b';') => Class::Semicolon,
            Some(_) => return self.value_or_key().map(Some),
        };
        Ok(Some(Token { class, text: self.take(1) }))
    }

    /// Takes the next values and their commas at once, as far as they are single digits.
    pub fn digits(&mut self) -> Option<Digits<'t>> {
        self.rest = self.rest.trim_ascii_start();
        Digits::take(&mut self.rest, |gap| matches!(gap.trim_ascii(), "" | ","))
    }

    fn take(&mut self, bytes: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn skip_filler(&mut self) -> Result<(), Fault> {
        loop {
            self.rest = self.rest.trim_start();
            let rest = self.rest;
            let length = match rest.as_bytes() {
                [b'0'..=b'9' | b',', ..] | [b'#', b',' | b']' | b'}', ..] => 0,
                [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                    rest.find(['\n', '\r']).unwrap_or(rest.len())
                }
                [b'/', b'*', ..] => {
                    rest[2..].find("*/").ok_or_else(|| Problem::Unpaired("/*".into()).at(rest))? + 4
                }
                [b'\\', b'\n' | b'\r', ..] => 1,
                _ => type_name(rest),
            };
            if self.take(length).is_empty() {
                return Ok(());
            }
        }
    }

    fn value_or_key(&mut self) -> Result<Token<'t>, Fault> {
        let wrapper = scalar_wrapper(self.rest);
        self.take(wrapper);
        let mut token = match self.rest.as_bytes().first() {
            Some(&quote @ (b'"' | b'\'')) => {
                Token { class: Class::Quoted, text: self.quoted(quote)? }
            }
            _ => Token { class: Class::Bare, text: self.bare() },
        };
        // Neither the end of `np.int64(1)` nor a method that splits a string changes the value.
        for tail in [if wrapper > 0 { ")" } else { "" }, ".toCharArray()"] {
            self.rest = self.rest.trim_prefix(tail);
        }
        if let Some(rest) = self.rest.trim_start_matches(' ').strip_prefix([':', '=']) {
            (token.class, self.rest) = (Class::Key, rest);
        }
        Ok(token)
    }

    fn bare(&mut self) -> &'t str {
        let ends = |char: char| char.is_whitespace() || PUNCTUATION.contains(&char);
        let first = self.rest.ceil_char_boundary(1);
        self.take(self.rest[first..].find(ends).map_or(self.rest.len(), |end| first + end))
    }

    fn quoted(&mut self, quote: u8) -> Result<&'t str, Fault> {
        let mut is_escaped = false;
        let end = self.rest.bytes().skip(1).position(|byte| {
            let ends = byte == b'\n' || byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            ends
        });
        match end.filter(|end| self.rest.as_bytes()[end + 1] == quote) {
            Some(end) => Ok(&self.take(end + 2)[1..=end]),
            None => Err(Problem::Unpaired(self.rest[..1].into()).at(self.rest)),
        }
    }
}

/// The length of the `np.int64(` in front of one NumPy value, or 0.
fn scalar_wrapper(code: &str) -> usize {
    let types = ["int", "uint", "float", "str_", "bool"];
    let name = code.strip_prefix("np.").unwrap_or_default();
    if !types.iter().any(|kind| name.starts_with(kind)) {
        return 0;
    }
    let after = name.trim_start_matches(|char: char| char.is_ascii_alphanumeric() || char == '_');
    after.strip_prefix('(').map_or(0, |value| code.len() - value.len())
}

/// The length of what names the type of the list that follows, such as `np.array`, `vec!`,
/// `new int[]` or `[][]int`; or 0.
fn type_name(code: &str) -> usize {
    let word = code.bytes().take(LONGEST_NAME).take_while(u8::is_ascii_alphabetic).count();
    let is_name = word > 1 && symbol::truth(&code[..word]).is_none() && scalar_wrapper(code) == 0;
    if !is_name && !code.starts_with(['[', '&']) {
        return 0;
    }
    let (mut depth, mut first_bracket) = (0, None);
    for (at, byte) in code.bytes().take(LONGEST_NAME).enumerate() {
        match byte {
            b'{' if depth == 0 => return at,
            b'(' if first_bracket.is_none() => return at,
            b'[' => (depth, first_bracket) = (depth + 1, first_bracket.or(Some(at))),
            b'<' => depth += 1,
            b']' | b'>' if depth > 0 => depth -= 1,
            b',' if depth > 0 => {}
            b':' if code[at..].starts_with("::") || code[..at].ends_with(':') => {}
            b'_' | b'.' | b'!' | b'&' | b' ' => {}
            _ if byte.is_ascii_alphanumeric() => {}
            _ => break,
        }
    }
    first_bracket.unwrap_or(0)
}

/// The text that a quoted token stands for. JSON writers escape `█` as `\u2588`.
pub fn unescape(mut quoted: &str) -> String {
    let mut text = String::new();
    while let Some((before, escape)) = quoted.split_once('\\') {
        let code = escape
            .strip_prefix('u')
            .and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
        let (char, length) = match (code, escape.as_bytes().first()) {
            (Some(code), _) => (char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 5),
            (_, Some(b'n')) => ('\n', 1),
            (_, Some(&byte @ (b'\\' | b'/' | b'"' | b'\''))) => (char::from(byte), 1),
            _ => (char::REPLACEMENT_CHARACTER, 0),
        };
        text.push_str(before);
        text.push(char);
        quoted = &escape[length..];
    }
    text + quoted
}
