//! `roadtest grade`

mod memory;
mod publish;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use self::{memory::Memory, publish::Publisher};
use super::{
    Exit, ink, print,
    setup::{self, Cases},
    tell,
};
use crate::{
    grader::Grader,
    intake::{Class, Submission},
    model::printable,
    output::{GRADES, INDEX, Output, RESULTS},
    report::{self, Story},
    results::{Results, Status, Student},
    rubric::Rubric,
    sandbox::Confinement,
    sheets::{Adjustments, Export},
};

/// Mark a whole class, and write the marks, a report for each student and an overview
///
/// Run it again into the same folder to re-mark: only what has changed is done again.
/// Exits with 0 whatever the marks are, and with 2 if roadtest itself could not do its work.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest grade submissions.zip --gradebook export.csv --column \"Project 2\"
  roadtest grade submissions.zip --adjustments adjustments.csv
  roadtest grade submissions.zip --student 12345")]
pub struct Arguments {
    /// An LMS download, zipped or not, or a folder with one folder or file a student
    submissions: PathBuf,
    #[command(flatten)]
    cases: Cases,
    /// Where the results go [default: reports/<assignment>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A Canvas, Moodle or Blackboard gradebook export to fill in [default: the last run's]
    #[arg(long, value_name = "EXPORT")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill in [default: the only one, or the assignment's title]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// A CSV of student, task, marks and reason [default: the last run's]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Re-mark only this student, and show everything, hidden cases too
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// How many students are marked at once [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Run the submissions with all of your own access to files and the network
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut class = read_class(&arguments.submissions, None)?;
    if let Some(missing) = setup::missing_protections().filter(|_| !arguments.no_sandbox) {
        bail!(
            "this system lacks {missing}, so the submissions cannot be confined. Use a newer kernel, or add --no-sandbox on a machine that holds nothing you would mind losing."
        );
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.unwrap_or(0).into());
    threads.build_global().context("cannot start threads")?;
    let cases = |cases: &Cases| cases.folder(class.submissions.iter().map(Submission::files));
    let out = match &arguments.out {
        Some(out) => out.clone(),
        None => Path::new("reports").join(cases(&arguments.cases)?.name()),
    };
    let memory = Memory::recall(&out, arguments)?;
    let mut grader = setup::grader(
        Rubric::load(&cases(&memory.cases())?)?,
        memory.seed,
        Confinement::either(!arguments.no_sandbox),
    )?;
    let run = grader.run();

    // Every file of the instructor's is checked before any marking starts.
    let export = memory.gradebook.as_deref().map(Export::read).transpose()?;
    if let Some(export) = &export {
        export.check_is_for(class.lms)?;
        class = read_class(&arguments.submissions, Some(export))?;
    }
    let column =
        export.as_ref().map(|export| export.column(memory.column.as_deref(), &run.title)).transpose()?;
    let publisher =
        Publisher::open(&out, &arguments.submissions, &class, &grader, export.as_ref().zip(column))?;
    let earlier =
        publisher.output.read_old(RESULTS).and_then(|bytes| serde_json::from_slice::<Results>(&bytes).ok());
    let (chosen, others) = match &arguments.student {
        Some(id) => appeal(id, &class, earlier.as_ref(), &grader, &out)?,
        None => (&class.submissions[..], Vec::new()),
    };
    let mut ids: Vec<_> =
        chosen.iter().map(|each| &*each.student).chain(others.iter().map(|each| &*each.student)).collect();
    // Work that came by email can be given a mark too. Only the LMS's own ids are comparable.
    let mut absent = export
        .as_ref()
        .filter(|export| export.is_from(class.lms))
        .map(Export::roster)
        .unwrap_or_default()
        .ids;
    ids.iter().for_each(|id| _ = absent.remove(id));
    ids.extend(&absent);
    let adjustments = memory
        .adjustments
        .as_deref()
        .map(|path| Adjustments::read(path, &run, &ids))
        .transpose()?
        .unwrap_or_default();
    let mut chosen = chosen.to_vec();
    if arguments.student.is_none() {
        chosen.extend(adjustments.students().filter(|id| absent.contains(id)).map(Submission::absent));
    } else if memory.adjustments.is_some() {
        tell("note", "new adjustments for other students wait for the next run without --student");
    }

    grader.use_cache(Output::private(&out, "cache"))?;
    let mut students = mark_all(&grader, &chosen, &adjustments, &publisher)?;
    let failures = students.iter().filter(|student| student.status == Status::GraderError).count();
    others.par_iter().try_for_each(|student| publisher.student_again(student))?;
    students.extend(others);
    students.sort_by(|one, other| one.student.cmp(&other.student));
    let mut results = Results { run, lms: class.lms, review: Vec::new(), students };
    results.review.extend(
        class.unrecognised.iter().map(|name| format!("{name} was not taken as anybody's submission")),
    );
    let written = publisher.class(&mut results)?;
    memory.keep(&out)?;

    match results
        .students
        .iter()
        .find(|student| arguments.student.is_some() && student.student == chosen[0].student)
    {
        Some(student) => print(&everything(&results, student, &memory))?,
        None => {
            if let Some(cache) = grader.cache() {
                cache.prune();
            }
            print(&report::summary(&results, ink()))?;
        }
    }
    if let Some(earlier) = earlier.as_ref().filter(|earlier| earlier.run.assignment == results.run.assignment)
    {
        print(&report::changes(earlier, &results, ink()))?;
    }
    let shown = |name| out.join(name).to_string_lossy().into_owned();
    let lines = [format!("The marks are in {}. Open {} for the overview.", shown(GRADES), shown(INDEX))];
    print(&lines.iter().chain(&written).fold("\n".to_owned(), |text, line| text + &printable(line) + "\n"))?;
    // Freeing all this piece by piece would only cost time.
    std::mem::forget((grader.suite, results, earlier));
    if failures > 0 {
        tell(
            "error",
            &format!(
                "roadtest failed on {failures} of the submissions, and left their marks blank. Run it again."
            ),
        );
        return Ok(Exit::Error);
    }
    Ok(Exit::Done)
}

fn read_class(path: &Path, export: Option<&Export>) -> Result<Class> {
    let class = Class::read(path, &export.map(Export::roster).unwrap_or_default())?;
    let has_c = |submission: &Submission| {
        let found = submission.files();
        !found.problems.is_empty() || found.has_c()
    };
    ensure!(
        class.submissions.iter().any(has_c),
        "there is no C file in {}. It should be an LMS download, or hold one folder a student, or one .c file a student.",
        path.display()
    );
    Ok(class)
}

/// The one submission to mark, and everybody else's results as they stand.
fn appeal<'a>(
    id: &str,
    class: &'a Class,
    earlier: Option<&Results>,
    grader: &Grader,
    out: &Path,
) -> Result<(&'a [Submission], Vec<Student>)> {
    let earlier = earlier
        .with_context(|| format!("there are no results in {}. Mark the whole class first.", out.display()))?;
    let (now, then) = (grader.run(), &earlier.run);
    ensure!(
        (&now.cases_hash, now.seed, &now.compiler, now.sandbox)
            == (&then.cases_hash, then.seed, &then.compiler, then.sandbox),
        "the class was marked with other cases, another seed, another compiler or another sandbox setting. One student cannot be held to different ones: mark the whole class again."
    );
    ensure!(class.lms == earlier.lms, "these submissions are not laid out as those of the last run were");
    let own = class
        .submissions
        .iter()
        .find(|submission| submission.student.to_lowercase() == id.trim().to_lowercase());
    let own = own.with_context(|| {
        format!("there is no student `{id}` among these submissions. Use an id from {GRADES}.")
    })?;
    let others = earlier.students.iter().filter(|student| student.student != own.student);
    Ok((std::slice::from_ref(own), others.cloned().collect()))
}

fn mark_all(
    grader: &Grader,
    submissions: &[Submission],
    adjustments: &Adjustments,
    publisher: &Publisher,
) -> Result<Vec<Student>> {
    let style = ProgressStyle::with_template("Marking {bar:40} {pos}/{len}, {eta} left")?;
    let progress =
        ProgressBar::new(submissions.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    let mark = |submission: &Submission| {
        let graded = grader.grade(&submission.student, submission.files());
        let mut student = Student { sender: submission.sender.clone(), ..graded.student };
        student.feedback = submission.feedback_name(student.file.as_deref());
        student.review.extend_from_slice(&submission.doubts);
        adjustments.apply(&publisher.run, &mut student);
        publisher.student(&student, graded.listing.as_deref())?;
        progress.inc(1);
        Ok(student)
    };
    submissions.par_iter().with_max_len(1).map(mark).collect()
}

/// The instructor's view of one student.
fn everything(results: &Results, student: &Student, memory: &Memory) -> String {
    let options = memory.cases().options(&results.run) + " --show-hidden";
    let text =
        report::text(&Story::new(&results.run, student, &report::check_command(student, &options)), ink());
    let review: String =
        student.review.iter().map(|remark| format!("To review: {}\n", printable(remark))).collect();
    if review.is_empty() { text } else { format!("{text}\n{review}") }
}
