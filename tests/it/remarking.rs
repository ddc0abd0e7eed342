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
    desk.grade("--seed 1");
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
    assert_eq!(totals("--adjustments changes.csv"), [Some(67.5), Some(30.0), Some(62.48)]);
    assert_eq!(totals("--seed 3"), [Some(67.5), Some(30.0), Some(62.48)]);
    says(
        &desk.report("wraps"),
        "task4 goes from 9 to 9.5: Appeal; upheld - task7 goes from 9.83 to 9.92: Appeal; upheld - The total goes from 69.42 to 62.48: A day late",
    );
    says(&desk.read("out/students/wraps/report.html"), "A day late");
    says(&desk.read("out/grades.csv"), ",'=Late");

    fs::remove_file(desk.path("changes.csv")).unwrap();
    desk.run("grade class --out out").refuses("changes.csv, which is gone");
    desk.write("changes.csv", "student,task,marks,reason\n007,bonus,5,Helpful\nabsent,bonus,5,Kind\n");
    assert_eq!(totals(""), [Some(70.0), None, Some(68.83)]);
}

#[test]
fn a_task_that_repeats_a_rule_follows_its_adjustment() {
    let two_faults = numbers(&[(BOUNDS, ""), ("printf(\"\\n\");", "printf(\" \\n\");")]);
    let desk = Desk::with_class([("wraps", wrong()), ("both", two_faults), ("right", NUMBERS.into())]);
    let adjusted = |rows: &str| {
        desk.write("changes.csv", format!("student,task,marks,reason\n{rows}"));
        desk.grade("--adjustments changes.csv");
        desk.totals()
    };
    assert_eq!(adjusted(""), "both 66.5, right 70, wraps 68.83");
    assert_eq!(
        adjusted("wraps,task4,10,Upheld\nboth,add-outside,1,Upheld\nright,add-outside,0,Copied\n"),
        "both 67.67, right 68.83, wraps 70"
    );
    assert!(!desk.report("wraps").contains("FAIL") && !desk.report("both").contains("Rule add-outside"));
    says(&desk.report("both"), "Rule print-spacing");
    // A row for the repeating task has the last word, wherever it stands.
    says(&adjusted("wraps,task7,9,By hand\nwraps,task4,10,Upheld\n"), "wraps 69");
}

#[test]
fn a_rule_that_is_given_back_lets_those_that_waited_on_it_be_judged() {
    let desk = Desk::with_class([("zero", numbers(&[("100.0 *", "0.0 *")]))]);
    desk.write("changes.csv", "student,rule,marks,reason\nzero,percent-cars,4,Upheld\n");
    let results = desk.grade("--adjustments changes.csv");
    let earned = marks(&results.students[0])[2];
    assert!(4.0 < earned && earned < 10.0, "{earned}");
    says(&desk.report("zero"), "Rule percent-fraction");
}

#[test]
fn a_run_takes_the_cases_and_the_seed_of_the_last_and_says_so() {
    let desk = desk();
    desk.copy_cases("traffic-jam");
    fs::rename(desk.path("cases"), desk.path("traffic-jam")).unwrap();
    desk.edit("traffic-jam/assignment.yaml", &[("title: Traffic Jam", "title: Ours")]);
    for command in ["grade class --out out", "check class/007.c", "rules", "init"] {
        let option = if command == "init" { "" } else { "--assignment" };
        desk.run(&format!("{command} {option} traffic-jam"))
            .refuses("both a built-in assignment and a folder");
    }
    says(
        &desk.run("grade class --assignment built-in:traffic-jam --out other").exits(0).out,
        "Cases: the built-in",
    );
    desk.grade("--assignment ./traffic-jam --seed 4");
    says(&desk.run("grade class --out out").exits(0).out, "traffic-jam/assignment.yaml, with seed 4.");
    assert_eq!(desk.results().run.title, "Ours");

    desk.write("traffic-jam/add-car.yml", "");
    desk.run("grade class --out out").refuses("add-car.yml is not read");
    fs::remove_dir_all(desk.path("traffic-jam")).unwrap();
    desk.run("grade class --out out").refuses("cannot use the last run's cases");
}

#[test]
fn a_gradebook_that_has_gone_stops_the_run_and_one_that_moved_with_the_course_is_found() {
    let desk = Desk::new();
    desk.write("course/class/one_101_9001_a.c", NUMBERS);
    desk.write("course/export.csv", "Student,ID,Section,P (1)\nPoints Possible,,,7\nOne,101,,\n");
    desk.run("grade course/class --gradebook course/export.csv --out course/out").exits(0);
    fs::rename(desk.path("course"), desk.path("renamed")).unwrap();
    let again = |options: &str| desk.run(&format!("grade renamed/class --out renamed/out {options}"));
    says(&again("").exits(0).out, "for 1 of 1 students");

    fs::remove_file(desk.path("renamed/export.csv")).unwrap();
    for options in ["", "--student 101"] {
        again(options).refuses("export.csv, which is gone");
    }
    says(&desk.read("renamed/out/gradebook.csv"), "One,101,,7");
    again("--no-gradebook").exits(0);
    assert!(!desk.path("renamed/out/gradebook.csv").exists());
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
