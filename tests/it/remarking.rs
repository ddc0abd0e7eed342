//! Running `grade` again: the cache, what changed, adjustments and appeals.

use std::fs;

use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::with_class([("007", NUMBERS.into()), ("wraps", numbers(&[(BOUNDS, "")]))]);
    desk.write("class/absent/essay.pdf", "");
    desk
}

/// Each file of the cache, and when it was written.
fn cache(desk: &Desk) -> Vec<(String, std::time::SystemTime)> {
    let folder = desk.path("out/.roadtest/cache");
    tree(&folder)
        .into_keys()
        .map(|name| (name.clone(), fs::metadata(folder.join(name)).unwrap().modified().unwrap()))
        .collect()
}

#[test]
fn a_second_run_reuses_what_it_can_and_gives_what_a_first_would() {
    let desk = desk();
    desk.write("class/broken.c", numbers(&[(IN_PERCENT, "int used = 0"), (SIZES, "@\nint copy[NUM_ROWS];")]));
    desk.grade("");
    let (first, results) = (cache(&desk), desk.read("out/results.json"));
    says(&desk.run("grade class --out out").exits(0).out, "No mark has changed");
    assert_eq!((cache(&desk), desk.read("out/results.json")), (first.clone(), results.clone()));

    desk.grade("--seed 2");
    assert_eq!(cache(&desk).iter().filter(|file| first.contains(file)).count(), 3, "the libraries stay");
    desk.run("grade class --seed 2 --out fresh").exits(0);
    assert_eq!(desk.read("out/results.json"), desk.read("fresh/results.json"));

    for (name, _) in cache(&desk) {
        desk.write(&format!("out/.roadtest/cache/{name}"), "cut short");
    }
    desk.grade("");
    assert_eq!(desk.read("out/results.json"), results);
}

#[test]
fn new_cases_or_a_new_file_show_whose_marks_changed() {
    let desk = desk();
    desk.copy_cases("traffic-jam");
    desk.grade("--assignment cases");
    desk.write("class/007.c", numbers(&[("printf(\"\\n\");", "printf(\" \\n\");")]));
    desk.write("class/wraps.c", NUMBERS);
    let said = desk.run("grade class --assignment cases --out out").exits(0).out;
    says(&said, "007: 70 -> 67.67 (now breaks print-spacing)");
    says(&said, "wraps: 68.83 -> 70 (no longer breaks add-outside)");

    desk.edit("cases/print-road.yaml", &[("[spacing]", "[text]")]);
    says(&desk.run("grade class --assignment cases --out out").exits(0).out, "007: 67.67 -> 70");
}

#[test]
fn adjustments_apply_in_any_spelling_show_in_the_report_and_survive() {
    let desk = desk();
    let rows = "Week 9\r\n\r\nStudent;TASK;Marks;Reason\r\nWraps;deduction;10%;A day late\r\n;;;\r\nwraps;AddCar;9,5;Appeal; upheld\r\n\
        7;total;-2,5;=Late\r\nabsent;final;30;Marked by hand\r\n";
    desk.write("changes.csv", format!("\u{feff}{rows}"));
    let totals = |options| desk.grade(options).students.iter().map(total).collect::<Vec<_>>();
    assert_eq!(totals("--adjustments changes.csv"), [Some(67.5), Some(30.0), Some(62.4)]);
    assert_eq!(totals("--seed 3"), [Some(67.5), Some(30.0), Some(62.4)]);
    says(
        &desk.report("wraps"),
        "task4 goes from 9 to 9.5: Appeal; upheld - The total goes from 69.33 to 62.4: A day late",
    );
    says(&desk.read("out/students/wraps/report.html"), "A day late");
    says(&desk.read("out/grades.csv"), ",'=Late");

    fs::remove_file(desk.path("changes.csv")).unwrap();
    desk.run("grade class --out out").refuses("changes.csv, which is gone");
    desk.write("changes.csv", "student,task,marks,reason\n007,bonus,5,Helpful\nabsent,bonus,5,Kind\n");
    assert_eq!(totals(""), [Some(70.0), None, Some(68.83)]);
}

#[test]
fn a_wrong_adjustment_is_refused_with_its_line() {
    let desk = desk();
    for (row, message) in [
        ("nobody,task1,5,Why", "there is no student `nobody`"),
        ("wraps,task9,5,Why", "there is no task `task9`"),
        ("wraps,task1,11,Why", "from 0 to 10"),
        ("wraps,task1,-1,Why", "from 0 to 10"),
        ("wraps,task1,five,Why", "not a number"),
        ("wraps,task1,5,", "needs a reason"),
        ("wraps,task1,7,5,Why", "write 7.5"),
        ("wraps,total,2,Why", "write bonus, deduction or final"),
        ("wraps,deduction,71,Why", "more than the whole assignment"),
        ("wraps,task2,6,Why", "an earlier row"),
    ] {
        desk.write("changes.csv", format!("student,task,marks,reason\nwraps,task2,5,Fine\n\n{row}\n"));
        let said = desk.run("grade class --out out --adjustments changes.csv").exits(2).err;
        says(&said, "changes.csv:4:");
        says(&said, message);
    }
    assert!(!desk.path("out/grades.csv").exists());
}

#[test]
fn an_appeal_shows_everything_about_one_student_and_leaves_the_rest() {
    let desk = desk();
    desk.run("grade class --out out --student wraps").refuses("Mark the whole class first");
    desk.copy_cases("traffic-jam");
    desk.edit("cases/add-car.yaml", &[("inputs: add-outside", "@\n  hidden: true")]);
    desk.grade("--assignment cases --seed 5");
    let before = published(&desk.path("out"));
    desk.write("class/007.c", "not looked at");
    says(&desk.run("grade class --out out --student wraps").exits(0).out, "AddCar(road, 1, 9, 2)");
    assert!(published(&desk.path("out")) == before);
    assert!(!desk.read("out/students/wraps/report.html").contains("1, 9, 2"));

    desk.write("fixed/wraps.c", NUMBERS);
    says(&desk.run("grade fixed --out out --student wraps").exits(0).out, "wraps: 68.83 -> 70");
    assert_eq!(desk.results().students.iter().map(total).collect::<Vec<_>>(), [Some(70.0), None, Some(70.0)]);
    desk.run("grade class --out out --student nobody").refuses("there is no student `nobody`");
    desk.run("grade class --out out --student wraps --seed 6").refuses("mark the whole class again");
}

#[test]
fn forbidden_attempts_and_doubtful_rules_reach_the_review_list() {
    let habit = |code: &str| numbers(&[(BOUNDS, ""), (IN_FIND, &format!("@ if (move == 1) {code};"))]);
    let desk = Desk::with_class([
        ("forks", habit("fork()")),
        ("peeks", habit("fopen(\"../classmate.c\", \"r\")")),
        ("runs", habit("system(\"ls\")")),
        ("pauses", habit("system(\"pause\")")),
        ("plain", habit("")),
    ]);
    let results = desk.grade("");
    let listed = results.students.iter().filter(|student| student.review.concat().contains("forbidden"));
    assert_eq!(listed.map(|student| &student.student).collect::<Vec<_>>(), ["forks", "peeks", "runs"]);
    says(&results.review.concat(), "5 of 5 students break the rule `add-outside`");
    says(&desk.read("out/index.html"), "<b>5 ×</b>");
}
