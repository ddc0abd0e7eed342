//! Correct Traffic Jam work never loses a mark, however it is written or saved.

use crate::support::*;

const DRAW: &str = "'A' + v - 1";
const SEEK: &str = "road[r][c] != move - 'A' + 1";
const STORE: &str = "[col + i * dc] = car;";
const HIGHEST: &str = "if (road[r][c] > last) last = road[r][c];";
const GRID: &str = "int road[NUM_ROWS][NUM_COLS]";

/// Stores `code`, which depends on `car`, and gets the car's number back as `number` of `v`.
fn encoded(code: &str, number: &str) -> String {
    numbers(&[
        (
            INCLUDE,
            &format!("@\nstatic int Number(int v) {{ return v == 0 || v == -1 || v == -2 ? 0 : {number}; }}"),
        ),
        (DRAW, "'A' + Number(v) - 1"),
        (SEEK, "Number(road[r][c]) != move - 'A' + 1"),
        (STORE, &format!("[col + i * dc] = {code};")),
        (HIGHEST, "if (Number(road[r][c]) > last) last = Number(road[r][c]);"),
    ])
}

#[test]
fn any_car_encoding_scores_the_same() {
    all_get_full_marks(vec![
        ("numbers", NUMBERS.to_owned()),
        ("letters", LETTERS.into()),
        ("oriented", ORIENTED.into()),
        ("lower-case", encoded("car + 96", "v - 96")),
        ("tens", encoded("car * 10", "v / 10")),
        ("negative", encoded("-2 - car", "-2 - v")),
        ("downwards", encoded("1000 - car", "1000 - v")),
        ("bits", encoded("1 << car", "__builtin_ctz(v)")),
        ("signed-by-direction", encoded("dr ? -10 - car : car", "v < 0 ? -10 - v : v")),
        ("with-length", encoded("car * 100 + length", "v / 100")),
    ]);
}

#[test]
fn a_hidden_counter_starts_afresh_in_each_scenario() {
    let counted = |declare: &str, inside: &str, start: &str| {
        numbers(&[
            (INCLUDE, declare),
            (IN_ADD, inside),
            (STORE, "@\n    car++;"),
            ("    if (side == 'N')", start),
        ])
    };
    all_get_full_marks(vec![
        ("static", counted("@", "static int car = 1;", "@")),
        ("global", counted("@\nint car = 1;", "", "@")),
        ("set-by-initialise", counted("@\nint car;", "", "car = 1;\n@")),
        (
            "beside-a-large-array",
            counted("@\nint car = 1, seen[200000];", "car += seen[199999 - car]; seen[0] = 1;", "@"),
        ),
    ]);
}

#[test]
fn any_compatible_prototype_is_called() {
    let header = |new: &str| numbers(&[(&format!("({GRID}"), new)]);
    all_get_full_marks(vec![
        (
            "static",
            numbers(&[
                ("\nvoid ", "\nstatic void "),
                ("\ndouble ", "\nstatic double "),
                ("\nint M", "\nstatic int M"),
            ]),
        ),
        ("inline", numbers(&[("\ndouble ", "\ninline double ")])),
        (
            "const",
            numbers(&[
                (&format!("Road({GRID})"), &format!("Road(const {GRID})")),
                ("char move,", "const char move,"),
            ]),
        ),
        ("no-first-size", header("(int road[][NUM_COLS]")),
        ("row-pointer", header("(int (*road)[NUM_COLS]")),
        ("typedef", edit(&header("(Road road"), &[(SIZES, "@\ntypedef int Road[NUM_ROWS][NUM_COLS];")])),
        ("float", numbers(&[("double PercentUsed", "float PercentUsed"), ("100.0", "100.0f")])),
        ("bool", numbers(&[(INCLUDE, "@\n#include <stdbool.h>"), ("int MoveCar", "bool MoveCar")])),
        (
            "declared-first",
            numbers(&[(
                SIZES,
                &format!("@\nvoid PrintRoad({GRID});\nint MoveCar(int [][NUM_COLS], int, int, int, int);"),
            )]),
        ),
    ]);
}

#[test]
fn the_size_may_be_defined_in_any_way() {
    let sizes = |new: &str| numbers(&[(SIZES, new)]);
    all_get_full_marks(vec![
        ("spaced", sizes("  #  define\tNUM_ROWS   (8) // rows\n# define NUM_COLS /* columns */ 8")),
        ("continued", sizes("#define NUM_ROWS \\\n 8\n#define NUM_COLS NUM_ROWS")),
        ("twice", sizes("@\n#define NUM_ROWS 7\n#define NUM_COLS 18")),
        ("left-at-7x18", sizes("/* @ */\n#define NUM_ROWS 7\n#define NUM_COLS 18")),
        ("guarded", sizes("#ifndef NUM_ROWS\n@\n#endif")),
        ("tested-by-if", sizes("@\n#if NUM_ROWS < 3\n#error too small\n#endif")),
        ("enum", sizes("enum { NUM_ROWS = 8, NUM_COLS = 8 };")),
        ("const", sizes("const int NUM_ROWS = 8;\nconst int NUM_COLS = 8;")),
        (
            "const-for-a-global-array",
            sizes("const int NUM_ROWS = 8;\nconst int NUM_COLS = 8;\nint copy[NUM_ROWS][NUM_COLS];"),
        ),
        ("global-array", sizes("@\nint copy[NUM_ROWS][NUM_COLS];")),
        ("struct-member", sizes("@\nstruct row { int cells[NUM_COLS]; };")),
        (
            "initialised-array",
            numbers(&[(IN_PERCENT, "int none[NUM_ROWS][NUM_COLS] = {{0}}, used = none[1][1];")]),
        ),
        ("spaced-minus", numbers(&[("WALL -1", "WALL - 1")])),
    ]);
}

#[test]
fn main_may_be_anything_or_absent() {
    let without = &NUMBERS[..NUMBERS.find("int main").unwrap()];
    all_get_full_marks(vec![
        ("none", without.to_owned()),
        ("void", format!("{without}void main() {{ for (;;) getchar(); }}")),
        (
            "arguments",
            format!("{without}int main(int argc, char *argv[]) {{ return argc < 9 ? main(9, argv) : 0; }}"),
        ),
        ("implicit-int", format!("{without}main() {{ return 0; }}")),
        ("undefined-callee", format!("{without}int main(void) {{ return Play(); }}")),
        ("a-variable-named-main", edit(without, &[("found", "main")])),
    ]);
}

#[test]
fn visual_studio_habits_cost_nothing() {
    let with = |header: &str, code: &str| numbers(&[(INCLUDE, header), (IN_PERCENT, code)]);
    all_get_full_marks(vec![
        ("scanf_s", numbers(&[("scanf(\" %c\", &move)", "scanf_s(\" %c\", &move, 1)")])),
        ("sscanf_s", with("@", "char c; int used = 7; sscanf_s(\"x 0\", \"%c %d\", &c, 1, &used);")),
        (
            "strcpy_s",
            with(
                "@\n#include <string.h>",
                "char s[9]; strcpy_s(s, sizeof s, \"ab\"); strcat_s(s, 9, \"c\"); int used = strlen(s) - 3;",
            ),
        ),
        ("fopen_s", with("@", "FILE *f; errno_t e = fopen_s(&f, \"log.txt\", \"r\"); int used = !e;")),
        ("conio", with("@\n#include <conio.h>", "@ _getch();")),
        ("windows", with("@\n#include <Windows.h>", "@ Sleep(1000); BOOL done = TRUE; system(\"cls\");")),
        ("stdafx", with("#include \"stdafx.h\"", "@")),
        ("capital-header", with("#include <Stdio.h>", "@")),
        ("pragma", with("#pragma warning(disable : 4996)\n#pragma once\n@", "@")),
        ("pause", with("@\n#include <stdlib.h>\n#include <unistd.h>", "@ system(\"pause\"); sleep(5);")),
        ("limits", with("@\n#include <stdlib.h>", "int used = INT_MAX + INT_MIN + 1;")),
        (
            "isupper",
            with("@\n#include <ctype.h>", "char low = islower('a'); int used = isupper('A') - !!low;"),
        ),
        (
            "itoa",
            with(
                "@\n#include <string.h>",
                "char s[9]; _itoa_s(171, s, 9, 16); int used = strcmp(_strrev(_strupr(s)), \"BA\") || strcmp(itoa(-10, s, 10), \"-10\");",
            ),
        ),
        (
            "truncate",
            with(
                "@\n#include <string.h>",
                "char s[3]; strncpy_s(s, 3, \"abcd\", _TRUNCATE); int used = strcmp(s, \"ab\");",
            ),
        ),
        ("max", with("@\n#include <stdlib.h>", "int used = min(0, max(1, 2));")),
        (
            "own-max",
            with("@\nint max(int a, int b) { return a > b ? a : b; }", "int used = min(0, max(1, 2));"),
        ),
    ]);
}

#[test]
fn what_one_compiler_accepts_every_compiler_accepts() {
    let with =
        |before: &str, code: &str, after: &str| numbers(&[(INCLUDE, before), (IN_PERCENT, code)]) + after;
    let mut students = vec![
        ("called-before-declared", with("@", "int used = Zero();", "int Zero(void) { return 0; }")),
        (
            "void-called-before-declared",
            with("@", "int used; Clear(&used);", "void Clear(int *n) { *n = 0; }"),
        ),
        ("abs-without-header", with("@", "int used = abs(-1) - 1;", "")),
        (
            "own-bool",
            with("@\ntypedef enum { false, true } bool;", "bool none = false; int used = none;", ""),
        ),
        ("maths", with("@\n#include <math.h>", "int used = (int)sqrt(pow(road[0][0] + 1, 2));", "")),
        (
            "declaration-after-case",
            with("@", "@ switch (used) { case 1: int spare = 2; used = spare; default: }", ""),
        ),
        (
            "struct-after-case",
            with(
                "@\ntypedef int Count;",
                "@ switch (used ? used : 0) { case 0 ? 1 : 2: Count *spare; again: Count more; }",
                "",
            ),
        ),
        (
            "early-with-later-macro",
            with("@", "int used; Clear(&used);", "#define ONE 1\nvoid Clear(int n[ONE]) { *n = 0; }"),
        ),
        ("built-in-bool", with("@", "bool none = false; int used = none;", "")),
        (
            "const-for-a-constant",
            with(
                "@\nstatic const int ONE = 1, TWO = ONE + 1; int pair[TWO];",
                "const int rows = NUM_ROWS; int each[rows] = {1}, used = each[0]; switch (used) { case ONE: used = pair[1]; }",
                "",
            ),
        ),
        (
            "const-of-any-type-and-scope",
            with(
                "@\nconst char GO = 'g'; const size_t N = sizeof \"ab\"; struct { int a[N]; } s;\nint Last(int N) { const int n = N; int v[n]; v[N - 1] = 0; return v[n - 1] + sizeof v - N * sizeof(int); }",
                "int used = Last(9); switch (used) { case GO: used = s.a[N - 1]; }",
                "",
            ),
        ),
        (
            "early-with-own-type",
            with(
                "@\ntypedef char Small;",
                "int used; Set(&used, 0, 0);",
                "void Set(int *n, Small a, double b) { *n = a + b; }",
            ),
        ),
        ("helper-without-return", with("@\nint Clear(int *n) { *n = 0; }", "int used; Clear(&used);", "")),
        (
            "clashes-with-glibc",
            with(
                "@\n#include <string.h>\n#include <stdlib.h>\nint index, random;",
                "int used = index + random;",
                "",
            ),
        ),
        ("allocates", with("@\n#include <stdlib.h>", "int *n = calloc(1000, sizeof *n), used = *n;", "")),
    ];
    for name in ["step", "advance", "index", "rand", "read", "wait", "round", "sleep"] {
        students.push((
            name,
            with(&format!("@\nint {name}(int n) {{ return n - 1; }}"), &format!("int used = {name}(1);"), ""),
        ));
    }
    all_get_full_marks(students);
}

#[test]
fn any_text_encoding_scores_the_same() {
    let commented = |comment: &str| numbers(&[(IN_PERCENT, &format!("    // {comment}\n@"))]);
    let saved = |encoding: &'static encoding_rs::Encoding, comment| {
        encoding.encode(&commented(comment)).0.into_owned()
    };
    let windows = format!("\u{feff}{}", commented("café").replace('\n', "\r\n"));
    all_get_full_marks(vec![
        ("utf-8-with-mark", windows.clone().into_bytes()),
        ("utf-16-le", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf-16-be", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("old-mac", NUMBERS.replace('\n', "\r").into_bytes()),
        ("windows-1252", saved(encoding_rs::WINDOWS_1252, "don’t count the café")),
        ("gbk", saved(encoding_rs::GBK, "计算已经使用的格子")),
        // The second byte of the last character is a backslash in each of these.
        ("big5", saved(encoding_rs::BIG5, "計算已使用的格子，回傳百分比即表示成功")),
        ("short-big5", saved(encoding_rs::BIG5, "許")),
        ("shift-jis", saved(encoding_rs::SHIFT_JIS, "使用率の表")),
    ]);
}

#[test]
fn allocated_memory_may_be_used_in_any_proper_way() {
    all_get_full_marks(vec![
        (
            "exact",
            allocating("char *s = malloc(5); strcpy(s, \"road\"); free(s); free(NULL); free(malloc(0));"),
        ),
        ("zeroed", allocating("int *n = calloc(3, sizeof *n); used = n[2]; n[2] = 1;")),
        (
            "grows",
            allocating(
                "int *n = NULL; for (int i = 0; i < 99; i++) { n = realloc(n, 4 * i + 4); n[i] = i; } used = n[5] - 5;",
            ),
        ),
        (
            "shrinks",
            allocating(
                "char *s = realloc(memset(malloc(90), 1, 90), 3); used = s[2] - 1; used += !!realloc(s, 0);",
            ),
        ),
        (
            "many",
            allocating(
                "char *all[200]; for (int i = 0; i < 200; i++) all[i] = strdup(\"a\"); for (int i = 0; i < 200; i++) free(all[i]);",
            ),
        ),
        ("too-much", allocating("size_t most = -1; used = malloc(most) || calloc(most / 2 + 2, 2);")),
        ("kept", allocating("static char *s; free(s); s = malloc(1); *s = 1;")),
        ("from-libc", allocating("free(strndup(\"road\", 2));")),
        (
            "moved-by-libc",
            allocating(
                "size_t room = 1; char *s = malloc(room); FILE *f = fmemopen((char[99]){0}, 99, \"r\"); getline(&s, &room, f); fclose(f); free(s);",
            ),
        ),
        (
            "own-memcpy",
            numbers(&[
                (INCLUDE, "@ \nchar *strdup(const char *); int memcpy(int n) { return n; }"),
                (IN_PERCENT, "@ used = memcpy(*strdup(\"a\") - 'a');"),
            ]),
        ),
        (
            "own-free",
            numbers(&[(INCLUDE, "@ \nint free(int n) { return n; }"), (IN_PERCENT, "@ used = free(0);")]),
        ),
    ]);
}

#[test]
fn slow_work_within_its_steps_keeps_its_marks() {
    let slow = numbers(&[(IN_MOVE, "@ if (r0 == 2 && NUM_ROWS == 8) for (int n = 0; n < 200000; n++) { }")]);
    all_get_full_marks(vec![("slow", slow)]);
}

#[test]
fn harmless_habits_get_a_note_and_cost_nothing() {
    let desk = all_get_full_marks(vec![
        ("prints", numbers(&[(IN_ADD, "@ printf(\"adding\\n\");")])),
        ("reads-input", numbers(&[(IN_FIND, "@ getchar();")])),
        ("reads-outside", numbers(&[(BOUNDS, "if (road[r][c] != SPACE) return; @")])),
        ("warned", numbers(&[(IN_FIND, "@ int spare;")])),
    ]);
    says(&desk.report("prints"), "AddCar prints something");
    says(&desk.report("reads-input"), "FindCar reads from the keyboard");
    says(&desk.report("reads-outside"), "AddCar reads outside its array");
    says(&desk.report("reads-outside"), &format!("line {} |", line_of(NUMBERS, BOUNDS)));
    says(&desk.report("warned"), "The compiler warns: unused variable 'spare'");
}
