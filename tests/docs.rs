//! Runs the `console` blocks of the manual against the real binary.

#![cfg(feature = "cli")]

#[test]
fn console_examples_hold() {
    trycmd::TestCases::new().case("README*.md").case("docs/*.md");
}
