//! Files in memory, which the grader and a worker share.
#![allow(unsafe_code)]

use std::{
    fs::File,
    io::{self, Write},
    ops::Range,
    ptr, slice,
};

use anyhow::{Context, Result};
use rustix::{
    fs::{MemfdFlags, SealFlags, fcntl_add_seals, fcntl_get_seals, memfd_create},
    mm::{self, Advice, MapFlags, ProtFlags},
};

/// A file that has no name, so that no other child can reach it.
pub fn memory_file() -> Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    Ok(memfd_create("roadtest", flags).context("cannot make a file in memory")?.into())
}

/// A [`memory_file`] that nobody can change, so that it can be handed to one worker after another.
pub fn sealed_file(contents: &[u8]) -> Result<File> {
    let mut file = memory_file()?;
    file.write_all(contents).context("cannot fill a file in memory")?;
    fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    Ok(file)
}

/// Maps a [`sealed_file`] for the rest of this process's life, after which it needs no descriptor.
pub fn map_to_read(file: &File) -> io::Result<&'static [u8]> {
    if !fcntl_get_seals(file)?.contains(SealFlags::WRITE | SealFlags::SHRINK) {
        return Err(io::Error::other("a file that can still change cannot be mapped"));
    }
    let length = file.metadata()?.len() as usize;
    let start = map(file, length, ProtFlags::READ, MapFlags::PRIVATE)?;
    // SAFETY: the mapping is never removed, and the seals keep the file as it is.
    Ok(unsafe { slice::from_raw_parts(start, length) })
}

/// A file that stays mapped for the rest of this process's life. What is written reaches the file even
/// if the process is killed. The kernel may write to it too, so bytes are only ever copied in and out.
pub struct SharedFile {
    start: *mut u8,
    length: usize,
}

impl SharedFile {
    pub fn map(file: &File, length: usize) -> io::Result<Self> {
        file.set_len(length as u64)?;
        Ok(Self { start: map(file, length, ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED)?, length })
    }

    /// Fills `bytes`, or leaves them alone if they would reach past the end.
    pub fn read(&self, at: usize, bytes: &mut [u8]) {
        if at.saturating_add(bytes.len()) <= self.length {
            // SAFETY: that is inside the mapping, to which no reference exists.
            unsafe { ptr::copy_nonoverlapping(self.start.add(at), bytes.as_mut_ptr(), bytes.len()) };
        }
    }

    pub fn write(&self, at: usize, bytes: &[u8]) {
        if at.saturating_add(bytes.len()) <= self.length {
            // SAFETY: as in `read`.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.start.add(at), bytes.len()) };
        }
    }

    /// # Safety
    /// Nothing else may write to the file from now on.
    pub unsafe fn into_bytes(self) -> &'static mut [u8] {
        // SAFETY: the mapping is never removed, and the caller promises the rest.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

fn map(file: &File, length: usize, protection: ProtFlags, flags: MapFlags) -> io::Result<*mut u8> {
    // SAFETY: the kernel picks an address that nothing else uses.
    Ok(unsafe { mm::mmap(ptr::null_mut(), length, protection, flags, file, 0) }?.cast())
}

/// Makes whole pages of anonymous memory read as zero again.
///
/// # Safety
/// No Rust reference may point into `pages`.
pub unsafe fn forget_pages(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: as the caller promises.
    Ok(unsafe { mm::madvise(pages.start as *mut _, pages.len(), Advice::LinuxDontNeed) }?)
}
