//! `roadtest audit`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use itertools::Itertools;
use similar::TextDiff;

use super::{
    Exit, print,
    setup::{self, DEFAULT_SEED},
};
use crate::{
    audit::Lab,
    grader::Grader,
    intake::{Found, MAX_FILE_MB, decode, read_file},
    marking::READS_OUTSIDE,
    model::printable,
    results::Student,
    rubric::{Answers, Folder, Rubric},
    source::Source,
};

/// Measure an assignment's cases before students see them
///
/// Exits with 0 if every check passes, 1 if one fails and 2 for an error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  roadtest audit my-assignment\n  roadtest audit traffic-jam --solution mine.c"
)]
pub struct Arguments {
    /// A folder, or a built-in assignment
    #[arg(default_value = ".")]
    assignment: PathBuf,
    /// The correct solution to mutate [default: the assignment's model]
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// The share of mutants that must lose marks. Some always survive, as they change nothing
    #[arg(long, value_name = "PERCENT", default_value_t = 80)]
    at_least: usize,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let rubric = Rubric::load(&Folder::named(&arguments.assignment)?)?;
    let solution = match (&arguments.solution, &rubric.answers.value) {
        (Some(path), _) => decode(&read_file(path, MAX_FILE_MB)?),
        (None, Answers::Model { text, .. }) => text.clone(),
        _ => bail!("this assignment has no model solution. Give a correct one with --solution FILE."),
    };
    let has_model = matches!(rubric.answers.value, Answers::Model { .. });
    let grader = setup::grader(rubric, DEFAULT_SEED, setup::confinement_for_own_code())?;
    let mut is_sound = true;
    let mut check = |claim: &str, faults: Vec<String>| {
        is_sound &= faults.is_empty();
        let word = if faults.is_empty() { "ok" } else { "FAIL" };
        print(&faults.iter().fold(format!("{word:5} {claim}\n"), |text, fault| {
            format!("{text}        {}\n", printable(fault))
        }))
    };

    let marked = mark(&grader, &solution)?;
    let broken = rules(&grader, &marked, false).map(|rule| format!("It breaks {rule}."));
    let errors =
        marked.errors.iter().map(|error| format!("Line {}: {}", error.line.unwrap_or(1), error.message));
    let faults: Vec<_> = errors.chain(broken).collect();
    let is_correct = faults.is_empty();
    check("The solution gets full marks.", faults)?;
    let strays = marked.notes.iter().filter(|note| note.message.ends_with(READS_OUTSIDE));
    check(
        "It stays inside its buffers.",
        strays.map(|note| format!("Line {}: {}", note.line.unwrap_or(1), note.message)).collect(),
    )?;
    if has_model {
        // Loading an assignment refuses any other model.
        print("ok    The model gives the same answers in another order and other surroundings.\n")?;
    }
    let earned = match grader.suite.template() {
        "" => vec!["There is no `template`.".into()],
        starter => rules(&grader, &mark(&grader, starter)?, true)
            .map(|rule| format!("It earns {rule}. Give that rule `requires`, or other inputs."))
            .collect(),
    };
    check("The template scores 0.", earned)?;
    if !is_correct {
        return Ok(Exit::Unmet);
    }

    let lab = Lab { suites: std::slice::from_ref(&grader.suite), machinery: &grader.machinery };
    let progress = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    let source = Source::new(solution.clone());
    let source = grader.machinery.with_launcher(|launcher| grader.machinery.resolved(&source, launcher))?;
    let mutants = lab.mutate(&source, 1, |count| {
        progress.set_length(count as u64);
        progress.inc(1);
    })?;
    drop(progress);
    let survivors: Vec<_> =
        mutants.iter().filter(|(_, marks)| lab.is_full(&marks[0])).map(|(mutant, _)| mutant).collect();
    let (caught, all) = (mutants.len() - survivors.len(), mutants.len());
    let percent = (caught * 100).checked_div(all).unwrap_or(0);
    let too_few =
        (percent < arguments.at_least).then(|| format!("That is fewer than {}%.", arguments.at_least));
    check(&format!("{caught} of {all} mutants lose marks ({percent}%)."), too_few.into_iter().collect())?;
    if !survivors.is_empty() {
        print(
            "\nThese keep full marks. Each either changes nothing that your handout asks for, or needs a case.\n",
        )?;
    }
    for mutant in survivors {
        let diff = TextDiff::from_lines(&solution, &mutant.text);
        let lines = diff.iter_all_changes().filter(|line| line.tag() != similar::ChangeTag::Equal);
        let squeezed = |text: &str| printable(&text.split_whitespace().join(" "));
        let lines: String =
            lines.map(|line| format!("  {} {}\n", line.tag(), squeezed(line.value()))).collect();
        print(&format!("\n{}, line {}\n{lines}", mutant.function, mutant.line))?;
    }
    Ok(if is_sound { Exit::Done } else { Exit::Unmet })
}

fn mark(grader: &Grader, text: &str) -> Result<Student> {
    let student = grader.grade("", Found::of("solution.c", text.into())).student;
    student.total.with_context(|| student.reason.clone().unwrap_or_default()).map(|_| student)
}

/// The rules about behaviour that hold, or that do not.
fn rules<'a>(grader: &'a Grader, student: &'a Student, holding: bool) -> impl Iterator<Item = String> + 'a {
    let tasks =
        grader.suite.rubric.tasks.iter().zip(&student.tasks).filter(|(task, _)| !task.rules.is_empty());
    tasks.flat_map(move |(task, earned)| {
        earned
            .rules
            .iter()
            .filter(move |rule| rule.verdict.holds() == holding)
            .map(move |rule| format!("`{}` in {}", rule.id, task.id))
    })
}
