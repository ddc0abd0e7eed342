//! `roadtest grade`

pub(super) mod entrant;
pub(super) mod likeness;
pub(super) mod memory;
pub(super) mod publish;
pub(super) mod ruled;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use rayon::prelude::*;

use self::{
    entrant::{Entrant, Marker},
    likeness::{Compared, earlier_texts, texts_of},
    memory::Memory,
    publish::Publisher,
};
use super::{
    Exit, ink, print,
    setup::{self, Cases},
    tell,
};
use crate::{
    domain::printable,
    intake::{Class, Found, Hints, Layout, Lms},
    output::{GRADES, INDEX, Output, RESULTS, TURN},
    project::holds_work,
    report::{self, Story},
    results::{Results, Run, Status, Student},
    rubric::Rubric,
    sheets::{Export, LateOptions},
};

/// Mark a whole class, and write the marks, a report for each student and an overview
///
/// Run it again into the same folder to re-mark: only what has changed is done again, and a
/// later download adds to the class.
/// Exits with 0 whatever the marks are, and with 2 if roadtest itself could not do its work.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest grade submissions.zip --gradebook export.csv --column \"Project 2\"
  roadtest grade late.zip
  roadtest grade submissions.zip --due \"2027-03-01 23:59\" --late 10%/day
  roadtest grade submissions.zip --adjustments adjustments.csv
  roadtest grade submissions.zip --student 12345")]
pub struct Arguments {
    /// LMS downloads, zipped or not, or folders with one folder or file a student
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// How the submissions are named [default: recognised from the names]
    #[arg(long, value_enum)]
    layout: Option<Layout>,
    #[command(flatten)]
    cases: Cases,
    /// Where the results go [default: reports/<assignment>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A Canvas, Moodle, Blackboard or Brightspace gradebook export to fill in [default: the last run's]
    #[arg(long, value_name = "EXPORT")]
    gradebook: Option<PathBuf>,
    /// Stop filling in the last run's gradebook
    #[arg(long, conflicts_with = "gradebook")]
    no_gradebook: bool,
    /// The exact title or the id of the gradebook's column [default: the last run's, the assignment's title, or the only one]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// A CSV of student, task, marks and reason [default: the last run's]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Stop applying the last run's adjustments
    #[arg(long, conflicts_with = "adjustments")]
    no_adjustments: bool,
    /// Delete the results of everybody who is not in these submissions
    #[arg(long, conflicts_with = "student")]
    replace_class: bool,
    /// Delete one student's earlier results
    #[arg(long, value_name = "ID", conflicts_with = "student")]
    forget: Vec<String>,
    /// Nobody in this Moodle assignment worked in a team, so feedback.zip needs no worksheet
    #[arg(long)]
    no_teams: bool,
    /// Re-mark only this student, and show everything, hidden cases too
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// With --student: mark the upload in these submissions, even if a later one has been marked
    #[arg(long, requires = "student")]
    this_upload: bool,
    /// How many students are marked at once [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Run the submissions with all of your own access to files and the network
    #[arg(long)]
    no_sandbox: bool,
    /// An earlier year's results or submissions, to look for copying from [default: the last run's]
    #[arg(long, value_name = "DIR")]
    earlier: Vec<PathBuf>,
    /// Stop comparing with the last run's earlier years
    #[arg(long, conflicts_with = "earlier")]
    no_earlier: bool,
    #[command(flatten)]
    late: LateOptions,
    /// Drop the last run's late policy
    #[arg(long)]
    no_late: bool,
}

/// How a remark about the class ends, if only the download could give it.
pub(super) const NOBODYS: &str = " was not taken as anybody's submission";

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let glance = glance(&arguments.submissions, arguments.layout)?;
    let confinement = setup::confinement_for_a_class(arguments.no_sandbox)?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.unwrap_or(0).into());
    threads.build_global().context("cannot start threads")?;
    let cases =
        |cases: &Cases| cases.folder(glance.submissions.iter().map(|own| own.latest(&Found::has_c).1));
    let out = match &arguments.out {
        Some(out) => out.clone(),
        None => Path::new("reports").join(cases(&arguments.cases)?.name()),
    };
    let mut memory = Memory::recall(&out, arguments)?;
    let folder = cases(&memory.cases())?;
    let mut grader = setup::grader(Rubric::load(&folder)?, memory.seed(), confinement)?;
    let run = grader.run_for_a_class();

    // Every file of the instructor's is checked before any marking starts.
    let export = memory.gradebook.as_deref().map(Export::read).transpose()?;
    let output = Output::open(&out, &arguments.submissions)?;
    let earlier = earlier_results(&output, &out, arguments)?;
    let remaining = earlier
        .as_ref()
        .filter(|_| !arguments.forget.is_empty())
        .map(|earlier| without(earlier, &arguments.forget))
        .transpose()?;
    let carried = remaining.as_ref().or(earlier.as_ref()).filter(|_| !arguments.replace_class);
    let known: HashSet<_> =
        carried.iter().flat_map(|results| &results.students).map(Student::given_id).collect();
    let roster = export.as_ref().map(|export| export.matcher(None));
    let hints = Hints {
        layout: memory.layout,
        may_guess: false,
        is_student: &|id| known.contains(id) || roster.as_ref().is_some_and(|roster| roster.has_id(id)),
        handout: &grader.suite.rubric.course.handed_in,
        expects_canvas: carried.is_some_and(|results| results.lms == Some(Lms::Canvas)),
        canvas_users: export.as_ref().map(|export| export.ids_in(Some(Lms::Canvas))).unwrap_or_default(),
        holds_work: &|found| holds_work(found, grader.suite.assignment.interface()),
    };
    let class = Class::read(&arguments.submissions, &hints)?;
    export.iter().try_for_each(|export| export.check_is_for(class.lms))?;
    let column = export
        .as_ref()
        .map(|export| export.column(memory.column.as_deref(), memory.filled.as_deref(), &run.title));
    let column = column.transpose()?;
    let matcher = export.as_ref().map(|export| export.matcher(class.lms));
    let mut entrants = entrant::join(&class.submissions, carried, |sender| {
        matcher.as_ref().is_some_and(|matcher| matcher.is_team(sender))
    });
    let kept = entrants.iter().filter(|each| each.submission.is_none()).count();
    let heading = column.as_ref().map(|column| column.heading.clone());
    if let Some(earlier) =
        carried.filter(|_| !memory.is_repeat || !entrants.iter().all(Entrant::is_as_before))
    {
        ensure_same_class(earlier, (&class, &run), (memory.filled.as_deref(), heading.as_deref()), &out)?;
    }
    memory.filled = heading.or(memory.filled);

    let (rulings, ids) =
        ruled::rulings(&mut entrants, &memory.ledgers(&out)?, &memory, &run, (class.lms, export.as_ref()))?;
    let earlier_years = earlier_texts(&memory.earlier)?;
    let appellant = arguments
        .student
        .as_ref()
        .map(|id| ids.find(id.trim()).map(String::from).map_err(anyhow::Error::msg));
    let appellant = appellant.transpose()?;

    let mut others = Vec::new();
    if let Some(id) = &appellant {
        entrants.retain(|each| each.student == *id);
        others = bystanders(id, &entrants, carried, &run, &out)?;
        ensure!(
            memory.late == Memory::read(&out)?.late,
            "one student cannot be held to another late policy than the class. Leave out --student."
        );
        if memory.adjustments.is_some() {
            tell("note", "new adjustments for other students wait for the next run without --student");
        }
    }

    let names = entrants.iter().map(|each| &*each.student).chain(others.iter().map(|each| &*each.student));
    let publisher = Publisher::new(output, names, class.lms, &grader, export.as_ref().zip(column))?;
    grader.use_cache(Output::private(&out, "cache"))?;
    let marker = Marker {
        grader: &grader,
        output: &publisher.output,
        run: &run,
        rulings: &rulings,
        replaced: earlier
            .iter()
            .filter(|_| arguments.replace_class)
            .flat_map(|results| &results.students)
            .map(|each| (&*each.student, each))
            .collect(),
        is_edited_in_place: memory.is_repeat && class.lms.is_none(),
        takes_this_upload: arguments.this_upload,
    };
    let style = ProgressStyle::with_template("Marking {bar:40} {pos}/{len}, {eta} left")?;
    let progress =
        ProgressBar::new(entrants.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut students = ruled::mark_all(&marker, &entrants, &publisher, &progress)?;
    drop(progress);
    let failures = students.iter().filter(|student| student.status == Status::GraderError).count();
    others.par_iter().try_for_each(|student| publisher.student_again(student))?;
    students.extend(others);
    students.sort_by(|one, other| one.student.cmp(&other.student));
    let texts = texts_of(&students, |path| publisher.output.read(path))?;
    let similar = Compared::new(texts, earlier_years, &grader.suite).pairs();
    let mut results = Results { run, lms: class.lms, review: Vec::new(), students, similar };
    results.review.extend(class.unrecognised.iter().map(|name| format!("{name}{NOBODYS}")));
    let written = publisher.complete(&mut results, memory.no_teams)?;
    // A desk that sees the new results must find their options too.
    let turn = Output::wait_for(&out, TURN)?;
    publisher.commit(&results)?;
    memory.keep(&out)?;
    drop(turn);

    match results.students.iter().find(|student| Some(&student.student) == appellant.as_ref()) {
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
    let mut lines = vec![
        format!("Cases: {}, with seed {}.", folder.describe(), memory.seed()),
        format!("Submissions: {}, read as {}.", class.places.join(", "), Lms::describe(class.lms)),
    ];
    lines.extend((kept > 0 && appellant.is_none()).then(|| {
        format!(
            "Kept from earlier runs: {}. --replace-class would delete them.",
            report::plural(kept, "student")
        )
    }));
    lines.push(format!("The marks are in {}. Open {} for the overview.", shown(GRADES), shown(INDEX)));
    lines.push(format!(
        "To settle, adjust and comment, run: roadtest review {}",
        report::quoted(&out.to_string_lossy())
    ));
    print(&lines.iter().chain(&written).fold("\n".to_owned(), |text, line| text + &printable(line) + "\n"))?;
    // Freeing all this piece by piece would only cost time.
    drop(entrants);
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

/// Enough of a reading to tell which assignment this is.
fn glance(submissions: &[PathBuf], layout: Option<Layout>) -> Result<Class> {
    let has_c = |found: &Found| !found.problems.is_empty() || found.has_c();
    let hints = Hints {
        layout,
        may_guess: true,
        expects_canvas: false,
        canvas_users: HashSet::new(),
        is_student: &|_| false,
        handout: &[],
        holds_work: &has_c,
    };
    let class = Class::read(submissions, &hints)?;
    ensure!(
        class.submissions.iter().any(|own| has_c(&own.latest(&has_c).1)),
        "there is no C file in {}. It should be an LMS download, or hold one folder a student, or one .c file a student.",
        submissions.iter().map(|path| path.display()).format(" or ")
    );
    Ok(class)
}

fn earlier_results(output: &Output, out: &Path, arguments: &Arguments) -> Result<Option<Results>> {
    match output
        .read_old(RESULTS)
        .map(|bytes| serde_json::from_slice(&bytes).map(Results::upgraded))
        .transpose()
    {
        Err(_) if arguments.replace_class => Ok(None),
        read => read.with_context(|| {
            format!(
                "cannot read {}. Choose another folder with --out, or add --replace-class",
                out.join(RESULTS).display()
            )
        }),
    }
}

fn without(earlier: &Results, forgotten: &[String]) -> Result<Results> {
    for id in forgotten {
        ensure!(
            earlier.students.iter().any(|each| each.student == *id),
            "there is no student `{id}` to forget. Use the ids in grades.csv."
        );
    }
    let mut results = earlier.clone();
    results.students.retain(|each| !forgotten.contains(&each.student));
    Ok(results)
}

/// Earlier students are kept only beside more of the same class.
fn ensure_same_class(
    earlier: &Results,
    (class, run): (&Class, &Run),
    columns: (Option<&str>, Option<&str>),
    out: &Path,
) -> Result<()> {
    let difference = match columns {
        _ if earlier.lms != class.lms => {
            format!("came as {}, and these as {}", Lms::describe(earlier.lms), Lms::describe(class.lms))
        }
        _ if earlier.run.assignment != run.assignment => format!("were marked for {}", earlier.run.title),
        // A worksheet's column is called `Grade` in some language, whatever the assignment.
        (Some(then), Some(now)) if then != now && class.lms != Some(Lms::Moodle) => {
            format!("went into `{then}`, and these would go into `{now}`")
        }
        _ => return Ok(()),
    };
    bail!(
        "the students in {} {difference}. For another assignment, choose another folder with --out. To start this one afresh, name every download and add --replace-class.",
        out.display()
    )
}

/// Everybody else's results as they stand, when one student is marked again.
fn bystanders(
    id: &str,
    appellant: &[Entrant],
    earlier: Option<&Results>,
    now: &Run,
    out: &Path,
) -> Result<Vec<Student>> {
    let Results { run: then, students, .. } = earlier
        .with_context(|| format!("there are no results in {}. Mark the whole class first.", out.display()))?;
    ensure!(
        now.is_like(then),
        "the class was marked with other cases, another seed, another compiler or another sandbox setting. One student cannot be held to different ones: mark the whole class again."
    );
    let [own] = appellant else { bail!("{id} has no submission") };
    let old_id = own.earlier.map_or(id, |earlier| &earlier.student);
    let others: Vec<_> = students.iter().filter(|student| student.student != old_id).cloned().collect();
    ensure!(
        others.iter().all(|other| other.student.to_lowercase() != id.to_lowercase()),
        "the ids have changed since the last run. Mark the whole class again."
    );
    Ok(others)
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
