//! The few lines with which `grade` ends.

use std::collections::BTreeMap;

use super::{
    ink::{Ink, STRONG, paragraph, plural},
    overview::{AGREE, Overview},
};
use crate::{domain::printable, results::Results};

const SHOWN_RULES: usize = 5;
const SHOWN_TO_REVIEW: usize = 10;

pub fn summary(results: &Results, ink: Ink) -> String {
    let (run, students, overview) = (&results.run, &results.students, Overview::of(results));
    let heading = |text: &str| format!("{}\n", ink.paint(STRONG, &printable(text)));
    let mut statuses = BTreeMap::new();
    students.iter().for_each(|student| *statuses.entry(student.status).or_insert(0) += 1);
    let statuses: Vec<_> =
        statuses.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    let mut text =
        heading(&format!("{}: {} ({})", run.title, plural(students.len(), "student"), statuses.join(", ")));

    let (agreements, about_the_class): (Vec<_>, Vec<_>) =
        results.review.iter().cloned().partition(|remark| remark.ends_with(AGREE));
    text.extend(
        agreements.iter().take(SHOWN_RULES).map(|remark| paragraph("  ", "      ", &format!("{remark}."))),
    );
    let waiting = students.iter().filter(|student| student.awaits_hand_marks()).count();
    text.extend(
        (waiting > 0).then(|| format!("  Still to be marked by hand: {}.\n", plural(waiting, "student"))),
    );
    if let [lowest, ..] = overview.totals[..] {
        let (max, mean, median) = (run.max, overview.mean(), overview.median());
        let full = students.iter().filter(|student| student.total == Some(max)).count();
        text += &format!(
            "  Out of {max}: mean {mean:.1}, median {median:.1}, lowest {lowest}. Full marks: {full}.\n"
        );
    }

    let broken: Vec<_> = overview.rules.iter().filter(|rule| rule.broken() > 0).take(SHOWN_RULES).collect();
    if !broken.is_empty() {
        text += &format!("\n{}", heading("Rules most often broken"));
        for each in broken {
            text += &paragraph(
                &format!("  {:4}  ", each.broken()),
                "        ",
                &format!("{}: {}", each.task.title, each.rule.title),
            );
        }
    }

    let own = overview
        .to_review
        .iter()
        .map(|student| format!("{}: {}", student.label(), student.review.join("; ")));
    for (title, items) in [("To review", own.collect()), ("About the class", about_the_class)] {
        if !items.is_empty() {
            text += &format!("\n{}", heading(title));
        }
        text.extend(items.iter().take(SHOWN_TO_REVIEW).map(|item| paragraph("  ", "      ", item)));
        if items.len() > SHOWN_TO_REVIEW {
            text += &format!("  and {} more, in index.html\n", items.len() - SHOWN_TO_REVIEW);
        }
    }
    text
}
