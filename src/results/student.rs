//! One student's row.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Failure, Included, Place, Remark, RuleVerdict, Run, Status, TaskMarks, Verdict, upload::StoredSender,
};
use crate::{domain::Marks, intake::Sender, project::Listing};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    pub student: String,
    #[serde(with = "StoredSender")]
    pub sender: Sender,
    /// Its entry in feedback.zip.
    pub feedback: Option<String>,
    pub status: Status,
    /// Why there is no mark, or why this file was taken.
    pub reason: Option<String>,
    pub file: Option<String>,
    /// BLAKE3 of the file's bytes.
    pub source_hash: Option<String>,
    /// `None` is a blank, which is never the same as 0.
    pub total: Option<Marks>,
    /// In the order of [`Run::tasks`], or empty if nothing could be marked.
    pub tasks: Vec<TaskMarks>,
    /// The marks above include these.
    pub adjustments: Vec<Adjustment>,
    pub errors: Vec<Remark>,
    pub notes: Vec<Remark>,
    /// The instructor's, for the student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Remark>,
    /// As the gradebook has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed_name: Option<String>,
    /// For the instructor only.
    pub review: Vec<String>,
    /// The student's other files that were used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub included: Vec<Included>,
    /// For the instructor only.
    #[serde(default, skip_serializing_if = "History::is_empty")]
    pub history: History,
}

/// What a later run cannot learn from the marked file alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The part of the review that is about the upload, and not about the code.
    pub doubts: Vec<String>,
    /// The hashes of the files that this one took the place of, where no download says that it is the later.
    pub replaced: Vec<String>,
    /// The entries of the review that the instructor has dealt with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<String>,
    /// The files of which any could be the work, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Rival>,
    /// A hash of the instructor's rows that have been applied, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rulings: Option<String>,
    /// By the hash of an adjustment's row, the hash of the file that it was made for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ruled_on: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<HandedIn>,
}

/// The earliest time that anything has given for the file with this hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandedIn {
    pub time: String,
    pub file: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub file: String,
    /// Its entry in feedback.zip.
    pub feedback: Option<String>,
}

impl History {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    /// `None` for the total.
    pub task: Option<String>,
    /// If there is one, the marks are that rule's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    pub before: Option<Marks>,
    pub after: Marks,
    pub reason: String,
    /// Whether the late policy made it, and not a row of the instructor's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_late: bool,
}

impl Student {
    pub fn unmarked(status: Status, reason: String) -> Self {
        Self { review: vec![reason.clone()], reason: Some(reason), ..Self::new(status) }
    }

    pub fn new(status: Status) -> Self {
        Self {
            student: String::new(),
            sender: Sender::default(),
            feedback: None,
            status,
            review: Vec::new(),
            reason: None,
            adjustments: Vec::new(),
            file: None,
            source_hash: None,
            total: None,
            tasks: Vec::new(),
            errors: Vec::new(),
            notes: Vec::new(),
            comments: Vec::new(),
            listed_name: None,
            included: Vec::new(),
            history: History::default(),
        }
    }

    /// `None` while a person has yet to decide it.
    pub fn marks_for(&self, task: usize) -> Option<Marks> {
        let task = self.tasks.get(task)?;
        let is_open = |rule: &RuleVerdict| {
            matches!(rule.verdict, Verdict::Undecided(_) | Verdict::ByHand) && rule.awarded.is_none()
        };
        (!task.rules.iter().any(is_open)).then_some(task.marks)
    }

    /// Adds the run's tasks that a person marks, unless nothing could be marked.
    pub fn await_hand_marks(&mut self, run: &Run) {
        if !self.tasks.is_empty() {
            self.tasks.extend(run.tasks.iter().filter(|task| task.is_by_hand).map(|task| {
                let rules = task
                    .rules
                    .iter()
                    .map(|rule| RuleVerdict::new(rule.id.clone(), Verdict::ByHand, Vec::new()));
                TaskMarks { id: task.id.clone(), marks: Marks::ZERO, rules: rules.collect() }
            }));
            self.add_up();
        }
    }

    /// For a student with no total.
    pub fn why_blank(&self) -> String {
        let was_run = matches!(self.status, Status::Marked | Status::PartlyCompiled | Status::DoesNotCompile);
        self.reason.clone().filter(|_| was_run).unwrap_or_else(|| self.status.name())
    }

    pub fn awaits_hand_marks(&self) -> bool {
        self.total.is_none()
            && self.verdicts().any(|rule| matches!(rule.verdict, Verdict::ByHand) && rule.awarded.is_none())
    }

    /// The gradebook's, or else the download's.
    pub fn name(&self) -> Option<&String> {
        self.listed_name.as_ref().or(self.sender.name.as_ref())
    }

    /// The id as the download gave it.
    pub fn given_id(&self) -> &str {
        self.sender.id.as_ref().unwrap_or(&self.student)
    }

    /// Somebody who uploaded nothing has their own id in it.
    pub fn sender_with_id(&self) -> Sender {
        Sender { id: Some(self.given_id().into()), ..self.sender.clone() }
    }

    /// A Moodle team does.
    pub fn goes_by_name(&self) -> bool {
        self.sender.name.as_ref() == Some(&self.student) && self.given_id().parse::<u64>().is_ok()
    }

    /// Of the adjustments. A mark that is given by hand is none.
    pub fn reasons(&self) -> impl Iterator<Item = &str> {
        let is_by_hand = |id: &String| {
            self.tasks.iter().any(|task| {
                task.id == *id && task.rules.iter().any(|rule| matches!(rule.verdict, Verdict::ByHand))
            })
        };
        let others =
            self.adjustments.iter().filter(move |change| !change.task.as_ref().is_some_and(is_by_hand));
        others.map(|change| change.reason.as_str()).dedup()
    }

    /// Puts something about the upload on the review list.
    pub fn doubt(&mut self, remark: &str) {
        if !self.history.doubts.iter().any(|known| known == remark) {
            self.history.doubts.push(remark.into());
            self.review.push(remark.into());
        }
    }

    /// The total is blank if any task is.
    pub fn add_up(&mut self) {
        self.total = (0..self.tasks.len().max(1)).map(|task| self.marks_for(task)).sum();
    }

    /// Such as `line 7`, or `road.h line 2` for a student with several files.
    pub fn name_of(&self, place: &Place) -> Option<String> {
        let file = place.file.as_ref().or(self.file.as_ref().filter(|_| !self.included.is_empty()));
        let line = place.line?;
        Some(file.map_or(format!("line {line}"), |file| format!("{file} line {line}")))
    }

    /// The line of a place in the student's file in `sources/`.
    pub fn listed_line(&self, place: &Place) -> Option<usize> {
        let file = self.included.iter().find(|file| Some(&file.name) == place.file.as_ref());
        Some(place.line? + file.map_or(0, |file| file.first_line - 1))
    }

    /// The other way round.
    pub fn place_of(&self, listed_line: usize) -> Place {
        let file = self.included.iter().rfind(|file| file.first_line <= listed_line);
        Place {
            file: file.map(|file| file.name.clone()),
            line: Some(listed_line + 1 - file.map_or(1, |file| file.first_line)),
        }
    }

    /// The student's files, of which `text` is the listing.
    pub fn listing(&self, text: String) -> Listing {
        let included = self.included.iter().map(|file| (file.name.clone(), file.first_line)).collect();
        Listing { name: self.file.clone().unwrap_or_default(), text, included }
    }

    /// The id, and the name if that is known.
    pub fn label(&self) -> String {
        self.sender
            .name
            .as_ref()
            .filter(|name| **name != self.student)
            .map_or(self.student.clone(), |name| format!("{} ({name})", self.student))
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &RuleVerdict> {
        self.tasks.iter().flat_map(|task| &task.rules)
    }

    /// What the student may see.
    pub fn without_secrets(&self) -> Self {
        let mut student = Self { review: Vec::new(), history: History::default(), ..self.clone() };
        for rule in student.tasks.iter_mut().flat_map(|task| &mut task.rules) {
            match &mut rule.verdict {
                Verdict::Failed(failure) if failure.hidden => rule.verdict = Verdict::FailedHidden,
                Verdict::Undecided(failure) if failure.hidden => {
                    let summary = std::mem::take(&mut failure.summary);
                    **failure = Failure { summary, hidden: true, ..Failure::default() };
                }
                _ => {}
            }
        }
        student
    }
}
