//! How long an instructor waits at the desk that `review` opens.

use std::{fs, path::Path, process::Command, time::Instant};

use anyhow::{Result, ensure};
use roadtest::results::Results;
use serde_json::json;

use crate::{ROADTEST, http::Server, median};

const STUDENTS: usize = 11;

pub struct Waits {
    /// From the command to the overview.
    pub opening: f64,
    pub report: f64,
    /// From saving an adjustment to the report that shows it.
    pub adjustment: f64,
}

/// `out` is what `grade` wrote.
pub fn waits(out: &Path) -> Result<Waits> {
    let results: Results = serde_json::from_slice(&fs::read(out.join("results.json"))?)?;
    let (mut review, start) = (Command::new(ROADTEST), Instant::now());
    review.arg("review").arg(out);
    let desk = Server::start_any(review);
    let ask = |method: &str, path: &str, body: &str| {
        let (status, page) = desk.ask(method, path, body);
        ensure!(status == 200, "{page}");
        Ok(page)
    };
    ask("GET", "", "")?;
    let opening = start.elapsed().as_secs_f64();
    let (mut reports, mut adjustments) = (Vec::new(), Vec::new());
    for student in results.students.iter().take(STUDENTS).map(|row| &row.student) {
        let (report, start) = (format!("students/{student}/report.html"), Instant::now());
        ask("GET", &report, "")?;
        reports.push(start.elapsed().as_secs_f64());

        let row = json!({ "student": student, "about": results.run.tasks[0].id, "value": "1", "words": "On appeal" });
        let start = Instant::now();
        ask("POST", "change", &json!({ "file": "adjustments", "remove": [], "add": [row] }).to_string())?;
        ensure!(ask("GET", &report, "")?.contains("On appeal"), "the adjustment is not shown");
        adjustments.push(start.elapsed().as_secs_f64());
    }
    Ok(Waits { opening, report: median(&mut reports), adjustment: median(&mut adjustments) })
}
