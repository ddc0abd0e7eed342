//! Which files a run writes, and what goes in each.

use anyhow::{Context, Result};

use crate::{
    cli::setup::{self, Cases},
    grader::Grader,
    intake::{FEEDBACK, Lms, moodle_feedback},
    output::{GRADES, INDEX, Output, RESULTS, RIVALS, SIMILAR, SOURCES, STUDENTS},
    report::{self, Ink, Setting, Story},
    results::{Results, Run, Status, Student},
    sheets::{Column, Export},
};

const FILES: [&str; 3] = ["report.txt", "report.html", "source"];

pub struct Publisher<'a> {
    pub output: Output,
    /// As students may see it.
    pub run: Run,
    gradebook: Option<(&'a Export, Column)>,
}

fn path(student: &str, file: &str) -> String {
    if file == "source" { format!("{SOURCES}/{student}.c") } else { format!("{STUDENTS}/{student}/{file}") }
}

pub fn source_path(student: &str) -> String {
    path(student, "source")
}

pub fn rivals_path(student: &str) -> String {
    format!("{RIVALS}/{student}.zip")
}

impl<'a> Publisher<'a> {
    pub fn new<'s>(
        output: Output,
        students: impl Iterator<Item = &'s str>,
        lms: Option<Lms>,
        grader: &Grader,
        gradebook: Option<(&'a Export, Column)>,
    ) -> Result<Self> {
        let own = students.flat_map(|student| FILES.map(|file| path(student, file)));
        let feedback = matches!(lms, Some(Lms::Canvas | Lms::Moodle | Lms::Brightspace)).then_some(FEEDBACK);
        let shared = [GRADES, RESULTS, INDEX, SIMILAR].into_iter().chain(feedback).map(String::from);
        output.plan(
            &own.chain(shared).chain(gradebook.as_ref().map(|(export, _)| export.file_name())).collect(),
        )?;
        Ok(Self::unplanned(output, grader, gradebook))
    }

    /// An edited file is then found only when the set is put in place.
    pub fn unplanned(output: Output, grader: &Grader, gradebook: Option<(&'a Export, Column)>) -> Self {
        Self { output, run: setup::run_for_students(grader.run_for_a_class(), grader), gradebook }
    }

    pub fn student(&self, student: &Student, source: Option<&str>) -> Result<()> {
        let student = student.without_secrets();
        // A student has no use for the path of the instructor's folder.
        let command = report::check_command(&student, &Cases::default().options(&self.run));
        let story = Story::new(&self.run, &student, &command);
        let page = report::student_page(
            &self.run.title,
            &story,
            &student,
            source.unwrap_or_default(),
            Setting::File,
        )?;
        let text = report::text(&story, Ink::Plain);
        let contents = [Some(&*text), Some(&page), source];
        let mut files =
            FILES.iter().zip(contents).filter_map(|(file, text)| Some((path(&student.student, file), text?)));
        files.try_for_each(|(path, text)| self.output.write(&path, text.as_bytes()))
    }

    /// For a student whose results stand.
    pub fn student_again(&self, student: &Student) -> Result<()> {
        let path = path(&student.student, "source");
        let missing = || format!("{path} has gone from the results. Mark the whole class again.");
        let source =
            student.file.as_ref().map(|_| self.output.read_old(&path).with_context(missing)).transpose()?;
        self.output.keep(&rivals_path(&student.student))?;
        self.student(student, source.map(String::from_utf8).transpose()?.as_deref())
    }

    /// For a student whose files stand too.
    pub fn keep(&self, student: &str) -> Result<()> {
        FILES
            .map(|file| path(student, file))
            .into_iter()
            .chain([rivals_path(student)])
            .try_for_each(|path| self.output.keep(&path))
    }

    /// Fills the gradebook in, and completes the review list. Returns a line about each file to upload.
    pub fn complete(&self, results: &mut Results, no_teams: bool) -> Result<Vec<String>> {
        let (output, mut lines) = (&self.output, Vec::new());
        results.review.splice(..0, report::doubtful_rules(results));
        let mut strays = None;
        if let Some((export, column)) = &self.gradebook {
            let filled = export.fill(column, results)?;
            output.write(&export.file_name(), &filled.bytes)?;
            results
                .review
                .extend(filled.left_out.iter().map(|why| format!("not in the gradebook upload: {why}")));
            lines.push(filled.summary);
            strays = Some(filled.strays);
        }
        if results.lms == Some(Lms::Moodle) {
            lines.extend(address_for_moodle(results, strays, no_teams));
        }
        let count = returned(results).len();
        lines.extend((count > 0).then(|| format!("{FEEDBACK} returns {}.", report::plural(count, "report"))));
        Ok(lines)
    }

    /// Writes the class's own files, and puts everything in place.
    pub fn commit(self, results: &Results) -> Result<()> {
        let (output, feedback) = (&self.output, returned(results));

        if !feedback.is_empty() {
            let read = |index: &usize, file: &str| match &results.students[*index] {
                Student { file: None, .. } if file == "source" => Ok(Vec::new()),
                student => output.read(&path(&student.student, file)),
            };
            output.write(FEEDBACK, &report::feedback(&feedback, read)?)?;
        }
        output.write(GRADES, &report::grades(results)?)?;
        output.write(SIMILAR, &report::similar(results)?)?;
        output.stream(RESULTS, |file| report::write_json(results, file))?;
        output.write(INDEX, report::index_page(results, None)?.as_bytes())?;
        self.output.commit()
    }
}

/// Each entry of feedback.zip, with its student's place.
fn returned(results: &Results) -> Vec<(String, usize)> {
    let marked = results.students.iter().enumerate().filter(|(_, each)| each.status != Status::GraderError);
    marked.filter_map(|(index, each)| Some((each.feedback.clone()?, index))).collect()
}

/// Gives each report its place in feedback.zip, if it can reach nobody else from there. Only a
/// worksheet can tell, as a team's folder is named just as a person's is.
fn address_for_moodle(
    results: &mut Results,
    strays: Option<Vec<Option<String>>>,
    no_teams: bool,
) -> Option<String> {
    let is_unchecked = strays.is_none() && (!no_teams || results.students.iter().any(Student::goes_by_name));
    for (index, student) in results.students.iter_mut().enumerate() {
        let entry = moodle_feedback(&student.sender_with_id());
        let stray = strays.as_ref().and_then(|strays| strays[index].as_deref());
        let why = stray.or(entry.is_none().then_some("Moodle has no number to return it by"));
        student.feedback = entry.filter(|_| why.is_none() && !is_unchecked);
        let why = why.filter(|_| student.sender.name.is_some() && !is_unchecked);
        results.review.extend(
            why.map(|why| format!("not in {FEEDBACK}: the report for {}, as {why}", student.label())),
        );
    }
    is_unchecked.then(|| {
        format!("There is no {FEEDBACK}, as Moodle could give a team's report to a stranger. Give --gradebook the grading worksheet, or add --no-teams if students worked alone.")
    })
}
