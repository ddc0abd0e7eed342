//! A whole class: who gets a row, which file is taken, and what is written where.

use std::{fs, os::unix::fs::symlink, process::Command};

use roadtest::results::{Results, Status};

use crate::support::*;

#[test]
fn every_student_gets_a_row_that_says_why_a_mark_is_zero_or_blank() {
    let desk = Desk::new();
    let starter = fs::read(in_project("student_template/traffic-jam/traffic_simulation.c")).unwrap();
    desk.write("class/both/project2.c", NUMBERS);
    desk.write("class/both/traffic_simulation.c", starter);
    desk.write("class/nested/Project1/Project1/Source.C", NUMBERS);
    desk.write("class/nested/__MACOSX/._Source.c", [0, 5, 22, 7]);
    desk.write("class/renamed/traffic_simulation-2.c.txt", NUMBERS);
    desk.write("class/empty/notes.pdf", "%PDF");
    desk.write("class/prose/traffic_simulation.c", "Sorry, I ran out of time.");
    desk.write("class/twins/a.c", NUMBERS);
    desk.write("class/twins/b.c", LETTERS);
    desk.write("class/huge/traffic_simulation.c", NUMBERS.repeat(400));
    desk.write("class/word/traffic_simulation.c", b"PK\x03\x04\0\0\0word/document.xml");
    desk.write("class/fifo/notes.pdf", "");
    assert!(
        Command::new("mkfifo").arg(desk.path("class/fifo/traffic_simulation.c")).status().unwrap().success()
    );
    for (student, target) in [("link", "../twins/a.c"), ("device", "/dev/zero")] {
        fs::create_dir(desk.path("class").join(student)).unwrap();
        symlink(target, desk.path("class").join(student).join("traffic_simulation.c")).unwrap();
    }
    desk.grade("");
    insta::assert_snapshot!(desk.read("out/grades.csv"));
    says(&desk.report("both"), "project2.c was marked, and not traffic_simulation.c");
    says(&desk.report("nested"), "Project1/Project1/Source.C");
}

#[test]
fn the_manual_lists_every_status() {
    // The error for an unknown status names all the known ones.
    let error = serde_json::from_str::<Status>("\"\"").unwrap_err().to_string();
    let known: Vec<_> = error.split('`').skip(3).step_by(2).collect();
    let manual = fs::read_to_string(in_project("docs/results.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Statuses")).unwrap();
    let listed: Vec<_> =
        section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(listed, known);
}

#[test]
fn results_are_the_same_bytes_whatever_the_number_of_jobs() {
    let faults = [
        (IN_PERCENT, "int used;"),
        (IN_PERCENT, "@ for (;;);"),
        (IN_PERCENT, "int used = 0"),
        (IN_PERCENT, "@ used = road[-1][3];"),
        (IN_PERCENT, "@ int *lost; used = *lost;"),
        (BLOCKED, "while (road[r1 + dr][c1 + dc] != SPACE) printf(\"%d\\n\", r0++);"),
        (BOUNDS, ""),
        (BOUNDS, "@"),
    ];
    let desk =
        Desk::with_class(faults.iter().enumerate().map(|(n, fault)| (n.to_string(), numbers(&[*fault]))));
    desk.run("grade class --jobs 1 --out one").exits(0);
    desk.run("grade class --jobs 16 --out many").exits(0);
    assert!(published(&desk.path("one")) == published(&desk.path("many")));
}

#[test]
fn what_a_mistake_finds_in_memory_is_the_same_in_every_run() {
    let prints = |code: &str| {
        let body = format!("{code} for (int n = 0; n < 9; n++) printf(\"%lx\\n\", junk[n]);");
        with_body(&numbers(&[(INCLUDE, "@ \n#include <stdlib.h>")]), "PrintRoad", &body)
    };
    let desk = Desk::with_class([
        ("stack", prints("long cell[1], *junk = cell;")),
        ("freed", prints("long *junk = malloc(24); free(junk);")),
        (
            "heap",
            prints(
                "long *p = malloc(8), junk[9] = {0}; for (int n = -4000; n < 4000; n++) *junk = *junk * 31 + p[n];",
            ),
        ),
    ]);
    for name in ["stack", "freed", "heap"] {
        let report = || desk.run(&format!("check class/{name}.c")).exits(1).out;
        assert_eq!(report(), report());
    }
}

#[test]
fn check_agrees_with_grade_and_says_so_in_its_exit_code() {
    let desk = Desk::with_class([("right", NUMBERS.into()), ("wrong", numbers(&[(BOUNDS, "")]))]);
    says(&desk.run("grade class").exits(0).out, "reports/traffic-jam/grades.csv");
    let graded: Results = serde_json::from_str(&desk.read("reports/traffic-jam/results.json")).unwrap();
    for (name, code) in [("right", 0), ("wrong", 1)] {
        let checked = desk.run(&format!("check class/{name}.c --format json")).exits(code).out;
        let checked: Results = serde_json::from_str(&checked).unwrap();
        assert_eq!(marks(&checked.students[0]), marks(student(&graded, name)));
    }
    let scenarios: usize =
        graded.run.tasks.iter().flat_map(|task| &task.rules).map(|rule| rule.scenarios).sum();
    assert!(scenarios >= 1000);
}

#[test]
fn a_wrong_command_gets_an_error_that_says_what_to_do() {
    let desk = Desk::with_class([("right", NUMBERS)]);
    desk.write("essays/one/essay.pdf", "");
    desk.write("other/hello.c", "int main(void) { return 0; }");
    for (arguments, message) in [
        ("grade nowhere", "there is no folder or zip nowhere"),
        ("grade essays", "one folder a student, or one .c file a student"),
        ("grade class/right.c", "use `roadtest check`"),
        ("grade other", "name it with --assignment"),
        ("grade class --assignment chess", "neither a built-in assignment"),
        ("grade class --out class/out", "would mix with the submissions"),
        ("check nothing.c", "there is no file nothing.c"),
        ("check class", "use `roadtest grade`"),
    ] {
        desk.run(arguments).refuses(message);
    }
}

#[test]
fn a_missing_or_old_compiler_is_named() {
    let desk = Desk::with_class([("right", NUMBERS)]);
    desk.write("old.txt", "#!/bin/sh\necho 'gcc version 9.4.0' >&2\n");
    // Another process writes it, so that no thread of this one holds it open when it is run.
    assert!(
        Command::new("install")
            .args([desk.path("old.txt"), desk.path("old-gcc")])
            .status()
            .unwrap()
            .success()
    );
    for (compiler, message) in
        [("no-such-gcc", "was not found. Install gcc 11"), ("old-gcc", "gcc 9.4.0 is too old")]
    {
        Ran::from(desk.command("grade class").env("CC", desk.path(compiler)).output().unwrap())
            .refuses(message);
    }
}

#[test]
fn cflags_change_no_mark() {
    let desk = Desk::with_class([("right", NUMBERS)]);
    Ran::from(desk.command("check class/right.c").env("CFLAGS", "-Dprintf=puts -Werror").output().unwrap())
        .exits(0);
}

#[test]
fn grade_replaces_its_own_files_and_no_others() {
    let desk = Desk::with_class([("stays", NUMBERS), ("leaves", NUMBERS)]);
    desk.grade("");
    desk.write("out/notes.txt", "mine");
    desk.write("out/students/stays/comment.txt", "mine");
    fs::remove_file(desk.path("class/leaves.c")).unwrap();
    let submissions = tree(&desk.path("class"));
    assert_eq!(desk.grade("").students.len(), 2);
    assert_eq!(desk.grade("--replace-class").students.len(), 1);
    assert!(!desk.path("out/students/leaves").exists());
    assert_eq!([desk.read("out/notes.txt"), desk.read("out/students/stays/comment.txt")], ["mine"; 2]);
    assert_eq!(tree(&desk.path("class")), submissions);

    desk.edit("out/grades.csv", &[("marked,70", "marked,65")]);
    desk.run("grade class --out out").refuses("grades.csv was edited");
    says(&desk.read("out/grades.csv"), "marked,65");
}

#[test]
fn doctor_reports_the_compiler_the_protections_and_two_samples() {
    let said = Desk::new().run("doctor").exits(0).out;
    for part in ["compiler", "Landlock", "seccomp", "addresses", "correct sample", "crashing sample"] {
        says(&said, &format!("ok {part}"));
    }
}
