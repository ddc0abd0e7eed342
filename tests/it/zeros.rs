//! A zero needs proof. What cannot be read gets a blank and its cause.

use roadtest::results::Status;

use crate::support::*;

#[test]
fn a_file_that_says_nothing_of_its_author_gets_a_blank_with_the_cause() {
    let escaped =
        NUMBERS.replace('\\', "\\\\").replace('{', "\\{").replace('}', "\\}").replace('\n', "\\par\n");
    let files = [
        ("rich", format!("{{\\rtf1\\ansi\\deff0 {escaped}}}"), Status::Unreadable, "rich text"),
        (
            "page",
            format!("<!DOCTYPE html>\n<html><pre>{}</pre></html>", NUMBERS.replace('<', "&lt;")),
            Status::Unreadable,
            "web page",
        ),
        (
            "other",
            "int Area(int side) { return side * side; }".into(),
            Status::WrongFile,
            "none of this assignment's functions",
        ),
        ("headless", numbers(&[(SIZES, "#include \"sizes.h\"")]), Status::Undecided, "sizes.h"),
    ];
    let desk = Desk::with_class(files.iter().map(|(name, text, ..)| (name, text)));
    desk.write("class/rush.c", STEPWISE);
    let results = desk.grade("--assignment traffic-jam");
    for (name, _, status, cause) in files {
        let row = student(&results, name);
        assert_eq!((row.status, row.total), (status, None), "{}", desk.report(name));
        says(&desk.report(name), cause);
        assert!(!row.review.is_empty());
    }
    says(&desk.report("rush"), "looks like work on rush-hour");
}

#[test]
fn what_comes_before_an_open_comment_is_marked_and_not_praised() {
    let desk = Desk::with_class([
        ("at-the-end", format!("{NUMBERS}\n/* to do")),
        ("in-main", numbers(&[("    char move;", "@ /* the car to move")])),
        ("broken-main", numbers(&[("    char move;", "    char move")])),
    ]);
    for row in &desk.grade("").students {
        assert_eq!(
            (row.status, total(row)),
            (Status::PartlyCompiled, Some(70.0)),
            "{}",
            desk.report(&row.student)
        );
        assert!(!desk.report(&row.student).contains("Well done"));
    }
}

#[test]
fn a_comment_that_only_a_later_one_closes_hides_no_finished_function() {
    let open = numbers(&[("void FindCar(", "/* Finds both ends.\n@")]);
    let aside = numbers(&[("void FindCar(", "/* It does not work yet.\n@"), ("int MoveCar(", "*/\n@")]);
    let desk = Desk::with_class([("open", &open), ("aside", &aside)]);
    let results = desk.grade("");
    assert_eq!(total(student(&results, "open")), Some(70.0));
    assert_eq!(student(&results, "open").errors[0].at.line, Some(line_of(&open, "Finds both")));
    says(&desk.report("aside"), "FindCar is missing");
}

#[test]
fn an_error_that_makes_the_compiler_give_up_costs_only_its_function() {
    let twice = "@ int total; int total[NUM_ROWS][NUM_COLS]; total[0][0] = 1;";
    let desk = Desk::with_class([("twice", numbers(&[(IN_PERCENT, twice)]))]);
    let results = desk.grade("");
    let row = student(&results, "twice");
    assert_eq!(row.status, Status::PartlyCompiled);
    assert_eq!(marks(row)[..6], [10.0, 10.0, 0.0, 10.0, 10.0, 10.0]);
}
