//! The exported scripts, run against Gradescope's folder layout.

use std::{fs, process::Command};

use serde_json::Value;

use crate::support::*;

fn exported() -> Desk {
    let desk = Desk::new();
    desk.copy_cases("traffic-jam");
    desk.edit("cases/add-car.yaml", &[("inputs: add-outside", "@\n  hidden: true")]);
    export(desk)
}

fn export(desk: Desk) -> Desk {
    desk.run("export gradescope --assignment cases --seed 31337").exits(0);
    desk.run("export gradescope --assignment cases").refuses("is there already");
    // Another process writes the binary, so that no thread of this one holds it open when it is run.
    for (name, bytes) in unzip(&fs::read(desk.path("cases-gradescope.zip")).unwrap()) {
        desk.write(&format!("unpacked/{name}"), bytes);
    }
    let script = "mkdir -p autograder/results && cp -r unpacked autograder/source && chmod +x autograder/source/roadtest";
    assert!(Command::new("sh").args(["-c", script]).current_dir(desk.path("")).status().unwrap().success());
    desk
}

fn autograde(desk: &Desk, text: &str) -> (Ran, Value) {
    desk.write("autograder/submission/project.c", text);
    let ran = Command::new("bash")
        .arg(desk.path("unpacked/run_autograder"))
        .env("AUTOGRADER", desk.path("autograder"))
        .output();
    (ran.unwrap().into(), serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap())
}

#[test]
fn each_rule_has_its_score_and_a_hidden_one_gives_nothing_away() {
    let desk = exported();
    let (ran, results) =
        autograde(&desk, &numbers(&[(BOUNDS, ""), ("printf(\"\\n\");", "printf(\" \\n\");")]));
    says(&ran.exits(0).out, "AddCar(road, 1, 9, 2)");
    assert_eq!(results["score"], 66.5);
    let failed: Vec<_> =
        results["tests"].as_array().unwrap().iter().filter(|test| test["status"] == "failed").collect();
    assert_eq!((&failed[0]["score"], &failed[0]["max_score"]), (&0.0.into(), &2.0.into()));
    says(failed[0]["output"].as_str().unwrap(), "There is a space after each row");
    assert_eq!([&failed[0]["visibility"], &failed[1]["visibility"]], ["visible", "after_published"]);
    assert!(!["1, 9, 2", "31337"].iter().any(|secret| results.to_string().contains(secret)));
}

#[test]
fn a_failure_of_ours_gives_no_score() {
    let desk = exported();
    fs::remove_file(desk.path("autograder/source/assignment/add-car.yaml")).unwrap();
    let (ran, results) = autograde(&desk, NUMBERS);
    ran.exits(2);
    assert!(results.get("score").is_none() && results.get("tests").is_none());
}

#[test]
fn without_landlock_root_drops_to_a_user_who_reaches_no_cases_and_no_results() {
    let desk = exported();
    let run = |text: &str| {
        where_a_call_fails(libc::SYS_landlock_create_ruleset, None, libc::ENOSYS, || autograde(&desk, text))
    };
    if !rustix::process::geteuid().is_root() {
        return run(NUMBERS).0.refuses("cannot be confined");
    }
    desk.write("open.h", "int open_to_all;");
    desk.write("autograder/source/closed.h", "int closed;");
    // The open file shows that it is the change of user that stops the others.
    for (file, is_reached) in
        [("open.h", true), ("autograder/source/closed.h", false), ("autograder/results/results.json", false)]
    {
        let path = desk.path(file).display().to_string();
        let reads = numbers(&[(
            IN_PERCENT,
            &format!("@ FILE *f = fopen(\"{path}\", \"r\"); if (!f) return -1; fclose(f);"),
        )]);
        for text in [reads, format!("#include \"{path}\"\n{NUMBERS}")] {
            let results = run(&text).1;
            assert_eq!(
                results["score"] == 70.0 && !results.to_string().contains("not compile"),
                is_reached,
                "{text}"
            );
        }
    }
}

#[test]
fn a_project_is_marked_with_the_courses_files() {
    let desk = export(Desk::with_example("stockroom"));
    desk.write("autograder/submission/report.c", desk.read("cases/model/report.c"));
    let (ran, results) = autograde(&desk, &desk.read("cases/model/stock.c"));
    ran.exits(0);
    assert_eq!(results["score"], 25.0);
}

#[test]
fn a_program_is_marked_with_the_courses_tests() {
    let desk = export(Desk::with_example("pick"));
    let (ran, results) = autograde(&desk, &desk.read("cases/solution.c").replace("return 2", "return 1"));
    ran.exits(0);
    assert_eq!(results["score"], 8.0);
}
