//! Whole programs: a course's tests, generated inputs, arguments and files.

use std::process::Command;

use crate::{http::Server, support::*};

const RAINFALL: &str = include_str!("../../examples/assignments/rainfall/solution.c");
const PICK: &str = include_str!("../../examples/assignments/pick/solution.c");
pub const SUM: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d\", &a); scanf(\"%d\", &b); printf(\"Sum %d\\n\", a + b); return 0; }\n";
const PAIRS: [(i32, i32); 6] = [(1, 2), (10, 20), (0, 0), (-5, 3), (7, 7), (100, -1)];
pub const TWO_NUMBERS: &str = "inputs: {a: -9..9, b: 0..99}, stdin: \"{a} {b}\\n\", generate: 30";

/// `paths` gives the names of a test's input and output.
fn course(paths: impl Fn(usize) -> [String; 2], saved: impl Fn(String) -> Vec<u8>) -> Desk {
    let desk = Desk::new();
    desk.write("solution.c", SUM);
    for ((a, b), number) in PAIRS.iter().zip(1..) {
        let [input, output] = paths(number);
        desk.write(&format!("tests/{input}"), saved(format!("{a}\n{b}\n")));
        desk.write(&format!("tests/{output}"), saved(format!("Sum {}\n", a + b)));
    }
    desk
}

fn plain_course() -> Desk {
    course(|n| [format!("{n}.in"), format!("{n}.out")], String::into_bytes)
}

fn drafted(desk: Desk) -> Desk {
    desk.run("new cases --from solution.c --tests tests").exits(0);
    desk
}

#[test]
fn a_draft_gives_most_marks_for_the_answer_and_none_for_a_guess() {
    let desk = drafted(plain_course());
    let students = [
        ("a-exact", SUM.into()),
        ("b-trailing", edit(SUM, &[("%d\\n", "%d  \\n\\n")])),
        ("c-prompts", edit(SUM, &[("scanf", "printf(\"Enter a number: \"); @")])),
        ("d-spacing", edit(SUM, &[("Sum %d", "Sum   %d")])),
        ("e-one-case", edit(SUM, &[("a + b", "a < 0 ? 0 : a + b")])),
        ("f-extra", edit(SUM, &[("return", "printf(\"Sum %d\\n\", a - b); @")])),
        ("g-constant", edit(SUM, &[("a + b", "3")])),
        ("h-template", desk.read("cases/template.c")),
    ];
    students.iter().for_each(|(name, text)| desk.write(&format!("class/{name}.c"), text));
    desk.grade("--assignment cases");
    assert_eq!(
        desk.totals(),
        "a-exact 10, b-trailing 10, c-prompts 8, d-spacing 8, e-one-case 6.68, f-extra 0, g-constant 0, h-template 0"
    );
    insta::assert_snapshot!(desk.report("c-prompts") + &desk.report("e-one-case"));
    desk.run("audit cases").exits(0);
}

#[test]
fn every_layout_and_way_of_saving_tests_gives_the_same_assignment() {
    let stored = |desk: Desk| {
        let desk = drafted(desk);
        desk.run("export student --assignment cases --out given").exits(0);
        desk.read("given/scenarios.json")
    };
    let (plain, windows) = (stored(plain_course()), |text: String| text.replace('\n', "\r\n"));
    let utf16 = |text: String| {
        format!("\u{feff}{}", windows(text)).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    assert_eq!(
        plain,
        stored(course(|n| [format!("input{n}.txt"), format!("output{n}.txt")], |text| windows(text).into()))
    );
    assert_eq!(plain, stored(course(|n| [format!("in/{n}.txt"), format!("out/{n}.txt")], utf16)));
    assert_eq!(
        plain,
        stored(course(|n| [format!("{n}.IN"), format!("{n}.ans")], |text| format!("\u{feff}{text}").into()))
    );
}

#[test]
fn a_mistake_in_a_folder_of_tests_is_named_and_nothing_is_written() {
    for (path, text, said) in [
        ("2.out", "Sum 31\n", "disagrees with tests/2.out"),
        ("2.out", "Sum 31\n", "- Sum 31 + Sum 30"),
        ("2.rc", "1\n", "disagrees with tests/2.rc"),
        ("9.out", "Sum 1\n", "9.out has no input"),
        ("2.ans", "Sum 30\n", "say the same thing about one test"),
        ("2.args", "\"open", "a quote is left open"),
        ("2.args", "-n < 2.in", "`<` does nothing"),
    ] {
        let desk = plain_course();
        desk.write(&format!("tests/{path}"), text);
        desk.run("new cases --from solution.c --tests tests").refuses(said);
        assert!(!desk.path("cases").exists());
    }
    let desk = drafted(plain_course());
    desk.run("new other --from solution.c").refuses("add --tests FOLDER");
    desk.write("cases/tests/7.inn", "1 1\n");
    says(&desk.run("check solution.c --assignment cases").exits(0).err, "belong to no test: 7.inn");
    desk.write("cases/tests/7.in", "1 1\n");
    desk.run("check solution.c --assignment cases").refuses("no rule runs the test `7`");
}

#[test]
fn commands_up_to_a_sentinel_are_generated_and_shrunk() {
    let model = "int main(void) { char word[9]; int all[99], top = 0;
        while (scanf(\"%8s\", word) == 1 && strcmp(word, \"end\")) {
            if (word[1] == 'u') scanf(\"%d\", &all[top++]); else if (top) printf(\"%d\\n\", all[--top]); else puts(\"empty\"); } }";
    let rule = r#"inputs: {commands: {length: 0..12, each: ["push {1..9}", pop]}}, stdin: "{lines(commands)}end\n", generate: 40"#;
    programs_differ(
        model,
        rule,
        &[],
        &[(&model.replace("else puts(\"empty\");", ""), r"printf 'pop\nend\n' | ./a")],
    );
}

#[test]
fn a_program_that_asks_for_more_than_there_is_gets_told_so() {
    let third = SUM.replace("printf", "int c = 1; scanf(\"%d\", &c); a += c; printf");
    let endless = SUM.replace("printf", "while (a != 1000) scanf(\"%d\", &a); printf");
    programs_differ(
        SUM,
        TWO_NUMBERS,
        &[],
        &[(&third, "asked for more input than there is"), (&endless, "asked for more input than there is")],
    );
}

#[test]
fn a_menu_that_never_stops_fails_on_any_input_and_debugging_output_stops_nothing() {
    let model = "static void menu(void) { puts(\"1 add, 0 quit\"); }
        int main(void) { int n = 1; while (menu(), scanf(\"%d\", &n), n) for (int i = 0; i < 2; i++) printf(\"%d\\n\", n); }";
    let noisy = model
        .replace("int n = 1;", "int n = 1; for (int i = 0; i < 20; i++) fprintf(stderr, \"%1000000d\", i);");
    programs_differ(
        model,
        "cases: [{stdin: \"50000\\n0\\n\"}]",
        &[&noisy],
        &[(&model.replace("&n), n)", "&n), n != 9)"), "kept printing")],
    );
}

#[test]
fn a_draft_gives_the_model_the_files_that_it_opens_or_says_that_it_cannot() {
    let desk = plain_course();
    desk.edit("solution.c", &[("printf", "FILE *file = fopen(\"more.txt\", \"r\"); if (!file) return puts(\"No file\") < 0; a += fgetc(file) - '0'; @")]);
    (1..=PAIRS.len()).for_each(|n| std::fs::remove_file(desk.path(&format!("tests/{n}.out"))).unwrap());
    desk.run("new cases --from solution.c --tests tests")
        .refuses("never finds the file that it opens, such as `more.txt`");
    desk.write("tests/more.txt", "5");
    desk.write("sum.c", SUM);
    says(&drafted(desk).run("check sum.c --assignment cases").exits(1).out, "`3` where `8` belongs");

    let count = "#include <stdio.h>\nint count(const char *name) { FILE *file = fopen(name, \"r\"); if (!file) return -1;
        int lines = 0; for (int c; (c = fgetc(file)) != EOF;) lines += c == '\\n'; return lines; }";
    let desk = Desk::with_class([("gives-up", count.replace("!file", "1")), ("right", count.into())]);
    desk.run("new cases --from class/right.c").exits(0);
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "gives-up 0, right 10");
}

#[test]
fn a_files_name_may_be_spelt_as_windows_allows() {
    let model = r#"int main(void) { fputc(fgetc(fopen("data/in.txt", "r")), fopen("out.txt", "w")); }"#;
    let windows = model.replace("data/in", r"Data\\In").replace("out.txt", "Out.TXT");
    programs_differ(
        model,
        "files: {data/in.txt: '{a..z}'}, generate: 5",
        &[&windows],
        &[(&model.replace("out.txt", "put.txt"), "should leave a file called out.txt")],
    );
}

#[test]
fn dropping_the_rest_of_a_line_as_visual_studio_does_costs_nothing() {
    let model = "int main(void) { int n; char c; scanf(\"%d %c\", &n, &c); printf(\"%d%c\\n\", n, c); }";
    let right = ["rewind", "fflush"].map(|how| {
        model
            .replace("scanf(\"%d %c\", &n, &c);", &format!("scanf(\"%d\", &n); {how}(stdin); c = getchar();"))
    });
    let wrong = right[0].replace("n, c)", "n + 1, c)");
    let rule = r#"stdin: "{1..99}\n{a..z}\n", generate: 10"#;
    let desk = programs_differ(
        model,
        rule,
        &right.each_ref().map(String::as_str),
        &[(&wrong, "printed something else")],
    );
    says(&desk.repro("class/w0.c --assignment cases", "only").1.out, "2a");
}

#[test]
fn rand_and_time_repeat_and_can_be_fixed() {
    let model = "#include <time.h>\nint main(void) { srand(time(0)); for (int n = 0; n < 4; n++) printf(\"%d \", rand() % 6); printf(\"%ld\", time(0)); }";
    let seeded_otherwise = model.replace("srand(time(0))", "srand(clock() + 7)");
    programs_differ(
        model,
        "cases: [{}]",
        &[model],
        &[(&model.replace("% 6", "% 5"), "printed something else")],
    );
    let fixed =
        "random: [7, 14], time: 86400, cases: [{}, {random: 3 4 5 6, expect: {output: 3 4 5 0 86400}}]";
    let desk = programs_differ(
        model,
        fixed,
        &[&seeded_otherwise],
        &[(&model.replace("% 6", "% 5"), "rand() gives 7, 14")],
    );
    says(&desk.repro("class/w0.c --assignment cases", "only").1.out, "2 4 ");
    tells_apart(
        "int f(void) { return rand() % 6 + 1; }",
        "random: '{0..99}', generate: 20",
        &["int f(void) { return 1 + rand() % 6; }"],
        &[("int f(void) { return rand() % 6; }", "wrong value")],
    );
}

#[test]
fn arguments_files_errors_and_the_status_are_each_marked_and_a_report_repeats_the_run() {
    let desk = Desk::with_example("pick");
    for (name, edits) in [
        ("a-leaves-open", &[("fclose(to);", "fputs(\"x\", fopen(\"debug.log\", \"w\"));")][..]),
        ("b-appends", &[("\"w\"", "\"a\"")]),
        ("c-status", &[("return 2", "return 1")]),
        ("d-own-words", &[("Cannot read", "No such file:")]),
        ("e-stdout", &[("fprintf(stderr, \"Usage", "printf(\"Usage")]),
        ("f-from-0", &[("number = 1", "number = 0")]),
    ] {
        desk.write(&format!("class/{name}.c"), edit(PICK, edits));
    }
    let results = desk.grade("--assignment cases");
    assert_eq!(
        desk.totals(),
        "a-leaves-open 10, b-appends 5, c-status 8, d-own-words 9, e-stdout 7, f-from-0 5"
    );
    insta::assert_snapshot!(desk.report("b-appends") + &desk.report("c-status"));

    let roadtest::results::Verdict::Failed(failure) =
        &student(&results, "f-from-0").tasks[0].rules[0].verdict
    else {
        panic!()
    };
    let script = format!("${{CC:-cc}} class/f-from-0.c -o pick\n{}\ncat *.txt", failure.calls.join("\n"));
    let ran =
        Ran::from(Command::new("sh").args(["-ec", &script]).current_dir(desk.path("")).output().unwrap())
            .exits(0);
    says(&ran.out, "0: the cat sat");
    desk.write("poem.txt", "my own");
    says(
        &desk.repro("class/f-from-0.c --assignment cases", "copies").1.out,
        "would overwrite a file of yours",
    );
    std::fs::remove_file(desk.path("poem.txt")).unwrap();
    says(&desk.repro("class/f-from-0.c --assignment cases", "copies").1.out, "2 picked");
}

#[test]
fn a_binary_file_and_a_long_output_are_compared_to_the_last_byte() {
    let model = "int main(void) { FILE *out = fopen(\"out.bin\", \"wb\"); int n; scanf(\"%d\", &n);
        for (int i = 0; i < n; i++) { fwrite(&i, 4, 1, out); printf(\"%d\\n\", i); } }";
    let wrong = [
        model.replace("fwrite(&i, 4,", "fwrite(&i, i < 99999 ? 4 : 3,"),
        model.replace("\\n\", i)", "\\n\", i % 99999)"),
    ];
    programs_differ(
        model,
        "cases: [{stdin: '100000'}]",
        &[model],
        &[(&wrong[0], "The first 399999 bytes are right"), (&wrong[1], "99998")],
    );
}

#[test]
fn a_function_can_take_streams_use_files_and_be_held_to_its_errors() {
    let copy = "int f(FILE *from, FILE *to) { int n, count = 0; while (fscanf(from, \"%d\", &n) == 1) count += fprintf(to, \"%d\\n\", 2 * n) > 0; return count; }";
    let rule = "inputs: {all: {length: 0..5, each: 0..9}, from: '{all}', to: out}, generate: 20, cases: [{calls: 'f(\"1 2\", to)'}]";
    let closes = copy.replace("return", "fclose(to); fclose(from); return");
    let desk =
        tells_apart(copy, rule, &[&closes], &[(&copy.replace("2 * n", "n"), "wrong contents in to.txt")]);
    says(&desk.repro("class/w0.c --assignment cases", "only").1.out, "returned 2");

    let log =
        "void f(int n) { FILE *log = fopen(\"log.txt\", \"a\"); fprintf(log, \"%d\\n\", n); fclose(log); }";
    let counts = format!("int calls; {}", log.replace("fclose", "calls++; fclose"));
    let rule = "before: [{call: f, times: 1..2, inputs: {n: 0..9}}], inputs: {n: 0..9}, generate: 9";
    tells_apart(log, rule, &[log, &counts], &[(&log.replace("\"a\"", "\"w\""), "wrong contents in log.txt")]);

    let divide = "int f(int b) { if (!b) fputs(\"By zero\\n\", stderr); return b ? 9 / b : 0; }";
    let silent = divide.replace("if (!b)", "if (0)");
    let desk = tells_apart(
        divide,
        "inputs: {b: 0..3}, generate: 4",
        &[divide],
        &[(&silent, "a message on standard error")],
    );
    desk.edit("cases/assignment.yaml", &[("generate: 4", "@, compare: [value]")]);
    says(
        &desk.run("check class/w0.c --assignment cases").exits(0).err,
        "prints on standard error, and no rule compares that",
    );
}

#[test]
fn one_assignment_marks_functions_and_a_program_over_several_files() {
    let desk = Desk::new();
    let (twice, main) = (
        "int twice(int n) { return 2 * n; }\n",
        "#include <stdio.h>\nint twice(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n",
    );
    desk.write("cases/twice.c", twice);
    desk.write("cases/main.c", main);
    let task = |function: &str, keys: &str| {
        format!(
            "{{id: {function}, title: t, marks: 1, function: {function}, rules: [{{id: {function}-any, title: t, marks: 1, generate: 9, {keys}}}]}}"
        )
    };
    let tasks = [task("twice", "inputs: {n: 0..9}"), task("main", "stdin: '{0..9}'")].join(", ");
    desk.write("cases/assignment.yaml", format!("{{format: 1, title: T, file: [twice.c, main.c], model: [twice.c, main.c], marks: 2, tasks: [{tasks}]}}"));
    for (path, text) in [
        ("a/twice.c", twice),
        ("a/main.c", main),
        ("b/all.c", &format!("{main}{twice}")),
        ("c/twice.c", twice),
        ("d/twice.c", twice),
        ("d/main.c", &main.replace("twice(n)", "n")),
    ] {
        desk.write(&format!("class/{path}"), text);
    }
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "a 2, b 2, c 1, d 1");
}

#[test]
fn a_program_is_chosen_among_other_files_and_work_with_no_main_gets_a_blank() {
    let desk = Desk::with_example("rainfall");
    let (template, split) = (
        desk.read("cases/template.c"),
        edit(
            RAINFALL,
            &[("(double)total / days", "mean(total, days)"), ("int main", "double mean(int, int);\n@")],
        ),
    );
    let helper = "double mean(int total, int days) { return (double)total / days; }";
    for (path, text) in [
        ("a/mine.c", RAINFALL),
        ("a/rainfall.c", &template),
        ("b/main.c", &split),
        ("b/util.c", helper),
        ("c/util.c", helper),
    ] {
        desk.write(&format!("class/{path}"), text);
    }
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "a 10, b 10, c blank");
}

#[test]
fn every_command_takes_a_program() {
    let desk = Desk::with_example("pick");
    let wrong = edit(PICK, &[("return 2", "return 1")]);
    desk.run("init cases work").exits(0);
    says(&desk.run("check work/pick.c --assignment cases").exits(1).out, "Not written yet: main");
    says(&desk.run("rules --assignment cases").exits(0).out, "misuse");
    desk.run("export student --assignment cases --out given").exits(0);
    desk.write("given/pick.c", &wrong);
    says(&desk.run("check given/pick.c --assignment given").exits(1).out, "8 / 10");
    assert!(!desk.path("given/tests").exists());
    let server = Server::start(desk.command("serve --assignment cases"));
    says(&server.check("", wrong.as_bytes()).1, "8 / 10");
}

#[test]
fn a_failure_of_layout_alone_is_not_put_down_to_a_slip_in_the_sums() {
    let model = "#include <stdio.h>\nint main(void) { int a, b; printf(\"Numbers: \"); scanf(\"%d%d\", &a, &b);\nif (b) { double mean = (double)a / b; printf(\"%f\\n\", mean); } else puts(\"none\"); }";
    let wrong = edit(model, &[("Numbers: ", "Two numbers? "), ("(double)", "")]);
    for (rule, is_blamed) in [
        (r#"compare: [exact-output], cases: [{stdin: "1 0"}]"#, false),
        (r#"compare: [answer], cases: [{stdin: "1 2"}]"#, true),
    ] {
        let desk = one_rule_of("main", model, rule);
        desk.write("a.c", &wrong);
        let report = desk.run("check a.c --assignment cases").exits(1).out;
        assert_eq!(report.contains("A likely cause"), is_blamed, "{report}");
    }
}
