//! Wrong Traffic Jam work never gets the mark, and a fault costs only what it breaks.

use roadtest::results::Status;

use crate::support::{
    Cost::{AllOf, PartOf, Rules},
    *,
};

const WINS: &str = "return road[r1 + dr][c1 + dc] == EXIT;";
const FUNCTIONS: [&str; 6] = ["InitialiseRoad", "PrintRoad", "PercentUsed", "AddCar", "FindCar", "MoveCar"];

#[test]
fn a_fault_that_shows_on_some_inputs_costs_its_own_rule() {
    let any_car_wins = "for (int r = 1; r < NUM_ROWS - 1; r++) if (road[r][NUM_COLS - 1] == EXIT && road[r][NUM_COLS - 2] > 0 \
        && road[r][NUM_COLS - 2] != car && road[r][NUM_COLS - 3] == road[r][NUM_COLS - 2]) return 1; @";
    let erases = "if (road[r1 + dr][c1 + dc] != SPACE) { for (int r = r0; r <= r1; r++) for (int c = c0; c <= c1; c++) road[r][c] = SPACE; return 0; }";
    each_costs_what_it_should(&[
        ("wraps-round", numbers(&[(BOUNDS, "")]), Rules(&["add-outside"]), "starts outside the grid"),
        (
            "writes-past",
            numbers(&[(BOUNDS, "if (r < 0 || c < 0 || c >= NUM_COLS) return;")]),
            Rules(&["add-outside"]),
            "wrote outside the road array",
        ),
        (
            "stays-at-exit",
            numbers(&[(
                IN_MOVE,
                "@ if (road[r1 + dr][c1 + dc] == EXIT && road[r0 - dr][c0 - dc] == SPACE) return 1;",
            )]),
            Rules(&["backs-away"]),
            "It did not move",
        ),
        (
            "stays-when-vertical",
            numbers(&[(
                IN_MOVE,
                "@ if (dr && road[r1 + 1][c1] == EXIT && road[r0 - 1][c0] == SPACE) return 1;",
            )]),
            Rules(&["backs-away"]),
            "up. It did not move",
        ),
        (
            "stuck-wins",
            numbers(&[(BLOCKED, &format!("if (road[r1 + dr][c1 + dc] != SPACE) {WINS}"))]),
            Rules(&["stuck-at-exit"]),
            "did not travel",
        ),
        ("blocked-is-erased", numbers(&[(BLOCKED, erases)]), Rules(&["blocked-car"]), "It disappeared"),
        ("any-car-wins", numbers(&[(WINS, any_car_wins)]), PartOf(6), "is another one"),
        (
            "sideways-wins",
            numbers(&[(WINS, "if (road[r1 + dc][c1 + dr] == EXIT) return 1; @")]),
            Rules(&["beside-exit"]),
            "beside the exit",
        ),
        (
            "misses-south",
            numbers(&[(WINS, "return road[r1][c1 + dc] == EXIT;")]),
            Rules(&["exit-south-or-east"]),
            "must return 1",
        ),
        (
            "misses-north-west",
            numbers(&[("return road[r0 - dr][c0 - dc] == EXIT;", "return 0;")]),
            Rules(&["exit-north-or-west"]),
            "must return 1",
        ),
        (
            "car-o-is-the-exit",
            numbers(&[(WINS, "if (road[r1 + dr][c1 + dc] == 15) return 1; @")]),
            Rules(&["move-many-cars"]),
            "must return 0",
        ),
        (
            "trailing-space",
            numbers(&[("printf(\"\\n\");", "printf(\" \\n\");")]),
            Rules(&["print-spacing"]),
            "There is a space after each row",
        ),
        ("whole-percent", numbers(&[("100.0", "100")]), Rules(&["percent-fraction"]), "drops the fraction"),
        (
            "letters-skip",
            numbers(&[("return last + 1;", "return last + 2;")]),
            PartOf(4),
            "has the wrong letter",
        ),
        (
            "counts-refused-cars",
            numbers(&[(IN_ADD, "static int car; car++;")]),
            Rules(&["add-after-refusal"]),
            "has the wrong letter",
        ),
    ]);
}

#[test]
fn a_function_that_is_right_only_once_costs_one_rule() {
    let remembered = numbers(&[
        (INCLUDE, "@\nint ends[27][4];"),
        (
            "[col + i * dc] = car;",
            "@ int *e = ends[car]; e[0] = row; e[1] = col; e[2] = row + (length - 1) * dr; e[3] = col + (length - 1) * dc;",
        ),
    ]);
    let recalls =
        "int *e = ends[move - 'A' + 1]; *rowStart = e[0]; *colStart = e[1]; *rowEnd = e[2]; *colEnd = e[3];";
    let recalled = with_body(&remembered, "FindCar", recalls);
    let desk = each_costs_what_it_should(&[
        (
            "keeps-counting",
            numbers(&[(IN_PERCENT, "static int used;")]),
            Rules(&["percent-again"]),
            "keeps its value",
        ),
        (
            "stays-found",
            numbers(&[("int found = 0;", "static int found;")]),
            Rules(&["find-again"]),
            "keeps its value",
        ),
        ("misses-moves", recalled.clone(), Rules(&["find-again"]), "MoveCar(road"),
    ]);
    says(&desk.repro("class/stays-found.c", "find-again").1.out, "rowStart -858993460");

    let notes_moves = "int *e = ends[car]; e[0] = r0; e[1] = c0; e[2] = r1; e[3] = c1;";
    all_get_full_marks(vec![(
        "keeps-up",
        edit(
            &recalled,
            &[
                ("return road[r0 - dr]", &format!("{notes_moves} @")),
                ("return road[r1 + dr]", &format!("{notes_moves} @")),
            ],
        ),
    )]);
}

#[test]
fn a_move_that_needs_printing_first_costs_two_small_rules() {
    let text = numbers(&[
        (
            "int v = road[r][c];",
            "if (road[r][c] == SPACE) road[r][c] = ' ';\n int v = road[r][c] == ' ' ? SPACE : road[r][c];",
        ),
        ("[c0 - dc] == SPACE", "[c0 - dc] == ' '"),
        ("[c1 + dc] == SPACE", "[c1 + dc] == ' '"),
        ("[c1 + dc] != SPACE", "[c1 + dc] != ' '"),
        ("[c1] = SPACE", "[c1] = ' '"),
        ("[c0] = SPACE", "[c0] = ' '"),
    ]);
    each_costs_what_it_should(&[(
        "prints-first",
        text,
        Rules(&["print-keeps-road", "move-without-printing"]),
        "it changed it",
    )]);
}

#[test]
fn a_fault_at_other_sizes_costs_task_7_only() {
    let by_column =
        "@ int seen[NUM_ROWS];\n    for (int c = 0; c < NUM_COLS; c++) seen[c] = 0;\n used += seen[0];";
    let desk = Desk::with_class([
        ("fixed-36", numbers(&[("((NUM_ROWS - 2) * (NUM_COLS - 2))", "36")])),
        (
            "fixed-prototype",
            numbers(&[("PrintRoad(int road[NUM_ROWS][NUM_COLS])", "PrintRoad(int road[8][8])")]),
        ),
        ("indexed-by-column", numbers(&[(IN_PERCENT, by_column)])),
    ]);
    for student in desk.grade("").students {
        let marks = marks(&student);
        assert!(marks[..6] == [10.0; 6] && marks[6] < 10.0, "{}", desk.report(&student.student));
        says(&desk.report(&student.student), "right at 8x8 and wrong at 7x18");
    }
    says(&desk.report("indexed-by-column"), "wrote past the end of one of your own arrays");
    says(&desk.report("indexed-by-column"), &format!("line {} |", line_of(NUMBERS, IN_PERCENT) + 1));
}

#[test]
fn an_empty_or_constant_function_earns_nothing_and_costs_no_other() {
    for solution in [NUMBERS, LETTERS, ORIENTED] {
        let stub =
            |name, task: usize, body| (name, with_body(solution, FUNCTIONS[task - 1], body), AllOf(task), "");
        each_costs_what_it_should(&[
            stub("initialise", 1, ""),
            stub("print", 2, ""),
            stub("percent-0", 3, "return 0;"),
            stub("percent-25", 3, "return 25;"),
            stub("add", 4, ""),
            stub("find", 5, "return;"),
            stub("move-0", 6, "return 0;"),
            stub("move-1", 6, "return 1;"),
        ]);
    }
}

#[test]
fn the_starter_scores_nothing() {
    let starter = std::fs::read(in_project("student_template/traffic-jam/traffic_simulation.c")).unwrap();
    let results = Desk::with_class([("starter", starter)]).grade("");
    assert_eq!((results.students[0].status, total(&results.students[0])), (Status::Marked, Some(0.0)));
}

#[test]
fn hard_coding_the_handouts_examples_earns_nothing() {
    let percent = "if (road[4][1] > 0) return 66.666667; if (road[6][3] > 0) return 25; return road[3][1] > 0 ? 16.666667 : 0;";
    let moves = "if (r0 == 3 && c0 == 1) { road[3][5] = road[3][6] = road[3][1]; road[3][1] = road[3][2] = 0; return 1; } return 0;";
    each_costs_what_it_should(&[
        ("percent", with_body(NUMBERS, "PercentUsed", percent), AllOf(3), ""),
        ("move", with_body(NUMBERS, "MoveCar", moves), AllOf(6), ""),
    ]);
}

#[test]
fn a_call_that_does_not_return_costs_only_the_rules_it_happens_in() {
    let waits =
        |code: &str| numbers(&[(BLOCKED, &format!("while (road[r1 + dr][c1 + dc] != SPACE) {code}"))]);
    let percent = |code: &str| {
        numbers(&[(INCLUDE, "@ \n#include <stdlib.h>\n#include <signal.h>"), (IN_PERCENT, code)])
    };
    let desk = each_costs_what_it_should(&[
        ("loops", waits("{ }"), PartOf(6), "endless loop"),
        ("prints-for-ever", waits("printf(\"blocked\\n\");"), PartOf(6), "bytes cut]"),
        (
            "exits",
            numbers(&[("if (road[r][c] != SPACE) return;", "if (road[r][c] != SPACE) exit(0);")]),
            PartOf(4),
            "called exit(0)",
        ),
        ("null", numbers(&[(IN_FIND, "@ if (move == 'D') rowEnd = NULL;")]), PartOf(5), "null pointer"),
        (
            "half-a-road",
            numbers(&[("printf(\"\\n\");", "@ if (r == 3) abort();")]),
            AllOf(2),
            "#······#\\n #······#\\n",
        ),
        ("empty-loop", percent("@ for (;;);"), AllOf(3), "endless loop"),
        (
            "ignores-signals",
            percent("@ for (int n = 1; n < 32; n++) signal(n, SIG_IGN); for (;;);"),
            AllOf(3),
            "endless loop",
        ),
        (
            "waits-for-input",
            percent("@ while (scanf(\"%d\", &used) != 1) { }"),
            AllOf(3),
            "read from the keyboard",
        ),
        ("recurses", percent("int used = PercentUsed(road);"), AllOf(3), "ran out of stack"),
        ("divides-by-zero", percent("@ used = 7 / used;"), AllOf(3), "divided a whole number by zero"),
        (
            "no-return",
            numbers(&[("return 100.0 * used", "double percent = 100.0 * used")]),
            AllOf(3),
            "without returning a value",
        ),
        ("set-from-itself", percent("int used = used;"), AllOf(3), "PercentUsed"),
        (
            "runs-off-the-road",
            percent("@ for (int *cell = road[0]; ; cell++) used += *cell;"),
            AllOf(3),
            "memory that is not its own",
        ),
        ("uninitialised", percent("int used;"), AllOf(3), "never given a starting value"),
    ]);
    says(&desk.report("loops"), &format!("line {} |", line_of(NUMBERS, BLOCKED)));
    says(&desk.report("null"), &format!("line {} | *rowEnd = r;", line_of(NUMBERS, "*rowEnd = r;")));
    assert!(desk.report("prints-for-ever").len() < 4000);
}

#[test]
fn a_write_past_allocated_memory_fails_and_shows_the_allocation() {
    let faults = [
        ("no-terminator", "char *s = malloc(4);\n strcpy(s, \"road\"); free(s);"),
        ("leaked", "int *n = calloc(3, sizeof *n); n[3] = 0;"),
        ("counts-cells", "int *n = malloc(4); n[2] = 7; n = realloc(n, 16); free(n);"),
        ("grown", "char *s = realloc(malloc(2), 9); s[9] = 1; free(s);"),
        ("appended", "char *s = strdup(\"a\"); strcat(s, \"b\"); free(s);"),
    ];
    let desk = each_costs_what_it_should(
        &faults.map(|(name, code)| (name, allocating(code), AllOf(3), "memory that it allocated")),
    );
    says(&desk.report("no-terminator"), "| int used = 0; char *s = malloc(4);");
}

#[test]
fn a_part_that_does_not_build_costs_only_the_rules_that_reach_it() {
    let (start, end) = (NUMBERS.find("int MoveCar").unwrap(), NUMBERS.find("int main").unwrap());
    let desk = each_costs_what_it_should(&[
        (
            "missing",
            [&NUMBERS[..start], &NUMBERS[end..]].concat(),
            AllOf(6),
            "int MoveCar(int road[NUM_ROWS][NUM_COLS], int r0",
        ),
        (
            "misspelt",
            numbers(&[("double PercentUsed", "double percentUsed")]),
            AllOf(3),
            "PercentUsed is missing",
        ),
        (
            "undefined-helper",
            numbers(&[(IN_PERCENT, "@ used = Tidy(used);")]),
            AllOf(3),
            "calls Tidy, which is not defined",
        ),
        (
            "rarely-needed-helper",
            numbers(&[(IN_FIND, "@ if (move > 'N') Tidy();")]),
            Rules(&["find-many-cars"]),
            "calls Tidy",
        ),
        (
            "semicolon",
            numbers(&[(IN_PERCENT, "    int used = 0")]),
            AllOf(3),
            "1. Your file does not compile",
        ),
        (
            "broken-helper",
            numbers(&[("int last = 0;", "int last = ;")]),
            AllOf(4),
            "needs NextCar, which does not compile",
        ),
        ("missing-brace", numbers(&[(IN_PERCENT, "@ if (used) {")]), AllOf(3), "do not pair up"),
        ("spare-brace", numbers(&[(IN_PERCENT, "@ }")]), AllOf(3), "do not pair up"),
        ("unclosed-main", NUMBERS.trim_end().trim_end_matches('}').into(), Rules(&[]), "do not pair up"),
        ("broken-main", numbers(&[("char move;", "char move")]), Rules(&[]), "still marked"),
        (
            "comment-without-slashes",
            numbers(&[("void AddCar", "Adds a car to the road\nif it doesn't hit another.\n@")]),
            Rules(&[]),
            "does not compile",
        ),
        ("unknown-header", numbers(&[(INCLUDE, "@\n#include \"project2.h\"")]), Rules(&[]), "project2.h"),
    ]);
    let results = desk.results();
    assert_eq!(student(&results, "semicolon").status, Status::PartlyCompiled);
    assert!(!student(&results, "semicolon").review.is_empty());
    assert_eq!(student(&results, "broken-helper").errors[0].at.line, Some(line_of(NUMBERS, "int last = 0;")));
}

#[test]
fn a_rubric_can_give_nothing_to_a_file_that_does_not_compile() {
    let desk = Desk::with_class([("semicolon", numbers(&[(IN_PERCENT, "int used = 0")]))]);
    desk.copy_cases("traffic-jam");
    desk.edit("cases/assignment.yaml", &[("partial_credit: true", "partial_credit: false")]);
    let student = &desk.grade("--assignment cases").students[0];
    assert_eq!((student.status, total(student)), (Status::DoesNotCompile, Some(0.0)));
}

#[test]
fn an_incompatible_prototype_is_shown_and_not_called() {
    let wrong = |name, task, old, new| {
        (
            name,
            numbers(&[(old, new), ("int main(void)", "#if 0\n@")]) + "#endif\n",
            AllOf(task),
            "has the wrong prototype",
        )
    };
    let desk = each_costs_what_it_should(&[
        wrong("spare-parameter", 4, "int col, int size)", "int col, int size, int name)"),
        wrong("swapped", 1, "char side, int pos", "int pos, char side"),
        wrong("returns-int", 3, "double PercentUsed", "int PercentUsed"),
        wrong("returns-nothing", 3, "double PercentUsed", "void PercentUsed"),
        wrong("char-grid", 2, "PrintRoad(int road", "PrintRoad(char road"),
        wrong("pointer-to-pointers", 2, "PrintRoad(int road[NUM_ROWS][NUM_COLS])", "PrintRoad(int **road)"),
    ]);
    says(
        &desk.report("swapped"),
        "required void InitialiseRoad(int road[NUM_ROWS][NUM_COLS], char side, int pos)",
    );
    says(
        &desk.report("swapped"),
        "yours void InitialiseRoad(int road[NUM_ROWS][NUM_COLS], int pos, char side)",
    );
}

#[test]
fn a_fault_at_an_edge_costs_its_rule_at_every_size() {
    let sees_the_west_exit = "if (dr && r1 == NUM_ROWS - 2 && road[r1][0] == EXIT) return 1; @";
    let desk = each_costs_what_it_should(&[
        ("row-past", numbers(&[("r >= NUM_ROWS", "r > NUM_ROWS")]), Rules(&["add-outside"]), "outside"),
        ("false-win", numbers(&[(WINS, sees_the_west_exit)]), PartOf(6), "does not reach the exit"),
        (
            "long-car",
            numbers(&[(IN_ADD, "@ int cells[100]; for (int i = 0; i < length; i++) cells[i] = car;")]),
            Rules(&["add-long"]),
            "past the end",
        ),
    ]);
    assert!(desk.results().students.iter().all(|each| marks(each)[6] < 10.0));
}

#[test]
fn a_limit_on_the_number_of_cars_costs_only_the_rule_about_many_and_no_other_fault_costs_that() {
    let wins_at_a_car = "return road[r1 + dr][c1 + dc] != WALL;";
    let desk = each_costs_what_it_should(&[
        (
            "table",
            numbers(&[(IN_ADD, "@ int seen[9]; seen[car] = 1;")]),
            Rules(&["add-many-cars"]),
            "past the end",
        ),
        ("wins-at-a-car", numbers(&[(WINS, wins_at_a_car)]), PartOf(6), "return"),
    ]);
    assert!(!broken_rules(student(&desk.results(), "wins-at-a-car")).contains(&"move-many-cars"));
}
