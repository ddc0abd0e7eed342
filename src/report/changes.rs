//! Whose marks differ between two runs, and in which rules.

use std::collections::{BTreeSet, HashMap};

use super::ink::{BAD, GOOD, Ink, STRONG, paragraph};
use crate::results::{Results, Student};

pub fn changes(before: &Results, after: &Results, ink: Ink) -> String {
    let mut earlier: HashMap<_, _> =
        before.students.iter().map(|student| (&student.student, student)).collect();
    let mut lines = Vec::new();
    for new in &after.students {
        match earlier.remove(&new.student) {
            Some(old) => lines.extend(change(old, new)),
            None => lines.push(format!("{}: new, with {}", new.label(), total(new))),
        }
    }
    let gone = before.students.iter().filter(|old| earlier.contains_key(&old.student));
    lines.extend(
        gone.map(|old| {
            format!("{}: had {}, and is no longer among the submissions", old.label(), total(old))
        }),
    );
    if lines.is_empty() {
        return "\nNo mark has changed since the last run.\n".into();
    }
    let lines: String = lines.iter().map(|line| paragraph("  ", "      ", line)).collect();
    format!("\n{}\n{lines}", ink.paint(STRONG, "Changed since the last run"))
}

fn total(student: &Student) -> String {
    student.total.map_or("no mark".into(), |total| total.to_string())
}

/// What one save has fixed and broken.
pub fn progress(old: &Student, new: &Student, ink: Ink) -> String {
    let ids = |student| broken(student).into_iter().map(|(_, rule)| rule).collect::<BTreeSet<_>>();
    let (were, are) = (ids(old), ids(new));
    let line = |label, style, rules: Vec<&str>| {
        let text = paragraph("", "  ", &format!("{label}: {}", rules.join(", ")));
        if rules.is_empty() { String::new() } else { ink.paint(style, text.trim_end()) + "\n" }
    };
    let fixed = line("Fixed", GOOD, were.difference(&are).copied().collect());
    let broken = line("Broken", BAD, are.difference(&were).copied().collect());
    format!("Since the last save: {} -> {}\n{fixed}{broken}", total(old), total(new))
}

/// `None` if no mark differs.
fn change(old: &Student, new: &Student) -> Option<String> {
    let marks =
        |student: &Student| (student.total, student.tasks.iter().map(|task| task.marks).collect::<Vec<_>>());
    let (were_broken, are_broken) = (broken(old), broken(new));
    if marks(old) == marks(new) && were_broken == are_broken {
        return None;
    }
    let mut why = Vec::new();
    for (words, rules, others) in
        [("no longer breaks", &were_broken, &are_broken), ("now breaks", &are_broken, &were_broken)]
    {
        let ids: BTreeSet<_> = rules.difference(others).map(|(_, rule)| *rule).collect();
        if !ids.is_empty() && !old.tasks.is_empty() && !new.tasks.is_empty() {
            why.push(format!("{words} {}", Vec::from_iter(ids).join(", ")));
        }
    }
    why.extend((old.status != new.status).then(|| format!("is now {}", new.status.name())));
    why.extend((old.adjustments != new.adjustments).then(|| "adjustments differ".into()));
    let why = if why.is_empty() { "the rules' marks differ".into() } else { why.join("; ") };
    Some(format!("{}: {} -> {} ({why})", new.label(), total(old), total(new)))
}

/// By task and rule.
fn broken(student: &Student) -> BTreeSet<(&str, &str)> {
    let rules = student.tasks.iter().flat_map(|task| task.rules.iter().map(move |rule| (task, rule)));
    rules.filter(|(_, rule)| !rule.verdict.holds()).map(|(task, rule)| (&*task.id, &*rule.id)).collect()
}
