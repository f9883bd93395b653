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
fn inspect_answers_even_if_the_count_is_out_of_reach() {
    let report = run("inspect", &open(300, 300)).answer();
    assert!(report.contains("(the first 250 rows and 300 columns)"));
    assert!(report.contains("out of reach") && report.contains("--limit"));
}
