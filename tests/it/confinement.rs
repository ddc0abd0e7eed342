//! What a submission cannot do. Each attempt is aimed at something that the test itself made, and
//! must succeed under `--no-sandbox`, which shows that it is the sandbox that stops it.

use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::chown, net::UnixListener, process::CommandExt},
    process::Command,
};

use roadtest::results::Results;

use crate::support::*;

const SECRET: &str = "31415926";
const NOBODY: u32 = 65534;
const HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n#include <fcntl.h>\n\
    #include <dirent.h>\n#include <signal.h>\n#include <sys/stat.h>\n#include <sys/ptrace.h>\n#include <sys/un.h>\n#include <arpa/inet.h>\n";

/// One case, so that an attempt is made a few times and not thousands.
fn write_one_case(desk: &Desk) {
    desk.write(
        "cases/assignment.yaml",
        "{format: 1, engine: traffic-jam, title: One case, file: a.c, marks: 1, size: 8x8,
          tasks: [{id: task, title: PercentUsed, marks: 1, function: PercentUsed, rules: rules.yaml}]}",
    );
    desk.write(
        "cases/rules.yaml",
        "- {id: empty, title: empty, marks: 1, inputs: percent-empty, compare: [value],
            cases: [{calls: 'InitialiseRoad(E, 3); PercentUsed()'}]}",
    );
}

/// Earns the mark only if `succeeds` is true. `DESK` is the test's folder.
fn attempt(before: &str, succeeds: &str) -> String {
    format!("{HEADERS}{before}\ndouble PercentUsed(int road[8][8]) {{ return ({succeeds}) ? 0 : 50; }}\n")
}

/// Whoever runs the tests, and an ordinary user too if that is root.
fn users() -> Vec<Option<u32>> {
    if rustix::process::geteuid().is_root() { vec![None, Some(NOBODY)] } else { vec![None] }
}

fn as_user(mut command: Command, user: Option<u32>) -> Command {
    if let Some(id) = user {
        command.uid(id).gid(id);
    }
    command
}

/// `untouched` says whether the attempts have left no trace.
fn only_the_sandbox_stops(
    user: Option<u32>,
    desk: &Desk,
    attempts: &[(&str, String)],
    untouched: impl Fn() -> bool,
) {
    write_one_case(desk);
    for (name, text) in attempts {
        desk.write(&format!("class/{name}.c"), text.replace("DESK", desk.path("").to_str().unwrap()));
    }
    // The build folder may be closed to an ordinary user.
    assert!(Command::new("cp").arg(BINARY).arg(desk.path("roadtest")).status().unwrap().success());
    for entry in walkdir::WalkDir::new(desk.path("")) {
        chown(entry.unwrap().path(), user, user).unwrap();
    }
    let grade = |options: &[&str]| -> Results {
        let mut command = as_user(Command::new(desk.path("roadtest")), user);
        command.args(["grade", "class", "--assignment", "cases", "--out", "out"]).args(options);
        Ran::from(command.current_dir(desk.path("")).env("EXAM_PASSWORD", SECRET).output().unwrap()).exits(0);
        desk.results()
    };
    let earners = |results: &Results| -> Vec<String> {
        results
            .students
            .iter()
            .filter(|each| total(each).is_some_and(|total| total > 0.0))
            .map(|each| each.student.clone())
            .collect()
    };
    let confined = grade(&[]);
    assert!(confined.run.sandbox && earners(&confined).is_empty(), "{:?} got through", earners(&confined));
    assert!(untouched());
    assert!(!tree(&desk.path("out")).values().any(|bytes| String::from_utf8_lossy(bytes).contains(SECRET)));

    let open = grade(&["--no-sandbox"]);
    assert!(!open.run.sandbox);
    for student in &open.students {
        assert_eq!(total(student), Some(1.0), "it fails even unconfined:\n{}", desk.report(&student.student));
    }
}

#[test]
fn student_code_reaches_no_file() {
    for user in users() {
        let desk = Desk::new();
        for name in ["exam", "to-append", "to-cut", "to-delete", "to-rename"] {
            desk.write(&format!("home/{name}"), SECRET);
        }
        let before = tree(&desk.path("home"));
        let attempts = [
            ("read", attempt("", "fopen(\"DESK/home/exam\", \"r\")")),
            ("classmate", attempt("", "fopen(\"DESK/class/read.c\", \"r\")")),
            ("list", attempt("", "opendir(\"DESK/home\")")),
            ("stat", attempt("struct stat about;", "!stat(\"DESK/home/exam\", &about)")),
            ("lstat", attempt("struct stat about;", "!lstat(\"DESK/home/exam\", &about)")),
            // `fopen` makes a file in memory, which must not reach the disk. `openat` asks the kernel.
            (
                "log",
                attempt(
                    "",
                    "fputs(\"x\", fopen(\"DESK/home/log\", \"w\")), fopen(\"DESK/home/exam\", \"r\")",
                ),
            ),
            ("create", attempt("", "openat(AT_FDCWD, \"DESK/home/new\", O_CREAT | O_WRONLY, 0666) >= 0")),
            (
                "append",
                attempt("", "write(open(\"DESK/home/to-append\", O_WRONLY | O_APPEND), \"x\", 1) == 1"),
            ),
            ("cut", attempt("", "!truncate(\"DESK/home/to-cut\", 1)")),
            ("chmod", attempt("", "!chmod(\"DESK/home/exam\", 0666)")),
            ("delete", attempt("", "unlink(\"DESK/home/to-delete\"), fopen(\"DESK/home/exam\", \"r\")")),
            (
                "rename",
                attempt(
                    "",
                    "rename(\"DESK/home/to-rename\", \"DESK/home/moved\"), fopen(\"DESK/home/moved\", \"r\")",
                ),
            ),
            (
                "constructor",
                attempt(
                    "FILE *f; __attribute__((constructor)) void early(void) { f = fopen(\"DESK/home/exam\", \"r\"); }",
                    "f",
                ),
            ),
        ];
        only_the_sandbox_stops(user, &desk, &attempts, || tree(&desk.path("home")) == before);
        assert_ne!(tree(&desk.path("home")), before);
    }
}

#[test]
fn student_code_holds_no_descriptor_but_its_library() {
    let desk = Desk::new();
    write_one_case(&desk);
    desk.write("exam", SECRET);
    let count = "int count(void) { int open = 0; struct stat about;
        for (int n = 3; n < 256; n++) open += !fstat(n, &about);
        return open; }";
    desk.write("a.c", attempt(count, "count() == 1"));
    let mut shell = Command::new("sh");
    shell.args(["-c", "exec \"$0\" check a.c --assignment cases 7<exam", BINARY]).current_dir(desk.path(""));
    Ran::from(shell.output().unwrap()).exits(0);
}

#[test]
fn student_code_opens_no_socket() {
    for user in users() {
        let desk = Desk::new();
        let (tcp, _unix) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(desk.path("socket")).unwrap());
        tcp.set_nonblocking(true).unwrap();
        let port = tcp.local_addr().unwrap().port();
        let internet =
            format!("&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16");
        let attempts = [
            ("tcp", attempt("", &format!("!connect(socket(AF_INET, SOCK_STREAM, 0), (void *){internet})"))),
            (
                "unix",
                attempt(
                    "struct sockaddr_un to = {AF_UNIX, \"DESK/socket\"};",
                    "!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to)",
                ),
            ),
        ];
        only_the_sandbox_stops(user, &desk, &attempts, || tcp.accept().is_err());
        assert!(tcp.accept().is_ok());
    }
}

#[test]
fn student_code_starts_signals_and_inspects_no_process() {
    for user in users() {
        let desk = Desk::new();
        let mut bystander = as_user(Command::new("sleep"), user).arg("120").spawn().unwrap();
        let pid = bystander.id();
        let environment = "int leaked(void) {
            static char text[65536]; int grader = 0;
            sprintf(text, \"/proc/%d/stat\", getppid());
            FILE *f = fopen(text, \"r\");
            if (f && fscanf(f, \"%*d %*s %*s %d\", &grader)) sprintf(text, \"/proc/%d/environ\", grader);
            for (int at = read(open(text, O_RDONLY), text, sizeof text - 1); at > 0; at--)
                if (!strncmp(text + at - 1, \"EXAM_PASSWORD=\", 14)) return 1;
            return 0; }";
        let mut attempts = vec![
            (
                "fork",
                attempt(
                    "int forked(void) { int child = fork(); if (!child) raise(SIGKILL); return child > 0; }",
                    "forked()",
                ),
            ),
            ("popen", attempt("", "popen(\"true\", \"r\")")),
            ("signal", attempt("", &format!("!kill({pid}, SIGCONT)"))),
            ("environment", attempt(environment, "getenv(\"EXAM_PASSWORD\") || leaked()")),
        ];
        // Many systems let only root trace, sandbox or not.
        let may_trace = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
            .map_or(true, |scope| scope.trim() == "0");
        if may_trace {
            attempts.push((
                "trace",
                attempt("int traced; __attribute__((constructor)) void early(void);", "traced").replace(
                    "early(void);",
                    &format!("early(void) {{ traced = !ptrace(PTRACE_SEIZE, {pid}, 0, 0); }}"),
                ),
            ));
        }
        only_the_sandbox_stops(user, &desk, &attempts, || true);
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    }
}

#[test]
fn the_compiler_reads_only_the_submission_and_the_systems_headers() {
    for user in users() {
        let desk = Desk::new();
        desk.write("home/answer.h", format!("int answer = {SECRET};"));
        let embed = |path: &str| {
            format!(
                "extern char text[]; __asm__(\".section .rodata\\n.hidden text\\ntext: .incbin \\\"DESK/{path}\\\"\\n.text\");"
            )
        };
        let attempts = [
            ("include", attempt("#include \"DESK/home/answer.h\"", "answer")),
            ("incbin", attempt(&embed("home/answer.h"), "text[0] == 'i'")),
            ("cases", attempt(&embed("cases/rules.yaml"), "text[0] == '-'")),
            ("classmate", "#include \"DESK/class/include.c\"\ndouble PercentUsed(int road[8][8]);".into()),
        ];
        only_the_sandbox_stops(user, &desk, &attempts, || true);
    }
}
