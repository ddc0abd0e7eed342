//! `roadtest grade`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::{
    Exit, ink, print,
    setup::{self, Cases},
    tell,
};
use crate::{
    grader::Grader,
    intake::{Class, Submission},
    model::printable,
    output::{GRADES, Output, RESULTS, STUDENTS},
    report::{self, Audience, Ink},
    results::{Results, Status, Student},
};

/// Mark a whole class, and write grades.csv, results.json and a report for each student
///
/// Exits with 0 whatever the marks are, and with 2 if roadtest itself could not do its work.
#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that holds one folder a student, or one .c file a student
    submissions: PathBuf,
    #[command(flatten)]
    cases: Cases,
    /// Where the results go [default: reports/<assignment>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many students are marked at once [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Run the submissions with all of your own access to files and the network
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let class = Class::read(&arguments.submissions)?;
    let has_c = |submission: &Submission| {
        let found = submission.files();
        !found.problems.is_empty()
            || found.candidates.iter().any(|file| file.named_c || file.name.ends_with(".cpp"))
    };
    ensure!(
        class.submissions.iter().any(has_c),
        "there is no C file in {}. It should hold one folder a student, or one .c file a student.",
        arguments.submissions.display()
    );
    if let Some(missing) = setup::missing_protections().filter(|_| !arguments.no_sandbox) {
        bail!(
            "this system lacks {missing}, so the submissions cannot be confined. Use a newer kernel, or add --no-sandbox on a machine that holds nothing you would mind losing."
        );
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.unwrap_or(0).into());
    threads.build_global().context("cannot start threads")?;
    let folder = arguments.cases.folder(class.submissions.iter().map(Submission::files))?;
    let grader = setup::grader(&folder, arguments.cases.seed, !arguments.no_sandbox)?;

    let out = arguments.out.clone().unwrap_or_else(|| Path::new("reports").join(folder.name()));
    let reports = class.submissions.iter().map(|submission| report_name(&submission.student));
    let output = Output::open(
        &out,
        &arguments.submissions,
        &reports.chain([GRADES.into(), RESULTS.into()]).collect::<Vec<_>>(),
    )?;
    let results =
        Results { run: grader.run(), students: grade_all(&grader, &class, &arguments.cases, &output)? };
    output.write(GRADES, &report::grades(&results)?)?;
    output.write(RESULTS, report::json(&results)?.as_bytes())?;
    output.commit()?;

    print(&report::summary(&results, ink()))?;
    if !class.ignored.is_empty() {
        let more = if class.ignored.len() > 10 {
            format!(" and {} more", class.ignored.len() - 10)
        } else {
            String::new()
        };
        let names: Vec<_> = class.ignored.iter().take(10).map(|name| printable(name)).collect();
        print(&format!("\nNot taken as anybody's submission: {}{more}\n", names.join(", ")))?;
    }
    print(&format!(
        "\nThe marks are in {}, beside a report for each student.\n",
        printable(&out.join(GRADES).to_string_lossy())
    ))?;
    let failures = results.students.iter().filter(|student| student.status == Status::GraderError).count();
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

fn grade_all(grader: &Grader, class: &Class, cases: &Cases, output: &Output) -> Result<Vec<Student>> {
    let run = setup::run_for_students(grader);
    // A student has no use for the path of the instructor's folder.
    let options = Cases { assignment: None, ..*cases }.options(&run);
    let style = ProgressStyle::with_template("Marking {bar:40} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(class.submissions.len() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let grade = |submission: &Submission| {
        let student = grader.grade(&submission.student, submission.files()).student;
        let file = student.file.as_deref().and_then(|file| file.rsplit('/').next()).unwrap_or_default();
        let audience = Audience {
            ink: Ink::Plain,
            command: &format!("roadtest check {}{options}", setup::quoted(file)),
        };
        output.write(
            &report_name(&student.student),
            report::student(&run, &student.without_secrets(), &audience).as_bytes(),
        )?;
        progress.inc(1);
        Ok(student)
    };
    class.submissions.par_iter().with_max_len(1).map(grade).collect()
}

fn report_name(student: &str) -> String {
    format!("{STUDENTS}/{student}/report.txt")
}
