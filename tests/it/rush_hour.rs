//! Rush Hour's functions and whole games: what is correct, and what each fault costs.

use std::fs;

use crate::support::{Cost::*, *};

const FINDS: &str = "if (rh.grid[r][c] != '0' + car) continue;";
const READS_MOVE: &str = "scanf(\"%d %d\", &car, &step);";
const READS_ROW: &str = "fscanf(file, \"%9s\", rh.grid[r]);";
const COMPLAINS: &str = "else printf(\"Invalid move.\\n\");";
const FAREWELL: &str = "printf(\"Well done! You took %d steps.\\n\", rh.totalSteps);";

#[test]
fn correct_solutions_score_100_whatever_their_words_and_habits() {
    let desk = all_get_full_marks(vec![
        ("stepwise", STEPWISE.into()),
        ("longhand", LONGHAND.into()),
        (
            "visual-studio",
            stepwise(&[
                ("FILE *file = fopen(fname, \"r\");", "FILE *file; fopen_s(&file, fname, \"r\");"),
                ("fscanf(file, \"%9s\", rh.grid[r])", "fscanf_s(file, \"%s\", rh.grid[r], 10)"),
                ("scanf(\"%498s\", fname);", "scanf_s(\"%s\", fname, 499);"),
                (READS_MOVE, "scanf_s(\"%d%d\", &car, &step);"),
                (FAREWELL, "@ system(\"pause\");"),
            ]),
        ),
        ("enter-to-start", stepwise(&[("int car, step;", "@ puts(\"Press Enter\"); getchar();")])),
        (
            "sample-and-enter",
            stepwise(&[
                (
                    "int car, step;",
                    &format!("@ puts(\"########{} ########\"); getchar();", " #......#".repeat(6)),
                ),
                ("scanf(\"%498s\", fname);", "scanf(\"%[^\\n]\", fname);"),
            ]),
        ),
        (
            "row-pointers",
            stepwise(&[
                ("RushHour rh;", "@ typedef char *Row; Row rows[8];"),
                ("fclose(file);", "@ rows[7] = rh.grid[7]; rows[7][8] = 0;"),
            ]),
        ),
        (
            "flushes",
            stepwise(&[(
                READS_MOVE,
                "char name; fflush(stdin); scanf(\"%c%d\", &name, &step); car = name - '0';",
            )]),
        ),
        (
            "rewinds",
            edit(LONGHAND, &[("fgets(path, sizeof path, stdin);", "scanf(\"%s\", path); rewind(stdin);")]),
        ),
        ("flushes-in-vain", stepwise(&[(READS_MOVE, "@ fflush(stdin); while (getchar() != '\\n') {}")])),
        ("step-line-runs-on", stepwise(&[("Steps: %d\\n", "Steps: %d ")])),
        (
            "row-just-fits",
            stepwise(&[(
                READS_ROW,
                "{ char row[9]; fscanf(file, \"%s\", row); sprintf(rh.grid[r], \"%s\", row); }",
            )]),
        ),
        ("key-to-end", stepwise(&[(FAREWELL, "@ scanf(\" %c\", fname);")])),
        ("touches-wins", stepwise(&[("rh.grid[3][7] == '0'", "rh.grid[3][6] == '0'")])),
        (
            "two-prompts",
            stepwise(&[(READS_MOVE, "scanf(\"%d\", &car); printf(\"Step: \"); scanf(\"%d\", &step);")]),
        ),
        (
            "reads-lines",
            stepwise(&[
                ("scanf(\"%498s\", fname);", "scanf(\"%[^\\n]%*c\", fname);"),
                (READS_MOVE, "char line[80]; fgets(line, 80, stdin); sscanf(line, \"%d %d\", &car, &step);"),
            ]),
        ),
        (
            "chinese",
            stepwise(&[("Invalid move.", "無效的移動"), ("Well done! You took %d steps.", "恭喜，共%d步")]),
        ),
        (
            "numbered-prompt",
            stepwise(&[("printf(\"Car and step: \");", "printf(\"[%d] (0-9): \", rh.totalSteps);")]),
        ),
        ("same-line-complaint", stepwise(&[("Invalid move.\\n", "No! ")])),
        ("arguments", stepwise(&[("int main(void)", "int main(int argc, char **argv)")])),
        ("own-bool", stepwise(&[("#include <stdbool.h>", "typedef enum { false, true } bool;")])),
        ("junk-after-null", stepwise(&[("fclose(file);", "@ rh.grid[2][9] = 'x';")])),
        (
            "sets-outputs-anyway",
            stepwise(&[("if (car < 0 || car > 9) return false;", "*row = *col = -1; @")]),
        ),
    ]);
    assert_eq!(desk.results().run.assignment, "rush-hour");
    assert!(desk.read("out/grades.csv").starts_with(
        "student,status,total,max,basics,createPuzzle,printPuzzle,findCarPos,moveCar,hasSolvedPuzzle,game"
    ));
}

#[test]
fn the_starter_and_constant_answers_score_nothing_outside_basics() {
    let starter = fs::read_to_string(in_project("student_template/rush-hour/rushhour.c")).unwrap();
    let desk =
        Desk::with_class([("agrees", starter.replace("return false", "return true")), ("starter", starter)]);
    for student in &desk.grade("").students {
        assert_eq!(marks(student), [8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "{}", student.student);
    }
}

#[test]
fn a_fault_in_a_function_costs_its_own_rule() {
    let fault = |old, new| stepwise(&[(old, new)]);
    each_costs_what_it_should(&[
        ("exit-0", fault("exit(1)", "exit(0)"), Rules(&["create-missing-exit"]), "it called exit(0)"),
        (
            "message",
            fault("File not found!", "No file!"),
            Rules(&["create-missing-message"]),
            "File not found!",
        ),
        (
            "no-check",
            fault("file == NULL", "0"),
            Rules(&["create-missing-message", "create-missing-exit"]),
            "createPuzzle crashed",
        ),
        (
            "no-check-and-enter",
            edit(LONGHAND, &[("!fp", "0"), ("char path[500];", "@ getchar();")]),
            Rules(&["create-missing-message", "create-missing-exit"]),
            "createPuzzle crashed",
        ),
        ("null", fault("if (rh == NULL) return false;", ""), Rules(&["move-null"]), "it used a null pointer"),
        (
            "not-a-digit",
            fault("if (car < 0 || car > 9) return false;", ""),
            Rules(&["find-not-a-digit", "move-not-a-digit"]),
            "There is no car -2",
        ),
        (
            "no-steps",
            fault("\"Steps: %d\\n\", rh.totalSteps", "\"Steps\\n\""),
            Rules(&["print-steps"]),
            "in any words",
        ),
        (
            "ninth-row",
            fault("r < 8; r++) printf", "r <= 8; r++) printf"),
            Rules(&["print-layout"]),
            "no ninth row",
        ),
        ("spaces", fault("\"%s\\n\"", "\"%s \\n\""), Rules(&["print-layout"]), "no extra spaces"),
        ("short-name", fault("char fname[499]", "char fname[99]"), Rules(&["game-long-path"]), "498"),
    ]);
}

#[test]
fn a_string_that_overflows_its_array_by_one_byte_is_caught() {
    let reads = |code| stepwise(&[(READS_ROW, &format!("{{ {code} sprintf(rh.grid[r], \"%.8s\", row); }}"))]);
    let copies = "char path[498]; sprintf(path, \"%s\", fname); FILE *file = fopen(path, \"r\");";
    let desk = Desk::with_class([
        ("scanned", reads("char row[8]; fscanf(file, \"%*[\\n]\"); fscanf(file, \"%s\", row);")),
        ("line", reads("char row[9]; fgets(row, 10, file);")),
        ("copied", stepwise(&[("FILE *file = fopen(fname, \"r\");", copies)])),
        ("in-main", stepwise(&[("char fname[499]", "static char fname[498]")])),
    ]);
    let results = desk.grade("");
    for name in ["scanned", "line", "copied", "in-main"] {
        says(&desk.report(name), "wrote past the end");
    }
    assert_eq!(broken_rules(student(&results, "in-main")), ["game-long-path"]);
}

#[test]
fn a_search_that_strays_beside_the_struct_finds_the_car_there() {
    let desk = Desk::with_class([
        ("by-value", edit(LONGHAND, &[("i = SIZE - 2; i > 0", "i = SIZE + 2; i > 0")])),
        ("by-pointer", edit(LONGHAND, &[("count = 0;\n\tfor (i = 0;", "count = 0;\n\tfor (i = -1;")])),
    ]);
    let results = desk.grade("");
    assert!(broken_rules(student(&results, "by-value")).iter().any(|rule| rule.starts_with("find-")));
    assert!(broken_rules(student(&results, "by-pointer")).iter().any(|rule| rule.starts_with("move-")));
}

#[test]
fn a_fault_in_main_costs_only_the_game() {
    let fault = |old, new| stepwise(&[(old, new)]);
    each_costs_what_it_should(&[
        ("silent", fault(COMPLAINS, ""), Rules(&["game-invalid"]), "should say so, in any words"),
        (
            "reprints",
            fault(COMPLAINS, "else printPuzzle(rh);"),
            Rules(&["game-invalid"]),
            "should not print the puzzle",
        ),
        (
            "wrong-total",
            fault("steps.\\n\", rh.totalSteps", "steps.\\n\", step"),
            Rules(&["game-total"]),
            "total of",
        ),
        (
            "no-prompt",
            fault("printf(\"Puzzle file: \");", ""),
            Rules(&["game-prompt"]),
            "asking for the name",
        ),
        (
            "step-line-for-total",
            stepwise(&[("Steps: %d\\n", "Steps: %d "), (FAREWELL, "puts(\"Well done!\");")]),
            Rules(&["game-total"]),
            "total of",
        ),
        (
            "step-line-for-farewell",
            stepwise(&[("Steps: %d\\n", "%d steps. "), (FAREWELL, "")]),
            PartOf(7),
            "congratulate",
        ),
        ("no-ampersand", fault("&car, &step", "car, step"), PartOf(7), "needs an & in front of it"),
        ("plays-on", fault("while (!hasSolvedPuzzle(rh))", "for (;;)"), PartOf(7), "still asking for input"),
        (
            "fixed-file",
            fault("createPuzzle(fname);", "createPuzzle(\"puzzle.txt\");"),
            AllOf(7),
            "File not found",
        ),
        ("one-move", fault("while (!hasSolvedPuzzle(rh))", ""), PartOf(7), "ended without reading move 2"),
        ("no-main", fault("int main(void)", "int play(void)"), AllOf(7), "main"),
    ]);
}

#[test]
fn each_function_is_judged_alone_and_a_faulty_callee_comes_first() {
    let desk = Desk::with_class([
        ("create", with_body(STEPWISE, "createPuzzle", "return *(RushHour *)fname;")),
        ("find", stepwise(&[(FINDS, "if (rh.grid[r][c] != car) continue;")])),
    ]);
    let results = desk.grade("");
    assert_eq!(marks(student(&results, "create"))[1..], [0.0, 10.0, 15.0, 30.0, 5.0, 0.0]);
    let report = desk.report("find");
    says(&report, "1. findCarPos:");
    says(&report, "This function calls findCarPos, which has a mistake of its own");
    says(&student(&results, "find").review.join(" "), "moveCar fails, and calls findCarPos");
}

#[test]
fn a_call_to_a_function_that_nobody_defines_goes_to_review() {
    let desk = Desk::with_class([("unknown", stepwise(&[("fclose(file);", "_chsize(file, 0);")]))]);
    says(&desk.grade("").students[0].review.join(" "), "it calls _chsize, which neither the file nor");
}

#[test]
fn another_struct_is_named_and_not_misread() {
    let desk = Desk::with_class([
        ("narrow", stepwise(&[("grid[8][10]", "grid[8][9]")])),
        (
            "swapped",
            stepwise(&[("char grid[8][10];\n    int totalSteps;", "int totalSteps; char grid[8][10];")]),
        ),
        ("renamed", stepwise(&[("totalSteps", "steps")])),
        ("longer", stepwise(&[("int totalSteps;", "@ int moves;")])),
    ]);
    for student in &desk.grade("").students {
        says(&desk.report(&student.student), "Your struct is not the required one");
        // The program as a whole still plays the game.
        assert_eq!(marks(student)[1..], [0.0, 0.0, 0.0, 0.0, 0.0, 15.0]);
        assert!(!student.review.is_empty());
    }
}

#[test]
fn an_instructor_can_pin_the_wording() {
    let desk = Desk::with_class([("longhand", LONGHAND), ("stepwise", STEPWISE)]);
    desk.copy_cases("rush-hour");
    desk.edit("cases/print-puzzle.yaml", &[("# wording:", "wording:")]);
    desk.edit("cases/game.yaml", &[("compare: [complaint, boards]", "@\n  wording: Invalid move.")]);
    let results = desk.grade("--assignment cases");
    assert_eq!(broken_rules(student(&results, "longhand")), ["print-steps", "game-invalid"]);
    assert_eq!(total(student(&results, "stepwise")), Some(100.0));

    desk.edit("cases/puzzles/easy.txt", &[("#.22...#", "#.2.2..#")]);
    desk.run("rules --assignment cases").refuses("puzzles/easy.txt:6: car 2 is not in one straight piece");
}

#[test]
fn a_repro_compiles_and_shows_the_fault() {
    let desk = Desk::new();
    let run = |edit: (&str, &str), rule: &str| {
        desk.write("rushhour.c", stepwise(&[edit]));
        let (text, ran) = desk.repro("rushhour.c", rule);
        (text, ran.exits(0).out)
    };
    let (text, printed) = run(("rh->totalSteps += distance", "rh->totalSteps += step"), "move-counts-steps");
    says(&text, "Expected: totalSteps 1");
    says(&printed, "totalSteps -1");
    says(&run(("rh.totalSteps = 0;", "rh.totalSteps = 1;"), "create-steps").1, "totalSteps 1");
    says(&run(("*col = c;", "*col = c + 1;"), "find-vertical").1, "returned true row");
    says(&run(("exit(1)", "exit(0)"), "create-missing-exit").1, "File not found!");
    says(&run((COMPLAINS, ""), "game-invalid").1, "Car and step: Car and step: ");
}

#[test]
fn a_game_report_reads_as_it_was_approved() {
    let desk = Desk::with_class([
        (
            "jumps",
            stepwise(&[(
                "int n = 1; n <= distance",
                "int n = distance > length ? distance - length + 1 : 1; n <= distance",
            )]),
        ),
        ("silent", stepwise(&[(COMPLAINS, "")])),
    ]);
    desk.grade("");
    insta::assert_snapshot!(desk.report("jumps") + &desk.report("silent"));
}
