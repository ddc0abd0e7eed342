//! A ban holds for every ordinary way of doing what it names, and hits nothing else.

use crate::support::*;

const HEADERS: &str =
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <ctype.h>\n#include <math.h>\n";

fn desk(rule: &str) -> Desk {
    let desk = one_rule("int f(char *s) { return 0; }", "cases: [{calls: 'f(\"a\")'}]");
    let second = "marks: 2, tasks: [{id: style, title: Style, marks: 1, source: bans.yaml}, ";
    desk.edit("cases/assignment.yaml", &[("marks: 1, tasks: [", second)]);
    desk.write(
        "cases/bans.yaml",
        format!("- {{id: ban, title: ban, marks: 1, check: calls, in: [f], {rule}}}"),
    );
    desk
}

/// Each file is what comes before `f`, and its body.
#[track_caller]
fn divides(rule: &str, keep: &[(&str, &str)], breaks: &[(&str, &str)]) {
    let desk = desk(rule);
    let files: Vec<_> =
        keep.iter().map(|file| (file, 2.0)).chain(breaks.iter().map(|file| (file, 1.0))).collect();
    for (n, ((before, body), _)) in files.iter().enumerate() {
        desk.write(
            &format!("class/s{n}.c"),
            format!("{HEADERS}{before}\nint f(char *s) {{ {body} return 0; }}"),
        );
    }
    let results = desk.grade("--assignment cases");
    for (n, (file, marks)) in files.iter().enumerate() {
        let name = format!("s{n}");
        assert_eq!(total(student(&results, &name)), Some(*marks), "{file:?}\n{}", desk.report(&name));
    }
}

#[test]
fn a_banned_function_is_found_however_the_compiler_calls_it() {
    divides(
        "forbid: [isdigit, abs, strlen, fabs, strcpy]",
        &[],
        &[
            ("", "if (isdigit(*s)) s++;"),
            ("", "s += abs(*s) & 0;"),
            ("", "s += strlen(\"\");"),
            ("", "s += fabs(*s) < 0;"),
            ("#define SIZE(text) strlen(text)", "s += SIZE(s);"),
            ("int size(char *s) { return strlen(s); }", "s += size(s);"),
            ("", "size_t (*size)(const char *) = strlen; s += size(s);"),
            ("", "char t[9]; strcpy_s(t, 9, s);"),
        ],
    );
}

#[test]
fn a_call_that_the_student_did_not_write_breaks_no_ban() {
    divides(
        "forbid: [memcpy, memset, puts, putchar, strlen, abs]",
        &[
            ("", "int counts[4000] = {0}; s += counts[*s];"),
            ("struct big { int n[4000]; } one, other;", "one = other;"),
            ("", "if (!*s) { printf(\"none\\n\"); printf(\"!\"); }"),
            ("", "int abs = 0; /* strlen(s) */ s += abs; s = \"strlen(s)\";"),
            ("int size(char *s) { return strlen(s); }", ""),
            ("", "\n#if 1 - 1\nstrlen(s);\n#endif\n"),
        ],
        &[],
    );
}

#[test]
fn loops_and_recursion_can_be_banned_or_required() {
    let (recursive, looping) = (("", "if (*s) f(s + 1);"), ("", "while (*s) s++;"));
    let by_helper = ("int rest(char *s) { return *s ? rest(s + 1) : 0; }", "rest(s);");
    divides("forbid: [loops], require: [recursion]", &[recursive, by_helper], &[looping, ("", "")]);
    divides("forbid: [recursion, goto]", &[looping], &[recursive, by_helper, ("", "goto end; end:")]);
}

#[test]
fn a_ban_on_something_unknown_is_refused() {
    desk("forbid: [strlenn]").run("rules --assignment cases").refuses("strlenn");
}
