//! The symbols that need no option, and the one spelling of each symbol.

use std::borrow::Cow;

pub const PICTURE_FLOOR: &str = ". ";
pub const PICTURE_WALLS: &str = "#%*X@█";
/// The letters that mark a source and its destination, in either case.
pub const MARK_PAIRS: [[&str; 2]; 4] = [["S", "E"], ["S", "G"], ["S", "F"], ["A", "B"]];

/// Each character as a slice, which tells where it stands.
pub fn characters(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.char_indices().map(|(at, char)| &text[at..at + char.len_utf8()])
}

/// Whether `symbol` is one of the characters of `set`.
pub fn is_among(symbol: &str, set: &str) -> bool {
    is_single(symbol) && set.contains(symbol)
}

pub fn is_single(symbol: &str) -> bool {
    symbol.chars().nth(1).is_none() && !symbol.is_empty()
}

pub fn is_mark(symbol: &str) -> bool {
    MARK_PAIRS.as_flattened().iter().any(|mark| mark.eq_ignore_ascii_case(symbol))
}

pub fn is_pictured(symbol: &str) -> bool {
    is_among(symbol, PICTURE_FLOOR) || is_among(symbol, PICTURE_WALLS)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` spells a whole number or a truth value.
pub fn is_number(text: &str) -> bool {
    is_digits(canonical(text).trim_start_matches('-'))
}

/// Whether `text` is a number that cannot be packed cells, as `1.0`, `-1` and `True` cannot.
pub fn is_spelled_out(text: &str) -> bool {
    is_number(text) && !is_digits(text)
}

/// The digit for a truth value. NumPy writes one outside an array as `np.True_`.
pub fn truth(text: &str) -> Option<&'static str> {
    let word = text.trim_prefix("np.").trim_end_matches('_');
    let found = [("true", "1"), ("false", "0")].into_iter();
    found.filter(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, digit)| digit).next()
}

/// One spelling for all of `1`, `1.0`, `1,0`, `1e+00`, `1.0f` and `True`. But `01`, `1E0` and `1f`
/// stay as they are, since they are more likely cells and marks run together.
pub fn canonical(text: &str) -> Cow<'_, str> {
    if text.is_empty() {
        return " ".into();
    }
    if text.len() == 1 {
        return text.into();
    }
    if !text.contains(['.', ',', '+', '-', 'L', 'u']) || truth(text).is_some() {
        return truth(text).unwrap_or(text).into();
    }
    let numeral = match text.split_once(',') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => text.trim_suffix(['f', 'L', 'u']),
    };
    match numeral.parse::<f64>() {
        Ok(0.0) => "0".into(),
        Ok(1.0) => "1".into(),
        Ok(value) if value.fract() == 0.0 && value.abs() < 1e15 => value.to_string().into(),
        _ => text.into(),
    }
}
