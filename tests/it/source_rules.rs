//! Rules about the source itself, as Rush Hour's `basics` scores them.

use crate::support::*;

const HEADER: &str = "/* Student ID: 0000000";
const BEFORE_FUNCTIONS: &str = "} RushHour;";
const IN_MOVE_CAR: &str = "if (step == 0 || distance > 5) return false;";

#[test]
fn comments_strings_macros_and_constants_fool_no_rule() {
    let in_move = |code: &str| stepwise(&[(IN_MOVE_CAR, &format!("@ {code}"))]);
    let at_top = |code: &str| stepwise(&[(BEFORE_FUNCTIONS, &format!("@\n{code}\n"))]);
    all_get_full_marks(vec![
        ("comment", in_move("/* printf(\"moving\"); scanf(\"%d\", &car); */")),
        ("string", in_move("if (\"puts(x); getchar();\"[0] == 0) return false;")),
        ("left-out", in_move("\n#ifdef DEBUG\nprintf(\"moving\");\n#endif\n")),
        ("empty-macro", in_move("\n#define printf(...)\nprintf(\"moving\");\n#undef printf\n")),
        ("to-a-string", in_move("char text[20]; sprintf(text, \"%d\", car); sscanf(text, \"%d\", &car);")),
        ("static-local", in_move("static int calls; calls++;")),
        (
            "constants",
            at_top("const int SIDE = 8; const char *const NAME = \"x\"; enum { MOST = 5 };\n#define N 8"),
        ),
        ("declarations", at_top("struct pair { int row, col; }; int helper(int); // int counter;")),
        ("unused-helper", at_top("void debug(RushHour rh) { puts(rh.grid[0]); }")),
        (
            "local-prototypes",
            in_move("void one(void), two(void); one(); two();") + "void one(void) {} void two(void) {}",
        ),
        ("pragma", at_top("#pragma warning(disable : 4996)")),
        ("name", stepwise(&[(HEADER, "/* Name: Student One")])),
        ("name-and-login", stepwise(&[(HEADER, "/* student one, sone123")])),
        ("name-and-course", stepwise(&[(HEADER, "/* Chan Tai Man, CSCI1510")])),
        ("constant-text", at_top("const char *MESSAGE = \"x\";")),
        ("parameter-names", stepwise(&[("fname", "path")])),
    ]);
}

#[test]
fn each_finding_costs_its_rule_and_names_its_line() {
    // The rule, the line that is edited, and its replacement, whose last line is at fault.
    let faults = [
        ("globals", BEFORE_FUNCTIONS, "@\nint counter;"),
        ("globals", BEFORE_FUNCTIONS, "@\nconst char *name = \"x\"; void rename_it(void) { name = 0; }"),
        ("globals", BEFORE_FUNCTIONS, "@\n#define COUNTER(name) int name = 1\nCOUNTER(moves);"),
        ("no-printing", IN_MOVE_CAR, "@\nputs(\"moving\");"),
        ("no-printing", IN_MOVE_CAR, "@\nputchar('m');"),
        ("no-printing", IN_MOVE_CAR, "@\nif (car == 999) fprintf(stderr, \"never\");"),
        ("no-printing", IN_MOVE_CAR, "@\n#define SAY printf\nSAY(\"%d\", car);"),
        ("no-reading", IN_MOVE_CAR, "@\nif (car == 999) scanf_s(\"%d\", &car);"),
        ("no-reading", IN_MOVE_CAR, "@\nif (car == 999) car = fgetc(stdin);"),
        ("warnings", IN_MOVE_CAR, "@\nint spare;"),
        ("warnings", IN_MOVE_CAR, "@\nif (&car == car) car = 0;"),
        (
            "warnings",
            BEFORE_FUNCTIONS,
            "@\nconst int N = 2; struct pair { int v[N]; };\nvoid f(void) { const int SPARE = 1; }",
        ),
        ("prototypes", "void printPuzzle(const RushHour rh)", "void printPuzzle(RushHour rh)"),
        ("prototypes", "bool hasSolvedPuzzle(const RushHour rh)", "int hasSolvedPuzzle(const RushHour rh)"),
        ("prototypes", "RushHour createPuzzle(const char *fname)", "RushHour createPuzzle(char *fname)"),
    ];
    let text = |n: usize| stepwise(&[(faults[n].1, faults[n].2)]);
    let desk = Desk::with_class((0..faults.len()).map(|n| (n.to_string(), text(n))));
    let results = desk.grade("");
    for (n, (rule, _, new)) in faults.iter().enumerate() {
        let (student, report) = (student(&results, &n.to_string()), desk.report(&n.to_string()));
        assert_eq!(broken_rules(student), [*rule], "{report}");
        says(&report, &format!("line {} |", line_of(&text(n), new.lines().last().unwrap())));
    }
}

#[test]
fn a_helper_that_is_called_before_it_is_declared_is_a_warning_whatever_it_returns() {
    let early = |header: &str, helper: &str| {
        stepwise(&[("#include <stdio.h>", header), (IN_MOVE_CAR, "@ help();")]) + helper
    };
    let warned =
        |name, text| (name, text, Cost::Rules(&["warnings"]), "implicit declaration of function 'help'");
    each_costs_what_it_should(&[
        warned("void", early("@", "void help(void) {}")),
        warned("windows", early("@\n#include <windows.h>", "int help(void) { return 0; }")),
    ]);
}

#[test]
fn printing_through_a_helper_is_found() {
    let text = stepwise(&[
        (BEFORE_FUNCTIONS, "@\nstatic void say(void) { puts(\"hi\"); }"),
        (IN_MOVE_CAR, "@ say();"),
    ]);
    each_costs_what_it_should(&[(
        "helper",
        text,
        Cost::Rules(&["no-printing"]),
        "moveCar prints something, through say",
    )]);
}

#[test]
fn details_and_comments_must_be_the_students_own() {
    let bare = edit(STEPWISE, &[("/* In reading", "#if 0\nIn reading"), ("leftmost. */", "\n#endif")]);
    each_costs_what_it_should(&[
        (
            "blank",
            stepwise(&[(HEADER, "/* Name:\n Student ID:")]),
            Cost::Rules(&["details"]),
            "No name or student id",
        ),
        (
            "placeholder",
            stepwise(&[(HEADER, "/* Name: TODO\n Student ID: <your id>")]),
            Cost::Rules(&["details"]),
            "No name",
        ),
        (
            "no-size",
            stepwise(&[("scanf(\"%498s", "scanf_s(\"%498s")]),
            Cost::Rules(&[]),
            "scanf_s needs the size",
        ),
        ("bare", bare, Cost::Rules(&["comments"]), "has 1 comment of your own"),
    ]);
}

#[test]
fn a_rubric_can_forbid_any_function_and_traffic_jam_scores_none_of_this() {
    let desk = Desk::with_class([("global", LETTERS)]);
    assert_eq!(total(&desk.grade("").students[0]), Some(70.0));
    says(&desk.report("global"), "nextLetter is a global variable. line 11 |");

    let desk = Desk::with_class([("calls", STEPWISE)]);
    desk.copy_cases("rush-hour");
    desk.edit("cases/basics.yaml", &[("forbid: [printing]", "forbid: [fclose, findCarPos]")]);
    assert_eq!(broken_rules(&desk.grade("--assignment cases").students[0]), ["no-printing"]);
    says(&desk.report("calls"), "moveCar calls findCarPos");
}
