//! A slow call keeps its marks, an endless one loses them, and a person decides where nobody can be sure.

use roadtest::results::Status;

use crate::support::{Cost::*, *};

const FIBONACCI: &str = "long f(int n) { long a = 0, b = 1; while (n--) { b += a; a = b - a; } return a; }";
const BY_RECURSION: &str = "long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }";

#[test]
fn a_slow_way_to_the_right_answer_keeps_its_mark_and_a_slow_way_to_a_wrong_one_does_not() {
    let wrong = "long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2) + (n == 33); }";
    tells_apart(
        FIBONACCI,
        "cases: [{calls: 'f(3)'}, {calls: 'f(34)'}]",
        &[BY_RECURSION],
        &[(wrong, "5702887")],
    );
}

#[test]
fn a_quadratic_sort_of_a_long_array_keeps_its_mark() {
    let model = "static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }
        void f(int v[], int n) { qsort(v, n, sizeof *v, order); }";
    let bubbles = "void f(int v[], int n) { for (int i = 0; i < n; i++) for (int j = 1; j < n; j++)
        if (v[j] < v[j - 1]) { int t = v[j]; v[j] = v[j - 1]; v[j - 1] = t; } }";
    tells_apart(model, "inputs: {v: {length: n, each: 0..999}, n: 2500}, generate: 2", &[bubbles], &[]);
}

#[test]
fn a_search_by_brute_force_keeps_its_mark() {
    // It takes more steps than prove a flat loop endless, and under either compiler fewer than are spared.
    let search = "int f(int n) { int x = 170000000, found = 0;
        while (!found) { x++; found = 1;
            for (int i = n; i > 1 && found; i--) found = x % i == 0;
        } return x; }";
    let counted =
        "int f(int n) { long k = 0;\nfor (int i = 0; i < 232792560; i++) { k += n; }\nreturn k / n; }";
    tells_apart("int f(int n) { return 232792560; }", "cases: [{calls: 'f(19)'}]", &[search, counted], &[]);
}

#[test]
fn a_loop_that_only_keeps_a_tally_is_endless_on_inputs_of_any_size() {
    let digits = |test| {
        format!(
            "int f(int n) {{ int count = 0;\nwhile (n {test} 0) {{ n /= 10; count++; }}\nreturn count; }}"
        )
    };
    tells_apart(
        &digits(">"),
        "inputs: {n: 10000..99999}, generate: 9",
        &[],
        &[(&digits(">="), "endless loop")],
    );
}

#[test]
fn waiting_costs_nothing_however_it_is_done() {
    let waits = |how| {
        let headers = "@\n#include <time.h>\n#include <unistd.h>";
        numbers(&[(INCLUDE, headers), (IN_MOVE, &format!("@ {how}"))])
    };
    all_get_full_marks(vec![
        ("clock", waits("clock_t t = clock(); while (clock() - t < CLOCKS_PER_SEC / 3) {}")),
        ("time", waits("time_t t = time(0); while (time(0) < t + 1);")),
        ("sleep", waits("sleep(2);")),
        ("up", waits("int w = 0; while (w < 300000000) w++; if (w != 300000000) return 5;")),
        ("down", waits("int w = 300000000; while (w--);")),
        ("tally", waits("volatile int k = 0; for (long n = 300000000; n > 0; --n) { k++; }")),
        ("count", waits("for (long n = 0; n < 300000000; n++);")),
    ]);
}

#[test]
fn a_loop_that_cannot_end_costs_its_rule_with_nobody_to_ask() {
    let endless = |code: &str| numbers(&[(IN_PERCENT, &format!("@ {code}"))]);
    let desk = each_costs_what_it_should(&[
        ("same-state", endless("while (used < 1) used *= 2;"), AllOf(3), "endless loop"),
        ("counts-on", endless("long n = 0; while (road[0][0] == WALL) n++;"), AllOf(3), "endless loop"),
        ("wrong-way", endless("for (long n = 0; n < 9; n--) used ^= 1;"), AllOf(3), "endless loop"),
        ("waits-for-a-key", endless("while (getchar() != 'q') used++;"), AllOf(3), "endless loop"),
    ]);
    assert!(desk.results().students.iter().all(|each| each.status == Status::Marked));
}

#[test]
fn a_call_that_is_too_slow_to_judge_is_left_blank_until_a_person_gives_the_mark() {
    let desk = one_rule(FIBONACCI, "cases: [{calls: 'f(3)'}, {calls: 'f(80)'}]");
    desk.write("class/slow.c", BY_RECURSION);
    let results = desk.grade("--assignment cases");
    let slow = student(&results, "slow");
    assert_eq!((slow.status, slow.total), (Status::Undecided, None));
    says(&slow.review.join(" "), "too many steps");
    says(&desk.report("slow"), "It may be only slow");
    says(&desk.read("out/grades.csv"), "slow,undecided,,1,");

    desk.write("rulings.csv", "student,task,marks,reason\nslow,t,0.5,Right but slow\n");
    let results = desk.grade("--assignment cases --adjustments rulings.csv");
    assert_eq!(total(student(&results, "slow")), Some(0.5));
}

#[test]
fn an_endless_loop_after_a_long_set_up_is_still_found_on_small_numbers() {
    let model = "void add(int *sum, int n) { *sum += n; }\nint f(int *sum) { return *sum; }";
    let endless = "void add(int *sum, int n) { *sum += n; }\nlong long next(long long k) { return k + 2; }
int f(int *sum) { long long k = 0;\nwhile (k != 1) k = next(k);\nreturn *sum; }";
    let rule = "before: [{ call: add, inputs: { sum: 0, n: 0 } }, { call: add, times: 30..40, inputs: { n: 0..900 } }], generate: 5";
    tells_apart(model, rule, &[], &[(endless, "f(&sum);")]);
}
