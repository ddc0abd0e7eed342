//! An instructor's own assignment, from a model solution.

use std::fs;

use crate::support::{Cost::*, *};

const EXAMPLES: [&str; 3] = ["statistics", "words", "four-in-a-row"];

/// Each fault is an edit to the model.
fn costs(example: &str, faults: Vec<(&'static str, [&str; 2], Cost, &'static str)>) -> Desk {
    let desk = Desk::with_example(example);
    let model = desk.read("cases/solution.c");
    let faults: Vec<_> = faults
        .into_iter()
        .map(|(name, [old, new], cost, said)| (name, edit(&model, &[(old, new)]), cost, said))
        .collect();
    costs_with(&desk, "--assignment cases", &faults);
    desk
}

fn repro(desk: &Desk, student: &str, rule: &str) -> String {
    desk.repro(&format!("class/{student}.c --assignment cases"), rule).1.exits(0).out
}

#[test]
fn numbers_and_arrays_are_marked_shrunk_and_reproduced() {
    let desk = costs(
        "statistics",
        vec![
            ("float", ["double sum = 0;", "float sum = 0;"], Rules(&[]), "Well done"),
            ("tail", ["return kept;", "if (kept < n) values[kept] = -1; @"], Rules(&[]), "Well done"),
            ("blanks", ["Count: %d\\n", "Count: %d \\n"], Rules(&[]), "Well done"),
            ("gap", ["Count: %d", "Count:  %d"], AllOf(5), "the wrong spaces"),
            ("whole", ["double sum = 0;", "int sum = 0;"], AllOf(1), "mean(values, 2);"),
            ("no-guard", ["n > 0 ? sum / n : 0", "sum / n"], Rules(&["mean-none"]), "NaN"),
            (
                "from-zero",
                ["*low = *high = values[0];", "*low = values[0]; *high = 0;"],
                AllOf(2),
                "int values[1] = {-1};",
            ),
            ("too-far", ["day < DAYS", "day <= DAYS"], AllOf(4), "wrote outside"),
            ("fixed-7", ["day < DAYS", "day < 7"], Rules(&["running-totals"]), "right at 7 and wrong at 3"),
            ("skips", ["int day = 1", "int day = 2"], AllOf(4), "It left `rain` as it was"),
            ("once", ["while (scanf", "if (scanf"], AllOf(5), "The input is \"0.0 0.0\\n\""),
        ],
    );
    insta::assert_snapshot!(["from-zero", "skips", "once"].map(|name| desk.report(name)).concat());
    says(&repro(&desk, "from-zero", "extremes-any"), "high 0");
    says(&repro(&desk, "once", "summary"), "Count: 1");
}

#[test]
fn strings_are_compared_up_to_their_end() {
    let desk = costs(
        "words",
        vec![
            ("debug", ["int count = 0;", "@ puts(text);"], Rules(&[]), "countWords prints something"),
            ("no-const", ["(const char *word)", "(char word[])"], Rules(&[]), "Well done"),
            (
                "cleared",
                ["for (; *from; from++)", "memset(to, 0, strlen(from) + 1); @"],
                Rules(&[]),
                "Well done",
            ),
            ("no-end", ["*to = '\\0';", ""], AllOf(4), "char to[1];"),
            ("no-wrap", [" % 26", ""], Rules(&["shift-wraps"]), "wrong contents in `text`"),
            (
                "case",
                ["tolower(word[i]) != tolower(word[last - i])", "word[i] != word[last - i]"],
                Rules(&["palindrome-case"]),
                "char word[3] =",
            ),
            ("spacing", ["putchar('\\n');", "puts(\" \");"], Rules(&["frame-spacing"]), "the right words"),
        ],
    );
    says(&repro(&desk, "case", "palindrome-case"), "returned false");
}

#[test]
fn calls_on_shared_state_are_each_judged_alone() {
    let desk = costs(
        "four-in-a-row",
        vec![
            ("new-game", ["game.moves = 0;", ""], AllOf(1), "returned.moves 0"),
            (
                "turn",
                ["game->turn == 'X' ? 'O' : 'X'", "'O'"],
                AllOf(2),
                "game = newGame(); drop(&game, 0); drop(&game, 0);",
            ),
            ("top", ["int row = ROWS - 1;", "int row = 0;"], AllOf(2), "game.cells"),
            ("full", [" || game->cells[0][col] != EMPTY", ""], Rules(&["drop-full"]), "drop"),
            (
                "diagonal",
                [" || run(&game, player, row, col, -1, 1) >= 4", ""],
                Rules(&["won-anywhere"]),
                "hasWon(game,",
            ),
            (
                "counts",
                ["game->moves++;", "static int moves; game->moves = ++moves;"],
                Rules(&[]),
                "Well done",
            ),
        ],
    );
    insta::assert_snapshot!(desk.report("top"));
    says(&repro(&desk, "turn", "drop-lands"), ".turn 79");
    desk.write("other.c", edit(&desk.read("cases/solution.c"), &[("int moves;", "long moves;")]));
    says(&desk.run("check other.c --assignment cases").exits(1).out, "Your struct is not the required one");
}

#[test]
fn state_in_globals_and_the_unused_end_of_a_stack_cost_correct_functions_nothing() {
    let model = "#define CAP 4\ntypedef struct { int items[CAP]; int top; } Stack;\nint queue[CAP], count;
        int pop(Stack *s) { return s->items[--s->top]; }
        int put(int item) { if (count == CAP) return 0; queue[count++] = item; return 1; }
        int first(void) { return count ? queue[0] : -1; }";
    let desk = Desk::new();
    desk.write("cases/model.c", model);
    desk.write(
        "cases/assignment.yaml",
        "{format: 1, title: T, file: a.c, model: model.c, marks: 3, tasks: [
          {id: pop, title: pop, marks: 1, function: pop, rules: [{id: pops, title: t, marks: 1, generate: 30,
            inputs: {s: {fields: {top: 1..CAP, items: {each: 1..9}}}}, up_to: {s.items: s.top}}]},
          {id: put, title: put, marks: 1, function: put, rules: [{id: puts, title: t, marks: 1, generate: 30,
            before: [&fill {call: put, times: 0..CAP + 1, inputs: {item: 1..9}}], inputs: {item: 1}}]},
          {id: first, title: first, marks: 1, function: first, rules: [{id: firsts, title: t, marks: 1, generate: 30, before: [*fill]}]}]}",
    );
    let fault = |old, new| edit(model, &[(old, new)]);
    let faults = [
        (
            "clears",
            fault(
                "return s->items[--s->top];",
                "int top = s->items[--s->top]; s->items[s->top] = 0; return top;",
            ),
            Rules(&[]),
            "Well done",
        ),
        ("peeks", fault("--s->top", "s->top - 1"), AllOf(1), "s.top"),
        ("overflows", fault("if (count == CAP) return 0;", ""), AllOf(2), "wrote past the end"),
        ("last", fault("queue[0]", "queue[count - 1]"), AllOf(3), "first();"),
    ];
    costs_with(&desk, "--assignment cases", &faults);
}

#[test]
fn a_function_that_is_right_only_once_is_caught_and_reproduced() {
    let model = "int f(int v[], int n) { int sum = 0; while (n--) sum += v[n]++; return sum; }";
    let desk = one_rule(model, "cases: [{calls: 'f({5, 6}, 2)'}]");
    let faults = [
        ("never-reset", edit(model, &[("int sum", "static @")]), AllOf(1), "An earlier call"),
        ("reset", edit(model, &[("int sum", "static @; sum")]), Rules(&[]), "Well done"),
    ];
    costs_with(&desk, "--assignment cases", &faults);
    says(&repro(&desk, "never-reset", "only"), "returned 22");
}

#[test]
fn a_slow_function_gets_the_time_that_its_patience_allows() {
    let desk = one_rule("int f(int n) { return n; }", "patience: 255, cases: [{calls: 'f(1)'}]");
    let slow =
        "int f(int n) { unsigned k = 1; for (long j = 0; j < 600000000; j++) k = k * 7 / 3 + 1; return n; }";
    costs_with(&desk, "--assignment cases", &[("slow", slow.into(), Rules(&[]), "Well done")]);
}

#[test]
fn a_slow_wrong_function_gets_its_mark_and_an_example() {
    let model = "int f(int v[], int n) { int sum = 0; for (int i = 0; i < n; i++) sum += v[i]; return sum; }";
    let desk = one_rule(model, "generate: 5, inputs: {n: 60..80, v: {length: n, each: -100..100}}");
    let slow =
        edit(model, &[("int i = 0", "int i = 1"), ("return", "for (int j = 0; j < 2500000; j++) n++; @")]);
    costs_with(&desk, "--assignment cases", &[("slow", slow, AllOf(1), "wrong value")]);
}

#[test]
fn a_stray_read_is_noted_after_its_rule_has_failed() {
    let cases = "cases: [{calls: 'f({5}, 1)'}, {calls: 'f({5, 6}, 2)'}]";
    let desk = one_rule("int f(int v[], int n) { return v[0]; }", cases);
    let strays = "int f(int v[], int n) { return n == 1 ? 0 : v[0] + (v[n] > 1 << 30); }";
    costs_with(
        &desk,
        "--assignment cases",
        &[("strays", strays.into(), AllOf(1), "reads outside its array")],
    );
}

const VARIED: &str = "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>
typedef enum { RED, GREEN = 5 } Colour;
struct point { short x, y; };
typedef struct point Point;
typedef struct { Point corners[2]; char label[4 + 1]; float weight; } Box;
static int total;
void add(unsigned long amount) { total += amount % 100; }
unsigned char shade(Colour colour, uint16_t level) { return colour + level; }
long long area(const Box *box) { return (long long)box->corners[0].x * box->corners[1].y + strlen(box->label); }
Point flip(Point p) { return (Point){p.y, p.x}; }
float trace(int n, float m[n][n]) { float sum = 0; while (n--) sum += m[n][n]; return sum; }
void swap(char *a, char *b) { char kept = *a; *a = *b; *b = kept; }
int share(int whole, int parts) { return whole / parts; }
struct node { struct node *next; };
int count(struct node *list) { return !list; }
void each(int (*act)(int)) { act(1); }
char *copy(const char *text) { return strdup(text); }
union mixed { int number; char *text; };
int first(union mixed either) { return either.number; }
int roll(void) { return rand(); }
";

#[test]
fn new_writes_an_assignment_that_runs_at_once_and_names_what_it_cannot_mark() {
    let desk = Desk::with_class([("model", VARIED)]);
    let said = desk.run("new cases --from class/model.c").exits(0);
    says(&said.out, "9 tasks");
    for part in ["`either` is a union that holds a pointer", "nothing that add does can be seen"] {
        says(&said.err, part);
    }
    desk.run("init cases class/starter").exits(0);
    assert!(!desk.read("class/starter/submission.c").contains("total"));
    let results = desk.grade("--assignment cases");
    assert_eq!(marks(&results.students[0]), [10.0; 9]);
    assert_eq!(marks(&results.students[1]), [0.0; 9]);
    desk.run("new cases --from class/model.c").refuses("is there already");
    desk.edit("cases/assignment.yaml", &[("function: share", "function: first")]);
    desk.run("rules --assignment cases").refuses("a union that holds a pointer");
}

#[test]
fn a_mistake_in_a_recipe_or_the_model_is_refused_with_its_line() {
    for (file, old, new, message) in [
        (
            "assignment.yaml",
            "weeks: 1..4 }",
            "weeks: 1..MOST }",
            "`MOST` is neither a constant nor another input",
        ),
        ("assignment.yaml", "{ length: weeks, each: 0..30 }", "{ lenght: weeks }", "lenght"),
        ("assignment.yaml", "n: 1..12, low", "n: 0..12, low", "the model solution"),
        ("assignment.yaml", ", n: 1..12 }", " }", "n: this parameter needs an input"),
        ("assignment.yaml", "returns: 1.5", "returns: 1", "the reference gives 1.5"),
        ("assignment.yaml", "mean({}, 0)", "mean({})", "this call has 1 arguments"),
        ("assignment.yaml", "compare: [values]", "compare: [valus]", "unknown aspect `valus`"),
        ("assignment.yaml", "constants: [DAYS]", "constants: [WEEKS]", "does not define WEEKS"),
        ("solution.c", "int kept = 0;", "int kept = none;", "does not compile"),
    ] {
        let (desk, file) = (Desk::with_example("statistics"), format!("cases/{file}"));
        let line = line_of(&desk.read(&file), old);
        desk.edit(&file, &[(old, new)]);
        let said = desk.run("rules --assignment cases").exits(2).err;
        says(&said, &format!("{file}:{line}:"));
        says(&said, message);
    }
}

#[test]
fn an_audit_fails_weak_cases_and_shows_each_survivor() {
    let desk = Desk::new();
    desk.write("model.c", "int bigger(int a, int b)\n{\n    return a > b ? a : b;\n}\n");
    desk.run("new cases --from model.c").exits(0);
    says(&desk.run("audit cases").exits(0).out, "- return a > b ? a : b; + return a >= b ? a : b;");
    // Under clang the draft also has a case for the boundary, which must go too.
    let draft = desk.read("cases/assignment.yaml").replace("[-10..10, -100..100]", "0");
    let lines =
        draft.split_inclusive('\n').filter(|line| !line.contains("cases:") && !line.contains("calls:"));
    desk.write("cases/assignment.yaml", lines.collect::<String>());
    let said = desk.run("audit cases").exits(1).out;
    says(&said, "FAIL The template must score 0. It earns `task1-any`");
    says(&said, "fewer than 80%");
}

#[test]
#[ignore = "marks hundreds of mutants"]
fn each_example_passes_its_audit() {
    for example in
        EXAMPLES.into_iter().chain(["stockroom", "rainfall", "pick", "linked-list", "search-tree", "queue"])
    {
        Desk::with_example(example).run("audit cases").exits(0);
    }
}

#[test]
fn what_students_are_given_marks_alike_with_no_model_and_nothing_hidden() {
    for example in EXAMPLES {
        let desk = Desk::with_example(example);
        assert!(desk.read("cases/assignment.yaml").lines().count() < 100);
        desk.run("export student --assignment cases --out given").exits(0);
        desk.write("class/model.c", desk.read("cases/solution.c"));
        desk.write(
            "class/wrong.c",
            desk.read("cases/solution.c").replace(" < ", " <= ").replace("true", "false"),
        );
        let all = |options| desk.grade(options).students.iter().map(marks).collect::<Vec<_>>();
        assert_eq!(all("--assignment given"), all("--assignment cases"));
    }

    let desk = Desk::with_example("words");
    desk.edit(
        "cases/assignment.yaml",
        &[("hint: Compare tolower", "hidden: true\n        @"), ("to be, or not\")', ", "@hidden: true, ")],
    );
    says(&desk.run("export student --assignment cases --out given").exits(0).out, "for 24 marks");
    let given = String::from_utf8(tree(&desk.path("given")).into_values().flatten().collect()).unwrap();
    assert!(!["tolower", "palindrome-case", "to be", "rotate"].iter().any(|secret| given.contains(secret)));
    desk.write(
        "given/words.c",
        edit(&desk.read("cases/solution.c"), &[(" && (i == 0 || text[i - 1] == ' ')", "")]),
    );
    let said =
        Ran::from(desk.command("check").current_dir(desk.path("given")).output().unwrap()).exits(1).out;
    says(&said, "char text[3] = \"");
}

#[test]
fn a_built_in_assignment_is_handed_out_without_its_hidden_cases() {
    let desk = Desk::with_class([("right", STEPWISE)]);
    desk.copy_cases("rush-hour");
    desk.edit("cases/move-car.yaml", &[("inputs: move-null", "@\n  hidden: true")]);
    desk.run("export student --assignment cases --out given").exits(0);
    assert!(!desk.read("given/assignment.yaml").contains("move-null"));
    assert_eq!(total(&desk.grade("--assignment given").students[0]), Some(99.0));
}

#[test]
fn the_published_schema_is_current() {
    let (schema, path) = (Desk::new().run("schema").exits(0).out, in_project("docs/assignment.schema.json"));
    if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        fs::write(&path, &schema).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), schema, "run with INSTA_UPDATE=always to renew it");
}
