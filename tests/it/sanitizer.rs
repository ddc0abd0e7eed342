//! The memory checks beside AddressSanitizer, on the same mutants and the same input.

use std::{fs::File, process::Command};

use rand::RngExt;
use rayon::prelude::*;
use roadtest::{
    mutation::mutants,
    results::{Stopped, Student, Verdict},
    source::Source,
};

use crate::support::*;

/// The sanitizer alone passes a missing `return`, and an unset string that happens to be empty.
const FLAGS: &str = "-fsanitize=address -fwrapv -Werror=return-type -ftrivial-auto-var-init=pattern";
/// A pointer that lingers on the stack would hide a leak.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "hard_rss_limit_mb=400:allocator_may_return_null=1:symbolize=0"),
    ("LSAN_OPTIONS", "use_stacks=0:use_registers=0"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Found {
    Nothing,
    Leak,
    /// Of memory, or a crash.
    Misuse,
    /// It hangs, aborts or has no result to return.
    OtherStop,
}

/// `None` if it does not compile.
fn by_sanitizer(desk: &Desk, name: &str) -> Option<Found> {
    let script = format!(
        "gcc {FLAGS} -Icases class/{name}.c -o {name}.exe 2>/dev/null || exit 99; timeout 3 ./{name}.exe >/dev/null"
    );
    let mut command = Command::new("sh");
    command.args(["-c", &script]).envs(SANITIZER_OPTIONS).current_dir(desk.path(""));
    let ran = command.stdin(File::open(desk.path("cases/tests/only.in")).unwrap()).output().unwrap();
    Some(match (ran.status.code(), String::from_utf8_lossy(&ran.stderr)) {
        (Some(99), _) => return None,
        (_, said) if said.contains("ERROR: LeakSanitizer") => Found::Leak,
        (_, said)
            if said.contains("ERROR: AddressSanitizer")
                && !["stack-overflow", "FPE"].iter().any(|word| said.contains(word)) =>
        {
            Found::Misuse
        }
        (Some(0 | 1 | 255), said) if said.is_empty() => Found::Nothing,
        _ => Found::OtherStop,
    })
}

fn by_roadtest(student: &Student) -> Found {
    use Stopped::*;
    match &student.tasks[0].rules[0].verdict {
        Verdict::Passed => Found::Nothing,
        Verdict::Failed(failure) => match failure.stop {
            None => Found::Leak,
            Some(
                Overrun | Underrun | UseAfterFree | UseAfterReturn | DoubleFree | InvalidFree | Overflowed
                | NullPointer | BadAddress,
            ) => Found::Misuse,
            Some(_) => Found::OtherStop,
        },
        _ => Found::OtherStop,
    }
}

/// `SAMPLE=1` tries every mutant.
#[test]
#[ignore = "compiles each mutant with AddressSanitizer"]
fn the_checks_miss_nothing_that_the_sanitizer_finds_and_accuse_nothing_that_it_passes() {
    let (read, mut random) = (|path: &str| std::fs::read_to_string(in_project(path)).unwrap(), seeded());
    let sample = std::env::var("SAMPLE").map_or(4, |nth| nth.parse().unwrap());
    let example = |name: &str| {
        (
            name.to_owned(),
            read(&format!("examples/assignments/{name}/solution.c")),
            read(&format!("tests/drivers/{name}.c")),
        )
    };
    let ring = ("queue".into(), read("tests/solutions/queue/ring.c"), read("tests/drivers/queue.c"));
    let strings = ("queue".into(), read("tests/drivers/strings.c"), String::new());
    let (mut all, mut complaints) = (Vec::new(), String::new());
    for (name, text, driver) in
        [example("linked-list"), example("search-tree"), example("queue"), ring, strings]
    {
        let (desk, source) = (Desk::with_example(&name), Source::new(text.clone()));
        let mut line = |_| {
            format!("{} {}\n", b"aaaaaddfkrc"[random.random_range(0..11)] as char, random.random_range(0..20))
        };
        desk.write("cases/tests/only.in", (0..80).map(&mut line).collect::<String>());
        desk.write("cases/solution.c", text + &driver);
        desk.write(
            "cases/assignment.yaml",
            "{format: 1, title: T, file: a.c, model: solution.c, tests: tests, marks: 1, tasks: [{id: t, title: t, marks: 1,
              function: main, rules: [{id: only, title: t, marks: 1, tests: only, compare: [leaks]}]}]}",
        );
        let mutants = mutants(&source, source.functions().iter().map(|function| source.name(function)));
        // An unset variable holds other junk in each tool.
        let mutants = mutants.into_iter().filter(|mutant| !mutant.change.starts_with("`= ")).step_by(sample);
        let mutants: Vec<_> = mutants.enumerate().map(|(nth, mutant)| (format!("m{nth}"), mutant)).collect();
        mutants
            .iter()
            .for_each(|(name, mutant)| desk.write(&format!("class/{name}.c"), mutant.text.clone() + &driver));
        let theirs: Vec<_> = mutants.par_iter().map(|(name, _)| by_sanitizer(&desk, name)).collect();
        let results = desk.grade("--assignment cases");
        for ((id, mutant), theirs) in
            mutants.iter().zip(theirs).filter_map(|(mutant, theirs)| Some((mutant, theirs?)))
        {
            let ours = by_roadtest(student(&results, id));
            let is_missed = matches!(
                (theirs, ours),
                (Found::Misuse, Found::Nothing | Found::Leak) | (Found::Leak, Found::Nothing)
            );
            if is_missed || matches!((theirs, ours), (Found::Nothing, Found::Misuse | Found::Leak)) {
                complaints += &format!(
                    "--- {name}, line {}, {}: {theirs:?} and {ours:?}\n{}",
                    mutant.line,
                    mutant.change,
                    desk.report(id)
                );
            }
            all.push(format!("{theirs:?} there, {ours:?} here"));
        }
    }
    let tally = itertools::Itertools::counts(all.iter().map(String::as_str));
    println!("{tally:#?}");
    assert!(complaints.is_empty(), "{complaints}");
    assert!(
        ["Misuse there, Misuse here", "Nothing there, Nothing here"]
            .iter()
            .all(|kind| tally.contains_key(kind))
    );
}
