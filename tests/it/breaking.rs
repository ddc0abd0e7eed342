//! Breaking more never earns more, and one fault is charged once.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use roadtest::{
    mutation::mutants,
    results::{Results, Status},
    source::Source,
};

use crate::support::*;

const PAIRS: usize = 16;
const STOPS: [&str; 4] = ["*(volatile int *)0 = 0;", "exit(0);", "abort();", "for (;;) {}"];

const STACK: &str = "#include <stdio.h>
int items[8], count;
void start(void) { count = 0; }
int push(int item) { if (count == 8) { return 0; } items[count] = item; count++; return 1; }
int top(void) { int at = count - 1; if (at < 0) { return -1; } return items[at]; }
int sum(void) { int total = 0; for (int i = 0; i < count; i++) { total += items[i]; } return total; }
";

fn stack_desk() -> Desk {
    let task = |name: &str, inputs: &str| {
        let rule = |id, times| {
            format!(
                "{{id: {name}-{id}, title: t, marks: 1, generate: 12, {inputs}
                  before: [{{call: start}}, {{call: push, times: {times}, inputs: {{item: 1..9}}}}]}}"
            )
        };
        format!(
            "{{id: {name}, title: {name}, marks: 2, function: {name}, rules: [{}, {}]}}",
            rule("few", "0..2"),
            rule("many", "1..8")
        )
    };
    let desk = Desk::new();
    desk.write("cases/model.c", STACK);
    let tasks = [task("push", "inputs: {item: 1..9},"), task("top", ""), task("sum", "")].join(", ");
    desk.write(
        "cases/assignment.yaml",
        format!("{{format: 1, title: T, file: a.c, model: model.c, marks: 6, tasks: [{tasks}]}}"),
    );
    desk
}

/// Adds a stop to one of these functions, at the start of a block and perhaps under a condition.
fn with_a_stop(
    text: &str,
    functions: &[(&'static str, &[&str])],
    random: &mut ChaCha8Rng,
) -> (String, &'static str) {
    let source = Source::new(text.into());
    let (name, conditions) = functions.choose(random).unwrap();
    let function = source.function(name).unwrap();
    let blocks: Vec<_> = (function.body..function.tokens.end).filter(|at| source.at(*at) == "{").collect();
    let block = *blocks.choose(random).unwrap();
    let (before, after) = text.split_at(source.span(&(block..block + 1)).end);
    let (condition, stop) = (conditions.choose(random).unwrap(), STOPS.choose(random).unwrap());
    (format!("#include <stdlib.h>\n{before} if ({condition}) {{ {stop} }} {after}"), name)
}

/// Marks mutants with and without a stop, and the correct file with one. Returns where that had each.
fn no_stop_raises_a_mark(
    desk: &Desk,
    options: &str,
    correct: &str,
    functions: &[(&'static str, &[&str])],
) -> (Results, Vec<&'static str>) {
    let mut random = seeded();
    let source = Source::new(correct.into());
    let all = mutants(&source, functions.iter().map(|(name, _)| *name));
    let mut stopped = Vec::new();
    for n in 0..PAIRS {
        let mutant = &all.choose(&mut random).unwrap().text;
        desk.write(&format!("class/mutant{n}.c"), mutant);
        desk.write(&format!("class/worse{n}.c"), with_a_stop(mutant, functions, &mut random).0);
        let (text, function) = with_a_stop(correct, functions, &mut random);
        desk.write(&format!("class/stops{n}.c"), text);
        stopped.push(function);
    }
    let results = desk.grade(options);
    let mut lowered = 0;
    for n in 0..PAIRS {
        let [mutant, worse] = ["mutant", "worse"].map(|kind| student(&results, &format!("{kind}{n}")));
        assert!(mutant.total.is_some() && worse.total.is_some(), "{}", desk.report(&worse.student));
        assert!(
            marks(worse).iter().zip(marks(mutant)).all(|(worse, mutant)| *worse <= mutant),
            "{}{}{}",
            desk.read(&format!("class/worse{n}.c")),
            desk.report(&mutant.student),
            desk.report(&worse.student)
        );
        lowered += usize::from(worse.total < mutant.total);
    }
    assert!(lowered >= PAIRS / 8, "the stops are seldom reached");
    (results, stopped)
}

/// The correct file with a stop loses marks in no function's task but that one's.
fn each_stop_is_charged_once(desk: &Desk, results: &Results, stopped: &[&str]) {
    for (n, function) in stopped.iter().enumerate() {
        let row = student(results, &format!("stops{n}"));
        assert_eq!(row.status, Status::Marked);
        for (task, earned) in results.run.tasks.iter().zip(&row.tasks) {
            assert!(
                earned.marks == task.marks || task.title == *function || !task.sizes.is_empty(),
                "{}{}",
                desk.read(&format!("class/stops{n}.c")),
                desk.report(&row.student)
            );
        }
    }
}

#[test]
fn a_stop_added_to_traffic_jam_raises_no_mark_and_costs_only_its_own_function() {
    let functions: [(_, &[_]); 6] = [
        ("InitialiseRoad", &["1", "side == 'N'", "pos > 3"]),
        ("PrintRoad", &["1", "road[1][1]"]),
        ("PercentUsed", &["1", "road[2][2] > 1"]),
        ("AddCar", &["1", "size < 0", "road[1][1]", "row == col"]),
        ("FindCar", &["1", "move > 'B'"]),
        ("MoveCar", &["1", "r0 == r1", "road[r0][c0] > 2"]),
    ];
    let desk = Desk::new();
    let (results, stopped) = no_stop_raises_a_mark(&desk, "", NUMBERS, &functions);
    each_stop_is_charged_once(&desk, &results, &stopped);
}

#[test]
fn a_stop_added_among_functions_that_share_globals_raises_no_mark() {
    let conditions: &[_] = &["1", "count > 0", "count == 3", "items[0] > 6"];
    let functions = ["push", "top", "sum"].map(|name| (name, conditions));
    no_stop_raises_a_mark(&stack_desk(), "--assignment cases", STACK, &functions);
}

#[test]
fn a_rule_is_not_earned_on_the_scenarios_whose_set_up_survives() {
    let bottom = edit(STACK, &[("items[at]", "items[0]")]);
    let desk = stack_desk();
    desk.write("class/wrong.c", &bottom);
    desk.write(
        "class/worse.c",
        edit(&bottom, &[("items[count] = item;", "if (count) *(volatile int *)0 = 0; @")]),
    );
    let results = desk.grade("--assignment cases");
    assert_eq!(marks(student(&results, "wrong")), [2.0, 0.0, 2.0]);
    assert_eq!(marks(student(&results, "worse"))[..2], [0.0, 0.0]);
}
