//! The few lines with which `grade` ends.

use std::{cmp::Reverse, collections::BTreeMap};

use super::ink::{Ink, STRONG, paragraph, plural};
use crate::{model::printable, results::Results};

const SHOWN_RULES: usize = 5;
const SHOWN_STUDENTS: usize = 10;

pub fn summary(results: &Results, ink: Ink) -> String {
    let (run, students) = (&results.run, &results.students);
    let heading = |text: &str| format!("{}\n", ink.paint(STRONG, &printable(text)));
    let mut statuses = BTreeMap::new();
    students.iter().for_each(|student| *statuses.entry(student.status).or_insert(0) += 1);
    let statuses: Vec<_> =
        statuses.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    let mut text =
        heading(&format!("{}: {} ({})", run.title, plural(students.len(), "student"), statuses.join(", ")));

    let mut totals: Vec<f64> = students.iter().filter_map(|student| student.total).map(f64::from).collect();
    totals.sort_by(f64::total_cmp);
    if let [lowest, ..] = totals[..] {
        let count = totals.len();
        let (mean, median) =
            (totals.iter().sum::<f64>() / count as f64, totals[(count - 1) / 2].midpoint(totals[count / 2]));
        let full = students.iter().filter(|student| student.total == Some(run.max)).count();
        text += &format!(
            "  Out of {}: mean {mean:.1}, median {median:.1}, lowest {lowest}. Full marks: {full}.\n",
            run.max
        );
    }

    let rules = run.tasks.iter().flat_map(|task| task.rules.iter().map(move |rule| (task, rule)));
    let mut failures: Vec<_> = rules.map(|(task, rule)| (0, task, rule)).collect();
    for student in students {
        let failed =
            failures.iter_mut().zip(student.verdicts()).filter(|(_, found)| found.verdict.is_own_mistake());
        failed.for_each(|((count, ..), _)| *count += 1);
    }
    failures.retain(|(count, ..)| *count > 0);
    failures.sort_by_key(|(count, ..)| Reverse(*count));
    if !failures.is_empty() {
        text += &format!("\n{}", heading("Rules that most students break"));
        for (count, task, rule) in failures.iter().take(SHOWN_RULES) {
            text +=
                &paragraph(&format!("  {count:4}  "), "        ", &format!("{}: {}", task.title, rule.title));
        }
    }

    let mut review: Vec<_> = students.iter().filter(|student| !student.review.is_empty()).collect();
    // A blank mark needs the instructor more than a doubtful one.
    review.sort_by_key(|student| student.total.is_some());
    if !review.is_empty() {
        text += &format!("\n{}", heading("To review"));
        for student in review.iter().take(SHOWN_STUDENTS) {
            text +=
                &paragraph("  ", "      ", &format!("{}: {}", student.student, student.review.join("; ")));
        }
        if review.len() > SHOWN_STUDENTS {
            text += &format!("  and {} more: see `review` in results.json\n", review.len() - SHOWN_STUDENTS);
        }
    }
    text
}
