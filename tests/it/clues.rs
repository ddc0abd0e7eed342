//! What a report says of why a rule fails.

use std::{collections::HashSet, process::Command};

use roadtest::source::{Constants, Source};

use crate::support::*;

const TALLY: &str = "int f(int n) { return n % 5 + 1; }";
const ANY: &str = "inputs: { n: 0..40 }, generate: 40";

#[test]
fn a_crash_shows_its_line_its_values_and_the_calls_that_led_to_it() {
    let stray = "static int bump(int slot)
{
    int tally[5] = {0};
    return ++tally[slot];
}
static int twice(int slot) { return bump(slot); }
int f(int n) { return n % 5 + twice(n < 37 ? 0 : 37); }";
    let divides = "int f(int n) { char mark = 'x'; double rate = 0.5; int parts = n % 5; return mark + rate + n / parts; }";
    let null = "struct node { int value; struct node *next; };
int f(int n) { struct node one = {n, NULL}, *head = &one; return head->next->value; }";
    let in_libc = "int f(int n) { const char *name = n ? NULL : \"a\"; return strlen(name); }";
    tells_apart(
        TALLY,
        "inputs: { n: [40] }, generate: 1",
        &[],
        &[
            (
                stray,
                "line 7 | return ++tally[slot]; `slot` is 37, but `tally` has 5 elements, numbered 0 to 4.",
            ),
            (
                stray,
                "bump was called by twice, here: line 9 | static int twice(int slot) { return bump(slot); } twice was called by f, here: line 10",
            ),
            (divides, "Here `mark` is 'x', `rate` is 0.5, `n` is 40 and `parts` is 0."),
            (null, "Here `head->next` is NULL."),
            (in_libc, "Here `name` is NULL."),
        ],
    );
}

#[test]
fn an_endless_loop_shows_how_its_variables_go_round() {
    let stays = "int f(int n) { int left = n + 1, done = 0;\nwhile (left > 0)\ndone++;\nreturn done; }";
    let away = "int f(int n) {\nfor (unsigned long long i = n; i != 41; i += 2)\nn ^= 1;\nreturn n; }";
    let tested_last = "int f(int n) { int left = n + 1;\ndo {\nn++;\n} while (left > 0);\nreturn n; }";
    let recursive = "int f(int n) {\nreturn 1 + f(n - 1); }";
    let no_test = "int f(int n) {\nwhile (1) {\nint found = 0;\nfor (int i = 0; i < 3; i++)\nfound += i == n;\nif (found) return n; } }";
    let stays_too = "int f(int n) { int left = n + 1;\nwhile (left > 0);\n    left--;\nreturn 1; }";
    let desk = tells_apart(
        TALLY,
        "inputs: { n: [40] }, generate: 1",
        &[],
        &[
            (stays, "line 5 | while (left > 0) `left` stays 41 each time round."),
            (away, "`i` goes up by 2 each time round."),
            (tested_last, "line 7 | } while (left > 0); `left` stays 41"),
            (recursive, "line 5 | return 1 + f(n - 1); } `n` goes down by 1 from each call to the next."),
            (stays_too, "The ; straight after the brackets ends this while"),
            (no_test, "endless loop"),
        ],
    );
    assert!(!desk.report("w5").contains("i < 3"), "an inner loop is blamed");
}

#[test]
fn what_is_read_before_it_is_set_is_named_wherever_it_lies() {
    let element = "int f(int n) {\nint counts[5];\ncounts[n % 5]++;\nreturn n % 5 + counts[n % 5]; }";
    let through_a_pointer = "static void add(int *sum, int n) {\n*sum += n; }\nint f(int n) {\nint total;\nadd(&total, n % 5 + 1); return total; }";
    let allocated =
        "int f(int n) { int *all = malloc(8);\nint sum = all[1] + n % 5 + 1; free(all); return sum; }";
    tells_apart(
        TALLY,
        ANY,
        &[],
        &[
            (element, "`counts[n % 5]` is read here, before it has been given a value: line 6"),
            (element, "`counts` is declared here, with no value: line 5"),
            (through_a_pointer, "line 5 | *sum += n; } `total` is declared here, with no value: line 7"),
            (allocated, "`all[1]` is read here, before it has been given a value: line 5"),
        ],
    );
}

#[test]
fn a_slip_is_named_only_in_code_that_the_failing_function_reaches() {
    let braces = "int f(int n) {\n    if (n > 99)\n        n = 0;\n        n++;\n    return n % 5 + 1; }";
    let bare = "int f(int n) { return n == 1 || 2; }";
    let hidden = "int f(int n) { int answer = 7; if (n >= 0) { int answer = n % 5 + 1; } return answer; }";
    let power = "int f(int n) { return n ^ 2; }";
    let elsewhere = "int g(int n) { if (n = 3) return 1; return 0; }\nint f(int n) { double half = n / 2.0; return half; }";
    let desk = tells_apart(
        TALLY,
        ANY,
        &["int f(int n) { if (n > 99); return n % 5 + 1; }"],
        &[
            (elsewhere, "Notes (these cost no marks) - This condition has ="),
            (braces, "this if controls only one statement"),
            (bare, "`2` alone is compared with nothing"),
            (hidden, "this makes a second `answer`"),
            (power, "^ is not a power"),
        ],
    );
    assert!(["r0", "w0"].iter().all(|name| !desk.report(name).contains("likely cause")));
    let lost = "void f(int *out, int n) { n = n + 1; }";
    tells_apart(
        "void f(int *out, int n) { *out = n + 1; }",
        "inputs: { out: out, n: 1..9 }, generate: 3",
        &[],
        &[(lost, "`n` is this function's own copy")],
    );
}

#[test]
fn no_value_of_a_hidden_case_reaches_a_student() {
    let desk = one_rule(TALLY, "hidden: true, cases: [{ calls: 'f(7319)' }]");
    desk.write(
        "class/a.c",
        "int f(int n)\n{\n    int tally[5] = {0};\n    if (n = n) tally[n]++;\n    return tally[0];\n}\n",
    );
    desk.write("class/b.c", TALLY);
    desk.grade("--assignment cases");
    says(&desk.run("check class/a.c --assignment cases --show-hidden").out, "`n` is 7319");
    let checked = ["text", "json", "junit"]
        .map(|format| desk.run(&format!("check class/a.c --assignment cases --format {format}")).out);
    for text in checked.into_iter().chain([desk.report("a"), desk.read("out/students/a/report.html")]) {
        assert!(text.contains("hidden") && !text.contains("7319") && !text.contains("elements"), "{text}");
    }
}

#[test]
fn the_starter_is_told_in_one_line_what_is_not_written_yet() {
    let desk = Desk::with_example("statistics");
    desk.run("init cases .").exits(0);
    let said = desk.run("check statistics.c --assignment cases").exits(1).out;
    says(&said, "1. Not written yet: mean, extremes, dropBelow, accumulate, summarise (24 marks)");
    assert!(!said.contains("2. ") && !said.contains("expected"), "{said}");
    // A function with no parameter and no loop can still be an attempt.
    tells_apart(
        "void f(void) { puts(\"Hi\"); }",
        "generate: 1",
        &[],
        &[("void f(void) { puts(\"Ho\"); }", "It printed something else")],
    );
}

#[test]
fn a_long_input_is_cut_and_a_long_list_of_structs_shrinks() {
    let sum =
        "int f(const int v[], int n) { int sum = 0; for (int i = 0; i < n; i++) sum += v[i]; return sum; }";
    let rule = "inputs: { n: 2000, v: { length: n, each: 1..9 } }, generate: 1";
    let desk =
        tells_apart(sum, rule, &[], &[(&sum.replace("i = 0", "i = 1"), "more lines, which the repro has")]);
    assert!(desk.report("w0").lines().count() < 30, "{}", desk.report("w0"));
    assert!(desk.repro("class/w0.c --assignment cases", "only").0.matches("1,").count() > 1990);

    let first = "typedef struct { char name[16]; int wins; } Player;
int f(const Player all[], int n) { int best = 0; for (int i = 1; i < n; i++) if (strcmp(all[i].name, all[best].name) < 0) best = i; return best; }";
    let rule = "inputs: { n: 2..30, all: { length: n, each: { fields: { name: { length: 3..15 }, wins: 0..500 } } } }, generate: 100";
    let wrong =
        first.replace("strcmp(all[i].name, all[best].name) < 0", "all[i].name[0] < all[best].name[0]");
    tells_apart(first, rule, &[], &[(&wrong, "Player all[2] =")]);
}

#[test]
fn a_mid_game_board_is_drawn_in_place_of_the_calls_that_made_it() {
    let desk = Desk::with_example("four-in-a-row");
    desk.write(
        "mine.c",
        edit(&desk.read("cases/solution.c"), &[("run(&game, player, row, col, -1, 1) >= 4", "0")]),
    );
    let said = desk.run("check mine.c --assignment cases").exits(1).out;
    says(&said, "earlier calls leave the board that is drawn below");
    says(&said, "before the last call game.cells 012345");
    assert!(!said.contains("drop("), "{said}");
}

const AWKWARD: &str = "#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#define EACH(i, n) for (int i = 0; i < (n); i++)
struct flags { unsigned on : 1; int rest[]; };
typedef struct node { struct node *next; int (*keep)(int); union { int whole; float real; }; } node;
static const int SIZE = 4;
extern int table[];
static int sum(int count, ...) { va_list all; va_start(all, count); int first = va_arg(all, int); va_end(all); return first; }
int f(int n, int grid[n][n], struct flags *flags, struct node *node)
{
    register int quick = 0;
    static int calls = sizeof n;
    enum { LOW, HIGH } level = LOW;
    struct { int n; } own = {.n = n};
    int i, row[sizeof n], (*whole)[n] = grid, *at = row, count(int);
    volatile long double big;
    EACH(k, n) *at++ = k * n;
    switch (n) { case sizeof i: i = 1; break; default: int late; goto done; }
    if (n) return sum(1, (*node).keep(n)); else (void)(*whole)[0];
    flags->on = flags->rest[0] + table[quick] + *(row + 1) + (n) * i + node->next->whole + (int[]){n * i, 2}[0];
    assert(own.n == sizeof row / sizeof *row + sizeof row[0]);
done:
    return level + calls + SIZE;
}";

#[test]
fn every_solution_in_the_project_still_compiles_with_probes_in_it() {
    let desk = Desk::new();
    let folders = ["examples/assignments", "tests/solutions", "benches/drafts"].map(in_project);
    let files = folders
        .iter()
        .flat_map(|folder| tree(folder).into_iter().map(move |(name, bytes)| (folder.join(name), bytes)));
    let files = files.filter(|(path, _)| {
        path.extension().is_some_and(|ending| ending == "c") && !path.ends_with("harness.c")
    });
    let mut includes = HashSet::new();
    for (nth, (path, bytes)) in files.chain([(desk.path("awkward.c"), AWKWARD.into())]).enumerate() {
        let source = Source::new(String::from_utf8(bytes).unwrap());
        let all: HashSet<_> = source.functions().iter().map(|function| source.name(function)).collect();
        let (prelude, text) = source.prepare_with_probes(&Constants::Variable(&[]), true, true, &all);
        assert!(
            text.contains("__roadtest_use(") || path.to_string_lossy().contains("template"),
            "{}",
            path.display()
        );
        desk.write(&format!("{nth}.c"), format!("{prelude}#line 1 {path:?}\n{text}"));
        includes.extend(path.ancestors().skip(1).take(2).map(|folder| format!("-I'{}'", folder.display())));
    }
    let script = format!("${{CC:-cc}} -fsyntax-only -w {} *.c", Vec::from_iter(includes).join(" "));
    Ran::from(Command::new("sh").args(["-c", &script]).current_dir(desk.path("")).output().unwrap()).exits(0);
}

#[test]
fn only_a_cell_that_is_wrong_is_traced_to_its_writer_and_a_stray_one_is_not_called_unset() {
    let desk = Desk::with_example("four-in-a-row");
    let report = |old, new| {
        desk.write("mine.c", edit(&desk.read("cases/solution.c"), &[(old, new)]));
        desk.run("check mine.c --assignment cases").exits(1).out
    };
    says(
        &report("? 'O' : 'X'", "? 'X' : 'O'"),
        "`game.turn` is wrong, and this line was the last to write to it: line 34",
    );
    says(&report("row < 0 || ", ""), "`row` is -1, but `game->cells` has 5 elements");
}

#[test]
fn a_function_that_cannot_be_set_up_says_what_it_lacks() {
    let desk = Desk::with_example("queue");
    desk.write("mine.c", edit(&desk.read("cases/solution.c"), &[("queue->size++;", "queue->size++")]));
    says(
        &desk.run("check mine.c --assignment cases").exits(1).out,
        "cannot be tried without queueAdd, which is missing or does not compile.",
    );
}

#[test]
fn a_dropped_result_and_a_moved_pointer_are_named() {
    let desk = Desk::with_example("search-tree");
    for (old, new, said) in [
        ("root->left = removeKey(", "removeKey(", "What this call of removeKey returns is thrown away."),
        ("(*count)++", "*count++", "This moves the pointer `count`"),
    ] {
        desk.write("mine.c", edit(&desk.read("cases/solution.c"), &[(old, new)]));
        says(&desk.run("check mine.c --assignment cases").exits(1).out, said);
    }
}
