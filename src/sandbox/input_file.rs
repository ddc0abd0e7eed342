//! The one file that a submission can open. It lives in memory, and a link gives it its name.

use std::{
    fs::{self, File},
    os::{fd::AsRawFd, unix::fs::FileExt},
};

use anyhow::{Context, Result};

use crate::model::INPUT_FILE;

/// Above what a submission's own `fopen` is given, and the same in every worker.
const DESCRIPTOR: i32 = 200;

pub struct InputFile {
    file: File,
    is_empty: bool,
}

impl InputFile {
    /// The link is made in the launcher's scratch folder, and stays for the next worker.
    pub fn new() -> Result<Self> {
        let file = File::from(rustix::io::fcntl_dupfd_cloexec(super::memory_file()?, DESCRIPTOR)?);
        let target = format!("/proc/self/fd/{}", file.as_raw_fd());
        if fs::read_link(INPUT_FILE).ok().is_none_or(|known| known != *target) {
            let _ = fs::remove_file(INPUT_FILE);
            std::os::unix::fs::symlink(target, INPUT_FILE)
                .context("cannot make a link in the temporary folder")?;
        }
        Ok(Self { file, is_empty: true })
    }

    pub fn fill(&mut self, contents: Option<&[u8]>) -> Result<()> {
        if contents.is_some() || !self.is_empty {
            self.file.write_all_at(contents.unwrap_or_default(), 0)?;
            self.file.set_len(contents.unwrap_or_default().len() as u64)?;
            self.is_empty = contents.is_none();
        }
        Ok(())
    }
}
