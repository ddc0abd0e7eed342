//! The overview of a class.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;

use super::{Desk, parts};
use crate::{
    domain::printable,
    report::{
        diff::{self, Tone},
        overview::{AGREE, Mistake, Overview},
    },
    results::{Likeness, Results, Student},
};

const BARS: usize = 10;
/// similar.csv has the rest.
const SHOWN_PAIRS: usize = 50;
/// Of one rule's wrong answers. The others are only named, which keeps a large class's page quick.
const DRAWN_MISTAKES: usize = 8;

#[derive(Template)]
#[template(path = "index.html", whitespace = "minimize")]
struct IndexPage<'a> {
    results: &'a Results,
    overview: Overview<'a>,
    bars: Vec<Bar>,
    rare_answers: BTreeMap<[&'a str; 2], Vec<&'a str>>,
    desk: Option<&'a Desk<'a>>,
}

struct Bar {
    label: String,
    count: usize,
    percent_of_tallest: usize,
}

pub fn index_page(results: &Results, desk: Option<&Desk>) -> Result<String> {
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
    Ok(IndexPage { results, bars: bars.collect(), rare_answers: overview.rare_answers(), overview, desk }
        .render()?)
}

impl IndexPage<'_> {
    fn waiting(&self) -> Vec<&Student> {
        self.results.students.iter().filter(|student| student.awaits_hand_marks()).collect()
    }

    /// Those that are not shown at the top.
    fn remarks(&self) -> Vec<&String> {
        self.results.review.iter().filter(|remark| !remark.ends_with(AGREE)).collect()
    }

    fn pairs(&self) -> &[Likeness] {
        &self.results.similar[..self.results.similar.len().min(SHOWN_PAIRS)]
    }

    fn shared_answers(&self, pair: &Likeness) -> String {
        self.rare_answers.get(&[&*pair.student, &*pair.other]).into_iter().flatten().join(", ")
    }
}

fn label(student: &Student) -> String {
    printable(
        &student
            .name()
            .filter(|name| **name != student.student)
            .map_or(student.student.clone(), |name| format!("{} ({name})", student.student)),
    )
}

fn link_to(student: &Student, line: &Option<usize>) -> String {
    parts::link(&student.student) + &line.map(|line| format!("#L{line}")).unwrap_or_default()
}

/// The line of the listing that a student's review is about, if it is about one.
fn line_to_review(student: &Student) -> Option<usize> {
    let named = student.review.iter().find_map(|remark| {
        let (file, line) = remark.strip_suffix(')')?.rsplit_once('(')?.1.rsplit_once("line ")?;
        let first =
            student.included.iter().find(|own| own.name == file.trim_end()).map_or(1, |own| own.first_line);
        Some(first - 1 + line.parse::<usize>().ok()?)
    });
    named.or_else(|| student.errors.iter().find_map(|error| student.listed_line(&error.at)))
}

/// As JSON, for the desk's script.
fn ids(mistake: &Mistake) -> String {
    serde_json::Value::from_iter(mistake.students.iter().map(|(student, _)| &*student.student)).to_string()
}

/// Names a group's forms, so that what is typed in one comes back to the same.
fn key(rule: &str, mistake: &Mistake) -> String {
    format!("{rule} {}", &blake3::hash(ids(mistake).as_bytes()).to_hex()[..8])
}

fn is_late(student: &Student) -> bool {
    student.sender.late == Some(true) || student.adjustments.iter().any(|change| change.is_late)
}
