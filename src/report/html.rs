//! The pages. A report and the index are each one file that loads nothing, and the templates escape every value.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    changes::Progress,
    diff::{self, Piece, Table, Tone},
    overview::Overview,
    story::{Block, Story},
};
use crate::{
    domain::{printable, printable_code},
    results::{Place, Results, Student, Verdict},
};

/// Of the rules that one check has fixed, or broken.
const SHOWN_CHANGES: usize = 6;
const BARS: usize = 10;
/// The `.c0` to `.c7` of the style sheet.
const COLOURS: u32 = 8;

#[derive(Template)]
#[template(path = "student.html", whitespace = "minimize")]
struct StudentPage<'a> {
    title: &'a str,
    story: &'a Story<'a>,
    source: Vec<SourceLine<'a>>,
    form: Option<&'a Form<'a>>,
}

/// The server's form, above a report or alone.
pub struct Form<'a> {
    pub title: String,
    /// Why there is no report.
    pub message: &'a str,
    pub pasted: &'a str,
    /// The starter and the rules.
    pub downloads: &'a [Download],
    /// A [`Standing`](super::Standing) for the next check to send back.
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

#[derive(Template)]
#[template(path = "index.html", whitespace = "minimize")]
struct IndexPage<'a> {
    results: &'a Results,
    overview: Overview<'a>,
    bars: Vec<Bar>,
}

struct Bar {
    label: String,
    count: usize,
    percent_of_tallest: usize,
}

/// `student` is the view that the reader is allowed, and the one that `story` tells.
pub fn student_page(
    title: &str,
    story: &Story,
    student: &Student,
    source: &str,
    form: Option<&Form>,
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
    student.notes.iter().for_each(|note| remark(&note.at, note.plain_words(), false));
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
    Ok(StudentPage { title, story, source: lines.collect(), form }.render()?)
}

pub fn index_page(results: &Results) -> Result<String> {
    let (overview, max) = (Overview::of(results), f64::from(results.run.max));
    // Full marks have a bar of their own.
    let mut counts = [0; BARS + 1];
    overview.totals.iter().for_each(|total| counts[((total * BARS as f64 / max) as usize).min(BARS)] += 1);
    let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
    let bars = counts.iter().enumerate().map(|(bar, count)| Bar {
        label: format!(
            "{}{}",
            (max * 10.0 * bar as f64 / BARS as f64).round() / 10.0,
            if bar < BARS { "+" } else { "" }
        ),
        count: *count,
        percent_of_tallest: count * 100 / tallest,
    });
    Ok(IndexPage { results, bars: bars.collect(), overview }.render()?)
}

fn link(student: &Student) -> String {
    format!("students/{}/report.html", utf8_percent_encode(&student.student, NON_ALPHANUMERIC))
}

/// A sentence's parts, each with whether it stood between backticks.
fn spans(text: &str) -> Vec<(String, bool)> {
    let text = printable(&text.replace('\n', " "));
    if text.matches('`').count() % 2 == 1 {
        return vec![(text, false)];
    }
    text.split('`').map(String::from).zip([false, true].into_iter().cycle()).collect()
}

fn tone_class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Plain => "",
        Tone::Faint => "faint",
        Tone::Typed => "typed",
        Tone::Wanted => "wanted",
        Tone::Wrong => "wrong",
    }
}

/// A letter or a digit has a colour of its own, in whatever assignment.
fn cell_class(text: &str) -> String {
    match text.chars().last() {
        Some('#') => "wall".into(),
        Some(c) if c.is_alphanumeric() => format!("c{}", u32::from(c) % COLOURS),
        _ => "space".into(),
    }
}

fn width(rows: &[&Piece]) -> usize {
    rows.first().map_or(0, |row| row.len())
}

/// The rows of one of a table's grids, without the row that numbers the columns.
fn grid(table: &Table, column: usize) -> Vec<&Piece> {
    table.rows.iter().skip(1).filter_map(|(pieces, _)| pieces.get(column)).collect()
}
