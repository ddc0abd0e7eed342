//! The submission's `FILE`s: the standard three, and any that it leaves open.
#![allow(unsafe_code)]

use std::{
    ffi::{c_char, c_int, c_void},
    ptr,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Result, ensure};
use libc::FILE;
use rustix::stdio;

use super::{
    keyboard::{Keyboard, Source},
    sink::{MAX_OUTPUT_BYTES, Sink},
};
use crate::domain::{Observation, Output};

/// A buffer of a fixed size makes endless output stop at the same place on every machine.
const BUFFER_BYTES: usize = 4096;
const FSETLOCKING_BYCALLER: c_int = 2;
/// Where every 64-bit glibc's `FILE` has these. Old programs' macros depend on that.
const READ_POINTER_AT: usize = 8;
const DESCRIPTOR_AT: usize = 112;

/// How standard input is read and moved about in. Each is as in `cookie_io_functions_t`.
pub struct Hooks {
    pub read: unsafe extern "C" fn(cookie: *mut c_void, room: *mut u8, length: usize) -> isize,
    pub seek: unsafe extern "C" fn(cookie: *mut c_void, offset: *mut i64, whence: c_int) -> c_int,
}

#[repr(C)]
struct Functions {
    read: unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> isize,
    write: usize,
    seek: unsafe extern "C" fn(*mut c_void, *mut i64, c_int) -> c_int,
    close: extern "C" fn(*mut c_void) -> c_int,
}

/// Once this is set, our standard input's `FILE` has been freed.
static INPUT_IS_CLOSED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    static mut stdin: *mut FILE;
    static mut stdout: *mut FILE;
    static mut stderr: *mut FILE;
    /// The stream that was opened last.
    static mut _IO_list_all: *mut FILE;
    fn fopencookie(cookie: *mut c_void, mode: *const c_char, functions: Functions) -> *mut FILE;
    fn __fsetlocking(stream: *mut FILE, kind: c_int) -> c_int;
    fn __fpurge(stream: *mut FILE);
    fn __fpending(stream: *mut FILE) -> usize;
}

pub struct Streams {
    /// Ours, whatever `freopen` has put in their places.
    standard: Standard,
    /// For standard input and output.
    buffers: *mut [[c_char; BUFFER_BYTES]; 2],
    output: Sink,
    /// With none, standard error is dropped.
    errors: Option<Sink>,
    pub keyboard: Keyboard,
    /// Which of the descriptors 0 to 2 a call has closed.
    pub closed: [bool; 3],
}

/// Standard input, output and error, and libc's own standard input, which is never used.
#[derive(Clone, Copy)]
pub struct Standard([*mut FILE; 4]);

extern "C" fn on_close(_: *mut c_void) -> c_int {
    INPUT_IS_CLOSED.store(true, Relaxed);
    0
}

impl Standard {
    /// Closes every other stream, as the end of a process does. With `_exit`, nothing is flushed.
    ///
    /// # Safety
    /// They are the submission's, so a fault here must still count as its own. No C may use them afterwards.
    pub unsafe fn close_others(self, flushes: bool) {
        let ours = &self.0[usize::from(INPUT_IS_CLOSED.load(Relaxed))..];
        // SAFETY: as the caller promises. Closing a stream takes it off the list.
        unsafe {
            while let Some(last) = Some(_IO_list_all).filter(|last| !last.is_null() && !ours.contains(last)) {
                if !flushes {
                    __fpurge(last);
                }
                libc::fclose(last);
            }
        }
    }
}

impl Streams {
    pub fn capture(Hooks { read, seek }: Hooks, keeps_errors: bool) -> Result<Self> {
        let output = Sink::new(stdio::stdout(), |file| stdio::dup2_stdout(file), keeps_errors)?;
        let errors = keeps_errors
            .then(|| Sink::new(stdio::stderr(), |file| stdio::dup2_stderr(file), true))
            .transpose()?;
        // SAFETY: nothing has used the streams yet, and a worker has one thread. With locks, a call
        // that was stopped inside libc would keep us from its streams.
        let standard = unsafe {
            let input = fopencookie(
                ptr::null_mut(),
                c"r".as_ptr(),
                Functions { read, write: 0, seek, close: on_close },
            );
            ensure!(!input.is_null(), "cannot make a stream");
            input.byte_add(DESCRIPTOR_AT).cast::<c_int>().write(0);
            for stream in [input, stdout, stderr] {
                __fsetlocking(stream, FSETLOCKING_BYCALLER);
            }
            Standard([input, stdout, stderr, stdin])
        };
        let buffers = Box::into_raw(Box::new([[0; BUFFER_BYTES]; 2]));
        let streams =
            Self { standard, buffers, output, errors, keyboard: Keyboard::default(), closed: [false; 3] };
        streams.set_buffers();
        Ok(streams)
    }

    pub fn standard(&self) -> Standard {
        self.standard
    }

    fn input(&self) -> Option<*mut FILE> {
        (!INPUT_IS_CLOSED.load(Relaxed)).then_some(self.standard.0[0])
    }

    /// Undoes any `setvbuf`.
    fn set_buffers(&self) {
        // SAFETY: the streams are open and empty, and the buffers are never freed.
        unsafe {
            for (stream, nth) in
                self.input().map(|input| (input, 0)).into_iter().chain([(self.standard.0[1], 1)])
            {
                libc::setvbuf(stream, (&raw mut (*self.buffers)[nth]).cast(), libc::_IOFBF, BUFFER_BYTES);
            }
            if self.errors.is_some() {
                libc::setvbuf(self.standard.0[2], ptr::null_mut(), libc::_IONBF, 0);
            }
        }
    }

    /// With no `scale`, it may print all that the file holds.
    pub fn begin_call(&mut self, scale: Option<u32>, keyboard: Keyboard) {
        self.output.begin(scale.map_or(MAX_OUTPUT_BYTES, |scale| (64 << 10) + (2 << 10) * scale as usize));
        self.errors.iter_mut().for_each(|errors| errors.begin(MAX_OUTPUT_BYTES));
        let [input, output, errors, _] = self.standard.0;
        // SAFETY: no C runs just now, and a stream that has been freed is left alone.
        unsafe {
            (stdin, stdout) = (input, output);
            stderr = if keyboard.source == Source::Console { output } else { errors };
            if let Some(input) = self.input() {
                __fpurge(input);
                libc::clearerr(input);
            }
        }
        if keyboard.source == Source::Piped {
            self.set_buffers();
        }
        self.keyboard = keyboard;
    }

    /// Whether a call has done something to them that only a new process undoes.
    pub fn are_spoiled(&self) -> bool {
        let [_, output, errors, _] = self.standard.0;
        // SAFETY: these two are libc's own, which stay valid even when closed.
        let is_closed =
            |stream: *mut FILE| unsafe { stream.byte_add(DESCRIPTOR_AT).cast::<c_int>().read() < 0 };
        self.input().is_none() || self.closed.contains(&true) || is_closed(output) || is_closed(errors)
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
                self.keyboard.cut_off();
            }
            Some(descriptor as c_int)
        }
    }

    /// Whether a read has found the end of the input. If so, the next one will ask again.
    pub fn forget_end(&mut self) -> bool {
        // SAFETY: this is our own stream, which is open.
        let forget = |input| unsafe { (libc::feof(input) != 0, libc::clearerr(input)).0 };
        self.keyboard.was_asked && self.input().is_some_and(forget)
    }

    /// How far the input has been read: what is still to be typed, and libc's place in the rest.
    pub fn input_position(&self) -> (usize, usize) {
        // SAFETY: as in `forget_end`.
        let read_pointer =
            |input: *mut FILE| unsafe { input.byte_add(READ_POINTER_AT).cast::<usize>().read() };
        (self.keyboard.left(), self.input().map_or(0, read_pointer))
    }

    /// See [`Keyboard::give`].
    pub fn give_input(&mut self, room: &mut [u8], is_greedy: bool, seen: &mut Observation) -> Option<usize> {
        // SAFETY: as in `are_spoiled`.
        let printed = self.output.length() + unsafe { __fpending(self.standard.0[1]) };
        self.keyboard.give(room, is_greedy, printed, seen)
    }

    pub fn has_only_filled_errors(&mut self) -> bool {
        self.errors.as_mut().is_some_and(Sink::is_full) && !self.output.is_full()
    }

    /// What `_exit` does.
    pub fn drop_unflushed(&mut self) {
        // SAFETY: as in `are_spoiled`.
        self.standard.0[1..3].iter().for_each(|stream| unsafe { __fpurge(*stream) });
    }

    /// Collects the call's output, with `more` bytes than are always kept.
    pub fn end_call(&mut self, seen: &mut Observation, more: usize) {
        // SAFETY: as in `are_spoiled`.
        unsafe { libc::fflush(self.standard.0[1]) };
        self.output.collect(&mut seen.output, more);
        seen.read_input = self.keyboard.was_asked;
        seen.unread = self.keyboard.left() as u32;
    }

    /// After every call, so that the next one starts afresh.
    pub fn collect_errors(&mut self, more: usize) -> Output {
        let mut output = Output::default();
        if let Some(errors) = &mut self.errors {
            // SAFETY: as in `are_spoiled`.
            unsafe { libc::fflush(self.standard.0[2]) };
            errors.collect(&mut output, more);
        }
        output
    }
}
