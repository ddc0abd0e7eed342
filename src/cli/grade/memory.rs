//! What a run into the same folder takes over from the last one, so that re-marking drops nothing.

use std::{
    fs,
    path::{Path, PathBuf, absolute},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Arguments;
use crate::{
    cli::{setup::Cases, tell},
    output::Output,
    rubric::Folder,
};

const FILE: &str = "options.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    assignment: Option<PathBuf>,
    pub seed: u64,
    pub adjustments: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub column: Option<String>,
}

impl Memory {
    /// The cases and the seed carry over only to an appeal, which must use the same ones.
    pub fn recall(out: &Path, given: &Arguments) -> Result<Self> {
        let stored = fs::read(Output::private(out, FILE)).ok();
        let last = stored.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let is_appeal = given.student.is_some() && last.is_some();
        let last = last.unwrap_or_default();
        if let Some(path) = last.adjustments.as_ref().filter(|_| given.adjustments.is_none()) {
            ensure!(
                path.exists(),
                "the last run applied the adjustments in {}, which is gone. Give --adjustments its new place, or a file with only the header to have none.",
                path.display()
            );
            tell("note", &format!("applying the adjustments in {}, as the last run did", path.display()));
        }
        let memory = Self {
            assignment: given.cases.assignment.clone().or(last.assignment.filter(|_| is_appeal)),
            seed: if is_appeal { given.cases.seed.unwrap_or(last.seed) } else { given.cases.seed() },
            adjustments: given.adjustments.clone().or(last.adjustments),
            column: given.column.clone().or(last.column.filter(|_| given.gradebook.is_none())),
            gradebook: given.gradebook.clone().or(last.gradebook.filter(|path| path.exists())),
        };
        ensure!(memory.gradebook.is_some() || given.column.is_none(), "--column needs --gradebook");
        Ok(memory)
    }

    pub fn cases(&self) -> Cases {
        Cases { assignment: self.assignment.clone(), seed: Some(self.seed) }
    }

    /// The next run may start in another folder.
    pub fn keep(&self, out: &Path) -> Result<()> {
        let fixed = |path: &Option<PathBuf>| path.as_ref().map(absolute).transpose();
        let is_built_in = self
            .assignment
            .as_ref()
            .is_some_and(|name| matches!(Folder::named(name), Ok(Folder::BuiltIn(_))));
        let memory = Self {
            assignment: if is_built_in { self.assignment.clone() } else { fixed(&self.assignment)? },
            seed: self.seed,
            adjustments: fixed(&self.adjustments)?,
            gradebook: fixed(&self.gradebook)?,
            column: self.column.clone(),
        };
        let (draft, path) = (Output::private(out, "options.new"), Output::private(out, FILE));
        fs::write(&draft, serde_json::to_vec(&memory)?)
            .and_then(|()| fs::rename(draft, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
