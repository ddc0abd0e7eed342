//! Who is in a folder of submissions. Nobody is dropped, and no two are merged.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::files::{self, Found, is_c, is_clutter};

pub struct Class {
    /// By name.
    pub submissions: Vec<Submission>,
    /// Loose files beside the students' folders.
    pub ignored: Vec<String>,
}

pub struct Submission {
    /// Unique in its class, and safe as the name of a folder.
    pub student: String,
    path: PathBuf,
}

impl Class {
    pub fn read(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        ensure!(folder.exists(), "there is no folder {shown}");
        if !folder.is_dir() {
            let advice = if is_c(folder) {
                "For one file, use `roadtest check`."
            } else {
                "If it is an archive, unpack it first."
            };
            bail!("{shown} is a file, and `grade` takes a folder of submissions. {advice}");
        }
        let entries =
            fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.with_context(|| format!("cannot read {shown}"))?;
        paths.retain(|path| !is_clutter(path));
        // A folder or a C file has first claim on a name.
        paths.sort_by_cached_key(|path| (!path.is_dir(), !is_c(path), path.clone()));

        // Among loose C files, any other file is taken to be somebody's upload too.
        let is_flat = paths.iter().any(|path| is_c(path) && !path.is_dir());
        let (mut class, mut taken) = (Self { submissions: Vec::new(), ignored: Vec::new() }, HashSet::new());
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let stem = if path.is_dir() {
                name.clone()
            } else {
                path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
            };
            let is_extra =
                !is_flat || taken.contains(&stem.to_lowercase()) || stem.eq_ignore_ascii_case("readme");
            if !path.is_dir() && !is_c(&path) && !path.is_symlink() && is_extra {
                class.ignored.push(name);
                continue;
            }
            let numbered = (2..).map(|number| format!("{stem} ({number})"));
            let mut names = [stem.clone(), name].into_iter().chain(numbered).map(|name| tame(&name));
            // Two names that differ only in case would share a folder on Windows.
            let student = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            class.submissions.push(Submission { student, path });
        }
        class.submissions.sort_by(|one, other| one.student.cmp(&other.student));
        Ok(class)
    }
}

impl Submission {
    pub fn files(&self) -> Found {
        files::gather(&self.path)
    }
}

fn tame(name: &str) -> String {
    let mut tamed = name.replace(|c: char| c.is_control() || c == '\\', "_");
    tamed.truncate(tamed.floor_char_boundary(240));
    tamed
}
