//! Numbers of any size, rounded for people.

use bytesize::ByteSize;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// `part / whole`, for a part no larger than a whole above 0. Both may be far beyond an `f64`.
pub fn ratio(part: &BigUint, whole: &BigUint) -> f64 {
    let shift = whole.bits().saturating_sub(64);
    let leading = |number: &BigUint| (number >> shift).to_f64().unwrap_or_default();
    leading(part) / leading(whole)
}

/// All the digits if they fit in `room` columns, or else the first ones, as in `~1.234e56`.
pub fn abridged(count: &BigUint, room: usize) -> String {
    let digits = count.to_string();
    if digits.len() <= room.max(10) {
        return digits;
    }
    format!("~{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

pub fn rough_time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    match UNITS.into_iter().find(|(unit, _)| seconds >= 2.0 * unit) {
        Some((unit, name)) => format!("{} {name}", rough(seconds / unit)),
        None if seconds >= 1.0 => format!("{seconds:.0} s"),
        None if seconds >= 0.1 => format!("{seconds:.1} s"),
        None => "under 0.1 s".to_owned(),
    }
}

pub fn rough_size(bytes: f64) -> String {
    if bytes < 1e18 {
        ByteSize(bytes as u64).display().si().to_string()
    } else {
        format!("{} bytes", rough(bytes))
    }
}

fn rough(value: f64) -> String {
    match value {
        ..1e6 => format!("{value:.0}"),
        ..1e300 => format!("{value:.1e}"),
        _ => "over 1e300".to_owned(),
    }
}

#[test]
fn huge_numbers_are_rounded() {
    let huge = BigUint::from(10_u8).pow(5000);
    assert!((ratio(&(&huge / 4_u8), &huge) - 0.25).abs() < 1e-12);
    assert_eq!(abridged(&huge, 20), "~1.000e5000");
    assert_eq!(abridged(&huge, 5001).len(), 5001);
    let times = [0.0, 0.52, 90.0, 7200.0, 1e20, f64::INFINITY].map(rough_time);
    assert_eq!(times, ["under 0.1 s", "0.5 s", "90 s", "2 h", "3.2e12 years", "over 1e300 years"]);
    assert_eq!([2.5e8, 3e30].map(rough_size), ["250.0 MB", "3.0e30 bytes"]);
}
