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

#[test]
fn only_the_listed_functions_of_the_library_may_be_called() {
    divides(
        "only_calls: [strlen, strcpy]",
        &[
            ("", "char t[9]; strcpy_s(t, 9, s); s += strlen(t) & 0;"),
            (
                "static int index(char *s) { return *s; } struct big { int a[99]; };",
                "struct big x = {0}, y = x; int time = index(s);",
            ),
        ],
        &[
            ("", "s += isdigit(*s) & 0;"),
            ("", "s += __builtin_popcount(*s) & 0;"),
            ("void help(void) { free(0); }", "help();"),
            ("", "int (*g)(int) = abs; g(1);"),
        ],
    );
}

#[test]
fn an_operator_is_told_from_a_pointer_a_sign_and_a_declaration() {
    divides(
        r#"forbid: ["*", "&", "-", "[]"]"#,
        &[
            (
                "typedef struct { int n; } Box;",
                "typedef int T; T *t = 0; Box b = {-1}, *p = &b; Box *q = p; if (q) *s = (char)*s; *s++ += 0;",
            ),
            (
                "",
                "int a[2], b = 0, c[3][3]; char **t = (char **)&s; /* a * b */ puts(\"\"); if (s && 1) s--;",
            ),
        ],
        &[
            ("", "int delta_t = 2; delta_t = delta_t * 3;"),
            ("", "int n = 2 * *s;"),
            ("", "int n = 2; n *= n;"),
            ("#define TWICE(x) ((x) * 2)", "int n = TWICE(3);"),
            ("", "int n = sizeof(int) * 2;"),
            ("int low(int n) { return n & 1; }", "low(2);"),
            ("", "int n = 1; n = -n;"),
            ("", "int n = s[0];"),
        ],
    );
}

#[test]
fn operators_can_be_limited_to_a_list_and_to_a_number() {
    divides(
        r#"only_operators: ["~", "&"], forbid: [operators], at_most: 3"#,
        &[("", "int a = *s, b = ~(~a & 1);")],
        &[
            ("#include <iso646.h>", "int a = *s bitor 1;"),
            ("", "int a = *s | 1;"),
            ("", "int a = *s, b = ~(~a & ~1);"),
            ("#define NOT(x) ~(x)", "int a = NOT(NOT(NOT(NOT(1))));"),
        ],
    );
}

#[test]
fn a_ban_on_arrays_is_about_having_one() {
    divides(
        "forbid: [arrays]",
        &[("int unused[3];", "int n = s[0], m = s[0]; s[0] = n;"), ("int v[3];", "int v = 1; s += v - 1;")],
        &[
            ("typedef int Two[2];", "Two v = {1, 2};"),
            ("", "if (*s) { s++; } int i, spare[9];"),
            ("", "int n, seen[3];"),
            ("typedef int Cell;", "Cell row[2] = {0};"),
            ("int table[3];", "table[0] = 1;"),
        ],
    );
}

#[test]
fn only_the_listed_headers_may_be_included() {
    let desk = desk("");
    desk.write(
        "cases/bans.yaml",
        "- {id: ban, title: ban, marks: 1, check: headers, only_headers: [stdio.h]}",
    );
    for (name, start) in [
        ("a", "#include <stdio.h>\n#include \"stdafx.h\"\n#if 0\n#include <math.h>\n#endif"),
        ("b", "#include \"string.h\""),
    ] {
        desk.write(&format!("class/{name}.c"), format!("{start}\nint f(char *s) {{ return 0; }}"));
    }
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "a 2, b 1");
    says(&desk.report("b"), "string.h is not one of the headers that you may use");
    desk.edit("cases/model.c", &[("int f", "#include <math.h>\n@")]);
    says(
        &desk.run("audit cases").exits(1).out,
        "FAIL The solution does not get full marks. Line 1: math.h is not",
    );
}
