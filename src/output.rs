//! Replaces a folder's results as one set, and touches nothing that roadtest did not write.
//!
//! The new set is written under `.roadtest/`, and moves into place only when it is whole. The old
//! set leaves before the new one arrives, so the two never mix, and a move that was cut short is
//! finished by the next run. A manifest of hashes says which files are ours and unedited.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs::{self, File},
    io::{BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::sandbox;

pub const GRADES: &str = "grades.csv";
pub const RESULTS: &str = "results.json";
pub const INDEX: &str = "index.html";
pub const SIMILAR: &str = "similar.csv";
/// The instructor's own. They are no part of a set.
pub const ADJUSTMENTS: &str = "adjustments.csv";
pub const NOTES: &str = "notes.csv";
pub const RIVALS: &str = "rivals";
pub const STUDENTS: &str = "students";
pub const SOURCES: &str = "sources";
/// The lock that is held for as long as it takes to open the folder, or for the desk to bring it up to date.
pub const TURN: &str = "turn";
const OWN: &str = ".roadtest";
const MANIFEST: &str = "manifest.json";
/// In the new set, until the old one has left: the names at the top of the folder that must leave.
const LEAVING: &str = "leaving.json";

/// The hash of each file, by its path within the folder.
type Manifest = BTreeMap<String, String>;

pub struct Output {
    folder: PathBuf,
    old: Manifest,
    written: Mutex<Manifest>,
    _lock: File,
}

#[derive(Debug, thiserror::Error)]
#[error("another `roadtest grade` is writing to {0}")]
pub struct Busy(String);

impl Output {
    /// Waits for a desk that is writing, but not for another `grade`.
    pub fn open(folder: &Path, submissions: &[PathBuf]) -> Result<Self> {
        Ok(Self::open_in_turn(folder, submissions)?.1)
    }

    /// Whoever comes next waits until the file is dropped.
    pub fn open_in_turn(folder: &Path, submissions: &[PathBuf]) -> Result<(File, Self)> {
        let (out, read) =
            (resolve(folder)?, submissions.iter().map(|path| resolve(path)).collect::<Result<Vec<_>>>()?);
        let overlaps = read.iter().any(|read| {
            out.starts_with(read)
                || [STUDENTS, SOURCES, RIVALS, OWN].iter().any(|name| read.starts_with(out.join(name)))
        });
        ensure!(
            !overlaps,
            "the results in {} would mix with the submissions. Choose another folder with --out.",
            folder.display()
        );

        let cannot = || format!("cannot write in {}", folder.display());
        fs::create_dir_all(folder.join(OWN)).with_context(cannot)?;
        let turn = Self::wait_for(folder, TURN)?;
        let lock = File::create(folder.join(OWN).join("lock")).with_context(cannot)?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            bail!(Busy(folder.display().to_string()));
        }
        let mut output =
            Self { old: Manifest::new(), folder: folder.into(), written: Mutex::default(), _lock: lock };
        output.finish_move().with_context(cannot)?;
        output.old = fs::read(output.own(MANIFEST))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        remove(&output.own("new"))?;
        fs::create_dir_all(output.own("new").join(STUDENTS)).with_context(cannot)?;
        Ok((turn, output))
    }

    /// A lock of this name, which is held until the file is dropped.
    pub fn wait_for(folder: &Path, name: &str) -> Result<File> {
        let lock = File::create(Self::private(folder, name)).and_then(|file| file.lock().map(|()| file));
        lock.with_context(|| format!("cannot write in {}", folder.display()))
    }

    /// Refuses now, before any marking, if one of these files could not be replaced.
    pub fn plan(&self, files: &HashSet<String>) -> Result<()> {
        self.survey(files).map(drop)
    }

    /// A place for what roadtest keeps between runs, which is no part of the results.
    pub fn private(folder: &Path, name: &str) -> PathBuf {
        folder.join(OWN).join(name)
    }

    /// A file of the old set.
    pub fn read_old(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.folder.join(name)).ok()
    }

    /// A file of the new set.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.own("new").join(name)).with_context(|| format!("cannot read {name} back"))
    }

    /// Adds a file to the new set.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        self.place(name, blake3::hash(contents).to_string(), |path| fs::write(path, contents))
    }

    /// Carries a file of the old set over, if there is one. It must not be written as well.
    pub fn keep(&self, name: &str) -> Result<()> {
        let from = self.folder.join(name);
        let Some(hash) = self.old.get(name).filter(|_| from.exists()) else { return Ok(()) };
        self.place(name, hash.clone(), |to| link(&from, to))
    }

    fn place(&self, name: &str, hash: String, write: impl Fn(&Path) -> std::io::Result<()>) -> Result<()> {
        let path = self.own("new").join(name);
        let written = write(&path)
            .or_else(|_| path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(&path)));
        written.with_context(|| format!("cannot write {name} in {}", self.folder.display()))?;
        self.written.lock().insert(name.into(), hash);
        Ok(())
    }

    /// Like [`Output::write`], for a file at the top that is too long to hold in memory.
    pub fn stream(&self, name: &str, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
        let path = self.own("new").join(name);
        let write = || {
            let mut file = BufWriter::with_capacity(1 << 16, File::create(&path)?);
            fill(&mut file)?;
            file.flush()?;
            hash_of_file(&path)
        };
        let hash = write().with_context(|| format!("cannot write {name} in {}", self.folder.display()))?;
        self.written.lock().insert(name.into(), hash);
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let written = self.written.lock();
        let new = self.own("new");
        let place = || {
            let (roots, kept) = self.survey(&written.keys().cloned().collect())?;
            for name in kept {
                let (from, to) = (self.folder.join(&name), new.join(&name));
                to.parent().map_or(Ok(()), fs::create_dir_all)?;
                link(&from, &to)?;
            }
            fs::write(new.join(MANIFEST), serde_json::to_vec(&*written)?)?;
            fs::write(new.join(LEAVING), serde_json::to_vec(&roots)?)?;
            fs::rename(&new, self.own("ready"))?;
            self.finish_move()
        };
        place().with_context(|| format!("cannot put the results in {}", self.folder.display()))
    }

    fn own(&self, name: &str) -> PathBuf {
        Self::private(&self.folder, name)
    }

    /// The names at the top of the folder that either set uses, and the files under them that
    /// somebody else wrote or edited.
    fn survey(&self, replaced: &HashSet<String>) -> Result<(BTreeSet<String>, Vec<PathBuf>)> {
        let manifest = &self.old;
        let tops = manifest.keys().chain(replaced).filter_map(|name| name.split('/').next());
        let tops: BTreeSet<_> = tops.filter(|top| !top.is_empty() && !top.starts_with('.')).collect();
        let roots: BTreeSet<String> = tops
            .into_iter()
            .filter(|top| self.folder.join(top).symlink_metadata().is_ok())
            .map(String::from)
            .collect();
        let walk = |root| WalkDir::new(self.folder.join(root)).follow_root_links(false);
        let entries = roots.iter().flat_map(walk).collect::<Result<Vec<_>, _>>()?;
        let folders: HashSet<_> =
            replaced.iter().flat_map(|name| Path::new(name).ancestors().skip(1)).collect();
        let foreign = entries.par_iter().filter(|entry| !entry.file_type().is_dir()).map(|entry| {
            let path = entry.path().strip_prefix(&self.folder)?;
            let name = path.to_string_lossy();
            let is_unedited = |known: &String| hash_of_file(entry.path()).is_ok_and(|hash| hash == *known);
            if entry.file_type().is_file() && manifest.get(&*name).is_some_and(is_unedited) {
                return Ok(None);
            }
            ensure!(
                !replaced.contains(&*name) && !folders.contains(path),
                "{} was edited or not written by roadtest, and would be overwritten. Move it, or choose another folder with --out.",
                entry.path().display()
            );
            Ok(Some(path.to_owned()))
        });
        Ok((roots, foreign.filter_map(Result::transpose).collect::<Result<_>>()?))
    }

    /// Whatever is still in `ready` has yet to replace its old version.
    fn finish_move(&self) -> Result<()> {
        let (ready, old) = (self.own("ready"), self.own("old"));
        if ready.exists() {
            fs::create_dir_all(&old)?;
            sandbox::uninterrupted(|| -> Result<()> {
                if let Ok(leaving) = fs::read(ready.join(LEAVING)) {
                    let leaving: Vec<String> = serde_json::from_slice(&leaving)?;
                    let present =
                        leaving.iter().filter(|name| self.folder.join(name).symlink_metadata().is_ok());
                    present
                        .into_iter()
                        .try_for_each(|name| fs::rename(self.folder.join(name), old.join(name)))?;
                    fs::remove_file(ready.join(LEAVING))?;
                }
                for entry in fs::read_dir(&ready)?.collect::<Result<Vec<_>, _>>()? {
                    let name = entry.file_name();
                    fs::rename(
                        entry.path(),
                        if name == MANIFEST { self.own(MANIFEST) } else { self.folder.join(name) },
                    )?;
                }
                Ok(())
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

fn link(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

fn hash_of_file(path: &Path) -> Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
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
pub fn resolve(path: &Path) -> Result<PathBuf> {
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
