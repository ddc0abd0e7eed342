//! The files that a scenario starts with, and those that its calls make. They live in memory, and last for one trial.

use std::{
    ffi::{CStr, CString},
    fs::File,
    os::{fd::AsRawFd, unix::fs::FileExt},
};

use anyhow::Result;
use rustix::io::Errno;

use super::sink;
use crate::{
    domain::{ArchivedStartingFile, Output},
    sandbox,
};

/// On top of those that a plan has room for. Each may grow to the worker's file size limit.
pub const SPARE_FILES: usize = 8;
/// Above what a submission's own `fopen` is given.
const FIRST_DESCRIPTOR: i32 = 210;
/// Of all the files of one observation.
const MAX_KEPT_BYTES: usize = 24 << 20;

struct Slot {
    file: File,
    /// By which it can be opened anew, with a position of its own.
    path: CString,
    /// Empty for a file that is in use and has no name.
    name: Option<Vec<u8>>,
    is_written: bool,
}

#[derive(Default)]
pub struct FileStore {
    slots: Vec<Slot>,
    /// The starting files that no call has asked for yet. Each gets a slot when one does.
    waiting: Vec<&'static ArchivedStartingFile>,
    starting: &'static [ArchivedStartingFile],
}

impl FileStore {
    /// A confined process can make no more.
    pub fn new(count: usize) -> Result<Self> {
        let slot = |_| {
            let file =
                File::from(rustix::io::fcntl_dupfd_cloexec(sandbox::memory_file()?, FIRST_DESCRIPTOR)?);
            Ok(Slot {
                path: CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?,
                file,
                name: None,
                is_written: false,
            })
        };
        Ok(Self { slots: (0..count).map(slot).collect::<Result<_>>()?, ..Self::default() })
    }

    pub fn is_in_use(&self) -> bool {
        !self.slots.is_empty()
    }

    pub fn start_with(&mut self, files: &'static [ArchivedStartingFile]) {
        self.slots.iter_mut().for_each(|slot| slot.name = None);
        self.starting = files;
        self.restore();
    }

    /// Goes back to the starting files. An earlier call may still have the others open, so they only lose their names.
    pub fn restore(&mut self) {
        self.slots.iter_mut().filter_map(|slot| slot.name.as_mut()).for_each(Vec::clear);
        self.waiting.clear();
        self.waiting.extend(self.starting);
    }

    /// Makes the starting file of this name, if it is still waiting.
    pub fn bring_in(&mut self, name: &[u8]) -> Result<(), Errno> {
        let Some(at) = self.waiting.iter().position(|file| is_same(file.name.as_bytes(), name)) else {
            return Ok(());
        };
        let file = self.waiting.swap_remove(at);
        self.provide(file.name.as_bytes(), &file.contents.0)
    }

    fn position(&self, name: &[u8]) -> Option<usize> {
        self.slots
            .iter()
            .position(|slot| !name.is_empty() && slot.name.as_ref().is_some_and(|own| is_same(own, name)))
    }

    /// Where a file can be opened.
    pub fn path(&self, name: &[u8]) -> Option<&CStr> {
        self.position(name).map(|at| &*self.slots[at].path)
    }

    pub fn note_writing(&mut self, name: &[u8]) {
        if let Some(at) = self.position(name) {
            self.slots[at].is_written = true;
        }
    }

    /// Makes a file, or empties it. One too many takes the last one's place.
    pub fn make(&mut self, name: &[u8]) -> Result<&CStr, Errno> {
        let free = self.position(name).or_else(|| self.slots.iter().position(|slot| slot.name.is_none()));
        let at = free.unwrap_or(self.slots.len().wrapping_sub(1));
        let slot = self.slots.get_mut(at).ok_or(Errno::NOSPC)?;
        rustix::fs::ftruncate(&slot.file, 0)?;
        (slot.name, slot.is_written) = (Some(plain(name).into()), true);
        Ok(&slot.path)
    }

    /// Makes a file with these contents, unless there is one of that name.
    pub fn provide(&mut self, name: &[u8], bytes: &[u8]) -> Result<(), Errno> {
        if self.position(name).is_some() {
            return Ok(());
        }
        self.make(name)?;
        let at = self.position(name).ok_or(Errno::NOENT)?;
        self.slots[at].is_written = false;
        self.slots[at].file.write_all_at(bytes, 0).map_err(|_| Errno::NOSPC)
    }

    /// With no new name, the file is removed. Returns whether there was one.
    pub fn rename(&mut self, name: &[u8], new: Option<&[u8]>) -> bool {
        let Some(at) = self.position(name) else { return false };
        if let Some(replaced) = new.and_then(|new| self.position(new)) {
            self.slots[replaced].name = None;
        }
        (self.slots[at].name, self.slots[at].is_written) = (new.map(|new| plain(new).into()), true);
        true
    }

    /// As [`Effects::files`](crate::domain::Effects::files) has them, with `more` bytes of each than are always kept.
    pub fn left(&self, more: usize) -> Vec<(String, Option<Output>)> {
        let mut room = MAX_KEPT_BYTES;
        let written = self.slots.iter().filter(|slot| slot.is_written).filter_map(|slot| {
            let name = slot.name.as_ref().filter(|name| !name.is_empty())?;
            let (mut contents, length) =
                (Output::default(), rustix::fs::fstat(&slot.file).ok()?.st_size as usize);
            sink::keep(&mut contents, length, more.min(room), |at, part| {
                _ = slot.file.read_exact_at(part, at as u64)
            });
            room = room.saturating_sub(contents.start.len());
            Some((String::from_utf8_lossy(name).replace('\\', "/"), Some(contents)))
        });
        let is_there = |file: &&ArchivedStartingFile| {
            self.position(file.name.as_bytes()).is_some()
                || self.waiting.iter().any(|other| other.name == file.name)
        };
        written
            .chain(
                self.starting.iter().filter(|file| !is_there(file)).map(|file| (file.name.to_string(), None)),
            )
            .collect()
    }
}

/// In any letter case and with either slash, as on a student's own machine.
fn is_same(own: &[u8], name: &[u8]) -> bool {
    let letter = |byte: &u8| if *byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    own.iter().map(letter).eq(plain(name).iter().map(letter))
}

fn plain(name: &[u8]) -> &[u8] {
    std::iter::successors(Some(name), |rest| rest.strip_prefix(b"./")).last().unwrap_or(name)
}
