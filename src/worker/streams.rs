//! The submission's standard streams.
//!
//! Output goes to a file, so `printf`, `write` and everything between are all seen. Each call
//! starts writing just so far short of the file size limit that the kernel enforces its budget.
//! Input is empty, unless the call is at a console: then it comes a line at a time, as if typed.
#![allow(unsafe_code)]

use std::{
    ffi::{c_char, c_int, c_void},
    slice,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Result, ensure};
use libc::FILE;
use rustix::{fs::SeekFrom, stdio};

use crate::{
    domain::{ArchivedStdin, Output},
    sandbox,
};

/// The worker's file size limit.
pub const MAX_OUTPUT_BYTES: usize = 16 << 20;
const KEPT_START: usize = 48 << 10;
const KEPT_END: usize = 256;
/// Lies where a call's output would start. While it does, no system call is needed to learn that
/// nothing was printed.
const UNTOUCHED: [u8; 8] = *b"\xF5\xC0quiet\xC1";
const FSETLOCKING_BYCALLER: c_int = 2;

/// Fills some of the room with input, and says how much.
pub type Reader = fn(room: &mut [u8]) -> usize;

/// `cookie_io_functions_t`, of a stream that cannot be written.
#[repr(C)]
struct Functions {
    read: extern "C" fn(cookie: *mut c_void, room: *mut u8, length: usize) -> isize,
    write: usize,
    seek: extern "C" fn(cookie: *mut c_void, offset: *mut i64, whence: c_int) -> c_int,
    close: usize,
}

static MAY_DISCARD: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    static mut stdin: *mut FILE;
    static mut stdout: *mut FILE;
    static mut stderr: *mut FILE;
    fn fopencookie(cookie: *mut c_void, mode: *const c_char, functions: Functions) -> *mut FILE;
    fn __fsetlocking(stream: *mut FILE, kind: c_int) -> c_int;
    fn __fpurge(stream: *mut FILE);
}

/// What is left of standard input.
#[derive(Clone, Copy)]
pub struct Input {
    pub typed: &'static [u8],
    pub is_piped: bool,
    pub may_discard: bool,
}

impl Input {
    pub fn of(source: &'static ArchivedStdin) -> Option<Self> {
        match source {
            ArchivedStdin::Absent => None,
            ArchivedStdin::Piped(typed) => Some(Self { typed: &typed.0, is_piped: true, may_discard: false }),
            ArchivedStdin::Console { typed, may_discard, .. } => {
                Some(Self { typed: &typed.0, is_piped: false, may_discard: *may_discard })
            }
        }
    }
}

pub struct Streams {
    file: sandbox::SharedFile,
    /// Where this call's output starts.
    start: usize,
    moved: bool,
    /// Standard input and output, whatever `freopen` has put in their place.
    console: [*mut FILE; 2],
    /// Where standard error goes when nobody is looking.
    dropped: *mut FILE,
    /// What is still to be typed.
    input: Option<Input>,
    at_line_start: bool,
    asked: bool,
}

extern "C" fn read(reader: *mut c_void, room: *mut u8, length: usize) -> isize {
    // SAFETY: the cookie is the `Reader` given to `capture`, and libc passes its own buffer.
    unsafe {
        std::mem::transmute::<*mut c_void, Reader>(reader)(slice::from_raw_parts_mut(room, length)) as isize
    }
}

/// `fflush(stdin)` and `rewind(stdin)` come here, and libc drops what it has read ahead if this succeeds.
extern "C" fn seek(_: *mut c_void, offset: *mut i64, _: c_int) -> c_int {
    // SAFETY: libc passes the address of its own variable.
    unsafe { *offset = 0 };
    if MAY_DISCARD.load(Relaxed) { 0 } else { -1 }
}

impl Streams {
    pub fn capture(reader: Reader) -> Result<Self> {
        let file = sandbox::memory_file()?;
        let mapped = sandbox::SharedFile::map(&file, MAX_OUTPUT_BYTES)?;
        stdio::dup2_stdout(&file)?;
        // SAFETY: nothing has used the streams yet, the buffer is never freed, and a worker has one
        // thread. A buffer of a fixed size makes endless output stop at the same place on every
        // machine. With locks, a call that was stopped inside libc would keep us from its streams.
        let (console, dropped) = unsafe {
            libc::setvbuf(stdout, vec![0; 4096].leak().as_mut_ptr(), libc::_IOFBF, 4096);
            stdin = fopencookie(
                reader as *mut c_void,
                c"r".as_ptr(),
                Functions { read, write: 0, seek, close: 0 },
            );
            ensure!(!stdin.is_null(), "cannot make a stream");
            for stream in [stdin, stdout] {
                __fsetlocking(stream, FSETLOCKING_BYCALLER);
            }
            ([stdin, stdout], stderr)
        };
        Ok(Self {
            file: mapped,
            start: 0,
            moved: true,
            console,
            dropped,
            input: None,
            at_line_start: true,
            asked: false,
        })
    }

    /// Room for the longest output that is kept, so that collecting it never allocates.
    pub fn reserve() -> Output {
        Output { start: Vec::with_capacity(KEPT_START), cut: 0, end: Vec::with_capacity(KEPT_END) }
    }

    /// With no `scale`, it may print all that the file holds.
    pub fn begin_call(&mut self, scale: Option<u32>, input: Option<Input>) {
        MAY_DISCARD.store(input.is_some_and(|input| input.may_discard), Relaxed);
        let start =
            scale.map_or(0, |scale| MAX_OUTPUT_BYTES.saturating_sub((64 << 10) + (2 << 10) * scale as usize));
        if self.moved || start != self.start {
            let _ = rustix::fs::seek(stdio::stdout(), SeekFrom::Start(start as u64));
            self.file.write(start, &UNTOUCHED);
        }
        // SAFETY: no C runs just now. A stream that the submission has closed may crash this
        // worker, and then the next one makes the call.
        unsafe {
            [stdin, stdout] = self.console;
            if self.asked {
                __fpurge(stdin);
                libc::clearerr(stdin);
            }
            stderr = if input.is_some_and(|input| !input.is_piped) { stdout } else { self.dropped };
        }
        self.input = input;
        (self.start, self.moved, self.at_line_start, self.asked) = (start, false, true, false);
    }

    /// Puts `new` in the place of a standard stream, and returns that one's descriptor.
    pub fn redirect(&mut self, old: *mut FILE, new: *mut FILE) -> Option<c_int> {
        // SAFETY: this only sets libc's variables, and a worker has one thread.
        unsafe {
            let streams = [&raw mut stdin, &raw mut stdout, &raw mut stderr];
            let descriptor = streams.iter().position(|stream| **stream == old)?;
            if !new.is_null() {
                *streams[descriptor] = new;
            } else if descriptor == 0 {
                // A stream that cannot be opened again is closed.
                self.input = self.input.map(|input| Input { typed: &[], is_piped: true, ..input });
            }
            Some(descriptor as c_int)
        }
    }

    /// Whether a read has found the end of the input. If so, the next one will ask again.
    pub fn forget_end(&mut self) -> bool {
        // SAFETY: this is our own stream, which has been read in this call.
        self.asked && unsafe { (libc::feof(self.console[0]) != 0, libc::clearerr(self.console[0])).0 }
    }

    /// How far the input has been read: what is still to be typed, and libc's place in the rest.
    pub fn input_position(&self) -> (usize, usize) {
        // SAFETY: every glibc's `FILE` has its read pointer here, as `getc_unlocked` is a macro.
        let read_pointer = unsafe { self.console[0].cast::<usize>().add(1).read() };
        (self.input.map_or(0, |input| input.typed.len()), read_pointer)
    }

    pub fn is_console(&self) -> bool {
        self.input.is_some()
    }

    /// Gives up to one line, and notes how much had been printed. `None` if the lines have run out.
    pub fn type_line(&mut self, room: &mut [u8], asked_at: &mut Vec<u32>) -> Option<usize> {
        self.asked = true;
        if self.input.is_none_or(|rest| rest.typed.is_empty() && rest.is_piped) {
            return Some(0);
        } else if self.at_line_start {
            asked_at.push(self.flush().saturating_sub(self.start) as u32);
        }
        let untyped = &mut self.input.as_mut()?.typed;
        let line = untyped.split_inclusive(|byte| *byte == b'\n').next()?.len();
        let count = line.min(room.len());
        room[..count].copy_from_slice(untyped.split_off(..count)?);
        self.at_line_start = count == line;
        Some(count)
    }

    /// Collects the call's output, and returns whether it tried to read input.
    pub fn end_call(&mut self, output: &mut Output) -> bool {
        let end = self.flush();
        self.moved = end != self.start;
        let length = if end <= MAX_OUTPUT_BYTES { end.saturating_sub(self.start) } else { 0 };
        let head = length.min(KEPT_START);
        let tail = (length - head).min(KEPT_END);
        for (kept, at, count) in [(&mut output.start, self.start, head), (&mut output.end, end - tail, tail)]
        {
            kept.resize(count, 0);
            self.file.read(at, kept);
        }
        output.cut = (length - head - tail) as u32;
        self.asked
    }

    /// Returns where the output has got to.
    fn flush(&self) -> usize {
        // SAFETY: this is libc's own stream, which stays valid even when closed.
        unsafe { libc::fflush(self.console[1]) };
        let mut first = UNTOUCHED;
        self.file.read(self.start, &mut first);
        if first == UNTOUCHED {
            return self.start;
        }
        rustix::fs::tell(stdio::stdout()).map_or(self.start, |end| end as usize)
    }
}
