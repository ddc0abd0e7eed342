//! The foreign function interface: loading a submission, calling it and making it fresh again.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_long, c_void},
    mem::ManuallyDrop,
    ops::Range,
    ptr, slice,
    sync::OnceLock,
};

use anyhow::{Context, Result, ensure};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

use super::{
    checker::Checker,
    protocol::Image,
    stack::CallStack,
    variables::{Globals, Variables},
};
use crate::sandbox;

/// Zeroed data above this size is given back to the kernel, which is quicker than copying it.
const COPY_LIMIT: usize = 64 << 10;

/// `struct state` in `compile/runtime/state.h`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Runtime {
    pub steps_left: c_long,
    pub stack_floor: usize,
    /// What a new frame is filled with.
    pub junk: u64,
    pub event: Option<extern "C" fn(kind: c_int, detail: c_long, at: usize)>,
    pub use_file:
        Option<unsafe extern "C" fn(request: c_int, first: *mut c_void, second: *mut c_void) -> c_long>,
    /// Gives the next number for `rand`.
    pub draw: Option<extern "C" fn() -> c_int>,
    /// `argv`.
    pub arguments: *mut *mut u8,
    /// What `time` gives until the clock has moved.
    pub first_second: c_long,
    pub no_return: usize,
    /// While one of the runtime's stand-ins for libc runs: where the submission called it.
    pub called_from: usize,
    microseconds: c_long,
    /// What lies beside a struct that is passed by value.
    pub beside: c_int,
    pub has_allocated: c_int,
    constants: *mut [c_int; 16],
    base: usize,
    enter: unsafe extern "C" fn(Thunk, usize, *const usize, *mut Returned, usize),
    /// Jumps back to the end of `enter`.
    pub leave: unsafe extern "C" fn() -> !,
    /// Does what `exit` does, and then leaves.
    pub finish: unsafe extern "C" fn(code: c_int, caller: usize) -> !,
    pub use_heap: Option<extern "C" fn(request: c_int, block: usize, length: usize, at: usize) -> usize>,
    /// The start and the length of each part of memory that has a shadow.
    pub heap: [usize; 2],
    pub stack: [usize; 2],
    pub library: [usize; 2],
    /// By libc's functions.
    pub bytes_handled: usize,
    pub reached: *mut u8,
    pub running: u8,
    globals: *const Globals,
    pub coverage: *mut u8,
    /// Where arithmetic first had no defined result, in a library that is built to say so.
    pub overflowed: usize,
    pub mutant: u32,
    pub trace: *mut u8,
}

/// The one entry point through which every function is called.
type Thunk = unsafe extern "C" fn(function: usize, arguments: *const usize, result: *mut Returned);

#[repr(C)]
struct Returned {
    bytes: *mut u8,
    length: usize,
}

pub struct Loaded {
    runtime: *mut Runtime,
    code: Range<usize>,
    thunk: Thunk,
    base: usize,
    fresh_data: (usize, Vec<u8>),
    zero_pages: Range<usize>,
    stack: CallStack,
}

/// A call that is ready to be made.
pub struct Prepared<'a> {
    thunk: Thunk,
    pub function: usize,
    arguments: &'a [usize],
    pub runtime: *mut Runtime,
    pub base: usize,
    pub code: Range<usize>,
    pub stack: CallStack,
}

/// Submissions link against nothing, and find libc and libm in the process that loads them.
pub fn load_system_libraries() -> Result<&'static Library> {
    static EVERYTHING: OnceLock<Option<Library>> = OnceLock::new();
    let load = || {
        // SAFETY: the system's own maths library has no harmful initialiser.
        std::mem::forget(unsafe { Library::open(Some("libm.so.6"), RTLD_NOW | RTLD_GLOBAL) }.ok()?);
        // The first use of each needs something that a confined worker is refused.
        let _ = (sandbox::callers(), rustix::param::page_size());
        Some(Library::this())
    };
    EVERYTHING.get_or_init(load).as_ref().context("cannot load the C maths library, libm.so.6")
}

/// Whether a worker will find `symbol` among the system's libraries.
pub fn is_provided(symbol: &str) -> Result<bool> {
    // SAFETY: the address is never used.
    Ok(unsafe { load_system_libraries()?.get::<*const ()>(symbol) }.is_ok())
}

impl Loaded {
    pub fn load(path: &str, image: &Image) -> Result<Self> {
        // SAFETY: not safe at all, which is why this process is confined and its replies are not
        // trusted. Both symbols are ours, and `image` was read from this same library.
        unsafe {
            // Closing it would run its destructors.
            let loaded = ManuallyDrop::new(Library::open(Some(path), RTLD_NOW)?);
            let runtime = loaded.get::<unsafe extern "C" fn() -> *mut Runtime>("roadtest_attach")?();
            let (thunk, base) = (*loaded.get::<Thunk>("roadtest_call")?, (*runtime).base);
            let page = rustix::param::page_size();
            let (start, end) = (base + image.data.start, base + image.data.end);
            let zero = (base + image.zero_from).next_multiple_of(page)..end.next_multiple_of(page);
            let zero_pages = if zero.len() > COPY_LIMIT { zero } else { end..end };
            let fresh = slice::from_raw_parts(start as *const u8, zero_pages.start - start).to_vec();
            let code = base + image.code.start..base + image.code.end;
            Ok(Self {
                runtime,
                code,
                thunk,
                base,
                fresh_data: (start, fresh),
                zero_pages,
                stack: CallStack::new(image.checked.is_some())?,
            })
        }
    }

    /// At most once in a worker. `None` for a library that was built without the memory checks.
    pub fn checker(&self, image: &Image, libc_start: usize) -> Result<Option<Checker>> {
        let Some(checked) = image.checked else { return Ok(None) };
        let [start, end] = checked.data.map(|offset| self.base + offset);
        // SAFETY: the library is loaded, and its constants lie with its code.
        let variables = unsafe {
            Variables::new(self.stack.addresses(), self.base..end, self.code.clone(), (*self.runtime).globals)
        }?;
        let own =
            (self.base + image.data.start).next_multiple_of(size_of::<usize>())..self.base + image.data.end;
        Ok(Some(Checker::new(variables, own, [self.code.clone(), start..end], libc_start)))
    }

    /// Puts the globals back as they were after loading, and sets the constants.
    pub fn reset(&mut self, constants: impl ExactSizeIterator<Item = i32>) -> Result<()> {
        let (start, fresh) = &self.fresh_data;
        // SAFETY: these are the library's own writable pages, into which Rust holds no reference.
        unsafe {
            ptr::copy_nonoverlapping(fresh.as_ptr(), *start as *mut u8, fresh.len());
            if !self.zero_pages.is_empty() {
                sandbox::forget_pages(self.zero_pages.clone())?;
            }
            ((*self.runtime).microseconds, (*self.runtime).has_allocated) = (0, 0);
            let slots = &mut *(*self.runtime).constants;
            ensure!(constants.len() <= slots.len(), "too many constants");
            slots.iter_mut().zip(constants).for_each(|(slot, constant)| *slot = constant);
        }
        Ok(())
    }

    /// `arguments` are the buffers' addresses, and the addresses of values passed by value.
    ///
    /// # Safety
    /// They must suit that function's signature, and stay valid until the call ends.
    pub unsafe fn prepare<'a>(&self, function: usize, arguments: &'a [usize]) -> Prepared<'a> {
        Prepared {
            thunk: self.thunk,
            function,
            arguments,
            runtime: self.runtime,
            base: self.base,
            code: self.code.clone(),
            stack: self.stack,
        }
    }
}

impl Prepared<'_> {
    /// Gives the bytes that it returned, which last until the next call.
    pub fn call(&mut self, junk: u8) -> &mut [u8] {
        let mut result = Returned { bytes: [].as_mut_ptr(), length: 0 };
        self.stack.refresh(junk);
        // SAFETY: the thunk's prototype was checked by the compiler against the signature that the
        // arguments were built for, and it points `result` at a static of its own.
        unsafe {
            ((*self.runtime).enter)(
                self.thunk,
                self.function,
                self.arguments.as_ptr(),
                &mut result,
                self.stack.top(),
            );
            slice::from_raw_parts_mut(result.bytes, result.length)
        }
    }
}
