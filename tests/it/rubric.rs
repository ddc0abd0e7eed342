//! An instructor's own copy of the cases.

use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::with_class([("wraps", numbers(&[(BOUNDS, "")]))]);
    desk.copy_cases("traffic-jam");
    desk
}

#[test]
fn a_mistake_refuses_with_its_file_and_line() {
    let mistakes = [
        ("assignment.yaml", "format: 1", "format: 9", "reads format 1, not 9"),
        ("assignment.yaml", "marks: 70", "marks: 71", "the tasks add up to 70"),
        ("assignment.yaml", "engine: traffic-jam", "engine: chess", "unknown engine `chess`"),
        ("assignment.yaml", "size: 8x8", "size: 2x900", "4 to 64"),
        ("assignment.yaml", "rules: add-car.yaml", "rules: add.yaml", "there is no file"),
        ("add-car.yaml", "inputs: add-touching", "input: add-touching", "`input`"),
        ("add-car.yaml", "inputs: add-touching", "inputs: add-near", "unknown inputs `add-near`"),
        ("add-car.yaml", "id: add-wall", "id:  add-overlap", "already in use"),
        ("add-car.yaml", "generate: 80", "generate: 80000", "at most 2000"),
        ("add-car.yaml", "AddCar(3, 2, 3)", "AddCar(3, 2, 1)", "at least 2 cells long"),
        ("add-car.yaml", "AddCar(3, 2, 3)", "AddCar(3, 2, -3)", "it would fit add-vertical"),
        ("add-car.yaml", "AddCar(3, 2, 3)", "AddCar(3, 2, 30", "is not a call"),
        ("find-car.yaml", "AddCar(3, 1, 2); FindCar(A)", "FindCar(Q)", "there is no car Q"),
        ("initialise-road.yaml", "InitialiseRoad(W, 2)", "InitialiseRoad(W, 0)", "never in a corner"),
        ("percent-used.yaml", "returns: 16.666667", "returns: 16.7", "the reference gives 16.666667"),
        ("move-car.yaml", "size: 7x18", "size: 9x18", "would never run"),
    ];
    for (file, old, new, message) in mistakes {
        let (desk, file) = (desk(), format!("cases/{file}"));
        desk.edit(&file, &[(old, new)]);
        let said = desk.run("grade class --assignment cases").exits(2).err;
        says(&said, &format!("{file}:{}:", line_of(&desk.read(&file), new)));
        says(&said, message);
        assert!(!desk.path("reports").exists());
    }
}

#[test]
fn edited_marks_are_used_however_the_files_are_saved() {
    let desk = desk();
    let before = desk.grade("").run.cases_hash;
    desk.edit(
        "cases/assignment.yaml",
        &[("marks: 70", "marks: 72"), ("AddCar, marks: 10", "AddCar, marks: 12")],
    );
    desk.edit(
        "cases/add-car.yaml",
        &[("outside the grid is not added\n  marks: 1", "outside the grid is not added\n  marks: 3")],
    );
    let windows = format!("\u{feff}{}", desk.read("cases/add-car.yaml").replace('\n', "\r\n"));
    desk.write("cases/add-car.yaml", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let results = desk.grade("--assignment cases");
    assert_eq!(marks(&results.students[0]), [10.0, 10.0, 10.0, 9.0, 10.0, 10.0, 9.52]);
    assert_ne!(results.run.cases_hash, before);
}

#[test]
fn a_hidden_rule_counts_and_shows_a_student_only_its_name_and_mark() {
    let desk = desk();
    desk.edit("cases/add-car.yaml", &[("inputs: add-outside", "@\n  hidden: true")]);
    desk.edit("cases/assignment.yaml", &[("format: 1", "@\nprivate_seed: 424242")]);
    assert_eq!(marks(&desk.grade("--assignment cases --seed 31337").students[0])[3], 9.0);
    let check = |options: &str| desk.run(&format!("check class/wraps.c --assignment cases {options}"));
    for view in
        [desk.report("wraps"), check("").exits(1).out, check("--format json --seed 31337").exits(1).out]
    {
        says(&view, "add-outside");
        assert!(
            !["AddCar(road", "###", "424242", "31337", "--repro"].iter().any(|secret| view.contains(secret)),
            "{view}"
        );
    }
    check("--repro add-outside").refuses("hidden case");
    says(&check("--show-hidden").out, "AddCar(road, 1, 9, 2)");
    says(&desk.read("out/results.json"), "AddCar(road, 1, 9, 2)");
}

#[test]
fn a_hidden_case_of_a_visible_rule_is_not_shown() {
    let desk = desk();
    desk.write(
        "class/wraps.c",
        numbers(&[(IN_ADD, "@ if (row == 7 * 11) { printf(\"row %d\", row); road[1][1] = 1; }")]),
    );
    desk.edit("cases/add-car.yaml", &[("AddCar(-2, 3, -2)", "AddCar(77, 3, 2)\n      hidden: true")]);
    assert_eq!(broken_rules(&desk.grade("--assignment cases").students[0]), ["add-outside"]);
    says(&desk.report("wraps"), "on a hidden case");
    assert!(!desk.report("wraps").contains("77"));
}
