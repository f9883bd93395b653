use crate::{MAZE, open, run, run_with};

#[test]
fn prints_the_count_and_nothing_else() {
    for args in ["count", "count -", "count --engine backtrack", "count --threads 1 --timeout 1h"] {
        let run = run(args, MAZE);
        assert_eq!(run.stderr, "");
        assert_eq!(run.answer(), "4\n");
    }
    assert_eq!(run("count --moves R,d", MAZE).answer(), "3\n");
    assert_eq!(run("count --start 0,0 --to 0,0", MAZE).answer(), "1\n");
    assert_eq!(run("count --json", MAZE).answer(), "{\"count\":\"4\"}\n");
}

#[test]
fn counts_beyond_machine_words() {
    assert_eq!(run("count", &open(10, 10)).answer(), "41044208702632496804\n");
}

#[test]
fn takes_any_modulus() {
    let ten = open(10, 10);
    assert_eq!(run("count --mod 1000", &ten).answer(), "804\n");
    assert_eq!(run("count --mod 40000000000000000000", &ten).answer(), "1044208702632496804\n");
    assert_eq!(run("count --mod 3 --engine backtrack", MAZE).answer(), "1\n");
    let one = run("count --mod 1", MAZE);
    assert_eq!((&*one.stdout, &*one.stderr), ("0\n", ""));
}

#[test]
fn shows_each_style() {
    let first = |style| run(&format!("count --moves right,down --limit 1 {style}"), MAZE).answer();
    assert_eq!(first("--show"), "path 1: DRDDRR\n1 0 0 0\n1 1 0 0\n0 1 0 0\n0 1 1 1\n\n>1\n");
    assert_eq!(first("--show=moves"), "DRDDRR\n>1\n");
    assert_eq!(first("--show=cells"), "0,0 1,0 1,1 2,1 3,1 3,2 3,3\n>1\n");
    assert_eq!(
        first("--show=arrows"),
        "path 1: DRDDRR\n↓ . . .\n→ ↓ # .\n# ↓ # .\n. → → E\n\n>1\n"
    );
    assert_eq!(
        first("--show --json"),
        "{\"moves\":\"DRDDRR\",\"cells\":[[0,0],[1,0],[1,1],[2,1],[3,1],[3,2],[3,3]]}\n\
         {\"more_than\":\"1\"}\n"
    );
}

#[test]
fn shows_thin_walls_and_long_coordinates() {
    let rooms = "+--+--+\n|     |\n+--+  +\n|     |\n+--+--+\n";
    let drawn = "path 1: RDL\n+---+---+\n| →   ↓ |\n+---+   +\n| E   ← |\n+---+---+\n\n1\n";
    assert_eq!(run("count --src 0,0 --dst 1,0 --show=arrows", rooms).answer(), drawn);
    assert_eq!(run("count --src 0,119 --show=cells", &open(1, 121)).answer(), "0,119 0,120\n1\n");
    let strip = open(1, 10_001);
    assert_eq!(run("count --src 0,9999 --show=cells", &strip).answer(), "0,9999 0,10000\n1\n");
}

#[test]
fn lists_in_sorted_order() {
    let listing = run("count --show=moves", &open(5, 5)).answer();
    let paths: Vec<_> = listing.strip_suffix("8512\n").unwrap().lines().collect();
    assert_eq!(paths.len(), 8512);
    assert!(paths.is_sorted_by(|a, b| a < b));
}

#[test]
fn the_same_cell_is_one_path_of_no_moves() {
    assert_eq!(run("count --dst 0,0 --show=moves", MAZE).answer(), "\n1\n");
    assert_eq!(run("count --dst 0,0 --length 1..", MAZE).answer(), "0\n");
}

#[test]
fn the_limit_is_passed_only_by_more_paths() {
    assert_eq!(run("count --limit 3", MAZE).answer(), ">3\n");
    assert_eq!(run("count --limit 4", MAZE).answer(), "4\n");
    // Too many to walk: only the engine ends these in time.
    let huge = "count --limit 1000000000000 --timeout 1m";
    assert_eq!(run(huge, &open(9, 9)).answer(), ">1000000000000\n");
    assert_eq!(run(huge, &open(7, 7)).answer(), "575780564\n");
}

#[test]
fn a_limit_works_on_a_maze_too_wide_to_count() {
    let wide = open(300, 300);
    assert_eq!(run("count --limit 1 --src 299,299 --dst 0,0", &wide).answer(), ">1\n");
    run("count --memory 100MB", &wide).fails(3, &["--limit", "--moves", "--length shortest"]);
}

#[test]
fn counts_sets_of_cells() {
    assert_eq!(run("count --distinct-cells", &open(3, 3)).answer(), "11\n");
    assert_eq!(run("count --distinct-cells --limit 11", &open(3, 3)).answer(), "11\n");
    assert_eq!(run("count --distinct-cells --limit 10", &open(3, 3)).answer(), ">10\n");
    let listing = run("count --distinct-cells --cover-all --show=moves", &open(3, 3));
    assert_eq!(listing.answer(), "DDRUURDD\n1\n");
    run("count --distinct-cells --memory 1MB", &open(7, 7)).fails(3, &["--memory"]);
}

#[test]
fn says_why_there_is_no_path() {
    for (options, why) in [
        ("--dst 1,2", "wall"),
        ("--via 1,2", "--via 1,2 is a wall"),
        ("--moves up,left", "no path fits"),
    ] {
        let run = run(&format!("count {options}"), MAZE);
        assert!(run.stderr.contains(why), "{run:?}");
        assert_eq!(run.answer(), "0\n");
    }
}

#[test]
fn shards_print_nothing_and_a_last_run_gathers_them() {
    let (folder, maze) = (tempfile::tempdir().unwrap(), open(10, 10));
    for share in ["1/2", "2/2"] {
        let args = format!("count --shard {share} --work-dir");
        assert_eq!(run_with(&args, folder.path(), &maze).answer(), "");
    }
    let gather = |args| run_with(args, folder.path(), &maze).answer();
    assert_eq!(gather("count --work-dir"), "41044208702632496804\n");
    assert_eq!(gather("count --mod 1000 --work-dir"), "804\n");
}
