//! The files that a scenario starts with, and those that its calls make. They live in memory, and last for one trial.

use std::{
    ffi::{CStr, CString},
    fs::File,
    os::fd::AsRawFd,
};

use anyhow::Result;
use rustix::io::Errno;

use crate::{domain::ArchivedStartingFile, sandbox};

/// Each may grow to the worker's file size limit.
const MAX_FILES: usize = 8;
/// Above what a submission's own `fopen` is given.
const FIRST_DESCRIPTOR: i32 = 210;

struct Slot {
    file: File,
    /// By which it can be opened anew, with a position of its own.
    path: CString,
    /// Empty for a file that is in use and has no name.
    name: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct FileStore {
    slots: Vec<Slot>,
    /// The starting files that no call has asked for yet. Each gets a slot when one does.
    waiting: Vec<&'static ArchivedStartingFile>,
}

impl FileStore {
    /// A confined process can make no more.
    pub fn new() -> Result<Self> {
        let slot = |_| {
            let file =
                File::from(rustix::io::fcntl_dupfd_cloexec(sandbox::memory_file()?, FIRST_DESCRIPTOR)?);
            Ok(Slot { path: CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?, file, name: None })
        };
        Ok(Self {
            slots: (0..MAX_FILES).map(slot).collect::<Result<_>>()?,
            waiting: Vec::with_capacity(MAX_FILES),
        })
    }

    pub fn start_with(&mut self, files: &'static [ArchivedStartingFile]) {
        self.slots.iter_mut().for_each(|slot| slot.name = None);
        self.waiting.clear();
        self.waiting.extend(files);
    }

    /// Makes the starting file of this name, if it is still waiting.
    pub fn bring_in(&mut self, name: &[u8]) -> Result<(), Errno> {
        let Some(at) = self.waiting.iter().position(|file| file.name.as_bytes() == plain(name)) else {
            return Ok(());
        };
        let file = self.waiting.swap_remove(at);
        self.provide(name, &file.contents.0)
    }

    fn position(&self, name: &[u8]) -> Option<usize> {
        self.slots.iter().position(|slot| !name.is_empty() && slot.name.as_deref() == Some(plain(name)))
    }

    /// Where a file that the submission has made can be opened.
    pub fn path(&self, name: &[u8]) -> Option<&CStr> {
        self.position(name).map(|at| &*self.slots[at].path)
    }

    /// Makes a file, or empties it. One too many takes the last one's place.
    pub fn make(&mut self, name: &[u8]) -> Result<&CStr, Errno> {
        let free = self.position(name).or_else(|| self.slots.iter().position(|slot| slot.name.is_none()));
        let slot = self.slots.get_mut(free.unwrap_or(MAX_FILES - 1)).ok_or(Errno::NOSPC)?;
        rustix::fs::ftruncate(&slot.file, 0)?;
        slot.name = Some(plain(name).into());
        Ok(&slot.path)
    }

    /// Makes a file with these contents, unless there is one of that name.
    pub fn provide(&mut self, name: &[u8], bytes: &[u8]) -> Result<(), Errno> {
        if self.position(name).is_some() {
            return Ok(());
        }
        self.make(name)?;
        let file = &self.slots[self.position(name).ok_or(Errno::NOENT)?].file;
        rustix::fs::seek(file, rustix::fs::SeekFrom::Start(0))?;
        rustix::io::write(file, bytes).map(drop)
    }

    /// With no new name, the file is removed. Returns whether there was one.
    pub fn rename(&mut self, name: &[u8], new: Option<&[u8]>) -> bool {
        let Some(at) = self.position(name) else { return false };
        if let Some(replaced) = new.and_then(|new| self.position(new)) {
            self.slots[replaced].name = None;
        }
        self.slots[at].name = new.map(|new| plain(new).into());
        true
    }
}

fn plain(name: &[u8]) -> &[u8] {
    std::iter::successors(Some(name), |rest| rest.strip_prefix(b"./")).last().unwrap_or(name)
}
