use crate::{MAZE, run, run_with};

#[test]
fn wrong_usage_exits_2_and_says_what_is_expected() {
    for (args, words) in [
        ("", "Examples"),
        ("maze.txt", "mazepaths count \"maze.txt\""),
        ("count --limit 0", "from 1 up"),
        ("count --mod 0", "from 1 up"),
        ("count --mod 1e9+7", "1000000007"),
        ("count --mod 7 --limit 2", "cannot be used with"),
        ("count --moves north", "up, down, left, right"),
        ("count --via 3", "ROW,COL"),
        ("count --dst -1,-1", "counted from 0"),
        ("count --length 9..3", "smaller"),
        ("count --length ..", "shortest"),
        ("count --memory lots", "500MB"),
        ("count --timeout soon", "30s"),
        ("count --threads 0", "from 1 up"),
        ("count --shard 1/2", "--work-dir"),
        ("count --shard 3/2 --work-dir parts", "from 1 to N"),
        ("count --engine backtrack --work-dir parts", "--work-dir"),
        ("count - --show moves", "--show=moves"),
        ("heatmap --out heat.gif", ".png, .svg or .csv"),
    ] {
        run(args, MAZE).fails(2, &[words]);
    }
}

#[test]
fn an_unusable_maze_exits_1() {
    run("count no-such-maze.txt", "").fails(1, &["no-such-maze.txt"]);
    run("count --show moves", MAZE).fails(1, &["--show=moves"]);
    run("count --moves right down", MAZE).fails(1, &["--moves right,down"]);
    run("count", "1 1 1\n1 0 1\n1 1\n1 1 1\n").fails(1, &["line 3"]);
    run("count --via 2,1", "111\n111\n").fails(1, &["2,1", "2 rows", "did you mean 1,2"]);
}

#[test]
fn every_command_has_examples_in_its_help() {
    for command in ["count", "lengths", "sample", "heatmap", "inspect", "completions", "man"] {
        let help = run(&format!("{command} --help"), "").answer();
        let (_, examples) = help.split_once("Examples:").unwrap();
        assert!(examples.contains(&format!("mazepaths {command}")), "{help}");
    }
    assert_eq!(run("--version", "").answer(), format!("mazepaths {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_and_man_pages_know_the_options() {
    assert!(run("completions bash", "").answer().contains("--distinct-cells"));
    assert!(run("man", "").answer().contains(".TH mazepaths"));
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_with("man --out", folder.path(), "").answer(), "");
    let page = std::fs::read_to_string(folder.path().join("mazepaths-count.1")).unwrap();
    assert!(page.contains(r"\-\-distinct\-cells"));
}
