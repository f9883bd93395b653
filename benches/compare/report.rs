//! Prints the Markdown tables, one for each group.

use std::time::Duration;

use bytesize::ByteSize;

use crate::comparison::Comparison;
use crate::process::{Failure, Outcome};
use crate::row::Row;
use crate::target::Target;

pub fn print_heading(group: &str) {
    println!("\n### {group}\n");
    println!("| Job | Time | Memory | Baseline | Time | Memory | Ratio | Target |");
    println!("|---|--:|--:|---|--:|--:|--:|---|");
}

pub fn print_row(row: &Row, comparison: &Comparison) {
    let ours = figures(&comparison.ours);
    let baseline = match (&row.baseline, &comparison.baseline) {
        (None, _) => " | | ".to_string(),
        (Some(name), None) => format!("{name} | not run | "),
        (Some(name), Some(contender)) => {
            let variant = contender.variant.as_ref().map(|variant| format!(" ({variant})"));
            format!("{name}{} | {}", variant.unwrap_or_default(), figures(&contender.outcome))
        }
    };
    let ratio = match comparison.fault() {
        Some(_) => "**error**".to_string(),
        None => comparison.speedup().map_or_default(ratio),
    };
    let verdicts: Vec<String> =
        row.targets.iter().map(|&target| verdict(target, target.is_met(comparison))).collect();
    println!("| {} | {ours} | {baseline} | {ratio} | {} |", row.job, verdicts.join("; "));
}

pub fn print_geometric_mean(speedups: &[f64], target: f64) {
    let mean = speedups.iter().product::<f64>().powf((speedups.len() as f64).recip());
    let verdict = verdict(Target::Faster(target), Some(mean >= target));
    println!("| Geometric mean | | | | | | {} | {verdict} |", ratio(mean));
}

/// The two cells for time and memory.
fn figures(outcome: &Outcome) -> String {
    match outcome {
        Ok(run) => format!("{} | {}", time(run.time), ByteSize(run.peak_bytes).display().si()),
        Err(Failure::TimedOut(limit)) => format!("over {} | ", time(*limit)),
        Err(Failure::Failed(_)) => "failed | ".to_string(),
    }
}

fn verdict(target: Target, is_met: Option<bool>) -> String {
    match is_met {
        Some(true) => format!("{target}: met"),
        Some(false) => format!("{target}: **missed**"),
        None => target.to_string(),
    }
}

fn ratio(speedup: f64) -> String {
    if speedup >= 1.0 {
        format!("{}× as fast", three_digits(speedup))
    } else {
        format!("{}× the time", three_digits(speedup.recip()))
    }
}

fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{} s", three_digits(seconds)),
        seconds => format!("{} ms", three_digits(seconds * 1000.0)),
    }
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
