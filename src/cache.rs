//! Work that a later run can reuse. A class has a cache of its builds and results, and a user has one of what
//! model solutions answer.
//!
//! A name is a hash of everything that the contents depend on, so nothing is ever out of date.
//! Each file is written as soon as it is known, which is what resumes an interrupted run.

use std::{
    cmp::Reverse,
    collections::HashSet,
    fs::{self, DirBuilder, File},
    io::Read,
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use itertools::Itertools;
use parking_lot::Mutex;
use serde::{Serialize, de::DeserializeOwned};

/// Of a user's cache. An assignment of 2,000 long scenarios takes about 5 MB.
const MAX_BYTES: u64 = 200 << 20;
const MAX_UNUSED: Duration = Duration::from_hours(30 * 24);

pub struct Cache {
    folder: PathBuf,
    wanted: Mutex<HashSet<String>>,
    /// Whether a file's time says when it was last used, for [`Cache::trim`].
    notes_use: bool,
}

/// The place of one value in a user's cache.
pub struct Entry {
    pub cache: Arc<Cache>,
    pub name: String,
}

impl Entry {
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&self.cache.get(&self.name)?).ok()
    }

    pub fn write(&self, value: &impl Serialize) -> Result<()> {
        self.cache.put(&self.name, postcard::to_vec(value)?);
        self.cache.trim();
        Ok(())
    }
}

impl Cache {
    pub fn open(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self { folder, wanted: Mutex::default(), notes_use: false })
    }

    /// It holds answers and decides marks, so there is none unless only this user can reach it.
    pub fn of_user() -> Option<Self> {
        let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("roadtest");
        let is_own = |about: &fs::Metadata| about.uid() == rustix::process::geteuid().as_raw();
        // Under `sudo`, the home folder may still be another user's.
        let nearest = folder.ancestors().find_map(|path| fs::metadata(path).ok());
        nearest.filter(is_own)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
        fs::metadata(&folder).ok().filter(|about| is_own(about) && about.mode() & 0o077 == 0)?;
        Some(Self { folder, wanted: Mutex::default(), notes_use: true })
    }

    /// The name for what depends on `parts`. [`Cache::prune`] keeps it.
    pub fn name(&self, parts: &[&str]) -> String {
        let name = blake3::hash(format!("{parts:?}").as_bytes()).to_string();
        self.wanted.lock().insert(name.clone());
        name
    }

    /// A file that is damaged or half written is not there.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.folder.join(name)).ok()?, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        if self.notes_use {
            let _ = file.set_modified(SystemTime::now());
        }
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
        for entry in self.entries().filter(|entry| !wanted.contains(&*entry.file_name().to_string_lossy())) {
            let _ = fs::remove_file(entry.path());
        }
    }

    /// Removes what no run has used for long, and then the least recently used until the rest is small enough.
    fn trim(&self) {
        let about = |entry: fs::DirEntry| {
            let about = entry.metadata().ok()?;
            Some((about.modified().ok()?, about.len(), entry.path()))
        };
        let mut bytes = 0;
        for (used, length, path) in
            self.entries().filter_map(about).sorted_by_key(|(used, ..)| Reverse(*used))
        {
            bytes += length;
            if bytes > MAX_BYTES || used.elapsed().is_ok_and(|unused| unused > MAX_UNUSED) {
                let _ = fs::remove_file(path);
            }
        }
    }

    fn entries(&self) -> impl Iterator<Item = fs::DirEntry> + use<> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten()
    }
}
