//! Personal details and comments. Both are judged leniently, and the evidence is shown.

use std::collections::HashSet;

use super::{Inspector, Outcome};
use crate::project::Project;

const LABELS: &[&str] = &["name", "author", "by", "id", "student", "sid", "upi", "姓名", "學號", "学号"];
/// More than a year, a course's number or a part of a date has.
const ID_DIGITS: usize = 6;

/// One line of a comment, without its decoration.
struct Remark<'a> {
    line: usize,
    text: &'a str,
    /// Which comment of the file it belongs to.
    comment: usize,
    is_in_header: bool,
}

fn remarks(project: &Project) -> impl Iterator<Item = Remark<'_>> {
    let source = project.whole();
    let code_starts = source
        .tokens()
        .iter()
        .find(|token| !project.is_provided(token.line))
        .map_or(usize::MAX, |token| token.span.start);
    source.comments().iter().enumerate().flat_map(move |(comment, token)| {
        let lines = source.of(token).lines().zip(token.line..);
        let bare = lines.map(|(text, line)| {
            (text.trim_matches(|c: char| c.is_whitespace() || "/*-=#~_".contains(c)), line)
        });
        let is_in_header = token.span.start < code_starts;
        bare.filter(|(text, _)| !text.is_empty()).map(move |(text, line)| Remark {
            line,
            text,
            comment,
            is_in_header,
        })
    })
}

impl Inspector<'_> {
    /// Those that are not the starter's.
    fn own_remarks(&self) -> Vec<Remark<'_>> {
        let starter = Project::of("", &self.suite.template_text());
        let given: HashSet<_> = remarks(&starter).map(|remark| remark.text).collect();
        remarks(self.project).filter(|remark| !given.contains(remark.text)).collect()
    }

    pub(super) fn details(&self) -> Outcome {
        let remarks = self.own_remarks();
        let title = self.suite.rubric.title.to_lowercase();
        let header = || remarks.iter().filter(|remark| remark.is_in_header && !is_placeholder(remark.text));
        let found = header().find(|remark| is_labelled(remark.text) || has_id(remark.text));
        match found.or_else(|| {
            let is_name = |part: &str| is_bare_name(part.trim()) && !part.to_lowercase().contains(&title);
            header().find(|remark| {
                is_name(remark.text)
                    || remark
                        .text
                        .split([',', ';', '(', '|', '/'])
                        .flat_map(|part| part.split(" - "))
                        .any(is_name)
            })
        }) {
            Some(remark) => {
                Ok(vec![self.at(Some(remark.line), "This was taken as your personal details.".into())])
            }
            None => Err(vec![
                self.at(None, "No name or student id was found in a comment at the top of the file.".into()),
            ]),
        }
    }

    pub(super) fn comments(&self, at_least: usize) -> Outcome {
        let mut remarks = self.own_remarks();
        // Code that has been commented out explains nothing.
        remarks.retain(|remark| {
            !remark.is_in_header
                && !remark.text.ends_with([';', '{', '}'])
                && remark.text.contains(char::is_alphabetic)
        });
        remarks.dedup_by_key(|remark| remark.comment);
        let (count, first) = (remarks.len(), remarks.first().map(|remark| remark.line));
        let has = format!("Your code has {count} comment{} of your own", if count == 1 { "" } else { "s" });
        if count >= at_least {
            Ok(vec![self.at(first, format!("{has}."))])
        } else {
            Err(vec![self.at(first, format!("{has}, and should have at least {at_least}."))])
        }
    }
}

/// Such as `Name: ...` or `Written by ...`, with something after the label.
fn is_labelled(text: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let label = words.iter().take(3).rposition(|word| LABELS.contains(word));
    label.is_some_and(|label| label + 1 < words.len() && !matches!(words[0], "file" | "program" | "course"))
}

/// Such as `Name: TODO` or `ID: <your id>`.
fn is_placeholder(text: &str) -> bool {
    let value = text.rsplit([':', '：']).next().unwrap_or(text).trim().to_lowercase();
    let mut words = value.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        matches!(word, "todo" | "tbd" | "your" | "yourname" | "here")
            || word.len() > 2 && word.bytes().all(|byte| byte == b'x')
    })
}

fn has_id(text: &str) -> bool {
    let is_address =
        |word: &str| word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    // A login such as `abcd123`. A course's code is in capitals.
    let is_login = |word: &str| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.len() == letters.len() + 3
            && (3..=4).contains(&letters.len())
            && letters.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    text.split(|c: char| !c.is_alphanumeric()).any(is_login)
        || text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= ID_DIGITS)
        || text.split_whitespace().any(is_address)
}

/// Two to four capitalised words and nothing else, or a few characters of a script with no case.
fn is_bare_name(text: &str) -> bool {
    let words: Vec<_> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let is_name = |word: &&str| {
        word.starts_with(char::is_uppercase) && word.chars().all(|c| c.is_alphabetic() || "-'.".contains(c))
    };
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    (2..=4).contains(&words.len()) && words.iter().all(is_name)
        || (2..=4).contains(&text.chars().count()) && text.chars().all(is_caseless)
}
