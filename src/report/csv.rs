//! grades.csv and similar.csv.

use anyhow::Result;
use itertools::Itertools;

use crate::{
    domain::{Marks, printable},
    results::Results,
    sheets::as_text,
};

pub fn grades(results: &Results) -> Result<Vec<u8>> {
    let tasks = &results.run.tasks;
    let mut csv = csv::Writer::from_writer(Vec::new());
    let from_lms = results.lms.is_some();
    let is_adjusted = results.students.iter().any(|student| student.reasons().next().is_some());
    let extras = [("name", from_lms), ("late", from_lms), ("submitted", from_lms), ("adjusted", is_adjusted)];
    let titles =
        ["student", "status", "total", "max"].into_iter().chain(tasks.iter().map(|task| task.id.as_str()));
    csv.write_record(titles.chain(extras.iter().filter(|(_, is_shown)| *is_shown).map(|(title, _)| *title)))?;
    for student in &results.students {
        let cell = |marks: Option<Marks>| marks.map(|marks| marks.to_string()).unwrap_or_default();
        let first = [
            as_text(&student.student),
            student.status.name(),
            cell(student.total),
            cell(Some(results.run.max)),
        ];
        let marks = (0..tasks.len()).map(|task| cell(student.marks_for(task)));
        let sender = &student.sender;
        let late = sender.late.map(|is_late| if is_late { "yes" } else { "no" });
        let reasons = student.reasons().join(" / ");
        let rest = [sender.name.as_deref(), late, sender.submitted.as_deref(), Some(&reasons)]
            .into_iter()
            .zip(extras);
        let rest = rest
            .filter(|(_, (_, is_shown))| *is_shown)
            .map(|(text, _)| as_text(&printable(text.unwrap_or_default())));
        csv.write_record(first.into_iter().chain(marks).chain(rest))?;
    }
    Ok(csv.into_inner()?)
}

pub fn similar(results: &Results) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["student", "other", "score"])?;
    for pair in &results.similar {
        csv.write_record([as_text(&pair.student), as_text(&printable(&pair.other)), pair.score.to_string()])?;
    }
    Ok(csv.into_inner()?)
}
