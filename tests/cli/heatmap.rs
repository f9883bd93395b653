use std::fs;

use crate::{MAZE, Run, open, run, run_with, spawn};

const CSV: &str = "4,3,2,2\n2,3,0,2\n0,2,0,2\n0,2,2,4\n";

#[test]
fn is_csv_on_a_pipe_or_json() {
    assert_eq!(run("heatmap", MAZE).answer(), CSV);
    let json = "{\"count\":\"2\",\"through\":[[\"2\",\"1\"],[\"1\",\"2\"]]}\n";
    assert_eq!(run("heatmap --json", &open(2, 2)).answer(), json);
    assert_eq!(run("heatmap --moves up", &open(2, 2)).answer(), "0,0\n0,0\n");
}

#[test]
fn writes_the_format_that_the_name_tells() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name| {
        let path = folder.path().join(name);
        assert_eq!(run_with("heatmap --out", &path, MAZE).answer(), "");
        fs::read(path).unwrap()
    };
    assert_eq!(written("heat.CSV"), CSV.as_bytes());

    let svg = String::from_utf8(written("heat.svg")).unwrap();
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    assert!(svg.contains("Share of all paths (4)") && svg.contains(">S</text>"));

    let mut image =
        png::Decoder::new(std::io::Cursor::new(written("heat.png"))).read_info().unwrap();
    let mut pixels = vec![0; image.output_buffer_size().unwrap()];
    let frame = image.next_frame(&mut pixels).unwrap();
    // Cells are 64 pixels wide, centred, below a margin of 24.
    let left = frame.width as usize / 2 - 128;
    let shade =
        |row: usize, col: usize| pixels[(30 + 64 * row) * frame.line_size + left + 6 + 64 * col];
    let rising = [shade(1, 2), shade(3, 0), shade(1, 0), shade(1, 1), shade(0, 0)];
    assert!(rising.is_sorted_by(|a, b| a < b), "{rising:?}");

    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "a draft was left behind");
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("heat.png");
    fs::write(&path, "old").unwrap();
    run_with("heatmap --memory 10MB --out", &path, &open(60, 60)).fails(3, &[]);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    run_with("heatmap --out", &folder.path().join("no/heat.png"), MAZE).fails(1, &["cannot write"]);
}

#[test]
fn the_maze_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.csv");
    fs::write(&path, "1,1\n1,1\n").unwrap();
    let other_name = folder.path().join(".").join("level.csv");
    let [maze, out] = [&path, &other_name].map(|path| path.to_str().unwrap());
    Run::of(spawn(["heatmap", maze, "--out", out])).fails(1, &["the maze itself"]);
    assert_eq!(fs::read(&path).unwrap(), b"1,1\n1,1\n");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("maze.txt"), MAZE).unwrap();
    fs::write(folder.path().join("heat.svg"), "old").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" heatmap maze.txt --out heat.svg"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_mazepaths")]).current_dir(&folder);
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert_eq!(fs::read(folder.path().join("heat.svg")).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a draft was left behind");
}
