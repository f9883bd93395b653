use crate::{open, run};

/// OEIS A007764.
const OPEN_15: &str = "227449714676812739631826459327989863387613323440\n";

/// A figure from the forecast for an open 15×15.
fn forecast(key: &str, options: &str) -> u64 {
    let json = run(&format!("inspect --json {options}"), &open(15, 15)).answer();
    let rest = json.split_once(&format!(r#""{key}":"#)).unwrap().1;
    rest.split([',', '}']).next().unwrap().parse().unwrap()
}

#[test]
fn less_memory_takes_more_passes_to_the_same_count() {
    let tight = format!("--threads 2 --memory {}B", forecast("bytes", "--threads 2") * 3 / 4);
    assert_eq!(forecast("passes", "--threads 2"), 1);
    assert!(forecast("passes", &tight) > 1);
    assert_eq!(run(&format!("count {tight}"), &open(15, 15)).answer(), OPEN_15);
}

#[test]
fn ends_near_each_other_hold_only_one_table_where_two_would_not_fit() {
    let count = "count --dst 0,2 --mod 1000000007 --threads 1";
    let tight = run(&format!("{count} --memory 50MB"), &open(17, 17));
    assert_eq!(tight.answer(), run(count, &open(17, 17)).answer());
}

#[test]
fn a_count_that_cannot_fit_is_refused_with_remedies() {
    let words = ["this needs", "the budget is 20.0 MB", "--limit", "--moves", "--length shortest"];
    run("count --memory 20MB", &open(17, 17)).fails(3, &words);
}

#[test]
fn the_memory_that_a_refusal_names_is_enough_for_any_threads() {
    for (job, side) in [
        ("count", 15),
        ("count --dst 6,7", 14),
        ("heatmap", 13),
        ("heatmap --length longest", 13),
        ("sample", 13),
        ("sample -n 2000", 13),
    ] {
        let under =
            |budget: &str| run(&format!("{job} --threads 4 --memory {budget}"), &open(side, side));
        let refusal = under("12MB");
        let (_, need) = refusal.stderr.split_once("at least ").unwrap();
        under(&need.split_once(" of memory").unwrap().0.replace(' ', "")).answer();
    }
}

#[test]
fn lengths_near_the_shortest_take_whichever_way_fits() {
    let heat = |options| run(&format!("heatmap --length ..18 {options}"), &open(7, 7)).answer();
    assert_eq!(heat("--memory 11MB"), heat(""));
    let wide = run("count --length ..204 --memory 15MB", &open(100, 100));
    wide.fails(3, &["at least", "MB of memory"]);
}

#[test]
fn the_remedy_fits_what_took_the_memory() {
    run("sample -n 1000000000000", &open(4, 4)).fails(3, &["fewer with -n"]);
    run("count --memory 500", &open(16, 16)).fails(3, &["at least", "a number alone is bytes"]);
    let one_pass = run("count --moves right,down --memory 1MB", &open(1000, 1000));
    assert!(!one_pass.stderr.contains("--moves"));
    one_pass.fails(3, &["more --memory"]);
    let strip = run("heatmap --memory 40MB", &open(5000, 4));
    assert!(!strip.stderr.contains("width"));
    strip.fails(3, &["so long a maze", "more --memory"]);
}

#[test]
fn inspect_leaves_out_what_it_did_not_find() {
    let report = run("inspect --moves right,down", &open(50, 50)).answer();
    assert!(report.contains("time") && !report.contains("loops"), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_is_the_default_budget() {
    let one_pass = forecast("bytes", "--threads 1");
    let limit = format!("ulimit -v {}", one_pass * 9 / 10 / 1024);
    let under_limit =
        |args: &str, side| crate::run_under(&limit, args.split(' '), &open(side, side));
    assert!(!under_limit("inspect --json --threads 1", 15).answer().contains(r#""passes":1,"#));
    assert_eq!(under_limit("count --threads 1", 15).answer(), OPEN_15);
    assert_eq!(under_limit("count --threads 2", 15).answer(), OPEN_15);
    under_limit("count --threads 1", 19).fails(3, &["the budget is"]);
}
