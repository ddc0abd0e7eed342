//! What results.json says about places in a student's files.

use serde::{Deserialize, Serialize};

use crate::{
    compile::{Diagnostic, Unavailable},
    project::Project,
};

/// A line of one of a student's files, or none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// `None` for the student's first file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: Option<usize>,
}

/// An error, a note or a finding.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    #[serde(flatten)]
    pub at: Place,
    pub message: String,
    /// The student's own text of that line.
    pub code: Option<String>,
    /// What a message of the compiler's means, in plain words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

/// Why a required function could not be called.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "why", rename_all = "kebab-case")]
pub enum NotCalled {
    Missing,
    Mismatched {
        found: String,
        #[serde(flatten)]
        at: Place,
    },
    OtherStruct {
        required: String,
    },
    OtherGlobal {
        required: String,
    },
    Broken {
        #[serde(flatten)]
        at: Place,
    },
}

/// A student's file after the first, and where it starts in their file in `sources/`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Included {
    pub name: String,
    pub first_line: usize,
}

impl Place {
    /// `line` is one of the project's units'.
    pub fn of(project: &Project, line: Option<usize>) -> Self {
        let Some(location) = line.map(|line| project.location(line)) else { return Self::default() };
        let file = (location.file != project.listing.name).then(|| location.file.into());
        Self { file, line: Some(location.line) }
    }
}

impl Remark {
    pub fn of(project: &Project, Diagnostic { line, message, code, explanation }: Diagnostic) -> Self {
        Self { at: Place::of(project, line), message, code, explanation }
    }

    pub fn all(project: &Project, said: Vec<Diagnostic>) -> Vec<Self> {
        said.into_iter().map(|each| Self::of(project, each)).collect()
    }

    /// About no line.
    pub fn general(message: String) -> Self {
        Self { at: Place::default(), message, code: None, explanation: None }
    }

    pub fn plain_words(&self) -> &str {
        self.explanation.as_ref().unwrap_or(&self.message)
    }

    /// Whether it is a sentence of ours. The compiler ends none with a full stop.
    pub fn is_ours(&self) -> bool {
        self.message.ends_with('.')
    }
}

impl NotCalled {
    pub fn of(project: &Project, why: Unavailable) -> Self {
        match why {
            Unavailable::Missing => Self::Missing,
            Unavailable::Mismatched { found, line } => {
                Self::Mismatched { found, at: Place::of(project, Some(line)) }
            }
            Unavailable::OtherStruct { required } => Self::OtherStruct { required },
            Unavailable::OtherGlobal { required } => Self::OtherGlobal { required },
            Unavailable::Broken { line } => Self::Broken { at: Place::of(project, line) },
        }
    }
}
