//! Finished results: what results.json holds, and all that a report may know.
//!
//! The format has these types to itself, so no change to an earlier stage can change it unnoticed.

mod exhibit;
mod remark;
mod stopped;
mod upload;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::upload::{LmsName, StoredSender};
pub use self::{
    exhibit::{Exhibit, TerminalPart},
    remark::{Included, NotCalled, Place, Remark},
    stopped::Stopped,
};
use crate::{
    domain::Marks,
    intake::{Lms, Sender},
    project::Listing,
};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    #[serde(flatten)]
    pub run: Run,
    /// Whose download the submissions were.
    #[serde(serialize_with = "LmsName::write", deserialize_with = "LmsName::read")]
    pub lms: Option<Lms>,
    /// For the instructor: what concerns no one student's row.
    pub review: Vec<String>,
    pub students: Vec<Student>,
}

/// What the marks rest on. It is the same for every student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub format: u32,
    pub roadtest: String,
    pub assignment: String,
    pub title: String,
    pub cases_hash: String,
    /// Left out of a student's view of an assignment with hidden parts.
    pub seed: Option<u64>,
    pub compiler: String,
    pub sandbox: bool,
    pub size: String,
    pub max: Marks,
    pub tasks: Vec<TaskScheme>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskScheme {
    pub id: String,
    pub title: String,
    pub marks: Marks,
    pub prototype: Option<String>,
    /// Empty unless it repeats other tasks' rules at these sizes.
    pub sizes: Vec<String>,
    pub rules: Vec<RuleScheme>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleScheme {
    pub id: String,
    pub title: String,
    /// In a task that repeats others, this is a weight.
    pub marks: Marks,
    pub requires: Vec<String>,
    pub hidden: bool,
    pub scenarios: usize,
}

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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The part of the review that is about the upload, and not about the code.
    pub doubts: Vec<String>,
    /// The hashes of the files that this one took the place of, where no download says which is later.
    pub replaced: Vec<String>,
}

impl History {
    fn is_empty(&self) -> bool {
        self.doubts.is_empty() && self.replaced.is_empty()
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
}

/// docs/results.md lists these, and a test keeps the two in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Marked,
    PartlyCompiled,
    DoesNotCompile,
    Undecided,
    WrongFile,
    NoFile,
    Ambiguous,
    TooLarge,
    NotAFile,
    Unreadable,
    OverLimit,
    Stalled,
    GraderError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskMarks {
    pub id: String,
    pub marks: Marks,
    pub rules: Vec<RuleVerdict>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleVerdict {
    pub id: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// For a rule about the source: what breaks it, or what it was leniently taken to hold on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Remark>,
    /// What an adjustment gives it, whatever the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub awarded: Option<Marks>,
}

impl RuleVerdict {
    pub fn new(id: String, verdict: Verdict, lines: Vec<Remark>) -> Self {
        Self { id, verdict, lines, awarded: None }
    }

    pub fn earned(&self, whole: Marks) -> Marks {
        self.awarded.unwrap_or(if self.verdict.holds() { whole } else { Marks::ZERO })
    }

    /// Whether the instructor has ruled that there is nothing to fix or to decide.
    pub fn is_set_aside(&self, whole: Marks) -> bool {
        let is_undecided = matches!(self.verdict, Verdict::Undecided(_));
        !self.verdict.holds() && self.awarded.is_some_and(|marks| marks == whole || is_undecided)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed(Box<Failure>),
    /// Nothing fails, but a call took too many steps to be judged, or a checker could not say.
    Undecided(Box<Failure>),
    /// A rule about the source does not hold.
    FailedInSource {
        hint: String,
    },
    /// Fails at another size, and does not hold at the main size either.
    FailedAgain,
    /// Fails on a hidden scenario. Only a student's view has this.
    FailedHidden,
    Blocked {
        by: String,
    },
    NotCalled {
        reason: NotCalled,
    },
    NotCompiled,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    pub size: String,
    pub calls: Vec<String>,
    /// `None` for a wrong answer.
    pub stop: Option<Stopped>,
    pub summary: String,
    /// The line at which the judged function starts.
    pub defined_at: Option<usize>,
    /// The file of that line, unless it is the student's first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defined_in: Option<String>,
    #[serde(flatten)]
    pub at: Place,
    pub code: Option<String>,
    /// What points at the cause, strongest first. One with no line is about the line that was quoted last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Remark>,
    /// Whether the function is still the starter's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unwritten: bool,
    pub evidence: Vec<Exhibit>,
    pub hint: String,
    /// Required functions that this one calls, and that fail too.
    pub faulty_callees: Vec<String>,
    /// An earlier rule that seems to fail through the same mistake.
    pub same_as: Option<String>,
    pub hidden: bool,
}

impl Results {
    /// Release 0.1.0 stored no sender's id or order. Both follow from what it did store.
    pub fn upgraded(mut self) -> Self {
        if self.students.iter().any(|student| student.sender.id.is_some()) {
            return self;
        }
        // Somebody who has only an adjustment sent nothing.
        for student in
            self.students.iter_mut().filter(|each| self.lms.is_none() || each.sender != Sender::default())
        {
            let mut remarks = student.review.iter();
            let shared = remarks.find_map(|remark| {
                remark.strip_prefix("another submission has the id ")?.strip_suffix(" too")
            });
            student.sender.id = Some(shared.unwrap_or(&student.student).into());
            let order = match self.lms {
                Some(Lms::Canvas) => student.feedback.as_ref().and_then(|name| name.rsplit('_').nth(1)),
                Some(Lms::Blackboard) => student.sender.submitted.as_deref(),
                _ => None,
            };
            student.sender.order = order.and_then(|text| text.replace(['-', ' ', ':'], "").parse().ok());
        }
        self
    }

    pub fn of_one(run: Run, student: Student) -> Self {
        Self { run, lms: None, review: Vec::new(), students: vec![student] }
    }
}

impl Run {
    /// Keeps one task of a student's results, as if there were no others.
    pub fn narrow(&mut self, student: &mut Student, task: usize) {
        self.tasks = vec![self.tasks.swap_remove(task)];
        self.max = self.tasks[0].marks;
        student.tasks = student.tasks.drain(..).skip(task).take(1).collect();
        student.add_up();
        for rule in student.tasks.iter_mut().flat_map(|task| &mut task.rules) {
            match &mut rule.verdict {
                Verdict::Failed(failure) => {
                    _ = failure.same_as.take_if(|id| !self.rules().any(|(_, rule)| rule.id == *id))
                }
                Verdict::FailedAgain => {
                    student.reason = Some(
                        "some of these rules fail at the main size too, so check the other tasks first"
                            .into(),
                    )
                }
                _ => {}
            }
        }
    }

    /// In the order of [`Student::verdicts`].
    pub fn rules(&self) -> impl Iterator<Item = (&TaskScheme, &RuleScheme)> {
        self.tasks.iter().flat_map(|task| task.rules.iter().map(move |rule| (task, rule)))
    }
}

impl TaskScheme {
    /// The name of the function that it marks, or else its title.
    pub fn function(&self) -> &str {
        let header = self.prototype.as_ref().and_then(|prototype| prototype.split('(').next());
        header.and_then(|header| header.rsplit([' ', '*']).next()).unwrap_or(&self.title)
    }

    /// Its id and its title, unless the id adds nothing, as a number would.
    pub fn label(&self) -> String {
        if self.id.eq_ignore_ascii_case(&self.title) || !self.id.contains(|c: char| c.is_ascii_digit()) {
            self.title.clone()
        } else {
            format!("{} {}", self.id, self.title)
        }
    }
}

impl Failure {
    /// The line at fault, or else that of the first clue, or else the start of the function.
    pub fn nearest_place(&self) -> Place {
        let definition = || Place { file: self.defined_in.clone(), line: self.defined_at };
        let mut known = [&self.at].into_iter().chain(self.clues.iter().map(|clue| &clue.at));
        known.find(|at| at.line.is_some()).cloned().unwrap_or_else(definition)
    }
}

impl Verdict {
    pub fn holds(&self) -> bool {
        matches!(self, Self::Passed)
    }

    /// Whether it fails, and not merely because another rule does.
    pub fn is_own_mistake(&self) -> bool {
        matches!(self, Self::FailedInSource { .. })
            || matches!(self, Self::Failed(failure) if failure.same_as.is_none())
    }
}

impl Status {
    pub fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
    }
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
            included: Vec::new(),
            history: History::default(),
        }
    }

    /// `None` while a person has yet to decide it.
    pub fn marks_for(&self, task: usize) -> Option<Marks> {
        let task = self.tasks.get(task)?;
        let is_open =
            |rule: &RuleVerdict| matches!(rule.verdict, Verdict::Undecided(_)) && rule.awarded.is_none();
        (!task.rules.iter().any(is_open)).then_some(task.marks)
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

    /// Of the adjustments.
    pub fn reasons(&self) -> impl Iterator<Item = &str> {
        self.adjustments.iter().map(|change| change.reason.as_str()).dedup()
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
