//! Finished results: what results.json holds, and all that a report may know.
//!
//! The format has these types to itself, so no change to an earlier stage can change it unnoticed.

mod exhibit;
mod remark;
mod stopped;
mod student;
mod upload;

use serde::{Deserialize, Serialize};

use self::upload::LmsName;
pub use self::{
    exhibit::{Exhibit, TerminalPart},
    remark::{Included, NotCalled, Place, Remark},
    stopped::Stopped,
    student::{Adjustment, HandedIn, History, Rival, Student},
};
use crate::{
    domain::Marks,
    intake::{Lms, Sender},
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
    /// Most alike first. similar.csv has the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub similar: Vec<Likeness>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Likeness {
    pub student: String,
    /// A student, or a folder of earlier work and a student in it.
    pub other: String,
    pub score: f32,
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
    /// Its rules are then the criteria that a person marks against.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_by_hand: bool,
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
    /// A criterion, which has its marks once they are `awarded`.
    ByHand,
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
        Self { run, lms: None, review: Vec::new(), students: vec![student], similar: Vec::new() }
    }
}

impl Run {
    /// Whether a student would get the same marks in both.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.cases_hash, self.seed, &self.compiler, self.sandbox)
            == (&other.cases_hash, other.seed, &other.compiler, other.sandbox)
    }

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
