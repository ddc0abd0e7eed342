//! Where a rubric's files come from: the binary, or an instructor's folder.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::{Rubric, Tests};
use crate::{
    intake::{Candidate, decode, read_file},
    project::Role,
};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub const MAIN_FILE: &str = "assignment.yaml";
/// Before a name, where a folder has that name too.
const BUILT_IN_PREFIX: &str = "built-in:";
const MAX_FILE_MB: u64 = 2;
const MAX_FROZEN_MB: u64 = 256;

#[derive(Clone)]
pub enum Folder {
    BuiltIn(&'static Dir<'static>),
    OnDisk(PathBuf),
}

impl Folder {
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.dirs().map(Self::BuiltIn)
    }

    pub fn built_in_named(name: &str) -> Option<Self> {
        Self::built_in().find(|folder| folder.name().eq_ignore_ascii_case(name))
    }

    /// A bare name is refused if a built-in assignment and an edited folder both have it.
    pub fn named(name: &Path) -> Result<Self> {
        let text = name.to_string_lossy();
        if let Some(folder) = Self::built_in_named(text.strip_prefix(BUILT_IN_PREFIX).unwrap_or(&text)) {
            let files = |folder: &Self| Rubric::load(folder).map(|rubric| rubric.files).ok();
            ensure!(
                !name.join(MAIN_FILE).exists() || files(&Self::OnDisk(name.into())) == files(&folder),
                "`{text}` is both a built-in assignment and a folder here, and their cases differ. Name the one that you mean: --assignment ./{text} or --assignment {BUILT_IN_PREFIX}{text}."
            );
            return Ok(folder);
        }
        if name.join(MAIN_FILE).exists() {
            return Ok(Self::OnDisk(name.into()));
        }
        let names: Vec<_> = Self::built_in().map(|folder| folder.name()).collect();
        bail!(
            "{} is neither a built-in assignment ({}) nor a folder that holds {MAIN_FILE}",
            name.display(),
            names.join(", ")
        )
    }

    pub fn name(&self) -> String {
        let path = match self {
            Self::BuiltIn(folder) => folder.path().into(),
            Self::OnDisk(path) => fs::canonicalize(path).unwrap_or_else(|_| path.clone()),
        };
        path.file_name().map_or("assignment".into(), |name| name.to_string_lossy().into_owned())
    }

    pub fn describe(&self) -> String {
        match self {
            Self::BuiltIn(_) => format!("the built-in {}", self.name()),
            Self::OnDisk(path) => path.join(MAIN_FILE).display().to_string(),
        }
    }

    /// The names of the headers that lie in it.
    pub(super) fn headers(&self) -> Vec<String> {
        let Self::OnDisk(folder) = self else { return Vec::new() };
        let names = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| !name.starts_with('.') && Role::of(name) == Role::Header).sorted().collect()
    }

    /// Refuses a YAML file that lies beside one of these and is not among them. Editing it would change nothing.
    pub(super) fn ensure_all_read<'a>(&self, names: impl Iterator<Item = &'a String>) -> Result<()> {
        let Self::OnDisk(folder) = self else { return Ok(()) };
        let is_yaml = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            !name.starts_with('.') && [".yaml", ".yml", ".yaml.txt"].iter().any(|end| name.ends_with(end))
        };
        let paths: Vec<_> = names.map(|name| folder.join(name)).filter(|path| is_yaml(path)).collect();
        let read = paths.iter().map(fs::canonicalize).collect::<Result<HashSet<_>, _>>()?;
        // A file of rules may be shared from outside the folder.
        let homes = paths.iter().filter_map(|path| path.parent());
        for home in
            homes.filter(|home| home.strip_prefix(folder).is_ok_and(|own| !own.starts_with(".."))).unique()
        {
            let beside = fs::read_dir(home)?.flatten().map(|entry| entry.path()).filter(|path| is_yaml(path));
            if let Some(unread) =
                beside.sorted().find(|path| fs::canonicalize(path).is_ok_and(|real| !read.contains(&real)))
            {
                bail!(
                    "{} is not read, as nothing in {MAIN_FILE} names it. Name it there, or move it out of the folder.",
                    unread.display()
                );
            }
        }
        Ok(())
    }

    pub(super) fn tests(&self, name: &str, model: &[Candidate]) -> Result<Tests> {
        let Self::OnDisk(folder) = self else { bail!("a built-in assignment has no tests") };
        Tests::read(&folder.join(name), model)
    }

    /// A file's path as messages show it, and its text.
    pub(super) fn read(&self, name: &str) -> Result<(String, String)> {
        self.read_bytes(name).map(|(path, bytes)| (path, decode(&bytes)))
    }

    pub(super) fn read_bytes(&self, name: &str) -> Result<(String, Vec<u8>)> {
        let (path, bytes) = match self {
            Self::BuiltIn(folder) => {
                let path = folder.path().join(name);
                let bytes = folder
                    .get_file(&path)
                    .with_context(|| format!("there is no {name}"))?
                    .contents()
                    .to_vec();
                (path, bytes)
            }
            Self::OnDisk(folder) => {
                let path = folder.join(name);
                ensure!(path.is_file(), "there is no file {}", path.display());
                let bytes =
                    read_file(&path, if name == super::FROZEN_FILE { MAX_FROZEN_MB } else { MAX_FILE_MB })?;
                (path, bytes)
            }
        };
        Ok((path.display().to_string(), bytes))
    }
}
