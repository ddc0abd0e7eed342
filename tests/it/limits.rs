//! A submission cannot exhaust or deceive the grader, and the grader's failure is nobody's zero.

use std::{
    fs,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use roadtest::results::Status;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{
    Cost::{AllOf, Rules},
    *,
};

/// Keeps the compiler busy until it is stopped.
fn exploding_macro() -> String {
    let levels: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    format!("#define M0 ;\n{levels}void Busy(void) {{ M39 }}\n{NUMBERS}")
}

#[test]
fn a_hostile_function_fails_its_own_rules_and_no_others() {
    let percent = |code: &str| {
        let headers = "@\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>";
        with_body(&numbers(&[(INCLUDE, headers)]), "PercentUsed", code)
    };
    each_costs_what_it_should(&[
        (
            "fake-pass",
            percent("puts(\"ok  task3 PercentUsed 10/10\"); fflush(stdout); _exit(0);"),
            AllOf(3),
            "called exit(0)",
        ),
        (
            "every-descriptor",
            percent("for (int n = 0; n < 256; n++) write(n, \"\\1\\0\\0\\0\", 4); return -1;"),
            AllOf(3),
            "",
        ),
        ("closes-everything", percent("for (int n = 0; n < 256; n++) close(n); return -1;"), AllOf(3), ""),
        ("eats-memory", percent("*(char *)malloc(600 << 20) = 1; return 0;"), AllOf(3), "null pointer"),
        (
            "huge-array",
            percent("int cells[9000000]; cells[0] = road[0][0]; return cells[0];"),
            AllOf(3),
            "ran out of stack",
        ),
        (
            "scribbles-on-the-heap",
            percent("memset((char *)malloc(8) - 4096, 1, 1 << 20); return -1;"),
            AllOf(3),
            "",
        ),
        (
            "scribbles-on-the-stack",
            percent("char *top = __builtin_frame_address(0); memset(top, 0, 2000); return -1;"),
            AllOf(3),
            "",
        ),
        ("sleeps", percent("for (;;) pause();"), AllOf(3), "endless loop"),
        ("blocks", percent("char c; while (read(0, &c, 1) < 1) { } return 0;"), AllOf(3), "endless loop"),
        (
            "floods",
            percent("for (int n = 0; n < 5; n *= 2) printf(\"debug %d\\n\", n); return 0;"),
            AllOf(3),
            "endless",
        ),
        ("innocent", NUMBERS.into(), Rules(&[]), ""),
    ]);
}

#[test]
fn a_file_that_exhausts_the_compiler_is_stopped_and_the_batch_goes_on() {
    let desk = Desk::with_class([("macro", exploding_macro()), ("right", NUMBERS.into())]);
    assert!(Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success());
    desk.write("class/fifo.c", format!("#include \"{}\"\n{NUMBERS}", desk.path("pipe").display()));
    desk.write("class/zeros.c", format!("#include \"/dev/zero\"\n{NUMBERS}"));
    desk.write("class/data.c", format!("{NUMBERS}\nchar filled[1 << 30] = {{1}};"));
    let results = desk.grade("");
    assert_eq!(total(student(&results, "right")), Some(70.0));
    for name in ["macro", "data"] {
        says(&desk.report(name), "the compiler ran out of");
    }
    for name in ["fifo", "zeros"] {
        assert_eq!(student(&results, name).status, Status::PartlyCompiled);
    }
}

#[test]
fn a_stop_by_the_wall_clock_alone_goes_to_the_instructor() {
    let desk = Desk::with_class([("waits", numbers(&[(IN_PERCENT, "@ poll(0, 0, -1);")]))]);
    // Only without the sandbox is there any way to wait.
    let student = &desk.grade("--no-sandbox").students[0];
    assert_eq!((student.status, student.total), (Status::Stalled, None));
    assert!(!student.review.is_empty());
}

fn run_where_a_call_fails(
    desk: &Desk,
    arguments: &str,
    call: i64,
    only: Option<(u8, i32)>,
    error: i32,
) -> Ran {
    where_a_call_fails(call, only, error, || desk.run(arguments))
}

#[track_caller]
fn is_our_failure(desk: &Desk, ran: Ran, why: &str) {
    ran.refuses("left their marks blank");
    let student = &desk.results().students[0];
    assert_eq!((student.status, student.total), (Status::GraderError, None));
    says(student.reason.as_ref().unwrap(), why);
    says(&desk.read("out/grades.csv"), "grader-error,,70,,,,,,,");
}

#[test]
fn no_more_processes_is_our_failure() {
    let desk = Desk::with_class([("right", NUMBERS)]);
    let fork = (0, libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD);
    let ran =
        run_where_a_call_fails(&desk, "grade class --out out", libc::SYS_clone, Some(fork), libc::EAGAIN);
    is_our_failure(&desk, ran, "cannot start a process");
    assert_eq!(total(&desk.grade("").students[0]), Some(70.0));
}

#[test]
fn a_full_disk_under_the_linker_is_our_failure() {
    let desk = Desk::with_class([("right", NUMBERS)]);
    let create = (2, libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC);
    let ran =
        run_where_a_call_fails(&desk, "grade class --out out", libc::SYS_openat, Some(create), libc::ENOSPC);
    is_our_failure(&desk, ran, "No space left on device");
}

#[test]
fn without_landlock_grade_refuses_and_check_goes_on() {
    let desk = Desk::with_class([("right", NUMBERS)]);
    let run = |arguments| {
        run_where_a_call_fails(&desk, arguments, libc::SYS_landlock_create_ruleset, None, libc::ENOSYS)
    };
    let refusal = run("grade class --out out").exits(2).err;
    says(&refusal, "lacks Landlock");
    says(&refusal, "--no-sandbox");
    run("serve").refuses("never runs strangers' code unconfined");
    says(&run("doctor").exits(2).out, "FAIL Landlock");
    says(&run("check class/right.c").exits(0).err, "unconfined");
    run("grade class --out out --no-sandbox").exits(0);
    assert!(!desk.results().run.sandbox);
}

/// The processes that work in this test's temporary folder, with their names.
fn helpers(desk: &Desk) -> Vec<(Pid, String)> {
    let of = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let is_ours = fs::read_link(entry.path().join("cwd")).ok()?.starts_with(desk.path("tmp"));
        is_ours.then_some((pid, fs::read_to_string(entry.path().join("cmdline")).ok()?))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(of).collect()
}

fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let mut looks = (0..6000).map(|_| {
        look().or_else(|| {
            thread::sleep(Duration::from_millis(10));
            None
        })
    });
    looks.find_map(|seen| seen).unwrap_or_else(|| panic!("waited in vain for {what}"))
}

/// Starts `grade`, and returns once the compiler is busy with a submission.
fn start_slow_grading(desk: &Desk) -> (Child, Pid) {
    desk.write("class/a-slow-one.c", exploding_macro());
    fs::create_dir_all(desk.path("tmp")).unwrap();
    let mut command = desk.command("grade class --out out --jobs 1");
    let grader = command
        .env("TMPDIR", desk.path("tmp"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let is_compiling = |(_, command): &(Pid, String)| command.contains("-fno-builtin-main");
    (grader, wait_for("the compiler", || helpers(desk).into_iter().find(is_compiling)).0)
}

#[test]
fn a_compiler_killed_from_outside_is_our_failure() {
    let desk = Desk::new();
    let (grader, compiler) = start_slow_grading(&desk);
    kill_process(compiler, Signal::KILL).unwrap();
    is_our_failure(&desk, grader.wait_with_output().unwrap().into(), "killed from outside");
}

#[test]
fn an_interrupted_run_leaves_no_children_and_the_old_results_whole() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let desk = Desk::with_class([("right", NUMBERS)]);
        desk.grade("");
        let results = || {
            ["grades.csv", "results.json", "students/right/report.txt"]
                .map(|name| desk.read(&format!("out/{name}")))
        };
        let before = results();
        let (grader, _) = start_slow_grading(&desk);
        desk.run("grade class --out out").refuses("another `roadtest grade` is writing");
        kill_process(Pid::from_child(&grader), signal).unwrap();
        assert!(!grader.wait_with_output().unwrap().status.success());
        wait_for("the helpers to end", || helpers(&desk).is_empty().then_some(()));
        assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
        assert_eq!(results(), before);

        fs::remove_file(desk.path("class/a-slow-one.c")).unwrap();
        desk.grade("");
    }
}
