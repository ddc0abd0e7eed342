//! A student's own commands.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::support::*;

#[test]
fn init_writes_a_starter_that_a_bare_check_finds_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.run("check").refuses("no C file was found");
    says(
        &desk.run("init rush-hour Solution/Project").exits(0).out,
        "rushhour.c and Solution/Project/puzzle.txt",
    );
    says(&desk.run("check").exits(1).out, "Not written yet: createPuzzle");
    desk.write("Solution/Project/rushhour.c", with_body(STEPWISE, "hasSolvedPuzzle", "return 1;"));
    says(&desk.run("check").exits(1).out, "roadtest check Solution/Project/rushhour.c --repro");

    desk.write("traffic_simulation.c", NUMBERS);
    desk.run("init traffic-jam").refuses("is there already");
    assert_eq!(desk.read("traffic_simulation.c"), NUMBERS);
    fs::rename(desk.path("traffic_simulation.c"), desk.path("mine.c")).unwrap();
    desk.write("repro.c", LETTERS);
    says(&desk.run("check").exits(0).out, "mine.c 70 / 70");
    desk.write("other.c", LETTERS);
    desk.run("check").refuses("it could be mine.c or other.c");
}

#[test]
fn a_task_is_shown_alone_with_the_marks_that_it_has_among_the_others() {
    let desk = Desk::new();
    desk.write("a.c", numbers(&[(BOUNDS, "")]));
    assert!(!desk.run("check --task 2").exits(0).out.contains("AddCar"));
    for name in ["4", "task4", "addcar"] {
        says(&desk.run(&format!("check --task {name}")).exits(1).out, "a.c 9 / 10");
    }
    says(&desk.run("check --task 7").exits(1).out, "check the other tasks first");
    desk.run("check --task 9").refuses("The tasks are 1 (InitialiseRoad)");
}

#[test]
fn watch_follows_a_save_by_rename_and_says_what_changed() {
    let desk = Desk::new();
    desk.write("a.c", numbers(&[(BOUNDS, "")]));
    let mut watcher = desk.command("check --watch").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut screen =
        || lines.by_ref().take_while(|line| !line.starts_with("Waiting")).collect::<Vec<_>>().join("\n");
    let first = screen();
    desk.write("a.tmp", numbers(&[("printf(\"\\n\");", "printf(\" \\n\");")]));
    fs::rename(desk.path("a.tmp"), desk.path("a.c")).unwrap();
    let second = screen();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    says(&first, "68.83 / 70");
    says(&second, "68.83 -> 67.67 Fixed: add-outside Broken: print-spacing");
}

#[test]
fn junit_has_a_case_for_each_rule_and_keeps_output_as_text() {
    let desk = Desk::new();
    desk.write("a.c", numbers(&[("printf(\"\\n\");", "puts(\"]]></failure>\\1\\xef\\xbf\\xbf&\");")]));
    let xml = desk.run("check --format junit").exits(1).out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let names: std::collections::HashSet<_> = cases.iter().map(|case| case.attribute("name")).collect();
    assert!(names.len() == cases.len() && cases.len() > 60);
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    says(failure.text().unwrap(), r"]]></failure>\x01");
}

#[test]
fn completions_name_the_options() {
    says(&Desk::new().run("completions bash").exits(0).out, "--watch");
}

#[test]
fn the_binary_holds_no_solution() {
    let binary = String::from_utf8_lossy(&fs::read(BINARY).unwrap()).into_owned();
    for part in [IN_MOVE, BLOCKED, "nextLetter", "rh->totalSteps +=", "copy.totalSteps++"] {
        assert!(!binary.contains(part), "{part}");
    }
}
