use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use tempfile::tempdir;

use crate::{MAZE, Run, feed, open, run, run_with, spawn};

/// OEIS A007764.
const OPEN_13: &str = "64528039343270018963357185158482118\n";
/// Five primes for its 144 loops, and the spare.
const PARTS: usize = 6;

fn start(options: &str, folder: &Path) -> Child {
    let args = ["count", "--work-dir", folder.to_str().unwrap()];
    feed(spawn(args.into_iter().chain(options.split_whitespace())), &open(13, 13))
}

fn count(options: &str, folder: &Path) -> Run {
    Run::of(start(options, folder))
}

/// Each part, with its text and the time at which it was written.
fn parts(folder: &Path) -> BTreeMap<PathBuf, (String, SystemTime)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let with_state = |path: PathBuf| {
        let written = path.metadata().unwrap().modified().unwrap();
        (path.clone(), (fs::read_to_string(path).unwrap(), written))
    };
    paths.filter(|path| path.extension() == Some("part".as_ref())).map(with_state).collect()
}

/// Asserts that `action` leaves the parts that are in the folder as they are.
#[track_caller]
fn keeping_parts(folder: &Path, action: impl FnOnce()) {
    let before = parts(folder);
    action();
    let mut after = parts(folder);
    after.retain(|path, _| before.contains_key(path));
    assert_eq!(after, before);
}

#[track_caller]
fn finishes(folder: &Path) {
    keeping_parts(folder, || assert_eq!(count("", folder).answer(), OPEN_13));
}

#[test]
fn every_kind_of_question_has_the_same_count_in_parts() {
    let folder = tempdir().unwrap();
    let (square, wide) = (open(11, 11), open(300, 300));
    for (options, maze) in [
        ("", MAZE),
        ("", "10\n01\n"),
        ("", &open(4, 700)),
        ("--mod 1000", &square),
        ("--via 3,4 --src 5,5", &square),
        ("--via 3,4 --length shortest", &square),
        ("--cover-all", &square),
        ("--length longest", &square),
        ("--length 30..60", &open(9, 9)),
        ("--length shortest", &wide),
        ("--moves right,down", &wide),
        ("--moves right,down,up", &wide),
        ("--moves right,down,up --length 40..", &square),
    ] {
        let expected = run(&format!("count {options}"), maze).answer();
        let in_parts = |shard| {
            run_with(&format!("count {options} {shard} --work-dir"), folder.path(), maze).answer()
        };
        // A share this small is always found from residues, and the rest may not be.
        assert_eq!(in_parts("--shard 1/50"), "");
        assert_eq!(in_parts(""), expected, "{options}");
    }
}

#[test]
fn shards_may_differ_in_threads_and_memory() {
    let folder = tempdir().unwrap();
    let shards = ["1/3 --threads 1", "2/3 --threads 3 --memory 20MB", "3/3 --memory 1GB"];
    for (done, shard) in (1..).zip(shards) {
        assert_eq!(count(&format!("--shard {shard}"), folder.path()).answer(), "");
        assert_eq!(parts(folder.path()).len(), done * PARTS / 3);
    }
    assert_eq!(count("--shard 99/99", folder.path()).answer(), "");
    // Gathering needs no room for tables.
    assert_eq!(count("--memory 200kB", folder.path()).answer(), OPEN_13);
}

#[test]
fn a_kill_at_any_moment_loses_no_part() {
    let folder = tempdir().unwrap();
    // Each run lives longer than the last, until one gets to the end.
    let mut life = Duration::from_millis(1);
    while parts(folder.path()).len() < PARTS {
        keeping_parts(folder.path(), || {
            let mut child = start("", folder.path());
            sleep(life);
            child.kill().unwrap();
            let run = Run::of(child);
            assert!(["", OPEN_13].contains(&&*run.stdout) && run.stderr.is_empty(), "{run:?}");
        });
        life = life.mul_f64(1.3);
    }
    finishes(folder.path());
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_loses_no_part() {
    let folder = tempdir().unwrap();
    let args = ["count", "--work-dir", folder.path().to_str().unwrap()];
    // Files can be made, but take no bytes. The signal for that kills in the middle of a write.
    let (full, deadly) = ("trap '' XFSZ; ulimit -f 0", "ulimit -c 0; ulimit -f 0");
    let under = |limits, side| crate::run_under(limits, args, &open(side, side));
    count("--shard 1/2", folder.path()).answer();
    keeping_parts(folder.path(), || {
        under(full, 13).fails(1, &["cannot use", "free space"]);
        assert_eq!(under(deadly, 13).code, None);
    });
    // It is found before the work: this maze is too wide, which would exit 3.
    under(full, 60).fails(1, &["cannot use"]);
    finishes(folder.path());
    assert_eq!(under(full, 13).answer(), OPEN_13);
}

#[test]
fn damaged_parts_are_computed_again() {
    let folder = tempdir().unwrap();
    finishes(folder.path());
    let sound = Vec::from_iter(parts(folder.path()));
    let text = |part: usize| &sound[part].1.0;
    let damaged = [
        Vec::new(),
        text(1).as_bytes()[..120].to_vec(),
        text(2).replace("residue ", "residue 1").into_bytes(),
        text(0).clone().into_bytes(),
        vec![0xff; 200],
    ];
    sound.iter().zip(damaged).for_each(|((path, _), bytes)| fs::write(path, bytes).unwrap());
    assert_eq!(count("", folder.path()).answer(), OPEN_13);
    assert!(sound.iter().all(|(path, (text, _))| fs::read_to_string(path).unwrap() == *text));
}

#[test]
fn another_mazes_part_is_neither_used_nor_lost() {
    let (folder, scratch) = (tempdir().unwrap(), tempdir().unwrap());
    let other = open(13, 13).replacen("111", "110", 1);
    run_with("count --work-dir", folder.path(), &other).answer();
    let theirs = parts(folder.path());
    finishes(folder.path());

    // Not even under the name of one of ours.
    finishes(scratch.path());
    for (ours, (text, _)) in parts(scratch.path()).keys().zip(theirs.values()) {
        fs::write(ours, text).unwrap();
    }
    assert_eq!(count("", scratch.path()).answer(), OPEN_13);
}

#[test]
fn a_wrong_residue_with_a_sound_checksum_gives_no_count() {
    let folder = tempdir().unwrap();
    finishes(folder.path());
    let (path, (text, _)) = parts(folder.path()).pop_last().unwrap();
    let body = format!("{}residue 7\n", text.split_once("residue").unwrap().0);
    let checksum = num_bigint::BigUint::from_bytes_be(&Sha256::digest(&body));
    fs::write(path, format!("{body}checksum {checksum:064x}\n")).unwrap();
    count("", folder.path()).fails(1, &["failed its own check", "new --work-dir"]);
}

#[test]
fn processes_can_share_a_folder() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("not/yet there");
    let children = ["", "--threads 1", "--shard 2/2"].map(|options| start(options, &folder));
    assert_eq!(children.map(|child| Run::of(child).answer()), [OPEN_13, OPEN_13, ""]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), PARTS);
    finishes(&folder);
}

#[test]
fn a_job_that_cannot_run_is_refused() {
    let folder = tempdir().unwrap();
    count("--memory 200kB", folder.path()).fails(3, &["this needs"]);
    let file = folder.path().join("file");
    fs::write(&file, "").unwrap();
    count("", &file).fails(1, &["cannot use", "--work-dir"]);
}
