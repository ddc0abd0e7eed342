//! The user's cache saves time, and never changes a mark.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::*;

const TWICE: &str = "int twice(int n) { return n + n; }\n";
const ASSIGNMENT: &str = "format: 1\ntitle: Twice\nfile: twice.c\nmodel: solution.c\nmarks: 2\ntasks:
  - id: twice\n    title: twice\n    marks: 2\n    function: twice\n    rules:
      - { id: small, title: small, marks: 1, inputs: { n: 1..50 }, generate: 30 }
      - { id: large, title: large, marks: 1, inputs: { n: 60..90 }, generate: 20, hidden: true }\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("cases/assignment.yaml", ASSIGNMENT);
    desk.write("cases/solution.c", TWICE);
    desk.write("twice.c", TWICE);
    desk
}

fn run(desk: &Desk, arguments: &str) -> Ran {
    desk.command(&format!("{arguments} --assignment cases"))
        .env("XDG_CACHE_HOME", desk.path("cache"))
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_second_run_adds_nothing_and_reports_the_same() {
    let desk = desk();
    desk.edit("twice.c", &[("n + n", "n > 9 ? 0 : n + n")]);
    let (first, kept) = (run(&desk, "check twice.c").exits(1).out, tree(&desk.path("cache")));
    says(&first, "twice(10)");
    assert!(!kept.is_empty());
    assert_eq!(run(&desk, "check twice.c").exits(1).out, first);
    assert_eq!(tree(&desk.path("cache")), kept);
    assert_eq!(fs::metadata(desk.path("cache/roadtest")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn an_edit_to_the_model_or_the_rules_is_seen_at_once() {
    let desk = desk();
    run(&desk, "check twice.c").exits(0);
    desk.edit("cases/solution.c", &[("n + n", "n > 99 ? 0 : n * n")]);
    says(&run(&desk, "check twice.c").exits(1).out, "0 / 2");
    desk.edit("cases/assignment.yaml", &[("1..50", "2")]);
    says(&run(&desk, "check twice.c").exits(1).out, "1 / 2");
}

#[test]
fn what_is_kept_for_the_instructor_never_reaches_a_students_copy() {
    let desk = desk();
    says(&run(&desk, "check twice.c").exits(0).out, "2 / 2");
    run(&desk, "export student --out copy").exits(0);
    assert!(!desk.read("copy/scenarios.json").contains("large"));
    says(&run(&desk, "check twice.c").exits(0).out, "2 / 2");
}

#[test]
fn a_damaged_cache_is_made_again() {
    let desk = desk();
    run(&desk, "check twice.c").exits(0);
    let kept = tree(&desk.path("cache"));
    for (name, bytes) in &kept {
        desk.write(&format!("cache/{name}"), &bytes[..bytes.len() / 2]);
    }
    run(&desk, "check twice.c").exits(0);
    let now = tree(&desk.path("cache"));
    assert!(kept.iter().any(|(name, bytes)| now[name].len() == bytes.len()));
}

#[test]
fn a_folder_that_others_can_reach_is_not_used() {
    let desk = desk();
    fs::create_dir_all(desk.path("cache/roadtest")).unwrap();
    fs::set_permissions(desk.path("cache/roadtest"), fs::Permissions::from_mode(0o755)).unwrap();
    run(&desk, "check twice.c").exits(0);
    assert!(tree(&desk.path("cache")).is_empty());
}

#[test]
fn what_has_not_been_used_for_long_is_removed() {
    let desk = desk();
    run(&desk, "check twice.c").exits(0);
    desk.write("cache/roadtest/old", "");
    fs::File::open(desk.path("cache/roadtest/old")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    run(&desk, "check twice.c --seed 2").exits(0);
    assert!(!desk.path("cache/roadtest/old").exists());
}
