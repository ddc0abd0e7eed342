//! What the runtime's `fopen`, `stat` and the like do. A name that the submission has not made
//! goes to the system, where the sandbox decides.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_long, c_void};

use super::{libc_state::set_errno, state::State};
use crate::domain::FileUse;

/// A name is kept only to be shown.
const SHOWN_BYTES: usize = 80;

/// `enum request` in `compile/runtime/files.h`, with its arguments.
pub enum Request<'a> {
    Open(&'a CStr, c_int),
    Describe(&'a CStr, Option<&'a mut libc::stat>),
    Remove(&'a CStr),
    Rename(&'a CStr, &'a CStr),
    Redirect(*mut libc::FILE, *mut libc::FILE),
    /// `read` from descriptor 0.
    ReadInput(&'a mut [u8]),
    /// Of the descriptors 0 to 2.
    CloseStandard(usize),
    /// Makes a file with these contents, unless there is one.
    Provide(&'a CStr, &'a [u8]),
}

/// `struct provided` there.
#[repr(C)]
struct Provided {
    name: *const u8,
    bytes: *const u8,
    length: usize,
}

impl Request<'_> {
    fn names(&self) -> impl Iterator<Item = &CStr> {
        let names = match *self {
            Self::Open(name, _) | Self::Describe(name, _) | Self::Remove(name) | Self::Provide(name, _) => {
                [Some(name), None]
            }
            Self::Rename(name, new) => [Some(name), Some(new)],
            Self::Redirect(..) | Self::ReadInput(_) | Self::CloseStandard(_) => [None; 2],
        };
        names.into_iter().flatten()
    }

    /// `None` for a null name.
    ///
    /// # Safety
    /// The pointers are the submission's, so a fault here must still count as its own.
    pub unsafe fn read(request: c_int, first: *mut c_void, second: *mut c_void) -> Option<Self> {
        // SAFETY: as the caller promises.
        unsafe {
            let name = |start: *mut c_void| (!start.is_null()).then(|| CStr::from_ptr(start.cast()));
            Some(match request {
                0 => Self::Open(name(first)?, second as c_int),
                1 => Self::Describe(name(first)?, second.cast::<libc::stat>().as_mut()),
                2 => Self::Remove(name(first)?),
                3 => Self::Rename(name(first)?, name(second)?),
                4 => Self::Redirect(first.cast(), second.cast()),
                5 if first.is_null() => return None,
                5 => Self::ReadInput(std::slice::from_raw_parts_mut(
                    first.cast(),
                    (second as usize).min(i32::MAX as usize),
                )),
                6 => Self::CloseStandard(second as usize % 3),
                _ => {
                    let file = second.cast::<Provided>().as_ref()?;
                    Self::Provide(name(first)?, std::slice::from_raw_parts(file.bytes, file.length))
                }
            })
        }
    }
}

impl State {
    /// Answers as libc would, in `errno` too.
    pub fn use_file(&mut self, request: Request) -> c_long {
        if let Err(error) = request.names().try_for_each(|name| self.files.bring_in(name.to_bytes())) {
            return fail(error.raw_os_error()).into();
        }
        let answer = match request {
            Request::Open(name, flags) => self.open(name, flags),
            Request::Describe(name, about) => describe(self.open(name, libc::O_RDONLY), about),
            Request::Remove(name) if self.files.rename(name.to_bytes(), None) => 0,
            Request::Rename(name, new) if self.files.rename(name.to_bytes(), Some(new.to_bytes())) => 0,
            // SAFETY: it is a string.
            Request::Remove(name) => unsafe { libc::remove(name.as_ptr()) },
            // SAFETY: both are strings.
            Request::Rename(name, new) => unsafe { libc::rename(name.as_ptr(), new.as_ptr()) },
            Request::Provide(name, bytes) => self
                .files
                .provide(name.to_bytes(), bytes)
                .map_or_else(|error| fail(error.raw_os_error()), |()| 0),
            // The caller asks the system instead.
            Request::ReadInput(_) if self.streams.closed[0] => -1,
            Request::ReadInput(room) => {
                self.streams.give_input(room, true, &mut self.seen).unwrap_or(0) as c_int
            }
            Request::CloseStandard(descriptor) => {
                self.streams.closed[descriptor] = true;
                0
            }
            Request::Redirect(old, new) => {
                let name = self.last_opened.clone();
                match self.streams.redirect(old, new) {
                    Some(0) => self.seen.file_use = Some(Box::new(FileUse::AsInput(name))),
                    Some(1) => self.seen.file_use = Some(Box::new(FileUse::AsOutput(name))),
                    _ => {}
                }
                0
            }
        };
        answer.into()
    }

    /// For a `FILE *` that a call is given.
    pub fn open_stream(&mut self, name: &CStr, is_written: bool) -> *mut libc::FILE {
        let (flags, mode) = if is_written {
            (libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC, c"w")
        } else {
            (libc::O_RDONLY, c"r")
        };
        // SAFETY: the mode is a string, and a bad descriptor is refused.
        unsafe { libc::fdopen(self.use_file(Request::Open(name, flags)) as c_int, mode.as_ptr()) }
    }

    /// Whatever the trial's calls have left open.
    pub fn close_descriptors(&mut self) {
        for descriptor in self.descriptors.drain(..) {
            // SAFETY: it was made for the submission. If that has closed it, nothing of ours has taken its number.
            unsafe { libc::close(descriptor) };
        }
    }

    fn open(&mut self, name: &CStr, flags: c_int) -> c_int {
        let has = |wanted| flags & wanted == wanted;
        let (bytes, is_own) = (name.to_bytes(), self.files.path(name.to_bytes()).is_some());
        bytes[..bytes.len().min(SHOWN_BYTES)].clone_into(&mut self.last_opened);
        let path = if is_own && has(libc::O_CREAT | libc::O_EXCL) {
            return fail(libc::EEXIST);
        } else if has(if is_own { libc::O_TRUNC } else { libc::O_CREAT }) {
            match self.files.make(bytes) {
                Ok(path) => path,
                Err(error) => return fail(error.raw_os_error()),
            }
        } else {
            self.files.path(bytes).unwrap_or(name)
        };
        // SAFETY: it is a string.
        let descriptor =
            unsafe { libc::open(path.as_ptr(), flags & !(libc::O_CREAT | libc::O_EXCL | libc::O_TRUNC)) };
        if descriptor < 0 {
            self.seen.file_use = Some(Box::new(FileUse::Missing(self.last_opened.clone())));
            // What the sandbox hides is not there.
            return fail(libc::ENOENT);
        }
        if flags & libc::O_ACCMODE != libc::O_RDONLY {
            self.files.note_writing(bytes);
        }
        self.descriptors.extend((!self.descriptors.contains(&descriptor)).then_some(descriptor));
        descriptor
    }
}

fn describe(descriptor: c_int, about: Option<&mut libc::stat>) -> c_int {
    if descriptor < 0 {
        return -1;
    }
    // SAFETY: the descriptor has just been opened, and the kernel checks where it writes.
    unsafe {
        let answer = about.map_or(0, |about| libc::fstat(descriptor, about));
        libc::close(descriptor);
        answer
    }
}

fn fail(error: c_int) -> c_int {
    set_errno(error);
    -1
}
