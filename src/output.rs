//! Replaces a folder's results as one set, and touches nothing that roadtest did not write.
//!
//! The new set is written under `.roadtest/`, and moves into place only when it is whole. The old
//! set leaves before the new one arrives, so the two never mix, and a move that was cut short is
//! finished by the next run. A manifest of hashes says which files are ours and unedited.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use crate::sandbox;

pub const GRADES: &str = "grades.csv";
pub const RESULTS: &str = "results.json";
pub const STUDENTS: &str = "students";
const OWN: &str = ".roadtest";
const MANIFEST: &str = "manifest.json";

/// The hash of each file, by its path within the folder.
type Manifest = BTreeMap<String, String>;

pub struct Output {
    folder: PathBuf,
    written: Mutex<Manifest>,
    _lock: File,
}

impl Output {
    /// Refuses now, before any marking, if one of `planned` could not be replaced.
    pub fn open(folder: &Path, submissions: &Path, planned: &[String]) -> Result<Self> {
        let (out, read) = (resolve(folder)?, resolve(submissions)?);
        let overlaps =
            out.starts_with(&read) || [STUDENTS, OWN].iter().any(|name| read.starts_with(out.join(name)));
        ensure!(
            !overlaps,
            "the results in {} would mix with the submissions. Choose another folder with --out.",
            folder.display()
        );

        let cannot = || format!("cannot write in {}", folder.display());
        fs::create_dir_all(folder.join(OWN)).with_context(cannot)?;
        let lock = File::create(folder.join(OWN).join("lock")).with_context(cannot)?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            bail!("another `roadtest grade` is writing to {}", folder.display());
        }
        let output = Self { folder: folder.into(), written: Mutex::default(), _lock: lock };
        output.finish_move().with_context(cannot)?;
        remove(&output.own("new"))?;
        output.files_to_keep(|name| planned.iter().any(|planned| planned == name))?;
        fs::create_dir_all(output.own("new").join(STUDENTS)).with_context(cannot)?;
        Ok(output)
    }

    /// Adds a file to the new set.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.own("new").join(name);
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents));
        written.with_context(|| format!("cannot write {name} in {}", self.folder.display()))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), hash(contents));
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let new = self.own("new");
        let place = || {
            for name in self.files_to_keep(|name| written.contains_key(name))? {
                let (from, to) = (self.folder.join(&name), new.join(&name));
                to.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
            }
            fs::write(new.join(MANIFEST), serde_json::to_vec(&*written)?)?;
            fs::rename(&new, self.own("ready"))?;
            self.finish_move()
        };
        place().with_context(|| format!("cannot put the results in {}", self.folder.display()))
    }

    fn own(&self, name: &str) -> PathBuf {
        self.folder.join(OWN).join(name)
    }

    /// The files among the old results that somebody else wrote or edited.
    fn files_to_keep(&self, is_replaced: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let manifest = fs::read(self.own(MANIFEST))
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
        let manifest = manifest.unwrap_or_default();
        let roots = [GRADES, RESULTS, STUDENTS].map(|name| self.folder.join(name));
        let present = roots.iter().filter(|root| root.symlink_metadata().is_ok());
        let mut kept = Vec::new();
        for entry in present.flat_map(|root| WalkDir::new(root).follow_root_links(false)) {
            let entry = entry?;
            let path = entry.path().strip_prefix(&self.folder)?;
            let (name, kind) = (path.to_string_lossy(), entry.file_type());
            let is_ours = kind.is_file()
                && manifest
                    .get(&*name)
                    .is_some_and(|known| fs::read(entry.path()).is_ok_and(|bytes| hash(&bytes) == *known));
            if !is_ours && (is_replaced(&name) || name == STUDENTS && !kind.is_dir()) {
                bail!(
                    "{} was edited or not written by roadtest, and would be overwritten. Move it, or choose another folder with --out.",
                    entry.path().display()
                );
            }
            kept.extend((!is_ours && !kind.is_dir()).then(|| path.to_owned()));
        }
        Ok(kept)
    }

    /// Whatever is still in `ready` has yet to replace its old version.
    fn finish_move(&self) -> Result<()> {
        let (ready, old) = (self.own("ready"), self.own("old"));
        if ready.exists() {
            let target = |name: &str| if name == MANIFEST { self.own(name) } else { self.folder.join(name) };
            let pending: Vec<_> = [MANIFEST, STUDENTS, GRADES, RESULTS]
                .into_iter()
                .filter(|name| ready.join(name).exists())
                .collect();
            fs::create_dir_all(&old)?;
            sandbox::uninterrupted(|| {
                let leaving = pending.iter().rev().filter(|name| target(name).exists());
                leaving.into_iter().try_for_each(|name| fs::rename(target(name), old.join(name)))?;
                pending.iter().try_for_each(|name| fs::rename(ready.join(name), target(name)))
            })?;
            fs::remove_dir(&ready)?;
        }
        remove(&old)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = remove(&self.own("new"));
    }
}

fn hash(contents: &[u8]) -> String {
    blake3::hash(contents).to_string()
}

fn remove(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", folder.display()))
        }
        _ => Ok(()),
    }
}

/// Where a path leads, even if its last parts do not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = std::env::current_dir()?;
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    Ok(resolved)
}
