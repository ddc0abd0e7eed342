//! The instructor's changes to marks, each with its reason. docs/instructors.md has the format.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::{
    Students,
    awards::Awards,
    late::{Lateness, Ruled},
    ledger::{Columns, Entry, Ledger},
    table::{number, plain},
};
use crate::{
    domain::Marks,
    results::{Adjustment, Run, Student},
};

pub const COLUMNS: Columns =
    [&["student", "student id", "id"], &["task", "rule", "task or rule"], &["marks", "mark"], &["reason"]];

/// By student.
#[derive(Default)]
pub struct Adjustments(HashMap<String, Own>);

#[derive(Default)]
pub struct Own {
    /// In the order in which they apply.
    changes: Vec<(Change, String)>,
    pub times: Ruled,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Change {
    /// By task, and by place in that.
    Rule(usize, usize, Marks),
    Task(usize, Marks),
    /// The total itself, for work that was marked by hand.
    Final(Marks),
    /// Of the total so far, and negative for a deduction.
    Percent(f64),
    Add(f64),
}

impl Adjustments {
    pub fn read(ledger: &Ledger, run: &Run, students: &Students) -> Result<Self> {
        let mut all = Self::default();
        ledger.each(students, |student, entry| {
            let Entry { about: task, value: marks, words: reason, .. } = &entry;
            if !reason.contains(char::is_alphabetic) {
                return Err("each row needs a reason in words, which the student will see. In a file separated by commas, write 7.5 and not 7,5.".into());
            }
            let (own, repeated) = (all.0.entry(student.into()).or_default(), format!("an earlier row already gives {student} this `{task}`"));
            own.entries.push(entry.clone());
            if named(task, run)?.is_none() && let Some(is_new) = own.times.read(&plain(task), marks, reason)? {
                return if is_new { Ok(()) } else { Err(repeated) };
            }
            let change = Change::read(task, marks, run)?;
            if own.changes.iter().any(|(other, known)| change.contradicts(*other) || (*other, known) == (change, reason)) {
                return Err(repeated);
            }
            own.changes.push((change, reason.clone()));
            own.changes.sort_by_key(|(change, _)| change.turn());
            Ok(())
        })?;
        Ok(all)
    }

    pub fn of(&self, student: &str) -> Option<&Own> {
        self.0.get(student)
    }

    fn changes(&self, student: &str) -> &[(Change, String)] {
        self.of(student).map_or(&[], |own| &own.changes)
    }

    /// Whether a row changes what roadtest made of the student's work.
    pub fn overrule(&self, run: &Run, student: &str) -> bool {
        self.changes(student).iter().any(|(change, _)| !matches!(change, Change::Rule(task, ..) | Change::Task(task, _) if run.tasks[*task].is_by_hand))
    }

    pub fn students(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The rules that a student is given in full. Those that wait on them are then judged.
    pub fn upheld(&self, run: &Run, student: &str) -> Vec<String> {
        let upheld = self.changes(student).iter().filter_map(|(change, _)| match *change {
            Change::Rule(task, rule, marks) => {
                Some(&run.tasks[task].rules[rule]).filter(|rule| rule.marks == marks)
            }
            _ => None,
        });
        upheld
            .map(|rule| rule.id.clone())
            .filter(|id| run.rules().any(|(_, other)| other.requires.contains(id)))
            .collect()
    }

    /// A blank mark stays blank unless it is given a final one, or each undecided task is given its own.
    /// What is late is taken off after any `final` mark, and before any bonus or deduction.
    pub fn apply(&self, run: &Run, student: &mut Student, lateness: Option<Lateness>) {
        let own = self.changes(&student.student);
        let (marks, totals) = own.split_at(
            own.partition_point(|(change, _)| !matches!(change, Change::Percent(_) | Change::Add(_))),
        );
        Self::make(marks, run, student);
        lateness.into_iter().for_each(|lateness| lateness.apply(student));
        Self::make(totals, run, student);
    }

    fn make(changes: &[(Change, String)], run: &Run, student: &mut Student) {
        for (change, reason) in changes {
            let total = student.total;
            let after = match (*change, total.map(f64::from)) {
                (Change::Rule(task, rule, marks), _) if task < student.tasks.len() => {
                    Awards { run, student, reason }.give_rule(task, rule, marks);
                    continue;
                }
                (Change::Task(task, marks), _) if task < student.tasks.len() => {
                    Awards { run, student, reason }.give_task(task, marks);
                    continue;
                }
                (Change::Final(marks), _) => {
                    let earned = total.filter(|earned| *earned > marks);
                    student.review.extend(earned.map(|earned| {
                        format!("the file earns {earned}, and a `final` adjustment gives {marks}")
                    }));
                    marks
                }
                (Change::Percent(percent), Some(so_far)) => Marks::nearest(so_far * (1.0 + percent / 100.0)),
                (Change::Add(marks), Some(so_far)) => Marks::nearest(so_far + marks),
                _ if student.awaits_hand_marks() => continue,
                _ => {
                    student
                        .review
                        .push(format!("there is no mark to adjust for `{reason}`: give a `final` one"));
                    continue;
                }
            };
            if after > run.max {
                student.review.push(format!("a bonus was cut to keep the total at {}", run.max));
            }
            let after = after.min(run.max);
            let reason = reason.clone();
            student.adjustments.push(Adjustment {
                task: None,
                rule: None,
                before: total,
                after,
                reason,
                is_late: false,
            });
            student.total = Some(after);
        }
    }
}

impl Change {
    fn read(task: &str, marks: &str, run: &Run) -> Result<Self, String> {
        let (is_negative, is_signed) =
            (marks.starts_with(['-', '−', '–']), marks.starts_with(['+', '-', '−', '–']));
        let amount = marks.trim_start_matches(['+', '-', '−', '–']).trim_end_matches('%').trim();
        let amount = Marks::try_from(number(amount).ok_or(format!("`{marks}` is not a number of marks"))?)?;
        let is_percent = marks.ends_with('%');
        let outright = |most: Marks| match is_signed || is_percent || amount > most {
            true => Err(format!("`{task}` takes the new mark itself, from 0 to {most}, and not {marks}")),
            false => Ok(amount),
        };
        match named(task, run)? {
            Some((at, Some(rule))) => {
                return Ok(Self::Rule(at, rule, outright(run.tasks[at].rules[rule].marks)?));
            }
            Some((at, None)) => return Ok(Self::Task(at, outright(run.tasks[at].marks)?)),
            None => {}
        }
        let sign = match plain(task).as_str() {
            "final" => return Ok(Self::Final(outright(run.max)?)),
            "deduction" | "penalty" if is_negative || !is_signed => -1.0,
            "bonus" if !is_negative => 1.0,
            "total" | "" if is_signed => {
                if is_negative {
                    -1.0
                } else {
                    1.0
                }
            }
            // A spreadsheet drops the + of +2.
            "total" | "" => {
                return Err(format!("say what {marks} is: write bonus, deduction or final as the task"));
            }
            "bonus" | "deduction" | "penalty" => return Err(format!("a {task} cannot be {marks}")),
            _ => {
                let ids: Vec<_> = run.tasks.iter().map(|task| task.id.as_str()).collect();
                return Err(format!(
                    "there is no task `{task}`. Use bonus, deduction, final, extension, submitted, {}, or a rule's id from `roadtest rules`.",
                    ids.join(", ")
                ));
            }
        };
        match (is_percent, f64::from(amount)) {
            (true, percent) if percent <= 100.0 => Ok(Self::Percent(sign * percent)),
            (false, marks) if amount <= run.max => Ok(Self::Add(sign * marks)),
            _ => Err(format!("{marks} is more than the whole assignment is worth")),
        }
    }

    fn contradicts(self, other: Self) -> bool {
        matches!((self, other), (Self::Task(one, _), Self::Task(other, _)) if one == other)
            || matches!((self, other), (Self::Rule(a, b, _), Self::Rule(c, d, _)) if (a, b) == (c, d))
            || matches!((self, other), (Self::Final(_), Self::Final(_)))
    }

    /// So that the order of the rows changes no mark. Deductions come before bonuses.
    fn turn(self) -> (u8, usize) {
        match self {
            Self::Rule(task, ..) => (0, task),
            Self::Task(task, _) => (1, task),
            Self::Final(_) => (2, 0),
            Self::Percent(percent) => (3, (percent > 0.0).into()),
            Self::Add(marks) => (4, (marks > 0.0).into()),
        }
    }
}

/// What a row is about, in one spelling, so that a page can tell which row a new one takes the place of.
pub fn subject(entry: &Entry, run: &Run) -> String {
    match named(&entry.about, run) {
        Ok(Some((task, Some(rule)))) => run.tasks[task].rules[rule].id.clone(),
        Ok(Some((task, None))) => run.tasks[task].id.clone(),
        _ => plain(&entry.about),
    }
}

/// The task, and perhaps the rule in it, that has this id or title.
fn named(wanted: &str, run: &Run) -> Result<Option<(usize, Option<usize>)>, String> {
    let tasks = || run.tasks.iter().enumerate();
    let rules = tasks().filter(|(_, task)| task.sizes.is_empty()).flat_map(|(at, task)| {
        task.rules.iter().enumerate().map(move |(rule, own)| (&own.id, (at, Some(rule))))
    });
    let ids = tasks().map(|(at, task)| (&task.id, (at, None))).chain(rules).collect_vec();
    let titles = tasks().map(|(at, task)| (&task.title, (at, None))).collect_vec();
    let is_task = |place: &(usize, Option<usize>)| place.1.is_none();
    let alike = |names: &[(&String, _)], of_tasks: bool| {
        let fitting =
            names.iter().filter(|(name, place)| is_task(place) == of_tasks && plain(name) == plain(wanted));
        fitting.map(|(_, place)| *place).collect_vec()
    };
    let exact = ids.iter().filter(|(id, _)| *id == wanted).map(|(_, place)| *place).collect_vec();
    let found = [exact, alike(&ids, true), alike(&titles, true), alike(&ids, false)];
    let found = found.into_iter().find(|places| !places.is_empty()).unwrap_or_default();
    found.iter().copied().at_most_one().map_err(|_| {
        let names = ids.iter().filter(|(_, place)| found.contains(place)).map(|(id, _)| id);
        format!("`{wanted}` could be {}. Write the one that you mean.", names.format(" or "))
    })
}
