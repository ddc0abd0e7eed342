//! What builds and runs right where the student works gets its marks here.

use crate::support::{Cost::*, *};

#[test]
fn a_name_that_only_this_system_has_taken_is_the_students_to_use() {
    let own = |name: &str| {
        let helper = format!(
            "@\n#include <stdlib.h>\n#include <string.h>\n#include <math.h>\nint {name}(int n) {{ return n; }}"
        );
        numbers(&[(INCLUDE, &helper), (IN_PERCENT, &format!("int used = {name}(0);"))])
    };
    all_get_full_marks(
        ["getline", "index", "random", "y1", "stat", "open", "sleep"].map(|name| (name, own(name))).to_vec(),
    );
}

#[test]
fn visual_studios_formats_and_widths_work() {
    let model =
        "void f(void) { long long n; scanf(\"%lld\", &n); printf(\"%12lld %llx\\n\", n * 3000000000, n); }";
    tells_apart(
        model,
        "cases: [{calls: 'f()', stdin: '7'}, {calls: 'f()', stdin: '255'}]",
        &[
            "void f(void) { __int64 n; scanf_s(\"%I64d\", &n); printf(\"%12I64d %I64x\\n\", n * 3000000000i64, n); }",
            "void f(void) { int n; scanf(\"%ld\", &n); printf(\"%12lld %I32x\\n\", n * 3000000000LL, n); }",
            "void f(void) { long n; scanf(\"%d\", &n); printf(\"%12lld %lx\\n\", n * 3000000000LL, n); }",
            "void f(void) { int n; char s[40]; scanf(\"%d\", &n); sprintf_s(s, sizeof s, \"%12I64d %x\", n * 3000000000LL, n); puts(s); }",
        ],
        &[(
            "void f(void) { int n; scanf(\"%d\", &n); printf(\"%12I64d %x\\n\", n * 3LL, n); }",
            "21000000000",
        )],
    );
}

#[test]
fn what_is_written_for_windows_or_a_mac_alone_works() {
    let chain = "#ifdef _WIN32\n#include <windows.h>\n#define WAIT Sleep(1)\n#elif __APPLE__\n#define WAIT usleep(1)\n#endif\n";
    tells_apart(
        "int f(const char *s) { return strlen(s); }",
        "cases: [{calls: 'f(\"abcde\")'}]",
        &[
            &format!("{chain}int f(const char *s) {{ WAIT; return strlen(s); }}"),
            "int f(const char *s) { char t[9]; fpurge(stdin); strlcpy(t, s, 4); strlcat(t, s, 6); return strlen(t); }",
            "#include <limits.h>\nint f(const char *s) { int n = strlen(s), least = LONG_MAX; return n < least ? n : least; }",
        ],
        &[],
    );
}

#[test]
fn a_global_that_only_main_sets_is_named_as_the_cause() {
    let leans = "int rate; int f(int n) { return n * rate; } int main(void) { rate = 2; return f(1); }";
    let desk = tells_apart(
        "int f(int n) { return n * 2; }",
        "cases: [{calls: 'f(4)'}]",
        &[],
        &[(leans, "global variable rate")],
    );
    says(&desk.results().students[0].review.concat(), "only main sets");
}

#[test]
fn a_helper_file_comes_along_with_its_header() {
    let desk = Desk::new();
    desk.write(
        "class/one/a.c",
        numbers(&[(SIZES, "@\n#include \"util.h\""), (IN_PERCENT, "int used = none().n;")]),
    );
    desk.write("class/one/util.h", "typedef struct { int n; } Count;\nCount none(void);\n");
    desk.write("class/one/util.c", "#include \"util.h\"\nCount none(void) { return (Count){0}; }\n");
    assert_eq!(total(&desk.grade("").students[0]), Some(70.0), "{}", desk.report("one"));
}

#[test]
fn a_safe_function_works_and_stops_where_it_does_in_visual_studio() {
    tells_apart(
        "int f(const char *s) { return strlen(s) + 1; }",
        "cases: [{calls: 'f(\"abcde\")'}]",
        &[
            "int f(const char *s) { char t[8]; strcpy_s(t, _countof(t), s); strcat_s(t, 8, \"!\"); return strnlen_s(t, 8); }",
        ],
        &[(
            "int f(const char *s) { char t[80]; strcpy_s(t, 3, s); return strlen(t) + 1; }",
            "stopped the program",
        )],
    );
}

#[test]
fn a_zero_may_be_printed_with_either_sign() {
    tells_apart(
        "void f(double x) { printf(\"%.2f\\n\", 0 - x); }",
        "cases: [{calls: 'f(0)'}, {calls: 'f(1)'}]",
        &["void f(double x) { printf(\"%.2f\\n\", -x); }"],
        &[("void f(double x) { printf(\"%.2f\\n\", x); }", "-1.00")],
    );
}

#[test]
fn a_students_own_headers_come_along_and_a_fault_in_one_is_shown_there() {
    let desk = Desk::new();
    let main = numbers(&[
        (SIZES, "#include \"Sizes.h\"\n#include \"lib\\count.h\""),
        (IN_PERCENT, "int used = none();"),
    ]);
    for (student, body) in [("right", "return 0;"), ("wrong", "return *(int *)0;")] {
        desk.write(&format!("class/{student}/traffic_simulation.c"), &main);
        desk.write(&format!("class/{student}/sizes.h"), format!("#pragma once\n{SIZES}\n"));
        desk.write(
            &format!("class/{student}/lib/count.h"),
            format!("#include \"../sizes.h\"\nint none(void) {{ {body} }}\n"),
        );
    }
    let results = desk.grade("");
    assert_eq!(total(student(&results, "right")), Some(70.0), "{}", desk.report("right"));
    assert_eq!(marks(student(&results, "wrong"))[..6], [10.0, 10.0, 0.0, 10.0, 10.0, 10.0]);
    says(&desk.report("wrong"), "count.h line 2");
    desk.run("check class/right/traffic_simulation.c").exits(0);
}

#[test]
fn a_file_of_the_students_own_works_and_reaches_no_disk() {
    let log = "@ FILE *log = fopen(\"debug.txt\", \"a\"); fprintf(log, \"%d\\n\", used); fclose(log);";
    let scratch = "FILE *t = fopen(\"n.tmp\", \"w\"); fputs(\"0\", t); fclose(t); int used = 9;
        t = fopen(\"n.tmp\", \"r\"); fscanf(t, \"%d\", &used); fclose(t); remove(\"n.tmp\");";
    let desk = all_get_full_marks(vec![
        ("log", numbers(&[(IN_PERCENT, log)])),
        ("scratch", numbers(&[(IN_PERCENT, scratch)])),
        (
            "chatty",
            numbers(&[(
                IN_PERCENT,
                "@ for (int n = 0; n < 9000; n++) printf(\"debugging, round %d\\n\", n);",
            )]),
        ),
    ]);
    assert!(!tree(&desk.path("")).keys().any(|name| name.ends_with("debug.txt")));
}

#[test]
fn opening_a_file_in_place_of_the_keyboard_is_named_as_the_cause() {
    let reads = "int n = 0; scanf(\"%d\", &n); return n; }";
    let redirects = format!("int f(void) {{ if (!freopen(\"in.txt\", \"r\", stdin)) return -1; {reads}");
    let model = format!("int f(void) {{ {reads}");
    tells_apart(
        &model,
        "cases: [{calls: 'f()', stdin: '4'}]",
        &[],
        &[(&redirects, "in.txt in place of the keyboard")],
    );
}

#[test]
fn overlapping_strings_give_one_result_on_every_processor() {
    tells_apart(
        "void f(char *s) { memmove(s, s + 1, strlen(s)); }",
        "inputs: {s: {length: 1..70, alphabet: a-z}}, generate: 40",
        &["void f(char *s) { strcpy(s, s + 1); }"],
        &[
            ("void f(char *s) { strcpy(s + 1, s); }", "overlap"),
            ("void f(char *s) { char *t = \"ab\"; t[0] = *s; }", "text in quotes"),
        ],
    );
}

#[test]
fn pasted_blanks_cost_nothing_and_a_pasted_sign_is_named_at_its_own_line() {
    all_get_full_marks(vec![
        ("no-break", numbers(&[(IN_PERCENT, "\u{a0}\u{a0}int\u{a0}used = 0;")])),
        ("thin", numbers(&[(IN_PERCENT, "\u{2009}int used = 0;\u{3000}")])),
    ]);
    let dashed = numbers(&[(IN_PERCENT, "int used = 1 + LESS;"), (SIZES, "@\n#define LESS \u{2013}1")]);
    let quoted = numbers(&[(IN_PERCENT, "int used = \u{2018}a\u{2019} - 97;")]);
    let desk = each_costs_what_it_should(&[
        ("dash", dashed.clone(), AllOf(3), "dash"),
        ("quotes", quoted, AllOf(3), "quot"),
    ]);
    let results = desk.results();
    assert!(
        student(&results, "dash")
            .errors
            .iter()
            .any(|error| error.at.line == Some(line_of(&dashed, "#define LESS")))
    );
}

#[test]
fn the_compiler_says_which_branch_of_an_if_is_real() {
    let under = |condition: &str, dead: &str| {
        let both = format!("#include <limits.h>\n#define LEVEL 2\n#if {condition}\n{dead}\n#endif\n@");
        numbers(&[("int NextCar(", &both)])
    };
    let other = "double PercentUsed(int road) { return 0; }";
    all_get_full_marks(vec![
        ("arithmetic", under("LEVEL * 2 > 5", other)),
        ("header", under("INT_MAX < 40000", other)),
        ("windows", under("defined(_MSC_VER) && _MSC_VER < 1900", "void Old(void) { if (1) {")),
        ("prose", under("LEVEL - 2", "it's my first try (")),
    ]);
}

#[test]
fn a_global_costs_only_a_rule_that_asks_for_a_second_call() {
    let model = "void f(int board[4], int at) { int used = 0; for (int i = 0; i < 4; i++) used += board[i] > 0; board[at] = used + 1; }";
    let counts = "int used; void f(int board[4], int at) { board[at] = ++used; }";
    let inputs = "inputs: {board: {each: 0}, at: 0..3}, generate: 8";
    tells_apart(model, inputs, &[counts], &[]);
    tells_apart(model, &format!("{inputs}, again: true"), &[model], &[(counts, "An earlier call")]);
}
