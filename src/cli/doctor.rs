//! `roadtest doctor`

use anyhow::Result;

use super::{
    Exit, print,
    setup::{self, DEFAULT_SEED},
};
use crate::{
    domain::printable,
    grader::Grader,
    intake::Found,
    results::{Student, Verdict},
    rubric::{Folder, Rubric},
    sandbox::{self, Confinement},
};

/// The samples hold one function each: the binary ships no solution.
const CORRECT: &str = "#include <stdio.h>
void InitialiseRoad(int road[8][8], char side, int pos)
{
    for (int cell = 0; cell < 64; cell++) road[cell / 8][cell % 8] = -1;
}";
const CRASHING: &str = "void InitialiseRoad(int road[8][8], char side, int pos)
{
    *(volatile int *)0 = pos;
}";
const ASSIGNMENT: &str = "built-in:traffic-jam";
/// The one rule that the correct sample is correct for.
const RULE: &str = "walls";

pub fn run() -> Result<Exit> {
    let mut healthy = true;
    let mut line = |what: &str, outcome: Result<String, String>| {
        healthy &= outcome.is_ok();
        let (word, detail) = outcome.map_or_else(|why| ("FAIL", why), |detail| ("ok", detail));
        print(&format!("{word:5} {what:16} {}\n", printable(&detail)))
    };
    let protections = sandbox::protections();
    let grader = setup::grader(
        Rubric::load(&Folder::named(ASSIGNMENT.as_ref())?)?,
        DEFAULT_SEED,
        Confinement::either(protections.iter().all(|each| each.missing.is_none())),
    );
    line(
        "compiler",
        grader
            .as_ref()
            .map(|grader| grader.tools.toolchain.name.clone())
            .map_err(|error| format!("{error:#}")),
    )?;
    for protection in protections {
        let refusal = |why| format!("not available, so `grade` refuses to run: {why}");
        line(
            protection.name,
            protection.missing.map(refusal).map_or(Ok(format!("guards {}", protection.guards)), Err),
        )?;
    }
    let addresses = if sandbox::fix_addresses_of_children() {
        "are the same in every run"
    } else {
        "of a submission's own memory are the same in every run. The C library's are random, as the call `personality` is refused"
    };
    line("addresses", Ok(addresses.into()))?;
    if let Ok(grader) = grader {
        line(
            "correct sample",
            sample(&grader, CORRECT, "earns its rule", |verdict| matches!(verdict, Verdict::Passed)),
        )?;
        let caught = |verdict: &Verdict| matches!(verdict, Verdict::Failed(failure) if failure.stop == Some(crate::results::Stopped::NullPointer) && failure.at.line == Some(3));
        line("crashing sample", sample(&grader, CRASHING, "is caught, at its line", caught))?;
    }
    Ok(if healthy { Exit::Done } else { Exit::Error })
}

fn sample(
    grader: &Grader,
    text: &str,
    success: &str,
    expected: impl Fn(&Verdict) -> bool,
) -> Result<String, String> {
    let student: Student = grader.grade("", Found::of("sample.c", text.into())).student;
    match student.verdicts().find(|rule| rule.id == RULE) {
        Some(rule) if expected(&rule.verdict) => Ok(success.into()),
        _ => Err(student
            .errors
            .first()
            .map(|error| error.message.clone())
            .or(student.reason.clone())
            .unwrap_or("got the wrong verdict".into())),
    }
}
