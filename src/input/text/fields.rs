//! Cutting one line of a table into its fields.

use super::digits::Digits;

/// The fields of a line, trimmed and without their quotes.
#[derive(Clone)]
pub struct Fields<'t> {
    rest: Option<&'t str>,
    /// `None` for any run of white space.
    separator: Option<char>,
}

const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

fn is_filler(char: char) -> bool {
    char.is_whitespace() || SEPARATORS.contains(&char)
}

/// Whether `line` has no field but empty ones.
pub fn is_void(line: &str) -> bool {
    line.chars().all(is_filler)
}

/// The fields of `line`, less the empty ones at either end.
pub fn fields(line: &str) -> Fields<'_> {
    Fields::filled(line).1
}

/// What parts the fields of `line`, if not white space. A comma comes late, since beside a tab or a
/// semicolon it is a decimal comma; a tab that shares the work with others is just white space.
pub fn separator_of(line: &str) -> Option<char> {
    let inner = line.trim_matches(is_filler);
    let is_padding = |field: &str| field.trim().contains(' ') || field.ends_with([',', ';']);
    let parts_fields = |&separator: &char| {
        inner.contains(separator) && !(separator == '\t' && inner.split('\t').any(is_padding))
    };
    let edges_only = || [',', ';'].into_iter().find(|&edge| line.contains(edge));
    SEPARATORS
        .into_iter()
        .find(parts_fields)
        .or_else(|| edges_only().filter(|_| !inner.contains(' ')))
}

impl<'t> Fields<'t> {
    /// Every field, empty ones at either end included.
    pub fn all(line: &'t str) -> Self {
        Self {
            rest: Some(line),
            separator: separator_of(line).or(line.contains('\t').then_some('\t')),
        }
    }

    /// The number of empty fields that lead the line, and the fields from there to the last that
    /// is not empty.
    pub fn filled(line: &'t str) -> (usize, Self) {
        let separator = separator_of(line);
        let from_first = line.trim_start_matches(is_filler);
        let margin = &line[..line.len() - from_first.len()];
        let rest = Some(from_first.trim_end_matches(is_filler)).filter(|rest| !rest.is_empty());
        let empty_fields = separator.map_or(0, |separator| margin.matches(separator).count());
        (empty_fields, Self { rest, separator })
    }

    /// Takes the next fields at once, as far as they are single digits.
    pub fn digits(&mut self) -> Option<Digits<'t>> {
        let (rest, separator) = (self.rest.as_mut()?, self.separator);
        *rest = rest.trim_start_matches(' ');
        Digits::take(rest, |gap| gap.trim_matches(' ').chars().eq(separator))
    }
}

impl<'t> Iterator for Fields<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        let separator = self.separator;
        let rest = self
            .rest?
            .trim_start_matches(|char: char| char.is_whitespace() && Some(char) != separator);
        let quoted = match rest.as_bytes().first() {
            Some(&quote @ (b'"' | b'\'')) => {
                rest[1..].find(char::from(quote)).map_or(0, |end| end + 2)
            }
            _ => 0,
        };
        let ends_field = |char: char| separator.map_or(char.is_whitespace(), |end| char == end);
        let end = rest[quoted..].find(ends_field).map(|end| quoted + end);
        self.rest = end.map(|end| &rest[end + separator.map_or(0, char::len_utf8)..]);
        let field = rest[..end.unwrap_or(rest.len())].trim_end();
        match quoted {
            0 if field.is_empty() && separator.is_none() => None,
            2.. if quoted == field.len() => Some(field[1..quoted - 1].trim()),
            _ => Some(field),
        }
    }
}
