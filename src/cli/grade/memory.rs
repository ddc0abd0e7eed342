//! What a run into the same folder takes over from the last one, so that re-marking drops nothing.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Arguments;
use crate::{
    cli::{
        setup::{Cases, DEFAULT_SEED},
        tell,
    },
    intake::Layout,
    output::{ADJUSTMENTS, NOTES, Output, resolve},
    rubric::Folder,
    sheets::{ADJUSTMENT_COLUMNS, LateOptions, Ledger, NOTE_COLUMNS},
};

const FILE: &str = "options.json";

/// Every key may be missing, so that each release reads what an earlier one wrote.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Where the results were then, which shows whether the course's folder has moved.
    out: Option<PathBuf>,
    submissions: Vec<PathBuf>,
    pub layout: Option<Layout>,
    assignment: Option<PathBuf>,
    seed: Option<u64>,
    pub adjustments: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub column: Option<String>,
    /// The heading of the column that was filled.
    pub filled: Option<String>,
    pub no_teams: bool,
    /// Whether `--no-adjustments` has set aside the file in the results' folder too.
    has_no_adjustments: bool,
    pub late: LateOptions,
    pub earlier: Vec<PathBuf>,
    /// Whether this run reads the same paths as the last.
    #[serde(skip)]
    pub is_repeat: bool,
}

impl Memory {
    pub fn recall(out: &Path, given: &Arguments) -> Result<Self> {
        let last = Self::read(out)?;
        let submissions = given.submissions.iter().map(|path| resolve(path)).collect::<Result<_>>()?;
        let is_repeat = last.submissions == submissions;
        let file = |what: &str, given: &Option<PathBuf>, last: Option<PathBuf>, is_refused: bool| {
            let Some(path) = last.filter(|_| given.is_none() && !is_refused) else {
                return Ok(given.clone());
            };
            ensure!(
                path.exists(),
                "the last run used the {what} in {}, which is gone. Give --{what} its new place, or add --no-{what}.",
                path.display()
            );
            tell("note", &format!("using the {what} in {}, as the last run did", path.display()));
            Ok(Some(path))
        };
        let assignment = last.assignment.filter(|_| given.cases.assignment.is_none());
        if let Some(name) = &assignment {
            Folder::named(name).context("cannot use the last run's cases. Name them with --assignment")?;
        }
        let keeps_gradebook = given.gradebook.is_none() && !given.no_gradebook;
        let memory = Self {
            out: Some(resolve(out)?),
            submissions,
            layout: given.layout.or(last.layout.filter(|_| is_repeat)),
            assignment: given.cases.assignment.clone().or(assignment),
            seed: given.cases.seed.or(last.seed),
            adjustments: file("adjustments", &given.adjustments, last.adjustments, given.no_adjustments)?,
            gradebook: file("gradebook", &given.gradebook, last.gradebook, given.no_gradebook)?,
            column: given.column.clone().or(last.column.filter(|_| keeps_gradebook)),
            filled: last.filled,
            no_teams: given.no_teams || last.no_teams && !given.replace_class,
            has_no_adjustments: given.no_adjustments
                || last.has_no_adjustments && given.adjustments.is_none(),
            late: given.late.clone().or(if given.no_late { LateOptions::default() } else { last.late }),
            earlier: if given.earlier.is_empty() && !given.no_earlier {
                last.earlier
            } else {
                given.earlier.clone()
            },
            is_repeat,
        };
        if let Some(gone) = memory.earlier.iter().find(|folder| !folder.exists()) {
            bail!(
                "there is no earlier work in {}. Give --earlier its place, or add --no-earlier.",
                gone.display()
            );
        }
        ensure!(memory.gradebook.is_some() || given.column.is_none(), "--column needs --gradebook");
        Ok(memory)
    }

    /// The adjustments, unless they are set aside, and the notes. The desk keeps both with the results, unless `grade` was given a file.
    pub fn ledgers(&self, out: &Path) -> Result<(Option<Ledger>, Ledger)> {
        let own = out.join(ADJUSTMENTS);
        let read_own = || Ledger::read(&own, &ADJUSTMENT_COLUMNS, false);
        let adjustments = match &self.adjustments {
            Some(path) => {
                ensure!(
                    resolve(path)? == resolve(&own)? || read_own().is_ok_and(|ledger| ledger.is_empty()),
                    "{} has adjustments that {} would set aside. Copy its rows into that file, and then remove it.",
                    own.display(),
                    path.display()
                );
                Some(Ledger::read(path, &ADJUSTMENT_COLUMNS, true)?)
            }
            None if self.has_no_adjustments => None,
            None => Some(read_own()?),
        };
        Ok((adjustments, Ledger::read(&out.join(NOTES), &NOTE_COLUMNS, false)?))
    }

    pub fn read(out: &Path) -> Result<Self> {
        let path = Output::private(out, FILE);
        let Ok(bytes) = fs::read(&path) else { return Ok(Self::default()) };
        let damaged = || format!("{} is damaged. Remove it, and give every option again", path.display());
        let mut last: Self = serde_json::from_slice(&bytes).with_context(damaged)?;
        let (then, now) = (last.out.clone().unwrap_or_default(), resolve(out)?);
        for path in last.paths() {
            let mut homes = then.ancestors().zip(now.ancestors()).filter(|(then, _)| then.is_absolute());
            let moved = homes.find_map(|(then, now)| Some(now.join(path.strip_prefix(then).ok()?)));
            *path = moved.filter(|moved| moved.exists()).unwrap_or(path.clone());
        }
        Ok(last)
    }

    /// A built-in assignment's name is not among them.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let folder =
            self.assignment.iter_mut().filter(|name| !matches!(Folder::named(name), Ok(Folder::BuiltIn(_))));
        folder
            .chain(&mut self.submissions)
            .chain(&mut self.adjustments)
            .chain(&mut self.gradebook)
            .chain(&mut self.earlier)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    pub fn cases(&self) -> Cases {
        Cases { assignment: self.assignment.clone(), seed: self.seed }
    }

    pub fn keep(&self, out: &Path) -> Result<()> {
        // The next run may start in another folder.
        let mut memory = self.clone();
        for path in memory.paths() {
            *path = resolve(path)?;
        }
        let (draft, path) = (Output::private(out, "options.new"), Output::private(out, FILE));
        fs::write(&draft, serde_json::to_vec(&memory)?)
            .and_then(|()| fs::rename(draft, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
