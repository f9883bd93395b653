use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};

use crate::{Run, feed, open, run, spawn};

/// Starts a listing that would never end, and waits for its first line.
fn endless_listing(options: &str, maze: &str) -> (Child, String) {
    let args = "count --show=moves --engine backtrack".split(' ').chain(options.split_whitespace());
    let mut child = feed(spawn(args), maze);
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (child, line)
}

fn interrupt(child: &Child) {
    let kill = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(kill.unwrap().success());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (mut child, _) = endless_listing("", &open(12, 12));
    drop(child.stdout.take());
    let run = Run::of(child);
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
}

#[test]
fn a_path_is_shown_before_the_next_is_found() {
    // Only the left column passes 15,0; every other path leads into the open room, in vain.
    let room = format!("1{}\n10{}\n", "1".repeat(15), "1".repeat(14));
    let side = format!("10{}\n", "1".repeat(14)).repeat(14);
    let maze = room + &side + &format!("1{}1\n", "0".repeat(14)) + &open(1, 16);
    let (mut child, line) = endless_listing("--via 15,0", &maze);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(line, "D".repeat(17) + &"R".repeat(15) + "\n");
}

#[test]
fn the_timeout_stops_a_count() {
    run("count --engine backtrack --timeout 50ms", &open(12, 12)).fails(3, &["--timeout"]);
}

#[test]
fn the_timeout_stops_a_wait_for_input() {
    let mut child = spawn(["count", "--timeout", "0.05"]);
    let _still_open = child.stdin.take();
    Run::of(child).fails(3, &["--timeout"]);
}

#[test]
fn ctrl_c_stops_a_listing() {
    let (child, _) = endless_listing("", &open(12, 12));
    interrupt(&child);
    let run = Run::of(child);
    assert_eq!(run.code, Some(130));
    assert!(!run.stdout.contains(|symbol: char| symbol.is_ascii_digit()));
}

#[test]
fn ctrl_c_stops_a_wait_for_input() {
    let mut child = spawn(["count"]);
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so the binary is reading by the time that this returns.
    input.write_all(open(2000, 1000).as_bytes()).unwrap();
    interrupt(&child);
    Run::of(child).fails(130, &[]);
}
