//! What the course supplies to every submission, and how it has them compiled.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::intake::Candidate;

#[derive(Clone, Debug, Default)]
pub struct Course {
    /// The names that the handout gives to what a student hands in.
    pub handed_in: Vec<String>,
    /// Headers, sources and data files, each under its name with no folder.
    pub provided: Vec<Candidate>,
    pub defines: Vec<(String, String)>,
    pub standard: Option<Standard>,
    pub checks_memory: bool,
    /// The structs whose fields are each student's own, if the course says which.
    pub opaque: Option<Vec<String>>,
}

/// The edition of C. GNU's additions stay on, as every usual compiler has most of them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standard {
    #[serde(alias = "c90")]
    C89,
    C99,
    C11,
    C17,
    C23,
}

impl Standard {
    pub fn option(self) -> &'static str {
        match self {
            Self::C89 => "-std=gnu89",
            Self::C99 => "-std=gnu99",
            Self::C11 => "-std=gnu11",
            Self::C17 => "-std=gnu17",
            Self::C23 => "-std=gnu2x",
        }
    }
}

/// What kind of file a name is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Source,
    Header,
    Data,
}

impl Role {
    pub fn of(name: &str) -> Self {
        match name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).as_deref() {
            Some("c") => Self::Source,
            Some("h" | "inc") => Self::Header,
            _ => Self::Data,
        }
    }
}

/// A path without its folders.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Course {
    pub fn provided_as(&self, role: Role) -> impl Iterator<Item = &Candidate> {
        self.provided.iter().filter(move |file| Role::of(&file.name) == role)
    }

    /// The course's own file that takes the place of a student's.
    pub fn copy_of(&self, path: &str) -> Option<&Candidate> {
        self.provided.iter().find(|file| file.name.eq_ignore_ascii_case(file_name(path)))
    }

    pub fn asks_for(&self, path: &str) -> bool {
        self.handed_in.iter().any(|name| name.eq_ignore_ascii_case(file_name(path)))
    }

    pub fn asks_for_several(&self) -> bool {
        self.handed_in.len() > 1
    }

    /// Changes whenever a build might.
    pub fn fingerprint(&self) -> String {
        let provided: Vec<_> = self.provided.iter().map(|file| (&file.name, file.hash())).collect();
        format!("{:?}", (&self.handed_in, provided, &self.defines, self.standard, self.checks_memory))
    }
}
