//! The submission's standard streams: input is empty, output is captured, errors are dropped.
//!
//! Output goes to a file, so `printf`, `write` and everything between are all seen. Each call
//! starts writing just so far short of the file size limit that the kernel enforces its budget.
#![allow(unsafe_code)]

use anyhow::Result;
use rustix::{fs::SeekFrom, stdio};

use crate::{model::Output, sandbox};

/// The worker's file size limit.
pub const MAX_OUTPUT_BYTES: usize = 16 << 20;
const FSETLOCKING_BYCALLER: libc::c_int = 2;
const KEPT_START: usize = 8 << 10;
const KEPT_END: usize = 256;

unsafe extern "C" {
    static stdin: *mut libc::FILE;
    static stdout: *mut libc::FILE;
    fn __fsetlocking(stream: *mut libc::FILE, kind: libc::c_int) -> libc::c_int;
}

pub struct Streams {
    file: &'static [u8],
    /// Where this call's output starts.
    start: usize,
    moved: bool,
}

impl Streams {
    pub fn capture() -> Result<Self> {
        let file = sandbox::memory_file()?;
        file.set_len(MAX_OUTPUT_BYTES as u64)?;
        stdio::dup2_stdout(&file)?;
        // SAFETY: nothing has used `stdout` yet, and the buffer is never freed. A buffer of a
        // fixed size makes endless output stop at the same place on every machine.
        unsafe { libc::setvbuf(stdout, vec![0; 4096].leak().as_mut_ptr(), libc::_IOFBF, 4096) };
        for stream in [&raw const stdin, &raw const stdout] {
            // SAFETY: a worker has one thread. A call that is stopped while it holds a stream's lock
            // would otherwise keep us from reading that stream.
            unsafe { __fsetlocking(*stream, FSETLOCKING_BYCALLER) };
        }
        let streams = Self { file: sandbox::map_to_read(&file)?, start: 0, moved: true };
        // `Cell::lock` closes it.
        std::mem::forget(file);
        Ok(streams)
    }

    /// Room for the longest output that is kept, so that collecting it never allocates.
    pub fn reserve() -> Output {
        Output { start: Vec::with_capacity(KEPT_START), cut: 0, end: Vec::with_capacity(KEPT_END) }
    }

    pub fn begin_call(&mut self, scale: u32) {
        let start = MAX_OUTPUT_BYTES.saturating_sub((64 << 10) + (2 << 10) * scale as usize);
        if self.moved || start != self.start {
            let _ = rustix::fs::seek(stdio::stdout(), SeekFrom::Start(start as u64));
        }
        (self.start, self.moved) = (start, false);
    }

    /// Collects the call's output, and returns whether it tried to read input.
    pub fn end_call(&mut self, output: &mut Output) -> bool {
        // SAFETY: these are libc's own streams, which stay valid even when closed.
        let read_input = unsafe {
            libc::fflush(stdout);
            let at_end = libc::feof(stdin) != 0;
            libc::clearerr(stdin);
            at_end
        };
        let end = rustix::fs::tell(stdio::stdout()).map_or(self.start, |end| end as usize);
        self.moved = end != self.start;
        let printed = self.file.get(self.start..end).unwrap_or_default();
        let (start, rest) = printed.split_at(printed.len().min(KEPT_START));
        let (cut, end) = rest.split_at(rest.len().saturating_sub(KEPT_END));
        start.clone_into(&mut output.start);
        end.clone_into(&mut output.end);
        output.cut = cut.len() as u32;
        read_input
    }
}
