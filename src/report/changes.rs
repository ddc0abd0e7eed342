//! Whose marks differ between two runs, and in which rules.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::ink::{BAD, GOOD, Ink, STRONG, paragraph};
use crate::{
    domain::Marks,
    results::{Results, RuleScheme, Run, Student, TaskScheme, Verdict},
};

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
    shown(student.total)
}

fn shown(total: Option<Marks>) -> String {
    total.map_or("no mark".into(), |total| total.to_string())
}

/// All that one check needs to know of the last. The page carries it from each to the next.
#[derive(Serialize, Deserialize)]
pub struct Standing {
    assignment: String,
    total: Option<Marks>,
    broken: BTreeSet<String>,
}

pub struct Progress<'a> {
    /// Such as `40 -> 55`.
    pub totals: String,
    pub fixed: Vec<(&'a TaskScheme, &'a RuleScheme)>,
    pub broken: Vec<(&'a TaskScheme, &'a RuleScheme)>,
}

impl Standing {
    /// `None` if nothing could be marked.
    pub fn of(run: &Run, student: &Student) -> Option<Self> {
        let broken = broken(student).into_iter().map(|(_, rule)| rule.into()).collect();
        (!student.tasks.is_empty()).then(|| Self {
            assignment: run.assignment.clone(),
            total: student.total,
            broken,
        })
    }

    pub fn since<'a>(&self, old: &Self, run: &'a Run) -> Option<Progress<'a>> {
        let only_in = |one: &Self, other: &Self| {
            let own = run
                .rules()
                .filter(|(_, rule)| one.broken.contains(&rule.id) && !other.broken.contains(&rule.id));
            own.unique_by(|(_, rule)| &rule.id).collect()
        };
        (old.assignment == self.assignment).then(|| Progress {
            totals: format!("{} -> {}", shown(old.total), shown(self.total)),
            fixed: only_in(old, self),
            broken: only_in(self, old),
        })
    }
}

/// What one save has fixed and broken.
pub fn progress(Progress { totals, fixed, broken }: &Progress, ink: Ink) -> String {
    let line = |label, style, rules: &[(&TaskScheme, &RuleScheme)]| {
        let text = paragraph(
            "",
            "  ",
            &format!("{label}: {}", rules.iter().map(|(_, rule)| &rule.id).sorted().join(", ")),
        );
        if rules.is_empty() { String::new() } else { ink.paint(style, text.trim_end()) + "\n" }
    };
    format!("Since the last save: {totals}\n{}{}", line("Fixed", GOOD, fixed), line("Broken", BAD, broken))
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
    why.extend(new.reason.clone().filter(|_| why.is_empty() && new.total.is_none()));
    let why = if why.is_empty() { "the rules' marks differ".into() } else { why.join("; ") };
    Some(format!("{}: {} -> {} ({why})", new.label(), total(old), total(new)))
}

/// By task and rule.
fn broken(student: &Student) -> BTreeSet<(&str, &str)> {
    let rules = student.tasks.iter().flat_map(|task| task.rules.iter().map(move |rule| (task, rule)));
    rules
        .filter(|(_, rule)| !matches!(rule.verdict, Verdict::Passed | Verdict::ByHand))
        .map(|(task, rule)| (&*task.id, &*rule.id))
        .collect()
}
