//! Assignments with a header, provided code and several files.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::Stdio,
};

use crate::{http::Server, support::*};

const STOCK: &str = include_str!("../../examples/assignments/stockroom/model/stock.c");
const REPORT: &str = include_str!("../../examples/assignments/stockroom/model/report.c");
const HEADER: &str = include_str!("../../examples/assignments/stockroom/stock.h");
const MONEY: &str = include_str!("../../examples/assignments/stockroom/money.c");
const WITH_HEADER: &str = "#include \"stock.h\"";
const TEST_MAIN: &str = "#include \"stock.h\"\nint main(void) { return findItem(0, 0, \"\") }";

/// Each path starts with a student's folder.
fn class(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with_example("stockroom");
    files.iter().for_each(|(path, text)| desk.write(&format!("class/{path}"), text));
    desk.grade("--assignment cases");
    desk
}

#[test]
fn correct_work_gets_full_marks_however_it_is_split_into_files() {
    let helped = edit(
        STOCK,
        &[
            (WITH_HEADER, "@\n#include \"../inc/least.h\""),
            ("wanted < item->count ? wanted : item->count", "least(wanted, item->count)"),
        ],
    );
    let private = |text, value: &str| {
        edit(
            text,
            &[
                (
                    WITH_HEADER,
                    &format!(
                        "@\ntypedef {value} Own;\nstatic Own zero(void) {{ return 0; }}\nint shared;\nint main(void) {{ return 0; }}"
                    ),
                ),
                ("i = 0", "i = zero()"),
            ],
        )
    };
    let desk = class(&[
        ("as-asked/stock.c", STOCK),
        ("as-asked/report.c", REPORT),
        ("one-file/work.c", &format!("{STOCK}{REPORT}")),
        ("renamed/Stock-1.c", STOCK),
        ("renamed/b/part2.c", REPORT),
        ("ide/Lab/Lab/stock.c", STOCK),
        ("ide/Lab/Lab/report.c", REPORT),
        ("ide/Lab/Lab/Stock.h", HEADER),
        ("ide/Lab/Lab/money.c", &edit(MONEY, &[("$%ld", "EUR %ld")])),
        ("ide/Lab/Lab/main.c", TEST_MAIN),
        ("ide/Lab/old/all.c", &edit(&format!("{STOCK}{REPORT}"), &[("return -1", "return 0")])),
        ("helper/src/stock.c", &helped),
        ("helper/src/report.c", REPORT),
        ("helper/inc/least.h", "int least(int, int);\nextern int calls;"),
        (
            "helper/src/least.c",
            "#include \"least.h\"\nint least(int a, int b) { calls++; return a < b ? a : b; }",
        ),
        ("helper/src/counters.c", "int calls;"),
        ("private/stock.c", &private(STOCK, "int")),
        ("private/report.c", &private(REPORT, "char")),
    ]);
    assert_eq!(desk.totals(), "as-asked 25, helper 25, ide 25, one-file 25, private 25, renamed 25");
    assert!(desk.results().students.iter().all(|student| student.errors.is_empty()));
    says(&desk.report("ide"), "Your Lab/Lab/money.c differs from the course's, and the course's was used.");
    says(&desk.read("out/sources/helper.c"), "/* src/counters.c */ int calls;");
    assert!(!desk.read("out/sources/ide.c").contains("NAME_SIZE"), "the course's files are nobody's work");

    // With the download gone, the copies in the results are enough.
    let marked = desk.read("out/grades.csv");
    desk.write("late/renamed/Stock-1.c", STOCK);
    desk.write("late/renamed/b/part2.c", REPORT);
    desk.run("grade late --out out --seed 2").exits(0);
    assert_eq!(desk.read("out/grades.csv"), marked);
}

#[test]
fn each_file_uses_its_own_helper_and_a_stale_copy_of_one_is_passed_over() {
    let with_zero = |text, value: u8| {
        edit(
            text,
            &[(WITH_HEADER, &format!("@\nint zero(void) {{ return {value}; }}")), ("i = 0", "i = zero()")],
        )
    };
    let calls = edit(STOCK, &[(WITH_HEADER, "#include <stock.h>\nint zero(void);"), ("i = 0", "i = zero()")]);
    let desk = class(&[
        ("right/stock.c", &with_zero(STOCK, 0)),
        ("right/report.c", &edit(&with_zero(REPORT, 1), &[("zero();", "zero() - 1;")])),
        ("wrong/stock.c", &with_zero(STOCK, 0)),
        ("wrong/report.c", &with_zero(REPORT, 1)),
        ("stale/stock.c", &calls),
        ("stale/report.c", REPORT),
        ("stale/util.c", "int zero(void) { return 0; }"),
        ("stale/old_util.c", "int zero(void) { return 1; }"),
        ("stale/a/u.c", "int zero(void) { return 2; }"),
    ]);
    assert_eq!(desk.totals(), "right 25, stale 25, wrong 19");
    says(&student(&desk.results(), "stale").review.concat(), "and not old_util.c or a/u.c");
    desk.repro("class/wrong/stock.c --assignment cases", "low-items").1.exits(0);
}

#[test]
fn a_missing_or_broken_file_costs_only_what_needs_it_and_is_named() {
    let desk = class(&[
        ("absent/stock.c", STOCK),
        ("broken/stock.c", STOCK),
        ("broken/report.c", &edit(REPORT, &[("printed++;", "printed++")])),
        ("crashes/stock.c", STOCK),
        ("crashes/report.c", &edit(REPORT, &[("return printed;", "return *(volatile int *)0;")])),
        ("open/stock.c", &format!("{STOCK}/* to do")),
        ("open/report.c", REPORT),
        ("twins/a/stock.c", STOCK),
        ("twins/b/stock.c", &edit(STOCK, &[("return -1", "return 0")])),
    ]);
    assert_eq!(desk.totals(), "absent 15, broken 19, crashes 19, open 25, twins blank");
    says(&desk.report("broken"), "One of your files does not compile");
    says(&desk.report("broken"), "report.c line 20 | printed++");
    says(&desk.report("crashes"), &format!("report.c line {}", line_of(REPORT, "return printed")));
    says(&desk.report("open"), "stock.c line");
    let error = student(&desk.results(), "broken").errors[0].at.clone();
    assert_eq!((error.file.as_deref(), error.line), (Some("report.c"), Some(20)));
    insta::assert_snapshot!(["absent", "crashes"].map(|name| desk.report(name)).concat());
}

#[test]
fn new_takes_a_project_to_a_marked_class() {
    let desk = Desk::new();
    for (name, text) in [("stock.c", STOCK), ("report.c", REPORT), ("stock.h", HEADER), ("money.c", MONEY)] {
        desk.write(&format!("mine/{name}"), text);
    }
    says(
        &desk.run("new lab --from mine/stock.c mine/report.c").exits(0).err,
        "calls printMoney, which is not defined",
    );
    desk.run("new cases --from mine/stock.c mine/report.c --provide mine/money.c").exits(0);
    says(&desk.read("cases/assignment.yaml"), "provide: [money.c, stock.h] drop_undefined");
    says(&desk.run("audit cases").exits(0).out, "takeItems, stock.c line");

    desk.run("init cases class/idle").exits(0);
    assert_eq!(
        Vec::from_iter(tree(&desk.path("class/idle")).into_keys()),
        ["money.c", "report.c", "stock.c", "stock.h"]
    );
    fs::rename(desk.path("mine"), desk.path("class/right")).unwrap();
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "idle 0, right 50");
}

#[test]
fn a_student_checks_a_project_in_the_exported_folder_and_debugs_it_as_one_file() {
    let desk = Desk::with_example("stockroom");
    desk.run("export student --assignment cases --out .").exits(0);
    fs::remove_dir_all(desk.path("cases")).unwrap();
    says(&desk.run("check").exits(1).out, "0 / 25");
    let private = |text| {
        edit(text, &[(WITH_HEADER, "@\nstatic int zero(void) { return 0; }"), ("i = 0", "i = zero()")])
    };
    desk.write("stock.c", private(STOCK));
    desk.write("report.c", private(REPORT));
    desk.edit("stock.h", &[("NAME_SIZE 12", "NAME_SIZE 99")]);
    for arguments in ["", "stock.c", "report.c"] {
        let said = desk.run(&format!("check {arguments}")).exits(0).out;
        says(&said, "25 / 25");
        says(&said, "Your stock.h differs");
    }
    desk.edit("report.c", &[("%s: %d at ", "%s: %d for ")]);
    says(&desk.repro("", "item-line").1.exits(0).out, " for $0.0");
}

#[test]
fn watch_follows_a_save_of_any_file_of_a_project() {
    let desk = Desk::with_example("stockroom");
    desk.write("work/stock.c", STOCK);
    desk.write("work/report.c", edit(REPORT, &[("%s: %d at ", "%s: %d for ")]));
    let mut watcher =
        desk.command("check work/stock.c --watch --assignment cases").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut screen =
        || lines.by_ref().take_while(|line| !line.starts_with("Waiting")).collect::<Vec<_>>().join("\n");
    screen();
    desk.write("work/report.c", REPORT);
    let second = screen();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    says(&second, "-> 25 Fixed: item-line");
}

#[test]
fn a_reports_page_numbers_each_files_lines_from_1() {
    let desk = class(&[("one/stock.c", STOCK), ("one/report.c", REPORT)]);
    let page = desk.read("out/students/one/report.html");
    assert_eq!(page.matches("data-line=\"1\"").count(), 2);
    assert_eq!(page.matches("data-line=\"").count(), STOCK.lines().count() + REPORT.lines().count());
}

#[test]
fn the_page_takes_several_files_or_a_zip() {
    let desk = Desk::with_example("stockroom");
    let server = Server::start(desk.command("serve --assignment cases"));
    let zipped = zip(&[("Lab/stock.c", STOCK.into()), ("Lab/report.c", REPORT.into())]);
    let field = |name| format!("name=\"file\"; filename=\"{name}\"");
    let [stock, report, archive] = ["stock.c", "report.c", "Lab.zip"].map(field);
    for fields in [&[(&*stock, STOCK.as_bytes()), (&report, REPORT.as_bytes())][..], &[(&archive, &zipped)]] {
        let (_, page) = server.send(&Server::upload("", fields));
        says(&page, "25 / 25");
        says(&page, "printLowStock(const Item items[]");
    }
}

/// One task about `f`. `keys` are more of the assignment's, and `files` go in its folder.
fn lab(keys: &str, inputs: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    files.iter().for_each(|(name, text)| desk.write(&format!("cases/{name}"), text));
    let rule = format!("{{id: only, title: t, marks: 1, inputs: {inputs}, generate: 20}}");
    let task = format!("{{id: t, title: f, marks: 1, function: f, rules: [{rule}]}}");
    desk.write(
        "cases/assignment.yaml",
        format!("{{format: 1, title: T, marks: 1, tasks: [{task}],\n{keys}}}"),
    );
    desk
}

fn totals(desk: &Desk, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(path, text)| desk.write(&format!("class/{path}"), text));
    desk.grade("--assignment cases");
    desk.totals()
}

#[test]
fn defines_and_the_standard_reach_every_file() {
    let model =
        "#include <math.h>\nint scaled(int);\nint f(int n) { return scaled(n) + SIZE + (int)sqrt(n); }";
    for (standard, version) in [("c89", "0"), ("c99", "199901"), ("c11", "201112"), ("c17", "201710")] {
        let desk = lab(
            &format!(
                "file: a.c, model: m.c, provide: [p.c], define: {{SIZE: 2 + 1}}, standard: {standard}, libraries: [m]"
            ),
            "{n: 0..SIZE}",
            &[("m.c", model), ("p.c", "int scaled(int n) { return SIZE * n; }")],
        );
        let right = format!("#if __STDC_VERSION__ == {version}\n{model}\n#endif");
        let wrong = model.replace("scaled(n)", "3 * n");
        assert_eq!(
            totals(&desk, &[("right.c", &right), ("wrong.c", &wrong)]),
            "right 1, wrong 0",
            "{standard}"
        );
    }
}

#[test]
fn a_header_that_students_hand_in_is_their_own() {
    let (source, header) = (
        "#include \"p.h\"\nint f(Point p) { return p.x * TWO + p.y; }",
        "#define TWO 2\ntypedef struct { int x, y; } Point;",
    );
    let desk = lab(
        "file: [p.c, p.h], model: [m/p.c, m/p.h]",
        "{p: {fields: {x: 1..9, y: 1..9}}}",
        &[("m/p.c", source), ("m/p.h", header)],
    );
    let wrong = header.replace("TWO 2", "TWO 3");
    let files = [
        ("right/p.c", source),
        ("right/p.h", header),
        ("wrong/p.c", source),
        ("wrong/p.h", &wrong),
        ("without/p.c", source),
    ];
    assert_eq!(totals(&desk, &files), "right 1, without 0, wrong 0");
}

#[test]
fn a_header_in_the_assignments_folder_is_provided_unless_the_assignment_says_otherwise() {
    let files = [("m.c", "int f(int n) { return n + 2; }"), ("h.h", "#define TWO 2")];
    let student = [("s.c", "#include \"h.h\"\nint f(int n) { return n + TWO; }")];
    assert_eq!(totals(&lab("file: a.c, model: m.c", "{n: 1..5}", &files), &student), "s 1");
    assert_eq!(totals(&lab("file: a.c, model: m.c, provide: []", "{n: 1..5}", &files), &student), "s blank");
}

#[test]
fn a_provided_data_file_is_as_the_course_has_it_in_every_scenario() {
    let reads = |name: &str, mode: &str, after: &str| {
        format!("#include <stdio.h>\nint f(int n) {{ int x = -1; FILE *in = fopen(\"{name}\", \"{mode}\"); if (!in) return -1;
            while (n--) fscanf(in, \"%d\", &x); {after} fclose(in); return x; }}")
    };
    let desk = lab(
        "file: a.c, model: m.c, provide: [data/primes.txt]",
        "{n: 1..5}",
        &[("m.c", &reads("primes.txt", "r", "")), ("data/primes.txt", "2 3 5 7 11")],
    );
    let files = [
        ("elsewhere.c", &*reads("C:\\\\lab\\\\Primes.txt", "r", "")),
        ("other.c", &reads("squares.txt", "r", "")),
        ("own/a.c", &reads("primes.txt", "r", "")),
        ("own/primes.txt", "1 1 1 1 1"),
        ("writes.c", &reads("primes.txt", "r+", "rewind(in); fputs(\"9 9 9\", in);")),
    ];
    assert_eq!(totals(&desk, &files), "elsewhere 1, other 0, own 1, writes 1");
}

#[test]
fn what_the_course_wrote_breaks_no_rule_about_a_students_source() {
    let header = "/* Name: A. Teacher */\n/* one */\n/* two */\nint counter;\nstatic int sum(int n) { int unused, all = 0; while (n) all += n--; return all; }";
    let model = "#include \"h.h\"\nint f(int n) { return sum(n); }";
    let desk = lab(
        "file: a.c, model: m.c, provide: h.h, notes: notes.yaml",
        "{n: 1..5}",
        &[("m.c", model), ("h.h", header)],
    );
    desk.write(
        "cases/notes.yaml",
        "[{id: a, title: a, check: globals}, {id: b, title: b, check: warnings}, {id: c, title: c, check: comments},
          {id: d, title: d, check: calls, in: [f], forbid: [loops]}]",
    );
    totals(&desk, &[("s.c", model)]);
    let notes: Vec<_> = desk.results().students[0].notes.iter().map(|note| note.message.clone()).collect();
    assert_eq!(notes, ["Your code has 0 comments of your own, and should have at least 2."]);
}

#[test]
fn another_exercises_function_does_not_take_the_place_of_the_librarys() {
    let model = "#include <stdlib.h>\nint f(int n) { return atoi(\"7\") + n; }";
    let desk = lab("file: a.c, model: m.c", "{n: 1..5}", &[("m.c", model)]);
    assert_eq!(
        totals(&desk, &[("s/a.c", model), ("s/ex3.c", "int atoi(const char *s) { return 0; }")]),
        "s 1"
    );
}

#[test]
fn a_mistake_in_the_courses_files_is_refused_with_its_place() {
    let files = [
        ("m.c", "#include \"h.h\"\nint f(int n) { return n; }"),
        ("h.h", ""),
        ("bad/h.h", "int x y;"),
        ("p.c", "\nint g(void) { return }"),
    ];
    for (keys, message) in [
        ("file: a.c, model: m.c, provide: [h.h, p.c]", "p.c:2: this provided file does not compile"),
        ("file: a.c, model: m.c, provide: [bad/h.h]", "m.c:1: what this line includes does not compile"),
        ("file: a.c, model: m.c, provide: [gone.h]", "assignment.yaml:2: there is no file"),
        ("file: a.c, model: m.c, provide: [h.h, bad/h.h]", "name h.h twice"),
        ("file: [a.c, b.c], model: m.c", "one file for each in `file`"),
        ("file: a.c, model: m.c, libraries: [cs50]", "For cs50, `provide` its header and its C file"),
        ("file: a.c, model: m.c, define: {A B: 1}", "needs a macro's name"),
    ] {
        lab(keys, "{n: 1}", &files).run("rules --assignment cases").refuses(message);
    }
}

#[test]
fn the_compiler_reads_nothing_of_the_assignments_but_what_is_provided() {
    let desk = Desk::with_example("stockroom");
    fs::set_permissions(desk.path("cases"), PermissionsExt::from_mode(0o755)).unwrap();
    let thief = format!(
        "#include \"{}\"\n#include \"../../cases/model/stock.c\"\nint findItem();",
        desk.path("cases/model/stock.c").display()
    );
    assert_eq!(totals(&desk, &[("s/stock.c", &thief), ("s/report.c", REPORT)]), "s 10");
}
