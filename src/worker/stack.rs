//! The stack on which a submission's calls run.
//!
//! It is apart from the worker's own, with a wall at each end. What a call finds there by mistake is then
//! the same in every run, and is nothing of ours.
#![allow(unsafe_code)]

use std::{io, ptr};

use rustix::mm::{self, MapFlags, MprotectFlags, ProtFlags};

use crate::sandbox::addresses::STACK;

/// Seven times Visual Studio's stack.
const DEPTH: usize = 7 << 20;
/// The memory checks put gaps round local variables, which make a frame up to four times as large.
const CHECKED_DEPTH: usize = 4 * DEPTH;
/// Below the floor, for the C library and for the worker's own functions.
const SPARE: usize = 768 << 10;
/// Whole pages, of any size that Linux has.
const WALL: usize = 64 << 10;
/// Between the wall and the first frame, so that a read a little past a local array is no crash.
pub const HEADROOM: usize = 62 << 10;
/// How much is filled anew for each call, on either side of the top.
const FRESH: usize = 1 << 10;
/// What a read past the first frame finds.
const ABOVE: u8 = 0xFE;

#[derive(Clone, Copy)]
pub struct CallStack {
    top: usize,
    depth: usize,
}

impl CallStack {
    /// At most once in a worker.
    pub fn new(is_checked: bool) -> io::Result<Self> {
        let depth = if is_checked { CHECKED_DEPTH } else { DEPTH };
        let length = (SPARE + depth + HEADROOM).next_multiple_of(WALL);
        // SAFETY: the address is only a wish, so the mapping replaces nothing, and the rest is inside it.
        let top = unsafe {
            let all = mm::mmap_anonymous(
                (STACK + DEPTH - depth) as *mut _,
                length + 2 * WALL,
                ProtFlags::empty(),
                MapFlags::PRIVATE,
            )?;
            mm::mprotect(all.byte_add(WALL), length, MprotectFlags::READ | MprotectFlags::WRITE)?;
            let top = all as usize + WALL + length - HEADROOM;
            ptr::write_bytes(top as *mut u8, ABOVE, FRESH);
            top
        };
        fix_canary();
        Ok(Self { top, depth })
    }

    pub fn top(self) -> usize {
        self.top
    }

    /// All that a call can reach.
    pub fn addresses(self) -> std::ops::Range<usize> {
        self.floor() - SPARE..self.top + HEADROOM
    }

    /// A frame below this is out of stack.
    pub fn floor(self) -> usize {
        self.top - self.depth
    }

    /// Covers what the last call left between the frames.
    pub fn refresh(self, junk: u8) {
        // SAFETY: no call is running, and nothing else uses this part of the stack.
        unsafe { ptr::write_bytes((self.top - FRESH) as *mut u8, junk, FRESH) };
    }
}

/// The stack protector's value is random, and lingers wherever a frame has been. It guards against
/// mistakes here, so it need be no secret.
fn fix_canary() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: this is the ABI's place for it, and no running function has a copy of the old value
    // but libc's start-up code, to which a worker never returns.
    unsafe {
        std::arch::asm!("mov fs:[0x28], {}", in(reg) 0x5AC3_9E71_D4B8_6F00_u64, options(nostack));
    }
}
