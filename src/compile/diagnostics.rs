//! Reads the compiler's messages.

use serde::{Deserialize, Serialize};

use crate::source::Source;

/// The names under which the compiler knows the parts of what it is given.
pub const STUDENT_FILE: &str = "submission.c";
pub const PROVIDED_FILE: &str = "provided.c";
pub const THUNK_FILE: &str = "roadtest-call";

/// Warnings that gcc and clang give for the same code, and that no Visual Studio habit causes.
const PINNED_WARNINGS: &[&str] = &[
    "return-type",
    "return-mismatch",
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "unused-variable",
];

/// gcc has no option for this one, and clang may put a word before it.
const PINNED_WORDS: &str = "comparison between pointer and integer";

const MAX_MESSAGE_CHARS: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub line: Option<usize>,
    pub message: String,
    /// The student's own text of that line.
    pub code: Option<String>,
    /// What the compiler's message means, in plain words.
    pub explanation: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warning {
    pub said: Diagnostic,
    /// Only these can cost marks.
    pub is_pinned: bool,
}

#[derive(Default)]
pub struct Messages {
    /// In the student's text, or in a header that it includes.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Warning>,
    /// The functions whose thunks do not compile, with the reason.
    pub thunk_errors: Vec<(usize, String)>,
}

impl Diagnostic {
    pub fn new(line: Option<usize>, message: &str) -> Self {
        Self {
            line,
            message: message.chars().take(MAX_MESSAGE_CHARS).collect(),
            code: None,
            explanation: None,
        }
    }

    pub fn is_missing_header(&self) -> bool {
        self.message.ends_with("No such file or directory") || self.message.ends_with("file not found")
    }

    /// With the student's own text of the line.
    pub fn quoting(source: &Source, line: Option<usize>, message: &str) -> Self {
        Self { code: line.and_then(|line| source.excerpt(line)), ..Self::new(line, message) }
    }
}

impl Messages {
    pub fn parse(text: &str) -> Self {
        let mut messages = Self::default();
        let mut including_line = None;
        for row in text.lines() {
            let Some((place, is_error, message)) = split(row) else {
                let included = row.split_once(&format!("from {STUDENT_FILE}:"));
                including_line = included.and_then(|(_, rest)| leading_number(rest)).or(including_line);
                continue;
            };
            let (message, option) =
                message.rsplit_once(" [-").map_or((message, ""), |(text, option)| (text, option));
            let line =
                place.strip_prefix(STUDENT_FILE).and_then(|rest| leading_number(rest.strip_prefix(':')?));
            let thunk =
                place.strip_prefix(THUNK_FILE).and_then(|rest| leading_number(rest.strip_prefix('-')?));
            if let (Some(function), true) = (thunk, is_error) {
                messages.thunk_errors.push((function, message.into()));
            } else if is_error {
                messages.errors.push(Diagnostic::new(line.or(including_line), message));
            } else if line.is_some() && !message.contains("roadtest") {
                let is_pinned = is_among(PINNED_WARNINGS, option) || message.contains(PINNED_WORDS);
                messages.warnings.push(Warning { said: Diagnostic::new(line, message), is_pinned });
            }
        }
        messages
    }
}

/// `place: error: message`, as gcc and clang both write it.
fn split(row: &str) -> Option<(&str, bool, &str)> {
    let (place, rest) = row.split_once(": ")?;
    let (severity, message) = rest.split_once(": ")?;
    let is_error = matches!(severity, "error" | "fatal error");
    (is_error || severity == "warning").then_some((place, is_error, message))
}

fn is_among(warnings: &[&str], option: &str) -> bool {
    warnings.contains(&option.trim_start_matches('W').trim_end_matches([']', '=']))
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
