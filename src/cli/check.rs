//! `roadtest check`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::{
    Exit, ink, print,
    setup::{self, Cases},
    tell,
};
use crate::{
    grader::{Graded, Grader},
    intake::Found,
    model::printable,
    report::{self, Story},
    results::{Results, Student, Verdict},
};

/// Mark one C file, and show what to fix
///
/// Exits with 0 for full marks, 1 if marks are lost and 2 for an error.
#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    #[command(flatten)]
    cases: Cases,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print a complete C program that shows why this rule fails, to run in a debugger
    #[arg(long, value_name = "RULE", conflicts_with = "format")]
    repro: Option<String>,
    /// The instructor's view: also show the failures of hidden cases
    #[arg(long)]
    show_hidden: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let path = &arguments.file;
    ensure!(path.exists(), "there is no file {}", path.display());
    ensure!(
        !path.is_dir(),
        "{} is a folder. Name the C file in it, or use `roadtest grade` for a class.",
        path.display()
    );
    let found = Found::single(path)?;
    let folder = arguments.cases.folder([found.clone()].into_iter())?;
    let missing = setup::missing_protections();
    if let Some(missing) = &missing {
        tell(
            "note",
            &format!(
                "this system lacks {missing}, so the file runs unconfined. Check only code that you trust."
            ),
        );
    }
    let grader = setup::grader(&folder, arguments.cases.seed(), missing.is_none())?;
    let graded = grader.grade("", found);
    let (run, student) = match arguments.show_hidden {
        true => (grader.run(), graded.student.clone()),
        false => (setup::run_for_students(&grader), graded.student.without_secrets()),
    };
    let exit = match student.total {
        None => Exit::Error,
        Some(_) if student.verdicts().all(|rule| matches!(rule.verdict, Verdict::Passed)) => Exit::Done,
        Some(_) => Exit::Unmet,
    };
    match (&arguments.repro, arguments.format) {
        (None, Format::Json) => print(&report::json(&Results::of_one(run, student))?)?,
        _ if student.total.is_none() => bail!(student.reason.unwrap_or_default()),
        (Some(rule), _) => return print(&repro(&grader, &graded, &student, rule)?).map(|()| Exit::Done),
        (None, Format::Text) => {
            let view = if arguments.show_hidden { " --show-hidden" } else { "" };
            let command = format!(
                "roadtest check {}{}{view}",
                setup::quoted(&path.to_string_lossy()),
                arguments.cases.options(&run)
            );
            print(&report::text(&Story::new(&run, &student, &command), ink()))?;
        }
    }
    // Freeing thousands of scenarios one by one would be a twentieth of the run.
    std::mem::forget(grader.suite);
    Ok(exit)
}

/// `student` is the view that the user is allowed.
fn repro(grader: &Grader, graded: &Graded, student: &Student, rule: &str) -> Result<String> {
    let verdicts: Vec<_> =
        student.verdicts().filter(|found| found.id == rule).map(|found| &found.verdict).collect();
    ensure!(!verdicts.is_empty(), "there is no rule `{rule}`. A report names the rule under each mistake.");
    let failure = match verdicts.into_iter().find(|verdict| !matches!(verdict, Verdict::Passed)) {
        Some(Verdict::Failed(failure)) => failure,
        None => bail!("`{rule}` holds, so there is nothing to reproduce"),
        Some(Verdict::FailedHidden) => bail!("`{rule}` fails on a hidden case, which cannot be shown"),
        Some(Verdict::FailedInSource { .. }) => {
            bail!("`{rule}` is about the text of your file, so there is nothing to run")
        }
        Some(Verdict::Blocked { by }) => bail!("`{rule}` only counts once `{by}` holds. Try --repro {by}"),
        Some(_) => bail!("`{rule}` could not be tried. Run `roadtest check` without --repro to see why."),
    };
    let (source, explained) =
        graded.source.as_ref().zip(graded.explained.as_ref()).context("the file was not marked")?;
    let program = explained.repro(&grader.suite, source, rule, &report::repro_comment(rule, failure))?;
    // It is the student's text, and may be going to somebody else's terminal.
    let safe = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    Ok(program.context("no example was kept")?.replace('\x0c', " ").lines().map(safe).collect())
}
