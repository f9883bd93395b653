//! The counts for each length as a bar chart.

use std::io::{self, Write};

use num_bigint::BigUint;

use super::number::{abridged, ratio};

const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const NARROWEST_BAR: usize = 10;
const WIDEST_BAR: usize = 60;

/// `counts` are above 0 and sorted by length. Those too long for `columns` are abridged.
pub fn write(out: &mut dyn Write, counts: &[(usize, BigUint)], columns: usize) -> io::Result<()> {
    let (Some((longest, _)), Some(most)) = (counts.last(), counts.iter().map(|row| &row.1).max())
    else {
        return Ok(());
    };
    let left = longest.to_string().len().max("moves".len());
    let room = columns.saturating_sub(left + 4);
    let digits = room.saturating_sub(NARROWEST_BAR);
    let labels: Vec<_> = counts.iter().map(|(_, count)| abridged(count, digits)).collect();
    let middle = labels.iter().map(String::len).fold("paths".len(), usize::max);
    let full_bar = room.saturating_sub(middle).clamp(1, WIDEST_BAR) as f64;

    writeln!(out, "{:>left$}  {:>middle$}", "moves", "paths")?;
    for ((length, count), label) in counts.iter().zip(&labels) {
        let eighths = ((ratio(count, most) * full_bar * 8.0).round() as usize).max(1);
        let (whole, rest) = ("█".repeat(eighths / 8), EIGHTHS[eighths % 8]);
        writeln!(out, "{length:>left$}  {label:>middle$}  {whole}{rest}")?;
    }
    if labels.iter().any(|label| label.starts_with('~')) {
        writeln!(out, "A pipe or --json gets every digit.")?;
    }
    Ok(())
}

#[test]
fn bars_are_in_proportion_and_fit() {
    let mut out = Vec::new();
    write(&mut out, &[(4, 8_u8.into()), (6, 4_u8.into()), (8, 1_u8.into())], 18).unwrap();
    let chart = "moves  paths\n    4      8  ████\n    6      4  ██\n    8      1  ▌\n";
    assert_eq!(String::from_utf8(out).unwrap(), chart);
}
