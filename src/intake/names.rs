//! What the name of a folder or a file suggests, in a class with no LMS's names.

use super::{
    Hints,
    item::{Item, Shape},
};

#[rustfmt::skip]
const SECTION: &[&str] = &[
    "all", "class", "course", "download", "email", "emailed", "extension", "extensions", "lab", "late", "on", "ontime",
    "resubmission", "resubmissions", "sec", "section", "sections", "stream", "students", "submission",
    "submissions", "time", "tut", "tutorial", "uploads",
];
#[rustfmt::skip]
const WORK: &[&str] = &[
    "application", "assignment", "attempt", "backup", "build", "code", "console", "copy", "debug", "draft", "exercise",
    "final", "homework", "hw", "main", "my", "new", "old", "part", "program", "project", "release", "solution", "source",
    "src", "task", "test", "v", "version", "work",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hint {
    /// Such as `s001`, or any id that the gradebook or an earlier run has.
    Student,
    /// Such as `late` or `Section B`.
    Section,
    /// Such as `draft` or `Project2 - Copy`.
    Work,
    None,
}

/// Without a file's extension.
pub(super) fn stem(item: &Item) -> &str {
    match item.name.rsplit_once('.') {
        Some((stem, _)) if item.shape != Shape::Folder => stem.strip_suffix(".tar").unwrap_or(stem),
        _ => &item.name,
    }
}

/// Its numbers of two digits or more, if it has any.
pub(super) fn numbers(name: &str) -> Option<String> {
    let long = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() > 1);
    long.map(String::from).reduce(|all, more| format!("{all} {more}"))
}

/// In lower case. A capital after a small letter starts a new one.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let runs = letters.chunk_by(|one, next| {
        one.is_alphabetic() && next.is_alphabetic() && !(one.is_lowercase() && next.is_uppercase())
    });
    runs.filter(|run| run[0].is_alphabetic()).map(|run| String::from_iter(run).to_lowercase()).collect()
}

pub(super) fn hint(item: &Item, hints: &Hints) -> Hint {
    let name = stem(item).to_lowercase();
    let words: Vec<_> = words(stem(item));
    // A letter may stand beside the words, as in `part b` or `secA`.
    let is_made_of = |known: &[&str]| {
        let is_known = |word: &String| known.contains(&word.as_str());
        words.iter().any(is_known) && words.iter().all(|word| is_known(word) || word.len() == 1)
    };
    let has_long_number = name.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > 2);
    let is_handout = hints
        .handout
        .iter()
        .filter_map(|file| file.rsplit_once('.'))
        .any(|(own, _)| own.eq_ignore_ascii_case(&name));
    if (hints.is_student)(stem(item)) {
        Hint::Student
    } else if is_handout || is_made_of(WORK) && !has_long_number {
        Hint::Work
    } else if is_made_of(SECTION) && !has_long_number {
        Hint::Section
    } else if numbers(&name).is_some() {
        Hint::Student
    } else {
        Hint::None
    }
}
