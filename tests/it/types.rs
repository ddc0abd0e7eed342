//! The types and constants of a model are what the compiler says they are.

use crate::support::*;

/// Each text is `types` and then a function.
#[track_caller]
fn with_types(types: &str, model: &str, rule: &str, right: &[&str], wrong: &[(&str, &'static str)]) -> Desk {
    let whole = |function: &str| format!("{types}\n{function}");
    let (right, texts): (Vec<_>, Vec<_>) = (
        right.iter().chain([&model]).map(|text| whole(text)).collect(),
        wrong.iter().map(|(text, _)| whole(text)).collect(),
    );
    let wrong: Vec<_> = texts.iter().zip(wrong).map(|(text, (_, said))| (text.as_str(), *said)).collect();
    tells_apart(&whole(model), rule, &right.iter().map(String::as_str).collect::<Vec<_>>(), &wrong)
}

#[test]
fn a_packed_struct_is_read_where_its_fields_lie() {
    let model =
        "int f(int rows, Cell grid[rows][2]) { grid[rows - 1][1].n += grid[0][0].tag; return grid[0][1].n; }";
    for packed in [
        "#pragma pack(1)\ntypedef struct { char tag; int n; } Cell;",
        "typedef struct { char tag; int n; } __attribute__((packed)) Cell;",
    ] {
        let rule = "inputs: {rows: 1..3, grid: {each: {each: {fields: {tag: 1..3, n: 5..9}}}}}, generate: 20";
        let desk = with_types(packed, model, rule, &[], &[(&model.replace("+=", "-="), "grid[0][1].n")]);
        desk.write("loose.c", format!("typedef struct {{ char tag; int n; }} Cell;\n{model}"));
        says(
            &desk.run("check loose.c --assignment cases").exits(1).out,
            "Your struct is not the required one",
        );
    }
}

#[test]
fn bit_fields_are_set_and_compared_one_by_one() {
    let types = "typedef enum { OFF, LOW, HIGH } Level;
        struct flags { unsigned on : 1; int drift : 4; Level level : 2; unsigned : 3; unsigned wide : 19; char tag; };";
    let model = "void f(struct flags *s) { s->wide += s->drift < 0; s->level = s->on ? HIGH : s->level; }";
    let desk = with_types(
        types,
        model,
        "inputs: {s: {fields: {on: 0..1, drift: -8..7, level: [OFF, LOW], wide: 0..500000, tag: a..c}}}, generate: 40",
        &[
            "void f(struct flags *s) { struct flags t = {s->on, s->drift, s->on ? HIGH : s->level, s->wide + (s->drift < 0), s->tag}; *s = t; }",
        ],
        &[(&model.replace("HIGH", "LOW"), "s.level HIGH LOW"), (&model.replace("< 0", "<= 0"), "s.wide 0 1")],
    );
    says(&desk.repro("class/w0.c --assignment cases", "only").1.exits(0).out, ".level 1");
    let rule = "inputs: {s: {fields: {on: 2, drift: 0, level: 0, wide: 0, tag: a}}}, generate: 1";
    one_rule(&format!("{types}{model}"), rule).run("rules --assignment cases").refuses("does not fit");
}

#[test]
fn a_union_is_compared_by_the_field_that_the_model_stored() {
    let types = "typedef struct { enum { WHOLE, REAL } kind; union { int whole; double real; } as; } Number;";
    let model = "Number f(Number n) { Number r = {n.kind}; if (n.kind == WHOLE) r.as.whole = n.as.whole * 2; else r.as.real = n.as.real / 3; return r; }";
    let rule = "generate: 40, inputs: {n: [{fields: {kind: WHOLE, as: {fields: {whole: 1..900}}}}, {fields: {kind: REAL, as: {fields: {real: 1..9}}}}]}";
    let desk = with_types(
        types,
        model,
        rule,
        &[&model.replace("r = {n.kind};", "r; r.kind = n.kind;"), &model.replace("/ 3", "* (1 / 3.0f)")],
        &[
            (&model.replace("* 2", "* 3"), "{WHOLE, {.whole = 1}}"),
            (&model.replace("/ 3", "/ 4"), "returned.as.real"),
        ],
    );
    says(&desk.repro("class/w0.c --assignment cases", "only").1.exits(0).out, ".whole 3");
}

#[test]
fn typedef_chains_and_constants_mean_what_the_compiler_makes_of_them() {
    let types = "#include <stdint.h>\n#include <limits.h>\n#include <sys/types.h>
        typedef uint8_t Byte; typedef Byte Cell; typedef struct { double x; char c; } Pair;
        enum { WIDTH = sizeof(Pair) / 4, HEIGHT };\n#define MOST ((Byte)~0u >> 4)\nstatic const int STEP = WIDTH - 1;
        typedef Cell Row[WIDTH]; typedef Row Grid[HEIGHT];";
    let model = "ssize_t f(const Grid grid, Row *out, short extra) { (*out)[3] = grid[4][3]; return grid[4][3] == 15 && extra == 32767 ? STEP : -1; }";
    with_types(
        types,
        model,
        "inputs: {grid: {each: MOST}, out: out, extra: SHRT_MAX + STEP - 3}, generate: 1",
        &[],
        &[(
            "ssize_t f(const Grid grid, Row *out, short extra) { (*out)[3] = 15; return -1; }",
            "returned 3 -1",
        )],
    );
}

#[test]
fn a_draft_knows_enums_bit_fields_and_unions() {
    let desk = Desk::new();
    desk.write(
        "m.c",
        "enum suit { CLUBS = 4, HEARTS = 9 }; typedef struct { enum suit suit; unsigned rank : 4; } Card; union word { int i; unsigned u; };
         int worth(Card card, enum suit trumps) { return card.rank + (card.suit == trumps) * 20; } int whole(union word w) { return w.i + 1; }",
    );
    says(&desk.run("new lab --from m.c").exits(0).out, "Wrote 2 tasks");
    says(
        &desk.read("lab/assignment.yaml"),
        "card: { fields: { suit: [CLUBS, HEARTS], rank: 0..15 } } trumps: [CLUBS, HEARTS]",
    );
    desk.run("audit lab").exits(0);
}

const VOTES: &str = "typedef struct { char name[4]; int votes; } Candidate;\nextern Candidate candidates[3];\nextern int count;";
const DEFINITIONS: &str = "Candidate candidates[3];\nint count;\n";
const VOTE: &str = "#include <string.h>\n#include \"votes.h\"\nCandidate candidates[3];\nint count;
void vote(const char *name) { for (int i = 0; i < count; i++) if (!strcmp(candidates[i].name, name)) candidates[i].votes++; }
int total(void) { int all = 0; for (int i = 0; i < count; i++) all += candidates[i].votes; return all; }";

#[test]
fn a_scenario_sets_and_compares_the_courses_globals() {
    let desk = Desk::new();
    desk.write("cases/votes.h", VOTES);
    desk.write("cases/m.c", VOTE);
    desk.write(
        "cases/assignment.yaml",
        "{format: 1, title: T, file: a.c, model: m.c, provide: [votes.h], globals: [candidates, count], marks: 2, tasks: [
          {id: a, title: vote, marks: 1, function: vote, rules: [{id: counts, title: t, marks: 1, generate: 30, inputs: &all
            {count: 1..3, candidates: {length: count, each: {fields: {name: [a, b], votes: 0..5}}}, name: [a, b]}}]},
          {id: b, title: total, marks: 1, function: total, rules: [{id: adds, title: t, marks: 1, generate: 30,
            before: [{call: vote, inputs: *all}],
            cases: [{calls: 'count = 2; candidates = {{\"a\", 1}, {\"b\", 5}}; vote(\"a\"); count = 1; total()', expect: {returns: 2}}]}]}]}",
    );
    let own_sized = |length| VOTE.replace("#include \"votes.h\"", VOTES).replace("[3]", length);
    for (student, text) in [
        ("right", VOTE.into()),
        ("undefined", VOTE.replace(DEFINITIONS, "")),
        ("roomy", own_sized("[20]")),
        ("small", own_sized("[2]")),
        ("twice", VOTE.replace("votes++", "votes += 2")),
        ("skips", VOTE.replace("all = 0; for (int i = 0", "all = 0; for (int i = 1")),
        (
            "other",
            VOTE.replace("#include \"votes.h\"", &VOTES.replace("int count", "long count"))
                .replace("\nint count", "\nlong count"),
        ),
    ] {
        desk.write(&format!("class/{student}.c"), text);
    }
    desk.run("export student --assignment cases --out given").exits(0);
    for cases in ["given", "cases"] {
        desk.grade(&format!("--assignment {cases}"));
        assert_eq!(desk.totals(), "other 0, right 2, roomy 2, skips 1, small 0, twice 1, undefined 2");
    }
    says(&desk.report("twice"), "count = 1;");
    says(&desk.report("twice"), "candidates[0].votes 1 2");
    says(&desk.report("small"), "Define it as: Candidate candidates[3];");
    says(&desk.report("other"), "Define it as: int count;");
    says(&desk.repro("class/twice.c --assignment cases", "counts").1.exits(0).out, ".votes 2");
    says(&desk.repro("class/skips.c --assignment cases", "adds").1.exits(0).out, "returned 0");
}
