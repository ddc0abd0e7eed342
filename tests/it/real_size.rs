//! The benchmark's assignments, which are as large as a course's own.

use roadtest::results::Status;
use serde_json::Value;

use crate::support::*;

const NAMES: [&str; 4] = ["minesweeper", "darkroom", "ledger", "tally"];

/// With the assignment in `cases/`, and a correct student in `class/right/`.
fn desk(name: &str) -> Desk {
    let desk = Desk::new();
    for (file, bytes) in tree(&in_project(&format!("benches/speed/real/{name}"))) {
        desk.write(&file.replace("assignment/", "cases/").replace("student/", "class/right/"), bytes);
    }
    desk
}

fn check_with(name: &str, from: &str, to: &str) -> String {
    let (desk, file) = (desk(name), format!("class/right/{name}.c"));
    desk.edit(&file, &[(from, to)]);
    desk.run(&format!("check {file} --assignment cases")).exits(1).out
}

#[test]
fn a_students_copy_gives_correct_work_full_marks_and_no_note() {
    for name in NAMES {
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
#[ignore = "marks 90 faulty submissions"]
fn each_of_the_benchmarks_faults_costs_marks() {
    for name in NAMES {
        let desk = desk(name);
        let faults: Vec<Value> = serde_json::from_str(&desk.read("faults.json")).unwrap();
        for (nth, fault) in faults.iter().enumerate() {
            let [file, from, to] = ["file", "from", "to"].map(|key| fault[key].as_str().unwrap());
            tree(&desk.path("class/right"))
                .iter()
                .for_each(|(own, bytes)| desk.write(&format!("class/{nth}/{own}"), bytes));
            desk.edit(&format!("class/{nth}/{file}"), &[(from, to)]);
        }
        let results = desk.grade("--assignment cases");
        let full = total(student(&results, "right"));
        assert_eq!(results.students.len(), faults.len() + 1);
        for row in results.students.iter().filter(|row| row.student != "right") {
            assert!(
                matches!(row.status, Status::Marked | Status::PartlyCompiled) && total(row) < full,
                "{name} {}",
                row.student
            );
        }
    }
}
