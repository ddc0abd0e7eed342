//! Work that a later run can reuse: built libraries, and finished results.
//!
//! A name is a hash of everything that the contents depend on, so nothing is ever out of date.
//! Each file is written as soon as it is known, which is what resumes an interrupted run.

use std::{collections::HashSet, fs, path::PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;

pub struct Cache {
    folder: PathBuf,
    wanted: Mutex<HashSet<String>>,
}

impl Cache {
    pub fn open(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self { folder, wanted: Mutex::default() })
    }

    /// The name for what depends on `parts`. [`Cache::prune`] keeps it.
    pub fn name(&self, parts: &[&str]) -> String {
        let name = blake3::hash(format!("{parts:?}").as_bytes()).to_string();
        self.wanted.lock().insert(name.clone());
        name
    }

    /// A file that is damaged or half written is not there.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.folder.join(name)).ok()?;
        let check = bytes.split_off(bytes.len().checked_sub(blake3::OUT_LEN)?);
        (blake3::hash(&bytes) == *check).then_some(bytes)
    }

    /// Failing to store only costs time later.
    pub fn put(&self, name: &str, mut bytes: Vec<u8>) {
        bytes.extend(blake3::hash(&bytes).as_bytes());
        let _ = fs::write(self.folder.join(name), bytes);
    }

    /// Removes what this run had no use for.
    pub fn prune(&self) {
        let wanted = self.wanted.lock();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if !wanted.contains(&*entry.file_name().to_string_lossy()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
