//! `roadtest check`

mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Exit, ink, print,
    setup::{self, Cases},
};
use crate::{
    grader::{Graded, Grader},
    intake::{Found, decode},
    project::{self, NoChoice},
    report::{self, Story},
    results::{Results, Run, Status, Student, Verdict},
    rubric::{MAIN_FILE, Rubric},
    source::Source,
};

/// Mark your C file and the others that it needs, and show what to fix
///
/// Exits with 0 for full marks, 1 if marks are lost or undecided, and 2 for an error.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest check                              the C file in this folder
  roadtest check --watch --task 4             one task, at every save
  roadtest check --repro add-wall > repro.c   a program to debug")]
pub struct Arguments {
    /// [default: the one in the current folder]
    file: Option<PathBuf>,
    #[command(flatten)]
    cases: Cases,
    /// Show only this task: its number, its id or its title
    #[arg(long, value_name = "N")]
    task: Option<String>,
    /// Check again whenever the file is saved
    #[arg(long, conflicts_with_all = ["format", "repro"])]
    watch: bool,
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
    Junit,
}

/// Where the files to check are.
struct Work {
    path: PathBuf,
    is_named: bool,
}

impl Work {
    /// A file that was found by looking round may need others from anywhere below the current folder.
    fn read(&self) -> Result<Found> {
        let (near, name) = (Found::single(&self.path)?, self.path.to_string_lossy());
        if self.is_named {
            return Ok(near);
        }
        let includes = Source::new(decode(&near.candidates[0].bytes)).includes().any(|each| each.is_quoted());
        let all = includes.then(|| Found::in_folder(".".as_ref(), true).led_by(&name));
        Ok(all.filter(|all| !all.candidates.is_empty()).unwrap_or(near))
    }
}

struct Checker {
    grader: Grader,
    /// As the user may see it.
    run: Run,
    task: Option<usize>,
    show_hidden: bool,
    command: String,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut cases = arguments.cases.clone();
    if cases.assignment.is_none() && Path::new(MAIN_FILE).exists() {
        cases.assignment = Some(".".into());
    }
    let found = arguments.file.as_deref().map_or_else(look_around, named)?;
    let folder = cases.folder([found.clone()].into_iter())?;
    let rubric = Rubric::load(&folder)?;
    super::tell("cases", &folder.describe());
    let grader = setup::grader(rubric, cases.seed(), setup::confinement_for_own_code())?;
    let path = arguments.file.clone().map_or_else(|| likeliest(found.clone(), &grader), Ok)?;
    let run =
        if arguments.show_hidden { grader.run() } else { setup::run_for_students(grader.run(), &grader) };
    let view = if arguments.show_hidden { " --show-hidden" } else { "" };
    let checker = Checker {
        task: arguments.task.as_deref().map(|wanted| task(&run, wanted)).transpose()?,
        command: format!(
            "roadtest check {}{}{view}",
            report::quoted(&path.to_string_lossy()),
            arguments.cases.options(&run)
        ),
        show_hidden: arguments.show_hidden,
        grader,
        run,
    };
    let work = Work { path, is_named: arguments.file.is_some() };
    if arguments.watch {
        return watch::watch(&checker, &work);
    }

    let (run, student, graded) = checker.check(if work.is_named { found } else { work.read()? });
    let exit = match student.total {
        None if student.status != Status::Undecided => Exit::Error,
        None => Exit::Unmet,
        Some(_) if student.verdicts().all(|rule| rule.verdict.holds()) => Exit::Done,
        Some(_) => Exit::Unmet,
    };
    print(&match (&arguments.repro, arguments.format) {
        (None, Format::Json) => report::json(&Results::of_one(run, student))?,
        _ if matches!(exit, Exit::Error) => bail!(student.reason.unwrap_or_default()),
        (Some(rule), _) => {
            return print(&repro(&checker.grader, &graded, &student, rule)?).map(|()| Exit::Done);
        }
        (None, Format::Junit) => {
            report::junit(&run, &student, &Story::new(&run, &student, &checker.command))?
        }
        (None, Format::Text) => checker.text(&run, &student),
    })?;
    // Freeing thousands of scenarios one by one would be a twentieth of the run.
    std::mem::forget(checker.grader.suite);
    Ok(exit)
}

impl Checker {
    /// Every task is marked even if one is shown, as the others can tell how to read it.
    fn check(&self, found: Found) -> (Run, Student, Graded) {
        let (mut run, graded) = (self.run.clone(), self.grader.grade("", found));
        let mut student =
            if self.show_hidden { graded.student.clone() } else { graded.student.without_secrets() };
        if let Some(task) = self.task {
            run.narrow(&mut student, task);
        }
        (run, student, graded)
    }

    fn text(&self, run: &Run, student: &Student) -> String {
        report::text(&Story::new(run, student, &self.command), ink())
    }
}

fn named(path: &Path) -> Result<Found> {
    ensure!(path.exists(), "there is no file {}", path.display());
    ensure!(
        !path.is_dir(),
        "{} is a folder. Name the C file in it, or use `roadtest grade` for a class.",
        path.display()
    );
    Found::single(path)
}

/// Visual Studio keeps the file one folder below its solution.
fn look_around() -> Result<Found> {
    let mut searches =
        [false, true].into_iter().map(|at_any_depth| Found::in_folder(".".as_ref(), at_any_depth));
    let found = searches.find(Found::has_c);
    found.context("no C file was found in this folder. Name it, as in `roadtest check project.c`, or start one with `roadtest init`.")
}

fn likeliest(found: Found, grader: &Grader) -> Result<PathBuf> {
    match project::choose(found, grader.suite.assignment.interface(), &grader.suite.rubric.course) {
        Ok(chosen) => {
            let name = chosen.project.listing.name;
            if !chosen.passed_over.is_empty() {
                super::tell("note", &format!("checking {name}, and not {}", chosen.passed_over.join(" or ")));
            }
            Ok(name.into())
        }
        Err(NoChoice::Ambiguous(names)) => {
            bail!("it could be {}. Name the one to check.", names.join(" or "))
        }
        Err(NoChoice::Problem(problem)) => bail!("{} {}", problem.name, problem.why),
        Err(NoChoice::NoFile(_)) => bail!("no C file was found in this folder"),
    }
}

fn task(run: &Run, wanted: &str) -> Result<usize> {
    let names = |at: usize| [(at + 1).to_string(), run.tasks[at].id.clone(), run.tasks[at].title.clone()];
    let found =
        (0..run.tasks.len()).find(|at| names(*at).iter().any(|name| name.eq_ignore_ascii_case(wanted)));
    found.with_context(|| {
        let known: Vec<_> =
            run.tasks.iter().zip(1..).map(|(task, number)| format!("{number} ({})", task.title)).collect();
        format!("there is no task `{wanted}`. The tasks are {}.", known.join(", "))
    })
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
        Some(Verdict::Undecided(_)) => {
            bail!("`{rule}` is not known to fail, as it could not be judged")
        }
        Some(Verdict::Blocked { by }) => bail!("`{rule}` only counts once `{by}` holds. Try --repro {by}"),
        Some(_) => bail!("`{rule}` could not be tried. Run `roadtest check` without --repro to see why."),
    };
    graded.repro(&grader.suite, rule, &report::repro_comment(rule, failure))
}
