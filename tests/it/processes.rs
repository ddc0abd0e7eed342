//! `main` runs many times in one worker, and each run must be what a real process's would be.

use std::{collections::BTreeMap, fs::File, process::Command};

use serde_json::Value as Json;

use crate::support::*;

const PROGRAM: &str = include_str!("../programs/process.c");
const GIVEN: &str = "given text\n";
const INPUT: &str = "12 34\n56\n";

/// Standard output, standard error, the exit status and the files that are left.
type Run = (Vec<u8>, Vec<u8>, i32, BTreeMap<String, Vec<u8>>);

fn real_run(desk: &Desk, name: &str, arguments: &str) -> Run {
    let folder = format!("real/{name}");
    desk.write(&format!("{folder}/given"), GIVEN);
    let mut command = Command::new(desk.path("real/program"));
    let input = File::open(desk.path(&format!("cases/tests/{name}.in"))).unwrap();
    command.args(shlex::split(arguments).unwrap()).current_dir(desk.path(&folder)).env_clear().stdin(input);
    let ran = command.output().unwrap();
    (ran.stdout, ran.stderr, ran.status.code().unwrap(), tree(&desk.path(&folder)))
}

fn bytes(stored: &Json) -> Vec<u8> {
    match stored {
        Json::Null => Vec::new(),
        Json::String(text) => text.clone().into(),
        other => serde_json::from_value(other.clone()).unwrap(),
    }
}

/// What the model did in a worker, as a student's copy stores it.
fn stored_run(answer: &Json) -> Run {
    let mut files = BTreeMap::from([("given".to_owned(), GIVEN.into())]);
    for left in answer["files"].as_array().into_iter().flatten() {
        let name = left[0].as_str().unwrap().to_owned();
        _ = if left[1].is_null() { files.remove(&name) } else { files.insert(name, bytes(&left[1])) };
    }
    (
        bytes(&answer["output"]),
        bytes(&answer["errors"]),
        answer["exited"].as_i64().unwrap() as i32 & 0xFF,
        files,
    )
}

/// Each command line is run twice, so that it follows both itself and others.
#[track_caller]
fn agrees_with_real_runs(program: &str, command_lines: &[&str]) {
    let desk =
        one_rule_of("main", program, "tests: '*', compare: [exact-output, errors, status, exact-files]");
    desk.edit("cases/assignment.yaml", &[("model.c,", "@ tests: tests,")]);
    let tests: BTreeMap<_, _> = command_lines
        .iter()
        .flat_map(|line| [*line; 2])
        .zip(0..)
        .map(|(line, n)| (format!("t{n}"), line))
        .collect();
    for (name, line) in &tests {
        desk.write(&format!("cases/tests/{name}.args"), line);
        desk.write(&format!("cases/tests/{name}.in"), INPUT);
        desk.write(&format!("cases/tests/{name}/given"), GIVEN);
    }
    desk.write("real/program.c", program);
    let compiled = Command::new("sh")
        .args(["-c", "${CC:-cc} -w program.c -o program"])
        .current_dir(desk.path("real"))
        .output();
    Ran::from(compiled.unwrap()).exits(0);

    desk.run("export student --assignment cases --out given").exits(0);
    let stored: Json = desk.read("given/scenarios.json").parse().unwrap();
    let (scenarios, answers) =
        (stored["sets"][0][0]["scenarios"].as_array().unwrap(), stored["sets"][0][1].as_array().unwrap());
    assert_eq!(answers.len(), tests.len());
    for (scenario, answer) in scenarios.iter().zip(answers) {
        let name = scenario["name"].as_str().unwrap();
        assert_eq!(stored_run(answer), real_run(&desk, name, tests[name]), "{}", tests[name]);
    }
    desk.write("a.c", program);
    desk.run("check a.c --assignment given").exits(0);
}

#[test]
fn each_run_of_main_is_that_of_a_fresh_process() {
    let modes = PROGRAM.split("DOING(\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let more = ["", "arguments 'two words' '' -x", "getopt -ab -n 3 rest", "getopt -aqb", "getopt rest -b"];
    agrees_with_real_runs(PROGRAM, &modes.chain(more).collect::<Vec<_>>());
}

#[test]
fn a_program_that_sets_its_environment_starts_with_an_empty_one() {
    let program = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **words, char **all) {
        printf(\"%d %d\", getenv(\"A\") != 0, all[0] != 0); return setenv(\"A\", \"1\", 1); }";
    agrees_with_real_runs(program, &["a", "b"]);
}

#[test]
fn wide_output_follows_plain_output() {
    let program = "#include <stdio.h>\n#include <wchar.h>\nint main(int n, char **words) { n > 1 ? wprintf(L\"wide\") : printf(\"plain\"); }";
    agrees_with_real_runs(program, &["", "wide"]);
}

#[test]
fn a_void_main_exits_with_0_unless_it_calls_exit() {
    let model = "int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); return n > 5; }";
    let void = "void main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); if (n > 5) exit(1); }";
    programs_differ(
        model,
        "inputs: {n: 0..9}, stdin: \"{n}\\n\", generate: 10",
        &[void],
        &[(&void.replace("exit(1)", "return"), "should be 1. It was 0")],
    );
}
