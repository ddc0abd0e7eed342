//! The instructor's rulings that change no mark: comments, settled review entries, and which file to mark.

use std::collections::HashMap;

use anyhow::Result;

use super::{
    Students,
    ledger::{Columns, Entry, Ledger},
    table::plain,
};
use crate::results::{Remark, Run, Student};

pub const COLUMNS: Columns = [&["student"], &["kind"], &["place"], &["text"]];
/// Of a file's hash, in a comment's place.
const VERSION_CHARS: usize = 8;

/// By student.
#[derive(Default)]
pub struct Notes(HashMap<String, Vec<Entry>>);

/// As a comment's place ends, so that it is not shown at the same line of another file.
pub fn version_of(student: &Student) -> String {
    format!(
        " of {}",
        student.source_hash.iter().flat_map(|hash| hash.chars()).take(VERSION_CHARS).collect::<String>()
    )
}

impl Notes {
    pub fn read(ledger: &Ledger, students: &Students) -> Result<Self> {
        let mut all = Self::default();
        ledger.each(students, |student, entry| {
            let own = all.0.entry(student.into()).or_default();
            match &*plain(&entry.about) {
                _ if entry.words.is_empty() => return Err("this row has no text".into()),
                "file" if own.iter().any(|other| plain(&other.about) == "file") => {
                    return Err("an earlier row already chooses this student's file".into());
                }
                "comment" | "settled" | "file" => own.push(entry),
                _ => {
                    return Err(format!("there is no kind `{}`. Use comment, settled or file.", entry.about));
                }
            }
            Ok(())
        })?;
        Ok(all)
    }

    pub fn of(&self, student: &str) -> &[Entry] {
        self.0.get(student).map_or(&[], Vec::as_slice)
    }

    fn of_kind(&self, student: &str, kind: &'static str) -> impl Iterator<Item = &Entry> + use<'_> {
        self.of(student).iter().filter(move |entry| plain(&entry.about) == kind)
    }

    pub fn chosen_file(&self, student: &str) -> Option<&str> {
        self.of_kind(student, "file").next().map(|entry| &*entry.words)
    }

    /// `listing` is the text of the student's files.
    pub fn add_comments(&self, run: &Run, student: &mut Student, listing: &str) {
        for Entry { value: place, words, .. } in self.of_kind(&student.student, "comment") {
            let line = place
                .strip_prefix("line ")
                .map(|rest| rest.strip_suffix(&version_of(student)).unwrap_or(rest).parse::<usize>().ok());
            let code = line.flatten().and_then(|line| listing.lines().nth(line.checked_sub(1)?));
            let comment = match (line, code, run.rules().find(|(_, rule)| rule.id == *place)) {
                (Some(Some(line)), Some(code), _) => Remark {
                    at: student.place_of(line),
                    code: Some(code.trim().into()),
                    ..Remark::general(words.clone())
                },
                (Some(_), ..) => Remark::general(format!("On a line of an earlier file: {words}")),
                (_, _, Some((task, rule))) => {
                    Remark::general(format!("On \"{}: {}\": {words}", task.title, rule.title))
                }
                _ => Remark::general(words.clone()),
            };
            student.comments.push(comment);
        }
    }

    /// A row whose place names a file settles nothing about another.
    pub fn settles(&self, student: &Student, remark: &str) -> bool {
        let version = version_of(student);
        self.of_kind(&student.student, "settled")
            .any(|entry| entry.words == remark.trim() && ["", version.trim()].contains(&&*entry.value))
    }
}
