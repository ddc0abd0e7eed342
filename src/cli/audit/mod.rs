//! `roadtest audit`

mod fix;
mod survivors;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use self::survivors::Findings;
use super::{
    Exit, print, progress,
    setup::{self, DEFAULT_SEED},
};
use crate::{
    domain::printable,
    grader::{Graded, Grader},
    intake::{Candidate, Found, MAX_FILE_MB, read_file},
    marking::READS_OUTSIDE,
    project::{Project, Role, file_name},
    results::{Remark, Student},
    rubric::{Answers, Folder, Inspection, Rubric},
    search::Mutants,
};

/// Measure an assignment's cases before students see them
///
/// Exits with 0 if every check passes, 1 if one fails and 2 for an error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  roadtest audit my-assignment\n  roadtest audit my-assignment --fix\n  roadtest audit traffic-jam --solution mine.c"
)]
pub struct Arguments {
    /// A folder, or a built-in assignment
    #[arg(default_value = ".")]
    assignment: PathBuf,
    /// The correct solution to mutate. Give it once for each of its files [default: the assignment's model]
    #[arg(long, value_name = "FILE")]
    solution: Vec<PathBuf>,
    /// The share of mutants that must lose marks. Those that seem to change nothing do not count
    #[arg(long, value_name = "PERCENT", default_value_t = 80)]
    at_least: usize,
    /// Add a case for each survivor that an input is found for
    #[arg(long)]
    fix: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let folder = Folder::named(&arguments.assignment)?;
    let rubric = Rubric::load(&folder)?;
    let read = |path: &PathBuf| {
        Ok(Candidate::new(file_name(&path.to_string_lossy()), read_file(path, MAX_FILE_MB)?))
    };
    let solution = match (&arguments.solution[..], &rubric.answers.value) {
        (paths @ [_, ..], _) => paths.iter().map(read).collect::<Result<_>>()?,
        ([], Answers::Model { files, .. }) => files.clone(),
        _ => bail!("this assignment has no model solution. Give a correct one with --solution FILE."),
    };
    let has_model = matches!(rubric.answers.value, Answers::Model { .. });
    ensure!(
        has_model || !arguments.fix,
        "--fix asks a model solution for its answers, and this assignment has none"
    );
    let grader = setup::grader(rubric, DEFAULT_SEED, setup::confinement_for_own_code())?;
    let mut is_sound = true;
    let mut check = |claim: &str, denial: &str, faults: Vec<String>| {
        is_sound &= faults.is_empty();
        let line = if faults.is_empty() { format!("ok    {claim}\n") } else { format!("FAIL  {denial}\n") };
        print(&faults.iter().fold(line, |text, fault| format!("{text}        {}\n", printable(fault))))
    };

    let (suite, tools) = (&grader.suite, &grader.tools);
    let compile_mutants = || {
        let project = Project::of_all(&solution, &suite.rubric.course);
        let project = tools.with_launcher(|launcher| {
            Ok(tools.resolved(&project, &suite.rubric.course, launcher)?.into_owned())
        })?;
        anyhow::Ok((Mutants::new(&suite.request(&project), tools)?, project))
    };
    let bar = progress("Compiling the mutants");
    let (mutants, (marked, starter)) = rayon::join(compile_mutants, || {
        let starter = Some(suite.template()).filter(|files| !files.is_empty());
        (mark(&grader, solution.clone()), starter.map(|files| judged(&grader, &files, true)).transpose())
    });
    drop(bar);
    let marked = marked?;
    let said = |each: &Remark| {
        let place = marked.name_of(&each.at).unwrap_or("line 1".into());
        format!(
            "{}: {}",
            place.strip_prefix("line").map_or(place.clone(), |rest| format!("Line{rest}")),
            each.message
        )
    };
    let broken = broken_rules(&grader, &marked).map(|rule| format!("It breaks {rule}."));
    let errors = marked.errors.iter().map(said);
    // A model has no name at its top, but it must be possible to keep to what is allowed.
    let bans = grader
        .suite
        .rubric
        .source_rules()
        .filter(|rule| matches!(rule.check, Inspection::Calls | Inspection::Headers));
    let bans: Vec<_> = bans.map(|rule| &rule.id).collect();
    let banned =
        marked.verdicts().filter(|rule| bans.contains(&&rule.id)).flat_map(|rule| &rule.lines).map(said);
    let faults: Vec<_> = errors.chain(broken).chain(banned).collect();
    let is_correct = faults.is_empty();
    check("The solution gets full marks.", "The solution does not get full marks.", faults)?;
    let strays = marked.notes.iter().filter(|note| note.message.ends_with(READS_OUTSIDE));
    check(
        "It stays inside its buffers.",
        "It does not stay inside its buffers.",
        strays.map(said).collect(),
    )?;
    if has_model {
        // Loading an assignment refuses any other model.
        print("ok    The model gives the same answers in another order and other surroundings.\n")?;
    }
    if !suite.rubric.also.is_empty() {
        let mut faults = Vec::new();
        for other in &suite.rubric.also {
            faults.extend(
                judged(&grader, &other.files, false)?
                    .iter()
                    .map(|rule| format!("{} breaks {rule}.", other.name)),
            );
        }
        check(
            "The other solutions get full marks.",
            "The other solutions do not all get full marks.",
            faults,
        )?;
    }
    let earned = match starter? {
        None => vec!["There is no `template`.".into()],
        Some(earned) => earned
            .iter()
            .map(|rule| format!("It earns {rule}. Give that rule `requires`, or other inputs."))
            .collect(),
    };
    check("The template scores 0.", "The template must score 0.", earned)?;
    if !grader.suite.rubric.globals.is_empty() && !grader.suite.template().is_empty() {
        let template = Project::of_all(&grader.suite.template(), &grader.suite.rubric.course);
        let is_declared =
            |name: &str| template.whole().declared_names().any(|(at, _)| template.whole().at(at) == name);
        let absent = grader.suite.rubric.globals.iter().filter(|global| !is_declared(&global.value));
        check(
            "The template declares the globals.",
            "The template does not declare the globals.",
            absent.map(|global| format!("Add `{}` to it.", global.value)).collect(),
        )?;
    }
    if !is_correct {
        return Ok(Exit::Unmet);
    }

    let (mutants, project) = mutants?;
    let findings = Findings::of(suite, &mutants)?;
    let changed = (arguments.fix && !findings.cases.is_empty())
        .then(|| fix::add(&folder, &grader, &findings.cases))
        .transpose()?;
    let (caught, all) = findings.tally(changed.is_some());
    let percent = (caught * 100).checked_div(all).unwrap_or(0);
    let too_few =
        (percent < arguments.at_least).then(|| format!("That is fewer than {}%.", arguments.at_least));
    let tally = format!("{caught} of {all} mutants lose marks ({percent}%).");
    check(&tally, &tally, too_few.into_iter().collect())?;
    if has_model {
        check(
            "No input is known within the rules' ranges that would catch a survivor.",
            "More inputs would catch some survivors.",
            findings.advice(changed.is_some()),
        )?;
    }
    print(&findings.described(&project, &marked, changed.as_deref()))?;
    Ok(if is_sound { Exit::Done } else { Exit::Unmet })
}

fn mark(grader: &Grader, files: Vec<Candidate>) -> Result<Student> {
    let (companions, candidates) = files.into_iter().partition(|file| Role::of(&file.name) == Role::Header);
    let Graded { student, .. } = grader.grade("", Found { candidates, companions, ..Found::default() });
    ensure!(student.total.is_some(), "{}", student.reason.unwrap_or_default());
    Ok(student)
}

/// The rules about behaviour that hold, or that do not.
fn judged(Grader { suite, tools, .. }: &Grader, files: &[Candidate], holding: bool) -> Result<Vec<String>> {
    let wanted = setup::verdicts(suite, tools, files)?.into_iter().filter(|(.., holds)| *holds == holding);
    Ok(wanted.map(|(rule, task, _)| format!("`{rule}` in {}", suite.rubric.tasks[task].id)).collect())
}

fn broken_rules<'a>(grader: &'a Grader, student: &'a Student) -> impl Iterator<Item = String> + 'a {
    let tasks =
        grader.suite.rubric.tasks.iter().zip(&student.tasks).filter(|(task, _)| !task.rules.is_empty());
    tasks.flat_map(|(task, earned)| {
        earned
            .rules
            .iter()
            .filter(|rule| !rule.verdict.holds())
            .map(|rule| format!("`{}` in {}", rule.id, task.id))
    })
}
