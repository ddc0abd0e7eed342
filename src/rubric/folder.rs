//! Where a rubric's files come from: the binary, or an instructor's folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};

use crate::intake::{decode, read_file};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub const MAIN_FILE: &str = "assignment.yaml";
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

    /// A bare built-in name wins over a folder of that name, which can be given as `./name`.
    pub fn named(name: &Path) -> Result<Self> {
        if let Some(folder) =
            BUILT_IN.dirs().find(|folder| folder.path().as_os_str().eq_ignore_ascii_case(name))
        {
            return Ok(Self::BuiltIn(folder));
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

    /// A file's path as messages show it, and its text.
    pub(super) fn read(&self, name: &str) -> Result<(String, String)> {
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
        Ok((path.display().to_string(), decode(&bytes)))
    }
}
