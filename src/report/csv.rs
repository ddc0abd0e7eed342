//! grades.csv.

use anyhow::Result;

use crate::{model::Marks, results::Results};

pub fn grades(results: &Results) -> Result<Vec<u8>> {
    let tasks = &results.run.tasks;
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(
        ["student", "status", "total", "max"].into_iter().chain(tasks.iter().map(|task| task.id.as_str())),
    )?;
    for student in &results.students {
        let cell = |marks: Option<Marks>| marks.map(|marks| marks.to_string()).unwrap_or_default();
        let first = [
            as_text(&student.student),
            student.status.name(),
            cell(student.total),
            cell(Some(results.run.max)),
        ];
        let marks = (0..tasks.len()).map(|task| cell(student.tasks.get(task).map(|task| task.marks)));
        csv.write_record(first.into_iter().chain(marks))?;
    }
    Ok(csv.into_inner()?)
}

/// Keeps a spreadsheet from running a name as a formula, also where it splits cells at `;`.
fn as_text(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula =
            part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    name.split(';').map(guard).collect::<Vec<_>>().join(";")
}
