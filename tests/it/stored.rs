//! What users stored with a release opens whole. `tests/stored/` holds a sample of each format, as the
//! release that brought it in wrote it for the class there. Never renew a sample: add the next version's.

use roadtest::results::Results;

use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::new();
    tree(&in_project("tests/stored")).iter().for_each(|(name, bytes)| desk.write(name, bytes));
    desk
}

#[test]
fn results_1_lose_nothing_when_they_are_read() {
    let text = desk().read("results-1/results.json");
    let results: Results = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_value(results).unwrap(), text.parse::<serde_json::Value>().unwrap());
}

#[test]
fn results_1_of_a_canvas_class_know_which_upload_they_marked() {
    let mut results: Results = serde_json::from_str(&desk().read("results-1/results.json")).unwrap();
    results.lms = Some(roadtest::intake::Lms::Canvas);
    results.students[0].sender.name = Some("one".into());
    results.students[0].feedback = Some("one-feedback_101_6001_feedback.c".into());
    assert_eq!(results.upgraded().students[0].sender.order, Some(6001));
}

#[test]
fn assignment_1_and_adjustments_1_give_the_marks_that_they_gave() {
    let desk = desk();
    let then: Results = serde_json::from_str(&desk.read("results-1/results.json")).unwrap();
    let now = desk.grade("--assignment assignment-1 --adjustments adjustments-1.csv");
    let rows = |results: &Results| -> Vec<_> {
        results
            .students
            .iter()
            .map(|row| (row.status, row.total, marks(row), row.adjustments.clone()))
            .collect()
    };
    assert_eq!(rows(&now), rows(&then));
}

#[test]
fn a_results_folder_of_the_first_release_is_marked_again_with_its_students_and_adjustments() {
    let desk = desk();
    desk.edit("results-1/.roadtest/options.json", &[("/course/", desk.path("").to_str().unwrap())]);
    let then = desk.read("results-1/grades.csv");
    desk.write("late/right.c", desk.read("class/right.c"));
    for submissions in ["late", "class"] {
        says(&desk.run(&format!("grade {submissions} --out results-1")).exits(0).out, "No mark has changed");
        assert_eq!(desk.read("results-1/grades.csv"), then);
    }
}

#[test]
fn scenarios_2_hold_functions_and_programs() {
    let desk = desk();
    let results = desk.grade("--assignment scenarios-2/functions");
    assert_eq!(marks(student(&results, "right")), [2.0, 3.0, 2.0, 0.67, 1.0]);
    assert_eq!(marks(student(&results, "wrong")), [0.0, 3.0, 0.0, 0.0, 1.0]);
    let program = std::fs::read_to_string(in_project("examples/assignments/pick/solution.c")).unwrap();
    desk.write("pick.c", program.replace("return 2", "return 1"));
    says(&desk.run("check pick.c --assignment scenarios-2/program").exits(1).out, "8 / 10");
}

#[test]
fn scenarios_1_give_the_marks_that_they_gave() {
    let results = desk().grade("--assignment scenarios-1");
    assert_eq!(marks(student(&results, "right")), [2.0, 3.0, 2.0, 0.67, 1.0]);
    assert_eq!(marks(student(&results, "wrong")), [0.0, 3.0, 0.0, 0.0, 1.0]);
    assert_eq!(marks(student(&results, "broken")), [2.0, 0.0, 2.0, 0.67, 1.0]);
}
