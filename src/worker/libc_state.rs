//! What the C library remembers from one call to the next, and that a fresh process would not.
#![allow(unsafe_code)]

use std::{ffi::c_int, ptr};

use serde::{Deserialize, Serialize};

const CAN_BE_RESET: &[&str] = &[
    "rand",
    "random",
    "drand48",
    "lrand48",
    "mrand48",
    "strtok",
    "getopt",
    "__posix_getopt",
    "getopt_long",
    "getopt_long_only",
    "setlocale",
];
const CANNOT_BE_RESET: &[&str] = &[
    "setenv",
    "putenv",
    "initstate",
    "setstate",
    "hcreate",
    "fcloseall",
    "fesetround",
    "on_exit",
    "at_quick_exit",
    "mallopt",
    "wprintf",
    "fwprintf",
    "vwprintf",
    "putwchar",
    "putwc",
    "fputwc",
    "fputws",
    "fwide",
];

/// By what a library calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum LibcState {
    #[default]
    Untouched,
    CanBeReset,
    /// Each trial needs a worker of its own.
    CannotBeReset,
}

unsafe extern "C" {
    static mut optind: c_int;
    static mut opterr: c_int;
    static mut optarg: *mut libc::c_char;
}

impl LibcState {
    /// `calls` says whether it calls any of some functions.
    pub fn of(calls: impl Fn(&[&str]) -> bool) -> Self {
        match (calls(CANNOT_BE_RESET), calls(CAN_BE_RESET)) {
            (true, _) => Self::CannotBeReset,
            (_, true) => Self::CanBeReset,
            _ => Self::Untouched,
        }
    }

    pub(super) fn reset(self) {
        static mut NO_WORDS: [libc::c_char; 1] = [0];
        if self != Self::CanBeReset {
            return;
        }
        // SAFETY: a worker has one thread, no C runs just now, and each pointer outlives its use.
        unsafe {
            libc::srand(1);
            libc::seed48([0; 3].as_mut_ptr());
            libc::strtok((&raw mut NO_WORDS).cast(), c"".as_ptr());
            libc::setlocale(libc::LC_ALL, c"C".as_ptr());
            // This makes it forget where it was.
            optind = 0;
            libc::getopt(1, [c"".as_ptr().cast_mut(), ptr::null_mut()].as_ptr(), c"".as_ptr());
            (optind, opterr, optarg) = (1, 1, ptr::null_mut());
        }
    }
}

/// Where `rand` gets its numbers.
#[derive(Default)]
pub struct Dice {
    /// With none, they are libc's.
    given: Option<&'static [rkyv::primitive::ArchivedI32]>,
    later: u64,
}

impl Dice {
    pub fn new(given: Option<&'static [rkyv::primitive::ArchivedI32]>) -> Self {
        Self { given, later: 0 }
    }

    /// `repro/world.rs` writes the same in C.
    pub fn roll(&mut self) -> c_int {
        match self.given.as_mut().map(|rest| rest.split_off_first()) {
            // SAFETY: a worker has one thread.
            None => unsafe { libc::rand() },
            Some(Some(next)) => next.to_native(),
            Some(None) => {
                self.later = self
                    .later
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1_442_695_040_888_963_407);
                (self.later >> 33) as c_int
            }
        }
    }
}

/// The end of the heap.
pub fn heap_end() -> usize {
    // SAFETY: this only asks.
    unsafe { libc::sbrk(0) as usize }
}

pub fn set_errno(error: c_int) {
    // SAFETY: this is the thread's own `errno`.
    unsafe { *libc::__errno_location() = error };
}
