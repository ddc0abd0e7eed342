//! The manual's examples, done as they are written.

use std::fs;

use itertools::Itertools;

use crate::support::*;

/// Each fenced block of a page: the last line before it, its language and its text.
fn blocks(page: &str) -> Vec<(String, String, String)> {
    let text = fs::read_to_string(in_project(page)).unwrap();
    let block = |(before, fenced): (&str, &str)| {
        let (language, body) = fenced.split_once('\n').unwrap();
        (before.trim().lines().last().unwrap_or_default().into(), language.into(), body.into())
    };
    text.split("```").tuples().map(block).collect()
}

#[test]
fn the_walk_through_leads_from_a_model_to_the_uploads() {
    let (desk, mut commands) = (Desk::new(), 0);
    for (before, language, body) in blocks("docs/walkthrough.md") {
        if language != "console" {
            desk.write(before.trim_matches(['`', ':']), body);
            continue;
        }
        let (command, shown) = body.split_once('\n').unwrap();
        let printed = match command.strip_prefix("$ roadtest ") {
            Some(arguments) => desk.run(arguments).exits(0).out,
            None => desk.read(command.strip_prefix("$ cat ").unwrap()),
        };
        shown.lines().for_each(|line| says(&printed, line));
        commands += 1;
    }
    assert!(commands >= 6);
}

#[test]
fn the_report_in_the_readme_is_a_part_of_the_sample() {
    let sample = fs::read_to_string(in_project("reports/sample-report.txt")).unwrap();
    let (.., shown) = blocks("README.md").into_iter().find(|(_, language, _)| language == "text").unwrap();
    assert!(sample.contains(&shown), "{shown}");
}
