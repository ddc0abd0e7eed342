//! The benchmark's assignments, which are as large as a course's own.

use roadtest::results::{Results, Status};
use serde_json::Value;

use crate::support::*;

const NAMES: [&str; 5] = ["minesweeper", "darkroom", "ledger", "tally", "shelf"];

/// With the assignment in `cases/`, and a correct student in `class/right/`.
fn desk(name: &str) -> Desk {
    let desk = Desk::new();
    for (file, bytes) in tree(&in_project(&format!("benches/speed/real/{name}"))) {
        desk.write(&file.replace("assignment/", "cases/").replace("student/", "class/right/"), bytes);
    }
    desk
}

/// Adds a student for each of the first faults, named by its number. Returns how many.
fn add_faults(desk: &Desk, most: usize) -> usize {
    let mut faults: Vec<Value> = serde_json::from_str(&desk.read("faults.json")).unwrap();
    faults.truncate(most);
    for (nth, fault) in faults.iter().enumerate() {
        let [file, from, to] = ["file", "from", "to"].map(|key| fault[key].as_str().unwrap());
        tree(&desk.path("class/right"))
            .iter()
            .for_each(|(own, bytes)| desk.write(&format!("class/{nth}/{own}"), bytes));
        desk.edit(&format!("class/{nth}/{file}"), &[(from, to)]);
    }
    faults.len()
}

fn check_with(name: &str, from: &str, to: &str) -> String {
    let (desk, file) = (desk(name), format!("class/right/{name}.c"));
    desk.edit(&file, &[(from, to)]);
    desk.run(&format!("check {file} --assignment cases")).exits(1).out
}

#[test]
fn a_students_copy_gives_correct_work_full_marks_and_no_note() {
    // A student's copy has no checker, and shelf needs one.
    for name in NAMES.into_iter().filter(|name| *name != "shelf") {
        let desk = desk(name);
        desk.run("export student --assignment cases --out copy").exits(0);
        // The second is read from the cache.
        for _ in 0..2 {
            let checked =
                desk.command("check --assignment ../../copy").current_dir(desk.path("class/right")).output();
            let report = Ran::from(checked.unwrap()).exits(0).out;
            assert!(!report.contains("Notes"), "{report}");
        }
    }
}

#[test]
fn a_function_that_does_not_compile_costs_nothing_where_another_can_show_the_work() {
    says(&check_with("tally", "return n->value;", "return n.value;"), "56 / 60");
}

#[test]
fn a_loop_that_never_moves_on_down_a_list_is_known_to_be_endless() {
    says(&check_with("tally", "source = source->next;", ""), "56 / 60");
}

#[test]
fn a_failure_names_the_faulty_function_that_shows_it() {
    says(&check_with("tally", "\\n\", i + 1,", "\\n\", i,"), "tallyPrintTop fails in its own task too");
}

#[test]
fn a_programs_one_wrong_word_is_not_shown_for_each_rule_that_it_breaks() {
    let report = check_with("ledger", "\"%ld.%02ld\", cents / 100", "\"%ld.%ld\", cents / 100");
    assert_eq!(report.matches("`0.1` where `0.01` belongs").count(), 1, "{report}");
}

#[test]
fn a_tree_that_is_too_wide_to_draw_has_a_line_for_each_node() {
    let desk = desk("shelf");
    desk.run("export student --assignment cases --out copy").exits(0);
    let report = desk.run("check class/right/shelf.c --assignment copy").exits(1).out;
    assert!(report.contains("\n          right: {") && !report.contains("more characters"), "{report}");
}

#[test]
fn an_example_does_not_depend_on_who_else_is_marked() {
    let desk = desk("minesweeper");
    let faults = add_faults(&desk, 6);
    let together = desk.grade("--assignment cases");
    for nth in 0..faults {
        let alone = desk
            .run(&format!("check class/{nth}/mines.c --assignment cases --show-hidden --format json"))
            .exits(1)
            .out;
        let alone: Results = serde_json::from_str(&alone).unwrap();
        let tasks = [&alone.students[0], student(&together, &nth.to_string())]
            .map(|own| serde_json::to_value(&own.tasks).unwrap());
        assert_eq!(tasks[0], tasks[1]);
    }
}

#[test]
#[ignore = "marks 110 faulty submissions"]
fn each_of_the_benchmarks_faults_costs_marks() {
    for name in NAMES {
        let desk = desk(name);
        let faults = add_faults(&desk, usize::MAX);
        let results = desk.grade("--assignment cases");
        let full = total(student(&results, "right"));
        assert_eq!(results.students.len(), faults + 1);
        for row in results.students.iter().filter(|row| row.student != "right") {
            assert!(
                matches!(row.status, Status::Marked | Status::PartlyCompiled) && total(row) < full,
                "{name} {}",
                row.student
            );
        }
    }
}
