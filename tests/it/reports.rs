//! What a student reads.

use std::fs;

use roadtest::results::Verdict;

use crate::support::*;

fn faults() -> Vec<(&'static str, String)> {
    vec![
        ("trailing-space", numbers(&[("printf(\"\\n\");", "printf(\" \\n\");")])),
        ("wraps-round", numbers(&[(BOUNDS, "")])),
        ("fixed-36", numbers(&[("((NUM_ROWS - 2) * (NUM_COLS - 2))", "36")])),
        ("letters-skip", numbers(&[("return last + 1;", "return last + 2;")])),
        ("find-stub", with_body(NUMBERS, "FindCar", "")),
        ("find-crashes", numbers(&[(IN_FIND, "@ if (move == 'D') rowEnd = NULL;")])),
        ("misses-north-west", numbers(&[("return road[r0 - dr][c0 - dc] == EXIT;", "return 0;")])),
        ("blocked-loops", numbers(&[(BLOCKED, "while (road[r1 + dr][c1 + dc] != SPACE) { }")])),
        ("no-spaces", numbers(&[("road[r][c] = border ? WALL : SPACE;", "if (border) road[r][c] = WALL;")])),
        (
            "moves-one-cell",
            numbers(&[("while (road[r1 + dr][c1 + dc] == SPACE)", "if (road[r1 + dr][c1 + dc] == SPACE)")]),
        ),
    ]
}

#[test]
fn each_report_reads_as_it_was_approved() {
    let desk = Desk::with_class(faults());
    insta::assert_snapshot!("summary", desk.run("grade class --out out").exits(0).out);
    for (name, _) in faults() {
        insta::assert_snapshot!(name, desk.report(name));
    }
}

#[test]
fn the_sample_report_is_current() {
    let desk = Desk::new();
    let ran = desk.command("grade --out out").arg(in_project("examples/traffic-jam")).output().unwrap();
    Ran::from(ran).exits(0);
    let (report, sample) = (desk.report("erases-blocked-car"), in_project("reports/sample-report.txt"));
    if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        fs::write(&sample, &report).unwrap();
    }
    assert_eq!(fs::read_to_string(sample).unwrap(), report, "run with INSTA_UPDATE=always to renew it");
}

#[test]
fn a_failure_is_shrunk_to_the_cars_that_matter() {
    let desk =
        Desk::with_class([("long", numbers(&[(IN_FIND, "@ if (move == 'C' && road[2][2] == 3) return;")]))]);
    let results = desk.grade("");
    let failure = results.students[0].verdicts().find_map(|rule| match &rule.verdict {
        Verdict::Failed(failure) => Some(failure),
        _ => None,
    });
    // InitialiseRoad, cars A to C, and FindCar.
    assert_eq!(failure.unwrap().calls.len(), 5, "{}", desk.report("long"));
}

#[test]
fn a_repro_compiles_and_shows_the_fault() {
    let desk = Desk::with_class(faults());
    let run = |student: &str, rule: &str| desk.repro(&format!("class/{student}.c"), rule);
    let (text, ran) = run("fixed-36", "percent-cars");
    says(&text, "#define NUM_COLS 18");
    says(&text, "Expected: returned 2.500000");
    says(&ran.out, "returned 5.55556");

    let (text, ran) = run("misses-north-west", "exit-north-or-west");
    says(&text, "Expected: returned 1");
    says(&ran.out, "returned 0");

    says(&run("wraps-round", "add-outside").1.out, "#AA");
    says(&run("no-spaces", "spaces").1.out, "#??????#");
    assert!(run("trailing-space", "print-spacing").1.out.starts_with("######## \n"));
    assert_eq!(run("find-crashes", "find-horizontal-among").1.code, None, "it should die of a signal");

    desk.run("check class/fixed-36.c --repro walls").refuses("`walls` holds");
    desk.run("check class/fixed-36.c --repro wals").refuses("there is no rule `wals`");
}

#[test]
fn colour_is_for_terminals_and_adds_no_information() {
    let desk = Desk::with_class(faults());
    let plain = desk.run("check class/wraps-round.c").exits(1).out;
    let coloured = Ran::from(
        desk.command("check class/wraps-round.c")
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap(),
    )
    .out;
    assert!(coloured.contains('\x1b') && !plain.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn students_text_stays_text() {
    let prints = numbers(&[(
        "printf(\"\\n\");",
        "fwrite(\"\\xff\\0\\1\\033[2J]]></pre><script>\\n\", 1, 25, stdout);",
    )]);
    let erring = numbers(&[(IN_PERCENT, "@\n#error \x1b[2J\u{9b}2J")]);
    let desk =
        Desk::with_class([("=1+1", &prints), ("a\x1b[2J,\"b\"", &erring), ("x;@SUM(A1)\u{202e}", &erring)]);
    let ran = desk.run("grade class --out out").exits(0);
    let written = published(&desk.path("out"))
        .into_iter()
        .filter(|(name, _)| !name.starts_with("sources/"))
        .map(|(name, bytes)| name + &String::from_utf8(bytes).unwrap());
    for text in written.chain([ran.out, desk.run("check class/=1+1.c").out]) {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    says(&desk.report("=1+1"), r"\xFF\x00\x01\x1B[2J]]></pre><script>");
    let rows = csv::Reader::from_path(desk.path("out/grades.csv")).unwrap().into_records();
    let names: Vec<_> = rows.map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(names, ["'=1+1", "a_[2J,\"b\"", "x;'@SUM(A1)\u{202e}"]);
}

#[test]
fn the_rules_are_published_as_they_were_approved() {
    insta::assert_snapshot!(Desk::new().run("rules --assignment traffic-jam").exits(0).out);
}
