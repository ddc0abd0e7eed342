//! Which files a run writes, and what goes in each.

use std::path::Path;

use anyhow::{Context, Result};

use crate::{
    cli::setup::{self, Cases},
    grader::Grader,
    intake::{Class, Lms},
    output::{FEEDBACK, GRADES, INDEX, Output, RESULTS, SOURCES, STUDENTS},
    report::{self, Ink, Story},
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

impl<'a> Publisher<'a> {
    pub fn open(
        out: &Path,
        submissions: &Path,
        class: &Class,
        grader: &Grader,
        gradebook: Option<(&'a Export, Column)>,
    ) -> Result<Self> {
        let own =
            class.submissions.iter().flat_map(|submission| FILES.map(|file| path(&submission.student, file)));
        let feedback = matches!(class.lms, Some(Lms::Canvas | Lms::Moodle)).then_some(FEEDBACK);
        let shared = [GRADES, RESULTS, INDEX].into_iter().chain(feedback).map(String::from);
        let planned = own.chain(shared).chain(gradebook.as_ref().map(|(export, _)| export.file_name()));
        Ok(Self {
            output: Output::open(out, submissions, &planned.collect())?,
            run: setup::run_for_students(grader),
            gradebook,
        })
    }

    pub fn student(&self, student: &Student, source: Option<&str>) -> Result<()> {
        let student = student.without_secrets();
        // A student has no use for the path of the instructor's folder.
        let command = report::check_command(&student, &Cases::default().options(&self.run));
        let story = Story::new(&self.run, &student, &command);
        let page = report::student_page(&self.run.title, &story, &student, source.unwrap_or_default(), None)?;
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
        self.student(student, source.map(String::from_utf8).transpose()?.as_deref())
    }

    /// Completes the review list and puts everything in place. Returns a line about each file to upload.
    pub fn class(self, results: &mut Results) -> Result<Vec<String>> {
        let (output, mut lines) = (&self.output, Vec::new());
        results.review.extend(report::doubtful_rules(results));
        let named = results
            .students
            .iter()
            .enumerate()
            .filter_map(|(index, student)| Some((student.feedback.clone()?, index)));
        let mut feedback: Vec<_> = named.collect();
        if let Some((export, column)) = &self.gradebook {
            let filled = export.fill(column, results)?;
            output.write(&export.file_name(), &filled.bytes)?;
            results
                .review
                .extend(filled.left_out.iter().map(|why| format!("not in the gradebook upload: {why}")));
            lines.push(filled.summary);
            feedback = filled.feedback.unwrap_or(feedback);
        }
        feedback.retain(|(_, index)| results.students[*index].status != Status::GraderError);
        if !feedback.is_empty() {
            let read = |index: &usize, file: &str| match &results.students[*index] {
                Student { file: None, .. } if file == "source" => Ok(Vec::new()),
                student => output.read(&path(&student.student, file)),
            };
            output.write(FEEDBACK, &report::feedback(&feedback, read)?)?;
            lines.push(format!("{FEEDBACK} returns {}.", report::plural(feedback.len(), "report")));
        }
        output.write(GRADES, &report::grades(results)?)?;
        output.stream(RESULTS, |file| report::write_json(results, file))?;
        output.write(INDEX, report::index_page(results)?.as_bytes())?;
        self.output.commit()?;
        Ok(lines)
    }
}
