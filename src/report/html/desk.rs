//! What the desk adds to a page.

use serde_json::json;

use super::parts::link;
use crate::{
    results::{Likeness, Results, RuleScheme, Student, TaskScheme},
    sheets::{Entry, Rulings, subject, version_of},
};

pub struct Desk<'a> {
    pub results: &'a Results,
    pub rulings: &'a Rulings,
    /// The path that every address starts with, its last `/` included.
    pub root: &'a str,
    /// The files that can be downloaded.
    pub files: &'a [String],
    /// Why the results are behind the rulings, if they are.
    pub trouble: Option<&'a str>,
}

/// The desk, at one student.
pub struct Seat<'a> {
    pub desk: &'a Desk<'a>,
    pub student: &'a Student,
    pub rows: Vec<Row<'a>>,
}

/// One of the instructor's rulings.
pub struct Row<'a> {
    pub file: &'static str,
    pub entry: &'a Entry,
    pub subject: String,
}

impl<'a> Desk<'a> {
    pub(super) fn ways_from_pair(&self, nth: &usize) -> Vec<(char, &'static str, String)> {
        let both = [('k', "Previous pair", nth.wrapping_sub(1)), ('j', "Next pair", nth + 1)].into_iter();
        both.filter(|(.., other)| *other < self.results.similar.len())
            .map(|(key, words, other)| (key, words, format!("{}pairs/{other}", self.root)))
            .collect()
    }

    /// From the overview.
    pub(super) fn ways_in(&self) -> Vec<(char, &'static str, String)> {
        self.ways_among(None, self.results.students.iter())
    }

    /// Each with its key, its words and its address. One that leads nowhere is left out.
    fn ways_among<'s>(
        &self,
        previous: Option<&'s Student>,
        others: impl Iterator<Item = &'s Student> + Clone,
    ) -> Vec<(char, &'static str, String)> {
        let found = [
            ('k', "Previous", previous),
            ('j', "Next", others.clone().next()),
            ('r', "Next to review", others.clone().find(|each| !each.review.is_empty())),
            ('h', "Next to mark by hand", others.clone().find(|each| each.awaits_hand_marks())),
        ];
        found
            .into_iter()
            .filter_map(|(key, words, student)| {
                Some((key, words, format!("{}{}", self.root, link(&student?.student))))
            })
            .collect()
    }

    pub(super) fn seat(&'a self, student: &'a Student) -> Seat<'a> {
        let both = ["adjustments", "notes"].into_iter().zip(self.rulings.entries(&student.student));
        let rows = both.flat_map(|(file, own)| {
            own.iter().map(move |entry| Row { file, entry, subject: subject(entry, &self.results.run) })
        });
        Seat { desk: self, student, rows: rows.collect() }
    }
}

impl<'a> Seat<'a> {
    /// They go round the class.
    pub fn ways_on(&self) -> Vec<(char, &'static str, String)> {
        let all = &self.desk.results.students;
        let (before, after) =
            all.split_at(all.iter().position(|each| each.student == self.student.student).unwrap_or(0));
        let others = after.iter().skip(1).chain(before);
        self.desk.ways_among(others.clone().next_back(), others)
    }

    pub fn version(&self) -> String {
        version_of(self.student)
    }

    /// All that the page's script needs to know.
    pub fn facts(&self) -> String {
        let rows: Vec<_> = self
            .rows
            .iter()
            .map(|row| json!({ "file": row.file, "subject": row.subject, "entry": row.entry }))
            .collect();
        json!({ "student": self.student.student, "version": self.version(), "rows": rows }).to_string()
    }

    /// The tasks that roadtest or a person has marked, each with its rules and what each has earned, if that is known.
    pub fn tasks(&self, by_hand: bool) -> Vec<(&'a TaskScheme, Vec<(&'a RuleScheme, String)>)> {
        let own = self
            .desk
            .results
            .run
            .tasks
            .iter()
            .zip(&self.student.tasks)
            .filter(|(task, _)| task.is_by_hand == by_hand);
        let rules = own.map(|(task, earned)| {
            let rules =
                task.rules.iter().zip(&earned.rules).filter(|_| task.sizes.is_empty()).map(|(rule, own)| {
                    let marks = if task.is_by_hand { own.awarded } else { Some(own.earned(rule.marks)) };
                    (rule, marks.map(|marks| marks.to_string()).unwrap_or_default())
                });
            (task, rules.collect())
        });
        rules.collect()
    }

    /// What has been written for a criterion.
    pub fn reason(&self, rule: &RuleScheme) -> &str {
        let row = self
            .rows
            .iter()
            .find(|row| row.subject == rule.id && row.entry.words != crate::report::story::BY_HAND);
        row.map_or("", |row| &row.entry.words)
    }

    /// Each with its place in the whole list, and the other's name.
    pub fn pairs(&self) -> Vec<(usize, &'a Likeness, &'a str)> {
        let own = self.desk.results.similar.iter().enumerate().filter_map(|(nth, pair)| {
            match &self.student.student {
                id if *id == pair.student => Some((nth, pair, &*pair.other)),
                id => (*id == pair.other).then_some((nth, pair, &*pair.student)),
            }
        });
        own.take(3).collect()
    }
}
