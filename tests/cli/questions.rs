use crate::{MAZE, open, run};

#[test]
fn filters_agree_between_counting_listing_and_walking() {
    for (filter, count) in [
        ("--via 1,1", "10"),
        ("--via 0,2 --via 2,0", "2"),
        ("--cover-all", "2"),
        ("--length 6", "4"),
        ("--length ..6", "10"),
        ("--length 5..", "6"),
        ("--length 5..7", "4"),
        ("--length shortest", "6"),
        ("--length longest", "2"),
        ("--length longest --moves down,right,up", "1"),
    ] {
        for way in ["", "--show=moves", "--engine backtrack"] {
            let answer = run(&format!("count {filter} {way}"), &open(3, 3)).answer();
            assert_eq!(answer.lines().last(), Some(count), "{filter} {way}");
        }
    }
}

#[test]
fn listings_do_not_grind_through_what_filters_reject() {
    for (side, filter, moves) in [
        (11, "--cover-all", 120),
        (11, "--cover-all --src 4,6 --dst 3,3", 120),
        (10, "--length longest --src 5,5", 98),
        (11, "--length longest --src 4,5 --dst 7,7", 119),
        (9, "--length 70 --via 7,1 --via 0,8", 70),
        (12, "--length shortest --via 0,11 --via 11,0", 44),
        (300, "--length shortest", 598),
        (300, "--moves right,down --via 100,200", 598),
        (300, "--moves right,down,left --length longest", 89_700),
    ] {
        let args = format!("count --show=moves --limit 3 --timeout 2m {filter}");
        let listing = run(&args, &open(side, side)).answer();
        let paths: Vec<_> = listing.strip_suffix(">3\n").unwrap().lines().collect();
        assert_eq!(paths.iter().map(|path| path.len()).collect::<Vec<_>>(), [moves; 3], "{filter}");
        assert!(paths.is_sorted_by(|a, b| a < b), "{filter}");
    }
}

#[test]
fn an_impossible_filter_is_seen_through() {
    // The only way through the corner leads straight from one end to the other.
    let filter = "--src 8,9 --dst 9,8 --via 9,9 --via 0,0 --timeout 2m";
    for way in ["--show", "--limit 1"] {
        assert_eq!(run(&format!("count {filter} {way}"), &open(10, 10)).answer(), "0\n");
    }
}

#[test]
fn filters_are_walked_where_the_maze_cannot_be_counted() {
    let args = "count --show=moves --limit 1 --memory 1MB --length longest --timeout 2m";
    assert_eq!(run(args, &open(41, 41)).answer().len(), 41 * 41 + ">1\n".len());
    assert_eq!(run("count --limit 5 --via 1,0 --timeout 2m", &open(60, 60)).answer(), ">5\n");
}

#[test]
fn a_range_of_lengths_is_drawn_from_alike_with_any_resources() {
    // Most paths, hardly any, all, and none.
    for (least, most, drawn) in [(30, 50, 50), (16, 18, 50), (0, 500, 50), (63, 64, 0)] {
        let args = format!("sample -n 50 --seed 3 --show=moves --length {least}..{most}");
        let paths = run(&args, &open(8, 8)).answer();
        assert_eq!(paths, run(&format!("{args} --threads 1 --memory 50MB"), &open(8, 8)).answer());
        assert_eq!(paths.lines().count(), drawn);
        assert!(paths.lines().all(|path| (least..=most).contains(&path.len())));
    }
}

#[test]
fn lengths_are_tab_separated_or_json() {
    assert_eq!(run("lengths", &open(3, 3)).answer(), "4\t6\n6\t4\n8\t2\n");
    let json = "{\"length\":6,\"count\":\"3\"}\n{\"length\":8,\"count\":\"1\"}\n";
    assert_eq!(run("lengths --json", MAZE).answer(), json);
    assert_eq!(run("lengths --length 7", MAZE).answer(), "");
}

#[test]
fn samples_are_paths_and_depend_on_the_seed_alone() {
    let maze = open(4, 4);
    let draw = |options| run(&format!("sample -n 20 --show=moves {options}"), &maze).answer();
    let drawn = draw("--seed 7 --threads 1");
    assert_eq!(drawn, draw("--seed 7 --threads 3"));
    assert_ne!(drawn, draw("--seed 8"));
    assert_ne!(draw(""), draw(""));
    let all = run("count --show=moves", &maze).answer();
    assert_eq!(drawn.lines().filter(|path| all.lines().any(|known| known == *path)).count(), 20);
}

#[test]
fn a_sample_is_one_matrix_or_nothing() {
    assert_eq!(run("sample", "11\n01\n").answer(), "path 1: RD\n1 1\n0 1\n\n");
    assert_eq!(run("sample --length 7", MAZE).answer(), "");
}

#[test]
fn inspect_draws_the_maze_and_forecasts() {
    let report = run("inspect", MAZE).answer();
    assert!(report.starts_with("S . . .\n. . # .\n# . # .\n. . . E\n\n"), "{report}");
    assert!(report.contains("open cells  13\nloops       2\n"), "{report}");
    let json = run("inspect --json", MAZE).answer();
    for part in [r#""dst":[3,3]"#, r#""fits":true"#, r#""seconds":"#, r#""bytes":"#] {
        assert!(json.contains(part), "{json}");
    }
}

#[test]
fn inspect_packs_a_wide_maze() {
    let report = run("inspect", &open(2, 101)).answer();
    assert!(report.starts_with(&format!("S{0}\n{0}E\n\nread", ".".repeat(100))), "{report}");
}

#[test]
fn inspect_answers_even_if_the_count_is_out_of_reach() {
    let report = run("inspect", &open(300, 300)).answer();
    assert!(report.contains("(the top left 250x300 cells)"));
    assert!(report.contains("out of reach") && report.contains("--limit"));
}
