//! Standard output or standard error, caught in a file so that `printf`, `write` and everything
//! between are all seen.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use anyhow::Result;
use rustix::fs::SeekFrom;

use crate::{
    domain::Output,
    sandbox::{self, SharedFile},
};

/// The worker's file size limit.
pub const MAX_OUTPUT_BYTES: usize = 16 << 20;
/// How much of the start of an output is always kept.
pub const KEPT_START: usize = 48 << 10;
const KEPT_END: usize = 256;
/// Above what a submission's own `fopen` is given.
const SPARE_DESCRIPTOR: i32 = 200;
/// Lies where the next byte would go. While it does, no system call is needed to learn that nothing was written.
const UNTOUCHED: [u8; 8] = *b"\xF5\xC0quiet\xC1";

pub struct Sink {
    file: SharedFile,
    descriptor: BorrowedFd<'static>,
    /// Shares its position, and outlasts a program's `fclose(stdout)`.
    spare: Option<OwnedFd>,
    /// Of this call's output.
    start: usize,
    end: usize,
}

impl Sink {
    /// `replace` puts a file in the place of the standard `descriptor`.
    pub fn new(
        descriptor: BorrowedFd<'static>,
        replace: fn(BorrowedFd) -> rustix::io::Result<()>,
        has_spare: bool,
    ) -> Result<Self> {
        let file = sandbox::memory_file()?;
        replace(file.as_fd())?;
        let spare =
            has_spare.then(|| rustix::io::fcntl_dupfd_cloexec(&file, SPARE_DESCRIPTOR)).transpose()?;
        Ok(Self {
            file: SharedFile::map(&file, MAX_OUTPUT_BYTES)?,
            descriptor,
            spare,
            start: 0,
            end: usize::MAX,
        })
    }

    /// Starts so far short of the file size limit that the kernel stops a call which writes more than its `budget`.
    pub fn begin(&mut self, budget: usize) {
        self.start = MAX_OUTPUT_BYTES.saturating_sub(budget);
        if self.end != self.start {
            let _ = rustix::fs::seek(self.descriptor, SeekFrom::Start(self.start as u64));
            self.move_to(self.start);
        }
    }

    fn move_to(&mut self, end: usize) {
        self.end = end;
        self.file.write(end, &UNTOUCHED);
    }

    /// How much has been written in this call.
    pub fn length(&mut self) -> usize {
        let mut next = [0; UNTOUCHED.len()];
        self.file.read(self.end, &mut next);
        if next != UNTOUCHED {
            let descriptor = self.spare.as_ref().map_or(self.descriptor, AsFd::as_fd);
            self.move_to(rustix::fs::tell(descriptor).map_or(self.end, |end| end as usize));
        }
        if self.end <= MAX_OUTPUT_BYTES { self.end.saturating_sub(self.start) } else { 0 }
    }

    pub fn is_full(&mut self) -> bool {
        self.start + self.length() >= MAX_OUTPUT_BYTES
    }

    pub fn collect(&mut self, output: &mut Output, more: usize) {
        keep(output, self.length(), more, |at, part| self.file.read(self.start + at, part));
    }
}

/// Room for all that is always kept, so that collecting that never allocates.
pub fn reserve() -> Output {
    Output { start: Vec::with_capacity(KEPT_START), cut: 0, end: Vec::with_capacity(KEPT_END) }
}

/// Reads the start and the end of something `length` bytes long. `more` are kept than usual.
pub fn keep(output: &mut Output, length: usize, more: usize, read: impl Fn(usize, &mut [u8])) {
    let head = length.min(KEPT_START + more);
    let tail = (length - head).min(KEPT_END);
    for (kept, at, count) in [(&mut output.start, 0, head), (&mut output.end, length - tail, tail)] {
        kept.resize(count, 0);
        read(at, kept);
    }
    output.cut = (length - head - tail) as u32;
}
