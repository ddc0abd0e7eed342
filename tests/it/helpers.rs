//! The instructor's C: builders that make inputs, and checkers that accept any valid answer.

use crate::support::*;

const HEADERS: &str = "#include <stdbool.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const PAIR: &str = "bool f(const int v[], int n, int sum, int *one, int *other) {
    for (int i = 0; i < n; i++) for (int j = i + 1; j < n; j++) if (v[i] + v[j] == sum) { *one = i; *other = j; return true; }
    return false; }";
const CHECKS_A_PAIR: &str = "bool adds_up(const int v[], int n, int sum, const int *one, const int *other, bool result, bool expected) {
    if (result != expected) { printf(\"There is %s such pair\", expected ? \"one\" : \"no\"); return false; }
    if (!result) return true;
    if (*one == *other) { puts(\"The two places are the same.\"); return false; }
    printf(\"Those values add up to %d.\", v[*one] + v[*other]);
    return v[*one] + v[*other] == sum; }";
const PAIRS: &str =
    "inputs: {v: {length: n, each: 0..5}, n: 2..8, sum: 0..10}, checker: adds_up, generate: 40";

fn helped(function: &str, model: &str, helpers: &str, rule: &str) -> Desk {
    let desk = one_rule_of(function, &format!("{HEADERS}{model}"), rule);
    desk.write("cases/helpers.c", helpers);
    desk.edit("cases/assignment.yaml", &[("model: model.c,", "@ helpers: helpers.c,")]);
    desk
}

/// Such as `s0 1, s1 blank`.
fn totals(desk: &Desk, assignment: &str, files: &[&str]) -> String {
    files
        .iter()
        .enumerate()
        .for_each(|(nth, text)| desk.write(&format!("class/s{nth}.c"), format!("{HEADERS}{text}")));
    desk.grade(&format!("--assignment {assignment}"));
    desk.totals()
}

#[test]
fn a_checker_accepts_any_valid_answer_and_its_own_crash_costs_no_mark() {
    let desk = helped("f", PAIR, CHECKS_A_PAIR, PAIRS);
    let files = [
        PAIR,
        &PAIR.replace("*one = i; *other = j", "*one = j; *other = i"),
        &PAIR.replace("j = i + 1", "j = i"),
        &PAIR.replace("*other = j", "*other = j == n - 1 ? i + 1 : n - 1"),
        &PAIR.replace("*one = i", "*one = 1 << 28"),
    ];
    assert_eq!(totals(&desk, "cases", &files), "s0 1, s1 1, s2 0, s3 0, s4 blank");
    says(&desk.report("s3"), "Those values add up to");
    says(&desk.report("s4"), "The checker of its answer crashes at cases/helpers.c:5.");

    says(
        &desk.run("export student --assignment cases --out given").exits(0).err,
        "checkers are not handed out",
    );
    let secrets = ["Those values", "v[i] + v[j]"];
    assert!(
        tree(&desk.path("given"))
            .values()
            .all(|bytes| secrets.iter().all(|part| !String::from_utf8_lossy(bytes).contains(part)))
    );
    desk.run("check class/s0.c --assignment given").exits(0);
    let said = desk.run("check class/s1.c --assignment given").out;
    says(&said, "Only your instructor's copy of the assignment can tell.");
    assert!(!said.contains("too many steps"), "{said}");
}

#[test]
fn a_checker_that_does_not_suit_its_function_or_the_model_is_refused() {
    for (old, new, said) in [
        ("const int *one", "const int *first", "does not compile"),
        ("bool expected)", "bool expected, int spare)", "parameter `spare` stands for nothing"),
        ("int sum", "long sum", "cannot take `int sum` as `long sum`"),
        ("== sum;", "== sum + 1;", "does not accept the model's own answer"),
        ("adds_up", "other_name", "has no function `adds_up`"),
    ] {
        helped("f", PAIR, &CHECKS_A_PAIR.replace(old, new), PAIRS)
            .run("rules --assignment cases")
            .refuses(said);
    }
    one_rule(&format!("{HEADERS}{PAIR}"), PAIRS)
        .run("rules --assignment cases")
        .refuses("the C file that `helpers` names");
}

#[test]
fn a_checker_sees_lists_as_they_were_and_are_and_pointers_into_an_argument() {
    let node = "typedef struct node { int value; struct node *next; } Node;\n";
    let model = format!(
        "{node}Node *f(Node *head) {{ Node *best = head; for (; head; head = head->next) if (head->value > best->value) best = head; return best; }}"
    );
    let checker = "bool is_largest(const Node *head, const Node *head_before, const Node *result) {
        bool is_there = false;
        for (; head_before; head_before = head_before->next, head = head->next) {
            if (!head || !result || head->value != head_before->value || head->value > result->value) return false;
            is_there |= head == result; }
        return is_there; }";
    let desk = helped(
        "f",
        &model,
        checker,
        "inputs: {head: {length: 1..6, each: 0..3}}, checker: is_largest, generate: 30",
    );
    let files = [
        &*model.replace("> best", ">= best"),
        &model.replace("> best", "< best"),
        &model.replace("return best", "Node *own = malloc(sizeof *own); *own = *best; return own"),
        &model.replace("return best", "best->value++; return best"),
    ];
    assert_eq!(totals(&desk, "cases", &files), "s0 1, s1 0, s2 0, s3 0");
}

#[test]
fn a_builder_and_a_checker_serve_a_whole_program() {
    let model =
        "int main(void) { int n, d = 2; scanf(\"%d\", &n); while (n % d) d++; printf(\"%d\\n\", d); }";
    let helpers = "int composite(void) { return roadtest_choose(2, 30) * roadtest_choose(2, 30); }
        bool divides(const char *input, const char *output) { int n = atoi(input), d = atoi(output); return d > 1 && d < n && n % d == 0; }";
    let desk = helped(
        "main",
        model,
        helpers,
        "before: [{build: composite, returns: n}], stdin: \"{n}\\n\", checker: divides, generate: 30",
    );
    assert_eq!(
        totals(&desk, "cases", &[&model.replace(", d);", ", n / d);"), &model.replace(", d);", ", 2);")]),
        "s0 1, s1 0"
    );
}

#[test]
fn what_a_builder_makes_shrinks_and_is_handed_out_as_plain_values() {
    let types = "typedef struct { char cells[9]; int moves; } Game;\n";
    let own = "int f(const Game *game, int from) { int left = 0; for (int i = from; i < 9; i++) left += game->cells[i] == '.'; return left; }";
    let model = format!(
        "{types}static void play(Game *game, int at) {{ game->cells[at] = \"XO\"[game->moves++ % 2]; }}\n{own}"
    );
    let helpers = "void midGame(Game *game, int most) {
        *game = (Game){\".........\", 0};
        for (int n = roadtest_choose(0, most); n > 0; n--) {
            int at = roadtest_choose(0, 8);
            while (game->cells[at] != '.') at = (at + 1) % 9;
            play(game, at); } }";
    let desk = helped(
        "f",
        &model,
        helpers,
        "before: [{build: midGame, inputs: {most: 8}}], inputs: {from: 0..2}, generate: 40",
    );
    let files = [format!("{types}{own}"), format!("{types}{}", own.replace("== '.'", "!= 'X'"))];
    let files = [&*files[0], &files[1]];
    assert_eq!(totals(&desk, "cases", &files), "s0 1, s1 0");
    says(&desk.report("s1"), "{{'X', 'O', '.', '.', '.', '.', '.', '.', '.'}, 2}");
    let (repro, ran) = desk.repro("class/s1.c --assignment cases", "only");
    assert!(!repro.contains("midGame") && ran.out.contains('8'), "{repro}");

    desk.run("export student --assignment cases --out given").exits(0);
    assert!(
        tree(&desk.path("given")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("midGame"))
    );
    desk.run("check class/s0.c --assignment given").exits(0);
    desk.run("check class/s1.c --assignment given").exits(1);

    desk.edit("cases/helpers.c", &[("play(game, at)", "play(game, at + 90)")]);
    desk.run("rules --assignment cases").refuses("its builder writes outside an array");
}

#[test]
fn a_builder_can_return_a_list() {
    let own = "typedef struct node { int value; struct node *next; } Node;\nint f(const Node *head) { return head ? head->value + f(head->next) : 0; }";
    let helpers = "Node *evens(void) { Node *all = NULL;
        for (int n = roadtest_choose(0, 5); n > 0; n--) { Node *one = malloc(sizeof *one); *one = (Node){2 * roadtest_choose(1, 9), all}; all = one; }
        return all; }";
    let desk = helped("f", own, helpers, "before: [{build: evens, returns: head}], generate: 30");
    assert_eq!(
        totals(
            &desk,
            "cases",
            &[&own.replace("head->value", "(head->value & ~1)"), &own.replace("+ f", "- f")]
        ),
        "s0 1, s1 0"
    );
    says(&desk.report("s1"), "Node *head = 2 -> 2 -> NULL;");
}

#[test]
fn a_builder_gets_what_an_earlier_one_has_made() {
    let own = "typedef struct node { int value; struct node *next; } Node;\nint f(const Node *head, int value) { return head->value == value ? 0 : 1 + f(head->next, value); }";
    let helpers = "Node *some(void) { Node *all = NULL;
        for (int n = roadtest_choose(1, 5); n > 0; n--) { Node *one = malloc(sizeof *one); *one = (Node){roadtest_choose(1, 9), all}; all = one; }
        return all; }
        int last(Node *head) { return head->next ? last(head->next) : head->value; }";
    let desk = helped(
        "f",
        own,
        helpers,
        "before: [{build: some, returns: head}, {build: last, returns: value}], generate: 30",
    );
    assert_eq!(totals(&desk, "cases", &[own, &own.replace("1 + f", "2 + f")]), "s0 1, s1 0");
    says(&desk.report("s1"), "f(head, ");

    // The third builder must leave `at` among the nodes of `head`.
    let own = own.replace(
        "int value) { return head->value == value ? 0 : 1 + f(head->next, value)",
        "const Node *at, int value) { return head == at ? value : 1 + f(head->next, at, value)",
    );
    let helpers =
        format!("{helpers}\nNode *end(Node *head) {{ return head->next ? end(head->next) : head; }}");
    let steps = "before: [{build: some, returns: head}, {build: end, returns: at}, {build: last, returns: value}], generate: 30";
    let desk = helped("f", &own, &helpers, steps);
    assert_eq!(totals(&desk, "cases", &[&own, &own.replace("head == at", "1")]), "s0 1, s1 0");
}

#[test]
fn an_input_can_be_worked_out_from_what_an_earlier_call_wrote_or_returned() {
    let locate = "int locate(const int v[6], int *at) { *at = 0; for (int i = 1; i < 6; i++) if (v[i] > v[*at]) *at = i; return v[*at]; }\n";
    let model = format!("{locate}int f(const int v[6], int index, int limit) {{ return v[index] < limit; }}");
    let rule = "before: [{call: locate, inputs: {v: {each: 1..9}}, returns: most}], inputs: {index: 0..at, limit: most - 1..most}, where: at > 0, generate: 40";
    // Both agree with the model unless an index is past the largest value, or the limit is above it.
    let right = format!(
        "{locate}int f(const int v[6], int index, int limit) {{ int at, most = locate(v, &at); return index <= at && limit <= most && v[index] < limit; }}"
    );
    tells_apart(
        &model,
        rule,
        &[&right],
        &[(&model.replace("< limit", "<= limit"), "It returned the wrong value")],
    );
}
