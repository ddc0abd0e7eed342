//! One student's report, as a file, on the students' page, or at the desk.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    desk::{Desk, Seat},
    parts,
};
use crate::{
    domain::{printable, printable_code},
    report::{
        changes::Progress,
        diff::{self, Tone},
        story::{BY_HAND, Block, Story},
    },
    results::{Place, Student, Verdict},
};

/// Of the rules that one check has fixed, or broken.
const SHOWN_CHANGES: usize = 6;

#[derive(Template)]
#[template(path = "student.html", whitespace = "minimize")]
struct StudentPage<'a> {
    title: &'a str,
    story: &'a Story<'a>,
    source: Vec<SourceLine<'a>>,
    form: Option<&'a Form<'a>>,
    seat: Option<Seat<'a>>,
}

/// Where a report is shown.
#[derive(Clone, Copy)]
pub enum Setting<'a> {
    File,
    Page(&'a Form<'a>),
    Desk(&'a Desk<'a>),
}

/// The server's form, above a report or alone.
pub struct Form<'a> {
    pub title: String,
    /// Why there is no report.
    pub message: &'a str,
    pub pasted: &'a str,
    /// The starter and the rules.
    pub downloads: &'a [Download],
    /// A [`Standing`](crate::report::Standing) for the next check to send back.
    pub standing: String,
    pub progress: Option<Progress<'a>>,
    /// Each program by the rule that it reproduces.
    pub repros: BTreeMap<&'a str, String>,
}

pub struct Download {
    pub label: String,
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Template)]
#[template(path = "check.html", whitespace = "minimize")]
struct FormPage<'a> {
    form: &'a Form<'a>,
}

impl Form<'_> {
    /// The server keeps nothing, so the link holds the whole program.
    fn repro_link(&self, rule: &str) -> Option<String> {
        Some(format!(
            "data:text/x-c;charset=utf-8,{}",
            utf8_percent_encode(self.repros.get(rule)?, NON_ALPHANUMERIC)
        ))
    }

    pub fn page(&self) -> Result<String> {
        Ok(FormPage { form: self }.render()?)
    }
}

struct SourceLine<'a> {
    /// In its own file. The heading between two files has none.
    number: Option<usize>,
    text: String,
    remarks: Vec<&'a str>,
    costs_marks: bool,
}

/// `student` is the view that the reader is allowed, and the one that `story` tells.
pub fn student_page(
    title: &str,
    story: &Story,
    student: &Student,
    source: &str,
    setting: Setting,
) -> Result<String> {
    let mut remarks = BTreeMap::<_, Vec<_>>::new();
    let mut remark = |at: &Place, text, costs| {
        if let Some(line) = student.listed_line(at) {
            remarks.entry(line).or_default().push((text, costs));
        }
    };
    student.errors.iter().for_each(|error| remark(&error.at, error.plain_words(), true));
    for found in student.verdicts() {
        match &found.verdict {
            Verdict::Failed(failure) | Verdict::Undecided(failure) if failure.same_as.is_none() => {
                let mut at = failure.nearest_place();
                remark(&at, &failure.summary, true);
                for clue in &failure.clues {
                    at = if clue.at.line.is_some() { clue.at.clone() } else { at };
                    remark(&at, &clue.message, true);
                }
            }
            Verdict::FailedInSource { .. } => {
                found.lines.iter().for_each(|each| remark(&each.at, each.plain_words(), true))
            }
            _ => {}
        }
    }
    student
        .comments
        .iter()
        .chain(&student.notes)
        .for_each(|note| remark(&note.at, note.plain_words(), false));
    let listing = student.listing(source.into());
    let lines = source.lines().zip(1..).map(|(text, number)| {
        let own = remarks.remove(&number).unwrap_or_default();
        SourceLine {
            number: listing.number_of(number),
            text: printable_code(text),
            costs_marks: own.iter().any(|(_, costs)| *costs),
            remarks: own.into_iter().map(|(text, _)| text).unique().collect(),
        }
    });
    let (form, seat) = match setting {
        Setting::File => (None, None),
        Setting::Page(form) => (Some(form), None),
        Setting::Desk(desk) => (None, Some(desk.seat(student))),
    };
    Ok(StudentPage { title, story, source: lines.collect(), form, seat }.render()?)
}
