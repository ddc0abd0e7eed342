//! What one student is told: the marks, then each mistake once, in the order in which to fix them.
//! The text and the HTML report are two layouts of this.

mod instructor;
mod sections;

use itertools::Itertools;

pub use self::instructor::BY_HAND;
use crate::results::{Exhibit, Run, Status, Student};

pub struct Story<'a> {
    pub name: String,
    pub total: String,
    pub tasks: Vec<TaskLine>,
    pub remarks: Vec<String>,
    pub sections: Vec<Section<'a>>,
    /// For full marks.
    pub praise: Option<String>,
}

pub struct TaskLine {
    pub label: String,
    pub marks: String,
    pub holds: bool,
    pub is_undecided: bool,
}

pub struct Section<'a> {
    /// Only something to fix has one.
    pub number: Option<usize>,
    pub title: String,
    pub cost: Option<String>,
    /// The ids of the task and the rule that it is about.
    pub rule: Option<(&'a String, &'a String)>,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Gap,
    Text(String),
    Point(String),
    /// The compiler's own words, after ours.
    Aside(String),
    Code(Vec<String>),
    /// A line of the student's, with its number in the listing and its place in words.
    Quote {
        line: usize,
        place: String,
        code: &'a str,
    },
    /// To the start of the function, where nothing else leads to the code. Only a page has it.
    Link {
        line: usize,
        place: String,
    },
    Evidence(&'a [Exhibit]),
    /// With the id of the rule that it reproduces.
    Command(String, &'a str),
}

impl<'a> Story<'a> {
    /// `command` is how the reader would check this file again, already quoted for a shell.
    pub fn new(run: &'a Run, student: &'a Student, command: &'a str) -> Self {
        let tasks =
            run.tasks.iter().zip(&student.tasks).enumerate().map(|(index, (task, earned))| TaskLine {
                label: task.label(),
                marks: format!(
                    "{}/{}",
                    student.marks_for(index).map_or("?".into(), |marks| marks.to_string()),
                    task.marks
                ),
                is_undecided: student.marks_for(index).is_none(),
                holds: earned.marks == task.marks
                    && earned
                        .rules
                        .iter()
                        .zip(&task.rules)
                        .all(|(own, rule)| own.verdict.holds() || own.is_set_aside(rule.marks)),
            });
        let is_flawless = student.total == Some(run.max)
            && student.errors.is_empty()
            && student.verdicts().next().is_some()
            && student.verdicts().all(|rule| rule.verdict.holds());
        let count: usize = run.rules().map(|(_, rule)| rule.scenarios).sum();
        Self {
            name: match student.file.as_ref().map(|first| {
                [first].into_iter().chain(student.included.iter().map(|file| &file.name)).join(", ")
            }) {
                Some(file) if !student.student.is_empty() => format!("{}: {file}", student.label()),
                Some(file) => file,
                None => student.label(),
            },
            total: student.total.map_or("not marked".into(), |total| format!("{total} / {}", run.max)),
            tasks: tasks.collect(),
            remarks: remarks(student),
            sections: sections::of(run, student, command),
            praise: is_flawless.then(|| match count {
                1 => "Every rule holds. Well done.".into(),
                _ => format!("Every rule holds, in all {count} scenarios. Well done."),
            }),
        }
    }
}

impl Story<'_> {
    /// Whether it shows a grid or a printed text, which need a legend.
    pub fn has_pictures(&self) -> bool {
        let is_picture = |evidence: &Exhibit| {
            !matches!(
                evidence,
                Exhibit::Value { .. }
                    | Exhibit::Terminal { .. }
                    | Exhibit::Drawing { .. }
                    | Exhibit::Curves { .. }
            )
        };
        let mut blocks = self.sections.iter().flat_map(|section| &section.blocks);
        blocks.any(|block| matches!(block, Block::Evidence(all) if all.iter().any(is_picture)))
    }
}

fn remarks(student: &Student) -> Vec<String> {
    let lead =
        if student.total.is_some() || student.awaits_hand_marks() { "Note" } else { "There is no mark yet" };
    let when = student.sender.submitted.as_ref().map(|time| format!(", from {time}")).unwrap_or_default();
    let attempt =
        student.sender.attempts.map(|count| format!("This is the latest of your {count} attempts{when}."));
    let next = student.total.is_none().then(|| match student.status {
        _ if student.awaits_hand_marks() => "There is no total yet, as a part of this is still to be marked by hand.",
        Status::NoFile | Status::WrongFile | Status::Unreadable | Status::TooLarge | Status::NotAFile => {
            "This is not a mark of 0. Hand in your C file itself, saved as plain text. If the deadline has passed, ask your instructor first."
        }
        Status::Ambiguous => "This is not a mark of 0. Hand in only the file that is your work, or tell your instructor which it is.",
        _ => "This is not a mark of 0. Put that right if you can, and otherwise your instructor will decide.",
    });
    student
        .reason
        .iter()
        .map(|reason| format!("{lead}: {reason}."))
        .chain(next.map(String::from))
        .chain(attempt)
        .collect()
}
