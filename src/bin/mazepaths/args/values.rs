//! From the text of an option to its value, or to what was expected there.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PathBufValueParser, TypedValueParser};
use mazepaths::{Cell, End, Length, Share};
use num_bigint::BigUint;

type Parsed<T> = Result<T, &'static str>;

pub fn cell(text: &str) -> Parsed<Cell> {
    match text.parse() {
        Ok(End::At(cell)) => Ok(cell),
        _ => Err("expected ROW,COL counted from 0, such as 2,3"),
    }
}

pub fn length(text: &str) -> Parsed<Length> {
    let number = |digits: &str| {
        digits.parse().or(Err("expected a number of moves N, A..B, ..B, A.., shortest or longest"))
    };
    let bound = |digits: &str, open| if digits.is_empty() { Ok(open) } else { number(digits) };
    let (least, most) = match (text, text.split_once("..")) {
        ("shortest", _) => return Ok(Length::Shortest),
        ("longest", _) => return Ok(Length::Longest),
        (_, None | Some(("", ""))) => (number(text)?, number(text)?),
        (_, Some((least, most))) => (bound(least, 0)?, bound(most, usize::MAX)?),
    };
    (least <= most).then_some(Length::Between(least, most)).ok_or("put the smaller length first")
}

/// One of the `NonZero` integers.
pub fn positive<T: FromStr>(text: &str) -> Parsed<T> {
    text.parse().or(Err("expected a whole number from 1 up, of at most 19 digits"))
}

pub fn modulus(text: &str) -> Parsed<BigUint> {
    let modulus = text.parse().ok().filter(|modulus| *modulus != BigUint::ZERO);
    modulus.ok_or("expected a whole number from 1 up, in digits, such as 1000000007")
}

pub fn size(text: &str) -> Parsed<u64> {
    let bytes = text.parse().map(|size: ByteSize| size.as_u64());
    bytes.ok().filter(|&bytes| bytes > 0).ok_or("expected a size above 0, such as 500MB or 8GiB")
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Parsed<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero()).ok_or("expected a time above 0, such as 30s, 10m or 1h30m")
}

pub fn share(text: &str) -> Parsed<Share> {
    let share = |(i, n): (&str, &str)| Share::new(i.parse().ok()?, n.parse().ok()?);
    text.split_once('/').and_then(share).ok_or("expected I/N with I from 1 to N, such as 2/8")
}

/// A file for a heat map.
#[derive(Clone, Debug)]
pub struct OutFile {
    pub path: PathBuf,
    pub format: Format,
}

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Csv,
    Image(Image),
}

#[derive(Clone, Copy, Debug)]
pub enum Image {
    Png,
    Svg,
}

pub fn out_file() -> impl TypedValueParser<Value = OutFile> {
    PathBufValueParser::new().try_map(|path| {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Format::Image(Image::Png),
            Some("svg") => Format::Image(Image::Svg),
            Some("csv") => Format::Csv,
            _ => return Err("the name must end in .png, .svg or .csv"),
        };
        Ok(OutFile { path, format })
    })
}
